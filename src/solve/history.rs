//! The course of an optimisation, for a report to draw.

use std::sync::Mutex;

use super::Progress;
use crate::base::{Instant, lock};

/// Past so many entries, those that lie closest in time make way.
const MOST: usize = 1000;

/// The objective and the bound, each time that they changed.
#[derive(Debug)]
pub(crate) struct History {
    start: Instant,
    entries: Mutex<Vec<(f64, Progress)>>,
}

impl History {
    /// Starts its clock.
    pub(crate) fn new() -> Self {
        Self { start: Instant::now(), entries: Mutex::default() }
    }

    pub(crate) fn seconds(&self) -> f64 {
        self.start.elapsed().as_secs_f64()
    }

    pub(super) fn note(&self, progress: Progress) {
        let mut entries = lock(&self.entries);
        if entries.last().is_none_or(|(_, last)| *last != progress) {
            entries.push((self.seconds(), progress));
        }
        if entries.len() > MOST {
            thin(&mut entries);
        }
    }

    /// Seconds from the start, with what was known from then on.
    pub(crate) fn entries(&self) -> Vec<(f64, Progress)> {
        lock(&self.entries).clone()
    }
}

/// Keeps the last entry of each short slice of time, and the first solution.
fn thin(entries: &mut Vec<(f64, Progress)>) {
    let width = entries.last().map_or(0.0, |(seconds, _)| seconds / (MOST / 2) as f64);
    let slice = |(seconds, _): &(f64, Progress)| (seconds / width) as u64;
    let first = entries.iter().position(|(_, progress)| progress.objective.is_some());
    let is_kept = |&place: &usize| {
        let next = entries.get(place + 1);
        Some(place) == first || next.is_none_or(|next| slice(next) != slice(&entries[place]))
    };
    *entries = (0..entries.len()).filter(is_kept).map(|place| entries[place]).collect();
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_history_stays_short_and_keeps_its_ends() {
        let history = History::new();
        for objective in (0..50_000).rev() {
            history.note(Progress { objective: Some(objective), ..Progress::default() });
        }
        let values = Vec::from_iter(history.entries().iter().filter_map(|(_, it)| it.objective));
        assert!(values.len() <= MOST && values.is_sorted_by(|earlier, later| earlier > later));
        assert_eq!((values[0], values[values.len() - 1]), (49_999, 0));
    }
}
