//! Random boards for the unit tests.

use super::Board;
use crate::base::Random;

pub(super) fn random_solution(order: usize, random: &mut Random) -> Board {
    super::puzzle::grids::shifted(order * order, random).unwrap()
}

/// A solution with about half of its cells blanked.
pub(super) fn random_puzzle(order: usize, random: &mut Random) -> Board {
    let mut board = random_solution(order, random);
    board.cells_mut().iter_mut().filter(|_| random.coin()).for_each(|value| *value = 0);
    board
}
