//! Tasks that run one at a time, by Vilím's Θ-Λ tree, which keeps the earliest end of a set of tasks.
//!
//! A set that cannot end by its deadline is an overload. If it cannot once another task joins it, that
//! task ends last, so it follows the whole set (edge finding). A task also follows all those that must
//! start before it can end (detectable precedences). Reversing time gives the latest starts.

use super::span::{Span, task_watches};
use super::{Cost, Outcome, Propagator, Status};
use crate::cp::store::{Conflict, Pruning, Store};
use crate::encode::flat::Task;
use crate::problem::model::VarId;

/// The length and earliest end of the tasks below; and the most that they can be with one guest.
#[derive(Clone, Copy, Default)]
struct Node {
    length: i64,
    end: i64,
    guest_length: i64,
    guest_end: i64,
}

impl Node {
    /// `origin` is no later than any start.
    fn empty(origin: i64) -> Self {
        Self { length: 0, end: origin, guest_length: 0, guest_end: origin }
    }

    fn member(span: &Span) -> Self {
        let (length, end) = (span.length, span.earliest_end());
        Self { length, end, guest_length: length, guest_end: end }
    }

    fn guest(span: &Span, origin: i64) -> Self {
        Self { length: 0, end: origin, ..Self::member(span) }
    }

    fn then(self, later: Self) -> Self {
        Self {
            length: self.length + later.length,
            end: later.end.max(self.end + later.length),
            guest_length: (self.guest_length + later.length).max(self.length + later.guest_length),
            guest_end: (self.end + later.guest_length)
                .max(self.guest_end + later.length)
                .max(later.guest_end),
        }
    }
}

/// A heap whose leaves are the tasks, in order of release.
#[derive(Clone, Default)]
struct Tree(Vec<Node>);

impl Tree {
    fn reset(&mut self, tasks: usize, origin: i64) {
        self.0.clear();
        self.0.resize(2 * tasks.next_power_of_two(), Node::empty(origin));
    }

    fn fill(&mut self, spans: &[Span]) {
        let leaves = self.0.len() / 2;
        self.0[leaves..].iter_mut().zip(spans).for_each(|(leaf, span)| *leaf = Node::member(span));
        (1..leaves).rev().for_each(|at| self.0[at] = self.0[2 * at].then(self.0[2 * at + 1]));
    }

    fn root(&self) -> Node {
        self.0[1]
    }

    fn set(&mut self, task: usize, leaf: Node) {
        let mut at = self.0.len() / 2 + task;
        self.0[at] = leaf;
        while at > 1 {
            at /= 2;
            self.0[at] = self.0[2 * at].then(self.0[2 * at + 1]);
        }
    }

    /// The earliest end of the members other than this task.
    fn end_without(&self, task: usize, origin: i64) -> i64 {
        let (mut at, mut node) = (self.0.len() / 2 + task, Node::empty(origin));
        while at > 1 {
            node = if at % 2 == 0 { node.then(self.0[at + 1]) } else { self.0[at - 1].then(node) };
            at /= 2;
        }
        node.end
    }

    /// The guest that delays the end most. Some guest must delay it.
    fn worst_guest(&self) -> usize {
        let (leaves, mut at, mut is_by_length) = (self.0.len() / 2, 1, false);
        while at < leaves {
            let (node, left, right) = (self.0[at], self.0[2 * at], self.0[2 * at + 1]);
            let is_right = if is_by_length {
                node.guest_length == left.length + right.guest_length
            } else {
                is_by_length = node.guest_end == left.end + right.guest_length;
                is_by_length || node.guest_end == right.guest_end
            };
            at = 2 * at + usize::from(is_right);
        }
        at - leaves
    }
}

/// Demands are not looked at: no two of the tasks may fit together.
#[derive(Clone)]
pub(in crate::cp) struct Disjunctive {
    tasks: Vec<Task>,
    cost: Cost,
    spans: Vec<Span>,
    orders: [Vec<usize>; 2],
    tree: Tree,
}

impl Disjunctive {
    pub(in crate::cp) fn new(tasks: Vec<Task>, cost: Cost) -> Self {
        Self { tasks, cost, spans: Vec::new(), orders: Default::default(), tree: Tree::default() }
    }

    fn sort(order: &mut Vec<usize>, spans: &[Span], key: impl Fn(&Span) -> i64) {
        order.clear();
        order.extend(0..spans.len());
        order.sort_unstable_by_key(|&task| key(&spans[task]));
    }

    fn detect_precedences(&mut self, origin: i64, store: &mut Store) -> Pruning {
        let (spans, [by_end, by_start]) = (&self.spans, &mut self.orders);
        Self::sort(by_end, spans, Span::earliest_end);
        Self::sort(by_start, spans, Span::latest_start);
        self.tree.reset(spans.len(), origin);
        let mut waiting = by_start.iter().peekable();
        for &task in &*by_end {
            let span = &spans[task];
            while let Some(&other) =
                waiting.next_if(|&&other| spans[other].latest_start() < span.earliest_end())
            {
                self.tree.set(other, Node::member(&spans[other]));
            }
            if self.tree.root().end > span.release {
                span.delay(self.tree.end_without(task, origin), store)?;
            }
        }
        Ok(())
    }

    fn find_edges(&mut self, origin: i64, store: &mut Store) -> Pruning {
        let (spans, by_deadline) = (&self.spans, &mut self.orders[0]);
        Self::sort(by_deadline, spans, |span| span.deadline);
        self.tree.fill(spans);
        for &last in by_deadline.iter().rev() {
            if self.tree.root().end > spans[last].deadline {
                return Err(Conflict);
            }
            while self.tree.root().guest_end > spans[last].deadline {
                let guest = self.tree.worst_guest();
                spans[guest].delay(self.tree.root().end, store)?;
                self.tree.set(guest, Node::empty(origin));
            }
            self.tree.set(last, Node::guest(&spans[last], origin));
        }
        Ok(())
    }
}

impl Propagator for Disjunctive {
    fn watches(&self) -> Vec<(VarId, u8)> {
        task_watches(&self.tasks).collect()
    }

    fn cost(&self) -> Cost {
        self.cost
    }

    fn propagate(&mut self, store: &mut Store) -> Outcome {
        for is_reversed in [false, true] {
            let Some((origin, horizon)) =
                Span::read(&self.tasks, is_reversed, store, &mut self.spans)
            else {
                break;
            };
            // Past this check, no sum in the tree can overflow.
            let total: i128 = self.spans.iter().map(|span| i128::from(span.length)).sum();
            if total > i128::from(horizon - origin) {
                return Err(Conflict);
            }
            self.detect_precedences(origin, store)?;
            self.find_edges(origin, store)?;
        }
        Ok(Status::Unsettled)
    }
}
