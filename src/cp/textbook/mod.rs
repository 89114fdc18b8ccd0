//! The textbook's search: revise arcs, split a domain, and on failure take the other part.
//!
//! It is a state machine that can be paused at any step and cloned. It works on the problem as written,
//! and each arc is revised by the engine's own propagators, confined to that rule and without learning.

mod arcs;
mod domains;
mod event;
mod orders;
mod support;

use std::sync::Arc;

use self::arcs::{Arcs, Revision};
pub(crate) use self::arcs::{Inference, check_arcs};
use self::domains::Domains;
use self::event::Observer;
pub(crate) use self::event::{ArcId, Event};
use self::orders::Orders;
use super::Strategy;
use crate::base::{Budget, Result, Ticks};
use crate::problem::model::{Problem, Ranges, VarId};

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

#[derive(Debug)]
struct Split {
    var: VarId,
    first: Ranges,
    /// The arcs that were waiting, which the second part has to revise as well.
    waiting: Vec<usize>,
    /// Its node's depth, which counts the second parts above it too.
    depth: usize,
    /// How many variables were known to be fixed before it.
    fixed: usize,
}

#[derive(Clone)]
pub(crate) struct Search {
    domains: Domains,
    arcs: Arcs,
    orders: Orders,
    state: State,
    splits: Vec<Arc<Split>>,
    depth: usize,
    pub(crate) nodes: u64,
    pub(crate) failures: u64,
}

impl Search {
    /// A search of the hard rules.
    pub(crate) fn new(
        problem: &Problem,
        inference: Inference,
        strategy: Strategy,
        budget: &Budget,
    ) -> Result<Self> {
        let hard = problem.rules().iter().filter(|rule| rule.weight.is_none());
        check_arcs(hard.map(|rule| rule.expr.scope().len()))?;
        let domain = |var| {
            Some(problem.domain(var).ranges())
                .filter(|domain| !domain.is_empty())
                .unwrap_or(Ranges::between(0, 0))
        };
        let domains = Domains::new((0..problem.variables()).map(domain).collect());
        let arcs = Arcs::new(problem, inference, &domains, budget)?;
        let orders = Orders::new(arcs.degrees(), strategy);
        Ok(Self {
            domains,
            arcs,
            orders,
            state: State::Propagating,
            splits: Vec::new(),
            depth: 0,
            nodes: 0,
            failures: 0,
        })
    }

    pub(crate) fn state(&self) -> State {
        self.state
    }

    pub(crate) fn domain(&self, var: VarId) -> &Ranges {
        self.domains.ranges(var)
    }

    pub(crate) fn solution(&self) -> Vec<i64> {
        (0..self.domains.variables()).map(|var| self.domains.bounds(var).0).collect()
    }

    /// The arcs that are waiting, the next one first.
    pub(crate) fn queue(&self) -> impl Iterator<Item = ArcId> + '_ {
        self.arcs.waiting()
    }

    /// Steps until a solution or the end, or for about this long.
    pub(crate) fn run(&mut self, ticks: Ticks) -> State {
        (0..=ticks / 1000).find(|_| matches!(self.step(&mut ()), State::Solved | State::Exhausted));
        self.state
    }

    pub(crate) fn step(&mut self, observer: &mut impl Observer) -> State {
        match self.state {
            State::Propagating => match self.arcs.step(&mut self.domains, observer) {
                Revision::Revised => {}
                Revision::NoneLeft => {
                    self.state = State::Consistent;
                    observer.see(Event::Consistent);
                }
                Revision::Failed(culprits) => {
                    (self.state, self.failures) = (State::Failed, self.failures + 1);
                    self.orders.blame(culprits, self.splits.last().map(|split| split.var));
                }
            },
            State::Consistent => match self.orders.variable(&self.domains) {
                Some(var) => {
                    let first = self.orders.first_part(var, &mut self.domains, &mut self.arcs);
                    self.descend(var, first, observer);
                }
                None => {
                    self.state = State::Solved;
                    observer.see(Event::Solution);
                }
            },
            State::Failed | State::Solved => self.backtrack(observer),
            State::Exhausted => {}
        }
        self.state
    }

    fn descend(&mut self, var: VarId, first: Ranges, observer: &mut impl Observer) {
        self.depth += 1;
        self.domains.push();
        observer.see(Event::Split { var, depth: self.depth });
        let waiting = self.arcs.saved();
        self.enter(var, &first, observer);
        self.splits.push(Arc::new(Split {
            var,
            first,
            waiting,
            depth: self.depth,
            fixed: self.orders.fixed,
        }));
    }

    fn backtrack(&mut self, observer: &mut impl Observer) {
        let Some(split) = self.splits.pop() else {
            self.state = State::Exhausted;
            return observer.see(Event::Exhausted);
        };
        self.domains.pop();
        self.arcs.clear();
        (self.orders.fixed, self.depth) = (split.fixed, split.depth);
        observer.see(Event::Backtrack { var: split.var, depth: split.depth });
        self.arcs.restore(&split.waiting, observer);
        self.enter(split.var, &split.first.complement(), observer);
    }

    fn enter(&mut self, var: VarId, values: &Ranges, observer: &mut impl Observer) {
        self.state =
            if self.domains.keep(var, values) { State::Propagating } else { State::Failed };
        self.arcs.wake(var, None, &self.domains, observer);
        self.nodes += 1;
    }

    fn is_open(&self) -> bool {
        matches!(self.state, State::Propagating | State::Consistent)
    }

    /// Makes the next step revise this arc. It returns false if there is no such arc, or the node is finished.
    pub(crate) fn select(&mut self, arc: ArcId) -> bool {
        let is_selected = self.is_open() && self.arcs.prefer(arc);
        self.state = if is_selected { State::Propagating } else { self.state };
        is_selected
    }

    /// Splits a domain by hand, these values first. It returns false if the node is finished, or
    /// a part would have no value.
    pub(crate) fn split(
        &mut self,
        var: VarId,
        values: &Ranges,
        observer: &mut impl Observer,
    ) -> bool {
        let kept = self.domain(var).intersection(values);
        let is_allowed = self.is_open() && (1..self.domain(var).len()).contains(&kept.len());
        if is_allowed {
            self.descend(var, kept, observer);
        }
        is_allowed
    }

    /// Gives up the present node, so that the next step backtracks.
    pub(crate) fn abandon(&mut self) {
        if self.state != State::Exhausted {
            self.state = State::Failed;
        }
    }
}
