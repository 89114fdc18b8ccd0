//! A formula over `a`, `b` and `c`, read as the relation that it denotes.

use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::tag;
use nom::combinator::value;

use super::token::{Fault, Parsed, explain, keyword, skip_blanks, symbol, unexpected};
use crate::base::{Result, Source, limits};
use crate::problem::rank3::{Position, Relation};

type Combine = fn(Relation, Relation) -> Relation;

/// The binary operators, loosest first, with every spelling. A sign comes before its own prefixes.
const OPERATORS: [(&[&str], Combine); 7] = [
    (&["iff", "<->", "<=>", "↔"], |x, y| !(x ^ y)),
    (&["implies", "->", "=>", "→"], |x, y| !x | y),
    (&["or", "||", "|", "∨"], |x, y| x | y),
    (&["xor", "^", "⊕"], |x, y| x ^ y),
    (&["and", "&&", "&", "∧"], |x, y| x & y),
    (&["!=", "≠"], |x, y| x ^ y),
    (&["==", "="], |x, y| !(x ^ y)),
];
/// `not` binds more loosely than `=`, as in a model.
const FIRST_COMPARISON: usize = 5;

pub(crate) fn read(text: &str) -> Result<Relation> {
    let block = Source::from_text("<formula>", text.replace('\n', " ") + "\n").rest()?;
    let help = "a formula joins a, b and c with not, and, xor, or, -> and <->";
    match binary(skip_blanks(block.text.as_bytes()), 0, 0) {
        Ok(([] | [b'\n'], relation)) => Ok(relation),
        Ok((rest, _)) => Err(unexpected(&block, rest, "an operator").with_help(help).into()),
        Err(failure) => Err(explain(&block, failure).with_help(help).into()),
    }
}

/// Reads a formula over `a`, `b` and `c`.
///
/// ```
/// assert_eq!("a -> b".parse::<arcwise::Relation>()?.number(), 207);
/// # Ok::<(), arcwise::Error>(())
/// ```
impl std::str::FromStr for Relation {
    type Err = crate::Error;

    fn from_str(text: &str) -> Result<Self> {
        read(text)
    }
}

/// The input after whichever of the spellings comes next.
fn after<'a>(input: &'a [u8], spellings: &[&'static str]) -> Option<&'a [u8]> {
    if input.starts_with(b"=>") && spellings.contains(&"=") {
        return None;
    }
    spellings.iter().find_map(|&text| match text.as_bytes()[0].is_ascii_alphabetic() {
        true => keyword(text)(input).ok().map(|(rest, ())| rest),
        false => tag::<_, _, Fault<'_>>(text).parse(input).ok().map(|(rest, _)| skip_blanks(rest)),
    })
}

fn binary(input: &[u8], level: usize, depth: usize) -> Parsed<'_, Relation> {
    if depth > limits::NESTING {
        const _: () = assert!(limits::NESTING == 200);
        let expected = "a formula that is nested less deeply (the limit is 200)";
        return Err(nom::Err::Failure(Fault { at: input, expected }));
    }
    let Some(&(spellings, combine)) = OPERATORS.get(level) else { return atom(input, depth) };
    if let (FIRST_COMPARISON, Some(rest)) = (level, after(input, &["not"])) {
        return binary(rest, level, depth + 1).map(|(rest, operand)| (rest, !operand));
    }
    let (mut input, first) = binary(input, level + 1, depth)?;
    let mut operands = vec![first];
    while let Some(rest) = after(input, spellings) {
        if level >= FIRST_COMPARISON && operands.len() == 2 {
            return Err(nom::Err::Failure(Fault {
                at: input,
                expected: "`and` between two comparisons",
            }));
        }
        let (rest, operand) = binary(rest, level + 1, depth)?;
        operands.push(operand);
        input = rest;
    }
    // Implication groups to the right, and for the others grouping makes no difference.
    Ok((
        input,
        operands.into_iter().rev().reduce(|right, left| combine(left, right)).unwrap_or(first),
    ))
}

fn atom(input: &[u8], depth: usize) -> Parsed<'_, Relation> {
    if let Some(rest) = after(input, &["!", "~", "¬", "not"]) {
        return binary(rest, OPERATORS.len(), depth + 1).map(|(rest, operand)| (rest, !operand));
    }
    if let Some(rest) = after(input, &["("]) {
        let (rest, inner) = binary(rest, 0, depth + 1)?;
        return value(inner, symbol(b')', "`)`")).parse(rest);
    }
    let letter = |position| Relation::literal(position, true);
    alt((
        value(letter(Position::A), keyword("a")),
        value(letter(Position::B), keyword("b")),
        value(letter(Position::C), keyword("c")),
        value(Relation::ALWAYS, alt((keyword("true"), keyword("1")))),
        value(Relation::NEVER, alt((keyword("false"), keyword("0")))),
    ))
    .parse(input)
    .map_err(|_| {
        nom::Err::Error(Fault { at: input, expected: "`a`, `b`, `c`, `true`, `false` or `(`" })
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::problem::rank3::simplest_formula;

    #[test]
    fn known_numbers() {
        for (text, number) in [
            ("a -> b", 207),
            ("a => b", 207),
            ("a ^ b ^ c", 150),
            ("a or b and c", 248),
            ("a -> b -> c", 191),
            ("!c", 85),
            ("c = (a & b)", 149),
            ("not a = b", 60),
        ] {
            assert_eq!(read(text).unwrap().number(), number, "{text}");
        }
    }

    #[test]
    fn each_simplest_formula_denotes_its_relation() {
        for relation in (0..=255).map(Relation::new) {
            assert_eq!(read(&simplest_formula(relation)).unwrap(), relation);
        }
    }

    #[test]
    fn deep_nesting_is_refused() {
        assert!(read(&"(".repeat(100_000)).unwrap_err().to_string().contains("nested"));
    }
}
