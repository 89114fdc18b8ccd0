//! Solutions and their tables as JSON. Decimals keep all their digits.

use std::io::{self, Write};

use rustc_hash::FxHashSet;
use serde_json::Value;

use super::{Entry, Table};
use crate::problem::model::names::identifier;
use crate::problem::model::{Kind, Problem, Set};

fn comma(place: usize) -> &'static str {
    if place == 0 { "" } else { ", " }
}

/// Writes `{"m[1]": 0, "wa": "red", "m": [0]}`: each variable, and then each array as a whole.
pub(crate) fn write(problem: &Problem, values: &[i64], out: &mut dyn Write) -> io::Result<()> {
    out.write_all(b"{")?;
    for (var, &value) in values.iter().enumerate() {
        let value = Entry::new(problem, value, problem.declaration(var).kind).json();
        write!(out, "{}{}: {value}", comma(var), Value::from(problem.name(var)))?;
    }
    for array in problem.declarations() {
        if !array.dimensions.is_empty() && !array.variables().is_empty() {
            write!(out, ", {}: ", Value::from(identifier(&array.name)))?;
            nested(problem, &array.dimensions, array.kind, &values[array.variables()], out)?;
        }
    }
    out.write_all(b"}")
}

/// A list for indices that count from 0 or 1, and an object for any others.
fn nested(
    problem: &Problem,
    dimensions: &[(Set, Kind)],
    kind: Kind,
    values: &[i64],
    out: &mut dyn Write,
) -> io::Result<()> {
    let Some(((indices, index_kind), inner)) = dimensions.split_first() else {
        return out.write_all(Entry::new(problem, values[0], kind).json().as_bytes());
    };
    let is_list = matches!((indices, index_kind), (Set::Range(0 | 1, _), Kind::Integer));
    out.write_all(if is_list { b"[" } else { b"{" })?;
    let parts = values.chunks(values.len() / indices.len() as usize);
    for (place, (index, part)) in indices.iter().zip(parts).enumerate() {
        out.write_all(comma(place).as_bytes())?;
        if !is_list {
            write!(out, "{}: ", Value::from(Entry::new(problem, index, *index_kind).to_string()))?;
        }
        nested(problem, inner, kind, part, out)?;
    }
    out.write_all(if is_list { b"]" } else { b"}" })
}

/// Writes `{"plan": [{"Order": "A", "Start": "08:00"}]}`.
pub(crate) fn write_tables(tables: &[Table], out: &mut dyn Write) -> io::Result<()> {
    out.write_all(b"{")?;
    let names = keys(tables.iter().map(|table| table.name.clone()));
    for (place, (table, name)) in tables.iter().zip(names).enumerate() {
        write!(out, "{}{name}: [", comma(place))?;
        let keys = keys(table.headers.iter().map(Entry::to_string));
        for (place, row) in table.rows.iter().enumerate() {
            write!(out, "{}{{", comma(place))?;
            for (place, (key, entry)) in keys.iter().zip(row).enumerate() {
                write!(out, "{}{key}: {}", comma(place), entry.json())?;
            }
            out.write_all(b"}")?;
        }
        out.write_all(b"]")?;
    }
    out.write_all(b"}")
}

/// A name that is taken gets a `_`, as where a grid's corner is spelt like one of its columns.
fn keys(names: impl Iterator<Item = String>) -> Vec<String> {
    let mut taken = FxHashSet::default();
    let key = |mut name: String| {
        while !taken.insert(name.clone()) {
            name.push('_');
        }
        Value::from(name).to_string()
    };
    names.map(key).collect()
}
