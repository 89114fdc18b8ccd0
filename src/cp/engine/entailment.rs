//! Tells when a variable's last values need not be tried one by one.

use super::{Engine, Hook};
use crate::cp::inequality::Summand;
use crate::cp::literal::{Lit, View};

impl Engine {
    /// At a fixpoint, whether every constraint on the variable holds for each of its values. It may say no when in doubt.
    pub(in crate::cp) fn is_free(&self, view: View) -> bool {
        let store = &self.store;
        let is_entailed = |hook: &Hook| match *hook {
            Hook::Row(row, _) => {
                let (inequality, condition) = self.rows.inequality(row);
                let (slack, range) = inequality.slack_and_range(store);
                store.is_false(condition) || slack >= range
            }
            Hook::Group(group) => {
                self.groups[group as usize].iter().filter(|&&lit| !store.is_false(lit)).count() <= 1
            }
            Hook::Edge(..) => false,
            Hook::Wake(index, _) | Hook::WakeUnless(index, ..) | Hook::WakeIfFixed(index, _) => {
                self.slots[index as usize].propagator.is_entailed(store)
            }
        };
        let is_idle = |lit: Lit| {
            self.lit_hooks[lit.index()].iter().all(is_entailed)
                && self.clauses.are_satisfied(lit, store)
        };
        let values = store
            .has_values(view)
            .then(|| store.value_lits(view, store.min(view), store.max(view)));
        let lits =
            values.into_iter().flatten().map(|(_, lit)| lit).chain(store.thresholds(view.side));
        [view.side, -view.side].into_iter().all(|side| {
            let high = Summand::Side(side).bounds(store).1;
            self.side_hooks[side.index()].iter().all(is_entailed)
                && self.rows.uses[side.index()]
                    .iter()
                    .all(|&(row, _)| is_entailed(&Hook::Row(row, 0)))
                && self.edges[side.index()].iter().all(|edge| {
                    store.is_false(edge.condition) || high + edge.gap <= store.low(edge.to)
                })
        }) && self.value_hooks[view.side.var()].iter().all(is_entailed)
            && lits.filter(|&lit| store.is_open(lit)).all(|lit| is_idle(lit) && is_idle(!lit))
    }
}
