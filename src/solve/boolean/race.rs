//! Races the engines that search, on a formula that nothing quicker has decided.
//!
//! Each thread has varisat, or other workers, or both. Those take their turns inside varisat, paced by
//! the bytes of its proof, so a race on one thread runs the same way every time.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::Options;
use crate::base::{Budget, Stopped, Ticks, Turn, Worker, in_parallel};
use crate::problem::cnf::{Assignment, Cnf, Renumbering};
use crate::problem::rank3::Constraint;
use crate::sat::eliminate::eliminate;
use crate::sat::formula::Formula;
use crate::sat::lookahead::Lookahead;
use crate::sat::proof::Proof;
use crate::sat::simulate::Simulation;
use crate::sat::walk::Walk;
use crate::sat::{Finding, cdcl, tuning};
use crate::solve::scheduler::Scheduler;

pub(super) struct Finish {
    pub(super) engine: &'static str,
    pub(super) solution: Option<Assignment>,
    pub(super) eliminated: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Host {
    /// varisat after variable elimination. It alone writes the proof.
    Eliminating,
    Plain,
    /// The workers have the thread to themselves.
    Nobody,
}

/// A thread's host, and the time that each worker gets for each unit of the host's.
#[derive(Clone, Copy)]
struct Team {
    host: Host,
    walk: f64,
    lookahead: f64,
    simulation: f64,
}

/// Local search and look-ahead win on formulas without gates or implications, and clause learning elsewhere.
fn teams(formula: &Formula, threads: usize) -> Vec<Team> {
    let has_structure = |c: &&Constraint| {
        c.variables().len() < 3
            || c.positions().iter().any(|&position| c.relation().determines(position))
    };
    let is_plain = 10 * formula.constraints.iter().filter(has_structure).count() < formula.len();
    let team = |host, walk, lookahead, simulation| Team { host, walk, lookahead, simulation };
    match (threads, is_plain) {
        (1, true) => vec![team(Host::Eliminating, 4.0, 4.0, 1.0)],
        (1, false) => vec![team(Host::Eliminating, 0.15, 0.0, 1.0)],
        (_, false) => {
            vec![team(Host::Eliminating, 0.0, 0.0, 0.0), team(Host::Plain, 0.3, 0.0, 4.0)]
        }
        (_, true) => {
            let mut teams =
                vec![team(Host::Nobody, 1.0, 0.0, 0.0); threads.min(tuning::MOST_WALKS)];
            teams[0] = team(Host::Eliminating, 0.0, 8.0, 1.0);
            teams
        }
    }
}

struct Race<'a> {
    formula: &'a Formula,
    cnf: Cnf,
    /// Cancelled when the race is over.
    budget: Budget,
    seed: u64,
    needs_proof: bool,
    /// The bytes of proof after which a host gives up.
    effort: u64,
    is_refuted: AtomicBool,
    finish: OnceLock<Finish>,
}

/// `None` if `effort` was not enough. The formula must be simplified.
pub(super) fn race(
    formula: &Formula,
    effort: u64,
    options: &Options,
    proof: &mut Proof,
) -> Result<Option<Finish>, Stopped> {
    options.budget.check()?;
    let race = Race {
        formula,
        cnf: formula.to_cnf(proof),
        budget: options.budget.child(),
        seed: options.seed,
        needs_proof: proof.is_wanted(),
        effort,
        is_refuted: false.into(),
        finish: OnceLock::new(),
    };
    let teams = teams(formula, options.thread_count());
    let lead = || {
        let _ = race.run(teams[0], 0, proof);
        race.budget.cancel();
    };
    in_parallel(teams.len(), lead, |number| {
        _ = race.run(teams[number], number, &mut Proof::none())
    });
    match race.finish.into_inner() {
        None => options.budget.check().map(|()| None),
        finish => Ok(finish),
    }
}

/// varisat alone, with its proof. `pause` is told of each stretch of work, in bytes.
pub(super) fn varisat(
    cnf: &Cnf,
    proof: &mut Proof,
    budget: &Budget,
    mut pause: impl FnMut(usize) -> Result<(), Stopped>,
) -> Result<Option<Assignment>, Stopped> {
    let used = cnf.literals().iter().map(|lit| lit.var());
    let renumbering =
        if proof.is_wanted() { Renumbering::of(used) } else { Renumbering::default() };
    proof.within(renumbering.originals(), |proof| {
        let monitor = |bytes: &[u8]| {
            proof.append(bytes);
            pause(bytes.len())
        };
        cdcl::solve_monitored(cnf, budget, Box::new(monitor))
    })
}

impl Race<'_> {
    fn end(&self, engine: &'static str, solution: Option<Assignment>, eliminated: usize) {
        let _ = self.finish.set(Finish { engine, solution, eliminated });
        self.budget.cancel();
    }

    /// A worker whose findings end the race. A refutation that lacks its proof only sets `is_refuted`,
    /// since varisat should then have all the time.
    fn worker(&self, name: &'static str, mut search: impl FnMut(Ticks) -> Finding) -> impl Worker {
        move |ticks| {
            if self.is_refuted.load(Relaxed) {
                return Turn::Done;
            }
            match search(ticks) {
                Finding::Unfinished => return Turn::Worked(ticks),
                Finding::Solved(solution) => self.end(name, Some(solution), 0),
                Finding::Refuted if self.needs_proof => self.is_refuted.store(true, Relaxed),
                Finding::Refuted => self.end(name, None, 0),
            }
            Turn::Done
        }
    }

    /// Returns when the race is over, or when this thread can add nothing to it.
    fn run(&self, team: Team, number: usize, proof: &mut Proof) -> Result<(), Stopped> {
        let (mut scheduler, mut shares) = (Scheduler::new(&self.budget), 0.0);
        if team.lookahead > 0.0
            && !self.needs_proof
            && let Some(mut lookahead) = Lookahead::new(&self.cnf)
        {
            scheduler
                .add(self.worker(Lookahead::NAME, move |t| lookahead.search(t)), team.lookahead);
            shares += team.lookahead;
        }
        self.budget.check()?;
        if team.walk > 0.0 {
            let mut walk =
                Walk::new(&self.cnf, self.seed.wrapping_add(self.effort ^ number as u64));
            scheduler.add(self.worker(Walk::NAME, move |t| walk.search(t)), team.walk);
            shares += team.walk;
        }
        self.budget.check()?;
        if team.simulation > 0.0
            && let Some(mut circuit) =
                Simulation::new(self.formula).filter(|s| s.cost < tuning::RACED_SIMULATION)
        {
            scheduler
                .add(self.worker(Simulation::NAME, move |t| circuit.search(t)), team.simulation);
            shares += team.simulation;
        }
        // The workers start with as long as it takes to load varisat.
        scheduler.run_for((shares * 100.0 * self.cnf.literals().len() as f64) as Ticks)?;
        let mut spent = 0;
        let mut pause = |bytes: usize| {
            spent += bytes as u64;
            if spent > self.effort || team.host == Host::Nobody && scheduler.is_idle() {
                return Err(Stopped);
            }
            scheduler.run_for((shares * bytes as f64 * tuning::TICKS_PER_PROOF_BYTE) as Ticks)
        };
        match team.host {
            Host::Nobody => loop {
                pause(1 << 12)?;
            },
            Host::Plain => match varisat(&self.cnf, proof, &self.budget, pause)? {
                None if self.needs_proof => {}
                solution => self.end("varisat", solution, 0),
            },
            Host::Eliminating => {
                let rest = eliminate(&self.cnf, proof, &self.budget)?;
                let mut solution = varisat(&rest.cnf, proof, &self.budget, pause)?;
                solution.iter_mut().for_each(|solution| rest.extend(solution));
                self.end("varisat", solution, rest.variables);
            }
        }
        Ok(())
    }
}
