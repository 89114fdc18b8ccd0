//! Random boards for the unit tests.

use super::Board;
use crate::base::Random;

/// The board of shifted rows, with its values relabelled.
pub(super) fn random_solution(order: usize, random: &mut Random) -> Board {
    let size = order * order;
    let mut labels: Vec<u16> = (1..=size as u16).collect();
    random.shuffle(&mut labels);
    let mut board = Board::new(size).unwrap();
    for (cell, value) in board.cells_mut().iter_mut().enumerate() {
        let (row, column) = (cell / size, cell % size);
        *value = labels[(row % order * order + row / order + column) % size];
    }
    board
}

/// A solution with about half of its cells blanked.
pub(super) fn random_puzzle(order: usize, random: &mut Random) -> Board {
    let mut board = random_solution(order, random);
    board.cells_mut().iter_mut().filter(|_| random.coin()).for_each(|value| *value = 0);
    board
}
