//! A constraint-satisfaction toolkit that checks every answer.

#![warn(missing_docs)]
#![deny(unsafe_code)]

mod base;
mod cnf;
mod rank3;
#[cfg(test)]
mod testing;

pub use base::{Budget, Diagnostic, Error, ErrorKind, Result, Source};
pub use cnf::{Assignment, Cnf, Lit, Var};
pub use rank3::{Constraint, Instance, Position, Relation};
