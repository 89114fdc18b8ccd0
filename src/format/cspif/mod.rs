//! CSPIF, the XML format of the CISpace applets.

mod parts;
mod read;
#[cfg(test)]
mod tests;
mod types;
mod write;

pub(super) use read::read;
pub(crate) use write::write;

use crate::problem::model::{Expr, Global, Kind, Problem, VarId};

/// A value as the file spells it. One with a unit is its number of steps.
fn spelling(problem: &Problem, value: i64, kind: Kind) -> String {
    match kind {
        Kind::Symbol => problem.symbol(value).into(),
        _ => problem.show_value(value, kind.plain()),
    }
}

/// The number of rows in a table over these variables.
pub(crate) fn table_size(problem: &Problem, scope: &[VarId]) -> u64 {
    scope.iter().fold(1, |size, &var| size.saturating_mul(problem.domain(var).len()))
}

/// Visits each row of a table, as places in the domains with the last running fastest, for as long as
/// `visit` gives true. Returns whether it always did.
fn all_rows(problem: &Problem, scope: &[VarId], mut visit: impl FnMut(&[u64]) -> bool) -> bool {
    let sizes: Vec<u64> = scope.iter().map(|&var| problem.domain(var).len()).collect();
    let mut places = vec![0; scope.len()];
    (0..table_size(problem, scope)).all(|_| {
        let goes_on = visit(&places);
        for (place, &size) in places.iter_mut().zip(&sizes).rev() {
            *place = (*place + 1) % size;
            if *place > 0 {
                break;
            }
        }
        goes_on
    })
}

/// Whether each row holds, given as `values` for all the variables.
pub(crate) fn truth_table(
    problem: &Problem,
    scope: &[VarId],
    values: &mut [i64],
    holds: impl Fn(&[i64]) -> bool,
) -> Vec<bool> {
    let mut cells = Vec::new();
    all_rows(problem, scope, |places| {
        scope.iter().zip(places).for_each(|(&var, &at)| values[var] = problem.domain(var).nth(at));
        cells.push(holds(values));
        true
    });
    cells
}

/// The table of the rows that `holds` picks.
fn table(problem: &Problem, scope: &[VarId], mut holds: impl FnMut(&[u64]) -> bool) -> Expr {
    let mut rows = Vec::new();
    all_rows(problem, scope, |places| {
        if holds(places) {
            rows.extend(scope.iter().zip(places).map(|(&var, &at)| problem.domain(var).nth(at)));
        }
        true
    });
    let scope = scope.iter().map(|&var| Expr::Var(var)).collect();
    Global::Table { scope, rows: rows.into() }.into()
}

/// How a `Custom` constraint without a name is described.
fn table_text(problem: &Problem, scope: &[VarId]) -> String {
    format!("table({})", scope.iter().map(|&var| problem.name(var)).collect::<Vec<_>>().join(", "))
}
