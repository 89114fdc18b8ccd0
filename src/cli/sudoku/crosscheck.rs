//! `arcwise sudoku crosscheck`

use std::io::Write;
use std::path::PathBuf;

use serde_json::json;

use super::boards::{self, BoardArgs};
use super::generate::{self, seed_or_random};
use crate::base::{Result, Stats, Stopped, counted};
use crate::cli::Exit;
use crate::cli::input::TextArgs;
use crate::cli::output::Output;
use crate::cli::search::SearchArgs;
use crate::sudoku::{Board, Generator, Panel};

/// Check that the validator, the reducer and varisat agree on each board and on spoiled copies
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  arcwise sudoku crosscheck instances/sudoku9.txt\n  \
    arcwise sudoku crosscheck -c 288 --size 4")]
#[command(group = clap::ArgGroup::new("boards").args(["file", "count"]).required(true))]
pub(super) struct Args {
    /// The boards, in any layout, or `-` for the standard input
    file: Option<PathBuf>,
    /// Generate this many boards instead
    #[arg(short, long, value_name = "N", value_parser = generate::count)]
    #[arg(allow_negative_numbers = true)]
    count: Option<u64>,
    /// The boards' size [default: that of the file's, or 9]
    #[arg(long, value_name = "N", value_parser = boards::size)]
    size: Option<usize>,
    #[command(flatten)]
    search: SearchArgs,
    #[command(flatten)]
    text: TextArgs,
}

pub(super) fn run(args: &Args) -> Result<Exit> {
    let options = args.search.options();
    let budget = options.budget;
    let mut panel = Panel::new(options.seed, &budget);
    let (mut boards, mut findings, mut is_stopped) = (0, Vec::new(), false);
    let mut judge = |board: &Board, place: &str, number: usize| {
        match panel.check(board)? {
            Ok(found) => {
                boards += 1;
                findings.extend(found.iter().map(|finding| format!("{place} {number}, {finding}")));
            }
            Err(Stopped) => is_stopped = true,
        }
        Ok(())
    };
    let is_all_read = match &args.file {
        Some(file) => BoardArgs::new(file.clone(), args.size, args.text)
            .for_each(&budget, |board, line| judge(board, "line", line))?,
        None => {
            let (size, seed) = (args.size.unwrap_or(9), seed_or_random(args.search.seed));
            let mut generator = Generator::new(size, None, args.count.unwrap_or(0), seed)?;
            for (number, board) in (1..).take_while(|_| !budget.is_spent()).zip(&mut generator) {
                judge(&board, "board", number)?;
            }
            generator.remaining() == 0
        }
    };
    let is_complete = is_all_read && !is_stopped;
    let mut stats = Stats::default();
    stats.set("verdicts", panel.verdicts());
    let stats = args.search.shown(None, stats);
    let mut out = Output::stdout();
    if args.search.json {
        write!(out, "{{\"complete\": {is_complete}, \"boards\": {boards}, ")?;
        write!(out, "\"disagreements\": {}", json!(findings))?;
    } else {
        findings.iter().try_for_each(|finding| writeln!(out, "{finding}"))?;
        let boards = counted(boards, "board");
        match findings.len() {
            0 => writeln!(out, "the validator, the reducer and varisat agree on {boards}")?,
            count => writeln!(out, "{} on {boards}", counted(count, "disagreement"))?,
        }
    }
    let exit = args.search.conclude(&stats, is_complete.then_some(true), &budget, out)?;
    Ok(if findings.is_empty() { exit } else { Exit::No })
}
