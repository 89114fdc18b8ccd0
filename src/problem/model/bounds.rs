//! Bounds every value that an expression can pass through. A problem admits only expressions that stay
//! within the limit, so no engine needs to check for overflow.

use super::{Comparison, Expr, Global, Problem, Set};
use crate::base::limits;

impl Problem {
    /// Whether a variable, perhaps scaled and shifted, plainly has all its values in the set.
    pub(crate) fn stays_within(&self, expr: &Expr, set: &Set) -> bool {
        let (factor, var, offset) = match expr {
            Expr::Var(var) => (1, *var, 0),
            Expr::Sum(terms, offset) => match **terms {
                [(factor, Expr::Var(var))] => (factor, var, *offset),
                _ => return false,
            },
            _ => return false,
        };
        let is_member = |value: i64| {
            let image = factor.checked_mul(value).and_then(|value| value.checked_add(offset));
            image.is_some_and(|image| set.contains(image))
        };
        match (self.domain(var), set) {
            (domain, Set::Range(..)) => {
                domain.bounds().is_none_or(|(low, high)| is_member(low) && is_member(high))
            }
            (domain, _) => domain.len() <= set.len() && domain.iter().all(is_member),
        }
    }

    /// Conditions that all hold exactly when a value is defined.
    pub(crate) fn definedness(&self, expr: &Expr) -> Vec<Expr> {
        // Only an undefined value is not equal to itself.
        let whole = || vec![expr.clone().compare(Comparison::Equal, expr.clone())];
        let is_partial =
            |items: &[Expr]| items.iter().any(|item| !self.definedness(item).is_empty());
        let mut conditions = Vec::new();
        match expr {
            Expr::Div(pair) | Expr::Mod(pair) => {
                conditions = self.definedness(&pair[0]);
                if !matches!(pair[1], Expr::Const(divisor, _) if divisor != 0) {
                    conditions
                        .push(pair[1].clone().compare(Comparison::NotEqual, Expr::integer(0)));
                }
            }
            Expr::If(parts) if is_partial(&parts[1..]) => return whole(),
            Expr::Element(element) if is_partial(&element.items) => return whole(),
            Expr::Element(element) => {
                let open =
                    element.indices.iter().filter(|(index, set)| !self.stays_within(index, set));
                conditions.extend(open.map(|index| Expr::In(Box::new(index.clone()))))
            }
            Expr::Sum(..) | Expr::Times(_) | Expr::Abs(_) | Expr::Min(_) | Expr::Max(_) => {
                expr.for_operands(&mut |operand| conditions.extend(self.definedness(operand)));
            }
            _ => {}
        }
        conditions
    }

    /// A bound on the absolute value, or `None` if it or any part might pass the limit.
    pub(super) fn magnitude(&self, expr: &Expr) -> Option<u64> {
        let add = |sum: u64, term: Option<u64>| sum.checked_add(term?);
        let bound = match expr {
            Expr::Const(value, _) => value.unsigned_abs(),
            Expr::Var(var) => self
                .domain(*var)
                .bounds()
                .map_or(0, |(low, high)| low.unsigned_abs().max(high.unsigned_abs())),
            Expr::Sum(terms, constant) => {
                let mut sizes = terms.iter().map(|(factor, term)| {
                    factor.unsigned_abs().checked_mul(self.magnitude(term)?.max(1))
                });
                sizes.try_fold(constant.unsigned_abs(), add)?
            }
            Expr::Times(pair) => {
                self.magnitude(&pair[0])?.max(1).checked_mul(self.magnitude(&pair[1])?.max(1))?
            }
            Expr::Div(pair) => self.magnitude(&pair[1]).and(self.magnitude(&pair[0]))?,
            Expr::Mod(pair) => {
                self.magnitude(&pair[0])?.min(self.magnitude(&pair[1])?.saturating_sub(1))
            }
            // Schedules add up all their durations, and weigh them by their demands.
            Expr::Global(global)
                if matches!(**global, Global::NoOverlap { .. } | Global::Cumulative { .. }) =>
            {
                let totals = global
                    .arguments()
                    .map(|list| list.iter().map(|item| self.magnitude(item)).try_fold(0, add));
                let total = totals.into_iter().try_fold(0, add)?;
                (total <= limits::MAGNITUDE).then_some(1)?
            }
            _ if matches!(expr.global(), Some(Global::Cardinality { values, .. })
                if values.iter().any(|value| value.unsigned_abs() > limits::MAGNITUDE)) =>
            {
                return None;
            }
            _ => {
                let mut largest = Some(0);
                expr.for_operands(&mut |operand| {
                    largest = largest.zip(self.magnitude(operand)).map(|(a, b)| a.max(b))
                });
                let is_number = matches!(
                    expr,
                    Expr::Abs(_) | Expr::Min(_) | Expr::Max(_) | Expr::Element(_) | Expr::If(_)
                );
                largest.map(|largest| if is_number { largest } else { 1 })?
            }
        };
        (bound <= limits::MAGNITUDE).then_some(bound)
    }
}
