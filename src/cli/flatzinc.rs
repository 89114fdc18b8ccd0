//! `arcwise flatzinc`

use std::ffi::OsString;
use std::io::Write;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::{Duration, Instant};

use super::input::TextArgs;
use super::output::{Output, flushing};
use super::search::within;
use super::{Exit, interrupt, report};
use crate::base::{Budget, Diagnostic, Error, Result, Stats, lock};
use crate::format::{Format, ReadOptions, flatzinc};
use crate::problem::Csp;
use crate::problem::model::Problem;
use crate::solve::{self, Conduct, Options, Outcome, Status, Verified};

const SMALL_BYTES: u64 = 1 << 18;

#[derive(clap::Args)]
#[command(
    args_override_self = true,
    after_help = "Example:\n  arcwise flatzinc -a -s instances/queens.fzn\n\n\
    Any answer exits with 0, even that there is no solution."
)]
pub(super) struct Args {
    /// The FlatZinc file, or `-` for the standard input
    file: PathBuf,
    /// Print every solution or, when optimising, each better one
    #[arg(short, long)]
    all_solutions: bool,
    /// Stop after N solutions, unless optimising; 0 for all
    #[arg(short, long, value_name = "N")]
    num_solutions: Option<u64>,
    /// When optimising, print each better solution
    #[arg(short, long, alias = "intermediate-solutions")]
    intermediate: bool,
    /// Do not keep to the order of the search annotations
    #[arg(short, long)]
    free_search: bool,
    /// Print statistics
    #[arg(short, long)]
    statistics: bool,
    /// Say on the standard error what the search did
    #[arg(short, long)]
    verbose: bool,
    /// The number of threads; 0 for one on each core
    #[arg(short, long, value_name = "N", default_value = "1", value_parser = clap::value_parser!(u16).range(0..=1024))]
    parallel: u16,
    /// Fix every random choice
    #[arg(short, long, value_name = "N", default_value = "0", allow_negative_numbers = true)]
    random_seed: i128,
    /// Stop after this many milliseconds; 0 for never
    #[arg(short, long, value_name = "MS", default_value = "0")]
    time_limit: u64,
    #[command(flatten)]
    text: TextArgs,
}

/// MiniZinc runs a solver as `PROGRAM FLAGS FILE.fzn`, and has no way to name a command.
pub(super) fn expand_shorthand(mut arguments: Vec<OsString>) -> Vec<OsString> {
    let is_flatzinc =
        |argument: &OsString| Path::new(argument).extension().is_some_and(|it| it == "fzn");
    let has_no_command =
        |first: &OsString| first.as_encoded_bytes().starts_with(b"-") || is_flatzinc(first);
    if arguments.get(1).is_some_and(has_no_command) && arguments[1..].iter().any(is_flatzinc) {
        arguments.insert(1, "flatzinc".into());
    }
    arguments
}

fn read(path: &Path, text: TextArgs) -> (Result<Csp>, Vec<Diagnostic>) {
    match text.open_quietly(path) {
        Ok(mut source) => (
            Csp::read(&mut source, &ReadOptions::default().format(Format::FlatZinc)),
            source.warnings().to_vec(),
        ),
        Err(error) => (Err(error), Vec::new()),
    }
}

/// Prints the solutions. It gives their number, and whether that is as many as were asked for.
fn search(
    csp: &Csp,
    problem: &Problem,
    args: &Args,
    budget: &Budget,
    out: &mut Output,
) -> Result<(Outcome, u64, bool)> {
    let is_optimised = problem.objective().is_some();
    let shows_each =
        args.all_solutions || args.num_solutions == Some(0) || (is_optimised && args.intermediate);
    let limit = match args.num_solutions {
        Some(count @ 1..) if !is_optimised => count,
        _ if shows_each || is_optimised => u64::MAX,
        _ => 1,
    };
    let follows_plan = !args.free_search && !problem.annotations.plan.is_empty();
    let mut options = Options::default()
        .budget(budget.child())
        .seed(args.random_seed as u64)
        .threads(args.parallel.into());
    options.conduct = Conduct { follows_plan, projects: limit > 1, reports_each: shows_each };
    let (out, mut printed, mut written) = (Mutex::new(out), 0, Ok(()));
    let mut print = |solution: &Verified| {
        if let (Ok(()), Some((problem, values))) = (&written, solution.values()) {
            written = flatzinc::output::write(problem, values, *lock(&out));
            printed += 1;
        }
        if written.is_err() || printed == limit {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    };
    let run = || {
        // A list never restarts.
        let restarts = problem.annotations.restart != crate::problem::model::Restart::Never;
        if !is_optimised && (limit > 1 || follows_plan && !restarts) {
            solve::solve_all(csp, &options, print)
        } else if is_optimised && shows_each {
            solve::solve_reporting(csp, &options, |better| {
                _ = print(better).map_break(|()| options.budget.cancel())
            })
        } else {
            solve::solve(csp, &options).inspect(|outcome| _ = outcome.solution().map(print))
        }
    };
    let flush = || lock(&out).flush();
    let outcome = if limit > 1 { flushing(budget, flush, run)? } else { run() }?;
    written?;
    Ok((outcome, printed, printed == limit))
}

pub(super) fn run(args: &Args) -> Result<Exit> {
    let (start, path) = (Instant::now(), args.file.clone());
    let budget = match args.time_limit {
        0 => Budget::unlimited(),
        milliseconds => Budget::with_timeout(Duration::from_millis(milliseconds)),
    };
    interrupt::cancels(&budget);
    let mut out = Output::stdout();
    // A small file is read before a thread could have started.
    let is_small = path.metadata().is_ok_and(|file| file.is_file() && file.len() < SMALL_BYTES)
        && path.extension().is_some_and(|it| it == "fzn");
    let text = args.text;
    let Some((csp, warnings)) = (if is_small {
        Some(read(&path, text))
    } else {
        within(&budget, move || read(&path, text))
    }) else {
        writeln!(out, "=====UNKNOWN=====")?;
        return out.finish().map(|()| Exit::Yes);
    };
    let csp = csp?;
    let problem = csp.problem().ok_or_else(|| Error::internal("FlatZinc is not a model"))?;
    // The warning of a clamp is worth giving only if the clamp comes to matter.
    let (clamp, warnings): (Vec<_>, Vec<_>) = warnings.into_iter().partition(flatzinc::is_of_clamp);
    report::warnings(&warnings);
    let mut stats = Stats::default();
    stats.set_seconds("initTime", start.elapsed());
    let start = Instant::now();
    let (outcome, printed, is_enough) = search(&csp, problem, args, &budget, &mut out)?;
    stats.set_seconds("solveTime", start.elapsed());
    match (outcome.status(), outcome.is_complete() && !is_enough) {
        (Status::Unsatisfiable, _) => writeln!(out, "=====UNSATISFIABLE=====")?,
        (Status::Unknown, _) => writeln!(out, "=====UNKNOWN=====")?,
        (_, true) => writeln!(out, "==========")?,
        (_, false) => {}
    }
    if !outcome.is_complete() && !budget.is_spent() && !is_enough {
        report::warnings(&clamp);
    }
    stats.set("variables", problem.variables());
    stats.set("constraints", problem.rules().len());
    stats.set("nSolutions", printed);
    outcome.objective().into_iter().for_each(|value| stats.set("objective", value));
    outcome.bound().into_iter().for_each(|value| stats.set("objectiveBound", value));
    ["nodes", "failures", "restarts"].into_iter().for_each(|name| stats.set(name, 0));
    stats.extend(outcome.stats.clone());
    if args.statistics {
        stats.iter().try_for_each(|(name, value)| writeln!(out, "%%%mzn-stat: {name}={value}"))?;
        writeln!(out, "%%%mzn-stat-end")?;
    }
    if args.verbose {
        stats.lines().for_each(|line| report::notice(&format!("% {line}")));
    }
    out.finish().map(|()| Exit::Yes)
}
