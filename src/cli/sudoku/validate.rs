//! `arcwise sudoku validate`

use std::io::Write;

use super::boards::BoardArgs;
use crate::base::Result;
use crate::cli::Exit;
use crate::cli::output::Output;
use crate::sudoku::{Board, Repeats};

/// Check that each board is a complete, correct solution
#[derive(clap::Args)]
#[command(after_help = "Example:\n  echo 1234 3421 2143 4312 | arcwise sudoku validate -")]
pub(super) struct Args {
    #[command(flatten)]
    boards: BoardArgs,
    /// Print only the failures, each with its line
    #[arg(short, long)]
    quiet: bool,
    /// Also fail each board that repeats an earlier one, and give that one's line
    #[arg(long)]
    distinct: bool,
}

pub(super) fn run(args: &Args) -> Result<Exit> {
    let mut reader = args.boards.reader()?;
    let mut out = Output::stdout();
    let (mut board, mut all_valid) = (Board::default(), true);
    let mut repeats: Option<Repeats> = args.distinct.then(Repeats::default);
    while reader.read(&mut board)? {
        let verdict = reader.solution().map_or_else(|| board.validate(), |s| s.solves(&board));
        let checked = reader.solution().unwrap_or(&board);
        let earlier = repeats.as_mut().and_then(|repeats| repeats.earlier(checked, reader.line()));
        match (verdict, earlier) {
            (Ok(()), None) if args.quiet => continue,
            (Ok(()), None) => {
                out.write_all(b"true\n")?;
                continue;
            }
            (Ok(()), Some(line)) => write!(out, "false repeats the board on line {line}")?,
            (Err(fault), None) => write!(out, "false {fault}")?,
            (Err(fault), Some(line)) => {
                write!(out, "false {fault}; repeats the board on line {line}")?;
            }
        }
        all_valid = false;
        if args.quiet {
            write!(out, " (board on line {})", reader.line())?;
        }
        writeln!(out)?;
    }
    out.finish()?;
    Ok(Exit::of(all_valid))
}
