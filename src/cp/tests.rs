//! The search, watched and not, against brute force; and each propagator against a filter from scratch.

mod globals;

use super::compile::compile;
use super::space::Propagation;
use super::*;
use crate::base::{Budget, Random};
use crate::encode::flat::{Atom, Constraint, Flat, Linear, Operation, Task, Test, Wanted};
use crate::problem::model::{Problem, Ranges, Sense};
use crate::testing::{problem_assignments, problem_solutions, random_problem};

fn strategy(random: &mut Random) -> Strategy {
    use {ValueOrder as Value, VarOrder as Var};
    Strategy {
        var_order: [
            Var::FailureWeighted,
            Var::Input,
            Var::SmallestDomain,
            Var::Degree,
            Var::Random,
        ][random.below(5)],
        value_order: [
            Value::Auto,
            Value::Ascending,
            Value::Descending,
            Value::Halves,
            Value::LeastConstraining,
            Value::Random,
        ][random.below(6)],
        seed: random.bits(),
    }
}

fn all_solutions(mut search: Search) -> Vec<Vec<i64>> {
    let mut found = Vec::new();
    while search.run(u64::MAX) == State::Solved {
        found.push(search.solution());
    }
    found.sort_unstable();
    found
}

fn unwatched(problem: &Problem, cost: bool, strategy: Strategy) -> Search {
    let flat = Flat::of(problem, Wanted { cost, simple: false }, &Budget::unlimited()).unwrap();
    Search::new(&flat, strategy, &Budget::unlimited()).unwrap()
}

#[test]
fn every_method_finds_each_solution_once() {
    use Inference::*;
    let random = &mut Random::new(18);
    for round in 0..6000 {
        let problem = random_problem(random, false);
        let expected = problem_solutions(&problem);
        assert_eq!(
            all_solutions(unwatched(&problem, false, strategy(random))),
            expected,
            "{round} {problem:?}"
        );
        if round % 3 == 0 {
            let inference =
                [GenerateAndTest, Backtracking, ForwardChecking, ArcConsistency][random.below(4)];
            let watched =
                Search::watched(&problem, inference, strategy(random), &Budget::unlimited())
                    .unwrap();
            assert_eq!(all_solutions(watched), expected, "{round} {inference:?} {problem:?}");
        }
    }
}

#[test]
fn the_weaker_methods_take_all_different_as_its_pairs() {
    let text = "var q[1..8] in 1..8\nall_different(q)\nall_different(q[i] + i for i in 1..8)\nall_different(q[i] - i for i in 1..8)";
    let problem = crate::testing::model(text);
    for inference in [Inference::Backtracking, Inference::ForwardChecking] {
        let strategy = Strategy { var_order: VarOrder::Input, ..Strategy::default() };
        let mut search =
            Search::watched(&problem, inference, strategy, &Budget::unlimited()).unwrap();
        assert_eq!(search.run(u64::MAX), State::Solved);
        assert_eq!(search.solution(), [1, 5, 8, 6, 3, 7, 2, 4]);
        assert!(search.counts().nodes < 2000, "{:?}", search.counts());
    }
}

#[test]
fn branch_and_bound_reaches_the_optimum() {
    let random = &mut Random::new(19);
    for _ in 0..2000 {
        let problem = random_problem(random, true);
        let cost = |values: &[i64]| {
            problem.score(values).unwrap()
                * if problem.sense() == Some(Sense::Minimize) { 1 } else { -1 }
        };
        let (mut search, mut best) = (unwatched(&problem, true, strategy(random)), None);
        while search.run(u64::MAX) == State::Solved {
            assert!(
                problem.is_solved_by(&search.solution())
                    && best.is_none_or(|best| cost(&search.solution()) < best)
            );
            best = Some(cost(&search.solution()));
            search.demand_cost_below(cost(&search.solution()));
        }
        assert_eq!(best, problem_solutions(&problem).iter().map(|values| cost(values)).min());
    }
}

#[test]
fn watched_arcs_reach_generalised_arc_consistency() {
    let random = &mut Random::new(20);
    for _ in 0..1000 {
        let problem = random_problem(random, false);
        // Keep the rows whose every value has, for each rule, some row that satisfies it.
        let mut rows = problem_assignments(&problem);
        loop {
            let (before, old) = (rows.len(), rows.clone());
            for rule in problem.rules() {
                let good: Vec<&Vec<i64>> = old.iter().filter(|row| rule.expr.holds(row)).collect();
                rows.retain(|row| {
                    (0..row.len()).all(|var| good.iter().any(|other| other[var] == row[var]))
                });
            }
            if rows.len() == before {
                break;
            }
        }
        let mut search = Search::watched(
            &problem,
            Inference::ArcConsistency,
            Strategy::default(),
            &Budget::unlimited(),
        )
        .unwrap();
        while search.step(&mut ()) == State::Propagating {}
        assert_eq!(search.state() == State::Failed, rows.is_empty(), "{problem:?}");
        for var in (0..problem.variables()).filter(|_| !rows.is_empty()) {
            assert_eq!(
                search.store().ranges(var),
                rows.iter().map(|row| row[var]).collect(),
                "{problem:?}"
            );
        }
    }
}

/// What a propagator promises beyond being sound and deciding fixed variables.
#[derive(PartialEq)]
enum Strength {
    Sound,
    Bounds,
    Domain,
}

type Twin = Box<dyn Fn(&[i64]) -> bool>;

/// A constraint on variables 0 to 4, whose domains lie within `range`, and its definition.
fn case(
    kind: usize,
    random: &mut Random,
) -> (Constraint, std::ops::RangeInclusive<i64>, Strength, Twin) {
    let all: Vec<(usize, i64)> = (0..5).map(|var| (var, 0)).collect();
    let holds = Atom::new(4, Test::Above, 0);
    let apply = |operation, operands: &[usize]| Constraint::Apply(operation, operands.to_vec(), 2);
    let linear = |terms: &[(i64, usize)], test, condition| {
        Constraint::Linear(Linear { terms: terms.to_vec(), test, bound: 1 }, condition)
    };
    match kind {
        0 => {
            let items: Vec<(usize, i64)> =
                (0..5).map(|var| (var, random.below(2) as i64 * 70)).collect();
            let twin = items.clone();
            let differ = move |v: &[i64]| {
                (0..5).all(|i| (0..i).all(|j| v[i] + twin[i].1 != v[j] + twin[j].1))
            };
            (Constraint::AllDifferent(items), 0..=4, Strength::Domain, Box::new(differ))
        }
        1 => (
            Constraint::AllDifferent(all),
            0..=4,
            Strength::Domain,
            Box::new(|v| (0..5).all(|i| !v[..i].contains(&v[i]))),
        ),
        2 => {
            let rows: Vec<i64> = (0..4 * 150).map(|_| random.below(5) as i64).collect();
            let table = Constraint::Table { scope: vec![0, 1, 2, 3], rows: rows.clone().into() };
            (
                table,
                0..=4,
                Strength::Domain,
                Box::new(move |v| rows.chunks(4).any(|row| row == &v[..4])),
            )
        }
        3 => (
            Constraint::Element { index: 0, items: [1, 2, 3].into(), result: 4 },
            0..=2,
            Strength::Domain,
            Box::new(|v| v[v[0] as usize + 1] == v[4]),
        ),
        4 => (
            linear(&[(2, 0), (-3, 1), (1, 2)], Test::AtMost, Some(holds)),
            -2..=2,
            Strength::Domain,
            Box::new(|v| v[4] <= 0 || 2 * v[0] - 3 * v[1] + v[2] <= 1),
        ),
        5 => (
            linear(&[(1, 0), (-1, 1), (1, 2)], Test::Equal, None),
            -2..=2,
            Strength::Bounds,
            Box::new(|v| v[0] - v[1] + v[2] == 1),
        ),
        6 => (
            linear(&[(2, 0), (-3, 1)], Test::NotEqual, Some(holds)),
            -2..=2,
            Strength::Domain,
            Box::new(|v| v[4] <= 0 || 2 * v[0] - 3 * v[1] != 1),
        ),
        7 => (
            linear(&[(1, 0), (-1, 1)], Test::Equal, Some(holds)),
            -2..=2,
            Strength::Domain,
            Box::new(|v| v[4] <= 0 || v[0] == v[1] + 1),
        ),
        8 => (
            apply(Operation::Times, &[0, 1]),
            -2..=2,
            Strength::Sound,
            Box::new(|v| v[0] * v[1] == v[2]),
        ),
        9 => (
            apply(Operation::Abs, &[0]),
            -2..=2,
            Strength::Domain,
            Box::new(|v| v[0].abs() == v[2]),
        ),
        10 => (
            apply(Operation::Max, &[0, 1, 3]),
            -2..=2,
            Strength::Bounds,
            Box::new(|v| v[0].max(v[1]).max(v[3]) == v[2]),
        ),
        11 => (
            apply(Operation::Min, &[0, 1, 3]),
            -2..=2,
            Strength::Bounds,
            Box::new(|v| v[0].min(v[1]).min(v[3]) == v[2]),
        ),
        12 => (
            Constraint::Member(0, [-2, 0, 1].into_iter().collect(), holds),
            -2..=2,
            Strength::Domain,
            Box::new(|v| [-2, 0, 1].contains(&v[0]) == (v[4] > 0)),
        ),
        13 => {
            let atoms = vec![
                Atom::new(0, Test::Equal, 1),
                Atom::new(1, Test::NotEqual, 0),
                Atom::new(2, Test::AtMost, -1),
                holds,
            ];
            (
                Constraint::Clause(atoms),
                -2..=2,
                Strength::Domain,
                Box::new(|v| v[0] == 1 || v[1] != 0 || v[2] <= -1 || v[4] > 0),
            )
        }
        14 => {
            let is_circuit = |v: &[i64]| {
                std::iter::successors(Some(v[0]), |&node| Some(v[node as usize]))
                    .take(5)
                    .position(|node| node == 0)
                    == Some(4)
            };
            (Constraint::Circuit(all), 0..=4, Strength::Sound, Box::new(is_circuit))
        }
        15 => (
            Constraint::Inverse([all[..2].to_vec(), all[2..4].to_vec()]),
            0..=1,
            Strength::Sound,
            Box::new(|v| (0..2).all(|i| v[2 + v[i] as usize] == i as i64)),
        ),
        _ => {
            let tasks = (0..2)
                .map(|start| Task { start, duration: 2 + start, demand: 3 - start })
                .collect();
            let load = |v: &[i64], time| {
                (0..2)
                    .filter(|&i| (v[i]..v[i] + v[2 + i]).contains(&time))
                    .map(|i| v[3 - i])
                    .sum::<i64>()
            };
            (
                Constraint::Cumulative { tasks, capacity: 4 },
                0..=4,
                Strength::Sound,
                Box::new(move |v| (0..9).all(|time| load(v, time) <= v[4])),
            )
        }
    }
}

fn rows(domains: &[Ranges], twin: &Twin) -> Vec<Vec<i64>> {
    let extend = |rows: Vec<Vec<i64>>, domain: &Ranges| {
        rows.iter()
            .flat_map(|row| domain.iter().map(|value| [&row[..], &[value]].concat()))
            .collect()
    };
    domains.iter().fold(vec![Vec::new()], extend).into_iter().filter(|row| twin(row)).collect()
}

/// Removing values and backtracking at random also tests the state that propagators keep.
#[test]
fn each_propagator_matches_its_twin() {
    let random = &mut Random::new(21);
    for round in 0..17 * 12 {
        let (constraint, range, strength, twin) = case(round % 17, random);
        let flat = Flat {
            domains: vec![range.collect(); 5],
            own: 5,
            constraints: vec![constraint],
            ..Flat::default()
        };
        let mut space = compile(&flat, &Budget::unlimited()).unwrap();
        space.propagate(u64::MAX, true);
        for _ in 0..40 {
            space.push();
            for _ in 0..=random.below(3) {
                let var = random.below(5);
                let value = space
                    .store
                    .values(var)
                    .nth(random.below(space.store.size(var) as usize))
                    .unwrap();
                let _ = space.store.remove(var, value);
            }
            let domains = |store: &Store| (0..5).map(|var| store.ranges(var)).collect::<Vec<_>>();
            let solutions = rows(&domains(&space.store), &twin);
            let has_failed = matches!(space.propagate(u64::MAX, true), Propagation::Failed(_));
            assert!(!has_failed || solutions.is_empty(), "{flat:?}");
            if !has_failed {
                let left = domains(&space.store);
                assert_eq!(rows(&left, &twin), solutions, "{flat:?}");
                assert!(
                    !solutions.is_empty() || left.iter().any(|domain| domain.len() > 1),
                    "{flat:?}"
                );
                let hulls: Vec<Ranges> =
                    left.iter().map(|domain| domain.bounds().into_iter().collect()).collect();
                let supports =
                    if strength == Strength::Bounds { rows(&hulls, &twin) } else { solutions };
                for (var, domain) in left.iter().enumerate().filter(|_| strength != Strength::Sound)
                {
                    let supported: Ranges = supports.iter().map(|row| row[var]).collect();
                    assert!(
                        supported == *domain
                            || strength == Strength::Bounds
                                && supported.bounds() == domain.bounds(),
                        "{var} {left:?} {flat:?}"
                    );
                }
            }
            (0..if has_failed { space.store.depth().min(1 + random.below(4)) } else { 0 })
                .for_each(|_| space.pop());
        }
    }
}
