//! All-different by bounds, after López-Ortiz, Quimper, Tromp and van Beek. An interval that contains
//! as many domains as it has values (a Hall interval) is used up, so other bounds are moved out of it.
//!
//! In order of upper bound, each item takes the least value that is free. A run of taken values that
//! reaches the item's upper bound is a Hall interval. The time does not depend on the domains' width.

use super::{Cost, Outcome, Propagator, Status};
use crate::cp::store::{Conflict, Pruning, Store, change};
use crate::problem::model::VarId;

#[derive(Clone, Default)]
pub(in crate::cp) struct Hall {
    items: Vec<(VarId, i64)>,
    /// Each item's least value and the one past its greatest, with `2 × item` and `2 × item + 1`.
    /// The order is kept between runs, as it changes little.
    ends: Vec<(i64, usize)>,
    /// The distinct ends, between two sentinels. They cut the values into segments.
    cuts: Vec<i64>,
    /// The place of each end among the cuts.
    ranks: Vec<usize>,
    /// The free values in the segment below each cut.
    free: Vec<i64>,
    /// Links upwards past full segments, and past Hall intervals. The top of a chain links down.
    full: Vec<usize>,
    halls: Vec<usize>,
}

fn top(links: &[usize], mut at: usize) -> usize {
    while links[at] > at {
        at = links[at];
    }
    at
}

fn relink(links: &mut [usize], mut at: usize, end: usize, to: usize) {
    while at != end {
        at = std::mem::replace(&mut links[at], to);
    }
}

impl Hall {
    pub(in crate::cp) fn new(items: &[(VarId, i64)]) -> Self {
        let ends = (0..2 * items.len()).map(|end| (0, end)).collect();
        Self { items: items.to_vec(), ends, ranks: vec![0; 2 * items.len()], ..Self::default() }
    }

    fn rank(&mut self, store: &Store) {
        for (value, end) in &mut self.ends {
            let (var, offset) = self.items[*end / 2];
            *value = offset + if *end % 2 == 0 { store.min(var) } else { store.max(var) + 1 };
        }
        self.ends.sort_unstable_by_key(|&(value, _)| value);
        self.cuts.clear();
        self.cuts.push(self.ends[0].0 - 2);
        for &(value, end) in &self.ends {
            if self.cuts.last() != Some(&value) {
                self.cuts.push(value);
            }
            self.ranks[end] = self.cuts.len() - 1;
        }
        self.cuts.push(self.cuts[self.cuts.len() - 1] + 2);
    }

    /// Raises the lower bounds; or, with all values negated, lowers the upper ones.
    fn sweep<const MIRRORED: bool>(&mut self, store: &mut Store) -> Pruning {
        let Self { items, ends, cuts, ranks, free, full, halls } = self;
        let mirror = |rank: usize| if MIRRORED { cuts.len() - 1 - rank } else { rank };
        let cut = |rank: usize| if MIRRORED { -cuts[mirror(rank)] } else { cuts[rank] };
        full.clear();
        full.extend((0..cuts.len()).map(|rank| rank.saturating_sub(1)));
        halls.clone_from(full);
        free.clear();
        free.extend((0..cuts.len()).map(|rank| cut(rank) - cut(full[rank])));
        for place in 0..ends.len() {
            let end = ends[if MIRRORED { ends.len() - 1 - place } else { place }].1;
            if (end % 2 == 0) != MIRRORED {
                continue;
            }
            let (low, high) = (mirror(ranks[end ^ 1]), mirror(ranks[end]));
            let mut open = top(full, low + 1);
            let below = full[open];
            free[open] -= 1;
            if free[open] == 0 {
                full[open] = open + 1;
                open = top(full, open + 1);
                full[open] = below;
            }
            relink(full, low + 1, open, open);
            let slack = free[open] - (cut(open) - cut(high));
            if slack < 0 {
                return Err(Conflict);
            }
            if halls[low] > low {
                let (past, (var, offset)) = (top(halls, low), items[end / 2]);
                match MIRRORED {
                    false => store.set_min(var, cut(past) - offset)?,
                    true => store.set_max(var, -cut(past) - 1 - offset)?,
                }
                relink(halls, low, past, past);
            }
            if slack == 0 {
                let from = halls[high];
                relink(halls, from, below - 1, high);
                halls[high] = below - 1;
            }
        }
        Ok(())
    }
}

impl Propagator for Hall {
    fn watches(&self) -> Vec<(VarId, u8)> {
        self.items.iter().map(|&(var, _)| (var, change::BOUNDS)).collect()
    }

    fn cost(&self) -> Cost {
        Cost::Optional
    }

    fn propagate(&mut self, store: &mut Store) -> Outcome {
        self.rank(store);
        self.sweep::<false>(store)?;
        self.sweep::<true>(store)?;
        Ok(Status::Unsettled)
    }
}
