//! Finds the variables that are worth changing, by walking the graph.

use super::domains::nearest;
use super::grade::shortfall;
use super::graph::{Graph, Link, NodeId, Op, UNDEFINED, Whole};
use super::scores::Scores;
use crate::base::Random;
use crate::problem::model::VarId;

/// A random operand that can change and passes the test, or else any that can change.
fn pick(
    graph: &Graph,
    operands: &[Link],
    random: &mut Random,
    work: &mut u64,
    test: impl Fn(Link) -> bool,
) -> Option<usize> {
    let count = operands.len();
    let is_free = |place: usize| !graph.nodes[operands[place].node].is_fixed;
    let start = random.below(count);
    let mut sweep = (start..count).chain(0..start);
    // Probes are fair to all operands; the sweep then makes sure that none is missed.
    let probes = (0..count.min(32)).map(|_| random.below(count));
    let found = probes.chain(sweep.clone()).find(|&place| {
        *work += 4;
        is_free(place) && test(operands[place])
    });
    found.or_else(|| sweep.find(|&place| is_free(place)))
}

impl Scores {
    /// A variable that has a part in a violation, and the change to it that looks best (0 if unknown).
    pub(super) fn blame(
        &mut self,
        graph: &Graph,
        mut node: NodeId,
        random: &mut Random,
    ) -> Option<(VarId, i64)> {
        let mut change: i64 = 0;
        while node >= graph.variables {
            let (operands, op, own) =
                (&graph.operands[node], &graph.nodes[node].op, self.values[node]);
            if matches!(op, Op::Element(_) | Op::If) {
                let item = self.chosen(graph, node).filter(|&item| !graph.nodes[item].is_fixed);
                if let Some(item) = item.filter(|_| random.coin()) {
                    node = item;
                    continue;
                }
            }
            let choices = match op {
                Op::Element(element) if random.below(8) > 0 => element.0.len(),
                _ => operands.len(),
            };
            let is_at_fault = |link: Link| {
                let value = self.values[link.node];
                match *op {
                    _ if own == UNDEFINED => value == UNDEFINED,
                    Op::All => value > 0,
                    Op::AllDifferent(tally) => self.tallies[tally].clashes(value),
                    Op::Max if change < 0 => value == own,
                    Op::Min if change > 0 => value == own,
                    Op::Sum(_) if matches!(graph.nodes[link.node].op, Op::Truth) => {
                        (value == 0) == ((change > 0) == (link.factor > 0))
                    }
                    _ => true,
                }
            };
            let mut work = 20;
            let place = pick(graph, &operands[..choices], random, &mut work, is_at_fault)
                .or_else(|| pick(graph, operands, random, &mut work, |_| true))?;
            self.work += work;
            change = self.pass_down(graph, node, place, change, random).unwrap_or(0);
            node = operands[place].node;
        }
        Some((node, change))
    }

    /// The change to an operand that would bring about the wanted change to its node.
    fn pass_down(
        &self,
        graph: &Graph,
        node: NodeId,
        place: usize,
        change: i64,
        random: &mut Random,
    ) -> Option<i64> {
        let operands = &graph.operands[node];
        let at = |place: usize| {
            Some(self.values[operands.get(place)?.node]).filter(|&it| it != UNDEFINED)
        };
        let value = at(place)?;
        // Rounds away from zero, so that an inequality is met.
        let share = |factor: i64| {
            let rest = change.checked_rem(factor)?;
            (change / factor).checked_add(rest.signum() * factor.signum())
        };
        match &graph.nodes[node].op {
            Op::Compare { comparison, .. } => {
                shortfall(*comparison, at(0)?, at(1)?).checked_mul([1, -1][place])
            }
            Op::In { values, .. } => nearest(values, value).checked_sub(value),
            Op::Sum(_) => share(operands[place].factor),
            Op::Times => share(at(1 - place)?),
            Op::Div if place == 0 => change.checked_mul(at(1)?),
            Op::Mod if place == 0 => Some(change),
            Op::Abs => change.checked_mul(if value < 0 { -1 } else { 1 }),
            Op::Min | Op::Max => Some(change),
            Op::Element(element) => {
                let set = element.0.get(place).filter(|set| set.len() > 0)?;
                Some(set.nth(random.bits() % set.len()) - value)
            }
            Op::Whole(whole) => match &**whole {
                Whole::Table(rows) => {
                    let row = random.below(rows.len() / operands.len());
                    rows.get(row * operands.len() + place)?.checked_sub(value)
                }
                // Just after another task, or just before it.
                Whole::Cumulative if place < operands.len() / 3 => {
                    let tasks = operands.len() / 3;
                    let other = random.below(tasks);
                    let offset =
                        if random.coin() { at(tasks + other)? } else { -at(tasks + place)? };
                    Some(at(other)? + offset - value)
                }
                _ => None,
            },
            _ => None,
        }
    }
}

impl Graph {
    /// A random variable from a sum or a global rule that this one is in. Swapping their values keeps a
    /// count or a permutation as it is.
    pub(super) fn partner(&self, var: VarId, random: &mut Random) -> Option<VarId> {
        let mut any = |links: &[Link]| links.get(random.below(links.len())).map(|link| link.node);
        let mut node = var;
        while self.operands[node].len() < 3 {
            node = any(&self.parents[node])?;
        }
        while node >= self.variables {
            let operands = &self.operands[node];
            let drawn = any(operands)?;
            let others = operands.iter().take(2).map(|link| link.node);
            node = [drawn].into_iter().chain(others).find(|&it| !self.nodes[it].is_fixed)?;
        }
        Some(node)
    }
}
