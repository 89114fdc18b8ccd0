//! An answer as the report draws it, with its files; and the course of a search that is under way.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::{Value, json};

use crate::base::{Result, limits};
use crate::format::solution::csv::{self, Layout};
use crate::format::solution::{Selection, Table};
use crate::present::{self, Report, Summary};
use crate::solve::{History, Verified};

/// The files come at once, so that the page still has them after an edit or a reload.
pub(super) fn of(
    name: &str,
    solution: &Verified,
    summary: &Summary,
    history: Option<&History>,
) -> Result<Value> {
    let selection = &Selection::default();
    let (report, tables) =
        (Report { name, solution, summary, selection, history }, solution.tables(selection));
    let file = |kind: &str, table: Option<&str>, bytes: &[u8]| json!({"kind": kind, "table": table, "bytes": STANDARD.encode(bytes)});
    let mut files = vec![file("html", None, report.page().as_bytes())];
    let cells = |table: &Table| table.rows.len() * table.headers.len();
    if tables.iter().map(cells).sum::<usize>() <= limits::ANSWERED_CELLS {
        for table in tables.iter().take(limits::REPORTED_TABLES) {
            // Without the mark, Excel reads UTF-8 in the system's own encoding.
            let mut text = Vec::from("\u{FEFF}");
            csv::write_table(table, Layout::Alone, &mut text)?;
            files.push(file("csv", Some(&table.name), &text));
        }
        // A table may be too wide for a sheet, which must not cost the answer.
        files.extend(present::workbook(tables, summary).map(|bytes| file("xlsx", None, &bytes)));
    }
    let is_shown =
        solution.values().is_some_and(|(problem, _)| !problem.presentation.listings.is_empty());
    Ok(json!({"html": report.article(), "isShown": is_shown, "files": files}))
}

pub(super) fn progress(history: Option<&History>) -> Value {
    let Some((history, (_, now))) = history.and_then(|it| Some((it, it.entries().pop()?))) else {
        return json!({});
    };
    let text = |steps: Option<i64>| steps.map(|steps| now.unit.of(steps).to_string());
    json!({
        "sentence": now.to_string(),
        "objective": text(now.objective),
        "bound": text(now.bound),
        "html": present::course(history),
    })
}
