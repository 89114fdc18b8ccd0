//! The values of all variables, and the trail of events that led to them, each with its reason.
//!
//! An integer variable has two bounds. It may also have a literal `x = v` for each value, and it gets a
//! literal `x ≥ v` whenever a clause needs one. The store keeps all three in step at once, so a bound is
//! always a value of the domain, and an open literal can always be made true.

mod domain;
mod history;
mod literals;

use std::collections::BinaryHeap;
use std::hint::select_unpredictable;
use std::sync::Arc;

use self::domain::{Gaps, Shape};
pub(super) use self::history::Past;
pub(super) use self::literals::Meaning;
use super::literal::{Fact, Lit, Side};
use crate::base::{Lists, Ticks, places};

/// Why an event happened.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Reason {
    /// A decision, an assumption, or a fact of the root.
    Given,
    /// It follows from the decisions so far, in a way that has been forgotten.
    Decisions,
    /// The first literal implies the second, by a clause of two.
    Binary(Lit, Lit),
    /// The clause's first literal.
    Clause(u32),
    /// This literal of that at-most-one group is true.
    Group(u32, Lit),
    /// A row, and the term that it bounds.
    Row(u32, u32),
    /// The edge at that place among those that leave a side. It pushed a bound, or it cannot hold.
    Edge(Side, u32),
    EdgeOff(Side, u32),
    /// A propagator's, at this place among the notes.
    Note(u32),
    /// The variable has the value that this literal stands for.
    Value(Lit),
    /// This side's bound has passed the literal.
    Passed(Side),
    /// The bounds have met.
    Fixed,
    /// The bound has skipped values that were gone.
    Skipped,
}

/// A literal has become true, or a bound has risen.
#[derive(Clone, Copy, Debug)]
pub(super) struct Event {
    /// [`Lit::TRUE`] for a bound.
    pub(super) lit: Lit,
    /// The variable that lost a value, or the bound's place among the changes.
    subject: u32,
    pub(super) level: u32,
    pub(super) reason: Reason,
}

impl Event {
    /// The integer variable that it took a value from, or 0.
    #[inline]
    pub(super) fn loser(&self) -> u32 {
        select_unpredictable(self.lit == Lit::TRUE, 0, self.subject)
    }

    #[inline]
    pub(super) fn change(&self) -> Option<usize> {
        (self.lit == Lit::TRUE).then_some(self.subject as usize)
    }
}

/// A lower bound has risen.
#[derive(Clone, Copy, Debug)]
pub(super) struct Change {
    pub(super) old: i64,
    pub(super) new: i64,
    pub(super) side: Side,
    /// The side's change before this one.
    previous: u32,
    /// One about 16 before it, so that a long history is searched in leaps.
    leap: u32,
    pub(super) position: u32,
}

/// Something could not be made true. The store keeps what it was.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Conflict;

pub(super) type Pruning = Result<(), Conflict>;

#[derive(Clone, Copy)]
struct Boolean {
    /// The position of the event that gave it its value.
    position: u32,
    /// Twice the integer variable that it speaks of, plus 1 for an equality; 0 for none.
    owner: u32,
    value: i64,
}

#[derive(Clone)]
pub(crate) struct Store {
    /// By literal: 1 for true, -1 for false and 0 for open.
    truth: Vec<i8>,
    booleans: Vec<Boolean>,
    /// By side: the lower bound, the same at the root, and the last change.
    lows: Vec<i64>,
    root_lows: Vec<i64>,
    last: Vec<u32>,
    /// By side: the lower bound that has been propagated.
    pub(super) propagated: Vec<i64>,
    shapes: Vec<Shape>,
    gaps: Vec<Arc<Gaps>>,
    /// For a variable with value literals, how many are not false.
    sizes: Vec<u32>,
    /// By variable: its literals `x ≥ v`, by rising `v`.
    thresholds: Lists<(i64, Lit)>,
    /// Such literals that were made when they were already true, with the position of that change.
    late: BinaryHeap<(u32, Lit)>,
    /// Boolean variables that can be used again.
    spare: Vec<u32>,
    /// Event 0 and change 0 stand for all that holds at the root.
    pub(super) trail: Vec<Event>,
    pub(super) changes: Vec<Change>,
    /// Where each level after the root starts.
    starts: Vec<u32>,
    /// The last level that is never undone or explained: 0, or 1 while a search is confined.
    pub(super) root: usize,
    /// What could not be made true, and why it had to be.
    pub(super) failure: (Fact, Reason),
    pub(super) ticks: Ticks,
}

impl Default for Store {
    fn default() -> Self {
        let root = Event { lit: Lit::TRUE, subject: 0, level: 0, reason: Reason::Given };
        let change = Change {
            old: i64::MIN,
            new: i64::MIN,
            side: Side::ZERO,
            previous: 0,
            leap: 0,
            position: 0,
        };
        let mut store = Self {
            truth: vec![1, -1],
            booleans: vec![Boolean { position: 0, owner: 0, value: 0 }],
            lows: Vec::new(),
            root_lows: Vec::new(),
            last: Vec::new(),
            propagated: Vec::new(),
            shapes: Vec::new(),
            gaps: Vec::new(),
            sizes: Vec::new(),
            thresholds: Lists::default(),
            late: BinaryHeap::new(),
            spare: Vec::new(),
            trail: vec![root],
            changes: vec![change],
            starts: Vec::new(),
            root: 0,
            failure: (Lit::FALSE.into(), Reason::Given),
            ticks: 0,
        };
        store.add_integer(&crate::problem::model::Ranges::between(0, 0));
        store
    }
}

impl Store {
    #[inline]
    pub(crate) fn is_true(&self, lit: Lit) -> bool {
        self.truth[lit.index()] > 0
    }

    #[inline]
    pub(crate) fn is_false(&self, lit: Lit) -> bool {
        self.truth[lit.index()] < 0
    }

    #[inline]
    pub(crate) fn is_open(&self, lit: Lit) -> bool {
        self.truth[lit.index()] == 0
    }

    #[inline]
    pub(crate) fn holds(&self, fact: Fact) -> bool {
        match fact {
            Fact::Lit(lit) => self.is_true(lit),
            Fact::AtLeast(side, value) => self.low(side) >= value,
        }
    }

    #[inline]
    pub(super) fn low(&self, side: Side) -> i64 {
        self.lows[side.index()]
    }

    #[inline]
    pub(crate) fn level(&self) -> usize {
        self.starts.len()
    }

    /// The position of a level's first event.
    #[inline]
    pub(super) fn start(&self, level: usize) -> usize {
        if level == 0 {
            1
        } else {
            self.starts.get(level - 1).map_or(self.trail.len(), |&start| start as usize)
        }
    }

    /// The first position that is not of the root.
    #[inline]
    pub(super) fn horizon(&self) -> usize {
        self.start(self.root + 1)
    }

    pub(super) fn open_level(&mut self) {
        self.starts.push(self.trail.len() as u32);
    }

    #[inline]
    pub(super) fn set(&mut self, fact: Fact, reason: Reason) -> Pruning {
        match fact {
            Fact::Lit(lit) => self.assign(lit, reason),
            Fact::AtLeast(side, value) => self.raise(side, value, reason),
        }
    }

    #[inline]
    pub(super) fn assign(&mut self, lit: Lit, reason: Reason) -> Pruning {
        match self.truth[lit.index()] {
            0 if self.booleans[lit.var()].owner == 0 => self.record(lit, 0, reason),
            0 => self.because(reason, |store| store.assign_owned(lit)),
            1 => {}
            _ => return self.fail(self.fact(lit), reason),
        }
        Ok(())
    }

    #[inline]
    pub(super) fn raise(&mut self, side: Side, value: i64, reason: Reason) -> Pruning {
        if value <= self.low(side) {
            return Ok(());
        } else if value > -self.low(-side) {
            return self.fail(Fact::AtLeast(side, value), reason);
        }
        self.because(reason, |store| store.tighten(side, value));
        Ok(())
    }

    /// Gives this reason to the first of some events. Passing it down to them would stall the processor.
    #[inline(always)]
    fn because(&mut self, reason: Reason, act: impl FnOnce(&mut Self)) {
        let first = self.trail.len();
        act(self);
        self.trail[first].reason = reason;
    }

    #[cold]
    fn fail(&mut self, fact: Fact, reason: Reason) -> Pruning {
        // The weakest bound that still fails has the most general explanation.
        let fact = if let Fact::AtLeast(side, _) = fact {
            Fact::AtLeast(side, 1 - self.low(-side))
        } else {
            fact
        };
        self.failure = (fact, reason);
        Err(Conflict)
    }

    #[inline(always)]
    fn record(&mut self, lit: Lit, loser: u32, reason: Reason) {
        let sign = if lit.is_positive() { [1, -1] } else { [-1, 1] };
        self.truth.as_chunks_mut().0[lit.var()] = sign;
        self.booleans[lit.var()].position = self.trail.len() as u32;
        self.trail.push(Event { lit, subject: loser, level: self.starts.len() as u32, reason });
    }

    /// Makes the literal of a value false.
    #[inline(always)]
    fn strike(&mut self, equal: Lit, var: usize, reason: Reason) {
        self.sizes[var] -= 1;
        self.record(!equal, var as u32, reason);
    }

    /// Strikes the values that are left between those of two Boolean variables, both included.
    #[inline(always)]
    fn strike_all(&mut self, ends: [usize; 2], var: usize, reason: Reason) {
        let (mut first, end) = (ends[0].min(ends[1]), ends[0].max(ends[1]) + 1);
        while first < end {
            let pairs = self.truth[2 * first..2 * end.min(first + 64)].as_chunks::<2>().0;
            for place in places(pairs, |pair| pair[0] == 0) {
                self.strike(Lit::positive(first + place), var, reason);
            }
            first += 64;
        }
    }

    /// Moves a bound, and with it the literals of the bounds that it passes.
    #[inline(always)]
    fn shift(&mut self, side: Side, new: i64, reason: Reason) {
        let old = std::mem::replace(&mut self.lows[side.index()], new);
        let index = self.changes.len() as u32;
        let previous = std::mem::replace(&mut self.last[side.index()], index);
        let is_milestone = previous.wrapping_mul(0x9E37_79B9) >> 28 == 0;
        let leap =
            select_unpredictable(is_milestone, previous, self.changes[previous as usize].leap);
        let (position, level) = (self.trail.len() as u32, self.starts.len() as u32);
        self.changes.push(Change { old, new, side, previous, leap, position });
        self.trail.push(Event { lit: Lit::TRUE, subject: index, level, reason });
        if !self.thresholds.range(side.var()).is_empty() {
            self.pass_thresholds(side, old, new);
        }
    }

    fn pass_thresholds(&mut self, side: Side, old: i64, new: i64) {
        let (all, is_lower) = (self.thresholds.range(side.var()), side.sign() > 0);
        let (after, until) = if is_lower { (old, new) } else { (-new, -old) };
        let first = all.start
            + self.thresholds.items[all.clone()].partition_point(|&(value, _)| value <= after);
        for place in first..all.end {
            let (value, lit) = self.thresholds.items[place];
            if value > until {
                break;
            }
            self.record(lit.is(is_lower), 0, Reason::Passed(side));
        }
    }

    /// The value must lie above the bound, and not above the other.
    fn tighten(&mut self, side: Side, value: i64) {
        let shape = &self.shapes[side.var()];
        if shape.gaps == 0 && !shape.has_values() {
            return self.shift(side, value, Reason::Given);
        }
        let (old, value) = (self.low(side), self.round_up(side, value));
        self.shift(side, value, Reason::Given);
        if self.shapes[side.var()].has_values() {
            let (first, bound) = (self.value_lit(side, old), self.value_lit(side, value));
            let ends = [first.var(), domain::next_value(bound, -side).var()];
            self.strike_all(ends, side.var(), Reason::Passed(side));
            self.skip_holes(side, bound);
        }
    }

    /// Moves a bound from the value of this literal to one that is left.
    #[inline]
    fn skip_holes(&mut self, side: Side, mut lit: Lit) {
        if self.is_false(lit) {
            while self.is_false(lit) {
                lit = domain::next_value(lit, side);
            }
            self.shift(side, side.sign() * self.booleans[lit.var()].value, Reason::Skipped);
        }
        if self.sizes[side.var()] == 1 {
            self.record(lit, 0, Reason::Fixed);
        }
    }

    fn assign_owned(&mut self, lit: Lit) {
        let Boolean { owner, value, .. } = self.booleans[lit.var()];
        let up = Side(owner & !1);
        match (owner & 1 == 1, lit.is_positive()) {
            (false, true) => self.tighten(up, value),
            (false, false) => self.tighten(-up, 1 - value),
            (true, false) => {
                self.strike(!lit, up.var(), Reason::Given);
                let is_least = value == self.low(up);
                if is_least | (-value == self.low(-up)) {
                    self.skip_holes(select_unpredictable(is_least, up, -up), !lit);
                }
            }
            (true, true) => {
                let ends = [up, -up].map(|side| self.value_lit(side, self.low(side)).var());
                self.record(lit, 0, Reason::Given);
                for (side, value) in [(up, value), (-up, -value)] {
                    if self.low(side) < value {
                        self.shift(side, value, Reason::Value(lit));
                    }
                }
                self.strike_all(ends, up.var(), Reason::Value(lit));
            }
        }
    }

    /// Takes back the levels above this one, and tells of each literal that was true. It may name [`Lit::TRUE`] too.
    #[inline]
    pub(super) fn undo(&mut self, level: usize, mut undone: impl FnMut(Lit)) {
        let (start, size_of_zero) = (self.start(level + 1), self.sizes[0]);
        self.starts.truncate(level);
        self.ticks += 4 * (self.trail.len() - start) as Ticks;
        // Treating all events alike and then mending variable 0 is faster than telling them apart.
        let (truth, sizes) = (self.truth.as_chunks_mut::<2>().0, &mut self.sizes[..]);
        for event in self.trail[start..].iter().rev() {
            truth[event.lit.var()] = [0, 0];
            sizes[event.loser() as usize] += 1;
            undone(event.lit);
        }
        (truth[0], sizes[0]) = ([1, -1], size_of_zero);
        self.trail.truncate(start);
        while let Some(Change { old, side, previous, .. }) =
            self.changes.pop_if(|change| change.position as usize >= start)
        {
            let side = side.index();
            (self.lows[side], self.propagated[side], self.last[side]) = (old, old, previous);
        }
        while let Some(&(_, lit)) = self.late.peek().filter(|late| late.0 as usize >= start) {
            self.late.pop();
            truth[lit.var()] = [0, 0];
            undone(lit);
        }
    }

    /// At the root, forgets the order of events, since none will be undone or explained.
    pub(super) fn seal(&mut self) {
        debug_assert_eq!(self.level(), 0);
        self.trail.drain(1..).for_each(|event| self.booleans[event.lit.var()].position = 0);
        for Change { side, new, .. } in self.changes.drain(1..) {
            (self.root_lows[side.index()], self.last[side.index()]) = (new, 0);
        }
        self.late.drain().for_each(|(_, lit)| self.booleans[lit.var()].position = 0);
    }

    /// Lets level 1 count as the root, or no longer.
    pub(super) fn count_as_root(&mut self, counts: bool) {
        self.root = counts.into();
        let end = self.changes.partition_point(|change| (change.position as usize) < self.start(2));
        let changes = &self.changes[1..end];
        if counts {
            changes.iter().for_each(|change| self.root_lows[change.side.index()] = change.new);
        } else {
            changes
                .iter()
                .rev()
                .for_each(|change| self.root_lows[change.side.index()] = change.old);
        }
    }
}
