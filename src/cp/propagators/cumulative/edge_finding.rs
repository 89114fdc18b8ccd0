//! A shared resource, by timetable edge finding (Vilím 2011; Schutt, Feydy and Stuckey 2013).
//!
//! A task's energy is its duration times its demand. A window from an earliest start to a latest end must
//! hold the tasks that lie within it, and the sure parts of the others. What is left over limits how much
//! of another task can lie in the window.

use std::sync::Arc;

use crate::check::{Rule, Term};
use crate::cp::literal::{Fact, View};
use crate::cp::propagators::task::{Span, Task, resort};
use crate::cp::propagators::{Context, Priority, Propagator, Trigger, UNTAGGED};
use crate::cp::store::Pruning;

/// The capacity times the horizon must have 62 bits.
#[derive(Clone)]
pub(in crate::cp) struct EdgeFinding {
    tasks: Arc<[Task]>,
    capacity: View,
    spans: Vec<Span>,
    /// For each direction, the tasks by earliest start.
    orders: [Vec<usize>; 2],
    /// For each task, the energy of the sure parts that lies after its earliest start.
    sure_after: Vec<i64>,
}

fn overlap(from: i64, to: i64, [start, end]: [i64; 2]) -> i64 {
    (to.min(end) - from.max(start)).max(0)
}

/// How long the task runs within the window, wherever it starts.
fn least_overlap(span: &Span, window: [i64; 2]) -> i64 {
    overlap(span.first, span.earliest_end(), window).min(overlap(
        span.last,
        span.latest_end(),
        window,
    ))
}

impl EdgeFinding {
    pub(in crate::cp) fn new(tasks: Arc<[Task]>, capacity: View) -> Self {
        let orders = [(); 2].map(|()| (0..tasks.len()).collect());
        Self { tasks, capacity, spans: Vec::new(), orders, sure_after: Vec::new() }
    }

    fn sure_energy_after(&self, time: i64) -> i64 {
        self.spans
            .iter()
            .map(|span| span.demand * overlap(span.last, span.earliest_end(), [time, i64::MAX]))
            .sum()
    }

    /// Why the tasks but one need this much energy in the window.
    fn explain_energy(
        &self,
        window: [i64; 2],
        except: Option<usize>,
        needed: i64,
        facts: &mut Vec<Fact>,
    ) {
        let others = || {
            self.spans
                .iter()
                .enumerate()
                .filter(|&(index, span)| Some(index) != except && span.demand > 0)
        };
        let mut spare =
            others().map(|(_, span)| span.demand * least_overlap(span, window)).sum::<i64>()
                - needed;
        debug_assert!(spare >= 0);
        for (index, span) in others() {
            let length = least_overlap(span, window);
            if length * span.demand <= spare {
                spare -= length * span.demand;
            } else {
                self.tasks[index].push_within(
                    span,
                    Some(window[0] + length - span.duration),
                    Some(window[1] - length),
                    facts,
                );
            }
        }
    }

    fn sweep(&mut self, is_reversed: bool, context: &mut Context<'_>) -> Pruning {
        let (past, most) = (context.now(), context.max(self.capacity));
        self.spans.clear();
        self.spans.extend(self.tasks.iter().map(|task| task.span(is_reversed, past)));
        resort(&mut self.orders[usize::from(is_reversed)], |task| self.spans[task].first);
        let is_open = |span: &Span| span.first < span.last && span.duration > 0 && span.demand > 0;
        let open: Vec<usize> = self.orders[usize::from(is_reversed)]
            .iter()
            .copied()
            .filter(|&task| is_open(&self.spans[task]))
            .collect();
        self.sure_after =
            open.iter().map(|&task| self.sure_energy_after(self.spans[task].first)).collect();
        let mut ends: Vec<i64> = open.iter().map(|&task| self.spans[task].latest_end()).collect();
        ends.sort_unstable();
        ends.dedup();
        context.charge(
            30 * self.tasks.len()
                + 2 * (open.len() + ends.len()) * self.tasks.len()
                + 4 * ends.len() * open.len(),
        );
        for end in ends {
            let (mut free, mut hungriest, beyond) = (0, (0, 0), self.sure_energy_after(end));
            for (place, &task) in
                open.iter().enumerate().rev().filter(|&(_, &task)| self.spans[task].first < end)
            {
                let span = &self.spans[task];
                let window = [span.first, end];
                let sure = overlap(span.last, span.earliest_end(), window);
                if span.latest_end() <= end {
                    free += span.demand * (span.duration - sure);
                } else {
                    hungriest = hungriest.max((
                        span.demand * (overlap(span.first, span.earliest_end(), window) - sure),
                        task,
                    ));
                }
                let room = most * (end - span.first);
                let spare = room - free - (self.sure_after[place] - beyond);
                let hint = if is_reversed { [-end, -span.first] } else { window };
                if spare < 0 {
                    return context.fail(hint, |_, facts| {
                        facts.push(self.capacity.at_most(most));
                        self.explain_energy(window, None, room + 1, facts);
                    });
                } else if hungriest.0 > spare {
                    let (index, own) = (hungriest.1, &self.spans[hungriest.1]);
                    let length = spare / own.demand + overlap(own.last, own.earliest_end(), window);
                    context.infer(own.start.at_least(end - length), hint, |_, facts| {
                        facts.push(self.capacity.at_most(most));
                        self.tasks[index].push_within(
                            own,
                            Some(window[0] + length + 1 - own.duration),
                            None,
                            facts,
                        );
                        self.explain_energy(
                            window,
                            Some(index),
                            room + 1 - own.demand * (length + 1),
                            facts,
                        );
                    })?;
                }
            }
        }
        Ok(())
    }
}

impl Propagator for EdgeFinding {
    fn subscribe(&self, on: &mut dyn FnMut(Trigger, u32)) {
        self.tasks.iter().for_each(|task| task.subscribe(on));
        on(Trigger::Min(-self.capacity), UNTAGGED);
    }

    fn priority(&self) -> Priority {
        Priority::Optional
    }

    fn propagate(&mut self, context: &mut Context<'_>) -> Pruning {
        self.sweep(false, context)?;
        self.sweep(true, context)
    }

    fn rule(&self, term: &dyn Fn(View) -> Term) -> Rule {
        Rule::Cumulative {
            tasks: Task::for_checker(&self.tasks, term),
            capacity: term(self.capacity),
        }
    }
}
