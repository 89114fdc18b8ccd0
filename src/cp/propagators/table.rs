//! Generalised arc consistency on a table, in the manner of Compact-Table.
//!
//! A bit set holds the rows that are still possible. A value that goes takes its rows with it, and a
//! value without a row goes. Each value lists only the words that it has rows in, so memory follows the table.

use std::sync::Arc;

use super::{Cost, Outcome, Propagator, Status};
use crate::base::Buckets;
use crate::cp::store::{Cell, Conflict, Store, change};
use crate::problem::model::{Ranges, VarId};

/// What every constraint on the same rows shares.
pub(in crate::cp) struct Index {
    rows: usize,
    columns: Vec<Column>,
}

struct Column {
    values: Vec<i64>,
    /// For each value, the words that have its rows, with their bits.
    rows: Buckets<(u32, u64)>,
}

impl Index {
    pub(in crate::cp) fn new(rows: &[i64], arity: usize) -> Self {
        let column = |column| {
            let mut cells: Vec<(i64, usize)> =
                rows.iter().copied().skip(column).step_by(arity).zip(0..).collect();
            cells.sort_unstable();
            let (mut values, mut words) = (Vec::new(), Vec::new());
            for word in cells.chunk_by(|one, other| one.0 == other.0 && one.1 / 64 == other.1 / 64)
            {
                values.extend((values.last() != Some(&word[0].0)).then_some(word[0].0));
                words.push((
                    values.len() - 1,
                    ((word[0].1 / 64) as u32, word.iter().map(|(_, row)| 1 << (row % 64)).sum()),
                ));
            }
            Column { rows: Buckets::new(values.len(), words.into_iter()), values }
        };
        Self { rows: rows.len() / arity, columns: (0..arity).map(column).collect() }
    }

    pub(in crate::cp) fn values(&self, column: usize) -> Ranges {
        self.columns[column].values.iter().copied().collect()
    }
}

/// Each variable's domain must lie within its column's values.
#[derive(Clone)]
pub(in crate::cp) struct Table {
    scope: Vec<VarId>,
    index: Arc<Index>,
    /// The first word of the possible rows.
    possible: Cell,
    /// The first of a cell for each column: how many of its values are still in the domain.
    counts: Cell,
    /// For each column, its values' numbers, those still in the domain first, each with its last support.
    live: Vec<Vec<(u32, u32)>>,
}

impl Table {
    pub(in crate::cp) fn new(scope: Vec<VarId>, index: Arc<Index>, store: &mut Store) -> Self {
        let words = (0..index.rows)
            .step_by(64)
            .map(|first| u64::MAX >> (first + 64).saturating_sub(index.rows));
        Self {
            possible: store.add_cells(words),
            counts: store.add_cells(index.columns.iter().map(|column| column.values.len() as u64)),
            live: index
                .columns
                .iter()
                .map(|column| (0..column.values.len() as u32).map(|value| (value, 0)).collect())
                .collect(),
            scope,
            index,
        }
    }
}

impl Propagator for Table {
    fn watches(&self) -> Vec<(VarId, u8)> {
        self.scope.iter().map(|&var| (var, change::ANY)).collect()
    }

    fn cost(&self) -> Cost {
        if self.index.rows > 256 { Cost::Dear } else { Cost::Cheap }
    }

    fn propagate(&mut self, store: &mut Store) -> Outcome {
        let word = |index: u32| Cell(self.possible.0 + index as usize);
        for is_filtering in [false, true] {
            for (place, (&var, column)) in self.scope.iter().zip(&self.index.columns).enumerate() {
                let (live, cell) = (&mut self.live[place], Cell(self.counts.0 + place));
                let mut count = store.cell(cell) as usize;
                if !is_filtering && count as u64 == store.size(var) {
                    continue;
                }
                for entry in (0..count).rev() {
                    let (number, support) = &mut live[entry];
                    let (value, rows) =
                        (column.values[*number as usize], &column.rows[*number as usize]);
                    if is_filtering {
                        let is_possible =
                            |&(index, bits): &(u32, u64)| store.cell(word(index)) & bits != 0;
                        if is_possible(&rows[*support as usize]) {
                            continue;
                        } else if let Some(found) = rows.iter().position(is_possible) {
                            *support = found as u32;
                            continue;
                        }
                        store.remove(var, value)?;
                    } else if store.contains(var, value) {
                        continue;
                    } else {
                        rows.iter().for_each(|&(index, bits)| {
                            store.set_cell(word(index), store.cell(word(index)) & !bits)
                        });
                    }
                    count -= 1;
                    live.swap(entry, count);
                }
                store.set_cell(cell, count as u64);
            }
        }
        if self.index.rows == 0 { Err(Conflict) } else { Ok(Status::Settled) }
    }
}
