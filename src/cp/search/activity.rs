//! Which literals have lately been in conflicts (VSIDS), and a heap that has the most active first.

use crate::cp::literal::Fact;
use crate::cp::store::{Meaning, Store};

const ABSENT: u32 = u32::MAX;

#[derive(Clone)]
pub(super) struct Activity {
    /// By Boolean variable. One that has never been in a conflict has 0, and is not in the heap.
    booleans: Vec<f64>,
    pub(super) integers: Vec<f64>,
    pub(super) increment: f64,
    heap: Vec<u32>,
    places: Vec<u32>,
}

impl Activity {
    pub(super) fn new() -> Self {
        Self {
            booleans: Vec::new(),
            integers: Vec::new(),
            increment: 1.0,
            heap: Vec::new(),
            places: Vec::new(),
        }
    }

    pub(super) fn grow(&mut self, booleans: usize, integers: usize) {
        self.booleans.resize(booleans, 0.0);
        self.places.resize(booleans, ABSENT);
        self.integers.resize(integers, 0.0);
    }

    #[inline]
    pub(super) fn of(&self, var: usize) -> f64 {
        self.booleans[var]
    }

    #[inline]
    pub(super) fn bump(&mut self, var: usize) {
        self.booleans[var] += self.increment;
        if self.places[var] != ABSENT {
            self.sift_up(self.places[var] as usize);
        }
    }

    /// Notes that the variable that a fact speaks of has been in a failure.
    #[inline]
    pub(super) fn weigh(&mut self, fact: Fact, store: &Store) {
        let side = match fact {
            Fact::AtLeast(side, _) => side,
            Fact::Lit(lit) => match store.meaning(lit.var()) {
                Meaning::Nothing => return self.bump(lit.var()),
                Meaning::Equal(side, _) | Meaning::AtLeast(side, _) => side,
            },
        };
        self.integers[side.var()] += self.increment;
    }

    /// Makes later conflicts count for more.
    pub(super) fn decay(&mut self, factor: f64) {
        self.increment /= factor;
        if self.increment > 1e100 {
            let active = self
                .booleans
                .iter_mut()
                .chain(&mut self.integers)
                .filter(|activity| **activity > 0.0);
            active.for_each(|activity| *activity = (*activity * 1e-100).max(1e-300));
            self.increment *= 1e-100;
        }
    }

    /// Forgets these variables, whose numbers will be used again.
    pub(super) fn forget(&mut self, is_gone: impl Fn(usize) -> bool) {
        (0..self.booleans.len())
            .filter(|&var| is_gone(var))
            .for_each(|var| self.booleans[var] = 0.0);
        let all = std::mem::take(&mut self.heap);
        all.iter().for_each(|&var| self.places[var as usize] = ABSENT);
        all.into_iter().for_each(|var| self.insert(var as usize));
    }

    #[inline]
    pub(super) fn insert(&mut self, var: usize) {
        if self.places[var] == ABSENT && self.booleans[var] > 0.0 {
            self.heap.push(var as u32);
            self.sift_up(self.heap.len() - 1);
        }
    }

    #[inline]
    pub(super) fn top(&self) -> Option<usize> {
        self.heap.first().map(|&var| var as usize)
    }

    pub(super) fn pop(&mut self) {
        self.places[self.heap.swap_remove(0) as usize] = ABSENT;
        let Some(&moved) = self.heap.first() else { return };
        let (mut place, score) = (0, |var: u32| self.booleans[var as usize]);
        while 2 * place + 1 < self.heap.len() {
            let left = 2 * place + 1;
            let child = left
                + usize::from(
                    left + 1 < self.heap.len()
                        && score(self.heap[left + 1]) > score(self.heap[left]),
                );
            if score(self.heap[child]) <= score(moved) {
                break;
            }
            self.heap[place] = self.heap[child];
            self.places[self.heap[place] as usize] = place as u32;
            place = child;
        }
        (self.heap[place], self.places[moved as usize]) = (moved, place as u32);
    }

    fn sift_up(&mut self, mut place: usize) {
        let moved = self.heap[place];
        while place > 0
            && self.booleans[self.heap[(place - 1) / 2] as usize] < self.booleans[moved as usize]
        {
            self.heap[place] = self.heap[(place - 1) / 2];
            self.places[self.heap[place] as usize] = place as u32;
            place = (place - 1) / 2;
        }
        (self.heap[place], self.places[moved as usize]) = (moved, place as u32);
    }
}
