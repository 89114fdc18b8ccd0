//! Engines for Boolean problems, one technique in each file.

pub(crate) mod cdcl;
mod check;
pub(crate) mod components;
pub(crate) mod counter;
pub(crate) mod descent;
pub(crate) mod eliminate;
pub(crate) mod enumerate;
mod equalities;
pub(crate) mod formula;
pub(crate) mod gauss;
pub(crate) mod hall;
mod horn;
pub(crate) mod lookahead;
pub(crate) mod max;
pub(crate) mod parity;
pub(crate) mod proof;
pub(crate) mod schaefer;
pub(crate) mod simplify;
pub(crate) mod simulate;
pub(crate) mod tuning;
mod two_sat;
mod units;
pub(crate) mod walk;

pub(crate) use check::check;
pub(crate) use counter::product;
pub(crate) use enumerate::enumerate;
pub(crate) use proof::{Evidence, Proof};

use crate::problem::cnf::Assignment;

/// What a search that can pause has come to.
pub(crate) enum Finding {
    Solved(Assignment),
    Refuted,
    Unfinished,
}
