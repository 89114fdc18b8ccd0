//! Engines for Boolean problems, one technique in each file.

pub(crate) mod cdcl;
mod check;
mod components;
mod count;
mod counter;
mod descent;
mod eliminate;
mod enumerate;
mod equalities;
mod formula;
mod gauss;
mod hall;
mod horn;
mod list;
mod lookahead;
pub(crate) mod max;
mod parity;
mod portfolio;
mod proof;
mod race;
mod schaefer;
mod simplify;
mod simulate;
#[cfg(test)]
mod tests;
mod two_sat;
mod units;
mod walk;

pub(crate) use check::check;
pub(crate) use count::count;
pub(crate) use counter::product;
pub(crate) use enumerate::enumerate;
pub(crate) use list::list;
pub(crate) use portfolio::{solve, solve_by_varisat};
pub(crate) use proof::{Evidence, Proof};

use crate::base::Budget;

pub(crate) struct Settings {
    pub(crate) budget: Budget,
    pub(crate) threads: usize,
    pub(crate) seed: u64,
}
