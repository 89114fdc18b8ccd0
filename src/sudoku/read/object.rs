//! Boards in JSON objects, as in `{"id": 7, "puzzle": "…", "solution": [[…], …]}`.

use std::collections::VecDeque;

use super::row::{self, Row};
use super::vector::Vector;
use super::{Entry, Reader, title};
use crate::base::json::{self, Ranged, Token, Value};
use crate::base::{Block, Diagnostic, Result, counted, quoted};
use crate::sudoku::Board;

const PUZZLE_KEYS: [&str; 8] =
    ["board", "puzzle", "grid", "sudoku", "quiz", "quizze", "question", "mission"];
/// Keys that hold a puzzle in some files, and a count or a setting in others.
const VAGUE_KEYS: [&str; 4] = ["cell", "clue", "given", "value"];
const SOLUTION_KEYS: [&str; 3] = ["solution", "solved", "answer"];

/// Parts of keys that speak of another rule, without which the answer would be to another puzzle.
const RULE_KEYS: &str = "diagonal cage killer thermo arrow knight antiking anti_king region jigsaw consecutive kropki \
    sandwich renban whisper palindrome disjoint windoku constraint";

impl Reader {
    /// Reads the object with quoted keys, or the list of them, that starts on the current line, if
    /// one does. A file may hold many, as JSON Lines do.
    pub(super) fn read_object(&mut self) -> Result<bool> {
        let mut start = String::new();
        if self.cursor.line().trim_start().starts_with(['{', '[']) {
            self.cursor.look_ahead(|line| {
                start += line;
                line.chars().all(|c| c.is_whitespace() || "[{".contains(c))
            })?;
        }
        let start = json::tokens(&start).skip_while(|token| *token == Token::OpenBracket).take(3);
        if !matches!(Vec::from_iter(start)[..], [Token::OpenBrace, Token::String(_), Token::Colon])
        {
            return Ok(false);
        }
        let mut depth = 0;
        let mut block = self.cursor.take(|line| {
            for token in json::tokens(&json::plain(line)) {
                depth += i64::from(matches!(token, Token::OpenBrace | Token::OpenBracket));
                depth -= i64::from(matches!(token, Token::CloseBrace | Token::CloseBracket));
            }
            depth <= 0
        })?;
        block.text.truncate(block.text.trim_end().trim_end_matches([',', ';']).len());
        json::make_plain(&mut block);
        let breaks = Vec::from_iter(memchr::memchr_iter(b'\n', block.text.as_bytes()));
        let (root, mut entries) = (json::parse(&block)?, VecDeque::new());
        let document = Document { block: &block, breaks, size: self.size };
        document.collect(&root, false, &mut entries)?;
        if entries.is_empty() {
            return Err(document.missing(&root).into());
        }
        self.queue = entries;
        Ok(true)
    }
}

struct Document<'a> {
    block: &'a Block,
    /// Where each line ends.
    breaks: Vec<usize>,
    size: Option<usize>,
}

impl Document<'_> {
    /// Adds the boards within `value`, and returns whether it has any of its own.
    /// What lies within such an entry `is_detail`.
    fn collect(
        &self,
        value: &Value,
        is_detail: bool,
        entries: &mut VecDeque<Entry>,
    ) -> Result<bool> {
        let pairs = value.as_object().map_or(&[][..], |object| &object.properties);
        let (mut empty, mut doubtful, before) = (None, Vec::new(), entries.len());
        let (mut puzzles, mut solutions, mut unnamed) = (Vec::new(), Vec::new(), Vec::new());
        for pair in pairs {
            let (key, text) = (pair.name.as_str().to_lowercase(), self.text(&pair.value));
            let is_solution =
                SOLUTION_KEYS.iter().any(|word| key.contains(word)) && !key.contains("unsolved");
            let is_puzzle = names_puzzle(&key) || ends_with_any(&key, &VAGUE_KEYS);
            // A list of boards may well have none.
            let is_blank = text.trim_matches(['"', '\'', '[', ']', ' ', '\n']).is_empty()
                && !(key.ends_with('s') && text.starts_with('['));
            match (is_solution, is_puzzle, self.is_board(&pair.value)) {
                (true, _, Some(_)) => solutions.push(&pair.value),
                (_, true, Some(_)) => puzzles.push(&pair.value),
                (_, _, Some(true)) => unnamed.push(&pair.value),
                (_, _, Some(false)) => doubtful.push(&pair.value),
                (false, ..) if names_puzzle(&key) && (is_blank || text == "null") => {
                    empty = empty.or(Some(&pair.value));
                }
                _ => {}
            }
        }
        if let ([], [], [solution]) = (&puzzles[..], &unnamed[..], &solutions[..]) {
            let size = self.one(solution).map(|board| board.size());
            unnamed.extend(
                doubtful
                    .into_iter()
                    .filter(|it| size.is_some_and(|size| self.could_be_puzzle(it, size))),
            );
        } else if let ([], &[one, other], []) = (&puzzles[..], &unnamed[..], &solutions[..]) {
            // As on a line, a full board beside a puzzle is its solution.
            match [one, other].map(|it| self.one(it).map(|board| board.cells().contains(&0))) {
                [Some(true), Some(false)] => solutions.push(unnamed.remove(1)),
                [Some(false), Some(true)] => solutions.push(unnamed.remove(0)),
                _ => {}
            }
        }
        if puzzles.is_empty() && (empty.is_none() || !unnamed.is_empty()) {
            puzzles = if unnamed.is_empty() { std::mem::take(&mut solutions) } else { unnamed };
        }
        solutions.retain(|_| !puzzles.is_empty());
        let (puzzles, solutions) = (self.boards(&puzzles)?, self.boards(&solutions)?);
        let size = |entry: &Entry| entry.board.size();
        if !solutions.is_empty() && !puzzles.iter().map(size).eq(solutions.iter().map(size)) {
            let message = format!(
                "expected a solution of the same size for each puzzle; this object has {} and {}",
                counted(puzzles.len(), "puzzle"),
                counted(solutions.len(), "solution")
            );
            return Err(json::at(self.block, value, message).into());
        }
        let mut solutions = solutions.into_iter().map(|solution| solution.board);
        entries.extend(puzzles.into_iter().map(|it| Entry { solution: solutions.next(), ..it }));
        let is_entry = entries.len() > before;
        let is_rule = |pair: &&json::ObjectProp| {
            let (key, text) = (
                pair.name.as_str().to_lowercase(),
                self.text(&pair.value).trim_matches(['[', ']', '{', '}', '"', ' ', '\n']),
            );
            RULE_KEYS.split_whitespace().any(|it| key.contains(it))
                && !["", "false", "null", "0"].contains(&text)
                && (pair.value.as_string_lit().is_none() || text == "true")
        };
        if let Some(pair) = pairs.iter().find(is_rule).filter(|_| is_entry) {
            let message = format!(
                "{} would change the puzzle, and arcwise does not know it here",
                quoted(pair.name.as_str())
            );
            let help = "give the puzzle as an f-puzzles link, or type it under a line `variant 9x9`; or remove the key";
            return Err(json::at(self.block, &pair.value, message).with_help(help).into());
        }
        for pair in pairs {
            self.collect(&pair.value, is_detail || is_entry, entries)?;
        }
        // An entry that is passed over would put every later answer against the wrong puzzle.
        let (mut has_entries, mut barren) = (false, None);
        for item in value.as_array().map_or(&[][..], |list| &list.elements) {
            let before = entries.len();
            has_entries |= self.collect(item, is_detail, entries)?;
            barren = barren.or((entries.len() == before).then_some(item));
        }
        let empty = empty.filter(|_| !is_detail && entries.len() == before);
        barren
            .filter(|_| has_entries)
            .or(empty)
            .map_or(Ok(is_entry), |it| Err(self.missing(it).into()))
    }

    fn text(&self, value: &Value) -> &str {
        &self.block.text[value.start()..value.end()]
    }

    /// Whether a value surely is a board, unless it is a name, a number or more objects.
    fn is_board(&self, value: &Value) -> Option<bool> {
        let text = Some(self.text(value)).filter(|text| text.len() > 13)?;
        match value {
            Value::Array(list) if !text.contains('{') => {
                Some(list.elements.len() >= 4 && list.elements[0].as_array().is_some())
            }
            Value::StringLit(_) => {
                let is_sure =
                    Row::parse(text).is_ok_and(|it| row::board_size(it.width()) > Some(4));
                (is_sure || !title::is_title(text)).then_some(is_sure)
            }
            _ => None,
        }
    }

    /// Whether a value beside a solution is a board of its size, or a mistyped 9x9 one.
    fn could_be_puzzle(&self, value: &Value, size: usize) -> bool {
        let count = |test: fn(&char) -> bool| self.text(value).chars().filter(test).count();
        let is_near = count(|c| c.is_ascii_digit() || *c == '.').abs_diff(81) < 10;
        self.one(value).is_some_and(|board| board.size() == size && board.check_range().is_ok())
            || size == 9 && is_near && count(|c| c.is_alphabetic()) < 3
    }

    fn one(&self, value: &Value) -> Option<Board> {
        Some(self.boards(&[value]).ok().filter(|boards| boards.len() == 1)?.pop_front()?.board)
    }

    fn boards(&self, values: &[&Value]) -> Result<VecDeque<Entry>> {
        let mut boards = VecDeque::new();
        for &value in values {
            let mut vector = Vector::new(self.size);
            let first =
                self.block.first_line + self.breaks.partition_point(|&it| it < value.start());
            for (number, line) in (first..).zip(self.text(value).lines()) {
                vector.read(line, number, &mut boards).map_err(|it| self.block.at(it.0, it.1))?;
            }
            vector.unfinished().map_or(Ok(()), |it| Err(json::at(self.block, value, it)))?;
        }
        Ok(boards)
    }

    fn missing(&self, value: &Value) -> Diagnostic {
        let message = match value {
            Value::Object(_) | Value::Array(_) if self.text(value).contains('{') => {
                "expected a board in this object, under a key such as `board` or `puzzle`".into()
            }
            _ => format!("expected a board, found {}", quoted(self.text(value))),
        };
        json::at(self.block, value, message).with_help("fill in the board, or delete this entry")
    }
}

/// Whether a key, or the header of a column, says that it holds a puzzle.
pub(super) fn names_puzzle(name: &str) -> bool {
    ends_with_any(&name.to_lowercase(), &PUZZLE_KEYS)
}

fn ends_with_any(key: &str, words: &[&str]) -> bool {
    words.iter().any(|word| key.trim_end_matches('s').ends_with(word))
}
