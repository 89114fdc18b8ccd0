//! A shared resource, by its timetable: a task surely runs from its latest start to its earliest end, and
//! no task may run where those parts leave it no room. Each step is explained by one moment in time
//! (Schutt, Feydy, Stuckey and Wallace 2011).

use std::sync::Arc;

use crate::base::Ticks;
use crate::check::{Hint, Rule, Term};
use crate::cp::literal::{Fact, View};
use crate::cp::propagators::task::{Span, Task};
use crate::cp::propagators::{Context, Priority, Propagator, Trigger, UNTAGGED};
use crate::cp::store::{Past, Pruning};

#[derive(Clone, Copy)]
struct Segment {
    from: i64,
    to: i64,
    load: i64,
}

/// What an inference bounds. A hint has it with the task's number, and a time.
const KINDS: i64 = 5;
const START: i64 = 0;
const END: i64 = 1;
const DEMAND: i64 = 2;
const DURATION: i64 = 3;
pub(super) const CAPACITY: i64 = 4;

#[derive(Clone)]
pub(in crate::cp) struct Timetable {
    /// By falling demand, so that explanations have few.
    tasks: Arc<[Task]>,
    capacity: View,
    spans: Vec<Span>,
    changes: Vec<(i64, i64)>,
    profile: Vec<Segment>,
}

impl Timetable {
    pub(in crate::cp) fn new(tasks: Arc<[Task]>, capacity: View) -> Self {
        Self { tasks, capacity, spans: Vec::new(), changes: Vec::new(), profile: Vec::new() }
    }

    fn build(&mut self, past: Past<'_>) {
        self.spans.clear();
        self.spans.extend(self.tasks.iter().map(|task| task.span(false, past)));
        self.changes.clear();
        for span in self.spans.iter().filter(|span| span.demand > 0 && span.covers(span.last)) {
            self.changes.extend([(span.last, span.demand), (span.earliest_end(), -span.demand)]);
        }
        self.changes.sort_unstable_by_key(|change| change.0);
        self.profile.clear();
        let mut load = 0;
        for pair in self.changes.windows(2) {
            load += pair[0].1;
            if load > 0 && pair[0].0 < pair[1].0 {
                self.profile.push(Segment { from: pair[0].0, to: pair[1].0, load });
            }
        }
    }

    /// The segments that meet a stretch of time.
    #[inline]
    fn within(&self, from: i64, to: i64) -> impl Iterator<Item = &Segment> {
        self.profile[self.profile.partition_point(|segment| segment.to <= from)..]
            .iter()
            .take_while(move |segment| segment.from < to)
    }

    fn filter(&self, index: usize, most: i64, context: &mut Context<'_>) -> Pruning {
        let (task, span) = (self.tasks[index], self.spans[index]);
        let hint = |kind: i64, time: i64| [KINDS * index as i64 + kind, time];
        let others = |segment: &Segment| {
            segment.load - if span.covers(segment.from) { span.demand } else { 0 }
        };
        let is_full = |segment: &Segment| others(segment) + span.demand > most;
        if span.duration > 0 && span.first < span.last {
            let mut first = span.first;
            for segment in self.within(first, i64::MAX) {
                if segment.from >= first + span.duration {
                    break;
                }
                while first < segment.to && is_full(segment) {
                    let time = (segment.to - 1).min(first + span.duration - 1);
                    context.infer_lazily(task.start.at_least(time + 1), hint(START, time))?;
                    first = context.min(task.start);
                    context.charge(10);
                }
            }
            let mut end = span.latest_end();
            for segment in self.profile
                [..self.profile.partition_point(|segment| segment.from < end)]
                .iter()
                .rev()
            {
                if segment.to <= end - span.duration {
                    break;
                }
                while end > segment.from && is_full(segment) {
                    let time = segment.from.max(end - span.duration);
                    context
                        .infer_lazily(task.start.at_most(time - span.duration), hint(END, time))?;
                    end = context.max(task.start) + span.duration;
                    context.charge(10);
                }
            }
        }
        if !context.is_fixed(task.demand) && span.covers(span.last) {
            let peak = self
                .within(span.last, span.earliest_end())
                .map(|segment| (others(segment), segment.from.max(span.last)))
                .max();
            let (load, time) = peak.unwrap_or((0, span.last));
            context.infer_lazily(task.demand.at_most(most - load), hint(DEMAND, time))?;
        }
        let longest = context.max(task.duration);
        if longest > span.duration
            && let Some(segment) =
                self.within(span.last, span.first + longest).find(|segment| is_full(segment))
        {
            let time = segment.from.max(span.last);
            context.infer_lazily(task.duration.at_most(time - span.first), hint(DURATION, time))?;
        }
        Ok(())
    }
}

impl Propagator for Timetable {
    fn subscribe(&self, on: &mut dyn FnMut(Trigger, u32)) {
        self.tasks.iter().for_each(|task| task.subscribe(on));
        on(Trigger::Min(-self.capacity), UNTAGGED);
    }

    fn priority(&self) -> Priority {
        Priority::Dear
    }

    fn propagate(&mut self, context: &mut Context<'_>) -> Pruning {
        self.build(context.now());
        context.charge(14 * self.tasks.len() + 16 * self.changes.len());
        let peak = self.profile.iter().max_by_key(|segment| segment.load).copied();
        if let Some(Segment { from, to, load }) = peak {
            context
                .infer_lazily(self.capacity.at_least(load), [CAPACITY, from + (to - from) / 2])?;
        }
        let (most, peak) = (context.max(self.capacity), peak.map_or(0, |peak| peak.load));
        for (index, task) in self.tasks.iter().enumerate() {
            if peak + context.max(task.demand) <= most {
                continue;
            }
            let Span { duration, demand, .. } = self.spans[index];
            if duration > 0 || demand > most {
                let fact = if demand > most {
                    task.duration.at_most(0)
                } else {
                    task.demand.at_most(most)
                };
                let cause = if demand > most {
                    task.demand.at_least(most + 1)
                } else {
                    task.duration.at_least(1)
                };
                context.infer(fact, super::super::PLAIN, |_, facts| {
                    facts.extend([cause, self.capacity.at_most(most)])
                })?;
            }
            self.filter(index, most, context)?;
        }
        Ok(())
    }

    fn explain(
        &mut self,
        [code, mut time]: Hint,
        fact: Fact,
        past: Past<'_>,
        facts: &mut Vec<Fact>,
    ) -> Ticks {
        let (index, kind, most) = ((code / KINDS) as usize, code % KINDS, past.max(self.capacity));
        let (own, others) = (self.tasks[index], || {
            (0..).zip(&*self.tasks).filter(|&(other, _)| other != index || kind == CAPACITY)
        });
        let span = own.span(false, past);
        let load = |time| {
            others()
                .map(|(_, task)| task.span(false, past))
                .filter(|span| span.covers(time))
                .map(|span| span.demand)
                .sum::<i64>()
        };
        // A weaker bound may follow from a nearer moment, with less asked of the task itself.
        let nearer = match kind {
            START => own.start.bound_in(fact) - 1,
            END => span.duration - (-own.start).bound_in(fact),
            _ => time,
        };
        if nearer != time && load(nearer) + span.demand > most {
            time = nearer;
        }
        let mut missing = most + 1 - span.demand;
        match kind {
            START => own.push_within(&span, Some(time + 1 - span.duration), None, facts),
            END => own.push_within(&span, None, Some(time), facts),
            DURATION => facts.extend([
                own.start.at_least(span.first),
                own.start.at_most(time),
                own.demand.at_least(span.demand),
            ]),
            DEMAND => {
                facts.extend([
                    own.start.at_least(time + 1 - span.duration),
                    own.start.at_most(time),
                    own.duration.at_least(span.duration),
                ]);
                missing = most + (-own.demand).bound_in(fact);
            }
            _ => missing = self.capacity.bound_in(fact),
        }
        facts.extend((kind != CAPACITY).then(|| self.capacity.at_most(most)));
        for (_, task) in others() {
            if missing <= 0 {
                break;
            }
            let span = task.span(false, past);
            if span.covers(time) && span.demand > 0 {
                task.push_within(
                    &Span { demand: span.demand.min(missing), ..span },
                    Some(time + 1 - span.duration),
                    Some(time),
                    facts,
                );
                missing -= span.demand;
            }
        }
        debug_assert!(missing <= 0);
        20 * self.tasks.len() as Ticks
    }

    fn rule(&self, term: &dyn Fn(View) -> Term) -> Rule {
        Rule::Cumulative {
            tasks: Task::for_checker(&self.tasks, term),
            capacity: term(self.capacity),
        }
    }
}
