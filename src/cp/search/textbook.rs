//! A search of the problem as written, whose arcs and splits can be chosen by hand.

use std::sync::Arc;

use super::{Choice, HandSplit, Search, State, Strategy};
use crate::base::{Budget, Result};
use crate::cp::arcs::{Arcs, Inference, check_arcs};
use crate::cp::branch::Brancher;
use crate::cp::event::{ArcId, Observer};
use crate::cp::space::Space;
use crate::problem::model::{Problem, Ranges, VarId};

impl Search {
    /// A search of the hard rules as they were written, arc by arc and without restarts.
    pub(crate) fn watched(
        problem: &Problem,
        inference: Inference,
        strategy: Strategy,
        budget: &Budget,
    ) -> Result<Self> {
        let hard = problem.rules().iter().filter(|rule| rule.weight.is_none());
        check_arcs(hard.map(|rule| rule.expr.scope().len()))?;
        let mut space = Space::default();
        for domain in (0..problem.variables()).map(|var| problem.domain(var).ranges()) {
            space.store.add(&if domain.is_empty() { Ranges::between(0, 0) } else { domain });
        }
        let arcs = Arcs::new(problem, inference, &space.store, budget)?;
        let brancher = Brancher::with_degrees(arcs.degrees(), strategy.seed);
        Ok(Self::of(space, Some(arcs), brancher, strategy))
    }

    pub(crate) fn is_watched(&self) -> bool {
        self.arcs.is_some()
    }

    /// The arcs that are waiting, the next one first.
    pub(crate) fn queue(&self) -> impl Iterator<Item = ArcId> + '_ {
        self.arcs.iter().flat_map(Arcs::waiting)
    }

    /// Makes the next step revise this arc. It returns false if there is no such arc, or the node is finished.
    pub(crate) fn select(&mut self, arc: ArcId) -> bool {
        let is_open = matches!(self.state, State::Propagating | State::Consistent);
        let is_selected = is_open && self.arcs.as_mut().is_some_and(|arcs| arcs.prefer(arc));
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
        let kept = self.store().ranges(var).intersection(values);
        let is_open = matches!(self.state, State::Propagating | State::Consistent);
        let is_allowed = is_open && (1..self.store().size(var)).contains(&kept.len());
        if is_allowed {
            let waiting = self.arcs.as_ref().map(Arcs::saved).unwrap_or_default();
            self.decide(
                Choice::ByHand(var, Arc::new(HandSplit { first: kept, waiting })),
                observer,
            );
        }
        is_allowed
    }
}
