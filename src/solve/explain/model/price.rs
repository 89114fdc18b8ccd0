//! What the rules that were asked about cost the objective.

use std::sync::Arc;

use super::question::limited;
use crate::base::Result;
use crate::problem::model::{Problem, Sense};
use crate::solve::model::{race, unknown_if_stopped};
use crate::solve::{Options, Verified};

/// The effort for a first look at the unrestricted problem.
const GLANCE: u64 = 1000;

/// The best scores that were found with the added rules and without them.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Price {
    pub(crate) with: i64,
    pub(crate) without: i64,
    /// Whether both are optimal.
    pub(crate) is_proved: bool,
}

impl Price {
    pub(crate) fn cost(self) -> u64 {
        self.with.abs_diff(self.without)
    }
}

/// The best solution that has the added rules, given one that does, and its price.
pub(super) fn compare(
    problem: &Arc<Problem>,
    first: Verified,
    options: &Options,
) -> Result<(Verified, Price)> {
    let optimise = |problem, options| unknown_if_stopped(race(problem, true, options, &mut |_| ()));
    let score = |solution: &Verified| solution.objective().unwrap_or(0);
    let sign = if problem.sense() == Some(Sense::Maximize) { -1 } else { 1 };
    let own = problem.rules().iter().filter(|rule| !rule.is_extra()).cloned().collect();
    let free = Arc::new(problem.with_rules(own));
    // A timeout in the next search must still leave something to compare with.
    let brief = limited(options, GLANCE);
    let glance = optimise(&free, &brief)?;
    let restricted = optimise(problem, options)?;
    let full = if glance.is_complete() { glance.clone() } else { optimise(&free, options)? };
    let best = restricted.solution().filter(|found| sign * score(found) <= sign * score(&first));
    let best = best.cloned().unwrap_or(first);
    let with = score(&best);
    let others = glance.objective().into_iter().chain(full.objective());
    let without = sign * others.fold(sign * with, |least, other| least.min(sign * other));
    let is_proved = restricted.is_complete()
        && full.is_complete()
        && problem.covers(Some(with))
        && free.covers(Some(without));
    Ok((best, Price { with, without, is_proved }))
}
