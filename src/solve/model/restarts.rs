//! Short runs of backtracking from random values, for a first solution.
//!
//! Where solutions are many and learned clauses are long, what counts is how many leaves a search reaches.

use std::sync::atomic::Ordering::Relaxed;

use super::incumbent::Incumbent;
use crate::base::{Stats, Ticks, Turn, Worker};
use crate::cp::{Branching, Enumeration, Found, Solver, luby};
use crate::solve::tuning;

const NAME: &str = "backtracking with restarts";

pub(super) struct Restarts<'a> {
    solver: Solver,
    incumbent: &'a Incumbent<'a>,
    search: Enumeration,
    /// The count of failures at which this run ends.
    last_failure: u64,
    spent: Ticks,
}

impl<'a> Restarts<'a> {
    pub(super) fn new(mut solver: Solver, incumbent: &'a Incumbent<'a>) -> Self {
        solver.travel_light();
        solver.set_branching(Branching::Variables);
        solver.set_leaning(false, true);
        Self { solver, incumbent, search: Enumeration::plain(&[]), last_failure: 0, spent: 0 }
    }
}

impl Worker for Restarts<'_> {
    fn turn(&mut self, ticks: Ticks) -> Turn {
        let Self { solver, incumbent, search, last_failure, .. } = self;
        if incumbent.cost() < i64::MAX {
            return Turn::Done;
        }
        let start = solver.ticks();
        while solver.ticks() < start + ticks {
            if solver.counts.failures > *last_failure {
                let length = tuning::SHORTEST_RUN * luby(solver.counts.restarts);
                (*search, *last_failure) =
                    (Enumeration::plain(&[]), solver.counts.failures + length);
                solver.counts.restarts += 1;
                solver.restart();
            }
            match search.next(solver, 20_000) {
                Found::Paused => continue,
                Found::Solutions(_) => _ = incumbent.offer(solver.solution(), NAME),
                Found::Exhausted => incumbent.finish(NAME),
            }
            return Turn::Done;
        }
        let ticks = solver.ticks() - start;
        self.spent += ticks;
        let with_learning =
            incumbent.failure_time.load(Relaxed).saturating_mul(solver.counts.failures + 10);
        match with_learning > tuning::CHEAPER_FAILURES * self.spent {
            true if self.spent < tuning::RESTARTS_LEAD => Turn::Led(ticks),
            false if self.spent > tuning::RESTARTS_TRIAL => Turn::Done,
            _ => Turn::Wasted(ticks),
        }
    }

    fn report(&self, stats: &mut Stats) {
        let counts = self.solver.counts;
        stats.add("nodes", counts.nodes);
        stats.add("failures", counts.failures);
        stats.add("restarts", counts.restarts);
    }
}
