//! Plain backtracking, for small spaces, where learning seldom saves as many nodes as it makes each one cost.
//!
//! The space is cut into cubes, which the threads take in a random order. So the part of them that is done
//! tells whether the end is near. If it is not, the search makes way for the others.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::complete::{Member, Trade};
use super::incumbent::Incumbent;
use crate::base::{Random, Stats, Ticks, Turn, Worker};
use crate::cp::{Branching, Cube, Enumeration, Found, Solver, Stop, cubes};
use crate::solve::tuning;

const NAME: &str = "backtracking";

/// What the threads share.
#[derive(Default)]
pub(super) struct Pool {
    cubes: OnceLock<Vec<Cube>>,
    taken: AtomicUsize,
    done: AtomicUsize,
}

pub(super) struct Backtracking<'a> {
    member: Member<'a>,
    pool: &'a Pool,
    search: Option<Enumeration>,
    /// The time that it has yet to save up for cutting the cubes, which cannot pause.
    owed: Ticks,
    done: u64,
    /// The time since it last made progress.
    in_vain: Ticks,
}

impl<'a> Backtracking<'a> {
    /// The solver should have learned nothing, since that slows every node.
    pub(super) fn new(
        mut solver: Solver,
        node_time: Ticks,
        pool: &'a Pool,
        incumbent: &'a Incumbent<'a>,
    ) -> Self {
        solver.set_branching(Branching::Variables);
        solver.set_leaning(false, false);
        let owed = node_time * tuning::BACKTRACKING_CUBES as Ticks;
        let mut member = Member::new(solver, NAME, incumbent);
        member.trade = Trade::Facts;
        Self { member, pool, search: None, owed, done: 0, in_vain: 0 }
    }

    /// `None` if the race ends first.
    fn cubes(&mut self) -> Option<&'a [Cube]> {
        if self.pool.cubes.get().is_none() {
            self.member.catch_up().ok()?;
            let (solver, budget) = (&mut self.member.solver, &self.member.incumbent.budget);
            let (variables, wanted) = (solver.branched(), tuning::BACKTRACKING_CUBES);
            let mut cubes = cubes(solver, &variables, Vec::new(), wanted, budget).ok()?;
            Random::new(0).shuffle(&mut cubes);
            let _ = self.pool.cubes.set(cubes);
        }
        self.pool.cubes.get().map(Vec::as_slice)
    }
}

impl Worker for Backtracking<'_> {
    fn turn(&mut self, ticks: Ticks) -> Turn {
        if self.owed > 0 {
            self.owed = self.owed.saturating_sub(ticks);
            return Turn::Worked(ticks);
        }
        let Some(cubes) = self.cubes() else { return Turn::Done };
        let Self { member, pool, search, done, .. } = self;
        let (before, mut is_idle) = (*done, false);
        let turn = member.turn(ticks, |member, ticks| {
            if cubes.is_empty() {
                return Stop::Refuted;
            } else if (search.is_none() || member.is_outdone()) && member.catch_up().is_err() {
                return Stop::Paused;
            }
            let Some(own) = search else {
                match cubes.get(pool.taken.fetch_add(1, Relaxed)) {
                    Some(cube) => *search = Some(Enumeration::plain(&member.solver.facts(cube))),
                    None => {
                        is_idle = true;
                        member.solver.engine.charge(ticks);
                    }
                }
                return Stop::Paused;
            };
            match own.next(&mut member.solver, ticks) {
                Found::Solutions(_) if member.offer() => return Stop::Solved,
                Found::Exhausted => {
                    (*search, *done) = (None, *done + 1);
                    if pool.done.fetch_add(1, Relaxed) + 1 == cubes.len() {
                        return Stop::Refuted;
                    }
                }
                _ => {}
            }
            Stop::Paused
        });
        let Some(ticks) = turn.ticks() else { return Turn::Done };
        self.in_vain += ticks;
        if is_idle {
            Turn::Done
        } else if *done > before && pool.done.load(Relaxed) >= tuning::TELLING_CUBES {
            self.in_vain = 0;
            Turn::Improved(ticks)
        } else if self.in_vain > tuning::BACKTRACKING_TRIAL {
            Turn::Wasted(ticks)
        } else {
            Turn::Worked(ticks)
        }
    }

    fn report(&self, stats: &mut Stats) {
        self.member.report(stats);
        stats.add("cubes", self.done);
    }
}
