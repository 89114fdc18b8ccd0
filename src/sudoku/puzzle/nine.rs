//! Digs many minimal 9x9 puzzles in lockstep, so that their tests fill the solver's lanes.
//!
//! A clue can go if no solution has another digit in its cell. One that must stay is still needed
//! when there are fewer clues, so a single pass over the cells leaves the puzzle minimal.

use super::{Symmetry, grids};
use crate::base::{Budget, Random, Result};
use crate::sudoku::Board;
use crate::sudoku::lanes::{ALL_DIGITS, Candidates, Lanes};

pub(super) const BATCH: usize = 512;

/// Each cell's row, column and box, as sets of cells.
static UNITS: [[u128; 3]; 81] = {
    let (row, column, block) = (0x1FF, ((1 << 81) - 1) / 0x1FF, 0o007_007_007);
    let mut units = [[0; 3]; 81];
    let mut cell = 0;
    while cell < 81 {
        let corner = cell / 27 * 27 + cell % 9 / 3 * 3;
        units[cell] = [row << (cell / 9 * 9), column << (cell % 9), block << corner];
        cell += 1;
    }
    units
};

fn seen_from(cell: usize) -> u128 {
    let [row, column, block] = UNITS[cell];
    row | column | block
}

/// Up to [`BATCH`] puzzles, or none if the budget is spent.
pub(super) fn dig(symmetry: Symmetry, random: &mut Random, budget: &Budget) -> Result<Vec<Board>> {
    let (mut lanes, pairs) = (Lanes::new()?, symmetry.pairs(9));
    let solutions = grids::nines(BATCH, &mut lanes, random, budget);
    let mut digs: Vec<Dig> = solutions.iter().map(|grid| Dig::new(grid, &pairs, random)).collect();
    let (mut active, mut tests) = (Vec::from_iter(&mut digs), Vec::with_capacity(BATCH));
    while !active.is_empty() {
        tests.clear();
        active.retain_mut(|dig| dig.next_test().map(|test| tests.push(test)).is_some());
        for (dig, found) in active.iter_mut().zip(lanes.solve(&tests, 1, budget)) {
            dig.is_in_doubt |= !found.is_complete;
            dig.settle(found.count == 0);
        }
        if budget.is_spent() {
            return Ok(Vec::new());
        }
    }
    Ok(digs.iter().filter(|dig| !dig.is_in_doubt).map(Dig::board).collect())
}

/// One puzzle under way.
struct Dig {
    solution: [u8; 81],
    candidates: Candidates,
    /// The cells of the clues, by digit.
    clues: [u128; 9],
    blanks: u128,
    /// The pairs still to try, the current one last.
    pending: Vec<[u8; 2]>,
    /// Which cell of the current pair is being tried.
    half: usize,
    /// Whether the solver gave up on a test.
    is_in_doubt: bool,
}

impl Dig {
    fn new(solution: &[u8; 81], pairs: &[[usize; 2]], random: &mut Random) -> Self {
        let mut pending: Vec<_> = pairs.iter().map(|pair| pair.map(|cell| cell as u8)).collect();
        random.shuffle(&mut pending);
        let mut clues = [0; 9];
        (0..81).for_each(|cell| clues[usize::from(solution[cell])] |= 1 << cell);
        let (solution, candidates) = (*solution, solution.map(|digit| 1 << digit));
        Self { solution, candidates, clues, blanks: 0, pending, half: 0, is_in_doubt: false }
    }

    /// Removes clues until one needs the solver, and returns the puzzle that forbids its digit.
    fn next_test(&mut self) -> Option<Candidates> {
        loop {
            let cell = usize::from(self.pending.last()?[self.half]);
            self.set(cell, false);
            if !self.is_single(cell) {
                let mut test = self.candidates;
                test[cell] ^= 1 << self.solution[cell];
                return Some(test);
            }
            self.settle(true);
        }
    }

    fn settle(&mut self, is_unique: bool) {
        let Some(&pair) = self.pending.last() else { return };
        if is_unique && self.half == 0 && pair[0] != pair[1] {
            self.half = 1;
            return;
        }
        if !is_unique {
            pair.into_iter().for_each(|cell| self.set(cell.into(), true));
        }
        self.pending.pop();
        self.half = 0;
    }

    fn set(&mut self, cell: usize, is_clue: bool) {
        let (digit, bit) = (usize::from(self.solution[cell]), 1 << cell);
        self.candidates[cell] = if is_clue { 1 << digit } else { ALL_DIGITS };
        self.clues[digit] = self.clues[digit] & !bit | u128::from(is_clue) << cell;
        self.blanks = self.blanks & !bit | u128::from(!is_clue) << cell;
    }

    /// Whether the clues alone force this blank cell.
    fn is_single(&self, cell: usize) -> bool {
        let seen = seen_from(cell);
        if self.clues.iter().filter(|&&cells| cells & seen != 0).count() == 8 {
            return true;
        }
        let mut rivals = self.blanks ^ 1 << cell;
        let mut twins = self.clues[usize::from(self.solution[cell])];
        while twins != 0 {
            rivals &= !seen_from(twins.trailing_zeros() as usize);
            twins &= twins - 1;
        }
        UNITS[cell].iter().any(|unit| unit & rivals == 0)
    }

    fn board(&self) -> Board {
        let mut board = Board::default();
        for (cell, value) in board.cells_mut().iter_mut().enumerate() {
            *value = if self.blanks >> cell & 1 == 1 { 0 } else { self.solution[cell] + 1 }.into();
        }
        board
    }
}
