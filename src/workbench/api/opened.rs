//! A parsed problem, with all that the routes need of it.

use std::sync::Arc;

use serde_json::Value;

use super::draft::Parsed;
use super::steps::Checkpoints;
use super::{places, view};
use crate::base::{Error, Result, limits};
use crate::format::{Format, finite_domain};
use crate::problem::Csp;
use crate::problem::model::{Expr, Global, Problem};
use crate::solve::trace::Words;

pub(super) struct Opened {
    pub(super) id: String,
    pub(super) csp: Csp,
    pub(super) format: Format,
    /// `None` if it is too large to draw.
    pub(super) drawn: Option<Drawn>,
    pub(super) view: Value,
    pub(super) checkpoints: Checkpoints,
    /// An estimate of its memory.
    pub(super) bytes: usize,
}

pub(super) struct Drawn {
    /// A Boolean problem is drawn as one with finite domains.
    pub(super) problem: Arc<Problem>,
    pub(super) words: Words,
    pub(super) variable_keys: Vec<String>,
    pub(super) rule_keys: Vec<String>,
}

impl Opened {
    pub(super) fn new(id: String, parsed: Parsed, text: &str) -> Result<Self> {
        let drawn = Drawn::of(&parsed.csp)?;
        let view = view::of(&id, &parsed, drawn.as_ref(), text)?;
        let Parsed { csp, format, .. } = parsed;
        let bytes = 4 * text.len() + csp.problem().map_or(0, |problem| bytes(problem));
        Ok(Self { id, csp, format, drawn, view, checkpoints: Checkpoints::default(), bytes })
    }

    #[cfg(test)]
    pub(super) fn of(model: &str) -> Self {
        let parsed = super::draft::Draft::new("test.model", model).parse().unwrap();
        Self::new(String::new(), parsed, model).unwrap()
    }

    pub(super) fn drawn(&self) -> Result<&Drawn> {
        self.drawn.as_ref().ok_or_else(|| {
            Error::input("the problem is too large to draw, so it can only be solved or counted")
        })
    }
}

impl Drawn {
    fn of(csp: &Csp) -> Result<Option<Self>> {
        if csp.variables() > limits::DRAWN_VARIABLES || csp.constraints() > limits::DRAWN_RULES {
            return Ok(None);
        }
        let problem = finite_domain(csp, &mut |_| ())?;
        if problem.rules().iter().map(|rule| rule.expr.scope().len()).sum::<usize>()
            > limits::DRAWN_ARCS
        {
            return Ok(None);
        }
        let words = Words::new(&problem);
        let variable_keys =
            places::keys("variable", (0..problem.variables()).map(|var| problem.plain_name(var)));
        let rule_keys = places::keys(
            "rule",
            (0..problem.rules().len()).map(|rule| words.rule(rule).to_owned()),
        );
        Ok(Some(Self { problem, words, variable_keys, rule_keys }))
    }
}

/// A short model can unroll to a large problem.
fn bytes(problem: &Problem) -> usize {
    fn of(expr: &Expr) -> usize {
        let mut bytes = size_of::<Expr>();
        if let Expr::Global(global) = expr
            && let Global::Table { rows, .. } = &**global
        {
            bytes += size_of_val(&**rows) / Arc::strong_count(rows);
        }
        expr.for_operands(&mut |operand| bytes += of(operand));
        bytes
    }
    let rules = problem.rules().iter().map(|rule| size_of_val(rule) + of(&rule.expr));
    let goals = problem.objective().into_iter().chain(problem.later_goals()).map(|it| &it.expr);
    let rows = problem.presentation.listings.iter().flat_map(|listing| &listing.rows);
    let cells = rows.flat_map(|row| row.cells.iter().chain(&row.order)).map(|cell| &cell.expr);
    4 * problem.variables() + rules.chain(goals.chain(cells).map(of)).sum::<usize>()
}
