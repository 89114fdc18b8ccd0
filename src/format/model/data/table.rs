//! Data from the columns of a CSV file, as spreadsheets save them.

use std::ops::Range;

use csv::{ReaderBuilder, StringRecord, Trim};

use super::super::value::Value;
use super::{Entry, WHOLE_NUMBERS, missing};
use crate::base::{Block, Diagnostic, counted, quoted};
use crate::model::{Expr, Kind, Problem};

const DELIMITERS: [u8; 4] = *b"|\t;,";
/// Rows in which the header is looked for, since a title may stand above it.
const HEADER_ROWS: usize = 20;

struct Row {
    cells: StringRecord,
    span: Range<usize>,
}

/// The rows that are not empty.
fn rows(text: &str, delimiter: u8) -> impl Iterator<Item = Row> {
    let mut builder = ReaderBuilder::new();
    builder.delimiter(delimiter).has_headers(false).flexible(true).trim(Trim::All);
    let mut reader = builder.from_reader(text.as_bytes());
    let next = move || {
        let (mut cells, start) = (StringRecord::new(), reader.position().byte() as usize);
        // Text in memory, with rows of any length, cannot fail to be read.
        let is_read = reader.read_record(&mut cells).unwrap_or(false);
        let end = reader.position().byte() as usize;
        is_read.then(|| Row {
            cells,
            span: end - text[start..end].trim_start_matches('\n').len()..end,
        })
    };
    std::iter::from_fn(next).filter(|row| row.width() > 0)
}

impl Row {
    /// The number of cells, without the empty ones at the end.
    fn width(&self) -> usize {
        self.cells.len() - self.cells.iter().rev().take_while(|cell| cell.is_empty()).count()
    }

    fn cell(&self, column: usize) -> &str {
        let cell = self.cells.get(column).unwrap_or_default();
        // After a space, the reader takes quotes as part of the text.
        cell.strip_prefix('"').and_then(|cell| cell.strip_suffix('"')).unwrap_or(cell)
    }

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
    delimiter: u8,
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
    let body = rows(&block.text, delimiter).skip(place + 1).collect();
    let sheet = Sheet { block, delimiter, header, body };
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
        let text = self.block.text[row.span.clone()].trim_end_matches('\n');
        let mut is_quoted = false;
        let mut cells = text.as_bytes().split(|&byte| {
            is_quoted ^= byte == b'"';
            byte == self.delimiter && !is_quoted
        });
        let cell = cells.nth(column).unwrap_or(&text.as_bytes()[text.len()..]);
        self.block.at(cell.trim_ascii(), message)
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
            if row.width() > self.header.cells.len() {
                let columns = counted(self.header.cells.len(), "column");
                let help =
                    format!("put a value with a `{}` in double quotes", self.delimiter as char);
                let message = format!("this cell is beyond the header's {columns}");
                return Err(self.at(row, row.width() - 1, message).with_help(help));
            }
            if row.width() > 1 && row.cells == self.header.cells {
                return Err(self
                    .at(row, 0, "the header is repeated here")
                    .with_help("remove this row"));
            }
        }
        Ok(())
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
    let number = text.replace('−', "-");
    // Three zeros could be thousands.
    let whole = [".0", ".00", ",0", ",00"].iter().find_map(|zeros| number.strip_suffix(zeros));
    if let Ok(value) = whole.unwrap_or(&number).parse() {
        return Some((value, Kind::Integer));
    }
    if let Some(value) = scientific(&number) {
        return Some((value, Kind::Integer));
    }
    if let Ok(truth) = text.to_ascii_lowercase().parse::<bool>() {
        return Some((truth.into(), Kind::Boolean));
    }
    let digits = number.trim_start_matches(['-', '+']);
    let is_numeric = digits.contains(|c: char| c.is_ascii_digit())
        && (digits.parse::<f64>().is_ok() || digits.chars().all(|c| "0123456789,".contains(c)));
    (!is_numeric).then(|| (problem.intern(text), Kind::Symbol))
}

/// A whole number as in `1.2E+03`.
fn scientific(text: &str) -> Option<i64> {
    let (mantissa, exponent) = text.split_once(['e', 'E'])?;
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let fraction = fraction.trim_end_matches('0');
    let zeros = exponent.parse::<u32>().ok()?.checked_sub(fraction.len().try_into().ok()?)?;
    format!("{whole}{fraction}").parse::<i64>().ok()?.checked_mul(10i64.checked_pow(zeros)?)
}
