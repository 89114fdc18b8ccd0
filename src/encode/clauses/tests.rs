use std::ops::ControlFlow;

use super::*;
use crate::base::Random;
use crate::encode::flat::Test;
use crate::problem::legend::Legend;
use crate::problem::model::{Comparison, Declaration, Expr, Global, Rule, Set};
use crate::sat::{cdcl, enumerate};
use crate::testing::{problem_solutions, random_problem};

const STYLES: [Style; 4] = [
    ROOMY,
    Style { most_values: 2, most_pairs: 0 },
    Style { most_values: 4, most_pairs: 32 },
    Style { most_values: 2048, most_pairs: 0 },
];

fn encode(problem: &Problem, style: Style) -> Encoding {
    let budget = Budget::unlimited();
    let flat = Flat::of(problem, Wanted { simple: true, cost: false }, &budget).unwrap();
    Encoding::in_styles(&flat, [style; 2], u64::MAX, &budget).unwrap()
}

fn each_solution(encoding: &Encoding, mut each: impl FnMut(&Assignment)) {
    let mut visit = |assignment: &Assignment| {
        each(assignment);
        ControlFlow::Continue(())
    };
    enumerate(encoding.cnf(), &Budget::unlimited(), &mut visit).unwrap();
}

fn solutions(encoding: &Encoding) -> Vec<Vec<i64>> {
    let mut found = Vec::new();
    each_solution(encoding, |assignment| found.push(encoding.decode(assignment)));
    found.sort_unstable();
    found
}

fn problem(domains: &[(i64, i64)], rules: impl IntoIterator<Item = Expr>) -> Problem {
    let mut problem = Problem::default();
    for (index, &(low, high)) in domains.iter().enumerate() {
        let (name, domain) = (format!("x{index}"), Set::Range(low, high));
        problem.declare(Declaration::new(name, Vec::new(), domain, Kind::Integer)).unwrap();
    }
    for (expr, line) in rules.into_iter().zip(1..) {
        problem.add_rule(Rule::new(expr, line, format!("rule {line}"))).unwrap();
    }
    problem
}

fn is(expr: Expr, value: i64) -> Expr {
    expr.compare(Comparison::Equal, Expr::integer(value))
}

#[test]
fn solutions_decode_one_to_one_in_every_style() {
    let (mut random, mut solvable) = (Random::new(51), 0);
    for round in 0..3000 {
        let problem = random_problem(&mut random, round % 5 == 0);
        let expected = problem_solutions(&problem);
        solvable += usize::from(!expected.is_empty());
        for style in [ROOMY, STYLES[1 + round % 3]] {
            assert_eq!(solutions(&encode(&problem, style)), expected, "{style:?} {problem:?}");
        }
    }
    assert!(solvable > 1000);
}

#[test]
fn long_sums_keep_their_solutions() {
    let mut random = Random::new(52);
    for round in 0..400 {
        let domains: Vec<_> = (0..6).map(|_| (-1, random.below(3) as i64)).collect();
        let terms = (0..6).map(|var| (random.below(9) as i64 - 4, Expr::Var(var)));
        let sum = Expr::sum(terms).unwrap();
        let comparison = [Comparison::Equal, Comparison::NotEqual, Comparison::Less][round % 3];
        let rule = sum.compare(comparison, Expr::integer(random.below(21) as i64 - 10));
        let problem = problem(&domains, [rule]);
        assert_eq!(solutions(&encode(&problem, STYLES[round % 4])), problem_solutions(&problem));
    }
}

#[test]
fn a_circuit_has_every_tour_once() {
    for (size, tours) in [(2, 1), (4, 6), (5, 24), (7, 720), (8, 5040)] {
        let next = (0..size as usize).map(Expr::Var).collect();
        let rule = Global::Circuit { next, nodes: Set::Range(1, size), may_skip: false };
        let problem = problem(&vec![(1, size); size as usize], [rule.into()]);
        let found = solutions(&encode(&problem, ROOMY));
        assert!(found.iter().all(|values| problem.is_solved_by(values)));
        assert_eq!(found.len(), tours);
    }
}

#[test]
fn the_legend_and_late_literals_agree_with_the_values() {
    let mut random = Random::new(53);
    for round in 0..400 {
        let problem = random_problem(&mut random, false);
        let mut encoding = encode(&problem, STYLES[round % 4]);
        let comments = encoding.legend(&problem);
        let atom =
            Atom::new(0, [Test::Equal, Test::Above][random.below(2)], random.below(3) as i64);
        let (lit, legend) = (encoding.lit(atom), Legend::of(&comments));
        each_solution(&encoding, |assignment| {
            let values = encoding.decode(assignment);
            assert_eq!(assignment.is_true(lit), atom.ranges().contains(values[0]));
            let shown = |var| problem.show_value(values[var], problem.declaration(var).kind);
            let lines = (0..values.len()).map(|var| format!("c x{var} = {}\n", shown(var)));
            let mut text = Vec::new();
            legend.write(assignment, &mut text).unwrap();
            assert_eq!(String::from_utf8(text).unwrap(), lines.collect::<String>());
        });
    }
}

#[test]
fn wide_arithmetic_is_small() {
    let pair = || Box::new([Expr::Var(0), Expr::Var(1)]);
    let most = limits::MAGNITUDE as i64;
    for (problem, most_literals) in [
        (problem(&[(2, 10_000); 2], [is(Expr::Times(pair()), 101 * 103)]), 30_000),
        (problem(&[(1, 1_000_000_000), (7, 7)], [is(Expr::Mod(pair()), 3)]), 30_000),
        (problem(&[(-most, most), (-3, -3)], [is(Expr::Div(pair()), most / 4)]), 60_000),
    ] {
        let encoding = encode(&problem, ROOMY);
        assert!(encoding.cnf().literals().len() < most_literals);
        let found = cdcl::solve(encoding.cnf(), &Budget::unlimited()).unwrap().unwrap();
        assert!(problem.is_solved_by(&encoding.decode(&found)));
    }
}

#[test]
fn a_huge_rule_is_refused_by_name() {
    let all = Global::AllDifferent((0..20_000).map(Expr::Var).collect());
    let problem = problem(&[(1, 20_000); 20_000], [is(Expr::Var(0), 1), all.into()]);
    let message = problem_to_cnf(&problem).unwrap_err().to_string();
    assert!(message.contains("100,000,000") && message.contains("on line 2"), "{message}");
}
