//! Draws tables, as far as a page has room for them.

use super::markup::{escape, omitted, put};
use super::roster;
use crate::base::limits;
use crate::format::solution::{Entry, Table};

/// A table of so few characters across is set in columns, side by side, once it has so many rows.
const NARROW: usize = 44;
const LONG: usize = 16;

/// The cells that a page may still take.
pub(super) struct Room(usize);

impl Room {
    pub(super) fn new() -> Self {
        Self(limits::REPORTED_CELLS)
    }

    /// A grid of few values in colours, and any other table plainly. Says too which of the two it is.
    pub(super) fn draw(&mut self, table: &Table) -> (String, bool) {
        let columns = table.headers.len().min(limits::REPORTED_COLUMNS);
        // Half is kept for the tables that follow.
        let rows = table.rows.len().min(limits::REPORTED_ROWS).min(self.0 / 2 / columns.max(1));
        self.0 -= rows * columns;
        let coloured = roster::draw(table, (rows, columns));
        let is_roster = coloured.is_some();
        let mut out = coloured.unwrap_or_else(|| plain(table, rows, columns));
        omitted(table.rows.len() - rows, "row", &mut out);
        omitted(table.headers.len() - columns, "column", &mut out);
        (out, is_roster)
    }
}

fn plain(table: &Table, rows: usize, columns: usize) -> String {
    let (rows, headers) = (&table.rows[..rows], &table.headers[..columns]);
    let is_figure = |column| table.has_figures(column) && !(table.is_grid && column == 0);
    let class = |column| if is_figure(column) { " class=\"number\"" } else { "" };
    let classes = Vec::from_iter((0..columns).map(class));
    let length = |column: usize| {
        let entries = rows.iter().map(|row| &row[column]).chain([&headers[column]]);
        entries.map(|entry| entry.to_string().chars().count() + 3).max().unwrap_or(0)
    };
    let across: usize = (0..columns).map(length).sum();
    let mut out = match rows.len() >= LONG && across <= 3 * NARROW / 2 {
        true => format!("<div class=\"{}\">", if across <= NARROW { "thirds" } else { "halves" }),
        false => "<div class=\"scroll\">".into(),
    };
    out += "<table class=\"plain\">\n<thead><tr>";
    for (header, class) in headers.iter().zip(&classes) {
        put!(out, "<th scope=\"col\"{class}>{}</th>", escape(header));
    }
    out += "</tr></thead>\n<tbody>\n";
    // A line sets off each run of rows that start alike, such as the stops of one van.
    let first = |row: &'_ Vec<Entry>| row.first().cloned();
    let runs = Vec::from_iter(rows.chunk_by(|one, other| first(one) == first(other)));
    for run in &runs {
        for (place, row) in run.iter().enumerate() {
            out += if place == 0 && 2 * runs.len() <= rows.len() {
                "<tr class=\"first\">"
            } else {
                "<tr>"
            };
            for (entry, class) in row.iter().zip(&classes) {
                put!(out, "<td{class}>{}</td>", escape(entry));
            }
            out += "</tr>\n";
        }
    }
    out += "</tbody></table></div>\n";
    if table.rows.is_empty() {
        out += "<p class=\"note\">It has no rows.</p>\n";
    }
    out
}
