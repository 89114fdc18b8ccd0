//! Several threads work in shifts: all on a proof, or most on better solutions.
//!
//! An early proof saves most of a run, while a better solution serves as well at its end. So the proof has the
//! first shift, and solutions have the time's second half. In between, shifts alternate and double. But the proof
//! goes on for as long as the bound is on course to meet the cost.

use std::sync::Mutex;
use std::time::Duration;

use super::incumbent::Incumbent;
use crate::base::{Instant, Stats, Ticks, Turn, Worker, lock};
use crate::solve::tuning;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Shift {
    Proving,
    Improving,
}

impl Shift {
    /// `rise` is how far the bound has risen in the latter half of the time so far.
    fn at(elapsed: Duration, left: Option<Duration>, rise: u64, gap: u64) -> Self {
        let number = (elapsed.as_millis() / tuning::FIRST_SHIFT.as_millis() + 1).ilog2();
        let is_late = left.is_some_and(|left| left < elapsed);
        let ahead = left.map_or(1.0, |left| left.div_duration_f64(elapsed).min(tuning::FORESIGHT));
        // A bound is an integer, so it may be about to rise by one more. That hope fades.
        let unseen = tuning::PATIENCE.div_duration_f64(elapsed).min(1.0);
        let is_closing = tuning::HOPE * (rise as f64 + unseen) * ahead >= gap as f64;
        if (is_late || number % 2 == 1) && !is_closing { Self::Improving } else { Self::Proving }
    }
}

/// Says which shift it is.
pub(super) struct Rota<'a> {
    incumbent: &'a Incumbent<'a>,
    /// When the first solution was seen, and the bound at ever longer times after that.
    record: Mutex<(Instant, Vec<(Duration, i64)>)>,
}

impl<'a> Rota<'a> {
    pub(super) fn new(incumbent: &'a Incumbent<'a>) -> Self {
        Self { incumbent, record: Mutex::new((Instant::now(), Vec::new())) }
    }

    fn shift(&self) -> Shift {
        let (start, bounds) = &mut *lock(&self.record);
        let (cost, bound) = (self.incumbent.cost(), self.incumbent.bound());
        if cost == i64::MAX {
            *start = Instant::now();
            return Shift::Proving;
        }
        let elapsed = start.elapsed();
        if bounds.last().is_none_or(|last| elapsed > last.0 + last.0 / 16) {
            bounds.push((elapsed, bound));
        }
        let midway = bounds.iter().find(|then| then.0 >= elapsed / 2).map_or(bound, |then| then.1);
        let left = self.incumbent.budget.time_left();
        Shift::at(elapsed, left, bound.abs_diff(midway), cost.abs_diff(bound))
    }
}

/// A worker that passes its turns during the other shift.
pub(super) struct OnShift<'a, W> {
    pub(super) worker: W,
    /// `None` for one that works in both.
    pub(super) shift: Option<Shift>,
    pub(super) rota: &'a Rota<'a>,
}

impl<W: Worker> Worker for OnShift<'_, W> {
    fn turn(&mut self, ticks: Ticks) -> Turn {
        if self.shift.is_none_or(|shift| shift == self.rota.shift()) {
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

    /// In units of the first shift, for a bound that rises by this much in each.
    fn rota(length: Option<u32>, pace: u64, gap: u64) -> String {
        let shift = |now: u32| {
            let left = length.map(|length| tuning::FIRST_SHIFT * (length - now));
            let risen = pace * u64::from(now);
            let shift = Shift::at(tuning::FIRST_SHIFT * now, left, risen / 2, gap - risen);
            if shift == Shift::Proving { 'p' } else { 'i' }
        };
        (0..length.unwrap_or(16)).map(shift).collect()
    }

    #[test]
    fn shifts_double_until_half_the_time_is_gone() {
        assert_eq!(rota(None, 0, 1000), "piippppiiiiiiiip");
        assert_eq!(rota(Some(9), 10, 1000), "piippiiii");
    }

    #[test]
    fn a_proof_goes_on_while_its_end_is_in_sight() {
        assert_eq!(rota(Some(9), 100, 900), "pippppppp");
        assert_eq!(rota(Some(9), 0, 1), "pppppppii");
        assert_eq!(rota(None, 0, 2), "pppppppppiiiiiip");
    }
}
