//! What is written in one cell.
//!
//! The meaning of `0` and of a letter depends on the rest of the board, so a cell is first read as
//! a code: 0 for a blank, a number for itself, or one of those below.

use crate::sudoku::Board;
use crate::sudoku::board::Alphabet;

/// Stands for any number that is negative or too large to keep.
const OUT_OF_RANGE: u16 = 9999;
const ZERO: u16 = 10_000;
/// The letter A; the others follow it.
const A: u16 = 10_001;
const G: u16 = A + 6;
const X: u16 = A + 23;

/// The code of a one-character cell.
pub(super) fn of_byte(byte: u8) -> Option<u16> {
    match byte.to_ascii_uppercase() {
        b'.' | b'_' | b'*' | b'-' | b'?' => Some(0),
        b'0' => Some(ZERO),
        digit @ b'1'..=b'9' => Some(u16::from(digit - b'0')),
        letter @ b'A'..=b'Y' => Some(A + u16::from(letter - b'A')),
        _ => None,
    }
}

/// The code of a cell that separators set apart.
pub(super) fn of_word(word: &str) -> Option<u16> {
    // A table with gaps is often exported as floating point.
    let whole = word.strip_suffix(".0").or_else(|| word.strip_suffix(".00")).unwrap_or(word);
    let digits = whole.strip_prefix('-').unwrap_or(whole);
    match word.as_bytes() {
        [] | b"-1" | b".." | b"--" | b"__" | b"null" | b"nil" | b"None" => Some(0),
        &[byte] => of_byte(byte),
        _ if digits.is_empty() || !digits.bytes().all(|byte| byte.is_ascii_digit()) => None,
        _ => Some(whole.parse().map_or(OUT_OF_RANGE, |number: u16| number.min(OUT_OF_RANGE))),
    }
}

/// Whether a board of this size can hold the code. Up to 9x9 the only letter is the blank `x`.
pub(super) fn fits(code: u16, size: usize) -> bool {
    code < A || if size <= 9 { code == X } else { size <= 25 }
}

pub(super) fn may_be_blank(code: u16) -> bool {
    matches!(code, 0 | ZERO | X)
}

/// Whether any value is too high for a board of this size.
pub(super) fn exceeds(codes: &[u16], size: usize) -> bool {
    codes.iter().any(|&code| usize::from(standard_value(code, size)) > size)
}

/// Whether a value comes twice, as it would not in one row.
pub(super) fn repeats(codes: &[u16]) -> bool {
    let mut values: Vec<u16> = codes.iter().copied().filter(|&code| !may_be_blank(code)).collect();
    values.sort_unstable();
    values.windows(2).any(|pair| pair[0] == pair[1])
}

/// The value in the standard alphabet, with 0 for a blank.
fn standard_value(code: u16, size: usize) -> u16 {
    match code {
        ZERO => 0,
        X if size <= 9 => 0,
        A.. => code - A + 10,
        number => number,
    }
}

/// Turns a board's codes into values.
pub(super) fn resolve(board: &mut Board) {
    let (size, alphabet) = (board.size(), alphabet_of(board));
    for code in board.cells_mut() {
        *code = match (alphabet, standard_value(*code, size)) {
            (Alphabet::Hexadecimal, value) if *code != 0 => value + 1,
            (Alphabet::Letters, value) => value.saturating_sub(9),
            (_, value) => value,
        };
    }
    board.set_alphabet(alphabet);
}

fn alphabet_of(board: &Board) -> Alphabet {
    let has = |codes: std::ops::Range<u16>| board.cells().iter().any(|code| codes.contains(code));
    if board.size() <= 9 || !has(A..u16::MAX) {
        return Alphabet::Standard;
    }
    if !has(1..ZERO) {
        return Alphabet::Letters;
    }
    // 0 is a value where something else marks the blanks, or where it is too rare to be the blank.
    let zeros = board.cells().iter().filter(|&&code| code == ZERO).count();
    if board.size() == 16 && !has(G..u16::MAX) && zeros > 0 && (has(0..1) || zeros < 24) {
        Alphabet::Hexadecimal
    } else {
        Alphabet::Standard
    }
}

/// Whether the cells count up from 0 or 1.
#[inline]
pub(super) fn is_ruler(codes: &[u16]) -> bool {
    let values = || codes.iter().map(|&code| usize::from(standard_value(code, codes.len())));
    values().eq(1..=codes.len()) || values().eq(0..codes.len())
}

/// Whether a word of an `.sdx` file is a player's entry, or candidates in increasing order.
pub(super) fn is_pencilled(word: &str) -> bool {
    let digits = word.strip_prefix(['u', 'U']).unwrap_or(word).as_bytes();
    !digits.is_empty()
        && digits.iter().all(|digit| matches!(digit, b'1'..=b'9'))
        && digits.is_sorted_by(|a, b| a < b)
}
