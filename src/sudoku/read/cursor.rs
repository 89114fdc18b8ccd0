//! A place in a source, moved a line at a time.

use crate::base::{Block, Diagnostic, Result, Source};

#[derive(Debug)]
pub(super) struct Cursor {
    pub(super) source: Source,
    block: Block,
    /// Where the current line starts in the block.
    offset: usize,
    pub(super) number: usize,
}

impl Cursor {
    pub(super) fn new(mut source: Source) -> Self {
        source.make_plain();
        let block = Block { file: source.name().into(), text: String::new(), first_line: 1 };
        Self { source, block, offset: 0, number: 1 }
    }

    /// Moves to the start of another block.
    pub(super) fn replace(&mut self, block: Block) {
        (self.offset, self.number) = (0, block.first_line);
        self.block = block;
    }

    pub(super) fn offset(&self) -> usize {
        self.offset
    }

    /// Moves to a byte of the block, where the current line then seems to start.
    pub(super) fn seek(&mut self, offset: usize) {
        let passed = &self.block.text[offset.min(self.offset)..offset.max(self.offset)];
        let lines = passed.matches('\n').count();
        self.number = if offset < self.offset { self.number - lines } else { self.number + lines };
        self.offset = offset;
    }

    /// Whether there is a current line, reading on if need be.
    #[inline]
    pub(super) fn has_line(&mut self) -> Result<bool> {
        if self.offset == self.block.text.len() {
            let Some(block) = self.source.next_block()? else { return Ok(false) };
            (self.block, self.offset) = (block, 0);
        }
        Ok(true)
    }

    /// The current line and those after it that are in memory.
    #[inline]
    pub(super) fn bytes(&self) -> &[u8] {
        &self.block.text.as_bytes()[self.offset..]
    }

    /// The text in memory from this byte of the current line on.
    pub(super) fn text_from(&self, column: usize) -> &str {
        &self.block.text[self.offset + column..]
    }

    pub(super) fn line(&self) -> &str {
        let length = memchr::memchr(b'\n', self.bytes()).unwrap_or(0);
        &self.block.text[self.offset..self.offset + length]
    }

    pub(super) fn advance(&mut self) {
        self.skip(self.line().len() + 1, 1);
    }

    #[inline]
    pub(super) fn skip(&mut self, bytes: usize, lines: usize) {
        self.offset += bytes;
        self.number += lines;
    }

    /// Shows `visit` each line from the current one on, until it returns false. Nothing is consumed.
    pub(super) fn look_ahead(&mut self, mut visit: impl FnMut(&str) -> bool) -> Result<()> {
        let mut text = &self.block.text[self.offset..];
        for ahead in 0.. {
            if !text.split_terminator('\n').all(&mut visit) {
                break;
            }
            let Some(block) = self.source.peek(ahead)? else { break };
            text = &block.text;
        }
        Ok(())
    }

    /// Consumes all that is left.
    pub(super) fn rest(&mut self) -> Result<Block> {
        let text = self.block.text[self.offset..].to_owned() + &self.source.rest()?.text;
        self.offset = self.block.text.len();
        Ok(Block { file: self.block.file.clone(), text, first_line: self.number })
    }

    /// A message that points at `piece`, a slice of the current line.
    pub(super) fn at(&self, piece: &str, message: impl Into<String>) -> Diagnostic {
        self.block.at(piece, message)
    }

    /// A message that points at the current line or, at the end, at the last.
    pub(super) fn here(&self, message: impl Into<String>) -> Diagnostic {
        match self.bytes() {
            [] => {
                let text = self.block.text.trim_end();
                self.block.at(&text[text.len()..], message)
            }
            _ => self.at(self.line(), message),
        }
    }
}
