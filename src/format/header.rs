//! The `p` line of rank-3 and DIMACS files.

use nom::Parser;
use nom::combinator::opt;

use super::token::{explain, keyword, line_end, number, skip_line};
use crate::base::{Block, Diagnostic, counted, limits};

pub(super) struct Header {
    pub(super) variables: usize,
    pub(super) items: usize,
    /// `constraint` or `clause`.
    noun: &'static str,
    /// The line itself, for a warning once the file has been read.
    line: Block,
}

impl Header {
    /// Reads `p KIND VARIABLES ITEMS`, where the kind may be left out.
    pub(super) fn read<'a>(
        block: &Block,
        input: &'a [u8],
        line: usize,
        (kind, noun): (&'static str, &'static str),
        is_first: bool,
    ) -> Result<(&'a [u8], Self), Diagnostic> {
        let (rest, ((), _, variables, items, ())) = (
            keyword("p"),
            opt(keyword(kind)),
            number("the number of variables"),
            number(if noun == "clause" {
                "the number of clauses"
            } else {
                "the number of constraints"
            }),
            line_end,
        )
            .parse(input)
            .map_err(|failure| {
                explain(block, failure)
                    .with_help(format!("a header is `p {kind} VARIABLES {}S`", noun.to_uppercase()))
            })?;
        for (count, what, limit) in
            [(variables, "variable", limits::VARIABLES), (items, noun, limits::CONSTRAINTS)]
        {
            if count.value > limit {
                return Err(block.at(count.text, limits::too_many(&format!("{what}s"), limit)));
            }
        }
        let rest = skip_line(rest);
        let text = block.text[block.span(&input[..input.len() - rest.len()])].to_owned();
        let line = Block { file: block.file.clone(), text, first_line: line };
        if !is_first {
            return Err(line.at(&line.text, format!("a file has one header, before its {noun}s")));
        }
        let (variables, items) = (variables.value as usize, items.value as usize);
        Ok((rest, Self { variables, items, noun, line }))
    }

    pub(super) fn diagnostic(&self, message: impl Into<String>) -> Diagnostic {
        self.line.at(&self.line.text, message)
    }

    /// The warning for a file that holds another number of items than it declares.
    pub(super) fn miscount(&self, found: usize) -> Option<Diagnostic> {
        let declared = counted(self.items, self.noun);
        (found != self.items).then(|| {
            self.diagnostic(format!("the header declares {declared}, but the file has {found}"))
        })
    }
}
