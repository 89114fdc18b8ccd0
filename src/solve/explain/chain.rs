//! Refutes by unit propagation alone, and keeps the reasoning.
//!
//! Each forced literal has a clause as its reason. Going back through the reasons from a violated
//! clause finds a core in linear time, and in the order of forcing it reads as an argument.

use super::rules::Part;
use crate::problem::cnf::{Assignment, Var};

/// The places of the rules that lead to a conflict, in that order; or without one, the forced values.
pub(super) fn refute(part: &Part) -> Result<Vec<usize>, Assignment> {
    let (cnf, occurrences) = (&part.cnf, part.cnf.occurrences());
    let mut open: Vec<u32> = cnf.clauses().map(|clause| clause.len() as u32).collect();
    // A stack follows one line of reasoning to its end before it starts the next.
    let mut ready: Vec<usize> = (0..cnf.len()).rev().filter(|&index| open[index] <= 1).collect();
    let (mut values, mut trail) = (Assignment::new(), Vec::new());
    while let Some(index) = ready.pop() {
        match cnf.clause(index).iter().find(|&&lit| !values.is_true(!lit)) {
            None => return Ok(reasons(part, &trail, index)),
            Some(&lit) if values.is_true(lit) => {}
            Some(&lit) => {
                values.set(lit);
                trail.push((lit.var(), index));
                for &other in occurrences[(!lit).index()].iter().rev() {
                    open[other as usize] -= 1;
                    if open[other as usize] <= 1 {
                        ready.push(other as usize);
                    }
                }
            }
        }
    }
    Err(values)
}

fn reasons(part: &Part, trail: &[(Var, usize)], conflict: usize) -> Vec<usize> {
    let mut matters = vec![false; part.cnf.variables()];
    let mut clauses = Vec::new();
    let steps = trail.iter().rev().map(|&(var, reason)| (Some(var), reason));
    for (var, index) in [(None, conflict)].into_iter().chain(steps) {
        if var.is_none_or(|var| matters[var.index()]) {
            part.cnf.clause(index).iter().for_each(|lit| matters[lit.var().index()] = true);
            clauses.push(index);
        }
    }
    let owners = || clauses.iter().rev().filter_map(|&i| Some(part.owners[i]? as usize));
    let mut is_listed = vec![false; owners().max().map_or(0, |last| last + 1)];
    owners().filter(|&place| !std::mem::replace(&mut is_listed[place], true)).collect()
}
