//! How far a comparison or a global rule is from holding.

use super::graph::{UNDEFINED, Whole};
use crate::problem::model::{Automaton, Comparison, Set};

/// Small distances count in full and large ones by their logarithm, so that no rule drowns the others.
#[inline]
pub(super) fn scaled(distance: u64) -> i64 {
    let shift = (distance >> 6).checked_ilog2().unwrap_or(0);
    64 * i64::from(shift) + (distance >> shift) as i64
}

/// The least change to the left side that makes the comparison hold.
#[inline]
pub(super) fn shortfall(comparison: Comparison, left: i64, right: i64) -> i64 {
    let gap = right.saturating_sub(left);
    match comparison {
        Comparison::Equal => gap,
        Comparison::NotEqual => (gap == 0).into(),
        Comparison::Less => gap.min(1).saturating_sub(1),
        Comparison::LessOrEqual => gap.min(0),
        Comparison::Greater => gap.max(-1).saturating_add(1),
        Comparison::GreaterOrEqual => gap.max(0),
    }
}

impl Whole {
    /// Adds the time that it takes to `work`.
    pub(super) fn violation(&self, items: &[i64], work: &mut u64) -> i64 {
        *work += 6 * items.len() as u64;
        let undefined = items.iter().filter(|&&item| item == UNDEFINED).count();
        if undefined > 0 {
            return undefined as i64;
        }
        match self {
            Self::Table(rows) => {
                let mut fewest = items.len();
                for row in rows.chunks(items.len()) {
                    *work += 2 + items.len() as u64;
                    fewest = fewest.min(row.iter().zip(items).filter(|(a, b)| a != b).count());
                    if fewest == 0 {
                        break;
                    }
                }
                fewest as i64
            }
            Self::Circuit(nodes, may_skip) => circuit(items, nodes, *may_skip),
            Self::Inverse(from, to) if from.len() != to.len() => 1,
            Self::Inverse(from, to) => {
                let (forth, back) = items.split_at(items.len() / 2);
                strays((forth, from), (back, to)) + strays((back, to), (forth, from))
            }
            Self::Cumulative => {
                *work += 12 * items.len() as u64;
                overload(items)
            }
            Self::Regular(automaton) => {
                *work += (items.len() * automaton.states() * automaton.symbols()) as u64;
                misspelt(items, automaton)
            }
            Self::Cardinality(values) => {
                *work += (items.len() * values.len()) as u64;
                let (items, counts) = items.split_at(items.len() - values.len());
                let gap = |(value, count): (&i64, &i64)| {
                    scaled(
                        count.abs_diff(items.iter().filter(|&item| item == value).count() as i64),
                    )
                };
                values.iter().zip(counts).map(gap).sum()
            }
            Self::LexLess(length) => {
                let (first, second) = items.split_at(*length);
                match first.iter().zip(second).find(|(a, b)| a != b) {
                    Some((a, b)) if a > b => 1 + scaled(a.abs_diff(*b)),
                    Some(_) => 0,
                    None => (first.len() >= second.len()).into(),
                }
            }
        }
    }
}

/// The fewest letters to change for the word to be accepted, or one more than all if that cannot help.
fn misspelt(word: &[i64], automaton: &Automaton) -> i64 {
    let hopeless = word.len() as i64 + 1;
    let mut changes = vec![hopeless; automaton.states() + 1];
    changes[automaton.start()] = 0;
    for &letter in word {
        let mut next = vec![hopeless; changes.len()];
        for (state, &so_far) in changes.iter().enumerate().skip(1).filter(|&(_, &it)| it < hopeless)
        {
            for (&to, symbol) in automaton.row(state).iter().zip(1..) {
                next[to as usize] = next[to as usize].min(so_far + i64::from(symbol != letter));
            }
        }
        changes = next;
    }
    automaton.accepting().map(|state| changes[state]).min().unwrap_or(hopeless)
}

/// The nodes that nothing leads to, and the separate pieces beyond one.
fn circuit(next: &[i64], nodes: &Set, may_skip: bool) -> i64 {
    if next.len() < 2 && !may_skip {
        return next.len() as i64;
    }
    let (mut walks, mut is_entered) = (vec![usize::MAX; next.len()], vec![false; next.len()]);
    let mut pieces = 0;
    for start in 0..next.len() {
        let mut at = Some(start);
        while let Some(node) = at.filter(|&node| walks[node] == usize::MAX) {
            walks[node] = start;
            at = nodes.position(next[node]).map(|place| place as usize);
            at.into_iter().for_each(|after| is_entered[after] = true);
        }
        pieces += i64::from(at.is_none_or(|node| {
            walks[node] == start && !(may_skip && next[node] == nodes.nth(node as u64))
        }));
    }
    (pieces - 1).max(0) + is_entered.iter().filter(|&&is_entered| !is_entered).count() as i64
}

/// The indices that the other array does not lead back to.
fn strays((forth, from): (&[i64], &Set), (back, to): (&[i64], &Set)) -> i64 {
    let is_stray = |&(index, &image): &(i64, &i64)| {
        to.position(image).is_none_or(|place| back[place as usize] != index)
    };
    from.iter().zip(forth).filter(is_stray).count() as i64
}

/// The load above the capacity, summed over time.
fn overload(items: &[i64]) -> i64 {
    let tasks = items.len() / 3;
    let negative = items[tasks..].iter().filter(|&&amount| amount < 0).count();
    if tasks == 0 || negative > 0 {
        return negative.min(tasks) as i64;
    }
    let mut changes = Vec::with_capacity(2 * tasks);
    for task in 0..tasks {
        let (start, duration, demand) = (items[task], items[tasks + task], items[2 * tasks + task]);
        changes.extend([(start, demand), (start + duration, -demand)]);
    }
    changes.sort_unstable();
    let (mut excess, mut area) = (-items[3 * tasks], 0u64);
    for pair in changes.windows(2) {
        excess += pair[0].1;
        let span = pair[1].0.abs_diff(pair[0].0);
        area = area.saturating_add(span.saturating_mul(excess.max(0) as u64));
    }
    scaled(area)
}
