//! The value of a node, and the checks that it is of the sort that its place needs.

use super::super::fault::{Fault, Outcome, Span};
use super::super::syntax::{Form, NameId, Node};
use super::super::value::{Value, noun};
use super::{Binding, Unroller};
use crate::problem::model::{Expr, Kind, Set};

impl Unroller {
    pub(super) fn value(&mut self, node: &Node) -> Outcome<Value> {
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
            Form::List(items) => return self.list(items, span),
            Form::Set(items) => return self.set(items, span),
            Form::If(parts) => return self.conditional(parts, span),
            Form::Call(name, arguments)
                if matches!(self.names.text(name.id), "keyed" | "keys" | "values") =>
            {
                return match self.function(name, arguments, span)? {
                    "keyed" => self.keyed(&arguments[0], &arguments[1]),
                    name => self.keys_or_values(name == "keys", &arguments[0], span),
                };
            }
            Form::Range(ends) => {
                let low = self.integer(&ends[0], "the start of a range")?;
                let high = self.integer(&ends[1], "the end of a range")?;
                return Ok(Value::Set(Set::Range(low, high), Kind::Integer));
            }
            Form::Whole => return Err(Fault::new(span, "`*` stands only among indices")),
            Form::Integer(value) => Expr::integer(*value),
            Form::Boolean(value) => Expr::boolean(*value),
            Form::Text(text) => Expr::Const(self.problem.intern_spelt(text), Kind::Symbol),
            Form::Call(name, arguments) => self.call(name, arguments, span)?,
            Form::Sum(terms) => self.sum(terms, span)?,
            Form::Product(first, rest) => self.product(first, rest, span)?,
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
            Value::Set(..) => "a set".into(),
            Value::List(_) => "a list".into(),
            Value::Array { .. } => "an array".into(),
        };
        Fault::new(span, format!("expected {expected}, found {found}"))
    }

    pub(super) fn as_single(&self, value: Value, span: &Span) -> Outcome<Expr> {
        match value {
            Value::One(expr) => Ok(expr),
            other => Err(self.mismatch("a single value", &other, span)),
        }
    }

    pub(super) fn as_number(&self, value: Value, span: &Span) -> Outcome<Expr> {
        match value {
            Value::One(expr) if self.problem.kind(&expr) != Kind::Symbol => Ok(expr),
            Value::One(_) => Err(self
                .mismatch("a number", &value, span)
                .help("symbols allow only `=`, `!=` and `in`")),
            _ => Err(self
                .mismatch("a number", &value, span)
                .help("choose one item, as in `x[i]`, or add them up with `sum(x)`")),
        }
    }

    pub(super) fn as_boolean(&self, value: Value, span: &Span) -> Outcome<Expr> {
        let help = match value {
            Value::One(expr) if self.problem.kind(&expr) == Kind::Boolean => return Ok(expr),
            Value::One(_) => "compare it with something, as in `x > 0` or `colour = red`",
            _ => "say `all(…)` or `any(…)` of it",
        };
        Err(self.mismatch("something true or false", &value, span).help(help))
    }

    pub(super) fn number(&mut self, node: &Node) -> Outcome<Expr> {
        let value = self.value(node)?;
        self.as_number(value, &node.span)
    }

    pub(super) fn boolean(&mut self, node: &Node) -> Outcome<Expr> {
        let value = self.value(node)?;
        self.as_boolean(value, &node.span)
    }

    /// A number that must be known while the model is read.
    pub(super) fn integer(&mut self, node: &Node, what: &str) -> Outcome<i64> {
        match self.number(node)? {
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
