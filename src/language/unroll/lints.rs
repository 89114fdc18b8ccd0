//! Warns of expressions that are legal, but most likely say something other than what was meant.

use super::super::fault::{Fault, Span};
use super::super::syntax::{Form, NameId, Node};
use super::super::value::{Keying, Value};
use super::{Binding, Unroller};
use crate::base::quoted;
use crate::problem::model::names::identifier;
use crate::problem::model::{Expr, Kind, Set};

impl Unroller {
    fn bound(&self, id: NameId) -> Option<&Value> {
        if let Binding::Bound(value) = &self.bindings[id] { Some(value) } else { None }
    }

    /// As in `shift[day] != day for day in days`, where the second `day` was meant as a shift.
    pub(super) fn warn_if_hidden(&mut self, node: &Node, other: &Value) {
        let (Form::Name(id), Value::One(Expr::Var(var))) = (&node.form, other) else { return };
        if self.problem.declaration(*var).kind != Kind::Symbol {
            return;
        }
        let (name, domain) = (self.names.text(*id), self.problem.domain(*var));
        let hides = || self.problem.symbol_spelt(name).is_some_and(|it| domain.contains(it));
        let never_matches = match self.bound(*id) {
            Some(Value::One(Expr::Const(own, Kind::Symbol))) => !domain.contains(*own) && hides(),
            Some(Value::One(Expr::Var(own))) if hides() => {
                !self.problem.domain(*own).iter().any(|it| domain.contains(it))
            }
            _ => false,
        };
        if never_matches {
            let message =
                format!("{} is a declared name here, which hides the symbol", quoted(name));
            let help = format!("choose another name, or write the symbol as \"{name}\"");
            self.warn(Fault::new(&node.span, message).help(help));
        }
    }

    /// Remembers a list of numbers, such as a column of ids, that an array is indexed by.
    pub(super) fn note_ids(&mut self, node: &Node, (set, kind): &(Set, Kind)) {
        if let Form::Name(id) = node.form
            && *kind == Kind::Integer
            && !matches!(set, Set::Range(1, _))
            && self.plain_length(id).is_some()
        {
            self.id_lists.insert(id);
        }
    }

    /// As in `cost[i] for i in id`, where `cost` has an item for each id.
    pub(super) fn warn_if_by_place(&mut self, list: NameId, ids: NameId, span: &Span) {
        if list != ids && self.plain_length(list) == self.plain_length(ids) {
            let [list, ids] = [list, ids].map(|id| identifier(self.names.text(id)));
            let message =
                format!("`{list}` is indexed by place, and not by the numbers in `{ids}`");
            let help = format!("to look a value up by them, index `keyed({ids}, {list})`");
            self.warn(Fault::new(span, message).help(help));
        }
    }

    fn plain_length(&self, id: NameId) -> Option<u64> {
        let is_plain = |it: &&Value| matches!(it, Value::List(_)) && it.keying() == Keying::Places;
        self.bound(id).filter(is_plain)?.len()
    }

    pub(super) fn warn_if_out_of_range(&mut self, index: &Expr, set: &Set, span: &Span) {
        let Expr::Var(var) = index else { return };
        let Some((own, all)) = self.problem.domain(*var).bounds().zip(set.bounds()) else { return };
        if own.0 > all.1 || own.1 < all.0 {
            let help = format!(
                "the indices run from {} to {}; `keyed(keys, values)` gives a list other ones",
                all.0, all.1
            );
            self.warn(Fault::new(span, "no value of this index is in range").help(help));
        }
    }

    /// As in `count(x[i] = 1) <= 1 for i in 1..n`.
    pub(super) fn warn_of_lone_value(&mut self, name: &str, span: &Span) {
        let effect = match name {
            "all_different" | "increasing" => "always holds",
            _ => "is just that value",
        };
        let help = format!("a repetition goes inside the brackets: `{name}(x[i] for i in 1..n)`");
        self.warn(Fault::new(span, format!("`{name}` of a single value {effect}")).help(help));
    }
}
