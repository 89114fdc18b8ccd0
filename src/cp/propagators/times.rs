//! `x × y = z`, by bounds. Once the sign of one factor is known, it is taken as not negative, and bounds the
//! product and the other factor from above; the mirror image bounds them from below.

use super::{Context, PLAIN, Propagator, Trigger, UNTAGGED};
use crate::check::{Rule, Term};
use crate::cp::literal::View;
use crate::cp::store::Pruning;

#[derive(Clone)]
pub(in crate::cp) struct Times(pub(in crate::cp) [View; 3]);

/// Past the range of any variable, it is cut short.
fn product(one: i64, other: i64) -> i64 {
    one.saturating_mul(other).clamp(-1 << 62, 1 << 62)
}

/// `y` is not negative.
fn bound_above(x: View, y: View, z: View, context: &mut Context<'_>) -> Pruning {
    let (least, most) = context.bounds(y);
    let top = context.max(x);
    let (limit, cause) = if top >= 0 {
        (product(top, most), y.at_most(most))
    } else {
        (product(top, least), y.at_least(least))
    };
    context.infer(z.at_most(limit), PLAIN, |_, facts| {
        facts
            .extend([x.at_most(top), y.at_least(0)].into_iter().chain((top != 0).then_some(cause)));
    })?;
    let top = context.max(z);
    let (divisor, cause) =
        if top >= 0 { (least, y.at_least(least)) } else { (most, y.at_most(most)) };
    if divisor > 0 && product(context.max(x), divisor) > top {
        let quotient = top.div_euclid(divisor);
        context.infer(x.at_most(quotient), PLAIN, |_, facts| {
            facts.extend([z.at_most((quotient + 1) * divisor - 1), y.at_least(0), cause]);
        })?;
    }
    if top < 0 {
        context.infer(y.at_least(1), PLAIN, |_, facts| facts.extend([z.at_most(-1), y.at_least(0)]))
    } else {
        Ok(())
    }
}

impl Propagator for Times {
    fn subscribe(&self, on: &mut dyn FnMut(Trigger, u32)) {
        self.0.iter().for_each(|&view| on(Trigger::Bounds(view), UNTAGGED));
    }

    fn propagate(&mut self, context: &mut Context<'_>) -> Pruning {
        let [x, y, z] = self.0;
        context.charge(40);
        for (x, y, z) in [(x, y, z), (x, -y, -z), (y, x, z), (y, -x, -z)] {
            if context.min(y) >= 0 {
                bound_above(x, y, z, context)?;
                bound_above(-x, y, -z, context)?;
            }
        }
        let [(a, b), (c, d)] = [x, y].map(|view| context.bounds(view));
        if a < 0 && b > 0 && c < 0 && d > 0 {
            for fact in [
                z.at_most(product(a, c).max(product(b, d))),
                z.at_least(product(a, d).min(product(b, c))),
            ] {
                context.infer(fact, PLAIN, |_, facts| {
                    facts.extend([x.at_least(a), x.at_most(b), y.at_least(c), y.at_most(d)])
                })?;
            }
        }
        Ok(())
    }

    fn rule(&self, term: &dyn Fn(View) -> Term) -> Rule {
        Rule::Times(self.0.map(term))
    }
}
