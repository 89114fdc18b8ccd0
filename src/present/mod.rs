//! An outcome for people: a solution as tables, its workbook, and its report.

mod axis;
mod columns;
mod curve;
mod gantt;
mod listing;
mod markup;
mod page;
mod roster;
mod routes;
mod schedule;
mod summary;
mod timeline;

pub(crate) use page::{Report, STYLE, course};
pub(crate) use summary::Summary;

use crate::base::Result;
use crate::format::solution::{Selection, Table, workbook};
use crate::problem::Csp;
use crate::problem::model::Declaration;
use crate::solve::Verified;

impl Verified {
    /// The wanted ones of the tables that its model shows.
    pub(crate) fn shown(&self, selection: &Selection) -> Vec<Table> {
        self.values().map_or(Vec::new(), |(problem, values)| selection.shown(problem, values))
    }

    /// The same, or else its variables as tables.
    pub(crate) fn tables(&self, selection: &Selection) -> Vec<Table> {
        match (self.shown(selection), self.values()) {
            (shown, _) if !shown.is_empty() => shown,
            (_, Some((problem, values))) => Table::of_variables(problem, values),
            (_, None) => self.assignment().map(Table::of_assignment).into_iter().collect(),
        }
    }
}

/// Refuses a problem whose solution might not fit in a workbook, before a search is spent on it.
pub(crate) fn check_workbook(csp: &Csp, selection: &Selection) -> Result<()> {
    let Some(problem) = csp.problem() else {
        return workbook::check([(csp.variables() as u64, 2)]);
    };
    let listings = selection.listings(problem);
    if !listings.is_empty() {
        let sizes = listings.iter().map(|it| (it.rows.len() as u64, it.headers.len() as u64));
        return workbook::check(sizes);
    }
    let grid = |array: &Declaration| match &array.dimensions[..] {
        [(rows, _), (columns, _)] if !array.variables().is_empty() => {
            Some((rows.len(), columns.len() + 1))
        }
        _ => None,
    };
    let grids = Vec::from_iter(problem.declarations().iter().filter_map(grid));
    let in_grids: u64 = grids.iter().map(|(rows, columns)| rows * (columns - 1)).sum();
    workbook::check(grids.into_iter().chain([(problem.variables() as u64 - in_grids, 2)]))
}

/// An `.xlsx` file with a sheet for each table, and then the summary.
pub(crate) fn workbook(mut tables: Vec<Table>, summary: &Summary) -> Result<Vec<u8>> {
    tables.extend(summary.tables());
    workbook::write(&tables)
}
