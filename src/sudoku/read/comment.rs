//! Where a comment starts. `#` and `//` also come in names, URLs and a spreadsheet's errors.

use super::record;
use super::row::{self, Row};

const DELIMITERS: [char; 4] = [',', ';', '\t', '|'];

/// The line up to its comment.
pub(super) fn uncommented(line: &str) -> &str {
    let is_remark = ["%", ";; ", "```"].iter().any(|mark| line.trim_start().starts_with(mark));
    &line[..if is_remark || is_statistic(line) { 0 } else { start(line).unwrap_or(line.len()) }]
}

/// As in `c seed: 7`, which `--stats` prints.
fn is_statistic(line: &str) -> bool {
    let pair = line.strip_prefix("c ").and_then(|rest| rest.split_once(": "));
    pair.is_some_and(|(name, value)| {
        name.len() > 2
            && name.bytes().all(|b| b.is_ascii_lowercase() || b"_- ".contains(&b))
            && value.len() <= 20
    })
}

fn start(line: &str) -> Option<usize> {
    let bytes = line.as_bytes();
    let is_mark = |&at: &usize| bytes[at] == b'#' || bytes[at..].starts_with(b"//");
    let mut marks = memchr::memchr2_iter(b'#', b'/', bytes).filter(is_mark).peekable();
    let first = *marks.peek()?;
    if line[..first].trim().is_empty() && !is_first_field(&line[first..]) {
        return Some(first);
    }
    let offsets = || record::boards(line).map(|word| word.as_ptr().addr() - line.as_ptr().addr());
    let (first_board, last_board) = (offsets().next(), offsets().last().unwrap_or(0));
    let last_delimiter = line[..last_board].rfind(DELIMITERS).unwrap_or(0);
    let (mut is_quoted, mut scanned) = (false, 0);
    marks.find(|&at| {
        is_quoted ^= line[scanned..at].matches('"').count() % 2 == 1;
        scanned = at;
        let (before, rest) = line.split_at(at);
        if at >= last_board {
            return !is_spreadsheet_error(rest);
        }
        let after = rest.strip_prefix("//").unwrap_or(&rest[1..]);
        let follows_board = first_board.is_some_and(|board| board < at);
        if is_quoted || !before.ends_with(char::is_whitespace) {
            return false;
        }
        if !after.starts_with(char::is_whitespace) {
            // Not so in `BOARD, #2, BOARD`, where the mark starts a field.
            return follows_board && !before.trim_end_matches(' ').ends_with(DELIMITERS);
        }
        // A mark that stands alone is part of a name only in `Easy # hard,BOARD` or `No # 2: BOARD`.
        let is_name = at < last_delimiter || starts_with_number(after.trim_start());
        follows_board || !is_name || at == first && Row::parse(before).is_ok()
    })
}

/// Whether a line's leading `#` belongs to a value, as in `#2 BOARD`, `#A7,BOARD` or `#N/A`.
fn is_first_field(line: &str) -> bool {
    let Some(rest) = line.strip_prefix('#') else { return false };
    let is_code = rest.split_once(DELIMITERS).is_some_and(|(code, _)| {
        code.len() < 12 && !code.contains(|c: char| c.is_lowercase() || c.is_whitespace())
    });
    is_spreadsheet_error(line) || (is_code || starts_with_number(rest)) && is_before_board(rest)
}

/// Whether a board follows the first word, rather than starting with it.
fn is_before_board(text: &str) -> bool {
    let rest = text.trim_start_matches(|c| !row::is_separator(c));
    let boards = record::boards(rest).count();
    boards > 0 && boards == record::boards(text).count()
}

/// A number too short for a board, as in `2`, `2.` or `2:`.
fn starts_with_number(text: &str) -> bool {
    let digits = text.bytes().take(13).take_while(u8::is_ascii_digit).count();
    let rest = &text[digits..];
    (1..13).contains(&digits)
        && rest.strip_prefix('.').unwrap_or(rest).starts_with(row::is_separator)
}

/// Whether the text starts with a whole field such as `#N/A`, `#VALUE!` or `#NAME?`.
pub(super) fn is_spreadsheet_error(text: &str) -> bool {
    let Some(name) = text.strip_prefix('#') else { return false };
    let rest = name.trim_start_matches(|c: char| c.is_uppercase() || "/0!?¡¿".contains(c));
    let name = &name[..name.len() - rest.len()];
    let rest = rest.trim_start_matches([' ', '"']);
    (["N/A", "NV", "N/D"].contains(&name) || name.len() > 3 && name.ends_with(['!', '?']))
        && (rest.is_empty() || rest.starts_with(DELIMITERS))
}
