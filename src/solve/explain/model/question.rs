//! Asks whether some of a problem's hard rules can hold together.

use std::cell::Cell;
use std::sync::Arc;

use crate::base::Result;
use crate::problem::model::{Problem, Rule, VarId};
use crate::solve::model::{race, unknown_if_stopped};
use crate::solve::{Options, Verified};

pub(super) enum Answer {
    Solution(Vec<i64>),
    Refuted,
    Unknown,
}

pub(super) struct Questions<'a> {
    pub(super) problem: &'a Problem,
    pub(super) options: &'a Options,
    /// The rules that are in force in every question.
    pub(super) given: Vec<usize>,
    /// The rules that can be blamed, in increasing order.
    pub(super) hard: Vec<usize>,
    /// Each rule's variables, in increasing order.
    pub(super) scopes: Vec<Vec<VarId>>,
    pub(super) asked: Cell<usize>,
}

impl<'a> Questions<'a> {
    pub(super) fn new(problem: &'a Problem, options: &'a Options) -> Self {
        let rules = problem.rules();
        let (given, hard) = (0..rules.len())
            .filter(|&rule| rules[rule].weight.is_none())
            .partition(|&rule| rules[rule].is_extra());
        let scope = |rule: &Rule| {
            let mut scope = rule.expr.scope();
            scope.sort_unstable();
            scope
        };
        let scopes = rules.iter().map(scope).collect();
        Self { problem, options, given, hard, scopes, asked: Cell::new(0) }
    }

    /// The problem with only these rules and the given ones.
    pub(super) fn part(&self, set: &[usize]) -> Problem {
        let rules = set.iter().chain(&self.given).map(|&rule| self.problem.rules()[rule].clone());
        self.problem.with_rules(rules.collect())
    }

    pub(super) fn ask(&self, set: &[usize], options: &Options) -> Result<Answer> {
        self.decide(self.part(set), options)
    }

    pub(super) fn decide(&self, problem: Problem, options: &Options) -> Result<Answer> {
        self.asked.set(self.asked.get() + 1);
        let outcome = unknown_if_stopped(race(&Arc::new(problem), false, options, &mut |_| ()))?;
        Ok(match outcome.solution().and_then(Verified::values) {
            Some((_, values)) => Answer::Solution(values.to_vec()),
            None if outcome.is_complete() => Answer::Refuted,
            None => Answer::Unknown,
        })
    }

    /// The rules of the set that these values break.
    pub(super) fn broken(&self, set: &[usize], values: &[i64]) -> Vec<usize> {
        set.iter().copied().filter(|&rule| !self.problem.rules()[rule].expr.holds(values)).collect()
    }
}

/// Options for a search that gives up after this many checks of its budget, some thousands of which
/// take a second. On one thread, it gives up at the same point on every run.
pub(super) fn limited(options: &Options, effort: u64) -> Options {
    options.clone().budget(options.budget.rationed(effort)).threads(1)
}
