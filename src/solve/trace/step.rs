//! The record of one step, and its form in JSON.

use serde::Serialize;
use serde_json::{Map, Value, json};

use unicode_width::UnicodeWidthStr;

use super::words::{Words, list};
use crate::base::counted;
use crate::cp::ArcId;
use crate::problem::model::{Problem, Ranges, VarId};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum StepKind {
    /// An arc was taken from the queue, whether or not that removed anything.
    #[default]
    Revise,
    DeadEnd,
    /// The queue is empty.
    Consistent,
    Split,
    Backtrack,
    Solution,
    Exhausted,
    Start,
    Move,
    /// Local search left the values as they were.
    Stay,
    Restart,
    GaveUp,
    Generation,
    Tabulate,
    Join,
    Project,
    /// Variable elimination gave a variable its value.
    Extend,
    Decide,
    Propagate,
    Conflict,
    Learn,
    Backjump,
}

/// The most rows that a step shows of a table.
const MOST_ROWS: usize = 100;

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Table {
    name: String,
    headers: Vec<String>,
    rows: Vec<Vec<String>>,
    /// With those that are left out.
    total: usize,
}

/// A node of an implication graph, after all its causes.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Node {
    pub(super) fact: String,
    pub(super) level: usize,
    #[serde(rename = "decision")]
    pub(super) is_decision: bool,
    pub(super) causes: Vec<usize>,
    pub(super) rule: Option<usize>,
    pub(super) reason: Option<String>,
    #[serde(rename = "learned")]
    pub(super) is_in_clause: bool,
}

impl Table {
    pub(super) fn new(
        name: String,
        headers: Vec<String>,
        rows: impl ExactSizeIterator<Item = Vec<String>>,
    ) -> Self {
        Self { name, headers, total: rows.len(), rows: rows.take(MOST_ROWS).collect() }
    }

    fn lines(&self) -> Vec<String> {
        let rows = || [&self.headers].into_iter().chain(&self.rows);
        let widths = Vec::from_iter(
            (0..self.headers.len())
                .map(|column| rows().map(|row| row[column].width()).max().unwrap_or(0)),
        );
        let padded = |(cell, width): (&String, &usize)| {
            format!("{cell}{}", " ".repeat(width + 2 - cell.width()))
        };
        let lines = rows().map(|row| {
            row.iter().zip(&widths).map(padded).collect::<String>().trim_end().to_owned()
        });
        let rest = self.total - self.rows.len();
        lines.chain((rest > 0).then(|| format!("and {}", counted(rest, "more row")))).collect()
    }
}

impl Node {
    fn line(&self, graph: &[Self]) -> String {
        let causes = list(self.causes.iter().map(|&node| graph[node].fact.clone()));
        let mut line = match (self.is_decision, causes.is_empty()) {
            (true, _) => format!("{}: the decision of level {}", self.fact, self.level),
            (_, true) => format!("{}: known at level {}", self.fact, self.level),
            _ => format!("{}: from {causes}", self.fact),
        };
        line.extend(self.reason.iter().map(|reason| format!(", by {reason}")));
        line
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Step {
    pub(crate) kind: StepKind,
    pub(crate) sentence: String,
    /// How many splits lie above it, counting its own.
    pub(crate) depth: usize,
    pub(crate) rule: Option<usize>,
    pub(crate) var: Option<VarId>,
    /// What the variable lost. After a backtrack, that is the part already tried.
    pub(crate) removed: Ranges,
    /// What the variable has afterwards.
    pub(crate) domain: Option<Ranges>,
    pub(crate) requeued: Vec<ArcId>,
    /// False if the arc was too large to be made fully consistent.
    pub(crate) is_exact: bool,
    /// The variable's old value, and the one that local search gave it or turned down.
    pub(crate) change: Option<(i64, i64)>,
    /// The number of violated rules afterwards.
    pub(crate) conflicts: Option<usize>,
    /// Every variable's value, at a solution, a start or a restart.
    pub(crate) values: Option<Vec<i64>>,
    /// In variable elimination and clause learning, the domains that it changed.
    pub(crate) domains: Vec<(VarId, Ranges)>,
    pub(crate) table: Option<Table>,
    pub(crate) graph: Vec<Node>,
    pub(crate) clause: Vec<String>,
}

impl Step {
    pub(super) fn new(kind: StepKind, depth: usize, sentence: impl Into<String>) -> Self {
        Self { kind, sentence: sentence.into(), depth, is_exact: true, ..Self::default() }
    }

    pub(super) fn solution(number: usize, depth: usize, values: Vec<i64>, words: &Words) -> Self {
        let sentence = format!("Solution {number}: {}", words.assignment(&values));
        Self { values: Some(values), ..Self::new(StepKind::Solution, depth, sentence) }
    }

    pub(super) fn exhausted(solutions: usize, problem: &Problem) -> Self {
        let found = counted(solutions, "solution");
        let result = match solutions {
            _ if !problem.covers(None) => format!("{found} in the ranges that were searched"),
            0 => "there is no solution".into(),
            _ => format!("{found} in all"),
        };
        Self::new(StepKind::Exhausted, 0, format!("Nothing is left to try: {result}"))
    }

    /// Its table or its graph, as lines to go under the sentence.
    pub(crate) fn details(&self) -> Vec<String> {
        let graph = self.graph.iter().map(|node| node.line(&self.graph));
        self.table.iter().flat_map(Table::lines).chain(graph).collect()
    }

    /// Nothing is cut short here but the sentence and a table.
    pub(crate) fn json(&self, words: &Words) -> Value {
        let problem = &words.problem;
        let rule = |rule| json!({"index": rule, "name": words.rule(rule)});
        let variable = |var| json!({"index": var, "name": problem.name(var)});
        let value = |var, value| problem.json_value(value, problem.declaration(var).kind);
        let mut json = json!({"kind": self.kind, "depth": self.depth, "sentence": self.sentence});
        if let Some(index) = self.rule {
            json["rule"] = rule(index);
        }
        if let Some(var) = self.var {
            json["variable"] = variable(var);
            if let Some(domain) = &self.domain {
                let arc = |arc: &ArcId| json!({"rule": arc.rule, "variable": arc.var});
                json["removed"] = words.json_values(var, &self.removed);
                json["domain"] = words.json_values(var, domain);
                json["requeued"] = self.requeued.iter().map(arc).collect();
            }
            if let Some((from, to)) = self.change {
                (json["from"], json["to"]) = (value(var, from), value(var, to));
            }
        }
        if self.kind == StepKind::Revise {
            json["exact"] = self.is_exact.into();
        }
        if let Some(conflicts) = self.conflicts {
            json["conflicts"] = conflicts.into();
        }
        if let Some(values) = &self.values {
            let named =
                values.iter().enumerate().map(|(var, &it)| (problem.name(var), value(var, it)));
            json["values"] = named.collect::<Map<_, _>>().into();
        }
        let changed = |(var, left): &(VarId, Ranges)| json!({"variable": var, "domain": words.json_values(*var, left)});
        let lists = [
            ("domains", self.domains.iter().map(changed).collect()),
            ("graph", json!(self.graph)),
            ("clause", json!(self.clause)),
        ];
        lists.into_iter().filter(|it| it.1 != json!([])).for_each(|(name, list)| json[name] = list);
        self.table.iter().for_each(|table| json["table"] = json!(table));
        json
    }
}
