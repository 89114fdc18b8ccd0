//! Visits every solution once, in memory that does not grow with their number.
//!
//! It backtracks in order, without learning, which is fastest where solutions are dense. When backtracking
//! has long found nothing, the learning search takes over below the last solution's branch, until it has
//! refuted that part or found a solution to walk to.

use std::sync::Arc;

use super::{Branching, Policy, Solver, Stop};
use crate::base::Ticks;
use crate::cp::engine::Propagation;
use crate::cp::literal::Fact;
use crate::cp::tuning;
use crate::problem::model::{Restart, VarId};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Found {
    /// The solver stands at one. If there are more, they are the values of its one open variable.
    Solutions(u64),
    Exhausted,
    Paused,
}

#[derive(Clone, Default)]
pub(crate) struct Enumeration {
    /// What is decided on each level, and whether its opposite is done with.
    path: Vec<(Fact, bool)>,
    /// No solution has been found below this many decisions of the path.
    floor: usize,
    /// Failures since the last solution, and how many there may be before it learns.
    failures: u64,
    patience: u64,
    /// The solver's own way of branching, while it learns.
    learning: Option<Branching>,
    has_solution: bool,
    /// The variables that tell one solution from another, if not all do.
    shown: Option<Arc<[VarId]>>,
    /// Whether it may take all the values of a last variable at once.
    is_counting: bool,
}

impl Enumeration {
    /// Lists solutions. If only some variables tell one from another, the solver must branch on those first.
    pub(crate) fn showing(shown: Option<Arc<[VarId]>>) -> Self {
        Self { shown, is_counting: false, ..Self::counting(&[]) }
    }

    /// Counts the solutions in which these facts hold.
    pub(crate) fn counting(facts: &[Fact]) -> Self {
        let path: Vec<_> = facts.iter().map(|&fact| (fact, true)).collect();
        Self {
            floor: path.len(),
            path,
            patience: tuning::ENUMERATION_PATIENCE,
            is_counting: true,
            ..Self::default()
        }
    }

    /// Lists the solutions in which these facts hold, and never learns.
    pub(crate) fn plain(facts: &[Fact]) -> Self {
        Self { patience: u64::MAX, is_counting: false, ..Self::counting(facts) }
    }

    #[cfg(test)]
    pub(crate) fn with_patience(self, patience: u64) -> Self {
        Self { patience, ..self }
    }

    /// Goes on for about this long. At first, the solver must have decided nothing but the first facts.
    pub(crate) fn next(&mut self, solver: &mut Solver, ticks: Ticks) -> Found {
        let limit = solver.ticks().saturating_add(ticks);
        if std::mem::take(&mut self.has_solution) && !self.advance(solver) {
            return Found::Exhausted;
        }
        loop {
            let found = if self.learning.is_some() {
                self.learn(solver, limit)
            } else {
                self.backtrack(solver, limit)
            };
            if let Some(found) = found {
                return found;
            }
        }
    }

    /// Leaves the present branch for the next, and says whether there is one.
    #[inline]
    fn advance(&mut self, solver: &mut Solver) -> bool {
        while self.path.pop_if(|step| step.1).is_some() {}
        let Some(last) = self.path.last_mut() else { return false };
        *last = (!last.0, true);
        self.floor = self.floor.min(self.path.len());
        solver.backtrack(self.path.len() - 1);
        true
    }

    fn reach_solution(&mut self, solver: &Solver, count: u64) -> Found {
        if let Some(shown) = &self.shown {
            // Another way to complete the same solution is of no interest.
            let (store, variables) = (solver.store(), &solver.problem.variables);
            let ends = shown.iter().map(|&var| &variables[var]).flat_map(|variable| {
                let value = variable.bounds(store).0;
                [variable.at_least(value), variable.at_most(value)]
            });
            let level = ends
                .map(|fact| store.trail[store.position(fact)].level as usize)
                .max()
                .unwrap_or(0);
            self.path.iter_mut().skip(level).for_each(|step| step.1 = true);
        }
        (self.has_solution, self.failures, self.floor) = (true, 0, usize::MAX);
        Found::Solutions(count)
    }

    /// `None` means that it is time to learn.
    fn backtrack(&mut self, solver: &mut Solver, limit: Ticks) -> Option<Found> {
        solver.engine.memory.is_silent = true;
        while solver.ticks() <= limit {
            let level = solver.store().level();
            let step = match solver.engine.propagate(limit) {
                Propagation::Paused => break,
                Propagation::Failed => {
                    solver.blame();
                    solver.backtrack(level.saturating_sub(1));
                    self.path.truncate(level);
                    None
                }
                Propagation::Fixpoint => match self.path.get(level) {
                    Some(&(fact, _)) if solver.store().holds(!fact) => {
                        self.path.truncate(level + 1);
                        None
                    }
                    Some(&(fact, _)) => Some(fact),
                    None => {
                        let Some(fact) = solver.branch() else {
                            return Some(self.reach_solution(solver, 1));
                        };
                        if let Some(count) = solver.free_values().filter(|_| self.is_counting) {
                            return Some(self.reach_solution(solver, count));
                        }
                        self.path.push((fact, false));
                        Some(fact)
                    }
                },
            };
            match step {
                Some(fact) => solver.decide(fact),
                None if !self.advance(solver) => return Some(Found::Exhausted),
                None if self.failures >= self.patience => {
                    self.begin_learning(solver);
                    return None;
                }
                None => self.failures += 1,
            }
        }
        Some(Found::Paused)
    }

    fn begin_learning(&mut self, solver: &mut Solver) {
        self.path.truncate(self.floor);
        // The events so far have no reasons.
        solver.backtrack(0);
        solver.engine.memory.is_silent = false;
        let own = solver.brancher.branching.clone();
        let keeps_order = matches!(own, Branching::Plan(_));
        if !keeps_order {
            solver.set_branching(Branching::Activity);
        }
        solver.set_restarts(Policy::Scheduled(if keeps_order {
            Restart::Never
        } else {
            Restart::Luby(tuning::LUBY_UNIT)
        }));
        solver.assume(self.path.iter().map(|step| step.0).collect());
        self.learning = Some(own);
    }

    /// `None` means that it has got on.
    fn learn(&mut self, solver: &mut Solver, limit: Ticks) -> Option<Found> {
        match solver.search(limit.saturating_sub(solver.ticks())) {
            Stop::Paused => Some(Found::Paused),
            Stop::Restarted => None,
            Stop::Refuted => Some(Found::Exhausted),
            Stop::Blocked => {
                self.path.truncate(solver.store().level() + 1);
                let has_more = self.advance(solver);
                solver.assume(self.path.iter().map(|step| step.0).collect());
                (!has_more).then_some(Found::Exhausted)
            }
            Stop::Solved => {
                let own = self.learning.take()?;
                if let Branching::Plan(_) = own {
                    self.path.extend(
                        solver.engine.decisions[self.path.len()..]
                            .iter()
                            .map(|&fact| (fact, false)),
                    );
                    return Some(self.reach_solution(solver, 1));
                }
                solver.adopt();
                solver.backtrack(self.path.len());
                solver.set_branching(own);
                // The guide leads straight to the solution, unless the order of values is a fixed one.
                (self.failures, self.patience) =
                    (0, if solver.follows_guide() { self.patience } else { u64::MAX });
                None
            }
        }
    }
}

impl Solver {
    /// Counts a failure that will not be analysed against the variables that caused it directly.
    #[inline]
    fn blame(&mut self) {
        self.counts.failures += 1;
        if self.is_at_root() {
            return;
        }
        let mut facts = std::mem::take(&mut self.analysis.facts);
        self.engine.explain_failure(&mut facts);
        facts.extend(self.engine.decisions.last());
        for fact in facts.drain(..) {
            self.activity.weigh(fact, &self.engine.store);
        }
        self.analysis.facts = facts;
        self.activity.decay(tuning::WEIGHT_DECAY);
    }

    fn follows_guide(&self) -> bool {
        self.brancher.is_guided && self.brancher.strategy.value_order == super::ValueOrder::Auto
    }

    /// The number of values of the variable that was just chosen, if it is the last and any of them will do.
    #[inline]
    fn free_values(&self) -> Option<u64> {
        let crate::cp::Variable::Integer(view) = self.brancher.was_last? else { return None };
        Some(self.store().size(view)).filter(|&size| size > 3 && self.engine.is_free(view))
    }
}
