//! The arguments that say which problem to read, and how.

use std::io;
use std::path::{Path, PathBuf};

use clap::ValueEnum;

use super::method::named;
use super::report;
use super::search::within;
use crate::base::{Block, Budget, Error, Result, Source, printable};
use crate::format::{BitOrder, Format, ReadOptions, Reading};
use crate::problem::Csp;

/// Opens a file, or stdin for `-`.
pub(super) fn open(path: &Path) -> Result<Source> {
    if path == Path::new("-") {
        Source::from_reader("<stdin>", io::stdin())
    } else {
        Source::open(path)
    }
}

/// Refuses to read stdin twice.
pub(super) fn check_one_stdin(one: &Path, other: &Path) -> Result<()> {
    if one == other && one == Path::new("-") {
        return Err(Error::input("only one of the two files can be `-`, the standard input"));
    }
    Ok(())
}

#[derive(Clone, clap::Args)]
pub(super) struct ProblemArgs {
    /// The problem, or `-` for the standard input
    pub(super) file: PathBuf,
    #[command(flatten)]
    input: InputArgs,
    #[arg(skip)]
    target: Option<PathBuf>,
}

#[derive(Clone, clap::Args)]
pub(super) struct InputArgs {
    /// The file's format, if its content and extension do not tell
    #[arg(long, value_name = "FORMAT", ignore_case = true, help_heading = "Input")]
    #[arg(value_parser = named(Format::NAMED.into()))]
    from: Option<Format>,
    /// Which variable of a rank-3 line is position 0
    #[arg(long, value_name = "END", default_value = "last", help_heading = "Input")]
    bit_order: End,
    /// Give a model's `let` another value; may be repeated
    #[arg(long, value_name = "NAME=VALUE", value_parser = setting, help_heading = "Input")]
    set: Vec<(String, String)>,
    /// Read a model's data from this file instead
    #[arg(long, value_name = "FILE", help_heading = "Input")]
    data: Option<PathBuf>,
}

fn setting(text: &str) -> Result<(String, String), &'static str> {
    let (name, value) = text.split_once('=').ok_or("expected a name and a value, as in `n=12`")?;
    Ok((name.trim().trim_matches('`').into(), value.into()))
}

#[derive(Clone, Copy, ValueEnum)]
enum End {
    Last,
    First,
}

impl InputArgs {
    pub(super) fn reading(&self) -> Reading {
        Reading {
            format: self.from,
            bit_order: match self.bit_order {
                End::Last => BitOrder::Last,
                End::First => BitOrder::First,
            },
            settings: self.set.clone(),
            data: self.data.clone(),
        }
    }
}

impl ProblemArgs {
    /// The file's name, as messages give it.
    pub(super) fn name(&self) -> String {
        if self.file == Path::new("-") {
            "<stdin>".into()
        } else {
            printable(&self.file.to_string_lossy()).into()
        }
    }

    /// The same arguments for a command that writes `target`, which a model must not read as data.
    pub(super) fn writing(&self, target: Option<&Path>) -> Self {
        Self { target: target.map(Path::to_owned), ..self.clone() }
    }

    pub(super) fn read(&self) -> Result<Csp> {
        self.read_with(&[])
    }

    /// Reads the problem, and adds these rules to it if it has finite domains.
    pub(super) fn read_with(&self, rules: &[String]) -> Result<Csp> {
        let mut options = self.input.reading().options().sparing(self.target.clone());
        if let Some(data) = self.input.data.as_deref().filter(|&data| data == Path::new("-")) {
            check_one_stdin(&self.file, data)?;
            // Several statements may read it.
            let Block { file, text, .. } = open(data)?.rest()?;
            options = options.data_loader(move |_| Ok(Source::from_text(&file, &*text)));
        }
        let mut source = open(&self.file)?;
        let csp = options.format_of(&mut source).and_then(|format| {
            let rules = if matches!(format, Format::Rank3 | Format::Cnf) { &[] } else { rules };
            let options = rules.iter().fold(options.format(format), ReadOptions::extra_rule);
            Csp::read(&mut source, &options)
        });
        report::warnings(source.warnings());
        csp
    }

    /// Reads the problem, unless the budget is spent first.
    pub(super) fn read_within(&self, budget: &Budget) -> Result<Option<Csp>> {
        let args = self.clone();
        within(budget, move || args.read()).transpose()
    }
}
