//! A draft as a file in any format, with its positions where the format can hold them.

use std::io::Write;

use serde::Deserialize;
use serde_json::{Value, json};

use super::cache::Cache;
use super::capped::Capped;
use super::draft::Draft;
use super::edit::converted;
use super::opened::Drawn;
use super::places::{self, Places};
use crate::base::{Error, Result, quoted};
use crate::format::{Format, convert, cspif, finite_domain};
use crate::language::outline::{Outline, Shape};
use crate::problem::model::Rule;

#[derive(Deserialize)]
pub(super) struct Request {
    draft: Draft,
    to: String,
}

pub(super) fn answer(
    Request { draft, to }: Request,
    cache: &Cache,
    most_bytes: usize,
) -> Result<Value> {
    let format = Format::WRITABLE.into_iter().find(|format| format.extension() == to);
    let format =
        format.ok_or_else(|| Error::input(format!("there is no format named {}", quoted(&to))))?;
    let opened = cache.open(&draft)?;
    let (mut out, mut notes) = (Capped::new(most_bytes), Vec::new());
    let warn = &mut |note: &str| notes.push(note.to_owned());
    let text = draft.text.as_ref().or(cache.held.as_ref().and_then(|held| held.text.as_ref()));
    match (format, &opened.drawn, text.filter(|_| opened.format == Format::Model)) {
        (Format::Model, Some(drawn), Some(text)) => {
            out.write_all(placed(text, drawn, &draft.places)?.as_bytes())?
        }
        (Format::Model, None, Some(text)) => out.write_all(text.as_bytes())?,
        (Format::Model, Some(_), None) if draft.text.is_some() => {
            finite_domain(&opened.csp, warn)?;
            let (draft, opened) = converted(draft, &opened, cache)?;
            out.write_all(placed(draft.text(), opened.drawn()?, &draft.places)?.as_bytes())?;
        }
        (Format::Cspif, Some(drawn), _) => {
            let (problem, place) =
                (finite_domain(&opened.csp, warn)?, |key| draft.places.get(key).copied());
            let rules = problem.rules().iter().zip(&drawn.rule_keys);
            let rules = rules.map(|(rule, key)| Rule {
                position: place(key).or(rule.position()).map(Box::new),
                ..rule.clone()
            });
            let places: Vec<_> = drawn.variable_keys.iter().map(place).collect();
            cspif::write(&problem.with_rules(rules.collect()), &places, &mut out, warn)?;
        }
        _ => convert(&opened.csp, format, &mut out, warn)?,
    }
    Ok(json!({"text": out.text(), "notes": notes}))
}

/// A variable that is alone in its declaration gets an `at`, and any other node a comment at the end.
fn placed(text: &str, drawn: &Drawn, places: &Places) -> Result<String> {
    let (outline, mut changes, mut comments) = (Outline::of(text)?, Vec::new(), String::new());
    for (var, key) in drawn.variable_keys.iter().enumerate() {
        let (Some(&point), own) = (places.get(key), drawn.problem.declaration(var)) else {
            continue;
        };
        match outline.declaration(&own.name).map(|statement| (&statement.shape, statement.span.end))
        {
            Some((Shape::Var { declared, domain }, end))
                if declared.len() == 1 && own.dimensions.is_empty() =>
            {
                changes.push((domain.end..end, format!(" {}", places::at(point))));
            }
            _ => comments += &places::comment(key, point),
        }
    }
    comments.extend(
        drawn.rule_keys.iter().filter_map(|key| Some(places::comment(key, *places.get(key)?))),
    );
    let text = outline.with(changes);
    Ok(if comments.is_empty() { text } else { format!("{}\n\n{comments}", text.trim_end()) })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_past_the_limit_is_refused_and_not_cut() {
        let cache = Cache::new(None, usize::MAX);
        for to in ["model", "xml", "csp", "cnf"] {
            let export = |most_bytes| {
                let draft = Draft::new("m.model", "var a, b in 1..3\na < b\n");
                answer(Request { draft, to: to.into() }, &cache, most_bytes)
            };
            let whole = export(usize::MAX).unwrap();
            let length = whole["text"].as_str().unwrap().len();
            assert_eq!(export(length).unwrap(), whole);
            let refusal = export(length - 1).unwrap_err().to_string();
            assert!(refusal.contains("too many bytes to send to the page"), "{to}: {refusal}");
        }
    }
}
