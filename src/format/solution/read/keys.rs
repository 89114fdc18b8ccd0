//! Finds the column and the row of a listing that a plan's header and cells name.

use rustc_hash::{FxHashMap, FxHashSet};

use super::spelling::{canonical, own_canonical, shown, unguarded};
use crate::format::solution::Entry;
use crate::problem::model::written::Conventions;
use crate::problem::model::{Cell, Expr, ListedRow, Listing, Problem};

/// The value of an expression without variables, which may be undefined.
pub(super) fn constant(expr: &Expr) -> Option<Option<i64>> {
    match expr {
        Expr::Const(value, _) => Some(Some(*value)),
        Expr::Var(_) => None,
        _ => expr.scope().is_empty().then(|| expr.evaluate(&[])),
    }
}

/// The text of a cell without variables.
pub(super) fn fixed_text(problem: &Problem, cell: &Cell) -> Option<String> {
    Some(constant(&cell.expr)?.map_or(String::new(), |value| shown(problem, value, cell.kind)))
}

/// Lists of texts, to look up as they are written, or else by what they mean.
pub(super) struct Index {
    exact: FxHashMap<Vec<String>, Vec<usize>>,
    /// `None` where lists that differ mean the same.
    loose: FxHashMap<Vec<String>, Option<Vec<String>>>,
}

impl Index {
    pub(super) fn new(keys: impl Iterator<Item = (usize, Vec<String>)>) -> Self {
        let mut exact = FxHashMap::<_, Vec<usize>>::default();
        keys.for_each(|(place, key)| exact.entry(key).or_default().push(place));
        let mut loose = FxHashMap::default();
        for key in exact.keys() {
            let entry = loose.entry(key.iter().map(|text| own_canonical(text)).collect());
            entry.and_modify(|known| *known = None).or_insert_with(|| Some(key.clone()));
        }
        Self { exact, loose }
    }

    /// The places that have this key.
    pub(super) fn find(&self, key: &[&str], conventions: Conventions) -> Result<&[usize], String> {
        let written = Vec::from_iter(key.iter().map(|text| unguarded(text).to_owned()));
        if let Some(places) = self.exact.get(&written) {
            return Ok(places);
        }
        let meant = key.iter().map(|text| canonical(text, conventions));
        let found = self.loose.get(&meant.collect::<Result<Vec<_>, _>>()?).and_then(Option::as_ref);
        Ok(found.map_or(&[], |key| &self.exact[key]))
    }
}

pub(super) fn headers(problem: &Problem, listing: &Listing) -> Vec<String> {
    listing.headers.iter().map(|cell| fixed_text(problem, cell).unwrap_or_default()).collect()
}

/// The rows that a listing may show, and the constant columns that tell them apart.
pub(super) struct Keys<'a> {
    pub(super) rows: Vec<&'a ListedRow>,
    pub(super) columns: Vec<usize>,
    /// Each row's text in those.
    pub(super) texts: Vec<Vec<String>>,
    /// Whether each row has a key of its own, or else a fixed place among those with the same.
    pub(super) suffice: bool,
}

impl<'a> Keys<'a> {
    /// It takes as few columns as will do, so that a row is still known after its other data have changed.
    pub(super) fn new(
        problem: &Problem,
        listing: &'a Listing,
        has: impl Fn(usize) -> bool,
    ) -> Self {
        let may_show = |row: &&ListedRow| constant(&row.present).is_none_or(|it| it == Some(1));
        let mut rows = Vec::from_iter(listing.rows.iter().filter(may_show));
        let is_steady = rows.iter().all(|row| {
            let exprs = row.order.iter().map(|cell| &cell.expr);
            exprs.chain([&row.present]).all(|expr| constant(expr).is_some())
        });
        if is_steady {
            rows.sort_by(|one, other| {
                let entry = |cell| Entry::of(cell, problem, &[]);
                let pairs = one.order.iter().zip(&other.order);
                let mut orders = pairs.map(|(one, other)| entry(one).compare(&entry(other)));
                orders.find(|order| order.is_ne()).unwrap_or(std::cmp::Ordering::Equal)
            });
        }
        let texts_of = |column: usize| {
            let texts = rows.iter().map(|row| fixed_text(problem, &row.cells[column]));
            Some((column, texts.collect::<Option<Vec<_>>>()?))
        };
        let width = if listing.is_grid { 1 } else { listing.headers.len() };
        let mut fixed = Vec::from_iter((0..width).filter(|&it| has(it)).filter_map(texts_of));
        let key = |fixed: &[(usize, Vec<String>)], row: usize| {
            Vec::from_iter(fixed.iter().map(|(_, texts)| texts[row].clone()))
        };
        let variety =
            |fixed: &[_]| FxHashSet::from_iter((0..rows.len()).map(|it| key(fixed, it))).len();
        let most = variety(&fixed);
        for place in (0..fixed.len()).rev() {
            let column = fixed.remove(place);
            if fixed.is_empty() || variety(&fixed) < most {
                fixed.insert(place, column);
            }
        }
        Self {
            columns: fixed.iter().map(|(column, _)| *column).collect(),
            texts: (0..rows.len()).map(|row| key(&fixed, row)).collect(),
            suffice: most == rows.len() || is_steady,
            rows,
        }
    }

    /// `WO-101, 10`, or the row's number if it has no key.
    pub(super) fn name(&self, row: usize) -> String {
        if self.columns.is_empty() { (row + 1).to_string() } else { self.texts[row].join(", ") }
    }
}
