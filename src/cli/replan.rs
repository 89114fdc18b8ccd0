//! The flags that start `solve` from an earlier plan.

use std::path::PathBuf;
use std::sync::Arc;

use super::input::{ProblemArgs, check_one_stdin};
use super::method::named;
use super::search::within;
use crate::base::{Error, Result, counted};
use crate::format::solution::{self, Leniency};
use crate::problem::Csp;
use crate::solve::Options;
use crate::solve::replan::{Changes, Replan};

const PLACES: [(Changes, &str); 3] =
    [(Changes::First, "first"), (Changes::Last, "last"), (Changes::Free, "free")];

#[derive(Clone, clap::Args)]
#[command(next_help_heading = "Replanning")]
pub(super) struct ReplanArgs {
    /// Start from this earlier answer, as text, JSON, CSV or a workbook, and change the fewest cells
    #[arg(long, value_name = "PLAN")]
    replan: Option<PathBuf>,
    /// Leave these as the plan has them, as in `on` or `shift[*,..2027-02-07]`; may be repeated
    #[arg(long, value_name = "NAMES", requires = "replan")]
    keep: Vec<String>,
    /// Whether the fewest changes are the first goal, the last, or none [default: first]
    #[arg(long, value_name = "PLACE", requires = "replan", value_parser = named(PLACES.into()))]
    changes: Option<Changes>,
    /// Add a rule to the model; may be repeated
    #[arg(long, value_name = "RULE", allow_hyphen_values = true)]
    rule: Vec<String>,
}

impl ReplanArgs {
    pub(super) fn file(&self) -> Option<&std::path::Path> {
        self.replan.as_deref()
    }

    /// Reads the problem with the added rules, and puts any plan in the options; unless the budget is spent first.
    pub(super) fn read(&self, problem: ProblemArgs, options: &mut Options) -> Result<Option<Csp>> {
        let args = self.clone();
        let read = within(&options.budget, move || {
            args.replan.iter().try_for_each(|plan| check_one_stdin(&problem.file, plan))?;
            let csp = problem.read_with(&args.rule)?;
            args.earlier(&csp, &problem).map(|replan| (csp, replan))
        });
        let (csp, replan) = read.transpose()?.unzip();
        options.replan = replan.flatten().map(Arc::new);
        Ok(csp)
    }

    fn earlier(&self, csp: &Csp, args: &ProblemArgs) -> Result<Option<Replan>> {
        let (problem, path) = match (csp.problem(), &self.replan) {
            (Some(problem), Some(path)) => (problem, path),
            (None, plan) if plan.is_some() || !self.rule.is_empty() => {
                let message = "--replan and --rule are for models; `convert --to model` makes one";
                return Err(Error::input(message));
            }
            _ => return Ok(None),
        };
        let mut source = args.input.text.open(path)?;
        match &solution::read(&mut source, problem, Leniency::Earlier)?[..] {
            [plan] => {
                Replan::new(problem, plan, &self.keep, self.changes.unwrap_or_default()).map(Some)
            }
            plans => {
                let found = counted(plans.len(), "solution");
                Err(source
                    .diagnostic(format!("expected one plan to start from, found {found}"))
                    .into())
            }
        }
    }
}
