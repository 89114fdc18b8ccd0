//! One descent without backtracking. A large formula is often loose enough for that, and it costs far
//! less than simplifying the formula would.

use super::units::Units;
use crate::base::{Budget, Stopped};
use crate::problem::cnf::{Assignment, Cnf, Var};

/// Makes the variables false in turn, or else true in turn, taking the other value where one fails at once.
pub(crate) fn descend(cnf: &Cnf, budget: &Budget) -> Result<Option<Assignment>, Stopped> {
    let Some(mut units) = Units::new(cnf, budget)? else { return Ok(None) };
    let root = units.trail().len();
    'phases: for phase in [false, true] {
        units.undo(root);
        // Failed attempts are undone, and must not add up to more than a few descents.
        let mut allowance = 4 * cnf.variables();
        for var in Var::all(cnf.variables()) {
            budget.check_at(var.index())?;
            let before = units.trail().len();
            if units.is_free(var) && !units.decide(var.lit(phase)) {
                allowance = allowance.saturating_sub(units.trail().len() - before);
                units.undo(before);
                if allowance == 0 || !units.decide(var.lit(!phase)) {
                    continue 'phases;
                }
            }
        }
        return Ok(Some(units.trail().iter().copied().collect()));
    }
    Ok(None)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::Random;
    use crate::testing::{cnf_solutions, random_cnf};

    #[test]
    fn what_it_finds_is_a_solution() {
        let random = &mut Random::new(26);
        let is_solved = |_: &usize| {
            let cnf = random_cnf(random);
            let found = descend(&cnf, &Budget::unlimited()).unwrap();
            found.inspect(|found| assert!(cnf_solutions(&cnf).contains(found))).is_some()
        };
        assert!((0..300).filter(is_solved).count() > 100);
    }
}
