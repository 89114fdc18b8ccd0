//! A sudoku as a model, whose `let puzzle` holds the clues.

use super::samples;
use crate::base::{Diagnostic, Error, Result, Source};
use crate::language::outline::Outline;
use crate::sudoku::{Board, Reader};

pub(super) struct Puzzle {
    board: Board,
    /// Whether its text goes on after it.
    pub(super) has_more: bool,
}

impl Puzzle {
    /// The first board of a text in any layout.
    pub(super) fn read(name: &str, text: &str) -> Result<Self> {
        let (mut reader, mut board) =
            (Reader::new(Source::from_text(name, text)), Board::default());
        reader.read(&mut board)?;
        Ok(Self { board, has_more: reader.read(&mut Board::default()).unwrap_or(true) })
    }

    pub(super) fn clues(&self) -> Vec<i64> {
        self.board.cells().iter().map(|&cell| cell.into()).collect()
    }

    /// The model with this puzzle in place of its own, or `None` if it has no `let puzzle`.
    pub(super) fn put_in(&self, model: &str) -> Result<Option<String>> {
        let size = self.board.size();
        if !matches!(size, 4 | 9) {
            let message =
                format!("the workbench takes a sudoku of 4x4 or 9x9, and this is {size}x{size}");
            return Err(Diagnostic::new(message)
                .with_help("`arcwise sudoku solve` takes any size")
                .into());
        }
        let row = |cells: &[u16]| {
            format!("    [{}],\n", cells.iter().map(u16::to_string).collect::<Vec<_>>().join(", "))
        };
        let rows: String = self.board.cells().chunks(size).map(row).collect();
        let outline = Outline::of(model)?;
        Ok(outline.value_of("puzzle").map(|span| outline.with(vec![(span, format!("[\n{rows}]"))])))
    }

    /// The sample sudoku, with this puzzle.
    pub(super) fn model(&self) -> Result<String> {
        let model = self.put_in(samples::draft(SAMPLE)?.text())?;
        model.ok_or_else(|| Error::internal("the sample sudoku has no puzzle"))
    }
}

pub(super) const SAMPLE: &str = "sudoku.model";
