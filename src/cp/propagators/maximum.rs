//! Some operand reaches the result. With an edge from each operand, that makes the result their maximum.

use super::{Context, Propagator, Trigger, UNTAGGED, terms};
use crate::base::Ticks;
use crate::check::{Hint, Rule, Term};
use crate::cp::literal::{Fact, View};
use crate::cp::store::{Past, Pruning};

#[derive(Clone)]
pub(in crate::cp) struct Maximum {
    operands: Box<[View]>,
    result: View,
    /// Where the two greatest upper bounds were last seen. While they still suffice, there is nothing to do.
    supports: [usize; 2],
}

impl Maximum {
    /// There are at least two operands.
    pub(in crate::cp) fn new(operands: Vec<View>, result: View) -> Self {
        Self { operands: operands.into(), result, supports: [0, 1] }
    }
}

impl Propagator for Maximum {
    fn subscribe(&self, on: &mut dyn FnMut(Trigger, u32)) {
        self.operands.iter().for_each(|&view| on(Trigger::Min(-view), UNTAGGED));
        on(Trigger::Min(self.result), UNTAGGED);
    }

    fn propagate(&mut self, context: &mut Context<'_>) -> Pruning {
        let ((low, high), top) =
            (context.bounds(self.result), |place: usize| context.max(self.operands[place]));
        let [mut first, mut second] = self.supports;
        if top(first) >= high && (top(second) >= low || context.min(self.operands[first]) >= low) {
            return Ok(());
        }
        let mut seen = 0;
        for place in (first..self.operands.len()).chain(0..first) {
            if top(place) > top(first) {
                (first, second) = (place, first);
            } else if place != first && top(place) > top(second) {
                second = place;
            }
            seen += 1;
            if top(first) >= high && top(second) >= low {
                break;
            }
        }
        let (most, is_alone) = (top(first), top(second) < low);
        self.supports = [first, second];
        context.charge(3 * seen);
        context.infer_lazily(self.result.at_most(most), [-1, 0])?;
        if is_alone {
            context.infer_lazily(self.operands[first].at_least(low), [first as i64, 0])
        } else {
            Ok(())
        }
    }

    fn explain(
        &mut self,
        [chosen, _]: Hint,
        fact: Fact,
        past: Past<'_>,
        facts: &mut Vec<Fact>,
    ) -> Ticks {
        if chosen < 0 {
            let most = -(-self.result).bound_in(fact);
            facts.extend(self.operands.iter().map(|operand| operand.at_most(most)));
        } else {
            let others = || {
                (0..)
                    .zip(&self.operands)
                    .filter(|&(place, _)| place != chosen)
                    .map(|(_, &view)| view)
            };
            let least = others()
                .map(|view| past.max(view) + 1)
                .fold(self.operands[chosen as usize].bound_in(fact), i64::max);
            facts.extend(
                others().map(|view| view.at_most(least - 1)).chain([self.result.at_least(least)]),
            );
        }
        5 * self.operands.len() as Ticks
    }

    fn rule(&self, term: &dyn Fn(View) -> Term) -> Rule {
        Rule::Reached { operands: terms(&self.operands, term), result: term(self.result) }
    }
}
