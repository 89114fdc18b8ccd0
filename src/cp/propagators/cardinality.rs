//! How often each of some values occurs. A count lies between the items that have its value and those
//! that may; at either end, the undecided items are all decided.

use super::{Cost, Outcome, Propagator, Status};
use crate::cp::store::{Store, change};
use crate::problem::model::VarId;

#[derive(Clone)]
pub(in crate::cp) struct Cardinality {
    items: Vec<VarId>,
    /// Each value with its count, in the order of the values.
    counts: Vec<(i64, VarId)>,
    /// For each value, the items that have it, and those that are undecided about it.
    tallies: Vec<(i64, i64)>,
}

impl Cardinality {
    pub(in crate::cp) fn new(items: Vec<VarId>, mut counts: Vec<(i64, VarId)>) -> Self {
        counts.sort_unstable();
        Self { items, tallies: vec![(0, 0); counts.len()], counts }
    }
}

impl Propagator for Cardinality {
    fn watches(&self) -> Vec<(VarId, u8)> {
        let counts = self.counts.iter().map(|&(_, count)| (count, change::BOUNDS));
        self.items.iter().map(|&item| (item, change::ANY)).chain(counts).collect()
    }

    fn cost(&self) -> Cost {
        Cost::Dear
    }

    fn propagate(&mut self, store: &mut Store) -> Outcome {
        self.tallies.fill((0, 0));
        for &item in &self.items {
            let (low, high) = store.bounds(item);
            let first = self.counts.partition_point(|&(value, _)| value < low);
            let near = self.counts[first..].iter().take_while(|&&(value, _)| value <= high);
            for (&(value, _), (sure, undecided)) in near.zip(&mut self.tallies[first..]) {
                *sure += i64::from(low == high);
                *undecided += i64::from(low < high && store.contains(item, value));
            }
        }
        let mut is_decided = true;
        for (&(value, count), &(sure, undecided)) in self.counts.iter().zip(&self.tallies) {
            store.narrow(count, sure, sure + undecided)?;
            is_decided &= undecided == 0;
            let (is_full, needs_all) =
                (store.max(count) == sure, store.min(count) == sure + undecided);
            if undecided == 0 || !(is_full || needs_all) {
                continue;
            }
            // The tallies may be stale by now. An item that has changed meanwhile is judged on the next run.
            for &item in &self.items {
                if !store.is_fixed(item) && store.contains(item, value) {
                    if is_full { store.remove(item, value) } else { store.fix(item, value) }?;
                }
            }
        }
        Ok(if is_decided { Status::Entailed } else { Status::Unsettled })
    }
}
