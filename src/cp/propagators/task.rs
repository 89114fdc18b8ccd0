//! A task as the scheduling propagators see it: at its least duration and demand, forwards or with time reversed.
//!
//! A task whose duration may be 0 is optional. Shrinking a task only frees the resource, so whatever
//! follows for the shrunk task holds for the real one.

use crate::check::{self, Term};
use crate::cp::literal::{Fact, View};
use crate::cp::store::Past;

#[derive(Clone, Copy, Debug)]
pub(in crate::cp) struct Task {
    pub(in crate::cp) start: View,
    pub(in crate::cp) duration: View,
    pub(in crate::cp) demand: View,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Span {
    /// With time reversed, this is the negative of the shrunk task's end.
    pub(super) start: View,
    /// The earliest and the latest start.
    pub(super) first: i64,
    pub(super) last: i64,
    pub(super) duration: i64,
    pub(super) demand: i64,
}

impl Task {
    #[inline]
    pub(super) fn span(&self, is_reversed: bool, past: Past<'_>) -> Span {
        let (duration, demand) = (past.min(self.duration), past.min(self.demand));
        let start = if is_reversed { -self.start - duration } else { self.start };
        Span { start, first: past.min(start), last: past.max(start), duration, demand }
    }

    /// Adds the facts that it is as large as its span, and starts within these times.
    #[inline]
    pub(super) fn push_within(
        &self,
        span: &Span,
        first: Option<i64>,
        last: Option<i64>,
        facts: &mut Vec<Fact>,
    ) {
        facts.extend(first.map(|first| span.start.at_least(first)));
        facts.extend(last.map(|last| span.start.at_most(last)));
        let sizes = [(self.duration, span.duration), (self.demand, span.demand)].into_iter();
        facts.extend(
            sizes.filter(|size| size.0.side.var() > 0).map(|(view, least)| view.at_least(least)),
        );
    }

    pub(super) fn for_checker(tasks: &[Self], term: &dyn Fn(View) -> Term) -> Vec<check::Task> {
        let task = |task: &Self| check::Task {
            start: term(task.start),
            duration: term(task.duration),
            demand: term(task.demand),
        };
        tasks.iter().map(task).collect()
    }

    pub(super) fn subscribe(&self, on: &mut dyn FnMut(super::Trigger, u32)) {
        use super::Trigger::{Bounds, Min};
        [Bounds(self.start), Min(self.duration), Min(self.demand)]
            .into_iter()
            .for_each(|trigger| on(trigger, super::UNTAGGED));
    }
}

impl Span {
    #[inline]
    pub(super) fn earliest_end(&self) -> i64 {
        self.first + self.duration
    }

    #[inline]
    pub(super) fn latest_end(&self) -> i64 {
        self.last + self.duration
    }

    /// Whether it surely runs at this time.
    #[inline]
    pub(super) fn covers(&self, time: i64) -> bool {
        self.last <= time && time < self.earliest_end()
    }
}

/// Sorts a list that was in order a moment ago.
pub(super) fn resort(order: &mut [usize], key: impl Fn(usize) -> i64) {
    if order.len() > 40 {
        return order.sort_by_key(|&item| key(item));
    }
    for end in 1..order.len() {
        let (item, mut place) = (order[end], end);
        while place > 0 && key(order[place - 1]) > key(item) {
            order[place] = order[place - 1];
            place -= 1;
        }
        order[place] = item;
    }
}
