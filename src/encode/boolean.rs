//! Rank-3 constraints as clauses, and back. The original variables keep their numbers.

use crate::base::{Result, limits};
use crate::problem::cnf::{Cnf, Lit};
use crate::problem::rank3::{Constraint, Instance, Relation};

/// `c = a or b`.
const OR_GATE: Relation = Relation::new(169);

/// The fewest clauses for each constraint, in order, on the same variables.
pub(crate) fn rank3_to_cnf(instance: &Instance) -> Cnf {
    let mut cnf = Cnf::new(instance.variables());
    for constraint in instance.constraints().iter().map(|constraint| constraint.simplified()) {
        for clause in constraint.relation().fewest_clauses() {
            cnf.push(clause.on(constraint));
        }
    }
    cnf
}

/// A clause of `n > 3` literals becomes a chain of `n - 3` gates and a clause of three. The gates'
/// outputs are new variables, but their inputs determine them, so they add no solutions.
pub(crate) fn cnf_to_rank3(cnf: &Cnf) -> Result<Instance> {
    let gates: usize = cnf.clauses().map(|clause| clause.len().saturating_sub(3)).sum();
    let variables = (cnf.variables() + gates) as u64;
    limits::check("variables in the rank-3 form", variables, limits::VARIABLES)?;
    let mut instance = Instance::new(cnf.variables());
    for clause in cnf.clauses() {
        push_clause(&mut instance, clause);
    }
    Ok(instance)
}

fn push_clause(instance: &mut Instance, clause: &[Lit]) {
    let [first, middle @ .., b, c] = clause else {
        return instance.push(Constraint::clause(clause));
    };
    let so_far = middle.iter().fold(*first, |so_far, &lit| {
        let output = instance.fresh().lit(true);
        instance.push(Constraint::on_literals(OR_GATE, &[so_far, lit, output]));
        output
    });
    instance.push(Constraint::clause(&[so_far, *b, *c]));
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::Random;
    use crate::testing::{all_constraints, cnf_solutions, instance_solutions, random_cnf};

    #[test]
    fn the_clauses_of_every_constraint_agree_with_its_truth_table() {
        for constraint in all_constraints() {
            let mut instance = Instance::new(3);
            instance.push(constraint);
            assert_eq!(
                cnf_solutions(&rank3_to_cnf(&instance)),
                instance_solutions(&instance),
                "{constraint}"
            );
        }
    }

    #[test]
    fn wide_clauses_keep_their_solutions() {
        let mut random = Random::new(4);
        let mut widened = 0;
        for _ in 0..400 {
            let cnf = random_cnf(&mut random);
            let instance = cnf_to_rank3(&cnf).unwrap();
            if instance.variables() <= 13 {
                let solutions = instance_solutions(&instance);
                assert!(solutions.iter().all(|solution| cnf.is_satisfied_by(solution)));
                assert_eq!(solutions.len(), cnf_solutions(&cnf).len());
                widened += usize::from(instance.variables() > cnf.variables());
            }
        }
        assert!(widened > 50);
    }
}
