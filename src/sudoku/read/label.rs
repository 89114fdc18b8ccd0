//! Grids with a label before each row, as in `A | 5 3 . | . 7 . | . . .`.

use super::row::{self, Row};
use super::{Reader, symbol};
use crate::base::Result;
use crate::sudoku::board::order_of;

impl Reader {
    /// Reads the board that starts on the current line, if each of its rows has the next label.
    pub(super) fn read_labelled(&mut self, first: &str) -> Result<bool> {
        let headers = [true, false].into_iter().filter(|&has_header| match has_header {
            true => labels_columns(first),
            false => split_label(first).is_some_and(|(label, _)| label < 2),
        });
        for has_header in headers {
            if let Some((codes, lines)) = self.labelled(has_header)? {
                self.push(&self.cursor.place(), &codes, None)?;
                (0..lines)
                    .try_for_each(|_| self.cursor.has_line().map(|_| self.cursor.advance()))?;
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The board's cells, and the number of lines that it takes.
    fn labelled(&mut self, has_header: bool) -> Result<Option<(Vec<u16>, usize)>> {
        let (mut codes, mut size, mut lines) = (Vec::new(), 0, 0);
        // Without a header, the labels may be a first column that happens to count up.
        let (mut expected, mut are_labels) = (None, has_header);
        self.cursor.look_ahead(|line| {
            lines += 1;
            if lines == 1 && has_header || row::is_spacer(line) {
                return lines <= 4 * size.max(1);
            }
            let is_due = |&(label, _): &_| expected.map_or(label < 2, |it| label == it);
            let Some((label, rest)) = split_label(line).filter(is_due) else { return false };
            let row = Row::parse(rest).ok().filter(Row::can_be_in_grid);
            let cells = row.as_ref().and_then(|row| row.cropped(0));
            let Some(cells) = cells.filter(|it| size == 0 || size == it.len()) else {
                return false;
            };
            are_labels |= cells.contains(&(label as u16)) && label > 0 || Row::parse(line).is_err();
            (expected, size) = (Some(label + 1), cells.len());
            codes.extend(cells);
            codes.len() < size * size
        })?;
        // Sixteen numbered lines may be sixteen small boards.
        let is_one = row::board_size(size).is_none_or(|small| symbol::exceeds(&codes, small));
        Ok((are_labels && is_one && size > 0 && codes.len() == size * size)
            .then_some((codes, lines)))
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

/// Whether the line labels the columns of a board, perhaps after a word in the corner.
pub(super) fn labels_columns(line: &str) -> bool {
    let count = |corner| {
        let mut labels = row::words(line).skip(corner).map(label);
        let first = labels.next()?.filter(|&first| first < 2)?;
        labels.try_fold(1, |count, label| (label? == first + count).then_some(count + 1))
    };
    (0..2).any(|corner| count(corner).and_then(order_of).is_some())
}

/// The label that starts a line, and the rest of the line.
fn split_label(line: &str) -> Option<(usize, &str)> {
    let word = row::words(line).next()?;
    let number = label(word)?;
    let rest = line.split_once(word)?.1.trim_start_matches(['"', ' ']);
    Some((number, rest.strip_prefix([',', ';', '\t']).unwrap_or(rest)))
}
