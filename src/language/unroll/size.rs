//! Keeps the time, the memory and the depth of unrolling within their limits.

use super::super::fault::{Fault, Outcome, Span};
use super::super::value::Value;
use super::Unroller;
use crate::base::limits;
use crate::problem::model::Expr;

impl Unroller {
    /// Whether a limit on the whole model has been passed, so that reading on is useless.
    pub(in super::super) fn is_exhausted(&self) -> bool {
        self.steps > limits::MODEL_STEPS
            || self.parts > limits::MODEL_PARTS
            || self.budget.is_spent()
    }

    /// Refuses work that would pass the limit, before any of it is done.
    pub(super) fn foresee(&self, steps: u64, span: &Span) -> Outcome<()> {
        if self.steps.saturating_add(steps) > limits::MODEL_STEPS {
            let message = limits::too_many("steps to unroll the model", limits::MODEL_STEPS);
            return Err(Fault::new(span, message));
        }
        Ok(())
    }

    pub(super) fn work(&mut self, steps: u64, span: &Span) -> Outcome<()> {
        self.steps = self.steps.saturating_add(steps);
        if self.steps >= self.next_check {
            self.budget.check().map_err(|_| Fault::new(span, "reading was stopped"))?;
            self.next_check = self.steps.saturating_add(1 << 14);
        }
        self.foresee(0, span)
    }

    /// Accounts for values and operators that take memory.
    pub(super) fn grow(&mut self, parts: u64, span: &Span) -> Outcome<()> {
        self.parts = self.parts.saturating_add(parts);
        self.has_room(0, span)
    }

    pub(super) fn has_room(&self, parts: u64, span: &Span) -> Outcome<()> {
        if self.parts.saturating_add(parts) > limits::MODEL_PARTS {
            let what = "values and operators in the unrolled model";
            return Err(Fault::new(span, limits::too_many(what, limits::MODEL_PARTS)));
        }
        Ok(())
    }

    pub(super) fn has_room_for_rules(&self, rules: u64, span: &Span) -> Outcome<()> {
        if rules.saturating_add(self.problem.rules().len() as u64) > limits::MODEL_RULES {
            return Err(Fault::new(span, limits::too_many("rules", limits::MODEL_RULES)));
        }
        Ok(())
    }

    /// Checks the depth of an expression, and counts its own parts. Those of an indexed array are
    /// shared, so they take no memory; but every later pass walks them, so they count as steps.
    pub(super) fn measure(&mut self, expr: &Expr, span: &Span) -> Outcome<u64> {
        let mut size = Size { own: 0, steps: self.steps, is_too_deep: false };
        size.add(expr, 1, true);
        self.steps = size.steps;
        if size.is_too_deep {
            return Err(Fault::too_deep(span));
        }
        self.foresee(0, span).map(|()| size.own)
    }

    /// Accounts for one more use of a stored value.
    pub(super) fn reuse(&mut self, value: &Value, span: &Span) -> Outcome<()> {
        match value {
            Value::One(Expr::Const(..) | Expr::Var(_)) => Ok(()),
            Value::One(expr) | Value::Measure(expr, _) => {
                let parts = self.measure(expr, span)?;
                if parts > limits::NAMED_PARTS {
                    let what = "values and operators in a named expression";
                    return Err(Fault::new(span, limits::too_many(what, limits::NAMED_PARTS)));
                }
                self.grow(parts, span)
            }
            _ => Ok(()),
        }
    }

    pub(super) fn item(&mut self, of: &Value, place: u64, span: &Span) -> Outcome<Value> {
        let item = of.item(place);
        self.reuse(&item, span)?;
        match item.into_owned() {
            item @ Value::One(_) => Ok(item),
            other => self.plain(other, span),
        }
    }

    /// The item, which may be a row of a table.
    pub(super) fn raw_item(&mut self, of: &Value, place: u64, span: &Span) -> Outcome<Value> {
        let item = of.item(place);
        self.reuse(&item, span)?;
        Ok(item.into_owned())
    }
}

struct Size {
    own: u64,
    steps: u64,
    is_too_deep: bool,
}

impl Size {
    fn add(&mut self, expr: &Expr, depth: usize, is_own: bool) {
        self.own += u64::from(is_own);
        self.steps = self.steps.saturating_add(1);
        self.is_too_deep |= depth > limits::NESTING;
        if self.is_too_deep || self.steps > limits::MODEL_STEPS {
            return;
        }
        if let Expr::Element(element) = expr {
            element.indices.iter().for_each(|(index, _)| self.add(index, depth + 1, is_own));
            element.items.iter().for_each(|item| self.add(item, depth + 1, false));
        } else {
            expr.for_operands(&mut |operand| self.add(operand, depth + 1, is_own));
        }
    }
}
