//! What is known to be equal: a union-find over literals, in which one more variable stands for true.

use crate::problem::cnf::{Assignment, Lit, Var};

#[derive(Clone, Debug)]
pub(crate) struct Equalities {
    /// What each variable equals. Callers join the smaller class to the larger, so paths stay short.
    parents: Vec<Lit>,
}

impl Equalities {
    pub(crate) fn new(variables: usize) -> Self {
        Self { parents: Var::all(variables + 1).map(|var| var.lit(true)).collect() }
    }

    #[inline]
    pub(crate) fn truth(&self) -> Lit {
        Var::from_index(self.parents.len() - 1).lit(true)
    }

    #[inline]
    pub(crate) fn find(&self, mut lit: Lit) -> Lit {
        loop {
            let parent = self.parents[lit.var().index()] ^ !lit.is_positive();
            if parent == lit {
                return lit;
            }
            lit = parent;
        }
    }

    /// Both literals must be their own representatives.
    pub(crate) fn join(&mut self, child: Lit, parent: Lit) {
        self.parents[child.var().index()] = parent ^ !child.is_positive();
    }

    /// The variables that stand for a class of their own.
    pub(crate) fn roots(&self) -> impl Iterator<Item = Var> + '_ {
        Var::all(self.parents.len() - 1).filter(|var| self.parents[var.index()].var() == *var)
    }

    /// Values for all variables, from those of the roots; a root without one is false.
    pub(crate) fn extend(&self, roots: &Assignment) -> Assignment {
        Assignment::from_values(Var::all(self.parents.len() - 1).map(|var| {
            let root = self.find(var.lit(true));
            (root.var() == self.truth().var() || roots.is_true(root.var().lit(true)))
                == root.is_positive()
        }))
    }
}
