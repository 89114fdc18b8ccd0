//! Random solved boards to dig puzzles from.

use crate::base::{Budget, Random, Result};
use crate::sudoku::Board;
use crate::sudoku::lanes::{ALL_DIGITS, Lanes};

/// Up to `count` solved 9x9 boards, with digits from 0.
pub(super) fn nines(
    count: usize,
    lanes: &mut Lanes,
    random: &mut Random,
    budget: &Budget,
) -> Vec<[u8; 81]> {
    // The boxes of the diagonal share no row or column, so they may hold anything.
    let start = |_| {
        let mut candidates = [ALL_DIGITS; 81];
        for corner in [0, 30, 60] {
            for (index, digit) in permutation::<9>(random).into_iter().enumerate() {
                candidates[corner + index / 3 * 9 + index % 3] = 1 << digit;
            }
        }
        candidates
    };
    let solved = lanes.solve(&(0..count).map(start).collect::<Vec<_>>(), 1, budget);
    // Shuffling hides the solver's preference for low digits in early cells.
    let shuffle = |digits: &[u8; 81]| {
        let (rows, columns, labels) = (lines(random), lines(random), permutation::<9>(random));
        std::array::from_fn(|cell| {
            labels[usize::from(digits[rows[cell / 9] * 9 + columns[cell % 9]] - 1)] as u8
        })
    };
    solved.iter().filter(|found| found.count > 0).map(|found| &found.first).map(shuffle).collect()
}

fn permutation<const N: usize>(random: &mut Random) -> [usize; N] {
    let mut items = std::array::from_fn(|index| index);
    random.shuffle(&mut items);
    items
}

/// An order of the rows, or columns, that keeps each band together.
fn lines(random: &mut Random) -> [usize; 9] {
    let bands = permutation::<3>(random).map(|band| permutation::<3>(random).map(|i| band * 3 + i));
    std::array::from_fn(|line| bands[line / 3][line % 3])
}

/// A solved board of any size, by a random walk from the one of shifted rows. It needs no search.
pub(super) fn walk(size: usize, random: &mut Random) -> Result<Board> {
    let (order, mut board) = (size.isqrt(), shifted(size, random)?);
    for _ in 0..16 * size * size {
        let (across, along) = if random.coin() { (size, 1) } else { (1, size) };
        let one = random.below(size);
        let other = one - one % order + (one + 1 + random.below(order - 1)) % order;
        let line = |line: usize| move |position: usize| line * across + position * along;
        exchange(board.cells_mut(), size, line(one), line(other), random.below(size));
    }
    Ok(board)
}

/// Swaps two lines of a band at `start`, and then wherever that leaves a value twice in the first.
/// Each swap stays within a box and a crossing line, so the board is valid when the cycle closes.
fn exchange<F: Fn(usize) -> usize>(cells: &mut [u16], size: usize, one: F, other: F, start: usize) {
    let mut next = Some(start);
    while let Some(at) = next {
        cells.swap(one(at), other(at));
        next = (0..size).find(|&twin| twin != at && cells[one(twin)] == cells[one(at)]);
    }
}

/// The board of shifted rows, with its values relabelled.
pub(in crate::sudoku) fn shifted(size: usize, random: &mut Random) -> Result<Board> {
    let (order, mut board) = (size.isqrt(), Board::new(size)?);
    let mut labels: Vec<u16> = (1..=size as u16).collect();
    random.shuffle(&mut labels);
    for (cell, value) in board.cells_mut().iter_mut().enumerate() {
        let (row, column) = (cell / size, cell % size);
        *value = labels[(row % order * order + row / order + column) % size];
    }
    Ok(board)
}
