//! `arcwise convert`

use std::path::PathBuf;

use clap::ValueEnum;

use super::common::ProblemArgs;
use super::output::Output;
use super::{Exit, report};
use crate::base::Result;
use crate::encode::convert;
use crate::format::Format;
use crate::graph::Network;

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
    // A target that cannot be written is reported before a long read.
    let mut out = Output::create(&args.output)?;
    let csp = args.problem.read()?;
    let format = match args.to {
        Target::Csp => Some(Format::Csp),
        Target::Cnf => Some(Format::Cnf),
        Target::Xml => Some(Format::Xml),
        Target::Model => Some(Format::Model),
        Target::Dot => None,
    };
    match format {
        Some(format) => convert(&csp, format, &mut out, &mut report::warning)?,
        None => Network::of(&csp)?.write_dot(&mut out)?,
    }
    out.finish().map(|()| Exit::Yes)
}
