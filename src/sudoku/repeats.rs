//! Finds the boards that have come before. A hash only says where to look: the cells decide.

use std::collections::hash_map::Entry;
use std::hash::{BuildHasher, RandomState};

use rustc_hash::FxHashMap;

use super::Board;

/// Every distinct board so far.
#[derive(Default)]
pub(crate) struct Repeats<H = RandomState> {
    hasher: H,
    /// From a hash to the start of a record. A board whose hash is taken has the next free one.
    starts: FxHashMap<u64, usize>,
    /// Each is a board's order, its packed cells and its line.
    records: Vec<u8>,
}

impl<H: BuildHasher> Repeats<H> {
    /// The line of the first board with the same cells; if there is none, this one is remembered.
    pub(crate) fn earlier(&mut self, board: &Board, line: usize) -> Option<usize> {
        // The reader does not keep numbers that are out of range exactly.
        board.check_range().ok()?;
        let start = self.records.len();
        pack(board, &mut self.records);
        let (known, packed) = self.records.split_at(start);
        let mut hash = self.hasher.hash_one(packed);
        loop {
            match self.starts.entry(hash) {
                Entry::Vacant(entry) => {
                    entry.insert(start);
                    self.records.extend(line.to_le_bytes());
                    return None;
                }
                Entry::Occupied(entry) => {
                    if let Some(rest) = known[*entry.get()..].strip_prefix(packed) {
                        let first = rest.first_chunk().copied().map(usize::from_le_bytes);
                        self.records.truncate(start);
                        return first;
                    }
                }
            }
            hash = hash.wrapping_add(1);
        }
    }
}

fn pack(board: &Board, out: &mut Vec<u8>) {
    let cells = board.cells();
    out.push(board.order() as u8);
    match board.size() {
        ..16 => {
            let (pairs, odd) = cells.as_chunks();
            out.extend(pairs.iter().map(|[high, low]| (high << 4 | low) as u8));
            out.extend(odd.iter().map(|&value| value as u8));
        }
        16..256 => out.extend(cells.iter().map(|&value| value as u8)),
        _ => out.extend(cells.iter().flat_map(|value| value.to_le_bytes())),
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
