//! Dense numbers for the variables that are used, so that memory follows the content and not the numbers.

use super::{Cnf, Lit, Var};

/// Numbers the used variables from the first up, in their own order.
#[derive(Clone, Debug, Default)]
pub(crate) struct Renumbering {
    /// For each 32 variables, which are used, and how many earlier ones are.
    words: Vec<(u32, u32)>,
    originals: Vec<Var>,
}

impl Renumbering {
    pub(crate) fn of(used: impl Iterator<Item = Var>) -> Self {
        let mut words: Vec<(u32, u32)> = Vec::new();
        for var in used {
            if var.index() / 32 >= words.len() {
                words.resize(var.index() / 32 + 1, (0, 0));
            }
            words[var.index() / 32].0 |= 1 << (var.index() % 32);
        }
        let mut originals = Vec::new();
        for (index, (bits, earlier)) in words.iter_mut().enumerate() {
            *earlier = originals.len() as u32;
            let mut left = *bits;
            while left != 0 {
                originals.push(Var::from_index(32 * index + left.trailing_zeros() as usize));
                left &= left - 1;
            }
        }
        Self { words, originals }
    }

    /// The used variables, by their dense numbers.
    pub(crate) fn originals(&self) -> &[Var] {
        &self.originals
    }

    #[inline]
    pub(crate) fn dense(&self, var: Var) -> Option<Var> {
        let (&(bits, earlier), bit) = (self.words.get(var.index() / 32)?, 1 << (var.index() % 32));
        (bits & bit != 0)
            .then(|| Var::from_index((earlier + (bits & (bit - 1)).count_ones()) as usize))
    }

    #[inline]
    pub(crate) fn original(&self, lit: Lit) -> Lit {
        self.originals[lit.var().index()].lit(lit.is_positive())
    }
}

impl Cnf {
    /// The same clauses, without the variables that none of them uses.
    pub(crate) fn compact(&self) -> (Self, Renumbering) {
        let renumbering = Renumbering::of(self.literals().iter().map(|lit| lit.var()));
        let mut dense = Self::new(renumbering.originals.len());
        for clause in self.clauses() {
            dense.push(
                clause
                    .iter()
                    .filter_map(|lit| Some(renumbering.dense(lit.var())?.lit(lit.is_positive()))),
            );
        }
        (dense, renumbering)
    }
}
