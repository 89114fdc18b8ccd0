//! How a variable and a value are spelled, in every form of assignment.

use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::tag;
use nom::character::complete::one_of;
use nom::combinator::{opt, value};

use crate::base::quoted;
use crate::format::token::{Number, Parsed, keyword, number};

pub(super) const TRUTH: &str = "0, 1, `true` or `false`";

/// `3`, `-3`, `!3` or `x3`: the number, and whether it is not negated.
pub(super) fn literal(input: &[u8]) -> Parsed<'_, (Number<'_>, bool)> {
    let negation = alt((value(false, one_of("-!~")), value(false, tag("¬"))));
    let sign = opt(alt((negation, value(true, tag("+")))));
    (sign, opt(one_of("xX")), number("a literal such as `-3`, or a pair such as `x3 = 0`"))
        .map(|(sign, _, number)| (number, sign.unwrap_or(true)))
        .parse(input)
}

pub(super) fn truth(input: &[u8]) -> Parsed<'_, bool> {
    alt((
        value(true, alt((keyword("1"), keyword("true"), keyword("t")))),
        value(false, alt((keyword("0"), keyword("false"), keyword("f")))),
    ))
    .parse(input)
}

/// The number in `3` or `x3`.
pub(super) fn variable_named(name: &str) -> Result<u64, String> {
    (name.strip_prefix(['x', 'X']).unwrap_or(name).parse())
        .map_err(|_| format!("expected a variable's number, found {}", quoted(name)))
}
