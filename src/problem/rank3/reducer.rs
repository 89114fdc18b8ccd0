//! The verifier: it reduces each relation by the assigned values until R0 or R255 is left.

use super::{Constraint, Instance, Position, Relation};
use crate::problem::cnf::{Assignment, Lit};

/// One step of the verifier, which fixes a variable at all of its positions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Reduction {
    pub(crate) by: Lit,
    pub(crate) result: Relation,
}

impl Constraint {
    /// The relation that is left once the assigned variables are fixed. If all of them have
    /// values, it is R255 where the constraint holds and R0 where it does not.
    #[inline]
    pub fn reduce(&self, assignment: &Assignment) -> Relation {
        // The relation ignores its empty positions, so reducing those too changes nothing.
        Position::ALL.into_iter().fold(self.relation(), |relation, position| {
            assignment.value(self.at(position)).map_or(relation, |v| relation.reduce(position, v))
        })
    }

    /// What is still asked of the variables that have no value.
    pub(crate) fn residue(&self, assignment: &Assignment) -> Self {
        self.with_relation(self.reduce(assignment)).simplified()
    }

    /// Whether it holds, or `None` if that depends on variables that have no value.
    #[inline]
    pub(crate) fn verdict(&self, assignment: &Assignment) -> Option<bool> {
        let mut relation = self.reduce(assignment);
        if !relation.is_constant() {
            relation = self.residue(assignment).relation();
        }
        relation.is_constant().then_some(relation == Relation::ALWAYS)
    }

    /// The steps of [`reduce`](Self::reduce), up to the first that leaves R0 or R255.
    pub(crate) fn reductions(&self, assignment: &Assignment) -> Vec<Reduction> {
        let mut relation = self.relation();
        let mut steps: Vec<Reduction> = Vec::new();
        for &var in self.variables() {
            let is_new = steps.iter().all(|step| step.by.var() != var);
            if let (Some(value), true, false) =
                (assignment.value(var), is_new, relation.is_constant())
            {
                for &position in self.positions().iter().filter(|&&p| self.at(p) == var) {
                    relation = relation.reduce(position, value);
                }
                steps.push(Reduction { by: var.lit(value), result: relation });
            }
        }
        steps
    }
}

impl Instance {
    /// Whether every constraint reduces to R255. It stops at the first that does not.
    pub fn is_satisfied_by(&self, assignment: &Assignment) -> bool {
        self.constraints().iter().all(|constraint| constraint.verdict(assignment) == Some(true))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::problem::cnf::Var;
    use crate::testing::{all_constraints, assignments, holds_by_table};

    #[test]
    fn reduction_agrees_with_the_truth_table() {
        for constraint in all_constraints() {
            for assignment in assignments(3) {
                let holds = holds_by_table(&constraint, &assignment);
                let expected = if holds { Relation::ALWAYS } else { Relation::NEVER };
                assert_eq!(constraint.reduce(&assignment), expected, "{constraint}");
                let last = constraint.reductions(&assignment).last().map(|step| step.result);
                assert_eq!(last.unwrap_or(constraint.relation()), expected, "{constraint}");
                assert_eq!(holds_by_table(&constraint.simplified(), &assignment), holds);
            }
        }
    }

    #[test]
    fn a_partial_verdict_is_the_one_that_all_completions_share() {
        for constraint in all_constraints() {
            for lit in Var::all(3).flat_map(|var| [var.lit(false), var.lit(true)]) {
                let mut verdicts: Vec<bool> = assignments(3)
                    .filter(|full| full.is_true(lit))
                    .map(|full| holds_by_table(&constraint, &full))
                    .collect();
                verdicts.dedup();
                let expected = (verdicts.len() == 1).then_some(verdicts[0]);
                assert_eq!(constraint.verdict(&[lit].into_iter().collect()), expected);
            }
        }
    }
}
