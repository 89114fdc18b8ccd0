//! Tabu search for the makespan of a shop in which a task takes one machine.
//!
//! A move takes a task of a longest path to an end of its block, an end into the block (Zhang and others 2007),
//! or the task to another machine (Mastrolilli and Gambardella 2000). Its effect is estimated from heads and tails.

use std::sync::Arc;

use super::{Lists, Schedule, Shop};
use crate::base::{Random, Ticks};
use crate::plans::annealing::{Score, Space};
use crate::plans::{Proposal, tuning};
use crate::problem::model::VarId;

const NONE: usize = usize::MAX;
const MEMORY: usize = 1 << 16;

#[derive(Clone, Copy, Default)]
struct Node {
    mode: usize,
    machine: usize,
    seat: usize,
    /// Its place on the machine, and its neighbours there.
    place: usize,
    before: usize,
    after: usize,
    /// The longest paths to its start and from there to the end; and the same without its machine.
    head: i64,
    tail: i64,
    ready: i64,
    rest: i64,
    waiting: usize,
}

/// A task goes to a place, counted without it, on the machine of a mode.
#[derive(Clone, Copy)]
struct Move {
    task: usize,
    mode: usize,
    place: usize,
}

pub(in crate::plans) struct Tabu {
    shop: Arc<Shop>,
    nodes: Vec<Node>,
    lines: Vec<Vec<usize>>,
    order: Vec<usize>,
    makespan: i64,
    /// Until when an order of two tasks, by its hash, and each mode may not be brought back.
    orders: Vec<u64>,
    modes: Vec<u64>,
    steps: u64,
    /// The best of this run, and when it was found; and the plan that was last handed out.
    best: (Schedule, u64),
    given: Schedule,
    heads: Vec<i64>,
    ticks: Ticks,
}

fn slot(first: usize, second: usize) -> usize {
    (first.wrapping_mul(0x9E37_79B9) >> 7).wrapping_add(second) % MEMORY
}

impl Tabu {
    pub(in crate::plans) fn new(shop: Arc<Shop>) -> Option<Self> {
        let is_plain = shop
            .modes
            .iter()
            .all(|mode| mode.usages.is_empty() && mode.seats.len() <= 1 && mode.cost == 0);
        (is_plain && shop.wants_makespan() && shop.modes.iter().all(|mode| mode.calendar.is_none()))
            .then(|| Self {
                nodes: vec![Node::default(); shop.tasks.len()],
                lines: vec![Vec::new(); shop.machines.len()],
                order: Vec::new(),
                makespan: 0,
                orders: vec![0; MEMORY],
                modes: vec![0; shop.modes.len()],
                steps: 0,
                best: Default::default(),
                given: Schedule::default(),
                heads: Vec::new(),
                ticks: 0,
                shop,
            })
    }

    fn set_mode(&mut self, task: usize, mode: usize) {
        let (machine, seat) = self.shop.modes[mode].seats.first().copied().unwrap_or((NONE, 0));
        self.nodes[task] =
            Node { mode, machine, seat, before: NONE, after: NONE, ..self.nodes[task] };
    }

    fn link(&mut self, machine: usize) {
        let line = self.lines.get(machine).map_or(&[][..], Vec::as_slice);
        for (place, &task) in line.iter().enumerate() {
            let [before, after] = [place.wrapping_sub(1), place + 1]
                .map(|place| line.get(place).copied().unwrap_or(NONE));
            self.nodes[task] = Node { place, before, after, ..self.nodes[task] };
        }
    }

    fn load(&mut self, schedule: &Schedule) {
        self.lines.iter_mut().for_each(Vec::clear);
        for &task in &schedule.list {
            self.set_mode(task, schedule.modes[task]);
            self.lines
                .get_mut(self.nodes[task].machine)
                .into_iter()
                .for_each(|line| line.push(task));
        }
        (0..self.lines.len()).for_each(|machine| self.link(machine));
        self.measure();
    }

    fn schedule(&self) -> Schedule {
        let (modes, starts) = self.nodes.iter().map(|node| (node.mode, node.head)).unzip();
        let mut schedule =
            Schedule { list: self.order.clone(), modes, starts, score: Score::default() };
        self.shop.rate(&mut schedule);
        schedule
    }

    #[inline]
    fn gap(&self, first: usize, second: usize) -> i64 {
        let node = &self.nodes[first];
        self.shop.machines[node.machine].gap(node.seat, self.nodes[second].seat)
    }

    /// The longest path from a task's start in this mode that does not go on along its machine.
    #[inline]
    fn rest(&self, task: usize, mode: usize) -> i64 {
        let mode = &self.shop.modes[mode];
        let links = self.shop.tasks[task]
            .successors
            .iter()
            .zip(&mode.gaps)
            .map(|(&next, gap)| gap + self.nodes[next].tail);
        links.fold(mode.lags.first().map_or(0, |lag| lag.1), i64::max)
    }

    /// Works out heads and tails, and says whether there is no cycle.
    fn measure(&mut self) -> bool {
        let (shop, mut order) = (self.shop.clone(), std::mem::take(&mut self.order));
        order.clear();
        for (task, node) in self.nodes.iter_mut().enumerate() {
            node.waiting = shop.tasks[task].predecessors.len() + usize::from(node.before != NONE);
            node.ready = shop.modes[node.mode].window.0;
            order.extend((node.waiting == 0).then_some(task));
        }
        let mut next = 0;
        while let Some(&task) = order.get(next) {
            let Node { mode, before, after, ready, .. } = self.nodes[task];
            let head = if before == NONE {
                ready
            } else {
                ready.max(self.nodes[before].head + self.gap(before, task))
            };
            (self.nodes[task].head, next) = (head, next + 1);
            let mut release = |other: usize, ready: i64| {
                let node = &mut self.nodes[other];
                (node.ready, node.waiting) = (node.ready.max(ready), node.waiting - 1);
                if node.waiting == 0 {
                    order.push(other);
                }
            };
            shop.tasks[task]
                .successors
                .iter()
                .zip(&shop.modes[mode].gaps)
                .for_each(|(&other, gap)| release(other, head + gap));
            if after != NONE {
                release(after, i64::MIN);
            }
        }
        self.makespan = 0;
        for &task in order.iter().rev() {
            let Node { mode, after, head, .. } = self.nodes[task];
            let rest = self.rest(task, mode);
            let tail = if after == NONE {
                rest
            } else {
                rest.max(self.gap(task, after) + self.nodes[after].tail)
            };
            (self.nodes[task].rest, self.nodes[task].tail, self.makespan) =
                (rest, tail, self.makespan.max(head + tail));
        }
        (self.ticks, self.order) = (self.ticks + 28 * self.nodes.len() as Ticks, order);
        self.order.len() == self.nodes.len()
    }

    /// A longest path, from its end.
    fn critical_path(&self, random: &mut Random) -> Vec<usize> {
        let is_last = |&task: &usize| {
            let Node { head, mode, .. } = self.nodes[task];
            head + self.shop.modes[mode].lags.first().map_or(0, |lag| lag.1) == self.makespan
        };
        let first = random.below(self.nodes.len());
        let earlier = |&task: &usize| {
            let node = &self.nodes[task];
            let is_tight = |&&(other, place): &&(usize, usize)| {
                self.nodes[other].head + self.shop.modes[self.nodes[other].mode].gaps[place]
                    == node.head
            };
            let by_job =
                self.shop.tasks[task].predecessors.iter().find(is_tight).map(|other| other.0);
            let by_machine = Some(node.before).filter(|&other| {
                other != NONE && self.nodes[other].head + self.gap(other, task) == node.head
            });
            if by_job.is_some() && by_machine.is_some() && random.coin() {
                by_job
            } else {
                by_machine.or(by_job)
            }
        };
        let last = (first..self.nodes.len()).chain(0..first).find(is_last);
        std::iter::successors(last, earlier).take(self.nodes.len()).collect()
    }

    /// The estimate for a move along a machine, and whether it is tabu; `None` if it might close a cycle.
    fn estimate(&mut self, machine: usize, from: usize, to: usize) -> Option<(i64, bool)> {
        let mut heads = std::mem::take(&mut self.heads);
        let (line, nodes) = (&self.lines[machine], &self.nodes);
        let (task, low, high) = (line[from], from.min(to), from.max(to));
        let (own, far) = (&self.shop.tasks[task], &nodes[line[to]]);
        let passes = |other: usize| {
            nodes[other].machine == machine && (low..=high).contains(&nodes[other].place)
        };
        let is_safe = match from < to {
            true => own.successors.iter().all(|&next| {
                !passes(next) && (nodes[next].tail <= far.tail || nodes[next].head >= far.head)
            }),
            false => own.predecessors.iter().all(|&(other, _)| {
                !passes(other) && (nodes[other].head <= far.head || nodes[other].tail >= far.tail)
            }),
        };
        let at = |place: usize| {
            if place == to {
                task
            } else if from < to {
                line[place + 1]
            } else {
                line[place - 1]
            }
        };
        let (mut last, mut head) =
            line.get(low.wrapping_sub(1)).map_or((NONE, 0), |&task| (task, nodes[task].head));
        heads.clear();
        for task in (low..=high).map(at).filter(|_| is_safe) {
            head = if last == NONE {
                nodes[task].ready
            } else {
                nodes[task].ready.max(head + self.gap(last, task))
            };
            heads.push(head);
            last = task;
        }
        let (mut next, mut tail) =
            line.get(high + 1).map_or((NONE, 0), |&task| (task, nodes[task].tail));
        let (mut longest, mut is_tabu) = (0, false);
        for (other, head) in (low..=high).rev().map(at).zip(heads.iter().rev()) {
            tail = if next == NONE {
                nodes[other].rest
            } else {
                nodes[other].rest.max(self.gap(other, next) + tail)
            };
            (longest, next) = (longest.max(head + tail), other);
            is_tabu |= other != task
                && self.orders[if from < to { slot(other, task) } else { slot(task, other) }]
                    > self.steps;
        }
        (self.ticks, self.heads) = (self.ticks + 20 + 10 * heads.len() as Ticks, heads);
        is_safe.then_some((longest, is_tabu))
    }

    /// The best place for a task in another mode, with the longest path through it.
    fn reassignment(&mut self, task: usize, mode: usize) -> Option<(i64, usize)> {
        let (shop, nodes) = (&*self.shop, &self.nodes);
        let (ready, rest) =
            (nodes[task].ready.max(shop.modes[mode].window.0), self.rest(task, mode));
        let Some(&(machine, seat)) = shop.modes[mode].seats.first() else {
            return Some((ready + rest, 0));
        };
        let (line, machine) = (
            Some(&self.lines[machine]).filter(|_| machine != nodes[task].machine)?,
            &shop.machines[machine],
        );
        let length = machine.gap(seat, seat);
        // What might lead to the task stays before it, and what might follow from it after.
        let may_lead = |other: &Node| {
            other.head + machine.gap(other.seat, other.seat) <= nodes[task].ready
                && other.tail > nodes[task].rest
        };
        let may_follow =
            |other: &Node| other.tail + length <= rest && other.head > nodes[task].ready;
        let first = line.partition_point(|&other| may_lead(&nodes[other]));
        let last = line.partition_point(|&other| !may_follow(&nodes[other]));
        let through = |place: usize| {
            let [before, after] = [place.wrapping_sub(1), place]
                .map(|place| line.get(place).map(|&other| &nodes[other]));
            let head =
                before.map_or(ready, |other| ready.max(other.head + machine.gap(other.seat, seat)));
            (
                head + after
                    .map_or(rest, |other| rest.max(machine.gap(seat, other.seat) + other.tail)),
                place,
            )
        };
        self.ticks += 60 + 8 * last.saturating_sub(first) as Ticks;
        (first..=last).map(through).min()
    }

    fn choose(&mut self, is_random: bool, random: &mut Random) -> Option<Move> {
        let (path, record) =
            (self.critical_path(random), self.best.0.score.cost / self.shop.terms[0].0);
        let mut best: Option<((bool, i64, u64), Move)> = None;
        let mut offer = |estimate: i64, is_tabu: bool, step: Move| {
            let is_barred = is_tabu && estimate >= record;
            let rank =
                (is_barred, if is_barred || is_random { 0 } else { estimate }, random.bits());
            best = best.filter(|best| best.0 < rank).or(Some((rank, step)));
        };
        let blocks: Vec<&[usize]> =
            path.chunk_by(|&later, &earlier| self.nodes[later].before == earlier).collect();
        for block in blocks {
            let Node { machine, place: high, .. } = self.nodes[block[0]];
            let low = high + 1 - block.len().min(high + 1);
            let inner = (low + 1..high)
                .flat_map(|place| [(place, low), (place, high), (low, place), (high, place)]);
            for (from, to) in inner
                .chain([(low, high), (high, low)])
                .filter(|&(from, to)| from != to && from != to + 1)
            {
                if let Some((estimate, is_tabu)) = self.estimate(machine, from, to) {
                    let task = self.lines[machine][from];
                    offer(estimate, is_tabu, Move { task, mode: self.nodes[task].mode, place: to });
                }
            }
            for &task in block {
                for mode in self.shop.tasks[task].modes.clone() {
                    if mode != self.nodes[task].mode
                        && let Some((estimate, place)) = self.reassignment(task, mode)
                    {
                        offer(estimate, self.modes[mode] > self.steps, Move { task, mode, place });
                    }
                }
            }
        }
        self.ticks += 300 + 40 * path.len() as Ticks;
        Some(best?.1)
    }

    /// Gives the move that undoes it.
    fn apply(&mut self, Move { task, mode, place }: Move) -> Move {
        let old = self.nodes[task];
        self.lines.get_mut(old.machine).map(|line| line.remove(old.place));
        self.set_mode(task, mode);
        let machine = self.nodes[task].machine;
        self.lines.get_mut(machine).into_iter().for_each(|line| line.insert(place, task));
        [old.machine, machine].into_iter().for_each(|machine| self.link(machine));
        Move { task, mode: old.mode, place: old.place }
    }

    fn step(&mut self, is_random: bool, random: &mut Random) {
        (self.steps, self.ticks) = (self.steps + 1, self.ticks + 100);
        let is_acyclic = self.order.len() == self.nodes.len();
        let Some(step) = is_acyclic.then(|| self.choose(is_random, random)).flatten() else {
            return;
        };
        let (back, until) = (
            self.apply(step),
            self.steps + tuning::TENURE + random.below(tuning::TENURE_SPREAD) as u64,
        );
        if step.mode != back.mode {
            self.modes[back.mode] = until + tuning::MODE_TENURE;
        } else if let Some(line) = self.lines.get(self.nodes[step.task].machine) {
            for &other in &line[step.place.min(back.place)..=step.place.max(back.place)] {
                self.orders[if back.place < step.place {
                    slot(step.task, other)
                } else {
                    slot(other, step.task)
                }] = until;
            }
        }
        if !self.measure() {
            self.modes[step.mode] = until;
            self.apply(back);
            self.measure();
        }
    }
}

impl Space for Tabu {
    type Plan = Schedule;
    const NAME: &'static str = "tabu search";

    fn first(&mut self, penalty: f64, random: &mut Random) -> Schedule {
        Lists::new(self.shop.clone()).first(penalty, random)
    }

    fn read(&mut self, value: &dyn Fn(VarId) -> i64) -> Schedule {
        self.shop.read(value)
    }

    /// Goes on with its run, unless it is given another plan, and gives the best of the run.
    fn vary(&mut self, schedule: &mut Schedule, _: f64, random: &mut Random) {
        let is_stalled = self.steps > self.best.1 + tuning::TABU_PATIENCE;
        if *schedule != self.given || is_stalled {
            self.load(schedule);
            self.best = (schedule.clone(), self.steps);
            (0..random.below(tuning::KICK)).for_each(|_| self.step(true, random));
        }
        for _ in 0..tuning::TABU_STEPS {
            self.step(false, random);
            let cost = self.makespan.saturating_mul(self.shop.terms[0].0);
            if cost < self.best.0.score.cost
                || cost == self.best.0.score.cost && random.below(4) == 0
            {
                let new = self.schedule();
                if new.score.excess <= self.best.0.score.excess {
                    let when = if new.score.cost < self.best.0.score.cost {
                        self.steps
                    } else {
                        self.best.1
                    };
                    self.best = (new, when);
                }
            }
        }
        schedule.clone_from(&self.best.0);
        self.given.clone_from(schedule);
    }

    fn score(&self, schedule: &Schedule) -> Score {
        schedule.score
    }

    fn propose(&self, schedule: &Schedule) -> Proposal {
        self.shop.propose(schedule)
    }

    fn temperatures(&self, _: &Schedule) -> [f64; 2] {
        [1.0, 0.5]
    }

    fn ticks(&self) -> Ticks {
        self.ticks
    }
}
