//! The value of every node, kept up to date as variables change.
//!
//! A change is pushed up each edge in turn, and stops at a node whose value stays the same. A node may
//! pass through values that mix old and new operands, but those lie within the problem's bounds too.

use super::domains::nearest;
use super::grade::{scaled, shortfall};
use super::graph::{Graph, Link, NodeId, Op, UNDEFINED};
use super::tally::Tally;

#[derive(Clone, Debug)]
pub(super) struct Scores {
    pub(super) values: Vec<i64>,
    /// For a sum, the total of its defined terms, and the number of the others.
    sums: Vec<(i64, i64)>,
    pub(super) tallies: Vec<Tally>,
    /// The violated checks, and the place of each in that list.
    pub(super) violated: Vec<u32>,
    places: Vec<u32>,
    weights: Vec<i64>,
    /// The sum of each check's violation times its weight.
    pub(super) penalty: i64,
    /// An estimate of the nanoseconds spent, which is the same on every run.
    pub(super) work: u64,
    items: Vec<i64>,
}

/// With the scaling of violations, this keeps the penalty far from overflowing.
const HEAVIEST: i64 = 1 << 20;

impl Scores {
    /// Computes every node from scratch.
    pub(super) fn new(graph: &Graph, variables: &[i64]) -> Self {
        let mut scores = Self {
            values: variables.to_vec(),
            sums: vec![(0, 0); graph.nodes.len()],
            tallies: graph.tallies.iter().copied().map(Tally::new).collect(),
            violated: Vec::new(),
            places: vec![0; graph.checks.len()],
            weights: vec![1; graph.checks.len()],
            penalty: 0,
            work: 20 * graph.nodes.len() as u64,
            items: Vec::new(),
        };
        for node in variables.len()..graph.nodes.len() {
            let operands =
                graph.operands[node].iter().map(|it| (it.factor, scores.values[it.node]));
            let value = match graph.nodes[node].op {
                Op::Sum(constant) => {
                    let mut sum = (constant, 0);
                    operands.for_each(|(factor, value)| count_term(&mut sum, factor, value, 1));
                    scores.sums[node] = sum;
                    if sum.1 == 0 { sum.0 } else { UNDEFINED }
                }
                Op::All => operands.map(|(_, value)| value).sum(),
                Op::AllDifferent(tally) => {
                    operands.filter(|&(_, value)| scores.tallies[tally].add(value)).count() as i64
                }
                _ => scores.compute(graph, node),
            };
            scores.values.push(value);
            if let Some(check) = graph.nodes[node].check {
                scores.record(check, 0, value);
            }
        }
        scores
    }

    /// Gives a node a value, and updates all that depends on it.
    pub(super) fn set(&mut self, graph: &Graph, node: NodeId, new: i64) {
        let old = std::mem::replace(&mut self.values[node], new);
        if old == new {
            return;
        }
        for &Link { node: parent, factor } in &graph.parents[node] {
            self.work += 6;
            let (before, entry) = (self.values[parent], &graph.nodes[parent]);
            let after = match entry.op {
                Op::Sum(_) => {
                    let sum = &mut self.sums[parent];
                    count_term(sum, factor, old, -1);
                    count_term(sum, factor, new, 1);
                    if sum.1 == 0 { sum.0 } else { UNDEFINED }
                }
                Op::All => before - old + new,
                Op::AllDifferent(tally) => {
                    let tally = &mut self.tallies[tally];
                    before - i64::from(tally.remove(old)) + i64::from(tally.add(new))
                }
                _ => self.compute(graph, parent),
            };
            match entry.check {
                _ if after == before => {}
                Some(check) => {
                    self.values[parent] = after;
                    self.record(check, before, after);
                }
                None => self.set(graph, parent, after),
            }
        }
    }

    #[inline]
    fn record(&mut self, check: u32, before: i64, after: i64) {
        self.penalty += self.weights[check as usize] * (after - before);
        if before == 0 && after > 0 {
            self.places[check as usize] = self.violated.len() as u32;
            self.violated.push(check);
        } else if before > 0 && after == 0 {
            let place = self.places[check as usize];
            self.violated.swap_remove(place as usize);
            if let Some(&moved) = self.violated.get(place as usize) {
                self.places[moved as usize] = place;
            }
        }
    }

    /// The value of a node that keeps no running total.
    #[inline]
    fn compute(&mut self, graph: &Graph, node: NodeId) -> i64 {
        let operands = &graph.operands[node];
        let at = |place: usize| self.values[operands[place].node];
        let each = operands.iter().map(|link| self.values[link.node]);
        let pair = || Some((at(0), at(1))).filter(|&(a, b)| a != UNDEFINED && b != UNDEFINED);
        let grade =
            |distance: u64, is_graded| scaled(if is_graded { distance } else { distance.min(1) });
        self.work += operands.len() as u64;
        let value = match &graph.nodes[node].op {
            &Op::Compare { comparison, undefined, is_graded } => {
                Some(pair().map_or(undefined, |(a, b)| {
                    grade(shortfall(comparison, a, b).unsigned_abs(), is_graded)
                }))
            }
            Op::Truth => Some((at(0) == 0).into()),
            Op::Const(value) => Some(*value),
            Op::Times => pair().map(|(a, b)| a * b),
            Op::Div => pair().and_then(|(a, b)| a.checked_div(b)),
            Op::Mod => pair().and_then(|(a, b)| a.checked_rem(b)),
            Op::Abs => at(0).checked_abs(),
            // An undefined operand is the least of all.
            Op::Min => each.min(),
            Op::Max => each.clone().max().filter(|_| each.min() != Some(UNDEFINED)),
            Op::Element(_) | Op::If => self.chosen(graph, node).map(|item| self.values[item]),
            Op::In { undefined, .. } if at(0) == UNDEFINED => Some(*undefined),
            Op::In { values, .. } if values.is_empty() => Some(1),
            Op::In { values, is_graded, .. } => {
                Some(grade(nearest(values, at(0)).abs_diff(at(0)), *is_graded))
            }
            Op::Any => each.min().or(Some(1)),
            Op::Whole(whole) => {
                self.items.clear();
                self.items.extend(each);
                Some(whole.violation(&self.items, &mut self.work))
            }
            Op::Var | Op::Sum(_) | Op::All | Op::AllDifferent(_) => Some(self.values[node]),
        };
        value.unwrap_or(UNDEFINED)
    }

    /// The item that an element or an `if` now stands for.
    pub(super) fn chosen(&self, graph: &Graph, node: NodeId) -> Option<NodeId> {
        let operands = &graph.operands[node];
        let Op::Element(element) = &graph.nodes[node].op else {
            return Some(operands[if self.values[operands[0].node] == 1 { 1 } else { 2 }].node);
        };
        let place = element.0.iter().zip(operands).try_fold(0, |place, (set, index)| {
            Some(place * set.len() + set.position(self.values[index.node])?)
        });
        element.1.get(place? as usize).copied()
    }

    pub(super) fn reweigh(&mut self, graph: &Graph, check: usize, change: impl Fn(i64) -> i64) {
        let weight = change(self.weights[check]).clamp(1, HEAVIEST);
        self.penalty += (weight - self.weights[check]) * self.values[graph.checks[check].node];
        self.weights[check] = weight;
        self.work += 3;
    }
}

/// Counts a term into a sum (`sign` 1) or out of it (-1).
#[inline]
fn count_term(sum: &mut (i64, i64), factor: i64, value: i64, sign: i64) {
    if value == UNDEFINED {
        sum.1 += sign;
    } else {
        sum.0 += sign * factor * value;
    }
}
