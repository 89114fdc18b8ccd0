//! `arcwise verify`, for problems with finite domains.

use std::io::{self, Write};

use super::{Args, word};
use crate::base::printable;
use crate::format::solution::Proposal;
use crate::problem::model::Expr;
use crate::solve::Judged;

/// The values that are listed beside a rule.
const SHOWN: usize = 100;

impl Judged<'_> {
    /// `a = 1, b = 2`: those of an expression's variables that have values.
    fn values(&self, expr: &Expr) -> String {
        let Proposal { values, is_given, strays } = &self.proposal;
        let mut scope = expr.scope();
        scope.retain(|&var| is_given[var]);
        let shown = scope.iter().take(SHOWN).map(|&var| {
            let value = match strays.binary_search_by_key(&var, |stray| stray.0) {
                Ok(place) => strays[place].1.clone(),
                Err(_) => self.problem.show_value(values[var], self.problem.declaration(var).kind),
            };
            format!("{} = {value}", self.problem.name(var))
        });
        let more = (scope.len() > SHOWN).then(|| format!("and {} more", scope.len() - SHOWN));
        shown.chain(more).collect::<Vec<_>>().join(", ")
    }

    pub(super) fn report(&self, args: &Args, out: &mut dyn Write) -> io::Result<()> {
        let (problem, file) = (self.problem, args.problem.name());
        for (var, value) in &self.proposal.strays {
            writeln!(
                out,
                "{file}: {} = {value} is outside its domain, {}",
                problem.name(*var),
                problem.show_domain(*var)
            )?;
        }
        let rules = || problem.rules().iter().zip(self.rules.iter().copied());
        for (rule, _) in rules().filter(|(_, verdict)| *verdict == Some(false)) {
            let cause = match self.values(&rule.expr) {
                values if values.is_empty() => "never holds".into(),
                values => format!("is violated by {values}"),
            };
            let weight = rule
                .weight
                .map(|weight| format!(" (a wish of weight {weight})"))
                .unwrap_or_default();
            writeln!(out, "{file}:{}: {} {cause}{weight}", rule.line, printable(&rule.name()))?;
        }
        if let Some(objective) = problem.objective().filter(|_| self.is_undefined) {
            writeln!(
                out,
                "{file}:{}: the objective is undefined for {}",
                objective.line,
                self.values(&objective.expr)
            )?;
        }
        for (rule, verdict) in rules() {
            let name = || printable(&rule.name()).into_owned();
            if args.trace {
                writeln!(
                    out,
                    "c line {}: {} [{}] -> {}",
                    rule.line,
                    name(),
                    self.values(&rule.expr),
                    word(verdict)
                )?;
            } else if self.verdict.is_none() && verdict.is_none() {
                writeln!(out, "c line {}: {} is still open", rule.line, name())?;
            }
        }
        let score = (self.is_complete && self.verdict == Some(true))
            .then(|| problem.score(&self.proposal.values));
        score.flatten().map_or(Ok(()), |score| writeln!(out, "c objective: {score}"))
    }
}
