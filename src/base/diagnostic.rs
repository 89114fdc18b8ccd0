//! A message about the input, with the place that it concerns.

use std::fmt;
use std::ops::Range;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};

use super::printable;

/// Characters of a long line that are shown on each side of the place.
const CONTEXT: usize = 60;

/// An error or a warning. Displayed, it reads `FILE:LINE:COLUMN: MESSAGE`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    message: String,
    file: Option<String>,
    place: Option<Box<Place>>,
    help: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct Place {
    line: usize,
    column: usize,
    /// In characters.
    length: usize,
    /// The line, or the part of it around the place.
    excerpt: String,
    marked: Range<usize>,
    /// Whether the excerpt lacks the start of the line.
    is_cut: bool,
}

impl Diagnostic {
    pub(crate) fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), file: None, place: None, help: None }
    }

    pub(crate) fn in_file(mut self, file: &str) -> Self {
        self.file = Some(printable(file).into_owned());
        self
    }

    /// Points at the bytes `span` of `text`, which is line number `line`.
    pub(crate) fn on_line(mut self, line: usize, text: &str, span: Range<usize>) -> Self {
        let (before, rest) = text.split_at(span.start);
        let (marked, after) = rest.split_at(span.len());
        let head = |text: &str| -> String { text.chars().take(CONTEXT).collect() };
        let column = before.chars().count() + 1;
        let is_cut = column > 2 * CONTEXT;
        let mut excerpt = if is_cut {
            let tail: String = before.chars().skip(column - CONTEXT).collect();
            format!("…{}", printable(&tail))
        } else {
            printable(before).into_owned()
        };
        let start = excerpt.len();
        excerpt += &printable(&head(marked));
        let marked_span = start..excerpt.len();
        let (whole_mark, whole_rest) = (head(marked) == marked, head(after) == after);
        if whole_mark {
            excerpt += &printable(&head(after));
        }
        if !(whole_mark && whole_rest) {
            excerpt.push('…');
        }
        let length = marked.chars().count();
        self.place =
            Some(Box::new(Place { line, column, length, excerpt, marked: marked_span, is_cut }));
        self
    }

    pub(crate) fn with_help(mut self, help: impl Into<String>) -> Self {
        self.help = Some(help.into());
        self
    }

    /// What is wrong.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// What to do about it, if there is advice.
    pub fn help(&self) -> Option<&str> {
        self.help.as_deref()
    }

    /// The name of the input, if the message concerns one.
    pub fn file(&self) -> Option<&str> {
        self.file.as_deref()
    }

    /// The line and column, both from 1, if the message concerns one place.
    pub fn position(&self) -> Option<(usize, usize)> {
        self.place.as_ref().map(|place| (place.line, place.column))
    }

    /// The message for the workbench, without the members that it lacks.
    pub(crate) fn json(&self) -> serde_json::Value {
        let mut json = serde_json::json!({"message": printable(&self.message)});
        for (name, text) in [("help", &self.help), ("file", &self.file)] {
            text.iter().for_each(|text| json[name] = printable(text).into());
        }
        if let Some(place) = &self.place {
            json["line"] = place.line.into();
            json["column"] = place.column.into();
            json["length"] = place.length.into();
        }
        json
    }

    /// Draws the message as a compiler would, with the line and a mark under the place.
    pub(crate) fn render(&self, is_error: bool, colour: bool) -> String {
        let level = if is_error { Level::ERROR } else { Level::WARNING };
        let title = match (&self.file, &self.place) {
            (Some(file), None) => format!("{file}: {}", self.message),
            _ => self.message.clone(),
        };
        let mut group = Group::with_title(level.primary_title(printable(&title)));
        if let Some(place) = &self.place {
            let file = self.file.as_deref().unwrap_or("<input>");
            let snippet = Snippet::source(&place.excerpt)
                .line_start(place.line)
                .annotation(AnnotationKind::Primary.span(place.marked.clone()));
            group = if place.is_cut {
                // The renderer would count the column within the excerpt.
                let origin = Origin::path(file).line(place.line).char_column(place.column);
                group.element(origin).element(snippet)
            } else {
                group.element(snippet.path(file))
            };
        }
        if let Some(help) = &self.help {
            group = group.element(Level::HELP.message(printable(help)));
        }
        let renderer = if colour { Renderer::styled() } else { Renderer::plain() };
        renderer.term_width(400).render(&[group])
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.file, self.position()) {
            (Some(file), Some((line, column))) => write!(f, "{file}:{line}:{column}: ")?,
            (Some(file), None) => write!(f, "{file}: ")?,
            (None, _) => {}
        }
        f.write_str(&printable(&self.message))
    }
}
