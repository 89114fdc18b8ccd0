//! Keeps `not in`, and `!=` on lists, false of undefined values, as every comparison is.

use super::super::fault::{Outcome, Span};
use super::super::value::Value;
use super::Unroller;
use super::logic::Junction;
use crate::problem::model::{Comparison, Expr, Kind};

impl Unroller {
    /// A test that also fails if one of the values is undefined.
    pub(super) fn if_defined(
        &mut self,
        test: Expr,
        values: &[&Value],
        span: &Span,
    ) -> Outcome<Expr> {
        let mut items = Vec::new();
        for value in values.iter().filter(|value| matches!(value, Value::One(_) | Value::List(_))) {
            self.flatten(value, span, &mut items)?;
        }
        let mut all = Junction::new(true);
        all.push(test);
        for item in items.into_iter().filter(|item| self.may_be_undefined(item)) {
            // Only an undefined value is not equal to itself.
            all.push(item.clone().compare(Comparison::Equal, item));
        }
        Ok(all.finish())
    }

    fn may_be_undefined(&self, expr: &Expr) -> bool {
        if self.problem.kind(expr) == Kind::Boolean {
            return false;
        }
        let mut found = match expr {
            Expr::Const(..) | Expr::Var(_) | Expr::Sum(..) | Expr::Abs(_) => false,
            Expr::Min(_) | Expr::Max(_) | Expr::If(_) => false,
            _ => return true,
        };
        expr.for_operands(&mut |operand| found = found || self.may_be_undefined(operand));
        found
    }
}
