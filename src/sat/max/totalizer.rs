//! Counts true literals in unary, by a tree of merges that grows only as far as it is asked.
//!
//! If `i` inputs are true on the left and `j` on the right, output `i + j` is true. Only that
//! direction is needed, since the outputs are only ever assumed false.

use crate::problem::cnf::{Cnf, Lit};

pub(super) struct Totalizer {
    inputs: usize,
    /// Entry `k` is true if more than `k` inputs are.
    outputs: Vec<Lit>,
    halves: Option<Box<[Self; 2]>>,
}

impl Totalizer {
    /// The tree is balanced, so its recursion is shallow.
    pub(super) fn new(inputs: &[Lit]) -> Self {
        if inputs.len() <= 1 {
            return Self { inputs: inputs.len(), outputs: inputs.to_vec(), halves: None };
        }
        let (left, right) = inputs.split_at(inputs.len() / 2);
        let halves = Some(Box::new([Self::new(left), Self::new(right)]));
        Self { inputs: inputs.len(), outputs: Vec::new(), halves }
    }

    /// A literal that is true if more than `count` inputs are, unless there are not that many.
    pub(super) fn more_than(&mut self, count: usize, cnf: &mut Cnf) -> Option<Lit> {
        if let Some([left, right]) = self.halves.as_deref_mut() {
            left.more_than(count, cnf);
            right.more_than(count, cnf);
            for sum in self.outputs.len() + 1..=self.inputs.min(count + 1) {
                let output = cnf.fresh().lit(true);
                self.outputs.push(output);
                for share in sum.saturating_sub(right.inputs)..=sum.min(left.inputs) {
                    let fewer = |half: &Self, n: usize| n.checked_sub(1).map(|k| !half.outputs[k]);
                    let clause = [fewer(left, share), fewer(right, sum - share), Some(output)];
                    cnf.push(clause.into_iter().flatten());
                }
            }
        }
        self.outputs.get(count).copied()
    }
}
