//! A search that can pause, so that several can share a thread.

use super::Stats;

/// Work is counted in ticks of about a nanosecond, by a worker's own count of its steps and never by
/// the clock, so that a run on one thread repeats exactly.
pub(crate) type Ticks = u64;

/// How a turn ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Turn {
    Worked(Ticks),
    /// It also brought a better solution.
    Improved(Ticks),
    /// It can add nothing more.
    Done,
}

pub(crate) trait Worker {
    /// Works for about this long. What it finds goes to the state that it shares with the others.
    fn turn(&mut self, ticks: Ticks) -> Turn;

    fn report(&self, _stats: &mut Stats) {}
}

impl<F: FnMut(Ticks) -> Turn> Worker for F {
    fn turn(&mut self, ticks: Ticks) -> Turn {
        self(ticks)
    }
}
