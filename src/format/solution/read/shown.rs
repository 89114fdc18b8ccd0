//! Finds the tables of a model's `show`s in text, CSV and workbooks.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::fields::{self, Table};
use super::{Reader, keys};
use crate::base::sheet::{self, DELIMITERS, HEADER_ROWS};
use crate::base::{Block, Diagnostic, Source, quoted};
use crate::format::solution::text::next_line;
use crate::problem::model::Listing;

/// The sheets that `solve` writes about a solution.
const REMARKS: [&str; 2] = ["Summary", "Broken wishes"];

/// A listing in a file, with its rows for each solution.
pub(super) struct Found<'a> {
    block: Arc<Block>,
    listing: &'a Listing,
    tables: BTreeMap<u64, Table>,
    empty: Table,
}

impl<'a> Reader<'a> {
    fn has_listings(&self) -> bool {
        !self.problem.presentation.listings.is_empty()
    }

    /// Reads the aligned table that starts here, under its name or with its header. Gives what follows it.
    pub(super) fn aligned<'t>(
        &mut self,
        block: &Arc<Block>,
        text: &'t str,
    ) -> Result<Option<&'t str>, Diagnostic> {
        if !self.has_listings() {
            return Ok(None);
        }
        let line = text.lines().next().unwrap_or(text);
        let (listing, text) = match self.listing_named(line) {
            Some(listing) => (listing, next_line(text)),
            None if line.contains('=') || !line.contains("  ") && !line.contains('\t') => {
                return Ok(None);
            }
            None => match self.listing_headed(&fields::spaced(block, line)) {
                Some((_, listing)) => (listing, text),
                None => return Ok(None),
            },
        };
        let (table, rest) = fields::aligned(block, text)?;
        self.listing(block, listing, &table).map(|()| Some(rest))
    }

    /// The listing in a text of CSV, if it has the header of one. A workbook's sheet has a `name`.
    pub(super) fn separated(
        &self,
        block: &Arc<Block>,
        name: Option<&str>,
    ) -> Result<Option<Found<'a>>, Diagnostic> {
        let is_status =
            |line: &str| ["s SATISFIABLE", "s OPTIMUM FOUND"].contains(&line.trim_end());
        if !self.has_listings() || name.is_none() && block.text.lines().any(is_status) {
            return Ok(None);
        }
        let header_under = |delimiter: u8| {
            let mut rows = sheet::rows(&block.text, delimiter).take(HEADER_ROWS).enumerate();
            rows.find_map(|(place, row)| {
                let (known, listing) =
                    self.listing_headed(&fields::separated(block, &row, row.width()))?;
                // A title may be the name of a listing of one column.
                (row.width() > 1 || name.is_some() || !block.text.contains("  "))
                    .then_some((known, listing, delimiter, place))
            })
        };
        let found = DELIMITERS.into_iter().filter_map(header_under).max_by_key(|found| found.0);
        let Some((_, listing, delimiter, place)) = found else { return Ok(None) };
        let mut rows = sheet::rows(&block.text, delimiter).skip(place);
        let header =
            rows.next().map_or(Vec::new(), |row| fields::separated(block, &row, row.width()));
        let cut = |row: sheet::Row| {
            row.check_within(header.len(), block)?;
            Ok(fields::separated(block, &row, header.len()))
        };
        let rows = rows.map(cut).collect::<Result<_, Diagnostic>>()?;
        let listing = name.and_then(|name| self.listing_named(name)).unwrap_or(listing);
        let table = Table { header, rows, has_points: delimiter == b',' };
        Ok(Some(self.found(block, listing, table)))
    }

    /// A workbook has a sheet for each listing, or else the variables in the shapes of CSV. Others are passed over.
    pub(super) fn workbook(
        &mut self,
        sheets: Vec<(String, Block)>,
        source: &Source,
    ) -> Result<(), Diagnostic> {
        let (mut found, mut others) = (Vec::new(), Vec::new());
        for (name, block) in sheets {
            let (block, is_listing) = (Arc::new(block), self.listing_named(&name).is_some());
            if !is_listing && REMARKS.iter().any(|remarks| name.starts_with(remarks)) {
                continue;
            }
            match self.separated(&block, Some(&name))? {
                Some(listing) => found.push((is_listing, listing)),
                None if is_listing => {
                    let message = format!("this sheet lacks the headers of {}", quoted(&name));
                    return Err(block.at_span(0..0, message));
                }
                None => others.push(block),
            }
        }
        // Beside the sheets that have their names, another with the same headers is someone's copy.
        let has_named = found.iter().any(|(is_named, _)| *is_named);
        found.retain(|(is_named, _)| *is_named || !has_named);
        if !found.is_empty() {
            return self.solutions(found.into_iter().map(|(_, listing)| listing).collect());
        }
        others.iter().try_for_each(|block| self.table(block).map(drop))?;
        if self.given > 0 {
            self.end().map_err(|message| source.diagnostic(message))
        } else {
            Ok(())
        }
    }

    pub(super) fn found(
        &self,
        block: &Arc<Block>,
        listing: &'a Listing,
        table: Table,
    ) -> Found<'a> {
        let (empty, headers) = (table.emptied(), keys::headers(self.problem, listing));
        Found { block: block.clone(), listing, tables: table.by_solution(&headers), empty }
    }

    /// Reads what the tables say of one solution, by its number.
    pub(super) fn solution(&mut self, found: &[Found<'a>], number: u64) -> Result<(), Diagnostic> {
        found.iter().try_for_each(|Found { block, listing, tables, empty }| {
            self.listing(block, listing, tables.get(&number).unwrap_or(empty))
        })
    }

    /// Reads all the solutions that the tables have.
    pub(super) fn solutions(&mut self, found: Vec<Found<'a>>) -> Result<(), Diagnostic> {
        for &number in BTreeSet::from_iter(found.iter().flat_map(|it| it.tables.keys())) {
            self.solution(&found, number)?;
            self.end().map_err(|message| found[0].block.at_span(0..0, message))?;
        }
        Ok(())
    }
}
