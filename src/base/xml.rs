//! Turns XML as loose as the CISpace applet accepts into well-formed XML, with its names in
//! capitals, and remembers where each piece came from.
//!
//! The DTD never reaches the XML parser: entities are expanded here, within a limit, and nothing outside
//! the file is ever opened.

use roxmltree::Document;
use rustc_hash::FxHashMap;

use super::{Block, Diagnostic, limits, quoted};

/// The parser compares each attribute of a tag with all the others.
const ATTRIBUTES: usize = 100;

pub(crate) struct Tidy {
    pub(crate) text: String,
    /// Offsets in `text` and in the file, from which the two run in step.
    marks: Vec<(usize, usize)>,
}

impl Tidy {
    pub(crate) fn of(block: &Block) -> Result<Self, Diagnostic> {
        let tags = memchr::memchr_iter(b'<', block.text.as_bytes());
        let mut openings = tags.filter(|&start| !block.text[start..].starts_with("</"));
        if let Some(start) = openings.nth(limits::PIECES as usize) {
            return Err(block.at_span(start..start + 1, limits::too_many("tags", limits::PIECES)));
        }
        let mut scanner = Scanner {
            block,
            rest: &block.text,
            out: Self { text: String::new(), marks: vec![(0, 0)] },
            entities: FxHashMap::default(),
            expanded: 0,
            open: Vec::new(),
        };
        while !scanner.rest.is_empty() {
            scanner.step()?;
        }
        match scanner.open.last() {
            Some(name) => Err(block.at(name, format!("{} is never closed", quoted(name)))),
            None => Ok(scanner.out),
        }
    }

    pub(crate) fn parse(&self, block: &Block) -> Result<Document<'_>, Diagnostic> {
        Document::parse(&self.text).map_err(|fault| {
            let place = fault.pos();
            let lines =
                self.text.split_inclusive('\n').take((place.row as usize).saturating_sub(1));
            let line: usize = lines.map(str::len).sum();
            let before = self.text[line..].chars().take((place.col as usize).saturating_sub(1));
            let start = self.origin(line + before.map(char::len_utf8).sum::<usize>());
            let cause = fault.to_string().replace(&format!(" at {place}"), "");
            block.at_span(start..start + 1, format!("this is not valid XML: {cause}"))
        })
    }

    /// The offset in the file of an offset in the tidy text.
    pub(crate) fn origin(&self, offset: usize) -> usize {
        let (tidy, file) = self.marks[self.marks.partition_point(|mark| mark.0 <= offset) - 1];
        file + offset - tidy
    }
}

struct Scanner<'a> {
    block: &'a Block,
    rest: &'a str,
    out: Tidy,
    /// An external entity has no text.
    entities: FxHashMap<&'a str, Option<&'a str>>,
    expanded: u64,
    open: Vec<&'a str>,
}

fn name(text: &str) -> &str {
    let is_inside = |c: char| c.is_alphanumeric() || "_-.:".contains(c);
    &text[..text.find(|c| !is_inside(c)).unwrap_or(text.len())]
}

fn starts_with(text: &str, word: &str) -> bool {
    text.get(..word.len()).is_some_and(|start| start.eq_ignore_ascii_case(word))
}

/// What lies between the quotes that `text` starts with.
fn in_quotes(text: &str) -> Option<&str> {
    let quote = text.chars().next().filter(|c| matches!(c, '"' | '\''))?;
    Some(text[1..].split_once(quote)?.0)
}

impl<'a> Scanner<'a> {
    fn fault(&self, message: impl Into<String>) -> Diagnostic {
        self.block.at(self.rest, message)
    }

    /// Passes over some bytes, and writes `text` for them.
    fn replace(&mut self, length: usize, text: &str) {
        self.out.text += text;
        self.rest = &self.rest[length..];
        if length != text.len() {
            self.out.marks.push((self.out.text.len(), self.block.text.len() - self.rest.len()));
        }
    }

    fn copy(&mut self, length: usize) {
        self.replace(length, &self.rest[..length]);
    }

    fn copy_blanks(&mut self) {
        self.replace(self.rest.len() - self.rest.trim_start().len(), " ");
    }

    fn through(&self, end: &str) -> Result<usize, Diagnostic> {
        let found = self.rest.find(end).map(|start| start + end.len());
        found.ok_or_else(|| self.fault(format!("this is never closed: expected `{end}`")))
    }

    fn step(&mut self) -> Result<(), Diagnostic> {
        let rest = self.rest;
        let is_tag = |after: &str| after.starts_with(|c: char| c.is_alphabetic() || c == '_');
        if rest.starts_with("<!--") {
            self.replace(self.through("-->")?, "");
        } else if rest.starts_with("<?") {
            self.replace(self.through("?>")?, "");
        } else if rest.starts_with("<![CDATA[") {
            self.copy(self.through("]]>")?);
        } else if starts_with(rest, "<!DOCTYPE") {
            self.doctype()?;
        } else if rest.starts_with("</") {
            self.closing_tag()?;
        } else if rest.strip_prefix('<').is_some_and(is_tag) {
            self.opening_tag()?;
        } else {
            let first = rest.ceil_char_boundary(1);
            self.text(rest[first..].find('<').map_or(rest.len(), |end| first + end))?;
        }
        Ok(())
    }

    fn text(&mut self, length: usize) -> Result<(), Diagnostic> {
        let mut text = String::new();
        self.escape(&self.rest[..length], 0, &mut text)?;
        self.replace(length, &text);
        Ok(())
    }

    fn escape(&mut self, text: &'a str, depth: usize, out: &mut String) -> Result<(), Diagnostic> {
        let mut rest = text;
        while let Some(start) = rest.find(['&', '<', '>', '"']) {
            *out += &rest[..start];
            let (sign, after) = rest[start..].split_at(1);
            let entity = Some(name(after)).filter(|name| after[name.len()..].starts_with(';'));
            rest = after;
            match (sign, entity) {
                ("<", _) => *out += "&lt;",
                (">", _) => *out += "&gt;",
                ("\"", _) => *out += "&quot;",
                (_, Some("lt" | "gt" | "amp" | "quot" | "apos")) => *out += "&",
                (_, Some(entity)) if self.entities.contains_key(entity) => {
                    self.expand(entity, depth, out)?;
                    rest = &after[entity.len() + 1..];
                }
                _ => {
                    let number = after.strip_prefix('#').map(|number| (name(number), number));
                    let is_code =
                        number.is_some_and(|(code, all)| all[code.len()..].starts_with(';'));
                    *out += if is_code { "&" } else { "&amp;" };
                }
            }
        }
        *out += rest;
        Ok(())
    }

    fn expand(&mut self, entity: &str, depth: usize, out: &mut String) -> Result<(), Diagnostic> {
        let Some(text) = self.entities[entity] else {
            let message =
                format!("{} is an external entity, and those are never read", quoted(entity));
            return Err(self.block.at(entity, message));
        };
        self.expanded += text.len() as u64 + 1;
        if depth >= limits::NESTING {
            return Err(
                self.fault(limits::too_many("entities within entities", limits::NESTING as u64))
            );
        } else if self.expanded > limits::ENTITY_BYTES {
            return Err(self.fault(limits::too_many("bytes from entities", limits::ENTITY_BYTES)));
        } else if text.contains('<') {
            return Err(self
                .block
                .at(entity, "an entity may hold only text, and this one has tags"));
        }
        self.escape(text, depth + 1, out)
    }

    fn doctype(&mut self) -> Result<(), Diagnostic> {
        let (start, mut depth) = (self.rest, 0);
        loop {
            let rest = self.rest;
            let length = if rest.starts_with("<!--") {
                self.through("-->")?
            } else if let Some(text) = in_quotes(rest) {
                text.len() + 2
            } else if rest.is_empty() {
                return Err(self.block.at(start, "this is never closed: expected `>`"));
            } else {
                if let Some(entity) = rest.strip_prefix("<!ENTITY").map(str::trim_start) {
                    let text = in_quotes(entity[name(entity).len()..].trim_start());
                    self.entities.entry(name(entity)).or_insert(text);
                }
                depth += i64::from(rest.starts_with('<')) - i64::from(rest.starts_with('>'));
                rest.ceil_char_boundary(1)
            };
            self.rest = &rest[length..];
            if depth == 0 {
                self.rest = &start[start.len() - self.rest.len() - 1..];
                self.replace(1, "");
                return Ok(());
            }
        }
    }

    fn closing_tag(&mut self) -> Result<(), Diagnostic> {
        let tag = name(&self.rest[2..]);
        match self.open.pop() {
            Some(open) if open.eq_ignore_ascii_case(tag) => {}
            Some(open) => {
                return Err(self.fault(format!("expected {}", quoted(&format!("</{open}>")))));
            }
            None => return Err(self.fault("this closes a tag that was never opened")),
        }
        self.replace(2 + tag.len(), &format!("</{}", tag.to_ascii_uppercase()));
        self.copy_blanks();
        if !self.rest.starts_with('>') {
            return Err(self.fault("expected `>`"));
        }
        self.copy(1);
        Ok(())
    }

    fn opening_tag(&mut self) -> Result<(), Diagnostic> {
        if self.open.len() >= limits::NESTING {
            return Err(
                self.fault(limits::too_many("levels of nested tags", limits::NESTING as u64))
            );
        }
        let tag = name(&self.rest[1..]);
        self.replace(1 + tag.len(), &format!("<{}", tag.to_ascii_uppercase()));
        for _ in 0..=ATTRIBUTES {
            self.copy_blanks();
            if let Some(end) = ["/>", ">"].into_iter().find(|end| self.rest.starts_with(end)) {
                self.open.extend((end == ">").then_some(tag));
                self.copy(end.len());
                return Ok(());
            }
            self.attribute()?;
        }
        Err(self.fault(limits::too_many("attributes", ATTRIBUTES as u64)))
    }

    fn attribute(&mut self) -> Result<(), Diagnostic> {
        let key = name(self.rest);
        let value =
            self.rest[key.len()..].trim_start().strip_prefix('=').filter(|_| !key.is_empty());
        let value = value.ok_or_else(|| {
            self.fault("expected `>`, or an attribute such as `TYPE=\"Integer\"`")
        })?;
        let value = value.trim_start();
        let (text, quotes) = match in_quotes(value) {
            Some(text) => (text, 2),
            None if value.starts_with(['"', '\'']) => {
                return Err(self.block.at(value, "this quote is never closed"));
            }
            None => {
                let end =
                    value.find(|c: char| c.is_whitespace() || c == '>').unwrap_or(value.len());
                (value[..end].trim_end_matches('/'), 0)
            }
        };
        // Namespaces are the one thing whose case the parser minds.
        let is_namespaced = key.starts_with("xml") || key.contains(':');
        let mut written =
            format!("{}=\"", if is_namespaced { key.into() } else { key.to_ascii_uppercase() });
        self.escape(text, 0, &mut written)?;
        self.replace(self.rest.len() - value.len() + text.len() + quotes, &(written + "\""));
        Ok(())
    }
}
