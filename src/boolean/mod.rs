//! Engines for Boolean problems, one technique in each file.

pub(crate) mod cdcl;
pub(crate) mod counter;
mod enumerate;
pub(crate) mod max;
mod units;

pub(crate) use enumerate::enumerate;
