//! A Boolean problem on the finite-domain engines, or in parts.

use std::ops::ControlFlow;
use std::sync::Arc;

use super::{Algorithm, Count, Engine, Options, Outcome, Verified, model, parts};
use crate::base::{Error, Result, Stats};
use crate::cp::{Cube, check_arcs};
use crate::encode::flat::Test;
use crate::encode::{boolean_to_problem, scope_sizes};
use crate::problem::Boolean;
use crate::problem::cnf::{Assignment, Cnf, Var};
use crate::problem::model::Problem;

/// Whether the options ask for something that only the finite-domain side has.
pub(super) fn is_needed(options: &Options) -> bool {
    options.part.is_some()
        || !options.distinct.is_empty()
        || matches!(options.engine, Engine::Cp | Engine::Local)
        || options.method.algorithm.is_some()
        || options.method.has_orders()
}

fn problem(csp: Boolean<'_>, options: &Options) -> Result<Arc<Problem>> {
    if let Some(Algorithm::Tree(_)) = options.method.algorithm {
        check_arcs(scope_sizes(csp))?;
    }
    boolean_to_problem(csp, &options.budget).map(Arc::new)
}

fn back(csp: Boolean<'_>, solution: &Verified) -> Result<Verified> {
    let values = solution.values().map_or(&[][..], |(_, values)| values);
    Verified::check(csp, Assignment::from_values(values.iter().map(|&value| value != 0)))
}

fn outcome_back(csp: Boolean<'_>, outcome: Outcome) -> Result<Outcome> {
    let Some(solution) = outcome.solution() else { return Ok(outcome) };
    Ok(Outcome::new(Some(back(csp, solution)?), outcome.is_complete(), outcome.stats))
}

/// Whether the Boolean engines can take the part, a cube at a time.
fn goes_by_cubes(options: &Options) -> bool {
    !options.check && !is_needed(&Options { part: None, ..options.clone() })
}

/// The problem's clauses within each cube of the part.
fn within_cubes<'a>(
    csp: Boolean<'a>,
    options: &Options,
) -> Result<impl Iterator<Item = Cnf> + use<'a>> {
    let confined = move |cube: Cube| {
        let mut cnf = csp.clauses().into_owned();
        cube.iter()
            .for_each(|atom| cnf.push([Var::from_index(atom.var).lit(atom.test == Test::Above)]));
        cnf
    };
    Ok(parts::cubes_of_part(&*problem(csp, options)?, options)?.into_iter().map(confined))
}

pub(super) fn solve(csp: Boolean<'_>, options: &Options) -> Result<Outcome> {
    if !goes_by_cubes(options) {
        return outcome_back(csp, model::solve(&problem(csp, options)?, options, &mut |_| ())?);
    }
    let mut stats = Stats::default();
    for cnf in within_cubes(csp, options)? {
        if let Some(found) = super::boolean::first(Boolean::Cnf(&cnf), options, &mut stats)
            .map_err(|_| Error::stopped())?
        {
            return Ok(Outcome::new(Some(Verified::check(csp, found)?), true, stats));
        }
    }
    Ok(Outcome::new(None, true, stats))
}

pub(super) fn all(
    csp: Boolean<'_>,
    options: &Options,
    each: &mut dyn FnMut(&Verified) -> ControlFlow<()>,
) -> Result<Outcome> {
    // The last solution is checked again with the outcome, which is where a fault shows.
    let mut each = |solution: &Verified| {
        back(csp, solution).map_or(ControlFlow::Break(()), |solution| each(&solution))
    };
    outcome_back(csp, model::all(&problem(csp, options)?, options, &mut each)?)
}

pub(super) fn count(csp: Boolean<'_>, options: &Options) -> Result<Count> {
    if !goes_by_cubes(options) {
        return model::count(&problem(csp, options)?, options);
    }
    let mut total = Count { number: 0u8.into(), is_exact: true, stats: Stats::default() };
    for cnf in within_cubes(csp, options)? {
        let count = super::boolean::count(Boolean::Cnf(&cnf), options);
        total = Count { number: total.number + count.number, ..count };
        if !total.is_exact {
            break;
        }
    }
    Ok(total)
}
