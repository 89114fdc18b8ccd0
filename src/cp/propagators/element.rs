//! `result = items[index]`. An index stays while its item can equal the result, and the result lies within
//! the items that are left. Once the index is fixed, its item and the result are kept equal.

use std::sync::Arc;

use super::equal::mirror;
use super::{Context, PLAIN, Propagator, Trigger, UNTAGGED, terms};
use crate::base::Ticks;
use crate::check::{Hint, Rule, Term};
use crate::cp::literal::{Fact, Lit, View};
use crate::cp::store::{Past, Pruning};

#[derive(Clone)]
pub(in crate::cp) struct Element {
    index: View,
    items: Arc<[View]>,
    result: View,
    /// For each side of the result, an index whose item last allowed its bound.
    supports: [i64; 2],
}

impl Element {
    /// The index counts from 0, and lies within the items.
    pub(in crate::cp) fn new(index: View, items: Arc<[View]>, result: View) -> Self {
        Self { index, items, result, supports: [0; 2] }
    }

    /// The item and the result, or their negatives.
    fn pair(&self, place: i64, side: usize) -> (View, View) {
        let item = self.items[place as usize];
        if side == 0 { (item, self.result) } else { (-item, -self.result) }
    }

    /// Removes an index whose item cannot equal the result.
    #[inline]
    fn check(&self, place: i64, context: &mut Context<'_>) -> Pruning {
        let (item, result) = self.pair(place, 0);
        context.charge(6);
        let mut pairs = [(item, result), (result, item)].into_iter();
        let below = pairs.clone().find(|&(one, other)| context.max(one) < context.min(other));
        let lacks = |&(one, other): &(View, View)| {
            context.fixed(one).is_some_and(|value| !context.contains(other, value))
        };
        let Some((one, other)) = below.or_else(|| pairs.find(lacks)) else { return Ok(()) };
        let Some(removal) = context.removal(self.index, place) else { return Ok(()) };
        context.infer(removal, PLAIN, |past, facts| {
            past.push_bound_at(self.index, place, facts);
            if below.is_none() {
                past.push_value(one, facts);
                facts.extend(past.absence(other, past.min(one)));
            } else {
                // The item keeps its own bound, and the result gets the weaker one.
                let cut = if one == item { past.max(one) } else { past.min(other) - 1 };
                facts.extend([one.at_most(cut), other.at_least(cut + 1)]);
            }
        })
    }

    /// Moves an end of the index past a run of constants that lie outside the result's bounds, in one step.
    fn skip(&self, end: View, context: &mut Context<'_>) -> Pruning {
        let ((first, last), (low, high)) = (context.bounds(end), context.bounds(self.result));
        let (mut next, mut below, mut above) = (first, None, None::<i64>);
        while next <= last
            && let View { side, offset: value } = self.items[next.unsigned_abs() as usize]
            && side.var() == 0
            && !(low..=high).contains(&value)
        {
            below = below.max((value < low).then_some(value));
            above = above.into_iter().chain((value > high).then_some(value)).min();
            next += 1;
        }
        context.charge(2 * (next - first) as usize);
        context.infer(end.at_least(next), PLAIN, |_, facts| {
            facts.push(end.at_least(first));
            facts.extend(below.map(|value| self.result.at_least(value + 1)));
            facts.extend(above.map(|value| self.result.at_most(value - 1)));
        })
    }

    fn equalise(&self, place: i64, context: &mut Context<'_>) -> Pruning {
        for side in 0..2 {
            let (item, result) = self.pair(place, side);
            context.infer_lazily(item.at_least(context.min(result)), [side as i64, place])?;
            context.infer_lazily(result.at_least(context.min(item)), [2 + side as i64, place])?;
        }
        let (item, result) = self.pair(place, 0);
        if [self.index, item, result].iter().all(|&view| context.has_values(view))
            && !context.is_fixed(result)
        {
            let chosen = context.equal(self.index, place);
            mirror(item, result, chosen, context)?;
            mirror(result, item, chosen, context)?;
        }
        Ok(())
    }
}

impl Propagator for Element {
    fn subscribe(&self, on: &mut dyn FnMut(Trigger, u32)) {
        (0..)
            .zip(&*self.items)
            .for_each(|(place, &item)| on(Trigger::Item(item, self.index, place.into()), place));
        on(Trigger::Values(self.result), self.items.len() as u32);
        on(Trigger::Values(self.index), UNTAGGED);
    }

    fn propagate(&mut self, context: &mut Context<'_>) -> Pruning {
        let (index, count) = (self.index, self.items.len());
        if !context.has_values(index) {
            for end in [index, -index] {
                let mut last = None;
                while last.replace(context.min(end)) != Some(context.min(end)) {
                    self.skip(end, context)?;
                    self.check(context.min(end).abs(), context)?;
                }
            }
        } else if context.tags.is_none_or(|tags| tags.contains(&(count as u32))) {
            let mut next = Some(context.min(index));
            while let Some(place) = next {
                self.check(place, context)?;
                next = context.next(index, place + 1);
            }
        } else {
            for place in context.woken(count) {
                if context.contains(index, place as i64) {
                    self.check(place as i64, context)?;
                }
            }
        }
        if let Some(place) = context.fixed(index) {
            return self.equalise(place, context);
        }
        for side in 0..2 {
            let (result, low) =
                (self.pair(0, side).1, |place| context.min(self.pair(place, side).0));
            let mut best = (i64::MAX, self.supports[side]);
            if context.contains(index, best.1) && low(best.1) <= context.min(result) {
                continue;
            }
            let mut seen = 0;
            // Starting from the last support, a row of items that are fixed in turn is passed only once.
            let last = self.supports[side];
            let later = std::iter::successors(context.next(index, last), |&place| {
                context.next(index, place + 1)
            });
            for place in later.chain(context.values(index).take_while(|&place| place < last)) {
                (best, seen) = (best.min((low(place), place)), seen + 1);
                if best.0 <= context.min(result) {
                    break;
                }
            }
            self.supports[side] = best.1;
            context.charge(6 * seen);
            context.infer_lazily(result.at_least(best.0), [2 + side as i64, -1])?;
        }
        Ok(())
    }

    /// The hint has the side, plus 2 where the result was bounded; and the index if it was fixed.
    fn explain(
        &mut self,
        [kind, chosen]: Hint,
        fact: Fact,
        past: Past<'_>,
        facts: &mut Vec<Fact>,
    ) -> Ticks {
        let side = kind as usize % 2;
        if chosen >= 0 {
            let (item, result) = self.pair(chosen, side);
            let (from, to) = if kind < 2 { (result, item) } else { (item, result) };
            past.push_value(self.index, facts);
            facts.push(from.at_least(to.bound_in(fact)));
            return 10;
        }
        let (least, store) = (self.pair(0, side).1.bound_in(fact), past.store);
        let (mut first, mut last) = (store.root_min(self.index), -store.root_min(-self.index));
        if !store.has_values(self.index) {
            (first, last) = (past.min(self.index), past.max(self.index));
            facts.extend([self.index.at_least(first), self.index.at_most(last)]);
        }
        for place in first..=last {
            let item = self.pair(place, side).0;
            if store.root_min(item) < least {
                let absence = past.absence(self.index, place);
                let is_high = absence != Some(Lit::TRUE.into()) && past.min(item) >= least;
                facts.extend(if is_high { Some(item.at_least(least)) } else { absence });
            }
        }
        6 * (last - first + 1) as Ticks
    }

    fn rule(&self, term: &dyn Fn(View) -> Term) -> Rule {
        Rule::Element {
            index: term(self.index),
            items: terms(&self.items, term),
            result: term(self.result),
        }
    }
}
