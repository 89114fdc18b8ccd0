//! `result = items[index]`. An index stays if its item can equal the result.

use std::sync::Arc;

use super::equal::{can_equal, equate};
use super::{Outcome, Propagator, Status};
use crate::cp::store::{Store, change};
use crate::problem::model::VarId;

/// The widest result that is kept consistent value by value, rather than by bounds.
const WIDEST: i64 = 4096;

#[derive(Clone)]
pub(in crate::cp) struct Element {
    index: VarId,
    items: Arc<[VarId]>,
    result: VarId,
    places: Vec<i64>,
    /// A bit for each value of the result that some item has.
    offered: Vec<u64>,
}

impl Element {
    pub(in crate::cp) fn new(index: VarId, items: Arc<[VarId]>, result: VarId) -> Self {
        Self { index, items, result, places: Vec::new(), offered: Vec::new() }
    }
}

impl Propagator for Element {
    fn watches(&self) -> Vec<(VarId, u8)> {
        self.items
            .iter()
            .chain([&self.index, &self.result])
            .map(|&var| (var, change::ANY))
            .collect()
    }

    fn propagate(&mut self, store: &mut Store) -> Outcome {
        let (low, high) = store.bounds(self.result);
        self.places.clear();
        self.places.extend(store.values(self.index));
        self.offered.clear();
        self.offered
            .resize(if high - low < WIDEST { (high - low) as usize / 64 + 1 } else { 0 }, 0);
        let (mut least, mut most) = (i64::MAX, i64::MIN);
        for &place in &self.places {
            let item = self.items[place as usize];
            if !can_equal(store, item, self.result, 0) {
                store.remove(self.index, place)?;
                continue;
            }
            let (min, max) = store.bounds(item);
            (least, most) = (least.min(min), most.max(max));
            let words = (min.max(low) - low) as usize / 64
                ..self.offered.len().min((max.min(high) - low) as usize / 64 + 1);
            words.for_each(|word| self.offered[word] |= store.window(item, low + 64 * word as i64));
        }
        if store.is_fixed(self.index) {
            equate(store, self.items[store.min(self.index) as usize], self.result, 0)?;
        }
        store.narrow(self.result, least, most)?;
        (0..).zip(&self.offered).try_for_each(|(word, bits)| {
            store.remove_window(self.result, low + 64 * word, !bits)
        })?;
        Ok(Status::Unsettled)
    }
}
