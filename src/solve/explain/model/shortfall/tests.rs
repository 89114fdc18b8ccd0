use super::*;
use crate::base::Random;
use crate::testing::problem_solutions;
use crate::{Csp, Options, explain};

fn sentence(text: &str) -> Option<String> {
    let found = explain(&text.parse().unwrap(), &Options::default().threads(1)).unwrap();
    assert!(found.is_complete() && found.conflict().is_some(), "{text}");
    found.shortfall.map(|shortfall| shortfall.sentence)
}

#[test]
fn counting_arguments_are_put_into_numbers() {
    let ward = "var s[1..6, 1..7] in {E, N, off}\n\
        \"cover of {k} {d}\": count(s[i, d] = k for i in 1..6) >= 2 for d in 1..7, k in [E, N]\n";
    let worked = "count(s[i, d] != off for d in 1..7)";
    for (rules, expected) in [
        (
            format!("\"contract {{i}}\": {worked} <= 4 for i in 1..6"),
            "cover needs 28, and contract allows 24",
        ),
        (
            format!("\"contracts\": 2 <= {worked} < 5 for i in 1..6"),
            "cover needs 28, and contracts allow 24",
        ),
        (
            format!("\"contract {{i}}\": {worked} <= 4 for i in 1..5"),
            "cover needs 28, and contract and the domains allow 27",
        ),
        (
            format!(
                "\"contract {{i}}\": {worked} <= 5 for i in 1..6\n\"leave {{d}}\": s[1, d] = off for d in 1..6"
            ),
            "cover needs 28, and contract (5 of 6) and leave allow 26",
        ),
        (
            "\"rest {i}\": count(s[i, d] = off for d in 1..7) >= 3 for i in 1..6".into(),
            "cover and rest need 46, and the domains allow 42",
        ),
        (
            "\"nights {i}\": count(s[i, d] = N for d in 1..7) <= 2 for i in 1..6".into(),
            "cover (7 of 14) needs 14, and nights allow 12",
        ),
        (
            "let hours = keyed([E, N, off], [8, 10, 0])\n\
             \"week {i}\": sum(hours[s[i, d]] for d in 1..7) <= 38 for i in 1..6"
                .into(),
            "in the units of week, cover needs 252, and week allows 228",
        ),
    ] {
        assert_eq!(sentence(&format!("{ward}{rules}")).as_deref(), Some(expected));
    }
    let transport = "var x[1..2, 1..3] in 0..1000\n\"plant {p}\": sum(x[p, *]) = 500 for p in 1..2\n\
        sum(x[*, t]) = 400 for t in 1..3";
    assert_eq!(
        sentence(transport).unwrap(),
        "`sum(x[*, t]) = 400` needs 1200, and plant allows 1000"
    );
    let packing = "var van[1..7] in 1..3\n\"van {v}\": sum((3 + i) * (van[i] = v) for i in 1..7) <= 15 for v in 1..3";
    assert_eq!(sentence(packing).unwrap(), "the domains need 49, and van allows 45");
}

#[test]
fn the_numbers_are_in_the_units_of_the_rules() {
    let packing = |sizes: &str, room: &str| {
        let text = format!(
            "let size = [{sizes}]\nvar van[1..5] in 1..2\n\
             \"van {{v}}\": sum(size[c] for c in 1..5 if van[c] = v) <= {room} for v in 1..2"
        );
        sentence(&text).unwrap()
    };
    assert_eq!(
        packing("1.5, 2.5, 1.5, 2.5, 0.5", "4.0"),
        "the domains need 8.5, and van allows 8.0"
    );
    assert_eq!(
        packing("50 min, 40 min, 30 min, 20 min, 25 min", "1 h"),
        "the domains need 2 h 45 min, and van allows 2 h"
    );
    let roster = "var on[1..3, 1..4] in bool\n\"cover {d}\": count(on[*, d]) >= 2 for d in 1..4\n\
        \"contract {n}\": count(on[n, *]) <= 3 * 0.75 for n in 1..3";
    assert_eq!(sentence(roster).unwrap(), "cover needs 8, and contract allows 6");
}

#[test]
fn other_conflicts_get_no_sentence() {
    for text in [
        "var x, y, z in 1..9\nx < y\ny < z\nz < x",
        "var x in 1..9\nx > 5\nx < 3",
        "var x, y in 1..9\nx + y > 20",
        "var x, y, z in 0..1\nx + y = 1\ny + z = 1\nx + z = 1",
        "var x, y in 0..9\n2 * x + 4 * y >= 7\n2 * x + 4 * y <= 7",
    ] {
        assert_eq!(sentence(text), None, "{text}");
    }
}

/// What is counted is the cells of a grid, so each number can be checked on its own by brute force.
#[test]
fn both_numbers_are_true_of_every_assignment() {
    let (random, mut found) = (&mut Random::new(32), 0);
    for _ in 0..600 {
        let mut numbers = |most: usize| [(); 3].map(|()| random.below(most));
        let (needs, limits, [a, b, c]) = (numbers(4), numbers(4), numbers(3));
        let text = format!(
            "var on[1..3, 1..3] in bool\ncount(on[*, d]) {} {needs:?}[d] for d in 1..3\n\
             count(on[n, *]) {} {limits:?}[n] for n in 1..3\nnot on[{}, d] for d in 1..{c}",
            [">=", ">", ">="][a],
            ["<=", "<=", "<"][b],
            1 + a
        );
        let csp: Csp = text.parse().unwrap();
        let problem = csp.problem().unwrap();
        let Some(shortfall) = find(problem, &Vec::from_iter(0..problem.rules().len())) else {
            continue;
        };
        assert!(
            shortfall.needed > shortfall.allowed && problem_solutions(problem).is_empty(),
            "{text}"
        );
        if shortfall.rules[NEEDS].is_empty() {
            continue;
        }
        let cells: Vec<usize> = shortfall.rules[NEEDS]
            .iter()
            .flat_map(|&rule| problem.rules()[rule].expr.scope())
            .collect();
        for (side, rules) in shortfall.rules.iter().enumerate() {
            let part = problem
                .with_rules(rules.iter().map(|&rule| problem.rules()[rule].clone()).collect());
            for values in problem_solutions(&part) {
                let total: i64 = cells.iter().map(|&var| values[var]).sum();
                assert!([total >= shortfall.needed, total <= shortfall.allowed][side], "{text}");
            }
        }
        found += 1;
    }
    assert!(found > 100, "{found}");
}
