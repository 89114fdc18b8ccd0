//! How a model wants its answers shown. Nothing here has a say in what is a solution.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Expr, Kind, Set, Unit};

#[derive(Clone, Debug, Default)]
pub(crate) struct Presentation {
    /// One for each `show`.
    pub(crate) listings: Vec<Listing>,
    /// One for each `routes` rule.
    pub(crate) fleets: Vec<Fleet>,
    /// By its line and text, the steps in which a written rule compares, unless they are plain integers;
    /// `None` if its repetitions differ.
    pub(crate) units: FxHashMap<(usize, Arc<str>), Option<Unit>>,
}

/// A named table of derived values.
#[derive(Clone, Debug)]
pub(crate) struct Listing {
    pub(crate) name: String,
    /// Constants: mostly text, but a grid may have dates or numbers.
    pub(crate) headers: Vec<Cell>,
    pub(crate) rows: Vec<ListedRow>,
    /// Whether it is an array of two dimensions. The first column then holds the first index.
    pub(crate) is_grid: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct ListedRow {
    /// The condition on which it is shown.
    pub(crate) present: Expr,
    /// What the rows are sorted by; symbols go by their text, and ties keep their order.
    pub(crate) order: Vec<Cell>,
    /// One for each header.
    pub(crate) cells: Vec<Cell>,
}

/// It is blank where its value is undefined. The cells of a column may differ in kind.
#[derive(Clone, Debug)]
pub(crate) struct Cell {
    pub(crate) expr: Expr,
    pub(crate) kind: Kind,
}

/// Each vehicle's route leads from its own node through its stops and back.
#[derive(Clone, Debug)]
pub(crate) struct Fleet {
    /// The stops and the vehicles.
    pub(crate) nodes: (Set, Kind),
    /// The node after each. One that follows itself is not visited, or stays at home.
    pub(crate) next: Vec<Expr>,
    pub(crate) vehicles: Set,
}
