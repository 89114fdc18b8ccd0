//! A task as the scheduling propagators see it. Shrinking a task to its least duration and demand
//! keeps any schedule valid, so what holds of the shrunken tasks holds of the real ones.

use crate::cp::store::{Pruning, Store, change};
use crate::encode::flat::Task;
use crate::problem::model::VarId;

#[derive(Clone, Copy)]
pub(super) struct Span {
    /// The earliest start.
    pub(super) release: i64,
    /// The latest end.
    pub(super) deadline: i64,
    pub(super) length: i64,
    pub(super) demand: i64,
    start: VarId,
    /// Whether times are negated, so that a rule for earliest starts gives latest ends.
    is_reversed: bool,
}

impl Span {
    /// Lists the tasks that surely use the resource, by release. It gives the first release and the
    /// last deadline, if there are any.
    pub(super) fn read(
        tasks: &[Task],
        is_reversed: bool,
        store: &Store,
        spans: &mut Vec<Self>,
    ) -> Option<(i64, i64)> {
        let span = |&Task { start, duration, demand }: &Task| {
            let (length, demand) = (store.min(duration), store.min(demand));
            let (from, to) = (store.min(start), store.max(start) + length);
            let (release, deadline) = if is_reversed { (-to, -from) } else { (from, to) };
            Self { release, deadline, length, demand, start, is_reversed }
        };
        spans.clear();
        spans.extend(tasks.iter().map(span).filter(|span| span.length > 0 && span.demand > 0));
        spans.sort_unstable_by_key(|span| span.release);
        Some((spans.first()?.release, spans.iter().map(|span| span.deadline).max()?))
    }

    pub(super) fn earliest_end(&self) -> i64 {
        self.release + self.length
    }

    pub(super) fn latest_start(&self) -> i64 {
        self.deadline - self.length
    }

    /// Makes it start no earlier than this.
    pub(super) fn delay(&self, time: i64, store: &mut Store) -> Pruning {
        // Anything past the deadline fails alike, and the cap keeps the negation in range.
        let time = time.min(self.deadline);
        match self.is_reversed {
            false => store.set_min(self.start, time),
            true => store.set_max(self.start, -time - self.length),
        }
    }
}

/// The changes that alter the spans.
pub(super) fn task_watches(tasks: &[Task]) -> impl Iterator<Item = (VarId, u8)> {
    tasks.iter().flat_map(|task| {
        [(task.start, change::BOUNDS), (task.duration, change::MIN), (task.demand, change::MIN)]
    })
}
