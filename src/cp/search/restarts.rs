//! When a search goes back to the root.

use crate::cp::tuning;
use crate::problem::model::Restart;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Policy {
    /// After a number of failures, as a model's annotation would say.
    Scheduled(Restart),
    /// When the latest clauses join more levels than usual (Audemard and Simon 2012).
    Adaptive,
}

#[derive(Clone)]
pub(super) struct Restarts {
    pub(super) policy: Policy,
    /// The scheduled runs so far, and the failures of this run.
    runs: u64,
    failures: u64,
    /// Moving averages of the glue.
    recent: f64,
    usual: f64,
    seen: u64,
}

/// 1, 1, 2, 1, 1, 2, 4, …
pub(crate) fn luby(index: u64) -> u64 {
    let top = (index + 2).ilog2();
    if index + 2 == 1 << top { 1 << (top - 1) } else { luby(index + 1 - (1 << top)) }
}

impl Restarts {
    pub(super) fn new() -> Self {
        Self {
            policy: Policy::Scheduled(Restart::Never),
            runs: 0,
            failures: 0,
            recent: 0.0,
            usual: 0.0,
            seen: 0,
        }
    }

    pub(super) fn note(&mut self, glue: u32) {
        (self.failures, self.seen) = (self.failures + 1, self.seen + 1);
        self.recent += (f64::from(glue) - self.recent) / self.seen.min(32) as f64;
        self.usual += (f64::from(glue) - self.usual) / self.seen.min(8192) as f64;
    }

    #[inline]
    pub(super) fn is_due(&self) -> bool {
        let length = match self.policy {
            _ if self.failures == 0 => return false,
            Policy::Adaptive => {
                return self.failures >= tuning::LEAST_RUN
                    && self.recent > tuning::RESTART_MARGIN * self.usual
                    || self.failures >= tuning::LONGEST_RUN;
            }
            Policy::Scheduled(Restart::Never) => return false,
            Policy::Scheduled(Restart::Constant(scale)) => scale,
            Policy::Scheduled(Restart::Linear(scale)) => scale.saturating_mul(self.runs + 1),
            Policy::Scheduled(Restart::Luby(scale)) => scale.saturating_mul(luby(self.runs)),
            Policy::Scheduled(Restart::Geometric(base, scale)) => {
                (scale as f64 * base.powf(self.runs as f64)) as u64
            }
        };
        self.failures >= length
    }

    pub(super) fn begin_run(&mut self) {
        self.runs += u64::from(self.policy != Policy::Adaptive && self.is_due());
        self.failures = 0;
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_luby_sequence() {
        assert_eq!(
            (0..15).map(super::luby).collect::<Vec<_>>(),
            [1, 1, 2, 1, 1, 2, 4, 1, 1, 2, 1, 1, 2, 4, 8]
        );
    }
}
