//! Adds declarations, rules and the objective to the problem.

use std::sync::Arc;

use super::super::fault::{Fault, ONE_OBJECTIVE, Outcome, Span};
use super::super::syntax::{Name, Node, Variables, WrittenRule, loop_names};
use super::super::value::Value;
use super::{Binding, Unroller};
use crate::base::{limits, quoted};
use crate::problem::model::{Declaration, Objective, Rule, Sense, Tag};

impl Unroller {
    /// Checks the names of a `let`, and declares its symbols.
    pub(in super::super) fn check_definition(&mut self, node: &Node) -> Outcome<()> {
        self.resolve([node], &[], true)
    }

    pub(in super::super) fn definition(&mut self, node: &Node) -> Outcome<Value> {
        self.check_definition(node)?;
        let value = self.value(node)?;
        self.keep(&value, &node.span)?;
        Ok(value)
    }

    /// The value of a `--set`, which may not depend on variables.
    pub(in super::super) fn setting(&mut self, node: &Node, replaced: &Span) -> Outcome<Value> {
        self.groups.setting = Some(replaced.clone());
        let value = self.definition(node);
        self.groups.setting = None;
        let value = value?;
        match &value {
            Value::One(expr) if value.constant().is_none() => {
                Err(self.not_constant("a setting", expr, &node.span))
            }
            _ => Ok(value),
        }
    }

    pub(in super::super) fn define(
        &mut self,
        name: &Name,
        value: Value,
        line: usize,
    ) -> Outcome<()> {
        self.make_room();
        if let Some(first) = self.lines.get(&name.id) {
            let text = quoted(self.names.text(name.id));
            return Err(Fault::new(
                &name.span,
                format!("{text} is declared already, on line {first}"),
            ));
        }
        self.lines.insert(name.id, line);
        self.bindings[name.id] = Binding::Bound(value);
        Ok(())
    }

    pub(in super::super) fn declare(&mut self, variables: &Variables, line: usize) -> Outcome<()> {
        let dimensions = variables.names.iter().flat_map(|(_, dimensions)| dimensions);
        self.resolve(dimensions.chain([&variables.domain]), &[], true)?;
        let (domain, kind) = self.as_set(&variables.domain, false)?;
        // No name is bound before every set is known, since a symbol may share it.
        let mut declarations = Vec::new();
        for (name, nodes) in &variables.names {
            if let Some(node) = nodes.get(limits::NESTING) {
                return Err(Fault::too_deep(&node.span));
            }
            let sets = nodes
                .iter()
                .map(|node| self.as_set(node, true).inspect(|set| self.note_ids(node, set)));
            let sets = sets.collect::<Outcome<_>>()?;
            declarations.push(Declaration::new(
                self.names.text(name.id),
                sets,
                domain.clone(),
                kind,
            ));
        }
        for ((name, nodes), mut declaration) in variables.names.iter().zip(declarations) {
            declaration.position = variables.position;
            let end = nodes.last().map_or(variables.domain.span.end, |node| node.span.end + 1);
            (self.problem.declare(declaration))
                .map_err(|message| Fault::new(&(name.span.start..end), message))?;
            if let Some(value) = self.problem.declarations().last().map(Value::declared) {
                self.define(name, value, line)?;
            }
        }
        Ok(())
    }

    pub(in super::super) fn rule(&mut self, written: &WrittenRule, line: usize) -> Outcome<()> {
        self.resolve(written.nodes(), &written.loops, false)?;
        let text: Arc<str> = written.text.as_str().into();
        let (names, span) = (loop_names(&written.loops), &written.body.span);
        self.repeat(&written.loops, Self::has_room_for_rules, &mut |this, is_kept| {
            let mut rule = Rule::new(this.boolean(&written.body)?, line, text.clone());
            rule.tag = match &written.label {
                Some(parts) => Tag::Label(this.label(parts)?.as_str().into()),
                None => Tag::Bindings(this.show_bindings(&names).as_str().into()),
            };
            if let Some(node) = &written.weight {
                let weight = this.integer(node, "a weight")?;
                if weight < 0 {
                    let message = format!("a weight cannot be negative, and this is {weight}");
                    return Err(Fault::new(&node.span, message).help("prefer the opposite instead"));
                }
                rule.weight = Some(weight);
            }
            let words = rule.label().unwrap_or(rule.bindings()).len() / size_of::<Value>();
            let parts = this.measure(&rule.expr, span)?;
            this.grow(parts + words as u64, span)?;
            if !is_kept {
                return Ok(());
            }
            this.problem.add_rule(rule).map_err(|message| Fault::new(span, message))
        })
    }

    pub(in super::super) fn objective(
        &mut self,
        sense: Sense,
        node: &Node,
        line: usize,
    ) -> Outcome<()> {
        self.resolve([node], &[], false)?;
        let expr = self.number(node)?;
        self.measure(&expr, &node.span)?;
        let is_second = self.problem.objective().is_some();
        (self.problem.set_objective(Objective::new(sense, expr, line))).map_err(|message| {
            Fault::new(&node.span, message).perhaps(is_second.then_some(ONE_OBJECTIVE))
        })
    }
}
