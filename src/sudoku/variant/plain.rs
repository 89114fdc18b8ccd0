//! Plain grids that the classic reader has no size for, such as 6x6, and grids of 729 pencil marks.

use super::{Cell, Clue, Kind, Variant};
use crate::base::{Block, Diagnostic, json, quoted};

const SIZES: [usize; 4] = [6, 8, 10, 12];

fn is_blank(c: char) -> bool {
    ".0_*?-·xX".contains(c)
}

/// A number, or a letter from A for 10 on. A blank is 0.
pub(super) fn digit(word: &str) -> Option<i64> {
    match Vec::from_iter(word.chars())[..] {
        [] => Some(0),
        [only] if is_blank(only) => Some(0),
        [only] => only.to_digit(36).map(i64::from),
        _ if ["null", "None", "nil"].contains(&word) => Some(0),
        _ => json::whole_number(word).filter(|&it| it >= 0),
    }
}

/// Whether it is empty, a comment, or a rule between boxes.
pub(super) fn is_spacer(line: &str) -> bool {
    let is_stroke =
        |c: char| "-+=|:[],;".contains(c) || ('─'..='╿').contains(&c) || c.is_whitespace();
    let is_row = !line.contains("--")
        && (line.contains("- -") || line.matches([',', ';', '\t']).count() > 2);
    line.trim_start().starts_with('#') || line.chars().all(is_stroke) && !is_row
}

/// The cells of a row: its fields, or its words, or else its characters.
pub(super) fn words(line: &str, is_wanted: impl Fn(usize) -> bool) -> Vec<&str> {
    let is_gap = |c: char| c.is_whitespace() || "|[]\"'".contains(c) || ('─'..='╿').contains(&c);
    let is_whole_row =
        |field: &str| field.contains(['"', '\'']) && field.trim_matches(is_gap).len() > 3;
    if line.contains([',', ';', '\t']) && !line.split([',', ';', '\t']).any(is_whole_row) {
        // In JavaScript's arrays, a last comma adds no hole.
        let row = line
            .rsplit_once('[')
            .map_or(line, |(_, row)| row.split(']').next().unwrap_or(row).trim_end());
        let row = row.strip_suffix(',').filter(|_| line.contains('[')).unwrap_or(row);
        return row.split([',', ';', '\t']).map(|it| it.trim_matches(is_gap)).collect();
    }
    let words = Vec::from_iter(line.split(|c| is_gap(c) || c == ',').filter(|it| !it.is_empty()));
    match is_wanted(words.len()) {
        true => words,
        false => words.into_iter().flat_map(|word| word.split_inclusive(|_| true)).collect(),
    }
}

/// The lines that hold cells, with each row of a vector as one. A title has a word in it.
fn rows(text: &str) -> impl Iterator<Item = &str> {
    let is_word = |word: &str| {
        word.len() > 2
            && word.chars().any(|c| c.is_alphabetic() && !"ABCabcxX".contains(c))
            && digit(word).is_none()
    };
    let lines = text.lines().flat_map(|line| line.split_inclusive(']'));
    lines.filter(move |line| {
        !is_spacer(line)
            && !line
                .rsplit('[')
                .next()
                .unwrap_or(line)
                .split(|c: char| !c.is_alphabetic())
                .any(is_word)
    })
}

fn is_width(width: usize) -> bool {
    SIZES.iter().any(|&size| width == size || width == size * size)
}

/// Each cell has nine places, which hold their own digit or a blank.
fn are_marks(symbols: &[char]) -> bool {
    let fits = |cell: &[char]| {
        cell.iter().zip('1'..).all(|(&it, own)| it == own || is_blank(it))
            && !cell.iter().all(|&it| is_blank(it))
    };
    symbols.len() == 729 && symbols.chunks(9).all(fits)
}

fn symbols(text: &str) -> impl Iterator<Item = (&str, char)> {
    rows(text).flat_map(|line| {
        line.chars().filter(|&c| c.is_alphanumeric() || is_blank(c)).map(move |c| (line, c))
    })
}

fn has_marks(text: &str) -> bool {
    are_marks(&Vec::from_iter(symbols(text).map(|it| it.1).take(729)))
}

/// Whether the text starts as one of these does.
pub(super) fn opens(text: &str) -> bool {
    let widths = Vec::from_iter(rows(text).take(3).map(|line| words(line, is_width).len()));
    match widths[..] {
        [first, ..] if first > 12 && is_width(first) => true,
        [first, second, third] if is_width(first) && [second, third] == [first; 2] => true,
        _ => has_marks(text),
    }
}

pub(super) fn read(block: &Block) -> Result<Vec<(usize, Variant)>, Diagnostic> {
    let breaks = Vec::from_iter(memchr::memchr_iter(b'\n', block.text.as_bytes()));
    let number = |line: &str| {
        block.first_line + breaks.partition_point(|&it| it < block.span(line.as_bytes()).start)
    };
    if has_marks(&block.text) {
        let all = Vec::from_iter(symbols(&block.text));
        let read = |grid: &[(&str, char)]| {
            marked(grid).map(|it| (number(grid[0].0), it)).map_err(|why| block.at(grid[0].0, why))
        };
        return all.chunks(729).map(read).collect();
    }
    let (mut found, mut digits, mut start) = (Vec::new(), Vec::new(), ("", 0));
    for line in rows(&block.text) {
        let cells =
            words(line, |width| if digits.is_empty() { is_width(width) } else { width == start.1 });
        if digits.is_empty() && is_width(cells.len()) {
            start = (line, if cells.len() > 12 { cells.len().isqrt() } else { cells.len() });
        } else if digits.is_empty() || cells.len() != start.1 {
            let wanted =
                if digits.is_empty() { "6, 8, 10 or 12".into() } else { start.1.to_string() };
            return Err(
                block.at(line, format!("expected a row of {wanted} cells, found {}", cells.len()))
            );
        }
        for word in cells {
            let fault = || {
                block.at(
                    word,
                    format!(
                        "expected a number up to {} or a blank, found {}",
                        start.1,
                        quoted(word)
                    ),
                )
            };
            digits.push(digit(word).filter(|&it| it <= start.1 as i64).ok_or_else(fault)?);
        }
        if digits.len() == start.1 * start.1 {
            let variant = Variant::new(start.1).map_err(|why| block.at(line, why))?;
            found.push((number(start.0), variant.with_givens(digits.drain(..))));
        }
    }
    match digits.is_empty() {
        true => Ok(found),
        false => Err(block.at(
            start.0,
            format!("this board has {} of its {} rows", digits.len() / start.1, start.1),
        )),
    }
}

fn marked(grid: &[(&str, char)]) -> Result<Variant, String> {
    let (symbols, mut variant) = (Vec::from_iter(grid.iter().map(|it| it.1)), Variant::new(9)?);
    if !are_marks(&symbols) {
        return Err("expected 729 pencil marks: for each cell, the digits 1 to 9 with a dot for each that is out".into());
    }
    for (at, cell) in symbols.chunks(9).enumerate() {
        let digits = Vec::from_iter((1..).zip(cell).filter(|it| !is_blank(*it.1)).map(|it| it.0));
        if digits.len() < 9 {
            variant.add(Clue::new(
                if digits.len() == 1 { Kind::Given } else { Kind::Marks },
                digits,
                vec![Cell::at(at, 9)],
            ))?;
        }
    }
    variant.finished()
}
