//! What a search claims for its solution: the status, each goal, the wishes that it breaks, and what it changes.

use crate::base::limits;
use crate::format::solution::{Entry, Table};
use crate::problem::model::{Expr, Objective, Problem, Quantity, Sense, Sort};
use crate::solve::replan::Change;
use crate::solve::{Goal, Options, Outcome, Status, Verified};

pub(crate) struct Summary {
    pub(super) status: Status,
    /// Why the search ended, if it is unfinished.
    pub(super) cause: Option<String>,
    /// Each with its name.
    pub(super) goals: Vec<(String, Goal)>,
    /// The broken wishes and the changes to an earlier plan, each if there are any.
    pub(super) lists: Vec<Table>,
}

impl Summary {
    /// The `cause` is a phrase such as "timed out", which counts only if the search is unfinished.
    pub(crate) fn new(outcome: &Outcome, options: &Options, cause: &str) -> Self {
        let model = outcome.solution().and_then(Verified::values);
        let best = model.filter(|_| outcome.objective().is_some());
        let broken = best.into_iter().flat_map(|(problem, values)| {
            problem.broken_wishes(values).map(|wish| {
                let (cost, line) = (problem.cost(wish), wish.line as i64);
                vec![Entry::text(wish.name()), Entry::Amount(cost), Entry::integer(line)]
            })
        });
        let changes = model.zip(options.replan.as_ref());
        let changes =
            changes.into_iter().flat_map(|((problem, values), it)| it.changed(problem, values));
        let changes =
            changes.map(|Change { cell, from, to }| [cell, from, to].map(Entry::text).into());
        let most = limits::SHEET_ROWS as usize;
        let mut lists = vec![
            Table::new("Broken wishes", &["Wish", "Weight", "Line"], broken.take(most).collect()),
            Table::new("Changes", &["Changed", "Before", "After"], changes.take(most).collect()),
        ];
        lists.retain(|table| !table.rows.is_empty());
        let mut own = model.map_or(Vec::new(), |(problem, _)| names(problem)).into_iter();
        let name = |goal: &Goal| match goal.is_changes {
            true => "Changes".into(),
            false => own.next().unwrap_or("Satisfied weight".into()),
        };
        let goals = outcome.goals();
        Self {
            status: outcome.status(),
            cause: (!outcome.is_complete()).then(|| cause.into()),
            goals: goals.iter().map(name).zip(goals.iter().copied()).collect(),
            lists,
        }
    }

    /// The status in a planner's words.
    pub(super) fn verdict(&self) -> &'static str {
        match self.status {
            Status::Optimum => "Optimal",
            Status::Satisfiable if self.goals.is_empty() => "Solved",
            Status::Satisfiable => "Best found",
            Status::Unsatisfiable => "No solution",
            Status::Unknown => "No answer",
        }
    }

    /// The sheets that follow a solution's own.
    pub(super) fn tables(&self) -> Vec<Table> {
        let status = match &self.cause {
            Some(cause) => format!("{} ({cause})", self.verdict()),
            None => self.verdict().into(),
        };
        let mut rows = vec![vec![Entry::text("Status"), Entry::text(status)]];
        rows.extend(self.goals.iter().map(|(name, goal)| {
            let amount = |steps| Entry::Amount(tidy(goal, steps));
            let (bound, proof) = (goal.bound().map_or(Entry::Blank, amount), proof(goal));
            vec![Entry::text(name), amount(goal.value()), bound, Entry::text(proof)]
        }));
        let headers = &["Summary", "Value", "Bound", "Proof"][..if rows.len() > 1 { 4 } else { 2 }];
        rows[0].resize(headers.len(), Entry::Blank);
        [Table::new("Summary", headers, rows)].into_iter().chain(self.lists.clone()).collect()
    }
}

/// A value of a goal, in hundredths if its finer steps would only add zeros.
pub(super) fn tidy(goal: &Goal, steps: i64) -> Quantity {
    let unit = goal.unit;
    let coarse = unit.with_step(1, 100).filter(|_| unit.sort == Sort::Number && unit.places() > 2);
    coarse.and_then(|it| Some(it.of(unit.convert(steps, it)?))).unwrap_or(unit.of(steps))
}

pub(super) fn proof(goal: &Goal) -> &'static str {
    match (goal.is_certified(), goal.is_proved()) {
        (true, _) => "certified",
        (_, true) => "proved",
        _ => "not proved",
    }
}

/// A name for each of a model's own goals.
fn names(problem: &Problem) -> Vec<String> {
    let has_wishes = problem.rules().iter().any(|rule| rule.weight.is_some());
    let name = |(place, goal): (usize, &Objective)| {
        let sense = if goal.sense == Sense::Minimize { "least" } else { "most" };
        match &goal.expr {
            Expr::Const(0, _) if place == 0 && has_wishes => "Weight of broken wishes".into(),
            Expr::Var(var) if place > 0 || !has_wishes => {
                format!("{} ({sense})", problem.plain_name(*var))
            }
            _ if problem.later_goals().is_empty() => format!("Objective ({sense})"),
            _ => format!("Goal {} ({sense})", place + 1),
        }
    };
    let unwritten = Objective::new(Sense::Minimize, Expr::integer(0), 0);
    let goals =
        [problem.objective().unwrap_or(&unwritten)].into_iter().chain(problem.later_goals());
    goals.enumerate().map(name).collect()
}
