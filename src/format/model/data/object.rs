//! Data from the keys of a JSON object, or of each object in a list.

use super::super::value::Value;
use super::{Entry, WHOLE_NUMBERS, missing};
use crate::base::{Block, Diagnostic, quoted};
use crate::format::json::{Json, at_path};
use crate::model::{Expr, Kind, Problem, Set};

/// Above this, a float no longer tells which whole number was written.
const EXACT: f64 = (1u64 << 53) as f64;

pub(super) fn read(
    block: &Block,
    names: &[&str],
    problem: &mut Problem,
) -> Result<Vec<Entry>, Diagnostic> {
    let json = Json::parse(block)?;
    if let Json::Array(records) = &json
        && matches!(records.first(), Some(Json::Object(_)))
    {
        return Ok(names.iter().map(|name| column(records, name, block, problem)).collect());
    }
    let Json::Object(pairs) = json else {
        let help = format!("give each value its name: {{\"{}\": …}}", names[0]);
        return Err(at_path(block, &[], "expected a JSON object").with_help(help));
    };
    let keys: Vec<&str> = pairs.iter().map(|(key, _)| key.as_str()).collect();
    let entry = |&name: &&str| {
        let mut places = (0..keys.len()).filter(|&place| keys[place] == name);
        match (places.next(), places.next()) {
            (None, _) => missing(block, "key", name, &keys),
            (_, Some(again)) => Entry::Faulty(repeated(block, &[again], name)),
            (Some(place), None) => convert(&pairs[place].1, &mut vec![place], block, problem)
                .map_or_else(Entry::Faulty, Entry::Found),
        }
    };
    Ok(names.iter().map(entry).collect())
}

/// The list of what each record has under a key.
fn column(records: &[Json], name: &str, block: &Block, problem: &mut Problem) -> Entry {
    if let Json::Object(first) = &records[0]
        && records.iter().all(|record| record.get(name).is_none())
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
        let mut places = (0..pairs.len()).filter(|&place| pairs[place].0 == name);
        match (places.next(), places.next()) {
            (None, _) => {
                Err(at_path(block, &[row], format!("this record has no key {}", quoted(name))))
            }
            (_, Some(again)) => Err(repeated(block, &[row, again], name)),
            (Some(place), None) => convert(&pairs[place].1, &mut vec![row, place], block, problem),
        }
    };
    let values: Result<Vec<_>, _> = records.iter().enumerate().map(value).collect();
    values.map(Value::list).map_or_else(Entry::Faulty, Entry::Found)
}

fn repeated(block: &Block, path: &[usize], key: &str) -> Diagnostic {
    at_path(block, path, format!("the key {} has a second value here", quoted(key)))
}

fn convert(
    json: &Json,
    path: &mut Vec<usize>,
    block: &Block,
    problem: &mut Problem,
) -> Result<Value, Diagnostic> {
    let mut all = |items: &mut dyn Iterator<Item = &Json>| {
        let each = |(place, item)| {
            path.push(place);
            let value = convert(item, path, block, problem);
            path.pop();
            value
        };
        items.enumerate().map(each).collect::<Result<Vec<_>, _>>()
    };
    Ok(Value::One(match json {
        Json::Array(items) => return Ok(Value::list(all(&mut items.iter())?)),
        Json::Object(pairs) => {
            let items = all(&mut pairs.iter().map(|(_, item)| item))?;
            let keys: Vec<i64> = pairs.iter().map(|(key, _)| problem.intern(key)).collect();
            let set: Set = keys.iter().copied().collect();
            let is_repeat = |&place: &usize| set.position(keys[place]) != Some(place as u64);
            if let Some(place) = (0..keys.len()).find(is_repeat) {
                return Err(repeated(block, &[path, &[place][..]].concat(), &pairs[place].0));
            }
            return Ok(Value::indexed(items, (set, Kind::Symbol)));
        }
        Json::Bool(value) => Expr::boolean(*value),
        Json::Integer(value) => Expr::integer(*value),
        Json::String(text) => Expr::Const(problem.intern(text), Kind::Symbol),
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
    }))
}
