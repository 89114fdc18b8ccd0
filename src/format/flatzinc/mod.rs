//! FlatZinc, which MiniZinc compiles its models to. `docs/minizinc.md` says what is accepted.
//!
//! The items are parsed, each constraint becomes an expression, names that only stand for a
//! subexpression are replaced by it, and what is left becomes a problem.

mod arguments;
mod assemble;
mod builtins;
mod globals;
mod implications;
mod inline;
mod items;
pub(crate) mod library;
pub(crate) mod output;
mod power;
mod search;
mod term;
#[cfg(test)]
mod tests;
mod unbounded;

pub(crate) use assemble::is_of_clamp;

use crate::base::{Result, Source};
use crate::problem::model::Problem;

pub(super) fn read(source: &mut Source) -> Result<Problem> {
    let block = source.rest()?;
    let mut warnings = Vec::new();
    let problem = items::parse(&block, &mut warnings)
        .and_then(|file| assemble::problem(file, &block, &mut warnings));
    warnings.into_iter().for_each(|warning| source.warn(warning));
    problem.map_err(|fault| match source.extension().as_deref() {
        Some("mzn") => fault
            .with_help("this looks like MiniZinc: run `minizinc --solver arcwise` on it")
            .into(),
        _ => fault.into(),
    })
}

/// Whether a line opens as an item of FlatZinc does.
pub(super) fn is_item(line: &str) -> bool {
    let line = line.split('%').next().unwrap_or_default().trim_end();
    let first = line.split(|c: char| !c.is_ascii_alphabetic()).next().unwrap_or_default();
    let is_typed = line.split(['=', ';']).next().is_some_and(|head| head.contains(':'));
    line.ends_with(';')
        && match first {
            "predicate" | "constraint" => line.contains('('),
            "solve" | "include" => true,
            "var" | "array" | "int" | "bool" | "float" | "set" => {
                is_typed && !line.contains(" in ")
            }
            _ => false,
        }
}
