//! Reads the table of a `show` back: constant cells say which row it is, and the others give values.

use std::sync::Arc;

use super::fields::{Field, Table};
use super::keys::{self, Index, Keys, constant};
use super::plan::{BLANK, Said, Statement, presence};
use super::spelling::{self, shown};
use super::{Leniency, Reader};
use crate::base::{Block, Diagnostic, listed, printable, quoted};
use crate::language::suggestion;
use crate::problem::model::{Cell, Expr, Kind, Listing, VarId};

/// A table of a plan, and the listing that it is read as.
struct Reading<'r> {
    block: &'r Arc<Block>,
    listing: &'r Listing,
    headers: Vec<String>,
    /// For each of the listing's columns, the table's.
    columns: Vec<Option<usize>>,
    /// Whether it is the plan's first table.
    is_main: bool,
}

impl Reading<'_> {
    fn at(&self, field: &Field, message: String) -> Diagnostic {
        self.block.at_span(field.span.clone(), message)
    }

    /// The statement that a row is there, or is not.
    fn row(&self, keys: &Keys<'_>, row: usize, field: &Field, is_there: bool) -> Statement {
        Statement {
            name: format!("the row {} of {}", keys.name(row), printable(&self.listing.name)),
            expr: keys.rows[row].present.clone(),
            kind: Kind::Boolean,
            said: Said::Row(is_there),
            written: presence(is_there).into(),
            place: Some((self.block.clone(), field.span.clone())),
            counts: self.is_main,
        }
    }
}

fn hinted<'a>(fault: Diagnostic, text: &str, known: impl Iterator<Item = &'a str>) -> Diagnostic {
    suggestion(text, known).into_iter().fold(fault, Diagnostic::with_help)
}

fn variable(cell: &Cell) -> Option<VarId> {
    if let Expr::Var(var) = cell.expr { Some(var) } else { None }
}

impl<'a> Reader<'a> {
    pub(super) fn listing_named(&self, name: &str) -> Option<&'a Listing> {
        let (listings, name) = (&self.problem.presentation.listings, name.trim());
        let spelt = |listing: &&Listing| printable(&listing.name) == name.trim_matches('`');
        let alike = |listing: &&Listing| listing.name.to_lowercase() == name.to_lowercase();
        listings.iter().find(spelt).or_else(|| listings.iter().find(alike))
    }

    /// The listing that has the most of these headers, and how many, if they are enough to tell.
    pub(super) fn listing_headed(&self, header: &[Field]) -> Option<(usize, &'a Listing)> {
        let texts = header.iter().map(|field| field.text.as_str());
        let conventions = spelling::conventions(self.problem, false, texts.clone());
        let fit = |listing: &'a Listing| {
            let headers = keys::headers(self.problem, listing);
            let index = Index::new(headers.into_iter().map(|text| vec![text]).enumerate());
            // A date that could be read in two ways gets its message later.
            let is_known = |text: &&str| {
                index.find(&[text], conventions).map_or(listing.is_grid, |it| !it.is_empty())
            };
            let is_named = header.first().is_some_and(|corner| corner.text == listing.name);
            let known = texts.clone().filter(is_known).count() + usize::from(is_named);
            let rank = (known, std::cmp::Reverse(listing.headers.len().abs_diff(header.len())));
            (known >= listing.headers.len().clamp(1, 2)).then_some((rank, listing))
        };
        let listings = self.problem.presentation.listings.iter().rev();
        let (rank, listing) = listings.filter_map(fit).max_by_key(|(rank, _)| *rank)?;
        Some((rank.0, listing))
    }

    pub(super) fn listing(
        &mut self,
        block: &Arc<Block>,
        listing: &'a Listing,
        table: &Table,
    ) -> Result<(), Diagnostic> {
        let start = table.header.first().map_or(0..0, |field| field.span.clone());
        let start = Field { text: String::new(), span: start };
        if self.listings.contains(&&*listing.name) {
            self.end().map_err(|message| block.at_span(start.span.clone(), message))?;
        }
        self.listings.push(&listing.name);
        let texts = table.rows.iter().flatten().chain(&table.header).map(|it| it.text.as_str());
        self.speller.conventions = spelling::conventions(self.problem, table.has_points, texts);
        let headers = keys::headers(self.problem, listing);
        let is_main = !self.current.has_tables;
        let mut reading = Reading { block, listing, headers, columns: Vec::new(), is_main };
        reading.columns = self.columns(&reading, &table.header)?;
        // In JSON, a table without rows has no headers either.
        let has = |column: usize| table.header.is_empty() || reading.columns[column].is_some();
        let keys = Keys::new(self.problem, listing, has);
        self.check_columns(&reading, &keys, &has).map_err(|message| reading.at(&start, message))?;
        if !keys.suffice {
            let message =
                format!("{} is left out: its rows cannot be told apart", quoted(&listing.name));
            let help = "show a column that is constant, and differs from row to row";
            self.warn(|| reading.at(&start, message).with_help(help));
            return Ok(());
        }
        self.current.has_tables = true;
        let is_met = self.rows(&reading, &keys, &table.rows)?;
        let (missing, absent): (Vec<_>, Vec<_>) = (0..keys.rows.len())
            .filter(|&row| !is_met[row])
            .partition(|&row| constant(&keys.rows[row].present).is_some());
        if self.leniency == Leniency::Whole && !missing.is_empty() {
            let names = missing.iter().take(5).map(|&row| quoted(&keys.name(row)));
            let names = listed(names, missing.len() as u64);
            let message = format!("there is no row for {names}; `--partial` allows that");
            return Err(reading.at(&start, message));
        }
        if self.leniency != Leniency::Partial {
            let statements = absent.into_iter().map(|row| reading.row(&keys, row, &start, false));
            self.current.statements.extend(statements);
        }
        Ok(())
    }

    fn columns(
        &mut self,
        reading: &Reading<'_>,
        header: &[Field],
    ) -> Result<Vec<Option<usize>>, Diagnostic> {
        let (listing, conventions) = (reading.listing, self.speller.conventions);
        let index = Index::new(reading.headers.iter().map(|text| vec![text.clone()]).enumerate());
        let (mut columns, mut others) = (vec![None; reading.headers.len()], Vec::new());
        for (place, field) in header.iter().enumerate() {
            let found =
                index.find(&[&field.text], conventions).map_err(|it| reading.at(field, it))?;
            match found.iter().find(|&&column| columns[column].is_none()) {
                Some(&column) => columns[column] = Some(place),
                None if found.is_empty() => others.push(place),
                None => {
                    let message = format!("the column {} is there twice", quoted(&field.text));
                    return Err(reading.at(field, message));
                }
            }
        }
        // A grid's corner may say anything.
        if listing.is_grid && columns[0].is_none() && matches!(others[..], [0, ..] | [_]) {
            columns[0] = Some(others.remove(0));
        }
        let index_kind = listing.headers.get(1).filter(|_| listing.is_grid).map(|cell| cell.kind);
        for field in others.into_iter().map(|place| &header[place]) {
            let message =
                format!("{} has no column {}", quoted(&listing.name), quoted(&field.text));
            let known = reading.headers.iter().map(String::as_str);
            let fault = |message| hinted(reading.at(field, message), &field.text, known);
            // A planner's own column, such as one of notes, does no harm.
            if index_kind.is_some_and(|kind| self.speller.read(&field.text, kind, None).is_ok()) {
                self.lacks_at(message, fault)?;
            } else if !field.text.is_empty() {
                self.warn(|| fault(format!("{message}, so it is left out")));
            }
        }
        Ok(columns)
    }

    /// Refuses a table without a column that says which row is which, or without one that gives values.
    fn check_columns(
        &self,
        reading: &Reading<'_>,
        keys: &Keys<'_>,
        has: &dyn Fn(usize) -> bool,
    ) -> Result<(), String> {
        let lacking = || (0..reading.headers.len()).filter(|&column| !has(column));
        let name = |column: usize| quoted(&reading.headers[column]);
        let is_unique = |keys: &Keys<'_>| rustc_hash::FxHashSet::from_iter(&keys.texts).len();
        if lacking().next().is_some() {
            let best = Keys::new(self.problem, reading.listing, |_| true);
            if let Some(column) = lacking().find(|column| best.columns.contains(column))
                && is_unique(keys) < is_unique(&best)
            {
                return Err(format!(
                    "there is no column {}, which tells the rows apart",
                    name(column)
                ));
            }
        }
        let gives_values =
            |&column: &usize| keys.rows.iter().any(|row| variable(&row.cells[column]).is_some());
        match lacking().find(gives_values).filter(|_| self.leniency == Leniency::Whole) {
            Some(column) => {
                Err(format!("there is no column {}; `--partial` allows that", name(column)))
            }
            None => Ok(()),
        }
    }

    /// Reads the rows, and says which of the listing's they are.
    fn rows(
        &mut self,
        reading: &Reading<'_>,
        keys: &Keys<'_>,
        rows: &[Vec<Field>],
    ) -> Result<Vec<bool>, Diagnostic> {
        let index = Index::new(keys.texts.iter().cloned().enumerate());
        let places = Vec::from_iter(keys.columns.iter().filter_map(|&it| reading.columns[it]));
        // How often each key has come, by its first row.
        let (mut is_met, mut uses) = (vec![false; keys.rows.len()], vec![0; keys.rows.len()]);
        for fields in rows.iter().filter(|fields| fields.iter().any(|it| !it.text.is_empty())) {
            let key = Vec::from_iter(places.iter().map(|&place| fields[place].text.as_str()));
            let (first, name) = (&fields[places.first().copied().unwrap_or(0)], key.join(", "));
            let found =
                index.find(&key, self.speller.conventions).map_err(|it| reading.at(first, it))?;
            let Some(&row) = found.first().and_then(|&first| found.get(uses[first])) else {
                let listing = quoted(&reading.listing.name);
                let message = match found.len() {
                    0 => format!("{listing} has no row {}", quoted(&name)),
                    1 if !key.is_empty() => {
                        let message = format!("the row {} is there twice", quoted(&name));
                        return Err(reading.at(first, message));
                    }
                    _ => format!("{listing} has fewer rows than this"),
                };
                self.lacks_at(message, |message| {
                    let known = Vec::from_iter((0..keys.rows.len()).map(|row| keys.name(row)));
                    hinted(reading.at(first, message), &name, known.iter().map(String::as_str))
                })?;
                continue;
            };
            uses[found[0]] += 1;
            is_met[row] = true;
            if constant(&keys.rows[row].present).is_none() {
                self.current.statements.push(reading.row(keys, row, first, true));
            }
            for (column, cell) in keys.rows[row].cells.iter().enumerate() {
                let Some(place) = reading.columns[column] else { continue };
                let name = || match (keys.rows.len(), &keys.columns[..]) {
                    (1, []) => reading.headers[column].clone(),
                    _ => format!("{} of {}", reading.headers[column], keys.name(row)),
                };
                if !keys.columns.contains(&column) {
                    self.cell(reading, cell, &fields[place], &name)?;
                }
            }
        }
        Ok(is_met)
    }

    fn cell(
        &mut self,
        reading: &Reading<'_>,
        cell: &Cell,
        field: &Field,
        name: &dyn Fn() -> String,
    ) -> Result<(), Diagnostic> {
        let (problem, text, var) = (self.problem, field.text.as_str(), variable(cell));
        let fault = |message: String| reading.at(field, format!("{}: {message}", name()));
        let fixed = constant(&cell.expr);
        if fixed.is_some() && (self.leniency == Leniency::Earlier || text.is_empty()) {
            return Ok(());
        }
        let domain = var.map(|var| problem.domain(var));
        let value = match self.speller.read(text, cell.kind, domain) {
            Ok(Some(value)) => Some(value),
            _ if text.is_empty() && var.is_some() && self.leniency == Leniency::Whole => {
                return Err(fault("the cell is blank; `--partial` allows that".into()));
            }
            _ if text.is_empty() && (var.is_some() || cell.expr.is_total()) => return Ok(()),
            _ if text.is_empty() => None,
            Ok(None) if cell.kind == Kind::Symbol && fixed.is_none() => {
                let message = format!("{} cannot be {}", name(), quoted(text));
                let fault = |message| match domain {
                    Some(set) => hinted(
                        reading.at(field, message),
                        text,
                        set.iter().map(|it| problem.symbol(it)),
                    ),
                    None => hinted(reading.at(field, message), text, problem.symbols()),
                };
                if self.leniency != Leniency::Earlier {
                    return Err(fault(message));
                }
                self.warn(|| fault(format!("{message}, so it has to change")));
                None
            }
            read => read.map_err(fault)?,
        };
        let written =
            value.map_or_else(|| printable(text).into(), |it| shown(problem, it, cell.kind));
        if let Some(var) = var {
            return self.give(var, value.ok_or(written), &|message| reading.at(field, message));
        }
        // A constant need only look right: its symbol may have a twin in another case.
        let looks_right = |known| spelling::own_canonical(&shown(problem, known, cell.kind));
        if fixed.flatten().map(looks_right) == Some(spelling::own_canonical(&written)) {
            return Ok(());
        }
        let (said, written) = match value {
            Some(value) => (Said::Value(value), written),
            None if text.is_empty() => (Said::Blank, BLANK.into()),
            None => (Said::Impossible, written),
        };
        self.current.statements.push(Statement {
            name: name(),
            expr: cell.expr.clone(),
            kind: cell.kind,
            said,
            written,
            place: Some((reading.block.clone(), field.span.clone())),
            counts: reading.is_main,
        });
        Ok(())
    }
}
