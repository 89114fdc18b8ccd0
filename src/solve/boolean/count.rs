//! Counts a Boolean problem's solutions: it is simplified and split, and each part is counted by the
//! cheapest method that fits.

use std::ops::ControlFlow;

use num_bigint::BigUint;

use super::{Options, portfolio};
use crate::base::{Budget, Stats, Stopped};
use crate::problem::Boolean;
use crate::sat::components::split;
use crate::sat::formula::Formula;
use crate::sat::gauss::{self, Elimination};
use crate::sat::parity::parities;
use crate::sat::proof::Proof;
use crate::sat::simplify::{Progress, Simplified, simplify};
use crate::sat::simulate::Simulation;
use crate::sat::{counter, enumerate, tuning};

/// The count and `true`, or a lower bound and `false`.
pub(super) fn count(input: Boolean<'_>, options: &Options, stats: &mut Stats) -> (BigUint, bool) {
    // The solver knows more ways to say no, and after a yes each unfinished part counts for at least 1.
    let first = portfolio::solve(input, options, &mut Proof::none(), stats);
    if !matches!(first, Ok(Some(_))) {
        return (BigUint::ZERO, first.is_ok());
    }
    let (formula, _) = Formula::of(input);
    let unused = input.variables() - formula.variables;
    let simplified =
        simplify(formula, &mut Proof::none(), &mut Progress::default(), &options.budget);
    let Ok(Some(Simplified { formula, equalities })) = simplified else {
        return (BigUint::ONE, false);
    };
    let mut free = unused + equalities.roots().count();
    let (mut factors, mut methods, mut is_exact) = (Vec::new(), Vec::new(), true);
    for part in split(&formula) {
        free -= part.originals.len();
        let counted = count_part(&part.formula, &options.budget);
        let (method, factor, is_finished) = counted.unwrap_or(("none", BigUint::ONE, false));
        factors.push(factor.max(BigUint::ONE));
        methods.extend((!methods.contains(&method)).then_some(method));
        is_exact &= is_finished;
    }
    stats.set(
        "engine",
        if methods.is_empty() { "simplification".into() } else { methods.join(", ") },
    );
    (counter::product(factors) << free, is_exact)
}

fn count_part(
    formula: &Formula,
    budget: &Budget,
) -> Result<(&'static str, BigUint, bool), Stopped> {
    budget.check()?;
    if formula.constraints.is_empty() && formula.long.len() == 1 {
        return Ok(("a single clause", (BigUint::ONE << formula.variables) - 1u8, true));
    }
    let found = parities(formula, budget)?;
    if found.are_everything
        && let Elimination::Consistent(echelon) =
            gauss::eliminate(formula.variables, &found.equations, false, f64::MAX, budget)?
    {
        return Ok(("rank of the parity system", BigUint::ONE << echelon.free().len(), true));
    }
    if let Some(simulation) =
        Simulation::new(formula).filter(|simulation| simulation.cost < tuning::COUNTING_SIMULATION)
    {
        return Ok(("circuit simulation", simulation.count(budget)?.into(), true));
    }
    let cnf = formula.to_cnf(&mut Proof::none());
    let mut listed = 0;
    if cnf.literals().len() <= tuning::MOST_LISTED_LITERALS {
        let finished = enumerate(&cnf, budget, &mut |_| {
            listed += 1;
            if listed > tuning::FEW_SOLUTIONS {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        });
        if listed <= tuning::FEW_SOLUTIONS {
            return Ok(("listing", listed.into(), finished.is_ok()));
        }
    }
    let (number, is_exact) = counter::count(&cnf, budget);
    Ok(("components with caching", number.max(listed.into()), is_exact))
}
