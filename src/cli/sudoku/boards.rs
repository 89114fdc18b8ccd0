//! How the sudoku commands take boards in and put them out.

use std::path::PathBuf;

use clap::ValueEnum;

use super::batches::Batch;
use crate::base::{Budget, Diagnostic, Error, ErrorKind, Result, Source};
use crate::cli::input::TextArgs;
use crate::cli::search::within;
use crate::sudoku::variant::{self, Variant};
use crate::sudoku::{Board, Reader};

/// Boards read at a time by a command that searches.
const BATCH: usize = 1024;

#[derive(Clone, clap::Args)]
pub(super) struct BoardArgs {
    /// The boards, in any layout, or `-` for the standard input, or an f-puzzles link
    pub(super) file: PathBuf,
    /// The boards' size, for a layout that could be read two ways
    #[arg(long, value_name = "N", value_parser = any_size)]
    size: Option<usize>,
    #[command(flatten)]
    text: TextArgs,
}

pub(super) fn size(text: &str) -> Result<usize, String> {
    let size = text.parse().map_err(|_| "expected a number of rows, such as 4, 9 or 16")?;
    Board::new(size).map(|_| size).map_err(|error| error.to_string())
}

/// Also a size that only a variant can have.
pub(super) fn any_size(text: &str) -> Result<usize, String> {
    size(text).or_else(|fault| {
        text.parse().ok().filter(|&it| it > 4 && Variant::new(it).is_ok()).ok_or(fault)
    })
}

/// Classic boards are streamed, and variants are read whole, each with its line.
pub(super) enum Boards {
    Classic(Box<Reader>),
    Variants(Vec<(usize, Variant)>),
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

    fn read_variants(&self, source: &mut Source) -> Result<Vec<(usize, Variant)>> {
        let all = variant::read(source)?;
        match all.iter().find_map(|(line, it)| {
            Some((line, it.size, self.size.filter(|&size| size != it.size)?))
        }) {
            Some((&line, found, size)) => Err(blame(
                Error::input(format!("expected a {size}x{size} board, found {found}x{found}")),
                source.name(),
                line,
            )),
            None => Ok(all),
        }
    }

    /// Every puzzle as a variant, classic ones too.
    pub(super) fn variants(&self) -> Result<Vec<(usize, Variant)>> {
        self.read_variants(&mut self.text.open_or_link(&self.file)?)
    }

    pub(super) fn open(&self) -> Result<Boards> {
        let mut source = self.text.open_or_link(&self.file)?;
        if variant::is_variant(&mut source)?
            || self.size.is_some_and(|size| Board::new(size).is_err())
        {
            return self.read_variants(&mut source).map(Boards::Variants);
        }
        Ok(Boards::Classic(Box::new(match self.size {
            Some(size) => Reader::with_size(source, size)?,
            None => Reader::new(source),
        })))
    }

    pub(super) fn open_within(&self, budget: &Budget) -> Result<Option<Boards>> {
        let args = self.clone();
        within(budget, move || args.open()).transpose()
    }

    /// Opens a file of classic boards, unless the budget is spent while waiting for its first bytes.
    pub(super) fn reader_within(&self, budget: &Budget) -> Result<Option<Reader>> {
        match self.open_within(budget)? {
            Some(Boards::Classic(reader)) => Ok(Some(*reader)),
            Some(Boards::Variants(_)) => {
                let help = "`sudoku solve` and `sudoku check` take variants and other sizes";
                Err(Diagnostic::new("this command takes classic boards of size 4, 9, 16, 25, …")
                    .with_help(help)
                    .into())
            }
            None => Ok(None),
        }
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
