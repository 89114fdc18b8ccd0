//! All-different by bounds, after López-Ortiz, Quimper, Tromp and van Beek. An interval that contains
//! as many domains as it has values (a Hall interval) is used up, so other bounds are moved out of it.
//!
//! In order of upper bound, each item takes the least value that is free. A run of taken values that
//! reaches the item's upper bound is a Hall interval. The time does not depend on the domains' width.

use std::sync::Arc;

use crate::base::Ticks;
use crate::check::{Hint, Rule, Term};
use crate::cp::literal::{Fact, Lit, View};
use crate::cp::propagators::{Context, Priority, Propagator, Trigger, UNTAGGED, terms};
use crate::cp::store::{Past, Pruning, Store};

#[derive(Clone, Default)]
pub(in crate::cp) struct HallIntervals {
    items: Arc<[View]>,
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

impl HallIntervals {
    pub(in crate::cp) fn new(items: Arc<[View]>) -> Self {
        let ends = (0..2 * items.len()).map(|end| (0, end)).collect();
        Self { ends, ranks: vec![0; 2 * items.len()], items, ..Self::default() }
    }

    fn rank(&mut self, store: &Store) {
        for (value, end) in &mut self.ends {
            let view = self.items[*end / 2];
            *value = if *end % 2 == 0 { store.min(view) } else { store.max(view) + 1 };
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
    fn sweep<const MIRRORED: bool>(&mut self, context: &mut Context<'_>) -> Pruning {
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
            // The values from one cut to another, as they really are.
            let between = |from: usize, to: usize| {
                if MIRRORED { [-cut(to), -cut(from) - 1] } else { [cut(from), cut(to) - 1] }
            };
            if slack < 0 {
                return context.infer_lazily(Lit::FALSE.into(), between(below, high));
            }
            if halls[low] > low {
                let (past, view) = (top(halls, low), items[end / 2]);
                let [first, last] = between(halls[past] + 1, past);
                context.infer_lazily(
                    if MIRRORED { view.at_most(first - 1) } else { view.at_least(last + 1) },
                    [first, last],
                )?;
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

impl Propagator for HallIntervals {
    fn subscribe(&self, on: &mut dyn FnMut(Trigger, u32)) {
        self.items.iter().for_each(|&view| on(Trigger::Bounds(view), UNTAGGED));
    }

    fn priority(&self) -> Priority {
        Priority::Optional
    }

    fn propagate(&mut self, context: &mut Context<'_>) -> Pruning {
        context.charge(60 * self.items.len());
        self.rank(context);
        self.sweep::<false>(context)?;
        self.sweep::<true>(context)
    }

    /// The hint is the interval. What was moved out of it began within it.
    fn explain(
        &mut self,
        [first, last]: Hint,
        fact: Fact,
        past: Past<'_>,
        facts: &mut Vec<Fact>,
    ) -> Ticks {
        for &view in &*self.items {
            let ends = [(view, first), (-view, -last)];
            let is_moved = |&(end, _): &(View, i64)| matches!(fact, Fact::AtLeast(side, _) if side == end.side);
            let is_inside = |&(end, least): &(View, i64)| past.min(end) >= least;
            let named = ends
                .iter()
                .filter(|end| is_inside(end) && (is_moved(end) || ends.iter().all(is_inside)));
            facts.extend(named.map(|&(end, least)| end.at_least(least)));
        }
        12 * self.items.len() as Ticks
    }

    fn rule(&self, term: &dyn Fn(View) -> Term) -> Rule {
        Rule::AllDifferent(terms(&self.items, term))
    }
}
