//! One cycle through all nodes: a path of fixed successors may not be closed before it has them all.

use super::{Outcome, Propagator, Status};
use crate::engine::store::{Conflict, Store, change};
use crate::model::VarId;

/// The successors must be kept different by something else.
#[derive(Clone)]
pub(in crate::engine) struct Circuit {
    next: Vec<(VarId, i64)>,
    is_entered: Vec<bool>,
}

impl Circuit {
    pub(in crate::engine) fn new(next: Vec<(VarId, i64)>) -> Self {
        Self { is_entered: vec![false; next.len()], next }
    }
}

impl Propagator for Circuit {
    fn watches(&self) -> Vec<(VarId, u8)> {
        self.next.iter().map(|&(var, _)| (var, change::FIXED)).collect()
    }

    fn propagate(&mut self, store: &mut Store) -> Outcome {
        let nodes = self.next.len();
        let successor = |&(var, offset): &(VarId, i64)| {
            store.is_fixed(var).then(|| (store.min(var) + offset) as usize)
        };
        let successors: Vec<Option<usize>> = self.next.iter().map(successor).collect();
        self.is_entered.fill(false);
        if successors
            .iter()
            .flatten()
            .any(|&node| std::mem::replace(&mut self.is_entered[node], true))
        {
            return Err(Conflict);
        }
        let path = |start| std::iter::successors(Some(start), |&node: &usize| successors[node]);
        let mut covered = 0;
        for start in (0..nodes).filter(|&node| !self.is_entered[node]) {
            let (length, end) =
                path(start).fold((0, start), |(length, _), node| (length + 1, node));
            covered += length;
            if length < nodes {
                store.remove(self.next[end].0, start as i64 - self.next[end].1)?;
            }
        }
        let is_one_cycle = || path(0).skip(1).position(|node| node == 0) == Some(nodes - 1);
        if covered == nodes || covered == 0 && is_one_cycle() {
            Ok(Status::Unsettled)
        } else {
            Err(Conflict)
        }
    }
}
