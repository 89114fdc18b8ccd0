//! Solutions of finite-domain problems.

mod aligned;
pub(crate) mod csv;
mod entry;
pub(crate) mod json;
mod minizinc;
mod read;
mod table;
mod text;
pub(crate) mod workbook;

use std::io::{self, Write};
use std::iter::repeat_n;

pub(crate) use entry::Entry;
pub(crate) use json::write as write_json;
pub(crate) use read::{Leniency, Plan, Proposal, Statement, read};
pub(crate) use table::{Selection, Stack, Table};

use crate::problem::model::names::identifier;
use crate::problem::model::{Declaration, Kind, Problem, Set};

/// Writes the model's tables, or its variables if it shows none.
pub(crate) fn write(problem: &Problem, values: &[i64], out: &mut dyn Write) -> io::Result<()> {
    write_selected(problem, values, &Selection::default(), out)
}

pub(crate) fn write_selected(
    problem: &Problem,
    values: &[i64],
    selection: &Selection,
    out: &mut dyn Write,
) -> io::Result<()> {
    let tables = selection.shown(problem, values);
    if tables.is_empty() {
        return write_variables(problem, values, selection.grids, out);
    }
    tables.iter().enumerate().try_for_each(|(place, table)| {
        out.write_all(if place == 0 { b"" } else { b"\n" })?;
        aligned::write(table, out)
    })
}

/// Writes a `name = value` line for each variable, or nested lists for an array indexed from 1.
fn write_variables(
    problem: &Problem,
    values: &[i64],
    has_grids: bool,
    out: &mut dyn Write,
) -> io::Result<()> {
    for declared in problem.declarations() {
        let is_list =
            |(set, kind): &(Set, Kind)| matches!((set, kind), (Set::Range(1, 1..), Kind::Integer));
        if !declared.dimensions.is_empty() && declared.dimensions.iter().all(is_list) {
            write_lists(problem, declared, &values[declared.variables()], out)?;
            continue;
        }
        // Programs rely on a line for each element of an array that has no units.
        let mut kinds = declared.dimensions.iter().map(|(_, kind)| kind).chain([&declared.kind]);
        let is_grid = has_grids || kinds.any(|kind| matches!(kind, Kind::Measure(_)));
        if is_grid && declared.dimensions.len() == 2 && !declared.variables().is_empty() {
            aligned::write_grid(problem, declared, &values[declared.variables()], out)?;
            continue;
        }
        for var in declared.variables() {
            writeln!(
                out,
                "{} = {}",
                problem.name(var),
                problem.show_value(values[var], declared.kind)
            )?;
        }
    }
    Ok(())
}

fn write_lists(
    problem: &Problem,
    array: &Declaration,
    values: &[i64],
    out: &mut dyn Write,
) -> io::Result<()> {
    let mut digits = itoa::Buffer::new();
    let mut push = |text: &mut String, value: i64| match array.kind {
        Kind::Integer => text.push_str(digits.format(value)),
        kind => text.push_str(&problem.show_value(value, kind)),
    };
    // The number of values in a list at each depth, from the innermost.
    let sizes = array.dimensions.iter().rev().scan(1, |size, (set, _)| {
        *size *= set.len() as usize;
        Some(*size)
    });
    let sizes: Vec<usize> = sizes.collect();
    let (mut cell, mut widths) = (String::new(), vec![0; sizes[0]]);
    if sizes.len() > 1 {
        for (place, &value) in values.iter().enumerate() {
            cell.clear();
            push(&mut cell, value);
            widths[place % sizes[0]] = cell.chars().count().max(widths[place % sizes[0]]);
        }
    }
    let mut line = format!("{} = ", identifier(&array.name));
    let margin = line.chars().count() + sizes.len();
    let lists_at = |place: usize| sizes.iter().filter(|&&size| place.is_multiple_of(size)).count();
    for (row, values) in values.chunks(sizes[0]).enumerate() {
        let opened = lists_at(row * sizes[0]);
        line.extend(
            repeat_n(' ', if row == 0 { 0 } else { margin - opened }).chain(repeat_n('[', opened)),
        );
        for (column, (&value, width)) in values.iter().zip(&widths).enumerate() {
            cell.clear();
            push(&mut cell, value);
            line += if column == 0 { "" } else { ", " };
            line.extend(repeat_n(' ', width.saturating_sub(cell.chars().count())));
            line += &cell;
        }
        let closed = lists_at((row + 1) * sizes[0]);
        line.extend(repeat_n(']', closed));
        line += if closed == sizes.len() { "\n" } else { ",\n" };
        out.write_all(line.as_bytes())?;
        line.clear();
    }
    Ok(())
}
