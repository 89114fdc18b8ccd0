//! The gallery of bundled problems.

use std::sync::OnceLock;

use serde_json::{Value, json};

use super::draft::{Draft, base_name};
use crate::base::{Result, Source};
use crate::format::samples::{self, Sample};

/// A sample with its data.
pub(super) fn draft(name: &str) -> Result<Draft> {
    if let Some((model, files)) =
        samples::folders().find(|(model, _)| base_name(model.name) == name)
    {
        let read = |&(path, bytes): &(&str, &'static [u8])| {
            Ok((base_name(path).into(), Source::from_reader(path, bytes)?.data()?.text))
        };
        let is_used =
            |file: &&(&str, _)| model.text.contains(&format!("\"{}\"", base_name(file.0)));
        return Ok(Draft {
            data: files.iter().filter(is_used).map(read).collect::<Result<_>>()?,
            ..Draft::new(name, model.text)
        });
    }
    let sample = samples::find(name)?;
    let data = samples::files().filter(|file| sample.parts().1 == "model" && sample.needs(file));
    Ok(Draft {
        data: data.map(|file| (file.name.into(), file.text.into())).collect(),
        ..Draft::new(sample.name, sample.text)
    })
}

/// A bare sudoku is left out, since one is there as a model.
fn offered() -> impl Iterator<Item = Sample> {
    let plans =
        samples::folders().map(|(model, _)| Sample { name: base_name(model.name), ..model });
    samples::problems().filter(|sample| sample.parts().1 != "txt").chain(plans)
}

pub(super) fn named() -> Value {
    offered().map(|it| json!({"name": it.name, "description": it.description()})).collect()
}

/// With their sizes, for which each has to be read.
pub(super) fn listed() -> &'static Value {
    static LIST: OnceLock<Value> = OnceLock::new();
    let entry = |sample: Sample| {
        let csp = draft(sample.name).ok()?.parse().ok()?.csp;
        Some(json!({
            "name": sample.name,
            "description": sample.description(),
            "variables": csp.variables(),
            "rules": csp.constraints(),
        }))
    };
    LIST.get_or_init(|| offered().filter_map(entry).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_problem_opens_and_describes_itself() {
        assert_eq!(listed().as_array().unwrap().len(), offered().count());
        assert!(offered().all(|sample| !samples::first_remark(sample.text).is_empty()));
    }
}
