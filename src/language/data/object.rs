//! Data from the keys of a JSON object, or of each object in a list.

use super::super::spelling::composed;
use super::super::syntax::Reading;
use super::super::value::{Keying, Value};
use super::{Entry, WHOLE_NUMBERS, Wanted, missing};
use crate::base::json::{self, ObjectProp, Value as Json};
use crate::base::sheet::whole_number;
use crate::base::{Block, Diagnostic, quoted};
use crate::problem::model::{Expr, Kind, Problem, Set};

pub(super) fn read(
    block: &Block,
    wanted: &[Wanted],
    problem: &mut Problem,
) -> Result<Vec<Entry>, Diagnostic> {
    let json = json::parse(block)?;
    let list = json.as_array().map(|list| &list.elements[..]);
    let records = list.unwrap_or(std::slice::from_ref(&json));
    let Some(first @ Json::Object(_)) = records.first() else {
        let help = format!("give each value its name: {{\"{}\": …}}", wanted[0].name);
        return Err(json::at(block, &json, "expected a JSON object").with_help(help));
    };
    let entry = |&Wanted { name, reading }: &Wanted| {
        let is_wanted = |pair: &&ObjectProp| composed(pair.name.as_str()) == name;
        if !records.iter().flat_map(pairs).any(|pair| is_wanted(&pair)) {
            let keys = Vec::from_iter(pairs(first).iter().map(|pair| pair.name.as_str()));
            return missing(block, "key", name, &keys);
        }
        let mut value = |record| {
            let mut found = pairs(record).iter().filter(is_wanted);
            match (found.next(), found.next()) {
                (None, _) => {
                    Err(json::at(block, record, format!("this record has no key {}", quoted(name))))
                }
                (_, Some(again)) => Err(repeated(block, again)),
                (Some(pair), None) => convert(&pair.value, reading, block, problem),
            }
        };
        let value = match list {
            Some(list) => in_one_order(list.iter().map(value)).map(Value::list),
            None => value(first),
        };
        value.map_or_else(Entry::Faulty, Entry::Found)
    };
    Ok(wanted.iter().map(entry).collect())
}

fn pairs<'a>(record: &'a Json<'a>) -> &'a [ObjectProp<'a>] {
    record.as_object().map_or(&[], |object| &object.properties)
}

fn repeated(block: &Block, pair: &ObjectProp) -> Diagnostic {
    let message = format!("the key {} has a second value here", quoted(pair.name.as_str()));
    json::at(block, &pair.value, message)
}

fn convert(
    json: &Json,
    reading: Option<Reading>,
    block: &Block,
    problem: &mut Problem,
) -> Result<Value, Diagnostic> {
    let mut inner = |item| convert(item, reading, block, problem);
    let number = |text: &str| whole_number(text).filter(|_| reading == Some(Reading::Numbers));
    let expr = match json {
        Json::Array(list) => return in_one_order(list.elements.iter().map(inner)).map(Value::list),
        Json::Object(object) => {
            let pairs = &object.properties;
            let items = in_one_order(pairs.iter().map(|pair| inner(&pair.value)))?;
            let names = || pairs.iter().map(|pair| pair.name.as_str());
            let (keys, kind): (Vec<i64>, _) = match names().map(number).collect() {
                Some(numbers) if !pairs.is_empty() => (numbers, Kind::Integer),
                _ => (names().map(|key| problem.intern_spelt(key)).collect(), Kind::Symbol),
            };
            let set: Set = keys.iter().copied().collect();
            let is_repeat = |&place: &usize| set.position(keys[place]) != Some(place as u64);
            if let Some(place) = (0..keys.len()).find(is_repeat) {
                return Err(repeated(block, &pairs[place]));
            }
            return Ok(Value::indexed(items, (set, kind), Keying::Object));
        }
        Json::BooleanLit(truth) => Expr::boolean(truth.value),
        Json::NumberLit(written) => {
            Expr::integer(json::whole_number(written.value).ok_or_else(|| {
                json::at(block, json, "expected a whole number").with_help(WHOLE_NUMBERS)
            })?)
        }
        Json::StringLit(text) => match number(&text.value) {
            Some(number) => Expr::integer(number),
            None => Expr::Const(problem.intern_spelt(&text.value), Kind::Symbol),
        },
        Json::NullKeyword(_) => {
            let message = "expected a number, a string, `true`, `false` or a list, found `null`";
            return Err(json::at(block, json, message));
        }
    };
    Ok(Value::One(match expr {
        Expr::Const(value, kind) if kind != Kind::Symbol && reading == Some(Reading::Text) => {
            Expr::Const(problem.intern(&problem.show_value(value, kind)), Kind::Symbol)
        }
        other => other,
    }))
}

/// The order of an object's keys means nothing, so objects side by side that have the same keys
/// take the order of the first. Then they are rows that may be unpacked or flattened alike.
fn in_one_order(
    items: impl Iterator<Item = Result<Value, Diagnostic>>,
) -> Result<Vec<Value>, Diagnostic> {
    let mut items = items.collect::<Result<Vec<_>, _>>()?;
    let Some(first) = items.first().and_then(Value::keys) else { return Ok(items) };
    for item in &mut items[1..] {
        let is_reordered =
            |own: &(Set, Kind)| own.1 == first.1 && own.0.len() == first.0.len() && *own != first;
        let Some((own, _)) = item.keys().filter(is_reordered) else { continue };
        let values = first.0.iter().map(|key| Some(item.item(own.position(key)?).into_owned()));
        if let Some(values) = values.collect() {
            *item = Value::indexed(values, first.clone(), Keying::Object);
        }
    }
    Ok(items)
}
