//! Rules, values and lists, as sentences give them.

use std::sync::{Arc, OnceLock};

use serde_json::{Value, json};

use crate::base::{listed, printable, shortened};
use crate::cp::ArcId;
use crate::problem::model::{Expr, Global, Kind, Problem, Ranges, Set, VarId};

/// The most characters of a rule's name.
const LONGEST_NAME: usize = 60;
/// The most items of a list in a sentence, and the longest run that a sentence spells out.
const MOST_SAID: usize = 12;
/// The most values that a whole domain lists one by one.
const MOST_LISTED: u64 = 1000;

#[derive(Clone)]
pub(crate) struct Words {
    pub(crate) problem: Arc<Problem>,
    /// Worked out when first needed, as printing a large table is slow.
    rules: Arc<[OnceLock<String>]>,
}

/// The first items, and how many more there are.
pub(super) fn list(items: impl ExactSizeIterator<Item = String>) -> String {
    let count = items.len() as u64;
    listed(items.take(MOST_SAID), count)
}

impl Words {
    pub(crate) fn new(problem: &Arc<Problem>) -> Self {
        // The verifier would refuse a solution for which the objective is undefined.
        let problem = match problem.objective() {
            Some(_) => Arc::new(problem.without_objective()),
            None => problem.clone(),
        };
        Self { rules: problem.rules().iter().map(|_| OnceLock::new()).collect(), problem }
    }

    /// Its label, else its ground expression if that is short, else its text.
    pub(crate) fn rule(&self, index: usize) -> &str {
        self.rules[index].get_or_init(|| {
            let rule = &self.problem.rules()[index];
            let has_variables = !rule.expr.scope().is_empty();
            // A table that stands for a crossing of words, say, reads better as it was written.
            let is_table =
                matches!(&rule.expr, Expr::Global(it) if matches!(**it, Global::Table { .. }));
            let is_plain = has_variables
                && !(is_table && rule.bindings().is_empty())
                && !self.problem.counts_steps(&rule.expr);
            let ground =
                (rule.label().is_none() && is_plain).then(|| self.problem.show(&rule.expr));
            let short = ground.filter(|text| text.chars().count() <= LONGEST_NAME);
            let text = shortened(&rule.text, LONGEST_NAME);
            let name = short.unwrap_or_else(|| match (rule.label(), rule.bindings()) {
                (Some(label), _) => label.to_string(),
                (None, "") => text.into(),
                (None, bindings) => format!("{text} for {bindings}"),
            });
            printable(&name).into_owned()
        })
    }

    pub(super) fn arcs(&self, arcs: &[ArcId]) -> String {
        list(
            arcs.iter()
                .map(|arc| format!("⟨{}, {}⟩", self.problem.name(arc.var), self.rule(arc.rule))),
        )
    }

    pub(crate) fn value(&self, var: VarId, value: i64) -> String {
        self.problem.show_value(value, self.problem.declaration(var).kind)
    }

    /// `A = 1`.
    pub(super) fn binding(&self, var: VarId, value: i64) -> String {
        format!("{} = {}", self.problem.name(var), self.value(var, value))
    }

    pub(super) fn assignment(&self, values: &[i64]) -> String {
        if values.is_empty() {
            return "there are no variables".into();
        }
        list(values.iter().enumerate().map(|(var, &value)| self.binding(var, value)))
    }

    /// The values in their written order, each as a run of its own, but for longer runs of amounts.
    fn runs(&self, var: VarId, values: &Ranges, longest: u64) -> Vec<(i64, i64)> {
        let mut runs: Vec<(i64, i64)> = Vec::new();
        match self.problem.domain(var) {
            Set::Range(..) => runs.extend(values.runs()),
            written => {
                let mut values: Vec<i64> = values.iter().collect();
                values.sort_by_cached_key(|&value| written.position(value));
                for value in values {
                    match runs.last_mut() {
                        Some((_, high)) if *high + 1 == value => *high = value,
                        _ => runs.push((value, value)),
                    }
                }
            }
        }
        let longest = match self.problem.declaration(var).kind {
            Kind::Integer => longest,
            // Such values take many characters each.
            Kind::Measure(_) => longest.min(MOST_SAID as u64),
            Kind::Boolean | Kind::Symbol => u64::MAX,
        };
        let mut parts = Vec::new();
        for (low, high) in runs {
            if high.abs_diff(low) >= longest {
                parts.push((low, high));
            } else {
                parts.extend((low..=high).map(|value| (value, value)));
            }
        }
        parts
    }

    fn run(&self, var: VarId, (low, high): (i64, i64)) -> String {
        let first = self.value(var, low);
        if low == high { first } else { format!("{first}..{}", self.value(var, high)) }
    }

    /// `1, 2, 10..99`, cut short if it is long.
    pub(super) fn values(&self, var: VarId, values: &Ranges) -> String {
        let runs = self.runs(var, values, MOST_SAID as u64);
        let (said, rest) = runs.split_at(runs.len().min(MOST_SAID));
        let more: u64 = rest.iter().map(|(low, high)| high.abs_diff(*low) + 1).sum();
        listed(said.iter().map(|&run| self.run(var, run)), said.len() as u64 + more)
    }

    /// `A = 1` or `A in {1, 2}`, cut short if it is long.
    pub(super) fn part(&self, var: VarId, values: &Ranges) -> String {
        match values.bounds() {
            Some((low, high)) if low == high => self.binding(var, low),
            _ => format!("{} in {{{}}}", self.problem.name(var), self.values(var, values)),
        }
    }

    fn whole(&self, var: VarId, values: &Ranges) -> Vec<(i64, i64)> {
        self.runs(var, values, if values.len() > MOST_LISTED { 2 } else { MOST_LISTED })
    }

    /// `A in {1, 2}`, with nothing left out.
    pub(crate) fn domain(&self, var: VarId, values: &Ranges) -> String {
        let runs: Vec<_> =
            self.whole(var, values).into_iter().map(|run| self.run(var, run)).collect();
        format!("{} in {{{}}}", self.problem.name(var), runs.join(", "))
    }

    pub(crate) fn json_values(&self, var: VarId, values: &Ranges) -> Value {
        let kind = self.problem.declaration(var).kind;
        let value = |value| self.problem.json_value(value, kind);
        let item = |(low, high): (i64, i64)| match kind {
            _ if low == high => value(low),
            Kind::Measure(_) => {
                json!({"from": value(low), "to": value(high), "count": high.abs_diff(low) + 1})
            }
            _ => json!({"from": low, "to": high}),
        };
        self.whole(var, values).into_iter().map(item).collect()
    }
}
