//! Data from the keys of a JSON object, or of each object in a list.

use super::super::spelling::composed;
use super::super::syntax::Reading;
use super::super::value::{Keying, Value};
use super::{Entry, WHOLE_NUMBERS, Wanted, missing};
use crate::base::json::{Json, at_path};
use crate::base::sheet::whole_number;
use crate::base::{Block, Diagnostic, quoted};
use crate::problem::model::{Expr, Kind, Problem, Set};

/// Above this, a float no longer tells which whole number was written.
const EXACT: f64 = (1u64 << 53) as f64;

pub(super) fn read(
    block: &Block,
    wanted: &[Wanted],
    problem: &mut Problem,
) -> Result<Vec<Entry>, Diagnostic> {
    let json = Json::parse(block)?;
    if let Json::Array(records) = &json
        && matches!(records.first(), Some(Json::Object(_)))
    {
        return Ok(wanted.iter().map(|it| column(records, it, block, problem)).collect());
    }
    let Json::Object(pairs) = json else {
        let help = format!("give each value its name: {{\"{}\": …}}", wanted[0].name);
        return Err(at_path(block, &[], "expected a JSON object").with_help(help));
    };
    let keys: Vec<&str> = pairs.iter().map(|(key, _)| key.as_str()).collect();
    let entry = |&Wanted { name, reading }: &Wanted| {
        let mut places = (0..keys.len()).filter(|&place| composed(keys[place]) == name);
        match (places.next(), places.next()) {
            (None, _) => missing(block, "key", name, &keys),
            (_, Some(again)) => Entry::Faulty(repeated(block, &[again], name)),
            (Some(place), None) => {
                convert(&pairs[place].1, reading, &mut vec![place], block, problem)
                    .map_or_else(Entry::Faulty, Entry::Found)
            }
        }
    };
    Ok(wanted.iter().map(entry).collect())
}

/// The list of what each record has under a key.
fn column(records: &[Json], wanted: &Wanted, block: &Block, problem: &mut Problem) -> Entry {
    let &Wanted { name, reading } = wanted;
    let has_key = |record: &Json| matches!(record, Json::Object(pairs) if pairs.iter().any(|(key, _)| composed(key) == name));
    if let Json::Object(first) = &records[0]
        && !records.iter().any(has_key)
    {
        return missing(
            block,
            "key",
            name,
            &first.iter().map(|(key, _)| &**key).collect::<Vec<_>>(),
        );
    }
    let value = |(row, record): (usize, &Json)| {
        let pairs = if let Json::Object(pairs) = record { &pairs[..] } else { &[] };
        let mut places = (0..pairs.len()).filter(|&place| composed(&pairs[place].0) == name);
        match (places.next(), places.next()) {
            (None, _) => {
                Err(at_path(block, &[row], format!("this record has no key {}", quoted(name))))
            }
            (_, Some(again)) => Err(repeated(block, &[row, again], name)),
            (Some(place), None) => {
                convert(&pairs[place].1, reading, &mut vec![row, place], block, problem)
            }
        }
    };
    let values: Result<Vec<_>, _> = records.iter().enumerate().map(value).collect();
    values.map(in_one_order).map(Value::list).map_or_else(Entry::Faulty, Entry::Found)
}

fn repeated(block: &Block, path: &[usize], key: &str) -> Diagnostic {
    at_path(block, path, format!("the key {} has a second value here", quoted(key)))
}

fn convert(
    json: &Json,
    reading: Option<Reading>,
    path: &mut Vec<usize>,
    block: &Block,
    problem: &mut Problem,
) -> Result<Value, Diagnostic> {
    let mut all = |items: &mut dyn Iterator<Item = &Json>| {
        let each = |(place, item)| {
            path.push(place);
            let value = convert(item, reading, path, block, problem);
            path.pop();
            value
        };
        items.enumerate().map(each).collect::<Result<_, _>>().map(in_one_order)
    };
    let number = |text: &str| whole_number(text).filter(|_| reading == Some(Reading::Numbers));
    let expr = match json {
        Json::Array(items) => return Ok(Value::list(all(&mut items.iter())?)),
        Json::Object(pairs) => {
            let items = all(&mut pairs.iter().map(|(_, item)| item))?;
            let (keys, kind): (Vec<i64>, _) =
                match pairs.iter().map(|(key, _)| number(key)).collect() {
                    Some(numbers) if !pairs.is_empty() => (numbers, Kind::Integer),
                    _ => (
                        pairs.iter().map(|(key, _)| problem.intern_spelt(key)).collect(),
                        Kind::Symbol,
                    ),
                };
            let set: Set = keys.iter().copied().collect();
            let is_repeat = |&place: &usize| set.position(keys[place]) != Some(place as u64);
            if let Some(place) = (0..keys.len()).find(is_repeat) {
                return Err(repeated(block, &[path, &[place][..]].concat(), &pairs[place].0));
            }
            return Ok(Value::indexed(items, (set, kind), Keying::Object));
        }
        Json::Bool(value) => Expr::boolean(*value),
        Json::Integer(value) => Expr::integer(*value),
        Json::String(text) => number(text)
            .map_or_else(|| Expr::Const(problem.intern_spelt(text), Kind::Symbol), Expr::integer),
        Json::Float(value) if value.fract() == 0.0 && value.abs() < EXACT => {
            Expr::integer(*value as i64)
        }
        Json::Float(_) => {
            return Err(at_path(block, path, "expected a whole number").with_help(WHOLE_NUMBERS));
        }
        Json::Null => {
            let message = "expected a number, a string, `true`, `false` or a list, found `null`";
            return Err(at_path(block, path, message));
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
fn in_one_order(mut items: Vec<Value>) -> Vec<Value> {
    let Some(first) = items.first().and_then(Value::keys) else { return items };
    for item in &mut items[1..] {
        let is_reordered =
            |own: &(Set, Kind)| own.1 == first.1 && own.0.len() == first.0.len() && *own != first;
        let Some((own, _)) = item.keys().filter(is_reordered) else { continue };
        let values = first.0.iter().map(|key| Some(item.item(own.position(key)?).into_owned()));
        if let Some(values) = values.collect() {
            *item = Value::indexed(values, first.clone(), Keying::Object);
        }
    }
    items
}
