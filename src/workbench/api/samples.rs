//! The gallery of bundled problems.

use std::sync::OnceLock;

use serde_json::{Value, json};

use super::draft::Draft;
use crate::base::Result;
use crate::format::samples::{self, Sample};

/// A sample with its data.
pub(super) fn draft(name: &str) -> Result<Draft> {
    let sample = samples::find(name)?;
    let data = samples::files().filter(|file| sample.parts().1 == "model" && sample.needs(file));
    Ok(Draft {
        data: data.map(|file| (file.name.into(), file.text.into())).collect(),
        ..Draft::new(sample.name, sample.text)
    })
}

/// A bare sudoku is left out, since one is there as a model.
fn offered() -> impl Iterator<Item = Sample> {
    samples::problems().filter(|sample| sample.parts().1 != "txt")
}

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
