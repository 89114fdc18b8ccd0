//! A solution's values by name or handle, for users of the library.

use std::fmt;

use super::Verified;
use crate::build::{Bool, Handle, Int};
use crate::problem::cnf::Var;
use crate::problem::model::{Kind, Problem, Quantity, VarId};

/// The value of a variable.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Value<'a> {
    /// A whole number.
    Integer(i64),
    /// True or false.
    Boolean(bool),
    /// A symbol, such as `red`.
    Symbol(&'a str),
    /// A decimal, an amount of money, a duration, a time of day, a date or a moment.
    Measure(Measure),
}

/// A value with a unit. It is exact, and is displayed as `12.50`, `$12.50`, `1 h 30 min`, `14:05`,
/// `2027-01-04` or `2027-01-04 14:05`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Measure(Quantity);

impl Measure {
    /// The whole number that stands for it in a search: so many of its variable's steps, such as cents or minutes.
    pub fn steps(&self) -> i64 {
        self.0.steps
    }

    /// The nearest float. A duration or a time of day is in seconds, and a date or a moment in seconds
    /// since 1970-01-01 00:00.
    pub fn to_f64(&self) -> f64 {
        self.0.approximate()
    }
}

impl fmt::Display for Measure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0.to_string())
    }
}

impl From<i64> for Value<'_> {
    fn from(value: i64) -> Self {
        Self::Integer(value)
    }
}

impl From<bool> for Value<'_> {
    fn from(value: bool) -> Self {
        Self::Boolean(value)
    }
}

impl<'a> From<&'a str> for Value<'a> {
    fn from(name: &'a str) -> Self {
        Self::Symbol(name)
    }
}

impl fmt::Display for Value<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Integer(value) => value.fmt(f),
            Self::Boolean(value) => value.fmt(f),
            Self::Symbol(value) => value.fmt(f),
            Self::Measure(value) => value.fmt(f),
        }
    }
}

fn value_of<'a>(problem: &'a Problem, values: &[i64], var: VarId) -> Value<'a> {
    match problem.declaration(var).kind {
        Kind::Integer => Value::Integer(values[var]),
        Kind::Measure(unit) => Value::Measure(Measure(unit.of(values[var]))),
        Kind::Boolean => Value::Boolean(values[var] != 0),
        Kind::Symbol => Value::Symbol(problem.symbol(values[var])),
    }
}

impl Verified {
    /// The value of a variable of a [built](crate::build) problem, or `None` if this problem lacks it.
    pub fn integer(&self, variable: Int) -> Option<i64> {
        self.of_handle(variable.0)
    }

    /// The value of a variable of a [built](crate::build) problem, or `None` if this problem lacks it.
    pub fn boolean(&self, variable: Bool) -> Option<bool> {
        self.of_handle(variable.0).map(|value| value != 0)
    }

    fn of_handle(&self, handle: Handle) -> Option<i64> {
        let (problem, values) = self.values()?;
        Some(values[handle.within(problem)?])
    }

    /// The value of the variable that a model writes so, as in `wa` or `cell[2,3]`. In a Boolean problem
    /// the names are `1`, `2` and so on, with or without an `x` before them.
    pub fn value(&self, name: &str) -> Option<Value<'_>> {
        match self.values() {
            Some((problem, values)) => Some(value_of(problem, values, problem.find(name)?)),
            None => {
                let index =
                    name.strip_prefix('x').unwrap_or(name).parse::<usize>().ok()?.checked_sub(1)?;
                let var = ((index as u64) < crate::base::limits::VARIABLES)
                    .then(|| Var::from_index(index))?;
                self.assignment()?.value(var).map(Value::Boolean)
            }
        }
    }

    /// Each variable's name and value, in the order of declaration.
    pub fn iter(&self) -> impl Iterator<Item = (String, Value<'_>)> {
        let literals = self.assignment().into_iter().flat_map(|assignment| assignment.literals());
        let named = self.values().into_iter().flat_map(|(problem, values)| {
            (0..values.len()).map(move |var| (problem.name(var), value_of(problem, values, var)))
        });
        literals.map(|lit| (lit.var().to_string(), Value::Boolean(lit.is_positive()))).chain(named)
    }
}
