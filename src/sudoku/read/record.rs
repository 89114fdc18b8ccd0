//! Boards that are written as one word each, among other fields such as a name and a rating.

use super::row::{self, Mistake};
use super::{Reader, symbol};
use crate::base::Result;

impl Reader {
    /// Reads the boards on the current line, which is `line` without its comment, if it has any.
    pub(super) fn read_record(&mut self, line: &str) -> Result<bool> {
        let words = Vec::from_iter(unlinked_words(line));
        if let Some(word) = words.iter().find(|word| is_rounded(word)) {
            let message = "a spreadsheet has rounded this board; format its column as text";
            return Err(self.cursor.at(word, message).into());
        }
        let lengths = words.iter().filter(|word| is_board(word)).map(|word| word.len());
        let Some(length) = lengths.max() else { return Ok(false) };
        let (mut boards, mut solution): (Vec<Vec<u16>>, _) = (Vec::new(), None);
        let (mut follows_puzzle, mut is_solved) = (false, false);
        for word in words {
            let is_next = std::mem::take(&mut follows_puzzle);
            // Further off, it must be nearly whole to be told from an id.
            let is_near = || {
                is_next
                    || length > 16
                        && word.len().abs_diff(length) < 3
                        && boards.first().is_some_and(|it| has_blank(it))
            };
            let is_mistyped = || is_near() && looks_like_board(word) && word.len() > length / 2;
            if !(word.len() == length && is_board(word) || is_mistyped()) {
                continue;
            }
            let next = cells(word);
            if next.is_err() {
                self.refuse_letters(line)?;
            }
            let mut next = next.map_err(|mistake| self.explain(mistake, word))?;
            let Some(puzzle) = boards.first() else {
                (boards, follows_puzzle) = (vec![next], true);
                continue;
            };
            let is_answer = answers(&next, puzzle);
            let is_reversed = !is_answer && boards.len() == 1 && answers(puzzle, &next);
            if word.len() != length {
                let message = format!("the solution has {} cells, not {length}", word.len());
                return Err(self.cursor.at(word, message).into());
            } else if is_solved || is_answer && boards.len() > 1 {
                let message = "expected only puzzles on a line, or one with its solution";
                return Err(self.cursor.at(word, message).into());
            } else if is_reversed {
                std::mem::swap(&mut boards[0], &mut next);
            }
            is_solved = is_answer || is_reversed;
            // After a count, as in `puzzle:count:solution`, a solution is only a comment.
            let follows_count =
                !is_next && line[..word.as_ptr().addr() - line.as_ptr().addr()].ends_with(':');
            match is_solved {
                true => solution = (!follows_count).then_some(next),
                false => boards.push(next),
            }
        }
        boards.iter().try_for_each(|board| self.push_line(board, solution.as_deref()))?;
        self.cursor.advance();
        Ok(true)
    }
}

fn cells(word: &str) -> Result<Vec<u16>, Mistake<'_>> {
    let cells = row::symbols(word)?;
    let stray = cells.iter().position(|&code| !symbol::fits(code, word.len().isqrt()));
    stray.map_or(Ok(cells), |at| Err(Mistake::NotACell(&word[at..=at])))
}

pub(super) fn has_blank(codes: &[u16]) -> bool {
    codes.iter().any(|&code| symbol::may_be_blank(code))
}

/// Whether a board is meant as a puzzle's solution, right or wrong, rather than as another puzzle.
fn answers(board: &[u16], puzzle: &[u16]) -> bool {
    let blanks = |codes: &[u16]| codes.iter().filter(|&&code| symbol::may_be_blank(code)).count();
    let clues = || puzzle.iter().zip(board).filter(|&(&clue, _)| !symbol::may_be_blank(clue));
    let changed = || clues().filter(|(clue, value)| clue != value).count();
    match blanks(board) {
        0 => true,
        left => {
            left <= board.len() / 4 && left < blanks(puzzle) && 4 * changed() <= clues().count()
        }
    }
}

/// The words that are no part of a URL.
fn unlinked_words(line: &str) -> impl Iterator<Item = &str> {
    let pieces = line.split(|c: char| c.is_whitespace() || matches!(c, ',' | ';' | '"' | '|'));
    pieces.filter(|piece| !piece.contains("://")).flat_map(row::words)
}

/// Whether a word is a whole board. One of 16 letters, such as `minutes_to_solve`, is a name.
pub(super) fn is_board(word: &str) -> bool {
    match word.len() {
        16 => is_numeric(word),
        81 | 256 | 625 => word.bytes().all(|byte| symbol::of_byte(byte).is_some()),
        _ => false,
    }
}

fn is_numeric(word: &str) -> bool {
    word.bytes().all(|byte| symbol::of_byte(byte).is_some_and(|code| symbol::fits(code, 9)))
}

/// Whether a word is nearer to a mistyped board than to a name or a date.
pub(super) fn looks_like_board(word: &str) -> bool {
    let count = |cells: &[u8]| word.bytes().filter(|byte| cells.contains(byte)).count();
    count(b"0123456789.?") >= 13 || word.len() == 16 && count(b"01234.?-_*") >= 14
}

/// The words that are a board, right or mistyped, or the end of one that is written in groups.
pub(super) fn boards(line: &str) -> impl Iterator<Item = &str> {
    let mut groups = 0;
    unlinked_words(line).filter(move |word| {
        groups = if [4, 9].contains(&word.len()) && is_numeric(word) { groups + 1 } else { 0 };
        groups >= 4 || looks_like_board(word) || is_board(word)
    })
}

/// Whether a word is a long row of digits in scientific notation, as in `5.3007E+80`.
fn is_rounded(word: &str) -> bool {
    let exponent = word.as_bytes().last_chunk::<4>();
    matches!(exponent, Some([b'E' | b'e', b'+', b'1'..=b'9', b'0'..=b'9']))
        && word.parse::<f64>().is_ok()
}
