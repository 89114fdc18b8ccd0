//! Horn formulas in linear time. Each clause has at most one positive literal, so once unit
//! propagation has found all that must be true, making the rest false satisfies every clause.
//!
//! A clause waits on one premise at a time, so one that never fires is touched only once.

use crate::base::{Budget, Stopped};
use crate::problem::cnf::{Assignment, Cnf, Lit};

const NONE: u32 = u32::MAX;

/// `sign` is that of the literal of which a clause has at most one: false for dual Horn.
pub(super) fn solve(cnf: &Cnf, sign: bool, budget: &Budget) -> Result<Option<Assignment>, Stopped> {
    let mut solution = Assignment::from_values(std::iter::repeat_n(!sign, cnf.variables()));
    // For each variable, the first clause that waits on it; for each clause, the next, and its place.
    let mut first = vec![NONE; cnf.variables()];
    let mut waiting = vec![(NONE, 0); cnf.len()];
    // The first clauses of the lists that have been woken.
    let mut woken: Vec<u32> = Vec::new();
    let mut unseen = 0..cnf.len();
    for step in 0.. {
        budget.check_at(step)?;
        let Some(index) = woken.pop().map(|index| index as usize).or_else(|| unseen.next()) else {
            break;
        };
        let (clause, (next, place)) = (cnf.clause(index), waiting[index]);
        woken.extend((next != NONE).then_some(next));
        let is_awaited = |&lit: &Lit| (lit.is_positive() != sign) & solution.is_true(lit);
        if let Some(offset) = clause[place as usize..].iter().position(is_awaited) {
            let place = place + offset as u32;
            let list = &mut first[clause[place as usize].var().index()];
            waiting[index] = (std::mem::replace(list, index as u32), place);
        } else if let Some(&conclusion) = clause.iter().find(|lit| lit.is_positive() == sign) {
            solution.set(conclusion);
            let list = std::mem::replace(&mut first[conclusion.var().index()], NONE);
            woken.extend((list != NONE).then_some(list));
        } else {
            return Ok(None);
        }
    }
    Ok(Some(solution))
}
