//! All-different by Régin's matching: a value stays if some matching of items to values uses it.
//!
//! An item leads to the items whose matched values it could take. A strongly connected component that leads
//! to no free value uses up its own values, and is the reason why no other item may have them (Downing, Feydy
//! and Stuckey 2012). The values of fixed items must be removed from the others by something else.

use std::sync::Arc;

use crate::check::{Rule, Term};
use crate::cp::literal::{Fact, Lit, View};
use crate::cp::propagators::{Context, PLAIN, Priority, Propagator, Trigger, UNTAGGED, terms};
use crate::cp::store::{Past, Pruning, Store};

const NONE: u32 = u32::MAX;

#[derive(Clone, Default)]
pub(in crate::cp) struct Matching {
    items: Arc<[View]>,
    /// For each item, its values' numbers and literals.
    arcs: Arc<[Vec<(u32, Lit)>]>,
    /// By item, the place of an arc; by value, an item. They are kept between runs, so that little has to be mended.
    matched: Vec<u32>,
    owners: Vec<u32>,
    /// The arcs that are left of the open items, end to end, and where each item's lie.
    live: Vec<(u32, Lit)>,
    spans: Vec<(u32, u32)>,
    /// By item: Tarjan's numbers, its component, and whether that leads to a free value.
    numbers: Vec<u32>,
    lows: Vec<u32>,
    components: Vec<u32>,
    is_loose: Vec<bool>,
    stack: Vec<u32>,
    path: Vec<(u32, u32)>,
}

impl Matching {
    /// Each item has a literal for each value.
    pub(in crate::cp) fn new(items: Arc<[View]>, store: &Store) -> Self {
        let mut values: Vec<i64> = items.iter().flat_map(|&view| store.values(view)).collect();
        values.sort_unstable();
        values.dedup();
        let arc = |view, value| {
            (values.partition_point(|&other| other < value) as u32, store.equal(view, value))
        };
        let arcs = items
            .iter()
            .map(|&view| store.values(view).map(|value| arc(view, value)).collect())
            .collect();
        let count = items.len();
        let [matched, numbers, lows, components] = [(); 4].map(|()| vec![NONE; count]);
        let (owners, spans, is_loose) =
            (vec![NONE; values.len()], vec![(0, 0); count], vec![false; count]);
        Self {
            items,
            arcs,
            matched,
            owners,
            spans,
            numbers,
            lows,
            components,
            is_loose,
            ..Self::default()
        }
    }

    /// Lists the arcs that are left, and frees the values whose arcs are not.
    fn refresh(&mut self, store: &Store) -> usize {
        let mut work = 0;
        self.live.clear();
        for (item, arcs) in self.arcs.iter().enumerate() {
            let (start, is_open) = (self.live.len(), !store.is_fixed(self.items[item]));
            if let Some(&(value, _)) = arcs
                .get(self.matched[item] as usize)
                .filter(|arc| !is_open || store.is_false(arc.1))
            {
                (self.owners[value as usize], self.matched[item]) = (NONE, NONE);
            }
            if is_open {
                let (size, mut found) = (store.size(self.items[item]) as usize, 0);
                self.live.extend_from_slice(&arcs[..size]);
                let live = &mut self.live[start..];
                for &arc in arcs {
                    let Some(next) = live.get_mut(found) else { break };
                    *next = arc;
                    found += usize::from(!store.is_false(arc.1));
                    work += 1;
                }
            }
            self.spans[item] = (start as u32, self.live.len() as u32);
        }
        work
    }

    fn left(&self, item: u32) -> &[(u32, Lit)] {
        let (start, end) = self.spans[item as usize];
        &self.live[start as usize..end as usize]
    }

    /// Searches breadth first from an item, and leaves those that it reaches on the stack. If it meets a free
    /// value, it gives that and the item that can take it.
    fn reach(&mut self, first: u32) -> Option<(u32, u32)> {
        self.lows.fill(NONE);
        self.stack.clear();
        self.stack.push(first);
        self.lows[first as usize] = first;
        let mut next = 0;
        while let Some(&item) = self.stack.get(next) {
            let (start, end) = self.spans[item as usize];
            for &(value, _) in &self.live[start as usize..end as usize] {
                let owner = self.owners[value as usize];
                if owner == NONE {
                    return Some((item, value));
                } else if self.lows[owner as usize] == NONE {
                    self.lows[owner as usize] = item;
                    self.stack.push(owner);
                }
            }
            next += 1;
        }
        None
    }

    fn augment(&mut self, first: u32) -> bool {
        let Some((mut item, mut value)) = self.reach(first) else { return false };
        loop {
            let arcs = &self.arcs[item as usize];
            let old = std::mem::replace(
                &mut self.matched[item as usize],
                arcs.partition_point(|arc| arc.0 < value) as u32,
            );
            self.owners[value as usize] = item;
            if item == first {
                return true;
            }
            (value, item) = (arcs[old as usize].0, self.lows[item as usize]);
        }
    }

    /// Why the items that were last reached have no values but their matched ones.
    fn explain_reached(&self, past: Past<'_>, facts: &mut Vec<Fact>) {
        let is_outside = |arc: &&(u32, Lit)| {
            self.lows.get(self.owners[arc.0 as usize] as usize).is_none_or(|&low| low == NONE)
        };
        for &item in &self.stack {
            let gone =
                self.arcs[item as usize].iter().filter(is_outside).map(|arc| Fact::Lit(!arc.1));
            facts.extend(gone.filter(|&fact| past.store.position(fact) > 0));
        }
    }

    /// Tarjan's algorithm, from one item.
    fn connect(&mut self, root: u32, count: &mut u32) {
        self.path.push((root, 0));
        while let Some((item, place)) = self.path.pop() {
            let own = item as usize;
            if place == 0 && self.numbers[own] == NONE {
                (self.numbers[own], self.lows[own], self.is_loose[own]) = (*count, *count, false);
                *count += 1;
                self.stack.push(item);
            }
            let (start, end) = self.spans[own];
            let mut child = None;
            for place in start + place..end {
                let owner = self.owners[self.live[place as usize].0 as usize];
                let other = owner as usize;
                if owner == NONE {
                    self.is_loose[own] = true;
                } else if self.numbers[other] == NONE {
                    child = Some((place - start, owner));
                    break;
                } else {
                    self.is_loose[own] |= self.is_loose[other];
                    if self.components[other] == NONE {
                        self.lows[own] = self.lows[own].min(self.lows[other]);
                    }
                }
            }
            if let Some((place, owner)) = child {
                self.path.extend([(item, place), (owner, 0)]);
            } else if self.lows[own] == self.numbers[own] {
                while let Some(member) = self.stack.pop() {
                    (self.components[member as usize], self.is_loose[member as usize]) =
                        (item, self.is_loose[own]);
                    if member == item {
                        break;
                    }
                }
            }
        }
    }
}

impl Propagator for Matching {
    fn subscribe(&self, on: &mut dyn FnMut(Trigger, u32)) {
        self.items.iter().for_each(|&view| on(Trigger::Values(view), UNTAGGED));
    }

    fn priority(&self) -> Priority {
        Priority::Optional
    }

    fn propagate(&mut self, context: &mut Context<'_>) -> Pruning {
        let (count, work) = (self.items.len() as u32, self.refresh(context));
        context.charge(work + 8 * self.live.len() + 20 * self.items.len());
        for item in 0..count {
            if self.matched[item as usize] == NONE
                && !self.left(item).is_empty()
                && !self.augment(item)
            {
                return context.fail(PLAIN, |past, facts| self.explain_reached(past, facts));
            }
        }
        self.numbers.fill(NONE);
        self.components.fill(NONE);
        self.stack.clear();
        let mut number = 0;
        for item in 0..count {
            if self.numbers[item as usize] == NONE && !self.left(item).is_empty() {
                self.connect(item, &mut number);
            }
        }
        let mut removals = Vec::new();
        for item in 0..count {
            for &(value, lit) in self.left(item) {
                let owner = self.owners[value as usize] as usize;
                if self.is_loose.get(owner) == Some(&false)
                    && self.components[owner] != self.components[item as usize]
                {
                    removals.push((self.components[owner], !lit));
                }
            }
        }
        removals.sort_unstable();
        for removals in removals.chunk_by(|one, other| one.0 == other.0) {
            let cause = context.cause(PLAIN, |past, facts| {
                self.reach(removals[0].0);
                self.explain_reached(past, facts);
            });
            removals.iter().try_for_each(|&(_, gone)| context.infer_from(gone.into(), cause))?;
        }
        Ok(())
    }

    fn rule(&self, term: &dyn Fn(View) -> Term) -> Rule {
        Rule::AllDifferent(terms(&self.items, term))
    }
}
