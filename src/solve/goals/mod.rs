//! Goals in order: each is optimised in turn, from the best solution so far, with the earlier ones held.

mod goal;
mod ladder;
mod optimal;
#[cfg(test)]
mod tests;

use std::sync::Arc;
use std::time::Duration;

pub use self::goal::Goal;
pub(crate) use self::goal::threshold;
use self::ladder::{Ladder, Origin};
pub(super) use self::optimal::{all_optimal, count_optimal};
use super::model::{self, unknown_if_stopped};
use super::progress::StopRules;
use super::replan::Changes;
use super::{Certificate, EarlyStop, Options, Outcome, Status, Verified, tuning};
use crate::base::{Instant, Result, Stats};
use crate::problem::model::Problem;

/// Optimises a model, however many goals it has.
pub(super) fn solve(
    problem: &Arc<Problem>,
    options: &Options,
    on_better: &mut dyn FnMut(&Verified),
) -> Result<Outcome> {
    if problem.later_goals().is_empty() && options.replan.is_none() {
        return model::solve(problem, options, on_better);
    }
    climb(&Ladder::new(problem, options)?, options, on_better)
}

fn climb(
    ladder: &Ladder,
    options: &Options,
    on_better: &mut dyn FnMut(&Verified),
) -> Result<Outcome> {
    let start = near_plan(ladder, options)?.filter(|values| ladder.admits(values));
    if ladder.rungs.is_empty() {
        let outcome = model::improve(&ladder.problem, start, None, options, on_better)?;
        return model::certified(&ladder.problem, options, outcome);
    }
    let (bounds, stats) = (vec![None; ladder.rungs.len()], Stats::default());
    let mut climb = Climb { ladder, options, best: None, bounds, early_stop: None, stats };
    start.map(|values| climb.offer(&values, 0, on_better)).transpose()?;
    match climb.run(on_better)? {
        Some(refuted) => model::certified(&ladder.holding(&[])?, options, refuted),
        None => climb.outcome(),
    }
}

/// Where the changes are not the first goal, a solution near the earlier plan to start from.
fn near_plan(ladder: &Ladder, options: &Options) -> Result<Option<Vec<i64>>> {
    let Some(replan) = options.replan.as_ref().filter(|it| it.changes != Changes::First) else {
        return Ok(None);
    };
    let mut budget = options.budget.rationed(tuning::APPROACH_EFFORT);
    if let Some(time) = budget.time_left() {
        budget = budget.within(time.mul_f64(tuning::APPROACH_SHARE));
    }
    let brief = Options::default().budget(budget).threads(1).seed(options.seed);
    let problem = ladder.towards(replan).holding(&[])?;
    let outcome = unknown_if_stopped(model::improve(&problem, None, None, &brief, &mut |_| ()))?;
    Ok(outcome.solution().and_then(Verified::values).map(|(_, values)| values.to_vec()))
}

/// No solution whose earlier goals cost at most `held` costs less.
#[derive(Clone)]
struct Bound {
    held: Vec<i64>,
    cost: i64,
}

struct Climb<'a> {
    ladder: &'a Ladder,
    options: &'a Options,
    /// The best solution, after its costs.
    best: Option<(Vec<i64>, Vec<i64>)>,
    bounds: Vec<Option<Bound>>,
    early_stop: Option<EarlyStop>,
    stats: Stats,
}

impl Climb<'_> {
    fn costs(&self) -> &[i64] {
        self.best.as_ref().map_or(&[], |(costs, _)| costs)
    }

    /// A goal's least cost, if that was shown for earlier goals no better than they are now.
    fn bound(&self, rung: usize) -> Option<i64> {
        let bound = self.bounds[rung].as_ref()?;
        bound.held.iter().zip(self.costs()).all(|(then, now)| now <= then).then_some(bound.cost)
    }

    fn is_proved(&self, rung: usize) -> bool {
        self.bound(rung).is_some_and(|bound| Some(&bound) == self.costs().get(rung))
    }

    /// Gives the outcome of the first search, if that shows that there is no solution.
    fn run(&mut self, on_better: &mut dyn FnMut(&Verified)) -> Result<Option<Outcome>> {
        let (budget, rungs) = (&self.options.budget, self.ladder.rungs.len());
        let least_turn = budget.time_left().unwrap_or_default().mul_f64(tuning::LEAST_GOAL_SHARE);
        // Time that the later goals do not need goes back to one that was cut short for them.
        let mut was_cut = true;
        while std::mem::take(&mut was_cut) {
            for rung in 0..rungs {
                if budget.is_spent() || self.early_stop == Some(EarlyStop::Target) {
                    return Ok(None);
                } else if self.is_proved(rung) {
                    continue;
                }
                let time = self.allowance(rung).filter(|&time| time > least_turn);
                let (outcome, is_cut) = self.improve(rung, time, on_better)?;
                if self.best.is_none() {
                    return Ok(outcome.is_complete().then_some(outcome));
                }
                was_cut |= is_cut;
                self.early_stop = self.early_stop.or(outcome.early_stop());
            }
        }
        Ok(None)
    }

    /// The time after which a goal makes way for the next. The first that is not proved gets nearly all.
    fn allowance(&self, rung: usize) -> Option<Duration> {
        let (time, left) = (self.options.budget.time_left()?, self.ladder.rungs.len() - rung);
        let is_foremost = (0..rung).all(|earlier| self.is_proved(earlier));
        let share = if is_foremost { tuning::FOREMOST_GOAL_SHARE } else { 1.0 / left as f64 };
        (left > 1).then(|| time.mul_f64(share))
    }

    /// Works on one goal, and says too whether its time ran out.
    fn improve(
        &mut self,
        rung: usize,
        time: Option<Duration>,
        on_better: &mut dyn FnMut(&Verified),
    ) -> Result<(Outcome, bool)> {
        let (ladder, began) = (self.ladder, Instant::now());
        let held = self.costs()[..rung].to_vec();
        // Without any solution there is nothing for the next goal to do, so only one starts the clock.
        let budget = self.options.budget.renewable(Duration::MAX);
        let start_clock =
            || time.iter().for_each(|time| budget.renew_for(time.saturating_sub(began.elapsed())));
        let start = self.best.as_ref().map(|(_, values)| values.clone());
        start.iter().for_each(|_| start_clock());
        let rules = self.options.stop_rules;
        let stop_rules = StopRules { target: rules.target.filter(|_| rung == 0), ..rules };
        let options =
            Options { budget: budget.clone(), stop_rules, goal: rung, ..self.options.clone() };
        let (least, mut offered) = (self.bound(rung), Ok(()));
        let mut on_found = |found: &Verified| {
            start_clock();
            if let (Some((_, values)), Ok(())) = (found.values(), &offered) {
                offered = self.offer(values, rung, on_better);
            }
        };
        let outcome =
            model::improve(&ladder.holding(&held)?, start, least, &options, &mut on_found);
        let outcome = unknown_if_stopped(outcome)?;
        offered?;
        if let Some(bound) = outcome.bound() {
            self.bounds[rung] = Some(Bound { held, cost: ladder.signed(rung, bound) });
        }
        self.stats.follow_with(outcome.stats.clone());
        let is_cut = budget.has_lapsed() && !outcome.is_complete();
        Ok((outcome, is_cut))
    }

    /// Keeps and reports a solution if it is the best. The search for one goal may happen on a solution
    /// that is better in an earlier one, and then leave it.
    fn offer(
        &mut self,
        values: &[i64],
        rung: usize,
        on_better: &mut dyn FnMut(&Verified),
    ) -> Result<()> {
        let costs = self.ladder.costs(values)?;
        if self.best.as_ref().is_none_or(|(best, _)| costs < *best) {
            let changed = costs.iter().zip(self.costs()).position(|(new, old)| new != old);
            let shown = 1 + rung.max(changed.unwrap_or(0));
            on_better(&verified(self.ladder, values.to_vec(), &costs[..shown])?);
            self.best = Some((costs, values.to_vec()));
        }
        Ok(())
    }

    fn outcome(self) -> Result<Outcome> {
        let (ladder, Some((costs, values))) = (self.ladder, &self.best) else {
            return Ok(Outcome::new(None, false, self.stats));
        };
        let goal = |rung: usize| Goal {
            value: ladder.signed(rung, costs[rung]),
            bound: self.bound(rung).map(|bound| ladder.signed(rung, bound)),
            is_certified: false,
            unit: ladder.unit(rung),
            is_changes: ladder.rungs[rung].0 == Origin::Changes,
        };
        let mut goals = Vec::from_iter((0..costs.len()).map(goal));
        let mut certificate = Certificate::None;
        if self.options.check {
            certificate = self.certify(&mut goals, values)?;
        }
        let best = verified(ladder, values.clone(), costs)?;
        let mut outcome = Outcome::of_goals(best, goals, self.stats).stopped_by(self.early_stop);
        outcome.certificate = certificate;
        Ok(outcome)
    }

    /// Has the proof of each goal checked. The certificate is for them all.
    fn certify(&self, goals: &mut [Goal], values: &[i64]) -> Result<Certificate> {
        let (mut checked, mut missing) = (Vec::new(), None);
        for (rung, goal) in goals.iter_mut().enumerate().filter(|(_, goal)| goal.is_proved()) {
            let problem = self.ladder.holding(&self.costs()[..rung])?;
            let best = Verified::check_values(&problem, values.to_vec())?;
            let claim = Outcome::optimised(best, goal.value, Stats::default());
            debug_assert_eq!(claim.status(), Status::Optimum);
            match model::certified(&problem, self.options, claim)?.certificate {
                Certificate::Checked(what) => {
                    goal.is_certified = true;
                    checked.push(format!("{what} for goal {}", rung + 1));
                }
                other => missing = missing.or(Some(other)),
            }
        }
        let is_whole = checked.len() == goals.len();
        let whole = is_whole.then(|| Certificate::Checked(checked.join(", and by ")));
        Ok(whole.or(missing).unwrap_or(Certificate::None))
    }
}

/// A solution of the whole problem, with the values of its first goals.
fn verified(ladder: &Ladder, values: Vec<i64>, costs: &[i64]) -> Result<Verified> {
    let score = |(rung, &cost)| ladder.unit(rung).of(ladder.signed(rung, cost));
    let scores = Vec::from_iter(costs.iter().enumerate().map(score));
    Ok(Verified::check_values(&ladder.problem, values)?.scoring(&scores))
}
