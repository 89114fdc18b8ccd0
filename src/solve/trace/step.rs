//! The record of one step, and its form in JSON.

use serde::Serialize;
use serde_json::{Map, Value, json};

use super::Words;
use crate::cp::ArcId;
use crate::problem::model::{Ranges, VarId};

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
}

impl Step {
    pub(super) fn new(kind: StepKind, depth: usize, sentence: impl Into<String>) -> Self {
        Self { kind, sentence: sentence.into(), depth, is_exact: true, ..Self::default() }
    }

    /// Nothing is cut short here but the sentence.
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
        json
    }
}
