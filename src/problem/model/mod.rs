//! Finite-domain problems, and the evaluator that verifies their solutions.

mod annotations;
mod automaton;
mod bounds;
mod evaluate;
mod expr;
pub(crate) mod goals;
mod intervals;
pub(crate) mod names;
mod partial;
mod presentation;
mod problem;
mod ranges;
mod set;
pub(crate) mod unit;
pub(crate) mod written;

pub(crate) use annotations::{
    Annotations, OpenSides, Phase, Pick, Restart, ValueChoice, VariableChoice,
};
pub(crate) use automaton::Automaton;
pub(crate) use expr::{Comparison, Element, Expr, Global, Kind};
pub(crate) use intervals::{INFINITE, Intervals};
pub(crate) use presentation::{Cell, Fleet, ListedRow, Listing, Presentation};
pub(crate) use problem::Problem;
pub(crate) use problem::{Declaration, Objective, Rule, Sense, Tag, VarId, overflow};
pub(crate) use ranges::Ranges;
pub(crate) use set::Set;
pub(crate) use unit::{Quantity, Sort, Unit};
