//! What `data` and `table` statements take from JSON, CSV and workbooks.

mod cells;
mod column;
mod layout;
mod object;
mod replace;
mod rows;
mod stray_quotes;
mod table;
mod totals;

pub(super) use self::cells::is_code;
pub(crate) use self::replace::replaced;
pub(super) use self::rows::{Keys, Table};
use super::fault::suggestion;
use super::syntax::Reading;
use super::value::Value;
use crate::base::{Block, Diagnostic, Result, json, quoted};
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

/// Gives an entry for each name, and the warnings. It adds the entries' strings to the symbols.
pub(super) fn read(
    block: &mut Block,
    wanted: &[Wanted],
    problem: &mut Problem,
) -> Result<(Vec<Entry>, Vec<Diagnostic>)> {
    if block.text.trim_start().is_empty() {
        return Err(Diagnostic::new("the data file is empty").in_file(&block.file).into());
    }
    if let Some(sheets) = crate::base::workbook::sheets(block) {
        let help = "a workbook is read as in `table orders from \"book.xlsx\" sheet \"Orders\"`";
        let is_several =
            |(message, _)| Diagnostic::new(message).in_file(&block.file).with_help(help);
        *block = layout::sheet(sheets, None, "").map_err(is_several)?;
    }
    let is_json = match block.extension().as_deref() {
        Some("json") => true,
        Some("csv") => false,
        _ => json::opens(&block.text),
    };
    let mut warnings = Vec::new();
    let entries = if is_json {
        json::make_plain(block);
        object::read(block, wanted, problem)?
    } else {
        table::read(block, wanted, problem, &mut warnings)?
    };
    // They may rest on a wrong header or a mistyped cell.
    if !entries.iter().all(|entry| matches!(entry, Entry::Found(_))) {
        warnings.clear();
    }
    Ok((entries, warnings))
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
