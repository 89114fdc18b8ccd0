//! One step of a solution: what changes, and why. Values and units are numbered as in the grid.

use super::{Grid, Technique};

#[derive(Clone, Debug)]
pub(crate) struct Step {
    pub(crate) technique: Technique,
    pub(super) action: Action,
}

#[derive(Clone, Debug)]
pub(super) enum Action {
    Place {
        cell: usize,
        value: usize,
        cause: Cause,
    },
    /// Each removal is a cell and a mask of its candidates.
    Remove {
        removals: Vec<(usize, u32)>,
        pattern: Pattern,
    },
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Cause {
    OnlyPlace { unit: usize },
    OnlyValue,
    Guess { candidates: u32 },
}

#[derive(Clone, Debug)]
pub(super) enum Pattern {
    /// In each base unit the value lies within the cover units, which are as many.
    Confined {
        value: usize,
        base: Vec<usize>,
        cover: Vec<usize>,
    },
    Naked {
        unit: usize,
        cells: Vec<usize>,
        values: u32,
    },
    Hidden {
        unit: usize,
        cells: Vec<usize>,
        values: u32,
    },
    /// The pivot and then its two pincers, each with its candidates.
    Wing {
        cells: [(usize, u32); 3],
    },
}

/// Removes the values from the cells, if any of them has one to lose.
pub(super) fn removal(
    grid: &Grid,
    cells: impl Iterator<Item = usize>,
    values: u32,
    pattern: impl FnOnce() -> Pattern,
) -> Option<Action> {
    let mut removals: Vec<_> = cells
        .map(|cell| (cell, grid.candidates()[cell] & values))
        .filter(|&(_, lost)| lost != 0)
        .collect();
    removals.sort_unstable();
    removals.dedup();
    (!removals.is_empty()).then(|| Action::Remove { removals, pattern: pattern() })
}
