//! Writes an assignment as solvers do, or as JSON.

use std::io::{self, Write};

use crate::problem::cnf::Assignment;
use crate::problem::cnf::push_literals;

/// Writes `v 1 -2 3 0` on one line.
pub(crate) fn write(assignment: &Assignment, out: &mut dyn Write) -> io::Result<()> {
    let mut text = b"v ".to_vec();
    for lit in assignment.literals() {
        push_literals(&mut text, [lit]);
        if text.len() > 1 << 16 {
            out.write_all(&text)?;
            text.clear();
        }
    }
    text.extend(b"0\n");
    out.write_all(&text)
}

/// Writes `{"1": true, "2": false}`.
pub(crate) fn write_json(assignment: &Assignment, out: &mut dyn Write) -> io::Result<()> {
    out.write_all(b"{")?;
    for (index, lit) in assignment.literals().enumerate() {
        let comma = if index == 0 { "" } else { ", " };
        write!(out, "{comma}\"{}\": {}", lit.var(), lit.is_positive())?;
    }
    out.write_all(b"}")
}
