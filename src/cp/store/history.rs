//! What held at an earlier place on the trail. Explanations are worked out from that, when they are needed.

use super::Store;
use crate::cp::literal::{Fact, Lit, Side, View};

/// The store as it was before the event at a position.
#[derive(Clone, Copy)]
pub(in crate::cp) struct Past<'a> {
    pub(in crate::cp) store: &'a Store,
    position: u32,
}

impl Store {
    #[inline]
    pub(in crate::cp) fn before(&self, position: usize) -> Past<'_> {
        Past { store: self, position: position as u32 }
    }

    #[inline]
    pub(in crate::cp) fn now(&self) -> Past<'_> {
        self.before(self.trail.len())
    }

    /// The position of the event that made a fact true; 0 if it holds at the root.
    #[inline]
    pub(in crate::cp) fn position(&self, fact: Fact) -> usize {
        debug_assert!(self.holds(fact), "{fact:?} does not hold");
        match fact {
            Fact::Lit(lit) => self.booleans[lit.var()].position as usize,
            Fact::AtLeast(side, value) => {
                let mut change = &self.changes[self.last[side.index()] as usize];
                while change.old >= value {
                    let far = &self.changes[change.leap as usize];
                    change = if far.new >= value {
                        far
                    } else {
                        &self.changes[change.previous as usize]
                    };
                }
                change.position as usize
            }
        }
    }

    /// All that the event at a position made true.
    #[inline]
    pub(in crate::cp) fn fact_at(&self, position: usize) -> Fact {
        let event = &self.trail[position];
        event.change().map_or(event.lit.into(), |index| {
            Fact::AtLeast(self.changes[index].side, self.changes[index].new)
        })
    }
}

impl Past<'_> {
    #[inline]
    pub(in crate::cp) fn is_true(self, lit: Lit) -> bool {
        self.store.is_true(lit) && self.store.booleans[lit.var()].position < self.position
    }

    #[inline]
    pub(in crate::cp) fn low(self, side: Side) -> i64 {
        let (mut low, mut index) = (self.store.low(side), self.store.last[side.index()]);
        loop {
            let change = &self.store.changes[index as usize];
            if change.position < self.position {
                return low;
            }
            let far = &self.store.changes[change.leap as usize];
            let change = if far.position >= self.position { far } else { change };
            (low, index) = (change.old, change.previous);
        }
    }

    #[inline]
    pub(in crate::cp) fn min(self, view: View) -> i64 {
        self.low(view.side) + view.offset
    }

    #[inline]
    pub(in crate::cp) fn max(self, view: View) -> i64 {
        -self.min(-view)
    }

    /// The fact that the view had lost the value, if it had.
    #[inline]
    pub(in crate::cp) fn absence(self, view: View, value: i64) -> Option<Fact> {
        if self.store.has_values(view) {
            let absent = !self.store.equal(view, value);
            return self.is_true(absent).then_some(absent.into());
        }
        let own = value - view.offset;
        match value {
            _ if self.store.round_up(view.side, own) != own => Some(Lit::TRUE.into()),
            _ if value < self.min(view) => Some(view.at_least(value + 1)),
            _ => (value > self.max(view)).then(|| view.at_most(value - 1)),
        }
    }

    /// Adds the bound that a view's [removal](Store::removal) of this value started from, if it was a bound.
    #[inline]
    pub(in crate::cp) fn push_bound_at(self, view: View, value: i64, facts: &mut Vec<Fact>) {
        if !self.store.has_values(view) {
            facts.push(if value == self.min(view) {
                view.at_least(value)
            } else {
                view.at_most(value)
            });
        }
    }

    /// Adds the facts that gave a fixed view its value.
    #[inline]
    pub(in crate::cp) fn push_value(self, view: View, facts: &mut Vec<Fact>) {
        let value = self.store.min(view);
        debug_assert!(self.min(view) == self.max(view));
        if self.store.has_values(view) {
            facts.push(self.store.equal(view, value).into());
        } else {
            facts.extend([view.at_least(value), view.at_most(value)]);
        }
    }
}
