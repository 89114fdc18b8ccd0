//! Tells a sudoku or a problem of queens by what its rules do, whatever their names.

use std::sync::Arc;
use std::time::Duration;

use serde_json::{Value, json};

use crate::base::{Budget, Result, Source};
use crate::cp::{Inference, Strategy};
use crate::problem::model::{Kind, Problem, Ranges, VarId};
use crate::solve::trace::{StepKind, Tracer};
use crate::sudoku::variant::read_one;

/// Queens are set up in far less, so a problem that takes longer is something else.
const PATIENCE: Duration = Duration::from_secs(2);

pub(super) fn of(problem: &Problem) -> Option<Value> {
    let is_numeric = problem.declarations().iter().all(|declared| declared.kind == Kind::Integer);
    let sudoku =
        |clues: Vec<i64>| json!({"kind": "sudoku", "size": clues.len().isqrt(), "clues": clues});
    is_numeric.then(|| clues(problem).map(sudoku).or_else(|| queens(problem)))?
}

pub(super) fn of_variant(text: &str) -> Result<Value> {
    let variant = read_one(&mut Source::from_text("", text))?;
    let drawing = json!({"svg": variant.svg(None), "margin": variant.margin(), "regions": variant.regions, "rules": variant.unseen_rules()});
    Ok(
        json!({"kind": "sudoku", "size": variant.size, "clues": variant.givens(), "drawing": drawing}),
    )
}

/// Those of a sudoku, with 0 for a blank.
pub(super) fn clues(problem: &Problem) -> Option<Vec<i64>> {
    let side: usize = [2, 3].into_iter().find(|side: &usize| side.pow(4) == problem.variables())?;
    let size = side * side;
    let mut candidates: Vec<Vec<i64>> = Vec::new();
    for domain in (0..problem.variables()).map(|var| problem.domain(var)) {
        domain.bounds().filter(|&(low, high)| low >= 1 && high <= size as i64)?;
        candidates.push(domain.iter().collect());
    }
    let (mut needs_box, mut values) = (false, vec![0; problem.variables()]);
    for rule in problem.rules() {
        let scope = rule.expr.scope();
        let shares =
            |unit: &dyn Fn(VarId) -> usize| scope.iter().all(|&var| unit(var) == unit(scope[0]));
        if !shares(&|var| var / size) && !shares(&|var| var % size) {
            needs_box = true;
            shares(&|var| var / size / side * side + var % size / side).then_some(())?;
        }
        if let (&[var], None) = (&scope[..], rule.weight) {
            candidates[var].retain(|&value| {
                values[var] = value;
                rule.expr.holds(&values)
            });
        }
    }
    let clues = candidates.iter().map(|left| if let [only] = left[..] { only } else { 0 });
    needs_box.then(|| clues.collect())
}

fn queens(problem: &Problem) -> Option<Value> {
    let size = Some(problem.variables()).filter(|size| (4..=50).contains(size))?;
    let domain = problem.domain(0);
    if domain.len() != size as u64 || (1..size).any(|var| problem.domain(var) != domain) {
        return None;
    }
    let columns: Vec<i64> = domain.iter().collect();
    let shared = problem.rules().iter().filter(|rule| rule.expr.scope().len() > 1);
    let problem = Arc::new(problem.with_rules(shared.cloned().collect()));
    let budget = Budget::with_timeout(PATIENCE);
    let start =
        Tracer::tree(&problem, Inference::ForwardChecking, Strategy::default(), &budget).ok()?;
    for corner in [0, size - 1] {
        let mut tracer = start.clone();
        tracer.split(corner, &Ranges::between(columns[corner], columns[corner]))?;
        while tracer.step().ok()??.kind == StepKind::Revise {
            budget.check().ok()?;
        }
        // From a corner, a queen attacks its own column and the long diagonal.
        for row in (0..size).filter(|&row| row != corner) {
            let safe = (0..size).filter(|&column| column != corner && column != row);
            (tracer.domain(row) == safe.map(|column| columns[column]).collect()).then_some(())?;
        }
    }
    Some(json!({"kind": "queens", "columns": columns}))
}
