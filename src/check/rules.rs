//! The rules that the checker knows, each with a plain test that it has no solution within the domains.

use std::sync::Arc;

use super::domains::Domains;
use super::{Hint, Inequality, graphs, resources};
use crate::encode::flat::Atom;
use crate::problem::model::VarId;

/// The most values between two bounds that are tried one by one.
pub(super) const LISTED: i64 = 1 << 16;

/// `sign × variable + offset`, where the sign is 1 or -1.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Term {
    pub(crate) sign: i64,
    pub(crate) var: VarId,
    pub(crate) offset: i64,
}

/// Its duration and demand are not negative.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Task {
    pub(crate) start: Term,
    pub(crate) duration: Term,
    pub(crate) demand: Term,
}

#[derive(Clone, Debug)]
pub(crate) enum Rule {
    Linear(Inequality),
    AtMostOne(Vec<Atom>),
    /// The sum of the multiples is not the constant.
    NotEqual(Vec<(i64, Term)>, i64),
    Equal([Term; 2]),
    /// The last is the product of the others.
    Times([Term; 3]),
    /// Some operand is at least the result.
    Reached {
        operands: Vec<Term>,
        result: Term,
    },
    /// The index counts from 0.
    Element {
        index: Term,
        items: Vec<Term>,
        result: Term,
    },
    Table {
        scope: Vec<Term>,
        rows: Arc<[i64]>,
    },
    AllDifferent(Vec<Term>),
    /// The nodes that do not follow themselves form one cycle, or there are none.
    Circuit(Vec<Term>),
    Cumulative {
        tasks: Vec<Task>,
        capacity: Term,
    },
    /// No two tasks that have a duration overlap. Their demands do not count.
    NoOverlap(Vec<Task>),
}

impl Term {
    pub(super) fn bounds(self, domains: &Domains) -> (i64, i64) {
        let (low, high) = domains.bounds(self.var);
        if self.sign > 0 {
            (self.offset + low, self.offset + high)
        } else {
            (self.offset - high, self.offset - low)
        }
    }

    pub(super) fn fixed(self, domains: &Domains) -> Option<i64> {
        let (low, high) = self.bounds(domains);
        (low == high).then_some(low)
    }

    pub(super) fn allows(self, value: i64, domains: &Domains) -> bool {
        domains.contains(self.var, self.sign * (value - self.offset))
    }

    /// Every value between its bounds is tried, so they must be close.
    pub(super) fn values(self, domains: &Domains) -> impl Iterator<Item = i64> {
        let (low, high) = self.bounds(domains);
        (low..=high).filter(move |&value| self.allows(value, domains))
    }

    fn differs(self, other: Self, domains: &Domains) -> bool {
        let (one, two) = (self.bounds(domains), other.bounds(domains));
        let (low, high) = (one.0.max(two.0), one.1.min(two.1));
        high - low < LISTED
            && !(low..=high)
                .any(|value| self.allows(value, domains) && other.allows(value, domains))
    }
}

impl Rule {
    pub(super) fn is_violated(&self, domains: &Domains, hint: Hint) -> bool {
        match self {
            Self::Linear(inequality) => inequality.is_violated(domains),
            Self::AtMostOne(atoms) => atoms.iter().filter(|&&atom| domains.holds(atom)).count() > 1,
            Self::NotEqual(terms, constant) => {
                let value = |&(factor, term): &(i64, Term)| {
                    Some(i128::from(factor) * i128::from(term.fixed(domains)?))
                };
                terms.iter().map(value).sum::<Option<i128>>() == Some((*constant).into())
            }
            Self::Equal([one, other]) => one.differs(*other, domains),
            Self::Times(terms) => {
                let [x, y, z] =
                    terms.map(|term| <[i64; 2]>::from(term.bounds(domains)).map(i128::from));
                let corners = [x[0] * y[0], x[0] * y[1], x[1] * y[0], x[1] * y[1]];
                corners.iter().all(|&corner| corner < z[0])
                    || corners.iter().all(|&corner| corner > z[1])
            }
            Self::Reached { operands, result } => {
                operands.iter().all(|operand| operand.bounds(domains).1 < result.bounds(domains).0)
            }
            Self::Element { index, items, result } => index.values(domains).all(|place| {
                items.get(place as usize).is_none_or(|item| item.differs(*result, domains))
            }),
            Self::Table { scope, rows } => rows.chunks(scope.len()).all(|row| {
                row.iter().zip(scope).any(|(&value, term)| !term.allows(value, domains))
            }),
            Self::AllDifferent(terms) => graphs::lack_values(terms, domains, hint),
            Self::Circuit(next) => graphs::falls_apart(next, domains),
            Self::Cumulative { tasks, capacity } => {
                resources::is_overloaded(tasks, capacity.bounds(domains).1, domains, hint)
            }
            Self::NoOverlap(tasks) => resources::cannot_queue(tasks, domains, hint),
        }
    }

    pub(super) fn name(&self) -> &'static str {
        match self {
            Self::Linear(_) => "an inequality",
            Self::AtMostOne(_) => "an at-most-one rule",
            Self::NotEqual(..) => "a disequality",
            Self::Equal(_) => "an equality",
            Self::Times(_) => "a product",
            Self::Reached { .. } => "an extreme",
            Self::Element { .. } => "an indexed array",
            Self::Table { .. } => "a table",
            Self::AllDifferent(_) => "all_different",
            Self::Circuit(_) => "circuit",
            Self::Cumulative { .. } => "cumulative",
            Self::NoOverlap(_) => "no_overlap",
        }
    }
}
