//! Variables, literals, assignments and formulas in conjunctive normal form.

mod assignment;
mod formula;
mod literal;
mod renumbering;

pub use assignment::Assignment;
pub use formula::Cnf;
pub(crate) use literal::push_literals;
pub use literal::{Lit, Var};
pub(crate) use renumbering::Renumbering;
