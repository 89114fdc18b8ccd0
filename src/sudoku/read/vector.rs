//! A vector of vectors, as Clojure, JSON or Python write it. Each innermost vector is a row.

use super::row::{self, not_a_cell};
use super::{Reader, grid, symbol};
use crate::base::{Result, counted};
use crate::sudoku::Board;
use crate::sudoku::board::order_of;

/// Progress through the brackets, which may hold several boards.
#[derive(Debug, Default)]
pub(super) struct Nesting {
    depth: usize,
    /// The bytes of the current line that have been read.
    column: usize,
}

impl Nesting {
    pub(super) fn is_open(&self) -> bool {
        self.depth > 0 || self.column > 0
    }

    /// Starts at the line's first bracket, if it opens a vector, perhaps after `board =` or the like.
    pub(super) fn enter(&mut self, line: &str) -> bool {
        let Some((name, rest)) = row::uncommented(line).split_once('[') else { return false };
        let first = rest.split(is_punctuation).find(|word| !word.is_empty());
        let is_named = name.trim_end().ends_with(['=', ':', '(']) || name.contains("(def");
        let is_vector = (name.trim().is_empty() || is_named)
            && (rest.starts_with('[') || first.is_none_or(|word| symbol::of_word(word).is_some()));
        self.column = if is_vector { name.len() } else { 0 };
        is_vector
    }
}

fn is_punctuation(c: char) -> bool {
    c.is_whitespace() || "[](){},;\"'".contains(c)
}

impl Reader {
    /// Reads the next board, or returns false where the brackets close without another.
    pub(super) fn read_vector(&mut self, board: &mut Board) -> Result<bool> {
        self.codes.clear();
        self.row.cells.clear();
        let mut size = 0;
        while self.cursor.has_line()? {
            // Searching for the line's end at each board would be quadratic in a one-line file.
            let rest = self.cursor.text_from(self.nesting.column);
            let first = rest.chars().next().unwrap_or('\n');
            let length = match rest.find(is_punctuation) {
                Some(0) | None => first.len_utf8(),
                Some(length) => length,
            };
            let token = &rest[..length];
            let is_outside = self.nesting.depth == 0 && self.codes.is_empty();
            let fail = |message: String| Err(self.cursor.at(token, message).into());
            self.nesting.column += length;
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
                        return Err(self.short_board(self.codes.len() / size, size));
                    }
                }
                ']' => {
                    self.nesting.depth -= 1;
                    let width = self.row.cells.len();
                    if self.codes.is_empty() {
                        size = match self.row.size_as_board() {
                            Some(small) if self.size == Some(small) => small,
                            Some(small) if self.size.is_none() && self.nesting.depth == 0 => small,
                            _ if order_of(width).is_some() => width,
                            _ => {
                                let cells = counted(width, "cell");
                                return fail(format!("this row has {cells}, which fits no board"));
                            }
                        };
                        self.check_size(size)?;
                    } else if width != size {
                        return fail(grid::uneven(width, size));
                    }
                    if !self.row.cells.iter().all(|&code| symbol::fits(code, size)) {
                        return fail(format!("a {size}x{size} board has no letters"));
                    }
                    self.codes.append(&mut self.row.cells);
                    if self.codes.len() == size * size {
                        super::fill(board, &self.codes);
                        return Ok(true);
                    }
                }
                '"' | '\'' if rest[1..].starts_with(first) => {
                    self.nesting.column += 1;
                    self.row.cells.push(0);
                }
                _ if is_punctuation(first) => {}
                _ if self.nesting.depth == 0 => return fail("expected `[`".into()),
                _ => match symbol::of_word(token) {
                    Some(code) => self.row.cells.push(code),
                    None => return fail(not_a_cell(token).message),
                },
            }
        }
        if self.nesting.depth > 0 {
            return Err(self.cursor.here("the file ends before the closing `]`").into());
        }
        Err(self.short_board(self.codes.len() / size.max(1), size))
    }
}
