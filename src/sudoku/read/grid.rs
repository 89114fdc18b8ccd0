//! Boards that are laid out in lines of text: one to a line, or a row to a line.

use super::comment::uncommented;
use super::margin::Margins;
use super::row::{self, Row};
use super::rule::{Dashes, is_rule};
use super::title::{self, Column};
use super::{Queued, Reader, symbol};
use crate::base::{Diagnostic, Error, Result, counted, limits};
use crate::sudoku::Board;
use crate::sudoku::board::order_of;

/// What a line of text is.
pub(super) enum Line {
    /// Blank, or a comment.
    Empty,
    Rule,
    /// Its cells are in the reader's row.
    Cells,
    /// Anything else, with the error that it is unless it can pass as a title.
    Text(Diagnostic),
}

/// What earlier lines have shown about a file's habits.
#[derive(Debug, Default)]
pub(super) struct Habits {
    /// Whether cells list their candidates, as in an `.sdx` file.
    pub(super) has_candidates: bool,
    pub(super) dashes: Dashes,
    pub(super) margins: Margins,
    /// Where the table that is being read has its boards.
    pub(super) column: Option<Column>,
    /// A number of cells that could be a row or a board, and whether it proved to be a board.
    settled: Option<(usize, bool)>,
}

impl Reader {
    /// What the current line is, after this many rows of a grid.
    pub(super) fn classify(&mut self, rows: usize) -> Result<Line> {
        let line = uncommented(self.cursor.line());
        let parsed = self.row.parse(line, self.habits.has_candidates);
        let is_shaped = parsed.is_ok() && self.row.has_a_shape();
        if is_rule(line) {
            let is_row = is_shaped && self.is_row_of_blanks(rows)?;
            return Ok(if is_row { Line::Cells } else { Line::Rule });
        }
        if is_shaped {
            self.habits.dashes.note(line, self.row.cells.len());
        }
        let hint = || title::hint(line).filter(|_| rows == 0);
        Ok(match parsed {
            _ if is_shaped => Line::Cells,
            _ if row::is_vacant(line.trim().trim_matches(row::BRACKETS)) => Line::Empty,
            Err(mistake) => {
                let error = self.cursor.at(mistake.piece, mistake.message);
                Line::Text(match hint() {
                    Some(hint) => error.with_help(hint),
                    None => error,
                })
            }
            Ok(()) => {
                let cells = counted(self.row.cells.len(), "cell");
                let help = if self.row.cells.len() > limits::BOARD_SIZE {
                    &limits::too_many("cells for a row", limits::BOARD_SIZE as u64)
                } else {
                    "a row has 4, 9, 16, 25, … cells, and a board on one line 16, 81, 256, …"
                };
                let help = hint().map_or(help.into(), |hint| format!("{help}; {hint}"));
                let message = format!("this line has {cells}, which fits no board");
                Line::Text(self.cursor.at(line, message).with_help(help))
            }
        })
    }

    /// Reads the board that starts with the reader's row, unless that row is padding or a header.
    pub(super) fn read_laid_out(&mut self, board: &mut Board) -> Result<bool> {
        if row::is_vacant(uncommented(self.cursor.line())) && self.is_padding()?
            || self.is_header()?
        {
            self.cursor.advance();
            return Ok(false);
        }
        self.check_spare_field()?;
        self.refuse_lone_solution()?;
        self.habits.column = Column::of_record(self.cursor.line());
        match self.row.size_as_board() {
            Some(size) if self.is_whole_board(size)? => self.read_line(size, board)?,
            _ => self.read_grid(board)?,
        }
        Ok(true)
    }

    fn read_line(&mut self, size: usize, board: &mut Board) -> Result<()> {
        self.check_size(size)?;
        if !self.row.cells.iter().all(|&code| symbol::fits(code, size)) {
            let message = format!("a {size}x{size} board has no letters");
            let help = format!("write its values as the digits 1 to {size}");
            return Err(self.cursor.here(message).with_help(help).into());
        }
        super::fill(board, &self.row.cells);
        self.has_solution = !self.row.solution.is_empty();
        if self.has_solution {
            super::fill(&mut self.solution, &self.row.solution);
        }
        let others = self.row.others.chunks(size * size);
        self.queue.extend(others.map(|codes| Queued::new(self.start, codes)));
        self.cursor.advance();
        Ok(())
    }

    fn read_grid(&mut self, board: &mut Board) -> Result<()> {
        let size = self.row.cells.len();
        self.check_size(size)?;
        self.codes.clone_from(&self.row.cells);
        self.cursor.advance();
        // Blank lines may part the bands, or every row; anywhere else they end a board too soon.
        let (mut gap, mut usual_gap) = (0, 0);
        while self.codes.len() < size * size {
            let rows = self.codes.len() / size;
            if !self.cursor.has_line()? {
                return Err(self.short_board(rows, size));
            }
            match self.classify(rows)? {
                Line::Empty => gap += usize::from(!self.cursor.line().contains('#')),
                Line::Rule => {}
                Line::Text(error) => {
                    self.refuse_letters()?;
                    let is_title = title::is_title(uncommented(self.cursor.line()));
                    return Err(if is_title { self.short_board(rows, size) } else { error.into() });
                }
                Line::Cells if self.row.cells.len() != size => {
                    let mut error = self.cursor.here(uneven(self.row.cells.len(), size));
                    if rows == 1 {
                        let line = self.start;
                        error = error
                            .with_help(format!("if line {line} is a title, start it with `# `"));
                    }
                    return Err(error.into());
                }
                Line::Cells => {
                    if rows == 1 {
                        usual_gap = gap;
                    } else if gap > usual_gap && !rows.is_multiple_of(size.isqrt()) {
                        return Err(self.short_board(rows, size));
                    }
                    gap = 0;
                    self.codes.extend(&self.row.cells);
                }
            }
            self.cursor.advance();
        }
        super::fill(board, &self.codes);
        Ok(())
    }

    pub(super) fn short_board(&self, rows: usize, size: usize) -> Error {
        let (line, rows) = (self.start, counted(rows, "row"));
        let message = format!("the board that starts on line {line} has {rows}, not {size}");
        let mut diagnostic = self.cursor.here(message);
        if let (Some(small), None) = (order_of(size).filter(|&n| order_of(n).is_some()), self.size)
        {
            diagnostic = diagnostic.with_help(format!("for a board a line, give `--size {small}`"));
        }
        diagnostic.into()
    }

    /// 16 cells are a 4x4 board or a row of a 16x16 one, and likewise 81, 256 and 625. Rows of the
    /// large board have values that the small one lacks; small boards repeat values within a line.
    pub(super) fn is_whole_board(&mut self, small: usize) -> Result<bool> {
        let width = self.row.cells.len();
        match (self.size, self.habits.settled) {
            _ if !self.row.can_be_grid_row() => return Ok(true),
            (Some(size), _) => return Ok(size != width),
            (_, Some((settled, is_board))) if settled == width => return Ok(is_board),
            _ => {}
        }
        let (mut lines, mut high, mut repeating) = (0, 0, 0);
        let mut next = Row::default();
        self.cursor.look_ahead(|line| {
            let line = uncommented(line);
            if line.trim().is_empty() || is_rule(line) {
                return true;
            }
            if next.parse(line, false).is_err() || next.cells.len() != width {
                return false;
            }
            high += usize::from(symbol::exceeds(&next.cells, small));
            repeating += usize::from(symbol::repeats(&next.cells));
            lines += 1;
            lines <= width
        })?;
        if high == repeating && lines == width {
            let message = format!(
                "these lines could be {width} boards of size {small}, or one of size {width}"
            );
            let help = format!("give `--size {small}` or `--size {width}`");
            return Err(self.cursor.here(message).with_help(help).into());
        }
        self.habits.settled = Some((width, high <= repeating));
        Ok(high <= repeating)
    }

    /// Whether an empty row of a spreadsheet comes before a board, rather than being its first row.
    fn is_padding(&mut self) -> Result<bool> {
        let size = self.row.cells.len();
        // Boards with and without an empty row between them both come out even at this length.
        let horizon = size * (size + 1);
        let (mut vacant, mut next, mut has_margin) = (Vec::new(), Row::default(), false);
        self.cursor.look_ahead(|line| {
            let line = uncommented(line);
            let is_row = next.parse(line, false).is_ok() && next.cells.len() == size;
            has_margin = !is_row
                && line.trim_start_matches('"').starts_with([',', ';', '\t'])
                && line.split([',', ';', '\t']).count() == size + 1;
            vacant.extend(is_row.then(|| row::is_vacant(line)));
            is_row && vacant.len() < horizon
        })?;
        let rows = vacant.len();
        let parts_boards = rows > size && vacant.iter().step_by(size + 1).all(|&empty| empty);
        if has_margin {
            Ok(true)
        } else if vacant.iter().all(|&empty| empty) {
            Ok(self.boards > 0 || rows != size)
        } else if rows.is_multiple_of(size) {
            Ok(parts_boards && rows.is_multiple_of(size + 1))
        } else if vacant[rows - 1] && vacant.iter().filter(|&&empty| !empty).count() < size {
            Err(self.unclear_rows())
        } else {
            Ok(true)
        }
    }
}

pub(super) fn uneven(cells: usize, size: usize) -> String {
    format!("this row has {}, but the first has {size}", counted(cells, "cell"))
}
