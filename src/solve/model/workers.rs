//! The engines that can pause, as they run in a race.

use std::borrow::BorrowMut;

use super::incumbent::Incumbent;
use crate::base::{Stats, Ticks, Turn, Worker};
use crate::cp::{Search, State};
use crate::local;

/// A complete search, with branch and bound.
pub(super) struct Tree<'a, S> {
    incumbent: &'a Incumbent<'a>,
    search: S,
    name: &'static str,
    /// The cost of the last solution that it took as its guide.
    guided_by: i64,
}

impl<'a, S> Tree<'a, S> {
    pub(super) fn new(search: S, name: &'static str, incumbent: &'a Incumbent<'a>) -> Self {
        Self { incumbent, search, name, guided_by: i64::MAX }
    }
}

impl<S: BorrowMut<Search>> Worker for Tree<'_, S> {
    fn turn(&mut self, work: Ticks) -> Turn {
        let incumbent = self.incumbent;
        let search = self.search.borrow_mut();
        let (limit, mut has_improved) = (search.work() + work, false);
        while search.work() < limit && !incumbent.budget.is_spent() {
            if incumbent.cost() < self.guided_by {
                self.guided_by = incumbent.cost();
                search.demand_cost_below(self.guided_by);
                incumbent
                    .solution()
                    .iter()
                    .filter_map(|best| best.values())
                    .for_each(|(_, values)| search.set_guide(values));
            }
            match search.run(limit - search.work()) {
                State::Solved => {
                    // A watched search knows nothing of the objective, which may be undefined.
                    let values = search.solution();
                    search.charge(40 * (values.len() + incumbent.problem.rules().len()) as u64);
                    if !search.is_watched()
                        || incumbent.problem.objective().is_none()
                        || incumbent.problem.score(&values).is_some()
                    {
                        has_improved |= incumbent.offer(values, self.name);
                    }
                }
                State::Exhausted => incumbent.finish(self.name),
                _ => {}
            }
        }
        search.cost_bound().into_iter().for_each(|bound| incumbent.raise(bound, self.name));
        if has_improved { Turn::Improved(work) } else { Turn::Worked(work) }
    }

    fn report(&self, stats: &mut Stats) {
        let counts = self.search.borrow().counts();
        stats.add("nodes", counts.nodes);
        stats.add("failures", counts.failures);
        stats.add("restarts", counts.restarts);
    }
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
            local::State::Solved if incumbent.offer(search.values().to_vec(), "local search") => {
                self.patience.0 = self.patience.1;
                Turn::Improved(work)
            }
            local::State::GaveUp => Turn::Done,
            _ if self.patience.0 == 0 => Turn::Done,
            _ => Turn::Worked(work),
        }
    }

    fn report(&self, stats: &mut Stats) {
        self.search.iter().for_each(|search| stats.add("local_steps", search.steps()));
    }
}
