//! Chooses an engine, and lets no solution out until a verifier has passed it.

mod boolean;
mod check_options;
mod completion;
mod explain;
mod goals;
mod history;
mod model;
pub(crate) mod names;
mod options;
mod outcome;
mod parts;
mod progress;
pub(crate) mod replan;
mod scheduler;
pub(crate) mod setter;
mod tally;
pub(crate) mod trace;
mod translated;
mod tuning;
mod value;
mod verdict;
mod verified;

use std::ops::ControlFlow;

pub(crate) use completion::judge;
pub(crate) use explain::why_not;
pub use explain::{Explanation, explain};
pub use goals::Goal;
pub(crate) use goals::threshold;
pub(crate) use history::History;
pub(crate) use options::{Algorithm, Conduct, Method};
pub use options::{Engine, Options};
pub(crate) use outcome::Certificate;
pub use outcome::{Count, Outcome, Status};
pub use progress::EarlyStop;
pub(crate) use progress::Progress;
pub use value::{Measure, Value};
#[cfg(feature = "cli")]
pub(crate) use verdict::verify_source;
pub(crate) use verdict::{Judged, conjunction};
pub use verdict::{Verdict, verify, verify_text};
pub use verified::Verified;

use self::check_options::Task;
use crate::base::{Budget, ErrorKind, Result, Stats};
use crate::problem::{Csp, View};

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

/// Like [`solve`], but when optimising it calls `on_better` as better solutions are found. Of several that
/// come at once it may be told only the best, and it is always told the last.
///
/// ```
/// use arcwise::{Csp, Options, Status, solve_reporting};
///
/// let csp: Csp = "170 5: 1 0\n85 3: 1 0".parse()?;
/// let mut last = None;
/// let options = Options::default().max_csp(true);
/// let outcome = solve_reporting(&csp, &options, |better| last = better.objective())?;
/// assert_eq!((outcome.status(), outcome.bound(), last), (Status::Optimum, Some(5), Some(5)));
/// # Ok::<(), arcwise::Error>(())
/// ```
pub fn solve_reporting(
    csp: &Csp,
    options: &Options,
    mut on_better: impl FnMut(&Verified),
) -> Result<Outcome> {
    check_options::check(Task::Solve, csp, options)?;
    let options = &options.clone().budget(options.budget.child());
    let on_better = &mut |better: &Verified| {
        let _guard = CancelOnPanic(&options.budget);
        on_better(better);
    };
    model::unknown_if_stopped(match csp.view() {
        View::Model(problem) => goals::solve(problem, options, on_better),
        View::Boolean(csp) if options.max => boolean::max::solve(csp, options, on_better),
        View::Boolean(csp) if translated::is_needed(options) => translated::solve(csp, options),
        View::Boolean(csp) => boolean::solve(csp, options),
    })
}

/// A panic cannot leave a race until its other threads have stopped.
struct CancelOnPanic<'a>(&'a Budget);

impl Drop for CancelOnPanic<'_> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.0.cancel();
        }
    }
}

/// Calls `each` with every solution, whatever the wishes and the objective, until it breaks or the budget
/// is spent. The outcome holds the last. A break counts as finishing, so that outcome is complete.
///
/// ```
/// use std::ops::ControlFlow;
///
/// use arcwise::{Csp, Options, solve_all};
///
/// let (csp, mut found): (Csp, _) = ("var x in 1..9\nx mod 4 = 1".parse()?, Vec::new());
/// solve_all(&csp, &Options::default(), |solution| {
///     found.push(solution.to_string());
///     ControlFlow::Continue(())
/// })?;
/// found.sort();
/// assert_eq!(found, ["x = 1", "x = 5", "x = 9"]);
/// # Ok::<(), arcwise::Error>(())
/// ```
pub fn solve_all(
    csp: &Csp,
    options: &Options,
    mut each: impl FnMut(&Verified) -> ControlFlow<()>,
) -> Result<Outcome> {
    check_options::check(Task::List, csp, options)?;
    let csp = match csp.view() {
        View::Model(problem) if options.optimal_only => {
            return model::unknown_if_stopped(goals::all_optimal(problem, options, &mut each));
        }
        View::Model(problem) => {
            return model::unknown_if_stopped(model::all(problem, options, &mut each));
        }
        View::Boolean(csp) if translated::is_needed(options) => {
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

/// Counts the solutions, whatever the wishes and the objective.
///
/// ```
/// use arcwise::{Csp, Options, count};
///
/// let csp: Csp = "p 4 1\n22: 1 2 3 0".parse()?;
/// assert_eq!(count(&csp, &Options::default())?.to_u64(), Some(6));
/// # Ok::<(), arcwise::Error>(())
/// ```
pub fn count(csp: &Csp, options: &Options) -> Result<Count> {
    check_options::check(Task::Count, csp, options)?;
    let count = match csp.view() {
        View::Model(problem) if options.optimal_only => goals::count_optimal(problem, options),
        _ if options.limit.is_some() || !options.distinct.is_empty() => {
            tally::count_by_listing(csp, options)
        }
        View::Model(problem) => model::count(problem, options),
        View::Boolean(csp) if translated::is_needed(options) => translated::count(csp, options),
        View::Boolean(csp) => Ok(boolean::count(csp, options)),
    };
    match count {
        Err(error) if error.kind() == ErrorKind::Stopped => Ok(Count::unknown()),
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
            let accepted = assignments(csp.variables()).filter(|assignment| {
                let verdict = verify(&csp, assignment.literals().map(|lit| lit.is_positive()));
                let verdict = verdict.unwrap();
                assert_eq!(verdict.is_solution(), verdict.violated().is_empty());
                verdict.is_solution()
            });
            assert!(accepted.eq(solutions));
        }
    }

    #[test]
    fn a_panic_in_the_callback_ends_the_race() {
        let text = "var m[1..40] in 0..4000\nincreasing(m)\n\
            all_different(m[j] - m[i] for i in 1..40, j in i + 1..40)\nminimize m[40]";
        let (csp, mut calls) = (text.parse().unwrap(), 0);
        let racing = std::panic::AssertUnwindSafe(|| {
            solve_reporting(&csp, &Options::default().threads(2), |_| {
                calls += 1;
                assert!(calls < 3, "the caller's own fault");
            })
        });
        assert!(std::panic::catch_unwind(racing).is_err());
    }

    #[test]
    fn an_unfinished_count_has_no_exact_number() {
        let (csp, budget) =
            ("var q[1..20] in 1..20\nall_different(q)".parse().unwrap(), Budget::unlimited());
        budget.cancel();
        let count = count(&csp, &Options::default().budget(budget)).unwrap();
        assert_eq!((count.is_exact(), count.to_u64(), count.at_least()), (false, None, 0));
    }
}
