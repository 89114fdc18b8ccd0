//! The textbook's methods, as they run in a race.

use super::incumbent::Incumbent;
use crate::base::{Stats, Ticks, Turn, Worker};
use crate::cp::textbook::{Search, State};
use crate::local;

/// Arc by arc. It knows nothing of the objective, and so goes through every solution.
pub(super) struct Textbook<'a>(pub(super) Search, pub(super) &'a Incumbent<'a>);

impl Worker for Textbook<'_> {
    fn turn(&mut self, ticks: Ticks) -> Turn {
        let (Self(search, incumbent), name) = (self, "tree search");
        match search.run(ticks) {
            State::Solved if is_defined(incumbent.problem, &search.solution()) => {
                _ = incumbent.offer(search.solution(), name)
            }
            State::Exhausted => incumbent.finish(name),
            _ => {}
        }
        Turn::Worked(ticks)
    }

    fn report(&self, stats: &mut Stats) {
        stats.add("nodes", self.0.nodes);
        stats.add("failures", self.0.failures);
    }
}

/// Whether any objective has a value.
pub(super) fn is_defined(problem: &crate::problem::model::Problem, values: &[i64]) -> bool {
    problem.objective().is_none() || problem.score(values).is_some()
}

pub(super) struct Local<'a> {
    incumbent: &'a Incumbent<'a>,
    settings: local::Settings,
    seed: u64,
    search: Option<local::Search>,
    /// The work that it may still do without finding anything, and what that starts from.
    patience: (u64, u64),
}

impl<'a> Local<'a> {
    pub(super) fn new(
        settings: local::Settings,
        seed: u64,
        patience: u64,
        incumbent: &'a Incumbent<'a>,
    ) -> Self {
        Self { incumbent, settings, seed, search: None, patience: (patience, patience) }
    }
}

impl Worker for Local<'_> {
    fn turn(&mut self, work: Ticks) -> Turn {
        let incumbent = self.incumbent;
        let search = self
            .search
            .get_or_insert_with(|| local::Search::new(incumbent.problem, self.settings, self.seed));
        if incumbent.cost() < i64::MAX {
            search.demand_cost_below(incumbent.cost());
        }
        self.patience.0 = self.patience.0.saturating_sub(work);
        match search.run(work) {
            local::State::Solved
                if incumbent.offer(search.values().to_vec(), "local search").is_some() =>
            {
                self.patience.0 = self.patience.1;
                Turn::Improved(work)
            }
            local::State::GaveUp => Turn::Done,
            _ if self.patience.0 == 0 => Turn::Done,
            _ if incumbent.cost() == i64::MAX => Turn::Led(work),
            _ => Turn::Worked(work),
        }
    }

    fn report(&self, stats: &mut Stats) {
        self.search.iter().for_each(|search| stats.add("local_steps", search.steps()));
    }
}
