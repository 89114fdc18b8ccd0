//! Connectives, comparisons and `if`. What a constant has decided is not evaluated.

use super::super::fault::{Fault, Outcome, Span};
use super::super::syntax::{Connective, Node};
use super::super::term::Term;
use super::super::value::{Value, are_comparable, common_kind, noun};
use super::Unroller;
use super::pairing::Pairing;
use crate::base::limits;
use crate::problem::model::{Comparison, Expr, Kind};

/// A flat conjunction or disjunction.
pub(super) struct Junction {
    is_and: bool,
    is_decided: bool,
    operands: Vec<Expr>,
}

impl Junction {
    pub(super) fn new(is_and: bool) -> Self {
        Self { is_and, is_decided: false, operands: Vec::new() }
    }

    pub(super) fn of(is_and: bool, operands: impl IntoIterator<Item = Expr>) -> Expr {
        let mut junction = Self::new(is_and);
        operands.into_iter().for_each(|operand| _ = junction.push(operand));
        junction.finish()
    }

    /// Adds an operand, and says whether the rest no longer matter.
    pub(super) fn push(&mut self, operand: Expr) -> bool {
        match (operand, self.is_and) {
            (Expr::Const(value, _), is_and) => self.is_decided |= (value != 0) != is_and,
            (Expr::And(inner), true) | (Expr::Or(inner), false) => self.operands.extend(inner),
            (other, _) => self.operands.push(other),
        }
        self.is_decided
    }

    pub(super) fn finish(mut self) -> Expr {
        match self.operands.len() {
            _ if self.is_decided => Expr::boolean(!self.is_and),
            0 => Expr::boolean(self.is_and),
            1 => self.operands.remove(0),
            _ if self.is_and => Expr::And(self.operands.into()),
            _ => Expr::Or(self.operands.into()),
        }
    }
}

pub(super) fn compared(left: Expr, comparison: Comparison, right: Expr) -> Expr {
    match (left, right) {
        (Expr::Const(a, _), Expr::Const(b, _)) => Expr::boolean(comparison.holds(a, b)),
        (left, right) => left.compare(comparison, right),
    }
}

/// Makes a choice among values fit to stand where its kind may.
pub(super) fn chosen(choice: Expr, kind: Kind) -> Expr {
    match kind {
        Kind::Boolean => choice.compare(Comparison::Equal, Expr::boolean(true)),
        _ => choice,
    }
}

pub(super) fn clash(one: Kind, other: Kind, span: &Span) -> Fault {
    Fault::new(span, format!("this compares {} with {}", noun(one), noun(other)))
        .help("a symbol is equal only to itself, and has no number")
}

impl Unroller {
    pub(super) fn logic(
        &mut self,
        connective: Connective,
        operands: &[Node],
        span: &Span,
    ) -> Outcome<Expr> {
        let comparison = match connective {
            Connective::Iff => Comparison::Equal,
            Connective::Xor => Comparison::NotEqual,
            _ => {
                let mut junction = Junction::new(connective == Connective::And);
                for (place, node) in operands.iter().enumerate() {
                    let is_premise =
                        connective == Connective::Implies && place + 1 < operands.len();
                    let operand = self.boolean(node)?;
                    if junction.push(if is_premise { operand.negated() } else { operand }) {
                        break;
                    }
                }
                return Ok(junction.finish());
            }
        };
        let (mut left, mut depth) = (self.boolean(&operands[0])?, 0);
        for node in &operands[1..] {
            left = compared(left, comparison, self.boolean(node)?);
            depth += usize::from(!matches!(left, Expr::Const(..)));
            if depth > limits::NESTING {
                return Err(Fault::too_deep(span));
            }
        }
        Ok(left)
    }

    pub(super) fn chain(&mut self, first: &Node, links: &[(Comparison, Node)]) -> Outcome<Expr> {
        let (mut left, mut left_span) = (self.value(first)?, &first.span);
        if let [(comparison, node)] = links {
            let right = self.value(node)?;
            self.warn_if_hidden(node, &left);
            self.warn_if_hidden(first, &right);
            return self.compare((left, left_span), *comparison, (right, &node.span));
        }
        let mut all = Junction::new(true);
        for (comparison, node) in links {
            let right = self.value(node)?;
            if *comparison == Comparison::Equal && self.is_boolean(&left) != self.is_boolean(&right)
            {
                let message = "this chain compares a Boolean with a value of another kind";
                return Err(Fault::new(&(left_span.start..node.span.end), message)
                    .help("add brackets, as in `b = (x < 3)`"));
            }
            self.reuse(&right, &node.span)?;
            if all.push(self.compare(
                (left, left_span),
                *comparison,
                (right.clone(), &node.span),
            )?) {
                break;
            }
            (left, left_span) = (right, &node.span);
        }
        Ok(all.finish())
    }

    fn is_boolean(&self, value: &Value) -> bool {
        matches!(value, Value::One(expr) if self.problem.kind(expr) == Kind::Boolean)
    }

    pub(super) fn compare(
        &mut self,
        (left, left_span): (Value, &Span),
        comparison: Comparison,
        (right, right_span): (Value, &Span),
    ) -> Outcome<Expr> {
        let span = left_span.start..right_span.end;
        let is_ordering = !matches!(comparison, Comparison::Equal | Comparison::NotEqual);
        match (left, right) {
            (left @ Value::Measure(..), right) | (left, right @ Value::Measure(..))
                if left.len().is_none() && right.len().is_none() =>
            {
                let terms = vec![self.as_term(left, left_span)?, self.as_term(right, right_span)?];
                let (mut both, kind) = self.in_one_unit(terms, &span)?;
                self.compared_as = Some(kind);
                Ok(compared(both.remove(0), comparison, both.remove(0)))
            }
            (Value::One(left), Value::One(right)) => {
                let (one, other) = (self.problem.kind(&left), self.problem.kind(&right));
                if !are_comparable(one, other) {
                    let is_void = self.has_no_value(&left) || self.has_no_value(&right);
                    return is_void
                        .then(|| Expr::boolean(false))
                        .ok_or_else(|| clash(one, other, &span));
                }
                if is_ordering && one == Kind::Symbol {
                    return Err(Fault::new(&span, "symbols have no order")
                        .help("symbols allow only `=`, `!=` and `in`"));
                }
                if one == Kind::Symbol {
                    self.meet(std::slice::from_ref(&left), std::slice::from_ref(&right), &span);
                }
                self.compared_as = None;
                Ok(compared(left, comparison, right))
            }
            (Value::One(_) | Value::Measure(..), many) => {
                Err(self.one_with_many(&many, right_span))
            }
            (many, Value::One(_) | Value::Measure(..)) => Err(self.one_with_many(&many, left_span)),
            _ if is_ordering => Err(Fault::new(&span, "lists and sets have no order")
                .help("`lex_less(a, b)` orders lists as a dictionary does")),
            (left, right) => {
                let equal = self.equal_collections((&left, left_span), (&right, right_span))?;
                if comparison == Comparison::Equal {
                    return Ok(equal);
                }
                self.need_whole(&left, &span)?;
                self.need_whole(&right, &span)?;
                Ok(equal.negated())
            }
        }
    }

    fn one_with_many(&self, many: &Value, span: &Span) -> Fault {
        self.mismatch("a single value", many, span)
            .help("test membership with `in`, or repeat the rule: `x[i] > 0 for i in 1..n`")
    }

    /// An empty domain or array does not tell what kind of value it would have held.
    pub(super) fn has_no_value(&self, expr: &Expr) -> bool {
        match expr {
            Expr::Var(var) => self.problem.domain(*var).bounds().is_none(),
            Expr::Element(element) => element.items.first().is_none_or(|e| self.has_no_value(e)),
            _ => false,
        }
    }

    fn equal_collections(
        &mut self,
        (left, left_span): (&Value, &Span),
        (right, right_span): (&Value, &Span),
    ) -> Outcome<Expr> {
        let (length, both) = (left.len().unwrap_or(0), left_span.start..right_span.end);
        self.need_list(left, left_span)?;
        self.need_list(right, right_span)?;
        let order = self.order(left.keys().as_ref(), right, Pairing::AnyThings, &both)?;
        if right.len() != Some(length) {
            return Ok(Expr::boolean(false));
        }
        if let (Value::Set(a, one), Value::Set(b, other)) = (left, right) {
            if one.unit() != other.unit() {
                let (sets, _) = self.alike(vec![(a.clone(), *one), (b.clone(), *other)], &both)?;
                return Ok(Expr::boolean(sets[0].iter().all(|value| sets[1].contains(value))));
            }
            if length > 0 && !are_comparable(*one, *other) {
                return Err(clash(*one, *other, &both));
            }
            if a.bounds() != b.bounds() || a == b {
                return Ok(Expr::boolean(a == b || length == 0));
            }
            self.work(length, left_span)?;
            return Ok(Expr::boolean(a.iter().all(|value| b.contains(value))));
        }
        self.work(length, left_span)?;
        self.has_room(left.leaves(), left_span)?;
        let mut all = Junction::new(true);
        for place in 0..length {
            let one = (self.item(left, place, left_span)?, left_span);
            let place = order.as_ref().map_or(place, |order| order[place as usize]);
            let other = (self.item(right, place, right_span)?, right_span);
            if all.push(self.compare(one, Comparison::Equal, other)?) {
                break;
            }
        }
        Ok(all.finish())
    }

    pub(super) fn conditional(&mut self, parts: &[Node; 3], span: &Span) -> Outcome<Value> {
        let condition = self.boolean(&parts[0])?;
        if let Expr::Const(holds, _) = condition {
            return self.raw(&parts[if holds != 0 { 1 } else { 2 }]);
        }
        let mut branch = |node: &Node| {
            let value = self.value(node)?;
            let help = "an `if` on a variable chooses between single values";
            self.as_term(value, &node.span).map_err(|fault| fault.help(help))
        };
        let branches = vec![branch(&parts[1])?, branch(&parts[2])?];
        let (mut both, kind) = self.unified(branches, span)?;
        let expr = Expr::If(Box::new([condition, both.remove(0), both.remove(0)]));
        Ok(Term { expr: chosen(expr, kind), kind }.into())
    }

    /// Gives the values one kind: among numbers, a Boolean becomes a number.
    pub(super) fn unified(&self, terms: Vec<Term>, span: &Span) -> Outcome<(Vec<Expr>, Kind)> {
        let (mut values, own) = self.in_one_unit(terms, span)?;
        let mut kinds = values.iter().map(|value| self.problem.kind(value));
        let first = kinds.next().unwrap_or(Kind::Integer);
        let kind = (kinds.try_fold(first, common_kind))
            .ok_or_else(|| Fault::new(span, "this mixes symbols with numbers"))?;
        for value in values.iter_mut().filter(|value| self.problem.kind(value) != kind) {
            *value = match std::mem::replace(value, Expr::integer(0)) {
                Expr::Const(truth, _) => Expr::integer(truth),
                other => Expr::Sum([(1, other)].into(), 0),
            };
        }
        Ok((values, if own == Kind::Integer { kind } else { own }))
    }
}
