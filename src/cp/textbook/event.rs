//! What a search tells whoever watches it.

use crate::problem::model::VarId;

/// An arc joins a rule, by its index in the problem, to one of its variables.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct ArcId {
    pub(crate) rule: usize,
    pub(crate) var: VarId,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Event {
    /// The arc is taken from the queue.
    Select(ArcId),
    /// These values, with both ends, have no support on the arc, and leave its variable.
    Remove {
        arc: ArcId,
        low: i64,
        high: i64,
    },
    /// The arc is now consistent or, if it was too large to be `is_exact`, consistent on its bounds.
    Revised {
        arc: ArcId,
        is_exact: bool,
    },
    /// The arc goes back on the queue.
    Requeue(ArcId),
    /// The variable has no value left. The store cannot show that, and keeps the last values.
    Wipeout(VarId),
    /// A rule without variables is false.
    Violated {
        rule: usize,
    },
    /// The queue is empty.
    Consistent,
    /// The variable keeps the first part of its domain. The new node has this depth, from 1.
    Split {
        var: VarId,
        depth: usize,
    },
    /// The search is back at that split, and the variable has the other part.
    Backtrack {
        var: VarId,
        depth: usize,
    },
    Solution,
    /// There is nothing left to try.
    Exhausted,
}

/// A closure is an observer, and so is `()`, for which all the reporting compiles away.
pub(crate) trait Observer {
    fn see(&mut self, event: Event);
}

impl Observer for () {
    #[inline]
    fn see(&mut self, _: Event) {}
}

impl<F: FnMut(Event)> Observer for F {
    fn see(&mut self, event: Event) {
        self(event);
    }
}
