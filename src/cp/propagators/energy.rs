//! A shared resource, by timetable edge finding. A task's energy is its duration times its demand.
//!
//! A window from a release to a deadline must hold the tasks that lie within it, and the sure parts of
//! the others. If they need more energy than it has, that is an overload. Otherwise a task that could
//! end after the window may put only what is left into it, and so cannot start too early.

use super::span::{Span, task_watches};
use super::{Cost, Outcome, Propagator, Status};
use crate::cp::store::{Conflict, Pruning, Store, change};
use crate::encode::flat::Task;
use crate::problem::model::VarId;

/// It needs a timetable beside it.
#[derive(Clone)]
pub(in crate::cp) struct Energy {
    tasks: Vec<Task>,
    capacity: VarId,
    spans: Vec<Span>,
    /// For each span, the energy of all sure parts before its release.
    sure_before: Vec<i128>,
}

fn energy(demand: i64, length: i64) -> i128 {
    i128::from(demand) * i128::from(length)
}

/// For how long the task surely runs before this time.
fn sure_length(span: &Span, time: i64) -> i64 {
    (span.earliest_end().min(time) - span.latest_start()).max(0)
}

fn sure_energy(spans: &[Span], time: i64) -> i128 {
    spans.iter().map(|span| energy(span.demand, sure_length(span, time))).sum()
}

impl Energy {
    /// A run takes quadratic time, which is too long for more tasks than this.
    pub(in crate::cp) const MOST_TASKS: usize = 500;

    pub(in crate::cp) fn new(tasks: Vec<Task>, capacity: VarId) -> Self {
        Self { tasks, capacity, spans: Vec::new(), sure_before: Vec::new() }
    }

    fn check_windows(&self, end: i64, capacity: i64, store: &mut Store) -> Pruning {
        let mut used = sure_energy(&self.spans, end);
        // The task that would add most to the window by starting at its release.
        let (mut most, mut greediest) = (0, None);
        let released = self.spans.partition_point(|span| span.release < end);
        for (span, before) in self.spans[..released].iter().zip(&self.sure_before).rev() {
            let inside = span.earliest_end().min(end) - span.release;
            let extra = energy(span.demand, inside - sure_length(span, end));
            if span.deadline <= end {
                used += extra;
            } else if extra > most {
                (most, greediest) = (extra, Some(span));
            }
            let left = energy(capacity, end - span.release) - (used - before);
            if left < 0 {
                return Err(Conflict);
            }
            if let Some(task) = greediest.filter(|_| most > left) {
                let room = (left / i128::from(task.demand)) as i64 + sure_length(task, end);
                task.delay(end - room, store)?;
            }
        }
        Ok(())
    }
}

impl Propagator for Energy {
    fn watches(&self) -> Vec<(VarId, u8)> {
        task_watches(&self.tasks).chain([(self.capacity, change::MAX)]).collect()
    }

    fn cost(&self) -> Cost {
        Cost::Optional
    }

    fn propagate(&mut self, store: &mut Store) -> Outcome {
        let capacity = store.max(self.capacity);
        for is_reversed in [false, true] {
            let Some((origin, horizon)) =
                Span::read(&self.tasks, is_reversed, store, &mut self.spans)
            else {
                break;
            };
            // Past this check, no sum of energies can overflow.
            let energies = self.spans.iter().map(|span| energy(span.demand, span.length));
            if energies.fold(0, i128::saturating_add) > energy(capacity, horizon - origin) {
                return Err(Conflict);
            }
            self.sure_before.clear();
            self.sure_before
                .extend(self.spans.iter().map(|span| sure_energy(&self.spans, span.release)));
            for span in &self.spans {
                self.check_windows(span.deadline, capacity, store)?;
            }
        }
        Ok(Status::Unsettled)
    }
}
