//! Random solved grids, built from perfect matchings so that there is never a dead end.
//!
//! A bipartite graph in which every vertex has `order` edges splits into `order` perfect matchings
//! (König's theorem). That first deals each column's values out to the bands, and then each band's
//! values out to its rows.

use crate::base::Random;
use crate::sudoku::Board;

/// The largest size whose sets of values fit the masks here.
const WIDTH: usize = 32;

/// For each vertex on the left, its neighbours on the right.
type Graph = [u32; WIDTH];

/// Overwrites a board of up to 25x25 with a solved grid. Any grid can come out.
pub(super) fn fill(board: &mut Board, random: &mut Random) {
    let (order, size) = (board.order(), board.size());
    let mut bands = [[0; WIDTH]; 5];
    let mut values: [u8; WIDTH] = std::array::from_fn(|value| value as u8);
    for stack in 0..order {
        // A column splits into `order` lots of values, and gives each band one value from each lot.
        let mut lots = [0; WIDTH];
        for column in lots[..size].chunks_mut(order) {
            random.shuffle(&mut values[..size]);
            for (lot, values) in column.iter_mut().zip(values.chunks(order)) {
                *lot = values.iter().fold(0, |set, value| set | 1 << value);
            }
        }
        for band in &mut bands[..order] {
            let matching = take_matching(&mut lots, size, random);
            for (column, values) in matching[..size].chunks(order).enumerate() {
                band[stack * order + column] = values.iter().fold(0, |set, value| set | 1 << value);
            }
        }
    }
    for (row, cells) in board.cells_mut().chunks_mut(size).enumerate() {
        let matching = take_matching(&mut bands[row / order], size, random);
        cells.iter_mut().zip(matching).for_each(|(cell, value)| *cell = u16::from(value) + 1);
    }
}

/// Removes a random perfect matching from a regular graph, and gives each left vertex's partner.
fn take_matching(graph: &mut Graph, size: usize, random: &mut Random) -> [u8; WIDTH] {
    let mut matching = Matching { partner: [0; WIDTH], owner: [0; WIDTH], taken: 0, visited: 0 };
    for left in 0..size {
        matching.visited = 0;
        matching.augment(graph, left, random);
    }
    for (edges, right) in graph[..size].iter_mut().zip(matching.partner) {
        *edges &= !(1 << right);
    }
    matching.partner
}

struct Matching {
    partner: [u8; WIDTH],
    owner: [u8; WIDTH],
    /// The right vertices that have an owner, and those that the current path has tried.
    taken: u32,
    visited: u32,
}

impl Matching {
    /// Finds `left` a partner, moving others along if need be.
    fn augment(&mut self, graph: &Graph, left: usize, random: &mut Random) -> bool {
        loop {
            let (free, untried) = (graph[left] & !self.taken, graph[left] & !self.visited);
            if untried == 0 {
                return false;
            }
            let right = any_of(if free != 0 { free } else { untried }, random);
            self.visited |= 1 << right;
            if free != 0 || self.augment(graph, self.owner[right].into(), random) {
                self.taken |= 1 << right;
                (self.partner[left], self.owner[right]) = (right as u8, left as u8);
                return true;
            }
        }
    }
}

/// A random member of a set of one to five.
fn any_of(mut set: u32, random: &mut Random) -> usize {
    let skipped = random.below(set.count_ones() as usize);
    for step in 0..4 {
        set &= set - u32::from(step < skipped);
    }
    set.trailing_zeros() as usize
}
