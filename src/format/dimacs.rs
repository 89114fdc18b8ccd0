//! DIMACS CNF, with the quirks of the files in circulation.

use std::io::{self, Write};

use nom::Parser;
use nom::branch::alt;
use nom::sequence::preceded;

use super::header::Header;
use super::token::{explain, keyword, number, signed, skip_blanks, skip_line};
use super::write_comments;
use crate::base::{Block, Diagnostic, Result, Source, counted, limits};
use crate::problem::cnf::{Cnf, Lit, push_literals};

struct Reader {
    cnf: Cnf,
    legend: Vec<String>,
    header: Option<Header>,
    /// The clause that is not yet ended, and the line on which it began.
    open: Vec<Lit>,
    open_line: usize,
    /// Where a line ended inside a clause: the literals so far in the file, and the next one's line.
    breaks: Vec<(usize, usize)>,
    last_line: usize,
    /// SATLIB ends its files with a line `%` and a line `0`.
    in_trailer: bool,
    /// Empty clauses met when the declared clauses were all there, and nothing since.
    stray_zeros: Vec<usize>,
    /// The warning for the first comment that asks for a projection.
    projection: Option<Diagnostic>,
    most_clauses: u64,
    most_literals: u64,
}

pub(super) fn read(source: &mut Source) -> Result<Cnf> {
    read_at_most(source, limits::CONSTRAINTS, limits::LITERALS)
}

fn read_at_most(source: &mut Source, most_clauses: u64, most_literals: u64) -> Result<Cnf> {
    let mut reader = Reader {
        cnf: Cnf::new(0),
        legend: Vec::new(),
        header: None,
        open: Vec::new(),
        open_line: 0,
        breaks: Vec::new(),
        last_line: 0,
        in_trailer: false,
        stray_zeros: Vec::new(),
        projection: None,
        most_clauses,
        most_literals,
    };
    while let Some(block) = source.next_block()? {
        reader.block(&block)?;
    }
    reader.projection.take().into_iter().for_each(|warning| source.warn(warning));
    let legend = std::mem::take(&mut reader.legend);
    let mut cnf = reader.finish(source)?;
    cnf.legend = legend;
    Ok(cnf)
}

impl Reader {
    fn block(&mut self, block: &Block) -> Result<(), Diagnostic> {
        let mut input = block.text.as_bytes();
        let mut line = block.first_line;
        while let Some(&first) = input.first() {
            input = match first {
                b'\n' => {
                    line += 1;
                    &input[1..]
                }
                b' ' | b'\t' | b'\x0C' => skip_blanks(input),
                b'c' | b'C' | b'#' => self.comment(block, input),
                b'p' | b'P' => {
                    let is_first = self.header.is_none() && self.cnf.len() + self.open.len() == 0;
                    let (rest, header) =
                        Header::read(block, input, line, ("cnf", "clause"), is_first)?;
                    (self.cnf, self.header) = (Cnf::new(header.variables), Some(header));
                    rest
                }
                b'%' => {
                    self.in_trailer = true;
                    skip_line(input)
                }
                _ => self.literals(block, input, line)?,
            };
        }
        for (count, what, limit) in [
            (self.cnf.len(), "clauses", self.most_clauses),
            (self.cnf.literals().len() + self.open.len(), "literals", self.most_literals),
        ] {
            if count as u64 > limit {
                return Err(block.at(input, limits::too_many(what, limit)));
            }
        }
        Ok(())
    }

    fn comment<'a>(&mut self, block: &Block, input: &'a [u8]) -> &'a [u8] {
        let rest = super::token::legend_comment(input, &mut self.legend);
        let directive = alt((keyword("ind"), preceded(keyword("p"), keyword("show"))));
        if self.projection.is_none() && (keyword("c"), directive, number("")).parse(input).is_ok() {
            let message = "this projection is ignored: solutions are counted and listed over all the variables";
            self.projection = Some(block.at(&input[..input.len() - rest.len()], message));
        }
        rest
    }

    /// Reads up to the next 0, or to the end of the line.
    #[inline]
    fn literals<'a>(
        &mut self,
        block: &Block,
        mut input: &'a [u8],
        line: usize,
    ) -> Result<&'a [u8], Diagnostic> {
        let continued = self.open.len();
        if continued == 0 {
            self.open_line = line;
        }
        loop {
            let (rest, (number, positive)) =
                signed("a literal, or the 0 that ends the clause")(input)
                    .map_err(|f| explain(block, f))?;
            input = rest;
            if number.value == 0 {
                self.note_break(continued, line);
                self.end_clause();
                return Ok(input);
            }
            self.open.push(number.variable(block)?.lit(positive));
            if matches!(input, [b'\n' | b'c' | b'C' | b'#', ..]) {
                self.note_break(continued, line);
                return Ok(input);
            }
        }
    }

    /// Remembers that this line added to the `continued` literals of an earlier one.
    #[inline]
    fn note_break(&mut self, continued: usize, line: usize) {
        if 0 < continued && continued < self.open.len() && line != self.last_line {
            self.breaks.push((self.cnf.literals().len() + continued, line));
        }
        self.last_line = line;
    }

    #[inline]
    fn end_clause(&mut self) {
        if self.open.is_empty() {
            let all_there =
                self.header.as_ref().is_some_and(|h| 0 < h.items && h.items <= self.cnf.len());
            if self.in_trailer || all_there {
                return self.stray_zeros.push(self.open_line);
            }
        } else if !self.stray_zeros.is_empty() {
            // More clauses follow, so those zeros were empty clauses after all.
            self.stray_zeros.drain(..).for_each(|line| self.cnf.push_at(line, []));
        }
        self.in_trailer = false;
        self.cnf.push_at(self.open_line, self.open.drain(..));
    }

    fn finish(mut self, source: &mut Source) -> Result<Cnf> {
        if !self.open.is_empty() {
            self.end_clause();
        }
        let Some(header) = &self.header else {
            if self.cnf.len() == 0 {
                return Err(super::empty(source));
            }
            source.warn(source.diagnostic("the header `p cnf VARIABLES CLAUSES` is missing"));
            return Ok(self.cnf);
        };
        if let (Some(line), false) = (self.stray_zeros.first(), self.in_trailer) {
            let message =
                format!("the 0 on line {line} follows the declared clauses, and is ignored");
            source.warn(header.diagnostic(message));
        }
        if !self.breaks.is_empty() && self.cnf.len() + self.breaks.len() == header.items {
            let message = "the header's count matches the lines, so each is read as a clause, even without its 0";
            source.warn(header.diagnostic(message));
            self.cnf = split(&self.cnf, &self.breaks);
        }
        header.miscount(self.cnf.len()).into_iter().for_each(|warning| source.warn(warning));
        if self.cnf.variables() > header.variables {
            let (declared, used) = (counted(header.variables, "variable"), self.cnf.variables());
            source.warn(header.diagnostic(format!(
                "the header declares {declared}, but the file uses variable {used}"
            )));
        }
        Ok(self.cnf)
    }
}

/// Ends a clause at each break.
fn split(cnf: &Cnf, breaks: &[(usize, usize)]) -> Cnf {
    let mut parts = Cnf::new(cnf.variables());
    let mut breaks = breaks.iter().peekable();
    let mut start = 0;
    for (index, clause) in cnf.clauses().enumerate() {
        let (end, mut line) = (start + clause.len(), cnf.line(index));
        while let Some(&(cut, next_line)) = breaks.next_if(|&&(cut, _)| cut < end) {
            parts.push_at(line, cnf.literals()[start..cut].iter().copied());
            (start, line) = (cut, next_line);
        }
        parts.push_at(line, cnf.literals()[start..end].iter().copied());
        start = end;
    }
    parts
}

/// Writes a formula, after these comments.
pub(crate) fn write(cnf: &Cnf, comments: &[String], out: &mut dyn Write) -> io::Result<()> {
    write_comments(comments, out)?;
    writeln!(out, "p cnf {} {}", cnf.variables(), cnf.len())?;
    let mut line = Vec::new();
    for clause in cnf.clauses() {
        line.clear();
        push_literals(&mut line, clause.iter().copied());
        line.extend(b"0\n");
        out.write_all(&line)?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::Random;
    use crate::testing::random_cnf;

    /// The clauses, and the number of warnings.
    fn parse(text: &str) -> (String, usize) {
        let mut source = Source::from_text("test", text);
        let cnf = read(&mut source).unwrap();
        (format!("{:?}", cnf.clauses().collect::<Vec<_>>()), source.warnings().len())
    }

    #[test]
    fn quirks_of_real_files() {
        for (text, clauses, warnings) in [
            ("p cnf 2 2\n 1\t-2 0\n  c late\n2 0\n%\n0\n", "[[1, -2], [2]]", 0),
            ("p cnf 2 2\n1\n-2\n0 2 1", "[[1, -2], [2, 1]]", 0),
            ("p cnf 2 1\n1 2 0\n0\n", "[[1, 2]]", 1),
            ("p cnf 2 2\n1 2 0\n0\n", "[[1, 2], []]", 0),
            ("p cnf 2 1\n1 0\n0\n2 0\n", "[[1], [], [2]]", 1),
            ("p cnf 2 2\n1 0\n% remark\n2 0\n", "[[1], [2]]", 0),
            ("p cnf 3 3\n1 2\n-1 3\n2 0\n", "[[1, 2], [-1, 3], [2]]", 1),
            ("p cnf 1 1\n1 +2 0\n", "[[1, 2]]", 1),
            ("p cnf 2 1\n−1 –2 0\n", "[[-1, -2]]", 0),
            ("p cnf 0 0\n", "[]", 0),
            ("p cnf 0 1\n0\n", "[[]]", 0),
            ("p cnf 0 0\n0\n", "[[]]", 1),
            ("p cnf 2 1\nc p show 1 0\nc p show 2 0\n1 2 0\n", "[[1, 2]]", 1),
            ("c\tIND 1 0\np cnf 2 1\n1 2 0\nc ind 2 0", "[[1, 2]]", 1),
            ("c index 1\nc ind set\nc p shows 1\np cnf 2 1\n1 2 0\n", "[[1, 2]]", 0),
            ("1 -1 1 0\n", "[[1, -1, 1]]", 1),
        ] {
            assert_eq!(parse(text), (clauses.to_owned(), warnings), "{text}");
        }
    }

    #[test]
    fn what_is_written_reads_back() {
        let mut random = Random::new(3);
        for _ in 0..200 {
            let cnf = random_cnf(&mut random);
            let mut text = Vec::new();
            write(&cnf, &["two\nlines".into()], &mut text).unwrap();
            let again =
                read(&mut Source::from_text("test", String::from_utf8(text).unwrap())).unwrap();
            assert!(again.clauses().eq(cnf.clauses()) && again.variables() == cnf.variables());
        }
    }

    #[test]
    fn clauses_and_literals_are_limited_whatever_the_header_says() {
        let read = |clauses, literals| {
            let mut source = Source::from_text("test", "p cnf 3 1\n1 2 0\n-1 0\n2 3 0");
            read_at_most(&mut source, clauses, literals).map_err(|error| error.to_string())
        };
        assert_eq!(read(3, 5).unwrap().len(), 3);
        assert!(read(2, 5).unwrap_err().ends_with("too many clauses: the limit is 2"));
        assert!(read(3, 4).unwrap_err().ends_with("too many literals: the limit is 4"));
    }
}
