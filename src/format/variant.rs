//! A variant sudoku as a problem.

use crate::base::{Error, Result, Source};
use crate::language::{self, ModelOptions};
use crate::problem::model::{Problem, Rule};
use crate::sudoku::variant::{Variant, read_one};

/// Each rule has the line of its clue in the file.
pub(super) fn read(source: &mut Source) -> Result<Problem> {
    let variant = read_one(source)?;
    compile(&variant, |clue| clue.map_or(1, |place| variant.clues[place].line))
}

/// `line` is told the place of each rule's clue, or `None` for a row, a column or a region.
pub(crate) fn compile(variant: &Variant, line: impl Fn(Option<usize>) -> usize) -> Result<Problem> {
    let (text, clues) = variant.model();
    let read = language::read(&mut Source::from_text("<sudoku>", text), &ModelOptions::default());
    let problem = read.map_err(|error| {
        Error::input(format!("this sudoku is too large: {}", error.diagnostics()[0].message()))
    })?;
    Ok(problem.with_rules(
        problem
            .rules()
            .iter()
            .map(|rule| Rule { line: line(clues[rule.line - 1]), ..rule.clone() })
            .collect(),
    ))
}
