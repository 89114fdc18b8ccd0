//! What strengthens the relaxation: it must raise the bound, and lose no optimum.

use super::planted::{Method, Tally, flat, optimum, plain_optimum, solver};
use crate::base::{Budget, Random};
use crate::cp::{Branching, Purpose, Stop};
use crate::problem::Csp;

/// The bound before any choice is made.
fn root_bound(text: &str) -> i64 {
    let csp: Csp = text.parse().unwrap();
    let mut solver = solver(&flat(csp.problem().unwrap()), Purpose::Search);
    assert!(solver.settle(&Budget::unlimited()).unwrap() && solver.relax());
    solver.set_branching(Branching::Fractional);
    while solver.is_at_root() && solver.search(1000) == Stop::Paused {}
    solver.release();
    solver.least_cost().unwrap()
}

fn table(random: &mut Random, rows: usize, columns: usize, most: usize) -> Vec<Vec<usize>> {
    (0..rows).map(|_| (0..columns).map(|_| 1 + random.below(most)).collect()).collect()
}

/// On small problems of one kind, with and without the checker.
fn keeps_the_optimum(model: impl Fn(&mut Random) -> String) {
    for seed in 0..12 {
        let csp: Csp = model(&mut Random::new(seed)).parse().unwrap();
        let problem = csp.problem().unwrap();
        let flat = flat(problem);
        let expected = plain_optimum(problem, solver(&flat, Purpose::Search));
        for purpose in [Purpose::Search, Purpose::Proof] {
            let solver = solver(&flat, purpose);
            let found = optimum(problem, solver, Method::Relaxation, &mut Tally::default());
            assert_eq!(found, expected, "seed {seed}");
        }
    }
}

/// Each batch costs a setup, and each unit in stock costs 1.
fn lots(demands: &[usize], setup: usize) -> String {
    let (last, all) = (demands.len(), demands.iter().sum::<usize>());
    format!(
        "var made[1..{last}], stock[0..{last}] in 0..{all}\nvar runs[1..{last}] in bool\nstock[0] = 0\n\
         stock[t] = stock[t - 1] + made[t] - {demands:?}[t] for t in 1..{last}\n\
         made[t] <= {all} * runs[t] for t in 1..{last}\nminimize sum(stock) + {setup} * sum(runs)"
    )
}

#[test]
fn sums_of_rows_pay_for_whole_setups() {
    // The best is two batches of three periods each. Without cuts, a setup of 40 costs only 40 / 60 a unit.
    assert_eq!(root_bound(&lots(&[10; 6], 40)), 2 * (40 + 20 + 10));
    keeps_the_optimum(|random| lots(&table(random, 1, 5, 7)[0], 5 + random.below(15)));
}

/// A tour from the first place. The diagonal has the prices of skipping the others.
fn tour(distances: &[Vec<usize>]) -> String {
    let last = distances.len();
    format!(
        "var next[1..{last}] in 1..{last}\nsubcircuit(next)\nnext[1] != 1\n\
         minimize sum({distances:?}[i, next[i]] for i in 1..{last})"
    )
}

/// Towns of three places each, 50 apart. Skipping a place costs 100.
#[test]
fn a_tour_must_reach_the_places_that_it_does_not_skip() {
    let distance = |from: usize, to: usize| match (from == to, from / 3 == to / 3) {
        (true, _) => 100,
        (_, true) => 1,
        _ => 50,
    };
    let distances: Vec<Vec<usize>> =
        (0..12).map(|from| (0..12).map(|to| distance(from, to)).collect()).collect();
    assert_eq!(root_bound(&tour(&distances)), 4 * (50 + 2));
    keeps_the_optimum(|random| tour(&table(random, 7, 7, 30)));
}

/// An assignment whose costs lie behind a product.
fn squares(costs: &[Vec<usize>]) -> String {
    let last = costs.len();
    format!(
        "var x[1..{last}] in 1..{last}\nall_different(x)\n\
         minimize sum({costs:?}[i, x[i]] * {costs:?}[i, x[i]] for i in 1..{last})"
    )
}

#[test]
fn costs_are_seen_through_what_lies_between() {
    // All rank the values alike, so each cost is paid once.
    let costs = vec![vec![3, 1, 4, 15, 9, 2, 6, 5]; 8];
    assert_eq!(root_bound(&squares(&costs)), 9 + 1 + 16 + 225 + 81 + 4 + 36 + 25);
    keeps_the_optimum(|random| squares(&table(random, 6, 6, 20)));
}

/// Each value of `x` raises every term, which would take more entries than a relaxation may have.
#[test]
fn probed_costs_leave_room_for_the_rest() {
    let text = "var x in 0..500\nvar on, paid[1..4000], item[1..9] in bool\nx > 0 implies on\n\
        all_different(x, item[1] + 500)\nx != 7 or item[2]\non implies paid[i] for i in 1..4000\n\
        sum((i + 10) * item[i] for i in 1..9) >= 40\nminimize sum(paid) + sum(item)";
    assert_eq!(root_bound(text), 3);
}
