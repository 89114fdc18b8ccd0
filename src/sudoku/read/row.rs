//! The cells on one line of text, which are a row of a grid or a whole board.

use super::symbol;
use crate::base::{counted, limits, quoted};
use crate::sudoku::board::order_of;

/// The codes of a line's cells.
#[derive(Debug, Default)]
pub(super) struct Row {
    pub(super) cells: Vec<u16>,
    /// The second column of a `puzzle,solution` line, or nothing.
    pub(super) solution: Vec<u16>,
    /// The further puzzles on the line, one after another.
    pub(super) others: Vec<u16>,
    /// Whether the cells have nothing between them.
    pub(super) is_packed: bool,
    /// Set if the line has one field too many, and the last was dropped for being empty.
    pub(super) spare: Option<Spare>,
    /// Whether the only mistake is a letter that a board of this size lacks.
    pub(super) has_stray_letter: bool,
}

/// Which field of a line could be the one too many.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Spare {
    Last,
    FirstOrLast,
}

/// Why a line is not a row.
#[derive(Debug)]
pub(super) struct Mistake<'a> {
    pub(super) piece: &'a str,
    pub(super) message: String,
}

/// What C, Java and Python put around a row.
pub(super) const BRACKETS: [char; 4] = ['{', '}', '(', ')'];

type Parsed<'a> = Result<(), Mistake<'a>>;

impl Row {
    /// Reads the cells, however many there are. With `has_candidates`, only single digits are clues.
    pub(super) fn parse<'a>(&mut self, line: &'a str, has_candidates: bool) -> Parsed<'a> {
        self.cells.clear();
        self.solution.clear();
        self.others.clear();
        (self.is_packed, self.spare, self.has_stray_letter) = (false, None, false);
        let words = || words(line);
        let (count, longest) =
            words().fold((0, 0), |(count, longest), word| (count + 1, word.len().max(longest)));
        if count > limits::BOARD_SIZE.pow(2) || longest > 1 << 16 {
            let message = limits::too_many("rows in a board", limits::BOARD_SIZE as u64);
            return Err(Mistake { piece: line, message });
        }
        if let Some(piece) = words().find(|word| is_rounded(word)) {
            let message = "a spreadsheet has rounded this board; format its column as text".into();
            return Err(Mistake { piece, message });
        }
        // As in `123|456|789`, or a whole board as `1.3. .4.1 2.4. .3.2`.
        let is_grouped = (count == longest || count == longest.pow(3))
            && longest > 1
            && words().all(|word| word.len() == longest);
        if has_candidates {
            return words().try_for_each(|word| {
                let is_entry = word.len() > 1 && is_pencilled(word);
                self.push_word(if is_entry { &word[..0] } else { word })
            });
        }
        let is_table = self.parse_table(line);
        let has_empty_fields = is_table && self.cells.len() > count;
        if !has_empty_fields && (is_grouped || count == 1 && longest > 2) {
            self.cells.clear();
            self.is_packed = true;
            words().try_for_each(|word| push_symbols(word, &mut self.cells))?;
        } else if longest >= 16 && unlinked_words(line).any(is_packed_board) {
            self.cells.clear();
            self.parse_record(line)?;
        } else if !is_table {
            self.cells.clear();
            words().try_for_each(|word| self.push_word(word))?;
            // Dropping the empty fields would move the other cells.
            if line.trim_matches([',', ';', ' ']).contains(",,") {
                let cells = counted(line.split(',').count(), "cell");
                let message = format!("this line has {cells}, which fits no board");
                return Err(Mistake { piece: line, message });
            }
        }
        self.check_letters(line)
    }

    /// The size of the board, if the cells are enough for a whole one.
    pub(super) fn size_as_board(&self) -> Option<usize> {
        let size = self.cells.len().isqrt();
        (size * size == self.cells.len() && order_of(size).is_some()).then_some(size)
    }

    pub(super) fn can_be_grid_row(&self) -> bool {
        let width = self.cells.len();
        order_of(width).is_some()
            && self.solution.is_empty()
            && self.others.is_empty()
            && !(self.is_packed && width > 25)
    }

    pub(super) fn has_a_shape(&self) -> bool {
        self.can_be_grid_row() || self.size_as_board().is_some()
    }

    fn push_word<'a>(&mut self, word: &'a str) -> Parsed<'a> {
        self.cells.push(symbol::of_word(word).ok_or_else(|| not_a_cell(word))?);
        Ok(())
    }

    /// Packed boards among other fields, such as a name and a rating.
    fn parse_record<'a>(&mut self, line: &'a str) -> Parsed<'a> {
        let boards = unlinked_words(line).filter(|word| is_packed_board(word));
        let length = boards.map(str::len).max().unwrap_or(0);
        let (mut follows_puzzle, mut is_solved, mut next) = (false, false, Vec::new());
        for word in unlinked_words(line) {
            let is_next = std::mem::take(&mut follows_puzzle);
            if word.len() != length || !is_packed_board(word) {
                if is_next && looks_packed(word) && word.len() > length / 2 {
                    push_symbols(word, &mut self.solution)?;
                    let message = format!("the solution has {} cells, not {length}", word.len());
                    return Err(Mistake { piece: word, message });
                }
                continue;
            }
            next.clear();
            push_symbols(word, &mut next)?;
            if self.cells.is_empty() {
                self.cells.append(&mut next);
                follows_puzzle = true;
                continue;
            }
            let is_answer = answers(&next, &self.cells);
            let is_reversed = !is_answer && is_next && answers(&self.cells, &next);
            if is_solved || is_answer && !self.others.is_empty() {
                let message = "expected only puzzles on a line, or one with its solution".into();
                return Err(Mistake { piece: word, message });
            }
            is_solved = is_answer || is_reversed;
            if is_reversed {
                std::mem::swap(&mut self.cells, &mut next);
            }
            // After a count, as in `puzzle:count:solution`, a solution is only a comment.
            match (is_solved, is_next) {
                (true, true) => self.solution.append(&mut next),
                (true, false) => {}
                (false, _) => self.others.append(&mut next),
            }
        }
        self.is_packed = true;
        Ok(())
    }

    /// Fields with one delimiter between them, where an empty field is a blank.
    fn parse_table(&mut self, line: &str) -> bool {
        let delimiters: [fn(char) -> bool; 4] = [|c| c == ',', |c| c == ';', |c| c == '\t', is_bar];
        delimiters.into_iter().any(|is_delimiter| {
            let framed = line.trim().strip_prefix(is_bar).and_then(|l| l.strip_suffix(is_bar));
            self.cells.clear();
            let (mut first, mut last) = (None, "");
            for field in framed.unwrap_or(line).split(is_delimiter) {
                last = unquoted(field);
                first.get_or_insert(last);
                let Some(code) = symbol::of_word(last) else { return false };
                self.cells.push(code);
            }
            if last.is_empty() && !self.has_a_shape() {
                self.cells.pop(); // Some programs end each field with the delimiter.
                let spare = if first == Some("") { Spare::FirstOrLast } else { Spare::Last };
                self.spare = self.has_a_shape().then_some(spare);
            }
            self.has_a_shape()
        })
    }

    fn check_letters<'a>(&mut self, line: &'a str) -> Parsed<'a> {
        let size = match self.size_as_board() {
            Some(size) if size > 4 => size,
            _ => self.cells.len(),
        };
        let fits = |&code: &u16| symbol::fits(code, size);
        if self.cells.iter().chain(&self.solution).chain(&self.others).all(fits) {
            return Ok(());
        }
        self.has_stray_letter = true;
        let is_stray = |byte| symbol::of_byte(byte).is_some_and(|code| !fits(&code));
        let start = line.bytes().position(is_stray).unwrap_or(0);
        Err(not_a_cell(&line[start..=start]))
    }
}

fn push_symbols<'a>(word: &'a str, cells: &mut Vec<u16>) -> Parsed<'a> {
    for (start, c) in word.char_indices() {
        let code = u8::try_from(c).ok().and_then(symbol::of_byte);
        cells.push(code.ok_or_else(|| not_a_cell(&word[start..start + c.len_utf8()]))?);
    }
    Ok(())
}

pub(super) fn not_a_cell(piece: &str) -> Mistake<'_> {
    let message = format!("expected a number or a blank such as `.`, found {}", quoted(piece));
    Mistake { piece, message }
}

pub(super) fn words(line: &str) -> impl Iterator<Item = &str> {
    line.split(is_separator).filter(|word| !word.is_empty())
}

/// The words that are no part of a URL.
fn unlinked_words(line: &str) -> impl Iterator<Item = &str> {
    let pieces = line.split(|c: char| c.is_whitespace() || matches!(c, ',' | ';' | '"' | '|'));
    pieces.filter(|piece| !piece.contains("://")).flat_map(words)
}

/// Where a whole board stands among other text, be it right, mistyped or written in groups.
pub(super) fn board_offsets(line: &str) -> impl Iterator<Item = usize> {
    let is_numeric = |word: &str| {
        word.bytes().all(|byte| symbol::of_byte(byte).is_some_and(|code| symbol::fits(code, 9)))
    };
    let mut groups = 0;
    let boards = unlinked_words(line).filter(move |word| {
        groups = if [4, 9].contains(&word.len()) && is_numeric(word) { groups + 1 } else { 0 };
        groups >= 4
            || looks_packed(word)
            || is_packed_board(word) && (word.len() > 16 || is_numeric(word))
    });
    boards.map(move |word| word.as_ptr().addr() - line.as_ptr().addr())
}

pub(super) fn holds_board(line: &str) -> bool {
    board_offsets(line).next().is_some()
}

pub(super) fn unquoted(field: &str) -> &str {
    field.trim().trim_matches(['"', '\'']).trim()
}

/// Whether a word is a long row of digits in scientific notation, as in `5.3007E+80`.
fn is_rounded(word: &str) -> bool {
    let exponent = word.as_bytes().last_chunk::<4>();
    matches!(exponent, Some([b'E' | b'e', b'+', b'1'..=b'9', b'0'..=b'9']))
        && word.parse::<f64>().is_ok()
}

/// Whether a board is meant as a puzzle's solution, right or wrong, rather than as another puzzle.
fn answers(board: &[u16], puzzle: &[u16]) -> bool {
    let clues = || puzzle.iter().zip(board).filter(|&(&clue, _)| !symbol::may_be_blank(clue));
    let changed = clues().filter(|(clue, value)| clue != value).count();
    match blanks(board) {
        0 => true,
        left => left <= board.len() / 4 && left < blanks(puzzle) && 4 * changed <= clues().count(),
    }
}

fn blanks(codes: &[u16]) -> usize {
    codes.iter().filter(|&&code| symbol::may_be_blank(code)).count()
}

pub(super) fn is_bar(c: char) -> bool {
    matches!(c, '|' | '!' | '¦' | '│' | '┃' | '║' | '┆' | '┊' | '╎')
}

pub(super) fn is_separator(c: char) -> bool {
    c.is_whitespace()
        || matches!(c, ',' | ';' | ':' | '"' | '\'' | '/')
        || is_bar(c)
        || BRACKETS.contains(&c)
}

pub(super) fn is_packed_board(word: &str) -> bool {
    [16, 81, 256, 625].contains(&word.len()) && word.bytes().all(|b| symbol::of_byte(b).is_some())
}

/// Whether a word is nearer to a mistyped board than to a name or a date.
pub(super) fn looks_packed(word: &str) -> bool {
    let cells = word.bytes().filter(|byte| matches!(byte, b'0'..=b'9' | b'.' | b'?')).count();
    word.len() >= 64 && !word.contains("://") && 4 * cells > word.len() || cells >= 13
}

/// Whether a word of an `.sdx` file is a player's entry, or candidates in increasing order.
pub(super) fn is_pencilled(word: &str) -> bool {
    let digits = word.strip_prefix(['u', 'U']).unwrap_or(word).as_bytes();
    !digits.is_empty()
        && digits.iter().all(|digit| matches!(digit, b'1'..=b'9'))
        && digits.is_sorted_by(|a, b| a < b)
}

/// Whether the line is a row of a spreadsheet with nothing in it.
pub(super) fn is_vacant(line: &str) -> bool {
    line.chars().all(|c| c.is_whitespace() || matches!(c, ',' | ';' | '"'))
}
