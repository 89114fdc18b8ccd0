use std::ops::ControlFlow;

use super::*;
use crate::base::Random;
use crate::problem::cnf::Var;
use crate::sat::enumerate;
use crate::testing::{cnf_solutions, random_cnf};

fn exact(cnf: &Cnf) -> BigUint {
    let (number, is_exact) = count(cnf, &Budget::unlimited());
    assert!(is_exact);
    number
}

fn lit(index: usize, value: bool) -> Lit {
    Var::from_index(index).lit(value)
}

/// Random clauses of three literals, each within a window of `span` variables.
fn banded(random: &mut Random, variables: usize, clauses: usize, span: usize) -> Cnf {
    let mut cnf = Cnf::new(variables);
    for _ in 0..clauses {
        let start = random.below(variables - span + 1);
        cnf.push([(); 3].map(|()| lit(start + random.below(span), random.coin())));
    }
    cnf
}

#[test]
fn counts_agree_with_brute_force() {
    let mut random = Random::new(40);
    for _ in 0..2000 {
        let cnf = random_cnf(&mut random);
        assert_eq!(exact(&cnf), cnf_solutions(&cnf).len().into(), "{cnf:?}");
    }
}

#[test]
fn probes_separators_and_a_tiny_cache_keep_the_count() {
    let (mut random, budget) = (Random::new(41), Budget::unlimited());
    for round in 0..300 {
        let (variables, clauses, span) = [(40, 140, 40), (28, 60, 5), (20, 35, 20)][round % 3];
        let cnf = banded(&mut random, variables, clauses, span);
        let mut listed = 0u64;
        let mut each = |_: &_| {
            listed += 1;
            ControlFlow::Continue(())
        };
        enumerate(&cnf, &budget, &mut each).unwrap();
        assert_eq!(exact(&cnf), listed.into());
        if let Some(counter) = Counter::new(&cnf, 400, &budget).unwrap() {
            assert_eq!(counter.run(|| false), (listed.into(), true));
        }
    }
}

#[test]
fn a_stopped_count_is_a_lower_bound_that_only_grows() {
    let (mut random, mut useful) = (Random::new(42), 0);
    for round in 0..100 {
        let cnf = banded(&mut random, 12, 8 + round % 25, [4, 12][round % 2]);
        let truth = BigUint::from(cnf_solutions(&cnf).len());
        let mut last = BigUint::ZERO;
        for steps in 0.. {
            let counter = Counter::new(&cnf, tuning::CACHE_BYTES, &Budget::unlimited()).unwrap();
            let Some(counter) = counter else { break };
            let mut left = 0..steps;
            let (bound, is_exact) = counter.run(|| left.next().is_none());
            assert!(last <= bound && bound <= truth);
            if is_exact {
                assert_eq!(bound, truth);
                break;
            }
            useful += usize::from(bound > BigUint::ZERO && bound < truth);
            last = bound;
        }
    }
    assert!(useful > 500);
}

#[test]
fn a_long_chain_and_a_long_clause() {
    let (mut chain, mut clause) = (Cnf::new(0), Cnf::new(0));
    (1..50_000).for_each(|index| chain.push([lit(index - 1, false), lit(index, true)]));
    assert_eq!(exact(&chain), 50_001u32.into());
    clause.push((0..50_000).map(|index| lit(index, true)));
    assert_eq!(exact(&clause) + 1u8, BigUint::from(1u8) << 50_000);
}

#[test]
fn a_tree_agrees_with_dynamic_programming() {
    let (mut random, mut cnf) = (Random::new(43), Cnf::new(0));
    let mut ways = vec![[BigUint::from(1u8), BigUint::from(1u8)]; 5000];
    for child in (1..ways.len()).rev() {
        let (parent, up, down) = (random.below(child), random.coin(), random.coin());
        cnf.push([lit(parent, up), lit(child, down)]);
        let below = ways[child].clone();
        ways[parent][usize::from(up)] *= &below[0] + &below[1];
        ways[parent][usize::from(!up)] *= &below[usize::from(down)];
    }
    assert_eq!(exact(&cnf), &ways[0][0] + &ways[0][1]);
}

#[test]
fn a_ladder_has_the_colourings_of_its_chromatic_polynomial() {
    let (rungs, mut cnf) = (300, Cnf::new(0));
    for node in 0..2 * rungs {
        cnf.push((0..3).map(|colour| lit(3 * node + colour, true)));
        for colour in 0..3 {
            let not = |node: usize, colour: usize| lit(3 * node + colour % 3, false);
            cnf.push([not(node, colour), not(node, colour + 1)]);
            for other in [node ^ 1, node + 2].into_iter().filter(|&n| node < n && n < 2 * rungs) {
                cnf.push([not(node, colour), not(other, colour)]);
            }
        }
    }
    assert_eq!(exact(&cnf), BigUint::from(3u8).pow(rungs as u32) * 2u8);
}
