//! The domain of an integer variable, as a view sees it.

use std::sync::Arc;

use super::Store;
use crate::cp::literal::{Fact, Lit, Side, View};
use crate::problem::model::Ranges;

/// The values that a variable began with, where they are no interval.
pub(super) struct Gaps {
    runs: Vec<(i64, i64)>,
    /// How many values lie before each run.
    ranks: Vec<i64>,
    /// The span is cut into stretches of `1 << shift` values. For each, the first run that does not end before it.
    firsts: Vec<u32>,
    shift: u32,
}

#[derive(Clone, Copy)]
pub(super) struct Shape {
    /// The least and the greatest value that has a literal; none has if the first is the greater.
    pub(super) span: (i64, i64),
    /// A value's Boolean variable, less the value's rank.
    pub(super) base: i64,
    /// One more than the place of its gaps; 0 for an interval.
    pub(super) gaps: u32,
}

impl Shape {
    #[inline]
    pub(super) fn has_values(&self) -> bool {
        self.span.0 <= self.span.1
    }
}

impl Gaps {
    fn new(runs: &[(i64, i64)]) -> Self {
        let ranks = runs
            .iter()
            .scan(0, |rank, run| Some(std::mem::replace(rank, *rank + (run.1 - run.0) + 1)));
        let (low, span) = (runs[0].0, runs[runs.len() - 1].1 - runs[0].0);
        let shift = (span / (2 * runs.len() as i64)).checked_ilog2().unwrap_or(0);
        let first = |stretch| runs.partition_point(|run| (run.1 - low) >> shift < stretch) as u32;
        let firsts = (0..=(span >> shift) + 1).map(first).collect();
        Self { runs: runs.to_vec(), ranks: ranks.collect(), firsts, shift }
    }

    /// The first run that does not end below the value.
    #[inline]
    fn run(&self, value: i64) -> usize {
        let stretch = (value.saturating_sub(self.runs[0].0).max(0) >> self.shift) as usize;
        match self.firsts.get(stretch..stretch.saturating_add(2)) {
            Some(&[first, next]) if first == next => first as usize,
            Some(&[first, next]) => {
                let runs = &self.runs[first as usize..next as usize];
                first as usize + runs.partition_point(|run| run.1 < value)
            }
            _ => self.runs.len(),
        }
    }
}

/// The literal of the next greater value of the side.
#[inline]
pub(super) fn next_value(lit: Lit, side: Side) -> Lit {
    Lit(lit.0.wrapping_add_signed(2 * side.sign() as i32))
}

impl Store {
    /// The domain must not be empty.
    pub(in crate::cp) fn add_integer(&mut self, domain: &Ranges) -> Side {
        let (low, high) = domain.bounds().unwrap_or_default();
        let has_gaps = domain.runs().len() > 1;
        self.gaps.extend(has_gaps.then(|| Arc::new(Gaps::new(domain.runs()))));
        let gaps = if has_gaps { self.gaps.len() as u32 } else { 0 };
        self.shapes.push(Shape { span: (1, 0), base: 0, gaps });
        self.lows.extend([low, -high]);
        self.root_lows.extend([low, -high]);
        self.propagated.extend([low, -high]);
        self.last.extend([0, 0]);
        self.sizes.push(0);
        self.thresholds.grow(self.shapes.len());
        Side::positive(self.shapes.len() - 1)
    }

    pub(in crate::cp) fn integers(&self) -> usize {
        self.shapes.len()
    }

    #[inline]
    fn gaps_of(&self, side: Side) -> Option<&Gaps> {
        self.shapes[side.var()].gaps.checked_sub(1).map(|place| &*self.gaps[place as usize])
    }

    /// The least value that the side began with, from this one on. Past the last, it is the value itself.
    #[inline]
    pub(in crate::cp) fn round_up(&self, side: Side, value: i64) -> i64 {
        match self.gaps_of(side) {
            None => value,
            Some(gaps) if side.sign() > 0 => {
                gaps.runs.get(gaps.run(value)).map_or(value, |run| run.0.max(value))
            }
            Some(gaps) => match gaps.run(-value) {
                run if run == 0 || gaps.runs.get(run).is_some_and(|run| run.0 <= -value) => value,
                run => -gaps.runs[run - 1].1,
            },
        }
    }

    /// The least bound that says as much as this one.
    #[inline]
    pub(in crate::cp) fn weakest(&self, side: Side, value: i64) -> i64 {
        1 - self.round_up(-side, 1 - value)
    }

    /// The place of a value of the variable among those that it began with, up to a constant.
    #[inline]
    pub(super) fn rank(&self, side: Side, value: i64) -> i64 {
        self.gaps_of(side).map_or(value, |gaps| {
            let run = gaps.run(value);
            gaps.ranks[run] + (value - gaps.runs[run].0)
        })
    }

    /// The side must have a literal for this value.
    #[inline]
    pub(super) fn value_lit(&self, side: Side, value: i64) -> Lit {
        Lit::positive(
            (self.shapes[side.var()].base + self.rank(side, side.sign() * value)) as usize,
        )
    }

    /// Whether it has a literal for each value, and so can lose any of them.
    #[inline]
    pub(crate) fn has_values(&self, view: View) -> bool {
        self.shapes[view.side.var()].has_values()
    }

    /// The literal `view = value`, of a view that has such literals.
    #[inline]
    pub(crate) fn equal(&self, view: View, value: i64) -> Lit {
        let (side, value) = (view.side, value - view.offset);
        let (low, high) = self.shapes[side.var()].span;
        debug_assert!(low <= high);
        if !(low..=high).contains(&(side.sign() * value)) {
            return Lit::FALSE;
        }
        let (base, value) = (self.shapes[side.var()].base, side.sign() * value);
        let Some(gaps) = self.gaps_of(side) else { return Lit::positive((base + value) as usize) };
        let run = gaps.run(value);
        match value - gaps.runs[run].0 {
            ..0 => Lit::FALSE,
            place => Lit::positive((base + gaps.ranks[run] + place) as usize),
        }
    }

    #[inline]
    pub(crate) fn min(&self, view: View) -> i64 {
        self.low(view.side) + view.offset
    }

    #[inline]
    pub(crate) fn max(&self, view: View) -> i64 {
        -self.min(-view)
    }

    #[inline]
    pub(crate) fn bounds(&self, view: View) -> (i64, i64) {
        (self.min(view), self.max(view))
    }

    #[inline]
    pub(crate) fn root_min(&self, view: View) -> i64 {
        self.root_lows[view.side.index()] + view.offset
    }

    #[inline]
    pub(crate) fn is_fixed(&self, view: View) -> bool {
        self.low(view.side) == -self.low(-view.side)
    }

    #[inline]
    pub(crate) fn fixed(&self, view: View) -> Option<i64> {
        self.is_fixed(view).then(|| self.min(view))
    }

    #[inline]
    pub(crate) fn contains(&self, view: View, value: i64) -> bool {
        let own = value - view.offset;
        (self.min(view)..=self.max(view)).contains(&value)
            && self.round_up(view.side, own) == own
            && !(self.has_values(view) && self.is_false(self.value_lit(view.side, own)))
    }

    #[inline]
    pub(crate) fn size(&self, view: View) -> u64 {
        if self.has_values(view) {
            return self.sizes[view.side.var()].into();
        }
        let up = Side::positive(view.side.var());
        self.rank(up, -self.low(-up)).abs_diff(self.rank(up, self.low(up))) + 1
    }

    /// The least value that is left, from this one on.
    #[inline]
    pub(crate) fn next(&self, view: View, from: i64) -> Option<i64> {
        let (side, from) = (view.side, from.max(self.min(view)));
        if from > self.max(view) {
            return None;
        }
        let value = self.round_up(side, from - view.offset);
        if !self.has_values(view) {
            return Some(value + view.offset);
        }
        let mut lit = self.value_lit(side, value);
        while self.is_false(lit) {
            lit = next_value(lit, side);
        }
        Some(side.sign() * self.booleans[lit.var()].value + view.offset)
    }

    /// The values that are left, in rising order.
    pub(crate) fn values(&self, view: View) -> impl Iterator<Item = i64> + Clone + '_ {
        std::iter::successors(Some(self.min(view)), move |&value| self.next(view, value + 1))
    }

    /// For a view with literals, those of the values from `low` to `high`, which it must have begun with.
    #[inline]
    pub(in crate::cp) fn value_lits(
        &self,
        view: View,
        low: i64,
        high: i64,
    ) -> impl Iterator<Item = (i64, Lit)> + '_ {
        let [first, last] =
            [low, high].map(|value| self.value_lit(view.side, value - view.offset).var());
        let sign = view.side.sign();
        (0..=first.abs_diff(last)).map(move |step| {
            let var = first.wrapping_add_signed(sign as isize * step as isize);
            (sign * self.booleans[var].value + view.offset, Lit::positive(var))
        })
    }

    pub(crate) fn ranges(&self, view: View) -> Ranges {
        let (low, high) = self.bounds(view);
        match self.gaps_of(view.side) {
            _ if self.has_values(view) => self.values(view).collect(),
            None => Ranges::between(low, high),
            Some(gaps) => {
                let seen = |&(from, to): &(i64, i64)| {
                    let [one, other] = [from, to].map(|end| view.side.sign() * end + view.offset);
                    (one.min(other).max(low), one.max(other).min(high))
                };
                gaps.runs.iter().map(seen).collect()
            }
        }
    }

    /// What takes a value away. A view without literals can lose only a bound, so it gives `None` for any other.
    #[inline]
    pub(in crate::cp) fn removal(&self, view: View, value: i64) -> Option<Fact> {
        match value {
            _ if self.has_values(view) => Some((!self.equal(view, value)).into()),
            _ if value == self.min(view) => Some(view.at_least(value + 1)),
            _ => (value == self.max(view)).then(|| view.at_most(value - 1)),
        }
    }
}
