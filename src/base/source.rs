//! Input as clean text, in blocks of whole lines.
//!
//! Every reader starts here, so none of them sees compression, an encoding, a byte-order mark,
//! a carriage return, a non-breaking space or a Markdown fence around the text.

use std::collections::VecDeque;
use std::fs::File;
use std::io::{Cursor, Read};
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use encoding_rs::WINDOWS_1252;

use super::unpack::{Reader, peek, unpack};
use super::{Diagnostic, Error, Result, limits, typography, workbook};

/// Small enough to stay in the processor's cache while it is parsed.
const BLOCK_BYTES: usize = 1 << 17;

pub(crate) type TextEncoding = &'static encoding_rs::Encoding;

/// A named input, and the warnings that reading it has raised.
///
/// It may be compressed with gzip or xz, and in UTF-8, or UTF-16 with a byte-order mark. Other text
/// is read as Windows-1252 (Latin-1), with a warning.
pub struct Source {
    name: Arc<str>,
    reader: Reader,
    /// The start of a line whose end has not been read.
    partial: Vec<u8>,
    at_end: bool,
    next_line: usize,
    peeked: VecDeque<Block>,
    peeked_bytes: u64,
    warnings: Vec<Diagnostic>,
    /// Takes each warning at once, in place of `warnings`.
    report: Option<fn(&[Diagnostic])>,
    /// What the user says that text is in, if it is not Unicode.
    encoding: Option<TextEncoding>,
    is_unicode: bool,
    is_damaged: bool,
    /// A lower limit on the bytes in a line than the usual one, and the error for passing it.
    line_limit: Option<(u64, Error)>,
    is_plain: bool,
    is_fenced: bool,
}

/// Whole lines of a source, each ending in `\n`.
#[derive(Clone, Debug)]
pub(crate) struct Block {
    pub(crate) file: Arc<str>,
    pub(crate) text: String,
    pub(crate) first_line: usize,
}

impl Source {
    /// Opens a file.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Self::open_in(path.as_ref(), None)
    }

    pub(crate) fn open_in(path: &Path, encoding: Option<TextEncoding>) -> Result<Self> {
        let name = path.display().to_string();
        let file = File::open(path).map_err(|cause| Error::io(format!("read {name}"), &cause))?;
        Self::from_reader_in(&name, Box::new(file), encoding)
    }

    /// Reads from any stream. The name appears in messages, and its extension hints at the format.
    pub fn from_reader(name: &str, reader: impl Read + Send + 'static) -> Result<Self> {
        Self::from_reader_in(name, Box::new(reader), None)
    }

    pub(crate) fn from_reader_in(
        name: &str,
        reader: Reader,
        encoding: Option<TextEncoding>,
    ) -> Result<Self> {
        let reader =
            unpack(reader, encoding).map_err(|cause| Error::io(format!("read {name}"), &cause))?;
        let encoding = encoding.filter(|it| it.is_ascii_compatible());
        Ok(Self { encoding, ..Self::new(name, reader) })
    }

    /// Reads from a string.
    pub fn from_text(name: &str, text: impl Into<String>) -> Self {
        Self::new(name, Box::new(Cursor::new(text.into())))
    }

    fn new(name: &str, reader: Reader) -> Self {
        Self {
            name: name.into(),
            reader,
            partial: Vec::new(),
            at_end: false,
            next_line: 1,
            peeked: VecDeque::new(),
            peeked_bytes: 0,
            warnings: Vec::new(),
            report: None,
            encoding: None,
            is_unicode: true,
            is_damaged: false,
            line_limit: None,
            is_plain: false,
            is_fenced: false,
        }
    }

    /// The name used in messages.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// What was doubtful in the text read so far.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    pub(crate) fn limit_lines(&mut self, bytes: u64, error: Error) {
        self.line_limit = Some((bytes, error));
    }

    /// Makes quotes, dashes, dots and digits plain, for a format that holds no free text.
    pub(crate) fn make_plain(&mut self) {
        self.is_plain = true;
        self.peeked.iter_mut().for_each(|block| block.text = typography::plain(&block.text));
    }

    pub(crate) fn warn(&mut self, warning: Diagnostic) {
        match self.report {
            Some(report) => report(&[warning]),
            None => self.warnings.push(warning),
        }
    }

    pub(crate) fn reporting(self, report: fn(&[Diagnostic])) -> Self {
        Self { report: Some(report), ..self }
    }

    /// A message about the file as a whole.
    pub(crate) fn diagnostic(&self, message: impl Into<String>) -> Diagnostic {
        Diagnostic::new(message).in_file(&self.name)
    }

    pub(crate) fn extension(&self) -> Option<String> {
        extension(&self.name)
    }

    pub(crate) fn next_block(&mut self) -> Result<Option<Block>> {
        match self.peeked.pop_front() {
            Some(block) => Ok(Some(block)),
            None => self.read_block(),
        }
    }

    /// Looks at a block still to come, leaving it for [`next_block`](Self::next_block).
    pub(crate) fn peek(&mut self, ahead: usize) -> Result<Option<&Block>> {
        while self.peeked.len() <= ahead {
            let Some(block) = self.read_block()? else { break };
            self.peeked_bytes += block.text.len() as u64;
            if self.peeked_bytes > limits::WHOLE_BYTES {
                let message = limits::too_many("bytes before the content", limits::WHOLE_BYTES);
                return Err(self.diagnostic(message).into());
            }
            self.peeked.push_back(block);
        }
        Ok(self.peeked.get(ahead))
    }

    /// Turns an `.xlsx` workbook into [its text](workbook), before anything is read. Says whether it was one.
    pub(crate) fn open_workbook(&mut self) -> Result<bool> {
        if self.next_line > 1 || !self.partial.is_empty() {
            return Ok(false);
        }
        let reader = std::mem::replace(&mut self.reader, Box::new(std::io::empty()));
        let (magic, reader) =
            peek(reader).map_err(|cause| Error::io(format!("read {}", self.name), &cause))?;
        let is_workbook = magic.starts_with(workbook::MAGIC);
        self.reader = match is_workbook {
            true => {
                Box::new(Cursor::new(workbook::text(reader).map_err(|it| self.diagnostic(it))?))
            }
            false => reader,
        };
        Ok(is_workbook)
    }

    /// Each sheet with its name, if this is an `.xlsx` workbook.
    pub(crate) fn workbook(&mut self) -> Result<Option<Vec<(String, Block)>>> {
        Ok(if self.open_workbook()? { workbook::sheets(&self.rest()?) } else { None })
    }

    /// A whole data file, which may be a workbook.
    pub(crate) fn data(&mut self) -> Result<Block> {
        self.open_workbook()?;
        self.rest()
    }

    /// All that is left, as one block.
    pub(crate) fn rest(&mut self) -> Result<Block> {
        self.rest_within(limits::WHOLE_BYTES)
    }

    pub(crate) fn rest_within(&mut self, bytes: u64) -> Result<Block> {
        let Some(mut all) = self.next_block()? else {
            return Ok(self.block(String::new()));
        };
        while let Some(block) = self.next_block()? {
            let length = all.text.len() + block.text.len();
            self.check_size(length, bytes)?;
            // Growing by powers of two, it never outgrows a limit that is one.
            all.text.reserve_exact(length.next_power_of_two() - all.text.len());
            all.text += &block.text;
        }
        Ok(all)
    }

    /// Refuses text that is held whole, past a limit.
    pub(crate) fn check_size(&self, length: usize, limit: u64) -> Result<()> {
        if length as u64 > limit {
            return Err(self.diagnostic(limits::too_many("bytes in the file", limit)).into());
        }
        Ok(())
    }

    fn block(&self, text: String) -> Block {
        Block { file: self.name.clone(), text, first_line: self.next_line }
    }

    fn read_block(&mut self) -> Result<Option<Block>> {
        let bytes = self.read_lines()?;
        if bytes.is_empty() {
            return Ok(None);
        }
        let (text, guess) = self.decode(bytes);
        let is_ascii = text.is_ascii();
        let mut text = plain_ends(if is_ascii { text } else { plain_spaces(&text, self.is_plain) });
        if self.next_line == 1 {
            self.is_fenced = text.trim_start().lines().next().is_some_and(is_fence);
        }
        if self.is_fenced {
            text =
                text.split_inclusive('\n').map(|it| if is_fence(it) { "\n" } else { it }).collect();
        }
        let block = self.block(text);
        self.next_line += count_lines(&block.text);
        if !is_ascii {
            self.check_decoding(&block, guess)?;
        }
        Ok(Some(block))
    }

    /// Gives the text and, the first time that its encoding is a guess, a line that shows it.
    fn decode(&mut self, bytes: Vec<u8>) -> (String, Option<String>) {
        let bytes = match String::from_utf8(bytes) {
            Ok(text) if self.is_unicode || self.encoding.is_none() => return (text, None),
            other => other.map_or_else(|fault| fault.into_bytes(), String::into_bytes),
        };
        let is_first = std::mem::take(&mut self.is_unicode);
        if let Some(encoding) = self.encoding {
            return (encoding.decode_without_bom_handling(&bytes).0.into(), None);
        }
        // Files that were joined may differ, so each line is taken by itself.
        let (mut text, mut guess) = (String::new(), None);
        for line in bytes.split_inclusive(|byte| b"\r\n".contains(byte)) {
            match str::from_utf8(line) {
                Ok(line) => text += line,
                Err(_) => {
                    let line = WINDOWS_1252.decode_without_bom_handling(line).0;
                    text += &line;
                    guess.get_or_insert(line);
                }
            }
        }
        (text, guess.filter(|_| is_first).map(|line| plain_spaces(line.trim_end(), self.is_plain)))
    }

    fn check_decoding(&mut self, block: &Block, guess: Option<String>) -> Result<()> {
        if let Some(line) = guess {
            let start = block.text.find(&line).unwrap_or(0);
            let message = "this is not Unicode, so it is read as Windows-1252";
            let help = "if it looks wrong, name the encoding, as in `--encoding windows-1251`, \
                or save the file as UTF-8";
            self.warn(block.at_span(start..start + line.len(), message).with_help(help));
        }
        // A decoder puts this mark in place of bytes that make no character.
        if !self.is_damaged
            && let Some(at) = memchr::memmem::find(block.text.as_bytes(), "\u{FFFD}".as_bytes())
        {
            if let Some(encoding) = self.encoding.filter(|_| !self.is_unicode) {
                let message = format!("this is not valid {}", encoding.name());
                return Err(block.at_span(at..at + 1, message).into());
            }
            self.is_damaged = true;
            self.warn(block.at_span(at..at + 1, "a character is lost here: the text is damaged"));
        }
        Ok(())
    }

    fn read_lines(&mut self) -> Result<Vec<u8>> {
        let mut bytes = std::mem::take(&mut self.partial);
        while !self.at_end {
            let start = bytes.len();
            bytes.reserve(BLOCK_BYTES);
            let count = (self.reader.by_ref().take(BLOCK_BYTES as u64).read_to_end(&mut bytes))
                .map_err(|cause| Error::io(format!("read {}", self.name), &cause))?;
            self.at_end = count < BLOCK_BYTES;
            if memchr::memchr(0, &bytes[start..]).is_some() {
                let help = if bytes.starts_with(workbook::MAGIC) {
                    "save a spreadsheet as CSV and a document as plain text, or unpack a zip archive"
                } else if bytes.starts_with(b"\xD0\xCF\x11\xE0") {
                    "save a spreadsheet as CSV, or as `.xlsx` without a password"
                } else {
                    "save it as plain text; UTF-16 needs a byte-order mark, or `--encoding utf-16le`"
                };
                return Err(self.diagnostic("this is not a text file").with_help(help).into());
            }
            // A final `\r` may be half of `\r\n`, so it waits for the next read.
            let settled = bytes.strip_suffix(b"\r").unwrap_or(&bytes).len().max(start);
            let last_break = memchr::memrchr2(b'\n', b'\r', &bytes[start..settled]);
            if let (Some(offset), false) = (last_break, self.at_end) {
                self.partial = bytes.split_off(start + offset + 1);
                break;
            }
            if let Some((_, error)) =
                self.line_limit.as_ref().filter(|it| bytes.len() as u64 > it.0)
            {
                return Err(error.clone());
            } else if bytes.len() as u64 > limits::LINE_BYTES {
                let what = format!("bytes in line {}", self.next_line);
                return Err(self.diagnostic(limits::too_many(&what, limits::LINE_BYTES)).into());
            }
        }
        Ok(bytes)
    }
}

impl std::fmt::Debug for Source {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Source").field("name", &self.name).finish_non_exhaustive()
    }
}

/// The extension in lower case, ignoring `.gz` and `.xz`.
fn extension(name: &str) -> Option<String> {
    let name = name.to_ascii_lowercase();
    let name = name.trim_end_matches(".gz").trim_end_matches(".xz");
    Some(Path::new(name).extension()?.to_str()?.to_owned())
}

fn count_lines(text: &str) -> usize {
    memchr::memchr_iter(b'\n', text.as_bytes()).count()
}

fn is_fence(line: &str) -> bool {
    line.trim().strip_prefix("```").is_some_and(|kind| kind.chars().all(char::is_alphanumeric))
}

fn plain_spaces(text: &str, is_plain: bool) -> String {
    // Joining files leaves byte-order marks in the middle too.
    let is_space = |c| matches!(c, '\u{A0}' | '\u{2000}'..='\u{200A}' | '\u{202F}');
    let text = text.replace(['\u{FEFF}', '\u{200B}'], "").replace(is_space, " ");
    if is_plain { typography::plain(&text) } else { text }
}

/// Makes each line end in `\n`.
fn plain_ends(mut text: String) -> String {
    if memchr::memchr(b'\r', text.as_bytes()).is_some() {
        let mut unix = String::with_capacity(text.len() + 1);
        let mut start = 0;
        for end in memchr::memchr_iter(b'\r', text.as_bytes()) {
            unix += &text[start..end];
            start = end + 1;
            if !text[start..].starts_with('\n') {
                unix.push('\n');
            }
        }
        text = unix + &text[start..];
    }
    if let Some(rest) = text.trim_ascii_end().strip_suffix('\x1A') {
        text.truncate(rest.len()); // The end-of-file mark of DOS.
    }
    if !text.ends_with('\n') {
        text.push('\n');
    }
    text
}

impl Block {
    pub(crate) fn extension(&self) -> Option<String> {
        extension(&self.file)
    }

    /// Where `piece`, a slice of this block's text, lies in it.
    pub(crate) fn span(&self, piece: &[u8]) -> Range<usize> {
        let start = piece.as_ptr().addr() - self.text.as_ptr().addr();
        start..start + piece.len()
    }

    /// A message that points at `piece`, a slice of this block's text.
    pub(crate) fn at(&self, piece: impl AsRef<[u8]>, message: impl Into<String>) -> Diagnostic {
        self.at_span(self.span(piece.as_ref()), message)
    }

    /// A message that points at these bytes, or at as many as lie on the first of their lines.
    pub(crate) fn at_span(&self, span: Range<usize>, message: impl Into<String>) -> Diagnostic {
        let text = self.text.strip_suffix('\n').unwrap_or(&self.text);
        let start = text.floor_char_boundary(span.start);
        let line_start = text[..start].rfind('\n').map_or(0, |index| index + 1);
        let line_end = text[start..].find('\n').map_or(text.len(), |index| start + index);
        let end = text.ceil_char_boundary(span.end.clamp(start, line_end));
        let line = self.first_line + count_lines(&text[..line_start]);
        let marked = start - line_start..end - line_start;
        (Diagnostic::new(message).in_file(&self.file)).on_line(
            line,
            &text[line_start..line_end],
            marked,
        )
    }
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use super::*;

    fn read(bytes: impl Into<Vec<u8>>) -> Result<String> {
        Ok(Source::from_reader("test", Cursor::new(bytes.into()))?.rest()?.text)
    }

    #[test]
    fn every_way_of_saving_gives_the_same_text() {
        let clean = "é 1\n\n2\n";
        let utf16 = |unit: fn(u16) -> [u8; 2]| -> Vec<u8> {
            "\u{FEFF}é 1\r\n\r\n2".encode_utf16().flat_map(unit).collect()
        };
        let mut gzip = flate2::write::GzEncoder::new(Vec::new(), Default::default());
        gzip.write_all(&utf16(u16::to_le_bytes)).unwrap();
        let saved = [
            "\u{FEFF}é\u{A0}1\r\r2\r".into(),
            b"\xE9\xA01\n\n2\n\x1A".to_vec(),
            utf16(u16::to_le_bytes),
            utf16(u16::to_be_bytes),
            gzip.finish().unwrap(),
        ];
        for bytes in saved {
            assert_eq!(read(bytes).unwrap(), clean);
        }
    }

    #[test]
    fn what_windows_and_web_pages_add_is_understood() {
        assert_eq!(
            read(*b"\x80 \x93a\x92s\x94 \x961 \x9F\xFF\n\x1A\r\n").unwrap(),
            "€ “a’s” –1 Ÿÿ\n"
        );
        assert_eq!(read("\n```csv\n1\u{200B}2\u{2009}3\n```").unwrap(), "\n\n12 3\n\n");
        assert_eq!(read("a\n```\n").unwrap(), "a\n```\n");
    }

    #[test]
    fn a_line_break_may_straddle_two_reads() {
        for length in BLOCK_BYTES - 3..BLOCK_BYTES + 2 {
            let line = "x".repeat(length);
            assert_eq!(read(format!("{line}\r\ny\r\n")).unwrap(), format!("{line}\ny\n"));
        }
    }

    #[test]
    fn binary_and_damaged_files_are_refused() {
        assert_eq!(read(*b"a\0b").unwrap_err().to_string(), "test: this is not a text file");
        assert!(read(*b"\x1f\x8b\x08\0\0\0\0\0").unwrap_err().to_string().contains("damaged"));
    }

    #[test]
    fn places_count_characters_across_blocks() {
        let mut source = Source::from_text("test", "\n".repeat(BLOCK_BYTES + 5) + "éé x\n");
        source.next_block().unwrap();
        let block = source.next_block().unwrap().unwrap();
        let piece = &block.text[block.text.find('x').unwrap()..];
        assert_eq!(block.at(piece, "here").position(), Some((BLOCK_BYTES + 6, 4)));
    }
}
