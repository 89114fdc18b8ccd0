//! The methods of Poole and Mackworth's textbook, which judge values by the number of violated rules.

use super::domains::nearest;
use super::search::Best;
use super::{Algorithm, Event, Reason, Search, tuning};
use crate::problem::model::VarId;

impl Search {
    /// The whole domain if it has at most `limit` values. Otherwise that many: the one `change` away, and
    /// others both near the current value and anywhere.
    pub(super) fn candidates(
        &mut self,
        var: VarId,
        change: i64,
        limit: usize,
    ) -> impl Iterator<Item = i64> + use<> {
        let (domain, value) = (self.domains.of(var), self.scores.values[var]);
        let mut values = Vec::with_capacity(limit.min(domain.len as usize));
        if domain.len <= limit as u64 {
            values.extend(domain.ranges.iter());
        } else {
            let shifted = |change: i64| nearest(&domain.ranges, value.saturating_add(change));
            values.push(shifted(change));
            while values.len() + 1 < limit {
                let scale = self.random.below(domain.len.ilog2() as usize + 1);
                let distance = 1 + (self.random.bits() & ((1 << scale) - 1)) as i64;
                values.push(shifted(if self.random.coin() { distance } else { -distance }));
                values.push(domain.sample(&mut self.random));
            }
        }
        self.scores.work += 20 + 4 * values.len() as u64;
        values.into_iter()
    }

    fn random_change(&mut self) -> (VarId, i64) {
        let var = self.random.below(self.graph.variables);
        (var, self.domains.of(var).sample_other(self.scores.values[var], &mut self.random))
    }

    pub(super) fn walk(&mut self, observer: &mut impl FnMut(Event)) {
        let (var, value) = self.random_change();
        self.change(var, value, Reason::Random, observer);
    }

    /// Offers each other value of the variable.
    fn try_values(&mut self, var: VarId, change: i64, best: &mut Best<usize, (VarId, i64)>) {
        let current = self.scores.values[var];
        for value in self.candidates(var, change, tuning::BREADTH).filter(|&value| value != current)
        {
            self.set(var, value);
            best.offer(self.scores.violated.len(), (var, value), &mut self.random);
        }
        self.set(var, current);
    }

    /// Moves to the best neighbour, even if that is no better.
    pub(super) fn descend(&mut self, observer: &mut impl FnMut(Event)) {
        if self.chance(self.settings.walk_probability) {
            return self.walk(observer);
        }
        let (count, has_tabu) = (self.graph.variables, self.settings.algorithm == Algorithm::Tabu);
        let mut best = Best::new();
        for place in 0..count.min(tuning::BREADTH) {
            let var = if count > tuning::BREADTH { self.random.below(count) } else { place };
            if !(has_tabu && self.is_tabu(var)) {
                self.try_values(var, 0, &mut best);
            }
        }
        let reason = if has_tabu { Reason::BestNotTabu } else { Reason::Best };
        match best.found {
            Some((_, (var, value))) => self.change(var, value, reason, observer),
            None => self.walk(observer),
        }
    }

    pub(super) fn minimise_conflicts(&mut self, observer: &mut impl FnMut(Event)) {
        let (check, walks) =
            (self.any_violated_check(), self.chance(self.settings.walk_probability));
        let Some((var, change)) = self.culprit(check).filter(|_| !walks) else {
            return self.walk(observer);
        };
        let mut best = Best::new();
        best.offer(self.scores.violated.len(), (var, self.scores.values[var]), &mut self.random);
        self.try_values(var, change, &mut best);
        if let Some((_, (var, value))) = best.found {
            self.change(var, value, Reason::BestValue, observer);
        }
    }

    pub(super) fn anneal(&mut self, observer: &mut impl FnMut(Event)) {
        let (var, to) = self.random_change();
        let (from, before) = (self.scores.values[var], self.scores.violated.len());
        self.set(var, to);
        let (rise, conflicts) =
            (self.scores.violated.len().saturating_sub(before), self.conflicts());
        if rise == 0 || self.chance((-(rise as f64) / self.temperature).exp()) {
            let reason = if rise == 0 { Reason::NoWorse } else { Reason::Uphill };
            observer(Event::Changed { var, from, to, conflicts, reason });
        } else {
            self.set(var, from);
            observer(Event::Rejected { var, from, to, conflicts });
        }
        self.temperature *= self.settings.cooling;
    }
}
