//! Many runs of local search, for a distribution of their lengths.

use serde::Deserialize;
use serde_json::{Value, json};

use super::method::Method;
use super::opened::Opened;
use super::pace::Pace;
use crate::base::{Budget, Error, Instant, Result, limits};
use crate::local::{Search, State};
use crate::solve::Algorithm;

/// The nanoseconds of search between two looks at the clock.
const SLICE: u64 = 1_000_000;

#[derive(Deserialize)]
pub(super) struct Request {
    method: Method,
    seed: u64,
    runs: usize,
}

pub(super) fn answer(
    request: Request,
    opened: &Opened,
    pace: Pace,
    budget: &Budget,
) -> Result<Value> {
    // Without the objective, as in the steps, so that a seed gives the same run in both.
    let problem = &opened.drawn()?.words.problem;
    let Algorithm::Local(algorithm) = request.method.algorithm()? else {
        return Err(Error::input("a batch needs an algorithm of local search"));
    };
    let (settings, count) =
        (request.method.settings(algorithm)?, request.runs.clamp(1, limits::ANSWERED_STEPS));
    let (mut runs, opening) = (Vec::new(), Instant::now());
    while runs.is_empty() || (runs.len() < count && opening.elapsed() < pace.moment) {
        let budget = budget.within(pace.longest);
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

#[cfg(test)]
mod tests {
    use super::*;

    fn runs(model: &str, moves: u64, runs: usize, pace: Pace) -> Result<Vec<Value>> {
        let method = json!({"algorithm": "random-walk", "moves": moves});
        let request = serde_json::from_value(json!({"method": method, "seed": 0, "runs": runs}));
        let answer = answer(request.unwrap(), &Opened::of(model), pace, &Budget::unlimited())?;
        Ok(answer["runs"].as_array().unwrap().clone())
    }

    #[test]
    fn an_answer_has_its_most_runs() {
        assert_eq!(runs("var a in bool\na", 10, 2_001, Pace::PATIENT).unwrap().len(), 2_000);
    }

    #[test]
    fn a_run_ends_unsolved_at_its_most_moves_or_its_time() {
        let run = |moves, pace| runs("var a, b in 1..3\na < b\nb < a", moves, 1, pace);
        let (whole, cut) =
            (&run(100_000, Pace::PATIENT).unwrap()[0], &run(100_000, Pace::HASTY).unwrap()[0]);
        assert_eq!(whole["moves"], 100_000);
        assert!(cut["moves"].as_u64().unwrap() < 100_000);
        assert_eq!([&whole["isSolved"], &cut["isSolved"]], [false, false]);
        let refusal = run(100_001, Pace::PATIENT).unwrap_err();
        assert!(refusal.to_string().contains("too many moves: the limit is 100,000"));
    }
}
