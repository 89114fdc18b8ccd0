//! Text between boards: titles, which are skipped, and what only looks like one.

use super::comment::{is_spreadsheet_error, uncommented};
use super::object::names_puzzle;
use super::row::{self, Row};
use super::rule::is_rule;
use super::{Reader, symbol};
use crate::base::{Diagnostic, Result, quoted};

/// The column of a table that holds a board in each row.
#[derive(Clone, Copy, Debug)]
pub(super) struct Column {
    delimiter: char,
    fields: usize,
    index: usize,
}

impl Column {
    pub(super) const BEFORE_SOLUTION: Self = Self { delimiter: ',', fields: 2, index: 0 };

    /// The first field that passes the test, if the line has several.
    fn find(line: &str, test: impl Fn(&str) -> bool) -> Option<Self> {
        [',', ';', '\t', '|'].into_iter().filter(|&it| line.contains(it)).find_map(|delimiter| {
            let index = fields(line, delimiter).position(&test)?;
            Some(Self { delimiter, fields: fields(line, delimiter).count(), index })
        })
    }

    pub(super) fn of_record(line: &str) -> Option<Self> {
        Self::find(line, row::is_packed_board)
    }

    /// `Puzzle,,,` is a title in a sheet, and no header.
    fn of_header(line: &str) -> Option<Self> {
        let is_header =
            |column: &Self| fields(line, column.delimiter).filter(|it| !it.is_empty()).count() > 1;
        Self::find(line, names_puzzle).filter(is_header)
    }

    /// This column's field, if the line is a row of the table with no board in it.
    fn gap(self, line: &str) -> Option<&str> {
        let field = fields(line, self.delimiter).nth(self.index)?;
        let is_cut_short =
            field.len() >= 8 && !field.contains(char::is_alphabetic) && !is_date(field);
        // A title in prose has a space after its comma, and a header may come again.
        let is_prose = self.delimiter == ',' && line.contains(", ");
        let is_word =
            !field.contains(char::is_numeric) && !is_prose && Self::of_header(line).is_none();
        let is_gap = !field.contains(char::is_alphanumeric)
            || is_placeholder(field)
            || is_cut_short
            || is_word;
        let is_gap = is_gap && !row::is_packed_board(field);
        (is_gap && fields(line, self.delimiter).count() == self.fields).then_some(field)
    }
}

fn fields(line: &str, delimiter: char) -> impl Iterator<Item = &str> {
    let mut is_quoted = false;
    let is_end = move |c| {
        is_quoted ^= c == '"';
        c == delimiter && !is_quoted
    };
    line.split(is_end).map(row::unquoted)
}

impl Reader {
    /// Accepts the current line as a title, or else fails, if need be with its `error` as a row.
    pub(super) fn check_title(&mut self, error: Diagnostic) -> Result<()> {
        self.refuse_letters()?;
        let (whole, line) = (self.cursor.line(), uncommented(self.cursor.line()));
        let word = line.trim_matches(row::is_separator);
        if ["none", "unknown", "multiple"].contains(&word) {
            let message = format!(
                "expected a board, found `{word}`, which `sudoku solve` prints in place of a solution"
            );
            return Err(self
                .cursor
                .at(word, message)
                .with_help("delete the line, or start it with `# `")
                .into());
        }
        let alone = Some(row::unquoted(line)).filter(|it| is_placeholder(it));
        self.refuse_gap(alone.or_else(|| self.habits.column?.gap(whole)))?;
        if !is_title(line) {
            return Err(error.into());
        }
        self.habits.column = Column::of_header(line).or(self.habits.column);
        Ok(())
    }

    /// Refuses a row of a table that has a solution, but nothing in the column of the puzzles.
    pub(super) fn refuse_lone_solution(&self) -> Result<()> {
        let is_full = || !self.row.cells.iter().any(|&code| symbol::may_be_blank(code));
        let column = self.habits.column.filter(|_| self.row.size_as_board().is_some() && is_full());
        self.refuse_gap(column.and_then(|column| column.gap(self.cursor.line())))
    }

    fn refuse_gap(&self, field: Option<&str>) -> Result<()> {
        let Some(field) = field else { return Ok(()) };
        let found = if field.is_empty() { "an empty field".into() } else { quoted(field) };
        let message = format!("expected a board, found {found}");
        let help = "fill in the board, or start the line with `# ` to skip it";
        Err(self.cursor.at(field, message).with_help(help).into())
    }

    /// Refuses a 4x4 or 9x9 board in letters, whose lines would pass for titles.
    pub(super) fn refuse_letters(&mut self) -> Result<()> {
        let width = self.row.cells.len();
        if !self.row.has_stray_letter || ![4, 9, 81].contains(&width) {
            return Ok(());
        }
        let size = width.min(9);
        let (mut letters, mut lines, mut lettered, mut next) = (Vec::new(), 0, 0, Row::default());
        let mut passed = 0;
        self.cursor.look_ahead(|line| {
            let line = uncommented(line);
            passed += 1;
            if line.trim().is_empty() || is_rule(line) {
                return passed < 4 * size;
            }
            let is_row = (next.parse(line, false).is_ok() || next.has_stray_letter)
                && next.cells.len() == width;
            let values = next.cells.iter().map(|&code| symbol::standard_value(code, size));
            if !is_row || values.clone().any(|value| (1..10).contains(&value)) {
                return false;
            }
            letters.extend(values.filter(|&value| value > 0));
            (lines, lettered) = (lines + 1, lettered + usize::from(next.has_stray_letter));
            lines * width < size * size
        })?;
        letters.sort_unstable();
        letters.dedup();
        // One row such as `A,B,C,D` labels the columns, and a few words have many different letters.
        let starts_at_a = letters.last().is_some_and(|&last| usize::from(last) < 10 + size);
        let is_whole = lines * width == size * size && letters.len() <= size + 1;
        if lettered > 1 && (starts_at_a || is_whole) || width == 81 && lines == 1 {
            let message = format!(
                "this is a {size}x{size} board in letters, which only larger boards may use"
            );
            let help = format!("write the digits 1 to {size} for its letters");
            return Err(self.cursor.here(message).with_help(help).into());
        }
        Ok(())
    }
}

/// How to mend a line between boards that is neither a row nor a title.
pub(super) fn hint(line: &str) -> Option<&'static str> {
    if !row::holds_board(line) {
        return Some("if this is a title, start the line with `# `");
    }
    let is_grouped = row::words(line).all(|word| word.len() < 13)
        && row::words(line).next()?.contains(is_letter);
    is_grouped.then_some("after a name, write the board without spaces")
}

/// What programs write for a missing value.
fn is_placeholder(text: &str) -> bool {
    ["null", "NULL", "None", "NaN", "nan", "NA", "N/A", "n/a", "undefined"].contains(&text)
        || is_spreadsheet_error(text)
}

/// Whether a line that is not a row is a title or a header, rather than a mistyped row.
pub(super) fn is_title(line: &str) -> bool {
    let letters = line.chars().filter(|&c| is_letter(c)).count();
    let digits = line.chars().filter(char::is_ascii_digit).count();
    let has_word = line.split(|c| !is_letter(c)).any(|word| word.chars().count() >= 3);
    let is_wordy = letters >= digits.max(2) || has_word && digits <= 20;
    let words = || row::words(line);
    let cells = words().filter(|word| word.len() == 1 && !word.contains(is_letter)).count();
    let is_mostly_cells = cells >= 3 && 3 * cells >= 2 * words().count();
    let bare = line.trim_matches(row::is_separator);
    is_date(bare)
        || is_size(bare)
        || is_serial(bare)
        || is_wordy
            && !is_mostly_cells
            && !words().any(row::looks_packed)
            && !row::holds_board(line)
}

fn is_letter(c: char) -> bool {
    c.is_alphabetic() && !matches!(c, 'x' | 'X')
}

/// As in `2024-03-01`, `1/3/2024` or `12/25/26`. With dots or dashes, the last could be a row.
fn is_date(text: &str) -> bool {
    let parts: Vec<&str> = text.split(['-', '/', '.']).take(4).collect();
    let is_slashed = !text.contains(['-', '.']);
    let year = |part: &str| {
        part.parse()
            .is_ok_and(|year: u16| (1900..2100).contains(&year) || is_slashed && part.len() == 2)
    };
    let day =
        |part: &str| part.len() < 3 && part.parse().is_ok_and(|day: u8| (1..32).contains(&day));
    matches!(parts[..], [a, b, c] if day(b) && (year(a) && day(c) || day(a) && year(c)))
}

/// As in `9x9`.
fn is_size(text: &str) -> bool {
    text.split_once(['x', 'X', '×']).is_some_and(|(rows, columns)| {
        rows.trim() == columns.trim() && ["4", "9", "16", "25"].contains(&rows.trim())
    })
}

/// As in `Nr. 1234`, `Q1` or `1.`, but not `Q123`, which could be a row with a slip.
fn is_serial(text: &str) -> bool {
    let rest = text.trim_start_matches(is_letter);
    let letters = text[..text.len() - rest.len()].chars().count();
    let number = rest.trim_start_matches(['.', ' ', ':', '-', '°']);
    let digits = number.strip_suffix('.').unwrap_or(number);
    let is_set_apart = letters >= 2 && number.len() < rest.len() && digits.len() < 13;
    let is_short = text.chars().count() <= 3 && (letters > 0 || number == rest && digits != number);
    (is_set_apart || is_short)
        && !digits.is_empty()
        && digits.bytes().all(|byte| byte.is_ascii_digit())
}

/// Whether the line has only a small number: a count, a board's number, or its order.
pub(super) fn is_lone_number(line: &str) -> bool {
    let number = line.trim().trim_end_matches([')', ':']);
    let number = number.strip_suffix('.').filter(|it| it.len() < 3).unwrap_or(number);
    number.len() <= 3 && number.parse::<usize>().is_ok()
}
