//! Linear constraints: a tree of partial sums in order encoding (a totalizer), or else adders.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::Arc;

use super::Encoder;
use super::binary::{Digits, Weighted};
use super::gates::{FALSE, Gates, TRUE};
use crate::encode::flat::Test;
use crate::problem::cnf::Lit;
use crate::problem::model::VarId;

/// A term or a partial sum: its values in order, and for each the literal that it is at most that.
#[derive(Clone, Debug, Default)]
pub(super) struct Ladder {
    values: Vec<i64>,
    at_most: Vec<Lit>,
}

/// A whole sum, ready to be compared with the bound that it was made for.
#[derive(Debug)]
pub(super) enum Sum {
    Halves([Ladder; 2]),
    Binary(Digits),
}

/// The order in which to add up a sum. The terms are numbered first, and then each partial sum.
pub(super) struct Plan {
    /// The two parts, and the range outside which their sum settles the comparison.
    merges: Vec<([usize; 2], (i64, i64))>,
    /// The pairs of values that the merges go through, at most.
    pub(super) pairs: u64,
}

impl Ladder {
    fn at_most(&self, value: i64) -> Lit {
        let count = self.values.partition_point(|&other| other <= value);
        count.checked_sub(1).map_or(FALSE, |place| self.at_most[place])
    }

    /// Each value, with the literals that it is below that and above that.
    fn rungs(&self) -> impl Iterator<Item = (i64, Lit, Lit)> {
        let sides = [FALSE].iter().chain(&self.at_most).zip(&self.at_most);
        self.values.iter().zip(sides).map(|(&value, (&below, &at_most))| (value, below, !at_most))
    }
}

impl Gates {
    fn merge(&mut self, one: &Ladder, other: &Ladder, (low, high): (i64, i64)) -> Ladder {
        let sums = |&a: &i64| other.values.iter().map(move |b| (a + b).clamp(low, high));
        let mut values: Vec<i64> = one.values.iter().flat_map(sums).collect();
        values.sort_unstable();
        values.dedup();
        let at_most: Vec<Lit> = (1..values.len()).map(|_| !self.fresh()).chain([TRUE]).collect();
        at_most.windows(2).for_each(|pair| self.clause([!pair[0], pair[1]]));
        let sum = Ladder { values, at_most };
        for (a, a_below, a_above) in one.rungs() {
            for (place, (b, b_below, b_above)) in other.rungs().enumerate() {
                // Past either end, the pair that is nearest to it says all there is to say.
                let value = (a + b).clamp(low, high);
                if place == 0 || a + other.values[place - 1] < high {
                    self.clause([a_below, b_below, !sum.at_most(value - 1)]);
                }
                if other.values.get(place + 1).is_none_or(|next| a + next > low) {
                    self.clause([a_above, b_above, sum.at_most(value)]);
                }
            }
        }
        sum
    }

    fn bound_halves(&mut self, halves: &[Ladder; 2], test: Test, bound: i64, condition: Lit) {
        let [one, other] = halves;
        for (value, below, above) in one.rungs() {
            let (is_less, is_more) =
                (other.at_most(bound - value - 1), !other.at_most(bound - value));
            match test {
                Test::AtMost => self.clause([!condition, below, !is_more]),
                Test::Above => self.clause([!condition, above, is_more]),
                Test::Equal => {
                    self.clause([!condition, below, !is_more]);
                    self.clause([!condition, above, !is_less]);
                }
                Test::NotEqual if is_less == !is_more => {}
                Test::NotEqual => self.clause([!condition, below, above, is_less, is_more]),
            }
        }
    }
}

impl Encoder {
    fn term_range(&self, (factor, var): (i64, VarId)) -> (i64, i64) {
        let (one, other) = (factor * self.numbers[var].low, factor * self.numbers[var].high);
        (one.min(other), one.max(other))
    }

    fn range(&self, terms: &[(i64, VarId)]) -> (i64, i64) {
        let ranges = terms.iter().map(|&term| self.term_range(term));
        ranges.fold((0, 0), |(least, most), (low, high)| (least + low, most + high))
    }

    /// Adds the two parts with the fewest values until two are left. `None` if adders are much smaller.
    pub(super) fn plan(&self, terms: &[(i64, VarId)], bound: i64) -> Option<Plan> {
        if !terms.iter().all(|&(_, var)| self.is_unary(var)) {
            return None;
        }
        let (least, most) = self.range(terms);
        let bound = bound.clamp(least, most);
        let mut ranges: Vec<(i64, i64)> = terms.iter().map(|&term| self.term_range(term)).collect();
        let sizes = terms.iter().map(|&(_, var)| self.numbers[var].size);
        let mut parts: BinaryHeap<_> = sizes.zip(0..).map(Reverse).collect();
        let allowed = self.style.most_pairs + self.style.most_pairs / 32 * terms.len() as u64;
        let mut plan = Plan { merges: Vec::new(), pairs: 0 };
        while parts.len() > 2 {
            let (Reverse((size, one)), Reverse((other_size, other))): (_, Reverse<(u64, usize)>) =
                (parts.pop()?, parts.pop()?);
            let (one, pairs): (usize, _) = (one, size * other_size);
            let (low, high) = (ranges[one].0 + ranges[other].0, ranges[one].1 + ranges[other].1);
            let window = (low.max(bound - (most - high) - 1), high.min(bound - (least - low) + 1));
            let size = pairs.min(window.1.abs_diff(window.0) + 1);
            plan.pairs += pairs;
            if plan.pairs > allowed || size > self.style.most_values {
                return None;
            }
            plan.merges.push(([one, other], window));
            parts.push(Reverse((size, ranges.len())));
            ranges.push((low, high));
        }
        Some(plan)
    }

    fn ladder(&mut self, (factor, var): (i64, VarId)) -> Ladder {
        let mut values: Vec<i64> = self.values(var).iter().map(|value| factor * value).collect();
        let order = self.order(var);
        if factor > 0 {
            return Ladder { values, at_most: order.to_vec() };
        }
        values.reverse();
        Ladder {
            values,
            at_most: order.iter().rev().skip(1).map(|&lit| !lit).chain([TRUE]).collect(),
        }
    }

    fn sum(&mut self, terms: &[(i64, VarId)], bound: i64) -> Sum {
        let Some(plan) = self.plan(terms, bound) else {
            let mut sum = Weighted::default();
            terms.iter().for_each(|&(factor, var)| sum.add(factor.into(), &self.weighted(var)));
            return Sum::Binary(self.gates.total(&sum));
        };
        let mut parts: Vec<Ladder> = terms.iter().map(|&term| self.ladder(term)).collect();
        for (pair, window) in plan.merges {
            let [one, other] = pair.map(|part| std::mem::take(&mut parts[part]));
            parts.push(self.gates.merge(&one, &other, window));
        }
        parts.retain(|part| !part.values.is_empty());
        parts.sort_by_key(|part| Reverse(part.values.len()));
        let zero = || Ladder { values: vec![0], at_most: vec![TRUE] };
        Sum::Halves([(); 2].map(|()| parts.pop().unwrap_or_else(zero)))
    }

    /// Requires the comparison of the sum with the bound, where the condition holds.
    pub(super) fn linear(
        &mut self,
        terms: &[(i64, VarId)],
        test: Test,
        bound: i64,
        condition: Lit,
    ) {
        if condition == FALSE || self.gates.is_halted {
            return;
        }
        if terms.first().is_some_and(|&(factor, _)| factor < 0) {
            let terms: Vec<_> = terms.iter().map(|&(factor, var)| (-factor, var)).collect();
            return match test {
                Test::AtMost => self.linear(&terms, Test::Above, -bound - 1, condition),
                Test::Above => self.linear(&terms, Test::AtMost, -bound - 1, condition),
                _ => self.linear(&terms, test, -bound, condition),
            };
        }
        let (least, most) = self.range(terms);
        if bound < least || bound > most {
            let holds = [false, true, bound > most, bound < least][test as usize];
            return self.gates.clause([!condition, TRUE ^ !holds]);
        }
        if let (&[one, other], Test::Equal | Test::NotEqual) = (terms, test)
            && self.settle_pair([one, other], test == Test::Equal, bound, condition)
        {
            return;
        }
        // A reified comparison comes as two halves in a row, which share their sum.
        let sum = match &self.last_sum {
            Some((last, at, sum)) if last == terms && *at == bound => sum.clone(),
            _ => Arc::new(self.sum(terms, bound)),
        };
        match &*sum {
            Sum::Halves(halves) => self.gates.bound_halves(halves, test, bound, condition),
            Sum::Binary(digits) => {
                let holds = self.gates.compare(digits, test, bound.into());
                self.gates.clause([!condition, holds]);
            }
        }
        self.last_sum = Some((terms.to_vec(), bound, sum));
    }

    /// Compares two terms value by value, or digit by digit. It returns whether nothing more is needed.
    fn settle_pair(
        &mut self,
        pair: [(i64, VarId); 2],
        is_equal: bool,
        bound: i64,
        condition: Lit,
    ) -> bool {
        let [(a, x), (b, y)] = pair;
        if self.is_unary(x) && self.is_unary(y) {
            let sides = [pair, [pair[1], pair[0]]];
            for &[(a, x), (b, y)] in &sides[..1 + usize::from(is_equal)] {
                for value in self.values(x) {
                    let rest = bound - a * value;
                    let partner = if rest % b == 0 { self.equal(y, rest / b) } else { FALSE };
                    let is = self.equal(x, value);
                    self.gates.clause([!condition, !is, partner ^ !is_equal]);
                }
            }
            // Bounds pass between equal terms only through their ladders.
            return !is_equal;
        }
        if (a, b) != (1, -1) || self.numbers[x].low - self.numbers[y].low != bound {
            return false;
        }
        let (mut one, mut other) = (self.digits(x).bits, self.digits(y).bits);
        one.resize(one.len().max(other.len()), FALSE);
        other.resize(one.len(), FALSE);
        let digits = one.into_iter().zip(other);
        if is_equal {
            digits.for_each(|(one, other)| self.gates.equate(condition, one, other));
        } else {
            let differ: Vec<Lit> = digits.map(|(one, other)| self.gates.xor(one, other)).collect();
            self.gates.clause(differ.into_iter().chain([!condition]));
        }
        true
    }
}
