//! `arcwise verify`, for problems with finite domains.

use std::io::{self, Write};

use super::{Args, word};
use crate::base::{listed, printable};
use crate::format::solution::Proposal;
use crate::problem::model::Expr;
use crate::solve::Judged;

/// The values that are listed beside a rule.
const SHOWN: usize = 100;

impl Judged<'_> {
    /// `a = 1, b = 2`: those of an expression's variables that have values.
    fn values(&self, expr: &Expr) -> String {
        let Proposal { values, is_given, strays } = &self.proposal;
        let is_plain = !self.has_tables || !self.is_complete;
        let mut scope = if is_plain { expr.scope() } else { expr.consulted(values) };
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
        self.mismatches.iter().try_for_each(|mismatch| writeln!(out, "{mismatch}"))?;
        self.completed(out)?;
        let rules = || problem.rules().iter().zip(self.rules.iter().copied());
        for (rule, _) in rules().filter(|(_, verdict)| *verdict == Some(false)) {
            let cause = match self.values(&rule.expr) {
                values if values.is_empty() => "never holds".into(),
                values => format!("is violated by {values}"),
            };
            let weight = rule
                .weight
                .map(|_| format!(" (a wish of weight {})", problem.cost(rule)))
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
        self.scores(out)
    }

    /// Says what became of the variables that the plan does not show, unless they simply fit.
    fn completed(&self, out: &mut dyn Write) -> io::Result<()> {
        let mut names = Vec::from_iter(
            self.completion.variables.iter().map(|&var| &self.problem.declaration(var).name),
        );
        names.dedup();
        let shown = names.iter().take(5).map(|name| format!("`{}`", printable(name)));
        let names = listed(shown, names.len() as u64);
        match (self.completion.is_impossible, self.is_complete) {
            _ if self.completion.variables.is_empty() => Ok(()),
            (true, true) => {
                writeln!(
                    out,
                    "c no values of {names} fit the plan; these are the nearest that were found"
                )
            }
            (true, false) => writeln!(out, "c no values of {names} fit the plan"),
            (false, false) => writeln!(out, "c timed out before values of {names} were found"),
            (false, true) if self.completion.may_improve => {
                writeln!(
                    out,
                    "c other values of {names}, which the plan does not show, may score better"
                )
            }
            (false, true) => Ok(()),
        }
    }

    /// A hand-made plan gets its scores even if it breaks a rule.
    fn scores(&self, out: &mut dyn Write) -> io::Result<()> {
        let is_scored =
            self.verdict == Some(true) || self.has_tables && !self.completion.is_impossible;
        if !self.is_complete || !is_scored {
            return Ok(());
        }
        match self.problem.scores(&self.proposal.values)[..] {
            [score] if self.problem.later_goals().is_empty() => {
                writeln!(out, "c objective: {score}")
            }
            ref scores => (1..)
                .zip(scores)
                .try_for_each(|(goal, score)| writeln!(out, "c goal {goal}: {score}")),
        }
    }
}
