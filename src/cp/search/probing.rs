//! Failed literals: a literal that propagation alone refutes is false, and analysing why often shows more.

use super::Solver;
use crate::base::Ticks;
use crate::cp::engine::Propagation;
use crate::cp::literal::Lit;

impl Solver {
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
}
