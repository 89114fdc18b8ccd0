//! The symmetries that a pattern of clues can have.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Symmetry {
    None,
    /// A half turn.
    Rotate,
    /// Left to right.
    Mirror,
    /// In the diagonal from the top left.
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
    pub(super) fn pairs(self, size: usize) -> Vec<[usize; 2]> {
        let pairs = (0..size * size).map(|cell| [cell, self.partner(cell, size)]);
        pairs.filter(|[cell, partner]| cell <= partner).collect()
    }
}
