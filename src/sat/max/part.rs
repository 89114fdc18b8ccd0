//! One connected part of the problem, and the bounds on its cost that the engines share.

use std::sync::atomic::{AtomicU64, Ordering::SeqCst};
use std::sync::{Mutex, MutexGuard};

use super::wishes::Wishes;
use crate::base::{Budget, lock};
use crate::problem::cnf::Var;

pub(crate) struct Part {
    pub(super) wishes: Wishes,
    /// What the problem calls each variable.
    pub(super) names: Vec<Var>,
    /// Also spent once the bounds meet.
    pub(super) budget: Budget,
    /// Also spent once some wish is known to break.
    pub(super) hope: Budget,
    upper: AtomicU64,
    lower: AtomicU64,
    best: Mutex<Best>,
}

pub(super) struct Best {
    pub(super) values: Vec<bool>,
    pub(super) cost: u64,
    pub(super) finder: &'static str,
    pub(super) prover: &'static str,
}

impl Part {
    pub(super) fn new(wishes: Wishes, names: Vec<Var>, budget: &Budget) -> Self {
        let values = vec![false; names.len()];
        let cost = wishes.cost(&values);
        let budget = budget.child();
        let best = Best { values, cost, finder: "all false", prover: "the total weight" };
        let (upper, lower, hope) = (cost.into(), 0.into(), budget.child());
        Self { wishes, names, budget, hope, upper, lower, best: best.into() }
    }

    /// The cost of the best assignment so far.
    pub(super) fn upper(&self) -> u64 {
        self.upper.load(SeqCst)
    }

    /// No assignment costs less.
    pub(super) fn lower(&self) -> u64 {
        self.lower.load(SeqCst)
    }

    pub(crate) fn is_solved(&self) -> bool {
        self.lower() >= self.upper()
    }

    pub(super) fn best(&self) -> MutexGuard<'_, Best> {
        lock(&self.best)
    }

    /// Keeps an assignment if it is the best so far.
    pub(super) fn offer(&self, values: &[bool], cost: u64, finder: &'static str) {
        let mut best = self.best();
        if cost < best.cost {
            best.values.copy_from_slice(values);
            (best.cost, best.finder) = (cost, finder);
            self.upper.store(cost, SeqCst);
            self.stop_if_solved();
        }
    }

    /// Notes that no assignment costs less than `lower`.
    pub(super) fn prove(&self, lower: u64, prover: &'static str) {
        let mut best = self.best();
        if self.lower.fetch_max(lower, SeqCst) < lower {
            best.prover = prover;
            self.hope.cancel();
            self.stop_if_solved();
        }
    }

    fn stop_if_solved(&self) {
        if self.is_solved() {
            self.budget.cancel();
        }
    }
}
