//! What all the drawings share: the one way in for users' text, and the colours.

use std::fmt::Display;

use unicode_width::UnicodeWidthStr;

use crate::base::{grouped, printable, shortened};

/// The most characters of any one text, which keeps a page's size in step with its number of cells.
const LONGEST: usize = 300;
/// The classes `c0` and up in `report.css`.
pub(super) const COLOURS: usize = 12;

/// Appends formatted markup to a string. Any text of a user's must have passed [`escape`].
macro_rules! put {
    ($out:expr, $($format:tt)*) => {{
        use std::fmt::Write;
        // A string takes whatever it is given.
        let _ = write!($out, $($format)*);
    }};
}
pub(super) use put;

/// Text that stays text in an element or a quoted attribute, of HTML and SVG alike.
pub(super) fn escape(text: impl Display) -> String {
    let text = text.to_string().replace(['\n', '\r'], " ");
    let mut out = String::new();
    for c in printable(&shortened(&text, LONGEST)).chars() {
        match c {
            '&' => out += "&amp;",
            '<' => out += "&lt;",
            '>' => out += "&gt;",
            '"' => out += "&quot;",
            '\'' => out += "&#39;",
            '\u{FFFE}' | '\u{FFFF}' => out.push('\u{FFFD}'),
            _ => out.push(c),
        }
    }
    out
}

/// About how wide a drawing's text is. No font is at hand, so this errs on the wide side.
pub(super) fn width(text: &str) -> f64 {
    6.6 * text.width() as f64
}

/// Says what a limit has left out, if anything.
pub(super) fn omitted(count: usize, noun: &str, out: &mut String) {
    if count > 0 {
        let (count, plural) = (grouped(count as u64), if count == 1 { " is" } else { "s are" });
        put!(out, "<p class=\"note\">{count} more {noun}{plural} left out.</p>\n");
    }
}
