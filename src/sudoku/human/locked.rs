//! Locked candidates: a value that one unit confines to its crossing with another.

use super::Grid;
use super::step::{Action, Pattern, removal};

pub(super) fn find(grid: &Grid) -> Option<Action> {
    let crossing = 2..=grid.board().order() as u32;
    // Boxes first, as those are the easier to see.
    (0..3 * grid.size()).rev().find_map(|base| {
        let places = grid.places(base).iter().enumerate();
        places
            .filter(|(_, places)| **places != 0 && crossing.contains(&places.count_ones()))
            .find_map(|(value, &places)| confine(grid, base, value, places))
    })
}

fn confine(grid: &Grid, base: usize, value: usize, places: u32) -> Option<Action> {
    let first = grid.cells_at(base, places).next()?;
    let (_, cover) = grid.units(first).into_iter().enumerate().find(|&(kind, cover)| {
        cover != base && grid.cells_at(base, places).all(|cell| grid.units(cell)[kind] == cover)
    })?;
    let outside = grid
        .cells_at(cover, grid.places(cover)[value])
        .filter(|&cell| !grid.units(cell).contains(&base));
    removal(grid, outside, 1 << value, || Pattern::Confined {
        value,
        base: vec![base],
        cover: vec![cover],
    })
}
