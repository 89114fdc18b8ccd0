//! Checks every name of a statement before it is unrolled, so that a slip is found even in a branch
//! that is not taken, or under a repetition of nothing.

use super::super::fault::{Fault, Outcome, Span, suggestion};
use super::super::syntax::{Form, Items, Loop, Name, NameId, Node, loop_names};
use super::super::value::Value;
use super::function::unknown_function;
use super::{Binding, Unroller};
use crate::base::{limits, quoted};
use crate::problem::model::{Expr, Kind, Set};

#[derive(Default)]
struct Scope {
    /// How many repetitions bind each name.
    repeated: rustc_hash::FxHashMap<NameId, usize>,
    /// The names that run over a list of ids, each with that list.
    ids: rustc_hash::FxHashMap<NameId, NameId>,
    declares_symbols: bool,
    is_spoilt: bool,
    /// Compared strings that were new, which the rest of the statement may still give a use.
    strays: Vec<(i64, Span)>,
}

impl Unroller {
    /// Checks expressions that stand under these loops.
    pub(super) fn resolve<'a>(
        &mut self,
        nodes: impl IntoIterator<Item = &'a Node>,
        loops: &[Loop],
        declares_symbols: bool,
    ) -> Outcome<()> {
        self.make_room();
        self.resolve_in(Scope { declares_symbols, ..Scope::default() }, nodes, loops)
    }

    /// Checks the body of a function.
    pub(super) fn resolve_under(&mut self, parameters: &[Name], body: &Node) -> Outcome<()> {
        self.make_room();
        let repeated = parameters.iter().map(|parameter| (parameter.id, 1)).collect();
        self.resolve_in(Scope { repeated, declares_symbols: true, ..Scope::default() }, [body], &[])
    }

    fn resolve_in<'a>(
        &mut self,
        mut scope: Scope,
        nodes: impl IntoIterator<Item = &'a Node>,
        loops: &[Loop],
    ) -> Outcome<()> {
        self.check_repeated(nodes, loops, &mut scope);
        scope.strays.iter().for_each(|(symbol, span)| self.warn_of_stray(*symbol, span));
        if scope.is_spoilt { Err(Fault::reported()) } else { Ok(()) }
    }

    /// What a name means if nothing has declared it.
    pub(super) fn builtin(&self, id: NameId) -> Option<Value> {
        let text = self.names.text(id);
        match self.problem.symbol_spelt(text) {
            _ if text == "bool" => Some(Value::Set(Set::Range(0, 1), Kind::Boolean)),
            symbol => Some(Value::One(Expr::Const(symbol?, Kind::Symbol))),
        }
    }

    fn check_repeated<'a>(
        &mut self,
        nodes: impl IntoIterator<Item = &'a Node>,
        loops: &[Loop],
        scope: &mut Scope,
    ) {
        for each in loops {
            self.check(&each.source, scope);
            let ids = match each.source.form {
                Form::Name(id) if self.id_lists.contains(&id) && !scope.binds(id) => Some(id),
                _ => None,
            };
            for name in loop_names(std::slice::from_ref(each)) {
                *scope.repeated.entry(name.id).or_default() += 1;
                scope.ids.remove(&name.id);
                scope.ids.extend(ids.map(|ids| (name.id, ids)));
            }
            each.filter.iter().for_each(|filter| self.check(filter, scope));
        }
        nodes.into_iter().for_each(|node| self.check(node, scope));
        for name in loop_names(loops) {
            scope.repeated.entry(name.id).and_modify(|count| *count -= 1);
            scope.ids.remove(&name.id);
        }
    }

    fn check(&mut self, node: &Node, scope: &mut Scope) {
        let operands = node.form.operands().into_iter();
        match &node.form {
            Form::In(pair) | Form::NotIn(pair) => match &pair[1].form {
                Form::Set(items) | Form::List(items)
                    if items.loops.is_empty()
                        && !matches!(pair[0].form, Form::Text(_))
                        && !scope.declares_symbols =>
                {
                    self.check_compared([&pair[0]].into_iter().chain(&items.nodes), scope);
                }
                _ => self.check_compared(pair.iter(), scope),
            },
            Form::Index(base, rest) => {
                operands.for_each(|node| self.check(node, scope));
                if let (Form::Name(list), [Node { form: Form::Name(index), .. }]) =
                    (&base.form, &rest[..])
                    && let Some(&ids) = scope.ids.get(index).filter(|_| !scope.binds(*list))
                {
                    self.warn_if_by_place(*list, ids, &node.span);
                }
            }
            Form::Compare(..) => self.check_compared(operands, scope),
            Form::Text(text) => _ = self.strays.remove(&self.problem.intern_spelt(text)),
            Form::Name(id) => self.check_name(*id, &node.span, scope),
            Form::List(items) => self.check_repeated(&items.nodes, &items.loops, scope),
            Form::Set(items) => {
                if scope.declares_symbols && items.loops.is_empty() {
                    self.declare_symbols(items, scope);
                }
                self.check_repeated(&items.nodes, &items.loops, scope);
            }
            Form::Call(name, arguments) => {
                let is_declared = matches!(self.bindings[name.id], Binding::Bound(_));
                let unknown = unknown_function(self.names.text(name.id), is_declared, &name.span);
                match unknown
                    .filter(|_| self.closure_named(name.id).is_none() && !scope.binds(name.id))
                {
                    Some(_) if matches!(self.bindings[name.id], Binding::Spoilt) => {
                        scope.is_spoilt = true
                    }
                    Some(fault) => {
                        self.faults.push(fault);
                        scope.is_spoilt = true;
                    }
                    None => arguments.iter().for_each(|node| self.check(node, scope)),
                }
            }
            _ => operands.for_each(|node| self.check(node, scope)),
        }
    }

    fn check_compared<'a>(
        &mut self,
        nodes: impl Iterator<Item = &'a Node> + Clone,
        scope: &mut Scope,
    ) {
        let has_setting = nodes.clone().any(|node| self.is_setting(node));
        for node in nodes {
            match &node.form {
                Form::Text(text) if !has_setting => {
                    scope.strays.extend(self.new_stray(text).map(|new| (new, node.span.clone())));
                }
                _ => self.check(node, scope),
            }
        }
    }

    fn declare_symbols(&mut self, items: &Items, scope: &Scope) {
        for node in &items.nodes {
            if let Form::Name(id) = node.form
                && matches!(self.bindings[id], Binding::Free)
                && !scope.binds(id)
            {
                self.strays.remove(&self.problem.intern_spelt(self.names.text(id)));
            }
        }
    }

    fn check_name(&mut self, id: NameId, span: &Span, scope: &mut Scope) {
        match self.bindings[id] {
            Binding::Bound(_) => {}
            _ if scope.binds(id) => {}
            Binding::Free if self.builtin(id).is_some() => {}
            Binding::Free if self.faults.len() < limits::REPORTED_ERRORS => {
                let name = self.names.text(id);
                let means = |&other: &NameId| {
                    matches!(self.bindings[other], Binding::Bound(_)) || scope.binds(other)
                };
                let declared = (0..self.bindings.len()).filter(means).map(|id| self.names.text(id));
                let known = declared.chain(self.problem.symbols()).chain(["true", "false", "bool"]);
                let help = suggestion(name, known).unwrap_or_else(|| {
                    "a name is declared before its use, by `var`, `let`, `data` or a `for`".into()
                });
                let fault = Fault::new(span, format!("unknown name {}", quoted(name)));
                self.faults.push(fault.help(help));
                self.bindings[id] = Binding::Spoilt;
                scope.is_spoilt = true;
            }
            _ => scope.is_spoilt = true,
        }
    }
}

impl Scope {
    fn binds(&self, id: NameId) -> bool {
        self.repeated.get(&id).is_some_and(|&count| count > 0)
    }
}
