//! Solving and counting at full speed.

use std::io::{self, Write};

use serde::Deserialize;
use serde_json::{Value, json};

use super::capped::Capped;
use super::jobs::Jobs;
use super::opened::Opened;
use super::report;
use super::view::LONGEST_TEXT;
use crate::base::{Budget, Error, Instant, Result, limits, shortened};
use crate::present::Summary;
use crate::problem::Csp;
use crate::problem::legend::Legend;
use crate::solve::{self, Explanation, Goal, Options, Status, Verified};
use crate::sudoku::recognise;

#[derive(Deserialize)]
pub(super) struct Request {
    job: String,
    seconds: f64,
    #[serde(default)]
    max: bool,
    /// The title of a report, which asks for one and for its files.
    report: Option<String>,
    /// Asks for every value by its name, however many there are.
    #[serde(default)]
    named: bool,
}

impl Request {
    /// Runs it as a job, and adds the time that it took to the answer.
    pub(super) fn run(
        self,
        work: fn(&Self, &Opened, Options) -> Result<Value>,
        opened: &Opened,
        jobs: &Jobs,
        budget: &Budget,
    ) -> Result<Value> {
        let (job, start) = (jobs.start(&self.job, self.seconds, budget)?, Instant::now());
        let is_max = self.max && opened.csp.boolean().is_some();
        let mut options = Options::default().budget(job.budget.clone()).max_csp(is_max);
        options.history = Some(job.history.clone());
        let mut answer = work(&self, opened, options)?;
        answer["seconds"] = start.elapsed().as_secs_f64().into();
        Ok(answer)
    }
}

pub(super) fn count(_: &Request, opened: &Opened, options: Options) -> Result<Value> {
    let count = solve::count(&opened.csp, &options.max_csp(false))?.printable()?;
    Ok(json!({"count": count.to_string(), "complete": count.is_exact()}))
}

pub(super) fn solve(request: &Request, opened: &Opened, options: Options) -> Result<Value> {
    let csp = &opened.csp;
    let outcome = solve::solve(csp, &options)?;
    let is_refuted = outcome.status() == Status::Unsatisfiable;
    let explanation = is_refuted.then(|| solve::explain(csp, &options)).transpose()?;
    let (solution, why) = (outcome.solution(), explanation.as_ref());
    let text = solution.map(|found| text(csp, found));
    let broken = solution.map(|found| broken(csp, found)).unwrap_or_default();
    let (conflict, repair) =
        (why.and_then(Explanation::conflict), why.and_then(Explanation::repair));
    let unit = outcome.progress().unit;
    let mut answer = json!({
        "status": outcome.status().to_string(),
        "complete": outcome.is_complete() && why.is_none_or(Explanation::is_complete),
        "objective": outcome.objective().map(|steps| unit.of(steps).json_value()),
        "bound": outcome.bound().map(|steps| unit.of(steps).json_value()),
        "goals": outcome.goals().iter().map(goal).collect::<Value>(),
        "isWhole": text.as_ref().is_none_or(|(_, is_whole)| *is_whole),
        "text": text.map(|(text, _)| text),
        "values": solution.and_then(|found| values(opened, found)),
        "broken": culprits(opened, &broken),
        "conflict": conflict.map(|rules| culprits(opened, rules)),
        "reason": why.and_then(|why| reason(csp, why)),
        "repair": repair.map(|rules| culprits(opened, rules)),
        "totals": {
            "broken": broken.len(),
            "conflict": conflict.map_or(0, <[usize]>::len),
            "repair": repair.map_or(0, <[usize]>::len),
        },
    });
    if let Some((shortfall, problem)) =
        why.and_then(|why| why.shortfall.as_ref()).zip(csp.problem())
    {
        answer["shortfall"] = shortfall.json(problem);
    }
    if let Some(solution) = solution.filter(|_| request.named) {
        let mut text = Capped::new(limits::EXPORTED_BYTES);
        solution.write_json(&mut text)?;
        answer["solution"] = serde_json::from_str(&text.text()).map_err(Error::internal)?;
    }
    if let Some((solution, name)) = solution.zip(request.report.as_ref()) {
        answer["report"] = report::of(
            name,
            solution,
            &Summary::new(&outcome, &options, "stopped"),
            options.history.as_deref(),
        )?;
    }
    Ok(answer)
}

fn goal(goal: &Goal) -> Value {
    let text = |steps| goal.unit.of(steps).to_string();
    json!({"value": text(goal.value()), "bound": goal.bound().map(text), "isProved": goal.is_proved()})
}

/// The solution as `arcwise solve` prints it, and whether that is whole.
fn text(csp: &Csp, solution: &Verified) -> (String, bool) {
    let mut out = Capped::new(limits::SHOWN_BYTES);
    let is_whole = write(csp, solution, &mut out).is_ok();
    let mut text = out.text();
    if !is_whole {
        text.truncate(text.rfind('\n').or(text.rfind(' ')).map_or(text.len(), |end| end + 1));
    }
    (text, is_whole)
}

fn write(csp: &Csp, solution: &Verified, out: &mut dyn Write) -> io::Result<()> {
    let Some((boolean, assignment)) = csp.boolean().zip(solution.assignment()) else {
        return solution.write(out);
    };
    if let Some(model) = recognise(boolean) {
        let (board, mut grid) = (model.decode(assignment), Vec::new());
        board.write_grid(&mut grid);
        let rows = if model.is_first_row() { 1 } else { usize::MAX };
        String::from_utf8_lossy(&grid)
            .lines()
            .take(rows)
            .try_for_each(|row| writeln!(out, "{row}"))?;
        writeln!(out)?;
    }
    solution.write(out)?;
    Legend::of(boolean.legend()).write(assignment, out)
}

fn values(opened: &Opened, solution: &Verified) -> Option<Value> {
    let problem = &opened.drawn.as_ref()?.problem;
    if let Some(assignment) = solution.assignment() {
        return Some(
            assignment.literals().take(problem.variables()).map(|lit| lit.is_positive()).collect(),
        );
    }
    let values = solution.values()?.1.iter().enumerate();
    Some(
        values
            .map(|(var, &value)| problem.json_value(value, problem.declaration(var).kind))
            .collect(),
    )
}

/// Only wishes can be among them, and with `max` the constraints.
fn broken(csp: &Csp, solution: &Verified) -> Vec<usize> {
    if let Some((csp, assignment)) = csp.boolean().zip(solution.assignment()) {
        return csp.violated(assignment).take(limits::CULPRITS).collect();
    }
    let Some((problem, values)) = solution.values() else { return Vec::new() };
    let is_broken = |&index: &usize| !problem.rules()[index].expr.holds(values);
    let count = if solution.objective().is_some() { csp.constraints() } else { 0 };
    (0..count).filter(is_broken).collect()
}

fn culprits(opened: &Opened, rules: &[usize]) -> Value {
    let culprit = |&rule: &usize| {
        let name = match &opened.drawn {
            Some(drawn) => drawn.words.rule(rule).to_owned(),
            None => shortened(&opened.csp.describe(rule), LONGEST_TEXT).into(),
        };
        json!({"rule": rule, "line": opened.csp.line(rule), "name": name})
    };
    rules.iter().take(limits::CULPRITS).map(culprit).collect()
}

/// What the list of rules leaves unsaid.
fn reason(csp: &Csp, why: &Explanation) -> Option<String> {
    Some(match (csp.problem(), why.empty_domain, why.conflict()) {
        (Some(problem), Some(var), _) => format!("{} has an empty domain", problem.name(var)),
        (_, _, None) => "the search was stopped before it found which rules collide".into(),
        _ if why.blames_objective => "the objective must be defined".into(),
        (_, _, Some([])) => "the domains alone leave no solution".into(),
        _ => return None,
    })
}
