//! `arcwise sudoku encode`

use std::path::PathBuf;

use super::boards::{self, Boards};
use crate::base::{Error, Result, TextEncoding};
use crate::cli::Exit;
use crate::cli::input::{self, TextArgs};
use crate::cli::method::named;
use crate::cli::output::Output;
use crate::encode::rank3_to_cnf;
use crate::format::{Format, convert, dimacs, rank3, variant};
use crate::sudoku::variant::Variant;
use crate::sudoku::{Board, EncodedPuzzle, Encoding};

/// Print a puzzle as a rank-3 instance, or as CNF
#[derive(clap::Args)]
#[command(after_help = "Example:\n  arcwise sudoku encode instances/sudoku4.txt | arcwise solve -")]
pub(super) struct Args {
    /// One puzzle, or `-` for the standard input [default: the empty board]
    file: Option<PathBuf>,
    /// The board's size [default: that of the puzzle, or 4]
    #[arg(long, value_name = "N", value_parser = boards::any_size)]
    size: Option<usize>,
    /// Declare only the first row's variables and rules
    #[arg(long)]
    first_row: bool,
    /// How to spell a cell's value: binary or one-hot [default: binary for 4x4, one-hot above that].
    /// Also the encoding of a file that is not Unicode; repeat it to give both
    #[arg(long, value_parser = spelling)]
    encoding: Vec<Spelling>,
    /// The format to write
    #[arg(long, value_name = "FORMAT", default_value = "csp", ignore_case = true)]
    #[arg(value_parser = named(Format::NAMED[..2].into()))]
    to: Format,
    /// Write to this file
    #[arg(short, long, value_name = "OUT", default_value = "-", hide_default_value = true)]
    output: PathBuf,
}

#[derive(Clone, Copy)]
enum Spelling {
    Cells(Encoding),
    Text(TextEncoding),
}

fn spelling(name: &str) -> Result<Spelling, &'static str> {
    match &*name.to_lowercase() {
        "binary" => Ok(Spelling::Cells(Encoding::Binary)),
        "one-hot" | "onehot" => Ok(Spelling::Cells(Encoding::OneHot)),
        _ => (input::encoding(name).map(Spelling::Text))
            .map_err(|_| "expected binary, one-hot, or an encoding of text such as windows-1251"),
    }
}

pub(super) fn run(args: &Args) -> Result<Exit> {
    let (mut cells, mut text) = (None, TextArgs { encoding: None });
    for spelling in &args.encoding {
        let is_repeated = match *spelling {
            Spelling::Cells(encoding) => cells.replace(encoding).is_some(),
            Spelling::Text(encoding) => text.encoding.replace(encoding).is_some(),
        };
        if is_repeated {
            return Err(Error::input("`--encoding` is given twice for the same thing"));
        }
    }
    let (mut puzzle, size) = (Board::default(), args.size.unwrap_or(4));
    let model = match &args.file {
        None => match Board::new(size) {
            Ok(empty) => args.model(&empty, cells)?,
            Err(_) => {
                return args
                    .write_variant(&[(1, Variant::new(size).map_err(Error::input)?)], cells);
            }
        },
        Some(file) => {
            let mut reader = match boards::BoardArgs::new(file.clone(), args.size, text).open()? {
                Boards::Classic(reader) => reader,
                Boards::Variants(all) => return args.write_variant(&all, cells),
            };
            reader.read(&mut puzzle)?;
            let line = reader.line();
            if reader.read(&mut Board::default())? {
                return Err(reader.diagnostic("an instance holds only one puzzle").into());
            }
            args.model(&puzzle, cells).map_err(|error| boards::blame(error, reader.name(), line))?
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
    /// It goes as any model does, with comments that name each cell's variables.
    fn write_variant(&self, all: &[(usize, Variant)], encoding: Option<Encoding>) -> Result<Exit> {
        let [(_, puzzle)] = all else {
            return Err(Error::input("an instance holds only one puzzle"));
        };
        if self.first_row || encoding.is_some() {
            return Err(Error::input(
                "a variant has one encoding, so it takes neither `--first-row` nor `--encoding`",
            ));
        }
        let mut out = Output::beside(&self.output, self.file.as_deref())?;
        convert(
            &variant::compile(puzzle, |_| 1)?.into(),
            self.to,
            &mut out,
            &mut crate::cli::report::warning,
        )?;
        out.finish().map(|()| Exit::Yes)
    }

    fn model(&self, puzzle: &Board, encoding: Option<Encoding>) -> Result<EncodedPuzzle> {
        let encoding = encoding.unwrap_or(Encoding::default_for(puzzle.size()));
        if self.first_row {
            EncodedPuzzle::first_row(puzzle, encoding)
        } else {
            EncodedPuzzle::new(puzzle, encoding)
        }
    }
}
