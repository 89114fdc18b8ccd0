//! A solution as tables: those that its model shows, or else its variables.

use std::iter::once;

use super::{Entry, workbook};
use crate::base::{Diagnostic, Result, listed, quoted};
use crate::problem::cnf::Assignment;
use crate::problem::model::{Declaration, Listing, Problem};

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Table {
    pub(crate) name: String,
    pub(crate) headers: Vec<Entry>,
    /// Each has an entry for every header.
    pub(crate) rows: Vec<Vec<Entry>>,
    /// Whether it is an array of two dimensions, with the first index in its first column.
    pub(crate) is_grid: bool,
}

/// What is written of a model's solution. By default that is its tables, or its variables if it has none.
#[derive(Clone, Debug, Default)]
pub(crate) struct Selection {
    /// The variables, in place of any tables.
    pub(crate) variables: bool,
    /// The one table that is wanted.
    pub(crate) table: Option<String>,
    /// Whether text has a grid for every array of two dimensions.
    pub(crate) grids: bool,
}

impl Selection {
    /// Fails if the wanted table is none of these.
    pub(crate) fn check(&self, listings: &[Listing]) -> Result<()> {
        let Some(wanted) = &self.table else { return Ok(()) };
        if listings.iter().any(|listing| listing.name == *wanted) {
            return Ok(());
        }
        let names = listings.iter().take(10).map(|listing| quoted(&listing.name));
        let help = match listings.len() {
            0 => "the problem has no `show`".into(),
            count => format!("the model shows {}", listed(names, count as u64)),
        };
        let message = format!("there is no table called {}", quoted(wanted));
        Err(Diagnostic::new(message).with_help(help).into())
    }

    /// The wanted ones of a problem's `show`s.
    pub(crate) fn listings<'a>(&self, problem: &'a Problem) -> Vec<&'a Listing> {
        let is_wanted = |listing: &&Listing| {
            !self.variables && self.table.as_ref().is_none_or(|name| *name == listing.name)
        };
        problem.presentation.listings.iter().filter(is_wanted).collect()
    }

    /// The wanted tables, of which there are none if the variables are to be written.
    pub(crate) fn shown(&self, problem: &Problem, values: &[i64]) -> Vec<Table> {
        self.listings(problem).into_iter().map(|it| Table::shown(it, problem, values)).collect()
    }
}

impl Table {
    pub(crate) fn new(name: &str, headers: &[&str], rows: Vec<Vec<Entry>>) -> Self {
        let headers = headers.iter().map(Entry::text).collect();
        Self { name: name.into(), headers, rows, is_grid: false }
    }

    pub(crate) fn shown(listing: &Listing, problem: &Problem, values: &[i64]) -> Self {
        let entries = |cells: &[_]| -> Vec<Entry> {
            cells.iter().map(|cell| Entry::of(cell, problem, values)).collect()
        };
        let present = listing.rows.iter().filter(|row| row.present.holds(values));
        let mut rows = Vec::from_iter(present.map(|it| (entries(&it.order), entries(&it.cells))));
        rows.sort_by(|(one, _), (other, _)| {
            let mut orders = one.iter().zip(other).map(|(one, other)| one.compare(other));
            orders.find(|order| order.is_ne()).unwrap_or(std::cmp::Ordering::Equal)
        });
        Self {
            name: listing.name.clone(),
            headers: entries(&listing.headers),
            rows: rows.into_iter().map(|(_, row)| row).collect(),
            is_grid: listing.is_grid,
        }
    }

    /// An array of two dimensions, with its name in the corner.
    pub(crate) fn grid(array: &Declaration, problem: &Problem, values: &[i64]) -> Option<Self> {
        let [(rows, row_kind), (columns, column_kind)] = &array.dimensions[..] else { return None };
        let values = Some(&values[array.variables()]).filter(|it| !it.is_empty())?;
        let labels = columns.iter().map(|label| Entry::new(problem, label, *column_kind));
        let row = |(label, values): (i64, &[i64])| {
            let entries = values.iter().map(|&value| Entry::new(problem, value, array.kind));
            once(Entry::new(problem, label, *row_kind)).chain(entries).collect()
        };
        Some(Self {
            name: array.name.clone(),
            headers: once(Entry::text(&array.name)).chain(labels).collect(),
            rows: rows.iter().zip(values.chunks(columns.len() as usize)).map(row).collect(),
            is_grid: true,
        })
    }

    /// A grid for each array of two dimensions, and one table for the other variables.
    pub(crate) fn of_variables(problem: &Problem, values: &[i64]) -> Vec<Self> {
        let (mut tables, mut others) = (Vec::new(), Vec::new());
        for declared in problem.declarations() {
            match Self::grid(declared, problem, values) {
                Some(grid) => tables.push(grid),
                None => others.extend(declared.variables().map(|var| {
                    let value = Entry::new(problem, values[var], declared.kind);
                    vec![Entry::text(problem.plain_name(var)), value]
                })),
            }
        }
        if tables.is_empty() || !others.is_empty() {
            tables.push(Self::of_pairs(others));
        }
        tables
    }

    pub(crate) fn of_assignment(assignment: &Assignment) -> Self {
        let pairs = assignment.literals().map(|lit| {
            vec![Entry::text(format!("x{}", lit.var())), Entry::Boolean(lit.is_positive())]
        });
        Self::of_pairs(pairs.collect())
    }

    fn of_pairs(rows: Vec<Vec<Entry>>) -> Self {
        Self::new("variables", &["variable", "value"], rows)
    }

    /// For one of a list of solutions, the same with its number in a first column.
    pub(crate) fn numbered(mut self, solution: Option<u64>) -> Self {
        let Some(solution) = solution else { return self };
        let mut header = String::from("Solution");
        while self.headers.contains(&Entry::text(&header)) {
            header.push('_');
        }
        self.headers.insert(0, Entry::text(header));
        self.rows.iter_mut().for_each(|row| row.insert(0, Entry::integer(solution as i64)));
        Self { is_grid: false, ..self }
    }

    pub(crate) fn column(&self, column: usize) -> impl Iterator<Item = &Entry> + Clone {
        self.rows.iter().map(move |row| &row[column])
    }

    /// Whether a column has figures and nothing else.
    pub(crate) fn has_figures(&self, column: usize) -> bool {
        let mut filled = self.column(column).filter(|entry| **entry != Entry::Blank).peekable();
        filled.peek().is_some() && filled.all(Entry::is_figure)
    }
}

/// The tables of several solutions, each under those of the one before.
#[derive(Default)]
pub(crate) struct Stack(pub(crate) Vec<Table>);

impl Stack {
    /// Takes a solution's tables, and its number if it is one of a list.
    pub(crate) fn add(&mut self, tables: Vec<Table>, number: Option<u64>) {
        for (place, table) in tables.into_iter().map(|it| it.numbered(number)).enumerate() {
            match self.0.get_mut(place) {
                Some(known) => known.rows.extend(table.rows),
                None => self.0.push(table),
            }
        }
    }

    /// Fails once a workbook cannot hold them.
    pub(crate) fn check(&self) -> Result<()> {
        workbook::check(self.0.iter().map(|it| (it.rows.len() as u64, it.headers.len() as u64)))
    }
}
