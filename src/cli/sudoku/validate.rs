//! `arcwise sudoku validate`

use std::io::{self, Write};

use super::boards::{BoardArgs, Boards};
use crate::base::{ErrorKind, Result};
use crate::cli::Exit;
use crate::cli::output::Output;
use crate::sudoku::variant::Variant;
use crate::sudoku::{Board, Reader, Repeats};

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
    let mut reader = match args.boards.open()? {
        Boards::Classic(reader) => *reader,
        Boards::Variants(all) => return judge_variants(args, &all),
    };
    let (mut out, mut all_valid) = (Output::stdout(), true);
    let mut repeats: Option<Repeats> = args.distinct.then(Repeats::default);
    let mut judge_rest =
        |out: &mut dyn Write| judge(args, &mut reader, &mut repeats, &mut all_valid, out);
    match judge_rest(&mut out) {
        Ok(()) => out.finish()?,
        // The exit code speaks of the whole file, even if nobody reads on. A stream might never end.
        Err(error) if error.kind() == ErrorKind::ClosedPipe && !args.boards.is_stream() => {
            judge_rest(&mut io::sink())?
        }
        Err(error) => return Exit::after(error, all_valid),
    }
    Ok(Exit::of(all_valid))
}

fn judge(
    args: &Args,
    reader: &mut Reader,
    repeats: &mut Option<Repeats>,
    all_valid: &mut bool,
    out: &mut dyn Write,
) -> Result<()> {
    let mut board = Board::default();
    while reader.read(&mut board)? {
        let verdict = reader.solution().map_or_else(|| board.validate(), |s| s.solves(&board));
        let checked = reader.solution().unwrap_or(&board);
        let earlier = repeats.as_mut().and_then(|repeats| repeats.earlier(checked, reader.line()));
        *all_valid &= verdict.is_ok() && earlier.is_none();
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
        if args.quiet {
            write!(out, " (board on line {})", reader.line())?;
        }
        writeln!(out)?;
    }
    Ok(())
}

fn judge_variants(args: &Args, all: &[(usize, Variant)]) -> Result<Exit> {
    let (mut out, mut seen, mut all_valid) =
        (Output::stdout(), rustc_hash::FxHashMap::default(), true);
    for (line, variant) in all {
        let digits = variant.givens();
        let earlier = Some(*seen.entry(digits.clone()).or_insert(line))
            .filter(|&first| args.distinct && first != line);
        let faults = Vec::from_iter(
            variant
                .fault(&digits)
                .into_iter()
                .chain(earlier.map(|it| format!("repeats the board on line {it}"))),
        );
        all_valid &= faults.is_empty();
        match (faults.is_empty(), args.quiet) {
            (true, true) => {}
            (true, false) => writeln!(out, "true")?,
            (false, true) => writeln!(out, "false {} (board on line {line})", faults.join("; "))?,
            (false, false) => writeln!(out, "false {}", faults.join("; "))?,
        }
    }
    out.finish().map(|()| Exit::of(all_valid))
}
