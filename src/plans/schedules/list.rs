//! Schedules from lists: each task in turn starts as early as it can, and a move changes the list or a mode.
//!
//! For a makespan, the schedule is also pushed to its end and back (Valls, Ballestín and Quintanilla 2005).

use std::sync::Arc;

use petgraph::unionfind::UnionFind;

use super::timelines::Timelines;
use super::{Mode, Schedule, Shop};
use crate::base::{Random, Ticks};
use crate::plans::annealing::{Score, Space};
use crate::plans::{Proposal, tuning};
use crate::problem::model::VarId;

/// In place of a mode: the one that ends first.
const ANY: usize = usize::MAX;

pub(in crate::plans) struct Lists {
    shop: Arc<Shop>,
    timelines: Timelines,
    /// For each task, the set of tasks that links join it to; and the length of each mode.
    jobs: Vec<usize>,
    lengths: Vec<i64>,
}

impl Lists {
    pub(in crate::plans) fn new(shop: Arc<Shop>) -> Self {
        let mut sets = UnionFind::new(shop.tasks.len());
        for (task, own) in shop.tasks.iter().enumerate() {
            own.successors.iter().for_each(|&next| _ = sets.union(task, next));
        }
        let length =
            |mode: &Mode| shop.length(mode).or(mode.gaps.iter().copied().min()).unwrap_or(0);
        let lengths = shop.modes.iter().map(length).collect();
        Self { timelines: Timelines::default(), jobs: sets.into_labeling(), lengths, shop }
    }

    fn forwards(&mut self, Schedule { list, modes, starts, .. }: &mut Schedule) {
        let (shop, timelines) = (&*self.shop, &mut self.timelines);
        timelines.clear(shop);
        for &task in &*list {
            let after = |&(other, place): &(usize, usize)| {
                starts[other] + shop.modes[modes[other]].gaps[place]
            };
            let ready = shop.tasks[task].predecessors.iter().map(after).max().unwrap_or(i64::MIN);
            let mut fit = |mode: usize| {
                (
                    timelines.earliest::<false>(
                        shop,
                        &shop.modes[mode],
                        ready.max(shop.modes[mode].window.0),
                    ),
                    mode,
                )
            };
            let rank = |&(start, mode): &(i64, usize)| {
                (
                    start > shop.modes[mode].window.1,
                    start + 3 * self.lengths[mode] / 2,
                    shop.modes[mode].cost,
                )
            };
            (starts[task], modes[task]) = match modes[task] {
                ANY => shop.tasks[task].modes.clone().map(fit).min_by_key(rank).unwrap_or_default(),
                mode => fit(mode),
            };
            timelines.place::<false>(shop, &shop.modes[modes[task]], starts[task]);
        }
        timelines.ticks += 200 + 40 * list.len() as Ticks;
    }

    /// Starts each task as late as it can, the last to end first, and lists them by those starts.
    fn backwards(&mut self, Schedule { list, modes, starts, .. }: &mut Schedule) {
        let (shop, timelines) = (&*self.shop, &mut self.timelines);
        let mut ends: Vec<i64> =
            (0..list.len()).map(|task| starts[task] + self.lengths[modes[task]]).collect();
        for &task in &*list {
            shop.tasks[task]
                .successors
                .iter()
                .for_each(|&next| ends[next] = ends[next].max(ends[task]));
        }
        list.sort_by_key(|&task| ends[task]);
        timelines.clear(shop);
        for &task in list.iter().rev() {
            let mode = &shop.modes[modes[task]];
            let before = shop.tasks[task]
                .successors
                .iter()
                .zip(&mode.gaps)
                .map(|(&next, gap)| starts[next] + gap);
            let ready = before
                .chain(mode.lags.iter().map(|lag| lag.1))
                .max()
                .unwrap_or(self.lengths[modes[task]]);
            starts[task] = timelines.earliest::<true>(shop, mode, ready);
            timelines.place::<true>(shop, mode, starts[task]);
        }
        list.sort_by_key(|&task| -starts[task]);
        timelines.ticks += 200 + 60 * list.len() as Ticks;
    }

    fn build(&mut self, schedule: &mut Schedule, justifies: bool) {
        self.forwards(schedule);
        self.shop.rate(schedule);
        if justifies && self.shop.wants_makespan() && schedule.score.excess == 0.0 {
            self.backwards(schedule);
            self.forwards(schedule);
            self.shop.rate(schedule);
        }
    }

    /// Moves a task in the list, and with it those that must stay before or after it.
    fn shift(&self, list: &mut [usize], from: usize, to: usize) {
        let (tasks, mut is_moved) = (&self.shop.tasks, vec![false; list.len()]);
        is_moved[list[from]] = true;
        if to < from {
            for &task in list[to..from].iter().rev() {
                is_moved[task] = tasks[task].successors.iter().any(|&next| is_moved[next]);
            }
        } else {
            for &task in &list[from + 1..=to] {
                is_moved[task] = tasks[task].predecessors.iter().any(|other| is_moved[other.0]);
            }
        }
        list[from.min(to)..=from.max(to)].sort_by_key(|&task| is_moved[task] != (to < from));
    }
}

impl Space for Lists {
    type Plan = Schedule;
    const NAME: &'static str = "list scheduling";

    /// By the latest start that would cost nothing.
    fn first(&mut self, _: f64, _: &mut Random) -> Schedule {
        let (shop, count) = (&*self.shop, self.shop.tasks.len());
        let mut latest = vec![0; count];
        for &task in shop.order.iter().rev() {
            let mode = &shop.modes[shop.tasks[task].modes.start];
            let links = shop.tasks[task]
                .successors
                .iter()
                .zip(&mode.gaps)
                .map(|(&next, gap)| latest[next] - gap);
            latest[task] = links
                .chain(mode.lags.iter().map(|&(term, lag)| shop.terms[term].1 - lag))
                .fold(mode.window.1, i64::min);
        }
        let mut list = shop.order.clone();
        list.sort_by_key(|&task| latest[task]);
        let mut schedule = Schedule {
            list,
            modes: vec![ANY; count],
            starts: vec![0; count],
            score: Score::default(),
        };
        self.build(&mut schedule, true);
        schedule
    }

    fn read(&mut self, value: &dyn Fn(VarId) -> i64) -> Schedule {
        self.shop.read(value)
    }

    fn vary(&mut self, schedule: &mut Schedule, _: f64, random: &mut Random) {
        let count = schedule.list.len();
        for _ in 0..=random.below(tuning::LIST_MOVES) {
            let (from, reach) = (
                random.below(count),
                2 + (count as f64).powf(0.3 + 0.7 * random.fraction()) as usize,
            );
            let to = (from + random.below(2 * reach)).saturating_sub(reach).min(count - 1);
            let (task, Schedule { list, modes, starts, .. }) =
                (schedule.list[from], &mut *schedule);
            let (job, choices) = (self.jobs[task], self.shop.tasks[task].modes.clone());
            match random.below(8) {
                0 if choices.len() > 1 => modes[task] = choices.start + random.below(choices.len()),
                kind @ 1..4 if self.jobs[list[to]] != job => {
                    // A whole job moves, or changes places with another.
                    let (other, delay) = (
                        self.jobs[list[to]],
                        starts[list[to]] - starts[task] + to as i64 - from as i64,
                    );
                    for task in 0..count {
                        let sign = i64::from(self.jobs[task] == job)
                            - i64::from(kind == 1 && self.jobs[task] == other);
                        starts[task] += sign * delay;
                        modes[task] = if sign == 0 { modes[task] } else { ANY };
                    }
                    list.sort_by_key(|&task| starts[task]);
                }
                _ => {
                    self.shift(list, from, to);
                    modes[task] = if random.coin() { ANY } else { modes[task] };
                }
            }
            if self.shop.modes.len() > count && random.below(4) == 0 {
                list[from.min(to)..].iter().take(2 * reach).for_each(|&task| modes[task] = ANY);
            }
        }
        self.build(schedule, true);
    }

    fn score(&self, schedule: &Schedule) -> Score {
        schedule.score
    }

    fn propose(&self, schedule: &Schedule) -> Proposal {
        self.shop.propose(schedule)
    }

    fn temperatures(&self, _: &Schedule) -> [f64; 2] {
        let Shop { terms, modes, unit, .. } = &*self.shop;
        let weight =
            terms.iter().map(|term| term.0.abs() as f64).sum::<f64>() / terms.len().max(1) as f64;
        let costs = modes
            .windows(2)
            .filter(|pair| pair[0].task == pair[1].task)
            .map(|pair| pair[0].cost.abs_diff(pair[1].cost) as f64);
        let step = (weight * unit + costs.sum::<f64>() / modes.len() as f64).max(1.0);
        let hot = if self.shop.wants_makespan() { tuning::HOT_MAKESPAN } else { tuning::HOT_LISTS };
        [hot, tuning::COLD_LISTS].map(|part| part * step)
    }

    fn ticks(&self) -> Ticks {
        self.timelines.ticks
    }
}
