//! Learning against no learning, on problems with a planted solution. `ARCWISE_MODELS` sets how many.

use crate::base::{Budget, Random};
use crate::cp::*;
use crate::encode::flat::{Flat, Wanted};
use crate::problem::model::{Problem, Restart};
use crate::testing::planted_problem;

/// A problem with more solutions than this is compared only on the first of them, in one order.
const MOST_SOLUTIONS: usize = 1000;

fn solver(flat: &Flat, purpose: Purpose) -> Solver {
    let mut solver = Solver::new(flat, purpose, &Budget::unlimited()).unwrap();
    solver.set_restarts(Policy::Scheduled(Restart::Luby(4)));
    solver.forget_often();
    solver
}

fn flat(problem: &Problem, cost: bool) -> Flat {
    Flat::of(problem, Wanted { cost, simple: false }, &Budget::unlimited()).unwrap()
}

/// All the solutions, unless they are many. It learns after this many failures.
fn solutions(problem: &Problem, patience: u64) -> Option<Vec<Vec<i64>>> {
    let (mut solver, mut found) = (solver(&flat(problem, false), Purpose::Search), Vec::new());
    let mut enumeration = Enumeration::showing(None).with_patience(patience);
    while enumeration.next(&mut solver, u64::MAX) != Found::Exhausted {
        found.push(solver.solution());
        (found.len() < MOST_SOLUTIONS).then_some(())?;
    }
    found.sort_unstable();
    Some(found)
}

/// Branch and bound with learning off. It starts afresh after each solution.
fn plain_optimum(problem: &Problem) -> Option<i64> {
    let (mut solver, mut best) = (solver(&flat(problem, true), Purpose::Search), None);
    while Enumeration::showing(None).with_patience(u64::MAX).next(&mut solver, u64::MAX)
        != Found::Exhausted
    {
        best = problem.score(&solver.solution());
        solver.require_cost_below(best?);
    }
    best
}

/// The optimum by a search that the checker must accept, and its failures.
fn certified_optimum(problem: &Problem, method: u64) -> (Option<i64>, u64) {
    let (mut solver, mut best) = (solver(&flat(problem, true), Purpose::Proof), None);
    let mut cores = Cores::new(&solver).filter(|_| method == 1);
    let is_relaxed = method == 2 && solver.settle(&Budget::unlimited()).unwrap() && solver.relax();
    solver.set_branching(if is_relaxed { Branching::Fractional } else { Branching::Activity });
    loop {
        match cores
            .as_mut()
            .map_or_else(|| None, |cores| Some(cores.step(&mut solver, u64::MAX / 2)))
            .unwrap_or_else(|| solver.search(u64::MAX))
        {
            Stop::Solved => {
                assert!(problem.is_solved_by(&solver.solution()));
                let cost = problem.score(&solver.solution());
                assert!(best.is_none() || cost < best);
                best = cost;
                solver.adopt();
                solver.require_cost_below(best.unwrap());
            }
            Stop::Refuted => break,
            _ => {}
        }
    }
    assert!(matches!(solver.audit(), Some(Audit::Accepted { .. })), "{:?}", solver.audit());
    (best, solver.counts.failures)
}

/// Rules that cannot hold together, by assumptions.
fn core(problem: &Problem) -> Option<Vec<usize>> {
    let rules: Vec<usize> = (0..problem.rules().len()).collect();
    let flat =
        Flat::with_switches(problem, &rules, Wanted::default(), &Budget::unlimited()).unwrap();
    let mut solver = solver(&flat, Purpose::Search);
    solver.set_branching(Branching::Activity);
    solver.assume(flat.switches.clone().map(|var| solver.variable(var).at_least(1)).collect());
    loop {
        match solver.search(u64::MAX) {
            Stop::Solved => {
                return (!problem.is_solved_by(&solver.solution())).then(|| panic!("no solution"));
            }
            Stop::Blocked => return Some(solver.core()),
            stop => assert_eq!(stop, Stop::Restarted),
        }
    }
}

#[test]
fn learning_changes_no_count_optimum_or_core() {
    let models: u64 = std::env::var("ARCWISE_MODELS").map_or(200, |models| models.parse().unwrap());
    let first: u64 = std::env::var("ARCWISE_SEED").map_or(0, |seed| seed.parse().unwrap());
    let (mut counted, mut cores, mut failures) = (0, 0, 0);
    for seed in first..first + models {
        let (problem, planted) =
            planted_problem(&mut Random::new(seed), if seed % 3 == 2 { 6 } else { 0 });
        let is_planted = problem.is_solved_by(&planted);
        let all = solutions(&problem, u64::MAX);
        assert_eq!(all, solutions(&problem, seed % 4), "seed {seed}");
        if let Some(all) = &all {
            assert!(
                all.iter().all(|values| problem.is_solved_by(values))
                    && all.contains(&planted) == is_planted,
                "seed {seed}"
            );
            counted += 1;
        }
        let (expected, (optimum, spent)) =
            (plain_optimum(&problem), certified_optimum(&problem, seed / 3 % 3));
        assert_eq!(optimum, expected, "seed {seed}");
        assert!(
            !is_planted || optimum.is_some() && optimum <= problem.score(&planted),
            "seed {seed}"
        );
        let core = core(&problem);
        assert_eq!(core.is_some(), optimum.is_none(), "seed {seed}");
        if let Some(core) = core {
            assert_eq!(
                plain_optimum(
                    &problem.with_rules(
                        core.iter().map(|&rule| problem.rules()[rule].clone()).collect()
                    )
                ),
                None,
                "seed {seed}"
            );
            cores += 1;
        }
        failures += spent;
    }
    println!("{models} models, {counted} counted, {cores} cores, {failures} failures");
    assert!(counted > models / 2 && cores > models / 10 && failures > 10 * models);
}
