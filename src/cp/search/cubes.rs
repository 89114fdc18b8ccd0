//! Cuts the search space into disjoint cubes that cover every solution.
//!
//! The largest cube is halved again and again, on the variable that the search would choose. No choice
//! is random or timed, so the same search gives the same cubes on every machine.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::Solver;
use crate::base::{Budget, Stopped};
use crate::cp::literal::Fact;
use crate::encode::flat::{Atom, Test};
use crate::problem::model::VarId;

/// The bounds that hold in it.
pub(crate) type Cube = Vec<Atom>;

/// 16 times the binary logarithm, roughly.
fn weight(size: u64) -> u64 {
    u64::from(size.ilog2()) * 16 + (size << size.leading_zeros() << 1 >> 60)
}

impl Solver {
    pub(crate) fn facts(&self, cube: &Cube) -> Vec<Fact> {
        cube.iter()
            .filter_map(|atom| self.variable(atom.var).fact(atom.test, atom.value, self.store()))
            .collect()
    }

    /// Decides these facts and no others, and says whether propagation allows that.
    pub(crate) fn enter(&mut self, facts: &[Fact], budget: &Budget) -> Result<bool, Stopped> {
        self.set_branching(super::Branching::Variables);
        self.backtrack(
            self.engine.decisions.iter().zip(facts).take_while(|(old, new)| old == new).count(),
        );
        while self.settle(budget)? {
            match facts.get(self.store().level()) {
                None => return Ok(true),
                Some(&fact) if self.store().holds(!fact) => return Ok(false),
                Some(&fact) => self.decide(fact),
            }
        }
        self.backtrack(self.store().level().saturating_sub(1));
        Ok(false)
    }
}

/// About `wanted` cubes on these variables, within the given one, the largest first. Cubes that
/// propagation refutes are left out.
pub(crate) fn cubes(
    solver: &mut Solver,
    variables: &[VarId],
    within: Cube,
    wanted: usize,
    budget: &Budget,
) -> Result<Vec<Cube>, Stopped> {
    let (mut heap, mut fresh, mut splits) = (BinaryHeap::new(), vec![within], 0);
    solver.backtrack(0);
    loop {
        for cube in fresh.drain(..) {
            budget.check()?;
            if solver.enter(&solver.facts(&cube), budget)? {
                let store = solver.store();
                let open =
                    variables.iter().copied().filter(|&var| !solver.variable(var).is_fixed(store));
                let half = open
                    .min_by(|&one, &other| solver.urgency(one).total_cmp(&solver.urgency(other)))
                    .map(|var| {
                        let (low, high) = solver.variable(var).bounds(store);
                        Atom::new(var, Test::AtMost, low + (high - low) / 2)
                    });
                let size: u64 =
                    variables.iter().map(|&var| weight(solver.variable(var).size(store))).sum();
                heap.push((size, Reverse(cube), half));
            }
        }
        // Where nearly every half fails, splitting would turn into the whole search.
        splits += 1;
        match heap.peek() {
            Some((_, Reverse(cube), Some(half))) if heap.len() < wanted && splits < 4 * wanted => {
                fresh.extend([*half, !*half].map(|atom| [&cube[..], &[atom]].concat()));
                heap.pop();
            }
            _ => {
                solver.backtrack(0);
                return Ok(heap
                    .into_sorted_vec()
                    .into_iter()
                    .rev()
                    .map(|(_, Reverse(cube), _)| cube)
                    .collect());
            }
        }
    }
}
