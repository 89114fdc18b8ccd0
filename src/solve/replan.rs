//! Planning again, from an earlier plan: what counts as a change, and what may not change.

use std::sync::Arc;

use crate::base::{Error, Result, counted, quoted};
use crate::format::solution::{Plan, Statement};
use crate::problem::model::{Expr, Objective, Problem, Rule, Sense};

/// Where the number of changes stands among the goals.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Changes {
    #[default]
    First,
    Last,
    /// It is no goal: the search only starts from the plan.
    Free,
}

#[derive(Debug)]
pub(crate) struct Replan {
    pub(super) changes: Changes,
    /// The cells that count.
    cells: Vec<Statement>,
    kept: Vec<Expr>,
    start: Vec<(usize, i64)>,
}

/// A cell that differs from the earlier plan.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Change {
    pub(crate) cell: String,
    pub(crate) from: String,
    pub(crate) to: String,
}

impl Replan {
    /// Each of `keep` names variables that are to stay as they are, as in `shift[*, 1..7]`.
    pub(crate) fn new(
        problem: &Problem,
        plan: &Plan,
        keep: &[String],
        changes: Changes,
    ) -> Result<Self> {
        let variables = plan.variables(problem);
        let mut kept = Vec::new();
        for text in keep {
            let fault = |cause: String| Error::input(format!("--keep {}: {cause}", quoted(text)));
            let chosen = problem.select(text).map_err(fault)?;
            let is_chosen = |cell: &&Statement| {
                let scope = cell.expr.scope();
                !scope.is_empty() && scope.iter().all(|var| chosen.binary_search(var).is_ok())
            };
            let counting = plan.statements.iter().filter(|cell| cell.counts);
            let before = kept.len();
            for cell in variables.iter().chain(counting).filter(is_chosen) {
                if cell.is_impossible() {
                    let (name, old) = (&cell.name, &cell.written);
                    return Err(fault(format!(
                        "{name} is {old} in the plan, and can no longer be"
                    )));
                }
                kept.push(cell.condition());
            }
            if kept.len() == before {
                let chosen = counted(chosen.len(), "variable");
                return Err(fault(format!(
                    "the plan has no value for the {chosen} that this names"
                )));
            }
        }
        let cells = variables.into_iter().chain(plan.statements.iter().cloned());
        let cells = cells.filter(|cell| cell.counts).collect();
        Ok(Self { changes, cells, kept, start: plan.proposal.known().collect() })
    }

    /// Whether the changes are the first goal.
    pub(crate) fn leads(&self) -> bool {
        self.changes == Changes::First
    }

    pub(crate) fn kept(&self) -> usize {
        self.kept.len()
    }

    /// Adds the rules for what is kept, and has the search lean towards the plan.
    pub(super) fn impose(&self, problem: &mut Problem) -> Result<()> {
        Arc::make_mut(&mut problem.annotations).warm_start.clone_from(&self.start);
        let mut keep = |expr: &Expr| problem.add_rule(Rule::new(expr.clone(), 0, "what is kept"));
        self.kept.iter().try_for_each(&mut keep).map_err(Error::input)
    }

    pub(super) fn goal(&self) -> Objective {
        let changed = self.cells.iter().map(|cell| (1, cell.condition().negated()));
        // A count of cells cannot overflow.
        Objective::new(Sense::Minimize, Expr::sum(changed).unwrap_or(Expr::integer(0)), 0)
    }

    pub(crate) fn changed(&self, problem: &Problem, values: &[i64]) -> Vec<Change> {
        let change = |cell: &Statement| Change {
            cell: cell.name.clone(),
            from: cell.written.clone(),
            to: cell.shown(problem, values),
        };
        self.cells.iter().filter(|cell| !cell.condition().holds(values)).map(change).collect()
    }
}
