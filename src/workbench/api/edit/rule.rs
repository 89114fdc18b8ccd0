//! Adds, changes and removes a rule.

use std::ops::Range;

use super::{Editor, only_as_text};
use crate::base::{Diagnostic, Error, Result};
use crate::language::outline::{Outline, Shape, Statement};
use crate::language::write as write_model;
use crate::problem::model::{Rule, VarId};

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

    /// A crossing of words that is a table, as from CSPIF, lists only the words of its day. This gives each
    /// of a variable's as a rule on letters.
    pub(super) fn crossings(&self, var: VarId) -> Vec<(Range<usize>, String)> {
        let rewritten = |(index, rule): (usize, &Rule)| {
            let (label, (_, body)) = (rule.label()?, self.single_rule(index).ok()?);
            let negated = label.strip_prefix("not (").and_then(|it| it.strip_suffix(')'));
            let (one, other) =
                negated.unwrap_or(label).strip_prefix("letter ")?.split_once(" = letter ")?;
            let side = |text: &str| {
                let (place, name) = text.split_once(" of ")?;
                let is_named = |&it: &VarId| {
                    [self.problem.name(it), self.problem.plain_name(it)]
                        .iter()
                        .any(|own| own == name)
                };
                let word = rule.expr.scope().into_iter().find(is_named)?;
                Some(format!("letter({}, {})", self.problem.name(word), place.parse::<u32>().ok()?))
            };
            let text = format!("{} = {}", side(one)?, side(other)?);
            let is_table =
                self.outline.text[body.clone()].contains("] in [") && rule.weight.is_none();
            (is_table && rule.expr.scope().contains(&var))
                .then(|| (body, if negated.is_some() { format!("not ({text})") } else { text }))
        };
        self.problem.rules().iter().enumerate().filter_map(rewritten).collect()
    }

    /// A rule's statement, and the span of all that follows its label.
    pub(super) fn single_rule(&self, index: usize) -> Result<(&Statement, Range<usize>)> {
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
