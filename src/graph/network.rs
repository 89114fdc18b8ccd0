//! The constraint network: a node for each variable and constraint, and an arc where they meet.

use std::fmt;
use std::io::{self, Write};

use petgraph::dot::{Config, Dot};
use petgraph::graph::{NodeIndex, UnGraph};

use crate::base::{Error, Result, limits, printable};
use crate::format::Csp;
use crate::rank3::Position;

enum Node {
    Variable(String),
    Constraint(String),
}

impl fmt::Display for Node {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (Self::Variable(label) | Self::Constraint(label)) = self;
        f.write_str(&printable(label))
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
        for number in 1..=csp.variables() {
            network.0.add_node(Node::Variable(format!("x{number}")));
        }
        match csp {
            Csp::Model(_) => {}
            Csp::Rank3(instance) => {
                for constraint in instance.constraints() {
                    let role =
                        |&p: &Position| (constraint.at(p).index(), ["c", "b", "a"][p.index()]);
                    network.join(
                        constraint.relation().to_string(),
                        constraint.positions().iter().map(role),
                    );
                }
            }
            Csp::Cnf(cnf) => {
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

    fn join(&mut self, label: String, scope: impl Iterator<Item = (usize, &'static str)>) {
        let constraint = self.0.add_node(Node::Constraint(label));
        for (variable, role) in scope {
            self.0.add_edge(NodeIndex::new(variable), constraint, role);
        }
    }

    pub(crate) fn write_dot(&self, out: &mut dyn Write) -> io::Result<()> {
        let shape = |_, (_, node): (_, &Node)| match node {
            Node::Variable(_) => String::new(),
            Node::Constraint(_) => "shape = box ".into(),
        };
        let config: [Config; 0] = [];
        write!(out, "{}", Dot::with_attr_getters(&self.0, &config, &|_, _| String::new(), &shape))
    }
}
