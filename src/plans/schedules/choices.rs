//! The choices that could be tasks' modes, and the times that are tied to others.

use std::collections::BTreeMap;

use crate::encode::flat::{Constraint, Linear, Test};
use crate::plans::probe::Probe;
use crate::plans::tuning;
use crate::problem::model::VarId;

pub(super) struct Alternative {
    pub(super) values: Vec<(VarId, i64)>,
    /// What it fixes, of the variables that every alternative fixes.
    pub(super) effects: Vec<(VarId, i64)>,
}

pub(super) struct Choices {
    /// A variable with few values, or Booleans of which one is true.
    pub(super) groups: Vec<Vec<Alternative>>,
    /// For each variable, the group that decides it.
    pub(super) sources: Vec<Option<usize>>,
    /// A time that is an earlier one plus a length: that one, and the group that the length depends on.
    parents: BTreeMap<VarId, (VarId, Option<usize>)>,
}

impl Choices {
    pub(super) fn find(probe: &mut Probe<'_>, is_time: &[bool]) -> Option<Self> {
        let (flat, count) = (probe.flat, is_time.len());
        let mut choices =
            Self { groups: Vec::new(), sources: vec![None; count], parents: BTreeMap::new() };
        probe.undo(0);
        choices.note_parents(0..flat.constraints.len() as u32, None, probe);
        let is_boolean =
            |probe: &Probe<'_>, var| probe.is_chosen[var] && probe.bounds(var) == (0, 1);
        let mut candidates: Vec<Vec<Vec<(VarId, i64)>>> = Vec::new();
        let mut sizes = Vec::new();
        for constraint in &flat.constraints {
            match constraint {
                Constraint::Linear(Linear { terms, test: Test::Equal, bound: 1 }, None)
                    if terms.len() <= tuning::MOST_MODES
                        && terms.iter().all(|term| term.0 == 1 && is_boolean(probe, term.1)) =>
                {
                    let only = |one: &(i64, VarId)| {
                        terms.iter().map(|term| (term.1, i64::from(term == one))).collect()
                    };
                    candidates.push(terms.iter().map(only).collect());
                }
                Constraint::Cumulative { tasks, .. } => {
                    sizes.extend(tasks.iter().flat_map(|task| [task.duration, task.demand]))
                }
                _ => {}
            }
        }
        let is_small = |&var: &VarId| {
            probe.is_chosen[var]
                && !is_time[var]
                && probe.value(var).is_none()
                && flat.domains[var].len() <= tuning::MOST_MODES as u64
        };
        let mut singles: Vec<VarId> = (0..count).filter(is_small).collect();
        // A duration that a machine decides is no choice of its own.
        sizes.sort_unstable();
        singles.sort_by_key(|var| (sizes.binary_search(var).is_ok(), flat.domains[*var].len()));
        singles.retain(|&var| !is_boolean(probe, var) || !sizes.is_empty());
        candidates.extend(
            singles
                .iter()
                .map(|&var| flat.domains[var].iter().map(|value| vec![(var, value)]).collect()),
        );
        for candidate in candidates {
            probe.has_time()?;
            if candidate[0].iter().all(|&(var, _)| {
                choices.sources[var].is_none() && !choices.parents.contains_key(&var)
            }) {
                choices.add(candidate, probe);
            }
        }
        probe.undo(0);
        Some(choices)
    }

    fn add(&mut self, candidate: Vec<Vec<(VarId, i64)>>, probe: &mut Probe<'_>) {
        let (group, mut alternatives) = (self.groups.len(), Vec::new());
        for values in candidate {
            if probe.assume(&values).is_some() {
                self.note_parents(probe.woken.iter().copied(), Some(group), probe);
                alternatives.push(Alternative { values, effects: probe.fixed().collect() });
            }
        }
        let mut counts = BTreeMap::<VarId, usize>::new();
        alternatives
            .iter()
            .flat_map(|one| &one.effects)
            .for_each(|effect| *counts.entry(effect.0).or_default() += 1);
        counts
            .retain(|&var, &mut count| count == alternatives.len() && self.sources[var].is_none());
        alternatives
            .iter_mut()
            .for_each(|one| one.effects.retain(|effect| counts.contains_key(&effect.0)));
        counts.keys().for_each(|&var| self.sources[var] = Some(group));
        self.groups.push(alternatives);
    }

    fn note_parents(
        &mut self,
        places: impl Iterator<Item = u32>,
        group: Option<usize>,
        probe: &Probe<'_>,
    ) {
        for place in places {
            if let Constraint::Linear(Linear { test: Test::Equal, .. }, _) =
                probe.flat.constraints[place as usize]
            {
                probe.links(place, |link| {
                    let is_later = match [link.from, link.to].map(|var| probe.is_chosen[var]) {
                        [from, to] if from != to => from,
                        _ => {
                            link.gap > 0 || link.gap == 0 && link.to > link.from && group.is_none()
                        }
                    };
                    if is_later && self.origin(link.from).0 != link.to {
                        self.parents.entry(link.to).or_insert((link.from, group));
                    }
                });
            }
        }
    }

    /// The earliest time that this is tied to, and the groups that the ties depend on.
    pub(super) fn origin(&self, mut var: VarId) -> (VarId, Vec<usize>) {
        let mut groups = Vec::new();
        for _ in 0..8 {
            let Some(&(parent, group)) = self.parents.get(&var) else { break };
            groups.extend(group);
            var = parent;
        }
        (var, groups)
    }

    pub(super) fn tied(&self) -> impl Iterator<Item = VarId> + '_ {
        self.parents.keys().copied()
    }
}
