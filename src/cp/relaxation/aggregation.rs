//! Sums of rows that are worth rounding (Marchand and Wolsey 2001).
//!
//! A wide column that lies between its bounds spoils a rounding, so a row that is binding cancels it. And a
//! column that rests on a bound such as `x ≤ 40 y` is replaced by that. From "the load is at most 140" and
//! "each customer needs the depot open", rounding then gives "the load is at most 140 times open".

use std::collections::BTreeMap;

use super::pool::{Pool, Row};
use crate::base::Buckets;
use crate::cp::inequality::gcd;
use crate::cp::tuning;

const EPSILON: f64 = 1e-4;
/// No multiplier or coefficient is larger, so that rounding cannot overflow.
const LARGEST: i128 = 1 << 30;

/// Rows by their places in the pool, each with its multiplier.
pub(super) type Multipliers = Vec<(usize, i128)>;

/// A row with two terms that bounds a column by a fractional 0/1 column, its switch.
#[derive(Clone, Copy, Default)]
struct VariableBound {
    row: usize,
    /// The bounded column's coefficient, which is 1 or -1.
    sign: i128,
    switch: u32,
    slack: f64,
}

#[derive(Clone, Default)]
struct Sum {
    multipliers: Multipliers,
    terms: BTreeMap<u32, i128>,
}

impl Sum {
    fn add(&mut self, place: usize, multiplier: i128, row: &Row) {
        self.multipliers.push((place, multiplier));
        for &(column, coefficient) in &*row.terms {
            *self.terms.entry(column).or_default() += multiplier * i128::from(coefficient);
        }
    }

    fn has(&self, place: usize) -> bool {
        self.multipliers.iter().any(|part| part.0 == place)
    }

    fn is_small(&self) -> bool {
        let mut numbers = self.terms.values().chain(self.multipliers.iter().map(|part| &part.1));
        numbers.all(|number| number.abs() <= LARGEST)
    }
}

/// What is known of one optimum.
pub(super) struct Aggregation<'a> {
    pool: &'a Pool,
    values: &'a [f64],
    /// Both by column. The binding rows come with its coefficient.
    bounds: Buckets<VariableBound>,
    binding: Buckets<(usize, i64)>,
}

impl<'a> Aggregation<'a> {
    pub(super) fn new(pool: &'a Pool, values: &'a [f64]) -> Self {
        let (mut bounds, mut binding) = (Vec::new(), Vec::new());
        let is_switch = |column: u32| {
            pool.columns[column as usize].range == 1
                && (EPSILON..1.0 - EPSILON).contains(&values[column as usize])
        };
        for (place, row) in pool.rows[..pool.stated].iter().enumerate() {
            let slack = row.slack(values);
            if let [one, other] = row.terms[..] {
                for ((column, sign), (switch, _)) in [(one, other), (other, one)] {
                    let bound = VariableBound { row: place, sign: sign.into(), switch, slack };
                    let fits = sign.abs() == 1 && is_switch(switch);
                    bounds.extend(fits.then_some((column as usize, bound)));
                }
            } else if slack < EPSILON && row.terms.len() <= tuning::CUT_LENGTH {
                binding.extend(row.terms.iter().map(|term| (term.0 as usize, (place, term.1))));
            }
        }
        let bounds = Buckets::new(values.len(), bounds.iter().copied());
        Self { pool, values, bounds, binding: Buckets::new(values.len(), binding.iter().copied()) }
    }

    /// How far a column lies from the nearer of its constant bounds.
    fn distance(&self, column: u32) -> f64 {
        let value = self.values[column as usize];
        value.min(self.pool.columns[column as usize].range as f64 - value)
    }

    /// The variable bound that it lies nearest to, if that is nearer than a constant one.
    fn nearest(&self, column: u32) -> Option<&VariableBound> {
        let bounds = self.bounds[column as usize].iter();
        let nearest = bounds.min_by(|one, other| one.slack.total_cmp(&other.slack));
        nearest.filter(|bound| bound.slack < self.distance(column) - EPSILON)
    }

    /// Ever longer sums that start with this row.
    pub(super) fn sums_from(&self, place: usize) -> Vec<Multipliers> {
        let (mut sum, mut sums) = (Sum::default(), Vec::new());
        sum.add(place, 1, &self.pool.rows[place]);
        while sum.is_small() {
            sums.extend(self.substituted(sum.clone()));
            if sum.multipliers.len() == tuning::AGGREGATED_ROWS || self.cancel(&mut sum).is_none() {
                break;
            }
        }
        sums
    }

    /// Cancels the wide column that lies furthest from any bound.
    fn cancel(&self, sum: &mut Sum) -> Option<()> {
        let candidates = sum.terms.iter().filter_map(|(&column, &own)| {
            let distance = self.nearest(column).map_or(self.distance(column), |bound| bound.slack);
            let is_wide = self.pool.columns[column as usize].range > 1;
            (own != 0 && is_wide && distance > EPSILON).then_some(())?;
            let rows = self.binding[column as usize].iter().filter(|row| !sum.has(row.0));
            let &(place, theirs) = rows.min_by_key(|row| self.pool.rows[row.0].terms.len())?;
            Some((distance, own, place, i128::from(theirs)))
        });
        let (_, own, place, theirs) = candidates.max_by(|one, other| one.0.total_cmp(&other.0))?;
        let factor = theirs.abs() / gcd(own.abs(), theirs.abs());
        let numbers =
            sum.terms.values_mut().chain(sum.multipliers.iter_mut().map(|part| &mut part.1));
        numbers.for_each(|number| *number *= factor);
        sum.add(place, -own * factor / theirs, &self.pool.rows[place]);
        Some(())
    }

    /// Replaces each column that is near a variable bound, and then all others that have the same switches.
    fn substituted(&self, mut sum: Sum) -> Option<Multipliers> {
        let columns: Vec<(u32, i128)> = sum
            .terms
            .iter()
            .map(|(&column, &own)| (column, own))
            .filter(|term| term.1 != 0)
            .collect();
        let switches: Vec<u32> =
            columns.iter().filter_map(|term| Some(self.nearest(term.0)?.switch)).collect();
        for &(column, own) in columns.iter().filter(|term| !switches.contains(&term.0)) {
            let shared = || {
                self.bounds[column as usize].iter().find(|bound| switches.contains(&bound.switch))
            };
            if let Some(bound) = self.nearest(column).or_else(shared).filter(|it| !sum.has(it.row))
            {
                sum.add(bound.row, -own * bound.sign, &self.pool.rows[bound.row]);
            }
        }
        (sum.multipliers.len() > 1 && sum.is_small()).then_some(sum.multipliers)
    }
}
