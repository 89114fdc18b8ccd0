//! The search: propagate, split a domain, and on failure take the other part.
//!
//! It is a state machine that can be paused at any step and cloned. Unwatched, a step runs the
//! propagators of the whole flat problem; watched, it revises one arc of the problem as written.

mod steering;
mod textbook;

use std::sync::Arc;

use super::arcs::Arcs;
use super::branch::{Brancher, Progress, ValueOrder, VarOrder};
use super::compile::compile;
use super::event::{Event, Observer};
use super::space::{Propagation, Space};
use super::store::{Pruning, Store};
use crate::base::{Budget, Stopped};
use crate::encode::flat::{Atom, Flat, Test};
use crate::problem::model::{Phase, Ranges, VarId};

/// The nanoseconds after which an unwatched step returns, even before a fixpoint.
const STEP_WORK: u64 = 500_000;
/// The failures before the first restart. Each run is longer, so the search stays complete.
const FIRST_RUN: u64 = 100;
/// The most values among which the least constraining is sought.
const MOST_COMPARED: usize = 64;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Strategy {
    pub(crate) var_order: VarOrder,
    pub(crate) value_order: ValueOrder,
    pub(crate) seed: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum State {
    Propagating,
    /// Nothing more follows, and the next step splits a domain.
    Consistent,
    /// The next step backtracks, after this and after a solution.
    Failed,
    Solved,
    Exhausted,
}

#[derive(Clone, Debug)]
enum Choice {
    Atom(Atom),
    ByHand(VarId, Arc<HandSplit>),
}

#[derive(Debug)]
struct HandSplit {
    first: Ranges,
    /// The arcs that were waiting, which the second part has to revise as well.
    waiting: Vec<usize>,
}

#[derive(Clone, Debug)]
struct Decision {
    choice: Choice,
    /// The brancher's, before it.
    progress: Progress,
    /// Whether it came after every variable that is shown had its value.
    is_hidden: bool,
    /// Its node's depth, which counts the second parts above it too.
    depth: usize,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Counts {
    pub(crate) nodes: u64,
    pub(crate) failures: u64,
    pub(crate) restarts: u64,
}

#[derive(Clone)]
pub(crate) struct Search {
    space: Space,
    arcs: Option<Arcs>,
    pub(super) brancher: Brancher,
    state: State,
    decisions: Vec<Decision>,
    depth: usize,
    /// While the search is confined, the brancher's progress outside.
    confined: Option<Progress>,
    plan: Arc<[Phase]>,
    /// If only the first variables tell one solution from another, how many.
    shown: Option<usize>,
    /// The cost variable, and the most that it may be.
    cost: Option<(VarId, i64)>,
    /// No solution that is still wanted costs less.
    cost_bound: Option<i64>,
    /// The failures at which the next restart comes, and the length of that run.
    restart: Option<(u64, u64)>,
    counts: Counts,
}

impl Search {
    /// With the default order of variables, it restarts until its first solution.
    pub(crate) fn new(flat: &Flat, strategy: Strategy, budget: &Budget) -> Result<Self, Stopped> {
        let mut search =
            Self::of(compile(flat, budget)?, None, Brancher::new(flat, strategy.seed), strategy);
        search.cost = flat.cost.map(|var| (var, i64::MAX));
        search.set_restarts(strategy.var_order == VarOrder::FailureWeighted);
        Ok(search)
    }

    fn of(space: Space, arcs: Option<Arcs>, brancher: Brancher, strategy: Strategy) -> Self {
        let (state, counts) = (State::Propagating, Counts::default());
        let mut search = Self {
            space,
            arcs,
            brancher,
            state,
            decisions: Vec::new(),
            depth: 0,
            confined: None,
            plan: Arc::default(),
            shown: None,
            cost: None,
            cost_bound: None,
            restart: None,
            counts,
        };
        search.set_orders(strategy.var_order, strategy.value_order);
        search
    }

    pub(crate) fn cost_bound(&self) -> Option<i64> {
        self.cost_bound
    }

    /// The solutions that this node stands for, if that is plain: 1 when solved, or all the values of
    /// a last variable that nothing constrains. The node is then given up.
    #[inline]
    pub(crate) fn take_solutions(&mut self) -> u64 {
        if self.state != State::Consistent {
            return (self.state == State::Solved).into();
        }
        let Some(var) =
            self.brancher.last_open(&self.space.store).filter(|&var| self.space.is_free(var))
        else {
            return 0;
        };
        self.abandon();
        self.space.store.size(var)
    }

    pub(crate) fn state(&self) -> State {
        self.state
    }

    pub(crate) fn store(&self) -> &Store {
        &self.space.store
    }

    pub(crate) fn counts(&self) -> Counts {
        self.counts
    }

    /// About how many nanoseconds an unwatched search has taken, by a count that repeats from run to run.
    pub(crate) fn work(&self) -> u64 {
        self.space.work
    }

    /// The values of the problem's own variables, once solved.
    pub(crate) fn solution(&self) -> Vec<i64> {
        (0..self.brancher.own()).map(|var| self.space.store.min(var)).collect()
    }

    /// Steps until a solution or the end, or until about this many nanoseconds are spent.
    pub(crate) fn run(&mut self, work: u64) -> State {
        let limit = self.space.work.saturating_add(work);
        while !matches!(self.step(&mut ()), State::Solved | State::Exhausted)
            && self.space.work < limit
        {}
        self.state
    }

    #[inline]
    pub(crate) fn step(&mut self, observer: &mut impl Observer) -> State {
        match self.state {
            State::Propagating => self.propagate(observer),
            State::Consistent => self.branch(observer),
            State::Failed
                if self.restart.is_some_and(|(due, _)| self.counts.failures >= due)
                    && self.decisions.len() > 1 =>
            {
                self.restart(observer);
            }
            State::Failed | State::Solved => self.backtrack(observer),
            State::Exhausted => {}
        }
        self.state
    }

    #[inline]
    fn propagate(&mut self, observer: &mut impl Observer) {
        let progress = match &mut self.arcs {
            Some(arcs) => {
                self.space.work += 1000;
                arcs.step(&mut self.space.store, observer)
            }
            None => self.space.propagate(STEP_WORK, self.space.store.depth() == 0),
        };
        match progress {
            Propagation::Paused => {}
            Propagation::Fixpoint => {
                self.state = State::Consistent;
                if self.space.store.depth() == 0 {
                    self.cost_bound = self.cost.map(|(var, _)| self.space.store.min(var));
                }
                observer.see(Event::Consistent);
            }
            Propagation::Failed(culprit) => {
                self.state = State::Failed;
                self.counts.failures += 1;
                self.brancher.blame(culprit, &self.space);
                let split = self.decisions.last().map(|decision| decision.choice.var());
                self.brancher.last_conflict = self.brancher.last_conflict.or(split);
            }
        }
    }

    #[inline]
    fn branch(&mut self, observer: &mut impl Observer) {
        if let Some(atom) = self.brancher.planned(&self.plan, &mut self.space) {
            return self.decide(Choice::Atom(atom), observer);
        }
        let Some(var) = self.brancher.variable(&mut self.space) else {
            self.state = State::Solved;
            // A restart could meet this solution again, unless the cost must now be lower.
            self.restart = self.restart.filter(|_| self.cost.is_some());
            return observer.see(Event::Solution);
        };
        let mut atom = self.brancher.split(var, &self.space.store);
        if self.brancher.value_order() == ValueOrder::LeastConstraining {
            let values: Vec<i64> = self.store().values(var).take(MOST_COMPARED).collect();
            atom.value = values
                .into_iter()
                .rev()
                .max_by_key(|&value| self.options_left(var, value))
                .unwrap_or(atom.value);
        }
        self.decide(Choice::Atom(atom), observer);
    }

    fn options_left(&mut self, var: VarId, value: i64) -> u64 {
        if let Some(arcs) = &mut self.arcs {
            return arcs.options_left(var, value, &mut self.space.store);
        }
        self.space.push();
        let state = self
            .space
            .store
            .assume(Atom::new(var, Test::Equal, value))
            .map(|()| self.space.propagate(STEP_WORK, false));
        let sizes = (0..self.brancher.own()).map(|var| self.space.store.size(var));
        let left = if matches!(state, Ok(Propagation::Fixpoint)) {
            sizes.fold(0, u64::saturating_add)
        } else {
            0
        };
        self.space.pop();
        left
    }

    #[inline]
    fn decide(&mut self, choice: Choice, observer: &mut impl Observer) {
        let is_hidden =
            self.shown.is_some_and(|shown| (0..shown).rev().all(|var| self.store().is_fixed(var)));
        self.depth += 1;
        self.space.push();
        observer.see(Event::Split { var: choice.var(), depth: self.depth });
        self.enter(&choice, true, observer);
        self.decisions.push(Decision {
            choice,
            progress: self.brancher.progress,
            is_hidden,
            depth: self.depth,
        });
    }

    #[inline]
    fn backtrack(&mut self, observer: &mut impl Observer) {
        // Another way to complete the same solution is of no interest.
        while self.state == State::Solved && self.decisions.pop_if(|last| last.is_hidden).is_some()
        {
            self.space.pop();
        }
        let Some(Decision { choice, progress, depth, .. }) = self.decisions.pop() else {
            self.state = State::Exhausted;
            return observer.see(Event::Exhausted);
        };
        self.space.pop();
        self.arcs.iter_mut().for_each(Arcs::clear);
        (self.brancher.progress, self.brancher.retried, self.depth) =
            (progress, Some(choice.var()), depth);
        observer.see(Event::Backtrack { var: choice.var(), depth });
        self.enter(&choice, false, observer);
    }

    #[inline]
    fn enter(&mut self, choice: &Choice, is_first: bool, observer: &mut impl Observer) {
        let store = &mut self.space.store;
        let pruning = match choice {
            Choice::Atom(atom) => store.assume(if is_first { *atom } else { !*atom }),
            Choice::ByHand(var, split) if is_first => store.keep(*var, &split.first),
            Choice::ByHand(var, split) => {
                self.arcs.iter_mut().for_each(|arcs| arcs.restore(&split.waiting, observer));
                store.keep(*var, &split.first.complement())
            }
        };
        self.arcs.iter_mut().for_each(|arcs| arcs.wake(choice.var(), None, store, observer));
        self.counts.nodes += 1;
        self.resume(pruning);
    }

    #[inline]
    fn resume(&mut self, pruning: Pruning) {
        self.space.work += 60;
        let pruning = pruning.and_then(|()| {
            self.cost.map_or(Ok(()), |(var, most)| self.space.store.set_max(var, most))
        });
        self.state = if pruning.is_ok() { State::Propagating } else { State::Failed };
    }

    fn unwind(&mut self) {
        self.decisions
            .first()
            .into_iter()
            .for_each(|first| self.brancher.progress = first.progress);
        self.decisions.drain(..).for_each(|_| self.space.pop());
        (self.depth, self.brancher.last_conflict) = (0, None);
    }

    fn restart(&mut self, observer: &mut impl Observer) {
        self.counts.restarts += 1;
        // An optimum needs a proof, and every restart throws part of that away.
        let longer = |run: u64| if self.cost.is_some() { 3 * run } else { run + run / 2 };
        self.restart =
            self.restart.map(|(_, run)| (self.counts.failures + longer(run), longer(run)));
        self.brancher.is_exploring = self.counts.restarts % 2 == 1 && self.cost.is_none();
        self.unwind();
        observer.see(Event::Restart);
        self.resume(Ok(()));
    }
}

impl Choice {
    fn var(&self) -> VarId {
        match self {
            Self::Atom(atom) => atom.var,
            Self::ByHand(var, _) => *var,
        }
    }
}
