//! What the page needs to draw a problem.

use serde_json::{Value, json};

use super::board;
use super::draft::Parsed;
use super::edit::{as_model, own_text};
use super::opened::Drawn;
use crate::base::{Diagnostic, Result, printable, shortened};
use crate::format::Format;
use crate::format::samples::first_remark;
use crate::language::outline::{Outline, Shape, Statement};
use crate::problem::model::{Kind, VarId};

/// The most characters of a rule's text.
pub(super) const LONGEST_TEXT: usize = 300;

pub(super) fn of(id: &str, parsed: &Parsed, drawn: Option<&Drawn>, text: &str) -> Result<Value> {
    let Parsed { csp, format, warnings } = parsed;
    let (title, description, is_optimised) = match csp.problem() {
        Some(problem) => (&*problem.title, &*problem.description, problem.sense().is_some()),
        None => ("", first_remark(text), false),
    };
    Ok(json!({
        "problem": id,
        "format": format.extension(),
        "title": title,
        "description": description,
        "variables": csp.variables(),
        "rules": csp.constraints(),
        "isOptimised": is_optimised,
        "network": drawn.map(|drawn| network(drawn, *format, text)).transpose()?,
        "warnings": warnings.iter().map(Diagnostic::json).collect::<Value>(),
    }))
}

fn network(drawn: &Drawn, format: Format, text: &str) -> Result<Value> {
    let problem = &drawn.problem;
    // An edit turns any other format into a model first, so that is the text which it must fit.
    let outline = match format {
        Format::Model => Outline::of(text)?,
        _ => Outline::of(&as_model(problem)?)?,
    };
    let mut in_order =
        outline.statements.iter().filter(|it| matches!(it.shape, Shape::Rule { .. }));
    let rules = problem.rules().iter().enumerate().map(|(index, written)| {
        let statement =
            if format == Format::Model { outline.on_line(written.line) } else { in_order.next() };
        rule(drawn, index, format, &outline, statement)
    });
    let variables = (0..problem.variables()).map(|var| variable(drawn, var, format, &outline));
    Ok(json!({
        "variables": variables.collect::<Value>(),
        "rules": rules.collect::<Value>(),
        "board": if format == Format::Sudoku { Some(board::of_variant(text)?) } else { board::of(problem) },
    }))
}

fn variable(drawn: &Drawn, var: VarId, format: Format, outline: &Outline) -> Value {
    let declared = drawn.problem.declaration(var);
    let is_single = declared.dimensions.is_empty();
    let statement = is_single.then(|| outline.declaration(&printable(&declared.name))).flatten();
    let written = statement.and_then(|statement| match &statement.shape {
        Shape::Var { domain, .. } => Some(outline.one_line(domain)),
        _ => None,
    });
    let is_alone = statement.is_some_and(
        |statement| matches!(&statement.shape, Shape::Var { declared, .. } if declared.len() == 1),
    );
    json!({
        "key": drawn.variable_keys[var],
        "name": drawn.problem.plain_name(var),
        "reference": drawn.problem.name(var),
        "kind": match declared.kind {
            Kind::Integer => "integer",
            Kind::Measure(_) => "measure",
            Kind::Boolean => "boolean",
            Kind::Symbol => "symbol",
        },
        "domain": drawn.words.json_values(var, &declared.domain.ranges()),
        "position": declared.position.filter(|_| is_single),
        "written": written,
        "isPlaceable": is_alone && format == Format::Model,
    })
}

fn rule(
    drawn: &Drawn,
    index: usize,
    format: Format,
    outline: &Outline,
    statement: Option<&Statement>,
) -> Value {
    let rule = &drawn.problem.rules()[index];
    let scope = rule.expr.scope();
    let text = match format {
        _ if scope.is_empty() => rule.text.to_string(),
        _ if drawn.problem.counts_steps(&rule.expr) => match rule.bindings() {
            "" => rule.text.to_string(),
            bindings => format!("{} for {bindings}", rule.text),
        },
        Format::Rank3 | Format::Cnf => rule.text.to_string(),
        Format::Cspif if own_text(rule).is_some() => rule.text.to_string(),
        Format::Cspif | Format::Model | Format::FlatZinc | Format::Sudoku => {
            drawn.problem.show(&rule.expr)
        }
    };
    let written = statement.and_then(|statement| match &statement.shape {
        Shape::Rule { body, is_repeated: false } => Some(outline.one_line(body)),
        _ => None,
    });
    json!({
        "key": drawn.rule_keys[index],
        "name": drawn.words.rule(index),
        "text": shortened(&text, LONGEST_TEXT),
        "label": rule.label(),
        "line": rule.line,
        "scope": scope,
        "isWish": rule.weight.is_some(),
        "weight": rule.weight.map(|_| drawn.problem.cost(rule).to_string()),
        "position": rule.position(),
        "written": written,
    })
}
