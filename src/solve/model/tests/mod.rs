//! The whole path from a problem to an answer, against brute force.

mod race;

use super::*;
use crate::base::Random;
use crate::cp::{Purpose, Solver};
use crate::encode::flat::{Flat, Wanted};
use crate::problem::Csp;
use crate::problem::model::Sense;
use crate::solve::{count, solve, solve_all};
use crate::testing::{problem_solutions, random_problem};

fn counted(csp: &Csp, options: &Options) -> String {
    let count = count(csp, options).unwrap();
    assert!(count.is_exact());
    count.to_string()
}

fn part(part: usize, parts: usize) -> Options {
    Options::default().threads(1 + part % 2).part(part, parts).unwrap()
}

#[test]
fn the_engines_agree_with_brute_force() {
    let random = &mut Random::new(22);
    for round in 0..1500 {
        let problem = random_problem(random, round % 2 == 0);
        let (expected, csp) = (problem_solutions(&problem), Csp::from(problem.clone()));
        let scores = expected.iter().filter_map(|values| problem.score(values));
        let best =
            if problem.sense() == Some(Sense::Maximize) { scores.max() } else { scores.min() };
        for engine in [Engine::Auto, Engine::Sat] {
            let unchecked = Options::default().engine(engine);
            let options = unchecked.clone().check(round % 5 == 0);
            let outcome = solve(&csp, &options).unwrap();
            assert_eq!(
                (outcome.is_complete(), outcome.solution().is_some(), outcome.objective()),
                (true, !expected.is_empty(), best)
            );
            assert_eq!(counted(&csp, &unchecked), expected.len().to_string(), "{problem:?}");
            let mut listed = Vec::new();
            let each = |solution: &Verified| {
                listed.push(solution.values().unwrap().1.to_vec());
                ControlFlow::Continue(())
            };
            solve_all(&csp, &options, each).unwrap();
            listed.sort_unstable();
            assert_eq!(listed, expected);
        }
    }
}

#[test]
fn elimination_agrees_with_brute_force() {
    let (random, budget) = (&mut Random::new(23), &crate::Budget::unlimited());
    for _ in 0..1000 {
        let problem = random_problem(random, false);
        let flat = Flat::of(&problem, Wanted::default(), budget).unwrap();
        let mut solver = Solver::new(&flat, Purpose::Search, budget).unwrap();
        if solver.settle(budget).unwrap() {
            let open: Vec<usize> = (0..problem.variables())
                .filter(|&var| !solver.variable(var).is_fixed(solver.store()))
                .collect();
            let rules: Vec<_> = problem.rules().iter().collect();
            assert_eq!(
                elimination::count(&problem, &open, &rules, &solver, budget),
                Ok(Some(problem_solutions(&problem).len().into()))
            );
        }
    }
}

#[test]
fn trees_components_and_wide_domains_are_counted_without_listing() {
    let count = |text: &str| counted(&text.parse().unwrap(), &Options::default());
    assert_eq!(
        count("var x[1..100] in 1..3\nx[i] != x[i div 2] for i in 2..100"),
        (3u128 << 99).to_string()
    );
    assert_eq!(
        count("var x[1..30], y[1..30] in 1..3\nx[i] < y[i] for i in 1..30"),
        3u128.pow(30).to_string()
    );
    assert_eq!(count("var x, y in 1..1000000000\nx != 7"), "999999999000000000");
    assert_eq!(count("var x, y in 1..1000000000000\nx < y\ny < x"), "0");
    assert_eq!(count("var x, y in 1..20000\nx < y"), "199990000");
}

#[test]
fn the_parts_add_up_for_every_number_of_them() {
    let queens = "var q[1..8] in 1..8\nall_different(q)\nall_different(q[i] + i for i in 1..8)\nall_different(q[i] - i for i in 1..8)";
    let random = &mut Random::new(24);
    for parts in 1..=20 {
        let mut problems: Vec<Csp> =
            vec![queens.parse().unwrap(), crate::testing::random_cnf(random).into()];
        problems.extend((0..5).map(|_| Csp::from(random_problem(random, true))));
        for csp in &problems {
            let counts: Vec<u64> =
                (1..=parts).map(|k| counted(csp, &part(k, parts)).parse().unwrap()).collect();
            assert_eq!(counts.iter().sum::<u64>().to_string(), counted(csp, &Options::default()));
            let k = 1 + random.below(parts);
            assert_eq!(
                solve(csp, &part(k, parts)).unwrap().solution().is_some(),
                counts[k - 1] > 0
            );
        }
    }
}

#[test]
fn each_solution_is_in_one_part_and_the_best_of_the_parts_is_the_optimum() {
    let (random, mut beaten) = (&mut Random::new(28), 0);
    for _ in 0..400 {
        let (problem, parts) = (random_problem(random, true), 2 + random.below(5));
        let (expected, csp) = (problem_solutions(&problem), Csp::from(problem.clone()));
        let sign = if problem.sense() == Some(Sense::Maximize) { -1 } else { 1 };
        let cost = |values: &Vec<i64>| Some(sign * problem.score(values)?);
        let known = expected.get(random.below(expected.len().max(1))).and_then(cost);
        let mut all = Vec::new();
        for k in 1..=parts {
            let (options, mut listed) = (part(k, parts).seed(random.bits()), Vec::new());
            let each = |solution: &Verified| {
                listed.push(solution.values().unwrap().1.to_vec());
                ControlFlow::Continue(())
            };
            solve_all(&csp, &options, each).unwrap();
            assert_eq!(counted(&csp, &options), listed.len().to_string());
            let best = listed.iter().filter_map(cost).min();
            let optimum = |options: Options| {
                let outcome = solve(&csp, &options.check(true)).unwrap();
                assert!(outcome.is_complete());
                outcome.objective().map(|objective| sign * objective)
            };
            assert_eq!(optimum(options.clone()), best);
            if let Some(known) = known {
                let better = best.filter(|&best| best < known);
                assert_eq!(optimum(options.better_than(sign * known)), better, "{problem:?}");
                beaten += usize::from(better.is_some());
            }
            all.extend(listed);
        }
        all.sort_unstable();
        assert_eq!(all, expected);
    }
    assert!(beaten > 30, "{beaten}");
}
