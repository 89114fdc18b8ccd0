//! Ranks the variables of a thin formula so that branching on them in order keeps cutting it apart.
//!
//! Eliminating variables one by one, and joining the neighbours of each, gives a tree in which a
//! variable and its neighbours (its bag) separate its subtrees from the rest. Branching from the
//! root down meets each subtree in at most 2^width states, which the cache catches. But each step
//! reads all that is left, so a piece that is very long for its width is first cut in the middle.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::FxHashSet;

use crate::base::{Buckets, Budget, Stopped};
use crate::problem::cnf::Cnf;
use crate::sat::tuning;

const NONE: u32 = u32::MAX;

/// For each variable, a rank: the lowest goes first. All are 0 unless the formula is thin.
pub(super) fn ranks(cnf: &Cnf, budget: &Budget) -> Result<Vec<u32>, Stopped> {
    let unranked = vec![0; cnf.variables()];
    let Some(graph) = Graph::of(cnf, budget)? else { return Ok(unranked) };
    let mut tree = graph.clone().eliminate(|_, degree| degree, budget)?;
    if tree.width > 3 {
        // Taking the fewest neighbours first suits trees, but a sweep suits strips.
        let places = graph.sweep();
        let swept = graph.eliminate(|var, _| places[var], budget)?;
        if swept.width <= tree.width {
            tree = swept;
        }
    }
    if tree.width * tuning::THINNESS > cnf.variables() { Ok(unranked) } else { tree.ranks(budget) }
}

/// Joins the variables that share a clause.
#[derive(Clone)]
struct Graph {
    edges: FxHashSet<(u32, u32)>,
    /// Eliminated neighbours stay in these lists, but do not count in the degrees.
    neighbours: Vec<Vec<u32>>,
    degrees: Vec<u32>,
    /// The pairs that may still be looked at, which bounds time and memory.
    allowance: usize,
}

struct Tree {
    /// The eliminated variables, children before parents.
    order: Vec<u32>,
    /// The neighbours that each variable had when it was eliminated.
    bags: Vec<Vec<u32>>,
    /// The size of the largest bag, or the number of variables left over.
    width: usize,
}

impl Graph {
    fn of(cnf: &Cnf, budget: &Budget) -> Result<Option<Self>, Stopped> {
        let mut graph = Self {
            edges: FxHashSet::default(),
            neighbours: vec![Vec::new(); cnf.variables()],
            degrees: vec![0; cnf.variables()],
            allowance: 10_000_000 + 4 * cnf.literals().len(),
        };
        let mut scope = Vec::new();
        for (index, clause) in
            cnf.clauses().filter(|c| c.len() <= tuning::WIDEST_SEPARATOR).enumerate()
        {
            budget.check_at(index)?;
            scope.clear();
            scope.extend(clause.iter().map(|lit| lit.var().index() as u32));
            if !graph.join(&scope) {
                return Ok(None);
            }
        }
        Ok(Some(graph))
    }

    /// Makes a clique, if the allowance covers it.
    fn join(&mut self, scope: &[u32]) -> bool {
        let Some(left) = self.allowance.checked_sub(scope.len().pow(2) / 2) else { return false };
        self.allowance = left;
        for (place, &a) in scope.iter().enumerate() {
            for &b in &scope[..place] {
                if self.edges.insert((a.min(b), a.max(b))) {
                    for (from, to) in [(a, b), (b, a)] {
                        self.neighbours[from as usize].push(to);
                        self.degrees[from as usize] += 1;
                    }
                }
            }
        }
        true
    }

    /// Each variable's place in a breadth-first search from one end of its component.
    fn sweep(&self) -> Vec<u32> {
        let count = self.degrees.len();
        let mut order: Vec<u32> = (0..count as u32).collect();
        let mut places = Vec::new();
        // The first search ends far from where it began, and the second starts there.
        for _ in 0..2 {
            places = vec![NONE; count];
            let mut next = 0;
            for start in std::mem::take(&mut order).into_iter().rev() {
                let mut found = std::slice::from_ref(&start);
                loop {
                    for &var in found {
                        if places[var as usize] == NONE {
                            places[var as usize] = order.len() as u32;
                            order.push(var);
                        }
                    }
                    let Some(&var) = order.get(next) else { break };
                    found = &self.neighbours[var as usize];
                    next += 1;
                }
            }
        }
        places
    }

    /// Eliminates by the lowest `priority(variable, degree)`, for as long as that is cheap.
    fn eliminate(
        mut self,
        priority: impl Fn(usize, u32) -> u32,
        budget: &Budget,
    ) -> Result<Tree, Stopped> {
        let count = self.degrees.len();
        let entry = |var: u32, degrees: &[u32]| {
            Reverse(u64::from(priority(var as usize, degrees[var as usize])) << 32 | u64::from(var))
        };
        let mut heap: BinaryHeap<_> = (0..count as u32).map(|v| entry(v, &self.degrees)).collect();
        let mut is_gone = vec![false; count];
        let (mut order, mut width) = (Vec::new(), 0);
        while let Some(top) = heap.pop() {
            let var = top.0 as u32;
            if is_gone[var as usize] || top != entry(var, &self.degrees) {
                continue;
            }
            budget.check_at(order.len())?;
            let mut bag = std::mem::take(&mut self.neighbours[var as usize]);
            bag.retain(|&other| !is_gone[other as usize]);
            if bag.len() > tuning::WIDEST_SEPARATOR || !self.join(&bag) {
                break;
            }
            for &other in &bag {
                self.degrees[other as usize] -= 1;
                heap.push(entry(other, &self.degrees));
            }
            is_gone[var as usize] = true;
            width = width.max(bag.len());
            self.neighbours[var as usize] = bag;
            order.push(var);
        }
        Ok(Tree { width: width.max(count - order.len()), order, bags: self.neighbours })
    }
}

impl Tree {
    fn ranks(&self, budget: &Budget) -> Result<Vec<u32>, Stopped> {
        // From here on a node is a place in the order, so a parent is greater than its children.
        let count = self.order.len();
        let mut nodes = vec![NONE; self.bags.len()];
        self.order.iter().enumerate().for_each(|(node, &var)| nodes[var as usize] = node as u32);
        let bag = |node: usize| &self.bags[self.order[node] as usize];
        let parent = |node| bag(node).iter().map(|&var| nodes[var as usize]).min().unwrap_or(NONE);
        let parents: Vec<u32> = (0..count).map(parent).collect();
        let links = parents.iter().enumerate().filter(|&(_, &parent)| parent != NONE);
        let children = Buckets::new(count, links.map(|(node, &up)| (up as usize, node as u32)));

        // The variables left over go first.
        let mut ranks: Vec<u32> = nodes.iter().map(|&n| if n == NONE { 0 } else { NONE }).collect();
        let mut is_cut = vec![false; count];
        let mut rank = 0;
        // Each round cuts every long piece at the lowest node that has half of the piece below it.
        loop {
            budget.check()?;
            rank += 1;
            let mut sizes = vec![0usize; count];
            for node in (0..count).filter(|&node| !is_cut[node]) {
                let below = children[node].iter().map(|&child| sizes[child as usize]);
                sizes[node] = 1 + below.sum::<usize>();
            }
            let is_top = |node: usize| is_cut.get(parents[node] as usize).is_none_or(|&cut| cut);
            let middles =
                (0..count).filter(|&top| sizes[top] > 0 && is_top(top)).filter_map(|top| {
                    let is_heavy = |child: &&u32| 2 * sizes[**child as usize] > sizes[top];
                    let heavy =
                        |&node: &usize| Some(*children[node].iter().find(is_heavy)? as usize);
                    let middle = std::iter::successors(Some(top), heavy).last()?;
                    // A cut multiplies the states of each half by those of the bag.
                    (sizes[top] as u64 > 8 << bag(middle).len().min(40)).then_some(middle)
                });
            let middles: Vec<usize> = middles.collect();
            if middles.is_empty() {
                break;
            }
            for node in middles {
                is_cut[node] = true;
                for &var in bag(node).iter().chain([&self.order[node]]) {
                    ranks[var as usize] = ranks[var as usize].min(rank);
                }
            }
        }
        let mut depths = vec![0; count];
        for node in (0..count).rev() {
            depths[node] = depths.get(parents[node] as usize).map_or(rank, |depth| depth + 1);
            let var = self.order[node] as usize;
            ranks[var] = ranks[var].min(depths[node]);
        }
        Ok(ranks)
    }
}
