//! Two permutations that undo each other: `j` stays in `f[i]` only while `i` is in `g[j]`.

use super::{Cost, Outcome, Propagator, Status};
use crate::engine::store::{Cell, Store, change};
use crate::model::VarId;

#[derive(Clone)]
pub(in crate::engine) struct Inverse {
    sides: [Vec<(VarId, i64)>; 2],
    /// The first of a cell for each item: its size when its losses were last passed on.
    sizes: Cell,
}

impl Inverse {
    pub(in crate::engine) fn new(sides: [Vec<(VarId, i64)>; 2], store: &mut Store) -> Self {
        Self { sizes: store.add_cells(sides.iter().flatten().map(|_| 0)), sides }
    }
}

impl Propagator for Inverse {
    fn watches(&self) -> Vec<(VarId, u8)> {
        self.sides.iter().flatten().map(|&(var, _)| (var, change::ANY)).collect()
    }

    fn cost(&self) -> Cost {
        Cost::Dear
    }

    fn propagate(&mut self, store: &mut Store) -> Outcome {
        for (side, (own, others)) in
            [(&self.sides[0], &self.sides[1]), (&self.sides[1], &self.sides[0])]
                .into_iter()
                .enumerate()
        {
            for (place, &(var, offset)) in own.iter().enumerate() {
                let (cell, size) = (Cell(self.sizes.0 + side * own.len() + place), store.size(var));
                if store.cell(cell) == size {
                    continue;
                }
                store.set_cell(cell, size);
                for (image, &(other, shift)) in (0..).zip(others) {
                    if !store.contains(var, image - offset) {
                        store.remove(other, place as i64 - shift)?;
                    } else if size == 1 {
                        store.fix(other, place as i64 - shift)?;
                    }
                }
            }
        }
        Ok(Status::Unsettled)
    }
}
