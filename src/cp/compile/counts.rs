//! Finds counts of each value of the same variables. Every variable has exactly one value, so those
//! counts add up to the number of variables, which none of them shows alone.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use crate::encode::flat::{Constraint, Flat, Linear};
use crate::problem::model::{Ranges, VarId};

/// A linear constraint that has `factor × count` in it.
pub(super) struct Count {
    /// For each variable counted, one that is 1 if it has the value and 0 if not.
    pub(super) indicators: Vec<VarId>,
    pub(super) factor: i64,
    /// The constraint without the count.
    pub(super) rest: Linear,
}

/// For each list of variables whose values are all counted: for each value, the constraints on its count.
pub(super) fn covers(flat: &Flat) -> Vec<Vec<Vec<Count>>> {
    let mut meanings: FxHashMap<VarId, (VarId, i64)> = FxHashMap::default();
    for constraint in &flat.constraints {
        if let Constraint::Member(var, set, holds) = constraint
            && let Some((value, _)) = set.bounds().filter(|(low, high)| low == high)
            && flat.domains[holds.var].bounds() == Some((0, 1))
            && holds.ranges().intersection(&flat.domains[holds.var]).runs() == [(1, 1)]
        {
            meanings.insert(holds.var, (*var, value));
        }
    }
    let mut families: BTreeMap<Vec<VarId>, BTreeMap<i64, Vec<Count>>> = BTreeMap::new();
    for constraint in &flat.constraints {
        let Constraint::Linear(linear, None) = constraint else { continue };
        let meaning = |&(factor, var): &(i64, VarId)| Some((factor, meanings.get(&var)?.1));
        let Some((factor, value)) = linear.terms.iter().find_map(meaning) else { continue };
        let (counted, terms): (Vec<_>, Vec<_>) =
            linear.terms.iter().partition(|term| meaning(term) == Some((factor, value)));
        if counted.len() > 1 && terms.len() <= 1 {
            let indicators: Vec<VarId> = counted.iter().map(|&(_, var)| var).collect();
            let mut vars: Vec<VarId> = indicators.iter().map(|var| meanings[var].0).collect();
            vars.sort_unstable();
            let count = Count { indicators, factor, rest: Linear { terms, ..*linear } };
            families.entry(vars).or_default().entry(value).or_default().push(count);
        }
    }
    let is_cover = |(vars, counts): &(Vec<VarId>, BTreeMap<i64, Vec<Count>>)| {
        let others = counts.keys().copied().collect::<Ranges>().complement();
        vars.iter().all(|&var| flat.domains[var].intersection(&others).is_empty())
    };
    families
        .into_iter()
        .filter(is_cover)
        .map(|(_, counts)| counts.into_values().collect())
        .collect()
}
