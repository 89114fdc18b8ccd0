//! A set of rank-3 constraints.

use super::Constraint;
use crate::base::{LineMap, Result, limits};
use crate::problem::cnf::Var;

/// A Boolean CSP over relations of rank 3.
///
/// ```
/// use arcwise::{Assignment, Constraint, Instance, Relation, Var};
///
/// let variables = [1, 2, 3].map(|number| Var::new(number).unwrap());
/// let mut instance = Instance::new(3);
/// instance.push(Constraint::new(Relation::new(22), &variables)?);
/// assert!(instance.is_satisfied_by(&Assignment::from_values([false, true, false])));
/// # Ok::<(), arcwise::Error>(())
/// ```
#[derive(Clone, Debug)]
#[cfg_attr(test, derive(PartialEq))]
pub struct Instance {
    variables: usize,
    constraints: Vec<Constraint>,
    /// Ends at the last weight that is not 1, so that most instances store none.
    weights: Vec<u64>,
    /// The sum of `weights`.
    listed_weight: u64,
    lines: LineMap,
    /// The comments that say what the variables mean, if it was compiled from a model.
    pub(crate) legend: Vec<String>,
}

impl Instance {
    /// An instance with this many variables and no constraints.
    pub fn new(variables: usize) -> Self {
        Self {
            variables,
            constraints: Vec::new(),
            weights: Vec::new(),
            listed_weight: 0,
            lines: LineMap::default(),
            legend: Vec::new(),
        }
    }

    /// Adds a constraint of weight 1, declaring any variables that are new.
    #[inline]
    pub fn push(&mut self, constraint: Constraint) {
        for var in constraint.variables() {
            self.variables = self.variables.max(var.index() + 1);
        }
        self.constraints.push(constraint);
    }

    /// Adds a constraint with a weight. It fails if the weights would sum to more than `i64::MAX`.
    #[inline]
    pub fn push_weighted(&mut self, constraint: Constraint, weight: u64) -> Result<()> {
        let total = self.total_weight().saturating_add(weight);
        limits::check("units of weight", total, limits::TOTAL_WEIGHT)?;
        if weight != 1 {
            self.weights.resize(self.constraints.len(), 1);
            self.weights.push(weight);
            self.listed_weight = total;
        }
        self.push(constraint);
        Ok(())
    }

    /// Says on which line of a file the next constraint stands.
    #[inline]
    pub(crate) fn set_next_line(&mut self, line: usize) {
        self.lines.push(self.constraints.len(), line);
    }

    /// Declares one more variable.
    pub(crate) fn fresh(&mut self) -> Var {
        self.variables += 1;
        Var::from_index(self.variables - 1)
    }

    /// The number of declared variables, whether or not a constraint uses them.
    pub fn variables(&self) -> usize {
        self.variables
    }

    /// The constraints, in order.
    pub fn constraints(&self) -> &[Constraint] {
        &self.constraints
    }

    /// The weight of the constraint with this index.
    pub fn weight(&self, index: usize) -> u64 {
        self.weights.get(index).copied().unwrap_or(1)
    }

    /// The line of a constraint in its file; without a file, its place from 1.
    pub(crate) fn line(&self, index: usize) -> usize {
        self.lines.line(index)
    }

    #[inline]
    pub(crate) fn total_weight(&self) -> u64 {
        self.listed_weight + (self.constraints.len() - self.weights.len()) as u64
    }

    pub(crate) fn is_weighted(&self) -> bool {
        !self.weights.is_empty()
    }
}
