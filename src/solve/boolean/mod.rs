//! Runs the Boolean engines on a rank-3 instance or a CNF.

mod count;
mod list;
pub(super) mod max;
mod portfolio;
mod race;
#[cfg(test)]
mod tests;

use std::ops::ControlFlow;

use super::{Count, Engine, Options, Outcome, Verified};
use crate::base::{Result, Stats, Stopped};
use crate::problem::Boolean;
use crate::problem::cnf::Assignment;
use crate::sat::{self, Evidence, Proof};

fn decide(
    csp: Boolean<'_>,
    options: &Options,
    proof: &mut Proof,
    stats: &mut Stats,
) -> Result<Option<Assignment>, Stopped> {
    if options.engine == Engine::Sat {
        stats.set("engine", "varisat");
        return portfolio::solve_by_varisat(csp, options, proof);
    }
    portfolio::solve(csp, options, proof, stats)
}

/// A solution that is not yet verified, or a "no" that is not certified.
pub(super) fn first(
    csp: Boolean<'_>,
    options: &Options,
    stats: &mut Stats,
) -> Result<Option<Assignment>, Stopped> {
    decide(csp, options, &mut Proof::new(Evidence::None), stats)
}

pub(super) fn solve(csp: Boolean<'_>, options: &Options) -> Result<Outcome> {
    let mut proof = Proof::new(match (options.keeps_proof, options.check) {
        (true, _) => Evidence::Drat,
        (false, true) => Evidence::Any,
        (false, false) => Evidence::None,
    });
    let mut stats = Stats::default();
    Ok(match decide(csp, options, &mut proof, &mut stats) {
        Ok(Some(assignment)) => Outcome::new(Some(Verified::check(csp, assignment)?), true, stats),
        Ok(None) => {
            let check = |proof| sat::check(&csp.clauses(), proof, &options.budget);
            let certified = if options.check { check(&mut proof)? } else { None };
            let outcome = Outcome::new(None, certified.is_some() == options.check, stats);
            outcome.with_evidence(certified, options.keeps_proof.then_some(proof))
        }
        Err(Stopped) => Outcome::new(None, false, stats),
    })
}

pub(super) fn all(
    csp: Boolean<'_>,
    options: &Options,
    stats: &mut Stats,
    each: &mut dyn FnMut(&Assignment) -> ControlFlow<()>,
) -> Result<(), Stopped> {
    if options.engine == Engine::Sat {
        stats.set("engine", "backtracking with varisat");
        return sat::enumerate(&csp.clauses(), &options.budget, each);
    }
    list::list(csp, options, stats, each)
}

pub(super) fn count(csp: Boolean<'_>, options: &Options) -> Count {
    let mut stats = Stats::default();
    let (number, is_exact) = count::count(csp, options, &mut stats);
    Count { number, is_exact, stats }
}
