//! The form that the engines share: relations on up to three variables, and any longer clauses.

use std::borrow::Cow;

use rustc_hash::FxHashSet;

use super::proof::Proof;
use crate::encode::rank3_to_cnf;
use crate::problem::Boolean;
use crate::problem::cnf::{Cnf, Lit, Renumbering, Var};
use crate::problem::rank3::Constraint;

impl<'a> Boolean<'a> {
    /// What `convert --to cnf` writes, which is also what proofs start from.
    pub(crate) fn clauses(self) -> Cow<'a, Cnf> {
        match self {
            Self::Rank3(instance) => Cow::Owned(rank3_to_cnf(instance)),
            Self::Cnf(cnf) => Cow::Borrowed(cnf),
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Formula {
    pub(crate) variables: usize,
    pub(crate) constraints: Vec<Constraint>,
    pub(crate) long: Cnf,
}

impl Formula {
    pub(crate) fn new(variables: usize) -> Self {
        Self { variables, constraints: Vec::new(), long: Cnf::new(variables) }
    }

    /// The input on dense numbers. A short clause becomes a relation, which simplification then
    /// folds together with the others on its variables.
    pub(crate) fn of(input: Boolean<'_>) -> (Self, Renumbering) {
        let renumbering = match input {
            Boolean::Rank3(instance) => {
                Renumbering::of(instance.constraints().iter().flat_map(|c| c.variables()).copied())
            }
            Boolean::Cnf(cnf) => Renumbering::of(cnf.literals().iter().map(|lit| lit.var())),
        };
        let dense = |var| renumbering.dense(var).unwrap_or_default();
        let mut formula = Self::new(renumbering.originals().len());
        match input {
            Boolean::Rank3(instance) => {
                formula.constraints.extend(instance.constraints().iter().map(|c| c.renamed(dense)))
            }
            Boolean::Cnf(cnf) => {
                for clause in cnf.clauses() {
                    match clause.len() {
                        0..=3 => {
                            formula.constraints.push(Constraint::clause(clause).renamed(dense))
                        }
                        _ => formula
                            .long
                            .push(clause.iter().map(|lit| dense(lit.var()).lit(lit.is_positive()))),
                    }
                }
            }
        }
        (formula, renumbering)
    }

    pub(crate) fn len(&self) -> usize {
        self.constraints.len() + self.long.len()
    }

    /// Clauses on which unit propagation is as strong as on the relations. The proof gets a copy of
    /// each, so an engine may delete them.
    pub(crate) fn to_cnf(&self, proof: &mut Proof) -> Cnf {
        let mut cnf = Cnf::new(self.variables);
        let mut pairs: FxHashSet<[Lit; 2]> = FxHashSet::default();
        let mut literals = Vec::new();
        for &constraint in &self.constraints {
            for clause in constraint.relation().prime_clauses() {
                literals.clear();
                literals.extend(clause.on(constraint));
                if let [one, other] = literals[..]
                    && !pairs.insert([one.min(other), one.max(other)])
                {
                    continue;
                }
                proof.add_by_cases(&literals, constraint.variables());
                cnf.push(literals.iter().copied());
            }
        }
        for clause in self.long.clauses() {
            proof.add(clause);
            cnf.push(clause.iter().copied());
        }
        cnf
    }

    /// The variables of each constraint, and then of each long clause.
    pub(crate) fn scopes(&self) -> impl Iterator<Item = impl Iterator<Item = Var> + Clone> + Clone {
        let short = self.constraints.iter().map(|constraint| (constraint.variables(), &[][..]));
        let scopes = short.chain(self.long.clauses().map(|clause| (&[][..], clause)));
        scopes.map(|(variables, literals): (&[Var], &[Lit])| {
            variables.iter().copied().chain(literals.iter().map(|lit| lit.var()))
        })
    }
}
