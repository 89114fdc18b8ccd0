//! `arcwise count`

use std::io::Write;

use super::Exit;
use super::input::ProblemArgs;
use super::method::{EngineName, PartArgs};
use super::output::Output;
use super::search::SearchArgs;
use crate::base::Result;
use crate::solve::{self, Count, Status};

/// Count the solutions exactly
#[derive(clap::Args)]
#[command(after_help = "Example:\n  arcwise count instances/sudoku4-first-row.csp")]
pub(super) struct Args {
    /// The engines that may answer
    #[arg(long, default_value = "auto")]
    engine: EngineName,
    #[command(flatten)]
    problem: ProblemArgs,
    #[command(flatten)]
    search: SearchArgs,
    #[command(flatten)]
    part: PartArgs,
}

pub(super) fn run(args: &Args) -> Result<Exit> {
    let options = args.part.apply(args.search.options().engine(args.engine.into()))?;
    let csp = args.problem.read_within(&options.budget)?;
    let count = match &csp {
        Some(csp) => solve::count(csp, &options)?.printable()?,
        None => Count::unknown(),
    };
    let status = count.status();
    let stats = args.search.shown(csp.as_ref(), count.stats.clone());
    let mut out = Output::stdout();
    if args.search.json {
        let complete = count.is_exact;
        write!(out, "{{\"status\": \"{status}\", \"complete\": {complete}, \"count\": {count}")?;
    } else {
        writeln!(out, "{}{count}", if count.is_exact { "" } else { "at least " })?;
    }
    let verdict = count.is_exact.then_some(status == Status::Satisfiable);
    args.search.conclude(&stats, verdict, &options.budget, out)
}
