//! The files of `instances/`, which are part of the binary.

use std::sync::OnceLock;

use serde_json::{Value, json};

use super::draft::{Draft, first_remark};
use crate::base::{Error, Result, quoted};
use crate::format::outline::Outline;

macro_rules! embedded {
    ($($name:literal),* $(,)?) => {
        &[$(($name, include_str!(concat!("../../instances/", $name)))),*]
    };
}

/// The problems come first, from the simplest to teach with.
const FILES: &[(&str, &str)] = embedded![
    "chain.model",
    "scheduling.model",
    "australia.model",
    "crossword.model",
    "queens.model",
    "sudoku.model",
    "send.model",
    "zebra.model",
    "magic.model",
    "verify-satisfied.csp",
    "verify-violated.csp",
    "verify-short-lines.csp",
    "sudoku4-first-row.csp",
    "sudoku4.csp",
    "crowded.model",
    "golomb.model",
    "knight.model",
    "exams.model",
    "roster.model",
    "jobshop.model",
    "packing.model",
    "seating.model",
    "league.model",
    "shifts.model",
    "rooms.model",
    "sudoku9.csp",
    "exams.json",
    "jobshop.json",
    "league.json",
    "packing.csv",
    "rooms-talks.csv",
    "rooms.csv",
    "seating.json",
    "shifts.json",
    "sudoku4.txt",
    "sudoku9.txt",
    "verify-satisfied.assignment",
    "verify-satisfied.output",
    "verify-short-lines.assignment",
    "verify-short-lines.output",
    "verify-violated.assignment",
    "verify-violated.output",
];

fn problems() -> impl Iterator<Item = (&'static str, &'static str)> {
    FILES.iter().copied().filter(|(name, _)| name.ends_with(".model") || name.ends_with(".csp"))
}

/// A sample with its data.
pub(super) fn draft(wanted: &str) -> Result<Draft> {
    let (name, text) = (problems().find(|(name, _)| *name == wanted))
        .ok_or_else(|| Error::input(format!("there is no sample named {}", quoted(wanted))))?;
    let mut draft = Draft::new(name, text);
    if name.ends_with(".model") {
        let outline = Outline::of(text)?;
        let is_named = |name: &str| outline.data_files().any(|span| outline.text[span] == *name);
        let data = FILES.iter().filter(|(name, _)| is_named(name));
        draft.data = data.map(|&(name, text)| (name.into(), text.into())).collect();
    }
    Ok(draft)
}

pub(super) fn listed() -> &'static Value {
    static LIST: OnceLock<Value> = OnceLock::new();
    let entry = |(name, text)| {
        let csp = draft(name).ok()?.parse().ok()?.csp;
        Some(json!({
            "name": name,
            "description": first_remark(text),
            "variables": csp.variables(),
            "rules": csp.constraints(),
        }))
    };
    LIST.get_or_init(|| problems().filter_map(entry).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_file_is_embedded_and_every_problem_is_offered() {
        let folder = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/instances")).unwrap();
        let mut names: Vec<_> = folder.map(|entry| entry.unwrap().file_name()).collect();
        let mut embedded: Vec<&str> = FILES.iter().map(|(name, _)| *name).collect();
        names.sort();
        embedded.sort_unstable();
        assert_eq!(names, embedded);
        let samples = listed().as_array().unwrap();
        assert_eq!(samples.len(), problems().count());
        assert!(samples.iter().all(|sample| sample["description"] != ""));
    }
}
