//! Works out the constants of each statement, unrolls its repetitions, and adds it to the problem.

mod aggregate;
mod arithmetic;
mod cell;
mod closure;
mod collection;
mod defined;
mod evaluate;
mod function;
mod index;
mod lints;
mod listing;
mod logic;
mod lookalike;
mod measure;
mod member;
mod pairing;
mod repeat;
mod resolve;
mod routes;
mod show;
mod size;
mod statement;
mod stray;
mod table;
mod tasks;

use std::rc::Rc;

pub(super) use closure::Closure;

use super::data::Table;
use super::fault::Fault;
use super::syntax::{NameId, Names};
use super::value::Value;
use crate::base::{Budget, limits};
use crate::problem::model::{Expr, Kind, Problem, Quantity};

#[derive(Clone, Default)]
enum Binding {
    /// A symbol, if the problem has one of that name.
    #[default]
    Free,
    /// Its declaration failed, so its uses are not worth an error each.
    Spoilt,
    Bound(Value),
}

#[derive(Default)]
pub(super) struct Unroller {
    pub(super) problem: Problem,
    pub(super) names: Names,
    /// By the name's number. A repetition hides an entry, and puts it back.
    bindings: Vec<Binding>,
    /// Where each name was declared.
    lines: rustc_hash::FxHashMap<NameId, usize>,
    /// Faults that did not stop their statement from being checked further.
    pub(super) faults: Vec<Fault>,
    pub(super) warnings: Vec<Fault>,
    /// Symbols that only comparisons have mentioned.
    strays: rustc_hash::FxHashSet<i64>,
    /// Symbols that have had their warning.
    warned: rustc_hash::FxHashSet<i64>,
    groups: lookalike::Groups,
    /// Lists of numbers, other than 1, 2, 3, …, that arrays are indexed by.
    id_lists: rustc_hash::FxHashSet<NameId>,
    /// The conditions on which the nodes that are being evaluated are defined.
    needed: Vec<Expr>,
    /// The filters of the repetitions under way that depend on variables.
    filters: Vec<Expr>,
    tables: Vec<Rc<Table>>,
    last_cell: Option<table::LastCell>,
    choices: Vec<table::Choice>,
    /// Whole columns, by their table's name.
    columns: rustc_hash::FxHashMap<(String, usize), Value>,
    /// Whether two tables share a key.
    overlaps: rustc_hash::FxHashMap<(String, String), bool>,
    /// Ranges that stop short of their written end, by their last member.
    cut_ranges: rustc_hash::FxHashMap<Quantity, Quantity>,
    /// Which text the nodes are of: the model's is 0, and an included file or a setting has another.
    pub(super) text: usize,
    /// The levels of the functions that are being called.
    calls: usize,
    /// The weight of each wish, until the first goal's unit is known.
    weights: Vec<Quantity>,
    /// The kind in which the last comparison was made.
    compared_as: Option<Kind>,
    budget: Budget,
    /// The steps at which the budget is next looked at.
    next_check: u64,
    steps: u64,
    parts: u64,
}

impl Unroller {
    /// Starts from a problem, with its variables in scope.
    pub(super) fn over(problem: Problem, budget: &Budget) -> Self {
        let mut unroller = Self::default();
        for declaration in problem.declarations() {
            let id = unroller.names.intern(&declaration.name);
            unroller.make_room();
            unroller.bindings[id] = Binding::Bound(Value::declared(declaration));
        }
        Self { problem, budget: budget.clone(), ..unroller }
    }

    /// Gives a binding to each name that the parser has met since the last call.
    fn make_room(&mut self) {
        self.bindings.resize(self.names.len(), Binding::Free);
    }

    /// Warns once of a place, however often it is repeated.
    fn warn(&mut self, warning: Fault) {
        let is_new = self.warnings.iter().all(|known| known.span() != warning.span());
        if is_new && self.warnings.len() < limits::REPORTED_ERRORS {
            self.warnings.push(warning);
        }
    }

    /// The names, for the parser to add to, and a test of whether one is declared.
    pub(super) fn scope(&mut self) -> (&mut Names, impl Fn(NameId) -> bool) {
        let bindings = &self.bindings;
        (&mut self.names, |id| !matches!(bindings.get(id), None | Some(Binding::Free)))
    }

    /// Silences the uses of a name, unless it has a meaning.
    pub(super) fn spoil(&mut self, id: NameId) {
        self.make_room();
        if matches!(self.bindings[id], Binding::Free) && self.builtin(id).is_none() {
            self.bindings[id] = Binding::Spoilt;
        }
    }
}
