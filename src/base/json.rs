//! JSON as people type it. Each value keeps its place, and each object its order and repeated keys.

use std::borrow::Cow;

pub(crate) use jsonc_parser::ast::{ObjectProp, Value};
pub(crate) use jsonc_parser::common::Ranged;
use jsonc_parser::errors::ParseErrorKind;
pub(crate) use jsonc_parser::tokens::Token;
use jsonc_parser::{ParseOptions, Scanner, parse_to_ast};

use super::{Block, Diagnostic, limits, typography};

/// The depth past which the parser stops.
const NESTING: u64 = 512;

/// The tokens, without the comments, up to the first thing that is not JSON.
pub(crate) fn tokens(text: &str) -> impl Iterator<Item = Token<'_>> {
    let mut scanner = Scanner::new(text, &Default::default());
    std::iter::from_fn(move || scanner.scan().ok()?)
        .filter(|token| !matches!(token, Token::CommentLine(_) | Token::CommentBlock(_)))
}

/// The text in JSON's own quotes, minus sign and constants, where a word processor or Python
/// has put others. Strings and comments stay as they are, and so does each line and column.
pub(crate) fn plain(text: &str) -> Cow<'_, str> {
    const CONSTANTS: [(&str, &str); 3] = [("True", "true"), ("False", "false"), ("None", "null")];
    if text.is_ascii() && !CONSTANTS.iter().any(|(word, _)| text.contains(word)) {
        return text.into();
    }
    let (mut plain, mut rest) = (String::new(), text);
    loop {
        let mut scanner = Scanner::new(rest, &Default::default());
        while let Ok(Some(token)) = scanner.scan()
            && !matches!(token, Token::Word("True" | "False" | "None"))
        {}
        let (known, odd) = rest.split_at(scanner.token_start());
        let constant = CONSTANTS.iter().find(|(word, _)| odd.starts_with(word));
        let constant = constant.map(|(word, own)| (own.to_string(), &odd[word.len()..]));
        match constant.or_else(|| typography::plain_start(odd)) {
            Some((own, after)) => {
                plain.extend([known, &own]);
                rest = after;
            }
            None if plain.is_empty() => return text.into(),
            None => return (plain + rest).into(),
        }
    }
}

pub(crate) fn make_plain(block: &mut Block) {
    if let Cow::Owned(text) = plain(&block.text) {
        block.text = text;
    }
}

/// Whether the text starts with an object or a list.
pub(crate) fn opens(text: &str) -> bool {
    matches!(tokens(text).next(), Some(Token::OpenBrace | Token::OpenBracket))
}

/// Parses a block, once it is [`plain`].
pub(crate) fn parse(block: &Block) -> Result<Value<'_>, Diagnostic> {
    let opens =
        |token: &Token| matches!(token, Token::OpenBrace | Token::OpenBracket | Token::Comma);
    if block.text.len() as u64 > limits::PIECES
        && tokens(&block.text).filter(opens).nth(limits::PIECES as usize).is_some()
    {
        return Err(block.at_span(0..1, limits::too_many("values in JSON", limits::PIECES)));
    }
    // `[1 000]` must not pass for two numbers.
    let options = ParseOptions { allow_missing_commas: false, ..ParseOptions::default() };
    let parsed = parse_to_ast(&block.text, &Default::default(), &options).map_err(|fault| {
        let message = match fault.kind() {
            ParseErrorKind::NestingDepthExceeded => {
                limits::too_many("levels of nested JSON", NESTING)
            }
            cause => format!("this is not valid JSON: {}", cause.to_string().to_lowercase()),
        };
        at(block, &fault.range(), message)
    })?;
    parsed.value.ok_or_else(|| block.at_span(0..0, "expected a JSON value"))
}

/// A message that points at a value or a key.
pub(crate) fn at(block: &Block, place: &impl Ranged, message: impl Into<String>) -> Diagnostic {
    block.at_span(place.start()..place.end(), message)
}

/// The solutions in what `solve --json` prints, or in a list, or else the value itself.
pub(crate) fn solutions<'a>(value: &'a Value<'a>) -> &'a [Value<'a>] {
    let list = match value {
        Value::Object(object) => object.get("status").and(object.get_array("solutions")),
        _ => value.as_array().filter(|it| matches!(it.elements.first(), Some(Value::Object(_)))),
    };
    list.map_or(std::slice::from_ref(value), |list| &list.elements)
}

/// The value of a number, if it is a whole one.
pub(crate) fn whole_number(written: &str) -> Option<i64> {
    // Above this, a float no longer tells which whole number was written.
    const EXACT: f64 = (1u64 << 53) as f64;
    written.parse().ok().or_else(|| {
        let float = written.parse::<f64>().ok()?;
        (float.fract() == 0.0 && float.abs() < EXACT).then_some(float as i64)
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_what_is_outside_strings_and_comments_is_made_plain() {
        for (typed, plain) in [
            ("{“a”: [−1, True,], // “é”\n}", "{\"a\": [-1, true,], // “é”\n}"),
            ("{‘a’: None , „b“: “it’s\"}", "{'a': null , \"b\": \"it’s\"}"),
            (r#"["“−,]// \" True"]"#, r#"["“−,]// \" True"]"#),
            ("[“open, 1,]", "[“open, 1,]"),
        ] {
            assert_eq!(super::plain(typed), plain);
        }
    }
}
