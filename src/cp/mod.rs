//! The finite-domain engine: lazy clause generation (Ohrimenko, Stuckey and Codish 2009).
//!
//! Propagators give a reason for every value that they remove, so a failure can be traced back to a clause
//! that keeps the search from meeting it again. `docs/engine.md` describes the whole.

mod compile;
mod engine;
mod inequality;
mod literal;
mod propagators;
mod relaxation;
mod search;
mod store;
#[cfg(test)]
mod tests;
pub(crate) mod textbook;
pub(crate) mod tuning;
mod variable;

pub(crate) use compile::Purpose;
pub(crate) use literal::{Fact, View};
pub(crate) use relaxation::{Simplex, Status};
pub(crate) use search::{
    Atoms, Audit, Branching, Cores, Cube, Diagnosis, Enumeration, Found, Implication, Policy,
    Shared, Solver, Stop, Strategy, ValueOrder, VarOrder, cubes, luby,
};
pub(crate) use textbook::{ArcId, Event, Inference, check_arcs};
pub(crate) use variable::Variable;
