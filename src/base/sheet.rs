//! The rows and cells of a CSV file, as spreadsheets save them.

use std::borrow::Cow;
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::io::{Cursor, SeekFrom};
use std::ops::Range;

use csv::{Position, ReaderBuilder, StringRecord, Trim};

use crate::base::typography::MINUS_SIGNS;
use crate::base::{Block, Diagnostic};

pub(crate) const DELIMITERS: [u8; 4] = *b"|\t;,";
/// Rows in which the header is looked for, since a title may stand above it.
pub(crate) const HEADER_ROWS: usize = 20;

pub(crate) const STRAY_QUOTE: &str = "a `\"` at the start of a cell quotes all up to the next one; \
    close it, remove it, or write out the value that a ditto mark stands for";

pub(crate) struct Row {
    pub(crate) cells: StringRecord,
    pub(crate) span: Range<usize>,
    pub(crate) delimiter: u8,
}

/// The rows that are not empty.
pub(crate) fn rows(text: &str, delimiter: u8) -> impl Iterator<Item = Row> {
    let mut reader = builder(delimiter).trim(Trim::All).from_reader(text.as_bytes());
    let next = move || {
        let (mut cells, start) = (StringRecord::new(), reader.position().byte() as usize);
        // Text in memory, with rows of any length, cannot fail to be read.
        let is_read = reader.read_record(&mut cells).unwrap_or(false);
        let end = reader.position().byte() as usize;
        let written = text[start..end].trim_start_matches('\n');
        if written.contains('"') {
            cells = split_written(written, delimiter).zip(&cells).map(with_own_quotes).collect();
        }
        is_read.then(|| Row { cells, span: end - written.len()..end, delimiter })
    };
    std::iter::from_fn(next).filter(|row| row.width() > 0 && !row.is_markdown_rule())
}

/// Quotes are part of a cell's text unless they enclose all of it. The CSV reader drops those of
/// `"Big" Al`, and keeps any that follow a space.
fn with_own_quotes<'a>((written, read): (&'a str, &'a str)) -> Cow<'a, str> {
    let bare = written.trim();
    match after_quotes(bare) {
        Some("") if written.starts_with('"') || bare.is_empty() => read.into(),
        Some("") => bare[1..bare.len() - 1].replace("\"\"", "\"").into(),
        _ => bare.into(),
    }
}

/// The cells of a row as they are written, with their quotes and spaces.
fn split_written(row: &str, delimiter: u8) -> impl Iterator<Item = &str> {
    let mut rest = Some(row.trim_end_matches('\n'));
    std::iter::from_fn(move || {
        let text = rest?;
        let plain = text.len() - after_quotes(text).unwrap_or_default().len();
        let end = text[plain..].find(delimiter as char).map(|length| plain + length);
        rest = end.map(|end| &text[end + 1..]);
        Some(&text[..end.unwrap_or(text.len())])
    })
}

/// The cells of one line of a stream, with their spaces.
pub(crate) fn cells(line: &str, delimiter: u8) -> StringRecord {
    thread_local! {
        // Building a reader takes far longer than reading a line.
        static READERS: RefCell<BTreeMap<u8, csv::Reader<Cursor<String>>>> = RefCell::default();
    }
    READERS.with_borrow_mut(|readers| {
        let new = || builder(delimiter).from_reader(Cursor::default());
        let reader = readers.entry(delimiter).or_insert_with(new);
        line.clone_into(reader.get_mut().get_mut());
        let mut cells = StringRecord::with_capacity(line.len(), 16);
        let read = reader.seek_raw(SeekFrom::Start(0), Position::new());
        read.and_then(|()| reader.read_record(&mut cells)).map(|_| cells).unwrap_or_default()
    })
}

fn builder(delimiter: u8) -> ReaderBuilder {
    let mut builder = ReaderBuilder::new();
    builder.delimiter(delimiter).has_headers(false).flexible(true);
    builder
}

/// The rows from the header on, if there is a header with a row below it and only titles above.
pub(crate) fn under_header<'a>(
    text: &'a str,
    is_header: &dyn Fn(&Row, &Row) -> bool,
) -> Option<impl Iterator<Item = Row> + use<'a>> {
    DELIMITERS.into_iter().rev().find_map(|delimiter| {
        let mut first = rows(text, delimiter).take(HEADER_ROWS).enumerate().peekable();
        while let Some((place, row)) = first.next() {
            if is_header(&row, &first.peek()?.1) {
                return Some(rows(text, delimiter).skip(place));
            }
            let title = row.cell(0);
            let gives_values = title.starts_with("v ") || title.contains('=');
            if row.width() > 1 || gives_values && !title.starts_with("sep=") {
                break;
            }
        }
        None
    })
}

impl Row {
    /// The number of cells, without the empty ones at the end.
    pub(crate) fn width(&self) -> usize {
        self.cells.len() - self.cells.iter().rev().take_while(|cell| cell.is_empty()).count()
    }

    pub(crate) fn cell(&self, column: usize) -> &str {
        let cell = self.cells.get(column).unwrap_or_default();
        // A word processor makes the quotes around a cell curly.
        let inside = cell.strip_prefix('“').and_then(|it| it.strip_suffix('”'));
        inside.filter(|it| !it.contains('”')).unwrap_or(cell)
    }

    /// Whether this heads a column of names and a column of values.
    pub(crate) fn heads_pairs(&self) -> bool {
        let says = |column, word: &str| self.cell(column).eq_ignore_ascii_case(word);
        self.width() == 2 && (says(0, "variable") || says(0, "name")) && says(1, "value")
    }

    /// The cells as they are written, with their quotes and spaces.
    pub(crate) fn written<'a>(&self, block: &'a Block) -> impl Iterator<Item = &'a str> + use<'a> {
        split_written(&block.text[self.span.clone()], self.delimiter)
    }

    /// Refuses a quote that has run on into the lines below, which the reader lets pass.
    pub(crate) fn check_quotes(&self, block: &Block) -> Result<(), Diagnostic> {
        for cell in self.written(block).filter(|cell| cell.starts_with('"')) {
            let message = match after_quotes(cell) {
                None => "this quote is never closed",
                Some(after) if cell.contains('\n') && !after.trim().is_empty() => {
                    "this quote is not closed on its line, so it swallows the rows below"
                }
                Some(_) => continue,
            };
            return Err(block.at(cell, message).with_help(STRAY_QUOTE));
        }
        Ok(())
    }

    /// Refuses a stray quote, and a cell that has no column of the header above it.
    pub(crate) fn check_within(&self, columns: usize, block: &Block) -> Result<(), Diagnostic> {
        self.check_quotes(block)?;
        if self.width() <= columns {
            return Ok(());
        }
        let columns = crate::base::counted(columns, "column");
        let help = format!("put a value with a `{}` in double quotes", self.delimiter as char);
        let message = format!("this cell is beyond the header's {columns}");
        Err(self.at(block, self.width() - 1, message).with_help(help))
    }

    /// A message that points at a cell.
    pub(crate) fn at(
        &self,
        block: &Block,
        column: usize,
        message: impl Into<String>,
    ) -> Diagnostic {
        let text = block.text[self.span.clone()].trim_end_matches('\n');
        let cell = self.written(block).nth(column).unwrap_or(&text[text.len()..]);
        block.at(cell.trim_ascii(), message)
    }

    fn is_markdown_rule(&self) -> bool {
        let is_stroke = |cell: &str| cell.len() > 2 && cell.trim_matches(['-', ':']).is_empty();
        self.delimiter == b'|'
            && self.cells.len() > 1
            && self.cells.iter().all(|cell| cell.is_empty() || is_stroke(cell))
    }
}

/// What follows the quotes that a cell opens with, unless they are never closed.
fn after_quotes(mut text: &str) -> Option<&str> {
    // A doubled quote closes them and opens them again.
    while let Some(inside) = text.strip_prefix('"') {
        text = inside.split_once('"')?.1;
    }
    Some(text)
}

/// A number that is plainly a whole one: `−3`, `3.0` or `1.2E+03`, but not `2.5` or `1,000`.
pub(crate) fn whole_number(text: &str) -> Option<i64> {
    text.parse().ok().or_else(|| {
        let number = text.replace(MINUS_SIGNS, "-");
        // Three zeros could be thousands.
        let whole = [".0", ".00", ",0", ",00"].iter().find_map(|zeros| number.strip_suffix(zeros));
        whole.unwrap_or(&number).parse().ok().or_else(|| scientific(&number))
    })
}

/// A whole number as in `1.2E+03`. Without a sign or a point, `2E3` is more likely a code.
fn scientific(text: &str) -> Option<i64> {
    let (mantissa, exponent) = text.split_once(['e', 'E'])?;
    if !exponent.starts_with('+') && !mantissa.contains('.') {
        return None;
    }
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let fraction = fraction.trim_end_matches('0');
    let zeros = exponent.parse::<u32>().ok()?.checked_sub(fraction.len().try_into().ok()?)?;
    format!("{whole}{fraction}").parse::<i64>().ok()?.checked_mul(10i64.checked_pow(zeros)?)
}
