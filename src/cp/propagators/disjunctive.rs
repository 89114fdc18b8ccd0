//! Tasks that run one at a time, by Vilím's Θ-Λ tree, which keeps the earliest end of a set of tasks:
//! overload checking, edge finding and detectable precedences. Something else must keep each pair apart.

use std::sync::Arc;

use super::task::{Span, Task, resort};
use super::{Context, Priority, Propagator, Trigger};
use crate::check::{Rule, Term};
use crate::cp::literal::{Fact, View};
use crate::cp::store::Pruning;

const NEVER: i64 = i64::MIN / 2;

/// The total duration and the earliest end of the tasks in Θ; and the most that either can be with one more from Λ.
#[derive(Clone, Copy)]
struct Node {
    length: i64,
    end: i64,
    longest: i64,
    latest: i64,
}

const EMPTY: Node = Node { length: 0, end: NEVER, longest: 0, latest: NEVER };

/// Its leaves are the tasks, by earliest start.
#[derive(Clone, Default)]
struct Tree(Vec<Node>);

impl Tree {
    fn leaves(&self) -> usize {
        self.0.len() / 2
    }

    #[inline]
    fn join(&mut self, node: usize) {
        let (left, right) = (self.0[2 * node], self.0[2 * node + 1]);
        self.0[node] = Node {
            length: left.length + right.length,
            end: right.end.max(left.end + right.length),
            longest: (left.longest + right.length).max(left.length + right.longest),
            latest: right.latest.max(left.end + right.longest).max(left.latest + right.length),
        };
    }

    fn reset(&mut self, leaves: impl ExactSizeIterator<Item = Node>) {
        let size = leaves.len().next_power_of_two();
        self.0.clear();
        self.0.resize(size, EMPTY);
        self.0.extend(leaves);
        self.0.resize(2 * size, EMPTY);
        (1..size).rev().for_each(|node| self.join(node));
    }

    fn set(&mut self, leaf: usize, value: Node) {
        let mut node = self.leaves() + leaf;
        self.0[node] = value;
        while node > 1 {
            node /= 2;
            self.join(node);
        }
    }

    /// The leaf of Λ that gives the latest end.
    fn culprit(&self) -> usize {
        let (mut node, mut is_length) = (1, false);
        while node < self.leaves() {
            let (own, left, right) = (self.0[node], self.0[2 * node], self.0[2 * node + 1]);
            let goes_left = match is_length {
                true => own.longest == left.longest + right.length && left.longest > left.length,
                false => own.latest != right.latest && own.latest != left.end + right.longest,
            };
            is_length |= !goes_left && own.latest != right.latest;
            node = 2 * node + usize::from(!goes_left);
        }
        node - self.leaves()
    }
}

fn in_theta(span: &Span) -> Node {
    Node {
        length: span.duration,
        end: span.earliest_end(),
        longest: span.duration,
        latest: span.earliest_end(),
    }
}

fn in_lambda(span: &Span) -> Node {
    Node { length: 0, end: NEVER, ..in_theta(span) }
}

#[derive(Clone)]
pub(in crate::cp) struct Disjunctive {
    tasks: Arc<[Task]>,
    spans: Vec<Span>,
    /// Whether each surely has a duration. The span of any other has the least that it could have.
    is_present: Vec<bool>,
    /// For each direction, the tasks by earliest start, by latest end, by earliest end and by latest start.
    orders: [[Vec<usize>; 4]; 2],
    leaves: Vec<usize>,
    tree: Tree,
}

impl Disjunctive {
    /// Their demands must be constants.
    pub(in crate::cp) fn new(tasks: Arc<[Task]>) -> Self {
        let orders = [(); 2].map(|()| [(); 4].map(|()| (0..tasks.len()).collect()));
        Self {
            spans: Vec::new(),
            is_present: Vec::new(),
            orders,
            leaves: vec![0; tasks.len()],
            tree: Tree::default(),
            tasks,
        }
    }

    /// The shortest run of members, from the latest earliest start down, that cannot end before `end`.
    /// It gives their earliest start and their total duration too.
    fn critical(
        &self,
        side: usize,
        end: i64,
        is_member: impl Fn(usize) -> bool,
    ) -> (Vec<usize>, i64, i64) {
        let (mut members, mut length) = (Vec::new(), 0);
        for &task in self.orders[side][0].iter().rev().filter(|&&task| is_member(task)) {
            members.push(task);
            length += self.spans[task].duration;
            if self.spans[task].first + length >= end {
                return (members, self.spans[task].first, length);
            }
        }
        unreachable!("the tree has the earliest end of these tasks")
    }

    /// Why the tasks that are due by the deadline, with perhaps one more, cannot all end by a time, which it gives.
    fn explain_overload(
        &self,
        side: usize,
        deadline: i64,
        extra: Option<usize>,
        facts: &mut Vec<Fact>,
    ) -> i64 {
        let is_due =
            |task: usize| self.is_present[task] && self.spans[task].latest_end() <= deadline;
        let (members, first, length) =
            self.critical(side, deadline + 1, |task| is_due(task) || Some(task) == extra);
        for task in members {
            let span = &self.spans[task];
            match Some(task) == extra {
                true => facts.push(span.start.at_least(first)),
                false => self.tasks[task].push_within(
                    span,
                    Some(first),
                    Some(first + length - 1 - span.duration),
                    facts,
                ),
            }
        }
        first + length - 1
    }

    /// The latest time that the critical run of an overload cannot meet.
    fn limit(&self, side: usize, deadline: i64, extra: Option<usize>) -> i64 {
        self.explain_overload(side, deadline, extra, &mut Vec::new())
    }

    fn find_edges(&mut self, side: usize, context: &mut Context<'_>) -> Pruning {
        let leaf =
            |&task: &usize| if self.is_present[task] { in_theta(&self.spans[task]) } else { EMPTY };
        self.tree.reset(self.orders[side][0].iter().map(leaf));
        let (count, mut optional) = (self.tasks.len(), Vec::new());
        for place in (0..count).rev() {
            let last = self.orders[side][1][place];
            let deadline = self.spans[last].latest_end();
            if !self.is_present[last] {
                optional.extend((self.spans[last].duration > 0).then_some(last));
                continue;
            } else if self.tree.0[1].end > deadline {
                return context
                    .fail([last as i64, self.limit(side, deadline, None)], |_, facts| {
                        _ = self.explain_overload(side, deadline, None, facts)
                    });
            }
            optional
                .drain(..)
                .for_each(|task| self.tree.set(self.leaves[task], in_lambda(&self.spans[task])));
            while self.tree.0[1].latest > deadline {
                let task = self.orders[side][0][self.tree.culprit()];
                self.tree.set(self.leaves[task], EMPTY);
                self.put_last(side, task, deadline, context)?;
            }
            self.tree.set(self.leaves[last], in_lambda(&self.spans[last]));
        }
        Ok(())
    }

    /// The task cannot end by the deadline beside those in Θ, so it follows them all, or else is absent.
    fn put_last(
        &self,
        side: usize,
        task: usize,
        deadline: i64,
        context: &mut Context<'_>,
    ) -> Pruning {
        let (span, end) = (&self.spans[task], self.tree.0[1].end);
        let is_due = |other: usize| {
            other != task && self.is_present[other] && self.spans[other].latest_end() <= deadline
        };
        if if self.is_present[task] {
            end <= span.first || span.latest_end() <= deadline
        } else {
            end <= span.last || side == 1
        } {
            return Ok(());
        }
        let end = end.min(span.last + 1);
        let fact = if self.is_present[task] {
            span.start.at_least(end)
        } else {
            self.tasks[task].duration.at_most(0)
        };
        let limit = self.limit(side, deadline, Some(task));
        context.charge(12 * self.tasks.len());
        context.infer(fact, [task as i64, limit], |_, facts| {
            self.explain_overload(side, deadline, Some(task), facts);
            match self.is_present[task] {
                true => self.tasks[task].push_within(span, None, None, facts),
                false => facts.push(span.start.at_most(end - 1)),
            }
            let (members, _, length) = self.critical(side, end, is_due);
            for other in members {
                let span = &self.spans[other];
                self.tasks[other].push_within(
                    span,
                    Some(end - length),
                    Some(limit - span.duration),
                    facts,
                );
            }
        })
    }

    /// A task follows all those that must start before it can end.
    fn detect_precedences(&mut self, side: usize, context: &mut Context<'_>) -> Pruning {
        self.tree.reset(self.orders[side][0].iter().map(|_| EMPTY));
        let mut waiting =
            self.orders[side][3].iter().copied().filter(|&task| self.is_present[task]).peekable();
        for &task in self.orders[side][2].iter().filter(|&&task| self.is_present[task]) {
            let span = &self.spans[task];
            while let Some(other) =
                waiting.next_if(|&other| self.spans[other].last < span.earliest_end())
            {
                self.tree.set(self.leaves[other], in_theta(&self.spans[other]));
            }
            if span.first == span.last || self.tree.0[1].end <= span.first {
                continue;
            }
            let is_inside = span.last < span.earliest_end();
            is_inside.then(|| self.tree.set(self.leaves[task], EMPTY));
            let end = self.tree.0[1].end.min(span.last + 1);
            is_inside.then(|| self.tree.set(self.leaves[task], in_theta(span)));
            context.infer(
                span.start.at_least(end.max(span.first)),
                [task as i64, NEVER],
                |_, facts| {
                    let is_before = |other: usize| {
                        other != task
                            && self.is_present[other]
                            && self.spans[other].last < span.earliest_end()
                    };
                    let (members, _, length) = self.critical(side, end, is_before);
                    let last =
                        members.iter().map(|&other| self.spans[other].last).max().unwrap_or(NEVER);
                    members.iter().for_each(|&other| {
                        self.tasks[other].push_within(
                            &self.spans[other],
                            Some(end - length),
                            Some(last),
                            facts,
                        )
                    });
                    self.tasks[task].push_within(span, Some(last + 1 - span.duration), None, facts);
                },
            )?;
        }
        Ok(())
    }
}

impl Propagator for Disjunctive {
    fn subscribe(&self, on: &mut dyn FnMut(Trigger, u32)) {
        self.tasks.iter().for_each(|task| task.subscribe(on));
    }

    fn priority(&self) -> Priority {
        Priority::Optional
    }

    fn propagate(&mut self, context: &mut Context<'_>) -> Pruning {
        let count = self.tasks.len();
        if count > crate::cp::tuning::MANY_TASKS && context.level() > 0 {
            return Ok(());
        }
        for side in 0..2 {
            context.charge(count * (60 + 22 * count.ilog2() as usize));
            self.spans.clear();
            self.is_present.clear();
            for task in &*self.tasks {
                let span = task.span(side == 1, context.now());
                let least = if side == 0 { context.next(task.duration, 1) } else { None };
                self.is_present.push(span.duration > 0);
                self.spans.push(Span { duration: least.unwrap_or(span.duration), ..span });
            }
            let keys: [fn(&Span) -> i64; 4] =
                [|span| span.first, Span::latest_end, Span::earliest_end, |span| span.last];
            self.orders[side]
                .iter_mut()
                .zip(keys)
                .for_each(|(order, key)| resort(order, |task| key(&self.spans[task])));
            (0..count).for_each(|leaf| self.leaves[self.orders[side][0][leaf]] = leaf);
            self.find_edges(side, context)?;
            self.detect_precedences(side, context)?;
        }
        Ok(())
    }

    fn rule(&self, term: &dyn Fn(View) -> Term) -> Rule {
        Rule::NoOverlap(Task::for_checker(&self.tasks, term))
    }
}
