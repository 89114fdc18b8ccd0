//! A search that can pause, so that several can share a thread.

use super::Stats;

/// Work is counted in ticks of about a nanosecond, by a worker's own count of its steps and never by
/// the clock, so that a run on one thread repeats exactly.
pub(crate) type Ticks = u64;

/// How a turn ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Turn {
    /// It has had a fair trial on this problem, and brought nothing.
    Wasted(Ticks),
    Worked(Ticks),
    /// It also brought a better solution.
    Improved(Ticks),
    /// It does what the race now needs most.
    Led(Ticks),
    /// It can add nothing more.
    Done,
}

impl Turn {
    /// `None` once it is done.
    pub(crate) fn ticks(self) -> Option<Ticks> {
        match self {
            Self::Wasted(ticks)
            | Self::Worked(ticks)
            | Self::Improved(ticks)
            | Self::Led(ticks) => Some(ticks),
            Self::Done => None,
        }
    }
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
