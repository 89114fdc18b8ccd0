//! A place in a source, moved a line at a time.

use std::ops::Range;
use std::sync::Arc;

use super::comment::uncommented;
use crate::base::{Block, Diagnostic, Result, Source};

#[derive(Debug)]
pub(super) struct Cursor {
    pub(super) source: Source,
    block: Arc<Block>,
    /// Where the current line starts in the block.
    offset: usize,
    pub(super) number: usize,
}

/// A line that the cursor may since have left.
#[derive(Clone, Debug)]
pub(super) struct Place {
    block: Arc<Block>,
    span: Range<usize>,
    pub(super) number: usize,
}

impl Place {
    pub(super) fn text(&self) -> &str {
        &self.block.text[self.span.clone()]
    }

    pub(super) fn says(&self, message: impl Into<String>) -> Diagnostic {
        self.block.at_span(self.span.clone(), message)
    }
}

impl Cursor {
    pub(super) fn new(mut source: Source) -> Self {
        source.make_plain();
        let block = Block { file: source.name().into(), text: String::new(), first_line: 1 };
        Self { source, block: block.into(), offset: 0, number: 1 }
    }

    /// Whether there is a current line, reading on if need be.
    #[inline]
    pub(super) fn has_line(&mut self) -> Result<bool> {
        if self.offset == self.block.text.len() {
            let Some(block) = self.source.next_block()? else { return Ok(false) };
            (self.block, self.offset) = (block.into(), 0);
        }
        Ok(true)
    }

    /// The current line and those after it that are in memory.
    #[inline]
    pub(super) fn bytes(&self) -> &[u8] {
        &self.block.text.as_bytes()[self.offset..]
    }

    pub(super) fn line(&self) -> &str {
        let length = memchr::memchr(b'\n', self.bytes()).unwrap_or(0);
        &self.block.text[self.offset..self.offset + length]
    }

    pub(super) fn place(&self) -> Place {
        let span = self.offset..self.offset + self.line().len();
        Place { block: self.block.clone(), span, number: self.number }
    }

    pub(super) fn advance(&mut self) {
        self.skip(self.line().len() + 1, 1);
    }

    #[inline]
    pub(super) fn skip(&mut self, bytes: usize, lines: usize) {
        self.offset += bytes;
        self.number += lines;
    }

    /// Shows `visit` each line from the current one on, without its comment, until it returns false.
    pub(super) fn look_ahead(&mut self, mut visit: impl FnMut(&str) -> bool) -> Result<()> {
        let mut text = &self.block.text[self.offset..];
        for ahead in 0.. {
            if !text.split_terminator('\n').map(uncommented).all(&mut visit) {
                break;
            }
            let Some(block) = self.source.peek(ahead)? else { break };
            text = &block.text;
        }
        Ok(())
    }

    /// Consumes lines, up to and including the first that `is_last`.
    pub(super) fn take(&mut self, mut is_last: impl FnMut(&str) -> bool) -> Result<Block> {
        let (mut text, first_line, mut is_done) = (String::new(), self.number, false);
        while !is_done && self.has_line()? {
            is_done = is_last(self.line());
            text.extend([self.line(), "\n"]);
            self.source.check_size(text.len(), crate::base::limits::WHOLE_BYTES)?;
            self.advance();
        }
        Ok(Block { file: self.block.file.clone(), text, first_line })
    }

    /// A message that points at `piece`, a slice of the current line.
    pub(super) fn at(&self, piece: &str, message: impl Into<String>) -> Diagnostic {
        self.block.at(piece, message)
    }

    /// A message that points at the current line or, at the end, at the last.
    pub(super) fn here(&self, message: impl Into<String>) -> Diagnostic {
        let text = self.block.text.trim_end();
        self.at(if self.bytes().is_empty() { &text[text.len()..] } else { self.line() }, message)
    }
}
