//! Translations between kinds of problem. Each keeps the number of solutions.

mod boolean;
pub(crate) mod flat;

pub(crate) use boolean::{cnf_to_rank3, rank3_to_cnf};
