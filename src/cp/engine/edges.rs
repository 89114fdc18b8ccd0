//! Differences `x + gap ≤ y`, perhaps under a condition. Each is an edge from `x` to `y`, and another from
//! `-y` to `-x`, along which lower bounds are pushed.

use super::{Engine, Hook};
use crate::base::Ticks;
use crate::cp::inequality::Inequality;
use crate::cp::literal::{Fact, Lit, Side, View};
use crate::cp::store::{Past, Pruning, Reason};

#[derive(Clone, Copy, Debug)]
pub(in crate::cp) struct Edge {
    pub(in crate::cp) to: Side,
    pub(in crate::cp) condition: Lit,
    pub(in crate::cp) gap: i64,
}

impl Edge {
    pub(in crate::cp) fn inequality(self, from: Side) -> Inequality {
        Inequality::between(View::from(from) + self.gap, self.to.into())
    }

    /// Why its condition is false. What the bounds have to spare goes to the one that came later.
    pub(super) fn explain_off(self, from: Side, past: Past<'_>, facts: &mut Vec<Fact>) {
        let mut ends = [from, -self.to].map(|side| (side, past.low(side)));
        let mut spare = ends[0].1 + ends[1].1 + self.gap - 1;
        debug_assert!(spare >= 0);
        ends.sort_unstable_by_key(|&(side, low)| {
            std::cmp::Reverse(past.store.position(Fact::AtLeast(side, low)))
        });
        for (side, low) in ends {
            let given = spare.min(low - past.store.root_min(side.into())).max(0);
            spare -= given;
            facts.push(Fact::AtLeast(side, low - given));
        }
    }
}

impl Engine {
    pub(super) fn add_edge(&mut self, from: Side, gap: i64, to: Side, condition: Lit) {
        for (from, to) in [(from, to), (-to, -from)] {
            if condition != Lit::TRUE {
                self.lit_hooks.push(
                    condition.index(),
                    Hook::Edge(from, self.edges[from.index()].len() as u32),
                );
            }
            self.edges.push(from.index(), Edge { to, condition, gap });
        }
    }

    pub(in crate::cp) fn edges_from(&self, side: Side) -> &[Edge] {
        &self.edges[side.index()]
    }

    #[inline]
    pub(super) fn push_along(&mut self, from: Side, place: u32) -> Pruning {
        let Edge { to, gap, .. } = self.edges[from.index()][place as usize];
        self.store.raise(to, self.store.low(from) + gap, Reason::Edge(from, place))
    }

    #[inline]
    pub(super) fn push_from(&mut self, from: Side) -> Pruning {
        let (store, edges) = (&mut self.store, &self.edges[from.index()]);
        let low = store.low(from);
        store.ticks += 3 * edges.len() as Ticks;
        for (place, &Edge { to, condition, gap }) in (0..).zip(edges) {
            if store.is_true(condition) {
                store.raise(to, low + gap, Reason::Edge(from, place))?;
            } else if low + gap > -store.low(-to) && store.is_open(condition) {
                store.assign(!condition, Reason::EdgeOff(from, place))?;
            }
        }
        Ok(())
    }

    /// Pushes along every edge once. Each side comes before those that it leads to, so a chain takes linear time.
    pub(super) fn push_everywhere(&mut self) -> Pruning {
        let (mut is_seen, mut order, mut stack) =
            (vec![false; self.edges.keys()], Vec::new(), Vec::new());
        for root in (0..self.edges.keys()).filter(|&side| !self.edges[side].is_empty()) {
            stack.extend((!std::mem::replace(&mut is_seen[root], true)).then_some((root, 0)));
            while let Some((side, place)) = stack.pop() {
                let Some(edge) = self.edges[side].get(place) else {
                    order.push(Side(side as u32));
                    continue;
                };
                stack.push((side, place + 1));
                if self.store.is_true(edge.condition)
                    && !std::mem::replace(&mut is_seen[edge.to.index()], true)
                {
                    stack.push((edge.to.index(), 0));
                }
            }
        }
        order.into_iter().rev().try_for_each(|side| self.push_from(side))
    }
}
