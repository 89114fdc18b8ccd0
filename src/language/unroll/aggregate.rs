//! `sum`, `count`, `all`, `any`, `min` and `max`, whose items a variable may leave out.

use super::super::fault::{Fault, Outcome, Span};
use super::super::syntax::{Form, Node};
use super::super::term::Term;
use super::super::value::Value;
use super::Unroller;
use super::logic::Junction;
use crate::problem::model::{Expr, Kind};

/// The check that each of a function's values must pass.
pub(super) type Check = fn(&Unroller, Value, &Span) -> Outcome<Term>;

/// The values of a function's arguments, by rows.
#[derive(Default)]
pub(super) struct Gathered {
    pub(super) terms: Vec<Term>,
    /// The places of those that are there only on a condition.
    conditions: Vec<(usize, Expr)>,
}

impl Gathered {
    /// Each term, with what `only_if` makes of those that have a condition.
    fn guarded(mut self, only_if: impl Fn(Expr, Expr) -> Expr) -> Vec<Term> {
        for (place, condition) in self.conditions {
            let expr = &mut self.terms[place].expr;
            *expr = only_if(condition, std::mem::replace(expr, Expr::integer(0)));
        }
        self.terms
    }
}

/// The value, or else 0.
pub(super) fn or_zero(condition: Expr, value: Expr) -> Expr {
    match value {
        Expr::Const(0, _) => Expr::integer(0),
        Expr::Const(value, _) => Expr::Sum([(value, condition)].into(), 0),
        value => Expr::If(Box::new([condition, as_integer(value), Expr::integer(0)])),
    }
}

fn as_integer(value: Expr) -> Expr {
    if matches!(value, Expr::Sum(..) | Expr::Const(_, Kind::Integer)) {
        value
    } else {
        Expr::Sum([(1, value)].into(), 0)
    }
}

impl Unroller {
    /// With `are_optional`, the `if` of a repetition may depend on variables.
    pub(super) fn gather(
        &mut self,
        arguments: &[Node],
        check: Check,
        are_optional: bool,
    ) -> Outcome<Gathered> {
        let mut all = Gathered::default();
        let mut take = |this: &mut Self, value: Value, condition: Option<Expr>, span: &Span| {
            let (value, first) = (this.plain(value, span)?, all.terms.len());
            if value.len().is_none() {
                if value.constant().is_none() {
                    this.keep(&value, span)?;
                }
                all.terms.push(check(this, value, span)?);
            } else {
                this.has_room(value.leaves().saturating_add(first as u64), span)?;
                all.terms.extend(this.singles(&value, check, span)?);
            }
            if let Some(condition) = condition {
                for place in first..all.terms.len() {
                    this.keep(&Value::One(condition.clone()), span)?;
                    all.conditions.push((place, condition.clone()));
                }
            }
            this.has_room(all.terms.len() as u64, span)
        };
        for node in arguments {
            if let Form::List(items) = &node.form {
                self.each_item(items, are_optional, &mut take)?;
            } else {
                let value = self.value(node)?;
                take(self, value, None, &node.span)?;
            }
        }
        Ok(all)
    }

    pub(super) fn singles(
        &mut self,
        value: &Value,
        check: Check,
        span: &Span,
    ) -> Outcome<Vec<Term>> {
        let mut items = Vec::new();
        self.flatten(value, span, &mut items)?;
        items.into_iter().map(|item| check(self, item.into(), span)).collect()
    }

    /// Gathers for a function of several values, which a stray `for` may leave with one.
    pub(super) fn several(
        &mut self,
        name: &str,
        arguments: &[Node],
        check: Check,
        span: &Span,
    ) -> Outcome<Gathered> {
        let node = match arguments {
            [node] if !matches!(node.form, Form::List(_)) => node,
            _ => {
                return self.gather(
                    arguments,
                    check,
                    matches!(name, "sum" | "count" | "all" | "any"),
                );
            }
        };
        let value = self.value(node)?;
        if value.len().is_none() {
            self.warn_of_lone_value(name, span);
        }
        self.has_room(value.leaves(), &node.span)?;
        Ok(Gathered { terms: self.singles(&value, check, &node.span)?, conditions: Vec::new() })
    }

    pub(super) fn aggregate(
        &mut self,
        name: &str,
        arguments: &[Node],
        span: &Span,
    ) -> Outcome<Term> {
        let check: Check = if name == "sum" { Self::as_quantity } else { Self::as_truth };
        let gathered = self.several(name, arguments, check, span)?;
        let terms = match name {
            "sum" => gathered.guarded(or_zero),
            "all" => {
                gathered.guarded(|condition, rule| Junction::of(false, [condition.negated(), rule]))
            }
            _ => gathered.guarded(|condition, rule| Junction::of(true, [condition, rule])),
        };
        if matches!(name, "all" | "any") {
            let expr = Junction::of(name == "all", terms.into_iter().map(|term| term.expr));
            return Ok(Term { expr, kind: Kind::Boolean });
        }
        let sum = self.added(terms.into_iter().map(|term| (1, term)).collect(), span)?;
        // However few there are, times of day add up to a duration.
        Ok(match sum.unit() {
            unit if unit.sort.is_span() => {
                Term::new(sum.expr, unit.with_sort(crate::problem::model::Sort::Duration))
            }
            _ => sum,
        })
    }

    /// Of no item at all, it is undefined.
    pub(super) fn extreme(&mut self, name: &str, arguments: &[Node], span: &Span) -> Outcome<Term> {
        let Gathered { terms, conditions } = self.gather(arguments, Self::as_quantity, true)?;
        let ((mut values, kind), is_min) = (self.in_one_unit(terms, span)?, name == "min");
        if !conditions.is_empty() {
            let ranges =
                values.iter().map(|value| self.problem.range(value)).collect::<Option<Vec<_>>>();
            let ends =
                ranges.ok_or_else(|| Fault::overflow(span))?.into_iter().flat_map(<[i64; 2]>::from);
            let harmless = Expr::integer(if is_min { ends.max() } else { ends.min() }.unwrap_or(0));
            if conditions.len() == values.len() {
                self.needed.push(Junction::of(false, conditions.iter().map(|it| it.1.clone())));
            }
            for (place, condition) in conditions {
                values[place] = Expr::If(Box::new([
                    condition,
                    as_integer(values[place].clone()),
                    harmless.clone(),
                ]));
            }
        }
        let constant =
            |expr: &Expr| if let Expr::Const(value, _) = expr { Some(*value) } else { None };
        if values.iter().any(|value| constant(value).is_none()) {
            return Ok(Term {
                expr: if is_min { Expr::Min(values.into()) } else { Expr::Max(values.into()) },
                kind,
            });
        }
        let constants = values.iter().filter_map(constant);
        let best = if is_min { constants.min() } else { constants.max() };
        best.map(|best| Term::of(best, kind)).ok_or_else(|| {
            Fault::new(span, format!("`{name}` of nothing has no value")).help(format!(
                "give it one to fall back on, as in `{name}(0, [x[i] for i in some])`"
            ))
        })
    }
}
