//! Builds a schedule on resources with many tasks: each in turn, by its latest start, goes where it first fits.

use super::Engine;
use crate::cp::literal::{Fact, View};
use crate::cp::propagators::task::Task;
use crate::cp::variable::Variable;

/// A task on one such resource.
#[derive(Clone, Copy)]
pub(in crate::cp) struct Booking {
    pub(in crate::cp) task: Task,
    resource: u32,
    place: u32,
}

impl Engine {
    /// All of them in turn, with those of one start together.
    pub(in crate::cp) fn bookings(&mut self) -> Vec<Booking> {
        let mut all = Vec::new();
        for (resource, slot) in (0..).zip(&mut self.slots) {
            let tasks = slot.propagator.as_profile().map_or(&[][..], |profile| &profile.tasks);
            all.extend((0..).zip(tasks).map(|(place, &task)| Booking { task, resource, place }));
        }
        all.retain(|booking| booking.task.start.side.var() > 0);
        all.sort_by_key(|booking| {
            let side = booking.task.start.side;
            (-self.store.root_min((-side).into()), side)
        });
        all
    }

    /// The first value of the start's side, from this one on, that leaves room for a task of this size.
    fn fit(
        &mut self,
        Booking { task, resource, place }: Booking,
        from: i64,
        size: [i64; 2],
    ) -> i64 {
        let (slot, offset) = (&mut self.slots[resource as usize], task.start.offset);
        let profile = slot.propagator.as_profile().filter(|_| self.store.is_true(slot.guard));
        profile.map_or(from, |profile| {
            profile.fit(place as usize, from + offset, size, &mut self.store, &self.memory) - offset
        })
    }

    /// A step towards placing the tasks of one open start, at the `wanted` time if they fit there.
    /// `None` if they fit nowhere.
    pub(in crate::cp) fn place(
        &mut self,
        bookings: &[Booking],
        wanted: Option<i64>,
    ) -> Option<Fact> {
        let start = View::from(bookings[0].task.start.side);
        let (first, last) = self.store.bounds(start);
        // Where a task has a choice of resources, it takes the one that is free soonest.
        let mut choice: Option<(i64, Fact)> = None;
        for &booking in bookings {
            let sizes = [booking.task.duration, booking.task.demand];
            if let [Some(duration), Some(demand)] = sizes.map(|size| self.store.next(size, 1))
                && let Some(size) = sizes.into_iter().find(|&size| self.store.min(size) == 0)
            {
                let time = self.fit(booking, first, [duration, demand]);
                let fact = if time <= last { size.at_least(1) } else { size.at_most(0) };
                choice = choice.into_iter().chain([(time, fact)]).min();
            }
        }
        if let Some((_, fact)) = choice {
            return Some(fact);
        }
        let mut earliest = |mut from: i64| loop {
            let time = self.store.next(start, from)?;
            from = bookings.iter().fold(time, |from, &booking| {
                let size =
                    [booking.task.duration, booking.task.demand].map(|size| self.store.min(size));
                self.fit(booking, from, size)
            });
            if from == time {
                return Some(time);
            }
        };
        let time =
            wanted.filter(|&time| earliest(time) == Some(time)).or_else(|| earliest(first))?;
        Some(Variable::Integer(start).towards(time, &self.store))
    }
}
