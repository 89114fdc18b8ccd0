//! A draft holds a workbook as text. This makes it a workbook again, to be saved beside its model.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use rust_xlsxwriter::{Workbook, XlsxError};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::base::sheet::rows;
use crate::base::{Block, Error, Result, Source, workbook};

#[derive(Deserialize)]
pub(super) struct Request {
    text: String,
}

pub(super) fn answer(Request { text }: Request) -> Result<Value> {
    let sheets = workbook::sheets(&Source::from_text("", &text).rest()?);
    let bytes = write(&sheets.ok_or_else(|| Error::input("this is not the text of a workbook"))?);
    let bytes =
        bytes.map_err(|cause| Error::input(format!("cannot write the workbook: {cause}")))?;
    Ok(json!({"bytes": STANDARD.encode(bytes)}))
}

/// Dates and times go as text, which reads back the same.
fn write(sheets: &[(String, Block)]) -> Result<Vec<u8>, XlsxError> {
    let mut book = Workbook::new();
    for (name, block) in sheets {
        let sheet = book.add_worksheet().set_name(name)?;
        let (mut line, mut counted) = (0, 0);
        for row in rows(&block.text, b',') {
            line += block.text[std::mem::replace(&mut counted, row.span.start)..row.span.start]
                .matches('\n')
                .count() as u32;
            for (column, written) in
                (0..u16::MAX).zip(row.written(block)).filter(|it| !it.1.trim().is_empty())
            {
                match written.trim().parse::<f64>() {
                    Ok(number) => sheet.write(line, column, number)?,
                    Err(_) => sheet.write(
                        line,
                        column,
                        row.cell(column.into()).replace(workbook::LINE_BREAK, "\n"),
                    )?,
                };
            }
        }
    }
    book.save_to_buffer()
}
