//! Two permutations that undo each other: `j` stays in `f[i]` only while `i` is in `g[j]`.

use super::{Cost, Outcome, Propagator, Status};
use crate::cp::domain::{bits_between, ones};
use crate::cp::store::{Cell, Store, change};
use crate::problem::model::VarId;

#[derive(Clone)]
pub(in crate::cp) struct Inverse {
    sides: [Vec<(VarId, i64)>; 2],
    /// The first of a row of cells for each item: its size, and then its images, when its losses were
    /// last passed on.
    seen: Cell,
}

impl Inverse {
    pub(in crate::cp) fn new(sides: [Vec<(VarId, i64)>; 2], store: &mut Store) -> Self {
        let last = sides[0].len() as i64 - 1;
        let row = [0]
            .into_iter()
            .chain((0..=last).step_by(64).map(move |from| bits_between(0, last - from)));
        Self { seen: store.add_cells(sides.iter().flatten().flat_map(|_| row.clone())), sides }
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
        let (count, words) = (self.sides[0].len(), self.sides[0].len().div_ceil(64));
        for side in 0..2 {
            let others = &self.sides[1 - side];
            for (place, &(var, offset)) in self.sides[side].iter().enumerate() {
                let (row, size) =
                    (self.seen.0 + (side * count + place) * (1 + words), store.size(var));
                if store.cell(Cell(row)) == size {
                    continue;
                }
                store.set_cell(Cell(row), size);
                for word in 0..words {
                    let (cell, left) =
                        (Cell(row + 1 + word), store.window(var, 64 * word as i64 - offset));
                    let lost = store.cell(cell) & !left;
                    store.set_cell(cell, store.cell(cell) ^ lost);
                    for (other, shift) in ones(lost).map(|image| others[64 * word + image]) {
                        store.remove(other, place as i64 - shift)?;
                    }
                }
                if size == 1
                    && let Some(&(other, shift)) = others.get((store.min(var) + offset) as usize)
                {
                    store.fix(other, place as i64 - shift)?;
                }
            }
        }
        Ok(Status::Unsettled)
    }
}
