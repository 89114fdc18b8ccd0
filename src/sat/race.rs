//! Races the engines that search, on a formula that nothing quicker has decided.
//!
//! A seat is one thread. Its racers take turns inside varisat, paced by the bytes of its proof, so a
//! race with one seat runs the same way every time.

use std::sync::OnceLock;

use super::eliminate::eliminate;
use super::formula::Formula;
use super::lookahead::Lookahead;
use super::proof::Proof;
use super::simulate::Simulation;
use super::walk::Walk;
use super::{Settings, cdcl};
use crate::base::{Budget, Stopped};
use crate::problem::cnf::{Assignment, Cnf, Renumbering};
use crate::problem::rank3::Constraint;

/// About how many nanoseconds varisat works for each byte of its proof.
const TICKS_PER_BYTE: f64 = 250.0;
/// The longest turn between two looks at the budget.
const SLICE: u64 = 200_000;
/// The most threads that are given a walk of their own.
const MOST_SEATS: usize = 8;

pub(super) enum Turn {
    Solved(Assignment),
    Refuted,
    Unfinished,
}

/// An engine that can pause.
pub(super) trait Racer {
    fn name(&self) -> &'static str;

    /// Works for about this many nanoseconds, by its own count of steps.
    fn turn(&mut self, ticks: u64) -> Turn;
}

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
    /// The racers have the thread to themselves.
    Nobody,
}

/// A thread's host, and the time that each racer gets for each unit of the host's.
#[derive(Clone, Copy)]
struct Seat {
    host: Host,
    walk: f64,
    lookahead: f64,
    simulation: f64,
}

/// Local search and look-ahead win on formulas without gates or implications, and clause learning elsewhere.
fn seats(formula: &Formula, threads: usize) -> Vec<Seat> {
    let has_structure = |c: &&Constraint| {
        c.variables().len() < 3
            || c.positions().iter().any(|&position| c.relation().determines(position))
    };
    let is_plain = 10 * formula.constraints.iter().filter(has_structure).count() < formula.len();
    let seat = |host, walk, lookahead, simulation| Seat { host, walk, lookahead, simulation };
    match (threads, is_plain) {
        (1, true) => vec![seat(Host::Eliminating, 4.0, 4.0, 1.0)],
        (1, false) => vec![seat(Host::Eliminating, 0.15, 0.0, 1.0)],
        (_, false) => {
            vec![seat(Host::Eliminating, 0.0, 0.0, 0.0), seat(Host::Plain, 0.3, 0.0, 4.0)]
        }
        (_, true) => {
            let mut seats = vec![seat(Host::Nobody, 1.0, 0.0, 0.0); threads.min(MOST_SEATS)];
            seats[0] = seat(Host::Eliminating, 0.0, 8.0, 1.0);
            seats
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
    finish: OnceLock<Finish>,
}

/// `None` if `effort` was not enough. The formula must be simplified.
pub(super) fn race(
    formula: &Formula,
    effort: u64,
    settings: &Settings,
    proof: &mut Proof,
) -> Result<Option<Finish>, Stopped> {
    let race = Race {
        formula,
        cnf: formula.to_cnf(proof),
        budget: settings.budget.child(),
        seed: settings.seed,
        needs_proof: proof.is_wanted(),
        effort,
        finish: OnceLock::new(),
    };
    let seats = seats(formula, settings.threads);
    std::thread::scope(|scope| {
        for (number, &seat) in seats.iter().enumerate().skip(1) {
            let race = &race;
            scope.spawn(move || race.sit(seat, number, &mut Proof::none()));
        }
        let _ = race.sit(seats[0], 0, proof);
        race.budget.cancel();
    });
    match race.finish.into_inner() {
        None => settings.budget.check().map(|()| None),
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
    fn end(
        &self,
        engine: &'static str,
        solution: Option<Assignment>,
        eliminated: usize,
    ) -> Stopped {
        let _ = self.finish.set(Finish { engine, solution, eliminated });
        self.budget.cancel();
        Stopped
    }

    /// Returns when the race is over, or when this seat can add nothing to it.
    fn sit(&self, seat: Seat, number: usize, proof: &mut Proof) -> Result<(), Stopped> {
        let mut racers: Vec<(f64, Box<dyn Racer>)> = Vec::new();
        if seat.simulation > 0.0
            && let Some(simulation) = Simulation::new(self.formula).filter(|s| s.cost < 1e11)
        {
            racers.push((seat.simulation, Box::new(simulation)));
        }
        if seat.walk > 0.0 {
            racers.push((
                seat.walk,
                Box::new(Walk::new(&self.cnf, self.seed.wrapping_add(self.effort ^ number as u64))),
            ));
        }
        if seat.lookahead > 0.0
            && !self.needs_proof
            && let Some(lookahead) = Lookahead::new(&self.cnf)
        {
            racers.push((seat.lookahead, Box::new(lookahead)));
        }
        // The racers start with as long as it takes to load varisat.
        self.take_turns(&mut racers, 100.0 * self.cnf.literals().len() as f64)?;
        let mut spent = 0;
        let mut pause = |bytes: usize| {
            spent += bytes as u64;
            self.budget.check()?;
            if spent > self.effort {
                Err(Stopped)
            } else {
                self.take_turns(&mut racers, bytes as f64 * TICKS_PER_BYTE)
            }
        };
        match seat.host {
            Host::Nobody => loop {
                pause(1 << 12)?;
            },
            Host::Plain => match varisat(&self.cnf, proof, &self.budget, pause)? {
                None if self.needs_proof => Ok(()),
                solution => Err(self.end("varisat", solution, 0)),
            },
            Host::Eliminating => {
                let rest = eliminate(&self.cnf, proof, &self.budget)?;
                let mut solution = varisat(&rest.cnf, proof, &self.budget, pause)?;
                solution.iter_mut().for_each(|solution| rest.extend(solution));
                Err(self.end("varisat", solution, rest.variables))
            }
        }
    }

    fn take_turns(
        &self,
        racers: &mut Vec<(f64, Box<dyn Racer + '_>)>,
        ticks: f64,
    ) -> Result<(), Stopped> {
        for index in (0..racers.len()).rev() {
            let (share, racer) = &mut racers[index];
            let mut left = (*share * ticks) as u64;
            while left > 0 {
                self.budget.check()?;
                match racer.turn(left.min(SLICE)) {
                    Turn::Unfinished => left -= left.min(SLICE),
                    Turn::Solved(solution) => {
                        return Err(self.end(racer.name(), Some(solution), 0));
                    }
                    Turn::Refuted if !self.needs_proof => {
                        return Err(self.end(racer.name(), None, 0));
                    }
                    Turn::Refuted => {
                        // There is nothing to find, so varisat gets all the time for its proof.
                        racers.clear();
                        return Ok(());
                    }
                }
            }
        }
        Ok(())
    }
}
