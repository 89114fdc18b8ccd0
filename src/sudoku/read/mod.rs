//! Reads boards one after another, working out the layout from the text.

mod comment;
mod cursor;
mod frame;
mod grid;
mod header;
mod margin;
mod object;
mod opensudoku;
mod plain;
mod row;
mod rule;
mod symbol;
#[cfg(test)]
mod tests;
mod title;
mod vector;

use std::collections::VecDeque;
use std::str::FromStr;

use self::comment::uncommented;
use self::cursor::Cursor;
use self::grid::{Habits, Line};
use super::Board;
use crate::base::{Diagnostic, Error, Result, Source};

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
    section: Section,
    nesting: vector::Nesting,
    queue: VecDeque<Queued>,
    row: row::Row,
    /// The cells so far of the board being read.
    codes: Vec<u16>,
}

/// A board that was read along with an earlier one.
#[derive(Debug)]
struct Queued {
    line: usize,
    board: Board,
    solution: Option<Board>,
}

impl Queued {
    fn new(line: usize, codes: &[u16]) -> Self {
        let mut board = Board::default();
        fill(&mut board, codes);
        Self { line, board, solution: None }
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
            section: Section::None,
            nesting: vector::Nesting::default(),
            queue: VecDeque::new(),
            row: row::Row::default(),
            codes: Vec::new(),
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
            || self.nesting.is_open()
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
        self.habits.column = self.has_solution.then_some(title::Column::BEFORE_SOLUTION);
        self.start = self.cursor.number + blank;
        self.cursor.skip(blank + bytes, blank + lines);
        true
    }

    fn read_any(&mut self, board: &mut Board) -> Result<bool> {
        if self.cursor.number == 1 && !self.nesting.is_open() && self.boards == 0 {
            self.habits.has_candidates = self.lists_candidates()?;
        }
        // Text is skipped as a title, and a number as a label, in the hope of a board to come.
        let (mut first_title, mut label) = (None, None);
        loop {
            if let Some(next) = self.queue.pop_front() {
                self.check_size(next.board.size())?;
                (self.start, *board) = (next.line, next.board);
                self.has_solution = next.solution.map(|it| self.solution = it).is_some();
                return Ok(true);
            }
            if self.nesting.is_open() && self.read_vector(board)? {
                return Ok(true);
            }
            if !self.cursor.has_line()? {
                break;
            }
            self.start = self.cursor.number;
            let line = self.cursor.line();
            if let Some(section) = self.section.after(line) {
                self.section = section;
            } else if self.section == Section::Other {
                // The player's progress, which is no part of the puzzle.
            } else if self.boards == 0 && line.trim_start().starts_with('<') {
                let games = opensudoku::games(&self.cursor.rest()?)?;
                self.queue.extend(games.iter().map(|(line, cells)| Queued::new(*line, cells)));
                continue;
            } else if self.opens_object()? {
                self.read_object()?;
                continue;
            } else if self.nesting.enter(self.cursor.line()) {
                if self.read_vector(board)? {
                    return Ok(true);
                }
                continue;
            } else if !self.habits.has_candidates && self.read_framed(board)? {
                return Ok(true);
            } else {
                match self.classify(0)? {
                    Line::Empty if row::is_vacant(self.cursor.line()) => self.habits.column = None,
                    Line::Empty | Line::Rule => {}
                    Line::Cells if self.read_laid_out(board)? => return Ok(true),
                    Line::Cells => continue,
                    Line::Text(error) if title::is_lone_number(uncommented(self.cursor.line())) => {
                        label = Some(error);
                    }
                    Line::Text(error) => {
                        self.check_title(error)?;
                        first_title.get_or_insert_with(|| {
                            self.cursor.here("expected a board, found text")
                        });
                    }
                }
            }
            self.cursor.advance();
        }
        match (label, self.boards) {
            (Some(error), _) => Err(error.into()),
            (None, 0) => Err(first_title
                .unwrap_or_else(|| self.cursor.source.diagnostic("there is no board in this file"))
                .into()),
            (None, _) => Ok(false),
        }
    }

    /// Whether this is an `.sdx` file, by its name or by having too many candidates for typing slips.
    fn lists_candidates(&mut self) -> Result<bool> {
        let (mut rows, mut pencilled) = (0, 0);
        self.cursor.look_ahead(|line| {
            let words = || uncommented(line).split_whitespace();
            if words().count() == 9 && words().all(row::is_pencilled) {
                rows += 1;
                pencilled += words().filter(|word| word.len() > 1).count();
                return rows < 9;
            }
            words().next().is_none()
        })?;
        let is_named = self.cursor.source.extension().as_deref() == Some("sdx");
        Ok(rows == 9 && (is_named || pencilled >= 9))
    }

    fn check_size(&self, found: usize) -> Result<()> {
        match self.size {
            Some(size) if size != found => {
                let message = format!("expected a {size}x{size} board, found {found}x{found}");
                Err(self.cursor.here(message).into())
            }
            _ => Ok(()),
        }
    }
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
    text.get(plain::GRID_BYTES) != Some(&b'\n') && header::is_ruler(&cells[..9])
}

/// Makes a board from the codes of all its cells.
fn fill(board: &mut Board, codes: &[u16]) {
    board.reshape(codes.len().isqrt().isqrt()).copy_from_slice(codes);
    symbol::resolve(board);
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
