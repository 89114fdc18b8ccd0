//! Large-neighbourhood search: keep most of a good solution, and search the rest for a short while.
//!
//! When it has long found nothing better, it accepts slightly worse solutions, as annealing does.

mod arms;
mod kinds;
mod peaks;

use self::arms::{Arms, Ending};
pub(super) use self::kinds::Network;
use self::kinds::{Choice, Kind};
use self::peaks::Ceiling;
use super::incumbent::Incumbent;
use crate::base::{Random, Stats, Stopped, Ticks, Turn, Worker};
use crate::cp::{Branching, Policy, Solver, Stop, Strategy};
use crate::problem::model::{Restart, VarId};
use crate::solve::tuning;

const NAME: &str = "large-neighbourhood search";

/// The neighbourhood that is being searched.
#[derive(Clone, Copy)]
struct Open {
    arm: usize,
    start: Ticks,
    last_failure: u64,
    /// Whether any solution takes an operand off its peak.
    is_levelling: bool,
}

pub(super) struct Neighbourhoods<'a> {
    incumbent: &'a Incumbent<'a>,
    network: &'a Network,
    solver: Solver,
    random: Random,
    arms: Arms,
    /// The solution that is being varied, its cost, and the terms that make that more than the least.
    values: Vec<i64>,
    cost: i64,
    excesses: Vec<(f64, VarId)>,
    ceilings: [Vec<Ceiling>; 2],
    /// The best cost that it knows of, and the neighbourhoods that had been tried when that was found.
    best: (i64, u64),
    /// The usual size of an improvement.
    gain: f64,
    open: Option<Open>,
    tried: u64,
}

impl<'a> Neighbourhoods<'a> {
    pub(super) fn new(
        mut solver: Solver,
        network: &'a Network,
        seed: u64,
        incumbent: &'a Incumbent<'a>,
    ) -> Self {
        solver.set_strategy(Strategy { seed, ..Strategy::default() });
        solver.set_restarts(Policy::Scheduled(Restart::Never));
        let part = |pool: &Vec<VarId>| (20.0 / pool.len() as f64).clamp(0.03, 0.3);
        Self {
            incumbent,
            network,
            solver,
            random: Random::new(seed),
            arms: Arms::new(network.pools.iter().flat_map(|pool| Kind::ALL.map(|_| part(pool)))),
            values: Vec::new(),
            cost: i64::MAX,
            excesses: Vec::new(),
            ceilings: Default::default(),
            best: (i64::MAX, 0),
            gain: 0.0,
            open: None,
            tried: 0,
        }
    }

    /// Takes the solution that the solver leans towards as the one to vary.
    fn move_to(&mut self, values: Vec<i64>, cost: i64) {
        (self.values, self.cost) = (values, cost);
        self.solver.release();
        let (solver, mut sum) = (&self.solver, 0.0);
        let excess = |&(weight, var): &(i64, VarId)| {
            let (low, high) = solver.variable(var).bounds(solver.store());
            let distance = solver.guided_value(var)? - if weight > 0 { low } else { high };
            sum += (weight as f64 * distance as f64).max(0.0);
            (distance != 0).then_some((sum, var))
        };
        self.excesses = self.network.cost_terms.iter().filter_map(excess).collect();
        self.ceilings = peaks::ceilings(&self.network.peaks, solver);
        if cost < self.best.0 {
            let gain = self.best.0.abs_diff(cost) as f64;
            self.gain = if self.best.0 == i64::MAX {
                0.0
            } else if self.gain == 0.0 {
                gain
            } else {
                self.gain.powf(0.7) * gain.powf(0.3)
            };
            self.best = (cost, self.tried);
        }
    }

    /// The most that the next solution may cost.
    fn target(&mut self) -> i64 {
        if self.random.fraction() >= tuning::SIDEWAYS {
            return self.cost - 1;
        }
        let is_stalled =
            (self.tried - self.best.1) as f64 > tuning::STALL + 0.1 * self.tried as f64;
        let heat = if is_stalled { tuning::HEAT * self.gain.max(1.0) } else { 0.0 };
        let slack = (-heat * self.random.fraction().ln()) as i64;
        self.cost
            .saturating_add(slack)
            .min(self.best.0.saturating_add((tuning::DRIFT * heat) as i64))
            .max(self.cost)
    }

    fn begin(&mut self) -> Result<(), Stopped> {
        let (Incumbent { problem, budget, .. }, start) = (self.incumbent, self.solver.ticks());
        let lowered = Ceiling::one_of(&self.ceilings[1], &mut self.random)
            .filter(|_| self.random.fraction() < tuning::LEVELLING);
        let (target, network) =
            (if lowered.is_some() { self.cost } else { self.target() }, self.network);
        let kept = if target == self.cost { &self.ceilings[0][..] } else { &[] };
        let ((arm, part), random) = (self.arms.pull(&mut self.random), &mut self.random);
        let (pool, kind) =
            (&network.pools[arm / Kind::ALL.len()], Kind::ALL[arm % Kind::ALL.len()]);
        let (size, mut is_free) =
            (2 + (part * pool.len() as f64) as usize, vec![false; network.variables()]);
        let (solver, values, excesses) = (&mut self.solver, &self.values, &self.excesses);
        let time = Choice { network, problem, pool, size, values, excesses, random }.make(
            kind,
            lowered.map(|it| it.var),
            &mut is_free,
        );
        solver.engine.charge(time + 10 * pool.len() as Ticks);
        // Without a better cost to reach, leaning towards the solution would only find it again.
        let is_sideways = target >= self.cost && lowered.is_none();
        solver.set_leaning(!is_sideways && random.coin(), is_sideways);
        solver.set_branching(if is_sideways || random.coin() {
            Branching::Variables
        } else {
            Branching::Activity
        });
        solver.release();
        solver.settle(budget)?;
        let is_open = solver.confine(budget, |solver| {
            pool.iter().all(|&var| is_free[var] || solver.fix(var, values[var]))
                && solver.problem.cost.is_none_or(|cost| solver.impose(cost.at_most(target)))
                && kept.iter().chain(&lowered).all(|ceiling| ceiling.impose(solver))
        });
        let patience =
            tuning::NEIGHBOURHOOD_FAILURES + (self.tried - self.best.1) / tuning::TRIES_PER_FAILURE;
        self.open = Some(Open {
            arm,
            start,
            last_failure: solver.counts.failures + patience,
            is_levelling: lowered.is_some(),
        });
        self.tried += 1;
        if !is_open {
            self.end(Ending::Exhausted);
        }
        Ok(())
    }

    fn end(&mut self, ending: Ending) {
        if let Some(Open { arm, start, .. }) = self.open.take() {
            self.arms.note(arm, ending, self.solver.ticks() - start);
        }
    }

    /// Says whether it found a solution better than all before, or is on its way to one.
    fn step(&mut self) -> Result<bool, Stopped> {
        let incumbent = self.incumbent;
        if let Some((cost, best)) = incumbent.better_than(self.best.0) {
            let values = best.values().map_or(Vec::new(), |(_, values)| values.to_vec());
            self.solver.lean_towards(values.iter().copied().enumerate(), &incumbent.budget)?;
            self.move_to(values, cost);
            self.open = None;
        }
        let Some(open) = self.open else { return self.begin().map(|()| false) };
        match self.solver.search(20_000) {
            Stop::Solved => {
                let (values, cost) =
                    (self.solver.solution(), self.solver.least_cost().unwrap_or(0));
                self.solver.adopt();
                self.end(if cost < self.cost || open.is_levelling {
                    Ending::Improved
                } else {
                    Ending::Moved
                });
                self.move_to(values, cost);
                if cost < incumbent.cost() {
                    self.solver.engine.charge(incumbent.checking_time());
                    return Ok(incumbent.offer(self.values.clone(), NAME).is_some());
                }
                return Ok(open.is_levelling
                    && cost == self.best.0
                    && self.tried < 2 * self.best.1 + tuning::STALL as u64);
            }
            Stop::Refuted => self.end(Ending::Exhausted),
            _ if self.solver.counts.failures > open.last_failure => self.end(Ending::GivenUp),
            _ => {}
        }
        Ok(false)
    }
}

impl Worker for Neighbourhoods<'_> {
    fn turn(&mut self, ticks: Ticks) -> Turn {
        if self.network.pools.is_empty() {
            return Turn::Done;
        } else if self.incumbent.cost() == i64::MAX {
            return Turn::Worked(ticks);
        }
        let (start, mut has_improved) = (self.solver.ticks(), false);
        while self.solver.ticks() < start + ticks && !self.incumbent.budget.is_spent() {
            has_improved |= self.step() == Ok(true);
        }
        (if has_improved { Turn::Improved } else { Turn::Worked })(self.solver.ticks() - start)
    }

    fn report(&self, stats: &mut Stats) {
        stats.add("neighbourhoods", self.tried);
    }
}
