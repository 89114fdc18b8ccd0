//! Weighted MAX-CSP: engines that close in on the least broken weight from both sides.
//!
//! They share each part's bounds. With enough threads each has its own; otherwise they take turns,
//! those on varisat's thread from inside its search.

mod branch;
mod cores;
mod crew;
mod local;
mod part;
mod perfect;
mod russian_doll;
#[cfg(test)]
mod tests;
mod totalizer;
mod wishes;

use std::cell::{Cell, RefCell};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use crew::{Crew, Started};
use part::Part;
use wishes::Wishes;

use crate::base::{Budget, Stats, Stopped};
use crate::problem::Boolean;
use crate::problem::cnf::Assignment;

/// Finds a solution of a problem whose constraints are all hard, or shows that there is none.
pub(crate) type Decide<'a> =
    &'a (dyn Fn(Boolean<'_>, &Budget) -> Result<Option<Assignment>, Stopped> + Sync);

/// The steps in one turn of an engine.
const TURN: u64 = 200_000;

/// A problem, and what is known of its optimum.
pub(crate) struct Race {
    parts: Vec<Part>,
    budget: Budget,
    variables: usize,
    /// The weight of the constraints that never hold.
    lost: u64,
    size: u64,
}

impl Race {
    pub(crate) fn new(csp: Boolean<'_>, budget: &Budget) -> Result<Self, Stopped> {
        let (wishes, lost) = Wishes::of(csp, budget)?;
        let mut parts = Vec::new();
        for (wishes, names) in wishes.split(budget)? {
            budget.check_at(parts.len())?;
            parts.push(Part::new(wishes, names, budget));
        }
        let (variables, size) = (csp.variables(), wishes.size() as u64);
        Ok(Self { parts, budget: budget.clone(), variables, lost, size })
    }

    /// The least weight found to break.
    pub(crate) fn upper(&self) -> u64 {
        self.lost + self.parts.iter().map(Part::upper).sum::<u64>()
    }

    /// The weight that is proved to break.
    pub(crate) fn lower(&self) -> u64 {
        self.lost + self.parts.iter().map(Part::lower).sum::<u64>()
    }

    /// The best assignment so far, and the weight that the engines say it breaks.
    pub(crate) fn best(&self) -> (Assignment, u64) {
        let (mut assignment, mut cost) = (Assignment::all_false(self.variables), self.lost);
        for part in &self.parts {
            let best = part.best();
            part.names
                .iter()
                .zip(&best.values)
                .for_each(|(v, &value)| assignment.set(v.lit(value)));
            cost += best.cost;
        }
        (assignment, cost)
    }

    pub(crate) fn note(&self, stats: &mut Stats) {
        let list = |name: fn(&Part) -> &'static str, otherwise: &str| {
            let names: std::collections::BTreeSet<_> = self.parts.iter().map(name).collect();
            if names.is_empty() { otherwise.into() } else { Vec::from_iter(names).join(", ") }
        };
        stats.set("components", self.parts.len());
        stats.set("found_by", list(|part| part.best().finder, "all false"));
        stats.set("bound_proved_by", list(|part| part.best().prover, "the total weight"));
    }

    /// Searches with varisat alone. `report` is called now and then, to look for progress.
    pub(crate) fn run_cores(&self, report: &mut dyn FnMut()) {
        self.lead(Vec::new(), report);
    }

    /// Searches with every engine. `report` is called on this thread.
    pub(crate) fn run(&self, threads: usize, seed: u64, decide: Decide, report: &mut dyn FnMut()) {
        let starts: [&(dyn Fn(&Part) -> Started + Sync); 3] =
            [&|part| local::start(part, seed), &branch::start, &russian_doll::start];
        let perfect = |part| perfect::start(part, decide, threads > 2);
        // The thread of each of `starts`. varisat has thread 0, and the plain solver 0 or 2.
        let homes =
            [[0, 0, 0], [1, 1, 1], [1, 1, 1], [1, 3, 3], [1, 3, 4]][threads.clamp(1, 5) - 1];
        let work = |thread: usize, report: &mut dyn FnMut()| {
            let mine = starts.iter().zip(homes).filter(|&(_, home)| home == thread);
            let mut crews: Vec<Crew> =
                mine.map(|(start, _)| Crew::new(&self.parts, start)).collect();
            if thread == if threads > 2 { 2 } else { 0 } {
                crews.push(Crew::new(&self.parts, &perfect));
            }
            if thread == 0 {
                return self.lead(crews, report);
            }
            while !crews.is_empty() && !self.budget.is_spent() {
                crews.retain_mut(|crew| crew.turn(TURN));
            }
        };
        if threads <= 1 {
            return work(0, report);
        }
        std::thread::scope(|scope| {
            let (alive, ended) = mpsc::channel::<()>();
            for thread in 0..threads.min(5) {
                let (alive, work) = (alive.clone(), &work);
                scope.spawn(move || {
                    work(thread, &mut || ());
                    drop(alive);
                });
            }
            drop(alive);
            let mut pause = Duration::ZERO;
            while ended.recv_timeout(pause + Duration::from_millis(2))
                == Err(RecvTimeoutError::Timeout)
            {
                // Verifying a large assignment takes a while, and must not crowd out the search.
                let start = Instant::now();
                report();
                pause = (4 * start.elapsed()).min(Duration::from_millis(500));
            }
        });
    }

    /// Runs the core-guided search on each part, with turns for the crews in between.
    fn lead(&self, crews: Vec<Crew>, report: &mut dyn FnMut()) {
        let others = RefCell::new((crews, report));
        let (owed, unreported) = (Cell::new(0), Cell::new(0));
        let tick = |steps: u64| {
            let (crews, report) = &mut *others.borrow_mut();
            owed.set(owed.get() + steps);
            while owed.get() >= TURN && !self.budget.is_spent() {
                owed.set(owed.get() - TURN);
                unreported.set(unreported.get() + TURN);
                crews.retain_mut(|crew| crew.turn(TURN));
                if unreported.get() >= 4 * self.size {
                    unreported.set(0);
                    report();
                }
            }
        };
        tick(TURN + 10 * self.size);
        for part in &self.parts {
            if !part.is_solved() && cores::solve(part, &tick).is_err() && self.budget.is_spent() {
                break;
            }
        }
    }
}
