//! Any problem as a model, with the same variables and rules in the same order.

use std::sync::Arc;

use super::Moves;
use crate::base::{Result, limits};
use crate::format::{Format, finite_domain};
use crate::language::write as write_model;
use crate::problem::model::{Expr, Global, Problem, Rule, Tag};
use crate::workbench::api::cache::Cache;
use crate::workbench::api::capped::Capped;
use crate::workbench::api::draft::{Draft, renamed};
use crate::workbench::api::opened::Opened;

/// The text of a table that says more than its rows do, such as a crossword's.
pub(in crate::workbench::api) fn own_text(rule: &Rule) -> Option<&str> {
    let inner = if let Expr::Not(inner) = &rule.expr { inner } else { &rule.expr };
    let is_table =
        matches!(inner, Expr::Global(global) if matches!(**global, Global::Table { .. }));
    (is_table && !rule.text.starts_with("table(")).then_some(&rule.text)
}

pub(in crate::workbench::api) fn as_model(problem: &Problem) -> Result<String> {
    let labelled = |rule: &Rule| Rule {
        tag: match own_text(rule).filter(|_| rule.label().is_none()) {
            Some(text) => Tag::of(Some(text)),
            None => rule.tag.clone(),
        },
        ..rule.clone()
    };
    let mut out = Capped::new(limits::EXPORTED_BYTES);
    write_model::write(
        &problem.with_rules(problem.rules().iter().map(labelled).collect()),
        &mut out,
    )?;
    Ok(out.text())
}

/// A model cannot hold the positions of rules, so those go into the draft.
pub(in crate::workbench::api) fn converted(
    mut draft: Draft,
    old: &Opened,
    cache: &Cache,
) -> Result<(Draft, Arc<Opened>)> {
    draft.name = renamed(&draft.name, Format::Model);
    draft.text = Some(as_model(&*finite_domain(&old.csp, &mut |_| ())?)?);
    let new = cache.open(&draft)?;
    if let Some(drawn) = &old.drawn {
        let rules = drawn.problem.rules().iter().zip(&drawn.rule_keys);
        for (key, position) in rules.filter_map(|(rule, key)| Some((key, rule.position()?))) {
            draft.places.entry(key.clone()).or_insert(position);
        }
    }
    draft.places = Moves::default().carry(draft.places, old, &new);
    Ok((draft, new))
}
