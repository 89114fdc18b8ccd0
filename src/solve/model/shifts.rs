//! Several threads work in shifts: all on a proof, or most on better solutions.
//!
//! An early proof saves most of a run, while a better solution serves as well at its end. So the proof has the
//! first shift, and solutions have all of the time's second half. In between, shifts alternate and double.

use std::time::Duration;

use super::incumbent::Incumbent;
use crate::base::{Instant, Stats, Ticks, Turn, Worker};
use crate::solve::tuning;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Shift {
    Proving,
    Improving,
}

impl Shift {
    fn at(elapsed: Duration, left: Option<Duration>) -> Self {
        let number = (elapsed.as_millis() / tuning::FIRST_SHIFT.as_millis() + 1).ilog2();
        let is_late = left.is_some_and(|left| left < elapsed);
        if is_late || number % 2 == 1 { Self::Improving } else { Self::Proving }
    }
}

/// A worker that passes its turns during the other shift.
pub(super) struct OnShift<'a, W> {
    pub(super) worker: W,
    /// `None` for one that works in both.
    pub(super) shift: Option<Shift>,
    pub(super) start: Instant,
    pub(super) incumbent: &'a Incumbent<'a>,
}

impl<W: Worker> Worker for OnShift<'_, W> {
    fn turn(&mut self, ticks: Ticks) -> Turn {
        // The first shift lasts until there is a solution, and only then starts to count.
        if self.incumbent.cost() == i64::MAX {
            self.start = Instant::now();
        }
        let now = || Shift::at(self.start.elapsed(), self.incumbent.budget.time_left());
        if self.shift.is_none_or(|shift| shift == now()) {
            self.worker.turn(ticks)
        } else {
            Turn::Worked(ticks)
        }
    }

    fn report(&self, stats: &mut Stats) {
        self.worker.report(stats);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shifts_double_until_half_the_time_is_gone() {
        let rota = |length: Option<u32>| -> String {
            let shift = |now| {
                let left = length.map(|length| tuning::FIRST_SHIFT * (length - now));
                if Shift::at(tuning::FIRST_SHIFT * now, left) == Shift::Proving { 'p' } else { 'i' }
            };
            (0..length.unwrap_or(16)).map(shift).collect()
        };
        assert_eq!(rota(None), "piippppiiiiiiiip");
        assert_eq!(rota(Some(9)), "piippiiii");
    }
}
