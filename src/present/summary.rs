//! What a search claims for its solution: the status, the goals, and the wishes that it breaks.

use crate::base::limits;
use crate::format::solution::{Entry, Table};
use crate::problem::model::Unit;
use crate::solve::{Outcome, Status, Verified};

pub(crate) struct Summary {
    pub(super) status: String,
    pub(super) goals: Table,
    pub(super) broken: Table,
}

impl Summary {
    /// The `cause` is why the search ended, if it is unfinished.
    pub(crate) fn new(outcome: &Outcome, cause: &str) -> Self {
        let status = match (outcome.status(), outcome.is_complete()) {
            (Status::Optimum, _) => "Optimal".into(),
            (_, true) => "Solved".into(),
            (_, false) => format!("Best found: the search {cause}"),
        };
        let best = outcome.solution().filter(|_| outcome.objective().is_some());
        let best = best.and_then(Verified::values);
        let unit = best.map_or(Unit::ONE, |(problem, _)| problem.score_kind().unit());
        let amount = |it: Option<i64>| it.map_or(Entry::Blank, |it| Entry::Amount(unit.of(it)));
        let goals = outcome.objective().map(|it| vec![amount(Some(it)), amount(outcome.bound())]);
        let broken = best.into_iter().flat_map(|(problem, values)| {
            problem.broken_wishes(values).map(|wish| {
                let (cost, line) = (problem.cost(wish), wish.line as i64);
                vec![Entry::text(wish.name()), Entry::Amount(cost), Entry::integer(line)]
            })
        });
        let broken = broken.take(limits::SHEET_ROWS as usize).collect();
        Self {
            status,
            goals: Table::new("Goals", &["Value", "Bound"], Vec::from_iter(goals)),
            broken: Table::new("Broken wishes", &["Wish", "Weight", "Line"], broken),
        }
    }

    /// Those that have something to say.
    pub(super) fn tables(&self) -> impl Iterator<Item = Table> {
        [&self.goals, &self.broken].into_iter().filter(|table| !table.rows.is_empty()).cloned()
    }
}
