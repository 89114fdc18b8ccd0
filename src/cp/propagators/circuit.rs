//! One cycle through all nodes: a path of fixed successors may not be closed before it has them all.
//! Only the ends of each path are kept, so a new arc joins two paths in constant time.

use super::{Outcome, Propagator, Status};
use crate::cp::store::{Cell, Conflict, Pruning, Store, change};
use crate::problem::model::VarId;

/// In place of the last node, for a node that no longer starts a path.
const ENTERED: u64 = u64::MAX;

#[derive(Clone)]
pub(in crate::cp) struct Circuit {
    next: Vec<(VarId, i64)>,
    /// The first `paths` of these are the last nodes of the paths.
    order: Vec<usize>,
    paths: Cell,
    /// For the last node of a path, its first; and for the first, its last.
    firsts: Cell,
    lasts: Cell,
}

impl Circuit {
    pub(in crate::cp) fn new(next: Vec<(VarId, i64)>, store: &mut Store) -> Self {
        let nodes = next.len() as u64;
        Self {
            order: (0..next.len()).collect(),
            paths: store.add_cells([nodes]),
            firsts: store.add_cells(0..nodes),
            lasts: store.add_cells(0..nodes),
            next,
        }
    }

    /// Adds an arc, which leaves this many paths.
    fn join(&self, from: usize, to: usize, paths: usize, store: &mut Store) -> Pruning {
        let first = store.cell(Cell(self.firsts.0 + from));
        let last = store.cell(Cell(self.lasts.0 + to));
        if last == ENTERED || first == to as u64 && paths > 0 {
            return Err(Conflict);
        }
        store.set_cell(Cell(self.firsts.0 + last as usize), first);
        store.set_cell(Cell(self.lasts.0 + first as usize), last);
        store.set_cell(Cell(self.lasts.0 + to), ENTERED);
        let (var, offset) = self.next[last as usize];
        if paths > 1 { store.remove(var, first as i64 - offset) } else { Ok(()) }
    }
}

impl Propagator for Circuit {
    fn watches(&self) -> Vec<(VarId, u8)> {
        self.next.iter().map(|&(var, _)| (var, change::FIXED)).collect()
    }

    fn propagate(&mut self, store: &mut Store) -> Outcome {
        let mut paths = store.cell(self.paths) as usize;
        for place in (0..paths).rev() {
            let node = self.order[place];
            let (var, offset) = self.next[node];
            if store.is_fixed(var) {
                paths -= 1;
                self.order.swap(place, paths);
                self.join(node, (store.min(var) + offset) as usize, paths, store)?;
            }
        }
        store.set_cell(self.paths, paths as u64);
        Ok(Status::Unsettled)
    }
}
