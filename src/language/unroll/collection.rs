//! Builds lists and sets, and flattens them.

use super::super::fault::{Fault, Outcome, Span};
use super::super::syntax::{Items, Node};
use super::super::value::{Keying, Value, common_kind};
use super::Unroller;
use super::pairing::Pairing;
use crate::base::limits;
use crate::problem::model::{Expr, Kind, Set};

impl Unroller {
    /// Hands over each item, with the span that it came from.
    pub(super) fn each_item(
        &mut self,
        items: &Items,
        take: &mut dyn FnMut(&mut Self, Value, &Span) -> Outcome<()>,
    ) -> Outcome<()> {
        self.repeat(&items.loops, Self::has_room, &mut |this, is_kept| {
            items.nodes.iter().try_for_each(|node| {
                let value = this.value(node)?;
                match value.constant() {
                    _ if is_kept => take(this, value, &node.span),
                    Some(_) => Ok(()),
                    None => this.keep(&value, &node.span),
                }
            })
        })
    }

    pub(super) fn list(&mut self, items: &Items, span: &Span) -> Outcome<Value> {
        let mut values = Vec::new();
        self.each_item(items, &mut |this, value, span| {
            this.keep(&value, span)?;
            values.push(value);
            Ok(())
        })?;
        let list = Value::list(values);
        if list.depth() > limits::NESTING { Err(Fault::too_deep(span)) } else { Ok(list) }
    }

    /// `keyed(keys, values)`: the values, indexed by the keys.
    pub(super) fn keyed(&mut self, keys: &Node, values: &Node) -> Outcome<Value> {
        let lead = self.value(keys)?;
        let index = self.set_of(&lead, true, &keys.span)?;
        let (mut list, span) = (self.value(values)?, &values.span);
        if lead.keys().is_some() {
            list = self.arranged(lead.keys().as_ref(), list, Pairing::SameThings, span)?;
        } else {
            list = self.looked_up(&index, list, span)?;
        }
        let length = list.len().ok_or_else(|| self.mismatch("a list", &list, span))?;
        if length != index.0.len() {
            let message =
                format!("expected one value for each key: {}, not {length}", index.0.len());
            return Err(Fault::new(span, message));
        }
        self.need_list(&list, span)?;
        self.grow(length, span)?;
        let items = (0..length).map(|place| self.item(&list, place, span));
        Ok(Value::indexed(items.collect::<Outcome<_>>()?, index, Keying::Keys))
    }

    /// `keys(list)` is the set of its indices, and `values(list)` its items indexed from 1.
    pub(super) fn keys_or_values(
        &mut self,
        wants_keys: bool,
        node: &Node,
        span: &Span,
    ) -> Outcome<Value> {
        let list = self.value(node)?;
        let (keys, kind) =
            list.index().ok_or_else(|| self.mismatch("a list", &list, &node.span))?;
        if wants_keys {
            return Ok(Value::Set(keys, kind));
        }
        self.need_list(&list, span)?;
        self.grow(keys.len(), span)?;
        let items = (0..keys.len()).map(|place| self.item(&list, place, span));
        items.collect::<Outcome<_>>().map(Value::list)
    }

    pub(super) fn warn_if_object(&mut self, value: &Value, span: &Span) {
        if value.keying() == Keying::Object {
            let message = "this runs over the values of a JSON object, not over its keys";
            self.warn(Fault::new(span, message).help("say which: `keys(…)` or `values(…)`"));
        }
    }

    /// Accounts for the memory of an item.
    pub(super) fn keep(&mut self, value: &Value, span: &Span) -> Outcome<()> {
        let parts = match value {
            Value::One(expr) => self.measure(expr, span)?,
            _ => 1,
        };
        self.grow(parts, span)
    }

    /// A set among the items gives its members, so that `{1..3, 7}` has four.
    pub(super) fn set(&mut self, items: &Items, span: &Span) -> Outcome<Value> {
        let mut parts: Vec<(Set, Kind)> = Vec::new();
        self.each_item(items, &mut |this, value, span| {
            let (set, kind) = match value {
                Value::One(Expr::Const(value, kind)) => (Set::Range(value, value), kind),
                Value::Set(set, _) if set.len() == 0 => return Ok(()),
                Value::Set(set, kind) => (set, kind),
                Value::One(other) => {
                    let help = "a list may hold variables: `[x, y]`; a symbol that shares a \
                                variable's name goes in double quotes";
                    return Err(this.not_constant("a member of a set", &other, span).help(help));
                }
                _ => {
                    let help = "a list may hold lists: `[[1, 2], [3, 4]]`";
                    return Err(this.mismatch("a single value", &value, span).help(help));
                }
            };
            if parts.first().is_some_and(|(_, first)| common_kind(*first, kind).is_none()) {
                return Err(Fault::new(span, "a set cannot mix symbols with numbers"));
            }
            parts.push((set, kind));
            this.grow(1, span)
        })?;
        let kinds = parts.iter().map(|(_, kind)| *kind);
        let kind = kinds.reduce(|a, b| if a == b { a } else { Kind::Integer });
        if let [(set, kind)] = &parts[..] {
            return Ok(Value::Set(set.clone(), *kind));
        }
        self.grow(parts.iter().fold(0, |sum, (set, _)| sum.saturating_add(set.len() - 1)), span)?;
        let set = parts.iter().flat_map(|(set, _)| set.iter()).collect();
        Ok(Value::Set(set, kind.unwrap_or(Kind::Integer)))
    }

    /// A domain, or with `must_differ` an index set. A list stands for its elements.
    pub(super) fn as_set(&mut self, node: &Node, must_differ: bool) -> Outcome<(Set, Kind)> {
        let value = self.value(node)?;
        self.warn_if_object(&value, &node.span);
        self.set_of(&value, must_differ, &node.span)
    }

    fn set_of(&mut self, value: &Value, must_differ: bool, span: &Span) -> Outcome<(Set, Kind)> {
        let length = match value {
            Value::Set(set, kind) => return Ok((set.clone(), *kind)),
            _ => value.len().ok_or_else(|| {
                self.mismatch("a set", value, span)
                    .help("write a range such as `1..n`, or a set such as `{red, green}`")
            })?,
        };
        self.work(length, span)?;
        let mut seen = rustc_hash::FxHashSet::default();
        for place in 0..length {
            let item = value.item(place).into_owned();
            let help = matches!(item, Value::Set(..)).then_some(
                "a range or a set needs no square brackets: write `1..3`, or `{1..3, 7}` to join some",
            );
            match self.as_single(item, span).map_err(|fault| fault.perhaps(help))? {
                Expr::Const(member, kind)
                    if !seen.insert((member, kind == Kind::Symbol)) && must_differ =>
                {
                    let shown = self.problem.show_value(member, kind);
                    let message = format!("indices must differ, but this list has {shown} twice");
                    return Err(Fault::new(span, message).help("`{x for x in xs}` drops repeats"));
                }
                Expr::Const(..) => {}
                other => return Err(self.not_constant("a member of a set", &other, span)),
            }
        }
        members(value).ok_or_else(|| Fault::new(span, "a set cannot mix symbols with numbers"))
    }

    /// Appends the single values, by rows.
    pub(super) fn flatten(
        &mut self,
        value: &Value,
        span: &Span,
        into: &mut Vec<Expr>,
    ) -> Outcome<()> {
        self.has_room(value.leaves().saturating_add(into.len() as u64), span)?;
        self.need_list(value, span)?;
        match value {
            Value::One(expr) => {
                self.reuse(value, span)?;
                into.push(expr.clone());
            }
            Value::Array { first, .. } => {
                self.work(value.leaves(), span)?;
                into.extend((*first..).take(value.leaves() as usize).map(Expr::Var));
            }
            _ if value.leaves() == 0 => {}
            _ => {
                let length = value.len().unwrap_or(0);
                self.work(length, span)?;
                (0..length).try_for_each(|place| self.flatten(&value.item(place), span, into))?;
            }
        }
        Ok(())
    }
}

/// The items as a set, if they are constants of one kind.
pub(super) fn members(value: &Value) -> Option<(Set, Kind)> {
    let list = match value {
        Value::Set(set, kind) => return Some((set.clone(), *kind)),
        Value::List(list) if !list.items.is_empty() => list,
        _ => return (value.len()? == 0).then_some((Set::Range(1, 0), Kind::Integer)),
    };
    let build = || {
        let first = list.items[0].constant()?.1;
        let kind = list
            .items
            .iter()
            .try_fold(first, |kind, item| common_kind(kind, item.constant()?.1))?;
        Some((list.items.iter().filter_map(|item| Some(item.constant()?.0)).collect(), kind))
    };
    list.members.get_or_init(build).clone()
}
