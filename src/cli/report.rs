//! Errors, warnings and notices.

use std::io::{IsTerminal, Write, stderr, stdout};

use crate::base::{Diagnostic, Error};

fn colour() -> bool {
    stderr().is_terminal() && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
}

/// If stderr is closed there is nobody to tell, so failures are ignored.
pub(super) fn notice(text: &str) {
    let _ = writeln!(stderr(), "{text}");
}

pub(super) fn error(error: &Error) {
    error.diagnostics().iter().for_each(|diagnostic| notice(&diagnostic.render(true, colour())));
}

/// For a program that reads only stdout.
pub(super) fn error_as_json(error: &Error) {
    let errors = error.json();
    let _ =
        writeln!(stdout(), "{{\"status\": \"ERROR\", \"complete\": false, \"errors\": {errors}}}");
}

pub(super) fn warnings(warnings: &[Diagnostic]) {
    warnings.iter().for_each(|diagnostic| notice(&diagnostic.render(false, colour())));
}

pub(super) fn warning(message: &str) {
    warnings(&[Diagnostic::new(message)]);
}
