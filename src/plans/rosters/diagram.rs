//! All that one block may do, as the paths of a graph, and the cheapest of them at given prices.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashSet};

use super::rules::{Rules, Step};
use super::sums::Sum;
use crate::base::Ticks;
use crate::plans::tuning;
use crate::problem::model::VarId;

#[derive(Clone, Copy)]
struct Edge {
    to: u32,
    step: u32,
    /// What counters cost, as far as that has just become certain.
    cost: f32,
}

/// Node 0 is the end, the last is the start, and every edge leads to an earlier node.
struct Graph {
    bounds: Vec<u32>,
    edges: Vec<Edge>,
}

/// A counter, with what each step adds, and the least and the most that is yet to come after it.
struct Counter {
    start: i32,
    costs: Vec<f64>,
    steps: Vec<[i32; 3]>,
    /// For each value, the last one from there on with the same cost.
    level_until: Vec<i32>,
    /// The per cent of the values in reach that it allows.
    room: i32,
}

/// A value of a counter that no longer matters.
const SETTLED: i32 = i32::MIN;

impl Counter {
    fn new(number: usize, sum: &Sum, start: i32, rules: &Rules) -> Self {
        let (mut steps, mut ahead) = (Vec::new(), vec![(0, 0)]);
        for node in &rules.nodes[1..] {
            let mut all = (i32::MAX, i32::MIN);
            for step in &rules.steps[node.start as usize..node.end as usize] {
                let amount: i32 = rules
                    .amounts(step)
                    .iter()
                    .filter(|amount| amount.0 as usize == number)
                    .map(|amount| amount.1)
                    .sum();
                let (low, high) = ahead[step.to as usize];
                all = (all.0.min(low + amount), all.1.max(high + amount));
                steps.push([amount, low, high]);
            }
            ahead.push(all);
        }
        let mut level_until: Vec<i32> = (0..sum.costs.len() as i32).collect();
        for value in
            (1..sum.costs.len()).rev().filter(|&value| sum.costs[value - 1] == sum.costs[value])
        {
            level_until[value - 1] = level_until[value];
        }
        let (low, high) = ahead[ahead.len() - 1];
        let room = 100
            * (low..=high).filter(|value| sum.cost(start + value).is_finite()).count() as i32
            / (high - low + 1);
        Self { start, costs: sum.costs.clone(), steps, level_until, room }
    }

    /// Its value after a step, and the cost if that has just become certain; `None` if it must be broken.
    #[inline]
    fn after(&self, value: i32, step: u32) -> Option<(i32, f64)> {
        if value == SETTLED {
            return Some((SETTLED, 0.0));
        }
        let [amount, low, high] = self.steps[step as usize];
        let [low, high] =
            [low, high].map(|end| (value + amount + end).clamp(0, self.costs.len() as i32 - 1));
        match self.level_until[low as usize] >= high {
            true => {
                self.costs[low as usize].is_finite().then_some((SETTLED, self.costs[low as usize]))
            }
            false => Some((value + amount, 0.0)),
        }
    }
}

impl Graph {
    #[inline]
    fn edges(&self, node: usize) -> &[Edge] {
        &self.edges[self.bounds[node] as usize..self.bounds[node + 1] as usize]
    }

    fn nodes(&self) -> usize {
        self.bounds.len() - 1
    }

    /// With a node for each value of the counter; `None` if that makes too many.
    fn times(&self, counter: &Counter, most: usize, ticks: &mut Ticks) -> Option<Self> {
        let mut states: Vec<Vec<(i32, u32)>> = vec![Vec::new(); self.nodes()];
        states[self.nodes() - 1].push((counter.start, 0));
        let mut count = 0;
        for node in (1..self.nodes()).rev() {
            let (earlier, own) = states.split_at_mut(node);
            for edge in self.edges(node) {
                for (value, _) in
                    own[0].iter().filter_map(|state| counter.after(state.0, edge.step))
                {
                    let known = &mut earlier[edge.to as usize];
                    if !known.iter().any(|state| state.0 == value) {
                        known.push((value, 0));
                    }
                    count += 1;
                }
            }
            *ticks += 60 + 30 * (own[0].len() * self.edges(node).len()) as Ticks;
            (count <= most).then_some(())?;
        }
        let mut product = Self { bounds: vec![0, 0], edges: Vec::with_capacity(count) };
        for node in 1..self.nodes() {
            let (earlier, own) = states.split_at_mut(node);
            own[0].retain_mut(|(value, number)| {
                let follow = |edge: &Edge| {
                    let (value, cost) = counter.after(*value, edge.step)?;
                    let to = earlier[edge.to as usize].iter().find(|state| state.0 == value)?.1;
                    Some(Edge { to, step: edge.step, cost: edge.cost + cost as f32 })
                };
                product.edges.extend(self.edges(node).iter().filter_map(follow));
                let leads_on = product.bounds.last() < Some(&(product.edges.len() as u32));
                *number = product.nodes() as u32;
                product.bounds.extend(leads_on.then_some(product.edges.len() as u32));
                leads_on
            });
        }
        (!states[self.nodes() - 1].is_empty()).then_some(product)
    }
}

/// One way for a block to go.
#[derive(Clone, PartialEq)]
pub(super) struct Pattern {
    pub(super) choices: Vec<(VarId, i64)>,
    pub(super) cost: f64,
    /// What it adds to the links.
    pub(super) amounts: Vec<(u32, i32)>,
}

/// A path from the start, with what its steps and its counters cost.
#[derive(Clone, Copy, Default)]
struct Label {
    node: usize,
    cost: f32,
    penalty: f32,
    depth: f32,
    parent: usize,
    step: u32,
}

pub(super) struct Diagram {
    rules: Rules,
    graph: Graph,
    /// Those that are not in the graph.
    counters: Vec<Counter>,
    /// The most that all the counters can cost.
    dearest: f64,
}

impl Diagram {
    /// `counters` come with their numbers among the sums, and their values at the start.
    pub(super) fn new<'a>(
        rules: Rules,
        counters: impl Iterator<Item = (usize, &'a Sum, i32)>,
        ticks: &mut Ticks,
    ) -> Self {
        let edges = (0..)
            .zip(&rules.steps)
            .map(|(place, step)| Edge { to: step.to, step: place, cost: 0.0 })
            .collect();
        let graph = Graph {
            bounds: [0].into_iter().chain(rules.nodes.iter().map(|steps| steps.end)).collect(),
            edges,
        };
        let mut counters: Vec<Counter> =
            counters.map(|(number, sum, start)| Counter::new(number, sum, start, &rules)).collect();
        counters.sort_by_key(|counter| counter.room);
        *ticks += 20 * (counters.len() * rules.steps.len()) as Ticks;
        let dearest = |counter: &Counter| {
            counter.costs.iter().copied().filter(|cost| cost.is_finite()).fold(0.0, f64::max)
        };
        Self { rules, graph, dearest: counters.iter().map(dearest).sum(), counters }
    }

    /// Takes counters into the graph, the tightest first, while it has no more edges than this.
    pub(super) fn grow(&mut self, most: usize, ticks: &mut Ticks) {
        self.counters.retain(|counter| {
            let product = Some(&self.graph)
                .filter(|graph| 2 * graph.edges.len() < most)
                .and_then(|graph| graph.times(counter, most, ticks));
            product.map(|product| self.graph = product).is_none()
        });
    }

    /// The most that a pattern can cost or gain, if no link's price is further from 0 than these.
    pub(super) fn span(&self, prices: &[f64]) -> f64 {
        let (rules, mut most) = (&self.rules, vec![0.0]);
        for steps in &rules.nodes[1..] {
            let through = |step: &Step| {
                let priced = rules.amounts(step).iter().filter_map(|&(sum, amount)| {
                    Some(prices.get(sum as usize)? * f64::from(amount.abs()))
                });
                most[step.to as usize] + step.cost.abs() + priced.sum::<f64>()
            };
            most.push(
                steps.clone().map(|step| through(&rules.steps[step as usize])).fold(0.0, f64::max),
            );
        }
        most[most.len() - 1] + self.dearest
    }

    /// The cheapest pattern, where a unit of each link has a price. The counters outside the graph are met by a
    /// search, which may settle for less.
    pub(super) fn cheapest(&self, prices: &[f64], ticks: &mut Ticks) -> Option<Pattern> {
        let Self { rules, graph, counters, .. } = self;
        let price = |&(sum, amount): &(u32, i32)| {
            prices.get(sum as usize).map_or(0.0, |price| price * f64::from(amount))
        };
        let weights: Vec<f32> = rules
            .steps
            .iter()
            .map(|step| (step.cost + rules.amounts(step).iter().map(price).sum::<f64>()) as f32)
            .collect();
        let mut rest = vec![0.0f32; graph.nodes()];
        for node in 1..graph.nodes() {
            let through =
                |edge: &Edge| weights[edge.step as usize] + edge.cost + rest[edge.to as usize];
            rest[node] = graph
                .edges(node)
                .iter()
                .map(through)
                .fold(f32::INFINITY, |least, next| if next < least { next } else { least });
        }
        *ticks += (8 * weights.len() + 4 * graph.nodes() + graph.edges.len()) as Ticks;
        let mut labels = vec![Label { node: graph.nodes() - 1, ..Label::default() }];
        let mut values: Vec<i32> = counters.iter().map(|counter| counter.start).collect();
        let (mut open, mut closed) =
            (BinaryHeap::from([(Reverse(0), Reverse(0), 0)]), FxHashSet::default());
        let (mut greed, width) = (0.0, counters.len());
        let last = loop {
            let (_, _, label) = open.pop()?;
            let Label { node, cost, penalty, depth, .. } = labels[label];
            *ticks += 250;
            if node == 0 {
                break label;
            } else if !closed
                .insert(FxBuildHasher.hash_one((node, &values[label * width..][..width])))
            {
                continue;
            } else if closed.len() % tuning::LABELS == 0 {
                // It is taking long, so labels that have come far go first.
                (closed.len() < 40 * tuning::LABELS).then_some(())?;
                greed = (4.0 * greed
                    + 0.01 * weights.iter().map(|weight| weight.abs()).sum::<f32>()
                        / weights.len() as f32
                    + 0.01)
                    .min(1e6);
            }
            for edge in graph.edges(node) {
                let (cost, mut penalty, length) =
                    (cost + weights[edge.step as usize], penalty + edge.cost, values.len());
                for (place, counter) in counters.iter().enumerate() {
                    let Some((value, more)) =
                        counter.after(values[label * width + place], edge.step)
                    else {
                        break;
                    };
                    values.push(value);
                    penalty += more as f32;
                }
                if values.len() < length + width {
                    values.truncate(length);
                    continue;
                }
                let rank = f64::from(cost + penalty + rest[edge.to as usize] - greed * depth);
                open.push((Reverse((rank * 64.0).round() as i64), Reverse(edge.to), labels.len()));
                labels.push(Label {
                    node: edge.to as usize,
                    cost,
                    penalty,
                    depth: depth + 1.0,
                    parent: label,
                    step: edge.step,
                });
            }
        };
        let path = std::iter::successors(Some(labels[last]), |label| Some(labels[label.parent]))
            .take_while(|label| label.depth > 0.0);
        let steps: Vec<_> = path.map(|label| &rules.steps[label.step as usize]).collect();
        let mut amounts: Vec<_> = steps
            .iter()
            .flat_map(|step| rules.amounts(step))
            .copied()
            .filter(|amount| (amount.0 as usize) < prices.len())
            .collect();
        amounts.sort_unstable();
        amounts.dedup_by(|next, kept| (next.0 == kept.0).then(|| kept.1 += next.1).is_some());
        amounts.retain(|amount| amount.1 != 0);
        let cost =
            steps.iter().map(|step| step.cost).sum::<f64>() + f64::from(labels[last].penalty);
        Some(Pattern { choices: steps.iter().map(|step| step.choice).collect(), cost, amounts })
    }
}
