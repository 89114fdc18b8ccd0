//! Finds groups of variables that must all differ, among rules that only say so pair by pair.

use std::cmp::Reverse;

use rustc_hash::FxHashSet;

use crate::base::Buckets;
use crate::problem::model::VarId;

/// Steps allowed for each pair, and in any case.
const EFFORT: (usize, usize) = (50, 5_000_000);

/// Greedy cliques of three or more, which try to cover every pair.
pub(super) fn cliques(variables: usize, pairs: &[(VarId, VarId)]) -> Vec<Vec<VarId>> {
    let mut arcs: Vec<(VarId, VarId)> =
        pairs.iter().flat_map(|&(one, other)| [(one, other), (other, one)]).collect();
    arcs.sort_unstable();
    arcs.dedup();
    let neighbours = Buckets::new(variables, arcs.iter().copied());
    let are_joined = |one: VarId, other: &VarId| neighbours[one].binary_search(other).is_ok();
    arcs.retain(|(one, other)| {
        one < other && neighbours[*one].len().min(neighbours[*other].len()) > 1
    });
    arcs.sort_by_key(|&(one, other)| Reverse(neighbours[one].len().min(neighbours[other].len())));
    let (mut found, mut covered) = (Vec::new(), FxHashSet::default());
    let mut allowance = EFFORT.0 * pairs.len() + EFFORT.1;
    for (one, other) in arcs {
        if covered.contains(&(one, other)) {
            continue;
        }
        let common: Vec<VarId> =
            neighbours[one].iter().copied().filter(|var| are_joined(other, var)).collect();
        let Some(left) = allowance.checked_sub(neighbours[one].len() + 2 * common.len().pow(2))
        else {
            break;
        };
        allowance = left;
        let mut best_first = common.clone();
        best_first.sort_by_cached_key(|&var| {
            Reverse(common.iter().filter(|other| are_joined(var, other)).count())
        });
        let mut clique = vec![one, other];
        for var in best_first {
            if clique.iter().all(|member| are_joined(var, member)) {
                clique.push(var);
            }
        }
        if clique.len() > 2 {
            clique.sort_unstable();
            covered.extend(clique.iter().enumerate().flat_map(|(place, &var)| {
                clique[..place].iter().map(move |&earlier| (earlier, var))
            }));
            found.push(clique);
        }
    }
    found
}
