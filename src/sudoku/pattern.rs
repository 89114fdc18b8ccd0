//! Completes a nearly empty board of any size, by fitting its clues into a known solution.
//!
//! Rows shifted against each other make a solution, and it stays one when the values are relabelled,
//! or lines are reordered within their bands, or the bands themselves. A few clues leave most of that
//! freedom, so a short search finds a reordering that agrees with them. Failing proves nothing.

use super::Board;
use crate::base::Random;

/// Placements to try in each of the attempts.
const EFFORT: usize = 20_000;
const ATTEMPTS: usize = 8;
/// Clues, in rows' worth, past which a fit is too unlikely to look for.
const MOST_ROWS: usize = 2;

/// A one-to-one map of `0..n`, in the making.
#[derive(Clone)]
struct Matching {
    image: Vec<Option<usize>>,
    is_taken: Vec<bool>,
    /// The keys in the order in which they were bound.
    bound: Vec<usize>,
}

impl Matching {
    fn new(size: usize) -> Self {
        Self { image: vec![None; size], is_taken: vec![false; size], bound: Vec::new() }
    }

    fn allows(&self, key: usize, value: usize) -> bool {
        self.image[key].map_or(!self.is_taken[value], |image| image == value)
    }

    fn bind(&mut self, key: usize, value: usize) {
        if self.image[key].replace(value).is_none() {
            self.is_taken[value] = true;
            self.bound.push(key);
        }
    }

    fn undo(&mut self, length: usize) {
        for key in self.bound.drain(length..) {
            self.image[key].take().into_iter().for_each(|value| self.is_taken[value] = false);
        }
    }
}

const ROWS: usize = 0;
const COLUMNS: usize = 2;
const VALUES: usize = 4;

struct Fit {
    order: usize,
    /// Rows and their bands, columns and their stacks, and values.
    maps: [Matching; 5],
    /// The order in which lines are tried.
    lines: Vec<usize>,
    effort: usize,
}

/// A solution of the puzzle, if one is found.
pub(super) fn complete(puzzle: &Board) -> Option<Board> {
    let (order, size) = (puzzle.order(), puzzle.size());
    let clues = puzzle.cells().iter().enumerate().filter(|&(_, &value)| value != 0);
    let mut clues: Vec<[usize; 3]> =
        clues.map(|(i, &value)| [i / size, i % size, usize::from(value) - 1]).collect();
    if clues.len() > MOST_ROWS * size {
        return None;
    }
    connected_first(&mut clues, size);
    let mut random = Random::new(0);
    let mut fit = (0..ATTEMPTS).find_map(|_| {
        let maps = [size, order, size, order, size].map(Matching::new);
        let mut fit =
            Fit { order, maps, lines: (0..size).collect(), effort: EFFORT + size * clues.len() };
        random.shuffle(&mut fit.lines);
        fit.place(&clues).then_some(fit)
    })?;
    for (axis, line) in
        [ROWS, COLUMNS].into_iter().flat_map(|axis| (0..size).map(move |line| (axis, line)))
    {
        let image = fit.images(axis, line)[0];
        fit.bind(axis, line, image);
    }
    let mut labels = vec![0; size];
    for value in 0..size {
        let image = (0..size).find(|&image| fit.maps[VALUES].allows(value, image))?;
        fit.maps[VALUES].bind(value, image);
        labels[image] = value as u16 + 1;
    }
    let mut solution = puzzle.clone();
    for (i, cell) in solution.cells_mut().iter_mut().enumerate() {
        *cell = labels
            [fit.value_at(fit.maps[ROWS].image[i / size]?, fit.maps[COLUMNS].image[i % size]?)];
    }
    Some(solution)
}

/// Puts each clue as soon as possible after those that fix its row, column and value, so that a
/// wrong choice shows early.
fn connected_first(clues: &mut [[usize; 3]], size: usize) {
    let mut is_fixed = vec![[false; 3]; size];
    for next in 0..clues.len() {
        let free = |clue: &[usize; 3]| (0..3).filter(|&part| !is_fixed[clue[part]][part]).count();
        let best = (next..clues.len()).min_by_key(|&i| free(&clues[i])).unwrap_or(next);
        clues.swap(next, best);
        (0..3).for_each(|part| is_fixed[clues[next][part]][part] = true);
    }
}

impl Fit {
    fn value_at(&self, row: usize, column: usize) -> usize {
        (row % self.order * self.order + row / self.order + column) % (self.order * self.order)
    }

    /// The lines of the known solution that this line may stand for.
    fn images(&self, axis: usize, line: usize) -> Vec<usize> {
        let allows = |image: &usize| {
            self.maps[axis].allows(line, *image)
                && self.maps[axis + 1].allows(line / self.order, image / self.order)
        };
        self.lines.iter().copied().filter(allows).collect()
    }

    fn bind(&mut self, axis: usize, line: usize, image: usize) {
        self.maps[axis].bind(line, image);
        self.maps[axis + 1].bind(line / self.order, image / self.order);
    }

    fn place(&mut self, clues: &[[usize; 3]]) -> bool {
        let Some((&[row, column, value], rest)) = clues.split_first() else { return true };
        let lengths = self.maps.each_ref().map(|map| map.bound.len());
        let columns = self.images(COLUMNS, column);
        for row_image in self.images(ROWS, row) {
            for &column_image in &columns {
                let Some(effort) = self.effort.checked_sub(1) else { return false };
                self.effort = effort;
                let image = self.value_at(row_image, column_image);
                if self.maps[VALUES].allows(value, image) {
                    self.bind(ROWS, row, row_image);
                    self.bind(COLUMNS, column, column_image);
                    self.maps[VALUES].bind(value, image);
                    if self.place(rest) {
                        return true;
                    }
                    self.maps.iter_mut().zip(lengths).for_each(|(map, length)| map.undo(length));
                }
            }
        }
        false
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn scattered_clues_and_a_full_row_are_fitted() {
        let random = &mut Random::new(10);
        for size in [16, 25, 100] {
            let (mut scattered, mut row) = (Board::new(size).unwrap(), Board::new(size).unwrap());
            let mut values: Vec<u16> = (1..=size as u16).collect();
            random.shuffle(&mut values);
            row.cells_mut()[size..2 * size].copy_from_slice(&values);
            for &value in &values[..size / 2] {
                scattered.cells_mut()[random.below(size * size)] = value;
            }
            for puzzle in [scattered, row, Board::new(size).unwrap()] {
                assert_eq!(complete(&puzzle).unwrap().solves(&puzzle), Ok(()));
            }
        }
    }
}
