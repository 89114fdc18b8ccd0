//! A Boolean problem as one group of clauses for each constraint.

use crate::problem::Boolean;
use crate::problem::cnf::{Cnf, Lit};

pub(super) struct Rules {
    /// On dense variables, with no literal twice in a clause.
    cnf: Cnf,
    /// Rule `i` has the clauses `bounds[i]..bounds[i + 1]`. Before them come the given literals.
    bounds: Vec<usize>,
}

/// The given literals and the clauses of some rules.
pub(super) struct Part {
    pub(super) cnf: Cnf,
    /// For each clause, its rule's place in the list that was selected; none for a given literal.
    pub(super) owners: Vec<Option<u32>>,
}

impl Rules {
    pub(super) fn new(csp: Boolean<'_>, given: &[Lit]) -> Self {
        let mut cnf = Cnf::new(0);
        given.iter().for_each(|&lit| cnf.push([lit]));
        let mut bounds = vec![cnf.len()];
        match csp {
            Boolean::Rank3(instance) => {
                for constraint in instance.constraints().iter().map(|c| c.simplified()) {
                    for clause in constraint.relation().fewest_clauses() {
                        cnf.push(clause.on(constraint));
                    }
                    bounds.push(cnf.len());
                }
            }
            Boolean::Cnf(written) => {
                let mut literals = Vec::new();
                for clause in written.clauses() {
                    clause.clone_into(&mut literals);
                    literals.sort_unstable();
                    literals.dedup();
                    cnf.push(literals.iter().copied());
                    bounds.push(cnf.len());
                }
            }
        }
        Self { cnf: cnf.compact().0, bounds }
    }

    pub(super) fn variables(&self) -> usize {
        self.cnf.variables()
    }

    pub(super) fn select(&self, rules: &[usize]) -> Part {
        let mut part = Part { cnf: Cnf::new(self.variables()), owners: Vec::new() };
        let groups = (0..).zip(rules).map(|(i, &r)| (Some(i), self.bounds[r]..self.bounds[r + 1]));
        for (owner, clauses) in [(None, 0..self.bounds[0])].into_iter().chain(groups) {
            for index in clauses {
                part.cnf.push(self.cnf.clause(index).iter().copied());
                part.owners.push(owner);
            }
        }
        part
    }
}
