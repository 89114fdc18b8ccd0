//! Lists a Boolean problem's solutions, with the polynomial techniques where they apply.

use std::ops::ControlFlow;

use super::{Options, portfolio};
use crate::base::{Stats, Stopped};
use crate::problem::Boolean;
use crate::problem::cnf::{Assignment, Var};
use crate::sat::enumerate::{count_up, enumerate_from};
use crate::sat::formula::Formula;
use crate::sat::gauss::{self, Elimination};
use crate::sat::parity::parities;
use crate::sat::proof::Proof;
use crate::sat::simplify::{Progress, Simplified, simplify};

/// Calls `each` on every solution, until it breaks.
pub(super) fn list(
    input: Boolean<'_>,
    options: &Options,
    stats: &mut Stats,
    each: &mut dyn FnMut(&Assignment) -> ControlFlow<()>,
) -> Result<(), Stopped> {
    let budget = &options.budget;
    let Some(first) = portfolio::solve(input, options, &mut Proof::none(), stats)? else {
        return Ok(());
    };
    let (formula, renumbering) = Formula::of(input);
    if let Some(Simplified { formula, equalities }) =
        simplify(formula, &mut Proof::none(), &mut Progress::default(), budget)?
        && let found = parities(&formula, budget)?
        && found.are_everything
        && !found.equations.is_empty()
        && let Elimination::Consistent(echelon) =
            gauss::eliminate(formula.variables, &found.equations, false, f64::MAX, budget)?
    {
        // Each choice of the free variables, and of those that nothing uses, is one solution.
        let original = |var: Var| renumbering.originals()[var.index()];
        let is_root = |var: &Var| equalities.find(var.lit(true)).var() == *var;
        let free: Vec<Var> = echelon.free().into_iter().filter(is_root).collect();
        let unused = Var::all(input.variables()).filter(|&var| renumbering.dense(var).is_none());
        let mut solution = Assignment::all_false(input.variables());
        loop {
            budget.check()?;
            let roots = echelon.solution(
                free.iter().copied().filter(|&var| solution.is_true(original(var).lit(true))),
            );
            equalities
                .extend(&roots)
                .literals()
                .for_each(|lit| solution.set(renumbering.original(lit)));
            if each(&solution).is_break()
                || !count_up(
                    &mut solution,
                    free.iter().copied().map(original).chain(unused.clone()),
                )
            {
                return Ok(());
            }
        }
    }
    enumerate_from(&input.clauses(), &first, budget, each)
}
