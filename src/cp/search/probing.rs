//! Probing: what propagation alone makes of one literal.

use super::Solver;
use crate::base::Ticks;
use crate::cp::engine::Propagation;
use crate::cp::inequality::{Inequality, Summand};
use crate::cp::literal::{Lit, Side, View};
use crate::cp::tuning;

impl Solver {
    /// A literal that propagation refutes is false, and analysing why often shows more.
    /// Tries the literals from the `next` on, for about this long, and says whether it came to their end.
    pub(crate) fn probe(&mut self, next: &mut u32, ticks: Ticks) -> bool {
        let (limit, phases) = (self.ticks() + ticks, self.brancher.phases.clone());
        let is_done = loop {
            self.backtrack(0);
            let state = self.engine.propagate(limit);
            let Some(lit) = (*next..2 * self.problem.booleans as u32)
                .map(Lit)
                .find(|&lit| self.store().is_open(lit))
            else {
                break true;
            };
            if state != Propagation::Fixpoint || self.ticks() > limit {
                break state == Propagation::Failed;
            }
            *next = lit.0 + 1;
            self.decide(lit.into());
            if self.engine.propagate(limit) == Propagation::Failed {
                self.learn();
            }
        };
        self.brancher.phases[..phases.len()].copy_from_slice(&phases);
        is_done
    }

    /// At a sealed root: that a term of the cost is at least what a variable's value makes it. A relaxation would
    /// not see that through the indices and conditions that lie between them.
    pub(super) fn implied_costs(&mut self) -> Vec<Inequality> {
        let Some(objective) = self.problem.objective else { return Vec::new() };
        let cost = self.problem.cost.map(|cost| Summand::Side(-cost.side));
        let terms = self.engine.implied[objective].terms.iter().map(|term| term.1);
        let terms: Vec<Summand> = terms.filter(|&term| Some(term) != cost).collect();
        let limit = self.ticks() + tuning::IMPLIED_COSTS_WORK;
        let (mut room, mut rows) = (tuning::IMPLIED_COSTS_ENTRIES, Vec::new());
        for view in (0..self.problem.integers).map(|var| View::from(Side::positive(var))) {
            if self.store().has_values(view) && self.store().size(view) > 2 {
                let Some(own) = self.costs_by_value(view, &terms, limit, room) else { break };
                room = room.saturating_sub(own.iter().map(|row| row.terms.len()).sum());
                rows.extend(own);
            }
        }
        rows
    }

    /// A row for each term that most of the values raise, and one against the values that fail.
    /// `None` once the time is up, or there is no room for so many entries.
    fn costs_by_value(
        &mut self,
        view: View,
        terms: &[Summand],
        limit: Ticks,
        mut room: usize,
    ) -> Option<Vec<Inequality>> {
        let store = self.store();
        let values: Vec<Lit> = store.values(view).map(|value| store.equal(view, value)).collect();
        let floors: Vec<i64> = terms.iter().map(|term| term.bounds(store).0).collect();
        let (mut rises, mut failed) = (vec![Vec::new(); terms.len()], Vec::new());
        for &value in &values {
            self.engine.decide(value.into());
            self.engine.charge(3 * terms.len() as Ticks);
            let end = self.engine.propagate(limit);
            if end == Propagation::Fixpoint {
                for ((term, &floor), rises) in terms.iter().zip(&floors).zip(&mut rises) {
                    let rise = i128::from(term.bounds(self.store()).0) - i128::from(floor);
                    rises.extend((rise > 0).then_some((rise, Summand::Lit(value))));
                    room = room.saturating_sub(usize::from(rise > 0));
                }
            } else {
                failed.push((1, Summand::Lit(value)));
            }
            self.engine.backtrack(0, |_| ());
            (room > 0 && self.ticks() <= limit && end != Propagation::Paused).then_some(())?;
        }
        let possible = values.len() - failed.len();
        let row = |((&term, floor), mut rises): ((&Summand, i64), Vec<(i128, Summand)>)| {
            let is_own = matches!(term, Summand::Side(side) if side.var() == view.side.var());
            (!is_own && 2 * rises.len() >= possible.max(1)).then_some(())?;
            rises.push((-1, term));
            Some(Inequality { terms: rises, bound: -i128::from(floor) })
        };
        let mut rows = Vec::from_iter(terms.iter().zip(floors).zip(rises).filter_map(row));
        if !rows.is_empty() && !failed.is_empty() {
            rows.push(Inequality { terms: failed, bound: 0 });
        }
        Some(rows)
    }
}
