//! A store with its constraints, and the loop that propagates them.
//!
//! Clauses, at-most-one groups, differences and linear rows are built in, and are visited event by event,
//! literals before bounds.
//! Any other constraint is a [`Propagator`], which runs once those have nothing left to do.

mod clauses;
mod creep;
mod edges;
mod entailment;
mod explain;
mod placing;
mod post;
mod proof;
mod rows;

use std::collections::VecDeque;

pub(super) use self::clauses::ClauseRef;
use self::clauses::Clauses;
use self::edges::Edge;
pub(super) use self::placing::Booking;
pub(super) use self::proof::{Proof, Source, Split};
use self::rows::Rows;
pub(super) use self::rows::weaken;
use super::inequality::Inequality;
use super::literal::{Fact, Lit, Side, View};
use super::propagators::{Context, Memory, Priority, Propagator, UNTAGGED};
use super::store::{Change, Conflict, Pruning, Reason, Store};
use super::tuning;
use crate::base::{Lists, Ticks, places};

/// What an event sets off, besides clauses and a side's edges and rows.
#[derive(Clone, Copy, Debug)]
enum Hook {
    /// A row in which the literal has this coefficient; 0 for the row's condition.
    Row(u32, i64),
    Group(u32),
    /// The edge that the literal puts in force.
    Edge(Side, u32),
    /// A propagator, and the tag that it is given.
    Wake(u32, u32),
    WakeIfFixed(u32, u32),
    /// Not while this literal is false.
    WakeUnless(u32, u32, Lit),
}

struct Slot {
    propagator: Box<dyn Propagator>,
    /// It runs only where this holds.
    guard: Lit,
    priority: Priority,
    is_queued: bool,
    /// Whether its tags tell all that has changed since it last ran.
    is_informed: bool,
    tags: Vec<u32>,
    /// For an optional one: how little it has achieved lately, and how many more calls it skips.
    backoff: (i32, i32),
}

impl Clone for Slot {
    fn clone(&self) -> Self {
        Self { propagator: self.propagator.boxed(), tags: self.tags.clone(), ..*self }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Propagation {
    Fixpoint,
    Failed,
    /// Its time ran out first.
    Paused,
}

/// When optional propagators run below the root.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Optional {
    Always,
    /// The more seldom, the less they have found.
    #[default]
    WhileUseful,
    Never,
}

#[derive(Clone, Default)]
pub(crate) struct Engine {
    pub(crate) store: Store,
    pub(super) clauses: Clauses,
    rows: Rows,
    /// By the side that they leave.
    edges: Lists<Edge>,
    groups: Lists<Lit>,
    /// By the literal that becomes true, the side that rises, and the variable that loses a value.
    lit_hooks: Lists<Hook>,
    side_hooks: Lists<Hook>,
    value_hooks: Lists<Hook>,
    slots: Vec<Slot>,
    queues: [VecDeque<u32>; Priority::COUNT],
    pub(super) memory: Memory,
    /// Inequalities that restate constraints. They are not propagated, but can be added up.
    pub(super) implied: Vec<Inequality>,
    /// The successors of each circuit that must hold, with the propagator that sees to it.
    pub(super) circuits: Vec<(u32, std::sync::Arc<[View]>)>,
    /// What sums have shown at the root. Other solvers could not find that by propagation.
    pub(super) discoveries: Vec<Fact>,
    /// What opened each level. It may have held already.
    pub(super) decisions: Vec<Fact>,
    /// The first event whose literal has not been propagated, and the first such change of a bound.
    head: usize,
    next_change: usize,
    /// The length of the trail at which it is next searched for bounds that creep.
    inspection: usize,
    /// Whether there is no solution at all.
    pub(super) is_refuted: bool,
    pub(super) optional: Optional,
    pub(super) proof: Option<Box<Proof>>,
}

impl Engine {
    pub(crate) fn ticks(&self) -> Ticks {
        self.store.ticks
    }

    /// Counts work that was done on its behalf.
    pub(crate) fn charge(&mut self, ticks: Ticks) {
        self.store.ticks += ticks;
    }

    /// Opens a level with a fact that is not false. Propagation must have reached its fixpoint.
    #[inline]
    pub(super) fn decide(&mut self, fact: Fact) {
        debug_assert!(self.head == self.store.trail.len() && !self.store.holds(!fact));
        self.memory.open_level();
        self.rows.open_level();
        self.store.open_level();
        self.decisions.push(fact);
        self.inspection = self.head + tuning::FIRST_INSPECTION;
        let _ = self.store.set(fact, Reason::Given);
    }

    /// Adds a fact to the present level, which must be the root or one that is never explained.
    pub(super) fn impose(&mut self, fact: Fact) -> Pruning {
        self.store
            .set(fact, Reason::Given)
            .inspect_err(|_| self.is_refuted |= self.store.level() == 0)
    }

    /// Infers facts from these premises, by a sum of inequalities.
    pub(super) fn infer_by_sum(
        &mut self,
        facts: &[Fact],
        parts: &std::sync::Arc<[(i128, Source)]>,
        premises: Vec<Fact>,
    ) -> Pruning {
        let mut context = Context {
            store: &mut self.store,
            memory: &mut self.memory,
            owner: u32::MAX,
            tags: None,
        };
        let cause = context.cause_by_sum(parts.clone(), premises);
        self.discoveries.extend(
            facts
                .iter()
                .filter(|_| context.level() == 0)
                .map(|&fact| if let Fact::Lit(lit) = fact { context.fact(lit) } else { fact }),
        );
        facts.iter().try_for_each(|&fact| context.infer_from(fact, cause))
    }

    /// Deals with a failure that did not come from [`propagate`](Self::propagate), as that would.
    pub(super) fn note_conflict(&mut self) {
        if self.store.level() == 0 && !self.is_refuted {
            self.prove_root(true);
            self.is_refuted = true;
        }
    }

    #[inline]
    pub(super) fn backtrack(&mut self, level: usize, undone: impl FnMut(Lit)) {
        if level >= self.store.level() {
            return;
        }
        self.store.undo(level, undone);
        self.memory.undo(level);
        self.rows.undo(level);
        self.decisions.truncate(level);
        (self.head, self.next_change) = (self.store.trail.len(), self.store.changes.len());
        self.inspection = self.head + tuning::FIRST_INSPECTION;
        for index in self.queues.iter_mut().flat_map(|queue| queue.drain(..)) {
            let slot = &mut self.slots[index as usize];
            slot.is_queued = false;
            slot.tags.clear();
        }
    }

    /// Propagates until the clock passes `limit`. After a failure, the store has what failed.
    pub(super) fn propagate(&mut self, limit: Ticks) -> Propagation {
        let end = if self.is_refuted { Err(Conflict) } else { self.run(limit) };
        if self.store.level() == 0 && !self.is_refuted {
            self.prove_root(end.is_err());
            self.is_refuted = end.is_err();
            if end.is_ok() && self.head == self.store.trail.len() {
                self.seal();
            }
        }
        end.unwrap_or(Propagation::Failed)
    }

    fn seal(&mut self) {
        self.store.seal();
        self.memory.seal();
        self.rows.seal();
        self.proof.iter_mut().for_each(|proof| proof.proved = 1);
        (self.head, self.next_change, self.inspection) = (1, 1, tuning::FIRST_INSPECTION);
    }

    fn run(&mut self, limit: Ticks) -> Result<Propagation, Conflict> {
        loop {
            // The variable whose propagators have just been woken.
            let mut woken = 0;
            while self.head < self.store.trail.len() {
                if self.head >= self.inspection {
                    self.inspect()?;
                    if self.store.ticks > limit {
                        return Ok(Propagation::Paused);
                    }
                }
                let event = &self.store.trail[self.head];
                let (lit, loser) = (event.lit, event.loser());
                self.head += 1;
                if lit != Lit::TRUE {
                    self.literal_is_true(lit)?;
                    if std::mem::replace(&mut woken, loser) != loser {
                        self.value_is_lost(loser);
                    }
                }
            }
            if self.next_change < self.store.changes.len() {
                self.bounds_have_risen()?;
            } else if let Some(row) = self.rows.next() {
                self.rows.propagate(row, &mut self.store)?;
            } else if self.queues.iter().all(VecDeque::is_empty) {
                return Ok(Propagation::Fixpoint);
            } else if self.store.ticks > limit {
                return Ok(Propagation::Paused);
            } else if let Some(index) = self.queues.iter_mut().find_map(VecDeque::pop_front) {
                self.call(index)?;
            }
        }
    }

    #[inline]
    fn literal_is_true(&mut self, lit: Lit) -> Pruning {
        self.clauses.propagate(lit, &mut self.store)?;
        for place in self.lit_hooks.range(lit.index()) {
            self.store.ticks += 4;
            match self.lit_hooks.items[place] {
                Hook::Row(row, coefficient) => self.rows.consume(row, coefficient, &self.store),
                Hook::Group(group) => {
                    let others = &self.groups[group as usize];
                    self.store.ticks += others.len() as Ticks;
                    for others in others.chunks(64) {
                        let is_left = |&other: &Lit| !self.store.is_false(other) & (other != lit);
                        for place in places(others, is_left) {
                            self.store.assign(!others[place], Reason::Group(group, lit))?;
                        }
                    }
                }
                Hook::Edge(from, place) => self.push_along(from, place)?,
                Hook::Wake(index, tag) => self.wake(index, tag),
                _ => {}
            }
        }
        Ok(())
    }

    #[inline]
    fn value_is_lost(&mut self, var: u32) {
        for place in self.value_hooks.range(var as usize) {
            self.store.ticks += 3;
            match self.value_hooks.items[place] {
                Hook::Wake(index, tag) => self.wake(index, tag),
                Hook::WakeUnless(index, tag, lit) if !self.store.is_false(lit) => {
                    self.wake(index, tag)
                }
                _ => {}
            }
        }
    }

    /// Goes through the changes until one has consequences. Of several changes of a side, the last does for all.
    #[inline]
    fn bounds_have_risen(&mut self) -> Pruning {
        while let Some(&Change { side, new, .. }) =
            self.store.changes.get(self.next_change).filter(|_| self.head == self.store.trail.len())
        {
            self.next_change += 1;
            if new == self.store.low(side) {
                self.bound_has_risen(side, new)?;
            }
        }
        Ok(())
    }

    #[inline]
    fn bound_has_risen(&mut self, side: Side, new: i64) -> Pruning {
        let old = std::mem::replace(&mut self.store.propagated[side.index()], new);
        let hooks = self.side_hooks.range(side.index());
        self.store.ticks +=
            12 + 4 * hooks.len() as Ticks + self.rows.note_rise(side, new - old, &self.store);
        for place in hooks {
            match self.side_hooks.items[place] {
                Hook::Wake(index, tag) => self.wake(index, tag),
                Hook::WakeUnless(index, tag, lit) if !self.store.is_false(lit) => {
                    self.wake(index, tag)
                }
                Hook::WakeIfFixed(index, tag) if new == -self.store.low(-side) => {
                    self.wake(index, tag)
                }
                _ => {}
            }
        }
        self.push_from(side)
    }

    #[inline]
    fn wake(&mut self, index: u32, tag: u32) {
        let slot = &mut self.slots[index as usize];
        if tag != UNTAGGED {
            slot.tags.push(tag);
        }
        if !std::mem::replace(&mut slot.is_queued, true) {
            self.queues[slot.priority as usize].push_back(index);
        }
    }

    fn call(&mut self, index: u32) -> Pruning {
        let slot = &mut self.slots[index as usize];
        slot.is_queued = false;
        let may_skip = slot.priority == Priority::Optional
            && self.store.level() > 0
            && self.optional != Optional::Always;
        if may_skip && (slot.backoff.1 > 0 || self.optional == Optional::Never)
            || !self.store.is_true(slot.guard)
        {
            slot.backoff.1 -= i32::from(slot.backoff.1 > 0);
            slot.tags.clear();
            return Ok(());
        }
        let events = self.store.trail.len();
        self.store.ticks += 25;
        let tags = slot.is_informed.then_some(&slot.tags[..]);
        let mut context =
            Context { store: &mut self.store, memory: &mut self.memory, owner: index, tags };
        let pruning = slot.propagator.propagate(&mut context);
        slot.tags.clear();
        // A guarded one misses what happens while its guard is open.
        slot.is_informed = slot.guard == Lit::TRUE;
        if may_skip {
            let result = if pruning.is_err() {
                0
            } else {
                1 + usize::from(self.store.trail.len() == events)
            };
            let idleness =
                (slot.backoff.0 + tuning::BACKOFF[result]).clamp(0, tuning::MOST_BACKOFF);
            slot.backoff = (idleness, idleness / 16);
        }
        pruning
    }
}
