//! Recognises the easy classes that a formula's clauses show at a glance, and solves them.

use super::proof::Proof;
use super::{horn, two_sat};
use crate::base::{Budget, Stopped};
use crate::problem::cnf::{Assignment, Cnf};
use crate::problem::rank3::Class;

/// A class that holds every clause, if there is one. Parity is not visible in single clauses.
pub(crate) fn class_of(cnf: &Cnf) -> Option<Class> {
    const CLASSES: [Class; 5] =
        [Class::ZeroValid, Class::OneValid, Class::Bijunctive, Class::Horn, Class::DualHorn];
    let mut possible = [true; 5];
    for clause in cnf.clauses() {
        let positive = clause.iter().filter(|lit| lit.is_positive()).count();
        let negative = clause.len() - positive;
        let fits = [
            negative > 0,
            positive > 0,
            (1..=2).contains(&clause.len()),
            positive <= 1,
            negative <= 1,
        ];
        possible = std::array::from_fn(|class| possible[class] & fits[class]);
        if possible == [false; 5] {
            return None;
        }
    }
    Some(CLASSES[possible.iter().position(|&fits| fits)?])
}

/// The engine for a class, and its answer.
pub(crate) fn solve(
    cnf: &Cnf,
    class: Class,
    proof: &mut Proof,
    budget: &Budget,
) -> Result<(&'static str, Option<Assignment>), Stopped> {
    Ok(match class {
        Class::Bijunctive => ("strongly connected components", two_sat::solve(cnf, proof, budget)?),
        Class::Horn | Class::DualHorn => {
            ("unit propagation", horn::solve(cnf, class == Class::Horn, budget)?)
        }
        Class::OneValid => {
            ("all true", Some(Assignment::from_values((0..cnf.variables()).map(|_| true))))
        }
        _ => ("all false", Some(Assignment::all_false(cnf.variables()))),
    })
}
