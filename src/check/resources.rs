//! When `cumulative` and `no_overlap` plainly have no solution. Each task is taken at its shortest and lightest.

use super::domains::Domains;
use super::{Hint, Task};

#[derive(Clone, Copy)]
struct Window {
    /// The earliest and the latest start.
    first: i128,
    last: i128,
    duration: i128,
    demand: i128,
}

fn window(task: &Task, domains: &Domains) -> Window {
    let (first, last) = task.start.bounds(domains);
    let [duration, demand] = [task.duration, task.demand].map(|term| term.bounds(domains).0.into());
    Window { first: first.into(), last: last.into(), duration, demand }
}

/// Whether the tasks need more than the capacity gives in the hinted stretch of time, or at some moment.
pub(super) fn is_overloaded(tasks: &[Task], capacity: i64, domains: &Domains, hint: Hint) -> bool {
    let windows: Vec<Window> = tasks.iter().map(|task| window(task, domains)).collect();
    let exceeds = |from: i128, to: i128| {
        let energy = |task: &Window| {
            let overlap = |start: i128| ((start + task.duration).min(to) - start.max(from)).max(0);
            task.demand * overlap(task.first).min(overlap(task.last))
        };
        from < to && windows.iter().map(energy).sum::<i128>() > i128::from(capacity) * (to - from)
    };
    exceeds(hint[0].into(), hint[1].into())
        || windows.iter().any(|task| task.duration > 0 && task.demand > capacity.into())
        || windows
            .iter()
            .any(|task| task.last < task.first + task.duration && exceeds(task.last, task.last + 1))
}

/// The earliest time at which all of these can have run, one after another.
fn earliest_end<'a>(windows: impl Iterator<Item = &'a Window>) -> i128 {
    let mut windows: Vec<_> = windows.collect();
    windows.sort_unstable_by_key(|task| task.first);
    windows.iter().fold(i128::MIN, |end, task| end.max(task.first) + task.duration)
}

/// Whether the tasks cannot run one at a time, forwards or with time reversed. The hint is a task and a deadline.
pub(super) fn cannot_queue(tasks: &[Task], domains: &Domains, [chosen, deadline]: Hint) -> bool {
    let forwards: Vec<Window> = tasks.iter().map(|task| window(task, domains)).collect();
    let reversed = |task: &Window| Window {
        first: -task.last - task.duration,
        last: -task.first - task.duration,
        ..*task
    };
    let backwards = forwards.iter().map(reversed).collect();
    [forwards, backwards].iter().any(|windows: &Vec<Window>| {
        let Some(own) = windows.get(chosen as usize) else { return false };
        let others = || {
            (0..)
                .zip(windows)
                .filter(|&(index, task)| index != chosen && task.duration > 0)
                .map(|(_, task)| task)
        };
        let is_due = |task: &&Window| task.last + task.duration <= deadline.into();
        // If it cannot end by the deadline beside those that must, it follows them all.
        let is_last = earliest_end(others().filter(is_due).chain([own])) > deadline.into();
        let is_before =
            |task: &&Window| task.last < own.first + own.duration || is_last && is_due(task);
        earliest_end(others().filter(is_due)) > deadline.into()
            || own.duration > 0 && earliest_end(others().filter(is_before)) > own.last
    })
}
