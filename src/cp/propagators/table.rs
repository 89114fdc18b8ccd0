//! A large table, in the manner of Compact-Table (Demeulenaere and others 2016): a set of bits says which
//! rows are left, and a value stays while one of them has it.

use std::sync::Arc;

use super::{Context, Memory, Priority, Propagator, Trigger, terms};
use crate::base::Ticks;
use crate::check::{Hint, Rule, Term};
use crate::cp::literal::{Fact, View};
use crate::cp::store::{Past, Pruning};

/// The words of a set of rows that are not 0, each with its place.
type Rows = Vec<(u32, u64)>;

/// For each column, its values in rising order, with the rows that have them.
pub(in crate::cp) struct Index {
    rows: Arc<[i64]>,
    columns: Vec<Vec<(i64, Rows)>>,
}

impl Index {
    pub(in crate::cp) fn new(rows: Arc<[i64]>, arity: usize) -> Self {
        let column = |column: usize| {
            let mut cells: Vec<(i64, u32)> =
                rows.chunks(arity).map(|row| row[column]).zip(0..).collect();
            cells.sort_unstable();
            let word = |cells: &[(i64, u32)]| {
                (cells[0].1 / 64, cells.iter().map(|cell| 1 << (cell.1 % 64)).sum())
            };
            let value = |cells: &[(i64, u32)]| {
                (cells[0].0, cells.chunk_by(|a, b| a.1 / 64 == b.1 / 64).map(word).collect())
            };
            cells.chunk_by(|a, b| a.0 == b.0).map(value).collect()
        };
        Self { columns: (0..arity).map(column).collect(), rows }
    }
}

/// Each view has a literal for each value, and only values that are in its column.
#[derive(Clone)]
pub(in crate::cp) struct Table {
    scope: Box<[View]>,
    index: Arc<Index>,
    /// The first cells of the rows that are left, and of each column's values whose rows have been taken out.
    left: usize,
    removed: Box<[usize]>,
    /// For each value, the place among its words where it last had a row.
    residues: Vec<Vec<u32>>,
}

impl Table {
    pub(in crate::cp) fn new(scope: Vec<View>, index: Arc<Index>, memory: &mut Memory) -> Self {
        let left = memory.add_cells(vec![u64::MAX; (index.rows.len() / scope.len()).div_ceil(64)]);
        let removed = index
            .columns
            .iter()
            .map(|values| memory.add_cells(vec![0; values.len().div_ceil(64)]))
            .collect();
        let residues = index.columns.iter().map(|values| vec![0; values.len()]).collect();
        Self { scope: scope.into(), index, left, removed, residues }
    }

    /// The places of a column's values that have not been dealt with.
    fn pending(
        &self,
        column: usize,
        word: usize,
        context: &Context<'_>,
    ) -> impl Iterator<Item = usize> + use<> {
        let (bits, count) =
            (!context.cell(self.removed[column] + word), self.index.columns[column].len());
        ones(bits).map(move |bit| 64 * word + bit).take_while(move |&place| place < count)
    }

    /// Takes out the rows of the values that a column has lost, and says whether any was left.
    fn update(&self, column: usize, context: &mut Context<'_>) -> bool {
        let (values, mut has_changed) = (&self.index.columns[column], false);
        for word in 0..values.len().div_ceil(64) {
            let mut removed = 0;
            for place in self.pending(column, word, context) {
                context.charge(4);
                if context.contains(self.scope[column], values[place].0) {
                    continue;
                }
                removed |= 1 << (place % 64);
                context.charge(2 * values[place].1.len());
                for &(word, bits) in &values[place].1 {
                    let cell = self.left + word as usize;
                    if context.cell(cell) & bits != 0 {
                        context.set_cell(cell, context.cell(cell) & !bits);
                        has_changed = true;
                    }
                }
            }
            if removed != 0 {
                context.set_cell(
                    self.removed[column] + word,
                    context.cell(self.removed[column] + word) | removed,
                );
            }
        }
        has_changed
    }
}

fn ones(bits: u64) -> impl Iterator<Item = usize> {
    let rest = |&bits: &u64| Some(bits & (bits - 1)).filter(|&rest| rest != 0);
    std::iter::successors((bits != 0).then_some(bits), rest)
        .map(|bits| bits.trailing_zeros() as usize)
}

impl Propagator for Table {
    fn subscribe(&self, on: &mut dyn FnMut(Trigger, u32)) {
        (0..).zip(&self.scope).for_each(|(column, &view)| on(Trigger::Values(view), column));
    }

    fn priority(&self) -> Priority {
        Priority::Dear
    }

    fn propagate(&mut self, context: &mut Context<'_>) -> Pruning {
        let mut has_changed = context.tags.is_none();
        let mut last = usize::MAX;
        for column in context
            .woken(self.scope.len())
            .filter(|&column| std::mem::replace(&mut last, column) != column)
        {
            has_changed |= self.update(column, context);
        }
        for column in (0..self.scope.len()).filter(|_| has_changed) {
            for word in 0..self.index.columns[column].len().div_ceil(64) {
                for place in self.pending(column, word, context) {
                    let ((value, rows), residue) =
                        (&self.index.columns[column][place], &mut self.residues[column][place]);
                    let is_left = |&(word, bits): &(u32, u64)| {
                        context.cell(self.left + word as usize) & bits != 0
                    };
                    if is_left(&rows[*residue as usize]) {
                        context.charge(4);
                        continue;
                    }
                    match rows.iter().position(is_left) {
                        Some(found) => *residue = found as u32,
                        None => context.infer_lazily(
                            (!context.equal(self.scope[column], *value)).into(),
                            [column as i64, place as i64],
                        )?,
                    }
                    context.charge(rows.len());
                }
            }
        }
        Ok(())
    }

    /// Each row with the value has another value that was gone. One that is named already will do, and otherwise the earliest.
    fn explain(
        &mut self,
        [column, place]: Hint,
        _: Fact,
        past: Past<'_>,
        facts: &mut Vec<Fact>,
    ) -> Ticks {
        let (arity, mut named, mut ticks) = (self.scope.len(), rustc_hash::FxHashSet::default(), 0);
        let words = self.index.columns[column as usize][place as usize].1.iter();
        for row in
            words.flat_map(|&(word, bits)| ones(bits).map(move |bit| 64 * word as usize + bit))
        {
            let cells = self.scope.iter().zip(&self.index.rows[row * arity..][..arity]);
            let gone = cells.filter_map(|(&view, &value)| past.absence(view, value));
            ticks += 8 * arity as Ticks;
            if !gone.clone().any(|fact| named.contains(&fact)) {
                let earliest = gone.min_by_key(|&fact| past.store.position(fact));
                named.extend(earliest);
                facts.extend(earliest);
            }
        }
        ticks
    }

    fn rule(&self, term: &dyn Fn(View) -> Term) -> Rule {
        Rule::Table { scope: terms(&self.scope, term), rows: self.index.rows.clone() }
    }
}
