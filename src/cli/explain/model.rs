//! What `explain` prints about a finite-domain problem.

use std::io::{self, Write};

use serde_json::{Value, json};

use super::Report;
use crate::base::{counted, listed, printable};
use crate::problem::model::goals::in_order;
use crate::problem::model::{Kind, Problem, Quantity, Rule, Set, VarId};
use crate::solve::Verified;

/// A heading lists this many variables of a declaration, or values of a domain.
const MOST_LISTED: usize = 16;
pub(super) const OBJECTIVE: &str = "the objective must be defined";

/// Everything between the `s` line and the statistics, once there is a verdict.
pub(super) fn text(
    report: &Report<'_>,
    problem: &Problem,
    asked: &[String],
    cause: &str,
    out: &mut dyn Write,
) -> io::Result<()> {
    let asked: Vec<_> = asked.iter().map(|rule| format!("`{}`", printable(rule.trim()))).collect();
    let with = if asked.is_empty() { String::new() } else { format!(" with {}", asked.join(", ")) };
    let explanation = report.explanation;
    if let Some(found) = explanation.solution() {
        return solution(report, problem, found, &with, cause, out);
    } else if let Some(var) = explanation.empty_domain {
        return writeln!(out, "c {} has an empty domain", printable(&problem.name(var)));
    }
    let conflict = explanation.conflict().unwrap_or_default();
    match conflict.len() + usize::from(explanation.blames_objective) {
        0 => writeln!(out, "c the domains alone leave no solution{with}"),
        1 => writeln!(out, "c this rule cannot hold{with}:"),
        size => writeln!(out, "c these {size} rules cannot hold together{with}:"),
    }?;
    let scope = involved(report, problem);
    for group in scope.chunk_by(|&a, b| problem.declaration(a).variables().contains(b)) {
        let names = listed(
            group.iter().take(MOST_LISTED).map(|&var| problem.name(var)),
            group.len() as u64,
        );
        let line = format!("{names} in {}", domain(problem, group[0]));
        writeln!(out, "c   over {}", printable(&line))?;
    }
    report.write_constraints(out)?;
    if let Some(shortfall) = &explanation.shortfall {
        writeln!(out, "c {}", shortfall.sentence)?;
    }
    if !explanation.is_complete() {
        return writeln!(out, "c {cause}: the set may not be minimal");
    }
    let mut added = problem.rules().iter().filter(|rule| rule.is_extra());
    let is_apart =
        |rule: &Rule| rule.expr.scope().iter().all(|var| scope.binary_search(var).is_err());
    if !asked.is_empty() && !conflict.is_empty() && added.all(is_apart) {
        writeln!(out, "c they share no variable with what was asked: there is no solution anyway")?;
    }
    let Some(repair) = explanation.repair() else {
        let none = "c a brief search found no rules whose removal leaves a solution";
        return if conflict.is_empty() { Ok(()) } else { writeln!(out, "{none}") };
    };
    let proof = if explanation.is_repair_smallest() { "the fewest" } else { "fewer may do" };
    let size = counted(repair.len(), "rule");
    writeln!(out, "c removing {size} ({proof}) leaves a solution{with}:")?;
    repair.iter().try_for_each(|&rule| writeln!(out, "c   {}", cited(&problem.rules()[rule])))
}

fn solution(
    report: &Report<'_>,
    problem: &Problem,
    found: &Verified,
    with: &str,
    cause: &str,
    out: &mut dyn Write,
) -> io::Result<()> {
    writeln!(out, "c there is a solution{with}")?;
    if let Some(price) = &report.explanation.price {
        let best = if price.is_proved { "the best" } else { "the best so far" };
        let (score, free) = (in_order(&price.with), in_order(&price.without));
        let cost = match price.deciding_goal() {
            0 => price.cost(0).to_string(),
            goal => format!("{} in goal {}", price.cost(goal), goal + 1),
        };
        writeln!(out, "c {best} scores {score}, against {free} unrestricted: a cost of {cost}")?;
        for wish in broken_wishes(found) {
            let weight = problem.cost(wish);
            writeln!(out, "c   breaks {} (weight {weight})", cited(wish))?;
        }
        if !price.is_proved {
            writeln!(out, "c {cause}: the scores may not be optimal")?;
        }
    }
    found.write(out)
}

/// The members of the JSON object that only a finite-domain problem has, each after a comma.
pub(super) fn json(report: &Report<'_>, problem: &Problem, out: &mut dyn Write) -> io::Result<()> {
    let explanation = report.explanation;
    let mut member = |name: &str, value: Value| write!(out, ", \"{name}\": {value}");
    let entry = |rule: &Rule| json!({"line": rule.line, "constraint": printable(&rule.name())});
    if let Some(var) = explanation.empty_domain {
        member("empty_domain", problem.name(var).into())?;
    } else if explanation.conflict().is_some() {
        let scope = involved(report, problem);
        member("variables", scope.iter().map(|&var| problem.name(var)).collect())?;
    }
    if let Some(shortfall) = &explanation.shortfall {
        member("shortfall", shortfall.json(problem))?;
    }
    if let Some(repair) = explanation.repair() {
        member("repair", repair.iter().map(|&rule| entry(&problem.rules()[rule])).collect())?;
        member("repair_is_smallest", explanation.is_repair_smallest().into())?;
    }
    if let (Some(price), Some(found)) = (&explanation.price, explanation.solution()) {
        let shown = Quantity::json_value;
        member("objective", shown(price.with[0]))?;
        member("unrestricted", shown(price.without[0]))?;
        member("cost", shown(price.cost(0)))?;
        if price.with.len() > 1 {
            let goal = |(&with, &free)| json!({"value": shown(with), "unrestricted": shown(free)});
            member("goals", price.with.iter().zip(&price.without).map(goal).collect())?;
        }
        let weighed = |wish: &Rule| {
            let mut value = entry(wish);
            value["weight"] = shown(problem.cost(wish));
            value
        };
        member("broken", broken_wishes(found).map(weighed).collect())?;
    }
    Ok(())
}

fn broken_wishes(found: &Verified) -> impl Iterator<Item = &Rule> {
    found.values().into_iter().flat_map(|(problem, values)| problem.broken_wishes(values))
}

fn cited(rule: &Rule) -> String {
    format!("line {}: {}", rule.line, printable(&rule.name()))
}

/// The variables of the conflict, or of the added rules if nothing else is to blame.
fn involved(report: &Report<'_>, problem: &Problem) -> Vec<VarId> {
    let conflict = report.explanation.conflict().unwrap_or_default();
    let objective = problem.objective().filter(|_| report.explanation.blames_objective);
    let added = problem.rules().iter().filter(|rule| rule.is_extra() && conflict.is_empty());
    let rules = conflict.iter().map(|&rule| &problem.rules()[rule]).chain(added);
    let exprs = rules.map(|rule| &rule.expr).chain(objective.map(|objective| &objective.expr));
    let mut scope: Vec<VarId> = exprs.flat_map(|expr| expr.scope()).collect();
    scope.sort_unstable();
    scope.dedup();
    scope
}

fn domain(problem: &Problem, var: VarId) -> String {
    match (problem.domain(var), problem.declaration(var).kind) {
        (Set::Range(low, high), Kind::Integer) => format!("{low}..{high}"),
        (&Set::Range(low, high), Kind::Measure(unit)) => {
            format!("{}..{}", unit.of(low), unit.of(high))
        }
        (set, kind) => {
            let values = set.iter().map(|value| problem.show_value(value, kind));
            format!("{{{}}}", listed(values.take(MOST_LISTED), set.len()))
        }
    }
}
