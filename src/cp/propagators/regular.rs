//! A word that an automaton accepts, by Pesant's layered graph: a layer of edges for each letter.
//!
//! An edge stays while its letter can be one of its symbols, and both its ends are on a path from the
//! start to an accepting state. Only layers next to a change are looked at again.

use super::{Cost, Outcome, Propagator, Status};
use crate::cp::store::{Cell, Conflict, Store, change};
use crate::problem::model::{Automaton, VarId};

/// All the symbols that lead from one state to another, as bits from symbol 1.
#[derive(Clone, Copy)]
struct Edge {
    from: u32,
    to: u32,
    symbols: u64,
}

#[derive(Clone)]
struct Layer {
    letter: VarId,
    /// Those that are left come first. The states before and after a layer are numbered afresh.
    edges: Vec<Edge>,
    /// The number of edges left, and then the letter's size when they were last filtered.
    memory: Cell,
    /// The first word of the states that are left before the layer, and after it.
    states: [Cell; 2],
    words: [usize; 2],
    is_stale: bool,
}

#[derive(Clone)]
pub(in crate::cp) struct Regular {
    layers: Vec<Layer>,
    has_repeats: bool,
    reached: [Vec<u64>; 2],
}

impl Regular {
    /// There must be a letter, at most 64 symbols, and no other value in a letter's domain.
    pub(in crate::cp) fn new(word: &[VarId], automaton: &Automaton, store: &mut Store) -> Self {
        let moves = |state: usize| {
            let mut moves: Vec<(u32, u64)> =
                automaton.row(state).iter().zip(0..).map(|(&to, bit)| (to, 1 << bit)).collect();
            moves.retain(|&(to, _)| to > 0);
            moves.sort_unstable();
            moves.dedup_by(|next, kept| {
                kept.1 |= if next.0 == kept.0 { next.1 } else { 0 };
                next.0 == kept.0
            });
            moves
        };
        let moves: Vec<_> = (0..=automaton.states()).map(moves).collect();
        let all = |count: usize, store: &mut Store| {
            store.add_cells(
                (0..count).step_by(64).map(|first| u64::MAX >> (first + 64).saturating_sub(count)),
            )
        };
        let (mut current, mut before) = (vec![automaton.start()], all(1, store));
        let (mut layers, mut numbers) = (Vec::new(), vec![u32::MAX; moves.len()]);
        for (place, &letter) in word.iter().enumerate() {
            let (values, mut next, mut edges) = (store.window(letter, 1), Vec::new(), Vec::new());
            for (from, &state) in (0..).zip(&current) {
                for &(to, symbols) in
                    moves[state].iter().filter(|(_, symbols)| symbols & values != 0)
                {
                    let to = to as usize;
                    if place + 1 == word.len() && !automaton.accepts(to) {
                        continue;
                    } else if numbers[to] == u32::MAX {
                        numbers[to] = next.len() as u32;
                        next.push(to);
                    }
                    edges.push(Edge { from, to: numbers[to], symbols });
                }
            }
            next.iter().for_each(|&state| numbers[state] = u32::MAX);
            let (memory, after) =
                (store.add_cells([edges.len() as u64, 0]), all(next.len(), store));
            let words = [current.len().div_ceil(64), next.len().div_ceil(64)];
            layers.push(Layer {
                letter,
                edges,
                memory,
                states: [before, after],
                words,
                is_stale: false,
            });
            (current, before) = (next, after);
        }
        let distinct: rustc_hash::FxHashSet<_> = word.iter().collect();
        Self { layers, has_repeats: distinct.len() < word.len(), reached: Default::default() }
    }

    /// Drops a layer's dead edges, and says whether that cost any state before it, and after it.
    fn filter(&mut self, place: usize, store: &mut Store) -> Result<[bool; 2], Conflict> {
        let layer = &mut self.layers[place];
        let (values, mut count) =
            (store.window(layer.letter, 1), store.cell(layer.memory) as usize);
        for (reached, words) in self.reached.iter_mut().zip(layer.words) {
            reached.clear();
            reached.resize(words, 0);
        }
        let mut supported = 0;
        for entry in (0..count).rev() {
            let Edge { from, to, symbols } = layer.edges[entry];
            let is_left = |side: usize, state: u32| {
                store.cell(Cell(layer.states[side].0 + state as usize / 64)) >> (state % 64) & 1
                    == 1
            };
            if (symbols & values != 0) & is_left(0, from) & is_left(1, to) {
                self.reached[0][from as usize / 64] |= 1 << (from % 64);
                self.reached[1][to as usize / 64] |= 1 << (to % 64);
                supported |= symbols;
            } else {
                count -= 1;
                layer.edges.swap(entry, count);
            }
        }
        store.remove_window(layer.letter, 1, !supported)?;
        store.set_cell(layer.memory, count as u64);
        store.set_cell(Cell(layer.memory.0 + 1), (values & supported).count_ones().into());
        let mut has_shrunk = [false; 2];
        for (side, has_shrunk) in has_shrunk.iter_mut().enumerate() {
            for (cell, &bits) in (layer.states[side].0..).map(Cell).zip(&self.reached[side]) {
                *has_shrunk |= store.cell(cell) != bits;
                store.set_cell(cell, bits);
            }
        }
        Ok(has_shrunk)
    }
}

impl Propagator for Regular {
    fn watches(&self) -> Vec<(VarId, u8)> {
        self.layers.iter().map(|layer| (layer.letter, change::ANY)).collect()
    }

    fn cost(&self) -> Cost {
        Cost::Dear
    }

    fn propagate(&mut self, store: &mut Store) -> Outcome {
        let (mut is_stale, mut open) = (false, 0);
        for place in 0..self.layers.len() {
            let Layer { letter, memory, .. } = self.layers[place];
            let has_changed = store.size(letter) != store.cell(Cell(memory.0 + 1));
            let [before, after] =
                if is_stale || has_changed { self.filter(place, store)? } else { [false; 2] };
            (self.layers[place].is_stale, is_stale) = (before, after);
        }
        // Here a layer's mark is for the one before it. Going back strands no later state.
        is_stale = false;
        for place in (0..self.layers.len()).rev() {
            is_stale = (is_stale && self.filter(place, store)?[0]) || self.layers[place].is_stale;
            open += usize::from(!store.is_fixed(self.layers[place].letter));
        }
        Ok(match (self.has_repeats, open) {
            (true, _) => Status::Unsettled,
            (false, 0 | 1) => Status::Entailed,
            (false, _) => Status::Settled,
        })
    }
}
