//! Finds rows that two stray quotes have made into one cell of several lines.

use super::table::Sheet;
use crate::base::Diagnostic;
use crate::base::sheet::{Row, STRAY_QUOTE, whole_number};

/// Bytes; a longer cell is not scanned again for each line of its neighbour.
const LONGEST_NUMBER: usize = 40;

impl Sheet<'_> {
    /// Refuses a pair of ditto marks, and gives a warning of any other cell that seems to hold a row.
    pub(super) fn check_stray_quotes(&self) -> Result<Option<Diagnostic>, Diagnostic> {
        let (mut doubt, named) = (None, self.header.width());
        for row in &self.body {
            let delimiter = row.delimiter as char;
            for (column, cell) in row.written(self.block).enumerate() {
                let inside = cell.trim_end().strip_prefix('"').and_then(|it| it.strip_suffix('"'));
                let Some(inside) = inside else { continue };
                let bare = inside.trim_matches(' ');
                let are_dittos =
                    bare.starts_with([delimiter, '\n']) && bare.ends_with([delimiter, '\n']);
                let is_short = row.cells.len() < named;
                let holds_row =
                    || inside.contains('\n') && self.holds_row(row, column, inside, named);
                if are_dittos && (holds_row() || is_short) {
                    let message =
                        "this quote and the next make one cell of all that lies between them";
                    return Err(self.at(row, column, message).with_help(STRAY_QUOTE));
                }
                if doubt.is_none() && holds_row() {
                    let message =
                        "this cell runs over several lines, and one of them looks like a row";
                    doubt = Some(self.at(row, column, message).with_help(STRAY_QUOTE));
                }
            }
        }
        Ok(doubt)
    }

    /// Whether a line of the cell would be a row like its own, were the quotes plain text.
    fn holds_row(&self, row: &Row, column: usize, inside: &str, named: usize) -> bool {
        let (delimiter, last) = (row.delimiter as char, inside.matches('\n').count());
        let is_number =
            |text: &str| text.len() <= LONGEST_NUMBER && whole_number(text.trim()).is_some();
        inside.split('\n').enumerate().any(|(place, line)| {
            let before = if place == 0 { column } else { 0 };
            let after = if place == last { row.cells.len() - column - 1 } else { 0 };
            let pieces = Vec::from_iter(line.split(delimiter));
            let width = before + pieces.len() + after;
            let is_full = (named..=self.header.cells.len()).contains(&width);
            let mut has_number = false;
            let is_alike = (before..).zip(&pieces).all(|(other, piece)| {
                let wants_number = other != column && is_number(row.cell(other));
                has_number |= wants_number && is_number(piece);
                !wants_number || is_number(piece) || ["", "\"\""].contains(&piece.trim())
            });
            // Prose has a space after its commas.
            let is_prose = !has_number && pieces[1..].iter().all(|piece| piece.starts_with(' '));
            is_full && pieces.len() > 1 && is_alike && !is_prose
        })
    }
}
