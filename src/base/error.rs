//! The one error type of the crate.

use std::{fmt, io};

use super::Diagnostic;

/// The result of anything in this crate that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why something could not be done.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    kind: ErrorKind,
    diagnostics: Vec<Diagnostic>,
}

/// The broad cause of an [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The input is malformed, or past a limit.
    Input,
    /// Reading or writing failed.
    Io,
    /// The reader of the output has gone away.
    ClosedPipe,
    /// The budget was spent before there was an answer.
    Stopped,
    /// An engine's answer failed its check. This is a bug in arcwise.
    Internal,
}

impl Error {
    /// An error of the kind [`ErrorKind::Input`], such as a [data loader](crate::ReadOptions::data_loader) gives.
    pub fn input(message: impl Into<String>) -> Self {
        Diagnostic::new(message).into()
    }

    /// All that is wrong with an input, if anything is.
    pub(crate) fn several(diagnostics: Vec<Diagnostic>) -> Option<Self> {
        (!diagnostics.is_empty()).then_some(Self { kind: ErrorKind::Input, diagnostics })
    }

    pub(crate) fn internal(message: impl fmt::Display) -> Self {
        let diagnostic = Diagnostic::new(format!("internal fault: {message}"))
            .with_help("this is a bug in arcwise; please report it with the input");
        Self { kind: ErrorKind::Internal, ..diagnostic.into() }
    }

    pub(crate) fn stopped() -> Self {
        Self { kind: ErrorKind::Stopped, ..Self::input("the search was stopped") }
    }

    /// `action` completes "cannot …".
    pub(crate) fn io(action: impl fmt::Display, cause: &io::Error) -> Self {
        let kind = match cause.kind() {
            io::ErrorKind::BrokenPipe => ErrorKind::ClosedPipe,
            _ => ErrorKind::Io,
        };
        let cause = cause.to_string();
        let cause = cause.split(" (os error").next().unwrap_or_default();
        Self { kind, diagnostics: vec![Diagnostic::new(format!("cannot {action}: {cause}"))] }
    }

    pub(crate) fn json(&self) -> serde_json::Value {
        self.diagnostics.iter().map(Diagnostic::json).collect()
    }

    /// The broad cause.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// Each thing that is wrong; there is at least one.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }
}

impl From<Diagnostic> for Error {
    fn from(diagnostic: Diagnostic) -> Self {
        Self { kind: ErrorKind::Input, diagnostics: vec![diagnostic] }
    }
}

/// Readers name their file themselves, so a bare I/O error comes from writing.
impl From<io::Error> for Error {
    fn from(cause: io::Error) -> Self {
        cause.downcast().unwrap_or_else(|cause| Self::io("write the output", &cause))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let lines: Vec<String> = self.diagnostics.iter().map(Diagnostic::to_string).collect();
        f.write_str(&lines.join("\n"))
    }
}

impl std::error::Error for Error {}
