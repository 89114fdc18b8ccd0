//! Truth tables: a rule's own, and those of a rank-3 instance as values reduce them.

use serde::Deserialize;
use serde_json::{Value, json};

use super::opened::Opened;
use crate::base::{Error, Result, counted, limits};
use crate::encode::formula_of;
use crate::format::cspif::{table_size, truth_table};
use crate::problem::cnf::{Assignment, Var};

#[derive(Deserialize)]
pub(super) struct Table {
    rule: usize,
}

#[derive(Deserialize)]
pub(super) struct Reduce {
    values: Vec<Option<bool>>,
}

pub(super) fn table(request: Table, opened: &Opened) -> Result<Value> {
    let problem = &opened.drawn()?.problem;
    let rule =
        problem.rules().get(request.rule).ok_or_else(|| Error::input("there is no such rule"))?;
    let scope = rule.expr.scope();
    limits::check("rows in a truth table", table_size(problem, &scope), limits::TABLE_ROWS)?;
    let mut values = vec![0; problem.variables()];
    Ok(json!({"cells": truth_table(problem, &scope, &mut values, |row| rule.expr.holds(row))}))
}

pub(super) fn reduce(request: Reduce, opened: &Opened) -> Result<Value> {
    let variables = opened.csp.variables();
    limits::check(
        "constraints and variables to reduce",
        opened.csp.constraints().max(variables) as u64,
        limits::REDUCED_RULES,
    )?;
    let Some(instance) = opened.csp.as_instance() else {
        return Err(Error::input("only a rank-3 instance has relations to reduce"));
    };
    if request.values.len() > variables {
        return Err(Error::input(format!(
            "the instance has only {}",
            counted(variables, "variable")
        )));
    }
    let given = Var::all(variables).zip(request.values);
    let assignment: Assignment = given.filter_map(|(var, value)| Some(var.lit(value?))).collect();
    let constraints = instance.constraints().iter().enumerate().map(|(index, constraint)| {
        let steps = constraint.reductions(&assignment).into_iter().map(|step| {
            json!({
                "variable": step.by.var().index(),
                "value": step.by.is_positive(),
                "relation": step.result.number(),
            })
        });
        json!({
            "line": opened.csp.line(index),
            "relation": constraint.relation().number(),
            "variables": constraint.variables().iter().map(|var| var.index()).collect::<Value>(),
            "steps": steps.collect::<Value>(),
            "formula": formula_of(constraint.residue(&assignment)),
        })
    });
    Ok(json!({"constraints": constraints.collect::<Value>()}))
}
