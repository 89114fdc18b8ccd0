//! Says why there is no solution: a set of constraints that cannot hold together, and that can
//! without any one of them.

mod boolean;
mod chain;
mod minimise;
mod model;
mod oracle;
mod rotation;
mod rules;
#[cfg(test)]
mod tests;

use std::time::Duration;

use super::check_options::{self, Task};
use super::{Options, Status, Verified};
use crate::base::{Result, Stats};
use crate::problem::cnf::Lit;
use crate::problem::model::VarId;
use crate::problem::{Csp, View};

/// How long the last check may take once the budget is spent.
const GRACE: Duration = Duration::from_millis(100);

/// The result of [`explain`].
#[derive(Clone, Debug)]
pub struct Explanation {
    solution: Option<Verified>,
    conflict: Option<Vec<usize>>,
    is_complete: bool,
    repair: Option<Repair>,
    /// A variable without any value, which is then the whole explanation.
    pub(crate) empty_domain: Option<VarId>,
    /// Whether the conflict rests on the objective having to be defined.
    pub(crate) blames_objective: bool,
    pub(crate) price: Option<model::Price>,
    pub(crate) shortfall: Option<model::Shortfall>,
    pub(crate) stats: Stats,
}

#[derive(Clone, Debug)]
struct Repair {
    rules: Vec<usize>,
    is_smallest: bool,
}

impl Explanation {
    pub(crate) fn unknown() -> Self {
        Self {
            solution: None,
            conflict: None,
            is_complete: false,
            repair: None,
            empty_domain: None,
            blames_objective: false,
            price: None,
            shortfall: None,
            stats: Stats::default(),
        }
    }

    /// The verdict.
    pub fn status(&self) -> Status {
        match (&self.solution, &self.conflict) {
            (Some(_), _) => Status::Satisfiable,
            (None, Some(_)) => Status::Unsatisfiable,
            (None, None) => Status::Unknown,
        }
    }

    /// Constraints that cannot hold together, by their indices from 0, if there is no solution.
    /// Where each forces a value for the next, Boolean constraints are in that order.
    ///
    /// A model's rules go by line, then by their variables. Its domains and the need for its objective
    /// to be defined are taken as given, so the conflict is empty if those alone leave no solution.
    pub fn conflict(&self) -> Option<&[usize]> {
        self.conflict.as_deref()
    }

    /// For a model, rules whose removal leaves a solution, if a search of bounded effort found any.
    ///
    /// ```
    /// use arcwise::{Csp, Options, explain};
    ///
    /// let csp: Csp = "var x in 1..9\nx > 5\nx < 3\nx < 4".parse()?;
    /// let explanation = explain(&csp, &Options::default())?;
    /// assert_eq!(explanation.repair(), Some(&[0][..]));
    /// assert!(explanation.is_repair_smallest());
    /// # Ok::<(), arcwise::Error>(())
    /// ```
    pub fn repair(&self) -> Option<&[usize]> {
        self.repair.as_ref().map(|repair| &repair.rules[..])
    }

    /// Whether there is a [repair](Self::repair), and it is proved that none has fewer rules.
    pub fn is_repair_smallest(&self) -> bool {
        self.repair.as_ref().is_some_and(|repair| repair.is_smallest)
    }

    /// A solution, if one was found.
    pub fn solution(&self) -> Option<&Verified> {
        self.solution.as_ref()
    }

    /// Whether the search was finished. If not, the conflict may have constraints to spare.
    pub fn is_complete(&self) -> bool {
        self.is_complete
    }
}

/// Finds a minimal set of constraints that cannot hold together, or else a solution.
///
/// ```
/// use arcwise::{Csp, Options, explain};
///
/// let csp: Csp = "p cnf 3 4\n-1 2 0\n2 3 0\n1 0\n-2 0".parse()?;
/// let explanation = explain(&csp, &Options::default())?;
/// let lines: Vec<usize> = explanation.conflict().unwrap().iter().map(|&i| csp.line(i)).collect();
/// assert_eq!(lines, [4, 2, 5]);
/// # Ok::<(), arcwise::Error>(())
/// ```
pub fn explain(csp: &Csp, options: &Options) -> Result<Explanation> {
    why_not(csp, &[], options)
}

/// A minimal set of constraints that rules out the `given` literals, or a solution that has them.
/// Their variables must be declared. A model takes none: it is read with extra rules instead.
pub(crate) fn why_not(csp: &Csp, given: &[Lit], options: &Options) -> Result<Explanation> {
    check_options::check(Task::Explain, csp, options)?;
    match csp.view() {
        View::Boolean(csp) => boolean::explain(csp, given, options, oracle::EFFORT),
        View::Model(problem) => model::explain(problem, options),
    }
}
