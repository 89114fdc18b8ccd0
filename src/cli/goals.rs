//! What `solve` says, after the solutions, of the goals, the changes to a plan, and uniqueness.

use serde_json::{Value, json};

use super::{Exit, progress};
use crate::base::{counted, printable};
use crate::solve::replan::Change;
use crate::solve::{Goal, Options, Outcome, Status, Verified};

pub(super) struct Findings<'a> {
    pub(super) outcome: &'a Outcome,
    pub(super) options: &'a Options,
    /// How many solutions were printed.
    pub(super) printed: u64,
    pub(super) asks_unique: bool,
}

impl Findings<'_> {
    /// The goals, unless the objective and the bound say it all.
    fn goals(&self) -> Vec<Goal> {
        let goals = self.outcome.goals();
        if goals.len() > 1 || self.options.replan.is_some() { goals } else { Vec::new() }
    }

    /// The changes in the one solution that is the answer.
    fn changes(&self) -> Option<Vec<Change>> {
        let (problem, values) = self.outcome.solution().and_then(Verified::values)?;
        let replan = self.options.replan.as_ref().filter(|_| self.printed <= 1)?;
        Some(replan.changed(problem, values))
    }

    fn is_unique(&self) -> Option<bool> {
        let is_known = self.printed > 1 || self.printed == 1 && self.outcome.is_complete();
        (self.asks_unique && is_known).then_some(self.printed == 1)
    }

    /// The exit code, if there is a second solution where there should be one.
    pub(super) fn exit(&self) -> Option<Exit> {
        (self.is_unique() == Some(false)).then_some(Exit::No)
    }

    /// Each without its `c`.
    pub(super) fn remarks(&self) -> Vec<String> {
        let changed = |Change { cell, from, to }| {
            printable(&format!("changed {cell}: {from} -> {to}")).into_owned()
        };
        let goal = |(number, goal): (usize, Goal)| {
            format!("goal {number}{}: {goal}", if goal.is_changes { " (changes)" } else { "" })
        };
        let mut remarks = Vec::from_iter(self.changes().into_iter().flatten().map(changed));
        remarks.extend((1..).zip(self.goals()).map(goal));
        let kept = self.options.replan.as_ref().map_or(0, |replan| replan.kept());
        if kept > 0 && self.outcome.status() == Status::Unsatisfiable {
            let kept = counted(kept, "value");
            remarks
                .push(format!("this is with {kept} kept; there may be a solution that keeps less"));
        }
        let which = if self.options.optimal_only { "optimal solution" } else { "solution" };
        remarks.extend(self.is_unique().map(|is_unique| match is_unique {
            true => format!("the {which} is unique"),
            false => format!("the {which} is not unique"),
        }));
        remarks.extend(self.unfinished());
        remarks
    }

    /// Why the search ended early, and what that leaves open.
    fn unfinished(&self) -> Vec<String> {
        let (outcome, goals) = (self.outcome, self.outcome.goals());
        if outcome.is_complete() {
            return Vec::new();
        }
        let (_, cause) = progress::cause(outcome, &self.options.budget);
        let open = goals.iter().position(|goal| !goal.is_proved());
        let bound = goals.first().and_then(|goal| Some(goal.unit.of(goal.bound()?)));
        let rest = match (open, bound) {
            (Some(0), Some(bound)) => format!(": no solution is better than {bound}"),
            (Some(goal @ 1..), _) => format!(": goal {} may be improved", goal + 1),
            _ if self.printed > 0 => ": there may be more solutions".into(),
            _ => String::new(),
        };
        let progress = (open == Some(0) && bound.is_some()).then(|| outcome.progress().to_string());
        progress.into_iter().chain([format!("{cause}{rest}")]).collect()
    }

    /// Members of the JSON object, each after a comma.
    pub(super) fn json(&self) -> String {
        let change = |Change { cell, from, to }| json!({"cell": cell, "from": from, "to": to});
        let goals = Some(self.goals()).filter(|goals| !goals.is_empty());
        let members: [(&str, Option<Value>); 3] = [
            ("goals", goals.map(|goals| goals.iter().map(Goal::json).collect())),
            ("changes", self.changes().map(|changes| changes.into_iter().map(change).collect())),
            ("unique", self.is_unique().map(Value::from)),
        ];
        let member = |(name, value): (_, Option<Value>)| Some(format!(", \"{name}\": {}", value?));
        members.into_iter().filter_map(member).collect()
    }
}
