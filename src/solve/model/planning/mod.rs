//! Runs a search for plans, with the engine as its judge.

use super::incumbent::Incumbent;
use crate::base::{Stats, Ticks, Turn, Worker};
use crate::cp::{Branching, Policy, Solver, Stop};
use crate::plans::{Judge, Planner, Proposal, Values};
use crate::problem::model::{Phase, Pick, Restart, ValueChoice, VarId, VariableChoice};
use crate::solve::tuning;

struct Completion<'a> {
    solver: Solver,
    incumbent: &'a Incumbent<'a>,
    has_improved: bool,
    /// Proposals in all, and how many more of late have needed their starts moved than have not.
    judged: u64,
    misses: u32,
}

impl Completion<'_> {
    /// The cheapest solution with these values that a short search finds.
    fn complete<'v>(
        &mut self,
        mut values: impl Iterator<Item = &'v (VarId, i64)>,
        tries: u32,
        failures: u64,
        author: &'static str,
    ) -> Option<i64> {
        let (solver, incumbent) = (&mut self.solver, self.incumbent);
        solver.assume(Vec::new());
        solver.release();
        (solver.settle(&incumbent.budget) == Ok(true)).then_some(())?;
        solver
            .confine(&incumbent.budget, |solver| values.all(|&(var, value)| solver.fix(var, value)))
            .then_some(())?;
        let (least, last_failure) = (solver.least_cost(), solver.counts.failures + failures);
        let (mut best, mut rounds) = (None, 0);
        while rounds < tries
            && solver.counts.failures <= last_failure
            && !incumbent.budget.is_spent()
        {
            match solver.search(100_000) {
                Stop::Solved => {
                    let cost = solver.least_cost().unwrap_or(0);
                    (best, rounds) = (Some(cost), rounds + 1);
                    if cost < incumbent.cost() {
                        solver.engine.charge(incumbent.checking_time());
                        self.has_improved |= incumbent.offer(solver.solution(), author).is_some();
                    }
                    // What is left open is seldom hard, so the next try goes for the bound itself.
                    let Some((view, least)) =
                        solver.problem.cost.zip(least).filter(|pair| pair.1 < cost)
                    else {
                        break;
                    };
                    solver.assume(vec![view.at_most(if rounds == 1 { least } else { cost - 1 })]);
                }
                Stop::Blocked if rounds == 1 => {
                    rounds += 1;
                    solver.assume(
                        solver
                            .problem
                            .cost
                            .zip(best)
                            .map(|(view, cost)| view.at_most(cost - 1))
                            .into_iter()
                            .collect(),
                    );
                }
                Stop::Refuted | Stop::Blocked => break,
                Stop::Restarted | Stop::Paused => {}
            }
        }
        best
    }
}

impl Judge for Completion<'_> {
    fn judge(
        &mut self,
        Proposal { values, starts }: &Proposal,
        author: &'static str,
    ) -> Option<i64> {
        self.judged += 1;
        self.solver.set_branching(Branching::Variables);
        if self.misses < 4 || self.judged.is_multiple_of(16) {
            let cost =
                self.complete(values.iter().chain(starts), 3, tuning::COMPLETION_FAILURES, author);
            self.misses = if cost.is_some() || starts.is_empty() { 0 } else { self.misses + 1 };
            if self.misses == 0 {
                return cost;
            }
        }
        let variables = starts.iter().map(|start| start.0).collect();
        let phase = Phase {
            variables,
            variable_choice: VariableChoice::InputOrder,
            value_choice: ValueChoice::In(Pick::Min),
        };
        self.solver.set_branching(Branching::Plan([phase].into()));
        self.complete(values.iter(), 1, tuning::COMPLETION_FAILURES, author)
    }

    fn mend(&mut self, proposal: &Proposal, author: &'static str) -> Option<i64> {
        self.solver.assume(Vec::new());
        self.solver.lean_towards(proposal.values.iter().copied(), &self.incumbent.budget).ok()?;
        self.solver.set_branching(Branching::Activity);
        self.solver.set_leaning(true, false);
        let cost = self.complete([].iter(), 1, tuning::REPAIR_FAILURES, author);
        self.solver.set_leaning(false, false);
        cost
    }

    fn better_than(&mut self, cost: i64) -> Option<(i64, Values<'_>)> {
        let (cost, best) = self.incumbent.better_than(cost)?;
        self.solver.assume(Vec::new());
        self.solver
            .lean_towards(best.values()?.1.iter().copied().enumerate(), &self.incumbent.budget)
            .ok()?;
        Some((cost, Box::new(|var| self.solver.guided_value(var).unwrap_or(0))))
    }

    fn ticks(&self) -> Ticks {
        self.solver.ticks()
    }
}

pub(super) struct Planning<'a> {
    planner: Box<dyn Planner + 'a>,
    judge: Completion<'a>,
    has_won: bool,
    spent: Ticks,
}

impl<'a> Planning<'a> {
    /// The solver must not have been told of any solution, since it would refuse all that are worse.
    pub(super) fn new(
        planner: Box<dyn Planner + 'a>,
        mut solver: Solver,
        incumbent: &'a Incumbent<'a>,
    ) -> Self {
        solver.set_restarts(Policy::Scheduled(Restart::Never));
        solver.set_leaning(false, false);
        Self {
            planner,
            judge: Completion { solver, incumbent, has_improved: false, judged: 0, misses: 0 },
            has_won: false,
            spent: 0,
        }
    }
}

impl Worker for Planning<'_> {
    fn turn(&mut self, ticks: Ticks) -> Turn {
        let Some(ticks) = self.planner.run(ticks, &mut self.judge) else { return Turn::Done };
        self.has_won |= self.judge.has_improved;
        self.spent += ticks;
        let is_overdue = self.judge.incumbent.cost() < i64::MAX || self.spent > tuning::FIRST_PLAN;
        if std::mem::take(&mut self.judge.has_improved) || self.planner.is_starting() {
            Turn::Improved(ticks)
        } else if !self.has_won && is_overdue {
            Turn::Wasted(ticks)
        } else {
            Turn::Worked(ticks)
        }
    }

    fn report(&self, stats: &mut Stats) {
        stats.add("proposals", self.judge.judged);
    }
}

#[cfg(test)]
mod tests;
