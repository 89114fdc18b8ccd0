//! One variable's values. A domain is an interval, which costs nothing however wide, until it gets a hole.

use crate::problem::model::Ranges;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Shape {
    /// `bits` has a bit for each value from `base`.
    Small,
    Interval,
    /// `bits` is where its words start in the arena. Bits outside the bounds mean nothing.
    Words,
    /// The arena holds `base` runs, as pairs of ends, from `bits` on. They may pass the bounds.
    Runs,
}

/// Never empty.
#[derive(Clone, Copy, Debug)]
pub(super) struct Domain {
    pub(super) min: i64,
    pub(super) max: i64,
    pub(super) size: u64,
    pub(super) base: i64,
    pub(super) bits: u64,
    /// The level at which it was last put on the trail.
    pub(super) stamp: u64,
    pub(super) shape: Shape,
}

/// The widest domain that is kept as a bit set.
const WIDEST_WORDS: i64 = 1 << 14;

/// The bits from `low` to `high`, which may lie outside a word.
#[inline]
pub(super) fn bits_between(low: i64, high: i64) -> u64 {
    u64::MAX.unbounded_shl(low.clamp(0, 64) as u32)
        & u64::MAX.unbounded_shr((63 - high.clamp(-1, 63)) as u32)
}

/// The places of the set bits, lowest first.
#[inline]
pub(super) fn ones(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let place = (bits != 0).then(|| bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        place
    })
}

impl Domain {
    /// The domain with these values, of which there must be some. It may add to the arena.
    pub(super) fn of(values: &Ranges, arena: &mut Vec<u64>) -> Self {
        let (min, max) = values.bounds().unwrap_or_default();
        let interval = Self {
            min,
            max,
            size: values.len(),
            base: min,
            bits: arena.len() as u64,
            stamp: 0,
            shape: Shape::Interval,
        };
        let word = |runs: &[(i64, i64)], base| {
            runs.iter().fold(0, |bits, (low, high)| bits | bits_between(low - base, high - base))
        };
        if max - min < 64 {
            Self { bits: word(values.runs(), min), shape: Shape::Small, ..interval }
        } else if values.runs().len() == 1 {
            interval
        } else if max - min < WIDEST_WORDS {
            let start = arena.len();
            arena.resize(start + (max - min) as usize / 64 + 1, 0);
            for &(low, high) in values.runs() {
                ((low - min) / 64..=(high - min) / 64)
                    .for_each(|i| arena[start + i as usize] |= word(&[(low, high)], min + 64 * i));
            }
            Self { shape: Shape::Words, ..interval }
        } else {
            arena.extend(values.runs().iter().flat_map(|&(low, high)| [low as u64, high as u64]));
            Self { base: values.runs().len() as i64, shape: Shape::Runs, ..interval }
        }
    }

    /// Its runs, from the one that reaches `value`.
    fn runs_from<'a>(
        &self,
        value: i64,
        arena: &'a [u64],
    ) -> impl Iterator<Item = (i64, i64)> + use<'a> {
        let (runs, min, max) = (self.run_list(arena), self.min.max(value), self.max);
        let runs = runs[runs.partition_point(|run| (run[1] as i64) < min)..].iter();
        runs.map(move |run| ((run[0] as i64).max(min), (run[1] as i64).min(max)))
            .take_while(|(low, high)| low <= high)
    }

    fn run_list<'a>(&self, arena: &'a [u64]) -> &'a [[u64; 2]] {
        arena[self.bits as usize..][..2 * self.base as usize].as_chunks().0
    }

    /// A bit for each of the 64 values from `from`.
    #[inline]
    pub(super) fn window(&self, from: i64, arena: &[u64]) -> u64 {
        if self.shape == Shape::Small {
            let shift = (self.base - from).clamp(-64, 64);
            return if shift < 0 {
                self.bits.unbounded_shr(-shift as u32)
            } else {
                self.bits.unbounded_shl(shift as u32)
            };
        }
        self.wide_window(from, arena)
    }

    fn wide_window(&self, from: i64, arena: &[u64]) -> u64 {
        let within = bits_between(self.min - from, self.max - from);
        match self.shape {
            Shape::Words if within != 0 => {
                let (index, shift) = ((from - self.base) >> 6, (from - self.base) as u32 & 63);
                let word = |index: i64| {
                    if index < 0 {
                        0
                    } else {
                        *arena.get(self.bits as usize + index as usize).unwrap_or(&0)
                    }
                };
                within & (word(index) >> shift | word(index + 1).unbounded_shl(64 - shift))
            }
            Shape::Runs => {
                let near = self.runs_from(from, arena).take_while(|&(low, _)| low < from + 64);
                near.fold(0, |bits, (low, high)| bits | bits_between(low - from, high - from))
            }
            _ => within,
        }
    }

    #[inline]
    pub(super) fn contains(&self, value: i64, arena: &[u64]) -> bool {
        (self.min..=self.max).contains(&value)
            && match self.shape {
                Shape::Small => self.bits >> (value - self.base) & 1 == 1,
                Shape::Interval => true,
                Shape::Words => {
                    arena[self.bits as usize + (value - self.base) as usize / 64]
                        >> ((value - self.base) & 63)
                        & 1
                        == 1
                }
                Shape::Runs => self.at_least(value, arena) == Some(value),
            }
    }

    /// The least value that is at least this one.
    pub(super) fn at_least(&self, value: i64, arena: &[u64]) -> Option<i64> {
        if self.shape == Shape::Runs {
            return self.runs_from(value, arena).next().map(|(low, _)| low);
        }
        let first = |from| ones(self.window(from, arena)).next().map(|place| from + place as i64);
        (value.max(self.min)..=self.max).step_by(64).find_map(first)
    }

    /// The greatest value that is at most this one, which must not be below them all.
    fn at_most(&self, value: i64, arena: &[u64]) -> i64 {
        let mut value = value.min(self.max);
        if self.shape == Shape::Runs {
            let runs = self.run_list(arena);
            return value
                .min(runs[runs.partition_point(|run| run[0] as i64 <= value) - 1][1] as i64);
        }
        while self.window(value - 63, arena) == 0 {
            value -= 64;
        }
        value - i64::from(self.window(value - 63, arena).leading_zeros())
    }

    /// The part between two values, if there is any.
    #[inline]
    pub(super) fn narrowed(&self, low: i64, high: i64, arena: &[u64]) -> Option<Self> {
        let (low, high) = (low.max(self.min), high.min(self.max));
        match self.shape {
            _ if low > high => None,
            Shape::Small => self.masked(bits_between(low - self.base, high - self.base)),
            _ if high - low < 64 => {
                let small =
                    Self { base: low, bits: self.window(low, arena), shape: Shape::Small, ..*self };
                small.masked(bits_between(0, high - low))
            }
            Shape::Interval => {
                Some(Self { min: low, max: high, size: (high - low) as u64 + 1, ..*self })
            }
            _ => {
                let min = self.at_least(low, arena).filter(|&min| min <= high)?;
                let narrow = Self { min, max: self.at_most(high, arena), ..*self };
                let size = match self.shape {
                    Shape::Runs => narrow
                        .runs_from(min, arena)
                        .map(|(low, high)| (high - low) as u64 + 1)
                        .sum(),
                    _ => (min..=narrow.max)
                        .step_by(64)
                        .map(|from| u64::from(narrow.window(from, arena).count_ones()))
                        .sum(),
                };
                Some(Self { size, ..narrow })
            }
        }
    }

    /// The part of a small domain within a mask, if there is any.
    #[inline]
    pub(super) fn masked(&self, mask: u64) -> Option<Self> {
        let bits = self.bits & mask;
        let (min, max) = (
            self.base + i64::from(bits.trailing_zeros()),
            self.base + i64::from(bits.checked_ilog2()?),
        );
        Some(Self { min, max, size: bits.count_ones().into(), bits, ..*self })
    }

    pub(super) fn ranges(&self, arena: &[u64]) -> Ranges {
        match self.shape {
            Shape::Interval => Ranges::between(self.min, self.max),
            Shape::Runs => self.runs_from(self.min, arena).collect(),
            Shape::Small | Shape::Words => {
                let runs = |from: i64| {
                    let bits = self.window(from, arena);
                    ones(bits & !(bits << 1))
                        .zip(ones(bits & !(bits >> 1)))
                        .map(move |(low, high)| (from + low as i64, from + high as i64))
                };
                (self.min..=self.max).step_by(64).flat_map(runs).collect()
            }
        }
    }
}
