//! Explains a rank-3 instance or a CNF.

use super::minimise::Minimiser;
use super::oracle::BooleanOracle;
use super::rules::Rules;
use super::{Explanation, GRACE, chain};
use crate::base::{Budget, Error, Result, Stats, Stopped};
use crate::problem::Boolean;
use crate::problem::cnf::{Assignment, Cnf, Lit};
use crate::problem::rank3::{Constraint, Instance};
use crate::solve::{Options, Verified, boolean};

pub(super) fn explain(
    csp: Boolean<'_>,
    given: &[Lit],
    options: &Options,
    effort: usize,
) -> Result<Explanation> {
    let mut stats = Stats::default();
    match solve_subset(csp, 0..csp.constraints(), given, options, &mut stats) {
        Err(Stopped) => return Ok(Explanation { stats, ..Explanation::unknown() }),
        Ok(Some(found)) if !given.iter().all(|&lit| found.is_true(lit)) => {
            return Err(Error::internal("a solution lacks a value that was asked for"));
        }
        Ok(Some(found)) => {
            let solution = Some(Verified::check(csp, found)?);
            return Ok(Explanation {
                solution,
                is_complete: true,
                stats,
                ..Explanation::unknown()
            });
        }
        Ok(None) => {}
    }
    let rules = Rules::new(csp, given);
    let mut minimiser = Minimiser::new(csp.constraints());
    let is_complete = minimiser.run(&mut BooleanOracle::new(&rules, options, effort)).is_ok();
    stats.set("subsets_tried", minimiser.questions);
    let mut set = minimiser.set();
    // The whole problem has been refuted already.
    let is_confirmed = set.len() == csp.constraints() || confirm(csp, &set, given, options)?;
    if is_complete
        && let Ok(places) = chain::refute(&rules.select(&set))
        && places.len() == set.len()
    {
        set = places.into_iter().map(|place| set[place]).collect();
    }
    let is_complete = is_complete && is_confirmed;
    Ok(Explanation { conflict: Some(set), is_complete, stats, ..Explanation::unknown() })
}

/// Refutes the set afresh, from the constraints as they were read. False means that time ran out.
pub(super) fn confirm(
    csp: Boolean<'_>,
    set: &[usize],
    given: &[Lit],
    options: &Options,
) -> Result<bool> {
    let check =
        |options| solve_subset(csp, set.iter().copied(), given, options, &mut Stats::default());
    let found = if options.budget.is_spent() {
        check(&options.clone().budget(Budget::with_timeout(GRACE)))
    } else {
        check(options)
    };
    match found {
        Ok(Some(_)) => Err(Error::internal("the constraints of an explanation have a solution")),
        other => Ok(other.is_ok()),
    }
}

fn solve_subset(
    csp: Boolean<'_>,
    subset: impl Iterator<Item = usize>,
    given: &[Lit],
    options: &Options,
    stats: &mut Stats,
) -> Result<Option<Assignment>, Stopped> {
    match csp {
        Boolean::Rank3(instance) => {
            let mut part = Instance::new(instance.variables());
            subset.for_each(|index| part.push(instance.constraints()[index]));
            given.iter().for_each(|&lit| part.push(Constraint::clause(&[lit])));
            boolean::first(Boolean::Rank3(&part), options, stats)
        }
        Boolean::Cnf(cnf) => {
            let mut part = Cnf::new(cnf.variables());
            subset.for_each(|index| part.push(cnf.clause(index).iter().copied()));
            given.iter().for_each(|&lit| part.push([lit]));
            boolean::first(Boolean::Cnf(&part), options, stats)
        }
    }
}
