//! The functions that a model defines, as in `let end(t) = start[t] + hours[t]`.

use std::rc::Rc;

use super::super::fault::{Fault, Outcome, Span};
use super::super::syntax::{Definition, Form, NameId, Node};
use super::super::value::Value;
use super::{Binding, Unroller};
use crate::base::{counted, limits, quoted};

pub(in super::super) struct Closure {
    definition: Rc<Definition>,
    /// What the names of its body meant where it was defined, since a caller's repetition may hide them.
    captured: Vec<(NameId, Binding)>,
    /// The text that its spans are of.
    text: usize,
    /// The levels of its body.
    depth: usize,
}

impl Unroller {
    pub(in super::super) fn closure(&mut self, definition: &Rc<Definition>) -> Outcome<Value> {
        self.resolve_under(&definition.parameters, &definition.body)?;
        let mut used = Vec::new();
        let depth = survey(&definition.body, &mut used);
        used.sort_unstable();
        used.dedup();
        used.retain(|&id| definition.parameters.iter().all(|parameter| parameter.id != id));
        let captured = used.into_iter().map(|id| (id, self.bindings[id].clone())).collect();
        Ok(Value::Function(Rc::new(Closure {
            definition: definition.clone(),
            captured,
            text: self.text,
            depth,
        })))
    }

    pub(super) fn closure_named(&self, id: NameId) -> Option<&Rc<Closure>> {
        if let Some(Binding::Bound(Value::Function(closure))) = self.bindings.get(id) {
            Some(closure)
        } else {
            None
        }
    }

    pub(super) fn apply(
        &mut self,
        closure: &Closure,
        arguments: Vec<Value>,
        span: &Span,
    ) -> Outcome<Value> {
        let Definition { name, parameters, body } = &*closure.definition;
        let named = |this: &Self| quoted(this.names.text(name.id));
        if parameters.len() != arguments.len() {
            let wanted = counted(parameters.len(), "argument");
            return Err(Fault::new(
                span,
                format!("{} takes {wanted}, not {}", named(self), arguments.len()),
            ));
        }
        // This also ends a function that is handed itself.
        if self.calls + closure.depth > limits::NESTING {
            return Err(Fault::too_deep(span));
        }
        self.work(closure.captured.len() as u64 + 1, span)?;
        let given =
            parameters.iter().map(|it| it.id).zip(arguments.into_iter().map(Binding::Bound));
        let mut hidden = Vec::from_iter(closure.captured.iter().cloned().chain(given));
        let mut swap = |this: &mut Self| {
            hidden.iter_mut().for_each(|(id, it)| std::mem::swap(&mut this.bindings[*id], it))
        };
        swap(self);
        let (outer, warned, setting) =
            (self.text, self.warnings.len(), self.groups.setting.clone());
        let is_foreign = closure.text != outer;
        if is_foreign {
            self.groups.setting.get_or_insert(span.clone());
        }
        (self.text, self.calls) = (closure.text, self.calls + closure.depth);
        let result = self.raw(body).map_err(|fault| {
            self.with_cell(fault).when(|| self.show_bindings(&Vec::from_iter(parameters)))
        });
        (self.text, self.calls, self.groups.setting) = (outer, self.calls - closure.depth, setting);
        swap(self);
        if !is_foreign {
            return result;
        }
        // Its own text is not at hand, so what it has to say points at the call.
        self.warnings.truncate(warned);
        result.map_err(|fault| fault.moved(span).noting(|| format!("in {}", named(self))))
    }
}

/// Notes the names below a node, and gives its depth.
fn survey(node: &Node, used: &mut Vec<NameId>) -> usize {
    let (below, name) = match &node.form {
        Form::List(items) | Form::Set(items) => {
            let loops =
                items.loops.iter().flat_map(|each| each.filter.iter().chain([&each.source]));
            (loops.chain(&items.nodes).collect(), None)
        }
        Form::Name(id) => (Vec::new(), Some(*id)),
        Form::Call(name, _) => (node.form.operands(), Some(name.id)),
        form => (form.operands(), None),
    };
    used.extend(name);
    1 + below.into_iter().map(|node| survey(node, used)).max().unwrap_or(0)
}
