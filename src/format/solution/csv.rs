//! Solutions for a spreadsheet.

use std::io::{self, Write};
use std::iter::once;

use super::{Entry, Table};
use crate::base::printable;
use crate::problem::cnf::Assignment;
use crate::problem::model::{Kind, Problem, Sort, VarId};

/// Where a solution goes in the sheet.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Layout {
    /// It has the sheet to itself.
    Alone,
    /// It is a row, under the variables' names.
    FirstRow,
    NextRow,
}

/// What a spreadsheet takes for the start of a formula.
pub(super) const FORMULA: [char; 4] = ['=', '+', '-', '@'];

/// A cell for a user's text, which a spreadsheet must not run as a formula.
fn text(text: &str) -> String {
    let guard =
        if text.trim_start().starts_with(FORMULA) || text.starts_with('\t') { "'" } else { "" };
    let text = format!("{guard}{}", printable(text));
    if text.is_empty() || text.contains([',', '"', ';', '\t']) {
        format!("\"{}\"", text.replace('"', "\"\""))
    } else {
        text
    }
}

/// Money goes without its sign, since a spreadsheet would take most such cells for text.
fn entry(entry: &Entry) -> String {
    match entry {
        Entry::Text(words) => text(words),
        Entry::Amount(amount) if amount.unit.sort == Sort::Number => amount.json(),
        _ => entry.to_string(),
    }
}

pub(crate) fn write_table(table: &Table, layout: Layout, out: &mut dyn Write) -> io::Result<()> {
    let headers = (layout != Layout::NextRow).then_some(&table.headers);
    headers.into_iter().chain(&table.rows).try_for_each(|cells| match &cells[..] {
        // Readers pass over an empty line.
        [Entry::Blank] => writeln!(out, "\"\""),
        _ => row(cells.iter().map(entry), out),
    })
}

fn row(cells: impl Iterator<Item = String>, out: &mut dyn Write) -> io::Result<()> {
    for (place, cell) in cells.enumerate() {
        write!(out, "{}{cell}", if place == 0 { "" } else { "," })?;
    }
    writeln!(out)
}

fn pairs<T>(
    items: impl Iterator<Item = T> + Clone,
    name: impl Fn(T) -> String,
    value: impl Fn(T) -> String,
    layout: Layout,
    out: &mut dyn Write,
) -> io::Result<()> {
    match layout {
        Layout::Alone => {
            writeln!(out, "variable,value")?;
            return items
                .clone()
                .map(name)
                .zip(items.map(value))
                .try_for_each(|(name, value)| writeln!(out, "{name},{value}"));
        }
        Layout::FirstRow => row(items.clone().map(name), out)?,
        Layout::NextRow => {}
    }
    row(items.map(value), out)
}

pub(crate) fn write_boolean(
    assignment: &Assignment,
    layout: Layout,
    out: &mut dyn Write,
) -> io::Result<()> {
    let literals: Vec<_> = assignment.literals().collect();
    pairs(
        literals.iter(),
        |lit| format!("x{}", lit.var()),
        |lit| lit.is_positive().to_string(),
        layout,
        out,
    )
}

/// Alone, each two-dimensional array is a grid, and the other variables follow in two columns.
pub(crate) fn write(
    problem: &Problem,
    values: &[i64],
    layout: Layout,
    out: &mut dyn Write,
) -> io::Result<()> {
    let cell = |value: i64, kind: Kind| entry(&Entry::new(problem, value, kind));
    let value = |var: VarId| cell(values[var], problem.declaration(var).kind);
    let (mut others, mut has_grid) = (Vec::new(), false);
    for declared in
        problem.declarations().iter().filter(|declared| !declared.variables().is_empty())
    {
        let ([(rows, row_kind), (columns, column_kind)], Layout::Alone) =
            (&declared.dimensions[..], layout)
        else {
            others.push(declared);
            continue;
        };
        if std::mem::replace(&mut has_grid, true) {
            writeln!(out)?;
        }
        row(
            once(text(&declared.name)).chain(columns.iter().map(|label| cell(label, *column_kind))),
            out,
        )?;
        let mut vars = declared.variables();
        for label in rows.iter() {
            row(
                once(cell(label, *row_kind))
                    .chain(vars.by_ref().take(columns.len() as usize).map(value)),
                out,
            )?;
        }
    }
    match (has_grid, others.is_empty()) {
        (true, true) => return Ok(()),
        (true, false) => writeln!(out)?,
        (false, _) => {}
    }
    pairs(
        others.iter().flat_map(|declared| declared.variables()),
        |var| text(&problem.plain_name(var)),
        value,
        layout,
        out,
    )
}
