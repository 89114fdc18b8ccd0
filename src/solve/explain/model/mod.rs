//! Explains a finite-domain problem. A rule on line 0 was asked about, and is always in force.

mod bounding;
mod oracle;
mod price;
mod question;
mod repair;
mod rotation;
mod shortfall;
mod shrink;
#[cfg(test)]
mod tests;

use std::sync::Arc;

pub(crate) use self::price::Price;
use self::question::{Answer, Questions};
pub(crate) use self::shortfall::Shortfall;
use self::shrink::Shrinker;
use super::{Explanation, GRACE};
use crate::base::{Budget, Error, Result};
use crate::problem::model::Problem;
use crate::solve::{Options, Verified};

pub(super) fn explain(problem: &Arc<Problem>, options: &Options) -> Result<Explanation> {
    let mut found = Explanation::unknown();
    let is_empty = |var: &usize| problem.domain(*var).len() == 0;
    if let Some(var) = (0..problem.variables()).find(is_empty) {
        let conflict = Some(Vec::new());
        return Ok(Explanation { conflict, empty_domain: Some(var), is_complete: true, ..found });
    }
    let questions = Questions::new(problem, options);
    match questions.race(questions.part(&questions.hard), options)? {
        Answer::Unknown => {}
        Answer::Solution(values) => {
            let solution = Verified::check_values(problem, values)?;
            if problem.sense().is_some() && !questions.given.is_empty() {
                let (best, price) = price::compare(problem, solution, options)?;
                found.is_complete = price.is_proved;
                (found.solution, found.price) = (Some(best), Some(price));
            } else {
                (found.solution, found.is_complete) = (Some(solution.without_objective()), true);
            }
        }
        Answer::Refuted(_) if !problem.covers(None) => {}
        Answer::Refuted(_) => blame(&questions, &mut found)?,
    }
    found.stats.set("subsets_tried", questions.asked.get());
    Ok(found)
}

/// Fills in the conflict and the repair of a problem that has been refuted.
fn blame(questions: &Questions<'_>, found: &mut Explanation) -> Result<()> {
    let (problem, options) = (questions.problem, questions.options);
    let mut shrinker = Shrinker::new(questions);
    let is_minimal = shrinker.run()?;
    let mut set = shrinker.set;
    let mut afresh = options.clone().seed(options.seed.wrapping_add(1));
    if options.budget.is_spent() {
        afresh = afresh.budget(Budget::with_timeout(GRACE));
    }
    let mut is_confirmed = false;
    if problem.objective().is_some_and(|objective| !objective.expr.is_total()) {
        let without = questions.part(&set).without_objective();
        let answer = questions.race(without, &afresh)?;
        is_confirmed = matches!(answer, Answer::Refuted(_));
        found.blames_objective = !is_confirmed;
        if matches!(answer, Answer::Unknown) {
            found.conflict = Some(set);
            return Ok(());
        }
    }
    // The whole problem has been refuted already.
    is_confirmed = is_confirmed
        || set.len() == questions.hard.len()
        || match questions.race(questions.part(&set), &afresh)? {
            Answer::Solution(_) => {
                return Err(Error::internal("the rules of an explanation have a solution"));
            }
            answer => matches!(answer, Answer::Refuted(_)),
        };
    let is_bounded = bounding::add_rules(questions, &mut set);
    found.is_complete = is_minimal && is_confirmed && is_bounded;
    // Data may list pairs in any order; by their variables, a clique reads as one.
    set.sort_by_key(|&rule| (problem.rules()[rule].line, &questions.scopes[rule]));
    found.shortfall = shortfall::find(problem, &[&set[..], &questions.given].concat());
    if found.is_complete && !set.is_empty() {
        found.repair = repair::find(questions, &set)?;
        // A smaller one might free an integer to leave the domain that was searched.
        if let Some(repair) = &mut found.repair {
            repair.is_smallest &=
                repair.rules.len() == 1 || problem.annotations.unbounded.is_empty();
        }
    }
    found.conflict = Some(set);
    Ok(())
}
