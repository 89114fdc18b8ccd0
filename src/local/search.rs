//! The search as a state machine that can be stepped, paused and cloned.

use std::sync::Arc;

use super::compile::compile;
use super::domains::Domains;
use super::graph::{Graph, UNDEFINED};
use super::scores::Scores;
use super::{Algorithm, Individual, Settings, tuning};
use crate::base::Random;
use crate::problem::model::{Problem, VarId};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum State {
    Searching,
    /// The values are a solution, and stay so until a lower cost is demanded.
    Solved,
    /// The steps ran out, or no move can help. That is no proof that there is no solution.
    GaveUp,
}

/// Why a change was chosen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Reason {
    Random,
    /// No other change leaves fewer conflicts.
    Best,
    /// The best value for a variable that was in conflict.
    BestValue,
    /// The best change among the variables that are not tabu.
    BestNotTabu,
    /// A random change that adds no conflict.
    NoWorse,
    /// A random change that adds conflicts, which the temperature allowed.
    Uphill,
    /// The best of the changes tried, by the rules' weights.
    Weighted,
    /// One half of an exchange of values.
    Swap,
}

/// `conflicts` is the number of violated hard rules afterwards; for a rejected move, had it been made.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Event {
    Start { conflicts: usize },
    Changed { var: VarId, from: i64, to: i64, conflicts: usize, reason: Reason },
    Rejected { var: VarId, from: i64, to: i64, conflicts: usize },
    Restart { conflicts: usize },
    Generation { conflicts: usize },
    Solution,
}

#[derive(Clone, Debug)]
pub(crate) struct Search {
    pub(super) graph: Arc<Graph>,
    pub(super) domains: Arc<Domains>,
    pub(super) scores: Scores,
    pub(super) settings: Settings,
    pub(super) random: Random,
    pub(super) temperature: f64,
    /// The best first. It is empty for a method that keeps one assignment.
    pub(crate) population: Vec<Individual>,
    /// The last step at which each variable is tabu.
    pub(super) tabu_until: Vec<u64>,
    /// For each permutation, the values that the start has not given out yet.
    pub(super) spare: Vec<Vec<i64>>,
    /// How many times a weight has risen since they were last lowered.
    pub(super) raises: usize,
    /// The variables that the current start has yet to give a value; the last goes first.
    waiting: Vec<VarId>,
    state: State,
    steps: u64,
    /// The step at which the search last started or found a solution.
    fresh_at: u64,
    starts: u64,
}

impl Search {
    /// The variables get their values in the first step.
    pub(crate) fn new(problem: &Problem, settings: Settings, seed: u64) -> Self {
        let domains = match settings.algorithm {
            Algorithm::Weighting => Domains::narrowed(problem),
            _ => Domains::as_declared(problem),
        };
        let (graph, count) = (compile(problem), problem.variables());
        let has_values = (0..count).all(|var| domains.of(var).len > 0);
        Self {
            scores: Scores::new(&graph, &vec![UNDEFINED; count]),
            graph: Arc::new(graph),
            domains: Arc::new(domains),
            settings,
            random: Random::new(seed),
            temperature: settings.temperature,
            tabu_until: vec![0; count],
            spare: Vec::new(),
            population: Vec::new(),
            raises: 0,
            waiting: Vec::new(),
            state: if has_values { State::Searching } else { State::GaveUp },
            steps: 0,
            fresh_at: 0,
            starts: 0,
        }
    }

    /// Makes the start, one move, or one restart. A large greedy start takes several calls.
    pub(crate) fn step(&mut self, observer: &mut impl FnMut(Event)) -> State {
        if self.state != State::Searching {
            return self.state;
        }
        self.scores.work += 30;
        if self.starts == 0 || !self.waiting.is_empty() {
            self.start(observer);
        } else if self.is_hopeless() || self.settings.step_limit.is_some_and(|it| self.steps >= it)
        {
            self.state = State::GaveUp;
        } else {
            let patience = self.settings.patience(self.graph.variables, self.starts - 1);
            let is_stale = self.steps - self.fresh_at >= patience;
            self.steps += 1;
            match self.settings.algorithm {
                _ if is_stale => self.start(observer),
                Algorithm::RandomSampling => self.start(observer),
                Algorithm::RandomWalk => self.walk(observer),
                Algorithm::GreedyDescent | Algorithm::Tabu => self.descend(observer),
                Algorithm::MinConflicts => self.minimise_conflicts(observer),
                Algorithm::SimulatedAnnealing => self.anneal(observer),
                Algorithm::Weighting => self.repair(observer),
                Algorithm::BeamSearch | Algorithm::Genetic => self.next_generation(observer),
            }
        }
        if self.waiting.is_empty() && self.scores.violated.is_empty() {
            (self.state, self.fresh_at) = (State::Solved, self.steps);
            observer(Event::Solution);
        }
        self.state
    }

    /// Steps until the state changes, or for about this many nanoseconds by its own count.
    pub(crate) fn run(&mut self, work: u64) -> State {
        let end = self.scores.work.saturating_add(work);
        while self.step(&mut |_| {}) == State::Searching && self.scores.work < end {}
        self.state
    }

    /// From now on a solution must cost less than this. The cost is the score, negated when maximising.
    pub(crate) fn demand_cost_below(&mut self, bound: i64) {
        let Some((_, limit)) = self.graph.goal else { return };
        let most = bound.saturating_sub(1).clamp(UNDEFINED + 1, self.scores.values[limit]);
        self.scores.set(&self.graph, limit, most);
        if self.state == State::Solved && !self.scores.violated.is_empty() {
            self.state = State::Searching;
        }
    }

    /// They mean nothing until the start has been reported.
    pub(crate) fn values(&self) -> &[i64] {
        &self.scores.values[..self.graph.variables]
    }

    /// The cost of the current values, if there is anything to optimise and it is defined.
    pub(crate) fn cost(&self) -> Option<i64> {
        Some(self.scores.values[self.graph.goal?.0]).filter(|&cost| cost != UNDEFINED)
    }

    /// The number of violated hard rules.
    pub(crate) fn conflicts(&self) -> usize {
        let goal = self.graph.checks.last().filter(|check| check.rule.is_none());
        let misses_goal = goal.is_some_and(|check| self.scores.values[check.node] > 0);
        self.scores.violated.len() - usize::from(misses_goal)
    }

    /// The violated hard rules, by their places in the problem, in no particular order.
    #[cfg(test)]
    pub(super) fn violated(&self) -> impl Iterator<Item = usize> + '_ {
        self.scores.violated.iter().filter_map(|&check| self.graph.checks[check as usize].rule)
    }

    /// Moves, rejected moves and restarts so far.
    pub(crate) fn steps(&self) -> u64 {
        self.steps
    }

    /// Whether the first violated check depends on no variable.
    fn is_hopeless(&self) -> bool {
        let is_fixed =
            |&check: &u32| self.graph.nodes[self.graph.checks[check as usize].node].is_fixed;
        self.scores.violated.first().is_some_and(is_fixed)
    }

    fn start(&mut self, observer: &mut impl FnMut(Event)) {
        let is_greedy = self.settings.algorithm == Algorithm::Weighting;
        if self.waiting.is_empty() {
            self.waiting.extend((0..self.graph.variables).rev());
            (self.starts, self.fresh_at) = (self.starts + 1, self.steps);
            self.temperature = self.settings.temperature;
            if is_greedy {
                self.clear();
            }
        }
        let pause = self.scores.work + tuning::START_WORK;
        while let Some(var) = self.waiting.pop() {
            if is_greedy {
                self.place(var);
            } else {
                let value = self.domains.of(var).sample(&mut self.random);
                self.set(var, value);
            }
            if is_greedy && self.scores.work > pause && !self.waiting.is_empty() {
                return;
            }
        }
        if self.settings.algorithm.has_population() {
            self.populate();
        }
        let conflicts = self.conflicts();
        observer(if self.starts == 1 {
            Event::Start { conflicts }
        } else {
            Event::Restart { conflicts }
        });
    }

    #[inline]
    pub(super) fn set(&mut self, var: VarId, value: i64) {
        self.scores.work += 5;
        self.scores.set(&self.graph, var, value);
    }

    /// Makes a change for good, and reports it.
    pub(super) fn change(
        &mut self,
        var: VarId,
        to: i64,
        reason: Reason,
        observer: &mut impl FnMut(Event),
    ) {
        let from = self.scores.values[var];
        self.set(var, to);
        // Some variable must stay free to move.
        let tenure = self.settings.tabu_tenure.min(self.graph.variables as u64 / 2);
        self.tabu_until[var] = self.steps + tenure;
        observer(Event::Changed { var, from, to, conflicts: self.conflicts(), reason });
    }

    pub(super) fn is_tabu(&self, var: VarId) -> bool {
        self.tabu_until[var] >= self.steps
    }

    pub(super) fn chance(&mut self, probability: f64) -> bool {
        ((self.random.bits() >> 11) as f64) < probability * (1u64 << 53) as f64
    }

    /// There must be one.
    pub(super) fn any_violated_check(&mut self) -> usize {
        self.scores.violated[self.random.below(self.scores.violated.len())] as usize
    }

    /// A variable in conflict, and a change to it that looks helpful.
    pub(super) fn culprit(&mut self, check: usize) -> Option<(VarId, i64)> {
        self.scores.blame(&self.graph, self.graph.checks[check].node, &mut self.random)
    }
}

/// The candidate with the least score so far. Each of several equals is as likely to be kept.
pub(super) struct Best<S, T> {
    pub(super) found: Option<(S, T)>,
    ties: usize,
}

impl<S: Ord, T> Best<S, T> {
    pub(super) fn new() -> Self {
        Self { found: None, ties: 0 }
    }

    pub(super) fn offer(&mut self, score: S, candidate: T, random: &mut Random) {
        match &self.found {
            Some((least, _)) if score > *least => return,
            Some((least, _)) if score == *least => self.ties += 1,
            _ => self.ties = 1,
        }
        if self.ties == 1 || random.below(self.ties) == 0 {
            self.found = Some((score, candidate));
        }
    }
}
