//! A number that no relabelling, reshuffling or transposition of a solved grid changes.
//!
//! Two rows of a band define a permutation: each value maps to the one across from it. Relabelling
//! conjugates it, exchanging the rows inverts it, and moving columns leaves it alone, so the lengths
//! of its cycles stay the same. Sums, which ignore order, gather those lengths over pairs of rows,
//! bands, and the two directions.

use crate::sudoku::Board;

/// The board must be solved, and at most 25x25.
pub(super) fn invariant(board: &Board) -> u64 {
    let (order, size, cells) = (board.order(), board.size(), board.cells());
    let direction = |(across, along): (usize, usize)| {
        let pair = |one: usize, other: usize| {
            let mut next = [0; 32];
            for place in (0..size).map(|step| step * along) {
                next[usize::from(cells[one * across + place])] = cells[other * across + place];
            }
            cycle_lengths(&next, size)
        };
        gather((0..size).step_by(order).map(|first| {
            let lines = first..first + order;
            let pairs = lines.flat_map(|one| (first..one).map(move |other| (one, other)));
            gather(pairs.map(|(one, other)| pair(one, other)))
        }))
    };
    gather([(size, 1), (1, size)].map(direction))
}

/// A hash of the cycle lengths of a permutation of `1..=size`.
fn cycle_lengths(next: &[u16; 32], size: usize) -> u64 {
    let (mut unseen, mut hash) = ((1_u32 << (size + 1)) - 2, 0_u64);
    while unseen != 0 {
        let (mut value, mut length) = (unseen.trailing_zeros() as usize, 0);
        while unseen >> value & 1 == 1 {
            unseen ^= 1 << value;
            (value, length) = (next[value].into(), length + 1);
        }
        hash = hash.wrapping_add(mix(length));
    }
    hash
}

/// A hash of a multiset.
fn gather(items: impl IntoIterator<Item = u64>) -> u64 {
    items.into_iter().map(mix).fold(0, u64::wrapping_add)
}

/// Scatters the bits of a number.
pub(super) fn mix(number: u64) -> u64 {
    let product = u128::from(number ^ 0x243F_6A88_85A3_08D3) * 0x9E37_79B9_7F4A_7C15;
    (product >> 64) as u64 ^ product as u64
}
