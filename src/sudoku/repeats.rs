//! Finds the boards that have come before.

use std::collections::hash_map::{Entry, HashMap};
use std::hash::{BuildHasher, RandomState};

use super::Board;

/// Every distinct board so far.
#[derive(Default)]
pub(crate) struct Repeats<H = RandomState> {
    /// From a board's packed cells to its line.
    lines: HashMap<Box<[u8]>, usize, H>,
}

impl<H: BuildHasher> Repeats<H> {
    /// The line of the first board with the same cells; if there is none, this one is remembered.
    pub(crate) fn earlier(&mut self, board: &Board, line: usize) -> Option<usize> {
        // The reader does not keep numbers that are out of range exactly.
        board.check_range().ok()?;
        match self.lines.entry(packed(board).into()) {
            Entry::Occupied(first) => return Some(*first.get()),
            Entry::Vacant(entry) => entry.insert(line),
        };
        None
    }
}

/// Boards of different sizes get different lengths.
fn packed(board: &Board) -> Vec<u8> {
    let cells = board.cells();
    match board.size() {
        ..16 => cells.chunks(2).map(|pair| (pair[0] << 4 | pair[pair.len() - 1]) as u8).collect(),
        16..256 => cells.iter().map(|&value| value as u8).collect(),
        _ => cells.iter().flat_map(|value| value.to_le_bytes()).collect(),
    }
}

#[cfg(test)]
mod tests {
    use std::hash::{BuildHasherDefault, Hasher};

    use super::*;
    use crate::base::Random;

    #[derive(Default)]
    struct AlwaysCollides;

    impl Hasher for AlwaysCollides {
        fn write(&mut self, _: &[u8]) {}

        fn finish(&self) -> u64 {
            u64::MAX
        }
    }

    #[test]
    fn it_is_exact_even_when_every_hash_collides() {
        let random = &mut Random::new(1);
        let mut repeats = Repeats::<BuildHasherDefault<AlwaysCollides>>::default();
        let mut boards = Vec::new();
        for line in 0..200 {
            let size = [4, 9, 16, 256][random.below(4)];
            let mut board = Board::new(size).unwrap();
            let cell = [0, 1, size * size - 1][random.below(3)];
            board.cells_mut()[cell] = [0, 1, size as u16][random.below(3)];
            assert_eq!(repeats.earlier(&board, line), boards.iter().position(|old| *old == board));
            boards.push(board);
        }
    }
}
