//! Goals in order, optimal and distinct solutions, and replanning, against brute force.

use std::collections::BTreeSet;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::Duration;

use super::threshold;
use crate::base::{Budget, Random};
use crate::format::solution::{Plan, Proposal};
use crate::problem::model::{Expr, Objective, Problem, Sense, Sort, Unit};
use crate::solve::replan::{Changes, Replan};
use crate::solve::{Engine, Options, Outcome, Status, count, explain, solve, solve_all};
use crate::testing::{problem_assignments, problem_solutions, random_problem, text};
use crate::{Csp, Verified};

/// With one or two later goals, of which some can be undefined.
fn ranked(random: &mut Random) -> Problem {
    let mut problem = random_problem(random, true);
    if problem.objective().is_none() {
        problem.set_objective(Objective::new(Sense::Minimize, Expr::integer(0), 9)).unwrap();
    }
    for _ in 0..1 + random.below(2) {
        let pair = Box::new([0; 2].map(|_| Expr::Var(random.below(2))));
        let expr = match random.below(4) {
            0 => Expr::Div(pair),
            1 => Expr::Times(pair),
            _ => Expr::sum(pair.map(|var| (random.below(5) as i64 - 2, var))).unwrap(),
        };
        let sense = if random.coin() { Sense::Minimize } else { Sense::Maximize };
        problem.add_goal(Objective::new(sense, expr, 9)).unwrap();
    }
    problem
}

fn options(round: usize) -> Options {
    let engine = [Engine::Auto, Engine::Auto, Engine::Cp, Engine::Sat][round % 4];
    Options::default().threads(1 + usize::from(round % 4 == 1)).engine(engine)
}

fn values(solution: &Verified) -> Vec<i64> {
    solution.values().unwrap().1.to_vec()
}

fn best(outcome: &Outcome) -> Option<Vec<i64>> {
    outcome.solution().map(values)
}

fn listed(csp: &Csp, options: &Options) -> Vec<Vec<i64>> {
    let mut found = Vec::new();
    let outcome = solve_all(csp, options, |solution| {
        found.push(values(solution));
        ControlFlow::Continue(())
    });
    assert!(outcome.unwrap().is_complete());
    found
}

#[test]
fn each_goal_is_optimised_and_certified_in_its_turn() {
    let (random, mut solved) = (&mut Random::new(170), 0);
    for round in 0..1200 {
        let problem = ranked(random);
        let least = problem_solutions(&problem).iter().map(|it| problem.costs(it)).min();
        let check = round % 3 == 0;
        let outcome = solve(&problem.clone().into(), &options(round).check(check)).unwrap();
        assert_eq!(best(&outcome).map(|it| problem.costs(&it)), least, "{}", text(&problem));
        assert!(outcome.is_complete() && outcome.is_certified() == check);
        let Some(best) = best(&outcome) else { continue };
        let (goals, scores) = (outcome.goals(), problem.scores(&best));
        assert_eq!(goals.len(), 1 + problem.later_goals().len());
        assert!(goals.iter().map(|goal| goal.value()).eq(scores.iter().map(|it| it.steps)));
        assert!(goals.iter().all(|goal| goal.is_proved() && goal.is_certified() == check));
        assert_eq!((outcome.status(), outcome.bound()), (Status::Optimum, problem.score(&best)));
        solved += 1;
    }
    assert!(solved > 300, "{solved}");
}

#[test]
fn a_search_that_is_cut_short_claims_only_what_is_true() {
    let (random, mut cut) = (&mut Random::new(171), 0);
    for _ in 0..1500 {
        let problem = ranked(random);
        let budget = Budget::unlimited().rationed(random.below(60) as u64);
        let outcome = solve(&problem.clone().into(), &options(0).budget(budget)).unwrap();
        let all = Vec::from_iter(problem_solutions(&problem).iter().map(|it| problem.costs(it)));
        let Some(costs) = best(&outcome).map(|it| problem.costs(&it)) else {
            assert!(all.is_empty() || outcome.status() == Status::Unknown);
            continue;
        };
        let senses =
            problem.sense().into_iter().chain(problem.later_goals().iter().map(|it| it.sense));
        for (rung, (goal, sense)) in outcome.goals().iter().zip(senses).enumerate() {
            let mut rivals = all.iter().filter(|it| (0..rung).all(|at| it[at] <= costs[at]));
            assert!(
                goal.bound().is_none_or(|bound| rivals.all(|it| it[rung] >= sense.sign() * bound))
            );
        }
        assert!(outcome.status() != Status::Optimum || all.iter().min() == Some(&costs));
        cut += usize::from(!outcome.is_complete());
    }
    assert!(cut > 20, "{cut}");
}

#[test]
fn a_goal_without_a_proof_makes_way_for_the_next() {
    let model = "var m[1..16] in 0..900\nvar y in 1..9\nincreasing(m)\nm[1] < m[2]\n\
        all_different(m[j] - m[i] for i in 1..16, j in i + 1..16)\nminimize m[16]";
    let mut problem = crate::testing::model(model).as_ref().clone();
    problem.add_goal(Objective::new(Sense::Maximize, Expr::Var(16), 9)).unwrap();
    let options = Options::default().threads(1).gap(0.99);
    let goals = solve(&problem.clone().into(), &options).unwrap().goals();
    assert!(!goals[0].is_proved() && goals[1].bound() == Some(9));
    // However slow the machine, the first goal has no proof by then.
    let timed = Options::default().threads(1).budget(Budget::with_timeout(Duration::from_secs(1)));
    assert_ne!(solve(&problem.into(), &timed).unwrap().status(), Status::Optimum);
    assert!(timed.budget.is_spent(), "time that the second goal does not need goes to the first");
}

#[test]
fn parts_and_a_cutoff_keep_the_order_of_the_goals() {
    let random = &mut Random::new(172);
    for _ in 0..200 {
        let problem = ranked(random);
        let (csp, solutions) = (problem.clone().into(), problem_solutions(&problem));
        let found =
            |options: Options| best(&solve(&csp, &options).unwrap()).map(|it| problem.costs(&it));
        let least = solutions.iter().map(|it| problem.costs(it)).min();
        assert_eq!(
            (1..=3).filter_map(|part| found(options(0).part(part, 3).unwrap())).min(),
            least
        );
        let (sign, Some(least)) = (problem.sense().unwrap().sign(), least) else { continue };
        assert_eq!(found(options(0).better_than(sign * least[0])), None);
        assert_eq!(found(options(0).better_than(sign * (least[0] + 1))), Some(least));
    }
}

#[test]
fn optimal_and_distinct_solutions_are_each_listed_and_counted_once() {
    let (random, mut merged) = (&mut Random::new(173), 0);
    for round in 0..1500 {
        let problem = if random.coin() { ranked(random) } else { random_problem(random, true) };
        let (mut expected, is_optimal) = (problem_solutions(&problem), random.coin());
        let least = expected.iter().map(|it| problem.costs(it)).min();
        expected.retain(|it| !is_optimal || Some(problem.costs(it)) == least);
        let chosen = Vec::from_iter((0..problem.variables()).filter(|_| random.coin()));
        let names = chosen.iter().map(|&var| problem.name(var));
        let options = names.fold(options(round).optimal_only(is_optimal), Options::distinct);
        let part = |values: &Vec<i64>| match chosen.is_empty() {
            true => values.clone(),
            false => chosen.iter().map(|&var| values[var]).collect(),
        };
        let (csp, parts) = (problem.clone().into(), BTreeSet::from_iter(expected.iter().map(part)));
        let found = listed(&csp, &options);
        assert!(found.iter().all(|values| expected.contains(values)));
        assert_eq!(found.len(), parts.len(), "{chosen:?} {}", text(&problem));
        assert_eq!(BTreeSet::from_iter(found.iter().map(part)), parts);
        let (total, limit) = (parts.len() as u64, 1 + random.below(6) as u64);
        assert_eq!(count(&csp, &options).unwrap().to_u64(), Some(total));
        let limited = count(&csp, &options.limit(limit)).unwrap();
        assert_eq!((limited.at_least(), limited.is_exact()), (total.min(limit), total < limit));
        merged += usize::from(parts.len() < expected.len());
    }
    assert!(merged > 100, "{merged}");
}

#[test]
fn distinct_solutions_survive_the_learning_search() {
    let csp: Csp = "var q[1..9] in 1..9\nall_different(q)\nall_different(q[i] + i for i in 1..9)\n\
        all_different(q[i] - i for i in 1..9)"
        .parse()
        .unwrap();
    let ends = |values: &Vec<i64>| [values[4], values[7], values[8]];
    let expected = BTreeSet::from_iter(listed(&csp, &options(0)).iter().map(ends));
    let found = listed(&csp, &options(0).distinct("q[5], q[8..]"));
    assert_eq!(
        (found.len(), BTreeSet::from_iter(found.iter().map(ends))),
        (expected.len(), expected)
    );
}

#[test]
fn a_high_limit_does_not_list_what_can_be_multiplied() {
    let csp: Csp = "var x[1..15] in 1..10".parse().unwrap();
    let limited = |limit| count(&csp, &options(0).limit(limit)).unwrap();
    assert_eq!(limited(10u64.pow(14)).at_least(), 10u64.pow(14));
    assert_eq!(limited(10u64.pow(16)).to_u64(), Some(10u64.pow(15)));
}

#[test]
fn replanning_changes_the_fewest_values_and_keeps_what_it_is_told_to() {
    let (random, mut changed) = (&mut Random::new(174), 0);
    for round in 0..1500 {
        let problem =
            if random.coin() { ranked(random) } else { random_problem(random, round % 3 > 0) };
        let assignments = problem_assignments(&problem);
        if assignments.is_empty() {
            continue;
        }
        let old = assignments[random.below(assignments.len())].clone();
        let is_given = Vec::from_iter((0..old.len()).map(|var| var == 0 || random.below(4) > 0));
        let proposal =
            Proposal { values: old.clone(), is_given: is_given.clone(), strays: Vec::new() };
        let keep = Vec::from_iter(random.coin().then(|| problem.name(0)));
        let place = [Changes::First, Changes::Last, Changes::Free][random.below(3)];
        let replan = Arc::new(Replan::new(&problem, &Plan::from(proposal), &keep, place).unwrap());
        let distance =
            |new: &[i64]| (0..old.len()).filter(|&it| is_given[it] && old[it] != new[it]).count();
        let rank = |new: &Vec<i64>| match (place, vec![distance(new) as i64], problem.costs(new)) {
            (Changes::First, changes, own) => [changes, own].concat(),
            (Changes::Last, changes, own) => [own, changes].concat(),
            (Changes::Free, _, own) => own,
        };
        let mut allowed = problem_solutions(&problem);
        allowed.retain(|new| keep.is_empty() || new[0] == old[0]);
        let options =
            Options { replan: Some(replan.clone()), ..options(round).check(round % 5 == 0) };
        let outcome = solve(&problem.clone().into(), &options).unwrap();
        assert!(outcome.is_complete());
        assert_eq!(
            best(&outcome).as_ref().map(rank),
            allowed.iter().map(rank).min(),
            "{}",
            text(&problem)
        );
        let Some(new) = best(&outcome) else { continue };
        assert!(allowed.contains(&new));
        assert_eq!(replan.changed(&problem, &new).len(), distance(&new));
        changed += usize::from(distance(&new) > 0);
    }
    assert!(changed > 100, "{changed}");
}

#[test]
fn the_price_of_a_rule_covers_every_goal() {
    let (random, mut later) = (&mut Random::new(175), 0);
    for _ in 0..400 {
        let free = ranked(random);
        let solutions = problem_solutions(&free);
        let Some(wanted) = solutions.last().map(|values| values[0]) else { continue };
        let (mut problem, equal) = (free.clone(), crate::problem::model::Comparison::Equal);
        let rule = Expr::Var(0).compare(equal, Expr::integer(wanted));
        problem.add_rule(crate::problem::model::Rule::new(rule, 0, "asked")).unwrap();
        let scores =
            |all: Vec<Vec<i64>>| free.scores(all.iter().min_by_key(|it| free.costs(it)).unwrap());
        let expected = (scores(problem_solutions(&problem)), scores(solutions));
        let price = explain(&problem.into(), &options(0)).unwrap().price.unwrap();
        later += usize::from(price.deciding_goal() > 0);
        assert!(price.is_proved);
        assert_eq!((price.with, price.without), expected);
    }
    assert!(later > 10, "{later}");
}

#[test]
fn a_threshold_between_two_steps_admits_the_same_solutions() {
    let quarter = Unit::whole(Sort::Duration, 900);
    let steps = |text, sense, may_tie| threshold(text, quarter, sense, may_tie);
    assert_eq!(steps("1 h 30 min", Sense::Minimize, false), Ok(6));
    for (sense, reach, beat) in [(Sense::Minimize, 1, 2), (Sense::Maximize, 2, 1)] {
        assert_eq!(
            (steps("20 min", sense, true), steps("20 min", sense, false)),
            (Ok(reach), Ok(beat))
        );
    }
    assert_eq!(steps("-20 min", Sense::Minimize, true), Ok(-2));
    assert_eq!(
        steps("90", Sense::Minimize, true).unwrap_err(),
        "the first goal is a duration, such as 25 h"
    );
}
