//! Says why there is no solution: a set of constraints that cannot hold together, and that can
//! without any one of them.

mod chain;
mod minimise;
mod model;
mod oracle;
mod rotation;
mod rules;
#[cfg(test)]
mod tests;

use std::time::Duration;

use self::minimise::Minimiser;
use self::oracle::BooleanOracle;
use self::rules::Rules;
use super::{Options, Status, Verified, boolean};
use crate::base::{Budget, Error, Result, Stats, Stopped};
use crate::cnf::{Assignment, Cnf, Lit};
use crate::format::{Boolean, Csp, View};
use crate::model::VarId;
use crate::rank3::{Constraint, Instance};

/// How long the last check may take once the budget is spent.
const GRACE: Duration = Duration::from_millis(100);

/// The result of [`explain`].
#[derive(Clone, Debug, Default)]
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
    pub(crate) stats: Stats,
}

#[derive(Clone, Debug)]
struct Repair {
    rules: Vec<usize>,
    is_smallest: bool,
}

impl Explanation {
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
    /// A model's rules go by line, then by their variables. Its domains, any
    /// [extra rules](crate::ReadOptions::extra_rule) and the need for its objective to be defined
    /// are taken as given, so the conflict is empty if those alone leave no solution.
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
    match csp.view() {
        View::Boolean(csp) => explain_with(csp, given, options, oracle::EFFORT),
        View::Model(problem) => model::explain(problem, options),
    }
}

fn explain_with(
    csp: Boolean<'_>,
    given: &[Lit],
    options: &Options,
    effort: usize,
) -> Result<Explanation> {
    let mut stats = Stats::default();
    match solve_subset(csp, 0..csp.constraints(), given, options, &mut stats) {
        Err(Stopped) => return Ok(Explanation { stats, ..Explanation::default() }),
        Ok(Some(found)) if !given.iter().all(|&lit| found.is_true(lit)) => {
            return Err(Error::internal("a solution lacks a value that was asked for"));
        }
        Ok(Some(found)) => {
            let solution = Some(Verified::check(csp, found)?);
            return Ok(Explanation {
                solution,
                is_complete: true,
                stats,
                ..Explanation::default()
            });
        }
        Ok(None) => {}
    }
    let rules = Rules::new(csp, given);
    let mut minimiser = Minimiser::new(csp.constraints());
    let is_complete = minimiser.run(&mut BooleanOracle::new(&rules, options, effort)).is_ok();
    stats.set("subsets_tried", minimiser.questions);
    let mut set = minimiser.set();
    // The whole problem has been refuted already.
    let is_confirmed = set.len() == csp.constraints() || confirm(csp, &set, given, options)?;
    if is_complete
        && let Ok(places) = chain::refute(&rules.select(&set))
        && places.len() == set.len()
    {
        set = places.into_iter().map(|place| set[place]).collect();
    }
    let is_complete = is_complete && is_confirmed;
    Ok(Explanation { conflict: Some(set), is_complete, stats, ..Explanation::default() })
}

/// Refutes the set afresh, from the constraints as they were read. False means that time ran out.
fn confirm(csp: Boolean<'_>, set: &[usize], given: &[Lit], options: &Options) -> Result<bool> {
    let check =
        |options| solve_subset(csp, set.iter().copied(), given, options, &mut Stats::default());
    let found = if options.budget.is_spent() {
        check(&options.clone().budget(Budget::with_timeout(GRACE)))
    } else {
        check(options)
    };
    match found {
        Ok(Some(_)) => Err(Error::internal("the constraints of an explanation have a solution")),
        other => Ok(other.is_ok()),
    }
}

fn solve_subset(
    csp: Boolean<'_>,
    subset: impl Iterator<Item = usize>,
    given: &[Lit],
    options: &Options,
    stats: &mut Stats,
) -> Result<Option<Assignment>, Stopped> {
    match csp {
        Boolean::Rank3(instance) => {
            let mut part = Instance::new(instance.variables());
            subset.for_each(|index| part.push(instance.constraints()[index]));
            given.iter().for_each(|&lit| part.push(Constraint::clause(&[lit])));
            boolean::first(Boolean::Rank3(&part), options, stats)
        }
        Boolean::Cnf(cnf) => {
            let mut part = Cnf::new(cnf.variables());
            subset.for_each(|index| part.push(cnf.clause(index).iter().copied()));
            given.iter().for_each(|&lit| part.push([lit]));
            boolean::first(Boolean::Cnf(&part), options, stats)
        }
    }
}
