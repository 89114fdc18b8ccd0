//! A vector of vectors, as Clojure, JSON or Python write it. Each innermost vector, or each
//! string of cells, is a row.

use std::collections::VecDeque;

use super::row::{self, Mistake, Row};
use super::{Entry, grid, symbol};
use crate::sudoku::board::order_of;

/// Progress through the brackets, which may hold several boards.
#[derive(Debug, Default)]
pub(super) struct Vector {
    /// The size that every board must have.
    wanted: Option<usize>,
    depth: usize,
    row: Vec<u16>,
    /// The cells so far of the board being read, its size and its first line.
    codes: Vec<u16>,
    size: usize,
    start: usize,
    /// Whether a `[`, or a comma within a row, came last.
    awaits_cell: bool,
}

/// Where a vector opens on the line, perhaps after `board =` or the like.
pub(super) fn opening(line: &str) -> Option<usize> {
    let (name, rest) = line.split_once('[')?;
    let first = rest.split(is_punctuation).find(|word| !word.is_empty());
    let is_named = name.trim_end().ends_with(['=', ':', '(']) || name.contains("(def");
    let has_cells = rest.trim_start().starts_with(['[', '"', '\''])
        || first.is_none_or(|word| cell(word).is_ok() || word.starts_with('<') || word == "empty");
    ((name.trim().is_empty() || is_named) && has_cells).then_some(name.len())
}

impl Vector {
    pub(super) fn new(wanted: Option<usize>) -> Self {
        Self { wanted, ..Self::default() }
    }

    /// What is missing, if the text ends here.
    pub(super) fn unfinished(&self) -> Option<String> {
        (self.depth > 0)
            .then(|| "the file ends before the closing `]`".into())
            .or_else(|| self.short())
    }

    pub(super) fn is_open(&self) -> bool {
        self.depth > 0 || !self.codes.is_empty()
    }

    fn short(&self) -> Option<String> {
        let rows = self.codes.len() / self.size.max(1);
        (rows > 0).then(|| grid::short(self.start, rows, self.size))
    }

    /// Queues the boards that end on a line. An error comes with the piece of it that is at fault.
    pub(super) fn read<'a>(
        &mut self,
        mut rest: &'a str,
        line: usize,
        queue: &mut VecDeque<Entry>,
    ) -> Result<(), (&'a str, String)> {
        loop {
            rest = rest.trim_start_matches(' ');
            let Some(first) = rest.chars().next() else { break };
            if first == '#' || rest.starts_with(";;") || rest.starts_with("//") {
                break;
            }
            if let Some((count, after)) = holes(rest) {
                self.row.extend(std::iter::repeat_n(0, count));
                (rest, self.awaits_cell) = (after, false);
                continue;
            }
            let length = quoted_length(rest).or_else(|| rest.find(is_punctuation));
            let (token, after) = rest.split_at(length.unwrap_or(rest.len()).max(first.len_utf8()));
            if self.codes.is_empty() && self.row.is_empty() {
                self.start = line;
            }
            self.take(token).map_err(|message| (token, message))?;
            if !self.codes.is_empty() && self.codes.len() == self.size * self.size {
                queue.push_back(Entry::new(self.start, &std::mem::take(&mut self.codes), None));
            }
            rest = after;
        }
        Ok(())
    }

    fn take(&mut self, token: &str) -> Result<(), String> {
        let is_string = token.len() > 1 && token.starts_with(['"', '\'']);
        let text = if is_string { row::unquoted(token) } else { token };
        let was_awaited = self.awaits_cell;
        self.awaits_cell = token == "[" || token == "," && (was_awaited || !self.row.is_empty());
        match token {
            // JavaScript leaves a hole for a blank.
            "," if was_awaited => self.row.push(0),
            "[" if !self.row.is_empty() => return Err("expected `]`".into()),
            "[" => self.depth += 1,
            "]" if self.depth == 0 => return Err("this `]` closes nothing".into()),
            "]" => {
                self.depth -= 1;
                return match self.row.is_empty() {
                    true => self.short().map_or(Ok(()), Err),
                    false => self.end_row(false),
                };
            }
            _ if !is_string && token.starts_with(is_punctuation) => {}
            _ if is_string
                && self.row.is_empty()
                && text.len() > 3
                && !["null", "None"].contains(&text) =>
            {
                let text = text.replace("\\n", " ");
                let row = Row::parse(&text).map_err(|mistake| mistake.message("row"))?;
                self.row = row.cropped(0).unwrap_or(&row.cells).into();
                return self.end_row(true);
            }
            _ if self.depth == 0 => return Err("expected `[`".into()),
            _ => self.row.push(cell(text).map_err(|mistake| mistake.message("row"))?),
        }
        Ok(())
    }

    /// Adds the row to the board, whose size the first row sets.
    fn end_row(&mut self, is_string: bool) -> Result<(), String> {
        let (cells, width) = (&self.row, self.row.len());
        if self.codes.is_empty() {
            let is_whole = |small| {
                let is_small = || !symbol::exceeds(cells, small) && symbol::repeats(cells);
                self.depth == 0
                    || is_string && width > 25
                    || (is_string || width > 16) && is_small()
            };
            self.size = match row::board_size(width) {
                Some(small) if self.wanted.map_or_else(|| is_whole(small), |it| it == small) => {
                    small
                }
                _ if order_of(width).is_some() => width,
                _ => return Err(Mistake::Cells(width).message("row")),
            };
        } else if width != self.size {
            return Err(grid::uneven(width, self.size));
        }
        super::check_cells(cells, self.size, self.wanted)?;
        self.codes.append(&mut self.row);
        Ok(())
    }
}

/// Holes as a JavaScript console shows them: `<2 empty items>`, `empty × 2` or `empty`.
fn holes(text: &str) -> Option<(usize, &str)> {
    let end = text.starts_with(['<', 'e']).then(|| text.find([',', ']']).unwrap_or(text.len()))?;
    let count = match Vec::from_iter(text[..end].split_whitespace())[..] {
        ["empty"] => "1",
        ["empty", "×", count] => count,
        [count, "empty", "item>" | "items>" | "slot>" | "slots>"] => count.strip_prefix('<')?,
        _ => return None,
    };
    Some((count.parse::<u16>().ok()?.into(), &text[end..]))
}

fn is_punctuation(c: char) -> bool {
    matches!(c, '[' | ']' | '(' | ')' | '{' | '}' | ',' | ';' | '"' | '\'') || c.is_whitespace()
}

/// The length of the string that the text starts with. Clojure quotes a list with one mark.
fn quoted_length(text: &str) -> Option<usize> {
    let quote = text.chars().next().filter(|c| matches!(c, '"' | '\''))?;
    Some(&text[1..]).filter(|it| !it.starts_with(['[', '(']))?.find(quote).map(|end| end + 2)
}

/// NumPy writes `5.` for a float.
fn cell(word: &str) -> Result<u16, Mistake<'_>> {
    let code = symbol::of_word(word).or_else(|| symbol::of_word(word.strip_suffix('.')?));
    code.ok_or(Mistake::NotACell(word))
}
