//! What the rules that were asked about cost the objective.

use std::sync::Arc;

use super::question::limited;
use crate::base::Result;
use crate::problem::model::{Problem, Quantity};
use crate::solve::model::unknown_if_stopped;
use crate::solve::{Options, Verified, goals};

/// The effort for a first look at the unrestricted problem.
const GLANCE: u64 = 1000;

/// The best scores that were found with the added rules and without them.
#[derive(Clone, Debug)]
pub(crate) struct Price {
    /// One for each goal.
    pub(crate) with: Vec<Quantity>,
    pub(crate) without: Vec<Quantity>,
    /// Whether both are optimal.
    pub(crate) is_proved: bool,
}

impl Price {
    /// How much worse a goal is.
    pub(crate) fn cost(&self, goal: usize) -> Quantity {
        let (with, without) = (self.with[goal], self.without[goal]);
        with.unit.amount().of((with.steps - without.steps).abs())
    }

    /// The first goal that is worse, or else the first.
    pub(crate) fn deciding_goal(&self) -> usize {
        self.with.iter().zip(&self.without).position(|(one, other)| one != other).unwrap_or(0)
    }
}

/// The best solution that has the added rules, given one that does, and its price.
pub(super) fn compare(
    problem: &Arc<Problem>,
    first: Verified,
    options: &Options,
) -> Result<(Verified, Price)> {
    let optimise =
        |problem, options| unknown_if_stopped(goals::solve(problem, options, &mut |_| ()));
    let costs = |found: &&Verified| found.values().map(|(_, values)| problem.costs(values));
    let scores = |found: &Verified| found.values().map(|(_, values)| problem.scores(values));
    let own = problem.rules().iter().filter(|rule| !rule.is_extra()).cloned().collect();
    let free = Arc::new(problem.with_rules(own));
    // A timeout in the next search must still leave something to compare with.
    let brief = limited(options, GLANCE);
    let glance = optimise(&free, &brief)?;
    let restricted = optimise(problem, options)?;
    let full = if glance.is_complete() { glance.clone() } else { optimise(&free, options)? };
    let best =
        restricted.solution().into_iter().chain([&first]).min_by_key(costs).unwrap_or(&first);
    let others = glance.solution().into_iter().chain(full.solution());
    let best_free = others.chain([best]).min_by_key(costs).unwrap_or(best);
    let [with, without] = [best, best_free].map(|found| scores(found).unwrap_or_default());
    let is_proved = restricted.is_complete() && full.is_complete();
    Ok((best.clone(), Price { with, without, is_proved }))
}
