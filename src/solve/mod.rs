//! Chooses an engine, and lets no solution out until a verifier has passed it.

mod boolean;
mod explain;
mod max;
mod model;
pub(crate) mod names;
mod options;
mod outcome;
mod parts;
pub(crate) mod trace;
mod translated;
mod value;
mod verified;

use std::ops::ControlFlow;

pub(crate) use explain::why_not;
pub use explain::{Explanation, explain};
pub(crate) use options::{Algorithm, Conduct, Method};
pub use options::{Engine, Options};
pub use outcome::{Count, Outcome, Status};
pub use value::Value;
pub use verified::{Verified, verify, verify_text};

use crate::base::{Error, ErrorKind, Result, Stats};
use crate::format::{Csp, View};

/// Finds a solution, or shows that there is none.
///
/// ```
/// use arcwise::{Csp, Options, Status, solve};
///
/// let csp: Csp = "22: 1 2 3 0\n170: 2 0".parse()?;
/// let outcome = solve(&csp, &Options::default())?;
/// assert_eq!(outcome.status(), Status::Satisfiable);
/// assert_eq!(outcome.solution().unwrap().to_string(), "v -1 2 -3 0");
/// # Ok::<(), arcwise::Error>(())
/// ```
pub fn solve(csp: &Csp, options: &Options) -> Result<Outcome> {
    solve_reporting(csp, options, |_| ())
}

/// Like [`solve`], but when optimising it calls `on_better` with each better solution.
///
/// ```
/// use arcwise::{Csp, Options, Status, solve_reporting};
///
/// let csp: Csp = "170 5: 1 0\n85 3: 1 0".parse()?;
/// let mut last = None;
/// let options = Options::default().max(true);
/// let outcome = solve_reporting(&csp, &options, |better| last = better.objective())?;
/// assert_eq!((outcome.status(), outcome.bound(), last), (Status::Optimum, Some(5), Some(5)));
/// # Ok::<(), arcwise::Error>(())
/// ```
pub fn solve_reporting(
    csp: &Csp,
    options: &Options,
    mut on_better: impl FnMut(&Verified),
) -> Result<Outcome> {
    let on_better = &mut on_better;
    let is_translated = translated::is_needed(options);
    model::unknown_if_stopped(match csp.view() {
        View::Model(_) if options.max => Err(Error::input(
            "--max is for rank-3 and CNF files; a model says what it wants with `prefer`",
        )),
        View::Model(problem) => model::solve(problem, options, on_better),
        View::Boolean(_) if options.max && is_translated => Err(Error::input(
            "--max works only with the engines auto and sat, on the whole problem",
        )),
        View::Boolean(csp) if options.max => max::solve(csp, options, on_better),
        View::Boolean(_) if options.keeps_proof && is_translated => Err(Error::input(
            "a Boolean problem's proof needs the engine auto or sat, on the whole problem",
        )),
        View::Boolean(csp) if is_translated => translated::solve(csp, options),
        View::Boolean(csp) => boolean::solve(csp, options),
    })
}

/// Calls `each` with every solution, until it breaks or the budget is spent. The outcome holds the last.
pub fn solve_all(
    csp: &Csp,
    options: &Options,
    mut each: impl FnMut(&Verified) -> ControlFlow<()>,
) -> Result<Outcome> {
    let csp = match csp.view() {
        View::Model(problem) => {
            return model::unknown_if_stopped(model::all(problem, options, &mut each));
        }
        View::Boolean(csp) if translated::is_needed(options) && !options.keeps_proof => {
            return model::unknown_if_stopped(translated::all(csp, options, &mut each));
        }
        View::Boolean(csp) => csp,
    };
    if options.check || options.keeps_proof {
        let outcome = boolean::solve(csp, options)?;
        if outcome.solution().is_none() {
            return Ok(outcome);
        }
    }
    let mut stats = Stats::default();
    let mut last = Ok(None);
    let finished = boolean::all(csp, options, &mut stats, &mut |assignment| {
        last = Verified::check(csp, assignment.clone()).map(Some);
        last.as_ref().ok().and_then(Option::as_ref).map_or(ControlFlow::Break(()), &mut each)
    });
    Ok(Outcome::new(last?, finished.is_ok(), stats))
}

/// Counts the solutions.
///
/// ```
/// use arcwise::{Csp, Options, count};
///
/// let csp: Csp = "p 4 1\n22: 1 2 3 0".parse()?;
/// assert_eq!(count(&csp, &Options::default())?.to_u64(), Some(6));
/// # Ok::<(), arcwise::Error>(())
/// ```
pub fn count(csp: &Csp, options: &Options) -> Result<Count> {
    let count = match csp.view() {
        _ if options.engine == Engine::Local => {
            Err(Error::input("local search cannot count solutions"))
        }
        View::Model(problem) => model::count(problem, options),
        View::Boolean(csp) if translated::is_needed(options) => translated::count(csp, options),
        View::Boolean(csp) => Ok(boolean::count(csp, options)),
    };
    match count {
        Err(error) if error.kind() == ErrorKind::Stopped => {
            Ok(Count { number: 0u8.into(), is_exact: false, stats: Stats::default() })
        }
        other => other,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::Random;
    use crate::testing::{
        assignments, cnf_solutions, instance_solutions, random_cnf, random_instance,
    };

    #[test]
    fn solve_count_and_verify_agree_with_brute_force() {
        let mut random = Random::new(7);
        for round in 0..600 {
            let (csp, solutions) = if round % 2 == 0 {
                let instance = random_instance(&mut random);
                (Csp::from(instance.clone()), instance_solutions(&instance))
            } else {
                let cnf = random_cnf(&mut random);
                (Csp::from(cnf.clone()), cnf_solutions(&cnf))
            };
            let options = Options::default().threads(1 + round / 2 % 2);
            let status =
                if solutions.is_empty() { Status::Unsatisfiable } else { Status::Satisfiable };
            assert_eq!(solve(&csp, &options).unwrap().status(), status);
            assert_eq!(count(&csp, &options).unwrap().to_u64(), Some(solutions.len() as u64));
            let mut listed = 0;
            let each = |_: &Verified| {
                listed += 1;
                ControlFlow::Continue(())
            };
            assert_eq!(solve_all(&csp, &options, each).unwrap().status(), status);
            assert_eq!(listed, solutions.len());
            let accepted =
                assignments(csp.variables()).filter(|a| verify(&csp, a.clone()).is_some());
            assert!(accepted.eq(solutions));
        }
    }
}
