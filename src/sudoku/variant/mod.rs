//! A sudoku of any size, with any regions, pencil marks and variant rules. It is solved as an ordinary model.

mod check;
mod draw;
mod fpuzzles;
mod kinds;
mod link;
mod model;
mod plain;
mod read;
#[cfg(test)]
mod tests;
mod text;

use std::fmt;

pub(crate) use self::kinds::Kind;
use self::kinds::Shape;
pub(crate) use self::link::is_link;
pub(crate) use self::read::{is_variant, is_written_out, read, read_one};
use super::Board;
use crate::base::limits;

/// From 1. Row or column 0, and the one after the last, lie outside the grid.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Cell {
    pub(crate) row: usize,
    pub(crate) column: usize,
}

#[derive(Clone, Debug)]
pub(crate) struct Clue {
    pub(crate) kind: Kind,
    pub(crate) numbers: Vec<i64>,
    pub(crate) cells: Vec<Cell>,
    /// An arrow's shaft, or a clone's copy.
    pub(crate) others: Vec<Cell>,
    pub(crate) line: usize,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Variant {
    pub(crate) size: usize,
    pub(crate) title: String,
    pub(crate) author: String,
    /// Rules in words, which are kept but not understood.
    pub(crate) prose: String,
    /// Each cell's region from 0, by rows. A cell may be in none.
    pub(crate) regions: Vec<Option<usize>>,
    /// The given digits too, in order.
    pub(crate) clues: Vec<Clue>,
}

impl PartialEq for Clue {
    fn eq(&self, other: &Self) -> bool {
        self.key() == other.key()
    }
}

impl Cell {
    pub(crate) fn at(index: usize, size: usize) -> Self {
        Self { row: index / size + 1, column: index % size + 1 }
    }

    pub(crate) fn index(self, size: usize) -> usize {
        (self.row - 1) * size + self.column - 1
    }

    fn parse(text: &str) -> Option<Self> {
        let (row, column) = text.strip_prefix(['r', 'R'])?.split_once(['c', 'C'])?;
        Some(Self {
            row: row.parse::<u8>().ok()?.into(),
            column: column.parse::<u8>().ok()?.into(),
        })
    }

    fn is_within(self, size: usize) -> bool {
        [self.row, self.column].iter().all(|it| (1..=size).contains(it))
    }

    fn moved(self, (down, across): (isize, isize)) -> Self {
        Self {
            row: self.row.saturating_add_signed(down),
            column: self.column.saturating_add_signed(across),
        }
    }

    /// The rows and the columns between the two, the lesser first.
    pub(crate) fn distance(self, other: Self) -> (usize, usize) {
        let (down, across) = (self.row.abs_diff(other.row), self.column.abs_diff(other.column));
        (down.min(across), down.max(across))
    }

    /// The cells from the next one in this direction to the edge.
    fn ray(self, step: (isize, isize), size: usize) -> Vec<Self> {
        std::iter::successors(Some(self.moved(step)), |it| Some(it.moved(step)))
            .take_while(|it| it.is_within(size))
            .collect()
    }

    /// The row or column that a clue outside the grid looks along. From a corner, it is a diagonal.
    fn view(self, size: usize) -> Vec<Self> {
        let inward = |at: usize| isize::from(at == 0) - isize::from(at > size);
        if self.is_within(size) {
            Vec::new()
        } else {
            self.ray((inward(self.row), inward(self.column)), size)
        }
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "r{}c{}", self.row, self.column)
    }
}

impl Clue {
    pub(crate) fn new(kind: Kind, numbers: Vec<i64>, cells: Vec<Cell>) -> Self {
        Self { kind, numbers, cells, others: Vec::new(), line: 1 }
    }

    fn key(&self) -> (Kind, &[Cell], &[Cell], &[i64]) {
        (self.kind, &self.cells, &self.others, &self.numbers)
    }

    /// Its number, or the one that goes without saying.
    fn number(&self, size: usize) -> Option<i64> {
        self.numbers.first().copied().or(match self.kind {
            Kind::White => Some(1),
            Kind::Black => Some(2),
            Kind::X => Some(10),
            Kind::V => Some(5),
            Kind::Whisper => Some(size.div_ceil(2) as i64),
            _ => None,
        })
    }

    /// The way in which a little killer points. One of a single cell cuts across a corner.
    fn direction(&self) -> (isize, isize) {
        let towards = |from: usize, to: usize| to as isize - from as isize;
        match self.cells[..] {
            [first, second, ..] => {
                (towards(first.row, second.row), towards(first.column, second.column))
            }
            [only] => (1, if (only.row == 1) == (only.column == 1) { -1 } else { 1 }),
            [] => (1, 1),
        }
    }

    /// Where a little killer's number stands.
    fn origin(&self) -> Cell {
        let (down, across) = self.direction();
        self.cells[0].moved((-down, -across))
    }
}

/// As a line of the text form.
impl fmt::Display for Clue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.kind.name())?;
        self.numbers.iter().try_for_each(|number| write!(f, " {number}"))?;
        self.cells.iter().try_for_each(|cell| write!(f, " {cell}"))?;
        f.write_str(if self.others.is_empty() { "" } else { " >" })?;
        self.others.iter().try_for_each(|cell| write!(f, " {cell}"))
    }
}

/// The height of the usual box, which is no more than its width. A prime size has only its rows.
fn box_height(size: usize) -> usize {
    (1..=size.isqrt()).rfind(|&height| size.is_multiple_of(height)).unwrap_or(1)
}

fn boxes(size: usize, height: usize) -> Vec<Option<usize>> {
    let width = size / height;
    (0..size * size).map(|at| Some(at / size / height * height + at % size / width)).collect()
}

impl Variant {
    pub(crate) fn new(size: usize) -> Result<Self, String> {
        if !(2..=limits::VARIANT_SIZE).contains(&size) {
            return Err(format!(
                "a variant has from 2 to {} rows, not {size}",
                limits::VARIANT_SIZE
            ));
        }
        Ok(Self { size, regions: boxes(size, box_height(size)), ..Self::default() })
    }

    pub(crate) fn of_board(board: &Board) -> Result<Self, String> {
        board.check_range().map_err(|fault| fault.to_string())?;
        Ok(Self::new(board.size())?.with_givens(board.cells().iter().map(|&digit| digit.into())))
    }

    /// With these in place of its own, by rows and with 0 for a blank.
    pub(crate) fn with_givens(mut self, digits: impl Iterator<Item = i64>) -> Self {
        self.clues.retain(|clue| clue.kind != Kind::Given);
        let given =
            |(at, digit)| Clue::new(Kind::Given, vec![digit], vec![Cell::at(at, self.size)]);
        let givens = Vec::from_iter(digits.enumerate().filter(|it| it.1 != 0).map(given));
        self.clues.splice(..0, givens);
        self
    }

    pub(crate) fn givens(&self) -> Vec<i64> {
        let mut digits = vec![0; self.size * self.size];
        self.of_kind(Kind::Given)
            .for_each(|clue| digits[clue.cells[0].index(self.size)] = clue.numbers[0]);
        digits
    }

    /// Whether a grid says all that there is to say of it.
    pub(crate) fn is_plain(&self) -> bool {
        self.regions == boxes(self.size, box_height(self.size))
            && self.clues.iter().all(|it| it.kind == Kind::Given)
    }

    /// Checks a clue, and makes several of one that lists cells which each have the rule.
    pub(crate) fn add(&mut self, clue: Clue) -> Result<(), String> {
        clue.kind.check(&clue, self.size)?;
        if self.clues.len() + clue.cells.len() > limits::VARIANT_CLUES {
            return Err(limits::too_many("clues", limits::VARIANT_CLUES as u64));
        } else if clue.kind.shape() != Shape::Each {
            self.clues.push(clue);
            return Ok(());
        }
        for &cell in &clue.cells {
            if matches!(clue.kind, Kind::Given | Kind::Marks)
                && self.of_kind(clue.kind).any(|it| it.cells == [cell])
            {
                return Err(format!(
                    "{cell} has its {} already",
                    if clue.kind == Kind::Given { "digit" } else { "marks" }
                ));
            }
            self.clues.push(Clue { cells: vec![cell], ..clue.clone() });
        }
        Ok(())
    }

    /// Checks the regions, and puts the clues in the order that every form keeps.
    pub(crate) fn finished(mut self) -> Result<Self, String> {
        if let Some(region) = self.region_cells().iter().find(|cells| cells.len() > self.size) {
            return Err(format!(
                "the region of {} has {} cells, but there are only {} digits",
                region[0],
                region.len(),
                self.size
            ));
        } else if self.region_cells().iter().any(|cells| cells.len() < self.size)
            && self.clues.iter().any(|it| matches!(it.kind, Kind::Disjoint | Kind::BoxIndexer))
        {
            return Err("disjoint groups and box indexers need regions of full size".into());
        }
        let mut seen = Vec::new();
        for region in self.regions.iter_mut().flatten() {
            seen.extend((!seen.contains(region)).then_some(*region));
            *region = seen.iter().position(|it| it == region).unwrap_or(0);
        }
        self.clues.sort_by(|one, other| one.key().cmp(&other.key()));
        self.clues.dedup();
        Ok(self)
    }

    fn of_kind(&self, kind: Kind) -> impl Iterator<Item = &Clue> {
        self.clues.iter().filter(move |clue| clue.kind == kind)
    }

    pub(crate) fn cells(&self) -> impl Iterator<Item = Cell> + Clone + use<> {
        let size = self.size;
        (0..size * size).map(move |at| Cell::at(at, size))
    }

    fn region(&self, cell: Cell) -> Option<usize> {
        self.regions[cell.index(self.size)]
    }

    /// Each in reading order.
    fn region_cells(&self) -> Vec<Vec<Cell>> {
        let mut regions = std::collections::BTreeMap::<_, Vec<_>>::new();
        self.cells()
            .filter_map(|cell| self.region(cell).zip(Some(cell)))
            .for_each(|(region, cell)| regions.entry(region).or_default().push(cell));
        regions.into_values().collect()
    }

    /// Digits by rows: a symbol for each on one line, or else a grid of numbers. A blank is a dot.
    pub(crate) fn show(&self, digits: &[i64], is_grid: bool) -> String {
        let symbol = |&digit: &i64| {
            char::from_digit(digit as u32, 36)
                .filter(|_| digit > 0)
                .map_or('.', |it| it.to_ascii_uppercase())
        };
        let number =
            |digit: &i64| if *digit > 9 { digit.to_string() } else { symbol(digit).into() };
        let row = |row: &[i64]| Vec::from_iter(row.iter().map(number)).join(" ");
        if is_grid {
            Vec::from_iter(digits.chunks(self.size).map(row)).join("\n")
        } else {
            digits.iter().map(symbol).collect()
        }
    }
}
