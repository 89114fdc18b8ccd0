//! Grids with something around them: labels on the rows and columns, or a spreadsheet's margins.

use super::comment::uncommented;
use super::row::{self, Row};
use super::rule::is_rule;
use super::{Reader, symbol};
use crate::base::Result;
use crate::sudoku::Board;
use crate::sudoku::board::order_of;

/// The cells of a board, and the lines that it takes.
pub(super) type Framed = Option<(Vec<u16>, usize)>;

impl Reader {
    /// Reads the board that starts on the current line, if it has row labels or margins.
    pub(super) fn read_framed(&mut self, board: &mut Board) -> Result<bool> {
        let mut found = match columns_labelled(self.cursor.line()) {
            Some(size) => self.labelled(Some(size))?,
            None => None,
        };
        if found.is_none() && split_label(self.cursor.line()).is_some_and(|(label, _)| label < 2) {
            found = self.labelled(None)?;
        }
        if found.is_none() {
            self.skip_header_within_margins()?;
            found = self.within_margins()?;
        }
        let Some((codes, lines)) = found else { return Ok(false) };
        self.check_size(codes.len().isqrt())?;
        super::fill(board, &codes);
        (0..lines).try_for_each(|_| self.cursor.has_line().map(|_| self.cursor.advance()))?;
        Ok(true)
    }

    /// Rows that each start with the next label, under a header for `header` columns or none.
    fn labelled(&mut self, header: Option<usize>) -> Result<Framed> {
        let (mut codes, mut size, mut lines) = (Vec::new(), header, 0);
        let (mut expected, mut needs_labels, mut next) = (None, header.is_some(), Row::default());
        self.cursor.look_ahead(|line| {
            let line = uncommented(line);
            lines += 1;
            if lines == 1 && header.is_some() || line.trim().is_empty() || is_rule(line) {
                return lines <= 4 * size.unwrap_or(1);
            }
            let Some((label, cells)) = split_label(line) else { return false };
            needs_labels |= next.parse(line, false).is_err() || !next.has_a_shape();
            let is_row = expected.map_or(label < 2, |expected| label == expected)
                && next.parse(cells, false).is_ok()
                && next.can_be_grid_row()
                && *size.get_or_insert(next.cells.len()) == next.cells.len();
            if is_row {
                expected = Some(label + 1);
                codes.extend(&next.cells);
            }
            is_row && codes.len() < next.cells.len().pow(2)
        })?;
        let Some(size) = size.filter(|size| codes.len() == size * size) else { return Ok(None) };
        // Sixteen numbered lines may be sixteen small boards.
        let small = size.isqrt();
        let is_one = order_of(small).is_none() || symbol::exceeds(&codes, small);
        Ok((needs_labels && is_one).then_some((codes, lines)))
    }
}

/// The number in a label such as `3`, `C` or `r3`.
fn label(word: &str) -> Option<usize> {
    match word.as_bytes() {
        [letter] if letter.is_ascii_alphabetic() => Some(usize::from(letter & 31)),
        _ if word.len() > 8 => None,
        _ => word.trim_start_matches(char::is_alphabetic).parse().ok(),
    }
}

/// The number of columns that the line labels, perhaps after a word in the corner.
pub(super) fn columns_labelled(line: &str) -> Option<usize> {
    (0..2).find_map(|corner| {
        let mut labels = row::words(line).skip(corner).map(label);
        let first = labels.next()?.filter(|&first| first < 2)?;
        let size =
            labels.try_fold(1, |count, label| (label? == first + count).then_some(count + 1))?;
        order_of(size).map(|_| size)
    })
}

/// The label that starts a line, and the rest of the line.
fn split_label(line: &str) -> Option<(usize, &str)> {
    let word = row::words(line).next()?;
    let number = label(word)?;
    let rest = line.split_once(word)?.1.trim_start_matches(['"', ' ']);
    Some((number, rest.strip_prefix([',', ';', '\t']).unwrap_or(rest)))
}
