use strum::VariantArray;

use super::compile::compile;
use super::scores::Scores;
use super::{Algorithm, Event, Search, Settings, State};
use crate::base::Random;
use crate::problem::model::{
    Comparison, Declaration, Expr, Global, Kind, Problem, Rule, Sense, Set,
};
use crate::testing::{problem_solutions, random_problem};

fn cost(problem: &Problem, values: &[i64]) -> Option<i64> {
    let sign = if problem.sense() == Some(Sense::Maximize) { -1 } else { 1 };
    problem.score(values).map(|score| sign * score)
}

fn limited(algorithm: Algorithm, steps: u64) -> Settings {
    Settings { step_limit: Some(steps), ..Settings::new(algorithm) }
}

fn integers(count: i64, high: i64, rules: impl IntoIterator<Item = Expr>) -> Problem {
    let mut problem = Problem::default();
    let dimensions = vec![(Set::Range(1, count), Kind::Integer)];
    problem.declare(Declaration::new("x", dimensions, Set::Range(1, high), Kind::Integer)).unwrap();
    rules.into_iter().for_each(|rule| problem.add_rule(Rule::new(rule, 1, "rule")).unwrap());
    problem
}

fn queens(n: i64) -> Problem {
    let line = |slope: i64| {
        let item = |row: i64| match (slope, Expr::Var(row as usize)) {
            (0, queen) => queen,
            (_, queen) => Expr::sum([(1, queen), (slope, Expr::integer(row))]).unwrap(),
        };
        Global::AllDifferent((0..n).map(item).collect()).into()
    };
    integers(n, n, [0, 1, -1].map(line))
}

fn magic(n: usize) -> Problem {
    let lines = (0..n).flat_map(|i| [(i * n, 1), (i, n)]).chain([(0, n + 1), (n - 1, n - 1)]);
    let sums = lines.map(|(first, stride)| {
        let sum = Expr::sum((0..n).map(|i| (1, Expr::Var(first + i * stride)))).unwrap();
        sum.compare(Comparison::Equal, Expr::integer((n * (n * n + 1) / 2) as i64))
    });
    let distinct = Global::AllDifferent((0..n * n).map(Expr::Var).collect()).into();
    integers((n * n) as i64, (n * n) as i64, sums.chain([distinct]))
}

fn assert_solves(problem: &Problem, settings: Settings) {
    let mut search = Search::new(problem, settings, 1);
    assert_eq!(search.run(u64::MAX), State::Solved, "{settings:?} on {problem:?}");
    assert!(problem.is_solved_by(search.values()));
}

#[test]
fn scores_match_a_fresh_computation_and_the_evaluator() {
    let mut random = Random::new(1);
    for seed in 0..7000 {
        let problem = random_problem(&mut random, seed % 2 == 0);
        let (graph, algorithm) = (compile(&problem), Algorithm::VARIANTS[seed % 7]);
        let mut search = Search::new(&problem, limited(algorithm, 15), seed as u64);
        let mut state = State::Searching;
        while state == State::Searching {
            state = search.step(&mut |_| {});
            if state == State::GaveUp {
                break;
            }
            let values = search.values();
            assert_eq!(search.scores.values, Scores::new(&graph, values).values);
            let is_broken =
                |(_, rule): &(usize, &Rule)| rule.weight.is_none() && !rule.expr.holds(values);
            let broken: Vec<_> =
                problem.rules().iter().enumerate().filter(is_broken).map(|it| it.0).collect();
            let mut violated: Vec<_> = search.violated().collect();
            violated.sort_unstable();
            assert_eq!((search.conflicts(), violated), (broken.len(), broken), "{problem:?}");
            assert_eq!(search.cost(), cost(&problem, values));
            assert_eq!(state == State::Solved, problem.is_solved_by(values));
        }
    }
}

#[test]
fn each_algorithm_reaches_the_optimum_of_small_problems() {
    let mut random = Random::new(2);
    for seed in 0..1400 {
        let problem = random_problem(&mut random, seed % 2 == 0);
        let best = problem_solutions(&problem).iter().map(|values| cost(&problem, values)).min();
        let steps = if best.is_some() { 200_000 } else { 100 };
        let mut search = Search::new(&problem, limited(Algorithm::VARIANTS[seed % 7], steps), 3);
        let mut found = None;
        while search.run(u64::MAX) == State::Solved {
            assert!(problem.is_solved_by(search.values()));
            found = Some(search.cost());
            match search.cost() {
                Some(cost) if found != best => search.demand_cost_below(cost),
                _ => break,
            }
        }
        assert_eq!(found, best, "{seed}: {problem:?}");
    }
}

#[test]
fn a_seed_or_a_clone_repeats_exactly() {
    let events = |mut search: Search| {
        let mut events = Vec::new();
        while search.step(&mut |event| events.push(event)) == State::Searching {}
        events
    };
    for &algorithm in Algorithm::VARIANTS {
        let new = |seed| Search::new(&magic(4), limited(algorithm, 200), seed);
        let (all, mut paused) = (events(new(1)), new(1));
        paused.step(&mut |event| assert!(matches!(event, Event::Start { .. })));
        assert_eq!(events(paused.clone()), all[1..]);
        assert_ne!(events(new(2)), all);
    }
}

#[test]
fn a_problem_without_variables_ends_at_once() {
    for &algorithm in Algorithm::VARIANTS {
        let run = |holds| {
            Search::new(&integers(0, 1, [Expr::boolean(holds)]), Settings::new(algorithm), 1)
                .run(1000)
        };
        assert_eq!((run(true), run(false)), (State::Solved, State::GaveUp));
    }
}

#[test]
fn auto_jumps_across_a_billion_values() {
    let sum = Expr::sum([(3, Expr::Var(0)), (1, Expr::Var(1))]).unwrap();
    let rules = [
        sum.compare(Comparison::Equal, Expr::integer(1_234_567_891)),
        Expr::Var(2).compare(Comparison::Equal, Expr::Var(1)),
    ];
    assert_solves(&integers(3, 1_000_000_000, rules), limited(Algorithm::Weighting, 1000));
}

#[test]
fn auto_solves_permutations_in_few_steps() {
    for n in [4, 6, 8, 30, 1000, 20_000] {
        assert_solves(&queens(n), limited(Algorithm::Weighting, 10_000));
    }
    for n in 3..=8 {
        assert_solves(&magic(n), limited(Algorithm::Weighting, 100_000));
    }
}

/// Five people over some weeks, on days (1), on nights (2) or off (3), with the same wishes each week.
fn roster(weeks: usize) -> Problem {
    use Comparison::*;
    let days = 7 * weeks;
    let is = |person: usize, day: usize, shift| {
        Expr::Var(person * days + day).compare(Equal, Expr::integer(shift))
    };
    let count = |items: Vec<Expr>, comparison, bound| {
        Expr::sum(items.into_iter().map(|item| (1, item)))
            .unwrap()
            .compare(comparison, Expr::integer(bound))
    };
    let (mut rules, mut wishes) = (Vec::new(), Vec::new());
    for day in 0..days {
        let on = |shift| (0..5).map(|person| is(person, day, shift)).collect();
        rules.extend([count(on(1), Equal, 2), count(on(2), Equal, 1)]);
        wishes.extend((0..4).map(|person| (2, is(person, day, 2).negated())));
        wishes.extend((day % 7 < 3).then(|| (1, is(4, day, 3))));
    }
    for person in 0..5 {
        let rests =
            |day| Expr::Or([is(person, day - 1, 2).negated(), is(person, day, 1).negated()].into());
        rules.extend((1..days).map(rests));
        for monday in (0..days).step_by(7) {
            let works = || (monday..monday + 7).map(|day| is(person, day, 3).negated()).collect();
            rules.extend([count(works(), GreaterOrEqual, 4), count(works(), LessOrEqual, 5)]);
            wishes.push((3, Expr::And([5, 6].map(|day| is(person, monday + day, 3)).into())));
        }
    }
    let mut problem = integers(5 * days as i64, 3, rules);
    for (weight, wish) in wishes {
        problem.add_rule(Rule { weight: Some(weight), ..Rule::new(wish, 1, "wish") }).unwrap();
    }
    problem
}

/// A random graph that has a colouring by construction.
fn colouring(nodes: usize, edges: usize, colours: usize) -> Problem {
    let mut random = Random::new(5);
    let pairs = std::iter::repeat_with(|| (random.below(nodes), random.below(nodes)));
    let differ = |(a, b)| Expr::Var(a).compare(Comparison::NotEqual, Expr::Var(b));
    integers(
        nodes as i64,
        colours as i64,
        pairs.filter(|(a, b)| a % colours != b % colours).take(edges).map(differ),
    )
}

#[test]
fn auto_colours_a_graph_and_fills_a_roster() {
    assert_solves(&colouring(300, 1500, 5), limited(Algorithm::Weighting, 100_000));
    assert_solves(&roster(4), limited(Algorithm::Weighting, 100_000));
    let problem = roster(1);
    let mut search = Search::new(&problem, limited(Algorithm::Weighting, 100_000), 1);
    search.demand_cost_below(15);
    assert_eq!(search.run(u64::MAX), State::Solved);
    assert_eq!(problem.score(search.values()), Some(14));
}
