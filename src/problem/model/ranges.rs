//! A set of integers as its runs, so that a billion values in a row cost nothing.

/// Runs with both ends, in order, with a gap between each two.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Ranges(Vec<(i64, i64)>);

impl FromIterator<(i64, i64)> for Ranges {
    fn from_iter<I: IntoIterator<Item = (i64, i64)>>(runs: I) -> Self {
        let mut runs: Vec<(i64, i64)> =
            runs.into_iter().filter(|(low, high)| low <= high).collect();
        runs.sort_unstable();
        runs.dedup_by(|next, kept| {
            let touches = next.0 <= kept.1.saturating_add(1);
            kept.1 = if touches { kept.1.max(next.1) } else { kept.1 };
            touches
        });
        Self(runs)
    }
}

impl FromIterator<i64> for Ranges {
    fn from_iter<I: IntoIterator<Item = i64>>(values: I) -> Self {
        values.into_iter().map(|value| (value, value)).collect()
    }
}

impl Ranges {
    pub(crate) fn between(low: i64, high: i64) -> Self {
        Self(if low <= high { vec![(low, high)] } else { Vec::new() })
    }

    pub(crate) fn runs(&self) -> &[(i64, i64)] {
        &self.0
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = i64> + Clone + '_ {
        self.0.iter().flat_map(|&(low, high)| low..=high)
    }

    pub(crate) fn len(&self) -> u64 {
        self.0.iter().fold(0, |sum: u64, (low, high)| {
            sum.saturating_add(high.abs_diff(*low)).saturating_add(1)
        })
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The least and the greatest value, unless it is empty.
    pub(crate) fn bounds(&self) -> Option<(i64, i64)> {
        Some((self.0.first()?.0, self.0.last()?.1))
    }

    /// The least value that is at least this one.
    pub(crate) fn at_least(&self, value: i64) -> Option<i64> {
        Some(self.0.get(self.0.partition_point(|&(_, high)| high < value))?.0.max(value))
    }

    pub(crate) fn contains(&self, value: i64) -> bool {
        self.at_least(value) == Some(value)
    }

    pub(crate) fn complement(&self) -> Self {
        let starts =
            [Some(i64::MIN)].into_iter().chain(self.0.iter().map(|(_, high)| high.checked_add(1)));
        let ends = self.0.iter().map(|(low, _)| low.checked_sub(1)).chain([Some(i64::MAX)]);
        Self(starts.zip(ends).filter_map(|(low, high)| low.zip(high)).collect())
    }

    pub(crate) fn intersection(&self, other: &Self) -> Self {
        let overlaps = |&(low, high): &(i64, i64)| {
            let later = &other.0[other.0.partition_point(|&(_, end)| end < low)..];
            later
                .iter()
                .take_while(move |&&(start, _)| start <= high)
                .map(move |&(start, end)| (start.max(low), end.min(high)))
        };
        Self(self.0.iter().flat_map(overlaps).collect())
    }

    /// Each value plus the offset, stopping at the ends of 64 bits.
    pub(crate) fn shifted(&self, offset: i64) -> Self {
        self.0
            .iter()
            .map(|(low, high)| (low.saturating_add(offset), high.saturating_add(offset)))
            .collect()
    }
}
