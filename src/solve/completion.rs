//! Judges a plan that shows only some of the variables: the solver completes the others.

use std::sync::Arc;

use super::model::{race, unknown_if_stopped};
use super::{Judged, Options, Outcome, Verified, conjunction, goals, tuning};
use crate::base::{Diagnostic, Error, Result, limits};
use crate::format::solution::{Plan, Proposal, Statement};
use crate::problem::model::{Comparison, Expr, Objective, Problem, Rule, Sense, VarId};

/// What was made of the variables that a plan does not show.
#[derive(Debug, Default)]
pub(crate) struct Completion {
    pub(crate) variables: Vec<VarId>,
    /// Whether no values of them keep the rules. Those that they have then break as little as was found.
    pub(crate) is_impossible: bool,
    /// Whether other values might score better.
    pub(crate) may_improve: bool,
}

/// With `completes`, values are sought for whatever the plan's tables leave out.
pub(crate) fn judge<'a>(
    problem: &'a Problem,
    plan: Plan,
    completes: bool,
    options: &Options,
) -> Result<Judged<'a>> {
    let Plan { mut proposal, statements, has_tables, .. } = plan;
    let hidden = Vec::from_iter((0..problem.variables()).filter(|&var| !proposal.is_given[var]));
    let mut completion = Completion::default();
    if completes && has_tables && !hidden.is_empty() && proposal.strays.is_empty() {
        let mut completer = Completer::new(problem, &proposal, &statements, options);
        if let Some(values) = completer.run()? {
            proposal = Proposal { is_given: vec![true; values.len()], values, strays: Vec::new() };
        }
        completion = Completion { variables: hidden, ..completer.found };
    }
    let verdict = |statement: &Statement| {
        let is_known = statement.expr.scope().iter().all(|&var| proposal.knows(var));
        is_known.then(|| statement.condition().holds(&proposal.values))
    };
    let verdicts = Vec::from_iter(statements.iter().map(verdict));
    let wrong = statements.iter().zip(&verdicts).filter(|(_, verdict)| **verdict == Some(false));
    let mismatch = |(statement, _): (&Statement, _)| -> Diagnostic {
        let (name, written) = (&statement.name, &statement.written);
        let meant = statement.shown(problem, &proposal.values);
        statement.diagnostic(format!("{name} is {written}, but the model makes it {meant}"))
    };
    let mismatches = wrong.take(limits::CULPRITS).map(mismatch).collect();
    let judged = Judged::new(problem, proposal);
    let is_completed = completion.is_impossible.then_some(Some(false));
    let verdict = conjunction([judged.verdict].into_iter().chain(verdicts).chain(is_completed));
    Ok(Judged { verdict, mismatches, completion, has_tables, ..judged })
}

/// A rule, or a derived cell, that has hidden variables.
struct Open {
    rule: Rule,
    /// What it takes to blame it. A narrow rule says more than a wide one, and a cell that follows from others
    /// is the likeliest slip.
    weight: i64,
    /// Whether it is the last to be blamed: what the plan itself says, and what gives hidden variables their shape.
    is_firm: bool,
}

struct Completer<'a> {
    problem: &'a Problem,
    options: &'a Options,
    /// That the variables that are shown have their values.
    fixed: Vec<Rule>,
    open: Vec<Open>,
    found: Completion,
}

fn is_global(expr: &Expr) -> bool {
    expr.global().is_some() || matches!(expr, Expr::And(parts) if parts.iter().any(is_global))
}

fn values_of(outcome: &Outcome) -> Option<Vec<i64>> {
    outcome.solution().and_then(Verified::values).map(|(_, values)| values.to_vec())
}

impl<'a> Completer<'a> {
    fn new(
        problem: &'a Problem,
        proposal: &Proposal,
        statements: &[Statement],
        options: &'a Options,
    ) -> Self {
        let fix = |(var, value): (VarId, i64)| {
            let value = Expr::Const(value, problem.declaration(var).kind.plain());
            Rule::new(Expr::Var(var).compare(Comparison::Equal, value), 0, "the plan")
        };
        let cells =
            statements.iter().map(|it| (Rule::new(it.condition(), 0, "the plan"), it.counts));
        let rules = problem.rules().iter().map(|rule| (rule.clone(), is_global(&rule.expr)));
        let with_hidden = |(rule, is_firm): (Rule, bool)| {
            let hidden = rule.expr.scope().iter().filter(|&&var| !proposal.is_given[var]).count();
            let weight = 2 * hidden as i64 - i64::from(rule.is_extra());
            (hidden > 0).then_some(Open { rule, weight, is_firm })
        };
        let open = rules.chain(cells).filter_map(with_hidden).collect();
        let fixed = proposal.known().map(fix).collect();
        Self { problem, options, fixed, open, found: Completion::default() }
    }

    fn with(&self, rules: impl Iterator<Item = Rule>) -> Result<Problem> {
        let mut problem = self.problem.with_rules(self.fixed.clone());
        rules.into_iter().try_for_each(|rule| problem.add_rule(rule)).map_err(Error::input)?;
        Ok(problem)
    }

    /// On one thread and with counted effort, the values are the same on every run.
    fn brief(&self) -> Options {
        let budget = self.options.budget.rationed(tuning::COMPLETING_EFFORT);
        self.options.clone().budget(budget).threads(1)
    }

    fn run(&mut self) -> Result<Option<Vec<i64>>> {
        let whole = Arc::new(self.with(self.open.iter().map(|open| open.rule.clone()))?);
        let best = unknown_if_stopped(goals::solve(&whole, &self.brief(), &mut |_| ()))?;
        self.found.may_improve = whole.sense().is_some() && !best.is_complete();
        let any = match (best.solution(), best.is_complete()) {
            (None, false) => unknown_if_stopped(race(&whole, false, self.options, &mut |_| ()))?,
            _ => best,
        };
        if any.solution().is_some() || !any.is_complete() {
            return Ok(values_of(&any));
        }
        self.found = Completion { is_impossible: true, ..Completion::default() };
        self.nearest(true)?.map_or_else(|| self.nearest(false), |values| Ok(Some(values)))
    }

    /// Values that break little.
    fn nearest(&self, keeps_firm: bool) -> Result<Option<Vec<i64>>> {
        let hard = self.open.iter().filter(|open| open.rule.weight.is_none());
        let mut problem = self.with(hard.map(|Open { rule, weight, is_firm }| Rule {
            weight: (!(keeps_firm && *is_firm)).then_some(*weight),
            ..rule.clone()
        }))?;
        problem.drop_goals();
        // Of equally broken values, those that score well are likelier to be what was meant.
        if let Some(objective) = self.problem.objective().filter(|_| keeps_firm) {
            let wishes = Objective::new(Sense::Minimize, Expr::integer(0), 0);
            problem.set_objective(wishes).map_err(Error::input)?;
            problem.add_goal(objective.clone()).map_err(Error::input)?;
        }
        let outcome = goals::solve(&Arc::new(problem), &self.brief(), &mut |_| ());
        Ok(values_of(&unknown_if_stopped(outcome)?))
    }
}
