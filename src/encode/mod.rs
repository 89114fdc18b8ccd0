//! Translations between kinds of problem. Each keeps the number of solutions.

mod boolean;
pub(crate) mod clauses;
pub(crate) mod flat;
mod problem;

pub(crate) use boolean::{cnf_to_rank3, rank3_to_cnf};
pub(crate) use clauses::problem_to_cnf;
pub(crate) use problem::{boolean_to_problem, formula_of, scope_sizes};
