//! What a problem is, and the verifiers that judge its solutions.

mod boolean;
pub mod build;
pub(crate) mod cnf;
mod csp;
pub(crate) mod legend;
pub(crate) mod model;
pub(crate) mod rank3;

pub(crate) use boolean::Boolean;
pub use csp::Csp;
pub(crate) use csp::View;
