//! Unit propagation with two watched literals, for searches that backtrack in order.

use crate::base::{Budget, Stopped};
use crate::problem::cnf::{Cnf, Lit, Var};

pub(super) struct Units {
    /// Each clause as its length and then its literals' indices; the first two are watched.
    arena: Vec<u32>,
    /// For each literal, the clauses that watch it, each with another of its literals.
    watches: Vec<Vec<(u32, Lit)>>,
    is_true: Vec<bool>,
    trail: Vec<Lit>,
    propagated: usize,
}

impl Units {
    /// Loads and propagates a formula. `None` means that this alone refutes it.
    pub(super) fn new(cnf: &Cnf, budget: &Budget) -> Result<Option<Self>, Stopped> {
        let literals = 2 * cnf.variables();
        let mut units = Self {
            arena: Vec::new(),
            watches: vec![Vec::new(); literals],
            is_true: vec![false; literals],
            trail: Vec::new(),
            propagated: 0,
        };
        let mut clause = Vec::new();
        for (index, written) in cnf.clauses().enumerate() {
            budget.check_at(index)?;
            written.clone_into(&mut clause);
            clause.sort_unstable();
            clause.dedup();
            match clause[..] {
                [] => return Ok(None),
                [lit] if units.is_true(!lit) => return Ok(None),
                [lit] if units.is_true(lit) => {}
                [lit] => units.set(lit),
                [first, second, ..] => {
                    let start = units.arena.len() as u32;
                    units.watches[first.index()].push((start, second));
                    units.watches[second.index()].push((start, first));
                    units.arena.push(clause.len() as u32);
                    units.arena.extend(clause.iter().map(|lit| lit.index() as u32));
                }
            }
        }
        Ok(units.propagate().then_some(units))
    }

    #[inline]
    pub(super) fn is_true(&self, lit: Lit) -> bool {
        self.is_true[lit.index()]
    }

    #[inline]
    pub(super) fn is_free(&self, var: Var) -> bool {
        !self.is_true(var.lit(true)) && !self.is_true(var.lit(false))
    }

    /// The true literals, oldest first.
    pub(super) fn trail(&self) -> &[Lit] {
        &self.trail
    }

    /// Makes a free literal true, with all that follows. After a conflict it returns false, and the
    /// caller must [`undo`](Self::undo).
    #[inline]
    pub(super) fn decide(&mut self, lit: Lit) -> bool {
        self.set(lit);
        self.propagate()
    }

    /// Goes back to when the trail had this length.
    #[inline]
    pub(super) fn undo(&mut self, length: usize) {
        for lit in self.trail.drain(length..) {
            self.is_true[lit.index()] = false;
        }
        self.propagated = length;
    }

    #[inline]
    fn set(&mut self, lit: Lit) {
        self.is_true[lit.index()] = true;
        self.trail.push(lit);
    }

    fn propagate(&mut self) -> bool {
        while let Some(&lit) = self.trail.get(self.propagated) {
            self.propagated += 1;
            let mut watches = std::mem::take(&mut self.watches[(!lit).index()]);
            let mut is_consistent = true;
            watches.retain_mut(|(start, other)| {
                if !is_consistent || self.is_true(*other) {
                    return true;
                }
                let (length, rest) = self.arena[*start as usize..].split_at_mut(1);
                let clause = &mut rest[..length[0] as usize];
                if clause[0] as usize == (!lit).index() {
                    clause.swap(0, 1);
                }
                *other = Lit::from_index(clause[0] as usize);
                if self.is_true[other.index()] {
                    return true;
                }
                if let Some(open) =
                    (2..clause.len()).find(|&i| !self.is_true[clause[i] as usize ^ 1])
                {
                    clause.swap(1, open);
                    self.watches[clause[1] as usize].push((*start, *other));
                    return false;
                }
                is_consistent = !self.is_true(!*other);
                if is_consistent {
                    self.set(*other);
                }
                true
            });
            self.watches[(!lit).index()] = watches;
            if !is_consistent {
                return false;
            }
        }
        true
    }
}
