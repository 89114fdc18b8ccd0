//! Reads boards one after another, working out the layout from the text.

mod comment;
mod cursor;
mod grid;
mod label;
mod object;
mod opensudoku;
mod plain;
mod record;
mod row;
mod run;
mod symbol;
#[cfg(test)]
mod tests;
mod title;
mod vector;

use std::collections::VecDeque;
use std::str::FromStr;

use self::comment::uncommented;
use self::cursor::{Cursor, Place};
use self::grid::Habits;
use self::row::Mistake;
use self::vector::Vector;
use super::Board;
use crate::base::{Diagnostic, Error, Result, Source, limits};

/// Streams the boards of a file, in any of the layouts that `docs/sudoku.md` lists.
///
/// ```
/// use arcwise::Source;
/// use arcwise::sudoku::{Board, Reader};
///
/// let text = "# two boards\n1.3..4.12.4..3.2\n[[1 2 3 4] [3 4 2 1] [2 1 4 3] [4 3 1 2]]";
/// let mut reader = Reader::new(Source::from_text("boards", text));
/// let (mut board, mut verdicts) = (Board::default(), Vec::new());
/// while reader.read(&mut board)? {
///     verdicts.push(board.validate().is_ok());
/// }
/// assert_eq!(verdicts, [false, true]);
/// # Ok::<(), arcwise::Error>(())
/// ```
#[derive(Debug)]
pub struct Reader {
    cursor: Cursor,
    size: Option<usize>,
    boards: usize,
    /// The line on which the latest board starts.
    start: usize,
    solution: Board,
    has_solution: bool,
    habits: Habits,
    /// The header of the table that is being read, or its latest row with a board.
    table: String,
    section: Section,
    vector: Vector,
    queue: VecDeque<Entry>,
    /// The error that follows the boards in the queue.
    failure: Option<Error>,
    warnings: usize,
}

#[derive(Debug)]
struct Entry {
    line: usize,
    board: Board,
    solution: Option<Board>,
}

impl Entry {
    fn new(line: usize, codes: &[u16], solution: Option<&[u16]>) -> Self {
        let board = |codes: &[u16]| {
            let mut board = Board::default();
            board.reshape(codes.len().isqrt().isqrt()).copy_from_slice(codes);
            symbol::resolve(&mut board);
            board
        };
        Self { line, board: board(codes), solution: solution.map(board) }
    }
}

/// The part of an `.sdk` file that the reader is in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Section {
    None,
    Puzzle,
    Other,
}

impl Reader {
    /// A reader of boards of any size.
    pub fn new(source: Source) -> Self {
        Self {
            cursor: Cursor::new(source),
            size: None,
            boards: 0,
            start: 1,
            solution: Board::default(),
            has_solution: false,
            habits: Habits::default(),
            table: String::new(),
            section: Section::None,
            vector: Vector::default(),
            queue: VecDeque::new(),
            failure: None,
            warnings: 0,
        }
    }

    /// A reader of boards of one size, which settles a layout that could be read two ways.
    pub fn with_size(source: Source, size: usize) -> Result<Self> {
        Board::new(size)?;
        Ok(Self { size: Some(size), ..Self::new(source) })
    }

    /// Overwrites `board` with the next one, reusing its memory, or returns false at the end.
    /// A file without any board is an error. After an error, the reader is of no further use.
    #[inline]
    pub fn read(&mut self, board: &mut Board) -> Result<bool> {
        self.has_solution = false;
        let found = self.read_plain(board) || self.read_any(board)?;
        self.boards += usize::from(found);
        Ok(found)
    }

    /// The solution that came with the latest board, in a `puzzle,solution` file.
    pub fn solution(&self) -> Option<&Board> {
        self.has_solution.then_some(&self.solution)
    }

    /// The line on which the latest board starts.
    pub fn line(&self) -> usize {
        self.start
    }

    /// What was doubtful in the text read so far, such as a skipped line with a number in it.
    pub fn warnings(&self) -> &[Diagnostic] {
        self.cursor.source.warnings()
    }

    /// The name of the file in messages.
    pub(crate) fn name(&self) -> &str {
        self.cursor.source.name()
    }

    /// A message about the latest board.
    pub(crate) fn diagnostic(&self, message: impl std::fmt::Display) -> Diagnostic {
        self.cursor.source.diagnostic(format!("the board on line {}: {message}", self.start))
    }

    #[inline]
    fn read_plain(&mut self, board: &mut Board) -> bool {
        if self.section != Section::None
            || self.vector.is_open()
            || self.failure.is_some()
            || !self.queue.is_empty()
            || self.size.is_some_and(|size| size != 9)
        {
            return false;
        }
        let blank = usize::from(self.cursor.bytes().first() == Some(&b'\n'));
        let text = &self.cursor.bytes()[blank..];
        let mut cells = [0; 81];
        let (bytes, lines) = match (text.get(81), text.get(163)) {
            (Some(b'\n'), _) if plain::line(text, &mut cells) => (82, 1),
            (Some(b' '), _) if plain::grid(text, &mut cells) && !may_have_header(text, &cells) => {
                (plain::GRID_BYTES, 9)
            }
            (Some(b','), Some(b'\n'))
                if plain::line(text, &mut cells)
                    && plain::line(&text[82..], self.solution.reshape(3))
                    && plain::is_full(self.solution.cells()) =>
            {
                self.has_solution = true;
                (164, 1)
            }
            _ => return false,
        };
        board.reshape(3).copy_from_slice(&cells);
        self.table.clear();
        if self.has_solution {
            self.table += "puzzle,solution";
        }
        self.start = self.cursor.number + blank;
        self.cursor.skip(blank + bytes, blank + lines);
        true
    }

    fn read_any(&mut self, board: &mut Board) -> Result<bool> {
        if self.queue.is_empty() && self.failure.is_none() {
            self.failure = self.fill_queue().err();
        }
        let Some(next) = self.queue.pop_front() else {
            return self.failure.clone().map_or(Ok(false), Err);
        };
        (self.start, *board) = (next.line, next.board);
        self.has_solution = next.solution.map(|it| self.solution = it).is_some();
        Ok(true)
    }

    /// Reads on until there is a board, or the file ends.
    fn fill_queue(&mut self) -> Result<()> {
        if self.cursor.number == 1 {
            self.habits.has_candidates = self.lists_candidates()?;
        }
        let (mut first, mut last, mut doubtful) = (None, None, Vec::new());
        while self.queue.is_empty() && self.cursor.has_line()? {
            let place = self.cursor.place();
            let line = uncommented(place.text());
            if let Some(mistake) = self.read_from(&place, line)? {
                if self.check_title(line, mistake)? && doubtful.len() < limits::REPORTED_ERRORS {
                    doubtful.push(place.clone());
                }
                first = first.or(Some(place.clone()));
                last = Some(place.clone());
                self.cursor.advance();
            }
        }
        // Above a grid, a number in a title is no board that was cut short.
        let is_grid = self.queue.front().is_some_and(|it| it.line + 1 < self.cursor.number);
        if self.queue.is_empty() {
            // A lone number counts or numbers the boards to come.
            let number = last.filter(|it| it.text().trim().parse::<u16>().is_ok());
            if let Some(message) = self.vector.unfinished() {
                return Err(self.cursor.here(message).into());
            } else if let Some(place) = number.or(first.filter(|_| self.boards == 0)) {
                return Err(place.says("expected a board, found text").into());
            } else if self.boards == 0 {
                return Err(self.cursor.source.diagnostic("there is no board in this file").into());
            }
        }
        for place in
            doubtful.iter().filter(|_| !is_grid).take(limits::REPORTED_ERRORS - self.warnings)
        {
            let warning = place.says("this line has no board, so it is skipped as a title");
            self.cursor.source.warn(warning.with_help("if it is one, start it with `# `"));
            self.warnings += 1;
        }
        Ok(())
    }

    /// Reads what starts on the current line, which is `line` without its comment. If that is only
    /// text, it stays on the line and says why that is not a row.
    fn read_from<'a>(&mut self, place: &Place, line: &'a str) -> Result<Option<Mistake<'a>>> {
        if self.vector.is_open() {
            self.read_vector(place.text())?;
        } else if let Some(section) = self.section.after(line) {
            self.section = section;
            self.cursor.advance();
        } else if self.section == Section::Other {
            // The player's progress, which is no part of the puzzle.
            self.cursor.advance();
        } else if self.boards == 0 && self.table.is_empty() && line.trim_start().starts_with('<') {
            check_cells(&[], 9, self.size).map_err(|message| place.says(message))?;
            self.queue = opensudoku::games(&self.cursor.take(|_| false)?)?.into();
        } else if self.read_object()? {
        } else if let Some(start) = vector::opening(line) {
            self.vector = Vector::new(self.size);
            self.read_vector(&place.text()[start..])?;
        } else {
            match self.habits.parse(line) {
                Ok(row) if title::is_word(line, &row) => return Ok(Some(Mistake::NotACell(line))),
                Ok(row) => self.read_run(row)?,
                Err(_) if row::is_spacer(line) => self.pass_spacer(),
                Err(_) if self.read_labelled(line)? || self.read_record(line)? => {}
                Err(mistake) => return Ok(Some(mistake)),
            }
        }
        Ok(None)
    }

    fn read_vector(&mut self, text: &str) -> Result<()> {
        let read = self.vector.read(text, self.cursor.number, &mut self.queue);
        read.map_err(|(piece, message)| self.cursor.at(piece, message))?;
        self.cursor.advance();
        Ok(())
    }

    /// Moves past a blank line, a comment or a rule. An empty row ends a table.
    fn pass_spacer(&mut self) {
        if self.cursor.line().chars().all(row::is_separator) {
            self.table.clear();
        }
        self.cursor.advance();
    }

    fn push(&mut self, place: &Place, codes: &[u16], solution: Option<&[u16]>) -> Result<()> {
        check_cells(codes, codes.len().isqrt(), self.size).map_err(|it| place.says(it))?;
        self.queue.push_back(Entry::new(place.number, codes, solution));
        Ok(())
    }

    /// Queues a board that stands on the current line, unless it is a solution without its puzzle.
    fn push_line(&mut self, codes: &[u16], solution: Option<&[u16]>) -> Result<()> {
        let place = self.cursor.place();
        if self.queue.is_empty() {
            if !record::has_blank(codes)
                && let Some(field) = self.board_field(place.text())
            {
                return Err(self.missing(&field).into());
            }
            place.text().clone_into(&mut self.table);
        }
        self.push(&place, codes, solution)
    }

    /// Whether this is an `.sdx` file, by its name or by having too many candidates for typing slips.
    fn lists_candidates(&mut self) -> Result<bool> {
        let (mut rows, mut pencilled) = (0, 0);
        self.cursor.look_ahead(|line| {
            let words = || line.split_whitespace();
            if words().count() == 9 && words().all(symbol::is_pencilled) {
                rows += 1;
                pencilled += words().filter(|word| word.len() > 1).count();
                return rows < 9;
            }
            words().next().is_none()
        })?;
        let is_named = self.cursor.source.extension().as_deref() == Some("sdx");
        Ok(rows == 9 && (is_named || pencilled >= 9))
    }
}

/// Refuses cells of a board of another size than is `wanted`, and letters in a small one.
fn check_cells(codes: &[u16], size: usize, wanted: Option<usize>) -> Result<(), String> {
    if let Some(wanted) = wanted.filter(|&wanted| wanted != size) {
        return Err(format!("expected a {wanted}x{wanted} board, found {size}x{size}"));
    } else if !codes.iter().all(|&code| symbol::fits(code, size)) {
        return Err(format!("a {size}x{size} board has no letters"));
    }
    Ok(())
}

impl Section {
    /// The section that the line opens, if it is a heading such as `[Puzzle]`.
    fn after(self, line: &str) -> Option<Self> {
        let name = line.trim().strip_prefix('[')?.strip_suffix(']')?;
        if name.eq_ignore_ascii_case("puzzle") {
            return Some(Self::Puzzle);
        }
        (self != Self::None && name.chars().all(char::is_alphabetic)).then_some(Self::Other)
    }
}

/// Whether the first of nine plain rows could number the columns, with a tenth row to come.
#[inline]
fn may_have_header(text: &[u8], cells: &[u16; 81]) -> bool {
    text.get(plain::GRID_BYTES) != Some(&b'\n') && symbol::is_ruler(&cells[..9])
}

/// Reads exactly one board, in any layout.
impl FromStr for Board {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let mut reader = Reader::new(Source::from_text("<text>", text));
        let mut board = Self::default();
        reader.read(&mut board)?;
        if reader.read(&mut Self::default())? {
            return Err(reader.diagnostic("expected only one board").into());
        }
        Ok(board)
    }
}
