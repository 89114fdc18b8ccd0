//! Finite domains for integers that were declared without.

use crate::base::limits;
use crate::problem::model::{Expr, INFINITE, Intervals, OpenSides, Ranges};

/// Where an integer without a bound is cut off: at the first of these with which nothing can overflow.
pub(super) const CLAMPS: [i64; 4] = [i32::MAX as i64, 100_000_000, 1_000_000, 10_000];

/// The lower and the upper bound, where there is one within the limit on values.
pub(super) type Ends = [Option<i64>; 2];

fn finite(end: i128) -> Option<i64> {
    i64::try_from(end).ok().filter(|end| end.unsigned_abs() <= limits::MAGNITUDE)
}

pub(super) fn declared(domain: &Ranges) -> Ends {
    let (low, high) = domain.bounds().unwrap_or_default();
    [finite(low.into()), finite(high.into())]
}

pub(super) fn is_out_of_reach(domain: &Ranges) -> bool {
    let least = domain.at_least(-(limits::MAGNITUDE as i64));
    !domain.is_empty() && least.and_then(|least| finite(least.into())).is_none()
}

/// Bounds that every solution keeps.
pub(super) fn inferred(declared: &[Ends], rules: &[&Expr]) -> Vec<Ends> {
    let interval =
        |[low, high]: &Ends| (low.map_or(-INFINITE, i128::from), high.map_or(INFINITE, i128::from));
    let mut intervals = Intervals::new(declared.iter().map(interval).collect());
    if declared.iter().any(|ends| ends.contains(&None)) {
        intervals.settle(rules);
    }
    // A declared domain stays as it is, so that an explanation names the rules that narrow it.
    let ends = |(&old, (low, high)): (&Ends, _)| {
        if old.contains(&None) { [finite(low), finite(high)] } else { old }
    };
    declared.iter().zip(intervals.bounds).map(ends).collect()
}

pub(super) fn open_sides(bounds: &[Ends]) -> OpenSides {
    let sides = bounds.iter().map(|ends| ends.map(|end| end.is_none()));
    sides.enumerate().filter(|(_, sides)| sides.contains(&true)).collect()
}

/// An open side ends at the clamp, or that far beyond the other side if little would be left.
pub(super) fn searched([low, high]: Ends, clamp: i64) -> Ranges {
    let far = |other: Option<i64>, sign: i64| {
        let start = other.map(|end| sign * end).filter(|&end| end > clamp / 2).unwrap_or(0);
        sign * (start + clamp).min(limits::MAGNITUDE as i64)
    };
    Ranges::between(low.unwrap_or(far(high, -1)), high.unwrap_or(far(low, 1)))
}
