//! Turns a problem into a graph. Negations are pushed inwards, so that they are graded too.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::graph::{Check, Graph, Link, Node, NodeId, Op, Whole};
use crate::base::Buckets;
use crate::problem::model::{Comparison, Element, Expr, Global, Kind, Problem, Sense};

/// An array's nodes, and those of them that can change.
type Array = (Arc<[NodeId]>, Vec<NodeId>);

struct Compiler<'a> {
    problem: &'a Problem,
    nodes: Vec<Node>,
    edges: Vec<(NodeId, Link)>,
    constants: FxHashMap<i64, NodeId>,
    /// By address, since many rules may index one large array.
    arrays: FxHashMap<*const Expr, Array>,
    tallies: Vec<Option<(i64, i64)>>,
}

pub(super) fn compile(problem: &Problem) -> Graph {
    let variable = |_| Node { op: Op::Var, is_fixed: false, check: None };
    let mut compiler = Compiler {
        problem,
        nodes: (0..problem.variables()).map(variable).collect(),
        edges: Vec::new(),
        constants: FxHashMap::default(),
        arrays: FxHashMap::default(),
        tallies: Vec::new(),
    };
    let (mut checks, mut costs) = (Vec::new(), Vec::new());
    for (index, rule) in problem.rules().iter().enumerate() {
        let node = compiler.condition(&rule.expr, true);
        match rule.weight {
            None => checks.push(Check { node, rule: Some(index) }),
            Some(weight) => {
                costs.push(Link { node: compiler.add(Op::Truth, [node]), factor: -weight })
            }
        }
    }
    let goal = problem.sense().map(|sense| {
        let all_wishes = costs.iter().map(|wish| -wish.factor).sum();
        let factor = if sense == Sense::Minimize { 1 } else { -1 };
        costs
            .extend(problem.objective().map(|it| Link { node: compiler.number(&it.expr), factor }));
        let cost = compiler.add_weighted(Op::Sum(all_wishes), costs);
        // A constant of its own, since the search lowers it.
        let limit = compiler.add(Op::Const(i64::MAX), []);
        checks.push(Check { node: compiler.at_most(cost, limit), rule: None });
        (cost, limit)
    });
    let Compiler { mut nodes, edges, tallies, .. } = compiler;
    (0..).zip(&checks).for_each(|(index, check)| nodes[check.node].check = Some(index));
    let upwards = edges.iter().map(|&(node, link)| (link.node, Link { node, ..link }));
    let parents = Buckets::new(nodes.len(), upwards);
    let operands = Buckets::new(nodes.len(), edges.iter().copied());
    Graph { variables: problem.variables(), nodes, operands, parents, checks, goal, tallies }
}

impl Compiler<'_> {
    fn add_weighted(&mut self, op: Op, operands: impl IntoIterator<Item = Link>) -> NodeId {
        let (id, mut is_fixed) = (self.nodes.len(), true);
        for link in operands {
            is_fixed &= self.nodes[link.node].is_fixed;
            self.edges.push((id, link));
        }
        self.nodes.push(Node { op, is_fixed, check: None });
        id
    }

    fn add(&mut self, op: Op, operands: impl IntoIterator<Item = NodeId>) -> NodeId {
        self.add_weighted(op, operands.into_iter().map(|node| Link { node, factor: 1 }))
    }

    fn apply(&mut self, op: Op, operands: &[Expr]) -> NodeId {
        let operands = self.numbers(operands);
        self.add(op, operands)
    }

    fn at_most(&mut self, left: NodeId, right: NodeId) -> NodeId {
        let comparison = Comparison::LessOrEqual;
        self.add(Op::Compare { comparison, undefined: 1, is_graded: true }, [left, right])
    }

    fn constant(&mut self, value: i64) -> NodeId {
        self.constants.get(&value).copied().unwrap_or_else(|| {
            let node = self.add(Op::Const(value), []);
            self.constants.insert(value, node);
            node
        })
    }

    fn numbers(&mut self, list: &[Expr]) -> Vec<NodeId> {
        list.iter().map(|item| self.number(item)).collect()
    }

    fn number(&mut self, expr: &Expr) -> NodeId {
        match expr {
            Expr::Const(value, _) => self.constant(*value),
            Expr::Var(var) => *var,
            Expr::Sum(terms, constant) => {
                let link = |(factor, term): &(i64, Expr)| Link {
                    node: self.number(term),
                    factor: *factor,
                };
                let links: Vec<Link> = terms.iter().map(link).collect();
                self.add_weighted(Op::Sum(*constant), links)
            }
            Expr::Times(pair) => self.apply(Op::Times, &**pair),
            Expr::Div(pair) => self.apply(Op::Div, &**pair),
            Expr::Mod(pair) => self.apply(Op::Mod, &**pair),
            Expr::Abs(inner) => self.apply(Op::Abs, std::slice::from_ref(inner)),
            Expr::Min(list) => self.apply(Op::Min, list),
            Expr::Max(list) => self.apply(Op::Max, list),
            Expr::Element(element) => self.element(element),
            Expr::If(parts) => self.apply(Op::If, &**parts),
            _ => {
                let condition = self.condition(expr, true);
                self.add(Op::Truth, [condition])
            }
        }
    }

    fn element(&mut self, element: &Element) -> NodeId {
        let address = element.items.as_ptr();
        if !self.arrays.contains_key(&address) {
            let items = self.numbers(&element.items);
            let changing =
                items.iter().copied().filter(|&item| !self.nodes[item].is_fixed).collect();
            self.arrays.insert(address, (items.into(), changing));
        }
        let (items, changing) = self.arrays[&address].clone();
        let (indices, sets): (Vec<_>, Vec<_>) =
            element.indices.iter().map(|(index, set)| (self.number(index), set.clone())).unzip();
        self.add(Op::Element(Box::new((sets, items))), indices.into_iter().chain(changing))
    }

    /// A new node that is 0 exactly when the truth of the expression is as `wanted`.
    fn condition(&mut self, expr: &Expr, wanted: bool) -> NodeId {
        use Comparison::*;
        let undefined = i64::from(wanted);
        match expr {
            Expr::Not(inner) => self.condition(inner, !wanted),
            Expr::And(list) | Expr::Or(list) => {
                let parts: Vec<_> = list.iter().map(|part| self.condition(part, wanted)).collect();
                self.add(
                    if matches!(expr, Expr::And(_)) == wanted { Op::All } else { Op::Any },
                    parts,
                )
            }
            Expr::Compare(comparison, pair) => {
                let comparison = if wanted { *comparison } else { comparison.opposite() };
                let is_graded = self.problem.kind(&pair[0]) != Kind::Symbol;
                self.apply(Op::Compare { comparison, undefined, is_graded }, &**pair)
            }
            Expr::In(member) => {
                let values = member.1.ranges();
                let values = Box::new(if wanted { values } else { values.complement() });
                let is_graded = self.problem.kind(&member.0) != Kind::Symbol;
                self.apply(Op::In { values, undefined, is_graded }, std::slice::from_ref(&member.0))
            }
            Expr::Global(global) => {
                let node = self.global(global);
                if wanted { node } else { self.add(Op::Truth, [node]) }
            }
            _ => {
                let pair = [self.number(expr), self.constant(1)];
                let comparison = if wanted { Equal } else { NotEqual };
                self.add(Op::Compare { comparison, undefined, is_graded: false }, pair)
            }
        }
    }

    fn global(&mut self, global: &Global) -> NodeId {
        let mut operands: Vec<NodeId> =
            global.arguments().into_iter().flatten().map(|item| self.number(item)).collect();
        let whole = match global {
            Global::AllDifferent(items) => {
                let join = |(low, high): (i64, i64), item| {
                    self.bounds(item).map(|(least, most)| (low.min(least), high.max(most)))
                };
                let bounds = items.iter().try_fold((i64::MAX, i64::MIN), join);
                let room = 8 * items.len() as u64 + 64;
                self.tallies.push(bounds.filter(|&(low, high)| high.abs_diff(low) < room));
                return self.add(Op::AllDifferent(self.tallies.len() - 1), operands);
            }
            Global::Increasing(_) => {
                // A lone item must still be defined.
                if let [only] = operands[..] {
                    operands.push(only);
                }
                let pairs: Vec<_> =
                    operands.windows(2).map(|it| self.at_most(it[0], it[1])).collect();
                return self.add(Op::All, pairs);
            }
            Global::Table { rows, .. } => Whole::Table(rows.clone()),
            Global::Circuit { nodes, may_skip, .. } => Whole::Circuit(nodes.clone(), *may_skip),
            Global::Inverse([(_, from), (_, to)]) => Whole::Inverse(from.clone(), to.clone()),
            Global::NoOverlap { starts, .. } => {
                operands.resize(3 * starts.len() + 1, self.constant(1));
                Whole::Cumulative
            }
            Global::Cumulative { .. } => Whole::Cumulative,
            Global::LexLess([first, _]) => Whole::LexLess(first.len()),
            Global::Regular { automaton, .. } => Whole::Regular(automaton.clone()),
            Global::Cardinality { values, .. } => Whole::Cardinality(values.clone()),
        };
        self.add(Op::Whole(Box::new(whole)), operands)
    }

    /// The least and the greatest value of a linear expression.
    fn bounds(&self, expr: &Expr) -> Option<(i64, i64)> {
        match expr {
            Expr::Const(value, _) => Some((*value, *value)),
            Expr::Var(var) => self.problem.domain(*var).bounds(),
            Expr::Sum(terms, constant) => {
                terms.iter().try_fold((*constant, *constant), |(low, high), (factor, term)| {
                    let (a, b) = self.bounds(term).map(|(a, b)| (a * factor, b * factor))?;
                    Some((low + a.min(b), high + a.max(b)))
                })
            }
            _ => None,
        }
    }
}
