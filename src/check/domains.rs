//! The checker's own domains: the values that were given, two bounds, and values that are struck out.

use rustc_hash::FxHashSet;

use crate::encode::flat::{Atom, Test};
use crate::problem::model::{Ranges, VarId};

#[derive(Clone, Copy)]
enum Undo {
    Bounds(VarId, (i64, i64)),
    Hole(VarId, i64),
}

#[derive(Clone, Default)]
pub(super) struct Domains {
    /// `None` for an interval.
    given: Vec<Option<Ranges>>,
    /// Both are values of the domain.
    bounds: Vec<(i64, i64)>,
    holes: FxHashSet<(VarId, i64)>,
    log: Vec<Undo>,
}

impl Domains {
    /// The domain must not be empty.
    pub(super) fn add(&mut self, domain: Ranges) -> VarId {
        self.bounds.push(domain.bounds().unwrap_or_default());
        self.given.push((domain.runs().len() > 1).then_some(domain));
        self.bounds.len() - 1
    }

    pub(super) fn len(&self) -> usize {
        self.bounds.len()
    }

    pub(super) fn bounds(&self, var: VarId) -> (i64, i64) {
        self.bounds[var]
    }

    pub(super) fn contains(&self, var: VarId, value: i64) -> bool {
        let (low, high) = self.bounds[var];
        (low..=high).contains(&value)
            && self.given[var].as_ref().is_none_or(|given| given.contains(value))
            && !self.holes.contains(&(var, value))
    }

    /// Whether every value that is left satisfies the atom.
    pub(super) fn holds(&self, Atom { var, test, value }: Atom) -> bool {
        let (low, high) = self.bounds[var];
        match test {
            Test::Equal => (low, high) == (value, value),
            Test::NotEqual => !self.contains(var, value),
            Test::AtMost => high <= value,
            Test::Above => low > value,
        }
    }

    /// Keeps the values that satisfy the atom. If there are none, it changes nothing and returns false.
    pub(super) fn assume(&mut self, atom: Atom) -> bool {
        if self.holds(atom) || self.holds(!atom) {
            return self.holds(atom);
        }
        let (Atom { var, test, value }, (mut low, mut high)) = (atom, self.bounds[atom.var]);
        match test {
            Test::Equal => (low, high) = (value, value),
            Test::AtMost => high = value,
            Test::Above => low = value + 1,
            Test::NotEqual => {
                self.holes.insert((var, value));
                self.log.push(Undo::Hole(var, value));
            }
        }
        let runs = self.given[var].as_ref().map_or(&[][..], Ranges::runs);
        while !self.contains(var, low) {
            let next = runs.get(runs.partition_point(|run| run.1 <= low));
            low = next.map_or(low + 1, |run| run.0.max(low + 1));
        }
        while !self.contains(var, high) {
            let next = runs[..runs.partition_point(|run| run.0 < high)].last();
            high = next.map_or(high - 1, |run| run.1.min(high - 1));
        }
        self.log.push(Undo::Bounds(var, std::mem::replace(&mut self.bounds[var], (low, high))));
        true
    }

    pub(super) fn mark(&self) -> usize {
        self.log.len()
    }

    pub(super) fn undo(&mut self, mark: usize) {
        for undo in self.log.drain(mark..).rev() {
            match undo {
                Undo::Bounds(var, bounds) => self.bounds[var] = bounds,
                Undo::Hole(var, value) => _ = self.holes.remove(&(var, value)),
            }
        }
    }

    /// Makes what has been assumed permanent.
    pub(super) fn commit(&mut self) {
        self.log.clear();
    }
}
