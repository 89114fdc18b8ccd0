//! Counts solutions exactly, without listing them.
//!
//! The counts for a variable's two values add, and those of parts that share no variable multiply.
//! Branching keeps breaking the formula into such components, and the same ones recur, so their
//! counts are cached. No clause is learnt, so a component's count never depends on anything else.

mod branching;
mod cache;
mod components;
mod separators;
#[cfg(test)]
mod tests;

use std::ops::Range;

use num_bigint::BigUint;

use self::branching::{Brancher, Choice};
use self::cache::Cache;
use self::components::{Component, Splitter};
use super::units::Units;
use crate::base::{Budget, Stopped};
use crate::problem::cnf::{Cnf, Lit};
use crate::sat::tuning;

/// The number of solutions over all declared variables and `true`, or if the budget is spent first,
/// a lower bound and `false`.
pub(crate) fn count(cnf: &Cnf, budget: &Budget) -> (BigUint, bool) {
    match Counter::new(cnf, tuning::CACHE_BYTES, budget) {
        Ok(Some(counter)) => counter.run(|| budget.is_spent()),
        Ok(None) => (BigUint::ZERO, true),
        Err(Stopped) => (BigUint::ZERO, false),
    }
}

/// Multiplies in a balanced tree, as a running product of many factors takes quadratic time.
pub(crate) fn product(mut factors: Vec<BigUint>) -> BigUint {
    while factors.len() > 1 {
        let half = factors.len().div_ceil(2);
        let (low, high) = factors.split_at_mut(half);
        low.iter_mut().zip(high).for_each(|(one, other)| *one *= &*other);
        factors.truncate(half);
    }
    factors.pop().unwrap_or_else(|| 1u8.into())
}

/// A component that is being counted.
#[derive(Default)]
struct Frame {
    range: Range<usize>,
    /// Empty if the count is not to be cached.
    key: Vec<u8>,
    /// The length of the trail before its branches.
    trail: usize,
    second_branch: Option<Lit>,
    /// The count of the first branch, once that is finished.
    sum: BigUint,
    /// The present branch: its components still to count, the counts of the others, and the number
    /// of variables in none.
    pending: Vec<Component>,
    factors: Vec<BigUint>,
    unconstrained: usize,
}

impl Frame {
    fn multiply(&mut self, factor: BigUint) {
        if factor == BigUint::ZERO {
            self.pending.clear();
            self.factors.clear();
        }
        self.factors.push(factor);
    }

    fn end_branch(&mut self) {
        self.sum += product(std::mem::take(&mut self.factors)) << self.unconstrained;
    }
}

struct Counter {
    units: Units,
    splitter: Splitter,
    brancher: Brancher,
    cache: Cache,
    /// The bytes that keys on the stack may still take.
    key_room: usize,
    unused: usize,
}

impl Counter {
    /// `None` means that propagation alone refutes the formula.
    fn new(cnf: &Cnf, cache_bytes: usize, budget: &Budget) -> Result<Option<Self>, Stopped> {
        let Some((open, fixed)) = open_clauses(cnf, budget)? else { return Ok(None) };
        let brancher = Brancher::new(separators::ranks(&open, budget)?);
        Ok(Units::new(&open, budget)?.map(|units| Self {
            units,
            splitter: Splitter::new(&open),
            brancher,
            cache: Cache::new(cache_bytes),
            key_room: cache_bytes / 4,
            unused: cnf.variables() - fixed - open.variables(),
        }))
    }

    fn run(mut self, mut must_stop: impl FnMut() -> bool) -> (BigUint, bool) {
        let mut frame = Frame { range: 0..self.splitter.variables.len(), ..Frame::default() };
        self.begin_branch(&mut frame, true);
        frame.unconstrained += self.unused;
        let mut stack = Vec::new();
        loop {
            if must_stop() {
                return (lower_bound(frame, stack), false);
            }
            if let Some(component) = frame.pending.pop() {
                match self.known(&component) {
                    Some(count) => frame.multiply(count),
                    None => stack.push(std::mem::replace(&mut frame, self.open(component))),
                }
                continue;
            }
            frame.end_branch();
            self.units.undo(frame.trail);
            if let Some(lit) = frame.second_branch.take() {
                let is_consistent = self.brancher.decide(lit, &mut self.units);
                self.begin_branch(&mut frame, is_consistent);
                continue;
            }
            let Some(mut parent) = stack.pop() else { return (frame.sum, true) };
            if !frame.key.is_empty() {
                self.key_room += frame.key.len();
                self.cache.insert(&frame.key, &frame.sum);
            }
            parent.multiply(frame.sum);
            frame = parent;
        }
    }

    fn known(&mut self, component: &Component) -> Option<BigUint> {
        if component.is_one_clause {
            return Some((BigUint::from(1u8) << component.range.len()) - 1u8);
        }
        self.cache.get(&component.key)
    }

    fn open(&mut self, Component { range, key, .. }: Component) -> Frame {
        let key = if key.len() <= self.key_room { key } else { Vec::new() };
        self.key_room -= key.len();
        let mut frame = Frame { range, key, trail: self.units.trail().len(), ..Frame::default() };
        let variables = &self.splitter.variables[frame.range.clone()];
        let is_consistent =
            match self.brancher.choose(variables, &self.splitter.weights, &mut self.units) {
                Choice::Branch(lit) => {
                    frame.second_branch = Some(!lit);
                    self.brancher.decide(lit, &mut self.units)
                }
                Choice::Narrowed => true,
                Choice::Refuted => false,
            };
        self.begin_branch(&mut frame, is_consistent);
        frame
    }

    fn begin_branch(&mut self, frame: &mut Frame, is_consistent: bool) {
        if is_consistent {
            (frame.pending, frame.unconstrained) =
                self.splitter.split(frame.range.clone(), &self.units);
        } else {
            frame.multiply(BigUint::ZERO);
        }
    }
}

/// The solutions found so far. A component that has not been started may have none, which is why
/// the largest is left until last.
fn lower_bound(innermost: Frame, stack: Vec<Frame>) -> BigUint {
    let frames = stack.into_iter().chain([innermost]).rev();
    frames.fold(1u8.into(), |inner, mut frame| {
        if frame.pending.is_empty() {
            frame.multiply(inner);
            frame.end_branch();
        }
        frame.sum
    })
}

/// What propagation leaves, on dense variables and with none twice in a clause, and the number of
/// variables that it fixes. `None` means that it finds a conflict.
fn open_clauses(cnf: &Cnf, budget: &Budget) -> Result<Option<(Cnf, usize)>, Stopped> {
    let (dense, _) = cnf.compact();
    let Some(units) = Units::new(&dense, budget)? else { return Ok(None) };
    let (mut open, mut free) = (Cnf::new(0), Vec::new());
    for (index, clause) in dense.clauses().enumerate() {
        budget.check_at(index)?;
        free.clear();
        free.extend(clause.iter().filter(|&&lit| !units.is_true(!lit)));
        free.sort_unstable();
        free.dedup();
        let is_tautology = free.windows(2).any(|pair: &[Lit]| pair[0] == !pair[1]);
        if !is_tautology && !free.iter().any(|&lit| units.is_true(lit)) {
            open.push(free.iter().copied());
        }
    }
    Ok(Some((open.compact().0, units.trail().len())))
}
