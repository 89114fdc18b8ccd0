//! All-different by Régin's matching: a value stays if some matching of variables to values uses it.
//!
//! Given one matching, a variable can take another value if the chain of variables that this displaces
//! ends at a free value, or comes back to the first. Domains are rows of bits, so each step is a word.

use std::sync::Arc;

use super::{Cost, Outcome, Propagator, Status};
use crate::cp::domain::ones;
use crate::cp::store::{Conflict, Store, change};
use crate::problem::model::{Ranges, VarId};

const NONE: usize = usize::MAX;
/// The most words in all the rows together.
const MOST_WORDS: u64 = 1 << 18;

/// The values of fixed variables must be removed from the others by something else.
#[derive(Clone)]
pub(in crate::cp) struct Matching {
    items: Arc<[(VarId, i64)]>,
    /// The first value of each word of a row.
    windows: Vec<i64>,
    /// Each item's place in a row. It is kept between runs, so that little has to be mended.
    matched: Vec<usize>,
    owners: Vec<usize>,
    rows: Vec<u64>,
    open: Vec<usize>,
    reached_from: Vec<usize>,
    scratch: Vec<u64>,
}

fn places(row: impl Iterator<Item = u64>) -> impl Iterator<Item = usize> {
    row.enumerate().flat_map(|(word, bits)| ones(bits).map(move |bit| 64 * word + bit))
}

fn meet(one: &[u64], other: &[u64]) -> bool {
    one.iter().zip(other).any(|(one, other)| one & other != 0)
}

impl Matching {
    /// `None` if the domains are too wide.
    pub(in crate::cp) fn new(items: &[(VarId, i64)], store: &Store) -> Option<Self> {
        let values: Ranges = items
            .iter()
            .flat_map(|&(var, offset)| store.ranges(var).shifted(offset).runs().to_vec())
            .collect();
        let starts = std::iter::successors(values.bounds().map(|(low, _)| low), |from| {
            values.at_least(from + 64)
        });
        let most = (MOST_WORDS / items.len() as u64).min(items.len() as u64 + 4) as usize;
        let windows: Vec<i64> = starts.take(most + 1).collect();
        (windows.len() <= most).then(|| Self {
            items: items.into(),
            matched: vec![NONE; items.len()],
            owners: vec![NONE; 64 * windows.len()],
            rows: vec![0; items.len() * windows.len()],
            open: Vec::new(),
            reached_from: vec![NONE; 64 * windows.len()],
            scratch: vec![0; windows.len()],
            windows,
        })
    }

    fn row(&self, item: usize) -> &[u64] {
        &self.rows[item * self.windows.len()..][..self.windows.len()]
    }

    /// Matches one more item, along a shortest augmenting path.
    fn augment(&mut self, start: usize) -> Result<(), Conflict> {
        let (width, mut queue) = (self.windows.len(), vec![start]);
        self.scratch.fill(0);
        for next in 0.. {
            let item = *queue.get(next).ok_or(Conflict)?;
            let new = self.rows[item * width..]
                .iter()
                .zip(&mut self.scratch)
                .map(|(row, seen)| row & !std::mem::replace(seen, *seen | row));
            for mut place in places(new) {
                self.reached_from[place] = item;
                if self.owners[place] != NONE {
                    queue.push(self.owners[place]);
                    continue;
                }
                while place != NONE {
                    self.owners[place] = self.reached_from[place];
                    place = std::mem::replace(&mut self.matched[self.reached_from[place]], place);
                }
                return Ok(());
            }
        }
        Ok(())
    }

    /// Moves to the end of `open[..count]` the items that lead to the values in `reach`, which grows
    /// by theirs, and confines them to it. It gives the number of the others.
    fn split_off(
        &mut self,
        mut count: usize,
        reach: &mut [u64],
        store: &mut Store,
    ) -> Result<usize, Conflict> {
        let end = count;
        loop {
            let before = count;
            for entry in (0..count).rev() {
                let item = self.open[entry];
                if meet(self.row(item), reach) {
                    reach[self.matched[item] / 64] |= 1 << (self.matched[item] % 64);
                    count -= 1;
                    self.open.swap(entry, count);
                }
            }
            if count == before || count == 0 {
                break;
            }
        }
        // The others have no value in the reach, so they need all of their own.
        for &item in self.open[count..end].iter().filter(|_| count > 0) {
            let (var, offset) = self.items[item];
            for ((from, row), reach) in self.windows.iter().zip(self.row(item)).zip(&*reach) {
                store.remove_window(var, from - offset, row & !reach)?;
            }
        }
        Ok(count)
    }

    /// Splits off the items that can reach a free value, and then the components of the rest.
    fn prune(&mut self, reach: &mut [u64], store: &mut Store) -> Outcome {
        reach.fill(u64::MAX);
        self.open
            .iter()
            .for_each(|&item| reach[self.matched[item] / 64] &= !(1 << (self.matched[item] % 64)));
        let mut count = self.split_off(self.open.len(), reach, store)?;
        let mut is_settled = true;
        while count > 1 {
            // All that leads to one item is split off. If that is more than a component, the next run goes on.
            let start = self.matched[self.open[0]];
            reach.fill(0);
            reach[start / 64] = 1 << (start % 64);
            let end = count;
            count = self.split_off(end, reach, store)?;
            is_settled &= self.split_forward(count..end, start, reach, store)?;
        }
        Ok(if is_settled { Status::Settled } else { Status::Unsettled })
    }

    /// Among items that all lead to `start`, keeps those that it does not lead to from the values of
    /// those that it does. It says whether they were one component.
    fn split_forward(
        &mut self,
        entries: std::ops::Range<usize>,
        start: usize,
        within: &mut [u64],
        store: &mut Store,
    ) -> Result<bool, Conflict> {
        let mut reached = 1;
        self.reached_from[0] = self.owners[start];
        within[start / 64] &= !(1 << (start % 64));
        for next in 0.. {
            if next == reached {
                break;
            }
            let row = &self.rows[self.reached_from[next] * within.len()..];
            for place in places(
                row.iter()
                    .zip(&mut *within)
                    .map(|(row, left)| row & std::mem::replace(left, *left & !row)),
            ) {
                self.reached_from[reached] = self.owners[place];
                reached += 1;
            }
        }
        // What is left in `within` belongs to the items that were not reached.
        for &item in self.open[entries.clone()]
            .iter()
            .filter(|&&item| within[self.matched[item] / 64] >> (self.matched[item] % 64) & 1 == 1)
        {
            let (var, offset) = self.items[item];
            self.windows
                .iter()
                .zip(&*within)
                .try_for_each(|(from, left)| store.remove_window(var, from - offset, !left))?;
        }
        Ok(reached == entries.len())
    }
}

impl Propagator for Matching {
    fn watches(&self) -> Vec<(VarId, u8)> {
        self.items.iter().map(|&(var, _)| (var, change::ANY)).collect()
    }

    fn cost(&self) -> Cost {
        Cost::Optional
    }

    fn propagate(&mut self, store: &mut Store) -> Outcome {
        let width = self.windows.len();
        self.open.clear();
        for (item, &(var, offset)) in self.items.iter().enumerate() {
            let (row, place) = (&mut self.rows[item * width..][..width], self.matched[item]);
            if !store.is_fixed(var) {
                self.open.push(item);
                row.iter_mut()
                    .zip(&self.windows)
                    .for_each(|(bits, from)| *bits = store.window(var, from - offset));
            }
            if place != NONE && (store.is_fixed(var) || row[place / 64] >> (place % 64) & 1 == 0) {
                (self.owners[place], self.matched[item]) = (NONE, NONE);
            }
        }
        for entry in 0..self.open.len() {
            if self.matched[self.open[entry]] == NONE {
                self.augment(self.open[entry])?;
            }
        }
        let mut scratch = std::mem::take(&mut self.scratch);
        let outcome = self.prune(&mut scratch, store);
        self.scratch = scratch;
        outcome
    }
}
