//! How far an optimisation has come, and the rules that end it before its proof.

use std::fmt;
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Duration;

use super::{History, Options};
use crate::base::{Budget, lock};
use crate::problem::model::{Sense, Unit};

/// The option that ended an optimisation before its proof. It is displayed in lower case.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum EarlyStop {
    /// [`Options::gap`]
    Gap,
    /// [`Options::target`]
    Target,
    /// [`Options::stall`]
    Stall,
}

/// When to settle for a solution. Any one of them is enough.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct StopRules {
    pub(crate) gap: Option<f64>,
    pub(crate) target: Option<i64>,
    pub(crate) stall: Option<Duration>,
}

/// The value of the best solution so far, and one that no solution can beat.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Progress {
    pub(crate) objective: Option<i64>,
    pub(crate) bound: Option<i64>,
    pub(crate) unit: Unit,
    /// Which goal those belong to, from 0.
    pub(crate) goal: usize,
}

impl Default for Progress {
    fn default() -> Self {
        Self { objective: None, bound: None, unit: Unit::ONE, goal: 0 }
    }
}

impl Progress {
    /// For a date, this would depend on where the calendar starts, so it has none until it is 0.
    pub(crate) fn gap(self) -> Option<f64> {
        let objective = self.objective?;
        let distance = objective.abs_diff(self.bound?);
        (distance == 0 || !self.unit.sort.is_instant())
            .then(|| distance as f64 / objective.unsigned_abs().max(1) as f64)
    }
}

impl fmt::Display for Progress {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.objective.map(|objective| self.unit.of(objective)) {
            Some(value) if self.goal > 0 => write!(f, "goal {} at {value}", self.goal + 1)?,
            Some(objective) => write!(f, "objective {objective}")?,
            None => write!(f, "no solution yet")?,
        }
        self.bound.map_or(Ok(()), |bound| write!(f, ", bound {}", self.unit.of(bound)))?;
        // Only a proof may read as a gap of 0.
        let percent = |gap: f64| if gap > 0.0 { (100.0 * gap).max(0.01) } else { 0.0 };
        self.gap().map_or(Ok(()), |gap| write!(f, ", gap {:.2}%", percent(gap)))
    }
}

/// Hears of better solutions and bounds from any thread, and ends the search when a rule says so.
pub(super) struct Monitor {
    /// The search must run within it.
    pub(super) budget: Budget,
    rules: StopRules,
    sense: Sense,
    progress: Mutex<Progress>,
    /// Where it is shown from.
    shared: Option<Arc<Mutex<Progress>>>,
    history: Option<Arc<History>>,
    stop: OnceLock<EarlyStop>,
}

impl Monitor {
    pub(super) fn new(options: &Options, sense: Sense) -> Self {
        let (rules, budget) = (options.stop_rules, &options.budget);
        Self {
            budget: rules.stall.map_or_else(|| budget.child(), |stall| budget.renewable(stall)),
            rules,
            sense,
            progress: Mutex::new(Progress { goal: options.goal, ..Progress::default() }),
            shared: options.progress.clone(),
            history: options.history.clone(),
            stop: OnceLock::new(),
        }
    }

    pub(super) fn counting(self, unit: Unit) -> Self {
        lock(&self.progress).unit = unit;
        self
    }

    fn beats(&self, one: i64, other: i64) -> bool {
        if self.sense == Sense::Minimize { one < other } else { one > other }
    }

    /// Takes whatever is news. The bound need hold only for solutions that beat the best.
    pub(super) fn note(&self, objective: Option<i64>, bound: Option<i64>) {
        let mut known = lock(&self.progress);
        if objective.is_some_and(|new| known.objective.is_none_or(|old| self.beats(new, old))) {
            known.objective = objective;
            self.budget.renew();
        }
        if bound.is_some_and(|new| known.bound.is_none_or(|old| self.beats(old, new))) {
            known.bound = bound;
        }
        if known.objective.zip(known.bound).is_some_and(|(best, bound)| self.beats(best, bound)) {
            known.bound = known.objective;
        }
        self.shared.iter().for_each(|shared| *lock(shared) = *known);
        self.history.iter().for_each(|history| history.note(*known));
        let Some(objective) = known.objective else { return };
        let stop = if self.rules.target.is_some_and(|target| !self.beats(target, objective)) {
            EarlyStop::Target
        } else if known.gap().zip(self.rules.gap).is_some_and(|(gap, most)| gap <= most) {
            EarlyStop::Gap
        } else {
            return;
        };
        let _ = self.stop.set(stop);
        self.budget.cancel();
    }

    pub(super) fn early_stop(&self) -> Option<EarlyStop> {
        self.stop.get().copied().or(self.budget.has_lapsed().then_some(EarlyStop::Stall))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::Random;
    use crate::testing::{problem_solutions, random_instance, random_problem};
    use crate::{Csp, Engine, Status, solve};

    #[test]
    fn an_early_stop_keeps_its_word_and_claims_no_optimum() {
        let (random, mut stops) = (&mut Random::new(31), [0; 2]);
        for round in 0..3000 {
            let options =
                Options::default().threads(1).engine([Engine::Auto, Engine::Sat][round % 2]);
            let (csp, options, sense): (Csp, _, _) = if round % 3 == 0 {
                (random_instance(random).into(), options.max_csp(true), Sense::Maximize)
            } else {
                let problem = random_problem(random, true);
                let Some(sense) = problem.sense() else { continue };
                if problem_solutions(&problem).is_empty() {
                    continue;
                }
                (problem.into(), options, sense)
            };
            let sign = if sense == Sense::Minimize { 1 } else { -1 };
            let best = solve(&csp, &options).unwrap().objective().unwrap();
            let (gap, target) =
                (random.below(100) as f64 / 100.0, best + sign * (random.below(8) as i64 - 2));
            let options = if random.coin() { options.gap(gap) } else { options.target(target) };
            let outcome = solve(&csp, &options).unwrap();
            let (objective, bound) = (outcome.objective().unwrap(), outcome.bound().unwrap());
            assert!(sign * bound <= sign * best && sign * best <= sign * objective);
            assert_eq!(outcome.status() == Status::Optimum, outcome.early_stop().is_none());
            match outcome.early_stop() {
                None => assert_eq!(objective, best),
                Some(EarlyStop::Gap) => {
                    assert!(outcome.gap().unwrap() <= gap);
                    stops[0] += 1;
                }
                Some(stop) => {
                    assert!(stop == EarlyStop::Target && sign * objective <= sign * target);
                    stops[1] += 1;
                }
            }
        }
        assert!(stops.iter().all(|&count| count > 10), "{stops:?}");
    }

    #[test]
    fn a_stall_counts_from_the_first_solution() {
        let monitor = Monitor::new(&Options::default().stall(Duration::ZERO), Sense::Minimize);
        monitor.note(None, Some(3));
        assert!(!monitor.budget.is_spent());
        monitor.note(Some(9), None);
        assert!(monitor.budget.is_spent());
        assert_eq!(monitor.early_stop(), Some(EarlyStop::Stall));
    }

    #[test]
    fn only_a_proof_reads_as_no_gap() {
        let shown = |objective, bound| {
            Progress { objective, bound: Some(bound), ..Progress::default() }.to_string()
        };
        assert_eq!(shown(Some(-40), -50), "objective -40, bound -50, gap 25.00%");
        assert_eq!(shown(Some(1000000), 999999), "objective 1000000, bound 999999, gap 0.01%");
        assert_eq!(shown(Some(0), 0), "objective 0, bound 0, gap 0.00%");
        assert_eq!(shown(None, 7), "no solution yet, bound 7");
    }
}
