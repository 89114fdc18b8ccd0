//! The settings of local search.

/// A greedy start pauses after this much work, so that a large one can be interrupted.
pub(crate) const START_WORK: u64 = 2_000_000;
/// How many variables of the rule a step looks at.
pub(crate) const CULPRITS: usize = 3;
/// How many values, or partners in a permutation, are tried for each.
pub(crate) const VALUES: usize = 32;
pub(crate) const PARTNERS: usize = 128;
/// How many swaps are tried for a variable outside any permutation.
pub(crate) const SWAPS: usize = 6;
/// Beyond this many variables or values, a step looks at a sample.
pub(crate) const BREADTH: usize = 1024;
