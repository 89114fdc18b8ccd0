//! Satisfies the greatest weight, and verifies each improvement before anyone hears of it.

use super::{Engine, Options, Outcome, Verified, boolean};
use crate::base::{Budget, Error, Result, Stats};
use crate::problem::Boolean;
use crate::problem::cnf::Assignment;
use crate::sat::max::Race;

/// Below this many constraints, threads cost more than they give.
const SMALL: usize = 200;

pub(super) fn solve(
    csp: Boolean<'_>,
    options: &Options,
    on_better: &mut dyn FnMut(&Verified),
) -> Result<Outcome> {
    let total: u64 = (0..csp.constraints()).map(|index| csp.weight(index)).sum();
    let mut stats = Stats::default();
    let budget = options.budget.child();
    let Ok(race) = Race::new(csp, &budget) else {
        let solution = Verified::weigh(csp, Assignment::all_false(csp.variables()))?;
        on_better(&solution);
        return Ok(Outcome::optimised(solution, total as i64, stats));
    };
    let mut latest = |known: Option<Verified>| {
        let weight = |cost: u64| i64::try_from(total.checked_sub(cost)?).ok();
        if let Some(known) = known.filter(|known| known.objective() == weight(race.upper())) {
            return Ok(known);
        }
        let (assignment, cost) = race.best();
        let solution = Verified::weigh(csp, assignment)?;
        if solution.objective() != weight(cost) {
            return Err(Error::internal("an engine's solution does not have the weight it claims"));
        }
        on_better(&solution);
        Ok(solution)
    };
    let mut best = Ok(None);
    let mut report = || {
        if let Ok(known) = &mut best {
            best = latest(known.take()).map(Some).inspect_err(|_| budget.cancel());
        }
    };
    let threads = options.thread_count();
    let decide = |part: Boolean<'_>, budget: &Budget| {
        // With three threads or more, the plain solver has one of its own and may race on others.
        let spare = threads.saturating_sub(2).max(1);
        let threads = if part.constraints() < SMALL { 1 } else { spare };
        let options = options.clone().max_csp(false).budget(budget.clone()).threads(threads);
        boolean::first(part, &options, &mut Stats::default())
    };
    match options.engine {
        Engine::Sat => race.run_cores(&mut report),
        _ => race.run(threads, options.seed, &decide, &mut report),
    }
    let solution = latest(best?)?;
    if race.lower() > race.upper() {
        return Err(Error::internal("a solution is better than the bound that was proved"));
    }
    race.note(&mut stats);
    Ok(Outcome::optimised(solution, (total - race.lower()) as i64, stats))
}
