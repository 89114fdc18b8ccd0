//! Lists and counts the optimal solutions: the solutions that are left once every goal is held at its best.

use std::ops::ControlFlow;
use std::sync::Arc;

use super::{Ladder, climb, verified};
use crate::base::Result;
use crate::problem::model::Problem;
use crate::solve::{Count, Options, Outcome, Status, Verified, model};

/// The costs of the optimum, if it was proved.
fn optimum(ladder: &Ladder, outcome: &Outcome) -> Result<Option<Vec<i64>>> {
    let best = outcome.solution().filter(|_| outcome.status() == Status::Optimum);
    best.and_then(Verified::values).map(|(_, values)| ladder.costs(values)).transpose()
}

/// The ladder's problems have the rules for these options already.
fn remaining(options: &Options) -> Options {
    Options { part: None, better_than: None, check: false, keeps_proof: false, ..options.clone() }
}

/// Without a proof of the optimum, `each` is not called, and the outcome is that of the search for it.
pub(in crate::solve) fn all_optimal(
    problem: &Arc<Problem>,
    options: &Options,
    each: &mut dyn FnMut(&Verified) -> ControlFlow<()>,
) -> Result<Outcome> {
    let ladder = Ladder::new(problem, options)?;
    let outcome = climb(&ladder, options, &mut |_| ())?;
    let Some(costs) = optimum(&ladder, &outcome)? else { return Ok(outcome) };
    let mut last = Ok(None);
    let listed = model::all(&ladder.holding(&costs)?, &remaining(options), &mut |found| {
        let values = found.values().map(|(_, values)| values.to_vec());
        last = values.map(|values| verified(&ladder, values, &costs)).transpose();
        last.as_ref().ok().and_then(Option::as_ref).map_or(ControlFlow::Break(()), &mut *each)
    });
    Ok(outcome.listing(last?, model::unknown_if_stopped(listed)?))
}

pub(in crate::solve) fn count_optimal(problem: &Arc<Problem>, options: &Options) -> Result<Count> {
    let ladder = Ladder::new(problem, options)?;
    let outcome = climb(&ladder, options, &mut |_| ())?;
    let Some(costs) = optimum(&ladder, &outcome)? else {
        let is_exact = outcome.status() == Status::Unsatisfiable;
        return Ok(Count { is_exact, stats: outcome.stats, ..Count::unknown() });
    };
    let held = ladder.holding(&costs)?.as_ref().clone();
    let rest = Options { optimal_only: false, replan: None, ..remaining(options) };
    let count = crate::solve::count(&held.into(), &rest)?;
    Ok(Count { number: count.number.max(1u8.into()), ..count })
}
