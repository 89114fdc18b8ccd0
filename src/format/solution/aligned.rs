//! Tables and grids as text, in columns that line up on a terminal.

use std::io::{self, Write};
use std::iter::{once, repeat_n};

use unicode_width::UnicodeWidthStr;

use super::{Entry, Table};
use crate::base::printable;
use crate::problem::model::names::identifier;
use crate::problem::model::{Declaration, Problem};

/// No column is padded past this, or one long cell would be paid for in every row.
const WIDEST: usize = 120;

/// On one line and without a run of spaces, which would pass for the gap between two cells.
pub(crate) fn plain(entry: &Entry) -> String {
    let text = entry.to_string();
    printable(&Vec::from_iter(text.split_whitespace()).join(" ")).into()
}

fn widths(rows: &[Vec<String>]) -> Vec<usize> {
    let width = |column: usize| rows.iter().map(|row| row[column].width().min(WIDEST)).max();
    (0..rows.first().map_or(0, Vec::len)).filter_map(width).collect()
}

fn push(line: &mut String, cell: &str, width: usize, is_right: bool) {
    let padding = repeat_n(' ', width.saturating_sub(cell.width()));
    if is_right {
        line.extend(padding.chain(cell.chars()));
    } else {
        line.extend(cell.chars().chain(padding));
    }
}

/// Writes its name, its headers and its rows, with at least two spaces between cells.
pub(super) fn write(table: &Table, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "{}", plain(&Entry::text(&table.name)))?;
    let rows = once(&table.headers).chain(&table.rows);
    let rows = Vec::from_iter(rows.map(|row| Vec::from_iter(row.iter().map(plain))));
    let widths = widths(&rows);
    // A row then starts at the margin, like the name above it.
    let is_right = Vec::from_iter((0..widths.len()).map(|it| it > 0 && table.has_figures(it)));
    let mut line = String::new();
    for row in &rows {
        line.clear();
        for (column, cell) in row.iter().enumerate() {
            push(&mut line, cell, widths[column], is_right[column]);
            line += "  ";
        }
        writeln!(out, "{}", line.trim_end())?;
    }
    Ok(())
}

/// Writes an array of two dimensions in the language's syntax, a row to a line, under a comment that
/// labels the columns. It must not be empty.
pub(super) fn write_grid(
    problem: &Problem,
    array: &Declaration,
    values: &[i64],
    out: &mut dyn Write,
) -> io::Result<()> {
    let ((rows, row_kind), (columns, column_kind)) = (&array.dimensions[0], &array.dimensions[1]);
    let labels = columns.iter().map(|label| problem.show_value(label, *column_kind));
    let row = |(label, values): (i64, &[i64])| {
        let name = format!("{}[{}]", identifier(&array.name), problem.show_value(label, *row_kind));
        once(name).chain(values.iter().map(|&it| problem.show_value(it, array.kind))).collect()
    };
    let rows = rows.iter().zip(values.chunks(columns.len() as usize)).map(row);
    let rows: Vec<Vec<String>> =
        once(once("#".into()).chain(labels).collect()).chain(rows).collect();
    let (widths, mut line) = (widths(&rows), String::new());
    for (place, row) in rows.iter().enumerate() {
        let [opening, comma, closing] =
            if place == 0 { ["    ", "  ", ""] } else { [" = [", ", ", "]"] };
        line.clear();
        for (column, cell) in row.iter().enumerate() {
            line += ["", opening, comma][column.min(2)];
            push(&mut line, cell, widths[column], column > 0);
        }
        writeln!(out, "{line}{closing}")?;
    }
    Ok(())
}
