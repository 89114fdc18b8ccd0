//! The textbook's orders of variables and values.

use super::arcs::Arcs;
use super::domains::Domains;
use crate::base::Random;
use crate::cp::{Strategy, ValueOrder, VarOrder, tuning};
use crate::problem::model::{Ranges, VarId};

#[derive(Clone)]
pub(super) struct Orders {
    strategy: Strategy,
    degrees: Vec<f32>,
    /// The variables, of which the first are known to be fixed.
    order: Vec<VarId>,
    pub(super) fixed: usize,
    weights: Vec<f32>,
    increment: f32,
    /// The variable whose split failed last. It is tried first until it has a value.
    last_conflict: Option<VarId>,
    random: Random,
}

impl Orders {
    pub(super) fn new(degrees: Vec<f32>, strategy: Strategy) -> Self {
        let (order, weights) =
            ((0..degrees.len()).collect(), degrees.iter().map(|degree| degree + 0.01).collect());
        Self {
            strategy,
            degrees,
            order,
            fixed: 0,
            weights,
            increment: 1.0,
            last_conflict: None,
            random: Random::new(strategy.seed),
        }
    }

    pub(super) fn blame(&mut self, culprits: Option<[VarId; 2]>, split: Option<VarId>) {
        self.last_conflict = self.last_conflict.or(split);
        let Some(culprits) = culprits else { return };
        culprits.into_iter().for_each(|var| self.weights[var] += self.increment);
        self.increment *= tuning::RECENCY;
        if self.increment > 1e15 {
            self.weights.iter_mut().for_each(|weight| *weight = (*weight * 1e-15).max(1e-15));
            self.increment *= 1e-15;
        }
    }

    /// `None` once all are fixed.
    pub(super) fn variable(&mut self, domains: &Domains) -> Option<VarId> {
        let var_order = self.strategy.var_order;
        self.last_conflict = self
            .last_conflict
            .filter(|&var| !domains.is_fixed(var) && var_order == VarOrder::FailureWeighted);
        if self.last_conflict.is_some() {
            return self.last_conflict;
        }
        let mut left = if var_order == VarOrder::Input {
            1
        } else {
            (10 * tuning::COMPARISONS / self.order.len().max(1)).max(16)
        };
        let mut best: Option<(f32, VarId)> = None;
        for place in self.fixed..self.order.len() {
            let var = self.order[place];
            if domains.is_fixed(var) {
                self.order.swap(place, self.fixed);
                self.fixed += 1;
                continue;
            }
            let size = domains.ranges(var).len() as f32;
            let score = match var_order {
                VarOrder::FailureWeighted => size / self.weights[var],
                VarOrder::Input | VarOrder::SmallestDomain => size,
                VarOrder::Degree => -self.degrees[var],
                VarOrder::Random => self.random.below(1 << 24) as f32,
            };
            best = best.filter(|&best| best < (score, var)).or(Some((score, var)));
            left -= 1;
            if left == 0 {
                break;
            }
        }
        best.map(|(_, var)| var)
    }

    /// The values to try first.
    pub(super) fn first_part(
        &mut self,
        var: VarId,
        domains: &mut Domains,
        arcs: &mut Arcs,
    ) -> Ranges {
        let ((low, high), domain) = (domains.bounds(var), domains.ranges(var));
        let is_wide = domain.len() > tuning::MOST_ENUMERATED;
        let value = match self.strategy.value_order {
            ValueOrder::Halves => return Ranges::between(low, low + (high - low) / 2),
            ValueOrder::Auto if is_wide => return Ranges::between(low, low + (high - low) / 2),
            ValueOrder::Auto | ValueOrder::Ascending => None,
            ValueOrder::Descending => Some(high),
            ValueOrder::Random if is_wide => {
                domain.at_least(low + self.random.below((high - low) as usize + 1) as i64)
            }
            ValueOrder::Random => domain.iter().nth(self.random.below(domain.len() as usize)),
            ValueOrder::LeastConstraining => {
                let values: Vec<i64> = domain.iter().take(tuning::MOST_COMPARED).collect();
                values.into_iter().rev().max_by_key(|&value| arcs.options_left(var, value, domains))
            }
        };
        Ranges::between(value.unwrap_or(low), value.unwrap_or(low))
    }
}
