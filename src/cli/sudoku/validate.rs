//! `arcwise sudoku validate`

use std::io::Write;

use super::boards::BoardArgs;
use crate::base::Result;
use crate::cli::Exit;
use crate::cli::output::Output;
use crate::sudoku::Board;

/// Check that each board is a complete, correct solution
#[derive(clap::Args)]
#[command(after_help = "Example:\n  echo 1234 3421 2143 4312 | arcwise sudoku validate -")]
pub(super) struct Args {
    #[command(flatten)]
    boards: BoardArgs,
    /// Print only the failures, each with its line
    #[arg(short, long)]
    quiet: bool,
}

pub(super) fn run(args: &Args) -> Result<Exit> {
    let mut reader = args.boards.reader()?;
    let mut out = Output::stdout();
    let (mut board, mut all_valid) = (Board::default(), true);
    while reader.read(&mut board)? {
        let verdict = reader.solution().map_or_else(|| board.validate(), |s| s.solves(&board));
        all_valid &= verdict.is_ok();
        match (verdict, args.quiet) {
            (Ok(()), true) => {}
            (Ok(()), false) => out.write_all(b"true\n")?,
            (Err(fault), true) => writeln!(out, "false {fault} (board on line {})", reader.line())?,
            (Err(fault), false) => writeln!(out, "false {fault}")?,
        }
    }
    out.finish()?;
    Ok(Exit::of(all_valid))
}
