//! Where a table stands in its file: the sheet, the separator, the header and the first column.

use super::super::fault::suggestion;
use super::super::spelling::loose;
use crate::base::sheet::{HEADER_ROWS, Row, rows};
use crate::base::{Block, Diagnostic, listed, quoted, workbook};
use crate::problem::model::written::Conventions;

/// Rows by which a separator is judged.
const TRIED_ROWS: usize = 50;

/// The sheet that is named, or the only one that holds anything, or the one with the table's name.
/// Fails with a message and its help.
pub(super) fn sheet(
    mut sheets: Vec<(String, Block)>,
    named: Option<&str>,
    table: &str,
) -> Result<Block, (String, String)> {
    let find = |name: &str| sheets.iter().position(|sheet| loose(&sheet.0) == loose(name));
    let mut filled = (0..sheets.len()).filter(|&place| !sheets[place].1.text.trim().is_empty());
    let only = filled.next().filter(|_| filled.next().is_none());
    if let Some(place) = named.map_or_else(|| only.or(find(table)), find) {
        return Ok(sheets.swap_remove(place).1);
    }
    let names = sheets.iter().map(|sheet| sheet.0.as_str());
    let all = listed(names.clone().take(12).map(quoted), sheets.len() as u64);
    Err(match named {
        Some(name) => (
            format!("the workbook has no sheet {}", quoted(name)),
            suggestion(name, names).unwrap_or(format!("it has {all}")),
        ),
        None => (
            "the workbook has several sheets".into(),
            format!("name one after the file, as in `sheet \"Orders\"`; it has {all}"),
        ),
    })
}

/// The separator, and the number of rows above the header that are not empty.
pub(super) fn header(
    block: &Block,
    is_workbook: bool,
    line: Option<usize>,
) -> Result<(u8, usize), Diagnostic> {
    // Of those that fit equally well, a comma is the likeliest to be part of a cell.
    let delimiters: &[u8] = if is_workbook { b"," } else { b",|;\t" };
    let judge = |&delimiter: &u8| {
        let first =
            Vec::from_iter(rows(&block.text, delimiter).take(TRIED_ROWS + line.unwrap_or(0)));
        let place = match line {
            Some(line) => first.iter().position(|row| line_of(block, row) == line)?,
            None => (0..first.len().min(HEADER_ROWS))
                .find(|&place| is_header(&first[place..]))
                .filter(|&it| leaves_only_titles(&first, it))?,
        };
        let fits = |row: &&Row| row.cells.len() > 1 && row.width() <= first[place].cells.len();
        Some((first[place..].iter().filter(fits).count(), delimiter, place))
    };
    match (delimiters.iter().filter_map(judge).max_by_key(|found| found.0), line) {
        (Some((_, delimiter, place)), _) => Ok((delimiter, place)),
        (None, Some(line)) => {
            Err(Diagnostic::new(format!("row {line} is empty")).in_file(&block.file))
        }
        (None, None) => lone_column(block, delimiters),
    }
}

/// The header is the first row, and a separator counts only if that has one.
fn lone_column(block: &Block, delimiters: &[u8]) -> Result<(u8, usize), Diagnostic> {
    let is_used = |it: &u8| rows(&block.text, *it).next().is_some_and(|row| row.cells.len() > 1);
    let delimiter =
        delimiters.iter().copied().rfind(is_used).or(delimiters.last().copied()).unwrap_or(b',');
    match &Vec::from_iter(rows(&block.text, delimiter).take(3))[..] {
        [first, second, third] if is_apart(first, second) && !is_apart(second, third) => {
            let [one, other] = [first, second].map(|row| line_of(block, row));
            let help = format!(
                "end the `table` line `with header row {other}`, or `with header row {one}`"
            );
            Err(first.at(block, 0, "is this a title or the header?").with_help(help))
        }
        _ => Ok((delimiter, 0)),
    }
}

fn is_apart(above: &Row, below: &Row) -> bool {
    above.span.end < below.span.start
}

/// `Smith, Jo` in a list of names is no header: the rows below a header have several cells too.
fn leaves_only_titles(rows: &[Row], header: usize) -> bool {
    let below = &rows[header + 1..];
    let wide = below.iter().filter(|row| row.width() > 1).count();
    header == 0
        || is_apart(&rows[header - 1], &rows[header])
        || 2 * wide >= below.len() && (wide > 0 || header == 1)
}

/// A title is a lone cell, or is narrower than the table and set apart from it by an empty row.
fn is_header(rows: &[Row]) -> bool {
    let filled = || rows[0].cells.iter().filter(|cell| !cell.is_empty());
    let is_title = rows.windows(2).take(HEADER_ROWS).any(|pair| {
        is_apart(&pair[0], &pair[1])
            && rows[0].width() < pair[1].width()
            && rows
                .iter()
                .take_while(|row| row.span.start < pair[1].span.start)
                .all(|row| row.width() < pair[1].width())
    });
    // `0,5` in a lone column is no row of two headers.
    let is_value = rows[0].cell(0).bytes().all(|byte| byte.is_ascii_digit())
        && Conventions::OWN.read(rows[0].cell(0)).is_ok_and(|read| read.is_some());
    filled().count() > 1 && !is_title && !is_value
}

pub(super) fn line_of(block: &Block, row: &Row) -> usize {
    block.first_line + memchr::memchr_iter(b'\n', &block.text.as_bytes()[..row.span.start]).count()
}

/// A header on one line.
pub(super) fn title(cell: &str) -> String {
    let words = cell.split(|c: char| c.is_whitespace() || c == workbook::LINE_BREAK);
    Vec::from_iter(words.filter(|word| !word.is_empty())).join(" ")
}

/// A header's name, and the unit in brackets after it.
pub(super) fn name_and_unit(title: &str) -> (&str, Option<&str>) {
    let inside = title.strip_suffix([')', ']']).and_then(|text| text.rsplit_once(['(', '[']));
    inside.map_or((title, None), |(name, unit)| (name.trim_end(), Some(unit.trim())))
}
