//! Boolean assignments, in every form that people and solvers write them.

use std::io::{self, Write};

use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::tag;
use nom::character::complete::one_of;
use nom::combinator::{opt, value};

use super::json::{Json, at_key};
use super::token::{
    Number, Parsed, explain, keyword, number, skip_blanks, symbol, unexpected, word,
};
use super::{loose_json, push_literals, sheet};
use crate::base::{Block, Diagnostic, Result, Source, counted, limits, quoted};
use crate::cnf::{Assignment, Var};

const TRUTH: &str = "0, 1, `true` or `false`";

/// Collects the assignments of one file, and checks each against the problem's variables.
struct Reader<'a> {
    block: &'a Block,
    variables: usize,
    partial: bool,
    current: Option<Assignment>,
    done: Vec<Assignment>,
}

/// Reads one or more assignments to variables 1 to `variables`. Unless `partial`, each must be complete.
pub(crate) fn read(
    source: &mut Source,
    variables: usize,
    partial: bool,
) -> Result<Vec<Assignment>> {
    source.make_plain();
    let block = source.rest_within(limits::ANSWER_BYTES)?;
    let mut reader = Reader { block: &block, variables, partial, current: None, done: Vec::new() };
    let start = loose_json::start(&block.text);
    if start.starts_with('{') && start[1..].trim_start().starts_with(['"', '\''])
        || start.starts_with('[') && start[1..].trim_start().starts_with('{')
    {
        reader.json()?;
    } else if !reader.table()? {
        let lines = content(&block)?;
        if !reader.rows(&lines)? {
            lines.into_iter().try_for_each(|line| reader.line(line))?;
            if reader.current.is_some() {
                let text = block.text.trim_ascii_end().as_bytes();
                reader.end(&text[text.len()..])?;
            }
        }
    }
    if reader.done.is_empty() {
        return Err(source.diagnostic("the file holds no assignment").into());
    }
    Ok(reader.done)
}

/// The lines that hold values, each with its line break.
fn content(block: &Block) -> Result<Vec<&[u8]>, Diagnostic> {
    let mut lines = Vec::new();
    for line in block.text.split_inclusive('\n').map(|line| skip_blanks(line.as_bytes())) {
        let status = keyword("s")(line).map_or(line, |(rest, ())| rest);
        let says = |words: &[&'static str]| words.iter().any(|&text| keyword(text)(status).is_ok());
        if says(&["unsat", "unsatisfiable", "unknown", "indet", "indeterminate"]) {
            let answer = quoted(&String::from_utf8_lossy(word(status)));
            return Err(block.at(
                word(status),
                format!("there is no assignment: the solver's answer was {answer}"),
            ));
        }
        let is_remark =
            matches!(line, [b'\n' | b'#' | b'c' | b'C', ..]) || keyword("o")(line).is_ok();
        if !is_remark && !says(&["sat", "satisfiable", "optimum"]) {
            lines.push(line);
        }
    }
    Ok(lines)
}

/// `3`, `-3`, `!3` or `x3`: the number, and whether it is not negated.
fn literal(input: &[u8]) -> Parsed<'_, (Number<'_>, bool)> {
    let negation = alt((value(false, one_of("-!~")), value(false, tag("¬"))));
    let sign = opt(alt((negation, value(true, tag("+")))));
    (sign, opt(one_of("xX")), number("a literal such as `-3`, or a pair such as `x3 = 0`"))
        .map(|(sign, _, number)| (number, sign.unwrap_or(true)))
        .parse(input)
}

fn truth(input: &[u8]) -> Parsed<'_, bool> {
    alt((
        value(true, alt((keyword("1"), keyword("true"), keyword("t")))),
        value(false, alt((keyword("0"), keyword("false"), keyword("f")))),
    ))
    .parse(input)
}

/// The number in `3` or `x3`.
fn variable_named(name: &str) -> Result<u64, String> {
    (name.strip_prefix(['x', 'X']).unwrap_or(name).parse())
        .map_err(|_| format!("expected a variable's number, found {}", quoted(name)))
}

/// Whether a row names variables as in `x1,x2`, and the next starts with a value for the first.
fn heads_values(row: &sheet::Row, next: &sheet::Row) -> bool {
    let is_name = |cell: &str| cell.starts_with(['x', 'X']) && variable_named(cell).is_ok();
    // `x1` above `0` is a literal, and the end of its list.
    let is_end = next.cells.len() == 1 && !next.cell(0).starts_with(char::is_alphabetic);
    let first = next.cells.iter().find(|cell| !cell.is_empty()).unwrap_or_default();
    (0..row.width()).all(|column| is_name(row.cell(column)))
        && matches!(truth(first.as_bytes()), Ok(([], _)))
        && (!is_end || row.width() == 1 && first == "1")
}

impl Reader<'_> {
    /// Reads the text as a table with a header, such as `solve --csv` writes, if it is one.
    fn table(&mut self) -> Result<bool, Diagnostic> {
        let block = self.block;
        let is_header =
            |row: &sheet::Row, next: &sheet::Row| row.heads_pairs() || heads_values(row, next);
        let Some(mut rows) = sheet::under_header(&block.text, &is_header) else { return Ok(false) };
        let Some(header) = rows.next() else { return Ok(false) };
        let mut rows = rows.peekable();
        while let Some(row) = rows.next() {
            row.check_within(header.width(), block)?;
            let is_pair = header.heads_pairs();
            for column in (usize::from(is_pair)..row.width()).filter(|&it| !row.cell(it).is_empty())
            {
                let Ok(([], value)) = truth(row.cell(column).as_bytes()) else {
                    let found = quoted(row.cell(column));
                    return Err(row.at(block, column, format!("expected {TRUTH}, found {found}")));
                };
                let (names, column) = if is_pair { (&row, 0) } else { (&header, column) };
                (variable_named(names.cell(column)).and_then(|number| self.set(number, value)))
                    .map_err(|message| names.at(block, column, message))?;
            }
            if !is_pair || rows.peek().is_none() {
                self.end(&block.text.as_bytes()[row.span])?;
            }
        }
        Ok(true)
    }

    /// Reads the lines as rows of 0s and 1s, if that is what they are.
    fn rows(&mut self, lines: &[&[u8]]) -> Result<bool, Diagnostic> {
        let lines: Vec<&[u8]> =
            lines.iter().filter_map(|line| line.split(|&byte| byte == b'#').next()).collect();
        let mut values = Vec::new();
        let mut widths = Vec::new();
        for &line in &lines {
            let before = values.len();
            let pieces =
                line.split(|byte| byte.is_ascii_whitespace() || b",;[]()\"".contains(byte));
            for piece in pieces {
                match truth(piece) {
                    Ok(([], value)) => values.push(value),
                    _ if piece.iter().all(|byte| b"01".contains(byte)) => {
                        // `10` or `101` is a literal, unless there is no such variable.
                        let as_number =
                            std::str::from_utf8(piece).ok().and_then(|text| text.parse().ok());
                        if piece.starts_with(b"1")
                            && as_number.is_some_and(|n: usize| n <= self.variables)
                        {
                            return Ok(false);
                        }
                        values.extend(piece.iter().map(|&digit| digit == b'1'));
                    }
                    _ => return Ok(false),
                }
            }
            widths.push(values.len() - before);
        }
        let Some(&first) = lines.first() else { return Ok(false) };
        let place = first.trim_ascii_end();
        let could_be_literals = matches!(values[..], [] | [_] | [true, false])
            && lines.iter().all(|line| !line.iter().any(u8::is_ascii_alphabetic));
        if values.len() == self.variables || widths.iter().all(|&width| width == self.variables) {
            if could_be_literals && self.partial && values.last() == Some(&false) {
                let message = "this could be a row of values, or literals that end in 0";
                return Err(self.block.at(place, message).with_help("write pairs, as in `x1 = 0`"));
            }
            let rows = values.chunks(self.variables.max(1));
            self.done.extend(rows.map(|row| Assignment::from_values(row.iter().copied())));
            return Ok(!self.done.is_empty());
        }
        if could_be_literals {
            return Ok(false);
        }
        let (found, wanted) = (counted(values.len(), "value"), counted(self.variables, "variable"));
        Err(self.block.at(place, format!("the row has {found}, but the problem has {wanted}")))
    }

    /// Reads literals and pairs. A 0, a closing brace or the next list ends an assignment.
    fn line(&mut self, line: &[u8]) -> Result<(), Diagnostic> {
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

    fn set(&mut self, number: u64, value: bool) -> Result<(), String> {
        if !(1..=self.variables as u64).contains(&number) {
            return Err(match self.variables {
                0 => format!("there is no variable {number}: the problem has none"),
                last => {
                    format!("there is no variable {number}: the problem has variables 1 to {last}")
                }
            });
        }
        let lit = Var::from_index(number as usize - 1).lit(value);
        let assignment = self.current.get_or_insert_default();
        if assignment.is_true(!lit) {
            return Err(format!("variable {number} is given both values"));
        }
        assignment.set(lit);
        Ok(())
    }

    fn end(&mut self, place: &[u8]) -> Result<(), Diagnostic> {
        let assignment = self.current.take().unwrap_or_default();
        let missing: Vec<Var> = assignment.missing(self.variables).take(6).collect();
        if !missing.is_empty() && !self.partial {
            let names: Vec<String> = missing.iter().take(5).map(Var::to_string).collect();
            let message = match missing.len() {
                1 => format!("variable {} has no value", names[0]),
                2..=5 => format!("variables {} have no value", names.join(", ")),
                _ => format!("variables {} and more have no value", names.join(", ")),
            };
            return Err(self
                .block
                .at(place, message)
                .with_help("`--partial` allows missing values"));
        }
        self.done.push(assignment);
        Ok(())
    }

    fn json(&mut self) -> Result<(), Diagnostic> {
        let block = self.block;
        let start = &block.text.as_bytes()[..0];
        for solution in Json::parse(block)?.solutions() {
            let Json::Object(pairs) = solution else {
                return Err(block.at(start, "expected a solution such as `{\"1\": true}`"));
            };
            for (key, value) in pairs {
                let fault = |message: String| at_key(block, key, message);
                let number = variable_named(key).map_err(fault)?;
                let value = match value {
                    Json::Bool(true) | Json::Integer(1) => true,
                    Json::Bool(false) | Json::Integer(0) => false,
                    _ => return Err(fault(format!("variable {number} must be `true` or `false`"))),
                };
                self.set(number, value).map_err(fault)?;
            }
            self.end(start)?;
        }
        Ok(())
    }
}

/// Writes `v 1 -2 3 0` on one line.
pub(crate) fn write(assignment: &Assignment, out: &mut dyn Write) -> io::Result<()> {
    let mut text = b"v ".to_vec();
    for lit in assignment.literals() {
        push_literals(&mut text, [lit]);
        if text.len() > 1 << 16 {
            out.write_all(&text)?;
            text.clear();
        }
    }
    text.extend(b"0\n");
    out.write_all(&text)
}

/// Writes `{"1": true, "2": false}`.
pub(crate) fn write_json(assignment: &Assignment, out: &mut dyn Write) -> io::Result<()> {
    out.write_all(b"{")?;
    for (index, lit) in assignment.literals().enumerate() {
        let comma = if index == 0 { "" } else { ", " };
        write!(out, "{comma}\"{}\": {}", lit.var(), lit.is_positive())?;
    }
    out.write_all(b"}")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(text: &str, variables: usize, partial: bool) -> String {
        match read(&mut Source::from_text("a", text), variables, partial) {
            Ok(assignments) => format!("{assignments:?}"),
            Err(error) => error.to_string(),
        }
    }

    #[test]
    fn every_form_reads_alike() {
        for text in [
            "1 -2 3",
            "c hello\ns SATISFIABLE\no 4\nv 1 -2\nv 3\nv 0\n",
            "SAT\n1 -2 3 0\n",
            "{1 !2 3}",
            "{ 3, 1,\n!2 }",
            "x1 = 1\nx2=0, X3 = TRUE",
            "1 = true\n2 = false\n3 = true",
            "1 0 1",
            "101",
            "1,0,1\n",
            "1 0 1 # a remark",
            r#""1","0","1""#,
            "1\n0\n1\n",
            "[true, false, true]",
            "[1, -2, 3]",
            "(1, −2, 3)",
            "“1 –2 3”",
            "x1,x2,x3\n1,0,1",
            "Result;;\n;;\nx3;x2;x1\nTRUE;FALSE;TRUE",
            "variable,value\nx1,true\n2,0\nx3,true",
            "// saved\n{'x1': True, 'x2': False, 'x3': True,}",
            r#"{"1": true, "x2": 0, "3": true}"#,
            r#"{"status": "SATISFIABLE", "solutions": [{"1": true, "2": false, "3": true}]}"#,
        ] {
            assert_eq!(parse(text, 3, false), "[{1, -2, 3}]", "{text}");
        }
    }

    #[test]
    fn a_file_may_hold_several() {
        for text in ["v 1 -2 0\nv -1 -2 0", "{1 !2} {!1 !2}", "10\n00", "[[1, -2], [-1, -2]]"] {
            assert_eq!(parse(text, 2, false), "[{1, -2}, {-1, -2}]", "{text}");
        }
    }

    #[test]
    fn zeros_and_ones_are_a_row_only_where_they_must_be() {
        assert_eq!(parse("1 0", 1, false), "[{1}]");
        assert_eq!(parse("1 0", 2, false), "[{1, -2}]");
        assert_eq!(parse("1 0", 3, true), "[{1}]");
        assert_eq!(parse("1 10 11 0", 11, true), "[{1, 10, 11}]");
        assert_eq!(parse("v 0", 0, false), "[{}]");
        assert_eq!(
            parse("1 0", 2, true),
            "a:1:1: this could be a row of values, or literals that end in 0"
        );
        assert_eq!(
            parse("1 0 1 1", 3, false),
            "a:1:1: the row has 4 values, but the problem has 3 variables"
        );
    }

    #[test]
    fn a_table_of_values_is_not_read_as_literals() {
        for (text, fault) in [
            ("x1 x2 x3\n1 1 0", "a:2:1: this 1 repeats variable 1"),
            ("1 1\n2 1\n3 0", "a:1:3: this 1 repeats variable 1"),
            ("x1 x2 x3\n0 0 0", "a:2:3: this 0 ends nothing"),
        ] {
            let message = format!("{fault}: is it a value, rather than a literal?");
            assert_eq!(parse(text, 3, false), message);
            assert_eq!(parse(text, 3, true), message);
        }
    }

    #[test]
    fn a_header_tells_values_from_literals() {
        assert_eq!(parse("x1,x2,x3\n1,1,0\n0,0,0", 3, false), "[{1, 2, -3}, {-1, -2, -3}]");
        assert_eq!(parse("x1,x2,x3\n,1,", 3, true), "[{2}]");
        assert_eq!(parse("x1,x2\n0", 2, false), "[{1, 2}]");
        assert_eq!(parse("x1\nfalse\ntrue", 1, false), "[{-1}, {1}]");
        assert_eq!(
            parse("x1,x2\n1,2", 2, false),
            "a:2:3: expected 0, 1, `true` or `false`, found `2`"
        );
    }

    #[test]
    fn faults_name_the_variable() {
        for (text, message) in [
            ("1 2 -1", "a:1:6: variable 1 is given both values"),
            (r#"{"1": true, "1": false}"#, "a:1:2: variable 1 is given both values"),
            ("1 2 3", "a:1:5: there is no variable 3: the problem has variables 1 to 2"),
            ("x0 = 1", "a:1:2: there is no variable 0: the problem has variables 1 to 2"),
            ("-1", "a:1:3: variable 2 has no value"),
            (
                "s UNSATISFIABLE",
                "a:1:3: there is no assignment: the solver's answer was `UNSATISFIABLE`",
            ),
            ("", "a: the file holds no assignment"),
        ] {
            assert_eq!(parse(text, 2, false), message);
        }
    }
}
