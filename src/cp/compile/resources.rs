//! Tasks on a resource. Two that cannot overlap get a literal for their order, which is what a search
//! should decide and what learned clauses should speak of.

use std::sync::Arc;

use super::Compiler;
use crate::cp::inequality::Inequality;
use crate::cp::literal::{Fact, Lit, View};
use crate::cp::propagators::cumulative::{EdgeFinding, Profile, Timetable};
use crate::cp::propagators::disjunctive::Disjunctive;
use crate::cp::propagators::task::Task;
use crate::cp::tuning;
use crate::encode::flat;
use crate::problem::model::VarId;

impl Compiler<'_> {
    pub(super) fn resource(&mut self, all: &[flat::Task], capacity: VarId) {
        let mut all: Vec<flat::Task> = all
            .iter()
            .copied()
            .filter(|task| self.bounds(task.duration).1 > 0 && self.bounds(task.demand).1 > 0)
            .collect();
        all.sort_by_key(|task| -self.bounds(task.demand).1);
        let (least, most) = self.bounds(capacity);
        if all.iter().map(|task| i128::from(self.bounds(task.demand).1)).sum::<i128>()
            <= least.into()
        {
            return;
        }
        // A task is large if it needs over half of the capacity whenever it needs any.
        let is_large = |task: &flat::Task| {
            self.domain(task.demand).at_least(1).is_some_and(|demand| demand > most / 2)
        };
        let large: Vec<flat::Task> = all.iter().copied().filter(is_large).collect();
        let is_unary =
            large.len() == all.len() && all.iter().all(|task| self.bounds(task.demand).1 <= least);
        if self.queue(&large) && is_unary {
            return;
        }
        let tasks: Arc<[Task]> = all.iter().map(|task| self.task(task)).collect();
        let capacity = self.view(capacity);
        if tasks.len() > tuning::MANY_TASKS {
            let few = tuning::FEW_TASKS.0.min(tuning::FEW_TASKS.1 / tasks.len());
            let profile = Profile::new(tasks, capacity, few, &mut self.engine.memory);
            return self.engine.post(profile, self.guard);
        }
        let store = &self.engine.store;
        let ends = tasks.iter().flat_map(|task| {
            [store.min(task.start), store.max(task.start) + store.max(task.duration)]
        });
        let horizon = ends.clone().max().unwrap_or(0).abs_diff(ends.min().unwrap_or(0));
        let load: i128 = tasks.iter().map(|task| i128::from(store.max(task.demand))).sum();
        if !is_unary && i128::from(horizon) * (load + i128::from(most)) < 1 << 62 {
            self.engine.post(EdgeFinding::new(tasks.clone(), capacity), self.guard);
        }
        self.engine.post(Timetable::new(tasks, capacity), self.guard);
    }

    fn task(&mut self, task: &flat::Task) -> Task {
        Task {
            start: self.view(task.start),
            duration: self.view(task.duration),
            demand: self.view(task.demand),
        }
    }

    /// For tasks of which no two can overlap. It returns whether that is now enforced, and not only reasoned from.
    fn queue(&mut self, all: &[flat::Task]) -> bool {
        let tasks: Vec<(Task, Lit)> = all.iter().map(|task| self.as_unary(task)).collect();
        let pairs = all.len() * all.len().saturating_sub(1) / 2;
        if all.len() > 2 {
            self.engine
                .post(Disjunctive::new(tasks.iter().map(|task| task.0).collect()), self.guard);
        }
        if pairs > tuning::ORDERED_PAIRS.0 || self.ordered_pairs + pairs > tuning::ORDERED_PAIRS.1 {
            return false;
        }
        self.ordered_pairs += pairs;
        for (place, &one) in tasks.iter().enumerate() {
            tasks[..place].iter().for_each(|&other| self.order(other, one));
        }
        true
    }

    /// The task with a duration of 0 wherever it has no demand, and the literal that says that it has some.
    fn as_unary(&mut self, flat: &flat::Task) -> (Task, Lit) {
        let needs = [flat.duration, flat.demand]
            .map(|var| self.engine.literal(self.variables[var].at_least(1)));
        let (is_present, mut duration) =
            (self.conjunction(needs.to_vec()), self.view(flat.duration));
        if !self.engine.store.is_true(needs[1]) {
            let own = self.engine.add_integer(
                &self.domain(flat.duration).runs().iter().copied().chain([(0, 0)]).collect(),
            );
            self.equation(Inequality::between(own, duration), needs[1]);
            self.engine.post_clause([needs[1].into(), own.at_most(0)]);
            self.engine.post_clause([(!is_present).into(), own.at_least(1)]);
            self.engine.post_clause([is_present.into(), own.at_most(0)]);
            duration = own;
        }
        (Task { start: self.view(flat.start), duration, demand: View::constant(1) }, is_present)
    }

    /// That one ends before the other starts, if it is present.
    fn precedence(&self, one: Task, other: Task) -> Inequality {
        let store = &self.engine.store;
        let mut inequality = Inequality::between(one.start, other.start);
        let longest = store.max(one.duration);
        inequality.add_view(
            1,
            if store.next(one.duration, 1) == Some(longest) {
                View::constant(longest)
            } else {
                one.duration
            },
        );
        inequality
    }

    fn order(&mut self, (one, has_one): (Task, Lit), (other, has_other): (Task, Lit)) {
        let store = &self.engine.store;
        let is_before = |one: Task, other: Task| {
            store.max(one.start) + store.max(one.duration) <= store.min(other.start)
        };
        if is_before(one, other) || is_before(other, one) {
            return;
        }
        let needed = [has_one, has_other, self.guard];
        let is_sure = needed.iter().all(|&lit| store.is_true(lit));
        let first = self.engine.add_boolean();
        let second = if is_sure { !first } else { self.engine.add_boolean() };
        self.engine.post_inequality(self.precedence(one, other), first);
        self.engine.post_inequality(self.precedence(other, one), second);
        if !is_sure {
            self.engine.post_clause(
                needed.map(|lit| !lit).into_iter().chain([first, second]).map(Fact::Lit),
            );
            self.engine.post_clause([!first, !second].map(Fact::Lit));
            for (order, lit) in
                [first, second].into_iter().flat_map(|order| needed.map(|lit| (order, lit)))
            {
                self.engine.post_clause([!order, lit].map(Fact::Lit));
            }
        }
    }
}
