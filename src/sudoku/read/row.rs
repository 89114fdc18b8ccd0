//! A line of nothing but cells, which is a row of a grid or a whole board.

use std::ops::{Range, RangeInclusive};

use super::symbol;
use crate::base::{counted, limits, quoted, sheet};
use crate::sudoku::board::order_of;

pub(super) struct Row {
    /// The code of each cell, and of each empty field that a spreadsheet has beside them.
    pub(super) cells: Vec<u16>,
    /// From the first field that is not empty to the last.
    filled: Range<usize>,
    /// Whether the cells have nothing between them.
    pub(super) is_packed: bool,
}

/// Why a line is not a row.
#[derive(Clone, Copy)]
pub(super) enum Mistake<'a> {
    NotACell(&'a str),
    Cells(usize),
    TooLong,
}

impl Mistake<'_> {
    /// `whole` is what the cells were expected to make.
    pub(super) fn message(self, whole: &str) -> String {
        match self {
            Self::NotACell(piece) => {
                format!("expected a number or a blank such as `.`, found {}", quoted(piece))
            }
            Self::Cells(cells) => {
                format!("this {whole} has {}, which fits no board", counted(cells, "cell"))
            }
            Self::TooLong => limits::too_many("rows in a board", limits::BOARD_SIZE as u64),
        }
    }
}

impl Row {
    pub(super) fn parse(line: &str) -> Result<Self, Mistake<'_>> {
        let (count, longest) =
            words(line).fold((0, 0), |(count, longest), word| (count + 1, word.len().max(longest)));
        if count > limits::BOARD_SIZE.pow(2) || longest > 1 << 16 {
            return Err(Mistake::TooLong);
        }
        // As in `123456789`, `123|456|789`, or a whole board as `1.3. .4.1 2.4. .3.2`.
        let is_packed = count == 1 && longest > 2
            || longest > 1
                && (count == longest || count == longest.pow(3))
                && words(line).all(|word| word.len() == longest);
        let fields = if longest < 6 { Self::of_fields(line) } else { None };
        let row = match fields.filter(|row| !is_packed || count < row.width()) {
            Some(row) => row,
            None => Self::of_words(line, is_packed)?,
        };
        let size = board_size(row.width()).filter(|&size| size > 4).unwrap_or(row.width());
        if !row.cells.iter().all(|&code| symbol::fits(code, size)) {
            let is_stray = |byte| symbol::of_byte(byte).is_some_and(|it| !symbol::fits(it, size));
            let start = line.bytes().position(is_stray).unwrap_or(0);
            return Err(Mistake::NotACell(&line[start..=start]));
        }
        Ok(row)
    }

    /// A cell in each field, where an empty field is a blank.
    fn of_fields(line: &str) -> Option<Self> {
        let bars = line.contains(is_bar).then(|| line.replace(is_bar, "|"));
        let framed = bars.as_ref().and_then(|it| it.trim().strip_prefix('|')?.strip_suffix('|'));
        let line = framed.or(bars.as_deref()).unwrap_or(line);
        sheet::DELIMITERS.into_iter().filter(|&it| line.contains(it as char)).find_map(
            |delimiter| {
                let fields = sheet::cells(line, delimiter);
                let fields = Vec::from_iter(fields.iter().map(unquoted));
                let cells =
                    fields.iter().map(|field| symbol::of_word(field)).collect::<Option<_>>()?;
                let start = fields.iter().take_while(|field| field.is_empty()).count();
                let end = fields.iter().rposition(|field| !field.is_empty()).map_or(0, |it| it + 1);
                let row = Self { cells, filled: start..end, is_packed: false };
                (has_a_shape(row.width()) && row.filled.len() <= row.width()).then_some(row)
            },
        )
    }

    fn of_words(line: &str, is_packed: bool) -> Result<Self, Mistake<'_>> {
        let mut cells = Vec::with_capacity(16);
        for word in words(line) {
            if is_packed {
                cells.append(&mut symbols(word)?);
            } else {
                let code = symbol::of_word(word).filter(|_| word.len() < 16);
                cells.push(code.ok_or(Mistake::NotACell(word))?);
            }
        }
        // Dropping the empty fields would move the other cells.
        if !is_packed && line.trim_matches([',', ';', ' ']).contains(",,") {
            return Err(Mistake::Cells(sheet::cells(line, b',').len()));
        }
        let is_too_wide = is_packed && cells.len() > 25 && board_size(cells.len()).is_none();
        if !has_a_shape(cells.len()) || is_too_wide {
            return Err(Mistake::Cells(cells.len()));
        }
        Ok(Self { filled: 0..cells.len(), cells, is_packed })
    }

    /// The number of cells, without the margins.
    pub(super) fn width(&self) -> usize {
        self.cells.len().isqrt().pow(2)
    }

    /// The widths that the left margin could have.
    pub(super) fn margins(&self) -> RangeInclusive<usize> {
        let spare = self.cells.len() - self.width();
        self.filled.end.saturating_sub(self.width())..=self.filled.start.min(spare)
    }

    /// The cells between the margins, if the left one can be so wide.
    pub(super) fn cropped(&self, margin: usize) -> Option<&[u16]> {
        self.margins().contains(&margin).then(|| &self.cells[margin..][..self.width()])
    }

    pub(super) fn is_vacant(&self) -> bool {
        self.filled.is_empty()
    }

    pub(super) fn can_be_in_grid(&self) -> bool {
        order_of(self.width()).is_some() && !(self.is_packed && self.width() > 25)
    }
}

/// The size of the board that has this many cells.
pub(super) fn board_size(cells: usize) -> Option<usize> {
    Some(cells.isqrt()).filter(|&size| size * size == cells && order_of(size).is_some())
}

fn has_a_shape(cells: usize) -> bool {
    order_of(cells).is_some() || board_size(cells).is_some()
}

/// The code of each character.
pub(super) fn symbols(word: &str) -> Result<Vec<u16>, Mistake<'_>> {
    let mut cells = Vec::with_capacity(word.len());
    for (start, byte) in word.bytes().enumerate() {
        let stray = || Mistake::NotACell(&word[start..word.ceil_char_boundary(start + 1)]);
        cells.push(symbol::of_byte(byte).ok_or_else(stray)?);
    }
    Ok(cells)
}

pub(super) fn words(line: &str) -> impl Iterator<Item = &str> {
    line.split(is_separator).filter(|word| !word.is_empty())
}

pub(super) fn unquoted(field: &str) -> &str {
    field.trim().trim_matches(['"', '\'']).trim()
}

fn is_bar(c: char) -> bool {
    matches!(c, '|' | '!' | '¦' | '│' | '┃' | '║' | '┆' | '┊' | '╎')
}

pub(super) fn is_separator(c: char) -> bool {
    matches!(c, ',' | ';' | ':' | '"' | '\'' | '/' | '{' | '}' | '(' | ')')
        || c.is_whitespace()
        || is_bar(c)
}

/// Whether the line could be a rule drawn across a grid.
pub(super) fn is_rule(line: &str) -> bool {
    let is_stroke = |c| matches!(c, '-' | '=' | '+' | '~' | '─'..='╿') && !is_bar(c);
    let is_filler = |c| is_separator(c) || matches!(c, '.' | '*' | '_' | '`');
    let is_underline = line.trim().len() > 2 && line.chars().all(|c| " *_".contains(c));
    is_underline || line.chars().all(|c| is_stroke(c) || is_filler(c)) && line.contains(is_stroke)
}

/// Whether the line has no value in it: at most separators, or a rule.
pub(super) fn is_spacer(line: &str) -> bool {
    line.chars().all(is_separator) || is_rule(line)
}
