//! Builds lists and sets, and flattens them.

use super::super::fault::{Fault, Outcome, Span};
use super::super::syntax::{Items, Node};
use super::super::term::Term;
use super::super::value::{Keying, Value, common_kind};
use super::Unroller;
use super::pairing::Pairing;
use crate::base::limits;
use crate::problem::model::{Expr, Kind, Set};

type Taker<'a> = dyn FnMut(&mut Unroller, Value, Option<Expr>, &Span) -> Outcome<()> + 'a;

impl Unroller {
    /// Hands over each item, with the condition on which it is there and the span that it came from.
    pub(super) fn each_item(
        &mut self,
        items: &Items,
        are_optional: bool,
        take: &mut Taker,
    ) -> Outcome<()> {
        self.repeat(&items.loops, Self::has_room, are_optional, &mut |this, is_kept, condition| {
            items.nodes.iter().try_for_each(|node| {
                let value = match this.raw(node)? {
                    value @ (Value::One(_) | Value::Row(..)) => value,
                    other => this.plain(other, &node.span)?,
                };
                match value.constant() {
                    _ if is_kept => take(this, value, condition.clone(), &node.span),
                    Some(_) => Ok(()),
                    None => this.keep(&value, &node.span),
                }
            })
        })
    }

    /// `+` joins sets or lists, and `-` takes the members of one set from another.
    pub(super) fn joined(
        &mut self,
        first: Value,
        span: &Span,
        rest: &[(i64, Node)],
    ) -> Outcome<Value> {
        let mut left = self.plain(first, span)?;
        for (sign, node) in rest {
            let (right, both) = (self.value(node)?, span.start..node.span.end);
            if right.len().is_none() {
                let help = "choose one item, as in `x[i]`, or add them up with `sum(x)`";
                return Err(self.mismatch("a number", &left, span).help(help));
            }
            self.grow(left.len().unwrap_or(0).saturating_add(right.len().unwrap_or(0)), &both)?;
            left = match (&left, sign) {
                (Value::Set(set, kind), _) => {
                    let (other, own) = self.set_of(&right, false, &node.span)?;
                    let (mut parts, kind) =
                        self.alike(vec![(set.clone(), *kind), (other, own)], &both)?;
                    let (other, set) = (parts.remove(1), parts.remove(0));
                    let kept = set.iter().filter(|&member| *sign == 1 || !other.contains(member));
                    Value::Set(kept.chain(other.iter().filter(|_| *sign == 1)).collect(), kind)
                }
                (_, 1) => {
                    let mut items = Vec::new();
                    for list in [&left, &right] {
                        self.need_list(list, &both)?;
                        for place in 0..list.len().unwrap_or(0) {
                            items.push(self.raw_item(list, place, &both)?);
                        }
                    }
                    Value::list(items)
                }
                _ => {
                    let help = "`-` takes one set from another; of a list, write `[x for x in xs if x not in ys]`";
                    return Err(self.mismatch("a number or a set", &left, span).help(help));
                }
            };
        }
        Ok(left)
    }

    /// The sets with their members in the steps of one unit, and the kind of those.
    pub(super) fn alike(
        &mut self,
        parts: Vec<(Set, Kind)>,
        span: &Span,
    ) -> Outcome<(Vec<Set>, Kind)> {
        let kinds = || parts.iter().filter(|part| part.0.len() > 0).map(|part| part.1);
        let (first, is_symbol) =
            (kinds().next().unwrap_or(Kind::Integer), |kind| kind == Kind::Symbol);
        if let Some(kind) = kinds().try_fold(first, common_kind) {
            return Ok((parts.into_iter().map(|part| part.0).collect(), kind));
        } else if kinds().any(is_symbol) {
            let help = (!self.tables.is_empty())
                .then_some("a table's numbers are names if it is read `with COLUMN as text`");
            return Err(Fault::new(span, "a set cannot mix symbols with numbers").perhaps(help));
        }
        self.grow(parts.iter().fold(0, |sum, part| sum.saturating_add(part.0.len())), span)?;
        let terms =
            parts.iter().flat_map(|(set, kind)| set.iter().map(|member| Term::of(member, *kind)));
        let (members, kind) = self.in_one_unit(terms.collect(), span)?;
        let mut members = members.iter().filter_map(|member| member.evaluate(&[]));
        Ok((
            parts
                .iter()
                .map(|part| members.by_ref().take(part.0.len() as usize).collect())
                .collect(),
            kind,
        ))
    }

    pub(super) fn list(&mut self, items: &Items, span: &Span) -> Outcome<Value> {
        let mut values = Vec::new();
        self.each_item(items, false, &mut |this, value, _, span| {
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
        let list = match self.raw(node)? {
            table @ Value::Table(_) => table,
            other => self.plain(other, &node.span)?,
        };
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
            Value::One(expr) | Value::Measure(expr, _) => self.measure(expr, span)?,
            _ => 1,
        };
        self.grow(parts, span)
    }

    /// A set among the items gives its members, so that `{1..3, 7}` has four.
    pub(super) fn set(&mut self, items: &Items, span: &Span) -> Outcome<Value> {
        let mut parts: Vec<(Set, Kind)> = Vec::new();
        self.each_item(items, false, &mut |this, value, _, span| {
            let single =
                value.constant().map(|(member, kind)| Value::Set(Set::Range(member, member), kind));
            let value = single.unwrap_or(value);
            let (set, kind) = match value {
                Value::Set(set, _) if set.len() == 0 => return Ok(()),
                Value::Set(set, kind) => (set, kind),
                Value::One(other) | Value::Measure(other, _) => {
                    let help = "a list may hold variables: `[x, y]`; a symbol that shares a \
                                variable's name goes in double quotes";
                    return Err(this.not_constant("a member of a set", &other, span).help(help));
                }
                _ => {
                    let help = "a list may hold lists: `[[1, 2], [3, 4]]`";
                    return Err(this.mismatch("a single value", &value, span).help(help));
                }
            };
            if parts
                .first()
                .is_some_and(|(_, first)| (*first == Kind::Symbol) != (kind == Kind::Symbol))
            {
                return Err(Fault::new(span, "a set cannot mix symbols with numbers"));
            }
            parts.push((set, kind));
            this.grow(1, span)
        })?;

        if let [(set, kind)] = &parts[..] {
            return Ok(Value::Set(set.clone(), *kind));
        }
        self.grow(parts.iter().fold(0, |sum, (set, _)| sum.saturating_add(set.len() - 1)), span)?;
        let (parts, kind) = self.alike(parts, span)?;
        Ok(Value::Set(parts.iter().flat_map(Set::iter).collect(), kind))
    }

    /// A domain, or with `must_differ` an index set. A list stands for its elements.
    pub(super) fn as_set(&mut self, node: &Node, must_differ: bool) -> Outcome<(Set, Kind)> {
        let value = self.value(node)?;
        self.warn_if_object(&value, &node.span);
        self.set_of(&value, must_differ, &node.span)
    }

    pub(super) fn set_of(
        &mut self,
        value: &Value,
        must_differ: bool,
        span: &Span,
    ) -> Outcome<(Set, Kind)> {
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
            let term = self.as_term(item, span).map_err(|fault| fault.perhaps(help))?;
            let kind = term.kind;
            match term.expr {
                Expr::Const(member, _)
                    if !seen.insert((member, kind == Kind::Symbol, kind.unit())) && must_differ =>
                {
                    let shown = self.problem.show_value(member, kind);
                    let message = format!("indices must differ, but this list has {shown} twice");
                    return Err(Fault::new(span, message).help("`{x for x in xs}` drops repeats"));
                }
                Expr::Const(..) => {}
                other => return Err(self.not_constant("a member of a set", &other, span)),
            }
        }
        if let Some(members) = members(value) {
            return Ok(members);
        }
        let parts = (0..length).filter_map(|place| value.item(place).constant());
        let (parts, kind) =
            self.alike(parts.map(|(it, kind)| (Set::Range(it, it), kind)).collect(), span)?;
        let set: Set = parts.iter().flat_map(Set::iter).collect();
        if must_differ && set.len() < length {
            return Err(Fault::new(span, "indices must differ, but this list has one twice"));
        }
        Ok((set, kind))
    }

    /// Appends the single values, by rows.
    pub(super) fn flatten(
        &mut self,
        value: &Value,
        span: &Span,
        into: &mut Vec<Term>,
    ) -> Outcome<()> {
        self.has_room(value.leaves().saturating_add(into.len() as u64), span)?;
        self.need_list(value, span)?;
        match value {
            _ if value.len().is_none() => {
                self.reuse(value, span)?;
                into.push(self.as_term(value.clone(), span)?);
            }
            Value::Array { first, array, .. } => {
                self.work(value.leaves(), span)?;
                into.extend(
                    (*first..)
                        .take(value.leaves() as usize)
                        .map(|var| Term { expr: Expr::Var(var), kind: array.kind }),
                );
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
