//! One value as people see it, whatever format it is then written in.

use std::cmp::Ordering;
use std::fmt;

use compact_str::CompactString;
use serde_json::Value;

use crate::problem::model::{Cell, Kind, Problem, Quantity, Rule, Sort, Unit};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Entry {
    Blank,
    Boolean(bool),
    /// A plain integer is so many of [`Unit::ONE`].
    Amount(Quantity),
    Text(CompactString),
}

impl Entry {
    pub(crate) fn new(problem: &Problem, value: i64, kind: Kind) -> Self {
        match kind {
            Kind::Boolean => Self::Boolean(value != 0),
            Kind::Symbol => Self::text(problem.symbol(value)),
            Kind::Integer | Kind::Measure(_) => Self::Amount(kind.unit().of(value)),
        }
    }

    pub(crate) fn of(cell: &Cell, problem: &Problem, values: &[i64]) -> Self {
        cell.expr.evaluate(values).map_or(Self::Blank, |it| Self::new(problem, it, cell.kind))
    }

    pub(crate) fn text(text: impl AsRef<str>) -> Self {
        Self::Text(text.as_ref().into())
    }

    pub(crate) fn integer(value: i64) -> Self {
        Self::Amount(Unit::ONE.of(value))
    }

    pub(crate) fn amount(&self) -> Option<Quantity> {
        if let Self::Amount(amount) = self { Some(*amount) } else { None }
    }

    /// Whether it belongs at the right of its column.
    pub(crate) fn is_figure(&self) -> bool {
        self.amount().is_some_and(|it| matches!(it.unit.sort, Sort::Number | Sort::Duration))
    }

    pub(crate) fn json(&self) -> String {
        match self {
            Self::Blank => "null".into(),
            Self::Boolean(truth) => truth.to_string(),
            Self::Amount(amount) => amount.json(),
            Self::Text(text) => Value::from(text.as_str()).to_string(),
        }
    }

    /// Amounts go by their size whatever their steps, then Booleans, then text, and blanks come last.
    pub(crate) fn compare(&self, other: &Self) -> Ordering {
        let rank = |entry: &Self| match entry {
            Self::Amount(_) => 0,
            Self::Boolean(_) => 1,
            Self::Text(_) => 2,
            Self::Blank => 3,
        };
        match (self, other) {
            (Self::Amount(one), Self::Amount(other)) => by_size(*one, *other),
            (Self::Boolean(one), Self::Boolean(other)) => one.cmp(other),
            (Self::Text(one), Self::Text(other)) => by_reading(one, other),
            _ => rank(self).cmp(&rank(other)),
        }
    }
}

fn by_size(one: Quantity, other: Quantity) -> Ordering {
    if one.unit == other.unit {
        return one.steps.cmp(&other.steps);
    }
    // The whole part and the rest, since the cross products of the two fractions could overflow.
    let split = |amount: Quantity| {
        let (numerator, denominator) = amount.unit.step();
        let scaled = i128::from(amount.steps) * numerator;
        (scaled.div_euclid(denominator), scaled.rem_euclid(denominator), denominator)
    };
    let ((a, b, c), (d, e, f)) = (split(one), split(other));
    (a, b * f).cmp(&(d, e * c))
}

/// As people sort names: whatever their case, and with `Van 2` before `Van 10`.
fn by_reading(one: &str, other: &str) -> Ordering {
    /// Each letter, or each run of digits with its length.
    fn pieces(mut text: &str) -> impl Iterator<Item = (char, usize, &str)> {
        std::iter::from_fn(move || {
            let first = text.chars().next()?;
            let after = text.trim_start_matches(|c: char| c.is_ascii_digit());
            let digits = text[..text.len() - after.len()].trim_start_matches('0');
            if first.is_ascii_digit() {
                text = after;
                return Some(('0', digits.len(), digits));
            }
            text = &text[first.len_utf8()..];
            Some((first.to_lowercase().next()?, 0, ""))
        })
    }
    pieces(one).cmp(pieces(other)).then_with(|| one.cmp(other))
}

/// Text is as the user wrote it, so each format has to defuse it.
impl fmt::Display for Entry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Blank => Ok(()),
            Self::Boolean(truth) => truth.fmt(f),
            Self::Amount(amount) if amount.unit == Unit::ONE => amount.steps.fmt(f),
            Self::Amount(amount) => amount.fmt(f),
            Self::Text(text) => text.fmt(f),
        }
    }
}

impl Quantity {
    /// A number with all its digits and no currency, or else a string.
    pub(crate) fn json(self) -> String {
        match self.unit.sort {
            _ if self.unit == Unit::ONE => itoa::Buffer::new().format(self.steps).into(),
            Sort::Number => self.digits(),
            _ => format!("\"{self}\""),
        }
    }

    /// Its value as a float, if it is a number that a float's digits give back exactly.
    pub(crate) fn float(self) -> Option<f64> {
        let digits = self.digits();
        let significant = digits.trim_matches(['-', '0', '.']).replace('.', "").len();
        let is_exact = self.unit.sort == Sort::Number && significant <= f64::DIGITS as usize;
        digits.parse().ok().filter(|_| is_exact)
    }

    /// As [`json`](Self::json), but a decimal with more digits than a float holds is a string.
    pub(crate) fn json_value(self) -> Value {
        match self.unit.sort {
            Sort::Number => {
                let digits = self.digits();
                let whole = digits.parse::<i64>().ok().map(Value::from);
                whole.or_else(|| self.float().map(Value::from)).unwrap_or_else(|| digits.into())
            }
            _ => self.to_string().into(),
        }
    }
}

impl Problem {
    pub(crate) fn json_value(&self, value: i64, kind: Kind) -> Value {
        match kind {
            Kind::Integer => value.into(),
            Kind::Measure(unit) => unit.of(value).json_value(),
            Kind::Boolean => (value != 0).into(),
            Kind::Symbol => self.symbol(value).into(),
        }
    }

    /// What it costs to break a wish. Where the score is a point in time, that is a duration.
    pub(crate) fn cost(&self, wish: &Rule) -> Quantity {
        self.score_kind().unit().amount().of(wish.weight.unwrap_or(0))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn amount(steps: i64, denominator: i128) -> Quantity {
        Unit::ONE.with_step(1, denominator).unwrap().of(steps)
    }

    #[test]
    fn entries_sort_by_size_and_by_reading() {
        let amounts = [(-7, 2), (-10, 3), (33, 100), (1, 3), (1, 1), (i64::MAX, 1 << 62), (2, 1)];
        let amounts = amounts.map(|(steps, denominator)| Entry::Amount(amount(steps, denominator)));
        let texts = ["10", "a", "Van 2", "van 02b", "VAN 10", "van 10", "Zed"].map(Entry::text);
        let sorted = [&amounts[..], &[Entry::Boolean(false)], &texts, &[Entry::Blank]].concat();
        for (one, other) in
            (0..sorted.len()).flat_map(|it| (0..sorted.len()).map(move |to| (it, to)))
        {
            assert_eq!(sorted[one].compare(&sorted[other]), one.cmp(&other), "{one} {other}");
        }
    }

    #[test]
    fn json_never_rounds_a_decimal() {
        let long = amount(123_456_789_012_345_678, 100);
        assert_eq!(long.json(), "1234567890123456.78");
        assert_eq!(long.json_value(), "1234567890123456.78");
        assert_eq!(amount(-1250, 100).json_value(), -12.5);
    }
}
