//! The characters that word processors and web pages put in place of plain ones.

/// What may stand before a negative number.
pub(crate) const MINUS_SIGNS: [char; 3] = ['-', '−', '–'];

/// The text with plain quotes, dashes, dots and digits, for a format that holds no free text.
pub(crate) fn plain(text: &str) -> String {
    let mut plain = String::with_capacity(text.len());
    for c in text.chars() {
        match c {
            '“' | '”' | '„' | '«' | '»' => plain.push('"'),
            '‘' | '’' | '‚' => plain.push('\''),
            '−' | '‐'..='—' => plain.push('-'),
            '·' | '•' | '∙' | '□' => plain.push('.'),
            '…' => plain += "...",
            // The full-width forms of East Asian keyboards.
            '！'..='～' => plain.push(char::from((c as u32 - 0xFEE0) as u8)),
            _ => plain.push(c),
        }
    }
    plain
}

/// The plain form of the typeset minus or quoted string that the text starts with, and the rest.
pub(super) fn plain_start(text: &str) -> Option<(String, &str)> {
    let first = text.chars().next()?;
    let rest = &text[first.len_utf8()..];
    let (quote, closers): (_, &[char]) = match first {
        '−' | '–' => return Some(("-".into(), rest)),
        '“' | '”' | '„' => ('"', &['”', '“', '"']),
        '‘' => ('\'', &['’']),
        _ => return None,
    };
    let mut is_escaped = false;
    let (inside, after) = rest.split_once(|c| {
        let closes = !is_escaped && closers.contains(&c);
        is_escaped = !is_escaped && c == '\\';
        closes
    })?;
    (!inside.contains('\n')).then(|| (format!("{quote}{inside}{quote}"), after))
}
