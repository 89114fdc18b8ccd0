//! Looks, with bounded effort, for the fewest rules whose removal leaves a solution.

use std::sync::Arc;

use super::question::{Answer, Questions, limited};
use crate::base::Result;
use crate::problem::model::{Expr, Objective, Rule, Sense};
use crate::solve::Verified;
use crate::solve::explain::Repair;
use crate::solve::model::{race, unknown_if_stopped};

/// The effort for leaving out one rule, for all such attempts, and for optimising.
const EFFORT_FOR_ONE: u64 = 1000;
const EFFORT_FOR_SINGLES: u64 = 2000;
const EFFORT_TO_OPTIMISE: u64 = 3000;

pub(super) fn find(questions: &Questions<'_>, conflict: &[usize]) -> Result<Option<Repair>> {
    // Every repair takes a rule from the conflict, so a repair of one rule is found among those.
    let singles = limited(questions.options, EFFORT_FOR_SINGLES);
    let mut refuted = 0;
    for &rule in conflict.iter().rev() {
        if singles.budget.is_spent() {
            break;
        }
        let rest: Vec<_> = questions.hard.iter().copied().filter(|&other| other != rule).collect();
        match questions.ask(&rest, &singles, EFFORT_FOR_ONE)? {
            Answer::Solution(_) => {
                return Ok(Some(Repair { rules: vec![rule], is_smallest: true }));
            }
            Answer::Refuted(_) => refuted += 1,
            Answer::Unknown => {}
        }
    }
    optimise(questions, if refuted == conflict.len() { 2 } else { 1 })
}

/// Makes each rule a wish of weight 1. No repair has fewer than `least` rules.
fn optimise(questions: &Questions<'_>, least: i64) -> Result<Option<Repair>> {
    let Questions { problem, hard, given, .. } = questions;
    let wishes = hard.iter().map(|&r| Rule { weight: Some(1), ..problem.rules()[r].clone() });
    let rules = wishes.chain(given.iter().map(|&rule| problem.rules()[rule].clone()));
    let mut relaxed = problem.with_rules(rules.collect()).without_objective();
    if let Some(objective) = problem.objective().filter(|objective| !objective.expr.is_total()) {
        // It counts for nothing, but must still be defined.
        let expr = Expr::Sum([(0, objective.expr.clone())].into(), 0);
        let objective = Objective::new(Sense::Minimize, expr, objective.line);
        relaxed.set_objective(objective).map_err(crate::Error::internal)?;
    }
    let options = limited(questions.options, EFFORT_TO_OPTIMISE);
    let outcome = unknown_if_stopped(race(&Arc::new(relaxed), true, &options, &mut |better| {
        if better.objective() == Some(least) {
            options.budget.cancel();
        }
    }))?;
    Ok(outcome.solution().and_then(Verified::values).map(|(_, values)| Repair {
        rules: questions.broken(hard, values),
        is_smallest: outcome.is_complete() || outcome.objective() == Some(least),
    }))
}
