//! Data from the columns of a CSV file, as spreadsheets save them.

use super::super::spelling::composed;
use super::{Entry, Wanted, missing};
use crate::base::sheet::{DELIMITERS, HEADER_ROWS, Row, rows};
use crate::base::{Block, Diagnostic, limits, quoted};
use crate::problem::model::Problem;

impl Row {
    /// The columns that a name heads. `Start Time` will do for `start_time`, if none is exact.
    fn columns(&self, name: &str) -> Vec<usize> {
        let plain = |text: &str| composed(text).to_lowercase().replace([' ', '-'], "_");
        let all = 0..self.cells.len();
        let exact: Vec<usize> =
            all.clone().filter(|&column| composed(self.cell(column)) == name).collect();
        if !exact.is_empty() {
            return exact;
        }
        all.filter(|&column| plain(self.cell(column)) == plain(name)).collect()
    }
}

pub(super) struct Sheet<'a> {
    pub(super) block: &'a Block,
    pub(super) header: Row,
    pub(super) body: Vec<Row>,
}

pub(super) fn read(
    block: &Block,
    wanted: &[Wanted],
    problem: &mut Problem,
    warnings: &mut Vec<Diagnostic>,
) -> Result<Vec<Entry>, Diagnostic> {
    let candidates = DELIMITERS.into_iter().flat_map(|delimiter| {
        let rows = rows(&block.text, delimiter).take(HEADER_ROWS);
        rows.enumerate().map(move |(place, row)| (delimiter, place, row))
    });
    let best = candidates.max_by_key(|(_, place, row)| {
        let found = wanted.iter().filter(|it| !row.columns(it.name).is_empty()).count();
        // With no name to go by, the first row of several cells is the likeliest.
        (found, found == 0 && row.width() > 1, std::cmp::Reverse(*place), row.width())
    });
    let (delimiter, place, header) =
        best.ok_or_else(|| block.at_span(0..0, "expected a row of column names"))?;
    let mut ends = memchr::memchr2_iter(delimiter, b'\n', block.text.as_bytes());
    if let Some(end) = ends.nth(limits::PIECES as usize) {
        return Err(block.at_span(end..end, limits::too_many("cells", limits::PIECES)));
    }
    rows(&block.text, delimiter).take(place + 1).try_for_each(|row| row.check_quotes(block))?;
    let body = rows(&block.text, delimiter).skip(place + 1).collect();
    let sheet = Sheet { block, header, body };
    let columns = Vec::from_iter(wanted.iter().map(|it| sheet.header.columns(it.name)));
    if !columns.iter().any(Vec::is_empty) {
        sheet.check_shape()?;
        warnings.extend(sheet.check_stray_quotes()?);
        warnings.extend(sheet.totals(&columns.concat()));
        warnings.extend(sheet.footer(&columns.concat()));
    }
    let entry = |(wanted, columns): (&Wanted, Vec<usize>)| match columns[..] {
        [] => missing(block, "column", wanted.name, &Vec::from_iter(&sheet.header.cells)),
        [column] => {
            sheet.column(column, wanted, problem, warnings).map_or_else(Entry::Faulty, Entry::Found)
        }
        [_, again, ..] => {
            let message = format!("two columns are named {}", quoted(wanted.name));
            Entry::Faulty(sheet.at(&sheet.header, again, message))
        }
    };
    Ok(wanted.iter().zip(columns).map(entry).collect())
}

impl Sheet<'_> {
    pub(super) fn at(&self, row: &Row, column: usize, message: impl Into<String>) -> Diagnostic {
        row.at(self.block, column, message)
    }

    /// A warning of a lone cell that an empty row sets apart from a full one.
    pub(super) fn footer(&self, used: &[usize]) -> Option<Diagnostic> {
        let (_, row) = self
            .body
            .iter()
            .zip(self.body.get(1..)?)
            .find(|(above, row)| {
                above.span.end < row.span.start && above.width() > 1 && row.width() == 1
            })
            .filter(|_| used.contains(&0))?;
        let message = "this looks like a footer, but is read as data";
        Some(self.at(row, 0, message).with_help("remove it, or the empty row above it"))
    }

    pub(super) fn check_shape(&self) -> Result<(), Diagnostic> {
        for row in &self.body {
            row.check_within(self.header.cells.len(), self.block)?;
            if row.cells.len() == 1 && self.header.width() > 1 && row.cell(0).starts_with("# ") {
                let message = "is this a remark? Every row below the header is data";
                return Err(self
                    .at(row, 0, message)
                    .with_help("remove it, or move it above the header"));
            }
            if row.width() > 1 && row.cells == self.header.cells {
                return Err(self
                    .at(row, 0, "the header is repeated here")
                    .with_help("remove this row"));
            }
        }
        Ok(())
    }
}
