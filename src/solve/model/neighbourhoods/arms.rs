//! Learns which kinds of neighbourhood pay, and how large each should be.

use crate::base::{Random, Ticks};
use crate::solve::tuning;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Ending {
    Improved,
    /// It found a solution that was no better.
    Moved,
    Exhausted,
    GivenUp,
}

#[derive(Clone)]
struct Arm {
    /// The logarithm of the ratio of freed variables to kept ones.
    odds: f64,
    calls: f64,
    /// Sums that fade.
    successes: f64,
    time: f64,
}

pub(super) struct Arms(Vec<Arm>);

impl Arms {
    /// Each starts by freeing this part of its variables.
    pub(super) fn new(parts: impl Iterator<Item = f64>) -> Self {
        let arm = |part: f64| Arm {
            odds: (part / (1.0 - part)).ln(),
            calls: 0.0,
            successes: 0.0,
            time: 0.0,
        };
        Self(parts.map(arm).collect())
    }

    /// An arm, in proportion to its successes for its time; and the part of its variables to free.
    pub(super) fn pull(&self, random: &mut Random) -> (usize, f64) {
        let mean = self.0.iter().map(|arm| arm.time).sum::<f64>() / self.0.len() as f64;
        let rate =
            |arm: &Arm| (arm.successes + tuning::PRESUMED_SUCCESS) / (arm.time + 0.1 * mean + 1.0);
        let mut point = random.fraction() * self.0.iter().map(rate).sum::<f64>();
        let is_hit = |arm: &Arm| {
            point -= rate(arm);
            point < 0.0
        };
        let place = self.0.iter().position(is_hit).unwrap_or(0);
        (place, 1.0 / (1.0 + (-self.0[place].odds).exp()))
    }

    /// It grows when it is exhausted and shrinks when it is given up, at first in large steps.
    pub(super) fn note(&mut self, place: usize, ending: Ending, time: Ticks) {
        let arm = &mut self.0[place];
        let step = (arm.calls + 1.0).sqrt().recip().max(tuning::LEAST_GROWTH);
        arm.odds += match ending {
            Ending::Exhausted => step * tuning::GROWTH_IF_EXHAUSTED,
            Ending::GivenUp => -step,
            Ending::Improved => step * tuning::GROWTH_IF_IMPROVED,
            Ending::Moved => 0.0,
        };
        (arm.odds, arm.calls) = (arm.odds.clamp(-12.0, 4.0), arm.calls + 1.0);
        arm.successes = tuning::ARM_MEMORY * arm.successes + f64::from(ending == Ending::Improved);
        arm.time = tuning::ARM_MEMORY * arm.time + time as f64;
    }
}
