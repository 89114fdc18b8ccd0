//! One cycle through the nodes that do not follow themselves (Francis and Stuckey 2014). The successors
//! count from 0, have a literal for each value, and must be kept different by something else.

use std::sync::Arc;

use super::{Context, PLAIN, Priority, Propagator, Trigger, UNTAGGED, terms};
use crate::base::Ticks;
use crate::check::{Hint, Rule, Term};
use crate::cp::literal::{Fact, Lit, View};
use crate::cp::store::{Past, Pruning, Store};

/// The literal that says that a node is on the cycle.
fn is_needed(next: &[View], node: usize, store: &Store) -> Lit {
    !store.equal(next[node], node as i64)
}

/// A path of fixed successors may not be closed while a node outside it is needed.
#[derive(Clone)]
pub(in crate::cp) struct NoSubtours {
    next: Arc<[View]>,
    /// Who last led to each node. It counts only while that still holds.
    previous: Vec<usize>,
    /// The number of the last walk that came by each node.
    walks: Vec<u64>,
    walk: u64,
}

impl NoSubtours {
    pub(in crate::cp) fn new(next: Arc<[View]>) -> Self {
        Self { previous: (0..next.len()).collect(), walks: vec![0; next.len()], walk: 0, next }
    }

    /// The first and the last node of the path through this one. On a cycle, the last leads to the first.
    fn ends(&mut self, node: usize, store: &Store) -> (usize, usize, usize) {
        self.walk += 1;
        self.walks[node] = self.walk;
        let (mut first, mut last, mut length) = (node, node, 1);
        let mut visit =
            |node: usize| std::mem::replace(&mut self.walks[node], self.walk) != self.walk;
        while let Some(to) = store.fixed(self.next[last]).filter(|&to| visit(to as usize)) {
            (last, length) = (to as usize, length + 1);
        }
        while store.fixed(self.next[self.previous[first]]) == Some(first as i64)
            && visit(self.previous[first])
        {
            (first, length) = (self.previous[first], length + 1);
        }
        (first, last, length)
    }
}

impl Propagator for NoSubtours {
    fn subscribe(&self, on: &mut dyn FnMut(Trigger, u32)) {
        (0..).zip(&*self.next).for_each(|(node, &view)| on(Trigger::Fixed(view), node));
    }

    fn propagate(&mut self, context: &mut Context<'_>) -> Pruning {
        let (count, earlier) = (self.next.len(), self.walk);
        for node in context.woken(count) {
            context
                .fixed(self.next[node])
                .into_iter()
                .for_each(|to| self.previous[to as usize] = node);
        }
        for node in context.woken(count) {
            if self.walks[node] > earlier
                || context.fixed(self.next[node]).is_none_or(|to| to == node as i64)
            {
                continue;
            }
            let (first, last, length) = self.ends(node, context);
            let closing = context.equal(self.next[last], first as i64);
            context.charge(10 + 5 * length);
            let mut outside = (0..count).filter(|&node| self.walks[node] != self.walk);
            if context.is_true(closing) {
                for node in outside {
                    context.infer_lazily(
                        (!is_needed(&self.next, node, context)).into(),
                        [first as i64, -1],
                    )?;
                }
            } else if let Some(witness) =
                outside.find(|&node| context.is_true(is_needed(&self.next, node, context)))
            {
                context.infer_lazily(
                    (!closing).into(),
                    [first as i64, (witness * count + last) as i64],
                )?;
            }
        }
        Ok(())
    }

    /// The hint has the path's first node and, unless it is closed, the node outside and the last one.
    fn explain(
        &mut self,
        [first, rest]: Hint,
        _: Fact,
        past: Past<'_>,
        facts: &mut Vec<Fact>,
    ) -> Ticks {
        let (count, before, mut node) = (self.next.len() as i64, facts.len(), first);
        while rest < 0 || node != rest % count {
            past.push_value(self.next[node as usize], facts);
            node = past.store.min(self.next[node as usize]);
            if node == first {
                break;
            }
        }
        facts.extend(
            (rest >= 0)
                .then(|| Fact::Lit(is_needed(&self.next, (rest / count) as usize, past.store))),
        );
        6 * (facts.len() - before) as Ticks
    }

    fn rule(&self, term: &dyn Fn(View) -> Term) -> Rule {
        Rule::Circuit(terms(&self.next, term))
    }
}

/// Each needed node can reach every other. In a depth-first search from one of them, a subtree that no arc
/// leaves is cut off from the rest, and a subtree that one arc leaves must use it.
#[derive(Clone)]
pub(in crate::cp) struct Connected {
    next: Arc<[View]>,
    root: usize,
    /// The nodes in the order in which they were reached, and the place of each.
    order: Vec<usize>,
    numbers: Vec<usize>,
}

/// An arc, by the number of its head.
type Exit = (usize, Lit);

struct Frame {
    node: usize,
    /// The least successor that has not been tried.
    from: i64,
    /// The two arcs of the subtree that lead furthest back.
    exits: [Exit; 2],
    /// A node of the subtree that is needed.
    witness: Option<usize>,
}

const UNSEEN: usize = usize::MAX;

fn keep(exits: &mut [Exit; 2], exit: Exit) {
    if exit < exits[1] {
        *exits = [exit.min(exits[0]), exit.max(exits[0])];
    }
}

impl Connected {
    pub(in crate::cp) fn new(next: Arc<[View]>) -> Self {
        Self { root: 0, order: Vec::new(), numbers: vec![UNSEEN; next.len()], next }
    }

    /// From the next needed node after the last root.
    fn search(&mut self, context: &mut Context<'_>) -> Pruning {
        let (count, next) = (self.next.len(), self.next.clone());
        let needed = |node: usize, store: &Store| {
            store.is_true(is_needed(&next, node, store)).then_some(node)
        };
        let Some(root) = (1..=count).find_map(|step| needed((self.root + step) % count, context))
        else {
            return Ok(());
        };
        self.root = root;
        self.order.clear();
        self.numbers.fill(UNSEEN);
        let (mut stack, mut fresh, mut forced) = (Vec::new(), Some(root), None);
        loop {
            if let Some(node) = fresh.take() {
                self.numbers[node] = self.order.len();
                self.order.push(node);
                stack.push(Frame {
                    node,
                    from: 0,
                    exits: [(UNSEEN, Lit::FALSE); 2],
                    witness: needed(node, context),
                });
                context.charge(20 + (context.max(next[node]) - context.min(next[node])) as usize);
            }
            let Some(frame) = stack.last_mut() else { break };
            if let Some(to) = context.next(next[frame.node], frame.from) {
                frame.from = to + 1;
                context.charge(8);
                match self.numbers[to as usize] {
                    UNSEEN => fresh = Some(to as usize),
                    number => keep(&mut frame.exits, (number, context.equal(next[frame.node], to))),
                }
                continue;
            }
            let Some((Frame { node, exits, witness, .. }, parent)) =
                stack.pop().zip(stack.last_mut())
            else {
                break;
            };
            let first = self.numbers[node];
            let exit = if exits[0].0 < first { exits[0].1 } else { Lit::FALSE };
            if let Some(witness) = witness.filter(|_| exits[1].0 >= first && !context.is_true(exit))
            {
                let cause = context.cause(PLAIN, |past, facts| {
                    self.explain_closed(first, exit, [witness, root], past, facts)
                });
                // Pruning now would change the graph that is being searched.
                forced = Some((exit, cause));
                break;
            }
            exits.into_iter().for_each(|exit| keep(&mut parent.exits, exit));
            parent.witness = parent.witness.or(witness);
        }
        if let Some((exit, cause)) = forced {
            return context.infer_from(exit.into(), cause);
        }
        let mut cause = None;
        for node in (0..count).filter(|&node| self.numbers[node] == UNSEEN) {
            let skipped = !is_needed(&next, node, context);
            if !context.is_true(skipped) {
                let cause = *cause.get_or_insert_with(|| {
                    context.cause(PLAIN, |past, facts| {
                        self.explain_closed(0, Lit::FALSE, [root; 2], past, facts)
                    })
                });
                context.infer_from(skipped.into(), cause)?;
            }
        }
        Ok(())
    }

    /// Why no arc but this one leaves the nodes that were reached from the `first` on.
    fn explain_closed(
        &self,
        first: usize,
        exit: Lit,
        needed: [usize; 2],
        past: Past<'_>,
        facts: &mut Vec<Fact>,
    ) {
        let is_outside = |&to: &usize| self.numbers[to] < first || self.numbers[to] == UNSEEN;
        let outside: Vec<usize> = (0..self.next.len()).filter(is_outside).collect();
        for &from in &self.order[first..] {
            if past.store.fixed(self.next[from]).is_some_and(|to| !is_outside(&(to as usize))) {
                past.push_value(self.next[from], facts);
                continue;
            }
            let arcs = outside.iter().map(|&to| past.store.equal(self.next[from], to as i64));
            facts.extend(
                arcs.filter(|&arc| arc != exit && arc != Lit::FALSE).map(|arc| Fact::Lit(!arc)),
            );
        }
        facts.extend(needed.map(|node| Fact::Lit(is_needed(&self.next, node, past.store))));
    }
}

impl Propagator for Connected {
    fn subscribe(&self, on: &mut dyn FnMut(Trigger, u32)) {
        self.next.iter().for_each(|&view| on(Trigger::Values(view), UNTAGGED));
    }

    fn priority(&self) -> Priority {
        Priority::Optional
    }

    fn propagate(&mut self, context: &mut Context<'_>) -> Pruning {
        // What a search sees depends on where it starts, and at the root it is worth trying several nodes.
        (0..if context.level() == 0 { 6 } else { 1 }).try_for_each(|_| self.search(context))
    }

    fn rule(&self, term: &dyn Fn(View) -> Term) -> Rule {
        Rule::Circuit(terms(&self.next, term))
    }
}
