//! An accent may be part of its letter or follow it. Both look the same, so they are the same name.

use std::borrow::Cow;

use unicode_normalization::char::is_combining_mark;
use unicode_normalization::{UnicodeNormalization, is_nfc};

use crate::problem::model::Problem;

/// The text in Unicode's form NFC, which is how a model keeps its names and symbols.
pub(super) fn composed(text: &str) -> Cow<'_, str> {
    if text.is_ascii() || is_nfc(text) { text.into() } else { text.nfc().collect() }
}

/// Looks a name up in either form, since other formats keep theirs as written.
pub(crate) fn in_any_form<T>(text: &str, find: impl Fn(&str) -> Option<T>) -> Option<T> {
    match find(text) {
        None if !text.is_ascii() => {
            find(&composed(text)).or_else(|| find(&text.nfd().collect::<String>()))
        }
        found => found,
    }
}

/// The text without the differences that people overlook: case, accents and the gaps between words.
pub(crate) fn folded(text: &str) -> String {
    let text = text.trim().replace([' ', '-'], "_");
    if text.is_ascii() {
        return text.to_ascii_lowercase();
    }
    text.nfkd().filter(|&c| !is_combining_mark(c)).flat_map(char::to_lowercase).collect()
}

/// The text in lower case, with single spaces.
pub(super) fn loose(text: &str) -> String {
    let lower =
        if text.is_ascii() { text.to_ascii_lowercase() } else { composed(text).to_lowercase() };
    if lower.contains("  ") { Vec::from_iter(lower.split_whitespace()).join(" ") } else { lower }
}

impl Problem {
    pub(crate) fn symbol_spelt(&self, text: &str) -> Option<i64> {
        in_any_form(text, |text| self.symbol_number(text)).or_else(|| {
            let text = (self.caseless.count > 0).then(|| loose(text))?;
            let own =
                || self.symbol_number(&text).filter(|&it| (it as usize) < self.caseless.count);
            self.caseless.numbers.get(&*text).copied().or_else(own)
        })
    }

    /// The number of a table's text, which is compared as a spreadsheet does: `Night` is `NIGHT`.
    pub(super) fn intern_loosely(&mut self, text: &str) -> i64 {
        self.forget_case();
        let number = self.intern_spelt(text);
        self.forget_case();
        number
    }

    /// The number of a text that is only shown, and so keeps its spelling.
    pub(super) fn intern_apart(&mut self, text: &str) -> i64 {
        self.intern(&composed(text))
    }

    fn forget_case(&mut self) {
        for number in self.caseless.count as i64..self.symbol_count() as i64 {
            let text = loose(self.symbol(number));
            let is_first = self.symbol_number(&text).is_none_or(|other| other > number);
            if is_first {
                self.caseless.numbers.entry(text.into()).or_insert(number);
            }
        }
        self.caseless.count = self.symbol_count();
    }

    /// The number of a symbol, which is added if it is new in either form.
    pub(super) fn intern_spelt(&mut self, text: &str) -> i64 {
        self.symbol_spelt(text).unwrap_or_else(|| self.intern(&composed(text)))
    }
}
