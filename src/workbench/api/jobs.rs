//! The solves and counts that are running, so that they can be bounded and stopped.

use std::collections::VecDeque;
use std::hash::{BuildHasher, RandomState};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use crate::base::{Budget, Error, Instant, Result, limits, lock};
use crate::solve::History;

/// A stop may overtake its job on another connection. So many are remembered, for so long.
const EARLY_STOPS: usize = 64;
const EARLY_BY: Duration = Duration::from_secs(10);

pub(super) struct Jobs {
    /// No job runs longer, whatever it asks for.
    longest: Duration,
    /// Names are kept as hashes, whatever their length.
    hasher: RandomState,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    running: [Option<(u64, Budget, Arc<History>)>; limits::JOBS],
    early: VecDeque<(u64, Instant)>,
}

/// It holds one of the places until it is dropped.
pub(super) struct Job<'a> {
    jobs: &'a Jobs,
    place: usize,
    pub(super) budget: Budget,
    pub(super) history: Arc<History>,
}

impl Jobs {
    pub(super) fn new(longest: Duration) -> Self {
        Self { longest, hasher: RandomState::new(), state: Mutex::default() }
    }

    pub(super) fn start(&self, name: &str, seconds: f64, parent: &Budget) -> Result<Job<'_>> {
        if seconds <= 0.0 {
            return Err(Error::input("the time limit is a number of seconds above 0"));
        }
        let budget =
            parent.within(Duration::from_secs_f64(seconds.min(self.longest.as_secs_f64())));
        let (name, mut state) = (self.hasher.hash_one(name), lock(&self.state));
        let place = state.running.iter().position(Option::is_none).ok_or_else(|| {
            Error::input(format!(
                "{} searches are running already: stop one, or wait for it",
                limits::JOBS
            ))
        })?;
        if state.early.iter().any(|(early, time)| *early == name && time.elapsed() < EARLY_BY) {
            budget.cancel();
        }
        state.early.retain(|(early, _)| *early != name);
        let history = Arc::new(History::new());
        state.running[place] = Some((name, budget.clone(), history.clone()));
        Ok(Job { jobs: self, place, budget, history })
    }

    /// That of a job which is running.
    pub(super) fn history(&self, name: &str) -> Option<Arc<History>> {
        let name = self.hasher.hash_one(name);
        lock(&self.state)
            .running
            .iter()
            .flatten()
            .find(|job| job.0 == name)
            .map(|job| job.2.clone())
    }

    pub(super) fn stop(&self, name: &str) {
        let (name, mut state) = (self.hasher.hash_one(name), lock(&self.state));
        let mut is_early = true;
        for (_, budget, _) in state.running.iter().flatten().filter(|job| job.0 == name) {
            budget.cancel();
            is_early = false;
        }
        if is_early {
            state.early.push_front((name, Instant::now()));
            state.early.truncate(EARLY_STOPS);
        }
    }
}

impl Drop for Job<'_> {
    fn drop(&mut self) {
        lock(&self.jobs.state).running[self.place] = None;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_job_has_the_shorter_of_its_own_time_and_the_longest() {
        let is_spent = |longest, seconds| {
            let jobs = Jobs::new(Duration::from_secs(longest));
            jobs.start("job", seconds, &Budget::unlimited()).unwrap().budget.is_spent()
        };
        assert!(is_spent(0, 1e300) && is_spent(1_000_000, 1e-300));
        assert!(!is_spent(1_000_000, 1e300));
    }
}
