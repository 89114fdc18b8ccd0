//! What the tasks placed so far take of the machines and the resources.
//!
//! When a schedule is built from its end, times are negated, and `BACK` is true.

use super::{Mode, Shop, Usage};
use crate::base::Ticks;

#[derive(Clone, Default)]
pub(super) struct Timelines {
    /// For each machine, starts and seats, in order.
    machines: Vec<Vec<(i64, usize)>>,
    /// The times at which anything changes, and from each of them what is left of each resource.
    times: Vec<i64>,
    free: Vec<i64>,
    pub(super) ticks: Ticks,
}

impl Usage {
    fn span<const BACK: bool>(&self, start: i64) -> (i64, i64) {
        let from = start + if BACK { -self.offset - self.duration } else { self.offset };
        (from, from + self.duration)
    }
}

impl Timelines {
    pub(super) fn clear(&mut self, shop: &Shop) {
        self.machines.resize(shop.machines.len(), Vec::new());
        self.machines.iter_mut().for_each(Vec::clear);
        self.times.clear();
        self.times.push(i64::MIN);
        self.free.clone_from(&shop.capacities);
    }

    fn step_at(&self, time: i64) -> usize {
        self.times.partition_point(|&other| other <= time) - 1
    }

    /// The first start from this on at which the mode fits.
    pub(super) fn earliest<const BACK: bool>(
        &mut self,
        shop: &Shop,
        mode: &Mode,
        mut start: i64,
    ) -> i64 {
        let (width, calendar) = (shop.capacities.len(), mode.calendar.as_ref().filter(|_| !BACK));
        loop {
            let (before, mut steps) = (start, 2);
            start = calendar.and_then(|starts| starts.at_least(start)).unwrap_or(start);
            for &(machine, seat) in &mode.seats {
                let (line, machine) = (&self.machines[machine], &shop.machines[machine]);
                let gap = |first, second| {
                    if BACK { machine.gap(second, first) } else { machine.gap(first, second) }
                };
                let first = line.iter().rposition(|&(time, _)| time <= start).unwrap_or(0);
                for &(time, other) in &line[first..] {
                    if start + gap(seat, other) <= time {
                        break;
                    }
                    start = start.max(time + gap(other, seat));
                }
                steps += 4 + line.len() - first;
            }
            // Most tasks hold all their resources for one span, which is then scanned once.
            for usages in
                mode.usages.chunk_by(|one, other| one.span::<BACK>(0) == other.span::<BACK>(0))
            {
                let (mut from, mut to) = usages[0].span::<BACK>(start);
                let mut step = self.step_at(from);
                while self.times.get(step).is_some_and(|&time| time < to) {
                    let free = &self.free[step * width..][..width];
                    (step, steps) = (step + 1, steps + 1 + usages.len() / 2);
                    if usages.iter().any(|usage| free[usage.resource] < usage.demand) {
                        start += self.times[step] - from;
                        (from, to) = usages[0].span::<BACK>(start);
                    }
                }
            }
            self.ticks += 4 * steps as Ticks;
            let is_single = mode.usages.is_empty() && mode.seats.len() == 1
                || mode.seats.is_empty()
                    && mode
                        .usages
                        .iter()
                        .all(|usage| usage.span::<BACK>(0) == mode.usages[0].span::<BACK>(0));
            if start == before || is_single && calendar.is_none_or(|starts| starts.contains(start))
            {
                return start;
            }
        }
    }

    /// The step that begins at this time, which is made if need be.
    fn split(&mut self, time: i64, width: usize) -> usize {
        let step = self.step_at(time);
        if self.times[step] == time {
            return step;
        }
        self.times.insert(step + 1, time);
        let end = self.free.len();
        self.free.resize(end + width, 0);
        self.free.copy_within(step * width..end, (step + 1) * width);
        step + 1
    }

    pub(super) fn place<const BACK: bool>(&mut self, shop: &Shop, mode: &Mode, start: i64) {
        let width = shop.capacities.len();
        for &(machine, seat) in &mode.seats {
            let line = &mut self.machines[machine];
            line.insert(
                line.iter().rposition(|&(time, _)| time <= start).map_or(0, |last| last + 1),
                (start, seat),
            );
            self.ticks += 20;
        }
        for usages in
            mode.usages.chunk_by(|one, other| one.span::<BACK>(0) == other.span::<BACK>(0))
        {
            let (from, to) = usages[0].span::<BACK>(start);
            let (first, last) = (self.split(from, width), self.split(to, width));
            for free in self.free[first * width..last * width].chunks_exact_mut(width) {
                usages.iter().for_each(|usage| free[usage.resource] -= usage.demand);
            }
            self.ticks += (90
                + 2 * (last - first) * usages.len()
                + (self.times.len() - first) * width / 4) as Ticks;
        }
    }
}
