//! Proposals from a spreadsheet, in the shapes that `solve --csv` writes.

use std::iter::Peekable;

use super::spelling::{self, ambiguity, unguarded};
use super::{Leniency, Reader, keys};
use crate::base::sheet::{self, Row};
use crate::base::{Block, Diagnostic, listed, quoted};
use crate::format::solution::text::Json;
use crate::problem::model::{Declaration, Kind, Set};

impl<'a> Reader<'a> {
    /// Reads the text as a table, if it starts with the header of one.
    pub(super) fn table(&mut self, block: &Block) -> Result<bool, Diagnostic> {
        let is_header = |row: &Row, _: &Row| {
            row.heads_pairs() || self.grid_of(row).is_some() || self.names_columns(row, block)
        };
        let Some(rows) = sheet::under_header(&block.text, &is_header) else { return Ok(false) };
        let mut rows = rows.peekable();
        rows.peek().map(|header| self.learn_conventions(block, header.delimiter)).transpose()?;
        while let Some(header) = rows.next() {
            let starts_with_name = rows.peek().is_some_and(|row| self.knows(row.cell(0)));
            if let Some(array) = self.grid_of(&header) {
                self.grid(array, &header, &mut rows, block)?;
            } else if header.heads_pairs() && (starts_with_name || !self.knows(header.cell(0))) {
                for row in rows.by_ref() {
                    row.check_within(2, block)?;
                    self.named_cell(row.cell(0), &row, 1).map_err(|it| row.at(block, 0, it))?;
                }
            } else if self.given == 0 {
                return rows
                    .try_for_each(|row| self.whole_row(&header, &row, block))
                    .map(|()| true);
            } else {
                let message = "expected an array's name and its columns, or `variable,value`";
                return Err(header.at(block, 0, message));
            }
        }
        Ok(true)
    }

    /// Works out how the sheet writes decimals and dates, and refuses a cell that stays in doubt.
    fn learn_conventions(&mut self, block: &Block, delimiter: u8) -> Result<(), Diagnostic> {
        let has_measure = |declared: &Declaration| {
            let mut kinds =
                declared.dimensions.iter().map(|(_, kind)| kind).chain([&declared.kind]);
            kinds.any(|kind| matches!(kind, Kind::Measure(_)))
        };
        if !self.problem.declarations().iter().any(has_measure) {
            return Ok(());
        }
        let rows = Vec::from_iter(sheet::rows(&block.text, delimiter));
        let cells = rows.iter().flat_map(|row| (0..row.width()).map(move |column| (row, column)));
        let texts = cells.clone().map(|(row, column)| row.cell(column));
        self.speller.conventions = spelling::conventions(self.problem, delimiter == b',', texts);
        for (row, column) in cells {
            let (text, conventions) = (row.cell(column), self.speller.conventions);
            if let (Err(doubt), None) = (conventions.read(text), self.problem.symbol_number(text)) {
                return Err(row.at(block, column, ambiguity(text, doubt)));
            }
        }
        Ok(())
    }

    /// The fault of a text that gave no value, if it is a sheet in a shape of its own.
    pub(super) fn unknown_header(&self, block: &Block) -> Option<Diagnostic> {
        let is_header = |row: &Row, next: &Row| {
            row.width() > 1 && next.width() > 1 && !row.cells.as_slice().contains(['=', ':'])
        };
        let is_untouched = self.given == 0 && self.done.is_empty();
        let header =
            sheet::under_header(&block.text, &is_header).filter(|_| is_untouched)?.next()?;
        if let Some(listing) = self.problem.presentation.listings.first() {
            let headers = keys::headers(self.problem, listing);
            let known = listed(headers.iter().take(8).map(|it| quoted(it)), headers.len() as u64);
            let help = format!("{} has the headers {known}", quoted(&listing.name));
            let message = "these are not the headers of a table that the model shows";
            return Some(block.at_span(header.span, message).with_help(help));
        }
        let message =
            "this looks like a sheet, but its header does not say where the variables are";
        Some(block.at_span(header.span, message).with_help(self.shapes()))
    }

    fn shapes(&self) -> String {
        let example = (self.problem.variables() > 0).then(|| self.problem.plain_name(0));
        format!(
            "head two columns `variable,value`, and name a variable such as {} in each row",
            quoted(example.as_deref().unwrap_or("x"))
        )
    }

    fn knows(&self, cell: &str) -> bool {
        self.problem.declared(&self.target(self.name_in(cell)).name).is_some()
    }

    fn name_in<'c>(&self, cell: &'c str) -> &'c str {
        if self.problem.declared(cell).is_some() { cell } else { unguarded(cell) }
    }

    /// One misspelt name among the others gets its own message.
    fn names_columns(&self, row: &Row, block: &Block) -> bool {
        let known = (0..row.width()).filter(|&column| self.knows(row.cell(column))).count();
        match row.width() {
            1 => known == 1 && self.problem.variables() == 1 && !block.text.contains(" = "),
            width => known == width || 2 * known > width && !row.cells.as_slice().contains('='),
        }
    }

    /// The two-dimensional array whose name is in the row's corner.
    pub(super) fn grid_of(&self, row: &Row) -> Option<&'a Declaration> {
        let array = self.problem.declared(self.name_in(row.cell(0)))?;
        (array.dimensions.len() == 2 && row.width() > 1).then_some(array)
    }

    fn grid(
        &mut self,
        array: &Declaration,
        header: &Row,
        rows: &mut Peekable<impl Iterator<Item = Row>>,
        block: &Block,
    ) -> Result<(), Diagnostic> {
        let index = |reader: &Self, dimension: usize, row: &Row, column: usize| {
            let (set, kind) = &array.dimensions[dimension];
            let found = reader.cell_member(row, column, set, *kind);
            found.and_then(|index| set.position(index))
        };
        let known = |reader: &mut Self, dimension: usize, row: &Row, column: usize| {
            let found = index(reader, dimension, row, column);
            if found.is_none() {
                let (name, label) = (quoted(&array.name), quoted(row.cell(column)));
                let message = format!("{name} has no index {label}");
                reader.lacks_at(message, |message| row.at(block, column, message))?;
            }
            Ok::<_, Diagnostic>(found)
        };
        let columns = (1..header.width()).map(|column| known(self, 1, header, column));
        let columns = columns.collect::<Result<Vec<_>, _>>()?;
        let is_earlier = self.leniency == Leniency::Earlier;
        for _ in 0..if is_earlier { u64::MAX } else { array.dimensions[0].0.len() } {
            let is_own = |row: &Row| {
                !row.heads_pairs() && self.grid_of(row).is_none()
                    || index(self, 0, row, 0).is_some()
            };
            let Some(row) = rows.next_if(is_own) else { break };
            row.check_within(header.width(), block)?;
            let Some(first) = known(self, 0, &row, 0)? else { continue };
            let first = first * array.dimensions[1].0.len();
            for (column, place) in (1..).zip(&columns).filter_map(|(at, it)| Some((at, (*it)?))) {
                let value = self.value_in(&row, column, array);
                (self.fill(array, 2, first + place, &value))
                    .map_err(|message| row.at(block, column, message))?;
            }
        }
        Ok(())
    }

    fn whole_row(&mut self, header: &Row, row: &Row, block: &Block) -> Result<(), Diagnostic> {
        row.check_within(header.width(), block)?;
        for column in 0..header.width() {
            (self.named_cell(header.cell(column), row, column))
                .map_err(|message| header.at(block, column, message).with_help(self.shapes()))?;
        }
        self.end().map_err(|message| block.at_span(row.span.clone(), message))
    }

    fn named_cell(&mut self, name: &str, row: &Row, column: usize) -> Result<(), String> {
        let name = self.name_in(name);
        let target = self.target(name);
        let value =
            match self.problem.declared(name).or_else(|| self.problem.declared(&target.name)) {
                Some(declared) => self.value_in(row, column, declared),
                None => Json::String(unguarded(row.cell(column)).into()),
            };
        self.assign(name, &target, &value)
    }

    /// An empty cell gives no value, unless the empty string is in the domain.
    fn value_in(&self, row: &Row, column: usize, declared: &Declaration) -> Json {
        match self.cell_member(row, column, &declared.domain, declared.kind) {
            Some(value) if declared.kind == Kind::Symbol => {
                Json::String(self.problem.symbol(value).into())
            }
            Some(value) if matches!(declared.kind, Kind::Measure(_)) => {
                Json::String(self.problem.show_value(value, declared.kind))
            }
            Some(value) => Json::Integer(value),
            None if row.cell(column).is_empty() => Json::Null,
            None => Json::String(row.cell(column).into()),
        }
    }

    fn cell_member(&self, row: &Row, column: usize, set: &Set, kind: Kind) -> Option<i64> {
        let (raw, cell) = (row.cells.get(column).unwrap_or_default(), row.cell(column));
        if let Kind::Measure(_) = kind {
            return self.speller.read(cell, kind, Some(set)).ok()?;
        }
        let member = |text: &str| self.problem.member(&Json::String(text.into()), set, kind);
        // Cells lose the spaces around them.
        let is_padded = |&symbol: &i64| self.problem.symbol(symbol).trim() == unguarded(raw).trim();
        ([raw, cell, unguarded(cell)].into_iter().find_map(member))
            .or_else(|| (kind == Kind::Symbol).then(|| set.iter().find(is_padded))?)
    }
}
