//! Products, remainders, absolute values and extremes, by bounds.

use super::{Outcome, Propagator, Status};
use crate::cp::store::{Conflict, Pruning, Store, change};
use crate::problem::model::{Ranges, VarId};

/// The most values for which an absolute value is kept consistent value by value.
const MOST_MIRRORED: u64 = 256;

fn on_bounds(variables: &[VarId]) -> Vec<(VarId, u8)> {
    variables.iter().map(|&var| (var, change::BOUNDS)).collect()
}

/// The least and the greatest absolute value.
fn magnitudes(store: &Store, var: VarId) -> (i64, i64) {
    let (low, high) = store.bounds(var);
    (low.max(-high).max(0), high.max(-low))
}

/// Keeps the bounds to values whose absolute value lies between these two.
fn narrow_magnitude(store: &mut Store, var: VarId, least: i64, most: i64) -> Pruning {
    store.narrow(var, -most, most)?;
    let (low, high) = store.bounds(var);
    store.narrow(
        var,
        if low > -least { least } else { low },
        if high < least { -least } else { high },
    )
}

/// `x * y = z`.
#[derive(Clone)]
pub(in crate::cp) struct Times(pub(in crate::cp) [VarId; 3]);

impl Propagator for Times {
    fn watches(&self) -> Vec<(VarId, u8)> {
        on_bounds(&self.0)
    }

    fn propagate(&mut self, store: &mut Store) -> Outcome {
        let [x, y, z] = self.0;
        if x == y {
            let (least, most) = magnitudes(store, x);
            store.narrow(z, least.saturating_mul(least), most.saturating_mul(most))?;
            let least = if store.min(z) == 0 { 0 } else { (store.min(z) - 1).isqrt() + 1 };
            return narrow_magnitude(store, x, least, store.max(z).isqrt())
                .map(|()| Status::Unsettled);
        }
        let ((a, b), (c, d)) = (store.bounds(x), store.bounds(y));
        let corners =
            [a.saturating_mul(c), a.saturating_mul(d), b.saturating_mul(c), b.saturating_mul(d)];
        store.narrow(
            z,
            corners.into_iter().fold(i64::MAX, i64::min),
            corners.into_iter().fold(i64::MIN, i64::max),
        )?;
        for (factor, divisor) in [(x, y), (y, x)] {
            let ((low, high), (least, most)) = (store.bounds(z), store.bounds(divisor));
            if (low..=high).contains(&0) && (least..=most).contains(&0) {
                continue;
            }
            // The quotient is extreme at an end of the divisor's negative or positive values.
            let sides = [(least, most.min(-1)), (least.max(1), most)]
                .into_iter()
                .filter(|(from, to)| from <= to);
            let (mut min, mut max) = (i64::MAX, i64::MIN);
            for (top, bottom) in
                sides.flat_map(|(from, to)| [(low, from), (low, to), (high, from), (high, to)])
            {
                let (top, bottom) = (top * bottom.signum(), bottom.abs());
                (min, max) = (min.min(-(-top).div_euclid(bottom)), max.max(top.div_euclid(bottom)));
            }
            store.narrow(factor, min, max)?;
        }
        Ok(Status::Unsettled)
    }
}

/// For `[dividend, divisor, remainder]`: the remainder has the dividend's sign, and is smaller than the divisor.
#[derive(Clone)]
pub(in crate::cp) struct Remainder(pub(in crate::cp) [VarId; 3]);

impl Propagator for Remainder {
    fn watches(&self) -> Vec<(VarId, u8)> {
        on_bounds(&self.0)
    }

    fn propagate(&mut self, store: &mut Store) -> Outcome {
        let [dividend, divisor, remainder] = self.0;
        let ((low, high), (_, most)) = (store.bounds(dividend), magnitudes(store, divisor));
        store.narrow(remainder, low.min(0).max(1 - most), high.max(0).min(most - 1))?;
        let (least, greatest) = store.bounds(remainder);
        store.narrow(
            dividend,
            if least > 0 { least } else { low },
            if greatest < 0 { greatest } else { high },
        )?;
        narrow_magnitude(store, divisor, magnitudes(store, remainder).0 + 1, most)
            .map(|()| Status::Unsettled)
    }
}

/// `abs(x) = y`.
#[derive(Clone)]
pub(in crate::cp) struct Abs(pub(in crate::cp) [VarId; 2]);

impl Propagator for Abs {
    fn watches(&self) -> Vec<(VarId, u8)> {
        self.0.map(|var| (var, change::ANY)).into()
    }

    fn propagate(&mut self, store: &mut Store) -> Outcome {
        let [x, y] = self.0;
        let (least, most) = magnitudes(store, x);
        store.narrow(y, least, most)?;
        narrow_magnitude(store, x, store.min(y), store.max(y))?;
        if store.max(y) < 32 {
            let (signed, plain) = (store.window(x, -32), store.window(y, 0));
            store.remove_window(y, 0, !(signed >> 32 | signed.reverse_bits() >> 31))?;
            store.remove_window(x, -32, !(plain << 32 | plain.reverse_bits() >> 31))?;
        } else if store.size(x) <= MOST_MIRRORED {
            store.keep(y, &store.values(x).map(i64::abs).collect())?;
            store
                .keep(x, &store.values(y).flat_map(|value| [-value, value]).collect::<Ranges>())?;
        }
        Ok(Status::Unsettled)
    }
}

/// The result is the greatest operand or, with a sign of -1, the least.
#[derive(Clone)]
pub(in crate::cp) struct Extreme {
    pub(in crate::cp) operands: Vec<VarId>,
    pub(in crate::cp) result: VarId,
    pub(in crate::cp) sign: i64,
}

impl Propagator for Extreme {
    fn watches(&self) -> Vec<(VarId, u8)> {
        on_bounds(&[&self.operands[..], &[self.result]].concat())
    }

    fn propagate(&mut self, store: &mut Store) -> Outcome {
        let signed =
            |(low, high): (i64, i64)| if self.sign > 0 { (low, high) } else { (-high, -low) };
        let narrow =
            |store: &mut Store, var, range| store.narrow(var, signed(range).0, signed(range).1);
        let bounds = self.operands.iter().map(|&var| signed(store.bounds(var)));
        let range =
            bounds.reduce(|most, next| (most.0.max(next.0), most.1.max(next.1))).ok_or(Conflict)?;
        narrow(store, self.result, range)?;
        let (least, most) = signed(store.bounds(self.result));
        self.operands.iter().try_for_each(|&var| narrow(store, var, (-i64::MAX, most)))?;
        let mut able = self.operands.iter().filter(|&&var| signed(store.bounds(var)).1 >= least);
        if let (Some(&only), None) = (able.next(), able.next()) {
            narrow(store, only, (least, most))?;
        }
        Ok(Status::Unsettled)
    }
}
