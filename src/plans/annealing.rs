//! Simulated annealing on plans whose costs are estimates, with a judge who has the last word.
//!
//! The judge is slow, so it is asked the less often the more it agrees. Where a rule that the plan does not know
//! of matters, it comes to be asked at every step.

use super::{Judge, Planner, Proposal, tuning};
use crate::base::{Random, Ticks};
use crate::problem::model::VarId;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Score {
    /// The problem's cost, less some constant.
    pub(super) cost: i64,
    /// How far the known rules are broken, in units of about one item of the plan.
    pub(super) excess: f64,
}

/// A kind of plan, and its moves.
pub(super) trait Space {
    type Plan: Clone + PartialEq;
    const NAME: &'static str;

    fn first(&mut self, penalty: f64, random: &mut Random) -> Self::Plan;
    fn read(&mut self, value: &dyn Fn(VarId) -> i64) -> Self::Plan;
    /// Changes a plan a little. A unit of excess counts as `penalty`.
    fn vary(&mut self, plan: &mut Self::Plan, penalty: f64, random: &mut Random);
    fn score(&self, plan: &Self::Plan) -> Score;
    fn propose(&self, plan: &Self::Plan) -> Proposal;
    /// The temperatures at which a round of cooling starts and ends.
    fn temperatures(&self, plan: &Self::Plan) -> [f64; 2];
    fn ticks(&self) -> Ticks;
}

pub(super) struct Annealing<S: Space> {
    space: S,
    random: Random,
    current: S::Plan,
    /// The best plan that the judge has yet to see.
    pending: Option<S::Plan>,
    /// The last and the best plans that the judge has passed, with their true costs.
    approved: Option<(S::Plan, i64)>,
    best: Option<(S::Plan, i64)>,
    /// The steps since the judge was asked, and between two questions.
    unjudged: u64,
    trust: u64,
    /// When the judge was last asked, and how long that took.
    hearing: (Ticks, Ticks),
    penalty: f64,
    /// The step within this round of cooling, and the round's length.
    round: (u64, u64),
    temperatures: [f64; 2],
}

impl<S: Space> Annealing<S> {
    pub(super) fn new(mut space: S, seed: u64) -> Self {
        let mut random = Random::new(seed);
        let current = space.first(tuning::LARGEST_NUMBER as f64, &mut random);
        let temperatures = space.temperatures(&current);
        Self {
            pending: (space.score(&current).excess == 0.0).then(|| current.clone()),
            space,
            random,
            current,
            approved: None,
            best: None,
            unjudged: 0,
            trust: 8,
            hearing: (0, 0),
            penalty: 20.0 * temperatures[0],
            round: (0, tuning::FIRST_ROUND),
            temperatures,
        }
    }

    /// How much worse the next plan may be.
    fn allowance(&mut self) -> f64 {
        let [hot, cold] = self.temperatures;
        -hot * (cold / hot).powf(self.round.0 as f64 / self.round.1 as f64)
            * self.random.fraction().ln()
    }

    fn step(&mut self) {
        let mut next = self.current.clone();
        self.space.vary(&mut next, self.penalty, &mut self.random);
        let (old, new) = (self.space.score(&self.current), self.space.score(&next));
        let loss = (new.cost - old.cost) as f64 + self.penalty * (new.excess - old.excess);
        let to_beat = self.pending.as_ref().or(self.best.as_ref().map(|best| &best.0));
        if new.excess == 0.0 && to_beat.is_none_or(|plan| new.cost < self.space.score(plan).cost) {
            self.pending = Some(next.clone());
        }
        // An estimate that the judge keeps correcting must not veto every step.
        let is_gamble = self.trust == 1 && new.excess == 0.0 && self.random.below(8) == 0;
        if (loss < self.allowance() || is_gamble) && next != self.current {
            (self.current, self.unjudged) = (next, self.unjudged + 1);
        }
        let factor = if old.excess > 0.0 { tuning::PENALTY_RISE } else { tuning::PENALTY_FALL };
        self.penalty =
            (self.penalty * factor).clamp(self.temperatures[1], 1e6 * self.temperatures[0]);
        self.round.0 += 1;
        if self.round.0 == self.round.1 {
            self.round = (0, self.round.1 + self.round.1 * tuning::ROUND_GROWTH / 100);
            if let Some((plan, cost)) = self.best.clone() {
                self.temperatures = self.space.temperatures(&plan);
                (self.current, self.approved) = (plan.clone(), Some((plan, cost)));
            }
        }
    }

    fn consult(&mut self, judge: &mut dyn Judge) {
        let (plan, start) =
            (self.pending.take().unwrap_or_else(|| self.current.clone()), judge.ticks());
        let verdict = judge.judge(&self.space.propose(&plan), S::NAME);
        (self.hearing, self.unjudged) = ((self.space.ticks(), judge.ticks() - start), 0);
        let offset = |plan, cost: i64| cost.saturating_sub(self.space.score(plan).cost);
        let expected = self.approved.as_ref().map(|(plan, cost)| offset(plan, *cost));
        let agrees =
            verdict.is_some_and(|cost| expected.is_none_or(|old| old == offset(&plan, cost)));
        self.trust = if agrees { self.trust + self.trust.div_ceil(2) } else { self.trust / 3 }
            .clamp(1, 1 << 20);
        let allowance = self.allowance();
        let last = self.approved.as_ref().map_or(i64::MAX, |last| last.1);
        if let Some(cost) =
            verdict.filter(|&cost| agrees || (cost.saturating_sub(last) as f64) < allowance)
        {
            if self.best.as_ref().is_none_or(|best| cost <= best.1) {
                self.best = Some((plan.clone(), cost));
            }
            self.approved = Some((plan, cost));
        }
        if let Some((plan, _)) = self.approved.as_ref().filter(|_| !agrees) {
            self.current = plan.clone();
        }
    }
}

impl<S: Space> Planner for Annealing<S> {
    fn run(&mut self, ticks: Ticks, judge: &mut dyn Judge) -> Option<Ticks> {
        // Another worker's solution is taken up between rounds, or if no plan of its own has passed.
        let own = self.best.as_ref().map_or(i64::MAX, |best| best.1);
        let (start, heard) = (self.space.ticks(), judge.ticks());
        if (self.best.is_none() && self.trust == 1 || self.round.0 < self.round.1 / 8)
            && let Some((cost, value)) = judge.better_than(own)
        {
            let plan = self.space.read(&value);
            if self.space.score(&plan).excess == 0.0 {
                if self.approved.is_none() || self.trust < 8 {
                    self.current = plan.clone();
                }
                self.pending = self.approved.is_some().then(|| plan.clone());
                self.approved.get_or_insert((plan.clone(), cost));
            }
            self.best = Some((plan, cost));
        }
        let spent =
            |this: &Self, judge: &dyn Judge| this.space.ticks() - start + judge.ticks() - heard;
        while spent(self, judge) < ticks {
            let is_due = match self.pending {
                Some(_) => {
                    self.unjudged >= self.trust
                        || self.space.ticks() >= self.hearing.0 + 8 * self.hearing.1
                }
                None => {
                    self.unjudged >= self.trust && self.space.score(&self.current).excess == 0.0
                }
            };
            if is_due { self.consult(judge) } else { self.step() }
        }
        Some(spent(self, judge))
    }
}
