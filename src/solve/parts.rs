//! `--part K/N`: deals the cubes of the search space out to N parts.

use std::sync::Arc;

use crate::base::{Error, Random, Result};
use crate::cp::{Cube, Purpose, Solver, cubes};
use crate::encode::flat::{Atom, Flat, Test, Wanted};
use crate::problem::model::{Comparison, Expr, Kind, Problem, Rule, VarId, overflow};
use crate::solve::Options;

/// Cubes for each part, and in all: many small ones even out the errors in their estimated sizes.
const CUBES: (usize, usize) = (64, 20_000);

/// The cubes of the part that the options ask for; without a part, the whole space as one.
pub(super) fn cubes_of_part(problem: &Problem, options: &Options) -> Result<Vec<Cube>> {
    let Some((part, parts)) = options.part.filter(|&(_, parts)| parts > 1) else {
        return Ok(vec![Vec::new()]);
    };
    let flat = Flat::of(problem, Wanted::default(), &options.budget)?;
    let mut solver =
        Solver::new(&flat, Purpose::Search, &options.budget).map_err(|_| Error::stopped())?;
    let variables: Vec<VarId> = (0..problem.variables()).collect();
    let wanted = (CUBES.0 * parts).min(CUBES.1).max(2 * parts);
    let mut all = cubes(&mut solver, &variables, Vec::new(), wanted, &options.budget)
        .map_err(|_| Error::stopped())?;
    // Each round of the deal is shuffled, so that no part always gets the same side of a split.
    let mut random = Random::new(0);
    all.chunks_mut(parts).for_each(|round| random.shuffle(round));
    Ok(all.into_iter().skip(part - 1).step_by(parts).collect())
}

/// The problem with a rule that keeps to the part, and one that asks for a better objective.
pub(super) fn confined(problem: &Arc<Problem>, options: &Options) -> Result<Arc<Problem>> {
    let mut confined = problem.clone();
    let mut add = |rule, name| Arc::make_mut(&mut confined).add_rule(Rule::new(rule, 0, name));
    if options.part.is_some() {
        let test = |&Atom { var, test, value }: &Atom| {
            let comparison =
                if test == Test::AtMost { Comparison::LessOrEqual } else { Comparison::Greater };
            Expr::Var(var).compare(comparison, Expr::Const(value, Kind::Integer))
        };
        let cubes = cubes_of_part(problem, options)?;
        let cubes = cubes.iter().map(|cube| Expr::And(cube.iter().map(test).collect()));
        add(Expr::Or(cubes.collect()), "the part").map_err(Error::input)?;
    }
    if let Some(known) = options.better_than {
        (problem.first_goal().map(|goal| goal.beats(known, false)).ok_or_else(overflow))
            .and_then(|rule| add(rule, "a better objective"))
            .map_err(|cause| Error::input(format!("--better-than {known}: {cause}")))?;
    }
    Ok(confined)
}
