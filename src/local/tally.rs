//! How many items of an all-different rule have each value.

use rustc_hash::FxHashMap;

use super::graph::UNDEFINED;

#[derive(Clone, Debug)]
pub(super) enum Tally {
    Dense { low: i64, counts: Vec<u32> },
    Sparse(FxHashMap<i64, u32>),
}

impl Tally {
    pub(super) fn new(bounds: Option<(i64, i64)>) -> Self {
        match bounds {
            Some((low, high)) => Self::Dense { low, counts: vec![0; (high - low + 1) as usize] },
            None => Self::Sparse(FxHashMap::default()),
        }
    }

    /// Counts an item in, and says whether that adds a clash. An undefined item always does.
    #[inline]
    pub(super) fn add(&mut self, value: i64) -> bool {
        let count = match self {
            _ if value == UNDEFINED => return true,
            Self::Dense { low, counts } => &mut counts[(value - *low) as usize],
            Self::Sparse(counts) => counts.entry(value).or_insert(0),
        };
        *count += 1;
        *count > 1
    }

    /// Counts an item out, and says whether that ends a clash.
    #[inline]
    pub(super) fn remove(&mut self, value: i64) -> bool {
        let clashed = self.clashes(value);
        match self {
            _ if value == UNDEFINED => {}
            Self::Dense { low, counts } => counts[(value - *low) as usize] -= 1,
            Self::Sparse(counts) if clashed => *counts.entry(value).or_insert(1) -= 1,
            Self::Sparse(counts) => drop(counts.remove(&value)),
        }
        clashed
    }

    /// Whether an item that has this value is at fault.
    #[inline]
    pub(super) fn clashes(&self, value: i64) -> bool {
        match self {
            _ if value == UNDEFINED => true,
            Self::Dense { low, counts } => counts[(value - *low) as usize] > 1,
            Self::Sparse(counts) => counts.get(&value).is_some_and(|&count| count > 1),
        }
    }
}
