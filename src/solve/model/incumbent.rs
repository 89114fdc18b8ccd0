//! What racing engines share: the best solution, the bound, and whether the race is over.

use std::sync::atomic::{AtomicI64, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock};

use super::exchange::Exchange;
use crate::base::{Budget, Error, Result, Stats, Ticks, lock};
use crate::cp::{Audit, Shared};
use crate::problem::model::{Problem, Sense};
use crate::solve::progress::Monitor;
use crate::solve::{Options, Outcome, Verified};

/// A cost is the score, negated when maximising; without anything to optimise, it is 0.
pub(super) struct Incumbent<'a> {
    pub(super) problem: &'a Arc<Problem>,
    pub(super) optimises: bool,
    /// Cancelled when the race is over.
    pub(super) budget: Budget,
    /// `i64::MAX` until there is a solution.
    pub(super) best: AtomicI64,
    /// No solution costs less.
    bound: AtomicI64,
    incumbent: Mutex<Option<(Arc<Verified>, &'static str)>>,
    /// Better solutions that have yet to be reported: the last, or with `reports_each` all.
    unreported: Mutex<Vec<Arc<Verified>>>,
    reports_each: bool,
    /// What the solvers have learned.
    pub(super) short_clauses: Exchange<Shared>,
    pub(super) long_clauses: Exchange<Shared>,
    /// What a failure has cost a learning search.
    pub(super) failure_time: AtomicU64,
    /// Whether only a refutation that the checker has seen ends the race, and what it said.
    pub(super) is_audited: bool,
    pub(super) audit: OnceLock<Audit>,
    prover: OnceLock<&'static str>,
    failure: OnceLock<Error>,
    monitor: Monitor,
}

impl<'a> Incumbent<'a> {
    pub(super) fn new(problem: &'a Arc<Problem>, optimises: bool, options: &Options) -> Self {
        let monitor = Monitor::new(options, problem.sense().unwrap_or(Sense::Minimize))
            .counting(problem.score_kind().unit());
        Self {
            problem,
            optimises: optimises && problem.sense().is_some(),
            budget: monitor.budget.clone(),
            monitor,
            reports_each: options.conduct.reports_each,
            unreported: Mutex::default(),
            best: i64::MAX.into(),
            bound: i64::MIN.into(),
            incumbent: Mutex::default(),
            short_clauses: Exchange::new(),
            long_clauses: Exchange::new(),
            failure_time: 0.into(),
            is_audited: false,
            audit: OnceLock::new(),
            prover: OnceLock::new(),
            failure: OnceLock::new(),
        }
    }

    fn signed(&self, value: i64) -> i64 {
        if self.problem.sense() == Some(Sense::Maximize) { value.saturating_neg() } else { value }
    }

    pub(super) fn cost_of(&self, solution: &Verified) -> i64 {
        self.signed(solution.objective().filter(|_| self.optimises).unwrap_or(0))
    }

    pub(super) fn cost(&self) -> i64 {
        self.best.load(Relaxed)
    }

    pub(super) fn bound(&self) -> i64 {
        self.bound.load(Relaxed)
    }

    /// The best solution and its cost, if that is less than this.
    pub(super) fn better_than(&self, cost: i64) -> Option<(i64, Arc<Verified>)> {
        (self.cost() < cost).then_some(())?;
        let best = lock(&self.incumbent).as_ref()?.0.clone();
        Some((self.cost_of(&best), best))
    }

    /// About how long a solution takes to verify.
    pub(super) fn checking_time(&self) -> Ticks {
        60 * (self.problem.variables() + self.problem.rules().len()) as Ticks
    }

    pub(super) fn take_unreported(&self) -> Vec<Arc<Verified>> {
        std::mem::take(&mut lock(&self.unreported))
    }

    /// Verifies a solution, and if it is the best so far keeps it and gives its cost.
    pub(super) fn offer(&self, values: Vec<i64>, engine: &'static str) -> Option<i64> {
        let solution =
            Verified::check_values(self.problem, values).map_err(|error| self.fail(error)).ok()?;
        let cost = self.cost_of(&solution);
        let mut incumbent = lock(&self.incumbent);
        let is_better = self.best.fetch_min(cost, Relaxed) > cost;
        if is_better {
            let (solution, mut unreported) = (Arc::new(solution), lock(&self.unreported));
            unreported.retain(|_| self.reports_each);
            unreported.extend(self.optimises.then(|| solution.clone()));
            *incumbent = Some((solution, engine));
        }
        if !self.optimises || cost <= self.bound() && !self.is_audited {
            self.finish(if self.optimises { "its bound" } else { engine });
        }
        if is_better {
            self.note_progress();
        }
        is_better.then_some(cost)
    }

    fn note_progress(&self) {
        if self.optimises {
            let score = |cost: i64, none: i64| (cost != none).then(|| self.signed(cost));
            // Where a domain was cut short, a bound holds only within what is left.
            let is_sure = self.problem.annotations.clamped.is_empty();
            let bound = score(self.bound(), i64::MIN).filter(|_| is_sure);
            self.monitor.note(score(self.cost(), i64::MAX), bound);
        }
    }

    /// Notes that no solution better than the best costs less than this.
    pub(super) fn raise(&self, bound: i64, engine: &'static str) {
        let before = self.bound.fetch_max(bound, Relaxed);
        if before.max(bound) >= self.cost() && !self.is_audited {
            self.finish(engine);
        }
        if bound > before {
            self.note_progress();
        }
    }

    /// A solver has shown that there is no better solution.
    pub(super) fn refute(&self, engine: &'static str, audit: Option<Audit>) {
        audit.into_iter().for_each(|audit| _ = self.audit.set(audit));
        self.finish(engine);
    }

    /// The engine has shown that there is no solution, or no better one.
    pub(super) fn finish(&self, engine: &'static str) {
        let _ = self.prover.set(engine);
        self.budget.cancel();
    }

    pub(super) fn fail(&self, error: Error) {
        let _ = self.failure.set(error);
        self.budget.cancel();
    }

    pub(super) fn outcome(&self, mut stats: Stats) -> Result<Outcome> {
        self.failure.get().cloned().map_or(Ok(()), Err)?;
        let incumbent = lock(&self.incumbent).take();
        let (prover, finder) =
            (self.prover.get().copied(), incumbent.as_ref().map(|&(_, engine)| engine));
        stats.set("engine", finder.or(prover).unwrap_or("none"));
        Ok(match incumbent.map(|(solution, _)| Arc::unwrap_or_clone(solution)) {
            Some(best) if self.optimises => {
                prover.into_iter().for_each(|prover| stats.set("proved_by", prover));
                let bound =
                    if prover.is_some() { self.cost() } else { self.bound().min(self.cost()) };
                Outcome::optimised(best, self.signed(bound), stats)
                    .stopped_by(self.monitor.early_stop())
            }
            found => Outcome::new(found, prover.is_some(), stats),
        })
    }
}
