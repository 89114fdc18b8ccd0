//! What a search found.

use std::fmt;
use std::io::Write;
use std::sync::{Arc, Mutex, PoisonError};

use num_bigint::BigUint;

use super::{EarlyStop, Goal, Progress, Verified};
use crate::base::{Error, Result, Stats, limits};
use crate::problem::model::Unit;
use crate::sat::Proof;

/// The verdict of a search. It is displayed as on an `s` line.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "UPPERCASE")]
#[non_exhaustive]
pub enum Status {
    /// There is a solution.
    Satisfiable,
    /// There is a solution, and it is proved that none is better.
    #[strum(to_string = "OPTIMUM FOUND")]
    Optimum,
    /// There is none.
    Unsatisfiable,
    /// The search stopped before it could tell.
    Unknown,
}

/// What the checker says of a "no" or an optimum.
#[derive(Clone, Debug)]
pub(crate) enum Certificate {
    /// It was not asked, or there was no such claim.
    None,
    /// What it checked.
    Checked(String),
    /// Why it could not.
    Missing(&'static str),
}

/// The result of [`solve`](super::solve).
#[derive(Clone, Debug)]
pub struct Outcome {
    solution: Option<Verified>,
    is_complete: bool,
    bound: Option<i64>,
    /// Empty if the objective and the bound say it all.
    goals: Vec<Goal>,
    early_stop: Option<EarlyStop>,
    pub(crate) certificate: Certificate,
    proof: Option<Arc<Mutex<Proof>>>,
    pub(crate) stats: Stats,
}

impl Outcome {
    pub(crate) fn new(solution: Option<Verified>, is_complete: bool, stats: Stats) -> Self {
        Self {
            solution,
            is_complete,
            bound: None,
            goals: Vec::new(),
            early_stop: None,
            certificate: Certificate::None,
            proof: None,
            stats,
        }
    }

    /// The best solution found, and a value that none can beat.
    pub(crate) fn optimised(best: Verified, bound: i64, stats: Stats) -> Self {
        let is_complete = best.objective() == Some(bound);
        Self { bound: Some(bound), ..Self::new(Some(best), is_complete, stats) }
    }

    pub(super) fn of_goals(best: Verified, goals: Vec<Goal>, stats: Stats) -> Self {
        let (bound, is_complete) = (goals[0].bound(), goals.iter().all(Goal::is_proved));
        Self { bound, goals, ..Self::new(Some(best), is_complete, stats) }
    }

    /// An optimum, once the solutions that reach it have been listed as far as the `last`.
    pub(super) fn listing(mut self, last: Option<Verified>, list: Self) -> Self {
        self.stats.follow_with(list.stats);
        Self { solution: last.or(self.solution), is_complete: list.is_complete, ..self }
    }

    /// The same, but with nothing proved.
    pub(super) fn unfinished(self) -> Self {
        Self { early_stop: self.early_stop, ..Self::new(self.solution, false, self.stats) }
    }

    pub(super) fn stopped_by(self, early_stop: Option<EarlyStop>) -> Self {
        Self { early_stop: early_stop.filter(|_| !self.is_complete), ..self }
    }

    /// When optimising, the value of the best solution found.
    pub fn objective(&self) -> Option<i64> {
        self.solution.as_ref()?.objective()
    }

    /// When optimising, a value that no solution can beat.
    pub fn bound(&self) -> Option<i64> {
        self.bound
    }

    /// When optimising, each goal in its order. [`objective`](Self::objective) and [`bound`](Self::bound) are
    /// those of the first, and the status is [`Status::Optimum`] only if all are proved.
    ///
    /// ```
    /// use arcwise::{Csp, Options, solve};
    ///
    /// let csp: Csp = "var x, y in 1..9\nx + y >= 12\nminimize x + y, then x".parse()?;
    /// let goals = solve(&csp, &Options::default())?.goals();
    /// assert_eq!((goals[0].value(), goals[1].value()), (12, 3));
    /// assert!(goals[1].is_proved());
    /// # Ok::<(), arcwise::Error>(())
    /// ```
    pub fn goals(&self) -> Vec<Goal> {
        match self.solution.as_ref().and_then(Verified::score) {
            Some(score) if self.goals.is_empty() => vec![Goal {
                value: score.steps,
                bound: self.bound,
                is_certified: self.is_certified(),
                unit: score.unit,
                is_changes: false,
            }],
            _ => self.goals.clone(),
        }
    }

    /// How far the bound is from the objective, divided by the objective's absolute value, or by 1 if that is 0.
    /// An objective that is a date or a moment has no gap until it is proved.
    pub fn gap(&self) -> Option<f64> {
        self.progress().gap()
    }

    pub(crate) fn progress(&self) -> Progress {
        let score = self.solution.as_ref().and_then(Verified::score);
        let unit = score.map_or(Unit::ONE, |score| score.unit);
        Progress { objective: self.objective(), bound: self.bound, unit, goal: 0 }
    }

    /// The option that ended the search before its proof, if one did.
    pub fn early_stop(&self) -> Option<EarlyStop> {
        self.early_stop
    }

    pub(super) fn with_evidence(self, certified: Option<String>, proof: Option<Proof>) -> Self {
        let certificate = certified.map_or(Certificate::None, Certificate::Checked);
        Self { certificate, proof: proof.map(|proof| Arc::new(Mutex::new(proof))), ..self }
    }

    /// Writes the DRAT proof that [`Options::proof`](super::Options::proof) asked for. It refutes the
    /// problem's CNF, as `convert --to cnf` writes it. It fails unless the problem is unsatisfiable.
    pub fn write_proof(&self, out: &mut dyn Write) -> Result<()> {
        let proof =
            self.proof.as_ref().ok_or_else(|| Error::input("there is no proof to write"))?;
        Ok(proof.lock().unwrap_or_else(PoisonError::into_inner).write_drat(out)?)
    }

    /// The verdict.
    pub fn status(&self) -> Status {
        match (&self.solution, self.is_complete) {
            (Some(_), true) if self.bound.is_some() => Status::Optimum,
            (Some(_), _) => Status::Satisfiable,
            (None, true) => Status::Unsatisfiable,
            (None, false) => Status::Unknown,
        }
    }

    /// Whether an independent checker has confirmed that there is no solution, or no better one.
    /// [`Options::check`](super::Options::check) asks for that.
    pub fn is_certified(&self) -> bool {
        matches!(self.certificate, Certificate::Checked(_))
    }

    /// The last solution found.
    pub fn solution(&self) -> Option<&Verified> {
        self.solution.as_ref()
    }

    /// Whether the search that was asked for was finished.
    pub fn is_complete(&self) -> bool {
        self.is_complete
    }
}

/// A number of solutions, of any size. It is displayed in decimal.
#[derive(Clone, Debug)]
pub struct Count {
    pub(crate) number: BigUint,
    pub(crate) is_exact: bool,
    pub(crate) stats: Stats,
}

impl Count {
    /// Whether the counting was finished. If not, there are at least this many solutions.
    pub fn is_exact(&self) -> bool {
        self.is_exact
    }

    /// The number, if it is exact and fits.
    pub fn to_u64(&self) -> Option<u64> {
        u64::try_from(&self.number).ok().filter(|_| self.is_exact)
    }

    /// The solutions that were counted, exact or not, up to `u64::MAX`.
    pub fn at_least(&self) -> u64 {
        u64::try_from(&self.number).unwrap_or(u64::MAX)
    }

    pub(crate) fn unknown() -> Self {
        Self { number: BigUint::ZERO, is_exact: false, stats: Stats::default() }
    }

    pub(crate) fn status(&self) -> Status {
        match (self.at_least(), self.is_exact) {
            (0, true) => Status::Unsatisfiable,
            (0, false) => Status::Unknown,
            _ => Status::Satisfiable,
        }
    }

    /// Refuses a number that would take too long to put in decimal.
    pub(crate) fn printable(self) -> Result<Self> {
        limits::check("binary digits in the count", self.number.bits(), limits::COUNT_BITS)?;
        Ok(self)
    }
}

impl fmt::Display for Count {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.number.fmt(f)
    }
}
