//! Wings: a pivot with candidates XY or XYZ, which sees pincers with XZ and YZ. One of them is Z.

use super::Grid;
use super::step::{Action, Pattern, removal};

/// `width` is the number of the pivot's candidates.
pub(super) fn find(grid: &Grid, width: u32) -> Option<Action> {
    let marks = grid.candidates();
    let with = |count| (0..marks.len()).filter(move |&cell| marks[cell].count_ones() == count);
    let pairs: Vec<usize> = with(2).collect();
    let mut pincers = Vec::new();
    with(width).find_map(|pivot| {
        pincers.clear();
        pincers.extend(pairs.iter().copied().filter(|&cell| {
            (marks[cell] & marks[pivot]).count_ones() == width - 1 && grid.sees(pivot, cell)
        }));
        pincers.iter().enumerate().find_map(|(index, &one)| {
            pincers[index + 1..].iter().find_map(|&other| wing(grid, [pivot, one, other]))
        })
    })
}

fn wing(grid: &Grid, cells: [usize; 3]) -> Option<Action> {
    let [pivot, one, other] = cells.map(|cell| grid.candidates()[cell]);
    let z = one & other;
    if !z.is_power_of_two() || pivot | z != one | other {
        return None;
    }
    let holders = &cells[usize::from(pivot & z == 0)..];
    let value = z.trailing_zeros() as usize;
    let seen = (grid.units(cells[1]).into_iter())
        .flat_map(|unit| grid.cells_at(unit, grid.places(unit)[value]))
        .filter(|&cell| holders.iter().all(|&holder| grid.sees(cell, holder)));
    removal(grid, seen, z, || Pattern::Wing {
        cells: cells.map(|cell| (cell, grid.candidates()[cell])),
    })
}
