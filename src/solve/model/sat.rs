//! Runs the Boolean engines on a finite-domain problem, compiled to clauses.

use std::ops::ControlFlow;
use std::sync::Arc;

use super::incumbent::Incumbent;
use crate::base::{Budget, Error, ErrorKind, Result, Stats, Stopped, limits};
use crate::encode::clauses::Encoding;
use crate::encode::flat::{Atom, Flat, Test};
use crate::problem::Boolean;
use crate::problem::model::Problem;
use crate::sat::cdcl::Cdcl;
use crate::solve::{Count, Options, Outcome, Verified, boolean};

fn compile(problem: &Problem, options: &Options, stats: &mut Stats) -> Result<Encoding> {
    let encoding = Encoding::of_problem(problem, &options.budget)?;
    stats.set("Boolean variables", encoding.cnf().variables());
    stats.set("clauses", encoding.cnf().len());
    Ok(encoding)
}

/// Calls `each` on every solution, until it breaks.
pub(super) fn all(
    problem: &Problem,
    options: &Options,
    stats: &mut Stats,
    each: &mut dyn FnMut(Vec<i64>) -> ControlFlow<()>,
) -> Result<()> {
    let encoding = compile(problem, options, stats)?;
    let cnf = Boolean::Cnf(encoding.cnf());
    boolean::all(cnf, options, stats, &mut |found| each(encoding.decode(found)))
        .map_err(|Stopped| Error::stopped())
}

/// Once the budget is spent, the count is a lower bound.
pub(super) fn count(problem: &Problem, options: &Options) -> Result<Count> {
    let mut stats = Stats::default();
    let mut count = match compile(problem, options, &mut stats) {
        Ok(encoding) => boolean::count(Boolean::Cnf(encoding.cnf()), options),
        Err(error) if error.kind() == ErrorKind::Stopped => {
            Count { number: 0u8.into(), is_exact: false, stats: Stats::default() }
        }
        Err(error) => return Err(error),
    };
    count.stats.extend(stats);
    Ok(count)
}

/// A verified solution of the hard rules, or a "no" with the evidence that the options ask for.
pub(super) fn refute(problem: &Arc<Problem>, options: &Options) -> Result<Outcome> {
    let mut stats = Stats::default();
    let encoding = match compile(problem, options, &mut stats) {
        Err(error) if error.kind() == ErrorKind::Stopped => {
            return Ok(Outcome::new(None, false, stats));
        }
        other => other?,
    };
    let mut outcome = boolean::solve(Boolean::Cnf(encoding.cnf()), options)?;
    outcome.stats.extend(stats);
    let Some(found) = outcome.solution().and_then(Verified::assignment) else { return Ok(outcome) };
    let solution = Verified::check_values(problem, encoding.decode(found))?;
    Ok(Outcome::new(Some(solution), true, outcome.stats))
}

/// Runs varisat until the race is over.
pub(super) fn solve(
    flat: &Flat,
    incumbent: &Incumbent<'_>,
    report: &mut dyn FnMut(),
) -> Result<()> {
    let budget = &incumbent.budget;
    let mut encoding = Encoding::of(flat, limits::COMPILED_LITERALS, budget)
        .map_err(|refusal| refusal.error(incumbent.problem))?;
    let mut progress = |progress| match progress {
        Progress::Solution(values) => {
            incumbent.offer(values, "varisat");
            report();
        }
        Progress::Bound(least) => incumbent.raise(least, "varisat"),
    };
    optimise(flat, &mut encoding, budget, &mut progress).map_err(|Stopped| Error::stopped())?;
    incumbent.finish("varisat");
    Ok(())
}

enum Progress {
    Solution(Vec<i64>),
    /// No better solution costs less than this.
    Bound(i64),
}

/// Reports ever cheaper solutions, until it has proved that none is cheaper. A problem without a cost ends
/// at its first solution.
fn optimise(
    flat: &Flat,
    encoding: &mut Encoding,
    budget: &Budget,
    progress: &mut dyn FnMut(Progress),
) -> Result<(), Stopped> {
    let mut cdcl = Cdcl::new(encoding.cnf(), budget)?;
    let Some(cost) = flat.cost else {
        if cdcl.solve(&[])? {
            progress(Progress::Solution(encoding.decode(&cdcl.model())));
        }
        return Ok(());
    };
    let (mut least, most) = flat.domains[cost].bounds().unwrap_or_default();
    let (mut ceiling, mut stride, mut loaded) = (most + 1, 1i64, encoding.cnf().len());
    loop {
        if ceiling <= least {
            return Ok(());
        }
        // Strides double while they succeed, so that a wide range of costs is not walked one by one.
        let target = ceiling - stride.min((ceiling - least + 1) / 2);
        let [is_better, is_on_target] =
            [ceiling - 1, target].map(|bound| encoding.lit(Atom::new(cost, Test::AtMost, bound)));
        let cnf = encoding.cnf();
        (loaded..cnf.len()).for_each(|index| cdcl.add_clause(cnf.clause(index)));
        loaded = cnf.len();
        cdcl.add_clause(&[is_better]);
        if cdcl.solve(&[is_on_target])? {
            let model = cdcl.model();
            (ceiling, stride) = (encoding.value(cost, &model), stride.saturating_mul(2));
            progress(Progress::Solution(encoding.decode(&model)));
        } else {
            cdcl.add_clause(&[!is_on_target]);
            (least, stride) = (target + 1, 1);
            progress(Progress::Bound(least));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::Random;
    use crate::encode::flat::Wanted;
    use crate::problem::model::{Declaration, Expr, Kind, Objective, Sense, Set};
    use crate::solve::Engine;
    use crate::testing::{problem_solutions, random_problem};

    fn costs(problem: &Problem, solutions: &[Vec<i64>]) -> Vec<i64> {
        let sign = if problem.sense() == Some(Sense::Maximize) { -1 } else { 1 };
        solutions.iter().map(|values| sign * problem.score(values).unwrap()).collect()
    }

    fn improvements(problem: &Problem) -> Vec<i64> {
        let (budget, mut found) = (Budget::unlimited(), Vec::new());
        let flat = Flat::of(problem, Wanted { cost: true, simple: true }, &budget).unwrap();
        let mut encoding = Encoding::of(&flat, u64::MAX, &budget).unwrap();
        let mut keep = |progress| {
            if let Progress::Solution(values) = progress {
                found.push(values)
            }
        };
        optimise(&flat, &mut encoding, &budget, &mut keep).unwrap();
        assert!(found.iter().all(|values| problem.is_solved_by(values)));
        costs(problem, &found)
    }

    #[test]
    fn optima_agree_with_brute_force() {
        let mut random = Random::new(54);
        for _ in 0..1500 {
            let problem = random_problem(&mut random, true);
            let optimum = costs(&problem, &problem_solutions(&problem)).into_iter().min();
            let found = improvements(&problem);
            assert!(found.is_sorted_by(|earlier, later| earlier > later));
            assert_eq!(found.last().copied(), optimum, "{problem:?}");
        }
    }

    #[test]
    fn a_wide_cost_takes_few_steps() {
        let (mut problem, domain) = (Problem::default(), Set::Range(5, 1_000_000_000));
        problem.declare(Declaration::new("x", Vec::new(), domain, Kind::Integer)).unwrap();
        problem.set_objective(Objective::new(Sense::Maximize, Expr::Var(0), 1)).unwrap();
        let found = improvements(&problem);
        assert!(found.len() < 100 && found.last() == Some(&-1_000_000_000));
    }

    #[test]
    fn every_question_agrees_with_brute_force() {
        let mut random = Random::new(55);
        for round in 0..300 {
            let problem = Arc::new(random_problem(&mut random, false));
            let options =
                Options::default().threads(1).engine([Engine::Sat, Engine::Auto][round % 2]);
            let (expected, stats) = (problem_solutions(&problem), &mut Stats::default());
            let mut listed = Vec::new();
            let mut keep = |values| {
                listed.push(values);
                ControlFlow::Continue(())
            };
            all(&problem, &options, stats, &mut keep).unwrap();
            listed.sort_unstable();
            assert_eq!(listed, expected);
            assert_eq!(count(&problem, &options).unwrap().to_u64(), Some(expected.len() as u64));
            let outcome = refute(&problem, &options.check(true)).unwrap();
            assert_eq!(outcome.is_certified(), expected.is_empty());
            assert_eq!(outcome.solution().is_none(), expected.is_empty());
        }
    }
}
