//! The engines that can pause, as they run in a race.

use std::borrow::BorrowMut;

use super::incumbent::Board;
use crate::base::Stats;
use crate::cp::{Search, State};
use crate::local;

pub(super) trait Runner: Send {
    /// Works for about this many nanoseconds, by its own count. It returns false if it can add nothing more.
    fn turn(&mut self, work: u64, board: &Board<'_>) -> bool;

    /// How often it has brought a better solution.
    fn finds(&self) -> u64;

    fn report(&self, stats: &mut Stats);
}

/// A complete search, with branch and bound.
pub(super) struct Tree<S> {
    search: S,
    name: &'static str,
    /// The cost of the last solution that it took as its guide.
    guided_by: i64,
    finds: u64,
}

impl<S> Tree<S> {
    pub(super) fn new(search: S, name: &'static str) -> Self {
        Self { search, name, guided_by: i64::MAX, finds: 0 }
    }
}

impl<S: BorrowMut<Search> + Send> Runner for Tree<S> {
    fn turn(&mut self, work: u64, board: &Board<'_>) -> bool {
        let search = self.search.borrow_mut();
        let limit = search.work() + work;
        while search.work() < limit && !board.budget.is_spent() {
            if board.cost() < self.guided_by {
                self.guided_by = board.cost();
                search.demand_cost_below(self.guided_by);
                board
                    .incumbent()
                    .iter()
                    .filter_map(|best| best.values())
                    .for_each(|(_, values)| search.set_guide(values));
            }
            match search.run(limit - search.work()) {
                State::Solved => {
                    // A watched search knows nothing of the objective, which may be undefined.
                    let values = search.solution();
                    search.charge(40 * (values.len() + board.problem.rules().len()) as u64);
                    if !search.is_watched()
                        || board.problem.objective().is_none()
                        || board.problem.score(&values).is_some()
                    {
                        self.finds += u64::from(board.offer(values, self.name));
                    }
                }
                State::Exhausted => board.finish(self.name),
                _ => {}
            }
        }
        search.cost_bound().into_iter().for_each(|bound| board.raise(bound, self.name));
        true
    }

    fn finds(&self) -> u64 {
        self.finds
    }

    fn report(&self, stats: &mut Stats) {
        let counts = self.search.borrow().counts();
        stats.add("nodes", counts.nodes);
        stats.add("failures", counts.failures);
        stats.add("restarts", counts.restarts);
    }
}

pub(super) struct Local {
    settings: local::Settings,
    seed: u64,
    search: Option<local::Search>,
    /// The work that it may still do without finding anything, and what that starts from.
    patience: (u64, u64),
    finds: u64,
}

impl Local {
    pub(super) fn new(settings: local::Settings, seed: u64, patience: u64) -> Self {
        Self { settings, seed, search: None, patience: (patience, patience), finds: 0 }
    }
}

impl Runner for Local {
    fn turn(&mut self, work: u64, board: &Board<'_>) -> bool {
        let search = self
            .search
            .get_or_insert_with(|| local::Search::new(board.problem, self.settings, self.seed));
        if board.cost() < i64::MAX {
            search.demand_cost_below(board.cost());
        }
        self.patience.0 = self.patience.0.saturating_sub(work);
        match search.run(work) {
            local::State::Solved if board.offer(search.values().to_vec(), "local search") => {
                (self.patience.0, self.finds) = (self.patience.1, self.finds + 1)
            }
            local::State::GaveUp => return false,
            _ => {}
        }
        self.patience.0 > 0
    }

    fn finds(&self) -> u64 {
        self.finds
    }

    fn report(&self, stats: &mut Stats) {
        self.search.iter().for_each(|search| stats.add("local_steps", search.steps()));
    }
}
