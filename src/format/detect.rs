//! Tells a problem's format from its content, and failing that from its extension.

use nom::Parser;
use nom::combinator::opt;

use super::token::{keyword, number, signed, skip_blanks, symbol, word};
use super::{Format, rank3};
use crate::base::{Result, Source, quoted};
use crate::sudoku::{Board, Reader, variant};

const SUDOKU: &str = "this looks like a sudoku: try `arcwise sudoku solve`";

pub(super) fn detect(source: &mut Source) -> Result<Format> {
    let by_extension = match source.extension().as_deref() {
        Some("csp") => Some(Format::Rank3),
        Some("cnf" | "dimacs") => Some(Format::Cnf),
        Some("xml") => Some(Format::Cspif),
        Some("fzn" | "mzn") => Some(Format::FlatZinc),
        Some("model") => Some(Format::Model),
        Some("sudoku") => Some(Format::Sudoku),
        _ => None,
    };
    if matches!(by_extension, None | Some(Format::Sudoku)) && variant::is_written_out(source)? {
        return Ok(Format::Sudoku);
    }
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
        // `puzzle:count:solution` starts as a constraint does, and OpenSudoku as CSPIF does.
        let is_sudoku =
            line.split(|&byte| byte == b':').next().is_some_and(|it| is_packed(it, [16, 81]))
                || line.starts_with(b"<") && block.text.contains("<opensudoku");
        return by_content(line).filter(|_| !is_sudoku).or(by_extension).ok_or_else(|| {
            let next: Vec<&[u8]> = lines.filter(|line| !is_remark(line)).take(40).collect();
            block
                .at(line, "this is not a problem in any format that arcwise reads")
                .with_help(if is_sudoku { SUDOKU } else { advice(line, &next) })
                .into()
        });
    }
    // What looked like `c` remarks may be a model's rules.
    by_extension.filter(|&format| format == Format::Model).ok_or_else(|| super::empty(source))
}

/// The format that starts with this line.
fn by_content(line: &[u8]) -> Option<Format> {
    if line.starts_with(b"<") {
        return Some(Format::Cspif);
    }
    if str::from_utf8(line).is_ok_and(crate::language::is_declaration) {
        return Some(Format::Model);
    }
    let constraint = (number(""), opt(number("")), symbol(b':', "")).parse(line);
    match keyword("p")(line) {
        Ok((rest, ())) if keyword("cnf")(rest).is_ok() => Some(Format::Cnf),
        Ok((rest, ())) if keyword("csp")(rest).is_ok() || number("")(rest).is_ok() => {
            Some(Format::Rank3)
        }
        _ => constraint.is_ok().then_some(Format::Rank3),
    }
}

/// What a file in no known format was probably meant to be, from its first line and the next few.
fn advice(line: &[u8], next: &[&[u8]]) -> &'static str {
    let is_boolean = |line: &&[u8]| matches!(by_content(line), Some(Format::Cnf | Format::Rank3));
    let starts_with_number = signed("")(line).is_ok();
    let has_negation = next.iter().any(|line| line.contains(&b'-'));
    if let Some(advice) = rank3::advice(line).filter(|_| starts_with_number) {
        advice
    } else if !next.iter().any(is_boolean) && is_sudoku(&[&[line], next].concat()) {
        SUDOKU
    } else if !has_negation && str::from_utf8(line).is_ok_and(rank3::lacks_colon) {
        "a rank-3 constraint has a colon after its relation, as in `22: 1 2 3 0`; \
         if these are clauses, DIMACS starts with `p cnf`"
    } else if next.iter().any(is_boolean) {
        "if this is a title, make it a comment: start the line with `c`"
    } else if starts_with_number {
        "DIMACS starts with `p cnf`; `--from cnf` reads it without that header"
    } else {
        "expected a model (`var x in 1..9`), a rank-3 instance (`22: 1 2 3 0`), \
         DIMACS (`p cnf 3 2`), CSPIF or FlatZinc"
    }
}

/// Whether the lines are rows of packed cells, or the sudoku reader finds a board in what are no clauses.
fn is_sudoku(lines: &[&[u8]]) -> bool {
    let text = String::from_utf8_lossy(&lines.concat()).into_owned();
    let is_clause =
        |line: &str| line.split_whitespace().skip_while(|&word| word != "0").count() == 1;
    let mut reader = Reader::new(Source::from_text("", &text));
    lines.iter().filter(|line| is_packed(line.trim_ascii(), [4, 9])).count() >= 3
        || !text.lines().all(is_clause) && reader.read(&mut Board::default()).is_ok()
}

fn is_packed(word: &[u8], lengths: [usize; 2]) -> bool {
    lengths.contains(&word.len())
        && word.iter().all(|byte| b"0123456789._*-".contains(byte))
        && word.iter().any(u8::is_ascii_digit)
}
