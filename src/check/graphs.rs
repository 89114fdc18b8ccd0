//! When `all_different` and `circuit` plainly have no solution.

use rustc_hash::FxHashSet;

use super::domains::Domains;
use super::rules::LISTED;
use super::{Hint, Term};

/// Whether some terms outnumber their values: two with one value, those within the hinted interval,
/// or those from which no free value can be reached by moving others aside.
pub(super) fn lack_values(terms: &[Term], domains: &Domains, [low, high]: Hint) -> bool {
    let mut taken = FxHashSet::default();
    let is_within = |term: &&Term| low <= term.bounds(domains).0 && term.bounds(domains).1 <= high;
    if terms.iter().filter_map(|term| term.fixed(domains)).any(|value| !taken.insert(value))
        || low <= high && terms.iter().filter(is_within).count() as i64 > high - low + 1
    {
        return true;
    }
    let is_narrow = |term: &&Term| term.bounds(domains).1 - term.bounds(domains).0 < LISTED;
    let values: Vec<Vec<i64>> =
        terms.iter().filter(is_narrow).map(|term| term.values(domains).collect()).collect();
    let mut owners = rustc_hash::FxHashMap::default();
    (0..values.len()).any(|term| !seat(term, &values, &mut owners, &mut FxHashSet::default()))
}

/// Kuhn's search for an augmenting path.
fn seat(
    term: usize,
    values: &[Vec<i64>],
    owners: &mut rustc_hash::FxHashMap<i64, usize>,
    tried: &mut FxHashSet<i64>,
) -> bool {
    let free = values[term].iter().copied().find(|value| !owners.contains_key(value));
    let found = free.or_else(|| {
        values[term]
            .iter()
            .copied()
            .find(|&value| tried.insert(value) && seat(owners[&value], values, owners, tried))
    });
    found.map(|value| owners.insert(value, term)).is_some()
}

/// Whether two nodes that must be on the cycle cannot reach each other.
pub(super) fn falls_apart(next: &[Term], domains: &Domains) -> bool {
    let needed: Vec<usize> =
        (0..next.len()).filter(|&node| !next[node].allows(node as i64, domains)).collect();
    let arcs = |from: usize| {
        next[from].values(domains).map(|to| to as usize).filter(|&to| to < next.len())
    };
    let forwards: Vec<Vec<usize>> = (0..next.len()).map(|from| arcs(from).collect()).collect();
    let mut backwards = vec![Vec::new(); next.len()];
    for (from, heads) in forwards.iter().enumerate() {
        heads.iter().for_each(|&to| backwards[to].push(from));
    }
    [forwards, backwards].iter().any(|arcs| {
        let (mut is_reached, mut stack) =
            (vec![false; next.len()], Vec::from_iter(needed.first().copied()));
        while let Some(node) = stack.pop() {
            if !std::mem::replace(&mut is_reached[node], true) {
                stack.extend(&arcs[node]);
            }
        }
        needed.iter().any(|&node| !is_reached[node])
    })
}
