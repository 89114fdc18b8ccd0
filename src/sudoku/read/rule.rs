//! Lines drawn across a grid, and how they differ from a row of blanks such as `----`.

use std::collections::VecDeque;

use super::comment::uncommented;
use super::row::{self, Row, is_bar, is_separator};
use super::{Reader, title};
use crate::base::Result;

const DASHES: [char; 3] = ['-', '*', '_'];
/// The most lines that are weighed together.
const HORIZON: usize = 1 << 14;

/// Whether the line could be a rule drawn across a grid.
pub(super) fn is_rule(line: &str) -> bool {
    let is_stroke = |c| matches!(c, '-' | '=' | '+' | '~' | '–' | '—' | '─'..='╿') && !is_bar(c);
    let is_filler = |c| is_separator(c) || matches!(c, '.' | '*' | '_' | '`');
    let is_underline = line.trim().len() > 2 && line.chars().all(|c| " *_".contains(c));
    is_underline || line.contains(is_stroke) && line.chars().all(|c| is_stroke(c) || is_filler(c))
}

/// How a file writes its rows, if it has a dash, a star or an underscore for a blank.
#[derive(Debug, Default)]
pub(super) struct Dashes {
    is_blank: [bool; 3],
    cells: usize,
    words: usize,
    has_looked_ahead: bool,
    /// Lines to come that could be rules or rows, and whether each proved to be a row.
    verdicts: VecDeque<(usize, bool)>,
}

impl Dashes {
    /// Learns from a line that is surely a row.
    pub(super) fn note(&mut self, line: &str, cells: usize) {
        if line.contains(DASHES) {
            self.is_blank =
                std::array::from_fn(|it| self.is_blank[it] || line.contains(DASHES[it]));
            (self.cells, self.words) = (cells, row::words(line).count());
        }
    }

    /// Whether a rule with this many cells is just what a row of blanks would look like.
    pub(super) fn resembles_row(&self, line: &str, cells: usize) -> bool {
        let is_known = |(dash, is_blank): (char, bool)| is_blank || !line.contains(dash);
        cells == self.cells
            && row::words(line).count() == self.words
            && DASHES.into_iter().zip(self.is_blank).all(is_known)
    }
}

/// A line among those of one or more grids.
#[derive(Clone, Copy, Default)]
struct Entry {
    /// The line's number, if it could be a rule.
    dashed: Option<usize>,
    follows_gap: bool,
}

/// How a run of lines ends.
#[derive(Clone, Copy, PartialEq, Eq)]
enum End {
    Clean,
    Mistake,
    Horizon,
}

/// Where a file draws rules: how many above, between and below its grids, and after which rows.
#[derive(Clone, Copy)]
struct Ruling {
    above: usize,
    between: usize,
    below: usize,
    /// A rule follows every this many rows of a grid.
    every: usize,
    /// Markdown rules off a table's first row.
    is_markdown: bool,
}

impl Ruling {
    fn all(size: usize, has_bars: bool) -> impl Iterator<Item = Self> {
        let inner = [(size, false), (size.isqrt(), false), (1, false), (size, true)];
        let inner = inner.into_iter().filter(move |&(_, is_markdown)| has_bars || !is_markdown);
        inner.flat_map(|(every, is_markdown)| {
            (0..27).map(move |n| Self {
                above: n % 3,
                between: n / 3 % 3,
                below: n / 9,
                every,
                is_markdown,
            })
        })
    }

    /// Which entries are rows, if this ruling leaves whole grids.
    fn rows(self, entries: &[Entry], size: usize, end: End) -> Option<Vec<bool>> {
        let is_once = self.between == 0 && self.every == size && !self.is_markdown;
        // Only the count of all the lines could show that the first is not a row.
        if end != End::Clean && self.below > 0 || end == End::Horizon && is_once && self.above > 0 {
            return None;
        }
        let is_spaced = entries.iter().rev().take(size.isqrt()).all(|entry| entry.follows_gap);
        let (mut is_row, mut rows, mut due) = (Vec::new(), 0usize, self.above);
        for (index, entry) in entries.iter().enumerate() {
            let is_rule = due > 0 || index + self.below >= entries.len();
            is_row.push(!is_rule);
            if is_rule {
                entry.dashed?;
                due = due.saturating_sub(1);
                continue;
            }
            if entry.follows_gap && !is_spaced && !rows.is_multiple_of(size.isqrt()) {
                return None;
            }
            rows += 1;
            due = match rows % size {
                0 => self.between,
                row => usize::from(row.is_multiple_of(self.every) || self.is_markdown && row == 1),
            };
        }
        let is_whole = rows.is_multiple_of(size) && (rows > 0 || entries.len() < size);
        (is_whole || end != End::Clean).then_some(is_row)
    }
}

impl Reader {
    /// Whether the current line, a rule with as many cells as a row, is the row after `rows` others.
    pub(super) fn is_row_of_blanks(&mut self, rows: usize) -> Result<bool> {
        let size = self.row.cells.len();
        self.learn_dashes()?;
        let verdicts = &mut self.habits.dashes.verdicts;
        while let Some(&(line, is_row)) = verdicts.front().filter(|it| it.0 <= self.cursor.number) {
            verdicts.pop_front();
            if line == self.cursor.number {
                return Ok(is_row);
            }
        }
        if !self.habits.dashes.resembles_row(uncommented(self.cursor.line()), size) {
            return Ok(false);
        }
        let is_board = match self.row.size_as_board() {
            Some(small) => rows == 0 && self.is_whole_board(small)?,
            None => false,
        };
        let verdicts = if is_board { None } else { self.weigh(rows, size)? };
        let Some((is_row, later)) = verdicts.and_then(|mut it| Some((it.pop_front()?.1, it)))
        else {
            let what = if is_board { "an empty board" } else { "a row of blanks" };
            let message = format!("cannot tell whether this line is a rule or {what}");
            let help = "delete it if it is a rule, or else write its blanks as `.`";
            return Err(self.cursor.here(message).with_help(help).into());
        };
        self.habits.dashes.verdicts = later;
        Ok(is_row)
    }

    /// Looks for a row with dashes in it, if none has come yet.
    pub(super) fn learn_dashes(&mut self) -> Result<()> {
        let dashes = &mut self.habits.dashes;
        if std::mem::replace(&mut dashes.has_looked_ahead, true) || dashes.cells > 0 {
            return Ok(());
        }
        let (mut lines, mut next) = (0, Row::default());
        self.cursor.look_ahead(|line| {
            let line = uncommented(line);
            if !is_rule(line) && next.parse(line, false).is_ok() && next.has_a_shape() {
                dashes.note(line, next.cells.len());
            }
            lines += 1;
            dashes.cells == 0 && lines < 64
        })
    }

    /// Settles the dashed lines from here to the end of the run, if one regular ruling fits best.
    fn weigh(&mut self, rows: usize, size: usize) -> Result<Option<VecDeque<(usize, bool)>>> {
        let (entries, end) = self.run(rows, size)?;
        let kept = |is_row: &[bool]| -> Vec<bool> {
            let rows = entries.iter().zip(is_row).filter(|(_, is_row)| **is_row);
            rows.map(|(entry, _)| entry.dashed.is_some()).collect()
        };
        // Best is a ruling that explains every dashed line, then no ruling at all.
        let rank = |is_row: &[bool]| {
            let blank_rows = kept(is_row).into_iter().filter(|&is_dashed| is_dashed).count();
            (blank_rows > 0, end != End::Clean || is_row.contains(&false), blank_rows)
        };
        let rulings = Ruling::all(size, self.cursor.line().contains('|'));
        let readings: Vec<_> = rulings.filter_map(|it| it.rows(&entries, size, end)).collect();
        let Some(best) = readings.iter().min_by_key(|it| rank(it)) else { return Ok(None) };
        let has_rival = readings.iter().any(|it| rank(it) == rank(best) && kept(it) != kept(best));
        let verdicts =
            entries.iter().zip(best).filter_map(|(entry, &is_row)| Some((entry.dashed?, is_row)));
        // A mistyped row is the better thing to report.
        Ok((!has_rival || end == End::Mistake).then(|| verdicts.collect()))
    }

    /// The `rows` already read, and the lines up to a title or to a gap that could end a grid.
    fn run(&mut self, rows: usize, size: usize) -> Result<(Vec<Entry>, End)> {
        let (mut entries, mut end) = (vec![Entry::default(); rows], End::Clean);
        let (first, dashes) = (self.cursor.number, &self.habits.dashes);
        let (mut passed, mut follows_gap, mut next) = (0, false, Row::default());
        self.cursor.look_ahead(|whole| {
            let (line, number) = (uncommented(whole), first + passed);
            passed += 1;
            let is_shaped = next.parse(line, false).is_ok() && next.has_a_shape();
            let fits = is_shaped && next.cells.len() == size;
            if passed > HORIZON {
                end = End::Horizon;
                return false;
            } else if fits && (!is_rule(line) || dashes.resembles_row(line, size)) {
                entries.push(Entry { dashed: is_rule(line).then_some(number), follows_gap });
                follows_gap = false;
            } else if row::is_vacant(whole) {
                follows_gap = true;
                return entries.len() < size || entries.last().is_some_and(|it| it.follows_gap);
            } else if !is_rule(line) && !line.trim().is_empty() {
                let is_next = is_shaped || title::is_title(line) || title::is_lone_number(line);
                end = if is_next { End::Clean } else { End::Mistake };
                return false;
            }
            true
        })?;
        Ok((entries, end))
    }
}
