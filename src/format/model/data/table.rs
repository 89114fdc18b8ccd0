//! Data from the columns of a CSV file, as spreadsheets save them.

use super::super::value::Value;
use super::{Entry, WHOLE_NUMBERS, missing};
use crate::base::typography::MINUS_SIGNS;
use crate::base::{Block, Diagnostic, limits, quoted};
use crate::format::sheet::{DELIMITERS, HEADER_ROWS, Row, rows, whole_number};
use crate::model::{Expr, Kind, Problem};

impl Row {
    /// The columns that a name heads. `Start Time` will do for `start_time`, if none is exact.
    fn columns(&self, name: &str) -> Vec<usize> {
        let plain = |text: &str| text.to_lowercase().replace([' ', '-'], "_");
        let all = 0..self.cells.len();
        let exact: Vec<usize> = all.clone().filter(|&column| self.cell(column) == name).collect();
        if !exact.is_empty() {
            return exact;
        }
        all.filter(|&column| plain(self.cell(column)) == plain(name)).collect()
    }
}

struct Sheet<'a> {
    block: &'a Block,
    header: Row,
    body: Vec<Row>,
}

pub(super) fn read(
    block: &Block,
    names: &[&str],
    problem: &mut Problem,
) -> Result<Vec<Entry>, Diagnostic> {
    let candidates = DELIMITERS.into_iter().flat_map(|delimiter| {
        let rows = rows(&block.text, delimiter).take(HEADER_ROWS);
        rows.enumerate().map(move |(place, row)| (delimiter, place, row))
    });
    let best = candidates.max_by_key(|(_, place, row)| {
        let found = names.iter().filter(|name| !row.columns(name).is_empty()).count();
        // With no name to go by, the first row of several cells is the likeliest.
        (found, found == 0 && row.width() > 1, std::cmp::Reverse(*place), row.width())
    });
    let (delimiter, place, header) =
        best.ok_or_else(|| block.at_span(0..0, "expected a row of column names"))?;
    let mut ends = memchr::memchr2_iter(delimiter, b'\n', block.text.as_bytes());
    if let Some(end) = ends.nth(limits::PIECES as usize) {
        return Err(block.at_span(end..end, limits::too_many("cells", limits::PIECES)));
    }
    let body = rows(&block.text, delimiter).skip(place + 1).collect();
    let sheet = Sheet { block, header, body };
    let entry = |&name: &&str| match sheet.header.columns(name)[..] {
        [] => missing(block, "column", name, &sheet.header.cells.iter().collect::<Vec<_>>()),
        [column] => sheet.column(column, problem).map_or_else(Entry::Faulty, Entry::Found),
        [_, again, ..] => {
            let message = format!("two columns are named {}", quoted(name));
            Entry::Faulty(sheet.at(&sheet.header, again, message))
        }
    };
    let entries: Vec<Entry> = names.iter().map(entry).collect();
    if !entries.iter().any(|entry| matches!(entry, Entry::Missing { .. })) {
        sheet.check_shape()?;
    }
    Ok(entries)
}

impl Sheet<'_> {
    fn at(&self, row: &Row, column: usize, message: impl Into<String>) -> Diagnostic {
        row.at(self.block, column, message)
    }

    fn check_shape(&self) -> Result<(), Diagnostic> {
        for row in &self.body {
            let quotes = self.block.text[row.span.clone()].matches('"').count();
            if quotes % 2 == 1 && row.span.end == self.block.text.len() {
                let last = row.cells.len() - 1;
                let is_open = !self.block.text.trim_end().ends_with('"');
                if is_open && self.block.text[row.span.clone()].matches('\n').count() > 1 {
                    return Err(self.at(row, last, "this quote is never closed"));
                }
            }
            row.check_within(self.header.cells.len(), self.block)?;
            if row.cells.len() == 1 && self.header.width() > 1 && row.cell(0).starts_with("# ") {
                let message = "is this a remark? Every row below the header is data";
                return Err(self
                    .at(row, 0, message)
                    .with_help("remove it, or move it above the header"));
            }
            if row.width() > 1 && row.cells == self.header.cells {
                return Err(self
                    .at(row, 0, "the header is repeated here")
                    .with_help("remove this row"));
            }
        }
        self.check_total()
    }

    fn check_total(&self) -> Result<(), Diagnostic> {
        let Some((last, above)) = self.body.split_last() else { return Ok(()) };
        let is_label = |&column: &usize| {
            let label = last.cell(column).trim_end_matches(':').to_lowercase();
            ["total", "totals", "grand total", "sum"].contains(&&*label)
        };
        let number = |row: &Row, column| whole_number(row.cell(column)).map(i128::from);
        let adds_up = |column| {
            let sum = || above.iter().filter_map(|row| number(row, column)).sum();
            above.len() > 1 && number(last, column).is_some_and(|total| total == sum())
        };
        match (0..last.width()).find(is_label) {
            Some(column) if (0..last.width()).any(adds_up) => {
                let help = "remove this row, or rename it if it is data";
                Err(self.at(last, column, "this row adds up those above it").with_help(help))
            }
            _ => Ok(()),
        }
    }

    /// A column may end before the others do, but a gap in it would shift all that follows.
    fn column(&self, column: usize, problem: &mut Problem) -> Result<Value, Diagnostic> {
        let length = self.body.iter().rposition(|row| !row.cell(column).is_empty());
        let name = quoted(self.header.cell(column));
        let mut values: Vec<Value> = Vec::new();
        for row in &self.body[..length.map_or(0, |last| last + 1)] {
            let text = row.cell(column);
            if text.is_empty() {
                let message = format!("the column {name} has no value here, but has more below");
                return Err(self.at(row, column, message));
            }
            let (value, kind) = cell(text, problem).ok_or_else(|| {
                let message =
                    format!("expected a whole number in plain digits, found {}", quoted(text));
                self.at(row, column, message).with_help(WHOLE_NUMBERS)
            })?;
            let first = values.first().and_then(Value::constant).map_or(kind, |(_, kind)| kind);
            if (first == Kind::Symbol) != (kind == Kind::Symbol) {
                let above = if first == Kind::Symbol { "text" } else { "numbers" };
                let message =
                    format!("the column {name} has {above} above, but {} here", quoted(text));
                let help = "a column holds either numbers or text";
                return Err(self.at(row, column, message).with_help(help));
            }
            values.push(Value::One(Expr::Const(value, kind)));
        }
        Ok(Value::list(values))
    }
}

/// A cell's value, or `None` for a number that is not plainly a whole one, such as 2.5 or 1,000.
fn cell(text: &str, problem: &mut Problem) -> Option<(i64, Kind)> {
    if let Some(value) = whole_number(text) {
        return Some((value, Kind::Integer));
    }
    if let Ok(truth) = text.to_ascii_lowercase().parse::<bool>() {
        return Some((truth.into(), Kind::Boolean));
    }
    let digits = text.trim_start_matches(|c| c == '+' || MINUS_SIGNS.contains(&c));
    let is_numeric = digits.contains(|c: char| c.is_ascii_digit())
        && (digits.parse::<f64>().is_ok() || digits.chars().all(|c| "0123456789,".contains(c)));
    (!is_numeric).then(|| (problem.intern(text), Kind::Symbol))
}
