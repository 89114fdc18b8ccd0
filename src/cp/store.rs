//! The domains of all variables, on a trail so that a search can take its changes back.

use super::domain::{Domain, Shape, ones};
use crate::encode::flat::{Atom, Test};
use crate::problem::model::{Ranges, VarId};

/// A domain would have become empty, or a constraint cannot hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Conflict;

pub(crate) type Pruning = Result<(), Conflict>;

/// The kinds of change to a domain, as bits. Every change is an `ANY`.
pub(super) mod change {
    pub(crate) const ANY: u8 = 1;
    pub(crate) const MIN: u8 = 2;
    pub(crate) const MAX: u8 = 4;
    pub(crate) const BOUNDS: u8 = MIN | MAX;
    pub(crate) const FIXED: u8 = 8;
}

/// A number that a propagator keeps, and that is restored with the domains.
#[derive(Clone, Copy, Debug)]
pub(super) struct Cell(pub(super) usize);

#[derive(Clone, Copy)]
struct Level {
    domains: usize,
    words: usize,
    arena: usize,
    stamp: u64,
}

#[derive(Clone, Default)]
pub(crate) struct Store {
    domains: Vec<Domain>,
    /// Cells, and the holes of wide domains. What a level adds goes with it.
    arena: Vec<u64>,
    old_domains: Vec<(VarId, Domain)>,
    old_words: Vec<(usize, u64)>,
    levels: Vec<Level>,
    stamp: u64,
    stamps: u64,
    /// For each variable, how it has changed since that was last taken.
    changes: Vec<u8>,
    changed: Vec<VarId>,
}

impl Store {
    /// Adds a variable, which must have some value.
    pub(super) fn add(&mut self, values: &Ranges) -> VarId {
        self.domains.push(Domain::of(values, &mut self.arena));
        self.changes.push(0);
        self.domains.len() - 1
    }

    /// Adds cells in a row, and gives the first.
    pub(super) fn add_cells(&mut self, values: impl IntoIterator<Item = u64>) -> Cell {
        let first = Cell(self.arena.len());
        self.arena.extend(values);
        first
    }

    pub(crate) fn variables(&self) -> usize {
        self.domains.len()
    }

    #[inline]
    pub(super) fn cell(&self, cell: Cell) -> u64 {
        self.arena[cell.0]
    }

    #[inline]
    pub(super) fn set_cell(&mut self, cell: Cell, value: u64) {
        let old = std::mem::replace(&mut self.arena[cell.0], value);
        if old != value && !self.levels.is_empty() {
            self.old_words.push((cell.0, old));
        }
    }

    pub(super) fn depth(&self) -> usize {
        self.levels.len()
    }

    pub(super) fn push(&mut self) {
        self.levels.push(Level {
            domains: self.old_domains.len(),
            words: self.old_words.len(),
            arena: self.arena.len(),
            stamp: self.stamp,
        });
        self.stamps += 1;
        self.stamp = self.stamps;
    }

    /// Takes back all that has happened since the last [`push`](Self::push).
    pub(super) fn pop(&mut self) {
        let Some(level) = self.levels.pop() else { return };
        self.old_domains
            .drain(level.domains..)
            .rev()
            .for_each(|(var, domain)| self.domains[var] = domain);
        self.old_words
            .drain(level.words..)
            .rev()
            .for_each(|(place, word)| self.arena[place] = word);
        self.arena.truncate(level.arena);
        self.stamp = level.stamp;
        while self.take_change().is_some() {}
    }

    /// A variable that has changed, and how.
    #[inline]
    pub(super) fn take_change(&mut self) -> Option<(VarId, u8)> {
        self.changed.pop().map(|var| (var, std::mem::take(&mut self.changes[var])))
    }

    pub(super) fn has_changes(&self) -> bool {
        !self.changed.is_empty()
    }

    /// Makes it look as if the variable had just changed in every way that it can have.
    pub(super) fn touch(&mut self, var: VarId) {
        self.note(
            var,
            change::ANY | change::BOUNDS | if self.is_fixed(var) { change::FIXED } else { 0 },
        );
    }

    #[inline]
    fn note(&mut self, var: VarId, change: u8) {
        if self.changes[var] == 0 {
            self.changed.push(var);
        }
        self.changes[var] |= change;
    }

    #[inline]
    pub(crate) fn min(&self, var: VarId) -> i64 {
        self.domains[var].min
    }

    #[inline]
    pub(crate) fn max(&self, var: VarId) -> i64 {
        self.domains[var].max
    }

    #[inline]
    pub(crate) fn bounds(&self, var: VarId) -> (i64, i64) {
        (self.min(var), self.max(var))
    }

    #[inline]
    pub(crate) fn size(&self, var: VarId) -> u64 {
        self.domains[var].size
    }

    #[inline]
    pub(crate) fn is_fixed(&self, var: VarId) -> bool {
        self.size(var) == 1
    }

    #[inline]
    pub(crate) fn contains(&self, var: VarId, value: i64) -> bool {
        self.domains[var].contains(value, &self.arena)
    }

    /// Without a branch. It is exact for a small domain, and errs towards true for others.
    #[inline]
    pub(super) fn may_contain(&self, var: VarId, value: i64) -> bool {
        let domain = &self.domains[var];
        let has_bit = domain.bits.wrapping_shr(value.wrapping_sub(domain.base) as u32) & 1 == 1;
        (domain.min <= value) & (value <= domain.max) & (has_bit | (domain.shape != Shape::Small))
    }

    /// A bit for each of the 64 values from `from`.
    #[inline]
    pub(super) fn window(&self, var: VarId, from: i64) -> u64 {
        self.domains[var].window(from, &self.arena)
    }

    /// The least value that is at least this one.
    #[inline]
    pub(super) fn at_least(&self, var: VarId, value: i64) -> Option<i64> {
        self.domains[var].at_least(value, &self.arena)
    }

    pub(crate) fn values(&self, var: VarId) -> impl Iterator<Item = i64> + '_ {
        let next = move |&from: &i64| self.at_least(var, from + 64);
        let window =
            move |from: i64| ones(self.window(var, from)).map(move |place| from + place as i64);
        std::iter::successors(Some(self.min(var)), next).flat_map(window)
    }

    pub(crate) fn ranges(&self, var: VarId) -> Ranges {
        self.domains[var].ranges(&self.arena)
    }

    /// Whether the domain decides the atom.
    #[inline]
    pub(crate) fn test(&self, atom: Atom) -> Option<bool> {
        let domain = &self.domains[atom.var];
        let (must, may) = match atom.test {
            Test::AtMost | Test::Above => (domain.max <= atom.value, domain.min <= atom.value),
            Test::Equal | Test::NotEqual => {
                (domain.size == 1, domain.contains(atom.value, &self.arena))
            }
        };
        (must || !may).then_some(may == matches!(atom.test, Test::AtMost | Test::Equal))
    }

    /// Replaces a domain by a smaller one.
    #[inline]
    fn shrink(&mut self, var: VarId, new: Option<Domain>) -> Pruning {
        let (new, old) = (new.ok_or(Conflict)?, &mut self.domains[var]);
        let change = change::ANY
            | (u8::from(new.min != old.min) * change::MIN)
            | (u8::from(new.max != old.max) * change::MAX)
            | (u8::from(new.size == 1) * change::FIXED);
        if old.stamp != self.stamp {
            self.old_domains.push((var, *old));
        }
        *old = Domain { stamp: self.stamp, ..new };
        self.note(var, change);
        Ok(())
    }

    /// Keeps the values from `low` to `high`.
    #[inline]
    pub(super) fn narrow(&mut self, var: VarId, low: i64, high: i64) -> Pruning {
        if low <= self.min(var) && high >= self.max(var) {
            Ok(())
        } else {
            self.cut(var, low, high)
        }
    }

    fn cut(&mut self, var: VarId, low: i64, high: i64) -> Pruning {
        self.shrink(var, self.domains[var].narrowed(low, high, &self.arena))
    }

    #[inline]
    pub(super) fn set_min(&mut self, var: VarId, low: i64) -> Pruning {
        self.narrow(var, low, i64::MAX)
    }

    #[inline]
    pub(super) fn set_max(&mut self, var: VarId, high: i64) -> Pruning {
        self.narrow(var, i64::MIN, high)
    }

    #[inline]
    pub(super) fn fix(&mut self, var: VarId, value: i64) -> Pruning {
        self.narrow(var, value, value)
    }

    #[inline]
    pub(super) fn remove(&mut self, var: VarId, value: i64) -> Pruning {
        let domain = &self.domains[var];
        match domain.shape {
            Shape::Small => {
                self.mask(var, !1u64.unbounded_shl(((value - domain.base) as u64).min(64) as u32))
            }
            _ if domain.contains(value, &self.arena) => self.remove_from_wide(var, value),
            _ => Ok(()),
        }
    }

    #[inline]
    fn mask(&mut self, var: VarId, mask: u64) -> Pruning {
        let domain = &self.domains[var];
        if domain.bits & !mask == 0 { Ok(()) } else { self.shrink(var, domain.masked(mask)) }
    }

    fn remove_from_wide(&mut self, var: VarId, value: i64) -> Pruning {
        let domain = self.domains[var];
        if value == domain.min {
            self.set_min(var, value + 1)
        } else if value == domain.max {
            self.set_max(var, value - 1)
        } else if domain.shape == Shape::Words {
            let word = Cell(domain.bits as usize + (value - domain.base) as usize / 64);
            self.set_cell(word, self.cell(word) & !(1 << ((value - domain.base) & 63)));
            self.shrink(var, Some(Domain { size: domain.size - 1, ..domain }))
        } else {
            self.keep(var, &Ranges::between(value, value).complement())
        }
    }

    /// Removes the values that have a bit among the 64 from `from`.
    #[inline]
    pub(super) fn remove_window(&mut self, var: VarId, from: i64, bits: u64) -> Pruning {
        let (domain, bits) = (&self.domains[var], bits & self.window(var, from));
        match domain.shape {
            _ if bits == 0 => Ok(()),
            Shape::Small if from >= domain.base => self.mask(var, !(bits << (from - domain.base))),
            Shape::Small => self.mask(var, !(bits >> (domain.base - from))),
            _ => ones(bits).try_for_each(|place| self.remove(var, from + place as i64)),
        }
    }

    pub(super) fn keep(&mut self, var: VarId, allowed: &Ranges) -> Pruning {
        let left = self.ranges(var).intersection(allowed);
        if left.len() == self.size(var) {
            return Ok(());
        }
        let domain = (!left.is_empty()).then(|| Domain::of(&left, &mut self.arena));
        self.shrink(var, domain)
    }

    /// Makes the atom true.
    #[inline]
    pub(super) fn assume(&mut self, atom: Atom) -> Pruning {
        match atom.test {
            Test::Equal => self.fix(atom.var, atom.value),
            Test::NotEqual => self.remove(atom.var, atom.value),
            Test::AtMost => self.set_max(atom.var, atom.value),
            Test::Above => self.set_min(atom.var, atom.value + 1),
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;
    use crate::base::Random;

    #[test]
    fn every_shape_behaves_as_a_plain_set() {
        let random = &mut Random::new(17);
        for round in 0..300 {
            let (span, step) = [(40, 1), (200, 1), (150, 7), (90, 1000)][round % 4];
            let mut sets = vec![(0..span).map(|i| (i - 30) * step).collect::<BTreeSet<i64>>()];
            let mut store = Store::default();
            store.add(&sets[0].iter().copied().collect());
            for _ in 0..60 {
                let (value, bits) = (
                    (random.below(span as usize + 4) as i64 - 32) * step,
                    random.bits() & random.bits(),
                );
                let mut set = sets[sets.len() - 1].clone();
                store.push();
                let (pruning, keeps): (_, Box<dyn Fn(i64) -> bool>) = match random.below(8) {
                    0 => (store.set_min(0, value - 1), Box::new(|v| v >= value - 1)),
                    1 => (store.set_max(0, value + 1), Box::new(|v| v <= value + 1)),
                    2 => (
                        store.remove_window(0, value, bits),
                        Box::new(|v| !ones(bits).any(|i| v == value + i as i64)),
                    ),
                    3 => (
                        store.keep(0, &Ranges::between(value, value + 9).complement()),
                        Box::new(|v| v < value || v > value + 9),
                    ),
                    _ => (store.remove(0, value), Box::new(|v| v != value)),
                };
                set.retain(|&v| keeps(v));
                assert_eq!(pruning.is_err(), set.is_empty());
                sets.push(set);
                while sets.len() > 1 && (sets[sets.len() - 1].is_empty() || random.below(4) == 0) {
                    sets.pop();
                    store.pop();
                }
                let set = &sets[sets.len() - 1];
                assert!(
                    store.values(0).eq(set.iter().copied())
                        && store.ranges(0).iter().eq(set.iter().copied())
                );
                assert_eq!(
                    (store.size(0), store.bounds(0)),
                    (set.len() as u64, (*set.first().unwrap(), *set.last().unwrap()))
                );
                assert_eq!(
                    (store.contains(0, value), store.at_least(0, value)),
                    (set.contains(&value), set.range(value..).next().copied())
                );
            }
        }
    }
}
