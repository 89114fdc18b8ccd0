//! The checker's clause store. It has its own unit propagation, so that no engine's fault can hide in it.

use rustc_hash::FxHashMap;

use crate::problem::cnf::Lit;

#[derive(Default)]
pub(super) struct Clauses {
    /// A deleted clause is empty. The first two literals of the others are watched.
    clauses: Vec<Box<[u32]>>,
    by_content: FxHashMap<Box<[u32]>, Vec<usize>>,
    /// For each literal, the clauses that watch it, each with another of its literals.
    watchers: Vec<Vec<(u32, u32)>>,
    /// Variables are numbered here as they are met.
    numbers: FxHashMap<usize, u32>,
    holds: Vec<bool>,
    trail: Vec<u32>,
    is_refuted: bool,
}

impl Clauses {
    /// The literals in local numbers, sorted and without repeats. `x ^ 1` is the negation of `x`.
    fn local(&mut self, clause: &[Lit]) -> Box<[u32]> {
        let number = |lit: &Lit| {
            let next = self.numbers.len() as u32;
            2 * *self.numbers.entry(lit.var().index()).or_insert(next)
                + u32::from(lit.is_positive())
        };
        let mut literals: Vec<u32> = clause.iter().map(number).collect();
        self.holds.resize(2 * self.numbers.len(), false);
        self.watchers.resize(2 * self.numbers.len(), Vec::new());
        literals.sort_unstable();
        literals.dedup();
        literals.into()
    }

    /// Takes a clause on trust.
    pub(super) fn add(&mut self, clause: &[Lit]) {
        let sorted = self.local(clause);
        if self.is_refuted || sorted.iter().any(|&lit| self.holds[lit as usize]) {
            return;
        }
        let open: Box<[u32]> =
            sorted.iter().copied().filter(|&lit| !self.holds[lit as usize ^ 1]).collect();
        if let [first, second, ..] = *open {
            self.watchers[first as usize].push((self.clauses.len() as u32, second));
            self.watchers[second as usize].push((self.clauses.len() as u32, first));
            self.by_content.entry(sorted).or_default().push(self.clauses.len());
            self.clauses.push(open);
        } else {
            self.is_refuted = open.is_empty() || self.conflicts(open.iter().copied());
        }
    }

    /// What the clause has implied stays. That is sound, since every step is a consequence of the input.
    pub(super) fn delete(&mut self, clause: &[Lit]) {
        let sorted = self.local(clause);
        let Some(mut copies) = self.by_content.remove(&sorted) else { return };
        copies.pop().into_iter().for_each(|index| self.clauses[index] = Box::default());
        if !copies.is_empty() {
            self.by_content.insert(sorted, copies);
        }
    }

    /// Whether the clause's negation leads to a conflict by unit propagation.
    pub(super) fn implies(&mut self, clause: &[Lit]) -> bool {
        let (literals, settled) = (self.local(clause), self.trail.len());
        let is_implied = self.is_refuted || self.conflicts(literals.iter().map(|lit| lit ^ 1));
        self.trail.drain(settled..).for_each(|lit| self.holds[lit as usize] = false);
        is_implied
    }

    /// Makes a literal true, unless it is false.
    fn assume(&mut self, lit: u32) -> bool {
        if !self.holds[lit as usize] && !self.holds[lit as usize ^ 1] {
            self.holds[lit as usize] = true;
            self.trail.push(lit);
        }
        self.holds[lit as usize]
    }

    fn conflicts(&mut self, mut assumptions: impl Iterator<Item = u32>) -> bool {
        let mut next = self.trail.len();
        if !assumptions.all(|lit| self.assume(lit)) {
            return true;
        }
        while let Some(falsified) = self.trail.get(next).map(|lit| lit ^ 1) {
            next += 1;
            let mut place = 0;
            while let Some(&(index, blocker)) = self.watchers[falsified as usize].get(place) {
                place += 1;
                if self.holds[blocker as usize] {
                    continue;
                }
                if let [first, second, rest @ ..] = &mut *self.clauses[index as usize] {
                    (*first, *second) = (*first ^ *second ^ falsified, falsified);
                    let other = *first;
                    let spare = rest.iter_mut().find(|lit| !self.holds[**lit as usize ^ 1]);
                    let (Some(spare), false) = (spare, self.holds[other as usize]) else {
                        self.watchers[falsified as usize][place - 1].1 = other;
                        if self.assume(other) { continue } else { return true }
                    };
                    std::mem::swap(second, spare);
                    self.watchers[*second as usize].push((index, other));
                }
                place -= 1;
                self.watchers[falsified as usize].swap_remove(place);
            }
        }
        false
    }
}
