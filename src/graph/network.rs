//! The constraint network: a node for each variable and constraint, and an arc where they meet.

use std::io::{self, Write};

use petgraph::dot::{Config, Dot};
use petgraph::graph::{NodeIndex, UnGraph};

use crate::base::{Result, limits, printable};
use crate::problem::rank3::Position;
use crate::problem::{Boolean, Csp, View};

/// A node's attributes for Graphviz.
fn node(lines: &[&str], style: &str, position: Option<[f64; 2]>) -> String {
    // Graphviz measures in inches, and upwards.
    let place =
        position.map(|[x, y]| format!("pos = \"{:.2},{:.2}!\" ", x / 72.0, (0.0 - y) / 72.0));
    // Graphviz reads entities even in a quoted label.
    let escaped = |line: &&str| {
        printable(line).replace('&', "&amp;").replace('\\', "\\\\").replace('"', "\\\"")
    };
    let label = lines.iter().map(escaped).collect::<Vec<_>>().join("\\n");
    format!("label = \"{label}\" {style}{}", place.unwrap_or_default())
}

const RULE: &str = "shape = box ";
const WISH: &str = "shape = box style = dashed ";

/// Variables come first, so variable `i` is node `i`. An arc's label is the variable's role.
pub(crate) struct Network(UnGraph<String, &'static str>);

impl Network {
    pub(crate) fn of(csp: &Csp) -> Result<Self> {
        let nodes = (csp.variables() + csp.constraints()) as u64;
        limits::check("nodes to draw", nodes, limits::GRAPH_NODES)?;
        let mut network = Self(UnGraph::default());
        for var in 0..csp.variables() {
            network.0.add_node(match csp.problem() {
                Some(problem) => {
                    let declared = problem.declaration(var);
                    let position = declared.position.filter(|_| declared.dimensions.is_empty());
                    node(&[&problem.plain_name(var), &problem.show_domain(var)], "", position)
                }
                None => node(&[&format!("x{}", var + 1)], "", None),
            });
        }
        match csp.view() {
            View::Model(problem) => {
                for rule in problem.rules() {
                    let style = if rule.weight.is_some() { WISH } else { RULE };
                    let scope = rule.expr.scope().into_iter().map(|var| (var, ""));
                    network.join(node(&[&rule.name()], style, rule.position()), scope);
                }
            }
            View::Boolean(Boolean::Rank3(instance)) => {
                for constraint in instance.constraints() {
                    let role =
                        |&p: &Position| (constraint.at(p).index(), ["c", "b", "a"][p.index()]);
                    let node = node(&[&constraint.relation().to_string()], RULE, None);
                    network.join(node, constraint.positions().iter().map(role));
                }
            }
            View::Boolean(Boolean::Cnf(cnf)) => {
                for clause in cnf.clauses() {
                    let roles = clause
                        .iter()
                        .map(|lit| (lit.var().index(), if lit.is_positive() { "" } else { "not" }));
                    network.join(node(&["or"], RULE, None), roles);
                }
            }
        }
        Ok(network)
    }

    fn join(&mut self, node: String, scope: impl Iterator<Item = (usize, &'static str)>) {
        let constraint = self.0.add_node(node);
        for (variable, role) in scope {
            self.0.add_edge(NodeIndex::new(variable), constraint, role);
        }
    }

    pub(crate) fn write_dot(&self, out: &mut dyn Write) -> io::Result<()> {
        let shape = |_, (_, node): (_, &String)| node.clone();
        let config = [Config::NodeNoLabel];
        write!(out, "{}", Dot::with_attr_getters(&self.0, &config, &|_, _| String::new(), &shape))
    }
}
