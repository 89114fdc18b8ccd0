//! Writes a problem in any format, with the same number of solutions.

use std::io::Write;
use std::sync::Arc;

use crate::base::{Budget, Diagnostic, Result, listed, quoted};
use crate::encode::{boolean_to_problem, cnf_to_rank3, problem_to_cnf, rank3_to_cnf};
use crate::format::{Format, cspif, dimacs, rank3};
use crate::language::write as write_model;
use crate::problem::model::Problem;
use crate::problem::{Boolean, Csp, View};

impl Csp {
    /// Writes the problem with the same number of solutions, and warns of whatever the format cannot hold.
    /// It fails for FlatZinc, or if the translation would pass a limit.
    ///
    /// ```
    /// use arcwise::{Csp, Format};
    ///
    /// let (csp, mut text): (Csp, _) = ("p cnf 2 1\n1 -2 0".parse()?, Vec::new());
    /// assert!(csp.write(Format::Cnf, &mut text)?.is_empty());
    /// assert_eq!(text, b"p cnf 2 1\n1 -2 0\n");
    /// # Ok::<(), arcwise::Error>(())
    /// ```
    pub fn write(&self, format: Format, out: &mut dyn Write) -> Result<Vec<Diagnostic>> {
        let mut warnings = Vec::new();
        convert(self, format, out, &mut |warning| warnings.push(Diagnostic::new(warning)))?;
        Ok(warnings)
    }
}

/// `warn` is told of whatever the format cannot hold.
pub(crate) fn convert(
    csp: &Csp,
    to: Format,
    out: &mut dyn Write,
    warn: &mut dyn FnMut(&str),
) -> Result<()> {
    csp.check_limits()?;
    match (to, csp.view()) {
        (Format::Rank3, View::Boolean(Boolean::Rank3(instance))) => {
            rank3::write(instance, &instance.legend, out)?
        }
        (Format::Rank3, View::Boolean(Boolean::Cnf(cnf))) => {
            let instance = cnf_to_rank3(cnf)?;
            let (first, last) = (cnf.variables() + 1, instance.variables());
            let gates = format!(
                "variables {first} to {last} each stand for the first literals of a long clause"
            );
            let comments = [&cnf.legend, (first <= last).then_some(gates).as_slice()].concat();
            rank3::write(&instance, &comments, out)?;
        }
        (Format::Cnf, View::Boolean(Boolean::Rank3(instance))) => {
            if instance.is_weighted() {
                warn("CNF cannot hold weights, so they are dropped");
            }
            dimacs::write(&rank3_to_cnf(instance), &instance.legend, out)?;
        }
        (Format::Cnf, View::Boolean(Boolean::Cnf(cnf))) => dimacs::write(cnf, &cnf.legend, out)?,
        (Format::Cnf | Format::Rank3, View::Model(problem)) => {
            if problem.sense().is_some() {
                warn("clauses cannot hold an objective or wishes, so they are dropped");
            }
            warn_of_units(problem, warn);
            let (cnf, legend) = problem_to_cnf(problem)?;
            match to {
                Format::Cnf => dimacs::write(&cnf, &legend, out)?,
                _ => rank3::write(&cnf_to_rank3(&cnf)?, &legend, out)?,
            }
        }
        (Format::FlatZinc, _) => {
            return Err(crate::Error::input("arcwise reads FlatZinc, but does not write it"));
        }
        (Format::Sudoku, _) => {
            return Err(crate::Error::input("`arcwise sudoku convert` writes a sudoku"));
        }
        (Format::Cspif, _) => cspif::write(&*finite_domain(csp, warn)?, &[], out, warn)?,
        (Format::Model, _) => {
            let problem = finite_domain(csp, warn)?;
            warn_of_units(&problem, warn);
            write_model::write(&problem, out)?
        }
    }
    Ok(())
}

/// Says that a model's units and tables are lost, as they are in every format.
pub(super) fn warn_of_units(problem: &Problem, warn: &mut dyn FnMut(&str)) {
    let variables = problem.declarations().iter().filter_map(|declared| {
        let indices = || declared.dimensions.iter().find_map(|(_, kind)| write_model::steps(*kind));
        let own = write_model::steps(declared.kind).map(|it| format!("is {it}"));
        let how = own.or_else(|| Some(format!("is indexed {}", indices()?)))?;
        Some(format!("{} {how}", quoted(&declared.name)))
    });
    let goals = problem.objective().into_iter().chain(problem.later_goals());
    let goals = goals.filter_map(|it| Some(format!("a goal is {}", write_model::steps(it.kind)?)));
    let all = Vec::from_iter(variables.chain(goals));
    if !all.is_empty() {
        let first = listed(all.iter().take(3).cloned(), all.len() as u64);
        warn(&format!("values with units become whole numbers: {first}"));
    }
    if !problem.presentation.listings.is_empty() {
        warn("the tables of `show` are dropped, so a solution is printed as its variables");
    }
}

pub(crate) fn finite_domain(csp: &Csp, warn: &mut dyn FnMut(&str)) -> Result<Arc<Problem>> {
    if csp.as_instance().is_some_and(|instance| instance.is_weighted()) {
        warn("every constraint becomes a hard rule, so the weights are dropped");
    }
    match csp.view() {
        View::Boolean(boolean) => boolean_to_problem(boolean, &Budget::unlimited()).map(Arc::new),
        View::Model(problem) => Ok(problem.clone()),
    }
}
