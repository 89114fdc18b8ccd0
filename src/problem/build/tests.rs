use std::ops::ControlFlow;

use super::*;
use crate::{Engine, Format, Options, Verified, count, explain, solve, solve_all};

/// A condition on three integers and a Boolean, and its meaning in plain Rust.
type Case = (fn([Int; 3], Bool) -> Condition, fn([i64; 3], bool) -> bool);

const CASES: [Case; 19] = [
    (|[x, y, z], _| (2 * x - y + 1).equals(-z), |[x, y, z], _| 2 * x - y + 1 == -z),
    (|[x, y, z], _| (3 - x * y).less_than((z - 1) * 2), |[x, y, z], _| 3 - x * y < (z - 1) * 2),
    (|[x, y, _], p| (x + p - x).at_least(y.abs()), |[_, y, _], p| i64::from(p) >= y.abs()),
    (|[x, ..], p| Term::from(p).differs_from(x), |[x, ..], p| i64::from(p) != x),
    (|[x, y, _], p| x.greater_than(y).iff(p), |[x, y, _], p| (x > y) == p),
    (
        |[x, y, _], p| p.implies(x.is_in([2, -1]) & !y.is_in([])),
        |[x, ..], p| !p || x == 2 || x == -1,
    ),
    (|[x, ..], p| !p | x.at_most(0), |[x, ..], p| !p || x <= 0),
    (
        |all, _| Term::max(all).equals(Term::min(all) + 1),
        |all, _| all.iter().max().unwrap() - all.iter().min().unwrap() == 1,
    ),
    (
        |all, _| all.iter().map(|it| it.equals(1)).sum::<Term>().equals(2),
        |all, _| all.iter().filter(|&&it| it == 1).count() == 2,
    ),
    (
        |[x, y, z], _| !Term::element([y, z], x).equals(1),
        |[x, y, z], _| !(x == 0 && y == 1 || x == 1 && z == 1),
    ),
    (
        |[x, y, _], _| Term::element([2, 0, 1], x).equals(y),
        |[x, y, _], _| x >= 0 && (x + 2) % 3 == y,
    ),
    (
        |[x, y, z], _| Condition::all_different([x + 1, y.into(), -z]),
        |[x, y, z], _| x + 1 != y && y != -z && x + 1 != -z,
    ),
    (
        |[x, y, _], _| Condition::table([x, y], [[0, 1], [2, 2], [7, 0]]),
        |[x, y, _], _| [(0, 1), (2, 2)].contains(&(x, y)),
    ),
    (|[x, ..], p| Condition::table([x], [[0]; 0]) | p, |_, p| p),
    (|all, _| Condition::circuit(all), |all, _| all == [1, 2, 0] || all == [2, 0, 1]),
    (|[x, y, _], _| Condition::no_overlap([(x, 2), (y, 1)]), |[x, y, _], _| x + 2 <= y || y < x),
    (
        |[x, y, z], _| Condition::cumulative([(x, 1, 1), (y, 1, 1)], z),
        |[x, y, z], _| z > i64::from(x == y),
    ),
    (|_, p| Condition::all([p; 0]) & !Condition::any([p; 0]), |_, _| true),
    (
        |[x, ..], p| {
            Condition::all_different([x; 0])
                & Condition::circuit([x; 0])
                & Condition::no_overlap([(x, x); 0])
                & p
        },
        |_, p| p,
    ),
];

#[test]
fn each_expression_means_what_it_says_and_is_written_so() {
    for (state, holds) in CASES {
        let mut builder = Builder::new();
        let numbers: [Int; 3] = builder.integers("n", 3, -1..=2).unwrap().try_into().unwrap();
        let flag = builder.boolean("a flag").unwrap();
        builder.require(state(numbers, flag)).unwrap();
        let csp = builder.build();
        let all =
            (0..128).map(|bits: i64| ([5, 3, 1].map(|at| (bits >> at & 3) - 1), bits % 2 == 1));
        let expected: Vec<_> = all.filter(|&(values, flag)| holds(values, flag)).collect();
        for engine in [Engine::Cp, Engine::Sat] {
            let mut found = Vec::new();
            let note = |it: &Verified| {
                found
                    .push((numbers.map(|var| it.integer(var).unwrap()), it.boolean(flag).unwrap()));
                ControlFlow::Continue(())
            };
            solve_all(&csp, &Options::default().engine(engine).threads(1), note).unwrap();
            found.sort_unstable();
            assert_eq!(found, expected, "{}", csp.describe(0));
        }
        for format in [Format::Model, Format::Cspif, Format::Cnf, Format::Rank3] {
            let mut text = Vec::new();
            let has_pairs =
                format == Format::Cspif && csp.describe(0).starts_with("all_different(n[");
            assert_eq!(csp.write(format, &mut text).unwrap().len(), usize::from(has_pairs));
            let text = String::from_utf8(text).unwrap();
            let copy: Csp = text.parse().unwrap_or_else(|fault| panic!("{text}\n{fault}"));
            let number = count(&copy, &Options::default().threads(1)).unwrap().to_u64();
            assert_eq!(number, Some(expected.len() as u64), "{text}");
        }
    }
}

#[test]
fn misuse_is_an_error_and_changes_nothing() {
    let (mut builder, mut other) = (Builder::new(), Builder::new());
    let (x, stranger) = (builder.integer("x", 0..=9).unwrap(), other.integer("x", 0..=9).unwrap());
    let deep = (0..100_000).fold(Term::from(x), |term, _| term.abs());
    for (condition, cause) in [
        (stranger.equals(1), "another builder"),
        ((x + 0 * stranger).equals(1), "another builder"),
        ((x + i64::MAX + 1).equals(1), "overflow"),
        ((x * (Term::from(i64::MAX) + 1)).equals(1), "overflow"),
        ((x * 1_000_000_000 * 1_000_000_000).equals(1), "overflow"),
        ((x - i64::MIN).equals(1), "overflow"),
        ((x * i64::MIN).equals(i64::MIN), "overflow"),
        (x.is_in([i64::MIN]), "overflow"),
        (deep.equals(1), "nesting"),
        (Term::min([x; 0]).equals(1), "at least one"),
        (Condition::table([x], [[1, 2]]), "each row"),
    ] {
        let fault = builder.require(condition).unwrap_err().to_string();
        assert!(fault.contains(cause), "{fault}");
    }
    assert!(builder.prefer(x.equals(1), u64::MAX).is_err() && builder.minimize(stranger).is_err());
    assert!(["x", " ", "a\nb"].iter().all(|name| builder.boolean(name).is_err()));
    assert!(
        builder.integer("y", 0..=i64::MAX).is_err() && builder.booleans("y", usize::MAX).is_err()
    );
    assert!(builder.maximize(x).is_ok() && builder.minimize(x).is_err());
    let csp = builder.build();
    assert_eq!((csp.variables(), csp.constraints()), (1, 0));
    let (later, outcome) =
        (builder.integer("y", 0..=0).unwrap(), solve(&csp, &Options::default()).unwrap());
    let values = [x, stranger, later].map(|var| outcome.solution().unwrap().integer(var));
    assert_eq!(values, [Some(9), None, None]);
}

#[test]
fn wishes_count_and_rules_are_blamed_by_index() {
    let (mut builder, options) = (Builder::new(), Options::default());
    let x = builder.integer("x", 0..=9).unwrap();
    builder.prefer(x.at_most(3), 7).unwrap();
    let low = builder.require_as("not too low", x.at_least(2)).unwrap();
    builder.maximize(x).unwrap();
    assert_eq!(solve(&builder.build(), &options).unwrap().objective(), Some(3));
    assert_eq!(builder.build().write(Format::Cnf, &mut Vec::new()).unwrap().len(), 1);
    let high = builder.require((2 * x).less_than(3)).unwrap();
    let csp = builder.build();
    assert_eq!(explain(&csp, &options).unwrap().conflict(), Some(&[low, high][..]));
    assert_eq!([low, high].map(|rule| csp.describe(rule)), ["not too low", "2 * x < 3"]);
}

#[test]
fn a_long_sum_is_flat_and_the_deepest_term_is_solved() {
    let mut builder = Builder::new();
    let bits = builder.booleans("bit", 5000).unwrap();
    let x = builder.integer("x", -3..=-3).unwrap();
    builder.require(bits.iter().fold(Term::default(), |sum, bit| sum + bit).equals(5000)).unwrap();
    builder.require((0..195).fold(Term::from(x), |term, _| -term.abs() + 0).equals(-3)).unwrap();
    assert_eq!(count(&builder.build(), &Options::default()).unwrap().to_u64(), Some(1));
}

#[test]
fn a_huge_range_is_refused_without_being_listed() {
    let mut builder = Builder::new();
    let x = builder.integer("x", 1..=3).unwrap();
    for values in [0..=i64::MAX, i64::MIN..=i64::MAX, 0..=1_000_000_000] {
        let message = builder.require(x.is_in(values)).unwrap_err().to_string();
        assert_eq!(message, "too many listed values: the limit is 60,000,000");
    }
}

#[test]
fn booleans_add_up() {
    let mut builder = Builder::new();
    let flags = builder.booleans("flag", 3).unwrap();
    builder.require((2 * flags[0] + flags[1] - flags[2]).equals(1) & true).unwrap();
    assert_eq!(count(&builder.build(), &Options::default()).unwrap().to_u64(), Some(2));
}
