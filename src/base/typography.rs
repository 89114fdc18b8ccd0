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

/// A byte that is not UTF-8. Windows extends Latin-1 with punctuation where that has control codes.
pub(super) fn legacy(byte: u8) -> char {
    const WINDOWS_1252: &str = "€\u{81}‚ƒ„…†‡ˆ‰Š‹Œ\u{8D}Ž\u{8F}\u{90}‘’“”•–—˜™š›œ\u{9D}žŸ";
    WINDOWS_1252.chars().nth(byte.wrapping_sub(0x80).into()).unwrap_or(char::from(byte))
}
