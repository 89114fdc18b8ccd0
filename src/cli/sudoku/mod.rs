//! `arcwise sudoku`

mod batches;
mod boards;
mod check;
mod convert;
mod crosscheck;
mod decode;
mod encode;
mod generate;
mod puzzle;
mod rate;
mod solve;
mod validate;

use clap::Subcommand;

pub(super) use self::generate::expand_shorthand;
use super::Exit;
use crate::base::Result;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  arcwise sudoku puzzle | arcwise sudoku solve - --format grid")]
pub(super) struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Solve(solve::Args),
    Check(check::Args),
    Validate(validate::Args),
    Generate(generate::Args),
    Puzzle(puzzle::Args),
    Rate(rate::Args),
    Convert(convert::Args),
    Encode(encode::Args),
    Decode(decode::Args),
    Crosscheck(crosscheck::Args),
}

pub(super) fn run(args: &Args) -> Result<Exit> {
    match &args.command {
        Command::Solve(args) => solve::run(args),
        Command::Validate(args) => validate::run(args),
        Command::Generate(args) => generate::run(args),
        Command::Puzzle(args) => puzzle::run(args),
        Command::Check(args) => check::run(args),
        Command::Convert(args) => convert::run(args),
        Command::Rate(args) => rate::run(args),
        Command::Encode(args) => encode::run(args),
        Command::Decode(args) => decode::run(args),
        Command::Crosscheck(args) => crosscheck::run(args),
    }
}
