//! A conjunction of clauses, and its verifier.

use super::{Assignment, Lit, Var};
use crate::base::{Buckets, LineMap};

/// A formula in conjunctive normal form. Its clauses are kept exactly as given.
///
/// ```
/// use arcwise::{Assignment, Cnf, Lit};
///
/// let mut cnf = Cnf::new(2);
/// cnf.push([1, -2].map(|number| Lit::new(number).unwrap()));
/// assert!(cnf.is_satisfied_by(&Assignment::from_values([false, false])));
/// assert!(!cnf.is_satisfied_by(&Assignment::from_values([false, true])));
/// ```
#[derive(Clone, Debug)]
#[cfg_attr(test, derive(PartialEq))]
pub struct Cnf {
    variables: usize,
    literals: Vec<Lit>,
    /// Clause `i` is `literals[bounds[i]..bounds[i + 1]]`.
    bounds: Vec<u32>,
    lines: LineMap,
    /// The comments that say what the variables mean, if it was compiled from a model.
    pub(crate) legend: Vec<String>,
}

impl Cnf {
    /// A formula with this many variables and no clauses.
    pub fn new(variables: usize) -> Self {
        Self {
            variables,
            literals: Vec::new(),
            bounds: vec![0],
            lines: LineMap::default(),
            legend: Vec::new(),
        }
    }

    /// Adds a clause, declaring any variables that are new.
    ///
    /// # Panics
    /// If the formula would have more than `u32::MAX` literals.
    #[inline]
    pub fn push(&mut self, clause: impl IntoIterator<Item = Lit>) {
        for lit in clause {
            self.variables = self.variables.max(lit.var().index() + 1);
            self.literals.push(lit);
        }
        self.bounds.push(u32::try_from(self.literals.len()).expect("too many literals"));
    }

    /// Adds a clause that starts on this line of a file.
    #[inline]
    pub(crate) fn push_at(&mut self, line: usize, clause: impl IntoIterator<Item = Lit>) {
        self.lines.push(self.len(), line);
        self.push(clause);
    }

    /// Declares one more variable.
    pub(crate) fn fresh(&mut self) -> Var {
        self.variables += 1;
        Var::from_index(self.variables - 1)
    }

    /// The number of declared variables, whether or not a clause uses them.
    pub fn variables(&self) -> usize {
        self.variables
    }

    /// The clauses, in order.
    pub fn clauses(&self) -> impl ExactSizeIterator<Item = &[Lit]> + Clone {
        self.bounds.windows(2).map(|pair| &self.literals[pair[0] as usize..pair[1] as usize])
    }

    /// The line on which a clause starts in its file; without a file, its place from 1.
    pub(crate) fn line(&self, index: usize) -> usize {
        self.lines.line(index)
    }

    /// Whether every clause has a true literal. It stops at the first that has none.
    pub fn is_satisfied_by(&self, assignment: &Assignment) -> bool {
        self.clauses().all(|clause| clause.iter().any(|&lit| assignment.is_true(lit)))
    }

    /// Whether a clause holds, or `None` if that depends on variables that have no value.
    #[inline]
    pub(crate) fn verdict(&self, index: usize, assignment: &Assignment) -> Option<bool> {
        let clause = self.clause(index);
        if clause.iter().any(|&lit| assignment.is_true(lit)) {
            return Some(true);
        }
        let mut open: Vec<Lit> =
            clause.iter().copied().filter(|&lit| !assignment.is_true(!lit)).collect();
        open.sort_unstable();
        let is_tautology = open.windows(2).any(|pair| pair[0] == !pair[1]);
        (is_tautology || open.is_empty()).then_some(is_tautology)
    }

    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.bounds.len() - 1
    }

    #[inline]
    pub(crate) fn clause(&self, index: usize) -> &[Lit] {
        &self.literals[self.bounds[index] as usize..self.bounds[index + 1] as usize]
    }

    /// The literals of all the clauses, end to end.
    pub(crate) fn literals(&self) -> &[Lit] {
        &self.literals
    }

    /// For each literal, the clauses that have it.
    pub(crate) fn occurrences<'a>(&'a self) -> Buckets<u32> {
        let uses =
            |(clause, index): (&'a [Lit], u32)| clause.iter().map(move |lit| (lit.index(), index));
        Buckets::new(2 * self.variables, self.clauses().zip(0..).flat_map(uses))
    }
}
