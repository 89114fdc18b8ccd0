//! Lines without a board. A title is skipped, and anything else is an error.

use super::comment::is_spreadsheet_error;
use super::object::names_puzzle;
use super::row::{self, Mistake, Row};
use super::{Reader, label, record};
use crate::base::{Diagnostic, Result, limits, quoted, sheet};

/// What programs write for a missing board. `sudoku solve` prints the first three.
const PLACEHOLDERS: &str = "none unknown multiple null NULL None NaN nan NA N/A n/a undefined";

impl Reader {
    /// Refuses the current line, which is `line` without its comment, unless it is a title.
    /// Returns whether it could be a board that is cut short all the same.
    pub(super) fn check_title(&mut self, line: &str, mistake: Mistake) -> Result<bool> {
        self.refuse_letters(line)?;
        let (bare, place) = (line.trim_matches(row::is_separator), self.cursor.place());
        let header = column(line, names_puzzle);
        let field = self.board_field(place.text()).filter(|_| header.is_none());
        // A sentence has a space after its comma, and a date or `Page 2` may head or end a table.
        let is_gap = |field: &String| match field.contains(char::is_alphabetic) {
            true => {
                is_placeholder(field) || !field.contains(char::is_numeric) && !line.contains(", ")
            }
            false => !is_date(field),
        };
        if let Some(gap) = field.as_ref().filter(|it| is_gap(it)) {
            return Err(self.missing(gap).into());
        } else if is_placeholder(bare) {
            return Err(self.missing(bare).into());
        } else if !is_title(line) {
            return Err(self.not_a_title(line, mistake).into());
        } else if header.is_some() {
            line.clone_into(&mut self.table);
        } else if field.is_some() && record::boards(&self.table).next().is_none() {
            // What seemed a header was only another title.
            self.table.clear();
        } else if label::labels_columns(line) {
            self.habits.margin = column(line, |it| !it.is_empty()).map(|column| column.index);
        }
        let is_cells = |word: &str| word.bytes().all(|byte| b"0123456789.".contains(&byte));
        Ok(field.is_some_and(|it| !is_date(&it))
            || column(line, |it| !it.is_empty() && is_cells(it)).is_some()
            || row::words(line).any(|word| word.len() >= 5 && is_cells(word) && !is_date(word)))
    }

    /// What a row of the table has in the column of the boards, if that is no board.
    pub(super) fn board_field(&self, line: &str) -> Option<String> {
        let is_puzzle =
            |field: &str| record::is_board(field) && field.contains(['.', '0', '_', '*', '-', '?']);
        let tests: [fn(&str) -> bool; 3] = [is_puzzle, record::is_board, names_puzzle];
        let column = tests.into_iter().find_map(|test| column(&self.table, test))?;
        let fields = sheet::cells(line, column.delimiter);
        let field =
            row::unquoted(fields.get(column.index).filter(|_| fields.len() == column.fields)?);
        record::boards(field).all(|word| !record::is_board(word)).then(|| field.into())
    }

    /// The error for what the current line has in place of a board.
    pub(super) fn missing(&self, field: &str) -> Diagnostic {
        let line = self.cursor.line();
        let start = line.rfind(field).filter(|_| !line.starts_with([',', ';', '\t'])).unwrap_or(0);
        let found = if field.is_empty() { "an empty field".into() } else { quoted(field) };
        let piece = line.get(start..start + field.len()).unwrap_or(line);
        (self.cursor.at(piece, format!("expected a board, found {found}")))
            .with_help("fill in the board, or start the line with `# ` to skip it")
    }

    fn not_a_title(&self, line: &str, mistake: Mistake) -> Diagnostic {
        let hint = match record::boards(line).next() {
            None => "if this is a title, start the line with `# `",
            Some(_) if row::words(line).count() == 1 => return self.explain(mistake, line),
            Some(group) if group.len() <= 9 && line.trim_start().starts_with(is_letter) => {
                "after a name, write the board without spaces"
            }
            Some(word) => {
                return match Row::parse(word) {
                    Err(Mistake::NotACell(piece)) => self.explain(Mistake::NotACell(piece), word),
                    Err(mistake) => self.cursor.at(word, mistake.message("board")),
                    Ok(_) => self.explain(mistake, line),
                };
            }
        };
        let error = self.explain(mistake, line);
        let help = error.help().map_or(hint.into(), |help| format!("{help}; {hint}"));
        error.with_help(help)
    }

    /// The error for `text`, a part of the current line that is not a row.
    pub(super) fn explain(&self, mistake: Mistake, text: &str) -> Diagnostic {
        let piece = if let Mistake::NotACell(piece) = mistake { piece } else { text };
        let error = self.cursor.at(piece, mistake.message("line"));
        match mistake {
            Mistake::Cells(0..=limits::BOARD_SIZE) => error.with_help(
                "a row has 4, 9, 16, 25, … cells, and a board on one line 16, 81, 256, …",
            ),
            Mistake::Cells(_) => {
                error.with_help(limits::too_many("cells for a row", limits::BOARD_SIZE as u64))
            }
            _ => error,
        }
    }

    /// Refuses a 4x4 or 9x9 board in letters, whose lines would pass for titles.
    pub(super) fn refuse_letters(&mut self, first: &str) -> Result<()> {
        let cells = |line: &str| String::from_iter(row::words(line)).to_ascii_uppercase();
        let width = cells(first).len();
        let (size, mut all) = (width.min(9), String::new());
        if ![4, 9, 81].contains(&width) {
            return Ok(());
        }
        self.cursor.look_ahead(|line| {
            let row = if row::is_spacer(line) { String::new() } else { cells(line) };
            all += &row;
            row.is_empty() || row.len() == width && all.len() < size * size
        })?;
        let letters = ('A'..='Z').filter(|&letter| all.contains(letter)).count();
        let is_lettered = all.chars().all(|c| c.is_ascii_alphabetic() || ".0_*-?".contains(c));
        if is_lettered && all.len() == size * size && (2..=size + 1).contains(&letters) {
            let message = format!(
                "this is a {size}x{size} board in letters, which only larger boards may use"
            );
            let help = format!("write the digits 1 to {size} for its letters");
            return Err(self.cursor.here(message).with_help(help).into());
        }
        Ok(())
    }
}

struct Column {
    delimiter: u8,
    fields: usize,
    index: usize,
}

/// The first field that passes the test, if the line has several that are not empty.
fn column(line: &str, test: impl Fn(&str) -> bool) -> Option<Column> {
    let mut delimiters = sheet::DELIMITERS.into_iter().rev();
    delimiters.find_map(|delimiter| {
        let fields = line.contains(delimiter as char).then(|| sheet::cells(line, delimiter))?;
        let texts = || fields.iter().map(row::unquoted);
        texts().filter(|text| !text.is_empty()).nth(1)?;
        Some(Column { delimiter, fields: fields.len(), index: texts().position(&test)? })
    })
}

fn is_placeholder(text: &str) -> bool {
    PLACEHOLDERS.split(' ').any(|word| word == text) || is_spreadsheet_error(text)
}

/// Whether a line is words, a date or a short label, rather than a mistyped row or board.
pub(super) fn is_title(line: &str) -> bool {
    let letters = line.chars().filter(|&c| is_letter(c)).count();
    let digits = line.chars().filter(char::is_ascii_digit).count();
    let has_word = line.split(|c| !is_letter(c)).any(|word| word.chars().count() >= 2);
    let cells =
        row::words(line).filter(|word| word.len() == 1 && !word.contains(is_letter)).count();
    let is_mostly_cells = cells >= 3 && 3 * cells >= 2 * row::words(line).count();
    let bare = line.trim_matches(row::is_separator);
    let is_label = bare.chars().count() <= 3
        && (letters > 0 || bare.trim_end_matches('.').parse::<u16>().is_ok());
    let is_size = bare.split_once(['x', 'X', '×']).is_some_and(|(rows, columns)| {
        rows.trim() == columns.trim() && ["4", "9", "16", "25"].contains(&rows.trim())
    });
    let is_wordy = letters >= digits.max(2) || has_word && digits <= 20;
    is_label
        || is_size
        || is_date(bare)
        || is_wordy && !is_mostly_cells && record::boards(line).next().is_none()
}

/// Whether a line that parses as the row of a 16x16 or 25x25 board is a word of that length.
pub(super) fn is_word(line: &str, row: &Row) -> bool {
    let is_unlike_row = || match line.contains(char::is_lowercase) {
        true => super::symbol::repeats(&row.cells),
        false => super::symbol::exceeds(&row.cells, row.width() + 9),
    };
    row.is_packed
        && (16..=25).contains(&row.width())
        && !line.contains(['.', '0'])
        && is_title(line)
        && is_unlike_row()
}

fn is_letter(c: char) -> bool {
    c.is_alphabetic() && !matches!(c, 'x' | 'X')
}

/// As in `2024-03-01`, `1/3/2024` or `12/25/26`. With dots or dashes, the last could be a row.
fn is_date(text: &str) -> bool {
    let lengths = Vec::from_iter(text.split(['-', '/', '.']).take(4).map(str::len));
    text.bytes().all(|byte| b"0123456789-/.".contains(&byte))
        && (matches!(lengths[..], [4, 1..=2, 1..=2] | [1..=2, 1..=2, 4])
            && (text.contains("20") || text.contains("19"))
            || matches!(lengths[..], [1..=2, 1..=2, 2]) && !text.contains(['-', '.']))
}
