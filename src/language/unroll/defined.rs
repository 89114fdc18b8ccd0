//! An undefined value makes the nearest Boolean expression false.
//!
//! A comparison of single values sees to that itself. Anything else notes in `needed` the conditions on
//! which its operands are defined, and its result is then guarded by them.

use super::super::fault::{Outcome, Span};
use super::super::value::Value;
use super::Unroller;
use super::index::{existence, existing};
use super::logic::Junction;
use crate::problem::model::{Element, Expr, Kind, Set};

impl Unroller {
    /// Notes that a list such as `m[i]` must exist.
    pub(super) fn need_list(&mut self, list: &Value, span: &Span) -> Outcome<()> {
        let Some(exists) = existence(list) else { return Ok(()) };
        self.needed.push(exists.clone());
        self.reuse(&Value::One(exists.clone()), span)
    }

    /// Notes that a value must be defined, with all its items.
    pub(super) fn need_whole(&mut self, value: &Value, span: &Span) -> Outcome<()> {
        self.work(1, span)?;
        match value {
            Value::One(expr) | Value::Measure(expr, _) => {
                self.reuse(value, span)?;
                self.needed.extend(self.problem.definedness(expr));
                Ok(())
            }
            Value::List(list) => {
                self.need_list(value, span)?;
                list.items.iter().try_for_each(|item| self.need_whole(item, span))
            }
            _ => Ok(()),
        }
    }

    /// Guards a result by the conditions that were noted after the first `start`.
    #[cold]
    pub(super) fn guarded(&mut self, result: Value, start: usize, span: &Span) -> Outcome<Value> {
        let mut conditions = self.needed.split_off(start);
        conditions.dedup();
        let mut all = Junction::new(true);
        conditions.into_iter().for_each(|condition| _ = all.push(condition));
        self.only_if(&all.finish(), result, span)
    }

    fn only_if(&mut self, condition: &Expr, value: Value, span: &Span) -> Outcome<Value> {
        self.keep(&Value::One(condition.clone()), span)?;
        Ok(match value {
            Value::One(expr) if self.problem.kind(&expr) == Kind::Boolean => {
                let mut both = Junction::new(true);
                both.push(expr);
                both.push(condition.clone());
                Value::One(both.finish())
            }
            // In `[expr][condition]`, false is out of range.
            Value::One(expr) => Value::One(Expr::Element(Box::new(Element {
                indices: vec![(Expr::Sum([(1, condition.clone())].into(), 0), Set::Range(1, 1))],
                items: [expr].into(),
            }))),
            Value::Measure(expr, unit) => match self.only_if(condition, Value::One(expr), span)? {
                Value::One(expr) => Value::Measure(expr, unit),
                other => other,
            },
            Value::List(list) => {
                let items =
                    list.items.iter().map(|item| self.only_if(condition, item.clone(), span));
                let items = items.collect::<Outcome<_>>()?;
                let exists =
                    Expr::And(list.exists.get().into_iter().chain([condition]).cloned().collect());
                existing(Value::indexed(items, list.index.clone(), list.keying), Some(exists))
            }
            constant => constant,
        })
    }
}
