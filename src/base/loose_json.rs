//! Turns JSON as people type it into strict JSON, with every byte at the offset that it had.

use std::iter::repeat_n;

use crate::base::typography::MINUS_SIGNS;

const CONSTANTS: [(&str, &str); 3] = [("True", "true"), ("False", "false"), ("None", "null")];

/// Mends comments, trailing commas, other quotes and minus signs, and Python's constants.
pub(crate) fn mend(text: &str) -> String {
    let mut strict = String::with_capacity(text.len());
    let mut comma = None;
    while let Some(first) = text[strict.len()..].chars().next() {
        let rest = &text[strict.len()..];
        if let Some(comment) = comment(rest) {
            strict.extend(comment.bytes().map(|byte| if byte == b'\n' { '\n' } else { ' ' }));
            continue;
        }
        if let (']' | '}', Some(place)) = (first, comma) {
            strict.replace_range(place..=place, " ");
        }
        if !first.is_whitespace() {
            comma = (first == ',').then_some(strict.len());
        }
        let padding = |c: char| repeat_n(' ', c.len_utf8() - 1);
        if let Some(closers) = closers(first) {
            let inside = &rest[first.len_utf8()..];
            let Some((end, last)) = closing(inside, closers) else { return strict + rest };
            strict.extend(padding(first).chain(['"']).chain(inside[..end].chars()));
            strict.extend(['"'].into_iter().chain(padding(last)));
        } else if MINUS_SIGNS.contains(&first) {
            strict.extend(padding(first).chain(['-']));
        } else if let Some((_, word)) = CONSTANTS.iter().find(|(word, _)| rest.starts_with(word)) {
            strict += word;
        } else {
            strict.push(first);
        }
    }
    strict
}

/// The text from its first character that is neither a space nor in a comment.
pub(crate) fn start(text: &str) -> &str {
    let mut rest = text.trim_start();
    while let Some(comment) = comment(rest) {
        rest = rest[comment.len()..].trim_start();
    }
    rest
}

fn comment(text: &str) -> Option<&str> {
    if let Some(inside) = text.strip_prefix("/*") {
        return Some(inside.find("*/").map_or(text, |end| &text[..end + 4]));
    }
    text.starts_with("//").then(|| text.lines().next().unwrap_or(text))
}

fn closers(quote: char) -> Option<&'static str> {
    match quote {
        '"' => Some("\""),
        '\'' => Some("'"),
        '“' | '”' | '„' => Some("”“\""),
        '‘' => Some("’"),
        _ => None,
    }
}

fn closing(text: &str, closers: &str) -> Option<(usize, char)> {
    let mut is_escaped = false;
    text.char_indices().take_while(|&(_, c)| c != '\n').find(|&(_, c)| {
        let closes = !is_escaped && closers.contains(c);
        is_escaped = !is_escaped && c == '\\';
        closes
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn offsets_and_the_insides_of_strings_are_kept() {
        for (loose, strict) in [
            ("{“a”: [−1, True,], // é\n}", "{  \"a\"  : [  -1, true ]       \n}"),
            ("{'a': None /* \n */}", "{\"a\": null    \n   }"),
            (r#"["“−,]// \" True"]"#, r#"["“−,]// \" True"]"#),
            ("[“open, 1,]", "[“open, 1,]"),
        ] {
            assert_eq!((mend(loose), loose.len()), (strict.into(), strict.len()));
        }
    }
}
