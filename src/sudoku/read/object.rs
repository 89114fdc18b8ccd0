//! Boards in JSON objects, as in `{"id": 7, "puzzle": "…", "solution": [[…], …]}`.

use super::row::Row;
use super::{Queued, Reader, title};
use crate::base::json;
use crate::base::{Block, Error, Result, Source, counted, quoted};
use crate::sudoku::Board;

const PUZZLE_KEYS: [&str; 8] =
    ["board", "puzzle", "grid", "sudoku", "quiz", "quizze", "question", "mission"];
/// Keys that hold a puzzle in some files, and a count or a setting in others.
const VAGUE_KEYS: [&str; 4] = ["cell", "clue", "given", "value"];
const NO_BOARD: &str = "expected a board in this object, under a key such as `board` or `puzzle`";
const SOLUTION_KEYS: [&str; 3] = ["solution", "solved", "answer"];

impl Reader {
    /// Whether an object with quoted keys, or a list of them, starts on the current line.
    pub(super) fn opens_object(&mut self) -> Result<bool> {
        let (mut is_inside, mut verdict) = (false, None);
        if self.cursor.line().trim_start().starts_with(['{', '[']) {
            self.cursor.look_ahead(|line| {
                verdict = line.chars().filter(|c| !c.is_whitespace()).find_map(|c| match c {
                    _ if is_inside => Some(matches!(c, '"' | '\'') && line.contains(':')),
                    '[' | '{' => {
                        is_inside = c == '{';
                        None
                    }
                    _ => Some(false),
                });
                verdict.is_none()
            })?;
        }
        Ok(verdict == Some(true))
    }

    /// Queues the boards of one document. A file may hold many, as JSON Lines do.
    pub(super) fn read_object(&mut self) -> Result<()> {
        let (mut text, first_line, mut depth) = (String::new(), self.cursor.number, 0);
        while (text.is_empty() || depth > 0) && self.cursor.has_line()? {
            let line = self.cursor.line();
            depth += json::marks(line).map(|(_, mark)| json::depth_change(mark)).sum::<isize>();
            text += if depth > 0 { line } else { line.trim_end().trim_end_matches([',', ';']) };
            text.push('\n');
            self.cursor.advance();
        }
        let block = Block { file: self.name().into(), text, first_line };
        let text = json::strict(&block)?;
        let mut inner = Self { size: self.size, ..Self::new(Source::from_text(self.name(), "")) };
        inner.cursor.replace(Block { text: text.clone(), ..block });
        inner.collect(&text, text.trim(), false)?;
        if inner.queue.is_empty() {
            return Err(inner.cursor.here(NO_BOARD).into());
        }
        self.queue = inner.queue;
        Ok(())
    }

    /// Queues the boards within `value`, which is a slice of `text`, a copy of the cursor's.
    /// Returns whether it has boards of its own. What lies within such an entry `is_detail`.
    fn collect(&mut self, text: &str, value: &str, is_detail: bool) -> Result<bool> {
        let (mut empty, queued) = (None, self.queue.len());
        let items = json::items(value);
        let (mut puzzles, mut solutions, mut unnamed) = (Vec::new(), Vec::new(), Vec::new());
        for &[key, value] in if value.starts_with('{') { items.as_chunks().0 } else { &[] } {
            let key = key.trim_matches('"').to_lowercase();
            let is_solution = SOLUTION_KEYS.iter().any(|word| key.contains(word));
            let is_puzzle = names_puzzle(&key) || ends_with_any(&key, &VAGUE_KEYS);
            if !is_solution && names_puzzle(&key) && is_empty(value, key.ends_with('s')) {
                empty.get_or_insert(value);
            }
            match (is_solution, is_puzzle) {
                (true, _) if may_be_board(value) => solutions.push(value),
                (_, true) if may_be_board(value) => puzzles.push(value),
                _ if may_be_board(value) && is_surely_board(value) => unnamed.push(value),
                _ => {}
            }
        }
        if puzzles.is_empty() && (empty.is_none() || !unnamed.is_empty()) {
            puzzles = if unnamed.is_empty() { std::mem::take(&mut solutions) } else { unnamed };
        }
        if puzzles.is_empty() {
            solutions.clear();
        }
        let (puzzles, solutions) =
            (self.boards_in(text, &puzzles)?, self.boards_in(text, &solutions)?);
        let sizes = |boards: &[Queued]| boards.iter().map(|it| it.board.size()).collect::<Vec<_>>();
        if !solutions.is_empty() && sizes(&puzzles) != sizes(&solutions) {
            let (had, given) =
                (counted(puzzles.len(), "puzzle"), counted(solutions.len(), "solution"));
            let message = format!(
                "expected a solution of the same size for each puzzle; this object has {had} and {given}"
            );
            self.cursor.seek(offset(text, value));
            return Err(self.cursor.here(message).into());
        }
        let mut solutions = solutions.into_iter().map(|solution| solution.board);
        self.queue
            .extend(puzzles.into_iter().map(|it| Queued { solution: solutions.next(), ..it }));
        let is_entry = self.queue.len() > queued;
        let (mut has_entries, mut barren) = (false, None);
        for item in items {
            let before = self.queue.len();
            if !item.starts_with('"') && item.contains('{') {
                has_entries |= self.collect(text, item, is_detail || is_entry)?;
            }
            barren = barren.or((self.queue.len() == before).then_some(item));
        }
        // An entry that is passed over would put every later answer against the wrong puzzle.
        let barren = barren.filter(|_| has_entries && value.starts_with('['));
        match barren.or(empty.filter(|_| !is_detail && self.queue.len() == queued)) {
            Some(piece) => Err(self.missing(text, piece)),
            None => Ok(is_entry),
        }
    }

    fn missing(&mut self, text: &str, piece: &str) -> Error {
        self.cursor.seek(offset(text, piece));
        let line = self.cursor.line();
        let piece = &line[..piece.len().min(line.len())];
        let message = match piece.starts_with('{') {
            true => NO_BOARD.into(),
            false => format!("expected a board, found {}", quoted(piece)),
        };
        self.cursor.at(piece, message).with_help("fill in the board, or delete this entry").into()
    }

    fn boards_in(&mut self, text: &str, values: &[&str]) -> Result<Vec<Queued>> {
        let (mut boards, mut board) = (Vec::new(), Board::default());
        for value in values {
            self.cursor.seek(offset(text, value));
            self.nesting.confine(offset(text, value) + value.len());
            while self.read_vector(&mut board)? {
                boards.push(Queued { line: self.start, board: board.clone(), solution: None });
            }
        }
        Ok(boards)
    }
}

/// Whether a key, or the header of a column, says that it holds a puzzle.
pub(super) fn names_puzzle(name: &str) -> bool {
    ends_with_any(&name.to_lowercase(), &PUZZLE_KEYS)
}

fn ends_with_any(key: &str, words: &[&str]) -> bool {
    words.iter().any(|word| key.trim_end_matches('s').ends_with(word))
}

/// Whether a value stands for a missing board. A list of boards may well have none.
fn is_empty(value: &str, is_list: bool) -> bool {
    let is_blank = value.trim_matches(['"', '[', ']', ' ', '\n']).is_empty();
    value == "null" || is_blank && !(is_list && value.starts_with('['))
}

fn offset(text: &str, piece: &str) -> usize {
    piece.as_ptr().addr() - text.as_ptr().addr()
}

/// Whether a value is a board, right or mistyped, rather than a name, a number or more objects.
fn may_be_board(value: &str) -> bool {
    let is_cells = || !title::is_title(value) || is_surely_board(value);
    value.len() > 13
        && (value.starts_with('[') && !value.contains('{') || value.starts_with('"') && is_cells())
}

fn is_surely_board(value: &str) -> bool {
    let mut row = Row::default();
    match value.strip_prefix('[') {
        Some(inside) => inside.trim_start().starts_with('[') && json::items(value).len() >= 4,
        None => row.parse(value, false).is_ok() && row.size_as_board().is_some_and(|size| size > 4),
    }
}
