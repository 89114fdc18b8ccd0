//! Horn formulas in linear time. Each clause has at most one positive literal, so once unit
//! propagation has found all that must be true, making the rest false satisfies every clause.

use crate::base::{Buckets, Budget, Stopped};
use crate::cnf::{Assignment, Cnf, Lit, Var};

const QUICK_PASSES: usize = 6;

/// `sign` is that of the literal of which a clause has at most one: false for dual Horn.
pub(super) fn solve(cnf: &Cnf, sign: bool, budget: &Budget) -> Result<Option<Assignment>, Stopped> {
    let mut is_derived = vec![false; cnf.variables()];
    let conclusion = |clause: &[Lit]| {
        clause.iter().find(|lit| lit.is_positive() == sign).map(|lit| lit.var().index())
    };
    // Passes in the file's order are kind to the cache, and often derive everything.
    let mut open: Vec<u32> = (0..cnf.len() as u32).collect();
    let mut is_consistent = true;
    for _ in 0..QUICK_PASSES {
        budget.check()?;
        let mut has_derived = false;
        open.retain(|&index| {
            let clause = cnf.clause(index as usize);
            let is_false = |lit: &Lit| (lit.is_positive() == sign) | is_derived[lit.var().index()];
            if !clause.iter().fold(true, |all, lit| all & is_false(lit)) {
                return true;
            }
            match conclusion(clause) {
                Some(var) => has_derived |= !std::mem::replace(&mut is_derived[var], true),
                None => is_consistent = false,
            }
            false
        });
        if !has_derived {
            open.clear();
        }
    }
    let premises = |&index: &u32| {
        let is_awaited = |lit: &&Lit| lit.is_positive() != sign && !is_derived[lit.var().index()];
        cnf.clause(index as usize)
            .iter()
            .filter(is_awaited)
            .map(move |lit| (lit.var().index(), index))
    };
    let users = Buckets::new(cnf.variables(), open.iter().flat_map(premises));
    let mut awaited = vec![0u32; cnf.len()];
    open.iter().flat_map(premises).for_each(|(_, index)| awaited[index as usize] += 1);
    open.retain(|&index| awaited[index as usize] == 0);
    for step in 0.. {
        budget.check_at(step)?;
        let Some(index) = open.pop() else { break };
        let Some(var) = conclusion(cnf.clause(index as usize)) else { return Ok(None) };
        if !std::mem::replace(&mut is_derived[var], true) {
            for &user in &users[var] {
                awaited[user as usize] -= 1;
                open.extend((awaited[user as usize] == 0).then_some(user));
            }
        }
    }
    let value = |var: Var| var.lit(is_derived[var.index()] == sign);
    Ok(is_consistent.then(|| Var::all(cnf.variables()).map(value).collect()))
}
