//! Large-neighbourhood search: keep most of a good solution, and search the rest for a short while.
//!
//! When it has long found nothing better, it accepts slightly worse solutions, as annealing does. If that does
//! not help, it goes on an excursion: it changes much of the solution at any cost, and descends from there.

mod arms;
mod kinds;
mod peaks;

use self::arms::{Arms, Ending};
pub(super) use self::kinds::Network;
use self::kinds::{Choice, Kind};
use self::peaks::Ceiling;
use super::incumbent::Incumbent;
use crate::base::{Random, Stats, Stopped, Ticks, Turn, Worker};
use crate::cp::{Branching, Policy, Purpose, Solver, Stop, Strategy};
use crate::encode::flat::Flat;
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
    /// Whether any solution starts an excursion.
    is_leaving: bool,
}

pub(super) struct Neighbourhoods<'a> {
    incumbent: &'a Incumbent<'a>,
    network: &'a Network,
    solver: Solver,
    /// Until the first excursion, for which it needs a solver that has not been told of any solution.
    flat: Option<&'a Flat>,
    random: Random,
    arms: Arms,
    /// The solution that is being varied, its cost, and the terms that make that more than the least.
    values: Vec<i64>,
    cost: i64,
    excesses: Vec<(f64, VarId)>,
    ceilings: [Vec<Ceiling>; 2],
    /// The best cost that it knows of, and the neighbourhoods that had been tried when that was found.
    record: (i64, u64),
    /// The same within an excursion. Otherwise it is the record.
    best: (i64, u64),
    is_away: bool,
    is_roaming: bool,
    /// The neighbourhoods that had been tried when it last left or came back, and when it may next leave.
    since: u64,
    departure: u64,
    excursions: u64,
    /// The usual size of an improvement.
    gain: f64,
    open: Option<Open>,
    tried: u64,
}

fn prepared(mut solver: Solver, seed: u64) -> Solver {
    solver.set_strategy(Strategy { seed, ..Strategy::default() });
    solver.set_restarts(Policy::Scheduled(Restart::Never));
    solver
}

impl<'a> Neighbourhoods<'a> {
    pub(super) fn new(
        solver: Solver,
        flat: &'a Flat,
        network: &'a Network,
        seed: u64,
        incumbent: &'a Incumbent<'a>,
    ) -> Self {
        let part = |pool: &Vec<VarId>| (20.0 / pool.len() as f64).clamp(0.03, 0.3);
        Self {
            incumbent,
            network,
            solver: prepared(solver, seed),
            flat: Some(flat),
            random: Random::new(seed),
            arms: Arms::new(network.pools.iter().flat_map(|pool| Kind::ALL.map(|_| part(pool)))),
            values: Vec::new(),
            cost: i64::MAX,
            excesses: Vec::new(),
            ceilings: Default::default(),
            record: (i64::MAX, 0),
            best: (i64::MAX, 0),
            is_away: false,
            is_roaming: false,
            since: 0,
            departure: 0,
            excursions: 0,
            gain: 0.0,
            open: None,
            tried: 0,
        }
    }

    /// For where another stays with the best solution: it makes one quick excursion after another.
    pub(super) fn roaming(self) -> Self {
        Self { is_roaming: true, ..self }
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
        if cost < self.record.0 {
            (self.record, self.best, self.is_away) =
                ((cost, self.tried), (cost, self.tried), false);
        }
    }

    /// Takes the race's best solution as the one to vary, if it costs less than this.
    fn follow(&mut self, cost: i64) -> Result<(), Stopped> {
        if let Some((cost, best)) = self.incumbent.better_than(cost) {
            let values = best.values().map_or(Vec::new(), |(_, values)| values.to_vec());
            self.solver.lean_towards(values.iter().copied().enumerate(), &self.incumbent.budget)?;
            self.move_to(values, cost);
            self.open = None;
        }
        Ok(())
    }

    /// Ends an excursion that has stalled, and says whether it is time for the next.
    fn travel(&mut self) -> Result<bool, Stopped> {
        let descent = self.best.1.saturating_sub(self.since);
        if self.tried < self.best.1 + tuning::DESCENT_PATIENCE + descent / 2 {
            return Ok(false);
        } else if self.is_away {
            // It stays at home for as long as it was away.
            self.departure = self.tried + (self.tried - self.since);
            (self.best, self.since, self.is_away) = (self.record, self.tried, false);
            return self.follow(i64::MAX).map(|()| false);
        } else if self.tried < self.departure && !self.is_roaming {
            return Ok(false);
        }
        if let Some(flat) = self.flat.take() {
            let mut solver = Solver::new(flat, Purpose::Search, &self.incumbent.budget)?;
            solver.engine.charge(self.solver.ticks());
            self.solver = prepared(solver, self.random.bits());
            self.follow(i64::MAX)?;
        }
        Ok(true)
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
        let is_leaving = self.travel()?;
        let (Incumbent { problem, budget, .. }, start) = (self.incumbent, self.solver.ticks());
        let lowered = Ceiling::one_of(&self.ceilings[1], &mut self.random)
            .filter(|_| !is_leaving && self.random.fraction() < tuning::LEVELLING);
        let (target, network) = (
            if is_leaving {
                i64::MAX
            } else if lowered.is_some() {
                self.cost
            } else {
                self.target()
            },
            self.network,
        );
        let kept = if target == self.cost { &self.ceilings[0][..] } else { &[] };
        let ((arm, part), random) = (self.arms.pull(&mut self.random), &mut self.random);
        let part = if is_leaving { part + (1.0 - part) * random.fraction() } else { part };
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
                && solver
                    .problem
                    .cost
                    .filter(|_| !is_leaving)
                    .is_none_or(|cost| solver.impose(cost.at_most(target)))
                && kept.iter().chain(&lowered).all(|ceiling| ceiling.impose(solver))
        });
        let least =
            if self.is_roaming { tuning::ROAMING_FAILURES } else { tuning::NEIGHBOURHOOD_FAILURES };
        let patience = least + (self.tried - self.best.1) / tuning::TRIES_PER_FAILURE;
        let patience = if is_leaving { tuning::LEAVING_PATIENCE * patience } else { patience };
        self.open = Some(Open {
            arm,
            start,
            last_failure: solver.counts.failures + patience,
            is_levelling: lowered.is_some(),
            is_leaving,
        });
        self.tried += 1;
        if !is_open {
            self.end(Ending::Exhausted);
        }
        Ok(())
    }

    fn end(&mut self, ending: Ending) {
        if let Some(Open { arm, start, .. }) = self.open.take().filter(|open| !open.is_leaving) {
            self.arms.note(arm, ending, self.solver.ticks() - start);
        }
    }

    /// Says whether it found a solution better than all before, or is on its way to one.
    fn step(&mut self) -> Result<bool, Stopped> {
        let incumbent = self.incumbent;
        self.follow(self.record.0)?;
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
                if open.is_leaving {
                    (self.best.0, self.since, self.is_away) = (i64::MAX, self.tried, true);
                    self.excursions += 1;
                }
                self.move_to(values, cost);
                if cost < incumbent.cost() {
                    self.solver.engine.charge(incumbent.checking_time());
                    return Ok(incumbent.offer(self.values.clone(), NAME).is_some());
                }
                return Ok(open.is_levelling
                    && cost == self.record.0
                    && self.tried < 2 * self.record.1 + tuning::STALL as u64);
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
        stats.add("excursions", self.excursions);
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::encode::flat::Wanted;
    use crate::{Csp, Options};

    /// The search begins at the optimum, with a solver that would accept nothing worse.
    #[test]
    fn excursions_leave_the_best_solution_and_come_back() {
        let csp: Csp =
            "var x[1..8] in 1..8\nall_different(x)\nminimize sum(i * x[i] for i in 1..8)"
                .parse()
                .unwrap();
        let problem = Arc::new(csp.problem().unwrap().clone());
        let [settled, roaming] = [false, true].map(|is_roaming| {
            let incumbent = Incumbent::new(&problem, true, &Options::default());
            let (wanted, budget) = (Wanted { cost: true, simple: false }, &incumbent.budget);
            let flat = Flat::of(&problem, wanted, budget).unwrap();
            let (network, mut solver) = (
                Network::new(&problem, &flat),
                Solver::new(&flat, Purpose::Search, budget).unwrap(),
            );
            assert_eq!(incumbent.offer((1..=8).rev().collect(), NAME), Some(120));
            solver.require_cost_below(121);
            let search = Neighbourhoods::new(solver, &flat, &network, 1, &incumbent);
            let (mut search, mut worst, mut returns) =
                (Neighbourhoods { is_roaming, ..search }, 0, 0);
            while search.tried < 2500 {
                let was_away = search.is_away;
                assert_eq!(search.step(), Ok(false));
                worst = search.cost.max(worst);
                if was_away && !search.is_away {
                    assert_eq!(search.cost, 120);
                    returns += 1;
                }
            }
            assert!(worst > 140, "it got no further than {worst}");
            returns
        });
        assert!(settled >= 2 && roaming > settled, "{settled} and {roaming} returns");
    }
}
