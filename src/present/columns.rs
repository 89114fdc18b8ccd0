//! What the columns of a shown table mean, as far as their headers and values tell.

use crate::format::solution::{Entry, Table};
use crate::problem::model::{Expr, Listing, Sort, Unit};

pub(super) const STARTS: [&str; 8] =
    ["start", "starts", "begin", "begins", "beginn", "début", "inicio", "início"];
pub(super) const ENDS: [&str; 8] =
    ["end", "ends", "finish", "finishes", "until", "ende", "fin", "fim"];
pub(super) const LENGTHS: [&str; 5] = ["duration", "length", "takes", "dauer", "durée"];

pub(super) struct Shown {
    pub(super) table: Table,
    /// For each column, whether the search has a say in it.
    pub(super) is_chosen: Vec<bool>,
}

impl Shown {
    pub(super) fn new(listing: &Listing, table: Table) -> Self {
        let is_chosen = |column: usize| {
            listing.rows.iter().any(|row| !matches!(row.cells[column].expr, Expr::Const(..)))
        };
        Self { is_chosen: (0..table.headers.len()).map(is_chosen).collect(), table }
    }

    pub(super) fn columns(&self) -> std::ops::Range<usize> {
        0..self.table.headers.len()
    }

    /// Whether a word of its header is one of these.
    pub(super) fn is_called(&self, column: usize, words: &[&str]) -> bool {
        let header = self.table.headers[column].to_string().to_lowercase();
        header.split(|c: char| !c.is_alphabetic()).any(|word| words.contains(&word))
    }

    /// The unit that all its values have, if they are amounts of one sort.
    pub(super) fn unit(&self, column: usize) -> Option<Unit> {
        let mut filled = self.table.column(column).filter(|entry| **entry != Entry::Blank);
        let first = filled.next()?.amount()?.unit;
        filled.try_fold(first, |unit, entry| {
            let other = entry.amount()?.unit;
            unit.is_like(other).then(|| unit.common(other))?
        })
    }

    /// Whether it has times of day, dates or moments.
    pub(super) fn is_when(&self, column: usize) -> bool {
        self.unit(column).is_some_and(|unit| unit.sort == Sort::Time || unit.sort.is_instant())
    }

    /// Whether its values could be names: text, or plain integers.
    pub(super) fn has_names(&self, column: usize) -> bool {
        let is_name = |entry: &Entry| match entry {
            Entry::Amount(amount) => amount.unit == Unit::ONE,
            Entry::Boolean(_) => false,
            Entry::Blank | Entry::Text(_) => true,
        };
        self.table.column(column).all(is_name)
    }
}
