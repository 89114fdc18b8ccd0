//! A resource with so many tasks that pushing each past every newly placed one would take quadratic memory.
//!
//! It keeps the load over time up to date, fails at an overload, and tells the search where a task fits.
//! The whole timetable runs only at the root, and once few tasks are left to place.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::timetable::{CAPACITY, Timetable};
use crate::base::Ticks;
use crate::check::{Hint, Rule, Term};
use crate::cp::literal::{Fact, View};
use crate::cp::propagators::task::Task;
use crate::cp::propagators::{Context, Memory, Priority, Propagator, Trigger, UNTAGGED};
use crate::cp::store::{Past, Pruning, Store};
use crate::cp::tuning;

/// Where a task surely runs, and with what demand.
#[derive(Clone, Copy, Default, PartialEq)]
struct Part {
    from: i64,
    to: i64,
    demand: i64,
    is_placed: bool,
}

#[derive(Clone)]
pub(in crate::cp) struct Profile {
    timetable: Timetable,
    pub(in crate::cp) tasks: Arc<[Task]>,
    capacity: View,
    /// The load from each time at which it changes.
    loads: BTreeMap<i64, i64>,
    parts: Vec<Part>,
    /// The tasks whose start is not fixed, and the most of them for which the timetable runs.
    open: usize,
    few: usize,
    /// The parts that have been replaced. The cell says how many of those changes backtracking has left.
    log: Vec<(u32, Part)>,
    cell: usize,
}

impl Profile {
    pub(in crate::cp) fn new(
        tasks: Arc<[Task]>,
        capacity: View,
        few: usize,
        memory: &mut Memory,
    ) -> Self {
        Self {
            timetable: Timetable::new(tasks.clone(), capacity),
            capacity,
            loads: BTreeMap::from([(i64::MIN, 0)]),
            parts: vec![Part::default(); tasks.len()],
            open: tasks.len(),
            few,
            log: Vec::new(),
            cell: memory.add_cells([0]),
            tasks,
        }
    }

    fn load_at(&self, time: i64) -> i64 {
        self.loads.range(..=time).next_back().map_or(0, |(_, &load)| load)
    }

    /// Adds to the load, and gives the greatest that it then is there, with a time.
    fn add(&mut self, Part { from, to, .. }: Part, demand: i64) -> (i64, i64) {
        let mut peak = (0, from);
        if demand != 0 {
            [from, to].into_iter().for_each(|time| _ = self.loads.insert(time, self.load_at(time)));
            for (&time, load) in self.loads.range_mut(from..to) {
                *load += demand;
                peak = peak.max((*load, time));
            }
            for time in [from, to] {
                if self.load_at(time - 1) == self.load_at(time) {
                    self.loads.remove(&time);
                }
            }
        }
        peak
    }

    fn replace(&mut self, task: usize, part: Part) -> (i64, i64) {
        let old = std::mem::replace(&mut self.parts[task], part);
        self.open = self.open + usize::from(old.is_placed) - usize::from(part.is_placed);
        self.add(old, -old.demand);
        self.add(part, part.demand)
    }

    fn backtrack(&mut self, memory: &Memory) {
        while self.log.len() as u64 > memory.cell(self.cell)
            && let Some((task, part)) = self.log.pop()
        {
            self.replace(task as usize, part);
        }
    }

    /// An early start, from this one on, at which the task has room if it has this duration and demand.
    pub(in crate::cp) fn fit(
        &mut self,
        task: usize,
        mut start: i64,
        [duration, demand]: [i64; 2],
        store: &mut Store,
        memory: &Memory,
    ) -> i64 {
        self.backtrack(memory);
        let (own, room) = (self.parts[task], store.max(self.capacity) - demand);
        // Its own part is no obstacle, and nor is anything to a task that needs nothing.
        if duration == 0 || demand == 0 || room < 0 {
            return start;
        }
        self.add(own, -own.demand);
        let mut steps;
        (start, steps) = self.scan(start, duration, room, tuning::SCANNED_LOADS);
        if steps == tuning::SCANNED_LOADS {
            // Small gaps far back are given up, so that placing every task takes linear time.
            let recent = self.loads.keys().rev().nth(tuning::SCANNED_LOADS / 8);
            let recent = recent.filter(|&&time| time <= store.max(self.tasks[task].start));
            let rest = self.scan(
                recent.map_or(start, |&time| time.max(start)),
                duration,
                room,
                usize::MAX,
            );
            (start, steps) = (rest.0, steps + rest.1);
        }
        self.add(own, own.demand);
        store.ticks += 100 + 5 * steps as Ticks;
        start
    }

    /// Moves a start past the loads that leave no room, in at most so many steps, which it counts.
    fn scan(&self, mut start: i64, duration: i64, room: i64, most: usize) -> (i64, usize) {
        let (mut is_full, mut steps) = (self.load_at(start) > room, 0);
        for (&time, &load) in self.loads.range(start + 1..).take(most) {
            if is_full {
                start = time;
            } else if time >= start + duration {
                break;
            }
            (is_full, steps) = (load > room, steps + 1);
        }
        (start, steps)
    }

    /// Fails if all the tasks together need more than there is between the first start and the last end.
    fn check_energy(&self, context: &mut Context<'_>) -> Pruning {
        let (mut window, mut energy) = ([i64::MAX, i64::MIN], 0);
        for span in self.tasks.iter().map(|task| task.span(false, context.now())) {
            window = [window[0].min(span.first), window[1].max(span.latest_end())];
            energy += i128::from(span.duration) * i128::from(span.demand);
        }
        let most = context.max(self.capacity);
        if energy <= i128::from(most) * i128::from(window[1] - window[0]) {
            return Ok(());
        }
        // At the root no reason is asked for.
        context.fail(window, |_, _| {})
    }
}

impl Propagator for Profile {
    fn subscribe(&self, on: &mut dyn FnMut(Trigger, u32)) {
        for (tag, task) in (0..).zip(&*self.tasks) {
            task.subscribe(&mut |trigger, _| on(trigger, tag));
        }
        on(Trigger::Min(-self.capacity), UNTAGGED);
    }

    fn priority(&self) -> Priority {
        Priority::Dear
    }

    fn propagate(&mut self, context: &mut Context<'_>) -> Pruning {
        self.backtrack(context.memory);
        let mut peak = (0, 0);
        for task in context.woken(self.tasks.len()) {
            let span = self.tasks[task].span(false, context.now());
            let mut part = Part { is_placed: span.first == span.last, ..Part::default() };
            if span.covers(span.last) {
                (part.from, part.to, part.demand) = (span.last, span.earliest_end(), span.demand);
            }
            context.charge(10);
            if part != self.parts[task] {
                self.log.push((task as u32, self.parts[task]));
                peak = peak.max(self.replace(task, part));
                context.charge(300);
            }
        }
        context.set_cell(self.cell, self.log.len() as u64);
        context.infer_lazily(self.capacity.at_least(peak.0), [CAPACITY, peak.1])?;
        if context.level() == 0 {
            self.check_energy(context)?;
        }
        if context.level() == 0 || self.open <= self.few {
            self.timetable.propagate(context)?;
        }
        Ok(())
    }

    fn explain(&mut self, hint: Hint, fact: Fact, past: Past<'_>, facts: &mut Vec<Fact>) -> Ticks {
        self.timetable.explain(hint, fact, past, facts)
    }

    fn as_profile(&mut self) -> Option<&mut Self> {
        Some(self)
    }

    fn rule(&self, term: &dyn Fn(View) -> Term) -> Rule {
        self.timetable.rule(term)
    }
}
