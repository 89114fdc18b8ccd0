//! Values in columns: a sheet under a header, or bare rows of 0s and 1s.

use super::Reader;
use super::words::{TRUTH, truth, variable_named};
use crate::base::{Diagnostic, counted, quoted, sheet};
use crate::problem::cnf::Assignment;

fn is_name(cell: &str) -> bool {
    cell.starts_with(['x', 'X']) && variable_named(cell).is_ok()
}

/// Whether the line's first word could be `x1`, `name` or `variable`.
fn may_be_header(line: &str) -> bool {
    let word = line.trim_start_matches(|c: char| !c.is_alphanumeric()).as_bytes();
    ["x", "name", "variable"].iter().any(|start| {
        word.get(..start.len()).is_some_and(|it| it.eq_ignore_ascii_case(start.as_bytes()))
    })
}

/// Whether a row names variables as in `x1,x2`, and the next starts with a value for the first.
fn heads_values(row: &sheet::Row, next: &sheet::Row) -> bool {
    // `x1` above `0` is a literal, and the end of its list.
    let is_end = next.cells.len() == 1 && !next.cell(0).starts_with(char::is_alphabetic);
    let first = next.cells.iter().find(|cell| !cell.is_empty()).unwrap_or_default();
    (0..row.width()).all(|column| is_name(row.cell(column)))
        && matches!(truth(first.as_bytes()), Ok(([], _)))
        && (!is_end || row.width() == 1 && first == "1")
}

impl Reader<'_> {
    /// Reads the text as a table with a header, such as `solve --csv` writes, if it is one.
    pub(super) fn table(&mut self) -> Result<bool, Diagnostic> {
        let block = self.block;
        // Taking a long line of literals apart as a row would cost several times its size.
        if !block.text.lines().any(may_be_header) {
            return Ok(false);
        }
        let is_header =
            |row: &sheet::Row, next: &sheet::Row| row.heads_pairs() || heads_values(row, next);
        let Some(mut rows) = sheet::under_header(&block.text, &is_header) else { return Ok(false) };
        let Some(header) = rows.next() else { return Ok(false) };
        let mut rows = rows.peekable();
        while let Some(row) = rows.next() {
            row.check_within(header.width(), block)?;
            let is_pair = header.heads_pairs();
            for column in (usize::from(is_pair)..row.width()).filter(|&it| !row.cell(it).is_empty())
            {
                let Ok(([], value)) = truth(row.cell(column).as_bytes()) else {
                    let found = quoted(row.cell(column));
                    return Err(row.at(block, column, format!("expected {TRUTH}, found {found}")));
                };
                let (names, column) = if is_pair { (&row, 0) } else { (&header, column) };
                (variable_named(names.cell(column)).and_then(|number| self.set(number, value)))
                    .map_err(|message| names.at(block, column, message))?;
            }
            if !is_pair || rows.peek().is_none() {
                self.end(&block.text.as_bytes()[row.span])?;
            }
        }
        Ok(true)
    }

    /// `x1,x2` alone is a sheet that has lost its values as well as a list of true literals.
    pub(super) fn refuse_lone_header(&self, lines: &[&[u8]]) -> Result<(), Diagnostic> {
        fn cells(line: &[u8]) -> impl Iterator<Item = &str> {
            let text = str::from_utf8(line).unwrap_or_default();
            let cells =
                text.split('#').next().unwrap_or(text).split(sheet::DELIMITERS.map(char::from));
            cells.map(|cell| cell.trim().trim_matches('"')).filter(|cell| !cell.is_empty())
        }
        let mut filled = lines.iter().filter(|line| cells(line).next().is_some());
        let (Some(line), None) = (filled.next(), filled.next()) else { return Ok(()) };
        if !cells(line).all(is_name) || cells(line).count() < self.variables.min(2) {
            return Ok(());
        }
        let message =
            "this could be a header without a row of values, or literals that are all true";
        let help = "add the values below it, or end the literals with 0";
        Err(self.block.at(line.trim_ascii_end(), message).with_help(help))
    }

    /// Reads the lines as rows of 0s and 1s, if that is what they are.
    pub(super) fn rows(&mut self, lines: &[&[u8]]) -> Result<bool, Diagnostic> {
        let lines: Vec<&[u8]> =
            lines.iter().filter_map(|line| line.split(|&byte| byte == b'#').next()).collect();
        let mut values = Vec::new();
        let mut widths = Vec::new();
        for &line in &lines {
            let before = values.len();
            let pieces =
                line.split(|byte| byte.is_ascii_whitespace() || b",;[]()\"".contains(byte));
            for piece in pieces {
                match truth(piece) {
                    Ok(([], value)) => values.push(value),
                    _ if piece.iter().all(|byte| b"01".contains(byte)) => {
                        // `10` or `101` is a literal, unless there is no such variable.
                        let as_number =
                            std::str::from_utf8(piece).ok().and_then(|text| text.parse().ok());
                        if piece.starts_with(b"1")
                            && as_number.is_some_and(|n: usize| n <= self.variables)
                        {
                            return Ok(false);
                        }
                        values.extend(piece.iter().map(|&digit| digit == b'1'));
                    }
                    _ => return Ok(false),
                }
            }
            widths.push(values.len() - before);
        }
        let Some(&first) = lines.first() else { return Ok(false) };
        let place = first.trim_ascii_end();
        let could_be_literals = matches!(values[..], [] | [_] | [true, false])
            && lines.iter().all(|line| !line.iter().any(u8::is_ascii_alphabetic));
        if values.len() == self.variables || widths.iter().all(|&width| width == self.variables) {
            if could_be_literals && self.partial && values.last() == Some(&false) {
                let message = "this could be a row of values, or literals that end in 0";
                return Err(self.block.at(place, message).with_help("write pairs, as in `x1 = 0`"));
            }
            let rows = values.chunks(self.variables.max(1));
            self.done.extend(rows.map(|row| Assignment::from_values(row.iter().copied())));
            return Ok(!self.done.is_empty());
        }
        if could_be_literals {
            return Ok(false);
        }
        let (found, wanted) = (counted(values.len(), "value"), counted(self.variables, "variable"));
        Err(self.block.at(place, format!("the row has {found}, but the problem has {wanted}")))
    }
}
