//! Lines of cells: a board on each, or a row on each.

use super::comment::uncommented;
use super::row::{self, Mistake, Row};
use super::run::{self, Doubt, Kind, Line};
use super::{Reader, symbol, title};
use crate::base::{Diagnostic, Result, counted, limits};

/// What earlier lines have shown about a file.
#[derive(Debug, Default)]
pub(super) struct Habits {
    /// Whether cells list their candidates, as in an `.sdx` file.
    pub(super) has_candidates: bool,
    /// The empty columns to the left of a board.
    pub(super) margin: Option<usize>,
    /// Which of `-`, `*` and `_` are blanks, and the words in a row that has them.
    dashes: (u8, usize),
    /// A number of cells that could be a row or a board, and whether it proved to be a board.
    settled: Option<(usize, bool)>,
}

impl Habits {
    pub(super) fn parse<'a>(&self, line: &'a str) -> Result<Row, Mistake<'a>> {
        let is_sdx = self.has_candidates && line.split_whitespace().all(symbol::is_pencilled);
        let clues = || line.split_whitespace().map(|it| if it.len() > 1 { "." } else { it });
        let row = is_sdx.then(|| Row::parse(&String::from_iter(clues())).ok());
        row.flatten().map_or_else(|| Row::parse(line), Ok)
    }

    /// Drops the dashed lines that no row of blanks would look like.
    fn drop_rules(&self, lines: &mut Vec<Line>) {
        lines.retain(|line| {
            let (marks, words) = dashes(uncommented(line.place.text()));
            line.kind != Kind::Dashed || marks & !self.dashes.0 == 0 && words == self.dashes.1
        });
    }
}

fn dashes(line: &str) -> (u8, usize) {
    let marks = ['-', '*', '_'].iter().fold(0, |all, &c| 2 * all + u8::from(line.contains(c)));
    (marks, if marks == 0 { 0 } else { row::words(line).count() })
}

impl Reader {
    /// Reads the run of lines that are as wide as `row`, the current one.
    pub(super) fn read_run(&mut self, row: Row) -> Result<()> {
        let (size, mut first, mut is_markdown) = (row.width(), Some(row), false);
        let (mut lines, mut filled, mut gap, mut margin) = (Vec::<Line>::new(), 0, 0, 0);
        while self.cursor.has_line()? {
            let place = self.cursor.place();
            let text = uncommented(place.text());
            let is_rule = row::is_rule(text);
            is_markdown |= is_rule && lines.len() == 1 && text.matches('|').count() == size + 1;
            let row = first.take().or_else(|| self.habits.parse(text).ok());
            let Some(row) = row.filter(|row| row.width() == size) else {
                let is_blank = !is_rule && !place.text().contains('#');
                let is_full = lines.len() >= size && lines.last().is_some_and(|it| it.gap == 0);
                if !row::is_spacer(text) || is_blank && is_full {
                    break;
                }
                gap += usize::from(is_blank);
                self.pass_spacer();
                continue;
            };
            let is_spacer = is_rule || row.is_vacant();
            if let ((marks @ 1.., words), false) = (dashes(text), is_spacer) {
                self.habits.dashes = (self.habits.dashes.0 | marks, words);
            }
            if !is_spacer && filled == 0 {
                if self.read_labelled(text)? {
                    return Ok(());
                }
                margin = self.margin(&row)?;
                if self.is_whole_board(&row)? {
                    self.refuse_dashed_board(lines)?;
                    self.push_line(&row.cells[margin..][..size], None)?;
                    self.cursor.advance();
                    return Ok(());
                }
            }
            let Some(cells) = row.cropped(if is_spacer { *row.margins().start() } else { margin })
            else {
                break;
            };
            let kind = match is_spacer {
                true if is_rule => Kind::Dashed,
                true => Kind::Vacant,
                false if !row.is_packed && symbol::is_ruler(cells) => Kind::Ruler,
                false => Kind::Cells,
            };
            lines.push(Line { place, kind, cells: cells.into(), gap: std::mem::take(&mut gap) });
            self.table.clear();
            self.cursor.advance();
            filled += usize::from(!is_spacer);
            if filled == size && !is_spacer {
                self.habits.drop_rules(&mut lines);
            }
            if is_settled(&lines, size, filled) {
                break;
            } else if lines.len() as u64 > limits::PIECES {
                let message = limits::too_many("rows without a blank line", limits::PIECES);
                return Err(self.cursor.here(message).into());
            }
        }
        self.habits.drop_rules(&mut lines);
        if is_markdown {
            run::drop_markdown(&mut lines, size);
        }
        // Where blanks are written out, an empty row is no row of blanks.
        let rows = || lines.iter().filter(|line| !line.is_spacer());
        if lines.iter().any(|line| line.kind == Kind::Vacant)
            && rows().all(|line| row::words(uncommented(line.place.text())).count() >= size)
            && rows().flat_map(|line| &line.cells).any(|&code| symbol::may_be_blank(code))
        {
            lines.retain(|line| line.kind != Kind::Vacant);
        }
        let is_empty_board = self.boards == 0 && lines.len() == size && !self.cursor.has_line()?;
        if filled > 0 {
            let rows = run::rows(&lines, size).map_err(|doubt| self.doubt(doubt, size))?;
            rows.chunks(size).try_for_each(|rows| self.push_grid(rows))
        } else if is_empty_board {
            self.push_grid(&Vec::from_iter(&lines))
        } else if self.habits.settled == Some((size, true)) {
            self.refuse_dashed_board(lines)
        } else {
            Ok(())
        }
    }

    fn push_grid(&mut self, rows: &[&Line]) -> Result<()> {
        // Blank lines may part the bands, or every row; anywhere else they end a board too soon.
        let is_cut = |&row: &usize| rows[row].gap > rows[1].gap && row % rows.len().isqrt() > 0;
        if let Some(row) = (2..rows.len()).find(is_cut) {
            return Err(rows[row].place.says(short(rows[0].place.number, row, rows.len())).into());
        }
        let codes = Vec::from_iter(rows.iter().flat_map(|row| &row.cells).copied());
        self.push(&rows[0].place, &codes, None)
    }

    /// What to say of a run that makes no boards. The line that ended it may be the cause.
    fn doubt(&self, doubt: Doubt, size: usize) -> Diagnostic {
        let line = uncommented(self.cursor.line());
        let is_title = title::is_title(line) && line.trim().parse::<u16>().is_err();
        let rows = match (doubt, self.habits.parse(line)) {
            (_, Err(mistake)) if !row::is_spacer(line) && !is_title => {
                return self.explain(mistake, line);
            }
            (Doubt::Unclear(line), _) => return unclear(line),
            (Doubt::Short(rows), Ok(row)) if !row::is_spacer(line) => {
                let help =
                    format!("if line {} is a title, start it with `# `", rows[0].place.number);
                let error = self.cursor.here(uneven(row.cells.len(), size));
                return if rows.len() == 1 { error.with_help(help) } else { error };
            }
            (Doubt::Short(rows), _) => rows,
        };
        let error = self.cursor.here(short(rows[0].place.number, rows.len(), size));
        match row::board_size(size).filter(|_| self.size.is_none()) {
            Some(small) => error.with_help(format!("for a board a line, give `--size {small}`")),
            None => error,
        }
    }

    /// Among boards with `-` for a blank, a line of dashes could be an empty one.
    fn refuse_dashed_board(&self, mut lines: Vec<Line>) -> Result<()> {
        self.habits.drop_rules(&mut lines);
        let dashed = lines.iter().find(|line| line.kind == Kind::Dashed);
        dashed.map_or(Ok(()), |line| Err(unclear(line).into()))
    }

    /// The empty columns to the left of the board: the only number that suits this row and those
    /// below it, or else the same as before.
    fn margin(&mut self, row: &Row) -> Result<usize> {
        let ((mut least, mut most), mut lines) = (row.margins().into_inner(), 0);
        if least < most {
            self.cursor.look_ahead(|line| {
                lines += 1;
                let next = Row::parse(line).ok().filter(|next| next.width() == row.width());
                let both = next.map(|it| it.margins().into_inner());
                let both = both.map(|(start, end)| (least.max(start), most.min(end)));
                let both = both.filter(|(start, end)| start <= end);
                (least, most) = both.unwrap_or((least, most));
                // A delimiter that ends each row is a habit of the whole file.
                (both.is_some() || row::is_spacer(line) || row.cells.len() == row.width() + 1)
                    && least < most
                    && lines < 64 + row.width()
            })?;
        }
        let known = self.habits.margin.filter(|known| (least..=most).contains(known));
        let margin = known.or((least == most).then_some(least)).ok_or_else(|| {
            let help = "delete the columns beside the board and any delimiter that ends its rows, \
                or write 0 in its empty cells";
            self.cursor
                .here("cannot tell which of the empty columns belong to the board")
                .with_help(help)
        })?;
        if row.cells.len() > row.width() {
            self.habits.margin = Some(margin);
        }
        Ok(margin)
    }

    /// 16 cells are a 4x4 board or a row of a 16x16 one, and likewise 81, 256 and 625. Rows of the
    /// large board have values that the small one lacks; small boards repeat values within a line.
    fn is_whole_board(&mut self, row: &Row) -> Result<bool> {
        let width = row.width();
        let Some(small) = row::board_size(width) else { return Ok(false) };
        match (self.size, self.habits.settled) {
            _ if !row.can_be_in_grid() => return Ok(true),
            (Some(size), _) => return Ok(size != width),
            (_, Some((settled, is_board))) if settled == width => return Ok(is_board),
            _ => {}
        }
        let (mut lines, mut high, mut repeating) = (0, 0, 0);
        self.cursor.look_ahead(|line| {
            let next =
                Row::parse(line).ok().filter(|it| it.width() == width && !row::is_rule(line));
            let Some(next) = next else { return row::is_spacer(line) };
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
}

/// Whether no later line could change how these are read, so that they need not be held.
fn is_settled(lines: &[Line], size: usize, filled: usize) -> bool {
    /// So many boards with a spacer after each are no chance.
    const BOARDS: usize = 64;
    let repeats = |period| {
        let ends = lines.iter().rev().step_by(period).take(BOARDS);
        ends.take_while(|line| line.is_spacer()).count() == BOARDS
    };
    filled == size && lines.len() == size && run::may_be_header(lines, size).is_none()
        || lines.len() > size && (size + 1..size + 4).any(repeats)
}

fn unclear(line: &Line) -> Diagnostic {
    let (doubt, help) = match line.kind {
        Kind::Dashed => (
            "whether this line is a rule or a row of blanks",
            "delete it if it is a rule, or else write its blanks as `.`",
        ),
        Kind::Ruler => (
            "whether this line numbers the columns or is the board's first row",
            "delete it if it is a header, or else delete the empty rows and rules below it",
        ),
        Kind::Cells | Kind::Vacant => (
            "which of the empty rows belong to the board",
            "delete the rows around the board, or write 0 in its empty cells",
        ),
    };
    line.place.says(format!("cannot tell {doubt}")).with_help(help)
}

pub(super) fn short(line: usize, rows: usize, size: usize) -> String {
    format!("the board that starts on line {line} has {}, not {size}", counted(rows, "row"))
}

pub(super) fn uneven(cells: usize, size: usize) -> String {
    format!("this row has {}, but the first has {size}", counted(cells, "cell"))
}
