//! The grammar of `name = value` lines.

use nom::Parser;
use nom::bytes::complete::take_while1;

use super::minizinc;
use crate::base::json::{self, Value};
use crate::base::limits;
use crate::base::typography::MINUS_SIGNS;
use crate::problem::model::names::continues_name;

/// A proposed value in any notation, in the shapes that JSON has.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Json {
    Null,
    Bool(bool),
    Integer(i64),
    String(String),
    Array(Vec<Json>),
    Object(Vec<(String, Json)>),
}

impl From<&Value<'_>> for Json {
    fn from(value: &Value) -> Self {
        match value {
            Value::NullKeyword(_) => Self::Null,
            Value::BooleanLit(truth) => Self::Bool(truth.value),
            Value::NumberLit(number) => json::whole_number(number.value)
                .map_or_else(|| Self::String(number.value.into()), Self::Integer),
            Value::StringLit(text) => Self::String(text.value.to_string()),
            Value::Array(list) => Self::Array(list.elements.iter().map(Self::from).collect()),
            Value::Object(object) => {
                let pairs = object.properties.iter();
                Self::Object(
                    pairs.map(|it| (it.name.as_str().into(), (&it.value).into())).collect(),
                )
            }
        }
    }
}

/// What is left and what was read, or else the place of the fault and what was expected there.
pub(super) type Parsed<'a, T> = Result<(&'a str, T), (&'a str, String)>;

/// A variable, an array, or some of an array's indices.
pub(super) struct Target {
    pub(super) name: String,
    pub(super) indices: Vec<Json>,
}

pub(super) fn expected<'a, T>(input: &'a str, what: &str) -> Parsed<'a, T> {
    Err((&input[..input.ceil_char_boundary(1)], format!("expected {what}")))
}

pub(super) fn spelling(value: &Json) -> String {
    match value {
        Json::Null => "null".into(),
        Json::Bool(value) => value.to_string(),
        Json::Integer(value) => value.to_string(),
        Json::String(text) => text.clone(),
        Json::Array(_) | Json::Object(_) => "…".into(),
    }
}

pub(super) fn blanks(input: &str) -> &str {
    input.trim_start_matches([' ', '\t'])
}

pub(super) fn next_line(input: &str) -> &str {
    input.split_once('\n').map_or(&input[input.len()..], |(_, rest)| rest)
}

/// Passes line breaks and comments too.
pub(super) fn space(input: &str) -> &str {
    let mut rest = input.trim_start();
    while rest.starts_with('#') {
        rest = next_line(rest).trim_start();
    }
    rest
}

pub(super) fn word(input: &str) -> Option<(&str, &str)> {
    take_while1::<_, _, ()>(continues_name).parse(input).ok()
}

/// Text in backticks, which are doubled within it, or in quotes, which are escaped.
fn quoted(input: &str, quote: char) -> Parsed<'_, String> {
    let (mut text, mut chars) = (String::new(), input[input.ceil_char_boundary(1)..].chars());
    loop {
        match chars.next() {
            None | Some('\n') => return expected(input, &format!("a closing {quote} for this")),
            Some('`') if quote == '`' && chars.as_str().starts_with('`') => {
                text.extend(chars.next())
            }
            Some('\\') if quote != '`' => text.extend(chars.next()),
            Some(c) if c == quote => return Ok((chars.as_str(), text)),
            Some(c) => text.push(c),
        }
    }
}

fn name<'a>(input: &'a str, what: &str) -> Parsed<'a, String> {
    match (input.chars().next(), word(input)) {
        (Some(quote @ ('`' | '"' | '\'')), _) => quoted(input, quote),
        (Some('“'), _) => quoted(input, '”'),
        (Some('‘'), _) => quoted(input, '’'),
        (_, Some((rest, word))) => Ok((rest, word.into())),
        _ => expected(input, what),
    }
}

/// The items after an opening bracket.
fn list<'a, T>(input: &'a str, item: impl Fn(&'a str) -> Parsed<'a, T>) -> Parsed<'a, Vec<T>> {
    let (mut rest, mut items) = (space(input), Vec::new());
    while !rest.starts_with(']') {
        let (after, item) = item(rest)?;
        items.push(item);
        rest = match space(after) {
            next if next.starts_with(',') => space(&next[1..]),
            next if next.starts_with(']') => next,
            _ => return expected(after, "`,` or `]`"),
        };
    }
    Ok((&rest[1..], items))
}

pub(super) fn value(input: &str, depth: usize) -> Parsed<'_, Json> {
    if depth > limits::NESTING {
        return Err((input, limits::too_many("levels of brackets", limits::NESTING as u64)));
    }
    if let Some(rest) = input.strip_prefix("[|") {
        return minizinc::matrix(rest, depth + 1);
    }
    if let Some(rest) = input.strip_prefix('[') {
        let (rest, items) = list(rest, |rest| minizinc::item(rest, depth + 1))?;
        return Ok((rest, minizinc::array(items).map_err(|message| (&input[..1], message))?));
    }
    if let Some((rest, dimensions)) = minizinc::opening(input) {
        return minizinc::reshaped(rest, dimensions, depth + 1);
    }
    let unsigned = input.strip_prefix(|c| c == '+' || MINUS_SIGNS.contains(&c)).unwrap_or(input);
    if let Some((rest, digits)) =
        word(unsigned).filter(|(_, word)| word.bytes().all(|byte| byte.is_ascii_digit()))
    {
        let text = format!("{}{digits}", if input.starts_with(MINUS_SIGNS) { "-" } else { "" });
        let has_ended = |rest: &&str| !rest.starts_with(continues_name);
        let rest = rest.strip_prefix(".0").filter(has_ended).unwrap_or(rest);
        // A symbol may look like a number, and then its leading zeros matter.
        let number = text.parse().ok().filter(|number: &i64| number.to_string() == text);
        return Ok((rest, number.map_or(Json::String(text), Json::Integer)));
    }
    name(input, "a value, such as `3`, `red` or `[1, 2]`")
        .map(|(rest, text)| (rest, Json::String(text)))
}

/// A value that may be a date, a duration or money, and so runs to the next separator.
pub(super) fn plain_value(input: &str, depth: usize) -> Parsed<'_, Json> {
    if let Some(rest) = input.strip_prefix('[').filter(|_| depth < limits::NESTING) {
        let (rest, items) = list(rest, |rest| plain_value(rest, depth + 1))?;
        return Ok((rest, Json::Array(items)));
    }
    let text = input[..input.find([',', ';', ']', '#', '\n']).unwrap_or(input.len())].trim_end();
    if text.is_empty() || text.starts_with(['[', '`', '"', '\'', '“', '‘']) {
        return value(input, depth);
    }
    Ok((&input[text.len()..], Json::String(text.into())))
}

/// [`value`] or [`plain_value`].
pub(super) type Grammar = fn(&str, usize) -> Parsed<'_, Json>;

/// The name with which a target starts.
pub(super) fn first_name(input: &str) -> Option<String> {
    name(input, "").ok().map(|(_, name)| name)
}

pub(super) fn target_with(input: &str, value: Grammar) -> Parsed<'_, Target> {
    let (rest, name) = name(input, "a line such as `x = 3`")?;
    let (mut rest, mut indices) = (rest, Vec::new());
    while let Some(inside) = blanks(rest).strip_prefix('[') {
        let (after, more) = list(inside, |rest| value(rest, 1))?;
        indices.extend(more);
        rest = after;
    }
    Ok((rest, Target { name, indices }))
}

/// What follows a target: `=` or `:`, a value, and the end of the line or a separator.
pub(super) fn assigned(input: &str, value: Grammar) -> Parsed<'_, Json> {
    let Some(rest) = blanks(input).strip_prefix(['=', ':']) else {
        return expected(blanks(input), "`=`");
    };
    let (rest, value) =
        value(if space(rest).starts_with('[') { space(rest) } else { blanks(rest) }, 0)?;
    match blanks(rest) {
        rest if rest.starts_with([',', ';']) => Ok((blanks(&rest[1..]), value)),
        rest if rest.is_empty() || rest.starts_with(['\n', '#']) => Ok((rest, value)),
        rest => expected(rest, "the end of the line"),
    }
}
