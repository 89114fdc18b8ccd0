//! A constraint-satisfaction toolkit that checks every answer.
//!
//! Read or build a [`Csp`], then [`solve`], [`count`] or [`verify`] it.

#![warn(missing_docs)]
#![deny(unsafe_code)]

mod base;
mod boolean;
#[doc(hidden)]
pub mod cli;
mod cnf;
mod encode;
mod engine;
mod format;
mod graph;
mod local;
mod model;
mod rank3;
mod solve;
pub mod sudoku;
#[cfg(test)]
mod testing;
mod workbench;

pub use base::{Budget, Diagnostic, Error, ErrorKind, Result, Source};
pub use cnf::{Assignment, Cnf, Lit, Var};
pub use format::{BitOrder, Csp, Format, ReadOptions};
pub use model::Problem;
pub use rank3::{Constraint, Instance, Position, Relation};
pub use solve::{
    Count, Engine, Explanation, Options, Outcome, Status, Value, Verified, count, explain, solve,
    solve_all, solve_reporting, verify, verify_text,
};
