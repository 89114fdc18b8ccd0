//! How to search.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use super::progress::{Progress, StopRules};
use super::replan::{Changes, Replan};
use crate::base::{Budget, Error, Result, limits, quoted};
use crate::cp::{Inference, Strategy, ValueOrder, VarOrder};
use crate::local;
use crate::problem::model::{Problem, Sense, Unit, VarId};

/// Which engines may answer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Engine {
    /// Whichever suit the problem.
    #[default]
    Auto,
    /// Clauses alone: varisat solves and lists them, and the Boolean counter counts them.
    Sat,
    /// Propagation and tree search alone, with large-neighbourhood search when optimising.
    Cp,
    /// Local search alone. It never shows that there is no solution.
    Local,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Algorithm {
    Tree(Inference),
    Local(local::Algorithm),
    /// This and the next are only traced.
    Elimination,
    Learning,
}

impl Algorithm {
    /// What a trace shows, unless another is asked for.
    pub(crate) const WATCHED: Self = Self::Tree(Inference::ArcConsistency);
}

/// A choice among the textbook's methods.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Method {
    pub(crate) algorithm: Option<Algorithm>,
    pub(crate) var_order: Option<VarOrder>,
    pub(crate) value_order: Option<ValueOrder>,
}

impl Method {
    pub(crate) fn has_orders(self) -> bool {
        self.var_order.is_some() || self.value_order.is_some()
    }

    pub(crate) fn strategy(self, seed: u64) -> Strategy {
        Strategy {
            var_order: self.var_order.unwrap_or_default(),
            value_order: self.value_order.unwrap_or_default(),
            seed,
        }
    }

    /// Where no order is chosen, the variables and values go as they are written.
    pub(crate) fn textbook(self, seed: u64) -> Strategy {
        Strategy {
            var_order: self.var_order.unwrap_or(VarOrder::Input),
            value_order: self.value_order.unwrap_or(ValueOrder::Ascending),
            seed,
        }
    }
}

/// What the conventions of FlatZinc ask of a search.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Conduct {
    /// Whether solutions are listed in the order of the problem's plan.
    pub(crate) follows_plan: bool,
    /// Whether a list tells solutions apart by their output variables alone.
    pub(crate) projects: bool,
    /// Whether no better solution goes unreported, however soon the next one comes.
    pub(crate) reports_each: bool,
}

/// How to search. The default is every core, no time limit, and the engines that suit the problem.
///
/// A function that cannot honour an option fails, rather than ignore it.
#[derive(Clone, Debug, Default)]
pub struct Options {
    pub(crate) budget: Budget,
    pub(crate) engine: Engine,
    pub(crate) seed: u64,
    pub(crate) max: bool,
    pub(crate) method: Method,
    pub(crate) conduct: Conduct,
    /// Which part, from 1, and of how many.
    pub(crate) part: Option<(usize, usize)>,
    pub(crate) better_than: Option<i64>,
    pub(crate) stop_rules: StopRules,
    /// Where one optimisation keeps its progress, for another thread to show.
    pub(crate) progress: Option<Arc<Mutex<Progress>>>,
    /// Where it notes each change of that, for a report.
    pub(crate) history: Option<Arc<super::History>>,
    /// Which of several goals this search is for, from 0.
    pub(super) goal: usize,
    pub(crate) replan: Option<Arc<Replan>>,
    pub(crate) optimal_only: bool,
    pub(crate) distinct: Vec<String>,
    pub(crate) limit: Option<u64>,
    pub(crate) check: bool,
    pub(crate) keeps_proof: bool,
    /// 0 for one on each core.
    pub(super) threads: usize,
}

impl Options {
    /// Stops the search when this budget is spent.
    #[must_use]
    pub fn budget(mut self, budget: Budget) -> Self {
        self.budget = budget;
        self
    }

    /// Restricts the search to one engine.
    #[must_use]
    pub fn engine(mut self, engine: Engine) -> Self {
        self.engine = engine;
        self
    }

    /// Makes [`solve`](super::solve) treat a Boolean problem's constraints as wishes, and satisfy the greatest weight.
    #[must_use]
    pub fn max_csp(mut self, max: bool) -> Self {
        self.max = max;
        self
    }

    /// Fixes every random choice. On one thread, the outcome is then the same on every run.
    #[must_use]
    pub fn seed(mut self, seed: u64) -> Self {
        self.seed = seed;
        self
    }

    /// Has an independent checker certify that there is no solution, before that is reported; or that a
    /// model has no better one. [`Outcome::is_certified`](super::Outcome::is_certified) says whether it did.
    #[must_use]
    pub fn check(mut self, check: bool) -> Self {
        self.check = check;
        self
    }

    /// Keeps a DRAT proof that there is no solution, for [`Outcome::write_proof`](super::Outcome::write_proof).
    #[must_use]
    pub fn proof(mut self, keeps_proof: bool) -> Self {
        self.keeps_proof = keeps_proof;
        self
    }

    /// Searches only one of `parts` disjoint parts, counted from 1. Together they hold every solution,
    /// and they are the same on every machine that has the same version of arcwise.
    pub fn part(mut self, part: usize, parts: usize) -> Result<Self> {
        limits::check("parts", parts as u64, limits::PARTS)?;
        if !(1..=parts).contains(&part) {
            return Err(Error::input(format!(
                "there is no part {part} of {parts}: parts count from 1"
            )));
        }
        self.part = Some((part, parts));
        Ok(self)
    }

    /// Ends an optimisation once [`Outcome::gap`](super::Outcome::gap) is at most this: 0.01 for 1%.
    ///
    /// ```
    /// use arcwise::{Csp, Options, solve};
    ///
    /// let csp: Csp = "var x[1..9] in 1..9\nall_different(x)\nmaximize x[1] * x[2]".parse()?;
    /// let outcome = solve(&csp, &Options::default().gap(0.2))?;
    /// assert!(outcome.gap().unwrap() <= 0.2);
    /// # Ok::<(), arcwise::Error>(())
    /// ```
    #[must_use]
    pub fn gap(mut self, fraction: f64) -> Self {
        self.stop_rules.gap = Some(fraction);
        self
    }

    /// Ends an optimisation once a solution is at least this good.
    #[must_use]
    pub fn target(mut self, objective: i64) -> Self {
        self.stop_rules.target = Some(objective);
        self
    }

    /// Ends an optimisation that has a solution, once it has found no better one for this long.
    #[must_use]
    pub fn stall(mut self, time: Duration) -> Self {
        self.stop_rules.stall = Some(time);
        self
    }

    /// Takes only the solutions of a model that beat this objective, so "unsatisfiable" means that none does.
    /// Unlike a rule that says so, it leaves the [parts](Self::part) as they are.
    #[must_use]
    pub fn better_than(mut self, objective: i64) -> Self {
        self.better_than = Some(objective);
        self
    }

    /// Has [`solve_all`](super::solve_all) and [`count`](super::count) take only the solutions that are
    /// best by every goal of a model. They first prove the optimum, and take none if that is not finished.
    #[must_use]
    pub fn optimal_only(mut self, optimal_only: bool) -> Self {
        self.optimal_only = optimal_only;
        self
    }

    /// Has [`solve_all`](super::solve_all) and [`count`](super::count) tell solutions apart by these variables
    /// alone, as in `x, y` or `shift[*, 1..7]`. Each call adds to them.
    ///
    /// ```
    /// use arcwise::{Csp, Options, count};
    ///
    /// let csp: Csp = "var x, y, z in 1..3\nx < y\nminimize x".parse()?;
    /// let options = Options::default().optimal_only(true);
    /// assert_eq!(count(&csp, &options)?.to_u64(), Some(6));
    /// assert_eq!(count(&csp, &options.distinct("y"))?.to_u64(), Some(2));
    /// # Ok::<(), arcwise::Error>(())
    /// ```
    #[must_use]
    pub fn distinct(mut self, variables: impl Into<String>) -> Self {
        self.distinct.push(variables.into());
        self
    }

    /// Has [`count`](super::count) stop at this many solutions. A count that reaches it is not exact.
    #[must_use]
    pub fn limit(mut self, solutions: u64) -> Self {
        self.limit = Some(solutions);
        self
    }

    /// The unit and the sense of what a search would optimise first, if anything.
    pub(crate) fn first_goal(&self, problem: &Problem) -> Option<(Unit, Sense)> {
        let own = problem.sense().map(|sense| (problem.score_kind().unit(), sense));
        let changes = Some((Unit::ONE, Sense::Minimize));
        match self.replan.as_ref().map(|replan| replan.changes) {
            Some(Changes::First) => changes,
            Some(Changes::Last) => own.or(changes),
            Some(Changes::Free) | None => own,
        }
    }

    /// The variables that tell solutions apart, in rising order, if some are chosen.
    pub(super) fn distinct_variables(&self, problem: &Problem) -> Result<Option<Vec<VarId>>> {
        let mut chosen = Vec::new();
        for text in &self.distinct {
            let fault = |cause| Error::input(format!("--distinct {}: {cause}", quoted(text)));
            chosen.extend(problem.select(text).map_err(fault)?);
        }
        chosen.sort_unstable();
        chosen.dedup();
        Ok((!self.distinct.is_empty()).then_some(chosen))
    }

    /// Sets the number of threads; 0 means one for each core.
    #[must_use]
    pub fn threads(mut self, threads: usize) -> Self {
        self.threads = threads;
        self
    }

    pub(crate) fn thread_count(&self) -> usize {
        crate::base::thread_count(self.threads)
    }
}
