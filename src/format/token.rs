//! The nom parsers that the Boolean formats share. Each skips the blanks after what it reads.

use nom::IResult;
use nom::error::{ErrorKind, ParseError};

use crate::base::typography::MINUS_SIGNS;
use crate::base::{Block, Diagnostic, limits, printable, quoted};
use crate::problem::cnf::Var;
use crate::problem::legend::Entry;

/// Where parsing stopped, and what would have been right there.
#[derive(Debug)]
pub(super) struct Fault<'a> {
    pub(super) at: &'a [u8],
    pub(super) expected: &'static str,
}

pub(super) type Parsed<'a, T> = IResult<&'a [u8], T, Fault<'a>>;

impl<'a> ParseError<&'a [u8]> for Fault<'a> {
    fn from_error_kind(at: &'a [u8], _: ErrorKind) -> Self {
        Self { at, expected: "something else" }
    }

    fn append(_: &'a [u8], _: ErrorKind, other: Self) -> Self {
        other
    }
}

/// The message for a parser's failure within `block`.
#[cold]
pub(super) fn explain(block: &Block, failure: nom::Err<Fault<'_>>) -> Diagnostic {
    match failure {
        nom::Err::Error(fault) | nom::Err::Failure(fault) => {
            unexpected(block, fault.at, fault.expected)
        }
        nom::Err::Incomplete(_) => unexpected(block, &block.text.as_bytes()[..0], "more"),
    }
}

#[cold]
pub(super) fn unexpected(block: &Block, at: &[u8], expected: &str) -> Diagnostic {
    let found = match word(at) {
        [] => "the end of the line".to_owned(),
        text => quoted(&String::from_utf8_lossy(text)),
    };
    block.at(word(at), format!("expected {expected}, found {found}"))
}

/// A whole number. One too large for 64 bits has the value `u64::MAX`.
#[derive(Clone, Copy)]
pub(super) struct Number<'a> {
    pub(super) value: u64,
    pub(super) text: &'a [u8],
}

impl Number<'_> {
    pub(super) fn quoted(&self) -> String {
        quoted(&String::from_utf8_lossy(self.text))
    }

    /// The variable with this number, which is not 0.
    #[inline]
    pub(super) fn variable(&self, block: &Block) -> Result<Var, Diagnostic> {
        u32::try_from(self.value).ok().and_then(Var::new).ok_or_else(|| self.past_limit(block))
    }

    #[cold]
    fn past_limit(&self, block: &Block) -> Diagnostic {
        block.at(self.text, limits::too_many("variables", limits::VARIABLES))
    }
}

/// Reads leading digits, eight at a time where it can. Returns their count and value.
#[inline(always)]
fn digits(input: &[u8]) -> (usize, u64) {
    const EACH: u64 = u64::MAX / 255;
    if let Some(&bytes) = input.first_chunk::<8>() {
        let values = u64::from_le_bytes(bytes) ^ (0x30 * EACH);
        let others = (values.wrapping_add(0x76 * EACH) | values) & (0x80 * EACH);
        let count = others.trailing_zeros() as usize / 8;
        if (1..8).contains(&count) {
            let ones = values << (64 - 8 * count);
            let pairs = (ones.wrapping_mul(10 << 8 | 1) >> 8) & 0x00FF_00FF_00FF_00FF;
            let fours = (pairs.wrapping_mul(100 << 16 | 1) >> 16) & 0x0000_FFFF_0000_FFFF;
            return (count, fours.wrapping_mul(10_000 << 32 | 1) >> 32);
        }
    }
    let count = input.iter().take_while(|byte| byte.is_ascii_digit()).count();
    let push =
        |value: u64, digit: &u8| value.saturating_mul(10).saturating_add((digit & 15).into());
    (count, input[..count].iter().fold(0, push))
}

/// A number that ends at a blank, a line break or punctuation, so that `1.5` and `3x` fail.
#[inline(always)]
pub(super) fn number<'a>(expected: &'static str) -> impl Fn(&'a [u8]) -> Parsed<'a, Number<'a>> {
    #[inline(always)]
    move |input| {
        let (count, value) = digits(input);
        let (text, rest) = input.split_at(count);
        match rest {
            [b' ', ..]
            | [b'\n' | b'\t' | b':' | b',' | b';' | b'}' | b']' | b'=' | b'#' | b')' | b'"', ..]
                if count > 0 =>
            {
                Ok((skip_blanks(rest), Number { value, text }))
            }
            _ => Err(nom::Err::Error(Fault { at: input, expected })),
        }
    }
}

/// A number with an optional sign, and whether that sign is not a minus.
#[inline(always)]
pub(super) fn signed<'a>(
    expected: &'static str,
) -> impl Fn(&'a [u8]) -> Parsed<'a, (Number<'a>, bool)> {
    #[inline(always)]
    move |input| {
        let first = input.first().copied().unwrap_or_default();
        let sign = usize::from(first == b'-') + usize::from(first == b'+');
        match number(expected)(&input[sign..]) {
            Ok((rest, Number { value, text })) => {
                Ok((rest, (Number { value, text: &input[..sign + text.len()] }, first != b'-')))
            }
            Err(_) => typeset_negative(input, expected),
        }
    }
}

/// A number after the minus sign of a typeset page.
#[cold]
fn typeset_negative<'a>(input: &'a [u8], expected: &'static str) -> Parsed<'a, (Number<'a>, bool)> {
    let after = |sign: char| input.strip_prefix(sign.encode_utf8(&mut [0; 4]).as_bytes());
    let digits = MINUS_SIGNS.into_iter().find_map(after).unwrap_or(input);
    let (rest, Number { value, text }) =
        number(expected)(digits).map_err(|_| nom::Err::Error(Fault { at: input, expected }))?;
    Ok((rest, (Number { value, text: &input[..input.len() - digits.len() + text.len()] }, false)))
}

#[inline(always)]
pub(super) fn symbol<'a>(byte: u8, expected: &'static str) -> impl Fn(&'a [u8]) -> Parsed<'a, ()> {
    #[inline(always)]
    move |input| match input.split_first() {
        Some((&first, rest)) if first == byte => Ok((skip_blanks(rest), ())),
        _ => Err(nom::Err::Error(Fault { at: input, expected })),
    }
}

/// A whole word, in any letter case.
pub(super) fn keyword<'a>(text: &'static str) -> impl Fn(&'a [u8]) -> Parsed<'a, ()> {
    move |input| {
        let length = input.iter().take_while(|byte| byte.is_ascii_alphanumeric()).count();
        if input[..length].eq_ignore_ascii_case(text.as_bytes()) {
            Ok((skip_blanks(&input[length..]), ()))
        } else {
            Err(nom::Err::Error(Fault { at: input, expected: text }))
        }
    }
}

/// Succeeds, without moving, where only a comment is left on the line.
pub(super) fn line_end(input: &[u8]) -> Parsed<'_, ()> {
    match input {
        [] | [b'\n' | b'#', ..] | [b'c' | b'C', b' ' | b'\t' | b'\n', ..] => Ok((input, ())),
        _ => Err(nom::Err::Error(Fault { at: input, expected: "the end of the line" })),
    }
}

#[inline(always)]
pub(super) fn skip_blanks(mut input: &[u8]) -> &[u8] {
    while let [b' ' | b'\t' | b'\x0C', rest @ ..] = input {
        input = rest;
    }
    input
}

/// Moves to the line break that ends this line.
pub(super) fn skip_line(input: &[u8]) -> &[u8] {
    &input[memchr::memchr(b'\n', input).unwrap_or(input.len())..]
}

/// The text up to the next space.
pub(super) fn word(input: &[u8]) -> &[u8] {
    &input[..input.iter().take_while(|byte| !byte.is_ascii_whitespace()).count()]
}

/// Skips a comment, and keeps it if it is an entry of the legend.
pub(super) fn legend_comment<'a>(input: &'a [u8], legend: &mut Vec<String>) -> &'a [u8] {
    let rest = skip_line(input);
    if input.starts_with(b"c when") || input.starts_with(b"c binary") {
        let text = String::from_utf8_lossy(&input[2..input.len() - rest.len()]);
        if Entry::parse(&text).is_some() {
            legend.push(printable(text.trim_end()).into_owned());
        }
    }
    rest
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::Random;

    #[test]
    fn digits_agree_with_the_standard_library() {
        let mut random = Random::new(1);
        for _ in 0..5000 {
            let value = random.bits() >> random.below(64);
            for tail in ["", " 1 2 3 4 5", ":::::::::", "/////////", "ééééé"] {
                let expected = (value.to_string().len(), value);
                assert_eq!(digits(format!("{value}{tail}").as_bytes()), expected);
            }
        }
        assert_eq!(digits(b"99999999999999999999999 "), (23, u64::MAX));
    }
}
