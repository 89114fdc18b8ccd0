//! Shares a thread among engines, and an engine's turn among the parts.
//!
//! Effort is counted in steps of a few nanoseconds and never by the clock, so that a run on one
//! thread repeats exactly.

use std::collections::VecDeque;

use super::part::Part;

/// A search of one part that can be paused.
pub(super) trait Engine {
    /// Works for a moment, and returns the steps taken, or `None` if it has no more to give.
    fn advance(&mut self) -> Option<u64>;
}

pub(super) type Started<'a> = Option<Box<dyn Engine + 'a>>;

/// One kind of engine, going round the unsolved parts.
pub(super) struct Crew<'a> {
    start: &'a (dyn Fn(&'a Part) -> Started<'a> + Sync),
    waiting: std::slice::Iter<'a, Part>,
    running: VecDeque<(&'a Part, Box<dyn Engine + 'a>)>,
    /// Negative after a turn that ran over.
    credit: i64,
}

impl<'a> Crew<'a> {
    pub(super) fn new(
        parts: &'a [Part],
        start: &'a (dyn Fn(&'a Part) -> Started<'a> + Sync),
    ) -> Self {
        Self { start, waiting: parts.iter(), running: VecDeque::new(), credit: 0 }
    }

    /// Takes a turn of about this many steps, and returns whether there is more to do.
    pub(super) fn turn(&mut self, steps: u64) -> bool {
        self.credit = self.credit.saturating_add_unsigned(steps);
        while self.credit > 0 {
            let is_open = |part: &Part| !part.is_solved() && !part.budget.is_spent();
            let (part, engine) = match self.waiting.next() {
                Some(part) => (part, is_open(part).then(|| (self.start)(part)).flatten()),
                None => match self.running.pop_front() {
                    Some((part, engine)) => (part, is_open(part).then_some(engine)),
                    None => return false,
                },
            };
            self.credit -= 20;
            if let Some(mut engine) = engine {
                let spent = engine.advance();
                self.credit = self.credit.saturating_sub_unsigned(spent.unwrap_or(500));
                self.running.extend(spent.filter(|_| !part.is_solved()).map(|_| (part, engine)));
            }
        }
        true
    }
}
