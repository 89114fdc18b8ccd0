//! Every node of a circuit is entered, so a node with one possible predecessor must follow it.
//!
//! Each node watches two predecessors, and looks for others only when it loses one. Backtracking
//! gives values back, so the watches need not be restored.

use super::{Cost, Outcome, Propagator, Status};
use crate::cp::store::{Conflict, Store, change};
use crate::problem::model::VarId;

#[derive(Clone)]
pub(in crate::cp) struct Predecessors {
    next: Vec<(VarId, i64)>,
    watched: Vec<[usize; 2]>,
    /// For each node, the first and last of those that could enter it at the outset.
    ranges: Vec<(usize, usize)>,
}

impl Predecessors {
    /// There must be at least two nodes.
    pub(in crate::cp) fn new(next: Vec<(VarId, i64)>, store: &Store) -> Self {
        let range = |node: usize| {
            let enters = |&(var, offset): &(VarId, i64)| store.contains(var, node as i64 - offset);
            (next.iter().position(enters).unwrap_or(0), next.iter().rposition(enters).unwrap_or(0))
        };
        let ranges = (0..next.len()).map(range).collect();
        Self { watched: vec![[0, 1]; next.len()], ranges, next }
    }
}

impl Propagator for Predecessors {
    fn watches(&self) -> Vec<(VarId, u8)> {
        self.next.iter().map(|&(var, _)| (var, change::ANY)).collect()
    }

    fn cost(&self) -> Cost {
        Cost::Dear
    }

    fn propagate(&mut self, store: &mut Store) -> Outcome {
        for (node, (watched, &(first, last))) in
            (0..).zip(self.watched.iter_mut().zip(&self.ranges))
        {
            let enters =
                |&from: &usize| store.contains(self.next[from].0, node - self.next[from].1);
            if enters(&watched[0])
                && (store.is_fixed(self.next[watched[0]].0) || enters(&watched[1]))
            {
                continue;
            }
            let mut found = (first..last + 1).filter(enters);
            let one = found.next().ok_or(Conflict)?;
            match found.next() {
                Some(other) => *watched = [one, other],
                None => {
                    *watched = [one, watched[usize::from(watched[0] == one)]];
                    store.fix(self.next[one].0, node - self.next[one].1)?;
                }
            }
        }
        Ok(Status::Unsettled)
    }
}
