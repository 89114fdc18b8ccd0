//! Writes an assignment as solvers do, or as JSON.

use std::io::{self, Write};

use crate::problem::cnf::{Assignment, push_literals};

/// The SAT competitions allow a line this many characters, with its end.
const LONGEST_LINE: usize = 4096;
/// A sign, ten digits, a space, the last 0 and the end of the line.
const LONGEST_ENDING: usize = 14;

/// Writes `v 1 -2 3 0`, on as many `v` lines as it takes.
pub(crate) fn write(assignment: &Assignment, out: &mut dyn Write) -> io::Result<()> {
    let mut line = b"v ".to_vec();
    for lit in assignment.literals() {
        if line.len() + LONGEST_ENDING > LONGEST_LINE {
            line.pop();
            line.push(b'\n');
            out.write_all(&line)?;
            line.truncate("v ".len());
        }
        push_literals(&mut line, [lit]);
    }
    line.extend(b"0\n");
    out.write_all(&line)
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
