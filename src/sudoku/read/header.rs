//! A first row that heads the columns, rather than holding cells of the board.

use super::comment::uncommented;
use super::row::{self, Row};
use super::rule::is_rule;
use super::{Reader, symbol};
use crate::base::Result;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Vacant,
    Ruler,
    Cells,
}

/// The rows from a ruler on, and what the first few would make of it as a board's first row.
#[derive(Default)]
struct Rows {
    kinds: Vec<Kind>,
    /// Lines that could be rules or rows of blanks.
    dashed: usize,
    has_blank: bool,
    repeats_in_column: bool,
    repeats_in_box: bool,
}

impl Rows {
    fn push(&mut self, line: &str, cells: &[u16], ruler: &[u16]) {
        let (row, order) = (self.kinds.len(), ruler.len().isqrt());
        if (1..ruler.len()).contains(&row) {
            for (column, code) in cells.iter().enumerate() {
                let is_blank = symbol::may_be_blank(*code);
                let above = &ruler[column - column % order..][..order];
                self.has_blank |= is_blank;
                self.repeats_in_column |= !is_blank && *code == ruler[column];
                self.repeats_in_box |= !is_blank && row < order && above.contains(code);
            }
        }
        self.kinds.push(match cells == ruler {
            true => Kind::Ruler,
            false if row::is_vacant(line) => Kind::Vacant,
            false => Kind::Cells,
        });
    }

    /// Whether the ruler is a header, or `None` if it could be either.
    fn have_header(&self, ruler: &[u16]) -> Option<bool> {
        let (size, rows) = (ruler.len(), self.kinds.len());
        let filled =
            self.kinds.iter().rposition(|&kind| kind != Kind::Vacant).map_or(0, |it| it + 1);
        let is_no_row =
            self.repeats_in_column || self.repeats_in_box || symbol::may_be_blank(ruler[0]);
        let are_boards = rows.is_multiple_of(size) && filled > size + 1;
        match (self.kinds.get(size), self.kinds.get(size + 1)) {
            _ if !self.has_blank && !self.repeats_in_column => Some(false),
            (None, _) if rows + self.dashed <= size => Some(false),
            (Some(Kind::Vacant), _) if !self.has_blank => Some(rows % size == 1),
            (Some(Kind::Vacant), _) if are_boards && !is_no_row => Some(false),
            (None | Some(Kind::Vacant), _) => is_no_row.then_some(true),
            _ if rows % size == 1 || filled % size == 1 && !are_boards => Some(true),
            (_, Some(Kind::Vacant | Kind::Ruler)) => Some(is_no_row || !are_boards),
            _ => Some(false),
        }
    }
}

impl Reader {
    /// Whether the reader's row heads the columns of the boards below it, rather than starting one.
    pub(super) fn is_header(&mut self) -> Result<bool> {
        if is_ruler(&self.row.cells) && !self.row.is_packed {
            return self.numbers_columns(&self.row.cells.clone(), |line| Some(line));
        }
        self.is_blank_markdown_header()
    }

    /// Whether the current line's `ruler` is a header. `crop` takes the margins off a line.
    pub(super) fn numbers_columns(
        &mut self,
        ruler: &[u16],
        crop: impl Fn(&str) -> Option<&str>,
    ) -> Result<bool> {
        self.learn_dashes()?;
        let (size, dashes) = (ruler.len(), &self.habits.dashes);
        // A long run of rows may well end where a board does.
        let horizon = 16 * size;
        let (mut rows, mut next) = (Rows::default(), Row::default());
        self.cursor.look_ahead(|line| {
            let line = uncommented(line);
            let fits = crop(line)
                .is_some_and(|it| next.parse(it, false).is_ok() && next.cells.len() == size);
            if is_rule(line) {
                rows.dashed += usize::from(fits && dashes.resembles_row(line, size));
            } else if fits {
                rows.push(line, &next.cells, ruler);
            } else {
                return line.trim().is_empty() && rows.kinds.len() < size;
            }
            rows.kinds.len() < horizon
        })?;
        rows.have_header(ruler).ok_or_else(|| {
            let message =
                "cannot tell whether this line numbers the columns or is the board's first row";
            let help =
                "delete it if it is a header, or else delete the empty rows and rules below it";
            self.cursor.here(message).with_help(help).into()
        })
    }

    /// A Markdown table must have a header, which may be left blank or may hold the first row.
    fn is_blank_markdown_header(&mut self) -> Result<bool> {
        let line = self.cursor.line();
        if !line.chars().all(|c| c == '|' || c.is_whitespace()) || !line.contains('|') {
            return Ok(false);
        }
        let size = self.row.cells.len();
        self.learn_dashes()?;
        let (mut lines, mut rows, mut next, dashes) = (0, 0, Row::default(), &self.habits.dashes);
        self.cursor.look_ahead(|line| {
            lines += 1;
            if lines <= 2 {
                return lines == 1
                    || line.contains('-') && line.chars().all(|c| "|-: \t".contains(c));
            }
            let is_row = !is_rule(line)
                || next.parse(line, false).is_ok() && dashes.resembles_row(line, size);
            rows += usize::from(is_row && line.contains('|'));
            line.contains('|') && rows < 16 * size - 1
        })?;
        Ok(rows >= size && rows % size != size - 1)
    }
}

/// Whether the cells count up from 0 or 1.
#[inline]
pub(super) fn is_ruler(codes: &[u16]) -> bool {
    let values =
        || codes.iter().map(|&code| usize::from(symbol::standard_value(code, codes.len())));
    values().eq(1..=codes.len()) || values().eq(0..codes.len())
}
