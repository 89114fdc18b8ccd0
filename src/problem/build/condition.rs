//! Conditions: connectives and global rules.

use std::ops::{BitAnd, BitOr, Not};

use super::origin::{Fault, Origin};
use super::term::{constants, operands};
use super::{Handle, Term};
use crate::problem::model::{Comparison, Expr, Global, Set};

/// A Boolean variable. [`Verified::boolean`](crate::Verified::boolean) gives its value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Bool(pub(crate) Handle);

/// Something that holds or does not. Conditions and Boolean variables combine with `!`, `&` and `|`.
///
/// Each `&` or `|` is a level of nesting, of which there may be 200. For long lists, use
/// [`all`](Self::all) and [`any`](Self::any).
#[derive(Clone, Debug)]
#[must_use = "a condition has no effect until a builder requires it"]
pub struct Condition {
    expr: Expr,
    origin: Origin,
}

impl Condition {
    /// Every one holds, which is true of none.
    pub fn all(conditions: impl IntoIterator<Item = impl Into<Self>>) -> Self {
        Self::junction(conditions, Expr::And, true)
    }

    /// At least one holds, which is false of none.
    pub fn any(conditions: impl IntoIterator<Item = impl Into<Self>>) -> Self {
        Self::junction(conditions, Expr::Or, false)
    }

    /// No two of the terms are equal.
    pub fn all_different(terms: impl IntoIterator<Item = impl Into<Term>>) -> Self {
        Self::of(|origin| Global::AllDifferent(operands(terms, origin)).into())
    }

    /// The terms have the values of one of the rows. Each row must have a value for each term.
    pub fn table(
        terms: impl IntoIterator<Item = impl Into<Term>>,
        rows: impl IntoIterator<Item = impl AsRef<[i64]>>,
    ) -> Self {
        Self::of(|origin| {
            let (scope, mut values, mut has_row) = (operands(terms, origin), Vec::new(), false);
            for row in rows {
                if row.as_ref().len() != scope.len() {
                    origin.fail(Fault::Malformed(
                        "each row of a table needs one value for each term",
                    ));
                }
                values.extend_from_slice(row.as_ref());
                has_row = true;
            }
            match scope.is_empty() {
                true => Expr::boolean(has_row),
                false => Global::Table { scope, rows: constants(values, origin).into() }.into(),
            }
        })
    }

    /// Going from each node `i` to `next[i]` makes one tour of them all. Nodes count from 0, and none may
    /// follow itself.
    pub fn circuit(next: impl IntoIterator<Item = impl Into<Term>>) -> Self {
        Self::of(|origin| {
            let next = operands(next, origin);
            Global::Circuit { nodes: Set::Range(0, next.len() as i64 - 1), next, may_skip: false }
                .into()
        })
    }

    /// No two tasks run at once. Each is a start and a duration that is not negative; a task without
    /// duration overlaps nothing.
    pub fn no_overlap(tasks: impl IntoIterator<Item = (impl Into<Term>, impl Into<Term>)>) -> Self {
        Self::of(|origin| {
            let (starts, durations): (Vec<_>, Vec<_>) = tasks.into_iter().unzip();
            let (starts, durations) = (operands(starts, origin), operands(durations, origin));
            Global::NoOverlap { starts, durations }.into()
        })
    }

    /// The running tasks never demand more than the capacity. Each is a start, a duration and a demand, of
    /// which the last two are not negative.
    pub fn cumulative(
        tasks: impl IntoIterator<Item = (impl Into<Term>, impl Into<Term>, impl Into<Term>)>,
        capacity: impl Into<Term>,
    ) -> Self {
        Self::of(|origin| {
            let (starts, durations, demands): (Vec<_>, Vec<_>, Vec<_>) =
                tasks.into_iter().collect();
            let (starts, durations) = (operands(starts, origin), operands(durations, origin));
            let (demands, capacity) =
                (operands(demands, origin), capacity.into().into_expr(origin));
            Global::Cumulative { starts, durations, demands, capacity }.into()
        })
    }

    pub(super) fn of(make: impl FnOnce(&mut Origin) -> Expr) -> Self {
        let mut origin = Origin::default();
        Self { expr: make(&mut origin), origin }
    }

    pub(super) fn into_expr(self, origin: &mut Origin) -> Expr {
        origin.take(self.expr, self.origin)
    }

    fn junction(
        conditions: impl IntoIterator<Item = impl Into<Self>>,
        join: fn(Box<[Expr]>) -> Expr,
        of_none: bool,
    ) -> Self {
        Self::of(|origin| {
            let mut list: Vec<Expr> =
                conditions.into_iter().map(|it| it.into().into_expr(origin)).collect();
            match list.len() {
                0 | 1 => list.pop().unwrap_or(Expr::boolean(of_none)),
                _ => join(list.into()),
            }
        })
    }
}

impl From<Bool> for Condition {
    fn from(Bool(handle): Bool) -> Self {
        Self { expr: Expr::Var(handle.var), origin: Origin::of(handle.builder) }
    }
}

impl From<bool> for Condition {
    fn from(holds: bool) -> Self {
        Self::of(|_| Expr::boolean(holds))
    }
}

impl From<&Bool> for Condition {
    fn from(variable: &Bool) -> Self {
        (*variable).into()
    }
}

/// Gives a variable all that a condition has, so that nobody need convert it.
macro_rules! connectives {
    ($type:ty) => {
        impl $type {
            /// The condition that if this holds, so does the other.
            pub fn implies(self, other: impl Into<Condition>) -> Condition {
                !self | other
            }

            /// The condition that both hold or neither does.
            pub fn iff(self, other: impl Into<Condition>) -> Condition {
                Condition::of(|origin| {
                    let one = Condition::from(self).into_expr(origin);
                    one.compare(Comparison::Equal, other.into().into_expr(origin))
                })
            }
        }

        impl Not for $type {
            type Output = Condition;

            fn not(self) -> Condition {
                Condition::of(|origin| Condition::from(self).into_expr(origin).negated())
            }
        }

        impl<T: Into<Condition>> BitAnd<T> for $type {
            type Output = Condition;

            fn bitand(self, other: T) -> Condition {
                Condition::all([Condition::from(self), other.into()])
            }
        }

        impl<T: Into<Condition>> BitOr<T> for $type {
            type Output = Condition;

            fn bitor(self, other: T) -> Condition {
                Condition::any([Condition::from(self), other.into()])
            }
        }
    };
}

connectives!(Bool);
connectives!(Condition);
