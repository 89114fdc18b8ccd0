//! The validator: one pass over the cells that stops at the first fault. A valid 9x9 board, the
//! common case, is first told without branches.
//!
//! It shares nothing with the encoders or the solvers, whose answers it checks.

use std::fmt;

use super::Board;

/// A group of cells that must hold each value once. Units count from 0, and are displayed from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Unit {
    /// A row, from the top.
    Row(usize),
    /// A column, from the left.
    Column(usize),
    /// A box, in reading order.
    Box(usize),
}

/// The first thing that keeps a board from being a solution.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fault {
    row: usize,
    column: usize,
    cause: Cause,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Cause {
    Blank,
    OutOfRange { size: usize },
    Repeat { unit: Unit, value: u16 },
    ChangedClue { clue: u16 },
    OtherSize,
}

impl Fault {
    /// The row and column, from 0, of the cell at which the fault showed.
    pub fn cell(&self) -> (usize, usize) {
        (self.row, self.column)
    }

    /// The unit that is broken. A cell that is wrong by itself breaks its row.
    pub fn unit(&self) -> Unit {
        match self.cause {
            Cause::Repeat { unit, .. } => unit,
            _ => Unit::Row(self.row),
        }
    }
}

impl Board {
    /// Checks that every row, column and box holds each value once.
    pub fn validate(&self) -> Result<(), Fault> {
        match self.order() {
            3 if self.cells().first_chunk().is_some_and(is_solved) => Ok(()),
            3 => scan(self.cells(), 3, &mut [0; 27]),
            2 => scan(self.cells(), 2, &mut [0; 12]),
            order => {
                let words = 3 * self.size() * self.size().div_ceil(64);
                scan(self.cells(), order, &mut vec![0; words])
            }
        }
    }

    /// Checks that this board is valid and keeps every clue of `puzzle`.
    pub fn solves(&self, puzzle: &Self) -> Result<(), Fault> {
        if self.size() != puzzle.size() {
            return Err(self.fault_at(0, Cause::OtherSize));
        }
        if let (Ok(cells), Ok(clues)) = (self.cells().try_into(), puzzle.cells().try_into())
            && is_solved(cells) & keeps_clues(cells, clues)
        {
            return Ok(());
        }
        self.validate()?;
        let mut pairs = puzzle.cells().iter().zip(self.cells());
        match pairs.position(|(&clue, &value)| clue != 0 && clue != value) {
            Some(cell) => {
                Err(self.fault_at(cell, Cause::ChangedClue { clue: puzzle.cells()[cell] }))
            }
            None => Ok(()),
        }
    }

    /// Checks that no number is larger than the board's size, as those of a puzzle must not be.
    pub(crate) fn check_range(&self) -> Result<(), Fault> {
        let size = self.size();
        let cell = self.cells().iter().position(|&value| usize::from(value) > size);
        cell.map_or(Ok(()), |cell| Err(self.fault_at(cell, Cause::OutOfRange { size })))
    }

    fn fault_at(&self, cell: usize, cause: Cause) -> Fault {
        Fault { row: cell / self.size(), column: cell % self.size(), cause }
    }
}

/// The set that holds just this value, or the empty set for a blank or a number out of range.
const SINGLETONS: [u16; 256] = {
    let (mut sets, mut value) = ([0; 256], 1);
    while value <= 9 {
        sets[value] = 1 << (value - 1);
        value += 1;
    }
    sets
};

/// Nine cells hold each value once if together they hold all nine.
fn is_solved(cells: &[u16; 81]) -> bool {
    let (mut columns, mut everywhere) = ([0; 9], 0x1FF);
    for band in cells.as_chunks::<27>().0 {
        let mut boxes = [0; 3];
        for row in band.as_chunks::<9>().0 {
            let sets = row.map(|value| SINGLETONS[usize::from(value as u8)]);
            let thirds = [0, 3, 6].map(|first| sets[first] | sets[first + 1] | sets[first + 2]);
            everywhere &= thirds[0] | thirds[1] | thirds[2];
            boxes = std::array::from_fn(|index| boxes[index] | thirds[index]);
            columns = std::array::from_fn(|index| columns[index] | sets[index]);
        }
        everywhere &= boxes[0] & boxes[1] & boxes[2];
    }
    let are_bytes = cells.iter().fold(0, |all, value| all | value) < 256;
    are_bytes & (columns.iter().fold(everywhere, |all, set| all & set) == 0x1FF)
}

fn keeps_clues(cells: &[u16; 81], clues: &[u16; 81]) -> bool {
    let changes =
        cells.iter().zip(clues).map(|(&value, &clue)| if clue == 0 { 0 } else { clue ^ value });
    changes.fold(0, |all, change| all | change) == 0
}

/// `seen` is a zeroed set of values for each unit. Inlining gives the common sizes constant bounds.
#[inline(always)]
fn scan(cells: &[u16], order: usize, seen: &mut [u64]) -> Result<(), Fault> {
    let size = order * order;
    let words = size.div_ceil(64);
    for (row, values) in cells[..size * size].chunks_exact(size).enumerate() {
        for (column, &value) in values.iter().enumerate() {
            let index = usize::from(value).wrapping_sub(1);
            if index >= size {
                let cause = if value == 0 { Cause::Blank } else { Cause::OutOfRange { size } };
                return Err(Fault { row, column, cause });
            }
            let square = row / order * order + column / order;
            let sets = [row, size + column, 2 * size + square].map(|set| set * words + index / 64);
            let bit = 1 << (index % 64);
            if (seen[sets[0]] | seen[sets[1]] | seen[sets[2]]) & bit != 0 {
                let unit = match sets.map(|set| seen[set] & bit != 0) {
                    [true, ..] => Unit::Row(row),
                    [_, true, _] => Unit::Column(column),
                    _ => Unit::Box(square),
                };
                return Err(Fault { row, column, cause: Cause::Repeat { unit, value } });
            }
            for set in sets {
                seen[set] |= bit;
            }
        }
    }
    Ok(())
}

impl fmt::Display for Unit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Row(index) => write!(f, "row {}", index + 1),
            Self::Column(index) => write!(f, "column {}", index + 1),
            Self::Box(index) => write!(f, "box {}", index + 1),
        }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (unit, column) = (self.unit(), Unit::Column(self.column));
        match self.cause {
            Cause::Blank => write!(f, "{unit} has a blank in {column}"),
            Cause::OutOfRange { size } => {
                write!(f, "{unit} has a number outside 1 to {size} in {column}")
            }
            Cause::Repeat { value, .. } => write!(f, "{unit} repeats {value}"),
            Cause::ChangedClue { clue } => write!(f, "{unit} changes the clue {clue} in {column}"),
            Cause::OtherSize => f.write_str("the puzzle has another size"),
        }
    }
}

impl std::error::Error for Fault {}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::Random;
    use crate::sudoku::testing::random_solution;

    fn is_valid_by_sorting(board: &Board) -> bool {
        board.units().all(|unit| {
            let mut values: Vec<u16> = board.cells_of(unit).map(|i| board.cells()[i]).collect();
            values.sort_unstable();
            values.into_iter().eq(1..=board.size() as u16)
        })
    }

    #[test]
    fn it_agrees_with_sorting_every_unit() {
        let random = &mut Random::new(1);
        for order in [2, 3, 4, 9].repeat(40) {
            let mut board = random_solution(order, random);
            assert_eq!(board.validate(), Ok(()));
            let size = board.size();
            let (one, other) = (random.below(size), random.below(size));
            match random.below(3) {
                0 => board.cells_mut()[one * size + other] = random.below(size + 2) as u16,
                1 => board.cells_mut().swap(one, other),
                _ => {
                    (0..size).for_each(|i| board.cells_mut().swap(one * size + i, other * size + i))
                }
            }
            assert_eq!(board.validate().is_ok(), is_valid_by_sorting(&board), "{board}");
        }
    }

    #[test]
    fn the_branch_free_check_agrees_with_the_scan() {
        let board = random_solution(3, &mut Random::new(2));
        let agrees = |copy: &Board| {
            let is_valid = scan(copy.cells(), 3, &mut [0; 27]).is_ok();
            assert_eq!(is_solved(copy.cells().try_into().unwrap()), is_valid, "{copy}");
        };
        for cell in 0..81 {
            let right = board.cells()[cell];
            for value in (0..=17).chain([right + 16, right + 256, u16::MAX]) {
                let mut copy = board.clone();
                copy.cells_mut()[cell] = value;
                agrees(&copy);
                assert_eq!(board.solves(&copy).is_ok(), value == 0 || value == right);
            }
            for other in 0..cell {
                let mut copy = board.clone();
                copy.cells_mut().swap(cell, other);
                agrees(&copy);
            }
            let mut copy = board.clone();
            (0..9).for_each(|i| copy.cells_mut().swap(cell / 9 * 9 + i, cell % 9 * 9 + i));
            agrees(&copy);
        }
    }

    #[test]
    fn the_first_fault_is_named() {
        for (board, fault) in [
            ("1134 3421 2143 4312", "row 1 repeats 1"),
            ("1234 3421 2143 4321", "column 3 repeats 2"),
            ("1234 2341 3412 4123", "box 1 repeats 2"),
            ("1234 3521 2143 4312", "row 2 has a number outside 1 to 4 in column 2"),
        ] {
            assert_eq!(board.parse::<Board>().unwrap().validate().unwrap_err().to_string(), fault);
        }
    }
}
