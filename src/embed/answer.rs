//! What a job has found.

use serde_json::{Value, json};

use crate::base::{Error, Result, quoted};
use crate::format::solution::csv::{self, Layout};
use crate::format::solution::{Entry, Selection, Table};
use crate::language::{self, ModelOptions};
use crate::present::{self, Report, STYLE, Summary};
use crate::problem::model::{Kind, Problem, Sort, Unit};
use crate::solve::Verified;

/// Facts, and perhaps a solution.
pub struct Answer {
    pub(super) facts: Value,
    pub(super) solution: Option<Verified>,
    /// What a finished search claims, with the title of its report.
    pub(super) summary: Option<(Summary, String)>,
    /// Whether it ends its job.
    pub is_last: bool,
}

/// A value with a unit is its sort and its text, or its seconds if it is a length of time.
pub(super) fn entry(entry: &Entry) -> Value {
    match entry {
        Entry::Blank => Value::Null,
        Entry::Boolean(truth) => json!(truth),
        Entry::Text(text) => json!(text.as_str()),
        Entry::Amount(amount) => match amount.unit.sort {
            _ if amount.unit == Unit::ONE => json!(amount.steps),
            Sort::Number => json!(["decimal", amount.digits()]),
            Sort::Duration => json!(["duration", amount.approximate()]),
            Sort::Time => json!(["time", amount.approximate()]),
            Sort::Date => json!(["date", amount.approximate()]),
            Sort::Moment => json!(["moment", amount.approximate()]),
        },
    }
}

pub(super) fn value(problem: &Problem, value: i64, kind: Kind) -> Value {
    entry(&Entry::new(problem, value, kind))
}

impl Answer {
    pub(super) fn new(facts: Value, solution: Option<Verified>) -> Self {
        Self { facts, solution, summary: None, is_last: true }
    }

    fn solution(&self) -> Result<&Verified> {
        self.solution
            .as_ref()
            .ok_or_else(|| Error::input("there is no solution to read values from"))
    }

    /// As JSON.
    pub fn facts(&self) -> String {
        self.facts.to_string()
    }

    /// Whether it has one.
    pub fn has_solution(&self) -> bool {
        self.solution.is_some()
    }

    /// The name of each variable or array.
    pub fn names(&self) -> Result<Vec<String>> {
        Ok(match self.solution()?.values() {
            Some((problem, _)) => problem.declarations().iter().map(|it| it.name.clone()).collect(),
            None => self.solution()?.iter().map(|(number, _)| format!("x{number}")).collect(),
        })
    }

    /// A list of the values of every variable.
    pub fn all(&self) -> Result<String> {
        Ok(match self.solution()?.values() {
            Some((problem, values)) => values
                .iter()
                .enumerate()
                .map(|(var, &it)| value(problem, it, problem.declaration(var).kind))
                .collect(),
            None => Value::from_iter(
                self.solution()?.iter().map(|(_, it)| it == crate::Value::Boolean(true)),
            ),
        }
        .to_string())
    }

    /// A list of the values of an array by rows, or of the one value of a variable or an expression.
    pub fn values(&self, text: &str, is_array: bool) -> Result<String> {
        let unknown =
            || Error::input(format!("{} is not a variable of this problem", quoted(text)));
        let Some((problem, values)) = self.solution()?.values() else {
            return Ok(json!([
                self.solution()?.value(text).ok_or_else(unknown)? == crate::Value::Boolean(true)
            ])
            .to_string());
        };
        let own = |var: usize| value(problem, values[var], problem.declaration(var).kind);
        let variable = problem.find(text);
        let found: Value = match is_array {
            true => {
                problem.declaration_named(text).ok_or_else(unknown)?.variables().map(own).collect()
            }
            false if variable.is_some() => Value::from_iter(variable.map(own)),
            false => {
                let mut bare = problem.with_rules(Vec::new());
                bare.presentation = Default::default();
                let shown = language::append(
                    bare,
                    &format!("show value = {text}"),
                    &ModelOptions::default(),
                )?;
                let tables = Selection::default().shown(&shown, values);
                tables
                    .iter()
                    .flat_map(|it| &it.rows)
                    .filter_map(|row| row.last())
                    .map(entry)
                    .collect()
            }
        };
        Ok(found.to_string())
    }

    /// The shown tables, or else the variables as tables.
    pub fn tables(&self) -> Result<String> {
        let row = |row: &Vec<Entry>| Value::from_iter(row.iter().map(entry));
        let table = |it: Table| json!({"name": it.name, "headers": row(&it.headers), "rows": Value::from_iter(it.rows.iter().map(row)), "isGrid": it.is_grid});
        Ok(Value::from_iter(self.solution()?.tables(&Selection::default()).into_iter().map(table))
            .to_string())
    }

    /// The solution as `txt`, `csv`, `json`, `xlsx` or `html`, or as `article`, for another page to hold.
    pub fn file(&self, kind: &str) -> Result<Vec<u8>> {
        let (solution, selection, mut out) = (self.solution()?, &Selection::default(), Vec::new());
        let report = self.summary.as_ref().map(|(summary, name)| Report {
            name,
            solution,
            summary,
            selection,
            history: None,
        });
        match (kind, report) {
            ("txt", _) => solution.write(&mut out)?,
            ("json", _) => solution.write_json(&mut out)?,
            ("csv", _) => match solution.shown(selection).first() {
                Some(table) => csv::write_table(table, Layout::Alone, &mut out)?,
                None => solution.write_csv(Layout::Alone, &mut out)?,
            },
            ("xlsx", Some(report)) => {
                out = present::workbook(solution.tables(selection), report.summary)?
            }
            ("html", Some(report)) => out = report.page().into(),
            ("article", Some(report)) => {
                out = format!("<style>{STYLE}</style>{}", report.article()).into()
            }
            _ => {
                return Err(Error::input(
                    "a solution is saved as .txt, .csv or .json, and the result of `solve` also as .xlsx or .html",
                ));
            }
        }
        Ok(out)
    }
}
