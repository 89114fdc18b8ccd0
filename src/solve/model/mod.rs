//! Runs the engines on a finite-domain problem.

mod backtracking;
mod certify;
mod complete;
mod count;
mod elimination;
mod exchange;
mod incumbent;
mod list;
mod neighbourhoods;
mod planning;
mod race;
mod restarts;
mod sat;
mod shifts;
mod team;
#[cfg(test)]
mod tests;
mod windows;
mod workers;

use std::ops::ControlFlow;
use std::sync::Arc;

use rustc_hash::FxHashSet;

pub(super) use self::certify::certified;
use self::incumbent::Incumbent;
use super::{Count, Engine, Options, Outcome, Status, Verified, parts};
use crate::base::{ErrorKind, Result, Stats};
use crate::problem::model::Problem;

/// A stop is an outcome, not an error.
pub(super) fn unknown_if_stopped(outcome: Result<Outcome>) -> Result<Outcome> {
    match outcome {
        Err(error) if error.kind() == ErrorKind::Stopped => {
            Ok(Outcome::new(None, false, Stats::default()))
        }
        other => other,
    }
}

/// Unless it `optimises`, any solution of the hard rules will do.
pub(super) fn race(
    problem: &Arc<Problem>,
    optimises: bool,
    options: &Options,
    on_better: &mut dyn FnMut(&Verified),
) -> Result<Outcome> {
    let incumbent = Incumbent::new(problem, optimises, options);
    let stats = race::run(&incumbent, options, on_better)?;
    incumbent.outcome(stats)
}

pub(super) fn solve(
    problem: &Arc<Problem>,
    options: &Options,
    on_better: &mut dyn FnMut(&Verified),
) -> Result<Outcome> {
    let problem = &parts::confined(problem, options)?;
    certified(problem, options, improve(problem, None, None, options, on_better)?)
}

/// Optimises from a solution and a least cost, if those are known.
pub(super) fn improve(
    problem: &Arc<Problem>,
    start: Option<Vec<i64>>,
    least: Option<i64>,
    options: &Options,
    on_better: &mut dyn FnMut(&Verified),
) -> Result<Outcome> {
    let incumbent = Incumbent::new(problem, true, options);
    start.into_iter().for_each(|values| _ = incumbent.offer(values, "an earlier search"));
    least.into_iter().for_each(|least| incumbent.raise(least, "its bound"));
    let outcome = incumbent.outcome(race::run(&incumbent, options, on_better)?)?;
    // A bound too holds only within the domains.
    let is_claim = outcome.status() == Status::Unsatisfiable || outcome.bound().is_some();
    Ok(if is_claim && !problem.covers(outcome.objective()) {
        outcome.unfinished()
    } else {
        outcome
    })
}

pub(super) fn count(problem: &Arc<Problem>, options: &Options) -> Result<Count> {
    let count = match options.engine {
        Engine::Sat => sat::count(parts::confined(problem, options)?.as_ref(), options)?,
        _ => count::count(problem, options)?,
    };
    Ok(Count { is_exact: count.is_exact && problem.covers(None), ..count })
}

pub(super) fn all(
    problem: &Arc<Problem>,
    options: &Options,
    each: &mut dyn FnMut(&Verified) -> ControlFlow<()>,
) -> Result<Outcome> {
    let problem = &parts::confined(problem, options)?;
    let (mut stats, mut last, mut is_cut) = (Stats::default(), Ok(None), false);
    let chosen = options.distinct_variables(problem)?;
    // Only the learning engine can leave out what differs in other variables alone.
    let repeats = options.engine == Engine::Sat || options.method.algorithm.is_some();
    let mut seen = FxHashSet::<Vec<i64>>::default();
    let mut check = |values: Vec<i64>| {
        if let Some(chosen) = chosen.as_ref().filter(|_| repeats)
            && !seen.insert(chosen.iter().map(|&var| values[var]).collect())
        {
            return ControlFlow::Continue(());
        }
        last = Verified::check_values(problem, values)
            .map(|solution| Some(solution.without_objective()));
        let flow =
            last.as_ref().ok().and_then(Option::as_ref).map_or(ControlFlow::Break(()), &mut *each);
        is_cut = flow.is_break();
        flow
    };
    let finished = match options.engine {
        Engine::Sat => sat::all(problem, options, &mut stats, &mut check),
        _ => list::list(problem, chosen.as_deref(), options, &mut stats, &mut check),
    };
    match finished {
        Err(error) if error.kind() != ErrorKind::Stopped => Err(error),
        _ => certified(
            problem,
            options,
            Outcome::new(last?, finished.is_ok() && (is_cut || problem.covers(None)), stats),
        ),
    }
}
