//! Schaefer's classes: an instance whose relations all lie in one of them is easy.

use strum::{IntoStaticStr, VariantArray};

use super::Relation;

#[derive(Clone, Copy, Debug, PartialEq, Eq, IntoStaticStr, VariantArray)]
pub(crate) enum Class {
    #[strum(to_string = "0-valid")]
    ZeroValid,
    #[strum(to_string = "1-valid")]
    OneValid,
    Horn,
    #[strum(to_string = "dual Horn")]
    DualHorn,
    #[strum(to_string = "bijunctive (2-SAT)")]
    Bijunctive,
    #[strum(to_string = "affine")]
    Affine,
}

impl Class {
    /// Each class is the set of relations whose rows are closed under one operation.
    pub(crate) fn contains(self, relation: Relation) -> bool {
        let closed = |operation: fn(u8, u8, u8) -> u8| {
            let rows = || relation.rows();
            rows().all(|x| rows().all(|y| rows().all(|z| relation.has_row(operation(x, y, z)))))
        };
        match self {
            Self::ZeroValid => relation.has_row(0),
            Self::OneValid => relation.has_row(7),
            Self::Horn => closed(|x, y, _| x & y),
            Self::DualHorn => closed(|x, y, _| x | y),
            Self::Bijunctive => closed(|x, y, z| x & y | y & z | x & z),
            Self::Affine => closed(|x, y, z| x ^ y ^ z),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn closure_agrees_with_the_shape_of_the_clauses() {
        for relation in (0..=255).map(Relation::new) {
            let at_most = |limit: usize, counts: fn(bool) -> bool| {
                let clauses = relation.prime_clauses().iter();
                clauses
                    .map(|c| c.literals().filter(|&(_, v)| counts(v)).count())
                    .all(|n| n <= limit)
            };
            assert_eq!(Class::Horn.contains(relation), at_most(1, |value| value));
            assert_eq!(Class::DualHorn.contains(relation), at_most(1, |value| !value));
            assert_eq!(Class::Bijunctive.contains(relation), at_most(2, |_| true));
        }
        // The empty set, 8 points, 28 lines, 14 planes and the whole space.
        assert_eq!((0..=255).filter(|&n| Class::Affine.contains(Relation::new(n))).count(), 52);
    }
}
