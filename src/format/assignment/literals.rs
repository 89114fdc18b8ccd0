//! Lists of literals and pairs, as in `1 -2 0`, `{1 !2}` and `x1 = 1, x2 = 0`.

use nom::Parser;
use nom::branch::alt;
use nom::combinator::value;

use super::Reader;
use super::words::{TRUTH, literal, truth};
use crate::base::{Diagnostic, typography};
use crate::format::token::{explain, keyword, skip_blanks, symbol, unexpected};
use crate::problem::cnf::{Lit, Var};

/// Reads a short list such as `x3 = 1, x4 != true and -5`, which may end in 0 as in DIMACS.
/// Unlike a file, it may give a variable both values. `None` if it is malformed or empty.
pub(crate) fn parse_literals(text: &str) -> Option<Vec<Lit>> {
    let is_gap = |c: char| c.is_whitespace() || ",;{}[]()\"".contains(c);
    let text = typography::plain(text).replace(is_gap, " ").replace("==", "=");
    // A number must end at a space.
    let text = text.replace('≠', "!=").replace("!=", " != ") + " ";
    let (mut input, mut literals) = (skip_blanks(text.as_bytes()), Vec::new());
    while !matches!(input.trim_ascii_end(), b"" | b"0") {
        if let Ok((rest, ())) = keyword("and")(input) {
            input = rest;
            continue;
        }
        let (mut rest, (number, mut is_true)) = literal(input).ok()?;
        let equal = value(true, alt((symbol(b'=', ""), symbol(b':', ""))));
        let unequal = value(false, (symbol(b'!', ""), symbol(b'=', "")));
        if is_true
            && let Ok((after, (is_equal, given))) = (alt((equal, unequal)), truth).parse(rest)
        {
            (rest, is_true) = (after, is_equal == given);
        }
        literals.push(Var::new(number.value.try_into().ok()?)?.lit(is_true));
        input = rest;
    }
    (!literals.is_empty()).then_some(literals)
}

impl Reader<'_> {
    /// Reads literals and pairs. A 0, a closing brace or the next list ends an assignment.
    pub(super) fn line(&mut self, line: &[u8]) -> Result<(), Diagnostic> {
        let mut input = keyword("v")(line).map_or(line, |(rest, ())| rest);
        loop {
            input = match input {
                [] | [b'\n' | b'#', ..] => return Ok(()),
                [b'[', rest @ ..] if self.current.is_some() => {
                    self.end(&input[..1])?;
                    skip_blanks(rest)
                }
                [b',' | b';' | b'[' | b']' | b'(' | b')' | b'"', rest @ ..] => skip_blanks(rest),
                [b'{', rest @ ..] => {
                    self.current.get_or_insert_default();
                    skip_blanks(rest)
                }
                [b'}', rest @ ..] => {
                    if self.current.is_some() {
                        self.end(&input[..1])?;
                    }
                    skip_blanks(rest)
                }
                _ => self.item(input)?,
            };
        }
    }

    fn item<'a>(&mut self, input: &'a [u8]) -> Result<&'a [u8], Diagnostic> {
        let block = self.block;
        // A table of values can pass for literals, but for its repeated 1s and 0s.
        let value_among_literals = |text: &[u8], fault: &str| {
            block.at(text, format!("{fault}: is it a value, rather than a literal?")).with_help(
                "write literals (`1 -2 3`), pairs (`x2 = 0`), or a row of values alone (`1 0 1`)",
            )
        };
        let (mut rest, (number, mut value)) = literal(input).map_err(|f| explain(block, f))?;
        if let (Ok((after, ())), true) =
            (alt((symbol(b'=', ""), symbol(b':', ""))).parse(rest), value)
        {
            (rest, value) = truth(after).map_err(|_| unexpected(block, after, TRUTH))?;
        } else if number.value == 0 && input[0] == b'0' {
            if self.current.is_none() && !self.done.is_empty() {
                return Err(value_among_literals(number.text, "this 0 ends nothing"));
            }
            self.end(number.text)?;
            return Ok(rest);
        } else if number.value == 1
            && input[0] == b'1'
            && self
                .current
                .as_ref()
                .is_some_and(|so_far| so_far.is_true(Var::from_index(0).lit(true)))
        {
            return Err(value_among_literals(number.text, "this 1 repeats variable 1"));
        }
        self.set(number.value, value).map_err(|message| block.at(number.text, message))?;
        Ok(rest)
    }
}
