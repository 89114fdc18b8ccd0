//! Boards in JSON objects, as in `{"id": 7, "puzzle": "…", "solution": [[…], …]}`.

use super::row::{self, Row};
use super::{Queued, Reader};
use crate::base::{Block, Result, Source, counted};
use crate::format::json;
use crate::sudoku::Board;

const PUZZLE_KEYS: [&str; 12] = [
    "board", "puzzle", "grid", "sudoku", "quiz", "quizze", "question", "mission", "cell", "clue",
    "given", "value",
];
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
        inner.collect(&text, text.trim())?;
        if inner.queue.is_empty() {
            let message =
                "expected a board in this object, under a key such as `board` or `puzzle`";
            return Err(inner.cursor.here(message).into());
        }
        self.queue = inner.queue;
        Ok(())
    }

    /// Queues the boards within `value`, which is a slice of `text`, a copy of the cursor's.
    fn collect(&mut self, text: &str, value: &str) -> Result<()> {
        let items = json::items(value);
        let (mut puzzles, mut solutions, mut unnamed) = (Vec::new(), Vec::new(), Vec::new());
        for &[key, value] in if value.starts_with('{') { items.as_chunks().0 } else { &[] } {
            let key = key.trim_matches('"').to_lowercase();
            let is_solution = SOLUTION_KEYS.iter().any(|word| key.contains(word));
            let is_puzzle =
                PUZZLE_KEYS.iter().any(|word| key.trim_end_matches('s').ends_with(word));
            match (is_solution, is_puzzle) {
                (true, _) if may_be_board(value) => solutions.push(value),
                (_, true) if may_be_board(value) => puzzles.push(value),
                _ if may_be_board(value) && is_surely_board(value) => unnamed.push(value),
                _ => {}
            }
        }
        if puzzles.is_empty() {
            puzzles = if unnamed.is_empty() { std::mem::take(&mut solutions) } else { unnamed };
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
        let mut nested =
            items.into_iter().filter(|item| !item.starts_with('"') && item.contains('{'));
        nested.try_for_each(|item| self.collect(text, item))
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

fn offset(text: &str, piece: &str) -> usize {
    piece.as_ptr().addr() - text.as_ptr().addr()
}

/// Whether a value is a board, right or mistyped, rather than a name, a number or more objects.
fn may_be_board(value: &str) -> bool {
    let is_cells = || !row::is_title(value) || is_surely_board(value);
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
