//! Tables as an `.xlsx` workbook, in which dates and numbers are real and text is never a formula.

use std::iter::once;

use rust_xlsxwriter::{Format, FormatAlign, FormatBorder, Workbook, Worksheet, XlsxError};
use rustc_hash::{FxHashMap, FxHashSet};
use unicode_width::UnicodeWidthStr;

use super::csv::FORMULA;
use super::{Entry, Table};
use crate::base::{Diagnostic, Error, Result, limits, printable, shortened};
use crate::problem::model::unit::{CURRENCIES, DAY, MINUTE};
use crate::problem::model::{Quantity, Sort, Unit};

/// The day from which a [`Quantity`] counts, as a spreadsheet numbers it.
const EPOCH: f64 = 25_569.0;
/// From March 1900, before which spreadsheets disagree, to the end of 9999.
const DAYS: std::ops::Range<f64> = 61.0..2_958_466.0;
/// Characters in a sheet's name.
const NAME: usize = 31;
/// Characters in a cell, however many bytes of UTF-16 each takes.
const TEXT: usize = 16_000;
/// The width of a column, in digits.
const WIDTHS: std::ops::RangeInclusive<usize> = 6..=60;
/// Wider sheets are printed in landscape.
const PORTRAIT: usize = 90;

/// Refuses tables of these rows and columns, if a workbook cannot hold them.
pub(crate) fn check(sizes: impl IntoIterator<Item = (u64, u64)>) -> Result<()> {
    let (mut cells, mut sheets) = (0u64, 0);
    for (rows, columns) in sizes {
        (cells, sheets) = (cells.saturating_add(rows.saturating_mul(columns)), sheets + 1);
        let sizes = [
            ("rows for a sheet", rows, limits::SHEET_ROWS),
            ("columns for a sheet", columns, limits::SHEET_COLUMNS),
            ("cells for a workbook", cells, limits::WRITTEN_CELLS),
            ("sheets for a workbook", sheets, limits::WRITTEN_SHEETS),
        ];
        if let Some((what, _, limit)) = sizes.into_iter().find(|(_, count, most)| count > most) {
            let fault = Diagnostic::new(limits::too_many(what, limit));
            return Err(fault.with_help("write a `.csv` file instead").into());
        }
    }
    Ok(())
}

/// A workbook with a sheet for each table. Their sizes must have passed [`check`].
pub(crate) fn write(tables: &[Table]) -> Result<Vec<u8>> {
    let (mut book, mut names) = (Workbook::new(), FxHashSet::default());
    for table in tables {
        let sheet = book.add_worksheet();
        sheet.set_name(sheet_name(&table.name, &mut names)).map_err(Error::internal)?;
        fill(sheet, table).map_err(Error::internal)?;
    }
    book.save_to_buffer().map_err(Error::internal)
}

/// The nearest name that a spreadsheet allows, and that no other sheet has in any letter case.
fn sheet_name(name: &str, taken: &mut FxHashSet<String>) -> String {
    let name = printable(name).replace(['[', ']', ':', '*', '?', '/', '\\', '\t'], "_");
    let cut = |room: usize| {
        let mut units = 0;
        let fits = |c: &char| {
            units += c.len_utf16();
            units <= room
        };
        let start = String::from_iter(name.chars().take_while(fits));
        Some(start.trim_matches(['\'', ' '])).filter(|it| !it.is_empty()).unwrap_or("_").to_owned()
    };
    let mut choice = cut(NAME);
    // Excel keeps "History" for itself.
    for number in 2.. {
        if !choice.eq_ignore_ascii_case("history") && taken.insert(choice.to_lowercase()) {
            break;
        }
        let suffix = format!(" ({number})");
        choice = cut(NAME - suffix.len()) + &suffix;
    }
    choice
}

fn fill(sheet: &mut Worksheet, table: &Table) -> Result<(), XlsxError> {
    let mut total = 0;
    for (place, header) in table.headers.iter().enumerate() {
        let column = place as u16;
        let side = if table.has_figures(place) { FormatAlign::Right } else { FormatAlign::Left };
        let body = Format::new().set_align(side);
        let head = body.clone().set_bold().set_background_color(0xE8_ECF2);
        let mut head = Style::new(head.set_border_bottom(FormatBorder::Thin));
        let mut body = Style::new(if table.is_grid && place == 0 { body.set_bold() } else { body });
        head.write(sheet, 0, column, header)?;
        for (row, entry) in (1..).zip(table.column(place)) {
            body.write(sheet, row, column, entry)?;
        }
        // The header leaves room for its filter's button.
        let button = if table.is_grid { 0 } else { 2 };
        let widths = once(width(header) + button).chain(table.column(place).map(width));
        let width = (widths.max().unwrap_or(0) + 2).clamp(*WIDTHS.start(), *WIDTHS.end());
        sheet.set_column_width(column, width as f64)?;
        total += width;
    }
    sheet.set_freeze_panes(1, table.is_grid.into())?.set_repeat_rows(0, 0)?;
    if !table.is_grid && table.rows.len() > 1 && !table.headers.is_empty() {
        sheet.autofilter(0, 0, table.rows.len() as u32, table.headers.len() as u16 - 1)?;
    }
    if total > PORTRAIT {
        sheet.set_landscape();
    }
    // Much wider, and one page would make it too small to read.
    if total <= 4 * PORTRAIT {
        sheet.set_print_fit_to_pages(1, 0);
    }
    Ok(())
}

/// About how many digits wide a spreadsheet shows it. A number that does not fit becomes `####`.
fn width(entry: &Entry) -> usize {
    let width = entry.to_string().width();
    match entry.amount().map(|it| it.unit) {
        Some(unit) if unit.currency != 0 => width + width / 3,
        Some(unit) if unit.sort != Sort::Number && !unit.counts_whole(MINUTE) => width + 7,
        Some(unit) if unit.sort == Sort::Duration => width + 2,
        _ => width,
    }
}

/// The look of some cells, with the number format of each unit that they have.
struct Style {
    plain: Format,
    by_unit: FxHashMap<(Unit, bool), Format>,
}

impl Style {
    fn new(plain: Format) -> Self {
        Self { plain, by_unit: FxHashMap::default() }
    }

    fn write(
        &mut self,
        sheet: &mut Worksheet,
        row: u32,
        column: u16,
        entry: &Entry,
    ) -> Result<(), XlsxError> {
        let plain = &self.plain;
        match (entry, entry.amount().and_then(serial)) {
            (Entry::Blank, _) => return Ok(()),
            (Entry::Boolean(truth), _) => {
                sheet.write_boolean_with_format(row, column, *truth, plain)
            }
            (Entry::Amount(Quantity { unit, .. }), Some(number)) => {
                let is_late = unit.sort == Sort::Time && number >= 1.0;
                let format = || plain.clone().set_num_format(number_format(*unit, is_late));
                let format = self.by_unit.entry((*unit, is_late)).or_insert_with(format);
                sheet.write_number_with_format(row, column, number, format)
            }
            _ => {
                let text = printable(&shortened(&entry.to_string(), TEXT)).into_owned();
                // The prefix keeps it text even once someone edits the cell.
                let guarded = text.starts_with(FORMULA).then(|| plain.clone().set_quote_prefix());
                sheet.write_string_with_format(row, column, text, guarded.as_ref().unwrap_or(plain))
            }
        }
        .map(drop)
    }
}

/// The number that a spreadsheet keeps for it, unless it would then show another value.
fn serial(amount: Quantity) -> Option<f64> {
    let days = amount.approximate() / f64::from(DAY);
    match amount.unit.sort {
        Sort::Number => amount.float(),
        _ if amount.unit.places() > 3 => None,
        Sort::Duration | Sort::Time => Some(days).filter(|it| (0.0..DAYS.end).contains(it)),
        Sort::Date | Sort::Moment => Some(days + EPOCH).filter(|it| DAYS.contains(it)),
    }
}

fn number_format(unit: Unit, is_past_midnight: bool) -> String {
    let places = match unit.places() as usize {
        0 => String::new(),
        places => format!(".{}", "0".repeat(places)),
    };
    let seconds = if unit.counts_whole(MINUTE) { String::new() } else { format!(":ss{places}") };
    match (unit.sort, CURRENCIES[usize::from(unit.currency)]) {
        (Sort::Number, "") => format!("0{places}"),
        (Sort::Number, code) if code.ends_with(char::is_alphabetic) => {
            format!("\"{code} \"#,##0{places}")
        }
        (Sort::Number, sign) => format!("\"{sign}\"#,##0{places}"),
        (Sort::Duration, _) => format!("[h]:mm{seconds}"),
        (Sort::Time, _) if is_past_midnight => format!("[hh]:mm{seconds}"),
        (Sort::Time, _) => format!("hh:mm{seconds}"),
        (Sort::Date, _) if unit.counts_whole(DAY) => "yyyy-mm-dd".into(),
        (Sort::Date | Sort::Moment, _) => format!("yyyy-mm-dd hh:mm{seconds}"),
    }
}
