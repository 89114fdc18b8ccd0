//! Finds the tables of a model's `show`s in text, CSV and workbooks.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::fields::{self, Table};
use super::{Reader, keys};
use crate::base::sheet::{self, DELIMITERS, HEADER_ROWS, Row};
use crate::base::{Block, Diagnostic, Source, quoted};
use crate::format::solution::text::next_line;
use crate::problem::model::{Expr, Listing};

/// The sheets that `solve` writes about a solution.
const REMARKS: [&str; 2] = ["Summary", "Broken wishes"];

/// A listing in a file, with its rows for each solution.
pub(super) struct Found<'a> {
    block: Arc<Block>,
    listing: &'a Listing,
    tables: BTreeMap<u64, Table>,
    empty: Table,
}

/// A workbook's sheet of variables, cut into its solutions if its first column numbers them. A row is a line there.
fn by_solution(sheet: &Block) -> Vec<(u64, Block)> {
    let lines =
        Vec::from_iter(sheet.text.lines().map(|line| line.split_once(',').unwrap_or((line, ""))));
    let [(corner, header), rows @ ..] = &lines[..] else { return Vec::new() };
    if corner.trim_matches(['"', '_']) != "Solution" {
        return vec![(1, sheet.clone())];
    }
    // The header goes just above the rows, which so keep their numbers.
    let mut first_line = sheet.first_line;
    let part = |rows: &[(&str, &str)]| {
        let text =
            Vec::from_iter([*header].into_iter().chain(rows.iter().map(|row| row.1))).join("\n");
        let block = Block { file: sheet.file.clone(), text, first_line };
        first_line += rows.len();
        (rows[0].0.parse().unwrap_or(0), block)
    };
    rows.chunk_by(|one, other| one.0 == other.0).map(part).collect()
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
            None if line.contains('=') || line.starts_with(['#', '%']) => return Ok(None),
            None if !line.contains("  ") && !line.contains('\t') => return Ok(None),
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
        &mut self,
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
        let rows = Vec::from_iter(sheet::rows(&block.text, delimiter));
        let (titles, [first, rows @ ..]) = rows.split_at(place) else { return Ok(None) };
        let header = fields::separated(block, first, first.width());
        let mut names = name.into_iter().chain(titles.iter().map(|row| row.cell(0)));
        let named = names.find_map(|name| self.listing_named(name));
        if named.is_none() && self.has_variables(listing, first, rows, name) {
            return Ok(None);
        } else if let Some(twin) = self.twin(listing).filter(|_| named.is_none()) {
            let [read, twin] = [listing, twin].map(|it| quoted(&it.name));
            let message = format!("this is read as {read}, though {twin} has the same headers");
            let help = "put the table's name on a line above them";
            self.warn(|| first.at(block, 0, message).with_help(help));
        }
        let cut = |row: &Row| {
            row.check_within(header.len(), block)?;
            Ok(fields::separated(block, row, header.len()))
        };
        let rows = rows.iter().map(cut).collect::<Result<_, Diagnostic>>()?;
        let listing = named.unwrap_or(listing);
        let table = Table { header, rows, has_points: delimiter == b',' };
        Ok(Some(self.found(block, listing, table)))
    }

    /// Whether a sheet with a listing's headers has the variables instead, as `--variables` writes them.
    fn has_variables(
        &self,
        listing: &Listing,
        header: &Row,
        rows: &[Row],
        name: Option<&str>,
    ) -> bool {
        let Some(array) = self.grid_of(header) else { return false };
        let shown = listing.rows.first().and_then(|row| row.cells.get(1)).map(|cell| &cell.expr);
        let is_shown = matches!(shown, Some(Expr::Var(var)) if array.variables().contains(var));
        let starts_another = |row: &Row| row.heads_pairs() || self.grid_of(row).is_some();
        listing.is_grid && !is_shown || name == Some(&array.name) || rows.iter().any(starts_another)
    }

    /// Another listing with the same headers.
    fn twin(&self, listing: &Listing) -> Option<&'a Listing> {
        let headers = keys::headers(self.problem, listing);
        let mut others =
            self.problem.presentation.listings.iter().filter(|it| it.name != listing.name);
        others.find(|other| keys::headers(self.problem, other) == headers)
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
        let mut solutions = BTreeMap::<u64, Vec<Block>>::new();
        for (number, part) in others.iter().flat_map(|block| by_solution(block)) {
            solutions.entry(number).or_default().push(part);
        }
        for parts in solutions.into_values() {
            parts.iter().try_for_each(|block| self.table(block).map(drop))?;
            if self.given > 0 {
                self.end().map_err(|message| source.diagnostic(message))?;
            }
        }
        Ok(())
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
