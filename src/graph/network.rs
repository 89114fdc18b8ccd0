//! The constraint network: a node for each variable and constraint, and an arc where they meet.

use std::fmt;
use std::io::{self, Write};

use petgraph::dot::{Config, Dot};
use petgraph::graph::{NodeIndex, UnGraph};

use crate::base::{Error, Result, limits, printable};
use crate::problem::rank3::Position;
use crate::problem::{Boolean, Csp, View};

struct Node {
    lines: Vec<String>,
    is_variable: bool,
    is_wish: bool,
    position: Option<[f64; 2]>,
}

impl Node {
    fn new(is_variable: bool, lines: Vec<String>) -> Self {
        Self { lines, is_variable, is_wish: false, position: None }
    }

    fn attributes(&self) -> String {
        let shape = if self.is_variable { "" } else { "shape = box " };
        let style = if self.is_wish { "style = dashed " } else { "" };
        // Graphviz measures in inches, and upwards.
        let place = self
            .position
            .map(|[x, y]| format!("pos = \"{:.2},{:.2}!\" ", x / 72.0, (0.0 - y) / 72.0));
        // Graphviz reads entities even in a quoted label.
        let escaped = |line: &String| {
            printable(line).replace('&', "&amp;").replace('\\', "\\\\").replace('"', "\\\"")
        };
        let label = self.lines.iter().map(escaped).collect::<Vec<_>>().join("\\n");
        format!("label = \"{label}\" {shape}{style}{}", place.unwrap_or_default())
    }
}

/// petgraph asks for this, though the label is among the attributes.
impl fmt::Display for Node {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.lines.join(" "))
    }
}

/// Variables come first, so variable `i` is node `i`. An arc's label is the variable's role.
pub(crate) struct Network(UnGraph<Node, &'static str>);

impl Network {
    pub(crate) fn of(csp: &Csp) -> Result<Self> {
        if (csp.variables() + csp.constraints()) as u64 > limits::GRAPH_NODES {
            return Err(Error::input(limits::too_many("nodes to draw", limits::GRAPH_NODES)));
        }
        let mut network = Self(UnGraph::default());
        for var in 0..csp.variables() {
            network.0.add_node(match csp.problem() {
                Some(problem) => {
                    let declared = problem.declaration(var);
                    let position = declared.position.filter(|_| declared.dimensions.is_empty());
                    Node {
                        position,
                        ..Node::new(true, vec![problem.plain_name(var), problem.show_domain(var)])
                    }
                }
                None => Node::new(true, vec![format!("x{}", var + 1)]),
            });
        }
        match csp.view() {
            View::Model(problem) => {
                for rule in problem.rules() {
                    let node = network
                        .join(rule.name(), rule.expr.scope().into_iter().map(|var| (var, "")));
                    (node.position, node.is_wish) = (rule.position, rule.weight.is_some());
                }
            }
            View::Boolean(Boolean::Rank3(instance)) => {
                for constraint in instance.constraints() {
                    let role =
                        |&p: &Position| (constraint.at(p).index(), ["c", "b", "a"][p.index()]);
                    network.join(
                        constraint.relation().to_string(),
                        constraint.positions().iter().map(role),
                    );
                }
            }
            View::Boolean(Boolean::Cnf(cnf)) => {
                for clause in cnf.clauses() {
                    let roles = clause
                        .iter()
                        .map(|lit| (lit.var().index(), if lit.is_positive() { "" } else { "not" }));
                    network.join("or".into(), roles);
                }
            }
        }
        Ok(network)
    }

    fn join(
        &mut self,
        label: String,
        scope: impl Iterator<Item = (usize, &'static str)>,
    ) -> &mut Node {
        let constraint = self.0.add_node(Node::new(false, vec![label]));
        for (variable, role) in scope {
            self.0.add_edge(NodeIndex::new(variable), constraint, role);
        }
        &mut self.0[constraint]
    }

    pub(crate) fn write_dot(&self, out: &mut dyn Write) -> io::Result<()> {
        let shape = |_, (_, node): (_, &Node)| node.attributes();
        let config = [Config::NodeNoLabel];
        write!(out, "{}", Dot::with_attr_getters(&self.0, &config, &|_, _| String::new(), &shape))
    }
}
