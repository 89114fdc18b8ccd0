//! Each technique, alone and in the portfolio, against brute force on formulas built to set it off.

use std::collections::{BTreeMap, HashSet};
use std::ops::ControlFlow;

use super::{count::count, list::list, portfolio::solve};
use crate::base::{Budget, Random, Stats};
use crate::encode::{cnf_to_rank3, rank3_to_cnf};
use crate::problem::Boolean;
use crate::problem::cnf::{Assignment, Cnf, Lit, Var};
use crate::problem::rank3::{Constraint, Instance, Relation};
use crate::sat::formula::Formula;
use crate::sat::lookahead::Lookahead;
use crate::sat::simplify::{Progress, Simplified, simplify};
use crate::sat::simulate::Simulation;
use crate::sat::walk::Walk;
use crate::sat::*;
use crate::solve::Options;
use crate::testing::{cnf_solutions, pigeons, random_cnf, random_instance};

fn distinct(random: &mut Random, variables: usize, count: usize) -> Vec<Lit> {
    let mut all: Vec<Var> = Var::all(variables).collect();
    random.shuffle(&mut all);
    all[..count].iter().map(|var| var.lit(random.coin())).collect()
}

fn uniform(
    random: &mut Random,
    variables: usize,
    constraints: usize,
    relations: &[u8],
) -> Instance {
    let mut instance = Instance::new(variables);
    for _ in 0..constraints {
        let relation = Relation::new(relations[random.below(relations.len())]);
        instance.push(Constraint::on_literals(relation, &distinct(random, variables, 3)));
    }
    instance
}

/// Two copies of a circuit, the second perhaps with one gate changed, whose outputs must differ.
fn miter(random: &mut Random) -> Instance {
    let gates: Vec<_> = (0..4)
        .map(|gate| ([149, 105, 169][random.below(3)], distinct(random, 3 + gate, 2)))
        .collect();
    let mut instance = Instance::new(3);
    let outputs = [usize::MAX, random.below(12)].map(|changed| {
        let mut wires: Vec<Var> = Var::all(3).collect();
        for (index, (relation, inputs)) in gates.iter().enumerate() {
            wires.push(instance.fresh());
            let [a, b] =
                [0, 1].map(|i| wires[inputs[i].var().index()].lit(inputs[i].is_positive()));
            instance.push(Constraint::on_literals(
                Relation::new(*relation),
                &[a, b, wires[3 + index].lit(index != changed)],
            ));
        }
        wires[6]
    });
    instance.push(Constraint::of(Relation::new(102), &outputs));
    instance
}

/// Up to 12 variables, of a kind that depends on the round.
fn example(round: usize, random: &mut Random) -> Cnf {
    let (variables, spread) = (6 + random.below(6), random.below(100));
    let constraints =
        |ratio: f64| (variables as f64 * ratio * (0.6 + spread as f64 / 120.0)) as usize;
    let mut cnf = Cnf::new(variables);
    match round % 11 {
        0 => cnf = random_cnf(random),
        1 => cnf = rank3_to_cnf(&random_instance(random)),
        2 => (0..constraints(1.8)).for_each(|_| cnf.push(distinct(random, variables, 2))),
        3 => {
            let sign = random.coin();
            for _ in 0..constraints(2.0) {
                let width = 1 + random.below(4);
                let literals = distinct(random, variables, width).into_iter().enumerate();
                cnf.push(literals.map(|(i, lit)| {
                    lit.var().lit((i == 0 && (width == 1 || lit.is_positive())) == sign)
                }));
            }
        }
        4 => cnf = rank3_to_cnf(&uniform(random, variables, constraints(0.9), &[150])),
        5 => {
            cnf = rank3_to_cnf(&uniform(random, variables, constraints(1.1), &[150, 22, 126, 254]))
        }
        6 => cnf = rank3_to_cnf(&uniform(random, variables, constraints(5.0), &[254])),
        7 => cnf = rank3_to_cnf(&miter(random)),
        8 => {
            let whole = pigeons(3);
            whole
                .clauses()
                .filter(|_| random.below(30) > 0)
                .for_each(|clause| cnf.push(clause.iter().copied()));
        }
        9 => {
            for _ in 0..constraints(0.9) {
                let scope = distinct(random, variables, 4);
                for row in (0..16u8).filter(|row| row.count_ones() % 2 == 0) {
                    cnf.push(scope.iter().enumerate().map(|(i, &lit)| lit ^ (row >> i & 1 == 1)));
                }
            }
        }
        _ => {
            for offset in [0, 6] {
                let half = rank3_to_cnf(&uniform(random, 6, 4 + spread / 12, &[126, 254, 150]));
                half.clauses().for_each(|clause| {
                    cnf.push(clause.iter().map(|lit| Lit::from_index(lit.index() + 2 * offset)))
                });
            }
        }
    }
    cnf
}

fn options(threads: usize) -> Options {
    Options::default().threads(threads).seed(1)
}

/// Solves, checks any evidence, and gives the verdict and the engine.
fn decide(input: Boolean<'_>, evidence: Evidence, threads: usize) -> (bool, String) {
    let (mut proof, mut stats) = (Proof::new(evidence), Stats::default());
    let solution = solve(input, &options(threads), &mut proof, &mut stats).unwrap();
    let cnf = input.clauses();
    match &solution {
        Some(solution) => {
            assert!(cnf.is_satisfied_by(solution) && solution.missing(cnf.variables()).count() == 0)
        }
        None if evidence == Evidence::None => {}
        None => {
            assert!(evidence == Evidence::Any || proof.certificate.is_none());
            check(&cnf, &mut proof, &Budget::unlimited()).unwrap().unwrap();
        }
    }
    (solution.is_some(), stats.lines().last().unwrap().replace("engine: ", ""))
}

const EVIDENCE: [Evidence; 3] = [Evidence::None, Evidence::Drat, Evidence::Any];

#[test]
fn the_portfolio_agrees_with_brute_force() {
    let random = &mut Random::new(14);
    let mut answers = BTreeMap::<_, usize>::new();
    for round in 0..1100 {
        let cnf = example(round, random);
        let (solutions, instance) = (cnf_solutions(&cnf), cnf_to_rank3(&cnf).unwrap());
        for input in [Boolean::Cnf(&cnf), Boolean::Rank3(&instance)] {
            for evidence in EVIDENCE {
                let answer = decide(input, evidence, 1 + round % 2);
                assert_eq!(answer.0, !solutions.is_empty(), "{cnf:?}");
                *answers.entry(answer).or_default() += 1;
            }
            assert_eq!(
                count(input, &options(1), &mut Stats::default()),
                (solutions.len().into(), true),
                "{cnf:?}"
            );
        }
        let mut listed = HashSet::new();
        let mut each = |solution: &Assignment| {
            assert!(listed.insert(solution.clone()));
            ControlFlow::Continue(())
        };
        list(Boolean::Cnf(&cnf), &options(1), &mut Stats::default(), &mut each).unwrap();
        assert_eq!(listed, solutions.into_iter().collect());
    }
    let both = [
        "simplification",
        "strongly connected components",
        "unit propagation",
        "Gaussian elimination",
        "circuit simulation",
    ];
    let expected = both.iter().flat_map(|&engine| [(false, engine), (true, engine)]);
    for (verdict, engine) in expected.chain([(false, "counting argument"), (false, "varisat")]) {
        assert!(answers.contains_key(&(verdict, engine.into())), "{engine} {verdict}: {answers:?}");
    }
}

#[test]
fn each_search_alone_agrees_with_brute_force() {
    let (random, budget) = (&mut Random::new(15), &Budget::unlimited());
    let mut looked_ahead = 0;
    for round in 0..1100 {
        let cnf = example(round, random);
        let solutions = cnf_solutions(&cnf).len() as u64;
        let (formula, _) = Formula::of(Boolean::Cnf(&cnf));
        let (unused, proof) = (cnf.variables() - formula.variables, &mut Proof::none());
        let Some(Simplified { formula, equalities }) =
            simplify(formula, proof, &mut Progress::default(), budget).unwrap()
        else {
            assert_eq!(solutions, 0);
            continue;
        };
        let replaced = formula.variables - equalities.roots().count();
        assert_eq!(
            Simulation::new(&formula).unwrap().count(budget).unwrap() >> replaced << unused,
            solutions
        );
        let cnf = formula.to_cnf(proof);
        let (mut circuit, mut walk) = (Simulation::new(&formula).unwrap(), Walk::new(&cnf, 1));
        let mut searches: Vec<Box<dyn FnMut() -> Finding>> = vec![Box::new(|| circuit.search(100))];
        searches.extend(Lookahead::new(&cnf).map(|mut it| Box::new(move || it.search(100)) as _));
        looked_ahead += searches.len() - 1;
        searches.extend((solutions > 0).then(|| Box::new(|| walk.search(100)) as _));
        for search in searches {
            match std::iter::repeat_with(search).find(|found| !matches!(found, Finding::Unfinished))
            {
                Some(Finding::Solved(solution)) => assert!(cnf.is_satisfied_by(&solution)),
                _ => assert_eq!(solutions, 0),
            }
        }
        let rest = eliminate::eliminate(&cnf, proof, budget).unwrap();
        let mut solution = cdcl::solve(&rest.cnf, budget).unwrap();
        solution.iter_mut().for_each(|solution| rest.extend(solution));
        assert_eq!(solution.is_some_and(|solution| cnf.is_satisfied_by(&solution)), solutions > 0);
    }
    assert!(looked_ahead > 300);
}

#[test]
fn races_on_larger_formulas_agree_with_varisat() {
    let random = &mut Random::new(16);
    let mut engines = HashSet::new();
    for round in 0..60 {
        let (constraints, relations) =
            [(340, &[254][..]), (75, &[150, 150, 22, 126]), (165, &[126])][round % 3];
        let mut instance = uniform(random, 80, constraints, relations);
        for constraint in
            uniform(random, 60, 240, &[254]).constraints().iter().filter(|_| round % 4 == 0)
        {
            instance.push(constraint.renamed(|var| Var::from_index(var.index() + 80)));
        }
        let expected =
            cdcl::solve(&rank3_to_cnf(&instance), &Budget::unlimited()).unwrap().is_some();
        for (evidence, threads) in
            EVIDENCE.into_iter().flat_map(|evidence| [(evidence, 1), (evidence, 3)])
        {
            let (verdict, engine) = decide(Boolean::Rank3(&instance), evidence, threads);
            assert_eq!(verdict, expected);
            engines.insert(engine);
        }
    }
    assert!(
        ["local search", "look-ahead", "varisat"].iter().all(|&engine| engines.contains(engine)),
        "{engines:?}"
    );
}

#[test]
fn pigeons_are_counted_through_their_gates() {
    let cnf = pigeons(30);
    for input in [Boolean::Cnf(&cnf), Boolean::Rank3(&cnf_to_rank3(&cnf).unwrap())] {
        assert_eq!(decide(input, Evidence::Any, 1), (false, "counting argument".into()));
    }
}

#[test]
fn pigeons_are_counted_through_ladders() {
    let (whole, mut cnf) = (pigeons(14), Cnf::new(15 * 14));
    whole
        .clauses()
        .filter(|clause| clause.len() > 2)
        .for_each(|clause| cnf.push(clause.iter().copied()));
    for hole in 0..14 {
        let mut is_taken = cnf.fresh().lit(true);
        for sits in (0..15).map(|pigeon| Var::from_index(14 * pigeon + hole).lit(true)) {
            let before = std::mem::replace(&mut is_taken, cnf.fresh().lit(true));
            [[!sits, !before], [!sits, is_taken], [!before, is_taken]]
                .into_iter()
                .for_each(|clause| cnf.push(clause));
        }
    }
    assert_eq!(decide(Boolean::Cnf(&cnf), Evidence::Any, 1), (false, "counting argument".into()));
}

#[test]
fn one_wide_clause_is_counted_at_once() {
    let mut cnf = Cnf::new(0);
    cnf.push(Var::all(100_000).map(|var| var.lit(true)));
    let expected = (num_bigint::BigUint::ONE << 100_000) - 1u8;
    assert_eq!(count(Boolean::Cnf(&cnf), &options(1), &mut Stats::default()), (expected, true));
}

#[test]
fn long_chains_need_no_stack() {
    const LENGTH: usize = 200_000;
    let lit = |index| Var::from_index(index % LENGTH).lit(true);
    let mut cnf = Cnf::new(0);
    (0..LENGTH).rev().for_each(|index| cnf.push([!lit(index), lit(index + 1)]));
    cnf.push([lit(0), lit(7)]);
    cnf.push([!lit(0), !lit(9)]);
    assert_eq!(
        decide(Boolean::Cnf(&cnf), Evidence::Any, 1),
        (false, "strongly connected components".into())
    );
    cnf.push([lit(1), lit(2), lit(3)]);
    assert_eq!(decide(Boolean::Cnf(&cnf), Evidence::None, 1), (false, "simplification".into()));
}

#[test]
fn each_preparation_looks_at_the_budget() {
    use crate::sat::{descent::descend, hall::find_hall_set, parity::parities};
    let (cnf, budget) = (crate::testing::pigeons(5), Budget::unlimited());
    let (formula, _) = Formula::of(Boolean::Cnf(&cnf));
    assert!(find_hall_set(&cnf, &budget).is_some() && parities(&formula, &budget).is_ok());
    budget.cancel();
    assert!(find_hall_set(&cnf, &budget).is_none() && parities(&formula, &budget).is_err());
    // Loading alone would refute this one.
    assert!(descend(&crate::testing::cnf_of(&[&[1], &[-1]]), &budget).is_err());
}
