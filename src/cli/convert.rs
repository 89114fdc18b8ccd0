//! `arcwise convert`

use std::path::PathBuf;

use super::input::ProblemArgs;
use super::method::named;
use super::output::Output;
use super::{Exit, report};
use crate::base::Result;
use crate::format::{Format, convert};
use crate::graph::Network;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  arcwise convert instances/sudoku4.csp --to cnf -o sudoku4.cnf")]
pub(super) struct Args {
    /// Rank-3 constraints, DIMACS, CSPIF, the modelling language, or the network for Graphviz
    #[arg(long, value_name = "FORMAT", ignore_case = true, value_parser = named(targets()))]
    to: Target,
    /// The file to write, or `-` for the standard output
    #[arg(short, long, value_name = "OUT", default_value = "-")]
    output: PathBuf,
    #[command(flatten)]
    problem: ProblemArgs,
}

/// A format, or `None` for the constraint network.
#[derive(Clone, Copy)]
struct Target(Option<Format>);

fn targets() -> Vec<(Target, &'static str)> {
    let formats = Format::NAMED.into_iter().filter(|(format, _)| Format::WRITABLE.contains(format));
    formats
        .map(|(format, names)| (Target(Some(format)), names))
        .chain([(Target(None), "dot")])
        .collect()
}

pub(super) fn run(args: &Args) -> Result<Exit> {
    let Target(format) = args.to;
    // A file may be rewritten in its own format.
    let file = &*args.problem.file;
    let is_alike = format.is_some_and(|to| file.extension() == Some(to.extension().as_ref()));
    // A target that cannot be written is reported before a long read.
    let mut out = Output::beside(&args.output, (!is_alike).then_some(file))?;
    let csp = args.problem.writing([&*args.output]).read()?;
    match format {
        Some(format) => convert(&csp, format, &mut out, &mut report::warning)?,
        None => Network::of(&csp)?.write_dot(&mut out)?,
    }
    out.finish().map(|()| Exit::Yes)
}
