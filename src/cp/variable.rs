//! A variable of the flat problem, as the engine holds it.

use super::literal::{Fact, Lit, View};
use super::store::Store;
use crate::encode::flat::Test;
use crate::problem::model::Ranges;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Variable {
    Integer(View),
    /// It has the greater of two values where the literal is true.
    Binary(Lit, [i64; 2]),
}

impl Variable {
    #[inline]
    pub(crate) fn bounds(self, store: &Store) -> (i64, i64) {
        match self {
            Self::Integer(view) => store.bounds(view),
            Self::Binary(lit, values) => {
                (values[usize::from(store.is_true(lit))], values[usize::from(!store.is_false(lit))])
            }
        }
    }

    #[inline]
    pub(crate) fn size(self, store: &Store) -> u64 {
        match self {
            Self::Integer(view) => store.size(view),
            Self::Binary(lit, _) => 1 + u64::from(store.is_open(lit)),
        }
    }

    #[inline]
    pub(crate) fn is_fixed(self, store: &Store) -> bool {
        match self {
            Self::Integer(view) => store.is_fixed(view),
            Self::Binary(lit, _) => !store.is_open(lit),
        }
    }

    pub(crate) fn contains(self, value: i64, store: &Store) -> bool {
        match self {
            Self::Integer(view) => store.contains(view, value),
            Self::Binary(..) => <[i64; 2]>::from(self.bounds(store)).contains(&value),
        }
    }

    pub(crate) fn ranges(self, store: &Store) -> Ranges {
        match self {
            Self::Integer(view) => store.ranges(view),
            Self::Binary(..) => <[i64; 2]>::from(self.bounds(store)).into_iter().collect(),
        }
    }

    #[inline]
    pub(crate) fn at_least(self, value: i64) -> Fact {
        match self {
            Self::Integer(view) => view.at_least(value),
            Self::Binary(lit, [low, high]) if low < value && value <= high => lit.into(),
            Self::Binary(_, [low, _]) => Lit::TRUE.is(value <= low).into(),
        }
    }

    #[inline]
    pub(crate) fn at_most(self, value: i64) -> Fact {
        !self.at_least(value + 1)
    }

    /// `None` if it has no literal for the value.
    #[inline]
    pub(crate) fn equal(self, value: i64, store: &Store) -> Option<Lit> {
        match self {
            Self::Integer(view) => store.has_values(view).then(|| store.equal(view, value)),
            Self::Binary(lit, values) if values.contains(&value) => {
                Some(lit.is(value == values[1]))
            }
            Self::Binary(..) => Some(Lit::FALSE),
        }
    }

    /// The comparison as one fact, if it can be.
    pub(crate) fn fact(self, test: Test, value: i64, store: &Store) -> Option<Fact> {
        match test {
            Test::AtMost => Some(self.at_most(value)),
            Test::Above => Some(!self.at_most(value)),
            _ => self.equal(value, store).map(|lit| lit.is(test == Test::Equal).into()),
        }
    }

    /// An open fact that leads towards one of an open variable's values.
    #[inline]
    pub(crate) fn towards(self, value: i64, store: &Store) -> Fact {
        match self.equal(value, store) {
            Some(lit) => lit.into(),
            None if value > self.bounds(store).0 => self.at_least(value),
            None => self.at_most(value),
        }
    }

    /// `sign × self + offset`, where the sign is 1 or -1.
    pub(super) fn mapped(self, sign: i64, offset: i64) -> Self {
        match self {
            Self::Integer(view) => Self::Integer(if sign > 0 { view } else { -view } + offset),
            Self::Binary(lit, [low, high]) if sign > 0 => {
                Self::Binary(lit, [offset + low, offset + high])
            }
            Self::Binary(lit, [low, high]) => Self::Binary(!lit, [offset - high, offset - low]),
        }
    }
}
