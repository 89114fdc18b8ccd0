//! Model rotation. Values that break just one rule of a refuted set show that the set needs that
//! rule, and changing one of them often does the same for another rule, without any search.

use super::question::Questions;
use crate::problem::model::{Set, VarId};

/// A larger domain is only sampled.
const MOST_VALUES: usize = 64;
/// About how many values may be read or copied for one solution.
const ALLOWANCE: usize = 5_000_000;

/// Marks the rules that these values, which keep the given rules, show the set to need.
pub(super) fn rotate(
    questions: &Questions<'_>,
    set: &[usize],
    values: Vec<i64>,
    needed: &mut [bool],
) {
    let Questions { problem, scopes, given, .. } = questions;
    let [first] = questions.broken(set, &values)[..] else { return };
    needed[first] = true;
    let mut rules_on = vec![Vec::new(); problem.variables()];
    for &rule in set.iter().chain(given) {
        scopes[rule].iter().for_each(|&var| rules_on[var].push(rule));
    }
    let (mut stack, mut work) = (vec![(first, values)], 0);
    while let Some((rule, mut values)) = stack.pop() {
        for &var in &scopes[rule] {
            let before = values[var];
            for value in trials(problem.domain(var), before, &scopes[rule], &values) {
                if work > ALLOWANCE {
                    return;
                }
                values[var] = value;
                let mut broken = rules_on[var].iter().filter(|&&other| {
                    work += scopes[other].len();
                    !problem.rules()[other].expr.holds(&values)
                });
                if let (Some(&next), None) = (broken.next(), broken.next())
                    && !needed[next]
                    && !problem.rules()[next].is_extra()
                    && problem.objective().is_none_or(|goal| goal.expr.evaluate(&values).is_some())
                {
                    needed[next] = true;
                    work += values.len();
                    stack.push((next, values.clone()));
                }
            }
            values[var] = before;
        }
    }
}

/// The whole of a small domain; of a large one, its ends and what lies by the rule's present values.
fn trials(domain: &Set, present: i64, scope: &[VarId], values: &[i64]) -> Vec<i64> {
    if domain.len() <= MOST_VALUES as u64 {
        return domain.iter().collect();
    }
    let ends = domain.bounds().into_iter().flat_map(<[i64; 2]>::from);
    let anchors = [present].into_iter().chain(scope.iter().map(|&var| values[var]));
    let near = anchors.flat_map(|value| [value - 1, value, value + 1]);
    ends.chain(near).take(MOST_VALUES).filter(|&value| domain.contains(value)).collect()
}
