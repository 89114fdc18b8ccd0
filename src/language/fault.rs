//! What is wrong with a statement, before it is placed in its file.

use std::ops::Range;

use crate::base::{Block, Diagnostic, limits};

/// Bytes of the text that is being read.
pub(super) type Span = Range<usize>;

pub(super) type Outcome<T> = Result<T, Fault>;

pub(super) const ONE_OBJECTIVE: &str = "put goals in order, as in `minimize x, then y`, \
    or join them in one, as in `minimize x + y`";

/// Boxed, so that the results on the busy path stay small.
#[derive(Debug)]
pub(super) struct Fault(Box<Details>);

#[derive(Debug)]
struct Details {
    span: Span,
    message: String,
    help: Option<String>,
    /// Set if its place is in another file, such as a table's.
    placed: Option<Diagnostic>,
}

impl From<Diagnostic> for Fault {
    fn from(placed: Diagnostic) -> Self {
        let mut fault = Self::reported();
        fault.0.placed = Some(placed);
        fault
    }
}

impl Fault {
    pub(super) fn new(span: &Span, message: impl Into<String>) -> Self {
        Self(Box::new(Details {
            span: span.clone(),
            message: message.into(),
            help: None,
            placed: None,
        }))
    }

    /// Gives up on a statement for a reason that the user has been told already.
    pub(super) fn reported() -> Self {
        Self::new(&(0..0), "")
    }

    pub(super) fn too_deep(span: &Span) -> Self {
        let what = "levels of nested brackets and operators";
        Self::new(span, limits::too_many(what, limits::NESTING as u64))
    }

    pub(super) fn overflow(span: &Span) -> Self {
        Self::new(span, "this overflows: the limit for a constant is 64 bits")
    }

    pub(super) fn span(&self) -> &Span {
        &self.0.span
    }

    pub(super) fn help(self, help: impl Into<String>) -> Self {
        self.perhaps(Some(help))
    }

    pub(super) fn perhaps(mut self, help: Option<impl Into<String>>) -> Self {
        self.0.help = help.map(Into::into).or(self.0.help.take());
        self
    }

    /// Says in which repetition it arose, unless an inner repetition has.
    pub(super) fn when(mut self, bindings: impl FnOnce() -> String) -> Self {
        if !self.0.message.is_empty() && !self.0.message.contains(" (when ") {
            self.0.message += &format!(" (when {})", bindings());
        }
        self
    }

    /// Adds a remark in brackets, unless it has one that opens with the same word.
    pub(super) fn noting(mut self, note: impl FnOnce() -> String) -> Self {
        if !self.0.message.is_empty() {
            let note = format!(" ({})", note());
            let opening = note.split_inclusive(' ').take(2).collect::<String>();
            self.0.message += if self.0.message.contains(&opening) { "" } else { &note };
        }
        self
    }

    pub(super) fn moved(mut self, span: &Span) -> Self {
        self.0.span = span.clone();
        self
    }

    pub(super) fn place(self, block: &Block) -> Option<Diagnostic> {
        let Details { span, message, help, placed } = *self.0;
        let diagnostic =
            placed.or_else(|| (!message.is_empty()).then(|| block.at_span(span, message)))?;
        Some(help.into_iter().fold(diagnostic, Diagnostic::with_help))
    }
}

/// "Did you mean", if one of the known names is close enough to be a slip.
pub(crate) fn suggestion<'a>(
    name: &str,
    known: impl IntoIterator<Item = &'a str>,
) -> Option<String> {
    let (lower, length) = (name.to_lowercase(), name.chars().count());
    let allowed = if length < 3 { 0 } else { (length + 1) / 3 };
    let near = |other: &&str| length <= 100 && other.len().abs_diff(name.len()) <= 4 * allowed;
    let distance = |other: &'a str| (strsim::osa_distance(&lower, &other.to_lowercase()), other);
    let (distance, best) = known.into_iter().filter(near).map(distance).min()?;
    (distance <= allowed).then(|| format!("did you mean {}?", crate::base::quoted(best)))
}
