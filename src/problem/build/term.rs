//! Integer expressions.

use std::iter::Sum;
use std::ops::{Add, Mul, Neg, Sub};

use super::origin::{Fault, Origin};
use super::{Bool, Condition, Handle};
use crate::base::limits;
use crate::problem::model::{Comparison, Element, Expr, Set};

/// An integer variable. [`Verified::integer`](crate::Verified::integer) gives its value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Int(pub(crate) Handle);

/// An integer expression, made with `+`, `-`, `*` and [`Iterator::sum`] from variables and `i64`s. A
/// Boolean or a condition counts as 1 or 0.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Term {
    /// An open sum, so that adding to it takes constant time. A condition is wrapped in a sum of its own.
    terms: Vec<(i64, Expr)>,
    constant: i64,
    origin: Origin,
}

impl Term {
    /// The least of some terms, of which there must be one.
    pub fn min(terms: impl IntoIterator<Item = impl Into<Self>>) -> Self {
        Self::of(|origin| Expr::Min(some(terms, origin).into()))
    }

    /// The greatest of some terms, of which there must be one.
    pub fn max(terms: impl IntoIterator<Item = impl Into<Self>>) -> Self {
        Self::of(|origin| Expr::Max(some(terms, origin).into()))
    }

    /// The item at an index from 0; there must be an item. If the index is out of range, the nearest
    /// condition around this is false.
    pub fn element(
        items: impl IntoIterator<Item = impl Into<Self>>,
        index: impl Into<Self>,
    ) -> Self {
        Self::of(|origin| {
            let (items, index) = (some(items, origin), index.into().into_expr(origin));
            let indices = vec![(index, Set::Range(0, items.len() as i64 - 1))];
            Expr::Element(Box::new(Element { indices, items: items.into() }))
        })
    }

    fn of(make: impl FnOnce(&mut Origin) -> Expr) -> Self {
        let mut origin = Origin::default();
        Self { terms: vec![(1, make(&mut origin))], constant: 0, origin }
    }

    pub(super) fn into_expr(mut self, origin: &mut Origin) -> Expr {
        let expr = match (&self.terms[..], self.constant) {
            ([(1, _)], 0) => self.terms.pop().map(|(_, only)| only),
            _ => Expr::sum(self.terms.into_iter().chain([(1, Expr::integer(self.constant))])),
        };
        let expr = expr.unwrap_or_else(|| {
            origin.fail(Fault::Overflow);
            Expr::integer(0)
        });
        origin.take(expr, self.origin)
    }

    fn plus(mut self, mut other: Self) -> Self {
        self.origin.join(other.origin);
        self.terms.append(&mut other.terms);
        self.constant = checked(self.constant.checked_add(other.constant), &mut self.origin);
        self
    }

    fn scaled(mut self, by: i64) -> Self {
        for factor in self.terms.iter_mut().map(|term| &mut term.0).chain([&mut self.constant]) {
            *factor = checked(factor.checked_mul(by), &mut self.origin);
        }
        self
    }

    fn times(self, other: Self) -> Self {
        let (mut term, factor) = match (self.terms.is_empty(), other.terms.is_empty()) {
            (true, _) => (other, self),
            (_, true) => (self, other),
            _ => {
                return Self::of(|origin| {
                    Expr::Times([self, other].map(|it| it.into_expr(origin)).into())
                });
            }
        };
        term.origin.join(factor.origin);
        term.scaled(factor.constant)
    }

    fn compare(self, comparison: Comparison, other: Self) -> Condition {
        Condition::of(|origin| self.into_expr(origin).compare(comparison, other.into_expr(origin)))
    }
}

fn checked(value: Option<i64>, origin: &mut Origin) -> i64 {
    value.unwrap_or_else(|| {
        origin.fail(Fault::Overflow);
        0
    })
}

pub(super) fn operands(
    terms: impl IntoIterator<Item = impl Into<Term>>,
    origin: &mut Origin,
) -> Vec<Expr> {
    terms.into_iter().map(|term| term.into().into_expr(origin)).collect()
}

pub(super) fn constants(values: impl IntoIterator<Item = i64>, origin: &mut Origin) -> Vec<i64> {
    let admitted = |value: i64| Some(value).filter(|it| it.unsigned_abs() <= limits::MAGNITUDE);
    let (mut values, most) = (values.into_iter(), limits::MODEL_PARTS as usize);
    // A range tells its length, and need not be listed to be refused.
    let room = if values.size_hint().0 > most { 0 } else { most };
    let listed = values.by_ref().take(room).map(|value| checked(admitted(value), origin)).collect();
    if values.next().is_some() {
        origin.fail(Fault::TooLong);
    }
    listed
}

fn some(terms: impl IntoIterator<Item = impl Into<Term>>, origin: &mut Origin) -> Vec<Expr> {
    let list = operands(terms, origin);
    if list.is_empty() {
        origin.fail(Fault::Malformed("`min`, `max` and `element` need at least one item"));
    }
    list
}

impl From<i64> for Term {
    fn from(constant: i64) -> Self {
        Self { constant, ..Self::default() }
    }
}

impl From<Int> for Term {
    fn from(Int(handle): Int) -> Self {
        Self {
            terms: vec![(1, Expr::Var(handle.var))],
            constant: 0,
            origin: Origin::of(handle.builder),
        }
    }
}

impl From<&Int> for Term {
    fn from(variable: &Int) -> Self {
        (*variable).into()
    }
}

impl From<Condition> for Term {
    fn from(condition: Condition) -> Self {
        Self::of(|origin| Expr::Sum([(1, condition.into_expr(origin))].into(), 0))
    }
}

impl From<Bool> for Term {
    fn from(variable: Bool) -> Self {
        Condition::from(variable).into()
    }
}

impl From<&Bool> for Term {
    fn from(variable: &Bool) -> Self {
        (*variable).into()
    }
}

impl<T: Into<Self>> Sum<T> for Term {
    fn sum<I: Iterator<Item = T>>(terms: I) -> Self {
        terms.map(Into::into).fold(Self::default(), Self::plus)
    }
}

/// Gives a variable all that a term has, so that nobody need convert it.
macro_rules! arithmetic {
    (operators $type:ty) => {
        arithmetic!($type: Add add, Term::plus);
        arithmetic!($type: Sub sub, |one: Term, other: Term| one.plus(other.scaled(-1)));
        arithmetic!($type: Mul mul, Term::times);
    };
    ($type:ty) => {
        impl $type {
            arithmetic!(equals, Equal, "`self = other`");
            arithmetic!(differs_from, NotEqual, "`self != other`");
            arithmetic!(less_than, Less, "`self < other`");
            arithmetic!(at_most, LessOrEqual, "`self <= other`");
            arithmetic!(greater_than, Greater, "`self > other`");
            arithmetic!(at_least, GreaterOrEqual, "`self >= other`");

            /// The condition that it has one of these values, which are listed one by one.
            pub fn is_in(self, values: impl IntoIterator<Item = i64>) -> Condition {
                Condition::of(|origin| {
                    let item = Term::from(self).into_expr(origin);
                    Expr::In(Box::new((item, constants(values, origin).into_iter().collect())))
                })
            }

            /// The absolute value.
            pub fn abs(self) -> Term {
                Term::of(|origin| Expr::Abs(Term::from(self).into_expr(origin).into()))
            }
        }

        impl Neg for $type {
            type Output = Term;

            fn neg(self) -> Term {
                Term::from(self).scaled(-1)
            }
        }

        arithmetic!(operators $type);
    };
    ($method:ident, $comparison:ident, $meaning:literal) => {
        #[doc = concat!("The condition ", $meaning, ".")]
        pub fn $method(self, other: impl Into<Term>) -> Condition {
            Term::from(self).compare(Comparison::$comparison, other.into())
        }
    };
    ($type:ty: $operator:ident $method:ident, $apply:expr) => {
        impl<T: Into<Term>> $operator<T> for $type {
            type Output = Term;

            fn $method(self, other: T) -> Term {
                $apply(self.into(), other.into())
            }
        }

        impl $operator<$type> for i64 {
            type Output = Term;

            fn $method(self, other: $type) -> Term {
                $apply(self.into(), other.into())
            }
        }
    };
}

arithmetic!(Int);
arithmetic!(Term);
arithmetic!(operators Bool);
