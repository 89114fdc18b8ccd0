//! Shares one thread among workers, each in proportion to its share.
//!
//! The worker that has had the least time for its share goes next (stride scheduling). A search on
//! several threads has a scheduler on each. varisat cannot pause, so where it runs, it calls
//! [`Scheduler::run_for`] from within its own search.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::tuning::{BENEFIT_OF_DOUBT, LEAST_TURN, LONGEST_TURN, TURN};
use crate::base::{Budget, Stats, Stopped, Ticks, Turn, Worker};

/// A worker's claim on its thread, relative to the others', by how its last turn ended.
#[derive(Clone, Copy, Debug)]
pub(super) struct Share {
    leading: f64,
    /// While it last led or improved in the latter half of the time so far.
    improving: f64,
    idle: f64,
    wasting: f64,
}

impl Share {
    pub(super) const fn new(improving: f64, idle: f64) -> Self {
        Self { leading: improving, improving, idle, wasting: idle }
    }

    pub(super) const fn leading(self, leading: f64) -> Self {
        Self { leading, ..self }
    }

    pub(super) const fn wasting(self, wasting: f64) -> Self {
        Self { wasting, ..self }
    }

    pub(super) fn times(self, factor: f64) -> Self {
        Self::new(factor * self.improving, factor * self.idle)
            .leading(factor * self.leading)
            .wasting(factor * self.wasting)
    }
}

impl From<f64> for Share {
    fn from(share: f64) -> Self {
        Self::new(share, share)
    }
}

struct Entry<'a> {
    worker: Box<dyn Worker + 'a>,
    share: Share,
    improved_at: Ticks,
}

pub(super) struct Scheduler<'a> {
    budget: Budget,
    /// `None` once it is done, so that its memory is freed.
    entries: Vec<Option<Entry<'a>>>,
    /// Each waiting worker's time so far divided by its share, and its place.
    queue: BinaryHeap<Reverse<(u64, usize)>>,
    /// Negative after a turn that ran over.
    credit: i64,
    spent: Ticks,
    stats: Stats,
}

impl<'a> Scheduler<'a> {
    pub(super) fn new(budget: &Budget) -> Self {
        let (entries, queue, stats) = Default::default();
        Self { budget: budget.clone(), entries, queue, credit: 0, spent: 0, stats }
    }

    pub(super) fn add(&mut self, worker: impl Worker + 'a, share: impl Into<Share>) {
        let now = self.queue.peek().map_or(0, |Reverse((pass, _))| *pass);
        self.queue.push(Reverse((now, self.entries.len())));
        let (worker, share) = (Box::new(worker), share.into());
        self.entries.push(Some(Entry { worker, share, improved_at: self.spent }));
    }

    pub(super) fn is_idle(&self) -> bool {
        self.queue.is_empty()
    }

    /// Turns grow, since each change of worker empties the processor's cache.
    fn turn_length(&self) -> Ticks {
        (self.spent / 100).clamp(TURN, LONGEST_TURN)
    }

    /// Gives turns for about this long in all, or until every worker is done.
    pub(super) fn run_for(&mut self, ticks: Ticks) -> Result<(), Stopped> {
        self.credit = self.credit.saturating_add_unsigned(ticks);
        while self.credit > 0 {
            self.budget.check()?;
            let Some(Reverse((pass, place))) = self.queue.pop() else { break };
            let length = self.turn_length();
            let Some(entry) = &mut self.entries[place] else { continue };
            let turn = entry.worker.turn(length.min(self.credit as u64));
            let ticks = turn.ticks().unwrap_or(0).max(LEAST_TURN);
            self.credit = self.credit.saturating_sub_unsigned(ticks);
            self.spent = self.spent.saturating_add(ticks);
            if turn == Turn::Done {
                entry.worker.report(&mut self.stats);
                self.entries[place] = None;
                continue;
            } else if let Turn::Improved(_) | Turn::Led(_) = turn {
                entry.improved_at = self.spent;
            }
            let is_improving = self.spent < 2 * entry.improved_at + BENEFIT_OF_DOUBT;
            let share = match turn {
                Turn::Led(_) => entry.share.leading,
                Turn::Wasted(_) => entry.share.wasting,
                _ if is_improving => entry.share.improving,
                _ => entry.share.idle,
            };
            self.queue.push(Reverse((pass.saturating_add((ticks as f64 / share) as u64), place)));
        }
        self.budget.check()
    }

    /// Gives turns until every worker is done, and calls `between` now and then.
    pub(super) fn run(&mut self, between: &mut dyn FnMut()) -> Result<(), Stopped> {
        while !self.is_idle() {
            self.run_for(self.turn_length())?;
            between();
        }
        Ok(())
    }

    /// What the workers say of their work.
    pub(super) fn into_stats(mut self) -> Stats {
        self.entries.iter().flatten().for_each(|entry| entry.worker.report(&mut self.stats));
        self.stats
    }
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use super::*;

    #[test]
    fn time_follows_the_shares_and_success() {
        let spent = [(); 6].map(|()| Cell::new(0));
        let worker = |index: usize, end: fn(Ticks) -> Turn| {
            let spent = &spent[index];
            move |ticks| {
                spent.set(spent.get() + ticks);
                end(ticks)
            }
        };
        let mut scheduler = Scheduler::new(&Budget::unlimited());
        let fickle = Share::new(3.0, 1.0).leading(3.5).wasting(0.5);
        scheduler.add(worker(0, Turn::Worked), 2.0);
        scheduler.add(worker(1, Turn::Worked), fickle);
        scheduler.add(worker(2, Turn::Improved), fickle);
        scheduler.add(worker(3, |_| Turn::Done), 9.0);
        scheduler.add(worker(4, Turn::Led), fickle);
        scheduler.add(worker(5, Turn::Wasted), fickle);
        scheduler.run_for(100_000 * TURN).unwrap();
        let turns = spent.each_ref().map(|spent| (spent.get() / TURN + 50) / 100);
        assert_eq!((turns, spent[3].get()), ([200, 100, 300, 0, 350, 50], TURN));
    }

    #[test]
    fn a_run_ends_with_its_workers_or_its_budget() {
        let budget = Budget::unlimited();
        let mut scheduler = Scheduler::new(&budget);
        scheduler.add(|_| Turn::Done, 1.0);
        assert_eq!(scheduler.run(&mut || ()), Ok(()));
        scheduler.add(Turn::Worked, 1.0);
        assert_eq!(scheduler.run(&mut || budget.cancel()), Err(Stopped));
    }
}
