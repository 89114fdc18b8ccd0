//! Who hears of a change to each variable.

use super::propagators::{Cost, Propagator};
use super::store::Store;
use super::triggers::{Reaction, Triggers};
use crate::base::Buckets;
use crate::encode::flat::Atom;
use crate::problem::model::VarId;

#[derive(Clone, Copy, Default)]
pub(super) struct Watcher {
    pub(super) propagator: u32,
    pub(super) changes: u8,
    /// Its propagator's, as the number of a queue.
    pub(super) cost: u8,
}

/// What never changes, and is shared between clones.
#[derive(Default)]
pub(super) struct Wiring {
    /// For each variable, the propagators that it wakes: first on any change, then on a bound's, then once fixed.
    pub(super) watchers: Buckets<Watcher>,
    pub(super) triggers: Triggers,
    pub(super) scopes: Buckets<u32>,
    pub(super) costs: Vec<Cost>,
    /// For each variable, each `other + offset` that it must not equal.
    pub(super) unequal: Buckets<(u32, i64)>,
    /// Lists of `variable + offset` that must all differ. Fixed values are removed without a propagator.
    pub(super) groups: Buckets<(u32, i64)>,
    /// For each variable, its groups and its place in each.
    pub(super) memberships: Buckets<(u32, u32)>,
}

impl Wiring {
    /// `unequal` has `(x, y, offset)` for `x != y + offset`, and `pairs` the clauses of two atoms.
    pub(super) fn new(
        store: &mut Store,
        propagators: &[Box<dyn Propagator>],
        unequal: &[(VarId, VarId, i64)],
        groups: &[Vec<(VarId, i64)>],
        pairs: &[[Atom; 2]],
    ) -> Self {
        let (mut watchers, mut scopes, mut reactions) = (Vec::new(), Vec::new(), Vec::new());
        for (index, propagator) in (0..).zip(propagators) {
            let (watches, mut triggers, cost) =
                (propagator.watches(), propagator.triggers(), propagator.cost() as u8);
            for (var, changes) in watches.into_iter().filter(|&(var, _)| !store.is_fixed(var)) {
                watchers.push((var, Watcher { propagator: index, changes, cost }));
                scopes.push((index as usize, var as u32));
            }
            triggers.retain(|&atom| store.test(atom).is_none());
            reactions.extend(triggers.iter().map(|&atom| (atom, Reaction::Wake(index))));
            triggers.dedup_by_key(|atom| atom.var);
            scopes.extend(triggers.iter().map(|atom| (index as usize, atom.var as u32)));
        }
        watchers.sort_by_key(|(_, watcher)| watcher.changes.trailing_zeros());
        let implications = pairs.iter().flat_map(|&[one, other]| {
            [(!one, Reaction::Assume(other)), (!other, Reaction::Assume(one))]
        });
        reactions.extend(implications.filter(|&(atom, _)| store.test(atom) != Some(false)));
        let members = groups
            .iter()
            .enumerate()
            .flat_map(|(group, items)| items.iter().enumerate().map(move |item| (group, item)));
        let unequal = unequal
            .iter()
            .flat_map(|&(x, y, offset)| [(x, (y as u32, offset)), (y, (x as u32, -offset))]);
        let variables = store.variables();
        Self {
            watchers: Buckets::new(variables, watchers.iter().copied()),
            triggers: Triggers::new(reactions, store),
            scopes: Buckets::new(propagators.len(), scopes.iter().copied()),
            costs: propagators.iter().map(|propagator| propagator.cost()).collect(),
            unequal: Buckets::new(variables, unequal),
            groups: Buckets::new(
                groups.len(),
                members.clone().map(|(group, (_, &(var, offset)))| (group, (var as u32, offset))),
            ),
            memberships: Buckets::new(
                variables,
                members.map(|(group, (place, &(var, _)))| (var, (group as u32, place as u32))),
            ),
        }
    }
}
