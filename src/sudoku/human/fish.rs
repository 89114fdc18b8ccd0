//! Fish: some rows that confine a value to as many columns, or the other way round.

use super::step::{Action, Pattern, removal};
use super::subsets::tight_sets;
use super::{Grid, bits};

pub(super) fn find(grid: &Grid, lines: u32) -> Option<Action> {
    let (rows, columns) = (0, grid.size());
    (0..grid.size()).find_map(|value| {
        across(grid, lines, value, rows, columns)
            .or_else(|| across(grid, lines, value, columns, rows))
    })
}

/// `bases` and `covers` are the first units of the two directions.
fn across(grid: &Grid, lines: u32, value: usize, bases: usize, covers: usize) -> Option<Action> {
    let masks = (0..grid.size()).map(|line| grid.places(bases + line)[value]);
    tight_sets(masks, lines, |base, cover| {
        let cover = bits(cover).map(|line| covers + line);
        let outside =
            cover.clone().flat_map(|unit| grid.cells_at(unit, grid.places(unit)[value] & !base));
        removal(grid, outside, 1 << value, || Pattern::Confined {
            value,
            base: bits(base).map(|line| bases + line).collect(),
            cover: cover.collect(),
        })
    })
}
