//! `arcwise sudoku convert`

use std::io::Write;
use std::path::PathBuf;

use super::boards::BoardArgs;
use crate::base::{Error, Result};
use crate::cli::Exit;
use crate::cli::output::Output;
use crate::solve::Options;
use crate::solve::setter::Setter;

/// Write a puzzle as text, as an f-puzzles link or its JSON, as a model, or as SVG to print
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  arcwise sudoku convert instances/thermo.sudoku --to svg -o thermo.svg"
)]
pub(super) struct Args {
    #[command(flatten)]
    boards: BoardArgs,
    /// The form to write
    #[arg(long, value_name = "FORM", ignore_case = true)]
    to: Form,
    /// Fill in a solution
    #[arg(long)]
    solved: bool,
    /// Write to this file
    #[arg(short, long, value_name = "OUT", default_value = "-", hide_default_value = true)]
    output: PathBuf,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Form {
    Text,
    Link,
    Json,
    Model,
    Svg,
}

pub(super) fn run(args: &Args) -> Result<Exit> {
    let (all, mut out) =
        (args.boards.variants()?, Output::beside(&args.output, Some(&args.boards.file))?);
    if all.len() > 1 && !matches!(args.to, Form::Text | Form::Link) {
        return Err(Error::input(format!(
            "this form holds one puzzle, and there are {}",
            all.len()
        )));
    }
    for (place, (line, puzzle)) in all.into_iter().enumerate() {
        let digits = match args.solved {
            true => Setter::new(&puzzle, &Options::default())?.solution()?,
            false => Some(puzzle.givens()),
        };
        let digits = digits.ok_or_else(|| {
            Error::input(format!("the puzzle on line {line} has no solution to fill in"))
        })?;
        let filled = puzzle.clone().with_givens(digits.iter().copied());
        match args.to {
            Form::Text => write!(out, "{}{filled}", if place > 0 { "\n" } else { "" }),
            Form::Link => writeln!(out, "{}", filled.link().map_err(Error::input)?),
            Form::Json => writeln!(out, "{}", filled.json()),
            Form::Model => write!(out, "{}", filled.model().0),
            Form::Svg => write!(out, "{}", puzzle.svg(Some(&digits))),
        }?;
    }
    out.finish().map(|()| Exit::Yes)
}
