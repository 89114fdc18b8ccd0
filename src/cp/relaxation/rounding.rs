//! Mixed-integer rounding of a sum of rows (Marchand and Wolsey 2001), in exact arithmetic.
//!
//! Each column is measured from its nearer bound, and each row gets a slack, so the sum is an equation in
//! integers that are not negative. Dividing it by `d` and rounding each coefficient up or down gives a sum
//! `π` that is an integer, and so is at most `π₀` or at least `π₀ + 1`. The cut holds on both sides, and the
//! checker is shown why. With one row and a divisor from among its coefficients, this gives lifted covers.

use super::pool::{Limit, Pool};
use crate::cp::engine::{Source, Split};
use crate::cp::inequality::Inequality;
use crate::cp::store::Store;

/// A column or a slack: its coefficient, and its value at the optimum.
type Term = (i128, f64);

/// A row's side, as `sign × row ≤ sign × limit`.
#[derive(Clone, Copy)]
struct Slack {
    row: usize,
    side: usize,
    /// Both as they were, since another cut of the same round may tighten the row.
    limit: Limit,
    is_equation: bool,
    term: Term,
}

/// `Σ coefficient × (distance from a bound) + Σ multiplier × slack = bound`.
pub(super) struct Equation {
    /// The column, the sign with which it enters the distance, and the bound that this is from.
    columns: Vec<(u32, i128, i128, Term)>,
    slacks: Vec<Slack>,
    bound: i128,
}

/// No coefficient of a cut is larger.
const LARGEST: i128 = 1 << 16;

/// The multiple of the divisor that a coefficient is rounded to, and how far it was rounded up.
fn round(coefficient: i128, divisor: i128, remainder: i128) -> (i128, i128) {
    let (quotient, rest) = (coefficient.div_euclid(divisor), coefficient.rem_euclid(divisor));
    if rest > remainder { (quotient + 1, divisor - rest) } else { (quotient, 0) }
}

impl Equation {
    /// At the root. `is_near_top` says whether a column with this value and these bounds is measured from the upper.
    pub(super) fn of(
        multipliers: &[(usize, i128)],
        pool: &Pool,
        values: &[f64],
        store: &Store,
        is_near_top: fn(f64, f64, f64) -> bool,
    ) -> Self {
        let (mut terms, mut slacks, mut bound) = (Vec::new(), Vec::new(), 0);
        for &(place, multiplier) in multipliers {
            let (row, activity) = (&pool.rows[place], pool.rows[place].activity(values));
            let gaps = [0, 1].into_iter().filter_map(|side| {
                row.limits[side].map(|limit| ((limit.value as f64 - activity).abs(), side, limit))
            });
            let gaps =
                gaps.filter(|gap| !row.is_equation() || gap.1 == usize::from(multiplier > 0));
            let Some((gap, side, limit)) = gaps.min_by(|one, other| one.0.total_cmp(&other.0))
            else {
                continue;
            };
            terms.extend(
                row.terms
                    .iter()
                    .map(|&(column, coefficient)| (column, multiplier * i128::from(coefficient))),
            );
            bound += multiplier * i128::from(limit.value);
            slacks.push(Slack {
                row: place,
                side,
                limit,
                is_equation: row.is_equation(),
                term: (if side == 1 { multiplier } else { -multiplier }, gap),
            });
        }
        terms.sort_unstable_by_key(|term| term.0);
        let mut column = |terms: &[(u32, i128)]| {
            let (place, coefficient) = (terms[0].0, terms.iter().map(|term| term.1).sum::<i128>());
            let (column, value) = (pool.columns[place as usize], values[place as usize]);
            let [low, high] =
                <[i64; 2]>::from(column.summand.bounds(store)).map(|end| end - column.base);
            let (sign, origin) =
                if is_near_top(value, low as f64, high as f64) { (-1, high) } else { (1, low) };
            bound -= coefficient * i128::from(origin);
            (low < high && coefficient != 0).then_some((
                place,
                sign,
                origin.into(),
                (sign * coefficient, (value - origin as f64).abs()),
            ))
        };
        let columns =
            terms.chunk_by(|one, other| one.0 == other.0).filter_map(&mut column).collect();
        Self { columns, slacks, bound }
    }

    pub(super) fn len(&self) -> usize {
        self.columns.len() + self.slacks.len()
    }

    /// The coefficients of the columns that lie between their bounds.
    pub(super) fn divisors(&self) -> impl Iterator<Item = i128> + '_ {
        self.columns
            .iter()
            .map(|column| column.3)
            .filter(|term| term.1 > 1e-4)
            .map(|term| term.0.abs())
    }

    /// About how far the optimum lies beyond the cut for this divisor.
    pub(super) fn efficacy(&self, divisor: i128) -> f64 {
        let remainder = self.bound.rem_euclid(divisor);
        if remainder * 50 < divisor || (divisor - remainder) * 200 < divisor {
            return 0.0;
        }
        let (mut excess, mut length) = (-(self.bound.div_euclid(divisor) as f64), 0.0);
        for (coefficient, value) in self
            .columns
            .iter()
            .map(|column| column.3)
            .chain(self.slacks.iter().map(|slack| slack.term).filter(|term| term.1 > 1e-6))
        {
            let (multiple, raised) = round(coefficient, divisor, remainder);
            let coefficient = multiple as f64 - raised as f64 / (divisor - remainder) as f64;
            (excess, length) = (excess + coefficient * value, length + coefficient * coefficient);
        }
        excess / length.sqrt().max(1e-9)
    }

    /// The cut, with small coefficients, and its proof.
    pub(super) fn cut(
        &self,
        divisor: i128,
        pool: &Pool,
        store: &Store,
    ) -> Option<(Inequality, Split)> {
        let remainder = self.bound.rem_euclid(divisor);
        let gap = divisor - remainder;
        // By column: the coefficients of the split, and of the cut.
        let (mut terms, mut split, mut bound) =
            (Vec::new(), self.bound.div_euclid(divisor), gap * self.bound.div_euclid(divisor));
        for &(column, sign, origin, (coefficient, _)) in &self.columns {
            let (multiple, raised) = round(coefficient, divisor, remainder);
            let own = (sign * multiple, sign * (gap * multiple - raised));
            (split, bound) = (split + own.0 * origin, bound + own.1 * origin);
            terms.push((column, own));
        }
        let mut parts: [Vec<(i128, Source)>; 2] = Default::default();
        for &Slack { row, side, limit, is_equation, term: (multiplier, _) } in &self.slacks {
            let (row, sign) = (&pool.rows[row], 2 * side as i128 - 1);
            let (multiple, raised) =
                if is_equation { (0, 0) } else { round(multiplier, divisor, remainder) };
            let own = (-sign * multiple, -sign * (gap * multiple - raised));
            (split, bound) =
                (split + own.0 * i128::from(limit.value), bound + own.1 * i128::from(limit.value));
            terms.extend(row.terms.iter().map(|&(column, coefficient)| {
                (column, (own.0 * i128::from(coefficient), own.1 * i128::from(coefficient)))
            }));
            if raised > 0 {
                parts[0].push((raised, limit.source))
            } else {
                parts[1].push((multiplier - multiple * divisor, limit.source))
            }
        }
        let split = pool.inequality(terms.iter().map(|&(column, own)| (column, own.0)), split);
        let mut cut = pool.inequality(terms.iter().map(|&(column, own)| (column, own.1)), bound);
        cut.drop_fixed(store);
        cut.normalise();
        let common =
            cut.terms.iter().fold(0, |common, term| crate::cp::inequality::gcd(common, term.0));
        let largest = cut.terms.iter().map(|term| term.0).max()?;
        let scale = if largest / common <= LARGEST { common } else { largest / LARGEST + 1 };
        cut.divide(scale, store);
        Some((
            cut,
            Split {
                scale,
                sum: split,
                sides: [
                    (gap, std::mem::take(&mut parts[0])),
                    (remainder, std::mem::take(&mut parts[1])),
                ],
            },
        ))
    }
}
