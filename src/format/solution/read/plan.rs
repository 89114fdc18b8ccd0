//! What an answer says: values for variables and, in its tables, for what is derived from them.

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::spelling::shown;
use crate::base::{Block, Diagnostic};
use crate::problem::model::{Comparison, Expr, Kind, Problem, VarId};

/// Values for some or all of the variables, which need not be a solution.
pub(crate) struct Proposal {
    pub(crate) values: Vec<i64>,
    pub(crate) is_given: Vec<bool>,
    /// The values that are outside their domains, as written, in the order of the variables.
    pub(crate) strays: Vec<(VarId, String)>,
}

impl Proposal {
    pub(crate) fn stray(&self, var: VarId) -> Option<&str> {
        let place = self.strays.binary_search_by_key(&var, |stray| stray.0).ok()?;
        Some(&self.strays[place].1)
    }

    pub(crate) fn knows(&self, var: VarId) -> bool {
        self.is_given[var] && self.stray(var).is_none()
    }

    /// The values that are within their domains.
    pub(crate) fn known(&self) -> impl Iterator<Item = (VarId, i64)> {
        self.values.iter().copied().enumerate().filter(|&(var, _)| self.knows(var))
    }
}

pub(crate) struct Plan {
    pub(crate) proposal: Proposal,
    /// The derived cells, and which rows are there.
    pub(crate) statements: Vec<Statement>,
    /// Whether it has any table of a `show`. Variables may then be missing, for the solver to complete.
    pub(crate) has_tables: bool,
    /// The variables that those tables show.
    pub(super) tabled: FxHashSet<VarId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Said {
    Value(i64),
    Blank,
    /// A value that the model does not have.
    Impossible,
    /// Whether a row is there.
    Row(bool),
}

/// What one cell says.
#[derive(Clone, Debug)]
pub(crate) struct Statement {
    pub(crate) name: String,
    pub(crate) expr: Expr,
    pub(super) kind: Kind,
    pub(super) said: Said,
    pub(crate) written: String,
    pub(super) place: Option<(Arc<Block>, Range<usize>)>,
    /// Whether another value is a change of its own, and does not just follow from the variables that are shown.
    pub(crate) counts: bool,
}

pub(super) fn presence(is_there: bool) -> &'static str {
    if is_there { "present" } else { "absent" }
}

pub(super) const BLANK: &str = "blank";

impl Statement {
    pub(crate) fn is_impossible(&self) -> bool {
        self.said == Said::Impossible
    }

    /// That it is so.
    pub(crate) fn condition(&self) -> Expr {
        let expr = self.expr.clone();
        match self.said {
            Said::Value(value) => {
                expr.compare(Comparison::Equal, Expr::Const(value, self.kind.plain()))
            }
            // Only an undefined value is not equal to itself.
            Said::Blank => expr.clone().compare(Comparison::Equal, expr).negated(),
            Said::Impossible => Expr::boolean(false),
            Said::Row(true) => expr,
            Said::Row(false) => expr.negated(),
        }
    }

    /// What the cell would say of these values.
    pub(crate) fn shown(&self, problem: &Problem, values: &[i64]) -> String {
        match (self.said, self.expr.evaluate(values)) {
            (Said::Row(_), value) => presence(value == Some(1)).into(),
            (_, Some(value)) => shown(problem, value, self.kind),
            (_, None) => BLANK.into(),
        }
    }

    /// A message that points at the cell.
    pub(crate) fn diagnostic(&self, message: String) -> Diagnostic {
        match &self.place {
            Some((block, span)) => block.at_span(span.clone(), message),
            None => Diagnostic::new(message),
        }
    }
}

impl Plan {
    pub(super) fn empty(problem: &Problem) -> Self {
        let count = problem.variables();
        Proposal { values: vec![0; count], is_given: vec![false; count], strays: Vec::new() }.into()
    }

    /// Decides, once all is read, what the derived cells add to the variables.
    pub(super) fn settle(&mut self) {
        self.proposal.strays.sort();
        let is_given = &self.proposal.is_given;
        self.statements.retain_mut(|statement| {
            let scope = statement.expr.scope();
            let has_hidden = scope.iter().any(|&var| !is_given[var]);
            statement.counts = has_hidden && (statement.counts || scope.len() == 1);
            // Whoever moves a start by hand may leave its end blank.
            has_hidden || statement.said != Said::Blank
        });
    }

    /// A statement for each variable that has a value. JSON has even those that no table shows.
    pub(crate) fn variables(&self, problem: &Problem) -> Vec<Statement> {
        let proposal = &self.proposal;
        let statement = |var: VarId| {
            let (value, kind) = (proposal.values[var], problem.declaration(var).kind);
            let (said, written) = match proposal.stray(var) {
                Some(written) => (Said::Impossible, written.to_owned()),
                None => (Said::Value(value), shown(problem, value, kind)),
            };
            let counts = self.tabled.is_empty() || self.tabled.contains(&var);
            let (name, expr) = (problem.name(var), Expr::Var(var));
            Statement { name, expr, kind, said, written, place: None, counts }
        };
        (0..problem.variables()).filter(|&var| proposal.is_given[var]).map(statement).collect()
    }
}

impl From<Proposal> for Plan {
    fn from(proposal: Proposal) -> Self {
        Self { proposal, statements: Vec::new(), has_tables: false, tabled: FxHashSet::default() }
    }
}
