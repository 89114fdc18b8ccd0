//! Local search: give every variable a value, then change values until no rule is violated. It can find
//! solutions, but never shows that there are none.

mod blame;
mod compile;
mod domains;
mod grade;
mod graph;
mod population;
mod scores;
mod search;
mod settings;
mod tally;
#[cfg(test)]
mod tests;
mod textbook;
mod tuning;
mod weighting;

pub(crate) use population::{Individual, Origin};
pub(crate) use search::{Event, Reason, Search, State};
pub(crate) use settings::{Algorithm, Parameters, Settings};
