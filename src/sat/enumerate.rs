//! Lists every solution once, by backtracking, in memory that does not grow with their number.
//!
//! Blocking each solution with a clause would take quadratic time. Here unit propagation walks the
//! parts of the tree that are rich in solutions. Where it meets many conflicts in a row, varisat
//! either refutes that whole subtree or gives a solution to steer by.

use std::ops::ControlFlow;

use super::cdcl::Cdcl;
use super::units::Units;
use crate::base::{Budget, Stopped};
use crate::problem::cnf::{Assignment, Cnf, Lit, Var};
use crate::sat::tuning;

struct Decision {
    lit: Lit,
    /// The length of the trail before it.
    trail: usize,
    is_second_branch: bool,
}

struct Search<'a> {
    cnf: &'a Cnf,
    budget: &'a Budget,
    units: Units,
    decisions: Vec<Decision>,
    /// The values to try first.
    guide: Assignment,
    oracle: Option<Cdcl<'a>>,
    patience: usize,
}

/// Calls `each` on every solution, until it breaks.
pub(crate) fn enumerate(
    cnf: &Cnf,
    budget: &Budget,
    each: &mut dyn FnMut(&Assignment) -> ControlFlow<()>,
) -> Result<(), Stopped> {
    enumerate_from(cnf, &Assignment::new(), budget, each)
}

/// Tries the values of `first` first, so if that is a solution the search goes straight to it.
pub(crate) fn enumerate_from(
    cnf: &Cnf,
    first: &Assignment,
    budget: &Budget,
    each: &mut dyn FnMut(&Assignment) -> ControlFlow<()>,
) -> Result<(), Stopped> {
    enumerate_with(cnf, first, budget, tuning::LISTING_PATIENCE, each)
}

/// Adds 1 to these variables, read as a binary number. It returns false when they are all false again.
pub(crate) fn count_up(assignment: &mut Assignment, mut digits: impl Iterator<Item = Var>) -> bool {
    digits.any(|var| {
        let was_false = !assignment.is_true(var.lit(true));
        assignment.set(var.lit(was_false));
        was_false
    })
}

fn enumerate_with(
    cnf: &Cnf,
    first: &Assignment,
    budget: &Budget,
    patience: usize,
    each: &mut dyn FnMut(&Assignment) -> ControlFlow<()>,
) -> Result<(), Stopped> {
    let (dense, renumbering) = cnf.compact();
    let Some(units) = Units::new(&dense, budget)? else { return Ok(()) };
    let guide = Assignment::from_values(
        renumbering.originals().iter().map(|var| first.is_true(var.lit(true))),
    );
    let mut search =
        Search { cnf: &dense, budget, units, decisions: Vec::new(), guide, oracle: None, patience };
    let mut solution = Assignment::all_false(cnf.variables());
    let mut is_consistent = true;
    while search.find_solution(is_consistent)? {
        search.units.trail().iter().for_each(|&lit| solution.set(renumbering.original(lit)));
        loop {
            if each(&solution).is_break() {
                return Ok(());
            }
            budget.check()?;
            let unused = Var::all(cnf.variables()).filter(|&var| renumbering.dense(var).is_none());
            if !count_up(&mut solution, unused) {
                break;
            }
        }
        is_consistent = false;
    }
    Ok(())
}

impl Search<'_> {
    /// Moves to the next solution. Unless `is_open`, the present node is finished with.
    fn find_solution(&mut self, mut is_open: bool) -> Result<bool, Stopped> {
        // Since the last solution, the search has stayed below this many decisions.
        let mut floor = self.decisions.len();
        let mut conflicts = 0;
        for step in 1.. {
            self.budget.check_at(step)?;
            if is_open {
                let next = self.decisions.last().map_or(0, |last| last.lit.var().index() + 1);
                let mut later = (next..self.cnf.variables()).map(Var::from_index);
                let Some(var) = later.find(|&var| self.units.is_free(var)) else { break };
                is_open = self.decide(var.lit(self.guide.is_true(var.lit(true))), false);
            } else if conflicts > self.patience && floor < self.decisions.len() {
                self.units.undo(self.decisions[floor].trail);
                self.decisions.truncate(floor);
                is_open = self.ask_oracle()?;
                conflicts = 0;
            } else {
                conflicts += 1;
                while self.decisions.pop_if(|last| last.is_second_branch).is_some() {}
                let Some(last) = self.decisions.pop() else { return Ok(false) };
                self.units.undo(last.trail);
                if self.decisions.len() < floor {
                    (floor, conflicts) = (self.decisions.len() + 1, 0);
                }
                is_open = self.decide(!last.lit, true);
            }
        }
        Ok(true)
    }

    fn decide(&mut self, lit: Lit, is_second_branch: bool) -> bool {
        self.decisions.push(Decision { lit, trail: self.units.trail().len(), is_second_branch });
        self.units.decide(lit)
    }

    /// Whether there is a solution below the present decisions. If so, it becomes the guide.
    fn ask_oracle(&mut self) -> Result<bool, Stopped> {
        let oracle = match &mut self.oracle {
            Some(oracle) => oracle,
            empty => empty.insert(Cdcl::new(self.cnf, self.budget)?),
        };
        let assumptions: Vec<Lit> = self.decisions.iter().map(|decision| decision.lit).collect();
        let is_satisfiable = oracle.solve(&assumptions)?;
        if is_satisfiable {
            self.guide = oracle.model();
        }
        Ok(is_satisfiable)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;
    use crate::base::Random;
    use crate::testing::{cnf_solutions, random_cnf};

    #[test]
    fn each_solution_comes_once_with_or_without_varisat() {
        let mut random = Random::new(6);
        for round in 0..1500 {
            let cnf = random_cnf(&mut random);
            let mut found = HashSet::new();
            let mut each = |solution: &Assignment| {
                assert!(found.insert(solution.clone()));
                ControlFlow::Continue(())
            };
            enumerate_with(
                &cnf,
                &Assignment::new(),
                &Budget::unlimited(),
                [0, 1, tuning::LISTING_PATIENCE][round % 3],
                &mut each,
            )
            .unwrap();
            assert_eq!(found, cnf_solutions(&cnf).into_iter().collect());
        }
    }
}
