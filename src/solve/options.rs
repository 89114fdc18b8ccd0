//! How to search.

use crate::base::Budget;

/// Which engines may answer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Engine {
    /// Whichever suit the problem.
    #[default]
    Auto,
    /// varisat alone.
    Sat,
}

/// How to search. The default is every core, no time limit, and the engines that suit the problem.
#[derive(Clone, Debug, Default)]
pub struct Options {
    pub(crate) budget: Budget,
    pub(crate) engine: Engine,
    pub(crate) seed: u64,
    pub(crate) max: bool,
    pub(crate) check: bool,
    pub(crate) keeps_proof: bool,
    /// 0 for one on each core.
    threads: usize,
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

    /// Makes [`solve`](super::solve) treat the constraints as wishes, and satisfy the greatest weight.
    #[must_use]
    pub fn max(mut self, max: bool) -> Self {
        self.max = max;
        self
    }

    /// Fixes every random choice. On one thread, the outcome is then the same on every run.
    #[must_use]
    pub fn seed(mut self, seed: u64) -> Self {
        self.seed = seed;
        self
    }

    /// Has an independent checker certify that there is no solution, before that is reported.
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

    /// Sets the number of threads; 0 means one for each core.
    #[must_use]
    pub fn threads(mut self, threads: usize) -> Self {
        self.threads = threads;
        self
    }

    pub(crate) fn thread_count(&self) -> usize {
        match self.threads {
            0 => std::thread::available_parallelism().map_or(1, usize::from),
            threads => threads,
        }
    }
}
