//! `arcwise sudoku encode`

use std::path::PathBuf;

use clap::ValueEnum;

use super::boards;
use crate::base::Result;
use crate::cli::Exit;
use crate::cli::method::named;
use crate::cli::output::Output;
use crate::encode::rank3_to_cnf;
use crate::format::{Format, dimacs, rank3};
use crate::sudoku::{Board, EncodedPuzzle, Encoding};

/// Print a puzzle as a rank-3 instance, or as CNF
#[derive(clap::Args)]
#[command(after_help = "Example:\n  arcwise sudoku encode instances/sudoku4.txt | arcwise solve -")]
pub(super) struct Args {
    /// One puzzle, or `-` for the standard input [default: the empty board]
    file: Option<PathBuf>,
    /// The board's size [default: that of the puzzle, or 4]
    #[arg(long, value_name = "N", value_parser = boards::size)]
    size: Option<usize>,
    /// Declare only the first row's variables and rules
    #[arg(long)]
    first_row: bool,
    /// How to spell a cell's value [default: binary for 4x4, one-hot above that]
    #[arg(long, ignore_case = true)]
    encoding: Option<Spelling>,
    /// The format to write
    #[arg(long, value_name = "FORMAT", default_value = "csp", ignore_case = true)]
    #[arg(value_parser = named(Format::NAMED[..2].into()))]
    to: Format,
    /// Write to this file
    #[arg(short, long, value_name = "OUT", default_value = "-", hide_default_value = true)]
    output: PathBuf,
}

#[derive(Clone, Copy, ValueEnum)]
enum Spelling {
    Binary,
    #[value(alias = "onehot")]
    OneHot,
}

pub(super) fn run(args: &Args) -> Result<Exit> {
    let mut puzzle = Board::new(args.size.unwrap_or(4))?;
    let model = match &args.file {
        None => args.model(&puzzle)?,
        Some(file) => {
            let mut reader = boards::reader(file, args.size)?;
            reader.read(&mut puzzle)?;
            let line = reader.line();
            if reader.read(&mut Board::default())? {
                return Err(reader.diagnostic("an instance holds only one puzzle").into());
            }
            args.model(&puzzle).map_err(|error| boards::blame(error, reader.name(), line))?
        }
    };
    let mut out = Output::beside(&args.output, args.file.as_deref())?;
    match args.to {
        Format::Cnf => dimacs::write(&rank3_to_cnf(model.instance()), &model.comments(), &mut out)?,
        _ => rank3::write(model.instance(), &model.comments(), &mut out)?,
    }
    out.finish()?;
    Ok(Exit::Yes)
}

impl Args {
    fn model(&self, puzzle: &Board) -> Result<EncodedPuzzle> {
        let encoding = match self.encoding {
            Some(Spelling::Binary) => Encoding::Binary,
            Some(Spelling::OneHot) => Encoding::OneHot,
            None => Encoding::default_for(puzzle.size()),
        };
        if self.first_row {
            EncodedPuzzle::first_row(puzzle, encoding)
        } else {
            EncodedPuzzle::new(puzzle, encoding)
        }
    }
}
