//! A circuit needs every node to reach every other, which one depth-first search decides.
//!
//! No arc leads from a subtree of the root to a later one. So the circuit goes from the root to the
//! last subtree, then through each in turn to the first, and back; arcs that skip one are removed.
//! And a node does not go to its first child if the only way out of that subtree is the node itself.

use super::{Cost, Outcome, Propagator, Status};
use crate::cp::store::{Conflict, Pruning, Store, change};
use crate::problem::model::VarId;

const UNSEEN: usize = usize::MAX;
/// A large, dense graph is almost always connected, and searching it would hold up a timeout.
const MOST_ARCS: u64 = 100_000;

#[derive(Clone)]
pub(in crate::cp) struct Connected {
    next: Vec<(VarId, i64)>,
    /// The order in which the nodes were reached.
    numbers: Vec<usize>,
    seen: usize,
    /// Nodes, each with the next successor to try and the least number that its subtree has an arc to.
    stack: Vec<(usize, i64, usize)>,
}

impl Connected {
    pub(in crate::cp) fn new(next: Vec<(VarId, i64)>) -> Self {
        Self { numbers: vec![UNSEEN; next.len()], seen: 0, stack: Vec::new(), next }
    }

    fn successor(&self, node: usize, from: i64, store: &Store) -> Option<usize> {
        let (var, offset) = self.next[node];
        store.at_least(var, from - offset).map(|value| (value + offset) as usize)
    }

    fn cut(&self, from: usize, to: usize, store: &mut Store) -> Pruning {
        store.remove(self.next[from].0, to as i64 - self.next[from].1)
    }

    fn number(&mut self, node: usize) {
        self.numbers[node] = self.seen;
        self.seen += 1;
    }

    /// Searches one subtree of the root. The numbers of the one before start at `previous`.
    fn explore(&mut self, top: usize, previous: usize, store: &mut Store) -> Pruning {
        let (own, mut exits, mut exit) = (self.seen, 0, (0, 0));
        let (mut node, mut from, mut low) = (top, 0, UNSEEN);
        self.number(top);
        self.stack.clear();
        loop {
            if let Some(to) = self.successor(node, from, store) {
                from = to as i64 + 1;
                match self.numbers[to] {
                    UNSEEN => {
                        self.stack.push((node, from, low));
                        self.number(to);
                        (node, from, low) = (to, 0, UNSEEN);
                    }
                    number if number < previous => self.cut(node, to, store)?,
                    number => {
                        low = low.min(number);
                        if number < own {
                            (exits, exit) = (exits + 1, (node, to));
                        }
                    }
                }
                continue;
            }
            if low >= self.numbers[node] {
                return Err(Conflict);
            }
            let Some((parent, resume, parent_low)) = self.stack.pop() else { break };
            if low == self.numbers[parent] && low + 1 == self.numbers[node] {
                self.cut(parent, node, store)?;
            }
            (node, from, low) = (parent, resume, low.min(parent_low));
        }
        let (var, offset) = self.next[exit.0];
        if exits == 1 { store.fix(var, exit.1 as i64 - offset) } else { Ok(()) }
    }
}

impl Propagator for Connected {
    fn watches(&self) -> Vec<(VarId, u8)> {
        self.next.iter().map(|&(var, _)| (var, change::ANY)).collect()
    }

    fn cost(&self) -> Cost {
        Cost::Optional
    }

    fn propagate(&mut self, store: &mut Store) -> Outcome {
        let arcs: u64 = self.next.iter().map(|&(var, _)| store.size(var)).sum();
        if arcs > MOST_ARCS.max(40 * self.next.len() as u64) {
            return Ok(Status::Unsettled);
        }
        let root = self.next.iter().position(|&(var, _)| !store.is_fixed(var)).unwrap_or(0);
        self.numbers.fill(UNSEEN);
        self.seen = 0;
        self.number(root);
        let (mut last_subtree, mut from) = (0, 0);
        while let Some(to) = self.successor(root, from, store) {
            from = to as i64 + 1;
            if self.numbers[to] == UNSEEN {
                let previous = std::mem::replace(&mut last_subtree, self.seen);
                self.explore(to, previous, store)?;
            }
        }
        if self.seen < self.next.len() {
            return Err(Conflict);
        }
        for node in (0..self.next.len()).filter(|&node| self.numbers[node] < last_subtree) {
            self.cut(root, node, store)?;
        }
        Ok(Status::Unsettled)
    }
}
