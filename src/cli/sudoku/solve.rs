//! `arcwise sudoku solve`

use std::io::Write;

use clap::ValueEnum;
use serde_json::json;

use super::boards::{BoardArgs, Layout};
use crate::base::{Result, Stats};
use crate::cli::common::{SearchArgs, write_stats};
use crate::cli::output::Output;
use crate::cli::{Exit, interrupt, report};
use crate::solve::Status;
use crate::sudoku::sat::{self, Solutions};

/// Solve each puzzle, in the order of the file
#[derive(clap::Args)]
#[command(after_help = "Example:\n  arcwise sudoku solve instances/sudoku9.txt --format grid")]
pub(super) struct Args {
    #[command(flatten)]
    boards: BoardArgs,
    /// Print `multiple`, and exit 1, for a puzzle with several solutions
    #[arg(long)]
    unique: bool,
    /// Print the number of solutions
    #[arg(long)]
    count: bool,
    /// Stop counting here, and print `N+`
    #[arg(long, value_name = "N", default_value_t = 1_000_000, requires = "count")]
    #[arg(value_parser = clap::value_parser!(u64).range(1..))]
    limit: u64,
    /// What solves the puzzles
    #[arg(long, default_value = "auto", ignore_case = true)]
    engine: Engine,
    /// How to lay out each solution
    #[arg(long, default_value = "line", ignore_case = true)]
    format: Layout,
    #[command(flatten)]
    search: SearchArgs,
}

#[derive(Clone, Copy, ValueEnum)]
enum Engine {
    /// Whichever suits the board
    Auto,
    /// A rank-3 instance, and varisat on its CNF
    Sat,
}

/// How many puzzles have ended each way.
#[derive(Default)]
struct Tally {
    puzzles: usize,
    none: usize,
    multiple: usize,
    unknown: usize,
}

pub(super) fn run(args: &Args) -> Result<Exit> {
    let budget = args.search.options().budget;
    let mut out = Output::stdout();
    let (mut tally, mut answers) = (Tally::default(), Vec::new());
    let is_all_read = args.boards.for_each(&budget, |puzzle, line| {
        let found = match args.engine {
            Engine::Auto | Engine::Sat => sat::solve(puzzle, args.wanted(), &budget)?,
        };
        if args.search.json {
            answers.push(args.json(&found, line));
        } else {
            writeln!(out, "{}{}", args.format.gap(tally.puzzles), args.text(&found))?;
            out.flush()?;
        }
        tally.puzzles += 1;
        tally.none += usize::from(found.is_complete && found.count == 0);
        tally.multiple += usize::from(args.unique && found.count > 1);
        tally.unknown += usize::from(!found.is_complete);
        Ok(())
    })?;
    let is_complete = is_all_read && tally.unknown == 0;
    let stats = args.search.shown(None, tally.stats());
    if args.search.json {
        let status = match (tally.none, is_complete) {
            (0, true) => Status::Satisfiable,
            (0, false) => Status::Unknown,
            _ => Status::Unsatisfiable,
        };
        let (answers, stats) = (answers.join(", "), stats.json());
        write!(out, "{{\"status\": \"{status}\", \"complete\": {is_complete}, ")?;
        writeln!(out, "\"puzzles\": [{answers}], \"stats\": {stats}}}")?;
    } else {
        write_stats(&stats, &mut out)?;
    }
    out.finish()?;
    if !is_complete {
        report::notice(interrupt::cause(&budget));
        return Ok(Exit::Unfinished);
    }
    Ok(Exit::of(tally.none + tally.multiple == 0))
}

impl Args {
    /// The number of solutions at which a search may stop.
    fn wanted(&self) -> u64 {
        let to_count = if self.count { self.limit } else { 1 };
        to_count.max(if self.unique { 2 } else { 1 })
    }

    fn text(&self, found: &Solutions) -> String {
        match (&found.first, found.is_complete) {
            (Some(_), false) if self.count => format!("at least {}", found.count),
            (_, false) => "unknown".into(),
            _ if self.count && found.count >= self.wanted() => format!("{}+", self.limit),
            _ if self.count => found.count.to_string(),
            (None, _) => "none".into(),
            _ if found.count > 1 => "multiple".into(),
            (Some(board), _) => self.format.text(board),
        }
    }

    fn json(&self, found: &Solutions, line: usize) -> String {
        let result = match found.count {
            _ if !found.is_complete => "unknown",
            0 => "none",
            1 if self.wanted() > 1 => "unique",
            1 => "solved",
            _ => "multiple",
        };
        let solution = found.first.as_ref().map(ToString::to_string);
        let mut answer = json!({"line": line, "result": result, "solution": solution});
        if self.count {
            answer["count"] = found.count.into();
            answer["exact"] = (found.is_complete && found.count < self.wanted()).into();
        }
        answer.to_string()
    }
}

impl Tally {
    fn stats(&self) -> Stats {
        let mut stats = Stats::default();
        stats.set("engine", "sat");
        stats.set("puzzles", self.puzzles);
        stats.set("without_solution", self.none);
        stats.set("unfinished", self.unknown);
        stats
    }
}
