//! The values of one column of a CSV file, which are all numbers or all text.

use super::super::syntax::Reading;
use super::super::value::Value;
use super::table::Sheet;
use super::{WHOLE_NUMBERS, Wanted};
use crate::base::sheet::{Row, whole_number};
use crate::base::typography::MINUS_SIGNS;
use crate::base::{Diagnostic, quoted};
use crate::problem::model::names::identifier;
use crate::problem::model::{Expr, Kind, Problem};

impl Sheet<'_> {
    /// A column may end before the others do, but a gap in it would shift all that follows.
    pub(super) fn column(
        &self,
        column: usize,
        wanted: &Wanted,
        problem: &mut Problem,
        warnings: &mut Vec<Diagnostic>,
    ) -> Result<Value, Diagnostic> {
        let name = quoted(self.header.cell(column));
        let length = self.body.iter().rposition(|row| !row.cell(column).is_empty());
        let rows = &self.body[..length.map_or(0, |last| last + 1)];
        if rows.is_empty() && !self.body.is_empty() {
            let message = format!("the column {name} is empty, so it gives an empty list");
            let help = "fill it in, or check that the values stand under the right header";
            warnings.push(self.at(&self.header, column, message).with_help(help));
        }
        if let Some(row) = rows.iter().find(|row| row.cell(column).is_empty()) {
            let message = format!("the column {name} has no value here, but has more below");
            let help = "fill each gap, with `0` or a word such as `none` if there is nothing to \
                        say, and leave those rows out with the `if` of a repetition";
            return Err(self.at(row, column, message).with_help(help));
        }
        let is_text = match wanted.reading {
            Some(reading) => reading == Reading::Text,
            None => self.holds_text(rows, column, wanted.name, warnings)?,
        };
        let value = |row: &Row| {
            let text = row.cell(column);
            if is_text {
                return Ok(Value::One(Expr::Const(problem.intern_spelt(text), Kind::Symbol)));
            }
            number(text).map(Value::One).ok_or_else(|| {
                let message =
                    format!("expected a whole number in plain digits, found {}", quoted(text));
                let help = format!("{WHOLE_NUMBERS}; {}", for_codes(wanted.name));
                self.at(row, column, message).with_help(help)
            })
        };
        rows.iter().map(value).collect::<Result<_, _>>().map(Value::list)
    }

    /// Refuses to guess between codes and numbers: `7b` beside `7` looks just like `1O` beside `9`.
    fn holds_text(
        &self,
        rows: &[Row],
        column: usize,
        name: &str,
        warnings: &mut Vec<Diagnostic>,
    ) -> Result<bool, Diagnostic> {
        let numbers = rows.iter().filter(|row| is_numeric(row.cell(column))).count();
        if numbers == 0 {
            return Ok(true);
        }
        let are_numbers = 2 * numbers >= rows.len();
        if let Some(odd) = rows.iter().position(|row| is_numeric(row.cell(column)) != are_numbers) {
            let message = format!(
                "the column {} has {} {}, but {} here",
                quoted(self.header.cell(column)),
                if are_numbers { "numbers" } else { "text" },
                if odd == 0 { "below" } else { "above" },
                quoted(rows[odd].cell(column)),
            );
            let help = format!("correct this cell; or, {}", for_codes(name));
            return Err(self.at(&rows[odd], column, message).with_help(help));
        }
        let padded = |shortest: usize| {
            rows.iter().find(|row| {
                let text = row.cell(column);
                text.len() >= shortest && text.starts_with('0') && is_digits(text)
            })
        };
        let name = identifier(name);
        let help = format!(
            "write `data {name} as text` to keep the zeros, or `data {name} as numbers` to drop them"
        );
        if let Some(row) = padded(3) {
            let message = format!("is {} a code or a number?", quoted(row.cell(column)));
            return Err(self.at(row, column, message).with_help(help));
        }
        // Two digits are most often an hour or a month.
        if let Some(row) = padded(2) {
            let text = row.cell(column);
            let message = format!("{} is read as the number {}", quoted(text), &text[1..]);
            warnings.push(self.at(row, column, message).with_help(help));
        }
        Ok(false)
    }
}

fn for_codes(name: &str) -> String {
    format!("for a column of names or codes, write `data {} as text`", identifier(name))
}

fn is_digits(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_digit())
}

fn number(text: &str) -> Option<Expr> {
    let truth = || text.to_ascii_lowercase().parse().ok().map(Expr::boolean);
    whole_number(text).map(Expr::integer).or_else(truth)
}

/// Whether a cell is a number, though perhaps not plainly a whole one, such as 2.5 or 1,000.
fn is_numeric(text: &str) -> bool {
    let digits = text.trim_start_matches(|c| c == '+' || MINUS_SIGNS.contains(&c));
    let is_code = digits.split_once(['e', 'E']).is_some_and(|(a, b)| is_digits(a) && is_digits(b));
    let is_inexact = digits.contains(|c: char| c.is_ascii_digit())
        && (digits.parse::<f64>().is_ok() || digits.chars().all(|c| "0123456789,".contains(c)));
    is_inexact && !is_code || number(text).is_some()
}
