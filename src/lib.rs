//! A constraint-satisfaction toolkit that checks every answer.
//!
//! A [`Csp`] is a problem of any kind. [Read](Csp::open) one from a file, parse it from text, or [`build`]
//! it in code. Then [`solve`], [`count`] or [`explain`] it, [`verify`] a proposed solution, or
//! [write](Csp::write) it in another format. [`sudoku`] has boards and their own solver.
//!
//! ```
//! use arcwise::build::{Builder, Condition};
//! use arcwise::{Options, Status, count, explain, solve, verify};
//!
//! let mut builder = Builder::new();
//! let x = builder.integer("x", 1..=5)?;
//! let y = builder.integer("y", 1..=5)?;
//! let z = builder.integer("z", 1..=5)?;
//! builder.require(Condition::all_different([x, y, z]))?;
//! builder.require_as("the budget", (x + 2 * y).equals(z))?;
//! let (csp, options) = (builder.build(), Options::default());
//!
//! // Solve. A solution has passed a verifier that shares no logic with the engines.
//! let outcome = solve(&csp, &options)?;
//! assert_eq!(outcome.status(), Status::Satisfiable);
//! assert!(outcome.solution().unwrap().integer(z) >= Some(4));
//!
//! // Verify a proposal, and count.
//! assert!(verify(&csp, [1, 2, 5])?.is_solution());
//! assert_eq!(verify(&csp, [1, 1, 3])?.violated(), [0]);
//! assert_eq!(count(&csp, &options)?.to_u64(), Some(3));
//!
//! // Ask too much, and learn which rules clash.
//! builder.require(y.greater_than(2))?;
//! let csp = builder.build();
//! let explanation = explain(&csp, &options)?;
//! let rules: Vec<_> = explanation.conflict().unwrap().iter().map(|&i| csp.describe(i)).collect();
//! assert_eq!(rules, ["the budget", "y > 2"]);
//! # Ok::<(), arcwise::Error>(())
//! ```
//!
//! The same problem in the modelling language:
//!
//! ```
//! use arcwise::{Csp, Options, count};
//!
//! let csp: Csp = "var x, y, z in 1..5\nall_different(x, y, z)\nx + 2 * y = z".parse()?;
//! assert_eq!(count(&csp, &Options::default())?.to_u64(), Some(3));
//! # Ok::<(), arcwise::Error>(())
//! ```

#![warn(missing_docs)]
#![deny(unsafe_code)]
#![cfg_attr(
    not(all(feature = "cli", feature = "serve")),
    allow(unused, reason = "the program uses it")
)]

mod base;
mod check;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
mod cp;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod embed;
mod encode;
mod format;
mod graph;
mod language;
mod local;
mod plans;
mod present;
mod problem;
mod sat;
mod solve;
pub mod sudoku;
#[cfg(test)]
mod testing;
mod workbench;

pub use base::{Budget, Diagnostic, Error, ErrorKind, Result, Source};
pub use format::{BitOrder, Format, ReadOptions};
pub use problem::cnf::{Assignment, Cnf, Lit, Var};
pub use problem::rank3::{Constraint, Instance, Position, Relation};
pub use problem::{Csp, build};
pub use solve::{
    Count, EarlyStop, Engine, Explanation, Goal, Measure, Options, Outcome, Status, Value, Verdict,
    Verified, count, explain, solve, solve_all, solve_reporting, verify, verify_text,
};

#[doc(hidden)]
pub use workbench::Workbench;

#[cfg(doctest)]
#[doc = include_str!("../docs/library.md")]
struct Manual;
