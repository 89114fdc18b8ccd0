//! Counts by listing, where the count is to stop at a limit or to tell solutions apart by some variables only.

use std::ops::ControlFlow;

use super::{Count, Options, count, solve_all, tuning};
use crate::base::Result;
use crate::problem::Csp;

pub(super) fn count_by_listing(csp: &Csp, options: &Options) -> Result<Count> {
    let (limit, options) = (options.limit, Options { limit: None, ..options.clone() });
    if let Some(limit) = limit.filter(|&it| it > tuning::LISTED_AT_ONCE)
        && options.distinct.is_empty()
    {
        // The counters multiply what a list would have to go through.
        let brief = options.budget.rationed(tuning::COUNTING_EFFORT);
        let found = count(csp, &options.clone().budget(brief).threads(1))?;
        if found.at_least() >= limit {
            return Ok(Count { number: limit.into(), is_exact: false, ..found });
        } else if found.is_exact {
            return Ok(found);
        }
    }
    let mut number = 0u64;
    let outcome = solve_all(csp, &options, |_| {
        number += 1;
        if Some(number) == limit { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    })?;
    let is_exact = outcome.is_complete() && Some(number) != limit;
    Ok(Count { number: number.into(), is_exact, stats: outcome.stats })
}
