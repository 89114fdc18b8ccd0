//! `arcwise count`

use std::io::Write;

use super::Exit;
use super::choice::ChoiceArgs;
use super::input::ProblemArgs;
use super::method::{EngineName, PartArgs};
use super::output::Output;
use super::search::{SearchArgs, positive};
use crate::base::Result;
use crate::solve::{self, Count, Options, Status};

#[derive(clap::Args)]
#[command(after_help = "Example:\n  arcwise count instances/sudoku4-first-row.csp")]
pub(super) struct Args {
    /// The engines that may answer
    #[arg(long, default_value = "auto")]
    engine: EngineName,
    /// Stop at N solutions, and print `at least N`
    #[arg(long, value_name = "N", value_parser = positive, allow_negative_numbers = true)]
    limit: Option<u64>,
    #[command(flatten)]
    problem: ProblemArgs,
    #[command(flatten)]
    search: SearchArgs,
    #[command(flatten)]
    part: PartArgs,
    #[command(flatten)]
    choice: ChoiceArgs,
}

pub(super) fn run(args: &Args) -> Result<Exit> {
    let options = args.part.apply(args.search.options().engine(args.engine.into()))?;
    let options = args.limit.into_iter().fold(args.choice.apply(options), Options::limit);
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
    let is_finished = count.is_exact || Some(count.at_least()) == args.limit;
    let verdict = is_finished.then_some(status == Status::Satisfiable);
    args.search.conclude(&stats, verdict, &options.budget, out)
}
