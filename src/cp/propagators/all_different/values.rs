//! For views too wide to have a literal for each value: no bound rests on a value that another view has.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::check::{Rule, Term};
use crate::cp::literal::View;
use crate::cp::propagators::{Context, Propagator, Trigger, terms};
use crate::cp::store::Pruning;

#[derive(Clone)]
pub(in crate::cp) struct TakenValues {
    items: Arc<[View]>,
    /// Who last had each value. It counts only while that item still has it.
    owners: FxHashMap<i64, usize>,
}

impl TakenValues {
    pub(in crate::cp) fn new(items: Arc<[View]>) -> Self {
        Self { items, owners: FxHashMap::default() }
    }

    fn owner(&self, value: i64, context: &Context<'_>) -> Option<usize> {
        self.owners
            .get(&value)
            .copied()
            .filter(|&owner| context.fixed(self.items[owner]) == Some(value))
    }

    fn remove(&self, value: i64, item: usize, owner: usize, context: &mut Context<'_>) -> Pruning {
        let view = self.items[item];
        let removal = context.removal(view, value).filter(|_| item != owner);
        removal.map_or(Ok(()), |fact| {
            context.infer(fact, [value, value], |past, facts| {
                past.push_value(self.items[owner], facts);
                past.push_bound_at(view, value, facts);
            })
        })
    }
}

impl Propagator for TakenValues {
    fn subscribe(&self, on: &mut dyn FnMut(Trigger, u32)) {
        (0..).zip(&*self.items).for_each(|(item, &view)| on(Trigger::Bounds(view), item));
    }

    fn propagate(&mut self, context: &mut Context<'_>) -> Pruning {
        if self.owners.len() > 4 * self.items.len() {
            self.owners
                .retain(|&value, &mut owner| context.fixed(self.items[owner]) == Some(value));
        }
        for item in context.woken(self.items.len()) {
            let view = self.items[item];
            for side in [view, -view] {
                let end = |context: &Context<'_>| {
                    if side == view { context.min(view) } else { context.max(view) }
                };
                while let Some(owner) =
                    self.owner(end(context), context).filter(|&owner| owner != item)
                {
                    self.remove(end(context), item, owner, context)?;
                }
            }
            context.charge(20);
            if let Some(value) = context
                .fixed(view)
                .filter(|&value| self.owner(value, context).is_none() || context.level() > 0)
            {
                self.owners.insert(value, item);
                context.charge(3 * self.items.len());
                (0..self.items.len())
                    .try_for_each(|other| self.remove(value, other, item, context))?;
            }
        }
        Ok(())
    }

    fn rule(&self, term: &dyn Fn(View) -> Term) -> Rule {
        Rule::AllDifferent(terms(&self.items, term))
    }
}
