//! Tells a problem's format from its content, and failing that from its extension.

use nom::Parser;
use nom::combinator::opt;

use super::Format;
use super::token::{keyword, number, signed, skip_blanks, symbol, word};
use crate::base::{Result, Source, quoted};

pub(super) fn detect(source: &mut Source) -> Result<Format> {
    let by_extension = match source.extension().as_deref() {
        Some("csp") => Some(Format::Csp),
        Some("cnf" | "dimacs") => Some(Format::Cnf),
        Some("xml") => Some(Format::Xml),
        Some("fzn" | "mzn") => Some(Format::FlatZinc),
        Some("model") => Some(Format::Model),
        _ => None,
    };
    for ahead in 0.. {
        let Some(block) = source.peek(ahead)? else { break };
        let mut lines = block.text.split_inclusive('\n').map(|line| skip_blanks(line.as_bytes()));
        let is_remark = |line: &[u8]| {
            matches!(line, [b'\n' | b'c' | b'C' | b'#' | b'%', ..])
                && !line.starts_with(b"constraint ")
        };
        let Some(line) = lines.find(|line| !is_remark(line)) else { continue };
        if let Ok((rest, ())) = keyword("p")(line)
            && by_extension != Some(Format::Model)
            && rest[0].is_ascii_alphabetic()
            && by_content(line).is_none()
        {
            let kind = quoted(&String::from_utf8_lossy(word(rest)));
            let message =
                format!("expected `cnf` or `csp`: arcwise does not read problems of kind {kind}");
            return Err(block.at(word(rest), message).into());
        }
        if by_extension == Some(Format::FlatZinc)
            && by_content(line).is_none_or(|it| it == Format::Model)
            && !line.starts_with(b"let ")
            || by_extension != Some(Format::Model)
                && str::from_utf8(line).is_ok_and(super::flatzinc::is_item)
        {
            return Ok(Format::FlatZinc);
        }
        return by_content(line).or(by_extension).ok_or_else(|| {
            let is_boolean = |line| matches!(by_content(line), Some(Format::Cnf | Format::Csp));
            let help = match signed("")(line) {
                _ if lines.take(10).any(is_boolean) => {
                    "if this is a title, make it a comment: start the line with `c`"
                }
                Ok(_) => "DIMACS starts with `p cnf`; `--from cnf` reads it without that header",
                Err(_) => {
                    "expected a model (`var x in 1..9`), a rank-3 instance (`22: 1 2 3 0`), \
                     DIMACS (`p cnf 3 2`), CSPIF or FlatZinc"
                }
            };
            block
                .at(line, "this is not a problem in any format that arcwise reads")
                .with_help(help)
                .into()
        });
    }
    // What looked like `c` remarks may be a model's rules.
    by_extension.filter(|&format| format == Format::Model).ok_or_else(|| super::empty(source))
}

/// The format that starts with this line.
fn by_content(line: &[u8]) -> Option<Format> {
    if line.starts_with(b"<") {
        return Some(Format::Xml);
    }
    if str::from_utf8(line).is_ok_and(super::model::is_declaration) {
        return Some(Format::Model);
    }
    let constraint = (number(""), opt(number("")), symbol(b':', "")).parse(line);
    match keyword("p")(line) {
        Ok((rest, ())) if keyword("cnf")(rest).is_ok() => Some(Format::Cnf),
        Ok((rest, ())) if keyword("csp")(rest).is_ok() || number("")(rest).is_ok() => {
            Some(Format::Csp)
        }
        _ => constraint.is_ok().then_some(Format::Csp),
    }
}
