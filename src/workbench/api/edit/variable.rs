//! Adds, changes, places and removes a variable.

use std::ops::Range;

use super::{Editor, domain, only_as_text};
use crate::base::{Error, Result, printable, quoted};
use crate::language::outline::{Declared, Outline, Shape, Statement};
use crate::problem::model::VarId;
use crate::problem::model::names::identifier;
use crate::workbench::api::places::{Point, at};

type Change = (Range<usize>, String);

/// A single variable, among those of its `var` statement.
struct Site<'a> {
    outline: &'a Outline,
    statement: &'a Statement,
    before: &'a [Declared],
    own: &'a Declared,
    after: &'a [Declared],
    domain: &'a Range<usize>,
}

impl Editor<'_> {
    pub(super) fn add_variable(&self, name: &str, typed: &str, position: Point) -> Result<String> {
        let name = self.new_name(name)?;
        let domain = domain::written(typed, &name, &self.outline)?;
        let line = format!("var {} in {domain} {}\n", identifier(&name), at(position));
        // It must follow every `let` that its domain uses.
        let parsed = Outline::of(&line)?;
        let uses = || parsed.statements.iter().flat_map(|statement| &statement.uses);
        let last = self.outline.statements.iter().rfind(|statement| {
            matches!(statement.shape, Shape::Var { .. })
                || uses().any(|word| statement.declares(&word.name))
        });
        let end =
            last.map_or(self.outline.text.len(), |last| self.outline.lines_of(&last.span).end);
        Ok(self.outline.with(vec![(end..end, line)]))
    }

    pub(super) fn forget_places(&self) -> String {
        let place = |statement: &Statement| match &statement.shape {
            Shape::Var { domain, .. } => Some((domain.end..statement.span.end, String::new())),
            _ => None,
        };
        self.outline.with(self.outline.statements.iter().filter_map(place).collect())
    }

    pub(super) fn change_variable(&self, var: VarId, name: &str, typed: &str) -> Result<String> {
        let outline = Outline::of(&self.outline.with(self.crossings(var)))?;
        Editor { problem: self.problem, outline }.redeclare(var, name, typed)
    }

    fn redeclare(&self, var: VarId, name: &str, typed: &str) -> Result<String> {
        let site = self.site(var)?;
        let (old, mut changes) = (&site.own.name, Vec::new());
        let name =
            if name == old || name.trim() == old { old.clone() } else { self.new_name(name)? };
        let mut written = self.outline.text[site.own.span.clone()].to_owned();
        if name != *old {
            written = identifier(&name).into_owned();
            let uses =
                site.later().flat_map(|statement| &statement.uses).filter(|word| word.name == *old);
            changes.extend(uses.map(|word| (word.span.clone(), written.clone())));
        }
        let old_domain = self.outline.one_line(site.domain);
        let domain = if typed.trim() == old_domain {
            old_domain.clone()
        } else {
            domain::written(typed, &name, &self.outline)?
        };
        if domain == old_domain {
            changes.push((site.own.span.clone(), written));
        } else if site.is_alone() {
            changes.extend([(site.own.span.clone(), written), (site.domain.clone(), domain)]);
        } else {
            changes.push(site.split(&format!("var {written} in {domain}")));
        }
        Ok(self.outline.with(changes))
    }

    pub(super) fn place_variable(&self, var: VarId, position: Point) -> Result<String> {
        let (site, text) = (self.site(var)?, &self.outline.text);
        let change = if site.is_alone() {
            (site.domain.end..site.statement.span.end, format!(" {}", at(position)))
        } else {
            let (name, domain) = (&text[site.own.span.clone()], &text[site.domain.clone()]);
            site.split(&format!("var {name} in {domain} {}", at(position)))
        };
        Ok(self.outline.with(vec![change]))
    }

    /// The rules that mention it go too, and their indices are added to `removed`.
    pub(super) fn remove_variable(&self, var: VarId, removed: &mut Vec<usize>) -> Result<String> {
        let site = self.site(var)?;
        let mut spans = vec![match (site.before.last(), site.after.first()) {
            (_, Some(next)) => site.own.span.start..next.span.start,
            (Some(previous), None) => previous.span.end..site.own.span.end,
            (None, None) => self.outline.lines_of(&site.statement.span),
        }];
        for statement in site.later().filter(|statement| statement.mentions(&site.own.name)) {
            let user = match statement.shape {
                Shape::Rule { is_repeated: false, .. } => {
                    spans.push(self.outline.lines_of(&statement.span));
                    removed.push(
                        self.problem.rules().partition_point(|rule| rule.line < statement.line),
                    );
                    continue;
                }
                Shape::Rule { .. } => "repeated rule",
                Shape::Let { .. } => "`let`",
                Shape::Objective => "objective",
                _ => "declaration",
            };
            let (name, line) = (quoted(&site.own.name), statement.line);
            return Err(only_as_text(format!("the {user} on line {line} uses {name}")));
        }
        Ok(self.outline.with(spans.into_iter().map(|span| (span, String::new())).collect()))
    }

    fn new_name(&self, typed: &str) -> Result<String> {
        // As the model's reader would see it.
        let name = printable(&typed.replace(|c: char| c.is_whitespace() || c == '\u{FEFF}', " "))
            .trim()
            .to_owned();
        if name.is_empty() {
            return Err(Error::input("a variable needs a name"));
        } else if self.outline.names.contains(&name) {
            return Err(Error::input(format!("the model uses the name {} already", quoted(&name))));
        }
        Ok(name)
    }

    fn site(&self, var: VarId) -> Result<Site<'_>> {
        if var >= self.problem.variables() {
            return Err(Error::input("there is no such variable"));
        }
        let declaration = self.problem.declaration(var);
        if let Some(statement) = self.outline.declaration(&declaration.name)
            && let Shape::Var { declared, domain } = &statement.shape
            && let Some(place) = declared.iter().position(|one| one.name == declaration.name)
            && declaration.dimensions.is_empty()
        {
            let (before, own, after) =
                (&declared[..place], &declared[place], &declared[place + 1..]);
            return Ok(Site { outline: &self.outline, statement, before, own, after, domain });
        }
        Err(only_as_text(format!("{} is a member of an array", quoted(&self.problem.name(var)))))
    }
}

impl Site<'_> {
    fn is_alone(&self) -> bool {
        self.before.is_empty() && self.after.is_empty()
    }

    /// Up to its declaration, the same name can only be a symbol.
    fn later(&self) -> impl Iterator<Item = &Statement> {
        self.outline.statements.iter().filter(|statement| statement.line > self.statement.line)
    }

    /// Gives the variable this line of its own, between those that stood before and after it.
    fn split(&self, own: &str) -> Change {
        let text = &self.outline.text;
        let line = |group: &[Declared]| {
            let names = &text[group.first()?.span.start..group.last()?.span.end];
            Some(format!("var {names} in {}", &text[self.domain.clone()]))
        };
        let lines = [line(self.before), Some(own.to_owned()), line(self.after)];
        (self.statement.span.clone(), lines.into_iter().flatten().collect::<Vec<_>>().join("\n"))
    }
}
