//! Pairs the items of two lists by their keys, if both have some, and otherwise by position.

use super::super::fault::{Fault, Outcome, Span};
use super::super::value::Value;
use super::Unroller;
use crate::base::quoted;
use crate::problem::model::{Expr, Kind, Set};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Pairing {
    /// The lists describe the same things, as starts and durations do.
    SameThings,
    /// They may be about other things altogether, as two rows that are compared may.
    AnyThings,
}

const BY_KEY: &str = "lists with keys are paired by key; to pair by position, write `values(list)`";

/// Numbers that count from 0 or 1 are positions rather than identifiers.
fn counts(set: &Set) -> bool {
    matches!(set, Set::Range(0 | 1, _))
}

impl Unroller {
    /// For each key, the place of its item in the list. `None` means that they go by position.
    pub(super) fn order(
        &mut self,
        keys: Option<&(Set, Kind)>,
        list: &Value,
        pairing: Pairing,
        span: &Span,
    ) -> Outcome<Option<Vec<u64>>> {
        let Some((keys, own)) = keys.zip(list.keys()) else { return Ok(None) };
        let (lengths, kinds) = ([keys.0.len(), own.0.len()], [keys.1, own.1]);
        let has_symbols = kinds.contains(&Kind::Symbol);
        if *keys == own || lengths.contains(&0) || !has_symbols && lengths[0] != lengths[1] {
            return Ok(None);
        }
        self.work(lengths[0].saturating_add(lengths[1]), span)?;
        let places: Vec<u64> =
            keys.0.iter().filter_map(|key| self.place_of(key, keys.1, &own)).collect();
        if lengths == [places.len() as u64; 2] {
            return Ok(Some(places));
        }
        let (overlap, is_strict) = (!places.is_empty(), pairing == Pairing::SameThings);
        let are_names = kinds == [Kind::Symbol; 2];
        let are_identifiers = !counts(&keys.0) && !counts(&own.0);
        if overlap && (has_symbols || is_strict && are_identifiers) || are_names && is_strict {
            let only = |has: &(Set, Kind), lacks: &(Set, Kind), which: &str| {
                let key = has.0.iter().find(|&key| self.place_of(key, has.1, lacks).is_none())?;
                Some(format!("only the {which} has {}", self.quoted_key(key, has.1)))
            };
            let odd = [only(keys, &own, "first"), only(&own, keys, "second")];
            let odd = Vec::from_iter(odd.into_iter().flatten()).join(", and ");
            let message = format!("the keys of these lists differ: {odd}");
            return Err(Fault::new(span, message).help(BY_KEY));
        }
        if are_names {
            let message = "these lists share no key, so they are paired by position";
            self.warn(Fault::new(span, message).help("if that is meant, write `values(list)`"));
        }
        Ok(None)
    }

    /// JSON can only write a number as a key in quotes, so `"1"` and 1 go together here.
    fn place_of(&self, key: i64, kind: Kind, (set, own): &(Set, Kind)) -> Option<u64> {
        if kind.unit() != own.unit() {
            let (unit, is_plain) = (kind.unit(), kind != Kind::Symbol && *own != Kind::Symbol);
            return set.position(
                unit.convert(key, own.unit()).filter(|_| is_plain && unit.is_like(own.unit()))?,
            );
        }
        set.position(match (kind == Kind::Symbol, *own == Kind::Symbol) {
            (true, false) => {
                let text = self.problem.symbol(key);
                text.parse().ok().filter(|number: &i64| number.to_string() == text)?
            }
            (false, true) => self.problem.symbol_number(&key.to_string())?,
            _ => key,
        })
    }

    fn quoted_key(&self, key: i64, kind: Kind) -> String {
        if kind == Kind::Symbol {
            quoted(self.problem.symbol(key))
        } else {
            self.problem.plain_text(key, kind)
        }
    }

    /// The list with its items in the order of these keys.
    pub(super) fn arranged(
        &mut self,
        keys: Option<&(Set, Kind)>,
        list: Value,
        pairing: Pairing,
        span: &Span,
    ) -> Outcome<Value> {
        let Some(order) = self.order(keys, &list, pairing, span)? else { return Ok(list) };
        self.need_list(&list, span)?;
        let items = order.into_iter().map(|place| self.item(&list, place, span));
        items.collect::<Outcome<_>>().map(Value::list)
    }

    /// As [`arranged`](Self::arranged), for keys that are given as a plain list.
    pub(super) fn looked_up(
        &mut self,
        keys: &(Set, Kind),
        list: Value,
        span: &Span,
    ) -> Outcome<Value> {
        // Such an array may well have an item for each place in that list.
        let is_numbered = matches!(list, Value::Array { .. })
            && list.keys().is_some_and(|(set, kind)| kind != Kind::Symbol && counts(&set));
        if is_numbered {
            Ok(list)
        } else {
            self.arranged(Some(keys), list, Pairing::AnyThings, span)
        }
    }

    /// The list with the item for key 1 first, at every level, if it has keys.
    pub(super) fn numbered(&mut self, list: Value, span: &Span) -> Outcome<Value> {
        let Some(length) = list.len().filter(|_| !matches!(list, Value::Set(..))) else {
            return Ok(list);
        };
        self.work(length, span)?;
        let keys = list.keys();
        let items = (0..length).map(|place| {
            let key = place as i64 + 1;
            let place =
                keys.as_ref().map_or(Some(place), |keys| self.place_of(key, Kind::Integer, keys));
            let place = place.ok_or_else(|| {
                Fault::new(
                    span,
                    format!("expected keys that count from 1, but there is no key {key}"),
                )
                .help("number the keys from 1, or write a list of lists")
            })?;
            let item = self.item(&list, place, span)?;
            self.numbered(item, span)
        });
        items.collect::<Outcome<_>>().map(Value::list)
    }

    /// The list arranged at every level as `lead` is, so that both may be flattened.
    pub(super) fn aligned(
        &mut self,
        lead: &Value,
        list: Value,
        pairing: Pairing,
        span: &Span,
    ) -> Outcome<Value> {
        self.has_room(list.leaves(), span)?;
        let list = self.arranged(lead.keys().as_ref(), list, pairing, span)?;
        if lead.depth() < 2 || list.depth() < 2 || lead.len() != list.len() || list.leaves() == 0 {
            return Ok(list);
        }
        let length = list.len().unwrap_or(0);
        self.work(length, span)?;
        let items = (0..length).map(|place| {
            let item = self.item(&list, place, span)?;
            self.aligned(&lead.item(place), item, pairing, span)
        });
        items.collect::<Outcome<_>>().map(Value::list)
    }

    /// `[start[t] for t in tasks]` has lost its keys, but its variables still tell whose they are.
    pub(super) fn warn_if_crossed(&mut self, starts: &Value, list: &Value, span: &Span) {
        let (None, Some((keys, Kind::Symbol))) = (starts.keys(), list.keys()) else { return };
        let crossed = (0..starts.len().unwrap_or(0)).zip(keys.iter()).find_map(|(place, key)| {
            let Value::One(Expr::Var(var)) = *starts.item(place) else { return None };
            let indices = self.problem.declaration(var).indices(var);
            let is_key =
                |&(index, kind): &(i64, Kind)| kind == Kind::Symbol && keys.contains(index);
            (indices.iter().any(is_key) && !indices.contains(&(key, Kind::Symbol)))
                .then_some((var, key))
        });
        if let Some((var, key)) = crossed {
            let (start, key) = (quoted(&self.problem.name(var)), quoted(self.problem.symbol(key)));
            let message = format!("by position, {start} is paired with the value for {key}");
            let help = "list these in the order of the starts, as in `[hours[t] for t in tasks]`";
            self.warn(Fault::new(span, message).help(help));
        }
    }
}
