//! A problem of any kind.

use std::sync::Arc;

use super::Boolean;
use crate::base::{Result, limits, printable};
use crate::problem::cnf::Cnf;
use crate::problem::model::Problem;
use crate::problem::rank3::Instance;

/// A constraint-satisfaction problem: rank-3 constraints, clauses, or rules over finite domains.
///
/// ```
/// use arcwise::Csp;
///
/// let csp: Csp = "22: 1 2 3 0".parse()?;
/// assert_eq!((csp.variables(), csp.constraints()), (3, 1));
/// assert_eq!(csp.as_instance().unwrap().constraints()[0].relation().number(), 22);
/// # Ok::<(), arcwise::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Csp(Content);

#[derive(Clone, Debug)]
enum Content {
    Rank3(Instance),
    Cnf(Cnf),
    Model(Arc<Problem>),
}

/// The two families of problem, which have different engines.
#[derive(Clone, Copy)]
pub(crate) enum View<'a> {
    Boolean(Boolean<'a>),
    Model(&'a Arc<Problem>),
}

impl Csp {
    /// The number of declared variables.
    pub fn variables(&self) -> usize {
        match self.view() {
            View::Boolean(boolean) => boolean.variables(),
            View::Model(problem) => problem.variables(),
        }
    }

    /// The number of constraints, clauses or rules. Each repetition of a rule counts.
    pub fn constraints(&self) -> usize {
        match self.view() {
            View::Boolean(boolean) => boolean.constraints(),
            View::Model(problem) => problem.rules().len(),
        }
    }

    /// The line of a constraint in its file.
    ///
    /// # Panics
    /// It may, if the index is not below the number of constraints.
    pub fn line(&self, index: usize) -> usize {
        match self.view() {
            View::Boolean(boolean) => boolean.line(index),
            View::Model(problem) => problem.rules()[index].line,
        }
    }

    /// A constraint's label, or else the constraint as its file would write it.
    ///
    /// # Panics
    /// It may, if the index is not below the number of constraints.
    pub fn describe(&self, index: usize) -> String {
        match self.view() {
            View::Boolean(boolean) => boolean.describe(index),
            View::Model(problem) => printable(&problem.rules()[index].name()).into_owned(),
        }
    }

    /// The rank-3 instance, if it is one.
    pub fn as_instance(&self) -> Option<&Instance> {
        if let Content::Rank3(instance) = &self.0 { Some(instance) } else { None }
    }

    /// The clauses, if it is a CNF.
    pub fn as_cnf(&self) -> Option<&Cnf> {
        if let Content::Cnf(cnf) = &self.0 { Some(cnf) } else { None }
    }

    pub(crate) fn problem(&self) -> Option<&Arc<Problem>> {
        if let Content::Model(problem) = &self.0 { Some(problem) } else { None }
    }

    pub(crate) fn boolean(&self) -> Option<Boolean<'_>> {
        if let View::Boolean(boolean) = self.view() { Some(boolean) } else { None }
    }

    pub(crate) fn view(&self) -> View<'_> {
        match &self.0 {
            Content::Rank3(instance) => View::Boolean(Boolean::Rank3(instance)),
            Content::Cnf(cnf) => View::Boolean(Boolean::Cnf(cnf)),
            Content::Model(problem) => View::Model(problem),
        }
    }

    /// Holds a Boolean problem that was made in code to the limits that a reader checks.
    pub(crate) fn check_limits(&self) -> Result<()> {
        let weight = self.as_instance().map_or(0, Instance::total_weight);
        limits::check("variables", self.variables() as u64, limits::VARIABLES)?;
        limits::check("units of weight", weight, limits::TOTAL_WEIGHT)
    }
}

impl From<Instance> for Csp {
    fn from(instance: Instance) -> Self {
        Self(Content::Rank3(instance))
    }
}

impl From<Cnf> for Csp {
    fn from(cnf: Cnf) -> Self {
        Self(Content::Cnf(cnf))
    }
}

impl From<Problem> for Csp {
    fn from(problem: Problem) -> Self {
        Self(Content::Model(Arc::new(problem)))
    }
}
