//! Adds, changes and removes a rule.

use std::ops::Range;

use super::{Editor, only_as_text};
use crate::base::{Diagnostic, Error, Result};
use crate::language::outline::{Outline, Shape, Statement};
use crate::language::write as write_model;

impl Editor<'_> {
    pub(super) fn add_rule(&self, text: &str, label: &str) -> Result<String> {
        let model = &self.outline.text;
        let follows_rule = self
            .outline
            .statements
            .last()
            .is_none_or(|last| matches!(last.shape, Shape::Rule { .. }));
        let gap = if follows_rule || model.ends_with("\n\n") { "" } else { "\n" };
        let (own_label, body) = one_rule(text)?;
        Ok(format!("{model}{gap}{}{body}\n", written(label).unwrap_or(own_label)))
    }

    pub(super) fn change_rule(&self, index: usize, text: &str, label: &str) -> Result<String> {
        let (statement, old) = self.single_rule(index)?;
        let (own_label, body) = one_rule(text)?;
        let mut changes = Vec::new();
        // What is unchanged keeps its line breaks, and a label its placeholders.
        if body != self.outline.one_line(&old) {
            changes.push((old.clone(), body));
        }
        if self.problem.rules()[index].label() != Some(label) {
            changes.push((statement.span.start..old.start, written(label).unwrap_or(own_label)));
        }
        Ok(self.outline.with(changes))
    }

    pub(super) fn remove_rule(&self, index: usize) -> Result<String> {
        let lines = self.outline.lines_of(&self.single_rule(index)?.0.span);
        Ok(self.outline.with(vec![(lines, String::new())]))
    }

    /// A rule's statement, and the span of all that follows its label.
    fn single_rule(&self, index: usize) -> Result<(&Statement, Range<usize>)> {
        let rule =
            self.problem.rules().get(index).ok_or_else(|| Error::input("there is no such rule"))?;
        match self.outline.on_line(rule.line) {
            Some(statement @ Statement { shape: Shape::Rule { body, is_repeated: false }, .. }) => {
                Ok((statement, body.clone()))
            }
            _ => Err(only_as_text(format!("the rule on line {} is repeated", rule.line))),
        }
    }
}

fn written(label: &str) -> Option<String> {
    Some(label.trim()).filter(|label| !label.is_empty()).map(write_model::label)
}

/// Any label that the text has itself, and the rest. It is parsed alone, since an unfinished rule
/// could run on into the model's next line.
fn one_rule(text: &str) -> Result<(String, String)> {
    let outline = Outline::of(text)?;
    match &outline.statements[..] {
        [Statement { shape: Shape::Rule { body, .. }, span, .. }] => {
            Ok((outline.text[span.start..body.start].into(), outline.text[body.clone()].into()))
        }
        [Statement { shape: Shape::Faulty(Some(fault)), .. }] => {
            Err(fault.clone().in_file("<rule>").into())
        }
        _ => Err(Diagnostic::new("expected exactly one rule")
            .with_help("a rule reads as in `A < B`")
            .into()),
    }
}
