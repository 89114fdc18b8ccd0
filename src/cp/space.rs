//! A store with its propagators, and the loop that runs them until none has anything to remove.

use std::sync::Arc;

use super::domain::ones;
use super::propagators::{Cost, Propagator, Status};
use super::queue::Queue;
use super::store::{Conflict, Store, change};
use super::triggers::Reaction;
use super::wiring::Wiring;
use crate::problem::model::VarId;

const QUEUED: u8 = 1;
const ENTAILED: u8 = 2;

/// How an optional propagator's backoff changes when it fails, prunes and does nothing, and its limit.
const BACKOFF: [i32; 3] = [-12, -1, 2];
const MOST_BACKOFF: i32 = 1000;

/// What was at work when a conflict came.
#[derive(Clone, Copy, Debug)]
pub(super) enum Culprit {
    Propagator(usize),
    Pair(VarId, VarId),
    Nobody,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Propagation {
    Fixpoint,
    Failed(Culprit),
    /// The work allowed is done. Another call goes on from here.
    Paused,
}

#[derive(Clone, Default)]
pub(super) struct Space {
    pub(super) store: Store,
    pub(super) wiring: Arc<Wiring>,
    propagators: Vec<Box<dyn Propagator>>,
    states: Vec<u8>,
    /// One for each cost.
    queues: [Queue; 3],
    /// Changes whose watchers have been woken, but whose differences and triggers are still to be applied.
    pending: Vec<(VarId, u8)>,
    entailed: Vec<u32>,
    entailed_by_level: Vec<usize>,
    /// For each optional propagator, how little it has done lately, and the wakings that it will sleep through.
    backoff: Vec<(i32, i32)>,
    /// About how many nanoseconds have been spent, by a count that repeats from run to run.
    pub(super) work: u64,
}

impl Space {
    /// Everything starts out waiting to run.
    pub(super) fn new(store: Store, wiring: Wiring, propagators: Vec<Box<dyn Propagator>>) -> Self {
        let count = propagators.len();
        // At the start each propagator waits twice, and may be woken once more.
        let queue =
            |cost| Queue::with_room(3 * wiring.costs.iter().filter(|&&own| own == cost).count());
        let mut space = Self {
            queues: [Cost::Cheap, Cost::Dear, Cost::Optional].map(queue),
            store,
            wiring: Arc::new(wiring),
            propagators,
            states: vec![QUEUED; count],
            backoff: vec![(0, 0); count],
            ..Self::default()
        };
        // A sweep each way settles a chain of rules, along which one way alone would creep.
        let back = (0..count).rev().filter(|&index| space.wiring.costs[index] == Cost::Cheap);
        for index in (0..count).chain(back) {
            space.queues[space.wiring.costs[index] as usize].push_if(index as u32, true);
        }
        (0..space.store.variables()).rev().for_each(|var| space.store.touch(var));
        space
    }

    /// Whether every value of the variable is allowed, whatever the others become.
    pub(super) fn is_free(&self, var: VarId) -> bool {
        let wiring = &self.wiring;
        let groups =
            wiring.memberships[var].iter().flat_map(|&(group, _)| &wiring.groups[group as usize]);
        let mut others = groups
            .chain(&wiring.unequal[var])
            .map(|&(other, _)| other as usize)
            .filter(|&other| !self.store.is_fixed(other));
        let is_idle = |(atom, reaction)| match reaction {
            _ if self.store.test(atom) == Some(false) => true,
            Reaction::Wake(index) => self.states[index as usize] == ENTAILED,
            Reaction::Assume(other) => self.store.test(other) == Some(true),
        };
        wiring.watchers[var]
            .iter()
            .all(|watcher| self.states[watcher.propagator as usize] == ENTAILED)
            && wiring.triggers.of(var).all(is_idle)
            && others.by_ref().take(wiring.memberships[var].len() + 1).count()
                == wiring.memberships[var].len()
    }

    /// Only at a fixpoint.
    pub(super) fn push(&mut self) {
        self.store.push();
        self.entailed_by_level.push(self.entailed.len());
    }

    pub(super) fn pop(&mut self) {
        self.store.pop();
        self.pending.clear();
        let kept = self.entailed_by_level.pop().unwrap_or(self.entailed.len());
        let waiting = self.queues.iter_mut().flat_map(|queue| std::iter::from_fn(|| queue.pop()));
        waiting
            .chain(self.entailed.drain(kept..))
            .for_each(|index| self.states[index as usize] = 0);
    }

    /// Unless `is_thorough`, optional propagators that have been of little use are mostly skipped.
    pub(super) fn propagate(&mut self, work: u64, is_thorough: bool) -> Propagation {
        let limit = self.work.saturating_add(work);
        loop {
            if let Err(culprit) = self.wake(limit) {
                return Propagation::Failed(culprit);
            }
            if self.work > limit {
                return Propagation::Paused;
            }
            let Some(index) = self.queues.iter_mut().find_map(Queue::pop) else {
                return Propagation::Fixpoint;
            };
            if let Err(culprit) = self.run(index as usize, is_thorough) {
                return Propagation::Failed(culprit);
            }
        }
    }

    #[inline]
    fn run(&mut self, index: usize, is_thorough: bool) -> Result<(), Culprit> {
        let cost = self.wiring.costs[index];
        self.states[index] = 0;
        if cost == Cost::Optional && !is_thorough && self.backoff[index].1 > 0 {
            self.backoff[index].1 -= 1;
            return Ok(());
        }
        self.work += 15 + self.wiring.scopes[index].len() as u64 * [4, 30, 40][cost as usize];
        let status = self.propagators[index].propagate(&mut self.store);
        if cost == Cost::Optional {
            let result =
                if status.is_err() { 0 } else { 2 - usize::from(self.store.has_changes()) };
            let backoff = (self.backoff[index].0 + BACKOFF[result]).clamp(0, MOST_BACKOFF);
            self.backoff[index] = (backoff, backoff / 16);
        }
        match status.map_err(|Conflict| Culprit::Propagator(index))? {
            Status::Unsettled => {}
            Status::Entailed => {
                self.states[index] = ENTAILED;
                self.entailed.push(index as u32);
            }
            Status::Settled => {
                // It need not hear of its own changes.
                self.states[index] = QUEUED;
                self.wake_watchers();
                self.states[index] = 0;
            }
        }
        Ok(())
    }

    #[inline]
    fn wake_watchers(&mut self) {
        let wiring = &*self.wiring;
        while let Some((var, changes)) = self.store.take_change() {
            self.work += 10;
            for watcher in &wiring.watchers[var] {
                // The kinds of change are bits in rising order, so none of the rest can match.
                if watcher.changes & watcher.changes.wrapping_neg() > changes {
                    break;
                }
                let state = &mut self.states[watcher.propagator as usize];
                let wakes = (watcher.changes & changes != 0) & (*state == 0);
                *state |= u8::from(wakes) * QUEUED;
                self.queues[watcher.cost as usize].push_if(watcher.propagator, wakes);
            }
            if changes & change::FIXED != 0 || wiring.triggers.watches(var) {
                self.pending.push((var, changes));
            }
        }
    }

    /// Passes on each change to a domain.
    #[inline]
    fn wake(&mut self, limit: u64) -> Result<(), Culprit> {
        loop {
            self.wake_watchers();
            if self.pending.is_empty() || self.work > limit {
                return Ok(());
            }
            while let Some((var, changes)) = self.pending.pop() {
                if self.wiring.triggers.watches(var) {
                    self.react(var, changes)?;
                }
                if changes & change::FIXED != 0 {
                    self.keep_apart(var)?;
                }
            }
        }
    }

    #[inline]
    fn react(&mut self, var: VarId, changes: u8) -> Result<(), Culprit> {
        let Self { wiring, states, queues, store, work, .. } = self;
        wiring.triggers.fire(var, changes, store, |reaction, store| {
            *work += 6;
            match reaction {
                Reaction::Assume(atom) => {
                    store.assume(atom).map_err(|Conflict| Culprit::Pair(var, atom.var))?
                }
                Reaction::Wake(index) => {
                    let wakes = states[index as usize] == 0;
                    states[index as usize] |= u8::from(wakes) * QUEUED;
                    queues[wiring.costs[index as usize] as usize].push_if(index, wakes);
                }
            }
            Ok(())
        })
    }

    /// Takes a fixed variable's value from those that must differ from it.
    #[inline]
    fn keep_apart(&mut self, var: VarId) -> Result<(), Culprit> {
        let (wiring, value) = (&*self.wiring, self.store.min(var));
        let mut exclude = |others: &[(u32, i64)], value: i64| {
            self.work += 3 * others.len() as u64;
            for chunk in others.chunks(64) {
                // Finding first who has the value takes no branches.
                let holds = |bits: u64, &(other, offset): &(u32, i64)| {
                    bits << 1 | u64::from(self.store.may_contain(other as usize, value - offset))
                };
                for (other, offset) in
                    ones(chunk.iter().rev().fold(0, holds)).map(|place| chunk[place])
                {
                    let pruning = self.store.remove(other as usize, value - offset);
                    pruning.map_err(|Conflict| Culprit::Pair(var, other as usize))?;
                }
            }
            Ok(())
        };
        if !wiring.unequal[var].is_empty() {
            exclude(&wiring.unequal[var], value)?;
        }
        for &(group, place) in &wiring.memberships[var] {
            let (before, rest) = wiring.groups[group as usize].split_at(place as usize);
            exclude(before, value + rest[0].1)?;
            exclude(&rest[1..], value + rest[0].1)?;
        }
        Ok(())
    }
}
