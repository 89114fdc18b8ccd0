//! `arcwise convert`

use std::path::PathBuf;
use std::sync::Arc;

use clap::ValueEnum;

use super::common::ProblemArgs;
use super::output::Output;
use super::{Exit, report};
use crate::base::Result;
use crate::encode::{boolean_to_problem, cnf_to_rank3, problem_to_cnf, rank3_to_cnf};
use crate::format::{Csp, View, cspif, dimacs, rank3, write_model};
use crate::graph::Network;
use crate::model::Problem;

/// Write a problem in another format, with the same number of solutions
#[derive(clap::Args)]
#[command(after_help = "Example:\n  arcwise convert instances/sudoku4.csp --to cnf -o sudoku4.cnf")]
pub(super) struct Args {
    /// The format to write
    #[arg(long, value_name = "FORMAT", ignore_case = true)]
    to: Target,
    /// The file to write, or `-` for the standard output
    #[arg(short, long, value_name = "OUT", default_value = "-")]
    output: PathBuf,
    #[command(flatten)]
    problem: ProblemArgs,
}

#[derive(Clone, Copy, ValueEnum)]
enum Target {
    /// Rank-3 constraints
    Csp,
    /// DIMACS clauses
    #[value(alias = "dimacs")]
    Cnf,
    /// CSPIF, for the CISpace applets
    #[value(alias = "cspif")]
    Xml,
    /// The modelling language
    Model,
    /// The constraint network, for Graphviz
    Dot,
}

pub(super) fn run(args: &Args) -> Result<Exit> {
    let csp = args.problem.read()?;
    let mut out = Output::create(&args.output)?;
    match (args.to, &csp) {
        (Target::Csp, Csp::Rank3(instance)) => rank3::write(instance, &instance.legend, &mut out)?,
        (Target::Csp, Csp::Cnf(cnf)) => {
            let instance = cnf_to_rank3(cnf)?;
            let (first, last) = (cnf.variables() + 1, instance.variables());
            let gates = format!(
                "variables {first} to {last} each stand for the first literals of a long clause"
            );
            let comments = [&cnf.legend, (first <= last).then_some(gates).as_slice()].concat();
            rank3::write(&instance, &comments, &mut out)?;
        }
        (Target::Cnf, Csp::Rank3(instance)) => {
            if instance.is_weighted() {
                report::warning("CNF cannot hold weights, so they are dropped");
            }
            dimacs::write(&rank3_to_cnf(instance), &instance.legend, &mut out)?;
        }
        (Target::Cnf, Csp::Cnf(cnf)) => dimacs::write(cnf, &cnf.legend, &mut out)?,
        (Target::Cnf | Target::Csp, Csp::Model(problem)) => {
            if problem.sense().is_some() {
                report::warning("clauses cannot hold an objective or wishes, so they are dropped");
            }
            let (cnf, legend) = problem_to_cnf(problem)?;
            match args.to {
                Target::Cnf => dimacs::write(&cnf, &legend, &mut out)?,
                _ => rank3::write(&cnf_to_rank3(&cnf)?, &legend, &mut out)?,
            }
        }
        (Target::Xml, _) => {
            let problem = finite_domain(&csp)?;
            if problem.sense().is_some() {
                report::warning("CSPIF cannot hold an objective or wishes, so they are dropped");
            }
            cspif::write(&problem, &mut out)?;
        }
        (Target::Model, _) => write_model::write(&*finite_domain(&csp)?, &mut out)?,
        (Target::Dot, _) => Network::of(&csp)?.write_dot(&mut out)?,
    }
    out.finish().map(|()| Exit::Yes)
}

fn finite_domain(csp: &Csp) -> Result<Arc<Problem>> {
    if matches!(csp, Csp::Rank3(instance) if instance.is_weighted()) {
        report::warning("every constraint becomes a hard rule, so the weights are dropped");
    }
    match csp.view() {
        View::Boolean(boolean) => boolean_to_problem(boolean).map(Arc::new),
        View::Model(problem) => Ok(problem.clone()),
    }
}
