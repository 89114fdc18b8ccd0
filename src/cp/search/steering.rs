//! What a caller may change between steps: the order of a search, and the part that it covers.

use super::{FIRST_RUN, Search, State};
use crate::cp::branch::{ValueOrder, VarOrder};
use crate::encode::flat::Atom;
use crate::problem::model::{Phase, VarId};

impl Search {
    pub(crate) fn set_orders(&mut self, var_order: VarOrder, value_order: ValueOrder) {
        self.brancher.set_orders(var_order, value_order);
    }

    /// Splits by these phases first, and never restarts.
    pub(crate) fn follow(&mut self, plan: Vec<Phase>) {
        self.restart = self.restart.filter(|_| plan.is_empty());
        self.plan = plan.into();
    }

    /// From now on, one way to fill in the other variables is enough for each solution of the first few.
    pub(crate) fn show_only(&mut self, variables: usize) {
        self.shown = Some(variables);
    }

    pub(crate) fn set_restarts(&mut self, restarts: bool) {
        self.restart = restarts.then_some((self.counts.failures + FIRST_RUN, FIRST_RUN));
    }

    /// Makes the default order of values try these first.
    pub(crate) fn set_guide(&mut self, values: &[i64]) {
        values.clone_into(&mut self.brancher.guide);
    }

    /// Makes the default order of values random where there is no guide.
    pub(crate) fn set_exploring(&mut self, is_exploring: bool) {
        self.brancher.is_exploring = is_exploring;
    }

    /// Restarts, to go straight to this solution. No solution may have been found yet.
    pub(crate) fn start_at(&mut self, solution: &[i64]) {
        self.set_guide(solution);
        if !self.decisions.is_empty() {
            self.restart(&mut ());
        }
    }

    /// Counts work that was done on the search's behalf.
    pub(crate) fn charge(&mut self, work: u64) {
        self.space.work += work;
    }

    /// Splits only these variables from now on. There must be no decisions.
    pub(crate) fn branch_on(&mut self, variables: &[VarId]) {
        self.brancher.branch_on(variables);
    }

    /// From a consistent node without decisions, begins a search of these variables alone.
    pub(crate) fn focus(&mut self, variables: &[VarId]) {
        self.branch_on(variables);
        self.space.push();
        self.state = State::Propagating;
    }

    /// Goes back to where [`focus`](Self::focus) began.
    pub(crate) fn unfocus(&mut self) {
        self.unwind();
        self.space.pop();
        self.state = State::Consistent;
    }

    /// Gives up the present node, so that the next step backtracks.
    pub(crate) fn abandon(&mut self) {
        if self.state != State::Exhausted {
            self.state = State::Failed;
        }
    }

    /// From the next node on, looks only for solutions that cost less than this.
    pub(crate) fn demand_cost_below(&mut self, cost: i64) {
        self.cost.iter_mut().for_each(|(_, most)| *most = (*most).min(cost - 1));
    }

    /// Starts again from the root, confined to where all these atoms hold. The root must have been consistent.
    pub(crate) fn confine(&mut self, atoms: &[Atom]) {
        self.unwind();
        if let Some(progress) = self.confined.replace(self.brancher.progress) {
            self.space.pop();
            (self.brancher.progress, self.confined) = (progress, Some(progress));
        }
        self.space.push();
        let pruning = atoms.iter().try_for_each(|&atom| self.space.store.assume(atom));
        self.resume(pruning);
    }
}
