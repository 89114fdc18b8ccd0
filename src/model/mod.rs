//! Finite-domain problems, and the evaluator that verifies their solutions.

mod bounds;
mod evaluate;
mod expr;
mod partial;
mod problem;
mod ranges;
mod set;

pub(crate) use expr::{Comparison, Element, Expr, Global, Kind};
pub use problem::Problem;
pub(crate) use problem::{Declaration, Objective, Rule, Sense, VarId};
pub(crate) use ranges::Ranges;
pub(crate) use set::Set;
