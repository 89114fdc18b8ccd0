//! Splits what is left of a formula into parts that share no variable.
//!
//! A part is determined by its variables and by its clauses that have lost a literal: any clause
//! that lies wholly among those variables belongs to it anyway. Those two lists are its key.

use std::ops::Range;

use crate::base::Buckets;
use crate::problem::cnf::{Cnf, Lit, Var};
use crate::sat::tuning;
use crate::sat::units::Units;

pub(super) struct Component {
    /// Its place in [`Splitter::variables`].
    pub(super) range: Range<usize>,
    pub(super) key: Vec<u8>,
    pub(super) is_one_clause: bool,
}

pub(super) struct Splitter {
    /// Each component is a range of this list, and its own components lie within that range.
    pub(super) variables: Vec<Var>,
    /// For each literal, how much the open clauses need it, when its component was found.
    pub(super) weights: Vec<f32>,
    /// For each variable, its binary clauses, with its own literal first.
    pairs: Buckets<[Lit; 2]>,
    long: Cnf,
    occurrences: Buckets<u32>,
    /// The last split that reached each variable, and each long clause.
    variable_seen: Vec<u64>,
    clause_seen: Vec<u64>,
    splits: u64,
    queue: Vec<Var>,
    shortened: Vec<u32>,
}

impl Splitter {
    /// No clause may name a variable twice.
    pub(super) fn new(cnf: &Cnf) -> Self {
        let count = cnf.variables();
        let mut long = Cnf::new(count);
        cnf.clauses().filter(|c| c.len() > 2).for_each(|c| long.push(c.iter().copied()));
        let pairs = cnf.clauses().filter(|c| c.len() == 2);
        let pairs = pairs.flat_map(|c| [[c[0], c[1]], [c[1], c[0]]]);
        let occurrences = long.clauses().enumerate().flat_map(|(index, clause)| {
            clause.iter().map(move |lit| (lit.var().index(), index as u32))
        });
        Self {
            variables: Var::all(count).collect(),
            weights: vec![0.0; 2 * count],
            pairs: Buckets::new(count, pairs.map(|pair| (pair[0].var().index(), pair))),
            occurrences: Buckets::new(count, occurrences),
            variable_seen: vec![0; count],
            clause_seen: vec![0; long.len()],
            long,
            splits: 0,
            queue: Vec::new(),
            shortened: Vec::new(),
        }
    }

    /// The components within a range, largest first, and the number of free variables in none.
    pub(super) fn split(&mut self, range: Range<usize>, units: &Units) -> (Vec<Component>, usize) {
        self.splits += 1;
        self.queue.clear();
        let (mut components, mut unconstrained) = (Vec::new(), 0);
        for place in range.clone() {
            let var = self.variables[place];
            let start = self.queue.len();
            if !self.reach(var) || !units.is_free(var) {
                continue;
            }
            match self.explore(start, units) {
                0 => unconstrained += 1,
                clauses => components.push(Component {
                    range: range.start + start..range.start + self.queue.len(),
                    key: if clauses == 1 { Vec::new() } else { self.key(start) },
                    is_one_clause: clauses == 1,
                }),
            }
        }
        self.variables[range].copy_from_slice(&self.queue);
        components.sort_by_key(|component| std::cmp::Reverse(component.range.len()));
        (components, unconstrained)
    }

    /// Queues a variable, unless this split has reached it before.
    #[inline]
    fn reach(&mut self, var: Var) -> bool {
        let is_new = self.variable_seen[var.index()] != self.splits;
        if is_new {
            self.variable_seen[var.index()] = self.splits;
            self.weights[2 * var.index()..][..2].fill(0.0);
            self.queue.push(var);
        }
        is_new
    }

    /// Queues all that open clauses join to the variable at `next`, and counts those clauses.
    fn explore(&mut self, mut next: usize, units: &Units) -> usize {
        let Self { variable_seen, weights, queue, splits, .. } = self;
        let mut meet = |lit: Lit, weight: f32, queue: &mut Vec<Var>| {
            let var = lit.var();
            if std::mem::replace(&mut variable_seen[var.index()], *splits) != *splits {
                weights[2 * var.index()..][..2].fill(0.0);
                queue.push(var);
            }
            weights[lit.index()] += weight;
        };
        self.shortened.clear();
        let mut clauses = 0;
        while let Some(&var) = queue.get(next) {
            next += 1;
            // After propagation, the other literal is either true or free.
            for &[own, other] in &self.pairs[var.index()] {
                if !units.is_true(other) {
                    meet(other, tuning::CLAUSE_WEIGHTS[2], queue);
                    clauses += usize::from(own < other);
                }
            }
            for &index in &self.occurrences[var.index()] {
                if std::mem::replace(&mut self.clause_seen[index as usize], *splits) == *splits {
                    continue;
                }
                let clause = self.long.clause(index as usize);
                if clause.iter().any(|&lit| units.is_true(lit)) {
                    continue;
                }
                let free = clause.iter().filter(|&&lit| !units.is_true(!lit));
                let width = free.clone().count();
                free.for_each(|&lit| {
                    meet(
                        lit,
                        tuning::CLAUSE_WEIGHTS[width.min(tuning::CLAUSE_WEIGHTS.len() - 1)],
                        queue,
                    )
                });
                if width < clause.len() {
                    self.shortened.push(index);
                }
                clauses += 1;
            }
        }
        clauses
    }

    fn key(&mut self, start: usize) -> Vec<u8> {
        let variables = &mut self.queue[start..];
        variables.sort_unstable();
        self.shortened.sort_unstable();
        let mut key = Vec::with_capacity(32);
        let mut last = 0;
        // Runs of consecutive variables; as no run is empty, a 0 can end them.
        for run in variables.chunk_by(|a, b| a.index() + 1 == b.index()) {
            push_number(&mut key, run.len());
            push_number(&mut key, run[0].index() - last);
            last = run[0].index();
        }
        key.push(0);
        last = 0;
        for &index in &self.shortened {
            push_number(&mut key, index as usize - last);
            last = index as usize;
        }
        key
    }
}

/// Seven bits to a byte, with the eighth set on all but the last.
fn push_number(key: &mut Vec<u8>, mut number: usize) {
    while number >= 0x80 {
        key.push(number as u8 | 0x80);
        number >>= 7;
    }
    key.push(number as u8);
}
