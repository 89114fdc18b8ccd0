//! Pairs and triples: some cells of a unit, and as many values, that belong to each other.

use super::step::{Action, Pattern, removal};
use super::{Grid, bits};
use crate::base::limits::HUMAN_BOARD_SIZE;

/// Cells that have only `count` candidates between them.
pub(super) fn naked(grid: &Grid, count: u32) -> Option<Action> {
    (0..3 * grid.size()).find_map(|unit| {
        let masks = grid.cells(unit).iter().map(|&cell| grid.candidates()[cell]);
        tight_sets(masks, count, |positions, values| {
            let others = grid.cells_at(unit, !positions & ((1 << grid.size()) - 1));
            removal(grid, others, values, || Pattern::Naked {
                unit,
                cells: grid.cells_at(unit, positions).collect(),
                values,
            })
        })
    })
}

/// Values that have only `count` places between them.
pub(super) fn hidden(grid: &Grid, count: u32) -> Option<Action> {
    (0..3 * grid.size()).find_map(|unit| {
        tight_sets(grid.places(unit).iter().copied(), count, |values, positions| {
            let cells = || grid.cells_at(unit, positions);
            removal(grid, cells(), !values, || Pattern::Hidden {
                unit,
                cells: cells().collect(),
                values,
            })
        })
    })
}

/// Offers `each` every set of `count` masks whose union has `count` bits, and that union, until it
/// makes use of one.
pub(super) fn tight_sets(
    masks: impl Iterator<Item = u32>,
    count: u32,
    each: impl Fn(u32, u32) -> Option<Action>,
) -> Option<Action> {
    let (mut table, mut eligible) = ([0; HUMAN_BOARD_SIZE], 0);
    for (index, mask) in masks.enumerate() {
        table[index] = mask;
        eligible |= u32::from((2..=count).contains(&mask.count_ones())) << index;
    }
    extend(&table, count, eligible, (0, 0), &each)
}

fn extend(
    masks: &[u32],
    count: u32,
    eligible: u32,
    (chosen, union): (u32, u32),
    each: &impl Fn(u32, u32) -> Option<Action>,
) -> Option<Action> {
    if chosen.count_ones() == count {
        return if union.count_ones() == count { each(chosen, union) } else { None };
    }
    bits(eligible).filter(|&next| (union | masks[next]).count_ones() <= count).find_map(|next| {
        let later = eligible & (!1 << next);
        extend(masks, count, later, (chosen | 1 << next, union | masks[next]), each)
    })
}
