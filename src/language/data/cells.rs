//! The values of a table's column, which are all text, all yes or no, or all quantities of one sort.

use std::rc::Rc;

use super::super::fault::Outcome;
use super::super::syntax::Reading;
use super::layout::name_and_unit;
use super::rows::Table;
use crate::base::{Diagnostic, quoted, workbook};
use crate::problem::model::names::identifier;
use crate::problem::model::unit::{DAY, HOUR};
use crate::problem::model::written::{Ambiguous, Conventions, duration, time_unit};
use crate::problem::model::{Kind, Problem, Quantity, Sort, Unit};

pub(in super::super) struct Column {
    pub(in super::super) kind: Kind,
    /// `None` for a blank.
    pub(in super::super) values: Vec<Option<i64>>,
}

/// What a spreadsheet shows in place of a value that it could not work out.
const FAILURES: [&str; 8] =
    ["#N/A", "#VALUE!", "#REF!", "#DIV/0!", "#NAME?", "#NUM!", "#NULL!", workbook::NO_VALUE];

fn truth(text: &str) -> Option<bool> {
    let is_one_of = |words: [&str; 3]| words.iter().any(|word| text.eq_ignore_ascii_case(word));
    (is_one_of(["yes", "true", "y"]).then_some(true))
        .or(is_one_of(["no", "false", "n"]).then_some(false))
}

/// `007` is no number.
pub(in super::super) fn is_code(text: &str) -> bool {
    text.len() > 1 && text.starts_with('0') && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// A workbook holds `=20/60` as 0.333333333333333, which stands for a third.
fn as_fraction(number: Quantity) -> Quantity {
    let value = number.approximate();
    let fraction = |denominator: i32| {
        let steps = value * f64::from(denominator);
        ((steps - steps.round()).abs() <= 1e-14 * steps.abs()).then_some(())?;
        Some(Unit::ONE.with_step(1, denominator.into())?.of(steps.round() as i64))
    };
    let is_long = number.unit.sort == Sort::Number && number.unit.step().1 > 1_000_000_000;
    is_long.then(|| (1..=1440).find_map(fraction)).flatten().unwrap_or(number)
}

impl Table {
    /// Says how to read a column, before it is first read.
    pub(in super::super) fn read_as(&self, column: usize, reading: Reading) {
        self.readings.borrow_mut().insert(column, reading);
    }

    pub(in super::super) fn is_text(&self, column: usize) -> bool {
        self.readings.borrow().get(&column) == Some(&Reading::Text)
    }

    /// A column is read when it is first used, so that a column of notes may hold anything.
    pub(in super::super) fn column(
        &self,
        column: usize,
        problem: &mut Problem,
    ) -> Outcome<&Rc<Column>> {
        if let Some(known) = self.columns[column].get() {
            return Ok(known);
        }
        let read = self.typed(column, problem)?;
        Ok(self.columns[column].get_or_init(|| Rc::new(read)))
    }

    fn texts(&self, column: usize) -> impl Iterator<Item = &str> + Clone {
        (0..self.len()).map(move |row| self.text(row, column))
    }

    fn typed(&self, column: usize, problem: &mut Problem) -> Result<Column, Diagnostic> {
        let (reading, texts) = (self.readings.borrow().get(&column).copied(), self.texts(column));
        if let Some(row) = texts.clone().position(|text| FAILURES.contains(&text)) {
            let help = "mend the formula, and save the file from a spreadsheet program";
            return Err(self.at(row, column, "this formula has no value").with_help(help));
        }
        let filled = texts.clone().filter(|text| !text.is_empty());
        // `N` alone may be a night shift.
        if reading.is_none()
            && filled.clone().all(|text| truth(text).is_some())
            && filled.clone().any(|text| !text.eq_ignore_ascii_case("n"))
        {
            let values = texts.map(|text| truth(text).map(i64::from)).collect();
            return Ok(Column { kind: Kind::Boolean, values });
        }
        let is_text = reading.map_or_else(|| filled.clone().any(is_code), |it| it == Reading::Text);
        if !is_text
            && let Some(read) = self.quantities(column, reading.is_some())?
            && (reading.is_some() || !self.is_outline(column, &read))
        {
            return Ok(read);
        }
        let mut symbol = |text: &str| match text.contains(['\n', workbook::LINE_BREAK]) {
            true => problem.intern_loosely(&text.replace(['\n', workbook::LINE_BREAK], ", ")),
            false => problem.intern_loosely(text),
        };
        let values = texts.map(|text| (!text.is_empty()).then(|| symbol(text))).collect();
        Ok(Column { kind: Kind::Symbol, values })
    }

    /// The keys `1.1` and `1.10` differ.
    fn is_outline(&self, column: usize, read: &Column) -> bool {
        let mut seen = rustc_hash::FxHashMap::default();
        let is_decimal = matches!(read.kind, Kind::Measure(unit) if unit.sort == Sort::Number);
        column == 0
            && is_decimal
            && read
                .values
                .iter()
                .zip(self.texts(0))
                .any(|(value, text)| *seen.entry(value).or_insert(text) != text)
    }

    /// One cell or header. A doubt is settled by the other cells of its column, or else of the file.
    pub(in super::super) fn quantity(
        &self,
        text: &str,
        column: Conventions,
    ) -> Result<Option<Quantity>, Ambiguous> {
        let whole = || {
            let shown =
                self.stated.informed((0..self.width()).flat_map(|column| self.evidence(column)));
            // Another column's `8.30` may be a time, and its `1,2` a list, so the separator must agree.
            let agrees = |has_comma: &bool| {
                !self.is_workbook && self.header.delimiter == if *has_comma { b';' } else { b',' }
            };
            Conventions {
                has_decimal_comma: self
                    .stated
                    .has_decimal_comma
                    .or(shown.has_decimal_comma.filter(agrees)),
                ..shown
            }
        };
        (self.stated.read(text))
            .or_else(|_| column.read(text))
            .or_else(|_| self.shown.get_or_init(whole).read(text))
    }

    /// What a workbook holds as a number says nothing of how its author writes one.
    fn evidence(&self, column: usize) -> impl Iterator<Item = &str> {
        let rows = (0..self.len()).filter(move |&row| !self.is_typed(row, column));
        rows.map(move |row| self.text(row, column)).chain([self.title(column)])
    }

    /// `None` if the column is text.
    fn quantities(&self, column: usize, must: bool) -> Result<Option<Column>, Diagnostic> {
        let (mut own, mut read) = (None, Vec::with_capacity(self.len()));
        for (row, text) in self.texts(column).enumerate() {
            let mut found = self.stated.read(text);
            if self.is_workbook && text.contains('.') && self.is_typed(row, column) {
                found = Conventions::OWN.read(text).map(|it| it.map(as_fraction));
            } else if found.is_err() {
                let own = own.get_or_insert_with(|| self.stated.informed(self.evidence(column)));
                found = self.quantity(text, *own);
            }
            read.push(found);
        }
        let is_blank = |row: usize| self.text(row, column).is_empty();
        let is_text = |row: &usize| read[*row] == Ok(None) && !is_blank(*row);
        let (mut rows, values) = (0..self.len(), read.iter().filter(|it| **it != Ok(None)).count());
        let texts = rows.clone().filter(is_text).count();
        // Keys may well be `Depot`, `1` and `2`, and text that looks like a value is the exception.
        if texts > 0 && !must && (column == 0 && !self.has_dates(&read) || texts > values) {
            return Ok(None);
        }
        if let Some(row) = rows.find(is_text) {
            let like =
                read.iter().flatten().flatten().next().map_or("a number", |it| it.unit.noun());
            let message = format!("expected {like}, found {}", quoted(self.text(row, column)));
            return Err(self.at(row, column, &message).with_help(self.as_text(column)));
        }
        let read = read
            .into_iter()
            .enumerate()
            .map(|(row, it)| it.map_err(|it| self.doubt(row, column, it)));
        self.in_one_unit(column, read.collect::<Result<_, _>>()?).map(Some)
    }

    fn has_dates(&self, read: &[Result<Option<Quantity>, Ambiguous>]) -> bool {
        read.iter().flatten().flatten().any(|it| it.unit.sort.is_instant())
    }

    fn as_text(&self, column: usize) -> String {
        let name = name_and_unit(self.title(column)).0.to_lowercase().replace(' ', "_");
        format!(
            "correct the cell; or, for names and codes, end the `table` line `with {} as text`",
            identifier(&name)
        )
    }

    fn doubt(&self, row: usize, column: usize, Ambiguous([one, other]): Ambiguous) -> Diagnostic {
        let ways = match one.unit.sort.is_instant() {
            true => ["month first", "day first"],
            false => ["decimal point", "decimal comma"],
        };
        let message = format!("is {} {one} or {other}?", quoted(self.text(row, column)));
        let help = format!(
            "end the `table` line `with {}` for the first, or `with {}` for the second",
            ways[0], ways[1]
        );
        self.at(row, column, &message).with_help(help)
    }

    /// A plain number under a header such as `Service (min)` is a duration.
    fn in_one_unit(
        &self,
        column: usize,
        mut read: Vec<Option<Quantity>>,
    ) -> Result<Column, Diagnostic> {
        let seconds =
            name_and_unit(self.title(column)).1.and_then(|it| time_unit(&it.to_lowercase()));
        let too_fine =
            |row| self.at(row, column, "this has too many digits beside the others of its column");
        let mut unit: Option<Unit> = None;
        for (row, cell) in read.iter_mut().enumerate() {
            let Some(cell) = cell else { continue };
            if let (Some(seconds), Sort::Number) = (seconds, cell.unit.sort) {
                *cell = duration(*cell, seconds).ok_or_else(|| too_fine(row))?;
            }
            if seconds.is_some_and(|it| it < HOUR)
                && !self.is_typed(row, column)
                && self.text(row, column).matches(':').count() == 1
            {
                let message = format!(
                    "is {} hours and minutes, or minutes and seconds?",
                    quoted(self.text(row, column))
                );
                return Err(self
                    .at(row, column, &message)
                    .with_help("write it as in `3 h 30 min` or `3 min 30 s`"));
            }
            let known = unit.unwrap_or(cell.unit);
            if !known.is_like(cell.unit) {
                let (like, text) = (known.noun(), quoted(self.text(row, column)));
                let message = format!("expected {like} like those above, found {text}");
                return Err(self.at(row, column, &message).with_help(self.as_text(column)));
            }
            unit = Some(known.common(cell.unit).ok_or_else(|| too_fine(row))?);
        }
        // Some programs save each date with `00:00:00`.
        let days = Unit::whole(Sort::Date, DAY);
        let are_days = |unit: &Unit| {
            unit.sort == Sort::Moment
                && read.iter().flatten().all(|it| it.unit.convert(it.steps, days).is_some())
        };
        let unit = unit.map_or(Unit::ONE, |unit| if are_days(&unit) { days } else { unit });
        let value = |(row, cell): (usize, Option<Quantity>)| {
            cell.map(|it| it.unit.convert(it.steps, unit).ok_or_else(|| too_fine(row))).transpose()
        };
        let values = read.into_iter().enumerate().map(value).collect::<Result<_, _>>()?;
        Ok(Column { kind: unit.kind(), values })
    }

    /// A warning if the last row adds up those above it: three or more in any column, or two in each.
    pub(super) fn total(&self) -> Option<Diagnostic> {
        let number = |row: usize, column: usize| {
            let read = self.stated.read(self.text(row, column)).unwrap_or_else(|it| Some(it.0[0]));
            read.filter(|it| !it.unit.sort.is_instant())
                .map(Quantity::approximate)
                .filter(|&it| it != 0.0)
        };
        let (last, mut found, mut is_throughout) = (self.len().checked_sub(1)?, None, true);
        for (column, total) in
            (0..self.width()).filter_map(|column| Some((column, number(last, column)?)))
        {
            let terms = (0..last).filter_map(|row| number(row, column));
            let (count, sum) = terms.fold((0, 0.0), |(count, sum), term| (count + 1, sum + term));
            let is_sum = (sum - total).abs() <= 1e-9 * total.abs();
            is_throughout &= is_sum;
            // 1, 2 and 3 only number the rows.
            found = found.max(
                (is_sum && (count > 2 || count == 2 && total != 3.0))
                    .then_some((count > 2, std::cmp::Reverse(column))),
            );
        }
        let (_, std::cmp::Reverse(column)) = found.filter(|it| it.0 || is_throughout)?;
        let warning = self.at(last, column, "this adds up the cells above it, but is read as data");
        Some(warning.with_help("if it is a total, remove the row"))
    }
}
