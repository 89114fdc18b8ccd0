//! A problem's goals in their order, and the problem of each: to improve it, with the earlier ones held.

use std::sync::Arc;

use crate::base::{Error, Result};
use crate::problem::model::{Expr, Objective, Problem, Rule, Sense, Unit, overflow};
use crate::solve::replan::{Changes, Replan};
use crate::solve::{Options, parts};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Origin {
    /// The objective with the wishes, which the engines know best as they are.
    Score,
    Later,
    Changes,
}

pub(super) struct Ladder {
    /// With the rules of the part and of what is kept.
    pub(super) problem: Arc<Problem>,
    pub(super) rungs: Vec<(Origin, Objective)>,
    /// What the first goal has to beat.
    cutoff: Option<i64>,
}

fn unheld(cause: String) -> Error {
    Error::input(format!("a goal cannot be held at its value: {cause}"))
}

impl Ladder {
    pub(super) fn new(problem: &Arc<Problem>, options: &Options) -> Result<Self> {
        let mut rungs = Vec::new();
        if problem.sense().is_some() {
            rungs.push((Origin::Score, problem.first_goal().ok_or_else(|| unheld(overflow()))?));
        }
        rungs.extend(problem.later_goals().iter().map(|goal| (Origin::Later, goal.clone())));
        let whole = Options { better_than: None, ..options.clone() };
        let mut problem = parts::confined(problem, &whole)?;
        if let Some(replan) = &options.replan {
            replan.impose(Arc::make_mut(&mut problem))?;
            match replan.changes {
                Changes::First => rungs.insert(0, (Origin::Changes, replan.goal())),
                Changes::Last => rungs.push((Origin::Changes, replan.goal())),
                Changes::Free => {}
            }
        }
        Ok(Self { problem, rungs, cutoff: options.better_than })
    }

    /// The same problem, with the changes as its only goal.
    pub(super) fn towards(&self, replan: &Replan) -> Self {
        let rungs = vec![(Origin::Changes, replan.goal())];
        Self { problem: self.problem.clone(), rungs, cutoff: None }
    }

    pub(super) fn sense(&self, rung: usize) -> Sense {
        self.rungs[rung].1.sense
    }

    pub(super) fn unit(&self, rung: usize) -> Unit {
        self.rungs[rung].1.kind.unit()
    }

    /// Turns a goal's value into a cost, and back.
    pub(super) fn signed(&self, rung: usize, value: i64) -> i64 {
        value.saturating_mul(self.sense(rung).sign())
    }

    /// A solution's cost by each goal.
    pub(super) fn costs(&self, values: &[i64]) -> Result<Vec<i64>> {
        let cost = |(_, goal): &(Origin, Objective)| {
            goal.expr.evaluate(values).map(|value| goal.sense.sign() * value)
        };
        let costs: Option<_> = self.rungs.iter().map(cost).collect();
        costs.ok_or_else(|| Error::internal("a goal is undefined in a solution"))
    }

    /// Whether a solution beats what it was asked to.
    pub(super) fn admits(&self, values: &[i64]) -> bool {
        self.cutoff.is_none_or(|cutoff| self.rungs[0].1.beats(cutoff, false).holds(values))
    }

    /// The problem in which the first goals cost no more than this, and any next one is the objective.
    pub(super) fn holding(&self, costs: &[i64]) -> Result<Arc<Problem>> {
        let (whole, next) = (&self.problem, self.rungs.get(costs.len()));
        let is_score = matches!(next, Some((Origin::Score, _)));
        let rules = whole.rules().iter().filter(|rule| is_score || rule.weight.is_none());
        let mut problem = whole.with_rules(rules.cloned().collect());
        let mut held: Vec<Expr> = (costs.iter().enumerate())
            .map(|(rung, &cost)| self.rungs[rung].1.beats(self.signed(rung, cost), true))
            .collect();
        held.extend(self.cutoff.map(|cutoff| self.rungs[0].1.beats(cutoff, false)));
        if !is_score {
            held.extend(whole.objective().into_iter().flat_map(|it| whole.definedness(&it.expr)));
            problem.drop_goals();
            next.map(|(_, goal)| problem.set_objective(goal.clone()))
                .transpose()
                .map_err(unheld)?;
        }
        for condition in held {
            problem.add_rule(Rule::new(condition, 0, "an earlier goal")).map_err(unheld)?;
        }
        Ok(Arc::new(problem))
    }
}
