//! How the sudoku commands take boards in and put them out.

use std::path::PathBuf;

use clap::ValueEnum;

use super::batches::Batch;
use crate::base::{Budget, Diagnostic, Error, ErrorKind, Result};
use crate::cli::input::TextArgs;
use crate::cli::search::within;
use crate::sudoku::{Board, Reader};

/// Boards read at a time by a command that searches.
const BATCH: usize = 1024;

#[derive(Clone, clap::Args)]
pub(super) struct BoardArgs {
    /// The boards, in any layout, or `-` for the standard input
    file: PathBuf,
    /// The boards' size, for a layout that could be read two ways
    #[arg(long, value_name = "N", value_parser = size)]
    size: Option<usize>,
    #[command(flatten)]
    text: TextArgs,
}

pub(super) fn size(text: &str) -> Result<usize, String> {
    let size = text.parse().map_err(|_| "expected a number of rows, such as 4, 9 or 16")?;
    Board::new(size).map(|_| size).map_err(|error| error.to_string())
}

/// Says which board an error is about.
pub(super) fn blame(error: Error, file: &str, line: usize) -> Error {
    if error.kind() != ErrorKind::Input {
        return error;
    }
    Diagnostic::new(format!("the board on line {line}: {error}")).in_file(file).into()
}

impl BoardArgs {
    pub(super) fn new(file: PathBuf, size: Option<usize>, text: TextArgs) -> Self {
        Self { file, size, text }
    }

    pub(super) fn reader(&self) -> Result<Reader> {
        let source = self.text.open(&self.file)?;
        match self.size {
            Some(size) => Reader::with_size(source, size),
            None => Ok(Reader::new(source)),
        }
    }

    /// Opens the file, unless the budget is spent while waiting for its first bytes.
    pub(super) fn reader_within(&self, budget: &Budget) -> Result<Option<Reader>> {
        let args = self.clone();
        within(budget, move || args.reader()).transpose()
    }

    /// Whether the input may never end.
    pub(super) fn is_stream(&self) -> bool {
        !self.file.is_file()
    }

    /// Calls `each` on every board and its line. It returns false if the budget was spent while
    /// waiting for input.
    pub(super) fn for_each(
        &self,
        budget: &Budget,
        mut each: impl FnMut(&Board, usize) -> Result<()>,
    ) -> Result<bool> {
        let Some(mut reader) = self.reader_within(budget)? else { return Ok(false) };
        loop {
            let read = within(budget, move || {
                let mut batch = Batch::default();
                let more = batch.fill(&mut reader, BATCH);
                (reader, batch, more)
            });
            let Some((returned, batch, more)) = read else { return Ok(false) };
            reader = returned;
            for (board, line) in batch.boards().iter().zip(&batch.lines) {
                each(board, *line).map_err(|error| blame(error, reader.name(), *line))?;
            }
            if !more? {
                return Ok(true);
            }
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(super) enum Layout {
    /// A board on each line
    Line,
    /// A row on each line, and a blank line between boards
    Grid,
}

impl Layout {
    pub(super) fn text(self, board: &Board) -> String {
        match self {
            Self::Line => board.to_string(),
            Self::Grid => format!("{board:#}"),
        }
    }

    /// What comes before the result with this index.
    pub(super) fn gap(self, index: usize) -> &'static str {
        if self == Self::Grid && index > 0 { "\n" } else { "" }
    }
}
