//! The finite-domain engine: domains on a trail, propagators, and a search that can be watched.

mod arcs;
mod branch;
mod compile;
mod cubes;
mod domain;
mod event;
mod plan;
mod propagators;
mod queue;
mod search;
mod space;
mod store;
mod support;
#[cfg(test)]
mod tests;

mod triggers;
mod wiring;

pub(crate) use arcs::{Inference, check_arcs};
pub(crate) use branch::{ValueOrder, VarOrder};
pub(crate) use cubes::{Cube, cubes};
pub(crate) use event::{ArcId, Event};
pub(crate) use search::{Search, State, Strategy};
pub(crate) use store::Store;
