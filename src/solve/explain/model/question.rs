//! Asks whether some of a problem's hard rules can hold together.

use std::cell::{Cell, RefCell};
use std::sync::Arc;

use super::oracle::Oracle;
use crate::base::{ErrorKind, Result};
use crate::problem::model::{Problem, Rule, VarId};
use crate::solve::model::{race, unknown_if_stopped};
use crate::solve::{Options, Verified};

pub(super) enum Answer {
    Solution(Vec<i64>),
    /// With those of the rules that are enough for that.
    Refuted(Vec<usize>),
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
    /// The first has all the hard rules. A second has only those of a question that was too hard for it.
    oracles: RefCell<Vec<Oracle>>,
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
        Self {
            problem,
            options,
            given,
            hard,
            scopes,
            asked: Cell::new(0),
            oracles: RefCell::default(),
        }
    }

    /// The problem with only these rules and the given ones.
    pub(super) fn part(&self, set: &[usize]) -> Problem {
        let rules = set.iter().chain(&self.given).map(|&rule| self.problem.rules()[rule].clone());
        self.problem.with_rules(rules.collect())
    }

    /// Asks the solver that has answered the earlier questions, with this effort.
    pub(super) fn ask(&self, set: &[usize], options: &Options, effort: u64) -> Result<Answer> {
        self.asked.set(self.asked.get() + 1);
        match self.consult(set, options, effort) {
            Err(error) if error.kind() == ErrorKind::Stopped => Ok(Answer::Unknown),
            answer => answer,
        }
    }

    fn consult(&self, set: &[usize], options: &Options, effort: u64) -> Result<Answer> {
        let (mut oracles, budget) = (self.oracles.borrow_mut(), || options.budget.rationed(effort));
        let is_solution = &|values: &[i64]| {
            set.iter().chain(&self.given).all(|&rule| self.problem.rules()[rule].expr.holds(values))
                && self.problem.objective().is_none_or(|goal| goal.expr.evaluate(values).is_some())
        };
        if oracles.is_empty() {
            oracles.push(Oracle::new(&self.part(&self.hard), &self.hard, &self.options.budget)?);
        }
        let answer = oracles
            .iter_mut()
            .rev()
            .find_map(|oracle| Some((oracle.ask(set, is_solution, &budget())?, oracle.rules())));
        if let Some((answer, rules)) = answer
            && (rules == set.len() || !matches!(answer, Answer::Unknown))
        {
            return Ok(answer);
        }
        // A counting argument needs all of its rules. Compiled on their own, these may give another.
        let mut oracle = Oracle::new(&self.part(set), set, &options.budget)?;
        let answer = oracle.ask(set, is_solution, &budget()).unwrap_or(Answer::Unknown);
        if let Answer::Refuted(_) = answer {
            oracles.truncate(1);
            oracles.push(oracle);
        }
        Ok(answer)
    }

    /// Races every engine on the rules as they were read.
    pub(super) fn race(&self, problem: Problem, options: &Options) -> Result<Answer> {
        self.asked.set(self.asked.get() + 1);
        let outcome = unknown_if_stopped(race(&Arc::new(problem), false, options, &mut |_| ()))?;
        Ok(match outcome.solution().and_then(Verified::values) {
            Some((_, values)) => Answer::Solution(values.to_vec()),
            None if outcome.is_complete() => Answer::Refuted(Vec::new()),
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
