//! A domain or an index set, in the order in which it was written.

use std::sync::Arc;

use super::Ranges;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Set {
    /// With both ends; empty if the first is the greater.
    Range(i64, i64),
    List(Arc<List>),
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct List {
    written: Vec<i64>,
    /// Each value with its place in `written`.
    sorted: Vec<(i64, usize)>,
}

/// Repeats are dropped.
impl FromIterator<i64> for Set {
    fn from_iter<I: IntoIterator<Item = i64>>(values: I) -> Self {
        let mut seen = rustc_hash::FxHashSet::default();
        let written: Vec<i64> = values.into_iter().filter(|&value| seen.insert(value)).collect();
        if written.windows(2).all(|pair| pair[0].checked_add(1) == Some(pair[1])) {
            return Self::Range(*written.first().unwrap_or(&1), *written.last().unwrap_or(&0));
        }
        let mut sorted: Vec<(i64, usize)> = written.iter().copied().zip(0..).collect();
        sorted.sort_unstable();
        Self::List(Arc::new(List { written, sorted }))
    }
}

impl Set {
    pub(crate) fn len(&self) -> u64 {
        match self {
            Self::Range(low, high) if low > high => 0,
            Self::Range(low, high) => high.abs_diff(*low).saturating_add(1),
            Self::List(list) => list.written.len() as u64,
        }
    }

    /// The value at a place below the length.
    pub(crate) fn nth(&self, place: u64) -> i64 {
        match self {
            Self::Range(low, _) => low.wrapping_add_unsigned(place),
            Self::List(list) => list.written[place as usize],
        }
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = i64> + Clone + '_ {
        (0..self.len()).map(|place| self.nth(place))
    }

    /// The place of a value, from 0.
    pub(crate) fn position(&self, value: i64) -> Option<u64> {
        match self {
            Self::Range(low, high) => (*low..=*high).contains(&value).then(|| value.abs_diff(*low)),
            Self::List(list) => {
                let found = list.sorted.binary_search_by_key(&value, |&(value, _)| value).ok()?;
                Some(list.sorted[found].1 as u64)
            }
        }
    }

    pub(crate) fn contains(&self, value: i64) -> bool {
        self.position(value).is_some()
    }

    /// The least and the greatest value, unless it is empty.
    pub(crate) fn bounds(&self) -> Option<(i64, i64)> {
        match self {
            Self::Range(low, high) => (low <= high).then_some((*low, *high)),
            Self::List(list) => Some((list.sorted.first()?.0, list.sorted.last()?.0)),
        }
    }

    pub(crate) fn ranges(&self) -> Ranges {
        match self {
            Self::Range(low, high) => Ranges::between(*low, *high),
            Self::List(list) => list.sorted.iter().map(|&(value, _)| value).collect(),
        }
    }
}
