//! A square grid of numbers and blanks.

use super::Unit;
use crate::base::{Error, Result, limits};

/// A sudoku board of size 4, 9, 16, 25, … up to 1024: a puzzle, a solution or a wrong attempt.
///
/// ```
/// use arcwise::sudoku::Board;
///
/// let mut board: Board = "1234 3421 2143 431.".parse()?;
/// assert_eq!(board.validate().unwrap_err().to_string(), "row 4 has a blank in column 4");
/// board.set(3, 3, Some(2));
/// assert!(board.validate().is_ok());
/// # Ok::<(), arcwise::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Board {
    order: usize,
    /// Row by row, with 0 for a blank.
    cells: Vec<u16>,
    alphabet: Alphabet,
}

/// Boards with the same values are equal, whatever symbols they were written in.
impl PartialEq for Board {
    fn eq(&self, other: &Self) -> bool {
        self.cells == other.cells
    }
}

impl Eq for Board {}

impl std::hash::Hash for Board {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.cells.hash(state);
    }
}

/// The symbols that a board was written in, so that its solution is written in the same.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum Alphabet {
    /// Numbers, or 1 to 9 and then letters.
    #[default]
    Standard,
    /// 0 to F.
    Hexadecimal,
    /// A, B, C, …
    Letters,
}

impl Board {
    /// An empty board with `size` rows. It fails unless the size is a square from 4 to 1024.
    pub fn new(size: usize) -> Result<Self> {
        let Some(order) = order_of(size) else {
            return Err(Error::input(format!(
                "a board cannot have size {size}: the sizes are the squares 4, 9, 16, 25, … up to {}",
                limits::BOARD_SIZE
            )));
        };
        Ok(Self { order, cells: vec![0; size * size], alphabet: Alphabet::Standard })
    }

    /// The number of rows, which is also that of columns, boxes and values.
    pub fn size(&self) -> usize {
        self.order * self.order
    }

    /// The side of a box.
    pub fn order(&self) -> usize {
        self.order
    }

    /// The number in a cell, or `None` for a blank. Rows and columns count from 0.
    ///
    /// # Panics
    /// If the cell is off the board.
    pub fn get(&self, row: usize, column: usize) -> Option<u16> {
        Some(self.cells[self.index(row, column)]).filter(|&value| value != 0)
    }

    /// Fills a cell, or blanks it. Rows and columns count from 0.
    ///
    /// # Panics
    /// If the cell is off the board.
    pub fn set(&mut self, row: usize, column: usize, value: Option<u16>) {
        let index = self.index(row, column);
        self.cells[index] = value.unwrap_or(0);
    }

    fn index(&self, row: usize, column: usize) -> usize {
        assert!(row.max(column) < self.size(), "the cell is off the board");
        row * self.size() + column
    }

    /// Row by row, with 0 for a blank.
    #[inline]
    pub(crate) fn cells(&self) -> &[u16] {
        &self.cells
    }

    #[inline]
    pub(crate) fn cells_mut(&mut self) -> &mut [u16] {
        &mut self.cells
    }

    /// Readies the board to be overwritten, keeping its memory.
    #[inline]
    pub(crate) fn reshape(&mut self, order: usize) -> &mut [u16] {
        self.order = order;
        self.alphabet = Alphabet::Standard;
        self.cells.resize(order.pow(4), 0);
        &mut self.cells
    }

    pub(crate) fn alphabet(&self) -> Alphabet {
        self.alphabet
    }

    pub(crate) fn set_alphabet(&mut self, alphabet: Alphabet) {
        self.alphabet = alphabet;
    }

    /// Every row, then every column, then every box.
    pub(crate) fn units(&self) -> impl Iterator<Item = Unit> + use<> {
        let size = self.size();
        [Unit::Row, Unit::Column, Unit::Box].into_iter().flat_map(move |kind| (0..size).map(kind))
    }

    /// The indices of a unit's cells, in increasing order.
    pub(crate) fn cells_of(&self, unit: Unit) -> impl Iterator<Item = usize> + use<> {
        let (order, size) = (self.order, self.size());
        (0..size).map(move |i| match unit {
            Unit::Row(row) => row * size + i,
            Unit::Column(column) => i * size + column,
            Unit::Box(b) => (b / order * order + i / order) * size + b % order * order + i % order,
        })
    }
}

/// The empty 9x9 board.
impl Default for Board {
    fn default() -> Self {
        Self { order: 3, cells: vec![0; 81], alphabet: Alphabet::Standard }
    }
}

/// The side of a box, if a board can have this size.
pub(crate) fn order_of(size: usize) -> Option<usize> {
    let order = size.isqrt();
    (order * order == size && (4..=limits::BOARD_SIZE).contains(&size)).then_some(order)
}
