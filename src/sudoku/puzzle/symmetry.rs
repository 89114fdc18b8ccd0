//! The symmetries that a pattern of clues can have.

use strum::{EnumMessage, IntoStaticStr, VariantArray};

#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumMessage, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "lowercase")]
pub(crate) enum Symmetry {
    /// Clues anywhere
    None,
    /// The same after a half turn
    Rotate,
    /// The same from left to right
    Mirror,
    /// The same across the diagonal from the top left
    Diagonal,
}

impl Symmetry {
    /// The cell that is a clue exactly when this one is. It may be the same cell.
    pub(super) fn partner(self, cell: usize, size: usize) -> usize {
        let (row, column) = (cell / size, cell % size);
        match self {
            Self::None => cell,
            Self::Rotate => size * size - 1 - cell,
            Self::Mirror => row * size + size - 1 - column,
            Self::Diagonal => column * size + row,
        }
    }

    /// Each cell with its partner, once for each such pair.
    pub(crate) fn pairs(self, size: usize) -> Vec<[usize; 2]> {
        let pairs = (0..size * size).map(|cell| [cell, self.partner(cell, size)]);
        pairs.filter(|[cell, partner]| cell <= partner).collect()
    }
}
