//! Many runs of local search, for a distribution of their lengths.

use std::time::{Duration, Instant};

use serde::Deserialize;
use serde_json::{Value, json};

use super::method::Method;
use super::opened::Opened;
use crate::base::{Budget, Error, Result, limits};
use crate::local::{Search, State};
use crate::solve::Algorithm;

/// No further run starts after this long.
const MOMENT: Duration = Duration::from_millis(200);
/// The nanoseconds of search between two looks at the clock.
const SLICE: u64 = 1_000_000;

#[derive(Deserialize)]
pub(super) struct Request {
    method: Method,
    seed: u64,
    runs: usize,
}

pub(super) fn answer(request: Request, opened: &Opened, budget: &Budget) -> Result<Value> {
    // Without the objective, as in the steps, so that a seed gives the same run in both.
    let problem = &opened.drawn()?.words.problem;
    let Algorithm::Local(algorithm) = request.method.algorithm()? else {
        return Err(Error::input("a batch needs an algorithm of local search"));
    };
    let (settings, count) =
        (request.method.settings(algorithm)?, request.runs.clamp(1, limits::ANSWERED_STEPS));
    let (mut runs, opening) = (Vec::new(), Instant::now());
    while runs.is_empty() || (runs.len() < count && opening.elapsed() < MOMENT) {
        let budget = budget.within(Duration::from_secs(limits::REPLAY_SECONDS));
        let mut search =
            Search::new(problem, settings, request.seed.wrapping_add(runs.len() as u64));
        let (start, mut state) = (Instant::now(), search.run(SLICE));
        while state == State::Searching && !budget.is_spent() {
            state = search.run(SLICE);
        }
        let (seconds, is_solved) = (start.elapsed().as_secs_f64(), state == State::Solved);
        if is_solved && !problem.is_solved_by(search.values()) {
            return Err(Error::internal("a solution of local search failed verification"));
        }
        runs.push(json!({"moves": search.steps(), "seconds": seconds, "isSolved": is_solved}));
    }
    Ok(json!({"runs": runs}))
}
