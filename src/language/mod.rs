//! The modelling language. `docs/language.md` is its reference.
//!
//! Each statement in turn is cut into tokens, parsed into a tree, and unrolled into the problem.

mod data;
mod fault;
mod options;
mod origin;
pub(crate) mod outline;
mod parse;
mod reader;
mod show;
pub(crate) mod spelling;
mod syntax;
mod term;
#[cfg(test)]
mod tests;
mod token;
mod unroll;
mod value;
pub(crate) mod write;

pub(crate) use data::replaced;
pub(crate) use fault::suggestion;
pub(crate) use options::ModelOptions;
use reader::Reader;
use token::{Class, Lexer};

use crate::base::{Result, Source, on_own_stack};
use crate::problem::model::Problem;

pub(crate) fn read(source: &mut Source, options: &ModelOptions) -> Result<Problem> {
    let block = source.rest()?;
    let mut warnings = Vec::new();
    let problem = on_own_stack(|| {
        let mut reader = Reader::new(Problem::default(), options, &mut warnings);
        reader.model(&block);
        reader.finish()
    });
    // A warning often names the cause of an error further on.
    warnings.into_iter().for_each(|warning| source.warn(warning));
    let mut problem = problem?;
    let is_empty = problem.declarations().is_empty() && problem.rules().is_empty();
    if is_empty && problem.sense().is_none() && !options.may_be_empty {
        let message = "the file holds no problem: it has no variable and no rule";
        let help = "a variable is declared as in `var x in 1..9`";
        return Err(source.diagnostic(message).with_help(help).into());
    }
    problem.description = opening_comment(&block.text);
    Ok(problem)
}

/// Adds the extra rules to a problem that came from another format.
pub(crate) fn extend(problem: Problem, options: &ModelOptions) -> Result<Problem> {
    if options.extra_rules.is_empty() {
        return Ok(problem);
    }
    on_own_stack(|| Reader::new(problem, options, &mut Vec::new()).finish())
}

/// Adds statements to a problem, whose variables they may use.
pub(crate) fn append(problem: Problem, text: &str, options: &ModelOptions) -> Result<Problem> {
    let block = Source::from_text("<added>", text).rest()?;
    on_own_stack(|| {
        let mut warnings = Vec::new();
        let mut reader = Reader::new(problem, options, &mut warnings);
        reader.append(&block);
        reader.finish()
    })
}

/// Whether a line opens as only a declaration does, and prose does not.
pub(crate) fn is_declaration(line: &str) -> bool {
    let mut tokens = Vec::new();
    Lexer::new(line, 0..line.floor_char_boundary(1000)).statement(&mut tokens);
    let [first, second, third, ..] = &tokens[..] else { return false };
    matches!(second.class, Class::Name | Class::Quoted)
        && matches!(
            (&line[first.span.clone()], &line[third.span.clone()]),
            ("let", "=")
                | ("var", "in" | "," | "[" | ":")
                | ("data", "," | "from")
                | ("table", "from")
        )
}

fn opening_comment(text: &str) -> String {
    let lines = text.trim_start().lines().map_while(|line| line.trim_start().strip_prefix('#'));
    let lines: Vec<&str> = lines.map(|line| line.trim_start_matches('#').trim()).collect();
    lines.join("\n").trim().to_owned()
}
