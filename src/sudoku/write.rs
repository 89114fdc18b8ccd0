//! Boards as text, in the two plain layouts.

use std::fmt;

use super::Board;
use super::board::Alphabet;

impl Board {
    /// Appends the board as one line: a symbol a cell up to 25x25, and spaced numbers above that.
    pub(crate) fn write_line(&self, out: &mut Vec<u8>) {
        let symbols = self.symbols();
        let highest =
            usize::from(self.cells().iter().fold(0, |highest, &value| value.max(highest)));
        if self.size() == 9 && highest <= 9 && self.alphabet() == Alphabet::Standard {
            // Without a table, this vectorises.
            out.extend(
                self.cells()
                    .iter()
                    .map(|&value| if value == 0 { b'.' } else { b'0' + value as u8 }),
            );
            out.push(b'\n');
        } else if self.size() < symbols.len() && highest <= self.size() {
            out.extend(self.cells().iter().map(|&value| symbols[usize::from(value)]));
            out.push(b'\n');
        } else {
            self.write_spaced(self.cells(), out);
        }
    }

    /// Appends the board as rows of cells with spaces between them.
    pub(crate) fn write_grid(&self, out: &mut Vec<u8>) {
        self.cells().chunks(self.size()).for_each(|row| self.write_spaced(row, out));
    }

    /// The symbol of each value, after that of a blank.
    pub(super) fn symbols(&self) -> &'static [u8] {
        match self.alphabet() {
            Alphabet::Standard => b".123456789ABCDEFGHIJKLMNOP",
            Alphabet::Hexadecimal => b".0123456789ABCDEF",
            Alphabet::Letters => b".ABCDEFGHIJKLMNOPQRSTUVWXY",
        }
    }

    fn write_spaced(&self, cells: &[u16], out: &mut Vec<u8>) {
        let is_numeric = self.alphabet() == Alphabet::Standard;
        for &value in cells {
            match self.symbols().get(usize::from(value)) {
                Some(&symbol) if value <= 9 || !is_numeric => out.push(symbol),
                _ => out.extend(value.to_string().bytes()),
            }
            out.push(b' ');
        }
        out.pop();
        out.push(b'\n');
    }
}

/// One line with `.` for a blank; the alternate form, `{:#}`, is a grid.
impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut text = Vec::new();
        if f.alternate() {
            self.write_grid(&mut text)
        } else {
            self.write_line(&mut text)
        }
        f.write_str(String::from_utf8_lossy(&text).trim_end())
    }
}
