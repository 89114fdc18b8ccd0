//! 2-SAT in linear time. A clause `a or b` is the implications `not a -> b` and `not b -> a`.
//!
//! Literals on a cycle of implications are equal, so a variable on a cycle with its negation refutes
//! the formula. Otherwise, making true whichever literal comes later in topological order is a solution.

use super::proof::Proof;
use crate::base::{Buckets, Budget, Stopped};
use crate::problem::cnf::{Assignment, Cnf, Lit, Var};

/// Numbers each literal's strongly connected component, so that no implication leads to a lower number.
pub(super) fn components(
    variables: usize,
    clauses: &[[Lit; 2]],
    budget: &Budget,
) -> Result<Vec<u32>, Stopped> {
    let arcs = clauses
        .iter()
        .flat_map(|&[a, b]| [((!a).index(), b.index() as u32), ((!b).index(), a.index() as u32)]);
    let successors = Buckets::new(2 * variables, arcs);
    // Pearce's form of Tarjan's algorithm: one number a node, which is 0 before its visit, then the
    // earliest visit that it reaches, and at last its component, counted down from the top.
    let mut rank = vec![0u32; 2 * variables];
    let (mut visits, mut component) = (0, u32::MAX);
    let mut waiting: Vec<usize> = Vec::new();
    let mut path: Vec<(usize, u32, &[u32])> = Vec::new();
    for root in 0..2 * variables {
        let mut next = Some(root).filter(|&root| rank[root] == 0);
        loop {
            if let Some(node) = next.take() {
                budget.check_at(visits as usize)?;
                visits += 1;
                rank[node] = visits;
                path.push((node, visits, &successors[node]));
            }
            let Some((node, visit, rest)) = path.last_mut() else { break };
            match rest.first().map(|&successor| successor as usize) {
                Some(successor) if rank[successor] == 0 => next = Some(successor),
                Some(successor) => {
                    rank[*node] = rank[*node].min(rank[successor]);
                    *rest = &rest[1..];
                }
                None => {
                    if rank[*node] == *visit {
                        while let Some(member) = waiting.pop_if(|member| rank[*member] >= *visit) {
                            rank[member] = component;
                        }
                        rank[*node] = component;
                        component -= 1;
                    } else {
                        waiting.push(*node);
                    }
                    path.pop();
                }
            }
        }
    }
    Ok(rank)
}

/// Solves a formula whose clauses have one or two literals.
pub(super) fn solve(
    cnf: &Cnf,
    proof: &mut Proof,
    budget: &Budget,
) -> Result<Option<Assignment>, Stopped> {
    let mut clauses: Vec<[Lit; 2]> =
        cnf.clauses().map(|clause| [clause[0], clause[clause.len() - 1]]).collect();
    let mut solution = Assignment::all_false(cnf.variables());
    peel(cnf.variables(), &mut clauses, &mut solution, budget)?;
    let mut core = Cnf::new(0);
    clauses.into_iter().for_each(|clause| core.push(clause));
    let (core, renumbering) = core.compact();
    let rank = components(core.variables(), core.literals().as_chunks().0, budget)?;
    for var in Var::all(core.variables()) {
        let [low, high] = [false, true].map(|value| rank[var.lit(value).index()]);
        let lit = renumbering.original(var.lit(high > low));
        if low == high {
            proof.add(&[lit]);
            return Ok(None);
        }
        solution.set(lit);
    }
    Ok(Some(solution))
}

/// Makes true the literals whose negations occur nowhere, for as long as that removes many clauses.
/// These passes need only a bit for each literal, which stays in the cache where the graph would not.
fn peel(
    variables: usize,
    clauses: &mut Vec<[Lit; 2]>,
    solution: &mut Assignment,
    budget: &Budget,
) -> Result<(), Stopped> {
    let mut occurs = vec![0u64; variables.div_ceil(32)];
    loop {
        budget.check()?;
        occurs.fill(0);
        clauses
            .as_flattened()
            .iter()
            .for_each(|lit| occurs[lit.index() / 64] |= 1 << (lit.index() % 64));
        let is_opposed = |lit: Lit| occurs[lit.index() / 64] >> ((!lit).index() % 64) & 1 == 1;
        let (before, mut kept) = (clauses.len(), 0);
        for index in 0..before {
            let [a, b] = clauses[index];
            clauses[kept] = [a, b];
            kept += usize::from(is_opposed(a) & is_opposed(b));
        }
        clauses.truncate(kept);
        for (word, &bits) in occurs.iter().enumerate() {
            let mut pure = bits & !(bits >> 1) & 0x5555_5555_5555_5555;
            while pure != 0 {
                solution.set(Lit::from_index(64 * word + pure.trailing_zeros() as usize));
                pure &= pure - 1;
            }
        }
        if 16 * (before - kept) <= before.max(occurs.len()) {
            return Ok(());
        }
    }
}
