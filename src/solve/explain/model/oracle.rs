//! One solver that answers questions about any subset of some rules, and keeps what it learns.
//!
//! Each rule has a switch. A question assumes the switches of its rules, and a "no" comes with a core:
//! those that the refutation used.
//!
//! Learning cannot add up, so on a hard question it takes turns with a copy that has a linear relaxation.

use super::question::Answer;
use crate::base::{Budget, Error, Random, Result};
use crate::cp::tuning::LUBY_UNIT;
use crate::cp::{Branching, Fact, Policy, Purpose, Solver, Stop};
use crate::encode::flat::{Flat, Wanted};
use crate::problem::model::{Problem, Restart};
use crate::solve::tuning::TURN;

/// The turns that a question gets before there is a relaxation.
const TURNS_ALONE: u32 = 8;
/// The solver that answered the last question gets this many turns for each of the other's.
const FAVOUR: u32 = 3;

pub(super) struct Oracle {
    /// The one that answered the last question is first.
    solvers: Vec<Solver>,
    may_relax: bool,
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
        Ok(Self { solvers: vec![solver], may_relax: true, switches })
    }

    fn switch(&self, rule: usize) -> Option<Fact> {
        Some(self.switches[self.switches.binary_search_by_key(&rule, |switch| switch.0).ok()?].1)
    }

    pub(super) fn rules(&self) -> usize {
        self.switches.len()
    }

    /// `None` if it lacks one of the rules. `is_solution` judges a guess.
    pub(super) fn ask(
        &mut self,
        set: &[usize],
        is_solution: &dyn Fn(&[i64]) -> bool,
        budget: &Budget,
    ) -> Option<Answer> {
        let mut asked: Vec<(usize, Fact)> =
            set.iter().map(|&rule| Some((rule, self.switch(rule)?))).collect::<Option<_>>()?;
        // In the order of the file, each link of a chain would push the bounds of all those before it.
        asked.sort_by_cached_key(|&(rule, _)| Random::new(rule as u64).bits());
        let assumptions: Vec<Fact> = asked.iter().map(|switch| switch.1).collect();
        self.solvers.iter_mut().for_each(|solver| solver.assume(assumptions.clone()));
        for turn in (1..).take_while(|_| !budget.is_spent()) {
            if turn > TURNS_ALONE && std::mem::take(&mut self.may_relax) {
                self.solvers.extend(relaxed(&self.solvers[0], &assumptions));
            }
            let place = usize::from(turn % (FAVOUR + 1) == 0 && self.solvers.len() > 1);
            let solver = &mut self.solvers[place];
            let answer = match solver.search(TURN) {
                Stop::Solved => {
                    // The next question differs in few rules, so its solution is probably near.
                    solver.adopt();
                    Answer::Solution(solver.solution())
                }
                Stop::Refuted => Answer::Refuted(Vec::new()),
                Stop::Blocked => {
                    let mut core: Vec<usize> =
                        solver.core().into_iter().map(|place| asked[place].0).collect();
                    core.sort_unstable();
                    Answer::Refuted(core)
                }
                // Counts often have a whole optimum, which the search would reach only a variable at a time.
                Stop::Restarted | Stop::Paused => {
                    match solver.rounded().filter(|guess| is_solution(guess)) {
                        Some(values) => Answer::Solution(values),
                        None => continue,
                    }
                }
            };
            self.solvers.swap(0, place);
            return Some(answer);
        }
        Some(Answer::Unknown)
    }
}

/// A copy with a relaxation, if its rules have one, at the same question.
fn relaxed(solver: &Solver, assumptions: &[Fact]) -> Option<Solver> {
    let mut copy = solver.clone();
    copy.assume(Vec::new());
    copy.release();
    let brief = Budget::unlimited().rationed(TURNS_ALONE.into());
    (copy.settle(&brief) == Ok(true) && copy.relax()).then_some(())?;
    copy.set_branching(Branching::Diving);
    copy.assume(assumptions.to_vec());
    Some(copy)
}
