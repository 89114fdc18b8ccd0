//! Brute force and random problems for the unit tests.

mod models;
mod planted;

pub(crate) use models::{problem_assignments, problem_solutions, random_problem};
pub(crate) use planted::planted_problem;

use crate::base::Random;
use crate::problem::cnf::{Assignment, Cnf, Lit, Var};
use crate::problem::rank3::{Constraint, Instance, Relation};

/// Every assignment to the first `variables` variables.
pub(crate) fn assignments(variables: usize) -> impl Iterator<Item = Assignment> {
    (0..1u32 << variables)
        .map(move |bits| Assignment::from_values((0..variables).map(|i| bits >> i & 1 == 1)))
}

/// Looks the row up, using none of the relation algebra.
pub(crate) fn holds_by_table(constraint: &Constraint, assignment: &Assignment) -> bool {
    let values = constraint.variables().iter().map(|&var| assignment.value(var).unwrap());
    constraint.relation().number() >> values.fold(0, |row, value| 2 * row + u8::from(value)) & 1
        == 1
}

/// Every relation on every list of up to three of the variables 1, 2 and 3.
pub(crate) fn all_constraints() -> impl Iterator<Item = Constraint> {
    let scopes = (0..=3).flat_map(|arity| {
        (0..3usize.pow(arity)).map(move |code| {
            (0..arity)
                .map(|place| Var::from_index(code / 3usize.pow(place) % 3))
                .collect::<Vec<_>>()
        })
    });
    scopes.flat_map(|scope| {
        (0..=255).filter_map(move |n| Constraint::new(Relation::new(n), &scope).ok())
    })
}

/// Up to 10 variables, with short lines and repeats; about half are satisfiable.
pub(crate) fn random_instance(random: &mut Random) -> Instance {
    let variables = 1 + random.below(10);
    let mut instance = Instance::new(variables);
    for _ in 0..random.below(2 * variables + 2) {
        let arity = [1, 2, 2, 3, 3, 3, 3, 3][random.below(8)];
        let scope: Vec<Var> =
            (0..arity).map(|_| Var::from_index(random.below(variables))).collect();
        let rows = (random.bits() | random.bits()) as u8;
        let number = [(rows & 3) * 85, (rows & 15) * 17, rows][arity - 1];
        instance.push(Constraint::new(Relation::new(number), &scope).unwrap());
    }
    instance
}

/// Up to 10 variables, with clauses of up to 6 literals, repeats and tautologies.
pub(crate) fn random_cnf(random: &mut Random) -> Cnf {
    let variables = 1 + random.below(10);
    let mut cnf = Cnf::new(variables);
    for _ in 0..random.below(5 * variables) {
        let width = [1, 2, 2, 3, 3, 3, 3, 4, 5, 6][random.below(10)];
        cnf.push((0..width).map(|_| Var::from_index(random.below(variables)).lit(random.coin())));
    }
    cnf
}

pub(crate) fn instance_solutions(instance: &Instance) -> Vec<Assignment> {
    let holds = |a: &Assignment| instance.constraints().iter().all(|c| holds_by_table(c, a));
    assignments(instance.variables()).filter(holds).collect()
}

pub(crate) fn cnf_solutions(cnf: &Cnf) -> Vec<Assignment> {
    assignments(cnf.variables()).filter(|assignment| cnf.is_satisfied_by(assignment)).collect()
}

pub(crate) fn literals(numbers: &[i32]) -> Vec<Lit> {
    numbers.iter().map(|&number| Lit::new(number).unwrap()).collect()
}

pub(crate) fn cnf_of(clauses: &[&[i32]]) -> Cnf {
    let mut cnf = Cnf::new(0);
    clauses.iter().for_each(|clause| cnf.push(literals(clause)));
    cnf
}

/// One pigeon more than there are holes.
pub(crate) fn pigeons(holes: usize) -> Cnf {
    let sits = |pigeon: usize, hole: usize| Var::from_index(pigeon * holes + hole).lit(true);
    let mut cnf = Cnf::new(0);
    for pigeon in 0..=holes {
        cnf.push((0..holes).map(|hole| sits(pigeon, hole)));
        for (other, hole) in (0..pigeon).flat_map(|other| (0..holes).map(move |hole| (other, hole)))
        {
            cnf.push([!sits(pigeon, hole), !sits(other, hole)]);
        }
    }
    cnf
}

pub(crate) fn model(text: &str) -> std::sync::Arc<crate::problem::model::Problem> {
    text.parse::<crate::Csp>().unwrap().problem().expect("a model").clone()
}

/// A problem as a model, to show where a test fails.
pub(crate) fn text(problem: &crate::problem::model::Problem) -> String {
    let mut text = Vec::new();
    crate::language::write::write(problem, &mut text).unwrap();
    String::from_utf8(text).unwrap()
}
