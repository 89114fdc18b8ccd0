//! An `.xlsx` workbook as text, so that it is read, stored and pointed at as any other data is.
//!
//! Each sheet is a line `sheet="NAME"` and then a line of CSV for each row. Text stands in quotes;
//! numbers and dates do not, and are written as arcwise writes them.

use std::fmt::Write;
use std::io::{self, Cursor, Read};

use calamine::{DataRef, ExcelDateTime, Reader, Xlsx};

use super::{Block, limits};

pub(super) const MAGIC: &[u8] = b"PK\x03\x04";
const SHEET: &str = "sheet=\"";
/// Stands for a line break within a cell, so that each row keeps its number.
pub(crate) const LINE_BREAK: char = '¶';
/// Stands for a formula that was saved without its value.
pub(crate) const NO_VALUE: &str = "#FORMULA";

/// Fails with a message about the file as a whole.
pub(super) fn text(reader: impl Read) -> Result<String, String> {
    let mut bytes = Vec::new();
    reader.take(limits::WORKBOOK_BYTES + 1).read_to_end(&mut bytes).map_err(damaged)?;
    if bytes.len() as u64 > limits::WORKBOOK_BYTES {
        return Err(limits::too_many("bytes in a workbook", limits::WORKBOOK_BYTES));
    }
    check_unpacked(&bytes)?;
    let mut book = Xlsx::new(Cursor::new(bytes)).map_err(damaged)?;
    let mut text = String::new();
    for sheet in book.sheets_metadata().to_vec() {
        if sheet.typ != calamine::SheetType::WorkSheet {
            continue;
        }
        _ = writeln!(text, "{SHEET}{}\"", sheet.name.replace(['\n', '\r'], " "));
        let mut cells = book.worksheet_cells_reader(&sheet.name).map_err(damaged)?;
        let (mut at, mut last) = ((0, 0), None);
        while let Some(cell) = cells.next_cell_with_formula_metadata().map_err(damaged)? {
            let has_no_value = cell.value == DataRef::Empty;
            if has_no_value && cell.formula.is_none() {
                continue;
            }
            let (row, column) = cell.pos;
            if last.replace(cell.pos) >= Some(cell.pos) || row >= 1 << 20 || column >= 1 << 14 {
                return Err(damaged("its cells are out of order"));
            }
            text.extend(std::iter::repeat_n('\n', (row - at.0) as usize));
            text.extend(std::iter::repeat_n(
                ',',
                (column - if row > at.0 { 0 } else { at.1 }) as usize,
            ));
            write_cell(
                if has_no_value { &DataRef::SharedString(NO_VALUE) } else { &cell.value },
                &mut text,
            );
            at = cell.pos;
            if text.len() as u64 > limits::WORKBOOK_UNPACKED {
                return Err(too_large());
            }
        }
        text.push('\n');
    }
    Ok(text)
}

fn damaged(cause: impl std::fmt::Display) -> String {
    format!("this is no `.xlsx` workbook, or it is damaged ({cause})")
}

fn too_large() -> String {
    limits::too_many("bytes in a workbook once unpacked", limits::WORKBOOK_UNPACKED)
}

/// The sizes that the archive states are added up first, and then held to.
fn check_unpacked(bytes: &[u8]) -> Result<(), String> {
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
    let mut total = 0u64;
    for place in 0..archive.len() {
        total = total.saturating_add(archive.by_index_raw(place).map_err(damaged)?.size());
    }
    if total > limits::WORKBOOK_UNPACKED {
        return Err(too_large());
    }
    (0..archive.len()).try_for_each(|place| {
        let part = archive.by_index(place).map_err(damaged)?;
        let size = part.size();
        let real = io::copy(&mut part.take(size + 1), &mut io::sink()).map_err(damaged)?;
        if real > size { Err(damaged("a part is larger than it says")) } else { Ok(()) }
    })
}

fn write_cell(value: &DataRef, text: &mut String) {
    let quoted = |cell: &str| {
        let cell = cell.trim().replace('"', "\"\"").replace("\r\n", "\n");
        cell.replace(['\n', '\r'], &LINE_BREAK.to_string()).replace('\0', "")
    };
    _ = match value {
        DataRef::Int(number) => write!(text, "{number}"),
        DataRef::Float(number) if number.fract() == 0.0 => write!(text, "{number}"),
        // A spreadsheet keeps 15 digits, so that 0.1 + 0.2 is 0.3.
        DataRef::Float(number) => {
            write!(text, "{}", format!("{number:.14e}").parse().unwrap_or(*number))
        }
        DataRef::String(cell) => write!(text, "\"{}\"", quoted(cell)),
        DataRef::SharedString(cell) => write!(text, "\"{}\"", quoted(cell)),
        DataRef::DateTimeIso(cell) | DataRef::DurationIso(cell) => {
            write!(text, "\"{}\"", quoted(cell))
        }
        DataRef::Bool(truth) => write!(text, "{truth}"),
        DataRef::DateTime(moment) => write_moment(moment, text),
        DataRef::Error(error) => write!(text, "{error}"),
        DataRef::Empty => Ok(()),
    };
}

fn write_moment(moment: &ExcelDateTime, text: &mut String) -> std::fmt::Result {
    let mut seconds = (moment.as_f64() * 86_400.0).round() as i64;
    // A time has no date, though the end of a day is stored as 1.
    if moment.is_datetime() && moment.as_f64() >= 2.0 {
        let (year, month, day, hour, ..) = moment.to_ymd_hms_milli();
        write!(text, "{year:04}-{month:02}-{day:02}")?;
        // What rounds up to midnight is the end of that day.
        seconds = if seconds % 86_400 == 0 && hour == 23 { 86_400 } else { seconds % 86_400 };
        if seconds == 0 {
            return Ok(());
        }
        text.push(' ');
    }
    let (sign, seconds) = (if seconds < 0 { "-" } else { "" }, seconds.unsigned_abs());
    write!(text, "{sign}{:02}:{:02}", seconds / 3600, seconds / 60 % 60)?;
    if seconds % 60 == 0 { Ok(()) } else { write!(text, ":{:02}", seconds % 60) }
}

/// Each sheet with its name, if this is the text of a workbook.
pub(crate) fn sheets(block: &Block) -> Option<Vec<(String, Block)>> {
    let text = block.text.strip_prefix(SHEET)?;
    let sheet = |text: &str| {
        let (name, rows) = text.split_once("\"\n")?;
        let file = format!("{}[{name}]", block.file).into();
        Some((
            name.to_owned(),
            Block { file, text: format!("{}\n", rows.trim_end_matches('\n')), first_line: 1 },
        ))
    };
    text.split(&format!("\n{SHEET}")).map(sheet).collect()
}
