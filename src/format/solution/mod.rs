//! Solutions of finite-domain problems.

pub(crate) mod csv;
mod minizinc;
mod read;
mod text;

use std::io::{self, Write};
use std::iter::repeat_n;

use serde_json::Value;

pub(crate) use read::{Proposal, read};

use crate::problem::model::names::identifier;
use crate::problem::model::{Declaration, Kind, Problem, Set};

/// Writes a `name = value` line for each variable, or nested lists for an array indexed from 1.
pub(crate) fn write(problem: &Problem, values: &[i64], out: &mut dyn Write) -> io::Result<()> {
    for declared in problem.declarations() {
        let is_list =
            |(set, kind): &(Set, Kind)| matches!((set, kind), (Set::Range(1, 1..), Kind::Integer));
        if !declared.dimensions.is_empty() && declared.dimensions.iter().all(is_list) {
            write_lists(problem, declared, &values[declared.variables()], out)?;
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

/// Writes `{"m[1]": 0, "wa": "red"}`.
pub(crate) fn write_json(problem: &Problem, values: &[i64], out: &mut dyn Write) -> io::Result<()> {
    out.write_all(b"{")?;
    for (var, &value) in values.iter().enumerate() {
        let comma = if var == 0 { "" } else { ", " };
        write!(
            out,
            "{comma}{}: {}",
            Value::from(problem.name(var)),
            problem.json_value(value, problem.declaration(var).kind)
        )?;
    }
    out.write_all(b"}")
}

impl Problem {
    pub(crate) fn json_value(&self, value: i64, kind: Kind) -> Value {
        match kind {
            Kind::Integer => value.into(),
            Kind::Measure(unit) => unit.of(value).to_string().into(),
            Kind::Boolean => (value != 0).into(),
            Kind::Symbol => self.symbol(value).into(),
        }
    }
}
