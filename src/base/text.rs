//! Small helpers for the wording of messages.

use std::borrow::Cow;

/// Writes a number with commas between the thousands.
pub(crate) fn grouped(number: u64) -> String {
    let digits = number.to_string();
    let mut text = String::new();
    for (index, digit) in digits.chars().enumerate() {
        if index > 0 && (digits.len() - index).is_multiple_of(3) {
            text.push(',');
        }
        text.push(digit);
    }
    text
}

/// `1 clause`, `2 clauses`.
pub(crate) fn counted(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// Replaces the characters that a terminal would obey rather than show.
pub(crate) fn printable(text: &str) -> Cow<'_, str> {
    let obeyed = |c: char| {
        (c.is_control() && c != '\t')
            || matches!(c, '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}')
    };
    if text.contains(obeyed) {
        Cow::Owned(text.replace(obeyed, "\u{FFFD}"))
    } else {
        Cow::Borrowed(text)
    }
}

/// Quotes a piece of the input for a message, cutting it short if it is long.
pub(crate) fn quoted(text: &str) -> String {
    format!("`{}`", printable(&shortened(text, 40)))
}

/// At most so many characters of a text, and `…` if it has more.
pub(crate) fn shortened(text: &str, most: usize) -> Cow<'_, str> {
    let cut = |(end, _)| format!("{}…", text[..end].trim_end()).into();
    text.char_indices().nth(most).map_or(text.into(), cut)
}

/// `a, b and 3 more`, for the first items of a list of `count`.
pub(crate) fn listed(first: impl Iterator<Item = String>, count: u64) -> String {
    let first = Vec::from_iter(first);
    match count - first.len() as u64 {
        0 => first.join(", "),
        more => format!("{} and {} more", first.join(", "), grouped(more)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn thousands_are_grouped() {
        assert_eq!([0, 999, 1000, 100_000_000].map(grouped), ["0", "999", "1,000", "100,000,000"]);
    }

    #[test]
    fn escape_sequences_are_defused() {
        assert_eq!(quoted("\x1b[2Jé\n"), "`\u{FFFD}[2Jé\u{FFFD}`");
    }
}
