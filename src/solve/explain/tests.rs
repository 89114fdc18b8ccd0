use super::minimise::Minimiser;
use super::minimise::{Answer, Oracle};
use super::oracle::BooleanOracle;
use super::rules::Rules;
use super::*;
use crate::base::{Random, Stopped};
use crate::problem::cnf::{Cnf, Var};
use crate::problem::{Boolean, Csp};
use crate::testing::{assignments, holds_by_table, pigeons, random_cnf, random_instance};

fn is_satisfiable(csp: Boolean<'_>, set: &[usize], given: &[Lit]) -> bool {
    assignments(csp.variables()).any(|a| {
        given.iter().all(|&lit| a.is_true(lit))
            && set.iter().all(|&index| match csp {
                Boolean::Rank3(instance) => holds_by_table(&instance.constraints()[index], &a),
                Boolean::Cnf(cnf) => cnf.clause(index).iter().any(|&lit| a.is_true(lit)),
            })
    })
}

/// Every third kind has no units, so that propagation cannot refute it.
fn random_csp(random: &mut Random, round: usize) -> Csp {
    match round % 3 {
        0 => random_instance(random).into(),
        1 => random_cnf(random).into(),
        _ => {
            let mut cnf = Cnf::new(7);
            for _ in 0..40 {
                cnf.push([(); 3].map(|()| Var::from_index(random.below(7)).lit(random.coin())));
            }
            cnf.into()
        }
    }
}

/// Passes on so many questions and then stops. It may hide the cores.
struct Limited<'a>(BooleanOracle<'a>, usize, bool);

impl Oracle for Limited<'_> {
    fn ask(&mut self, needed: &[usize], candidates: &[usize]) -> Result<Answer, Stopped> {
        self.1 = self.1.checked_sub(1).ok_or(Stopped)?;
        Ok(match self.0.ask(needed, candidates)? {
            Answer::Unsatisfiable(_) if self.2 => Answer::Unsatisfiable(None),
            answer => answer,
        })
    }

    fn needed_in(&mut self, set: &[usize]) -> Result<Vec<usize>, Stopped> {
        self.0.needed_in(set)
    }
}

fn assert_minimal(csp: Boolean<'_>, set: &[usize], given: &[Lit]) {
    assert!(!is_satisfiable(csp, set, given));
    for place in 0..set.len() {
        let rest = [&set[..place], &set[place + 1..]].concat();
        assert!(is_satisfiable(csp, &rest, given), "{csp:?} {set:?} {given:?}");
    }
}

#[test]
fn conflicts_are_minimal_by_brute_force() {
    let (mut random, mut conflicts) = (Random::new(44), 0);
    for round in 0..1200 {
        let csp = random_csp(&mut random, round);
        let csp = csp.boolean().unwrap();
        let given: Vec<Lit> = (0..random.below(3))
            .map(|_| Var::from_index(random.below(csp.variables())).lit(random.coin()))
            .collect();
        let effort = [0, oracle::EFFORT][round % 2];
        let found = boolean::explain(csp, &given, &Options::default().threads(1), effort).unwrap();
        assert!(found.is_complete());
        if let Some(set) = found.conflict() {
            assert_minimal(csp, set, &given);
            conflicts += 1;
        } else {
            assert_eq!(found.status(), Status::Satisfiable);
        }
    }
    assert!((400..1100).contains(&conflicts), "{conflicts}");
}

#[test]
fn a_stopped_set_is_unsatisfiable_and_cores_are_optional() {
    let (mut random, options) = (Random::new(45), Options::default().threads(1));
    for round in 0..600 {
        let csp = random_csp(&mut random, round);
        let csp = csp.boolean().unwrap();
        let mut minimiser = Minimiser::new(csp.constraints());
        if is_satisfiable(csp, &minimiser.set(), &[]) {
            continue;
        }
        let rules = Rules::new(csp, &[]);
        let oracle = BooleanOracle::new(&rules, &options, oracle::EFFORT);
        match minimiser.run(&mut Limited(oracle, random.below(40), random.coin())) {
            Ok(()) => assert_minimal(csp, &minimiser.set(), &[]),
            Err(Stopped) => assert!(!is_satisfiable(csp, &minimiser.set(), &[])),
        }
    }
}

#[test]
fn a_shuffled_chain_takes_two_questions_and_reads_in_order() {
    let length = 50_000;
    let mut links: Vec<usize> = (1..length).collect();
    Random::new(46).shuffle(&mut links);
    let lit = |index| Var::from_index(index).lit(true);
    let mut cnf = Cnf::new(0);
    links.iter().for_each(|&link| cnf.push([!lit(link - 1), lit(link)]));
    cnf.push([lit(0)]);
    cnf.push([!lit(length - 1)]);
    let found = explain(&cnf.into(), &Options::default()).unwrap();
    assert!(found.conflict().unwrap()[1..length].iter().map(|&i| links[i]).eq(1..length));
    assert!(found.stats.lines().any(|line| line == "subsets tried: 2"));
}

#[test]
fn every_pigeon_clause_is_needed_even_when_varisat_gives_up() {
    let csp = Csp::from(pigeons(5));
    let csp = csp.boolean().unwrap();
    let found = boolean::explain(csp, &[], &Options::default(), 0).unwrap();
    assert_eq!(found.conflict().unwrap().len(), csp.constraints());
}

#[test]
fn a_satisfiable_set_is_an_internal_fault() {
    let fault =
        boolean::confirm(Boolean::Cnf(&pigeons(2)), &[0, 1], &[], &Options::default()).unwrap_err();
    assert_eq!(fault.kind(), crate::ErrorKind::Internal);
}
