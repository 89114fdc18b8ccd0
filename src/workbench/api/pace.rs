//! How long a route that answers in stretches may work.

use std::time::Duration;

use crate::base::limits;

#[derive(Clone, Copy)]
pub(super) struct Pace {
    /// After this long, an answer goes out with what it has.
    pub(super) moment: Duration,
    /// For a piece of work that cannot be answered in parts.
    pub(super) longest: Duration,
}

impl Pace {
    pub(super) const USUAL: Self = Self {
        moment: Duration::from_millis(100),
        longest: Duration::from_secs(limits::REPLAY_SECONDS),
    };
    #[cfg(test)]
    pub(super) const PATIENT: Self = Self { moment: Duration::MAX, longest: Duration::MAX };
    #[cfg(test)]
    pub(super) const HASTY: Self = Self { longest: Duration::ZERO, ..Self::PATIENT };
}
