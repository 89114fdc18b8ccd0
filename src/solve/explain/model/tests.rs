use crate::base::{Budget, Random};
use crate::problem::model::{Problem, Rule, Sense};
use crate::testing::{problem_assignments, problem_solutions, random_problem};
use crate::{Csp, Options, Status, explain};

/// A random problem with more rules than usual, of which the last may be one that is asked about.
fn crowded_problem(random: &mut Random) -> Problem {
    let optimises = random.coin();
    let mut problem = random_problem(random, optimises);
    let kinds = |problem: &Problem| -> Vec<_> {
        problem.declarations().iter().map(|declared| declared.kind).collect()
    };
    let (assignments, size) = (problem_assignments(&problem), 2 + random.below(10));
    while problem.rules().len() < size && !assignments.is_empty() {
        let other = random_problem(random, false);
        let rule = &other.rules()[0];
        if kinds(&other) == kinds(&problem) && assignments.iter().any(|a| rule.expr.holds(a)) {
            let is_asked = problem.rules().len() + 1 == size && random.below(3) > 0;
            let line = if is_asked { 0 } else { 10 + problem.rules().len() / 2 };
            problem.add_rule(Rule { line, ..rule.clone() }).unwrap();
        }
    }
    problem
}

#[test]
fn conflicts_repairs_and_prices_agree_with_brute_force() {
    let (mut random, mut larger_conflicts, mut larger_repairs, mut prices) =
        (Random::new(6), 0, 0, 0);
    for _ in 0..3000 {
        let problem = crowded_problem(&mut random);
        let rules = problem.rules();
        let found = explain(&problem.clone().into(), &Options::default().threads(1)).unwrap();
        assert!(found.is_complete());
        assert_eq!(found.solution().is_none(), problem_solutions(&problem).is_empty());
        let only = |keep: &dyn Fn(usize) -> bool| {
            let kept = (0..rules.len()).filter(|&rule| keep(rule));
            problem.with_rules(kept.map(|rule| rules[rule].clone()).collect())
        };
        if let Some(price) = &found.price {
            let best = |problem: &Problem| {
                let solutions = problem_solutions(problem);
                let scores = solutions.iter().filter_map(|values| problem.score(values));
                if problem.sense() == Some(Sense::Maximize) { scores.max() } else { scores.min() }
            };
            assert_eq!(Some(price.with[0].steps), best(&problem));
            assert_eq!(Some(price.without[0].steps), best(&only(&|rule| !rules[rule].is_extra())));
            prices += usize::from(price.cost(0).steps > 0);
        }
        let Some(conflict) = found.conflict() else { continue };
        let can_hold = |keep: &dyn Fn(usize) -> bool, has_objective: bool| {
            let part = only(&|rule| rules[rule].is_extra() || keep(rule));
            !problem_solutions(&if has_objective { part } else { part.without_objective() })
                .is_empty()
        };
        let blamed = found.blames_objective;
        assert!(!can_hold(&|rule| conflict.contains(&rule), blamed));
        assert_eq!(can_hold(&|rule| conflict.contains(&rule), false), blamed);
        for &spared in conflict {
            assert!(rules[spared].weight.is_none() && !rules[spared].is_extra());
            assert!(can_hold(&|rule| rule != spared && conflict.contains(&rule), blamed));
        }
        let broken = |values: &Vec<i64>| {
            rules.iter().filter(|rule| rule.weight.is_none() && !rule.expr.holds(values)).count()
        };
        let fewest = problem_solutions(&only(&|r| rules[r].is_extra())).iter().map(broken).min();
        assert_eq!(found.repair().map(<[usize]>::len), fewest);
        if let Some(repair) = found.repair() {
            assert!(found.is_repair_smallest() && can_hold(&|r| !repair.contains(&r), true));
        }
        larger_conflicts += usize::from(conflict.len() > 1);
        larger_repairs += usize::from(fewest > Some(1));
    }
    let seen = [larger_conflicts, larger_repairs, prices];
    assert!(larger_conflicts > 50 && larger_repairs > 20 && prices > 0, "{seen:?}");
}

#[test]
fn a_stop_at_any_point_leaves_rules_that_collide() {
    let text = "var x[1..5] in 1..3\nx[a] != x[b] for a in 1..5, b in a + 1..5";
    let csp: Csp = text.parse().unwrap();
    let problem = csp.problem().unwrap();
    let mut unfinished = 0;
    for checks in 0..200 {
        let options = Options::default().threads(1).budget(Budget::unlimited().rationed(checks));
        let found = explain(&csp, &options).unwrap();
        assert_ne!(found.status(), Status::Satisfiable);
        if let Some(conflict) = found.conflict() {
            let rules = conflict.iter().map(|&rule| problem.rules()[rule].clone());
            assert!(problem_solutions(&problem.with_rules(rules.collect())).is_empty());
            assert!(!found.is_complete() || conflict.len() == 6);
            unfinished += usize::from(!found.is_complete());
        }
    }
    assert!(unfinished > 0);
}
