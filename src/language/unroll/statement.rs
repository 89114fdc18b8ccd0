//! Adds declarations, rules and the objective to the problem.

use std::sync::Arc;

use super::super::fault::{Fault, ONE_OBJECTIVE, Outcome, Span};
use super::super::syntax::{Form, Name, Node, Variables, WrittenRule, loop_names};
use super::super::term::Term;
use super::super::value::Value;
use super::logic::Junction;
use super::{Binding, Unroller};
use crate::base::{limits, quoted};
use crate::problem::model::{
    Declaration, Expr, Kind, Objective, Rule, Sense, Sort, Tag, Unit, overflow,
};

impl Unroller {
    /// Checks the names of a `let`, and declares its symbols.
    pub(in super::super) fn check_definition(&mut self, node: &Node) -> Outcome<()> {
        self.resolve([node], &[], true)
    }

    pub(in super::super) fn definition(&mut self, node: &Node) -> Outcome<Value> {
        self.check_definition(node)?;
        let value = self.raw(node)?;
        self.keep(&value, &node.span)?;
        Ok(value)
    }

    /// The value of a `--set`, which may not depend on variables.
    pub(in super::super) fn setting(&mut self, node: &Node, replaced: &Span) -> Outcome<Value> {
        let outer = self.enter(usize::MAX, replaced);
        let value = self.definition(node);
        self.leave(outer);
        let value = value?;
        match &value {
            Value::One(expr) | Value::Measure(expr, _) if value.constant().is_none() => {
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

    /// Notes what a rule that has just been unrolled counts in, for `explain` to word its numbers.
    fn note_unit(&mut self, line: usize, text: &Arc<str>, expr: &Expr) {
        let is_comparison = |expr: &Expr| matches!(expr, Expr::Compare(..));
        let is_chain = matches!(expr, Expr::And(parts) if parts.iter().all(is_comparison));
        if let (Some(Kind::Measure(unit)), true) =
            (self.compared_as, is_comparison(expr) || is_chain)
        {
            let units = &mut Arc::make_mut(&mut self.problem.presentation).units;
            let known = units.entry((line, text.clone())).or_insert(Some(unit));
            *known = known.filter(|&known| known == unit);
        }
    }

    pub(in super::super) fn rule(&mut self, written: &WrittenRule, line: usize) -> Outcome<()> {
        self.resolve(written.nodes(), &written.loops, false)?;
        let text: Arc<str> = written.text.as_str().into();
        let (names, span) = (loop_names(&written.loops), &written.body.span);
        self.repeat(
            &written.loops,
            Self::has_room_for_rules,
            true,
            &mut |this, is_kept, condition| {
                this.compared_as = None;
                let mut expr = this.boolean(&written.body)?;
                this.note_unit(line, &text, &expr);
                if let Some(condition) = condition {
                    expr = Junction::of(false, [condition.negated(), expr]);
                }
                let mut rule = Rule::new(expr, line, text.clone());
                rule.tag = match &written.label {
                    Some(parts) => Tag::Label(this.label(parts)?.as_str().into()),
                    None => Tag::Bindings(this.show_bindings(&names).as_str().into()),
                };
                if let Some(node) = &written.weight {
                    let weight = this
                        .quantity(node)
                        .and_then(|it| this.fixed(it, "a weight", &node.span))?;
                    if weight.steps < 0 {
                        let message = format!("a weight cannot be negative, and this is {weight}");
                        return Err(
                            Fault::new(&node.span, message).help("prefer the opposite instead")
                        );
                    }
                    rule.weight = Some(weight.steps);
                    this.weights.extend(is_kept.then_some(weight));
                }
                let words = rule.label().unwrap_or(rule.bindings()).len() / size_of::<Value>();
                let parts = this.measure(&rule.expr, span)?;
                this.grow(parts + words as u64, span)?;
                if !is_kept {
                    return Ok(());
                }
                this.problem.add_rule(rule).map_err(|message| Fault::new(span, message))
            },
        )
    }

    /// A first goal of `wishes`, if nothing has that name, leaves the broken wishes to count alone.
    pub(in super::super) fn goals(&mut self, goals: &[(Sense, Node)], line: usize) -> Outcome<()> {
        for (place, (sense, node)) in goals.iter().enumerate() {
            self.make_room();
            let term = match node.form {
                Form::Name(id)
                    if self.names.text(id) == "wishes"
                        && matches!(self.bindings[id], Binding::Free)
                        && self.builtin(id).is_none() =>
                {
                    if place > 0 {
                        return Err(Fault::new(&node.span, "broken wishes count in the first goal")
                            .help("for a later one, write a sum, as in `then count(x[i] != 1 for i in 1..n)`"));
                    }
                    Term::of(0, Kind::Integer)
                }
                _ => self.resolve([node], &[], false).and_then(|()| self.quantity(node))?,
            };
            self.measure(&term.expr, &node.span)?;
            let is_second = self.problem.objective().is_some();
            let goal =
                Objective { kind: term.unit().kind(), ..Objective::new(*sense, term.expr, line) };
            let added = if place == 0 {
                self.problem.set_objective(goal)
            } else {
                self.problem.add_goal(goal)
            };
            added.map_err(|message| {
                Fault::new(&node.span, message)
                    .perhaps((place == 0 && is_second).then_some(ONE_OBJECTIVE))
            })?;
        }
        Ok(())
    }

    /// Brings the weights and the first goal to one unit, since they are added up.
    pub(in super::super) fn weigh(&mut self) -> Result<(), String> {
        let is_plain = self.problem.score_kind() == Kind::Integer
            && self.weights.iter().all(|it| it.unit == Unit::ONE);
        if is_plain || self.weights.is_empty() {
            return Ok(());
        }
        let mut goal = (self.problem.objective().cloned()).unwrap_or(Objective::new(
            Sense::Minimize,
            Expr::integer(0),
            0,
        ));
        let (own, mut unit) = (Term { expr: goal.expr, kind: goal.kind }, self.weights[0].unit);
        let span =
            |unit: Unit| if unit.sort.is_instant() { unit.with_sort(Sort::Duration) } else { unit };
        for other in
            self.weights.iter().map(|it| it.unit).chain((!own.is_zero()).then(|| own.unit()))
        {
            let message = || {
                format!(
                    "a weight is {}, and cannot be added to {}; give the goal and all weights the same sort, as in `weight 30 min`",
                    unit.noun(),
                    other.noun()
                )
            };
            unit = unit.common(other).filter(|_| unit.is_like(span(other))).ok_or_else(message)?;
        }
        let weights = self
            .weights
            .iter()
            .map(|it| it.unit.convert(it.steps, unit))
            .collect::<Option<Vec<_>>>();
        let (expr, weights) = own.counted_in(unit).zip(weights).ok_or_else(overflow)?;
        (goal.expr, goal.kind) = (expr, unit.kind());
        self.problem.reweigh(goal, &weights)
    }

    /// Reads another text, such as an included file. What must point into the model points at `span`.
    pub(in super::super) fn enter(&mut self, text: usize, span: &Span) -> (usize, Option<Span>) {
        let outer = (std::mem::replace(&mut self.text, text), self.groups.setting.clone());
        self.groups.setting.get_or_insert(span.clone());
        self.last_cell = None;
        outer
    }

    pub(in super::super) fn leave(&mut self, outer: (usize, Option<Span>)) {
        (self.text, self.groups.setting) = outer;
        self.last_cell = None;
    }
}
