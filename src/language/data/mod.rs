//! The values that a `data` statement takes from a JSON or CSV file.

mod column;
mod object;
mod stray_quotes;
mod table;
mod total;

use super::fault::suggestion;
use super::syntax::Reading;
use super::value::Value;
use crate::base::loose_json;
use crate::base::{Block, Diagnostic, Result, Source, quoted};
use crate::problem::model::Problem;

pub(super) struct Wanted<'a> {
    pub(super) name: &'a str,
    pub(super) reading: Option<Reading>,
}

/// What a file holds under a name.
pub(super) enum Entry {
    Found(Value),
    /// The name is not there; this says what is.
    Missing {
        message: String,
        help: String,
    },
    Faulty(Diagnostic),
}

/// Gives an entry for each name and the file's text, and adds the entries' strings to the symbols.
pub(super) fn read(
    source: &mut Source,
    wanted: &[Wanted],
    problem: &mut Problem,
) -> Result<(Vec<Entry>, Block)> {
    let block = source.rest()?;
    let text = block.text.trim_start();
    if text.is_empty() {
        return Err(source.diagnostic("the data file is empty").into());
    }
    let is_json = loose_json::start(text).starts_with(['{', '['])
        && source.extension().as_deref() != Some("csv");
    let mut warnings = Vec::new();
    let entries = if is_json || source.extension().as_deref() == Some("json") {
        object::read(&block, wanted, problem)?
    } else {
        table::read(&block, wanted, problem, &mut warnings)?
    };
    warnings.into_iter().for_each(|warning| source.warn(warning));
    Ok((entries, block))
}

fn missing(block: &Block, noun: &str, name: &str, present: &[&str]) -> Entry {
    let help = suggestion(name, present.iter().copied()).unwrap_or_else(|| {
        let shown: Vec<String> = present.iter().take(12).map(|name| quoted(name)).collect();
        let more = if present.len() > shown.len() { ", …" } else { "" };
        if shown.is_empty() {
            "it has none".into()
        } else {
            format!("it has {}{more}", shown.join(", "))
        }
    });
    Entry::Missing { message: format!("{} has no {noun} {}", block.file, quoted(name)), help }
}

const WHOLE_NUMBERS: &str =
    "numbers are whole, and within 64 bits; use a smaller unit for fractions";
