//! An integer that was declared without bounds has its domain from the rules. A conflict over it is one
//! only together with those.

use super::question::Questions;

/// Adds the rules that bound the variables of a refuted set. False means that the budget was spent first,
/// and some may be to spare.
pub(super) fn add_rules(questions: &Questions<'_>, set: &mut Vec<usize>) -> bool {
    let Questions { problem, options, given, hard, scopes, .. } = questions;
    let open = &problem.annotations.unbounded;
    let mut is_involved = vec![false; problem.variables()];
    set.iter()
        .chain(given)
        .flat_map(|&rule| &scopes[rule])
        .for_each(|&var| is_involved[var] = true);
    let suffices = |added: &[usize]| {
        let rules = set.iter().chain(given).chain(added).map(|&rule| &problem.rules()[rule].expr);
        problem.confines(&rules.collect::<Vec<_>>(), open, |var| is_involved[var])
    };
    if open.is_empty() || suffices(&[]) {
        return true;
    }
    let mut added: Vec<usize> =
        hard.iter().copied().filter(|rule| set.binary_search(rule).is_err()).collect();
    let (mut batch, mut start) = (added.len().div_ceil(2), 0);
    while batch > 0 && !options.budget.is_spent() {
        if start >= added.len() {
            (batch, start) = (batch / 2, 0);
            continue;
        }
        let rest = [&added[..start], &added[added.len().min(start + batch)..]].concat();
        if suffices(&rest) { added = rest } else { start += batch }
    }
    set.extend(added);
    batch == 0
}
