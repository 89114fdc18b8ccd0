//! Chooses the variable to branch on, and finds failed literals on the way.
//!
//! Among the variables of the lowest rank, the best is needed by many short clauses in both signs,
//! and has been in recent conflicts. Trying both values of the best few measures that more exactly,
//! and a value that propagates to a conflict is in no solution. Such probes cost time, so they go
//! on only while enough of them fail.

use crate::problem::cnf::{Lit, Var};
use crate::sat::tuning;
use crate::sat::units::Units;

pub(super) enum Choice {
    Branch(Lit),
    /// Some literals have been set, and no solution is lost.
    Narrowed,
    Refuted,
}

pub(super) struct Brancher {
    ranks: Vec<u32>,
    activities: Vec<f32>,
    /// It grows, so that old conflicts fade.
    bump: f32,
    credit: i32,
    candidates: Vec<(f32, Var)>,
}

impl Brancher {
    pub(super) fn new(ranks: Vec<u32>) -> Self {
        let activities = vec![0.0; ranks.len()];
        Self { ranks, activities, bump: 1.0, credit: 0, candidates: Vec::new() }
    }

    /// Like [`Units::decide`], but it takes note of a conflict.
    pub(super) fn decide(&mut self, lit: Lit, units: &mut Units) -> bool {
        if units.decide(lit) {
            return true;
        }
        self.credit = (self.credit + tuning::PROBE_REWARD).min(tuning::PROBE_SAVINGS);
        for lit in units.trail().last().into_iter().chain([&lit]) {
            self.activities[lit.var().index()] += self.bump;
        }
        self.bump *= 1.02;
        if self.bump > 1e30 {
            self.activities.iter_mut().for_each(|activity| *activity /= self.bump);
            self.bump = 1.0;
        }
        false
    }

    /// `variables` are those of a component, and `weights` those of its literals.
    pub(super) fn choose(
        &mut self,
        variables: &[Var],
        weights: &[f32],
        units: &mut Units,
    ) -> Choice {
        let rank = |var: &Var| self.ranks[var.index()];
        let lowest = variables.iter().map(rank).min();
        self.candidates.clear();
        self.candidates.extend(variables.iter().filter(|var| Some(rank(var)) == lowest).map(
            |&var| {
                let weight = balance([true, false].map(|value| weights[var.lit(value).index()]));
                (weight * (1.0 + 0.5 * self.activities[var.index()] / self.bump), var)
            },
        ));
        let is_probing = self.credit > 0 && self.candidates.len() > 8;
        let kept =
            if is_probing { tuning::PROBED_VARIABLES.min(self.candidates.len() / 4) } else { 1 };
        self.candidates.select_nth_unstable_by(kept - 1, |a, b| b.0.total_cmp(&a.0));
        if is_probing {
            return self.probe(kept, weights, units);
        }
        // The value that satisfies more goes first, for a better bound if the count is stopped.
        let lit = self.candidates[0].1.lit(true);
        Choice::Branch(lit ^ (weights[lit.index()] < weights[(!lit).index()]))
    }

    fn probe(&mut self, kept: usize, weights: &[f32], units: &mut Units) -> Choice {
        let start = units.trail().len();
        let mut best = (f32::MIN, Lit::default());
        'candidates: for place in 0..kept {
            let var = self.candidates[place].1;
            if !units.is_free(var) {
                continue;
            }
            let (before, mut effects) = (units.trail().len(), [0.0; 2]);
            for (effect, lit) in effects.iter_mut().zip([var.lit(true), var.lit(false)]) {
                self.credit -= 1;
                let holds = self.decide(lit, units);
                *effect = units.trail()[before..].iter().map(|&l| weights[(!l).index()]).sum();
                units.undo(before);
                if !holds {
                    if self.decide(!lit, units) {
                        continue 'candidates;
                    }
                    return Choice::Refuted;
                }
            }
            if balance(effects) > best.0 {
                best = (balance(effects), var.lit(effects[0] < effects[1]));
            }
        }
        if units.trail().len() > start { Choice::Narrowed } else { Choice::Branch(best.1) }
    }
}

/// Favours a variable that makes progress in both branches.
fn balance([one, other]: [f32; 2]) -> f32 {
    (one + 0.3) * (other + 0.3)
}
