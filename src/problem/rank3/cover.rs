//! The fewest clauses that say the same as a relation.
//!
//! Some smallest CNF consists of prime implicates, and a relation has at most six of those, so
//! trying every subset of them is quick.

use std::sync::OnceLock;

use super::{Constraint, Position, Relation};
use crate::problem::cnf::Lit;

/// A clause over positions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Clause {
    /// For each position, by index, the value that satisfies the clause.
    wants: [Option<bool>; 3],
}

impl Clause {
    fn all() -> impl Iterator<Item = Self> {
        let want = |digit: usize| [None, Some(true), Some(false)][digit % 3];
        (0..27).map(move |code| Self { wants: [want(code / 9), want(code / 3), want(code)] })
    }

    /// Its literals, as a line lists the positions.
    #[inline]
    pub(crate) fn literals(self) -> impl Iterator<Item = (Position, bool)> + Clone {
        Position::ALL.into_iter().filter_map(move |p| Some((p, self.wants[p.index()]?)))
    }

    /// Its literals on the variables of a constraint.
    #[inline]
    pub(crate) fn on(self, constraint: Constraint) -> impl Iterator<Item = Lit> + Clone {
        self.literals().map(move |(position, value)| constraint.at(position).lit(value))
    }

    fn relation(self) -> Relation {
        self.literals().fold(Relation::NEVER, |rows, (p, value)| rows | Relation::literal(p, value))
    }
}

type Table = [OnceLock<Vec<Clause>>; 256];

impl Relation {
    fn implies(self, other: Self) -> bool {
        self & other == self
    }

    /// The clauses that it implies and that cannot be shortened. Unit propagation on all of them
    /// finds every forced value.
    #[inline]
    pub(crate) fn prime_clauses(self) -> &'static [Clause] {
        static TABLE: Table = [const { OnceLock::new() }; 256];
        TABLE[usize::from(self.number())].get_or_init(|| {
            let implied: Vec<Clause> =
                Clause::all().filter(|c| self.implies(c.relation())).collect();
            let is_prime = |clause: &&Clause| {
                implied
                    .iter()
                    .all(|other| other == *clause || !other.relation().implies(clause.relation()))
            };
            implied.iter().filter(is_prime).copied().collect()
        })
    }

    /// The fewest clauses whose conjunction it is; among those, the ones with the fewest literals.
    #[inline]
    pub(crate) fn fewest_clauses(self) -> &'static [Clause] {
        static TABLE: Table = [const { OnceLock::new() }; 256];
        TABLE[usize::from(self.number())].get_or_init(|| {
            let primes = self.prime_clauses();
            let subset = |mask: usize| -> Vec<Clause> {
                (0..primes.len())
                    .filter(|bit| mask >> bit & 1 == 1)
                    .map(|bit| primes[bit])
                    .collect()
            };
            (0..1 << primes.len())
                .map(subset)
                .filter(|clauses| {
                    clauses.iter().fold(Self::ALWAYS, |all, c| all & c.relation()) == self
                })
                .min_by_key(|clauses| {
                    (clauses.len(), clauses.iter().flat_map(|c| c.literals()).count())
                })
                .unwrap_or_else(|| primes.to_vec())
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_relation_has_a_shorter_cnf() {
        // Breadth first over conjunctions of any clauses, prime or not.
        let mut fewest = [usize::MAX; 256];
        fewest[255] = 0;
        for size in 0..8 {
            for number in 0..256 {
                for clause in Clause::all().filter(|_| fewest[number] == size).collect::<Vec<_>>() {
                    let next = number & usize::from(clause.relation().number());
                    fewest[next] = fewest[next].min(size + 1);
                }
            }
        }
        for number in 0..=255 {
            assert_eq!(Relation::new(number).fewest_clauses().len(), fewest[usize::from(number)]);
        }
    }
}
