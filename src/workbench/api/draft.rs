//! All that a user has made, and how to read it without touching the disk.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::places::Places;
use crate::base::{Budget, Diagnostic, Error, Result, Source, limits, quoted};
use crate::format::{Format, ReadOptions};
use crate::problem::Csp;

/// The text of each data file, by its name.
pub(super) type Data = BTreeMap<String, String>;

#[derive(Clone, Default, Deserialize, Serialize)]
pub(super) struct Draft {
    pub(super) name: String,
    /// `None` stands for the file that the server was started with, where that is too long to send.
    pub(super) text: Option<String>,
    #[serde(default)]
    pub(super) data: Data,
    #[serde(default)]
    pub(super) places: Places,
}

pub(super) struct Parsed {
    pub(super) csp: Csp,
    pub(super) format: Format,
    pub(super) warnings: Vec<Diagnostic>,
}

impl Draft {
    pub(super) fn new(name: impl Into<String>, text: impl Into<String>) -> Self {
        Self { name: name.into(), text: Some(text.into()), ..Self::default() }
    }

    pub(super) fn text(&self) -> &str {
        self.text.as_deref().unwrap_or_default()
    }

    pub(super) fn bytes(&self) -> usize {
        self.text().len() + self.data.values().map(String::len).sum::<usize>()
    }

    pub(super) fn format(&self) -> Result<Format> {
        if self
            .text()
            .lines()
            .all(|line| line.trim().is_empty() || line.trim_start().starts_with('#'))
        {
            return Ok(Format::Model);
        }
        ReadOptions::default().format_of(&mut Source::from_text(&self.name, self.text()))
    }

    pub(super) fn parse(&self) -> Result<Parsed> {
        self.parse_within(&Budget::unlimited())
    }

    pub(super) fn parse_within(&self, budget: &Budget) -> Result<Parsed> {
        let (format, data) = (self.format()?, self.data.clone());
        let mut options =
            ReadOptions::default().format(format).data_loader(move |name| load(&data, name));
        (options.model.may_be_empty, options.model.budget) = (true, budget.clone());
        let mut source = Source::from_text(&self.name, self.text());
        let csp = Csp::read(&mut source, &options)?;
        Ok(Parsed { csp, format, warnings: source.warnings().to_vec() })
    }
}

/// A browser gives no folders, so a file may have only the last part of the name that the model writes.
pub(super) fn find<'a>(data: &'a Data, wanted: &str) -> Option<(&'a String, &'a String)> {
    let is_alike =
        |(name, _): &(&String, &String)| unpacked(base_name(name)) == unpacked(base_name(wanted));
    data.get_key_value(wanted).or_else(|| data.iter().find(is_alike))
}

fn load(data: &Data, wanted: &str) -> Result<Source> {
    let (name, text) = find(data, wanted).ok_or_else(|| {
        let name = quoted(base_name(wanted));
        Error::input(format!("the data file {name} is missing: open the model together with it"))
    })?;
    Ok(Source::from_text(name, text))
}

pub(super) fn base_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

/// The name without `.gz` or `.xz`.
pub(super) fn unpacked(name: &str) -> &str {
    name.strip_suffix(".gz").or(name.strip_suffix(".xz")).unwrap_or(name)
}

pub(super) fn renamed(name: &str, format: Format) -> String {
    let name = unpacked(name);
    let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
    format!("{}.{}", if stem.is_empty() { "untitled" } else { stem }, format.extension())
}

pub(super) fn too_long(name: &str) -> Error {
    let message = limits::too_many("bytes of text for the page", limits::DRAFT_BYTES as u64);
    let help = "start the workbench with it instead, as in `arcwise serve FILE`";
    Diagnostic::new(message).in_file(name).with_help(help).into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_model_that_nobody_waits_for_is_not_unrolled() {
        let (draft, budget) =
            (Draft::new("a.model", "var x in 1..9\nx != i for i in 1..100"), Budget::unlimited());
        assert!(draft.parse_within(&budget).is_ok());
        budget.cancel();
        assert!(
            draft.parse_within(&budget).err().unwrap().to_string().ends_with("reading was stopped")
        );
    }
}
