//! Cuts the search space into disjoint cubes that cover every solution.
//!
//! The largest cube is halved again and again, on the variable that the search would choose. No choice
//! is random or timed, so the same search gives the same cubes on every machine.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::{Search, State};
use crate::base::{Budget, Stopped};
use crate::encode::flat::{Atom, Test};
use crate::problem::model::VarId;

/// The atoms that hold in it.
pub(crate) type Cube = Vec<Atom>;

/// 16 times the binary logarithm, roughly.
fn weight(size: u64) -> u64 {
    u64::from(size.ilog2()) * 16 + (size << size.leading_zeros() << 1 >> 60)
}

/// About `wanted` cubes on these variables, within the given ones, the largest first. Cubes that
/// propagation refutes are left out. The search must have had a consistent root.
pub(crate) fn cubes(
    search: &mut Search,
    variables: &[VarId],
    within: Vec<Cube>,
    wanted: usize,
    budget: &Budget,
) -> Result<Vec<Cube>, Stopped> {
    let mut heap = BinaryHeap::new();
    let (mut fresh, mut splits) = (within, 0);
    loop {
        for cube in fresh.drain(..) {
            search.confine(&cube);
            while search.state() == State::Propagating {
                search.step(&mut ());
                budget.check()?;
            }
            if search.state() == State::Consistent {
                let store = search.store();
                let score = |var| search.brancher.urgency(var, store);
                let open = variables.iter().copied().filter(|&var| !store.is_fixed(var));
                let half =
                    open.min_by(|&one, &other| score(one).total_cmp(&score(other))).map(|var| {
                        Atom::new(
                            var,
                            Test::AtMost,
                            store.min(var) + (store.max(var) - store.min(var)) / 2,
                        )
                    });
                heap.push((
                    variables.iter().map(|&var| weight(store.size(var))).sum::<u64>(),
                    Reverse(cube),
                    half,
                ));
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
