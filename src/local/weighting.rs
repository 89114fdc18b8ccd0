//! The search that needs no tuning. It starts greedily, then repairs one violated rule at a time, with the
//! best change or swap among a few of its variables. A rule that cannot be improved gains weight, until
//! mending it is worth breaking others. Permutations start as such, and change only by swaps.

use super::graph::UNDEFINED;
use super::search::Best;
use super::{Event, Reason, Search, tuning};
use crate::problem::model::VarId;

#[derive(Clone, Copy)]
enum Move {
    Assign(VarId, i64),
    Swap(VarId, VarId),
}

/// The penalty comes first, and the cost breaks ties.
type Merit = (i64, i64);

impl Search {
    fn merit(&self) -> Merit {
        (self.scores.penalty, self.cost().unwrap_or(i64::MAX))
    }

    /// Takes away all values and weights, ready for a greedy start.
    pub(super) fn clear(&mut self) {
        (0..self.graph.variables).for_each(|var| self.set(var, UNDEFINED));
        self.reweigh_all(|_| 1);
        let values = |group: &Vec<VarId>| self.domains.of(group[0]).ranges.iter().collect();
        self.spare = self.domains.permutations.iter().map(values).collect();
    }

    fn reweigh_all(&mut self, change: fn(i64) -> i64) {
        (0..self.graph.checks.len())
            .for_each(|check| self.scores.reweigh(&self.graph, check, change));
        self.raises = 0;
    }

    /// Gives a variable its first value.
    pub(super) fn place(&mut self, var: VarId) {
        let mut best = Best::new();
        let Some(group) = self.domains.permutation_of[var].map(|group| group as usize) else {
            self.set(var, self.domains.of(var).ranges.runs()[0].0);
            for value in self.candidates(var, 0, tuning::VALUES) {
                self.set(var, value);
                best.offer(self.scores.penalty, value, &mut self.random);
            }
            return best.found.into_iter().for_each(|(_, value)| self.set(var, value));
        };
        // An item without a value counts as one clash, so a value that clashes nowhere removes them all.
        let ideal = self.scores.penalty - self.graph.parents[var].len() as i64;
        for _ in 0..tuning::VALUES.min(2 * self.spare[group].len()) {
            let place = self.random.below(self.spare[group].len());
            self.set(var, self.spare[group][place]);
            best.offer(self.scores.penalty, place as i64, &mut self.random);
            if self.scores.penalty <= ideal {
                break;
            }
        }
        if let Some((_, place)) = best.found {
            let value = self.spare[group].swap_remove(place as usize);
            self.set(var, value);
        }
    }

    pub(super) fn repair(&mut self, observer: &mut impl FnMut(Event)) {
        let (check, before) = (self.any_violated_check(), self.scores.penalty);
        let is_random = self.chance(self.settings.walk_probability);
        let (mut best, mut seen) = (Best::new(), [None; tuning::CULPRITS]);
        for round in 0..tuning::CULPRITS {
            let Some((var, change)) = self.culprit(check) else { break };
            if !seen.contains(&Some(var)) && !self.is_tabu(var) {
                seen[round] = Some(var);
                self.try_moves(var, change, is_random, &mut best);
            }
        }
        let Some(((penalty, _), chosen)) = best.found else { return };
        if penalty >= before {
            self.scores.reweigh(&self.graph, check, |weight| weight + 1);
            self.raises += 1;
            // Old weights fade, or they would outlast the dead ends that they were for.
            if self.raises > 100 + 4 * self.graph.checks.len() {
                self.reweigh_all(|weight| weight * 3 / 4);
            }
        }
        match chosen {
            _ if penalty > before => {}
            Move::Assign(var, to) => {
                let reason = if is_random { Reason::Random } else { Reason::Weighted };
                self.change(var, to, reason, observer);
            }
            Move::Swap(var, other) => {
                let (ours, theirs) = (self.scores.values[var], self.scores.values[other]);
                self.change(var, theirs, Reason::Swap, observer);
                self.change(other, ours, Reason::Swap, observer);
            }
        }
    }

    fn try_moves(
        &mut self,
        var: VarId,
        change: i64,
        is_random: bool,
        best: &mut Best<Merit, Move>,
    ) {
        let current = self.scores.values[var];
        let mut offer = |search: &mut Self, candidate| {
            let merit = if is_random { (0, 0) } else { search.merit() };
            best.offer(merit, candidate, &mut search.random);
        };
        let group = self.domains.permutation_of[var].map(|group| group as usize);
        let size = group.map_or(tuning::SWAPS, |group| self.domains.permutations[group].len());
        if group.is_none() {
            for value in
                self.candidates(var, change, tuning::VALUES).filter(|&value| value != current)
            {
                self.set(var, value);
                offer(self, Move::Assign(var, value));
            }
        }
        for round in 0..size.min(tuning::PARTNERS) {
            let place = if size > tuning::PARTNERS { self.random.below(size) } else { round };
            let other = match group {
                Some(group) => Some(self.domains.permutations[group][place]),
                None => self.loose_partner(var, current),
            };
            let Some(other) = other.filter(|&other| other != var && !self.is_tabu(other)) else {
                continue;
            };
            let theirs = self.scores.values[other];
            self.set(var, theirs);
            self.set(other, current);
            offer(self, Move::Swap(var, other));
            self.set(other, theirs);
        }
        self.set(var, current);
    }

    /// A variable outside any permutation that can exchange its value for this one.
    fn loose_partner(&mut self, var: VarId, value: i64) -> Option<VarId> {
        self.scores.work += 30;
        self.graph.partner(var, &mut self.random).filter(|&other| {
            let theirs = self.scores.values[other];
            theirs != value
                && self.domains.permutation_of[other].is_none()
                && self.domains.of(var).ranges.contains(theirs)
                && self.domains.of(other).ranges.contains(value)
        })
    }
}
