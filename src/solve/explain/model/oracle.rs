//! One solver that answers questions about any subset of some rules, and keeps what it learns.
//!
//! Each rule has a switch. A question assumes the switches of its rules, and a "no" comes with a core:
//! those that the refutation used.

use super::question::Answer;
use crate::base::{Budget, Error, Random, Result};
use crate::cp::tuning::LUBY_UNIT;
use crate::cp::{Branching, Fact, Policy, Purpose, Solver, Stop};
use crate::encode::flat::{Flat, Wanted};
use crate::problem::model::{Problem, Restart};
use crate::solve::tuning::TURN;

pub(super) struct Oracle {
    solver: Solver,
    /// Each rule that can be asked about, in rising order, with the fact that it is in force.
    switches: Vec<(usize, Fact)>,
}

impl Oracle {
    /// The first rules of `part` are these rules of the whole problem, which are in rising order.
    pub(super) fn new(part: &Problem, rules: &[usize], budget: &Budget) -> Result<Self> {
        let flat =
            Flat::with_switches(part, &Vec::from_iter(0..rules.len()), Wanted::default(), budget)?;
        let mut solver =
            Solver::new(&flat, Purpose::Search, budget).map_err(|_| Error::stopped())?;
        solver.set_branching(Branching::Activity);
        solver.set_restarts(Policy::Scheduled(Restart::Luby(LUBY_UNIT)));
        let switches = rules
            .iter()
            .zip(flat.switches)
            .map(|(&rule, var)| (rule, solver.variable(var).at_least(1)))
            .collect();
        Ok(Self { solver, switches })
    }

    fn switch(&self, rule: usize) -> Option<Fact> {
        Some(self.switches[self.switches.binary_search_by_key(&rule, |switch| switch.0).ok()?].1)
    }

    pub(super) fn rules(&self) -> usize {
        self.switches.len()
    }

    /// `None` if it lacks one of the rules.
    pub(super) fn ask(&mut self, set: &[usize], budget: &Budget) -> Option<Answer> {
        let mut asked: Vec<(usize, Fact)> =
            set.iter().map(|&rule| Some((rule, self.switch(rule)?))).collect::<Option<_>>()?;
        // In the order of the file, each link of a chain would push the bounds of all those before it.
        asked.sort_by_cached_key(|&(rule, _)| Random::new(rule as u64).bits());
        self.solver.assume(asked.iter().map(|switch| switch.1).collect());
        while !budget.is_spent() {
            match self.solver.search(TURN) {
                Stop::Solved => {
                    // The next question differs in few rules, so its solution is probably near.
                    self.solver.adopt();
                    return Some(Answer::Solution(self.solver.solution()));
                }
                Stop::Refuted => return Some(Answer::Refuted(Vec::new())),
                Stop::Blocked => {
                    let mut core: Vec<usize> =
                        self.solver.core().into_iter().map(|place| asked[place].0).collect();
                    core.sort_unstable();
                    return Some(Answer::Refuted(core));
                }
                Stop::Restarted | Stop::Paused => {}
            }
        }
        Some(Answer::Unknown)
    }
}
