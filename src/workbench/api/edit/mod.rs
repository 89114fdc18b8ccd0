//! Edits from the canvas. They change a model's text, and leave its comments and layout alone.

mod clues;
mod convert;
mod domain;
mod rule;
mod variable;

use serde::Deserialize;
use serde_json::{Value, json};

pub(super) use self::convert::{as_model, converted, own_text};
use super::cache::Cache;
use super::draft::{Draft, renamed};
use super::opened::Opened;
use super::places::{Places, Point};
use crate::base::{Error, Result};
use crate::format::Format;
use crate::language::outline::Outline;
use crate::problem::model::{Problem, VarId};

#[derive(Deserialize)]
pub(super) struct Request {
    draft: Draft,
    edit: Edit,
}

#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
enum Edit {
    Convert,
    ForgetPlaces,
    AddVariable { name: String, domain: String, position: Point },
    ChangeVariable { variable: VarId, name: String, domain: String },
    PlaceVariable { variable: VarId, position: Point },
    RemoveVariable { variable: VarId },
    AddRule { text: String, label: String },
    ChangeRule { rule: usize, text: String, label: String },
    RemoveRule { rule: usize },
    Puzzle { text: String },
    Givens { digits: Vec<i64> },
}

/// A model that has been read without errors, and its text.
struct Editor<'a> {
    problem: &'a Problem,
    outline: Outline,
}

/// What an edit does to the indices of the nodes. New ones go last, and so need no mention.
#[derive(Default)]
struct Moves {
    removed_variable: Option<VarId>,
    removed_rules: Vec<usize>,
    /// It may have become any number of rules.
    changed_rule: Option<usize>,
}

pub(super) fn answer(Request { draft, edit }: Request, cache: &Cache) -> Result<Value> {
    let changed = match &edit {
        Edit::Puzzle { text } => Some(clues::with_puzzle(draft.clone(), text, cache)?),
        Edit::Givens { digits } => Some(clues::with_givens(&draft, digits)?),
        _ => None,
    };
    if let Some(mut draft) = changed {
        let opened = cache.open(&draft)?;
        if let Some(drawn) = &opened.drawn {
            draft.places.retain(|key, _| {
                drawn.variable_keys.contains(key) || drawn.rule_keys.contains(key)
            });
        }
        return Ok(json!({"draft": draft, "view": opened.view}));
    } else if draft.text.is_none() {
        return Err(Error::input("the file is too long to be edited in the workbench"));
    }
    let opened = cache.open(&draft)?;
    let (mut draft, old) = match opened.format {
        Format::Model => (draft, opened),
        _ => converted(draft, &opened, cache)?,
    };
    let problem = old.csp.problem().ok_or_else(|| Error::internal("a model is not one"))?;
    let (editor, mut moves) =
        (Editor { problem, outline: Outline::of(draft.text())? }, Moves::default());
    draft.text = Some(match edit {
        Edit::Convert | Edit::Puzzle { .. } | Edit::Givens { .. } => editor.outline.text,
        Edit::ForgetPlaces => {
            draft.places.clear();
            editor.forget_places()
        }
        Edit::AddVariable { name, domain, position } => {
            editor.add_variable(&name, &domain, position)?
        }
        Edit::ChangeVariable { variable, name, domain } => {
            editor.change_variable(variable, &name, &domain)?
        }
        Edit::PlaceVariable { variable, position } => {
            let text = editor.place_variable(variable, position)?;
            // It would take precedence over the text.
            old.drawn
                .iter()
                .for_each(|drawn| _ = draft.places.remove(&drawn.variable_keys[variable]));
            text
        }
        Edit::RemoveVariable { variable } => {
            moves.removed_variable = Some(variable);
            editor.remove_variable(variable, &mut moves.removed_rules)?
        }
        Edit::AddRule { text, label } => editor.add_rule(&text, &label)?,
        Edit::ChangeRule { rule, text, label } => {
            moves.changed_rule = Some(rule);
            editor.change_rule(rule, &text, &label)?
        }
        Edit::RemoveRule { rule } => {
            moves.removed_rules.push(rule);
            editor.remove_rule(rule)?
        }
    });
    // Once its first declaration is gone, only the extension says that it is a model.
    draft.name = renamed(&draft.name, Format::Model);
    let new = cache.open(&draft)?;
    draft.places = moves.carry(draft.places, &old, &new);
    Ok(json!({"draft": draft, "view": new.view}))
}

impl Moves {
    /// The places under the keys that their nodes have now, without those of nodes that are gone.
    fn carry(&self, places: Places, old: &Opened, new: &Opened) -> Places {
        let (Some(old), Some(new)) = (&old.drawn, &new.drawn) else { return places };
        let variables = old.variable_keys.iter().enumerate();
        let variables =
            variables.filter(|&(var, _)| Some(var) != self.removed_variable).map(|(_, key)| key);
        let rules =
            old.rule_keys.iter().enumerate().filter(|(rule, _)| !self.removed_rules.contains(rule));
        let rules: Vec<&String> = rules.map(|(_, key)| key).collect();
        let (before, after) =
            rules.split_at(self.changed_rule.map_or(rules.len(), |rule| rule + 1));
        let pairs = (variables.zip(&new.variable_keys))
            .chain(before.iter().copied().zip(&new.rule_keys))
            .chain(after.iter().copied().rev().zip(new.rule_keys.iter().rev()));
        pairs.filter_map(|(old, new)| Some((new.clone(), *places.get(old)?))).collect()
    }
}

fn only_as_text(why: String) -> Error {
    Error::input(format!("{why}: edit this as text"))
}
