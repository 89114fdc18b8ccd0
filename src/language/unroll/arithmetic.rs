//! Sums and products, with their constants folded and their units worked out.

use super::super::fault::{Fault, Outcome, Span};
use super::super::syntax::{Factor, Node};
use super::super::term::Term;
use super::super::value::Value;
use super::Unroller;
use crate::base::limits;
use crate::problem::model::{Expr, Kind, Sort, Unit};

pub(super) const AS_DURATION: &str =
    "a number becomes a duration as in `x * 1 min`, and a duration a number as in `d / 1 h`";

pub(super) fn too_fine(span: &Span) -> Fault {
    Fault::new(span, "this overflows: its values are too large for such small steps")
        .help("round a long decimal first, as in `round(x, 0.01)`")
}

impl Unroller {
    pub(super) fn sum(&mut self, terms: &[(i64, Node)], span: &Span) -> Outcome<Value> {
        // Most sums are indices, which should not allocate.
        let (mut constant, mut rest) = (0i64, Vec::new());
        for (place, (sign, node)) in terms.iter().enumerate() {
            match self.raw(node)? {
                Value::One(Expr::Const(value, Kind::Integer | Kind::Boolean)) => {
                    let total = i128::from(constant) + i128::from(*sign) * i128::from(value);
                    constant = total.try_into().map_err(|_| Fault::overflow(span))?;
                }
                many if many.len().is_some() && place == 0 && *sign == 1 => {
                    return self.joined(many, &node.span, &terms[1..]);
                }
                value => {
                    let value = self.plain(value, &node.span)?;
                    rest.push((*sign, self.as_quantity(value, &node.span)?));
                }
            }
        }
        if rest.is_empty() {
            return Ok(Value::One(Expr::integer(constant)));
        }
        rest.push((1, Term::of(constant, Kind::Integer)));
        self.added(rest, span).map(Value::from)
    }

    /// A moment less a moment is a duration, and a date and a time make a moment.
    pub(super) fn added(&self, mut terms: Vec<(i64, Term)>, span: &Span) -> Outcome<Term> {
        if terms.iter().all(|(_, term)| !matches!(term.kind, Kind::Measure(_))) {
            let sum = Expr::sum(terms.into_iter().map(|(sign, term)| (sign, term.expr)));
            return Ok(Term {
                expr: sum.ok_or_else(|| Fault::overflow(span))?,
                kind: Kind::Integer,
            });
        }
        terms.retain(|(_, term)| !term.is_zero());
        let (mut unit, mut instants, mut times) = (terms[0].1.unit(), 0, 0);
        for (sign, term) in &terms {
            let own = term.unit();
            if (own.sort == Sort::Number) != (unit.sort == Sort::Number) {
                let message = format!("this adds {} and {}", unit.noun(), own.noun());
                return Err(Fault::new(span, message).help(AS_DURATION));
            }
            unit = unit.common(own).ok_or_else(|| self.unlike(unit, own, span))?;
            instants += sign * i64::from(own.sort.is_instant());
            times += sign * i64::from(own.sort == Sort::Time);
        }
        let sort = match (unit.sort, instants) {
            (Sort::Number, _) => Sort::Number,
            (_, 0) => [Sort::Duration, Sort::Time][usize::from(times == 1)],
            (sort, 1) => sort,
            _ => {
                let help = "subtract one from another, or add a duration such as `2 days`";
                return Err(Fault::new(span, "dates and moments cannot be added up").help(help));
            }
        };
        let counted = terms.iter().map(|(sign, term)| Some((*sign, term.counted_in(unit)?)));
        let sum = counted.collect::<Option<Vec<_>>>().and_then(Expr::sum);
        Ok(Term::new(sum.ok_or_else(|| too_fine(span))?, unit.with_sort(sort)).tidied())
    }

    pub(super) fn product(
        &mut self,
        first: &Node,
        rest: &[(Factor, Node)],
        span: &Span,
    ) -> Outcome<Value> {
        let (mut left, mut depth) = (self.quantity(first)?, 0);
        for (factor, node) in rest {
            let right = self.quantity(node)?;
            if *factor != Factor::Times && right.constant() == Some(0) {
                return Err(Fault::new(&node.span, "this divides by zero"));
            }
            if let Some(Expr::Sum(terms, _)) =
                [&left.expr, &right.expr].into_iter().find(|it| matches!(it, Expr::Sum(..)))
            {
                self.work(terms.len() as u64, span)?;
            }
            left = match factor {
                Factor::Times => self.times(left, right, span)?,
                Factor::Over => self.quotient(left, right, &node.span)?,
                _ => self.divided(left, *factor, right, span)?,
            };
            depth += usize::from(matches!(left.expr, Expr::Times(_) | Expr::Div(_) | Expr::Mod(_)));
            if depth > limits::NESTING {
                return Err(Fault::too_deep(&node.span));
            }
        }
        Ok(left.into())
    }

    fn times(&self, left: Term, right: Term, span: &Span) -> Outcome<Term> {
        let (one, other) = (left.unit(), right.unit());
        let expr = match (left.expr, right.expr) {
            (Expr::Const(a, _), Expr::Const(b, _)) => a.checked_mul(b).map(Expr::integer),
            (Expr::Const(scale, _), term) | (term, Expr::Const(scale, _)) => {
                Expr::sum([(scale, term)])
            }
            (a, b) => Some(Expr::Times(Box::new([a, b]))),
        };
        let expr = expr.ok_or_else(|| Fault::overflow(span))?;
        if one == Unit::ONE && other == Unit::ONE {
            return Ok(Term::new(expr, one));
        }
        let sort = match (one.sort.min(other.sort), one.sort.max(other.sort)) {
            _ if one.currency != 0 && other.currency != 0 => None,
            (Sort::Number, Sort::Number) => Some(Sort::Number),
            (Sort::Number, sort) if sort.is_span() => Some(Sort::Duration),
            _ => None,
        };
        let sort = sort.ok_or_else(|| {
            Fault::new(span, format!("this multiplies {} by {}", one.noun(), other.noun())).perhaps(
                one.sort.is_span().then_some(
                    "a column with a unit, such as `Service (min)`, holds durations already",
                ),
            )
        })?;
        let ((a, b), (c, d)) = (one.step(), other.step());
        let unit = one
            .with_sort(sort)
            .with_currency(one.currency.max(other.currency))
            .with_step(a * c, b * d);
        Ok(Term::new(expr, unit.ok_or_else(|| too_fine(span))?).tidied())
    }

    /// Exact: only the step changes.
    fn quotient(&self, left: Term, right: Term, span: &Span) -> Outcome<Term> {
        let (one, other) = (left.unit(), right.unit());
        let divisor = right.constant().ok_or_else(|| {
            self.not_constant("what `/` divides by", &right.expr, span)
                .help("`div` divides by a variable, and rounds toward zero; or multiply the other side instead")
        })?;
        // An empty sum of durations has no unit.
        if left.is_zero() && !other.sort.is_instant() {
            return Ok(left);
        }
        let sort = match (one.sort, other.sort) {
            _ if other.currency != 0 && other.currency != one.currency => None,
            (Sort::Number, Sort::Number) => Some(Sort::Number),
            (sort, Sort::Number) if sort.is_span() => Some(Sort::Duration),
            (sort, by) if sort.is_span() && by.is_span() => Some(Sort::Number),
            _ => None,
        };
        let message = || format!("this divides {} by {}", one.noun(), other.noun());
        let sort = sort.ok_or_else(|| Fault::new(span, message()).help(AS_DURATION))?;
        let ((a, b), (c, d)) = (one.step(), other.step());
        // A constant keeps no more decimal places than it needs.
        let common =
            left.constant().map_or(1, |steps| num_integer::gcd(i128::from(steps), divisor.into()));
        let unit = one.with_sort(sort).with_currency(one.currency - other.currency);
        let unit = (b * c)
            .checked_mul(i128::from(divisor).abs() / common)
            .and_then(|it| unit.with_step(a * d, it));
        let expr = match left.constant() {
            Some(steps) => (i128::from(steps) / common * i128::from(divisor.signum()))
                .try_into()
                .ok()
                .map(Expr::integer),
            None => Expr::sum([(divisor.signum(), left.expr)]),
        };
        expr.zip(unit)
            .map(|(expr, unit)| Term::new(expr, unit).tidied())
            .ok_or_else(|| too_fine(span))
    }

    /// `div` counts how often one fits into the other, and `mod` is what is left.
    fn divided(&self, left: Term, factor: Factor, right: Term, span: &Span) -> Outcome<Term> {
        let (exprs, unit) = match (left.kind, right.kind) {
            (Kind::Measure(_), _) | (_, Kind::Measure(_)) => {
                let (exprs, kind) = self.in_one_unit(vec![left, right], span)?;
                (exprs.try_into().map_err(|_| too_fine(span))?, kind.unit())
            }
            _ => ([left.expr, right.expr], Unit::ONE),
        };
        let expr = match (exprs, factor) {
            ([Expr::Const(a, _), Expr::Const(b, _)], Factor::Div) => {
                Expr::integer(a.checked_div(b).ok_or_else(|| Fault::overflow(span))?)
            }
            ([Expr::Const(a, _), Expr::Const(b, _)], _) => Expr::integer(a.wrapping_rem(b)),
            (pair, Factor::Div) => Expr::Div(Box::new(pair)),
            (pair, _) => Expr::Mod(Box::new(pair)),
        };
        Ok(Term::new(expr, if factor == Factor::Div { Unit::ONE } else { unit }))
    }
}
