//! A board in a spreadsheet that has empty columns beside it.

use std::ops::Range;

use super::comment::uncommented;
use super::frame::{Framed, columns_labelled};
use super::header::is_ruler;
use super::row::{self, Row, Spare};
use super::{Reader, symbol};
use crate::base::{Error, Result};
use crate::sudoku::board::order_of;

/// What a sheet has shown of its margins.
#[derive(Debug, Default)]
pub(super) struct Margins {
    /// The number of fields in a row, and how many of them come before the board.
    known: Option<(usize, usize)>,
    /// The line after the latest empty row.
    after_vacant: usize,
}

/// A line with more fields than a board has columns.
#[derive(Clone, Copy)]
struct Shape {
    delimiter: char,
    fields: usize,
    size: usize,
}

impl Shape {
    fn of(line: &str) -> Option<Self> {
        let delimiter = [',', ';', '\t'].into_iter().find(|&c| line.contains(c))?;
        let fields = line.split(delimiter).count();
        let size = fields.isqrt().pow(2);
        (size < fields && order_of(size).is_some()).then_some(Self { delimiter, fields, size })
    }

    /// The text of these columns, if the others are empty.
    fn crop(self, line: &str, columns: Range<usize>) -> Option<&str> {
        let mut starts =
            [0].into_iter().chain(line.match_indices(self.delimiter).map(|it| it.0 + 1));
        let start = starts.nth(columns.start)?;
        let end = starts.nth(columns.len() - 1).map_or(line.len(), |next| next - 1);
        (row::is_vacant(&line[..start]) && row::is_vacant(&line[end..])).then(|| &line[start..end])
    }
}

impl Reader {
    /// Learns the margins from a line that labels the columns, and moves past it if it is a ruler.
    pub(super) fn skip_header_within_margins(&mut self) -> Result<()> {
        let line = uncommented(self.cursor.line());
        let Some(size) = columns_labelled(line) else { return Ok(()) };
        let Some(shape) = Shape::of(line).filter(|it| it.size == size) else { return Ok(()) };
        let left = line.split(shape.delimiter).take_while(|field| row::is_vacant(field)).count();
        let Some(labels) = shape.crop(line, left..left + size) else { return Ok(()) };
        self.habits.margins.known = Some((shape.fields, left));
        let mut ruler = Row::default();
        if ruler.parse(labels, false).is_ok()
            && is_ruler(&ruler.cells)
            && self.numbers_columns(&ruler.cells, |line| shape.crop(line, left..left + size))?
        {
            self.cursor.advance();
            self.cursor.has_line()?;
            self.start = self.cursor.number;
        }
        Ok(())
    }

    /// A block of fields with empty columns beside it.
    pub(super) fn within_margins(&mut self) -> Result<Framed> {
        let line = uncommented(self.cursor.line());
        let Some(Shape { delimiter, fields, size }) = Shape::of(line) else { return Ok(None) };
        let starts_vacant = row::is_vacant(line);
        let follows_vacant = self.habits.margins.after_vacant == self.cursor.number;
        if starts_vacant {
            self.habits.margins.after_vacant = self.cursor.number + 1;
        }
        let (mut rows, mut left, mut right, mut ends_vacant) = (Vec::new(), fields, 0, false);
        self.cursor.look_ahead(|line| {
            let texts = || uncommented(line).split(delimiter).map(row::unquoted);
            let code = |field: &str| {
                symbol::of_word(field).filter(|&code| field.len() < 5 && symbol::fits(code, size))
            };
            let codes: Option<Vec<u16>> = texts().map(code).collect();
            let Some(codes) = codes.filter(|codes| codes.len() == fields) else { return false };
            for (column, _) in texts().enumerate().filter(|(_, field)| !field.is_empty()) {
                (left, right) = (left.min(column), right.max(column + 1));
            }
            ends_vacant = texts().all(str::is_empty);
            rows.push(codes);
            // An empty row belongs to the board only if there is none to spare.
            rows.len() < size + usize::from(starts_vacant)
        })?;
        let small = size.isqrt();
        let is_one =
            order_of(small).is_none() || rows.iter().any(|row| symbol::exceeds(row, small));
        let offsets = right.saturating_sub(size)..=left.min(fields - size);
        if rows.len() != size || right == 0 || offsets.is_empty() || !is_one {
            return Ok(None);
        }
        // One spare field may be a delimiter that ends each row, which the reader of grids allows.
        let is_narrow = fields == size + 1;
        let offset = match self.habits.margins.known {
            _ if offsets.start() == offsets.end() => *offsets.start(),
            Some((width, offset)) if width == fields && offsets.contains(&offset) => offset,
            _ if is_narrow => return Ok(None),
            _ => return Err(self.unclear_columns()),
        };
        self.habits.margins.known = Some((fields, offset));
        if is_narrow && offset == 0 && (starts_vacant || ends_vacant) {
            return Ok(None);
        }
        if ends_vacant && follows_vacant {
            return Err(self.unclear_rows());
        }
        let codes = rows.iter().flat_map(|row| &row[offset..offset + size]).copied().collect();
        Ok(Some((codes, size)))
    }

    /// Refuses the reader's row if its spare field could as well be a margin as a final delimiter.
    pub(super) fn check_spare_field(&mut self) -> Result<()> {
        let Some(spare) = self.row.spare else { return Ok(()) };
        let fields = self.row.cells.len() + 1;
        let known = self.habits.margins.known.filter(|known| known.0 == fields);
        let mut is_last = spare == Spare::Last || known == Some((fields, 0));
        let (mut lines, mut has_clue, mut next) = (0, known.is_some(), Row::default());
        if !is_last && known.is_none() {
            self.cursor.look_ahead(|line| {
                let line = uncommented(line);
                if next.parse(line, false).is_ok() && next.spare.is_some() {
                    is_last = next.spare == Some(Spare::Last) && next.cells.len() + 1 == fields;
                }
                has_clue |= !row::is_vacant(line);
                lines += 1;
                !is_last && lines < 64 + fields
            })?;
        }
        if is_last {
            self.habits.margins.known = Some((fields, 0));
        }
        if has_clue && !is_last { Err(self.unclear_columns()) } else { Ok(()) }
    }

    fn unclear_columns(&self) -> Error {
        let message = "cannot tell which of the empty columns belong to the board";
        let help = "delete the columns beside the board and any delimiter that ends its rows, or write 0 in its empty cells";
        self.cursor.here(message).with_help(help).into()
    }

    pub(super) fn unclear_rows(&self) -> Error {
        let message = "cannot tell which of the empty rows belong to the board";
        let help = "delete the rows around the board, or write 0 in its empty cells";
        self.cursor.here(message).with_help(help).into()
    }
}
