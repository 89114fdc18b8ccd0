//! A vector of vectors, as Clojure, JSON or Python write it. Each innermost vector, or each
//! string of cells, is a row.

use super::comment::uncommented;
use super::row::not_a_cell;
use super::{Reader, grid, symbol};
use crate::base::{Error, Result, counted};
use crate::sudoku::Board;
use crate::sudoku::board::order_of;

/// Progress through the brackets, which may hold several boards.
#[derive(Debug, Default)]
pub(super) struct Nesting {
    depth: usize,
    /// The bytes of the current line that have been read.
    column: usize,
    /// Where the cursor must stop, for a value inside a JSON object.
    end: Option<usize>,
}

impl Nesting {
    pub(super) fn is_open(&self) -> bool {
        self.depth > 0 || self.column > 0
    }

    pub(super) fn confine(&mut self, end: usize) {
        *self = Self { end: Some(end), ..Self::default() };
    }

    /// Starts at the line's first bracket, if it opens a vector, perhaps after `board =` or the like.
    pub(super) fn enter(&mut self, line: &str) -> bool {
        let Some((name, rest)) = uncommented(line).split_once('[') else { return false };
        let first = rest.split(is_punctuation).find(|word| !word.is_empty());
        let is_named = name.trim_end().ends_with(['=', ':', '(']) || name.contains("(def");
        let is_vector = (name.trim().is_empty() || is_named)
            && (rest.trim_start().starts_with(['[', '"', '\''])
                || first.is_none_or(|word| cell(word).is_some()));
        self.column = if is_vector { name.len() } else { 0 };
        is_vector
    }
}

fn is_punctuation(c: char) -> bool {
    c.is_whitespace() || "[](){},;\"'".contains(c)
}

/// The text between quotes, if they open here and close on this line.
fn string(text: &str) -> Option<&str> {
    let quote = text.chars().next().filter(|c| matches!(c, '"' | '\''))?;
    // Clojure quotes a list with one mark.
    let inside = Some(&text[1..]).filter(|inside| !inside.starts_with(['[', '(']))?;
    let end = inside.find([quote, '\n'])?;
    inside[end..].starts_with(quote).then_some(&inside[..end])
}

/// NumPy writes `5.` for a float.
fn cell(word: &str) -> Option<u16> {
    symbol::of_word(word).or_else(|| symbol::of_word(word.strip_suffix('.')?))
}

impl Reader {
    /// Reads the next board, or returns false where the brackets close without another.
    pub(super) fn read_vector(&mut self, board: &mut Board) -> Result<bool> {
        self.codes.clear();
        self.row.cells.clear();
        let mut size = 0;
        while self.cursor.has_line()? {
            if self.nesting.end.is_some_and(|end| self.cursor.offset() + self.nesting.column >= end)
            {
                return if self.codes.is_empty() { Ok(false) } else { Err(self.unfinished(size)) };
            }
            // Searching for the line's end at each board would be quadratic in a one-line file.
            let rest = self.cursor.text_from(self.nesting.column);
            let first = rest.chars().next().unwrap_or('\n');
            let is_inside = self.nesting.depth > 0 || self.nesting.end.is_some();
            let string = string(rest).filter(|_| is_inside);
            let length = match string.map(|it| it.len() + 2).or_else(|| rest.find(is_punctuation)) {
                Some(0) | None => first.len_utf8(),
                Some(length) => length,
            };
            let token = &rest[..length];
            let is_outside = self.nesting.depth == 0 && self.codes.is_empty();
            let fail = |message: String| Err(self.cursor.at(token, message).into());
            self.nesting.column += length;
            let mut ends_row = false;
            match first {
                _ if "\n#".contains(first) || rest.starts_with(";;") || rest.starts_with("//") => {
                    self.nesting.column = 0;
                    self.cursor.advance();
                    if is_outside {
                        return Ok(false);
                    }
                }
                '[' if !self.row.cells.is_empty() => return fail("expected `]`".into()),
                '[' => {
                    self.nesting.depth += 1;
                    if self.codes.is_empty() {
                        self.start = self.cursor.number;
                    }
                }
                ']' if self.nesting.depth == 0 => return fail("this `]` closes nothing".into()),
                ']' if self.row.cells.is_empty() => {
                    self.nesting.depth -= 1;
                    if !self.codes.is_empty() {
                        return Err(self.unfinished(size));
                    }
                }
                ']' => {
                    self.nesting.depth -= 1;
                    ends_row = true;
                }
                _ if string.is_none() && is_punctuation(first) => {}
                _ if !is_inside => return fail("expected `[`".into()),
                _ => match string.map(str::trim) {
                    Some(text)
                        if self.row.cells.is_empty()
                            && text.len() > 3
                            && !["null", "None"].contains(&text) =>
                    {
                        if let Err(mistake) = self.row.parse(&text.replace("\\n", " "), false) {
                            return fail(mistake.message);
                        }
                        if self.codes.is_empty() {
                            self.start = self.cursor.number;
                        }
                        ends_row = true;
                    }
                    text => match cell(text.unwrap_or(token)) {
                        Some(code) => self.row.cells.push(code),
                        None => return fail(not_a_cell(text.unwrap_or(token)).message),
                    },
                },
            }
            if ends_row {
                let start = self.nesting.column - length;
                if let Err(message) = self.take_row(&mut size, first != ']') {
                    return Err(self
                        .cursor
                        .at(&self.cursor.text_from(start)[..length], message)
                        .into());
                }
                self.check_size(size)?;
                if self.codes.len() == size * size {
                    super::fill(board, &self.codes);
                    return Ok(true);
                }
            }
        }
        if self.nesting.depth > 0 {
            return Err(self.cursor.here("the file ends before the closing `]`").into());
        }
        Err(self.unfinished(size))
    }

    /// Adds the reader's row to the board, whose size the first row sets.
    fn take_row(&mut self, size: &mut usize, is_string: bool) -> Result<(), String> {
        let (cells, width) = (&self.row.cells, self.row.cells.len());
        if self.codes.is_empty() {
            let is_whole = |small| {
                let is_small = || !symbol::exceeds(cells, small) && symbol::repeats(cells);
                self.nesting.depth == 0
                    || is_string && width > 25
                    || (is_string || width > 16) && is_small()
            };
            *size = match self.row.size_as_board() {
                Some(small) if self.size.map_or_else(|| is_whole(small), |it| it == small) => small,
                _ if order_of(width).is_some() => width,
                _ => {
                    return Err(format!(
                        "this row has {}, which fits no board",
                        counted(width, "cell")
                    ));
                }
            };
        } else if width != *size {
            return Err(grid::uneven(width, *size));
        }
        if !cells.iter().all(|&code| symbol::fits(code, *size)) {
            return Err(format!("a {size}x{size} board has no letters"));
        }
        self.codes.append(&mut self.row.cells);
        Ok(())
    }

    fn unfinished(&self, size: usize) -> Error {
        self.short_board(self.codes.len() / size.max(1), size)
    }
}
