//! The value of a node, and the checks that it is of the sort that its place needs.

use super::super::fault::{Fault, Outcome, Span};
use super::super::syntax::{Form, NameId, Node};
use super::super::term::Term;
use super::super::value::{Value, noun};
use super::{Binding, Unroller};
use crate::problem::model::{Expr, Kind, Sort, Unit};

impl Unroller {
    pub(super) fn value(&mut self, node: &Node) -> Outcome<Value> {
        match self.raw(node)? {
            value @ Value::One(_) => Ok(value),
            other => self.plain(other, &node.span),
        }
    }

    /// The value, which may still be a table, a part of one, or a function.
    pub(super) fn raw(&mut self, node: &Node) -> Outcome<Value> {
        let start = self.needed.len();
        let value = self.unguarded(node)?;
        if self.needed.len() == start { Ok(value) } else { self.guarded(value, start, &node.span) }
    }

    fn unguarded(&mut self, node: &Node) -> Outcome<Value> {
        let span = &node.span;
        self.steps = self.steps.saturating_add(1);
        let expr = match &node.form {
            Form::Name(id) => return self.named(*id, span),
            Form::Index(base, indices) => return self.indexed(base, indices, span),
            Form::Field(base, name) => return self.field(base, name, span),
            Form::List(items) => return self.list(items, span),
            Form::Set(items) => return self.set(items, span),
            Form::If(parts) => return self.conditional(parts, span),
            Form::Call(name, arguments) => return self.call(name, arguments, span),
            Form::Range(parts) => return self.range(parts, span),
            Form::Sum(terms) => return self.sum(terms, span),
            Form::Product(first, rest) => return self.product(first, rest, span),
            Form::Quantity(quantity) => return Ok(Term::from(*quantity).into()),
            Form::Whole => return Err(Fault::new(span, "`*` stands only among indices")),
            Form::Integer(value) => Expr::integer(*value),
            Form::Boolean(value) => Expr::boolean(*value),
            Form::Text(text) => Expr::Const(self.problem.intern_spelt(text), Kind::Symbol),
            Form::Compare(first, rest) => self.chain(first, rest)?,
            Form::In(pair) => self.membership(pair, false, span)?,
            Form::NotIn(pair) => self.membership(pair, true, span)?.negated(),
            Form::Not(inner) => self.boolean(inner)?.negated(),
            Form::Logic(connective, operands) => self.logic(*connective, operands, span)?,
        };
        Ok(Value::One(expr))
    }

    fn named(&mut self, id: NameId, span: &Span) -> Outcome<Value> {
        let Binding::Bound(value) = &self.bindings[id] else {
            return self.builtin(id).ok_or_else(Fault::reported);
        };
        let value = value.clone();
        self.reuse(&value, span)?;
        Ok(value)
    }

    pub(super) fn mismatch(&self, expected: &str, found: &Value, span: &Span) -> Fault {
        let found = match found {
            Value::One(Expr::Const(value, Kind::Symbol)) => {
                format!("the symbol {}", crate::base::quoted(self.problem.symbol(*value)))
            }
            Value::One(expr) => noun(self.problem.kind(expr)).into(),
            Value::Measure(_, unit) => unit.noun().into(),
            Value::Table(_) => "a table".into(),
            Value::Row(..) => "a row".into(),
            Value::Cell(..) => "a cell".into(),
            Value::Function(_) => "a function".into(),
            Value::Set(..) => "a set".into(),
            Value::List(_) => "a list".into(),
            Value::Array { .. } => "an array".into(),
        };
        Fault::new(span, format!("expected {expected}, found {found}"))
    }

    pub(super) fn as_term(&self, value: Value, span: &Span) -> Outcome<Term> {
        match value {
            Value::One(expr) => Ok(Term { kind: self.problem.kind(&expr), expr }),
            Value::Measure(expr, unit) => Ok(Term::new(expr, unit)),
            other => (other.constant().map(|(key, kind)| Term::of(key, kind)))
                .ok_or_else(|| self.mismatch("a single value", &other, span)),
        }
    }

    /// A number of any sort, a time or a date.
    pub(super) fn as_quantity(&self, value: Value, span: &Span) -> Outcome<Term> {
        let help = match value {
            Value::One(ref expr) if self.problem.kind(expr) == Kind::Symbol => {
                "symbols allow only `=`, `!=` and `in`"
            }
            Value::One(_) | Value::Measure(..) => return self.as_term(value, span),
            _ => "choose one item, as in `x[i]`, or add them up with `sum(x)`",
        };
        Err(self.mismatch("a number", &value, span).help(help))
    }

    /// A whole number, which a constant such as `2.0` is too.
    pub(super) fn as_whole(&self, value: Value, span: &Span) -> Outcome<Term> {
        let term = self.as_quantity(value, span)?;
        let Kind::Measure(unit) = term.kind else { return Ok(term) };
        let whole = (unit.sort == Sort::Number).then(|| term.counted_in(Unit::ONE)).flatten();
        whole
            .map(|expr| Term::new(expr, Unit::ONE))
            .ok_or_else(|| self.mismatch("a whole number", &term.into(), span))
    }

    pub(super) fn as_truth(&self, value: Value, span: &Span) -> Outcome<Term> {
        self.as_boolean(value, span).map(|expr| Term { expr, kind: Kind::Boolean })
    }

    pub(super) fn as_boolean(&self, value: Value, span: &Span) -> Outcome<Expr> {
        let help = match value {
            Value::One(expr) if self.problem.kind(&expr) == Kind::Boolean => return Ok(expr),
            Value::One(_) | Value::Measure(..) => {
                "compare it with something, as in `x > 0` or `colour = red`"
            }
            _ => "say `all(…)` or `any(…)` of it",
        };
        Err(self.mismatch("something true or false", &value, span).help(help))
    }

    pub(super) fn single(&mut self, node: &Node) -> Outcome<Term> {
        let value = self.value(node)?;
        self.as_term(value, &node.span)
    }

    pub(super) fn quantity(&mut self, node: &Node) -> Outcome<Term> {
        let value = self.value(node)?;
        self.as_quantity(value, &node.span)
    }

    pub(super) fn boolean(&mut self, node: &Node) -> Outcome<Expr> {
        let value = self.value(node)?;
        self.as_boolean(value, &node.span)
    }

    /// A number that must be known while the model is read.
    pub(super) fn integer(&mut self, node: &Node, what: &str) -> Outcome<i64> {
        let value = self.value(node)?;
        match self.as_whole(value, &node.span)?.expr {
            Expr::Const(value, _) => Ok(value),
            other => Err(self.not_constant(what, &other, &node.span)),
        }
    }

    pub(super) fn not_constant(&self, what: &str, expr: &Expr, span: &Span) -> Fault {
        let cause = match expr.scope().first() {
            Some(&var) => format!("the variable {}", crate::base::quoted(&self.problem.name(var))),
            None => "a variable".into(),
        };
        Fault::new(span, format!("{what} must be a constant, but this depends on {cause}"))
            .help("a variable has no value until the model is solved; a `let` names a constant")
    }
}
