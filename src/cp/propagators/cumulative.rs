//! A shared resource, by its timetable: a task surely runs from its latest start to its earliest end.
//! Those parts add up to a profile, and a task is pushed past any stretch that has no room for it.

use super::span::task_watches;
use super::{Cost, Outcome, Propagator, Status};
use crate::cp::store::{Store, change};
use crate::encode::flat::Task;
use crate::problem::model::VarId;

#[derive(Clone)]
pub(in crate::cp) struct Timetable {
    tasks: Vec<Task>,
    capacity: VarId,
    /// Each task's sure part and demand, as the profile has them.
    parts: Vec<(i64, i64, i64)>,
    /// The times at which the load changes, each with the load from then on.
    profile: Vec<(i64, i64)>,
}

impl Timetable {
    pub(in crate::cp) fn new(tasks: Vec<Task>, capacity: VarId) -> Self {
        Self { tasks, capacity, parts: Vec::new(), profile: Vec::new() }
    }

    fn build_profile(&mut self, store: &Store) {
        let part = |task: &Task| {
            (
                store.max(task.start),
                store.min(task.start) + store.min(task.duration),
                store.min(task.demand),
            )
        };
        self.parts.clear();
        self.parts.extend(self.tasks.iter().map(part));
        self.profile.clear();
        self.profile.extend(
            self.parts
                .iter()
                .filter(|(from, to, _)| from < to)
                .flat_map(|&(from, to, demand)| [(from, demand), (to, -demand)]),
        );
        self.profile.sort_unstable();
        (1..self.profile.len())
            .for_each(|place| self.profile[place].1 += self.profile[place - 1].1);
        self.profile.dedup_by(|next, kept| {
            kept.1 = if next.0 == kept.0 { next.1 } else { kept.1 };
            next.0 == kept.0
        });
    }
}

impl Propagator for Timetable {
    fn watches(&self) -> Vec<(VarId, u8)> {
        task_watches(&self.tasks).chain([(self.capacity, change::MAX)]).collect()
    }

    fn cost(&self) -> Cost {
        Cost::Dear
    }

    fn propagate(&mut self, store: &mut Store) -> Outcome {
        self.build_profile(store);
        let peak = self.profile.iter().map(|&(_, load)| load).max().unwrap_or(0);
        store.set_min(self.capacity, peak)?;
        let capacity = store.max(self.capacity);
        for (task, &(sure_from, sure_to, demand)) in self.tasks.iter().zip(&self.parts) {
            let duration = store.min(task.duration);
            if demand > capacity {
                store.set_max(task.duration, 0)?;
            } else if duration > 0 {
                store.set_max(task.demand, capacity)?;
            }
            if duration == 0 || peak + demand <= capacity || store.is_fixed(task.start) {
                continue;
            }
            let (mut earliest, mut latest) = store.bounds(task.start);
            let near = &self.profile
                [self.profile.partition_point(|&(time, _)| time <= earliest).saturating_sub(1)..];
            let near = &near
                [..near.len().min(near.partition_point(|&(time, _)| time < latest + duration) + 1)];
            let stretches = near.windows(2).map(|pair| (pair[0].0, pair[1].0, pair[0].1));
            let full = stretches.filter(|&(from, to, load)| {
                load + demand > capacity && !(sure_from <= from && to <= sure_to)
            });
            for (from, to, _) in full.clone() {
                earliest = if from < earliest + duration { earliest.max(to) } else { earliest };
            }
            for (from, to, _) in full.rev() {
                latest = if to > latest { latest.min(from - duration) } else { latest };
            }
            store.narrow(task.start, earliest, latest)?;
        }
        Ok(Status::Unsettled)
    }
}
