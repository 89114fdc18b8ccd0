//! Two views are equal where a condition holds, value by value. Edges must keep their bounds equal.

use super::{Context, PLAIN, Propagator, Trigger, UNTAGGED};
use crate::check::{Rule, Term};
use crate::cp::literal::{Lit, View};
use crate::cp::store::Pruning;

/// Both have a literal for each value.
#[derive(Clone)]
pub(in crate::cp) struct Equal {
    pub(in crate::cp) pair: [View; 2],
    pub(in crate::cp) condition: Lit,
}

/// Takes from `to` the values that `from` lacks, for that reason and the condition.
pub(super) fn mirror(from: View, to: View, condition: Lit, context: &mut Context<'_>) -> Pruning {
    let (mut next, (low, high)) = (Some(context.min(to)), context.bounds(from));
    while let Some(value) = next {
        context.charge(4);
        if (low..=high).contains(&value) && !context.contains(from, value) {
            let gone = !context.equal(to, value);
            context.infer(gone.into(), PLAIN, |past, facts| {
                facts.extend(past.absence(from, value).into_iter().chain([condition.into()]));
            })?;
        }
        next = context.next(to, value + 1);
    }
    Ok(())
}

impl Propagator for Equal {
    fn subscribe(&self, on: &mut dyn FnMut(Trigger, u32)) {
        self.pair.iter().for_each(|&view| on(Trigger::Values(view), UNTAGGED));
        on(Trigger::Lit(self.condition), UNTAGGED);
    }

    fn propagate(&mut self, context: &mut Context<'_>) -> Pruning {
        let [x, y] = self.pair;
        for (from, to) in [(x, y), (y, x)] {
            if context.is_true(self.condition) {
                mirror(from, to, self.condition, context)?;
            } else if let Some(value) =
                context.fixed(from).filter(|&value| !context.contains(to, value))
            {
                return context.infer((!self.condition).into(), PLAIN, |past, facts| {
                    past.push_value(from, facts);
                    facts.extend(past.absence(to, value));
                });
            }
        }
        Ok(())
    }

    fn condition(&self) -> Lit {
        self.condition
    }

    fn rule(&self, term: &dyn Fn(View) -> Term) -> Rule {
        Rule::Equal(self.pair.map(term))
    }
}
