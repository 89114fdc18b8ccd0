//! Runs the engines on a finite-domain problem.

mod board;
mod buckets;
mod count;
mod neighbourhoods;
mod race;
mod runners;
mod sat;
mod seat;
#[cfg(test)]
mod tests;

use std::ops::ControlFlow;
use std::sync::Arc;

use self::board::Board;
pub(super) use self::race::rooted;
use super::{Algorithm, Count, Engine, Options, Outcome, Status, Verified, parts};
use crate::base::{Error, ErrorKind, Result, Stats};
use crate::encode::flat::{Flat, Wanted};
use crate::engine::{Search, State};
use crate::model::Problem;

/// The nanoseconds for which a listing looks for its first solution, before it asks the race for one.
const BEFORE_RACING: u64 = 20_000_000;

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
    let board = Board::new(problem, optimises, &options.budget);
    let stats = race::run(&board, options, on_better)?;
    board.outcome(stats)
}

/// Replaces a "no" by a certified one, if the options ask for that.
fn certified(problem: &Arc<Problem>, options: &Options, outcome: Outcome) -> Result<Outcome> {
    if outcome.status() != Status::Unsatisfiable || !(options.check || options.keeps_proof) {
        return Ok(outcome);
    }
    let outcome = sat::refute(problem, options)?;
    if outcome.solution().is_some() {
        Err(Error::internal("a problem that was refuted has a solution"))
    } else {
        Ok(outcome)
    }
}

pub(super) fn solve(
    problem: &Arc<Problem>,
    options: &Options,
    on_better: &mut dyn FnMut(&Verified),
) -> Result<Outcome> {
    let problem = &parts::confined(problem, options)?;
    certified(problem, options, race(problem, true, options, on_better)?)
}

pub(super) fn count(problem: &Arc<Problem>, options: &Options) -> Result<Count> {
    if options.engine == Engine::Sat {
        return sat::count(parts::confined(problem, options)?.as_ref(), options);
    }
    count::count(problem, options)
}

pub(super) fn all(
    problem: &Arc<Problem>,
    options: &Options,
    each: &mut dyn FnMut(&Verified) -> ControlFlow<()>,
) -> Result<Outcome> {
    let problem = &parts::confined(problem, options)?;
    let (mut stats, mut last) = (Stats::default(), Ok(None));
    let mut check = |values| {
        last = Verified::check_values(problem, values)
            .map(|solution| Some(solution.without_objective()));
        last.as_ref().ok().and_then(Option::as_ref).map_or(ControlFlow::Break(()), &mut *each)
    };
    let finished = match (options.engine, options.method.algorithm) {
        (Engine::Local, _) | (_, Some(Algorithm::Local(_))) => {
            return Err(Error::input("local search cannot list solutions"));
        }
        (Engine::Sat, None) => sat::all(problem, options, &mut stats, &mut check),
        _ => list(problem, options, &mut stats, &mut check),
    };
    match finished {
        Err(error) if error.kind() != ErrorKind::Stopped => Err(error),
        _ => certified(problem, options, Outcome::new(last?, finished.is_ok(), stats)),
    }
}

fn list(
    problem: &Arc<Problem>,
    options: &Options,
    stats: &mut Stats,
    each: &mut dyn FnMut(Vec<i64>) -> ControlFlow<()>,
) -> Result<()> {
    let (method, budget) = (options.method, &options.budget);
    let mut search = match method.algorithm {
        Some(Algorithm::Tree(inference)) => {
            Search::watched(problem, inference, method.textbook(options.seed), budget)?
        }
        _ => rooted(
            &Flat::of(problem, Wanted::default(), budget)?,
            method.strategy(options.seed),
            0,
            budget,
        )?,
    };
    let mut may_race =
        options.engine == Engine::Auto && !search.is_watched() && !method.has_orders();
    stats.set("engine", "tree search");
    while search.run(1_000_000) != State::Exhausted {
        budget.check().map_err(|_| Error::stopped())?;
        if search.state() == State::Solved {
            let values = search.solution();
            may_race = false;
            let is_defined = !search.is_watched()
                || problem.objective().is_none()
                || problem.score(&values).is_some();
            if is_defined && each(values).is_break() {
                break;
            }
        } else if may_race && search.work() > BEFORE_RACING {
            may_race = false;
            let outcome = race(problem, false, options, &mut |_| ())?;
            match outcome.solution().and_then(Verified::values) {
                Some((_, values)) => search.start_at(values),
                None if outcome.is_complete() => break,
                None => return Err(Error::stopped()),
            }
        }
    }
    stats.set("nodes", search.counts().nodes);
    Ok(())
}
