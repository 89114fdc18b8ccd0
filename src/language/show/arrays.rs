//! Lists, indexing and global rules.

use std::sync::Arc;

use super::{Level, Printer, join};
use crate::problem::model::{Comparison, Declaration, Element, Expr, Global, Kind, Set};

/// A table with more entries than this gets a name, if several rules use it.
const LONG: usize = 16;

impl Printer<'_> {
    /// The array that has exactly these items.
    fn array(&self, items: &[Expr]) -> Option<&Declaration> {
        let Expr::Var(first) = items.first()? else { return None };
        let declared = self.problem.declaration(*first);
        let is_whole = declared.variables().len() == items.len()
            && declared.variables().zip(items).all(|(var, item)| *item == Expr::Var(var));
        (is_whole && !declared.dimensions.is_empty()).then_some(declared)
    }

    fn items(&self, items: &[Expr]) -> String {
        join(items.iter().map(|item| self.show(item)))
    }

    fn list(&self, items: &[Expr]) -> String {
        match self.array(items) {
            Some(array) if array.dimensions.len() == 1 => self.identifier(&array.name),
            _ => format!("[{}]", self.items(items)),
        }
    }

    pub(super) fn call(&self, function: &str, items: &[Expr]) -> String {
        match self.array(items) {
            Some(array) => format!("{function}({})", self.identifier(&array.name)),
            None if items.len() < 2 => format!("{function}([{}])", self.items(items)),
            None => format!("{function}({})", self.items(items)),
        }
    }

    /// The place of a value in a set, from 1, as a list is indexed; out of range if it has none.
    fn place(&self, index: &Expr, set: &Set) -> Expr {
        let place =
            match (set, self.problem.kind(index)) {
                (Set::Range(1, _), Kind::Integer) => None,
                (Set::Range(low, _), Kind::Integer | Kind::Boolean) => {
                    Expr::sum([(1, index.clone()), (1, Expr::integer(1 - low))])
                }
                (_, kind) => Expr::sum((1..).zip(set.iter().map(|value| {
                    index.clone().compare(Comparison::Equal, Expr::Const(value, kind))
                }))),
            };
        place.unwrap_or_else(|| index.clone())
    }

    /// The text of a table, or a name for it if that saves writing it again.
    fn shared<T>(
        &self,
        table: &Arc<[T]>,
        shape: Vec<u64>,
        text: impl FnOnce() -> String,
    ) -> String {
        let Some(file) =
            self.file.as_ref().filter(|_| table.len() > LONG && Arc::strong_count(table) > 1)
        else {
            return text();
        };
        let key = (table.as_ptr().addr(), shape);
        if let Some(name) = file.shared.borrow().get(&key) {
            return name.clone();
        }
        let mut name = format!("table{}", file.lets.borrow().len() + 1);
        while file.taken.contains(&name) {
            name.push('_');
        }
        file.lets.borrow_mut().push(format!("let {name} = {}", text()));
        file.shared.borrow_mut().insert(key, name.clone());
        name
    }

    fn nested(&self, items: &[Expr], sizes: &[u64]) -> String {
        match sizes {
            [size, inner @ ..] if !inner.is_empty() && !items.is_empty() => {
                format!(
                    "[{}]",
                    join(
                        items
                            .chunks(items.len() / *size as usize)
                            .map(|row| self.nested(row, inner))
                    )
                )
            }
            _ => format!("[{}]", self.items(items)),
        }
    }

    /// A model takes an item of a Boolean list as false where the index is out of range, and an item of
    /// any other list as undefined. So unless it `is_condition`, the list is made one of numbers.
    pub(super) fn element(
        &self,
        Element { indices, items }: &Element,
        is_condition: bool,
    ) -> String {
        let looks_boolean = |mut item: &Expr| {
            while let Expr::Sum(terms, 0) = item
                && let [(1, only)] = &terms[..]
            {
                item = only;
            }
            self.problem.kind(item) == Kind::Boolean
        };
        if self.file.is_some()
            && !is_condition
            && !items.is_empty()
            && items.iter().all(looks_boolean)
        {
            let mut items = items.to_vec();
            items[0] = Expr::Times([Expr::integer(1), items[0].clone()].into());
            return self.element(&Element { indices: indices.clone(), items: items.into() }, false);
        }
        let has_indices = |array: &&Declaration| {
            array.dimensions.iter().map(|(set, _)| set).eq(indices.iter().map(|(_, set)| set))
        };
        if let Some(array) = self.array(items).filter(has_indices) {
            return format!(
                "{}[{}]",
                self.identifier(&array.name),
                join(indices.iter().map(|(index, _)| self.show(index)))
            );
        }
        let sizes: Vec<u64> = indices.iter().map(|(_, set)| set.len()).collect();
        let text = || self.nested(items, &sizes);
        let is_constant = items.iter().all(|item| matches!(item, Expr::Const(..)));
        let list = if is_constant { self.shared(items, sizes.clone(), text) } else { text() };
        let places = indices.iter().map(|(index, set)| {
            let is_valid = |place: i64| (1..=set.len() as i64).contains(&place);
            self.show(&self.deferred(&self.place(index, set), is_valid))
        });
        format!("{list}[{}]", join(places.take(if items.is_empty() { 1 } else { sizes.len() })))
    }

    /// Lists whose values are indices of each other, or of the one list. Each comes with its index set.
    fn mappings(&self, lists: &[(&[Expr], &Set)]) -> String {
        let named = lists.iter().map(|(items, set)| match self.array(items) {
            Some(array) if matches!(&array.dimensions[..], [(own, _)] if own == *set) => {
                Some(self.identifier(&array.name))
            }
            _ => None,
        });
        let renumbered = lists.iter().zip(lists.iter().rev()).map(|((items, _), (_, targets))| {
            format!("[{}]", join(items.iter().map(|item| self.show(&self.place(item, targets)))))
        });
        named.collect::<Option<Vec<_>>>().map_or_else(|| join(renumbered), join)
    }

    pub(super) fn global(&self, global: &Global) -> (String, Level) {
        let lists =
            |count: usize| join(global.arguments()[..count].iter().map(|items| self.list(items)));
        let text = match global {
            Global::AllDifferent(items) => self.call("all_different", items),
            Global::Increasing(items) => self.call("increasing", items),
            Global::Table { scope, rows } => {
                let kinds: Vec<Kind> = scope.iter().map(|item| self.problem.kind(item)).collect();
                let row = |row: &[i64]| {
                    format!(
                        "[{}]",
                        join(row.iter().zip(&kinds).map(|(&value, &kind)| self.value(value, kind)))
                    )
                };
                let text = || format!("[{}]", join(rows.chunks(scope.len()).map(row)));
                let rows = self.shared(
                    rows,
                    kinds
                        .iter()
                        .map(|&kind| {
                            u64::from(kind == Kind::Symbol) + 2 * u64::from(kind == Kind::Boolean)
                        })
                        .collect(),
                    text,
                );
                return (format!("[{}] in {rows}", self.items(scope)), Level::Compare);
            }
            Global::Circuit { next, nodes, may_skip } => {
                format!(
                    "{}circuit({})",
                    if *may_skip { "sub" } else { "" },
                    self.mappings(&[(next, nodes)])
                )
            }
            Global::Inverse([(f, from), (g, to)]) => {
                format!("inverse({})", self.mappings(&[(f, from), (g, to)]))
            }
            Global::NoOverlap { .. } => format!("no_overlap({})", lists(2)),
            Global::Cumulative { capacity, .. } => {
                format!("cumulative({}, {})", lists(3), self.show(capacity))
            }
            Global::LexLess(_) => format!("lex_less({})", lists(2)),
            Global::Regular { automaton, .. } => {
                let row =
                    |state| format!("[{}]", join(automaton.row(state).iter().map(u32::to_string)));
                let (moves, accepting) = (
                    join((1..=automaton.states()).map(row)),
                    join(automaton.accepting().map(|it| it.to_string())),
                );
                format!("regular({}, [{moves}], {}, {{{accepting}}})", lists(1), automaton.start())
            }
            Global::Cardinality { items, values, counts } => {
                let kind = items.first().map_or(Kind::Integer, |item| self.problem.kind(item));
                let values = join(values.iter().map(|&value| self.value(value, kind)));
                format!("cardinality({}, [{values}], {})", self.list(items), self.list(counts))
            }
        };
        (text, Level::Atom)
    }
}
