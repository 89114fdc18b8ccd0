//! Brings decimals, money, times and dates to one unit; their ranges; and the functions on them.

use num_integer::Integer;

use super::super::fault::{Fault, Outcome, Span};
use super::super::syntax::{Form, Node};
use super::super::term::Term;
use super::super::value::{Value, noun};
use super::Unroller;
use super::arithmetic::{AS_DURATION, too_fine};
use super::logic::compared;
use crate::base::quoted;
use crate::problem::model::unit::{DAY, MINUTE};
use crate::problem::model::written::{Ambiguous, Conventions};
use crate::problem::model::{Comparison, Expr, Kind, Quantity, Set, Sort, Unit};

impl Unroller {
    pub(super) fn unlike(&self, one: Unit, other: Unit, span: &Span) -> Fault {
        if one.shared_currency(other).is_none() {
            return Fault::new(span, "this mixes two currencies");
        }
        if one.is_like(other) {
            return too_fine(span);
        }
        let help = match one.sort.min(other.sort) {
            Sort::Number if one.sort.max(other.sort).is_instant() => {
                "write a date as `date(\"2027-03-09\")`"
            }
            Sort::Number => AS_DURATION,
            _ => "`time(m)` is a moment's time of day, and a date plus a time is a moment",
        };
        Fault::new(span, format!("this mixes {} with {}", one.noun(), other.noun())).help(help)
    }

    /// Text is read as a date, a time or an amount where one is expected.
    pub(super) fn spelt_out(&self, term: Term, span: &Span) -> Outcome<Term> {
        let Expr::Const(symbol, Kind::Symbol) = term.expr else { return Ok(term) };
        let text = self.problem.symbol(symbol);
        match Conventions::OWN.read(text) {
            Ok(read) => Ok(read.map_or(term, Term::from)),
            Err(Ambiguous([one, other])) => {
                Err(Fault::new(span, format!("is {} {one} or {other}?", quoted(text)))
                    .help("write the year first, as in \"2027-03-09\""))
            }
        }
    }

    /// The values in the steps of one unit. Without a measure among them, they stay as they are.
    pub(super) fn in_one_unit(&self, terms: Vec<Term>, span: &Span) -> Outcome<(Vec<Expr>, Kind)> {
        let Some(Kind::Measure(mut unit)) =
            terms.iter().map(|it| it.kind).find(|it| matches!(it, Kind::Measure(_)))
        else {
            return Ok((terms.into_iter().map(|term| term.expr).collect(), Kind::Integer));
        };
        let terms = terms.into_iter().map(|term| self.spelt_out(term, span));
        let terms = terms.collect::<Outcome<Vec<_>>>()?;
        for term in &terms {
            if term.kind == Kind::Symbol {
                return Err(self.mismatch(unit.noun(), &term.clone().into(), span));
            }
            if !term.is_zero() || unit.sort.is_instant() {
                let common = unit.common(term.unit()).filter(|_| unit.is_like(term.unit()));
                unit = common.ok_or_else(|| self.unlike(unit, term.unit(), span))?;
            }
        }
        let count =
            |term: Term| if term.unit() == unit { Some(term.expr) } else { term.counted_in(unit) };
        let exprs = terms.into_iter().map(count).collect::<Option<_>>();
        Ok((exprs.ok_or_else(|| too_fine(span))?, unit.kind()))
    }

    /// A value in the steps of a set's members. `None` if it is a constant that lies between two steps.
    pub(super) fn fitted(&self, term: Term, kind: Kind, span: &Span) -> Outcome<Option<Term>> {
        if !matches!((term.kind, kind), (Kind::Measure(_), _) | (_, Kind::Measure(_)))
            || kind == Kind::Symbol
        {
            return Ok(Some(term));
        }
        let (term, unit) = (self.spelt_out(term, span)?, kind.unit());
        if term.kind == Kind::Symbol {
            return Err(self.mismatch(noun(kind), &term.into(), span));
        }
        if !(term.unit().is_like(unit) || term.is_zero() && unit.sort.is_span()) {
            return Err(self.unlike(term.unit(), unit, span));
        }
        match term.counted_in(unit) {
            None if term.constant().is_none() => Err(Fault::new(
                span,
                "this variable moves in finer steps than those that it chooses among",
            )),
            expr => Ok(expr.map(|expr| Term::new(expr, unit))),
        }
    }

    pub(super) fn fixed(&self, term: Term, what: &str, span: &Span) -> Outcome<Quantity> {
        let steps = term.constant().ok_or_else(|| self.not_constant(what, &term.expr, span))?;
        Ok(term.unit().of(steps))
    }

    /// The two ends of a range. Text is a date or a time.
    pub(super) fn ends(&mut self, ends: &[Node]) -> Outcome<[Term; 2]> {
        let mut end = |node: &Node| {
            let term = self.single(node)?;
            let read = self.spelt_out(term.clone(), &node.span)?;
            self.as_quantity(
                if read.unit().sort == Sort::Number { term } else { read }.into(),
                &node.span,
            )
        };
        Ok([end(&ends[0])?, end(&ends[1])?])
    }

    /// `low..high`, or `low..high by step`.
    pub(super) fn range(&mut self, nodes: &[Node], span: &Span) -> Outcome<Value> {
        let [low, high] = self.ends(nodes)?;
        let first = self.fixed(low.clone(), "the start of a range", &nodes[0].span)?;
        let last = self.fixed(high.clone(), "the end of a range", &nodes[1].span)?;
        if first.unit == Unit::ONE && last.unit == Unit::ONE && nodes.len() == 2 {
            return Ok(Value::Set(Set::Range(first.steps, last.steps), Kind::Integer));
        }
        let (unit, end) = (self.in_one_unit(vec![low.clone(), high.clone()], span)?.1.unit(), last);
        let step = match nodes.get(2) {
            Some(node) => {
                self.quantity(node).and_then(|step| self.fixed(step, "a step", &node.span))?
            }
            None => usual_step(unit, nodes).of(1),
        };
        if step.steps <= 0
            || step.unit.sort.is_instant()
            || (step.unit.sort == Sort::Number) != (unit.sort == Sort::Number)
        {
            let like = if unit.sort == Sort::Number { "a number" } else { "a duration" };
            return Err(Fault::new(span, format!("the step of this range must be {like} above 0")));
        }
        let fine = unit.common(step.unit).ok_or_else(|| too_fine(span))?.with_sort(unit.sort);
        let count = |it: Quantity| it.unit.convert(it.steps, fine).ok_or_else(|| too_fine(span));
        let (first, last, step) = (count(first)?, count(last)?, count(step)?);
        if nodes.len() == 2 && unit.sort == Sort::Number && first % step != 0 {
            let help = "say the step, as in `0.5..2.5 by 0.25`";
            return Err(Fault::new(span, "this range starts between two whole numbers").help(help));
        }
        let first = if nodes.len() == 2 {
            Integer::div_ceil(&first, &step).saturating_mul(step)
        } else {
            first
        };
        // Whole numbers stay whole numbers, to serve as indices.
        let coarse = if fine == Unit::ONE { 1 } else { first.gcd(&step) };
        let unit = fine
            .with_step(fine.step().0 * i128::from(coarse), fine.step().1)
            .ok_or_else(|| too_fine(span))?;
        let unit = if unit.sort == Sort::Date && !unit.counts_whole(DAY) {
            unit.with_sort(Sort::Moment)
        } else {
            unit
        };
        if nodes.len() == 2 && last % coarse != 0 {
            self.cut_ranges.insert(unit.of(Integer::div_floor(&last, &coarse)), end);
        }
        let (first, last, step) =
            (first / coarse, Integer::div_floor(&last, &coarse), step / coarse);
        if step > 1 {
            self.grow(Set::Range(first, last).len() / step as u64, span)?;
            return Ok(Value::Set((first..=last).step_by(step as usize).collect(), unit.kind()));
        }
        Ok(Value::Set(Set::Range(first, last), unit.kind()))
    }

    /// Refuses a range whose end was rounded down, where a value in finer steps could lie beyond it.
    pub(super) fn check_uncut(&self, last: Quantity, value: &Term, span: &Span) -> Outcome<()> {
        match self.cut_ranges.get(&last).filter(|_| value.counted_in(last.unit).is_none()) {
            Some(end) => Err(Fault::new(
                span,
                format!("a range here is written up to {end}, but its steps end at {last}"),
            )
            .help("say its step, as in `8..12.5 by 0.5`")),
            None => Ok(()),
        }
    }

    /// `date(m)`, `time(m)` and `weekday(m)`. Days count from a Thursday.
    pub(super) fn calendar(&mut self, name: &str, node: &Node) -> Outcome<Term> {
        let (term, span) = (self.single(node)?, &node.span);
        let term = self.spelt_out(term, span)?;
        if !term.unit().sort.is_instant() {
            return Err(self
                .mismatch("a date or a moment", &term.into(), span)
                .help("write the year first, as in \"2027-03-09\""));
        }
        let days = Unit::whole(Sort::Date, DAY);
        let unit = term.unit().common(days).ok_or_else(|| too_fine(span))?;
        let (steps, day) =
            term.counted_in(unit).zip(days.convert(1, unit)).ok_or_else(|| too_fine(span))?;
        let date = self.floor(steps.clone(), day);
        let less = |whole: Expr, factor: i64, part: Expr| {
            Expr::sum([(1, whole), (-factor, part)]).ok_or_else(|| too_fine(span))
        };
        Ok(match name {
            "date" => Term::new(date, days),
            "time" => Term::new(less(steps, day, date)?, unit.with_sort(Sort::Time)),
            _ => {
                let since_monday = less(date, 1, Expr::integer(-3))?;
                let weeks = self.floor(since_monday.clone(), 7);
                Term::new(less(less(since_monday, 7, weeks)?, 1, Expr::integer(-1))?, Unit::ONE)
            }
        })
    }

    /// The quotient, rounded down.
    fn floor(&self, expr: Expr, divisor: i64) -> Expr {
        let divided = |expr| Expr::Div(Box::new([expr, Expr::integer(divisor)]));
        match expr {
            Expr::Const(value, _) => Expr::integer(value.div_euclid(divisor)),
            _ if divisor == 1 => expr,
            _ if self.problem.range(&expr).is_some_and(|(low, _)| low >= 0) => divided(expr),
            _ => {
                let is_negative = compared(expr.clone(), Comparison::Less, Expr::integer(0));
                divided(Expr::Sum([(1, expr), (1 - divisor, is_negative)].into(), 0))
            }
        }
    }

    /// `round`, `floor` and `ceil`: a multiple of the step. Of two as near, `round` takes the greater.
    pub(super) fn rounded(&mut self, name: &str, arguments: &[Node], span: &Span) -> Outcome<Term> {
        let (term, step) = (self.quantity(&arguments[0])?, self.quantity(&arguments[1])?);
        let (own, step) = (term.unit(), self.fixed(step, "a step", &arguments[1].span)?);
        if step.steps <= 0
            || step.unit.sort.is_instant()
            || (step.unit.sort == Sort::Number) != (own.sort == Sort::Number)
        {
            let like = if own.sort == Sort::Number { "a number" } else { "a duration" };
            return Err(Fault::new(&arguments[1].span, format!("expected {like} above 0")));
        }
        let rounded = || {
            let fine = own.common(step.unit)?;
            let size = step.unit.convert(step.steps, fine)?;
            let raise = match name {
                "floor" => 0,
                "ceil" => size - 1,
                _ => size / 2,
            };
            let raised = Expr::sum([(1, term.counted_in(fine)?), (1, Expr::integer(raise))])?;
            let unit = step.unit.with_sort(own.sort).with_currency(own.currency);
            Some(Term::new(Expr::sum([(step.steps, self.floor(raised, size))])?, unit).tidied())
        };
        rounded().ok_or_else(|| too_fine(span))
    }
}

/// 1, a minute or a day, unless the model writes an end with decimal places. It never depends on how data is written.
fn usual_step(unit: Unit, ends: &[Node]) -> Unit {
    fn written(node: &Node) -> Option<Unit> {
        match &node.form {
            Form::Quantity(quantity) => Some(quantity.unit),
            Form::Sum(terms) if terms.len() == 1 => written(&terms[0].1),
            _ => None,
        }
    }
    let usual = match unit.sort {
        Sort::Number => Unit::ONE,
        Sort::Date | Sort::Duration if unit.counts_whole(DAY) => Unit::whole(Sort::Duration, DAY),
        _ => Unit::whole(Sort::Duration, MINUTE),
    };
    ends.iter().filter_map(written).fold(usual, |step, end| step.common(end).unwrap_or(step))
}
