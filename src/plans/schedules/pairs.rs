//! Machines that are written as rules about pairs of tasks: "if both use it, one ends before the other starts".

use std::collections::BTreeMap;

use super::choices::Choices;
use super::{Machine, Shop};
use crate::encode::flat::{Constraint, Linear, Test};
use crate::plans::probe::Probe;
use crate::plans::tuning;
use crate::problem::model::VarId;

/// Constraints that hang together through truth values, and speak of two tasks alone.
pub(super) struct Pair {
    places: Vec<u32>,
    pub(super) starts: [VarId; 2],
    pub(super) groups: Vec<usize>,
}

/// The variables of a comparison that need not always hold, if it could say that one time follows another.
pub(super) fn compared<'a>(
    constraint: &'a Constraint,
    probe: &Probe<'_>,
) -> Option<&'a [(i64, VarId)]> {
    let Constraint::Linear(Linear { terms, test: Test::AtMost, .. }, Some(condition)) = constraint
    else {
        return None;
    };
    let is_wide =
        |sign: i64| terms.iter().any(|term| term.0 == sign && probe.flat.domains[term.1].len() > 8);
    (probe.truth(*condition).is_none() && terms.len() < 6 && is_wide(1) && is_wide(-1))
        .then_some(terms)
}

pub(super) fn find(choices: &Choices, probe: &mut Probe<'_>) -> Vec<Pair> {
    let constraints = &probe.flat.constraints;
    let (mut is_seen, mut pairs) = (vec![false; constraints.len()], Vec::new());
    for seed in
        (0..constraints.len()).filter(|&place| compared(&constraints[place], probe).is_some())
    {
        if std::mem::replace(&mut is_seen[seed], true) {
            continue;
        }
        let (mut places, mut starts, mut groups, mut next) =
            (vec![seed as u32], Vec::new(), Vec::new(), 0);
        while let Some(&place) = places.get(next).filter(|_| next < tuning::PAIR_CONSTRAINTS) {
            next += 1;
            for var in constraints[place as usize]
                .scope()
                .into_iter()
                .filter(|&var| probe.value(var).is_none())
            {
                let (uses, (origin, _)) = (&probe.uses[var], choices.origin(var));
                if let Some(group) = choices.sources[var].filter(|&group| {
                    choices.groups[group].len() > 2
                        || probe.uses[choices.groups[group][0].values[0].0].len() > 4
                }) {
                    groups.push(group);
                } else if probe.bounds(var) == (0, 1)
                    || !probe.is_chosen[var] && uses.len() <= 3 && origin == var
                {
                    let own = uses.iter().take(tuning::PAIR_CONSTRAINTS);
                    places.extend(
                        own.filter(|&&place| {
                            !std::mem::replace(&mut is_seen[place as usize], true)
                        }),
                    );
                } else {
                    starts.push(origin);
                }
            }
        }
        for list in [&mut starts, &mut groups] {
            list.sort_unstable();
            list.dedup();
        }
        if let (Ok(starts), true) = (starts.try_into(), next == places.len()) {
            pairs.push(Pair { places, starts, groups });
        }
    }
    pairs
}

/// What a mode settles: values, and the times that are tied to its start, with their offsets.
#[derive(Default)]
pub(super) struct Setting {
    pub(super) effects: Vec<(VarId, i64)>,
    pub(super) times: Vec<(VarId, i64)>,
}

impl Pair {
    /// How long after the first mode's start the second must start, if it starts no earlier.
    fn gap(&self, [first, second]: [&Setting; 2], probe: &mut Probe<'_>) -> i64 {
        probe.undo(0);
        first
            .effects
            .iter()
            .chain(&second.effects)
            .for_each(|&(var, value)| probe.set(var, (value, value)));
        first.times.iter().for_each(|&(var, offset)| probe.set(var, (offset, offset)));
        second
            .times
            .iter()
            .for_each(|&(var, offset)| probe.set(var, (offset, offset + tuning::LARGEST_NUMBER)));
        let gaps = second.times.iter().map(|&(var, offset)| (var, offset));
        match probe.settle_within(&self.places) {
            Some(()) => gaps.map(|(var, offset)| probe.bounds(var).0 - offset).max().unwrap_or(0),
            None => 0,
        }
    }
}

/// Covers the pairs of modes that exclude each other with cliques, each of which is a machine.
pub(super) fn add_machines(
    shop: &mut Shop,
    pairs: &[Pair],
    task_of: &BTreeMap<VarId, usize>,
    settings: &[Setting],
    probe: &mut Probe<'_>,
) -> Option<()> {
    let mut gaps = vec![BTreeMap::<usize, i64>::new(); shop.modes.len()];
    for pair in pairs {
        probe.has_time()?;
        let [ones, others] = pair.starts.map(|start| shop.tasks[task_of[&start]].modes.clone());
        for (one, other) in ones.flat_map(|one| others.clone().map(move |other| (one, other))) {
            let there = pair.gap([&settings[one], &settings[other]], probe);
            let back =
                if there > 0 { pair.gap([&settings[other], &settings[one]], probe) } else { 0 };
            for (from, to, gap) in
                [(one, other, there), (other, one, back)].into_iter().filter(|_| back > 0)
            {
                gaps[from].entry(to).and_modify(|old| *old = gap.max(*old)).or_insert(gap);
            }
        }
    }
    probe.undo(0);
    let mut uncovered = gaps.clone();
    for seed in 0..gaps.len() {
        while let Some((&partner, _)) = uncovered[seed].first_key_value() {
            let (mut clique, mut next) = (vec![seed, partner], 0);
            // Two steps of one job need no rule, so a few pairs may be missing.
            while next < clique.len().min(3) {
                for &mode in gaps[clique[next]].keys() {
                    let missing =
                        clique.iter().filter(|member| !gaps[mode].contains_key(member)).count();
                    if !clique.contains(&mode) && 4 * missing <= clique.len() {
                        clique.push(mode);
                    }
                    probe.ticks += 20 * clique.len() as u64;
                }
                next += 1;
            }
            probe.has_time()?;
            let row = |&from: &usize| {
                let known = |to: &usize| gaps[from].get(to).copied();
                let least = clique.iter().filter_map(known).min().unwrap_or(1);
                clique.iter().map(|to| known(to).unwrap_or(least)).collect::<Vec<_>>()
            };
            let rows: Vec<_> = clique.iter().map(row).collect();
            for (seat, &mode) in clique.iter().enumerate() {
                clique.iter().for_each(|other| _ = uncovered[mode].remove(other));
                shop.modes[mode].seats.push((shop.machines.len(), seat));
            }
            shop.machines.push(match rows.iter().all(|row| row.iter().all(|&gap| gap == row[0])) {
                true => Machine::Plain(rows.iter().map(|row| (0, row[0])).collect()),
                false => Machine::WithSetups(rows),
            });
        }
    }
    Some(())
}
