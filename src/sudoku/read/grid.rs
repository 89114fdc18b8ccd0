//! Boards that are laid out in lines of text: one to a line, or a row to a line.

use super::row::{self, Row};
use super::{Queued, Reader, symbol};
use crate::base::{Error, Result, counted, limits};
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
    Text(Error),
}

/// What earlier lines have shown about a file's habits.
#[derive(Debug, Default)]
pub(super) struct Habits {
    /// Whether cells list their candidates, as in an `.sdx` file.
    pub(super) has_candidates: bool,
    /// The width of the rows that write a blank as a dash, a star or an underscore; 0 if none do.
    dashed_width: Option<usize>,
    /// A number of cells that could be a row or a board, and whether it proved to be a board.
    settled: Option<(usize, bool)>,
}

const DASHES: [char; 3] = ['-', '*', '_'];

impl Reader {
    pub(super) fn classify(&mut self) -> Result<Line> {
        let line = row::uncommented(self.cursor.line());
        let parsed = self.row.parse(line, self.habits.has_candidates);
        let is_shaped = parsed.is_ok() && self.row.has_a_shape();
        if row::is_rule(line) {
            let is_row = is_shaped && self.dashed_width()? == self.row.cells.len();
            return Ok(if is_row { Line::Cells } else { Line::Rule });
        }
        if is_shaped && line.contains(DASHES) {
            self.habits.dashed_width = Some(self.row.cells.len());
        }
        Ok(match parsed {
            _ if is_shaped => Line::Cells,
            _ if row::is_vacant(line.trim().trim_matches(row::BRACKETS)) => Line::Empty,
            Err(mistake) => Line::Text(self.cursor.at(mistake.piece, mistake.message).into()),
            Ok(()) => {
                let cells = counted(self.row.cells.len(), "cell");
                let help = if self.row.cells.len() > limits::BOARD_SIZE {
                    &limits::too_many("cells for a row", limits::BOARD_SIZE as u64)
                } else {
                    "a row has 4, 9, 16, 25, … cells, and a board on one line 16, 81, 256, …"
                };
                let message = format!("this line has {cells}, which fits no board");
                Line::Text(self.cursor.at(line, message).with_help(help).into())
            }
        })
    }

    /// Reads the board that starts with the reader's row, unless that row is padding or a header.
    pub(super) fn read_laid_out(&mut self, board: &mut Board) -> Result<bool> {
        if row::is_vacant(row::uncommented(self.cursor.line())) && self.is_padding()?
            || self.is_header()?
        {
            self.cursor.advance();
            return Ok(false);
        }
        match self.row.size_as_board() {
            Some(size) if self.is_whole_board(size)? => self.read_line(size, board)?,
            _ => self.read_grid(board)?,
        }
        Ok(true)
    }

    fn read_line(&mut self, size: usize, board: &mut Board) -> Result<()> {
        self.check_size(size)?;
        if !self.row.cells.iter().all(|&code| symbol::fits(code, size)) {
            return Err(self.cursor.here(format!("a {size}x{size} board has no letters")).into());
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
            match self.classify()? {
                Line::Empty => gap += usize::from(!self.cursor.line().contains('#')),
                Line::Rule => {}
                Line::Text(_) if row::is_title(self.cursor.line()) => {
                    return Err(self.short_board(rows, size));
                }
                Line::Text(error) => return Err(error),
                Line::Cells if self.row.cells.len() != size => {
                    return Err(self.cursor.here(uneven(self.row.cells.len(), size)).into());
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
    fn is_whole_board(&mut self, small: usize) -> Result<bool> {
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
            let line = row::uncommented(line);
            if line.trim().is_empty() || row::is_rule(line) {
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

    /// A line of dashes is a row of blanks only in a file whose other rows have such blanks.
    fn dashed_width(&mut self) -> Result<usize> {
        if let Some(width) = self.habits.dashed_width {
            return Ok(width);
        }
        let (mut width, mut lines, mut next) = (0, 0, Row::default());
        self.cursor.look_ahead(|line| {
            let line = row::uncommented(line);
            let is_dashed = line.contains(DASHES) && !row::is_rule(line);
            if is_dashed && next.parse(line, false).is_ok() && next.has_a_shape() {
                width = next.cells.len();
            }
            lines += 1;
            width == 0 && lines < 64
        })?;
        Ok(*self.habits.dashed_width.insert(width))
    }

    /// Whether an empty row of a spreadsheet comes before a board, rather than being its first row.
    fn is_padding(&mut self) -> Result<bool> {
        let size = self.row.cells.len();
        // Boards with and without an empty row between them both come out even at this length.
        let horizon = size * (size + 1);
        let (mut vacant, mut next) = (Vec::new(), Row::default());
        self.cursor.look_ahead(|line| {
            let line = row::uncommented(line);
            let is_row = next.parse(line, false).is_ok() && next.cells.len() == size;
            vacant.extend(is_row.then(|| row::is_vacant(line)));
            is_row && vacant.len() < horizon
        })?;
        let rows = vacant.len();
        let parts_boards = rows > size && vacant.iter().step_by(size + 1).all(|&empty| empty);
        if vacant.iter().all(|&empty| empty) {
            Ok(self.boards > 0 || rows != size)
        } else if rows.is_multiple_of(size) {
            Ok(parts_boards && rows.is_multiple_of(size + 1))
        } else if vacant[rows - 1] && vacant.iter().filter(|&&empty| !empty).count() < size {
            let message = "cannot tell which of the empty rows belong to the board";
            let help = "delete the rows around the board, or write 0 in its empty cells";
            Err(self.cursor.here(message).with_help(help).into())
        } else {
            Ok(true)
        }
    }
}

pub(super) fn uneven(cells: usize, size: usize) -> String {
    format!("this row has {}, but the first has {size}", counted(cells, "cell"))
}
