//! JSON as written: objects keep their order and their repeated keys, so that neither is lost in silence.

use std::fmt;

use serde::de::{Deserialize, Deserializer, MapAccess, SeqAccess, Visitor};

use super::loose_json::mend;
use crate::base::{Block, Diagnostic, limits};

/// The depth past which serde_json stops.
const NESTING: u64 = 127;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Json {
    Null,
    Bool(bool),
    Integer(i64),
    /// A fraction, or a whole number outside 64 bits.
    Float(f64),
    String(String),
    Array(Vec<Json>),
    Object(Vec<(String, Json)>),
}

impl Json {
    pub(crate) fn parse(block: &Block) -> Result<Self, Diagnostic> {
        check_size(block)?;
        serde_json::from_str(&block.text).or_else(|_| Self::parse_mended(block, &mend(&block.text)))
    }

    fn parse_mended(block: &Block, text: &str) -> Result<Self, Diagnostic> {
        serde_json::from_str(text).map_err(|fault| {
            let lines = block.text.split_inclusive('\n').take(fault.line().saturating_sub(1));
            let offset = lines.map(str::len).sum::<usize>() + fault.column().saturating_sub(1);
            let cause = fault.to_string();
            let cause = cause.split(" at line ").next().unwrap_or_default();
            let message = match cause {
                "recursion limit exceeded" => limits::too_many("levels of nested JSON", NESTING),
                _ => format!("this is not valid JSON: {cause}"),
            };
            block.at_span(offset..offset + 1, message)
        })
    }

    pub(crate) fn get(&self, key: &str) -> Option<&Self> {
        let Self::Object(pairs) = self else { return None };
        pairs.iter().find(|(name, _)| name == key).map(|(_, value)| value)
    }

    /// The solutions in what `solve --json` prints, or else the value itself.
    pub(crate) fn solutions(&self) -> &[Self] {
        match (self.get("status"), self.get("solutions"), self) {
            (Some(_), Some(Self::Array(solutions)), _) => solutions,
            (_, _, Self::Array(items)) if matches!(items.first(), Some(Self::Object(_))) => items,
            _ => std::slice::from_ref(self),
        }
    }
}

/// The block as valid JSON, with every value at the offset that it had.
pub(crate) fn strict(block: &Block) -> Result<String, Diagnostic> {
    check_size(block)?;
    let text = mend(&block.text);
    Json::parse_mended(block, &text).map(|_| text)
}

fn check_size(block: &Block) -> Result<(), Diagnostic> {
    if block.text.len() as u64 <= limits::PIECES {
        return Ok(());
    }
    let mut openings = marks(&block.text).filter(|(_, mark)| b"[{,".contains(mark));
    openings.nth(limits::PIECES as usize).map_or(Ok(()), |(offset, _)| {
        Err(block.at_span(offset..offset + 1, limits::too_many("values in JSON", limits::PIECES)))
    })
}

/// The brackets, commas and colons that are not in a string, each with its offset.
pub(crate) fn marks(text: &str) -> impl Iterator<Item = (usize, u8)> {
    let (mut in_string, mut is_escaped) = (false, false);
    text.bytes().enumerate().filter(move |&(_, byte)| {
        in_string ^= byte == b'"' && !is_escaped;
        is_escaped = in_string && !is_escaped && byte == b'\\';
        !in_string && b"[]{},:".contains(&byte)
    })
}

pub(crate) fn depth_change(mark: u8) -> isize {
    isize::from(matches!(mark, b'[' | b'{')) - isize::from(matches!(mark, b']' | b'}'))
}

/// The text of each item of a valid array, or of each key and value of a valid object in turn.
pub(crate) fn items(value: &str) -> Vec<&str> {
    let (mut items, mut depth, mut start) = (Vec::new(), 0, 1);
    for (offset, mark) in marks(value) {
        if depth == 1 && depth_change(mark) <= 0 {
            items.push(value[start..offset].trim());
            start = offset + 1;
        }
        depth += depth_change(mark);
    }
    items.retain(|item| !item.is_empty());
    items
}

/// Points at the first place where `key` stands in quotes, or else at the start.
pub(crate) fn at_key(block: &Block, key: &str, message: impl Into<String>) -> Diagnostic {
    let written = serde_json::Value::from(key).to_string();
    let span = block.text.find(&written).map_or(0..0, |start| start..start + written.len());
    block.at_span(span, message)
}

/// Points at a value of valid JSON, given its place in each array or object on the way to it.
pub(crate) fn at_path(block: &Block, path: &[usize], message: impl Into<String>) -> Diagnostic {
    let text = mend(&block.text);
    let value = path.iter().fold(text.trim(), |value, &place| {
        let place = if value.starts_with('{') { 2 * place + 1 } else { place };
        items(value).get(place).copied().unwrap_or(value)
    });
    let start = value.as_ptr().addr() - text.as_ptr().addr();
    block.at_span(start..start + value.len(), message)
}

impl<'de> Deserialize<'de> for Json {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Builder)
    }
}

struct Builder;

impl<'de> Visitor<'de> for Builder {
    type Value = Json;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("any JSON value")
    }

    fn visit_unit<E>(self) -> Result<Json, E> {
        Ok(Json::Null)
    }

    fn visit_bool<E>(self, value: bool) -> Result<Json, E> {
        Ok(Json::Bool(value))
    }

    fn visit_i64<E>(self, value: i64) -> Result<Json, E> {
        Ok(Json::Integer(value))
    }

    fn visit_u64<E>(self, value: u64) -> Result<Json, E> {
        Ok(i64::try_from(value).map_or(Json::Float(value as f64), Json::Integer))
    }

    fn visit_f64<E>(self, value: f64) -> Result<Json, E> {
        Ok(Json::Float(value))
    }

    fn visit_str<E>(self, value: &str) -> Result<Json, E> {
        Ok(Json::String(value.to_owned()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Json, A::Error> {
        std::iter::from_fn(|| items.next_element().transpose())
            .collect::<Result<_, _>>()
            .map(Json::Array)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut pairs: A) -> Result<Json, A::Error> {
        std::iter::from_fn(|| pairs.next_entry().transpose())
            .collect::<Result<_, _>>()
            .map(Json::Object)
    }
}
