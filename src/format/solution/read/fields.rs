//! Cuts a table into its cells, whether it is aligned text, CSV or JSON.

use std::collections::BTreeMap;
use std::ops::Range;

use unicode_width::UnicodeWidthStr;

use crate::base::json::{Ranged, Value};
use crate::base::sheet::Row;
use crate::base::{Block, Diagnostic, counted};
use crate::format::solution::text::{Json, spelling};

#[derive(Clone)]
pub(super) struct Field {
    pub(super) text: String,
    pub(super) span: Range<usize>,
}

/// Each row has a field for each header.
pub(super) struct Table {
    pub(super) header: Vec<Field>,
    pub(super) rows: Vec<Vec<Field>>,
    /// Whether a decimal has a point, unless a cell shows otherwise.
    pub(super) has_points: bool,
}

impl Table {
    /// The rows of each solution of a list, if its first column numbers them.
    pub(super) fn by_solution(mut self, own_headers: &[String]) -> BTreeMap<u64, Self> {
        let first = self.header.first().map(|field| &field.text);
        let is_numbered = first
            .is_some_and(|it| it.trim_end_matches('_') == "Solution" && !own_headers.contains(it))
            && self.rows.iter().all(|row| row[0].text.parse::<u64>().is_ok());
        if !is_numbered {
            return [(1, self)].into();
        }
        let mut tables = BTreeMap::new();
        for mut row in std::mem::take(&mut self.rows) {
            let number = row.remove(0).text.parse().unwrap_or(1);
            let empty = || Self { header: self.header[1..].to_vec(), ..self.emptied() };
            tables.entry(number).or_insert_with(empty).rows.push(row);
        }
        tables
    }

    /// The table of a solution that has no rows in it.
    pub(super) fn emptied(&self) -> Self {
        Self { header: Vec::new(), rows: Vec::new(), has_points: self.has_points }
    }
}

impl Field {
    fn of(block: &Block, piece: &str) -> Self {
        Self { text: piece.into(), span: block.span(piece.as_bytes()) }
    }

    fn blank(at: usize) -> Self {
        Self { text: String::new(), span: at..at }
    }
}

/// So many cells of a row of CSV.
pub(super) fn separated(block: &Block, row: &Row, width: usize) -> Vec<Field> {
    let (mut written, end) = (row.written(block), block.text[..row.span.end].trim_end().len());
    let field = |column| match written.next() {
        Some(piece) => Field { text: row.cell(column).into(), ..Field::of(block, piece.trim()) },
        None => Field::blank(end),
    };
    (0..width).map(field).collect()
}

/// The cells of a line, which two spaces or a tab set apart.
pub(super) fn spaced(block: &Block, line: &str) -> Vec<Field> {
    let pieces = line.split('\t').flat_map(|part| part.split("  ")).map(str::trim);
    pieces.filter(|piece| !piece.is_empty()).map(|piece| Field::of(block, piece)).collect()
}

/// Whether a line is one of the solver's own, such as `c timed out`, and no row.
fn is_remark(line: &str) -> bool {
    let is_prose = !line.trim_end().contains("  ");
    is_prose && ["c ", "s ", "o ", "# "].iter().any(|start| line.starts_with(start))
}

/// The table at the start of a text, and what follows it.
pub(super) fn aligned<'t>(block: &Block, text: &'t str) -> Result<(Table, &'t str), Diagnostic> {
    let mut lines = text.split_inclusive('\n');
    let first = lines.next().unwrap_or(text);
    let (header, mut rows, mut length) = (spaced(block, first), Vec::new(), first.len());
    let columns = extents(block, first, &header);
    for line in lines.take_while(|line| !line.trim().is_empty() && !is_remark(line)) {
        length += line.len();
        let is_stroke = line.contains("---") && line.trim_matches(['-', ' ', '\n']).is_empty();
        if !is_stroke {
            rows.push(under(block, line, &columns)?);
        }
    }
    Ok((Table { header, rows, has_points: true }, &text[length..]))
}

/// Where each field is on the screen.
fn extents(block: &Block, line: &str, fields: &[Field]) -> Vec<Range<usize>> {
    let (mut end, mut width) = (block.span(line.as_bytes()).start, 0);
    let extent = |field: &Field| {
        let start = width + block.text[end..field.span.start].width();
        (end, width) = (field.span.end, start + field.text.width());
        start..width
    };
    fields.iter().map(extent).collect()
}

/// A row's cells. Unless there is one for each column, they go by the header that they stand under.
fn under(block: &Block, line: &str, columns: &[Range<usize>]) -> Result<Vec<Field>, Diagnostic> {
    let pieces = spaced(block, line);
    if pieces.len() == columns.len() {
        return Ok(pieces);
    }
    let end = block.span(line.trim_end().as_bytes()).end;
    let (mut row, mut last) = (vec![Field::blank(end); columns.len()], None::<usize>);
    let is_placed = pieces.iter().zip(extents(block, line, &pieces)).all(|(piece, extent)| {
        let first = columns.partition_point(|column| column.end <= extent.start);
        let above = columns[first..].iter().take_while(|column| column.start < extent.end).count();
        match (above, last) {
            (1, _) if last != Some(first) => (row[first], last) = (piece.clone(), Some(first)),
            // A text may have two spaces of its own.
            (0 | 1, Some(last)) if pieces.len() > columns.len() => {
                row[last] = Field::of(block, &block.text[row[last].span.start..piece.span.end])
            }
            _ => return false,
        }
        true
    });
    // A longer word that is typed over a cell eats into the gap.
    let words = Vec::from_iter(line.split_whitespace().map(|word| Field::of(block, word)));
    if is_placed {
        return Ok(row);
    } else if words.len() == columns.len() {
        return Ok(words);
    }
    let (found, wanted) = (counted(pieces.len(), "cell"), counted(columns.len(), "column"));
    let message =
        format!("this row has {found} for {wanted}, and they are not under their headers");
    Err(block.at(line.trim(), message).with_help("set cells apart by at least two spaces"))
}

fn json_field(value: &Value<'_>) -> Field {
    let text = match Json::from(value) {
        Json::Null => String::new(),
        other => spelling(&other),
    };
    Field { text, span: value.start()..value.end() }
}

/// A list of objects, which have the headers as their keys.
pub(super) fn of_objects(block: &Block, value: &Value<'_>) -> Result<Table, Diagnostic> {
    let fault = |at: &Value<'_>| {
        crate::base::json::at(block, at, "expected a list of rows, such as `[{\"Name\": \"Ann\"}]`")
    };
    let (mut header, mut rows) = (Vec::new(), Vec::new());
    let mut columns = rustc_hash::FxHashMap::default();
    for item in &value.as_array().ok_or_else(|| fault(value))?.elements {
        let mut row = Vec::new();
        for pair in &item.as_object().ok_or_else(|| fault(item))?.properties {
            let column = *columns.entry(pair.name.as_str()).or_insert_with(|| {
                let span = pair.name.start()..pair.name.end();
                header.push(Field { text: pair.name.as_str().into(), span });
                header.len() - 1
            });
            row.resize(row.len().max(column + 1), Field::blank(item.start()));
            row[column] = json_field(&pair.value);
        }
        rows.push((row, item.start()));
    }
    let whole = |(mut row, at): (Vec<Field>, usize)| {
        row.resize(header.len(), Field::blank(at));
        row
    };
    let rows = rows.into_iter().map(whole).collect();
    Ok(Table { header, rows, has_points: true })
}
