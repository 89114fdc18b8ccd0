//! Boolean constraints over the 256 relations of rank 3, and the verifier that reduces them.

mod class;
mod constraint;
mod cover;
mod formula;
mod instance;
mod reducer;
mod relation;

pub(crate) use class::Class;
pub use constraint::Constraint;
pub(crate) use cover::Clause;
pub(crate) use formula::simplest_formula;
pub use instance::Instance;
pub(crate) use reducer::Reduction;
pub use relation::{Position, Relation};
