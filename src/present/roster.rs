//! Draws a grid of few values as a roster, with a colour for each value.

use rustc_hash::{FxHashMap, FxHashSet};

use super::axis::calendar;
use super::markup::{COLOURS, escape, omitted, put, width};
use crate::format::solution::{Entry, Table};
use crate::problem::model::{Quantity, Sort};

/// Values that say that nothing happens, and so get no colour.
const IDLE: [&str; 11] =
    ["", "-", "0", "false", "no", "none", "off", "free", "rest", "idle", "empty"];
/// A roster with more columns is cut into blocks of four weeks, which fit on a page.
const WIDEST: usize = 31;
const BLOCK: usize = 28;
/// The width that a block's cells share.
const WIDTH: f64 = 1040.0;
/// Up to so many values are counted at the end of each row.
const COUNTED: usize = 4;
/// Up to so many are in the legend.
const LISTED: usize = 60;

struct Value<'a> {
    entry: &'a Entry,
    class: String,
    /// What a cell says.
    label: String,
    is_idle: bool,
}

struct Roster<'a> {
    table: &'a Table,
    rows: &'a [Vec<Entry>],
    values: Vec<Value<'a>>,
    places: FxHashMap<&'a Entry, usize>,
    /// Each column's date, if they all have one.
    dates: Option<Vec<Quantity>>,
}

/// Draws so many of its rows and columns, unless it is no grid, or one of many different numbers.
pub(super) fn draw(table: &Table, (rows, columns): (usize, usize)) -> Option<String> {
    let rows = table.rows.get(..rows).filter(|_| table.is_grid && columns > 1)?;
    let mut entries =
        Vec::from_iter(FxHashSet::from_iter(rows.iter().flat_map(|it| &it[1..columns])));
    let has_amounts = entries.iter().any(|entry| entry.amount().is_some());
    if entries.is_empty()
        || has_amounts && entries.len() > COLOURS.min(rows.len() * (columns - 1) / 2)
    {
        return None;
    }
    entries.sort_by(|one, other| one.compare(other));
    let size = if columns - 1 > WIDEST { BLOCK } else { columns - 1 };
    let date = |header: &Entry| header.amount().filter(|it| it.unit.sort == Sort::Date);
    let roster = Roster {
        table,
        rows,
        values: values(&entries, WIDTH / size as f64),
        places: entries.iter().copied().zip(0..).collect(),
        dates: table.headers[1..columns].iter().map(date).collect(),
    };
    let mut out = String::new();
    roster.legend(&mut out);
    for first in (1..columns).step_by(size) {
        let has_totals = !has_amounts && first + size >= table.headers.len();
        roster.block(first..columns.min(first + size), has_totals, &mut out);
    }
    Some(out)
}

/// Names that are too wide for a cell are cut as short as still tells them apart.
fn values<'a>(entries: &[&'a Entry], room: f64) -> Vec<Value<'a>> {
    let name = |entry: &&Entry| match entry {
        Entry::Boolean(truth) => if *truth { "✓" } else { "" }.into(),
        _ => entry.to_string(),
    };
    let names = Vec::from_iter(entries.iter().map(name));
    let cut =
        |length| Vec::from_iter(names.iter().map(|it| String::from_iter(it.chars().take(length))));
    let is_wide = names.iter().any(|name| width(name) > room)
        && entries.iter().all(|entry| entry.amount().is_none());
    let short = (1..=4).map(cut).find(|cut| FxHashSet::from_iter(cut).len() == names.len());
    let mut colours = (0..COLOURS).cycle();
    let value = |(&entry, label): (&&'a Entry, String)| {
        let is_idle = IDLE.contains(&&*entry.to_string().to_lowercase());
        let colour = if is_idle { None } else { colours.next() };
        Value { entry, class: colour.map_or("idle".into(), |it| format!("c{it}")), label, is_idle }
    };
    entries.iter().zip(short.filter(|_| is_wide).unwrap_or(names.clone())).map(value).collect()
}

impl Roster<'_> {
    fn legend(&self, out: &mut String) {
        let is_plain = |value: &Value| value.label == value.entry.to_string();
        if self.values.iter().all(is_plain) {
            return;
        }
        *out += "<ul class=\"legend\">";
        for Value { entry, class, label, .. } in self.values.iter().take(LISTED) {
            put!(out, "<li><span class=\"{class}\">{}</span>{}</li>", escape(label), escape(entry));
        }
        *out += "</ul>\n";
        omitted(self.values.len().saturating_sub(LISTED), "value", out);
    }

    fn block(&self, columns: std::ops::Range<usize>, has_totals: bool, out: &mut String) {
        let counted = self.values.iter().filter(|value| !value.is_idle);
        let counted = Vec::from_iter(counted.filter(|_| has_totals));
        let counted = if counted.len() <= COUNTED { &counted[..] } else { &[] };
        *out += "<div class=\"scroll\"><table class=\"roster\">\n<thead>";
        self.headers(columns.clone(), out);
        for value in counted {
            put!(out, "<th class=\"total\" scope=\"col\">{}</th>", escape(&value.label));
        }
        *out += "</tr></thead>\n<tbody>\n";
        for row in self.rows {
            put!(out, "<tr><th scope=\"row\">{}</th>", escape(&row[0]));
            for entry in &row[columns.clone()] {
                let Value { class, label, .. } = &self.values[self.places[entry]];
                put!(out, "<td class=\"{class}\">{}</td>", escape(label));
            }
            for value in counted {
                let count = row[1..].iter().filter(|&entry| entry == value.entry).count();
                put!(out, "<td class=\"total\">{count}</td>");
            }
            *out += "</tr>\n";
        }
        *out += "</tbody></table></div>\n";
    }

    /// Dates become a row of months over a row of days. The last row is left open.
    fn headers(&self, columns: std::ops::Range<usize>, out: &mut String) {
        let corner = format!("<tr><th class=\"corner\">{}</th>", escape(&self.table.headers[0]));
        let Some(dates) = self.dates.as_ref().map(|it| &it[columns.start - 1..columns.end - 1])
        else {
            *out += &corner;
            for header in &self.table.headers[columns] {
                put!(out, "<th scope=\"col\">{}</th>", escape(header));
            }
            return;
        };
        *out += "<tr><td></td>";
        for month in dates.chunk_by(|one, other| calendar(*one, "%Y%m") == calendar(*other, "%Y%m"))
        {
            let name = calendar(month[0], if month.len() < 4 { "%b" } else { "%B %Y" });
            put!(out, "<th class=\"month\" colspan=\"{}\">{name}</th>", month.len());
        }
        put!(out, "</tr>\n{corner}");
        for &date in dates {
            let (weekday, day) = (calendar(date, "%a"), calendar(date, "%-d"));
            let class = if weekday.starts_with('S') { " class=\"weekend\"" } else { "" };
            put!(
                out,
                "<th scope=\"col\"{class} title=\"{date}\"><small>{weekday}</small>{day}</th>"
            );
        }
    }
}
