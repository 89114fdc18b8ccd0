//! Clauses and gates. A gate's inputs determine its output, so it adds no solutions.

use crate::base::Budget;
use crate::problem::cnf::{Cnf, Lit, Var};

/// The constants are literals of a variable past the limit. They never reach a clause.
pub(super) const TRUE: Lit = Lit::from_index(u32::MAX as usize - 1);
pub(super) const FALSE: Lit = Lit::from_index(u32::MAX as usize);

/// The most literals that exclude each other pair by pair.
pub(super) const PAIRWISE: usize = 6;

pub(super) fn is_constant(lit: Lit) -> bool {
    lit.var() == TRUE.var()
}

#[derive(Clone, Debug)]
pub(super) struct Gates {
    pub(super) cnf: Cnf,
    pub(super) most_literals: u64,
    pub(super) budget: Budget,
    /// Set when the room or the budget runs out. The formula is then incomplete, and grows no more.
    pub(super) is_halted: bool,
    buffer: Vec<Lit>,
}

impl Gates {
    pub(super) fn new(most_literals: u64, budget: &Budget) -> Self {
        let (cnf, budget) = (Cnf::new(0), budget.clone());
        Self { cnf, most_literals, budget, is_halted: false, buffer: Vec::new() }
    }

    pub(super) fn is_full(&self) -> bool {
        (self.cnf.literals().len() + self.cnf.variables()) as u64 > self.most_literals
    }

    pub(super) fn fresh(&mut self) -> Lit {
        self.is_halted |= self.is_full();
        if self.is_halted { Var::default() } else { self.cnf.fresh() }.lit(true)
    }

    pub(super) fn clause(&mut self, literals: impl IntoIterator<Item = Lit>) {
        self.buffer.clear();
        self.buffer.extend(literals.into_iter().filter(|&lit| lit != FALSE));
        if !self.is_halted && !self.buffer.contains(&TRUE) {
            self.cnf.push(self.buffer.iter().copied());
            self.is_halted = self.is_full() || self.budget.check_at(self.cnf.len()).is_err();
        }
    }

    /// Makes two literals equal where the condition holds.
    pub(super) fn equate(&mut self, condition: Lit, one: Lit, other: Lit) {
        self.clause([!condition, !one, other]);
        self.clause([!condition, one, !other]);
    }

    pub(super) fn or(&mut self, inputs: impl IntoIterator<Item = Lit>) -> Lit {
        let mut inputs: Vec<Lit> = inputs.into_iter().filter(|&lit| lit != FALSE).collect();
        inputs.sort_unstable();
        inputs.dedup();
        match inputs[..] {
            [] => FALSE,
            [only] => only,
            [.., TRUE] => TRUE,
            _ => {
                let output = self.fresh();
                inputs.iter().for_each(|&input| self.clause([!input, output]));
                self.clause(inputs.into_iter().chain([!output]));
                output
            }
        }
    }

    pub(super) fn and(&mut self, inputs: impl IntoIterator<Item = Lit>) -> Lit {
        !self.or(inputs.into_iter().map(|lit| !lit))
    }

    pub(super) fn xor(&mut self, a: Lit, b: Lit) -> Lit {
        if is_constant(a) || is_constant(b) {
            return if is_constant(a) { b ^ (a == TRUE) } else { a ^ (b == TRUE) };
        }
        let output = self.fresh();
        self.equate(!a, b, output);
        self.equate(a, !b, output);
        output
    }

    /// The sum and the carry.
    pub(super) fn full_adder(&mut self, a: Lit, b: Lit, c: Lit) -> (Lit, Lit) {
        let (sum, carry) = (self.fresh(), self.fresh());
        for flip in [false, true] {
            let [a, b, c, sum, carry] = [a, b, c, sum, carry].map(|lit| lit ^ flip);
            self.clause([a, b, c, !sum]);
            for [x, y, z] in [[a, b, c], [b, c, a], [c, a, b]] {
                self.clause([!x, !y, carry]);
                self.clause([!x, !y, z, !sum]);
                // Implied, but it lets the outputs propagate to the inputs.
                self.clause([!sum, !carry, x]);
            }
        }
        (sum, carry)
    }

    /// A long list goes in groups, of which at most one may have a true literal.
    pub(super) fn at_most_one(&mut self, literals: &[Lit]) {
        if literals.len() > PAIRWISE {
            let any = |group: &[Lit]| {
                self.at_most_one(group);
                self.or(group.iter().copied())
            };
            let groups: Vec<Lit> = literals.chunks(4).map(any).collect();
            return self.at_most_one(&groups);
        }
        for (place, &one) in literals.iter().enumerate() {
            literals[..place].iter().for_each(|&other| self.clause([!other, !one]));
        }
    }
}
