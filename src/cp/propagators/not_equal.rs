//! A sum is not a constant, where a condition holds. Once one variable is left, it loses one value.

use super::{Context, Propagator, Trigger, UNTAGGED};
use crate::base::Ticks;
use crate::check::{Hint, Rule, Term};
use crate::cp::literal::{Fact, Lit, View};
use crate::cp::store::{Past, Pruning, Store};

/// No variable stands twice.
#[derive(Clone)]
pub(in crate::cp) struct NotEqual {
    pub(in crate::cp) terms: Box<[(i64, View)]>,
    pub(in crate::cp) constant: i64,
    pub(in crate::cp) condition: Lit,
}

impl NotEqual {
    /// The place of the one open term if there is one, and what is left of the constant; `None` if several are open.
    #[inline]
    fn remainder(&self, store: &Store) -> Option<(Option<usize>, i64)> {
        let (mut open, mut rest) = (None, self.constant);
        for (place, &(factor, view)) in self.terms.iter().enumerate() {
            match store.fixed(view) {
                Some(value) => rest -= factor * value,
                None if open.is_some() => return None,
                None => open = Some(place),
            }
        }
        Some((open, rest))
    }

    #[inline]
    fn forbidden(&self, place: usize, rest: i64, store: &Store) -> Option<i64> {
        let (factor, view) = self.terms[place];
        let value = if factor.abs() == 1 { rest * factor } else { rest / factor };
        (value * factor == rest && store.contains(view, value)).then_some(value)
    }
}

impl Propagator for NotEqual {
    fn subscribe(&self, on: &mut dyn FnMut(Trigger, u32)) {
        self.terms.iter().for_each(|term| on(Trigger::FixedOrTrimmed(term.1), UNTAGGED));
        on(Trigger::Lit(self.condition), UNTAGGED);
    }

    fn propagate(&mut self, context: &mut Context<'_>) -> Pruning {
        match self.remainder(context) {
            Some((None, 0)) => context.infer_lazily((!self.condition).into(), [-1, 0]),
            Some((Some(place), rest)) if context.is_true(self.condition) => {
                let Some(value) = self.forbidden(place, rest, context) else { return Ok(()) };
                let removal = context.removal(self.terms[place].1, value);
                removal.map_or(Ok(()), |fact| context.infer_lazily(fact, [place as i64, value]))
            }
            _ => Ok(()),
        }
    }

    fn explain(
        &mut self,
        [pruned, value]: Hint,
        _: Fact,
        past: Past<'_>,
        facts: &mut Vec<Fact>,
    ) -> Ticks {
        for (place, &(_, view)) in (0..).zip(&self.terms) {
            if place != pruned {
                past.push_value(view, facts);
            } else {
                facts.push(self.condition.into());
                past.push_bound_at(view, value, facts);
            }
        }
        8 * self.terms.len() as Ticks
    }

    fn is_entailed(&self, store: &Store) -> bool {
        store.is_false(self.condition)
            || matches!(self.remainder(store), Some((Some(place), rest)) if self.forbidden(place, rest, store).is_none())
    }

    fn condition(&self) -> Lit {
        self.condition
    }

    fn rule(&self, term: &dyn Fn(View) -> Term) -> Rule {
        Rule::NotEqual(
            self.terms.iter().map(|&(factor, view)| (factor, term(view))).collect(),
            self.constant,
        )
    }
}
