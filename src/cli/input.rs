//! The arguments that say which problem to read, and how.

use std::io;
use std::path::{Path, PathBuf};

use super::method::named;
use super::report;
use super::search::within;
use crate::base::{Budget, Error, Result, Source, TextEncoding, printable};
use crate::format::{BitOrder, Format, ReadOptions};
use crate::language::ModelOptions;
use crate::problem::Csp;

#[derive(Clone, Copy, Default, PartialEq, clap::Args)]
pub(super) struct TextArgs {
    /// The encoding of any file that is not Unicode, such as windows-1251 [default: windows-1252]
    #[arg(long, value_name = "NAME", value_parser = encoding, help_heading = "Input")]
    pub(super) encoding: Option<TextEncoding>,
}

pub(super) fn encoding(name: &str) -> Result<TextEncoding, &'static str> {
    let known = encoding_rs::Encoding::for_label_no_replacement(name.as_bytes());
    // Text in ISO-2022-JP would pass for UTF-8.
    known.filter(|&it| it != encoding_rs::ISO_2022_JP).ok_or(
        "expected an encoding such as windows-1251, latin2, macintosh, shift_jis, gbk or utf-16le",
    )
}

impl TextArgs {
    /// Opens a file, or stdin for `-`. Its warnings are printed as they arise.
    pub(super) fn open(self, path: &Path) -> Result<Source> {
        Ok(self.open_quietly(path)?.reporting(report::warnings))
    }

    /// An f-puzzles link stands for a file that holds it.
    pub(super) fn open_or_link(self, path: &Path) -> Result<Source> {
        match path.to_str().filter(|it| crate::sudoku::variant::is_link(it) && !path.exists()) {
            Some(link) => Ok(Source::from_text("<link>", link).reporting(report::warnings)),
            None => self.open(path),
        }
    }

    pub(super) fn open_quietly(self, path: &Path) -> Result<Source> {
        if path == Path::new("-") {
            Source::from_reader_in("<stdin>", Box::new(io::stdin()), self.encoding)
        } else {
            Source::open_in(path, self.encoding)
        }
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
    pub(super) input: InputArgs,
    #[arg(skip)]
    targets: Vec<PathBuf>,
}

#[derive(Clone, Default, PartialEq, clap::Args)]
pub(super) struct InputArgs {
    /// The file's format, if its content and extension do not tell
    #[arg(long, value_name = "FORMAT", ignore_case = true, help_heading = "Input")]
    #[arg(value_parser = named(Format::NAMED.into()))]
    from: Option<Format>,
    /// Which variable of a rank-3 line is position 0
    #[arg(long, value_name = "END", default_value = "last", help_heading = "Input")]
    #[arg(value_parser = named(vec![(BitOrder::Last, "last"), (BitOrder::First, "first")]))]
    bit_order: BitOrder,
    /// Give a model's `let` another value; may be repeated
    #[arg(long, value_name = "NAME=VALUE", value_parser = setting, help_heading = "Input")]
    set: Vec<(String, String)>,
    /// Read a model's data from this file instead, or only its table NAME; may be repeated for tables
    #[arg(long, value_name = "[NAME=]FILE", help_heading = "Input")]
    data: Vec<PathBuf>,
    #[command(flatten)]
    pub(super) text: TextArgs,
}

fn setting(text: &str) -> Result<(String, String), &'static str> {
    let (name, value) = text.split_once('=').ok_or("expected a name and a value, as in `n=12`")?;
    Ok((name.trim().trim_matches('`').into(), value.into()))
}

/// `NAME=FILE`, unless a file has all that as its name.
fn named_file(argument: &Path) -> Option<(String, PathBuf)> {
    let (name, file) = argument.to_str()?.split_once('=').filter(|_| !argument.exists())?;
    (!name.contains(['/', '\\'])).then(|| (name.trim().trim_matches('`').into(), file.into()))
}

impl InputArgs {
    fn data_files(&self) -> impl Iterator<Item = &Path> {
        self.data.iter().map(PathBuf::as_path).filter(|it| named_file(it).is_none())
    }

    pub(super) fn options(&self) -> ReadOptions {
        let (settings, data_file) =
            (self.set.clone(), self.data_files().next().map(Path::to_owned));
        let (tables, encoding) =
            (self.data.iter().filter_map(|it| named_file(it)).collect(), self.text.encoding);
        let model = ModelOptions { settings, data_file, tables, encoding, ..Default::default() };
        ReadOptions { format: self.from, bit_order: self.bit_order, model }
    }
}

impl ProblemArgs {
    /// The file's name, as messages give it.
    pub(super) fn name(&self) -> String {
        if self.file == Path::new("-") {
            "<stdin>".into()
        } else if crate::sudoku::variant::is_link(&self.file.to_string_lossy()) {
            "<link>".into()
        } else {
            printable(&self.file.to_string_lossy()).into()
        }
    }

    /// The same arguments for a command that writes `targets`, which a model must not read as data.
    pub(super) fn writing<'a>(&self, targets: impl IntoIterator<Item = &'a Path>) -> Self {
        Self { targets: targets.into_iter().map(Path::to_owned).collect(), ..self.clone() }
    }

    pub(super) fn read(&self) -> Result<Csp> {
        self.read_with(&[])
    }

    /// Reads the problem, and adds these rules to it if it has finite domains.
    pub(super) fn read_with(&self, rules: &[String]) -> Result<Csp> {
        let mut options = self.input.options();
        options.model.targets = self.targets.clone();
        if self.input.data_files().nth(1).is_some() {
            return Err(Error::input(
                "only one `--data` can go without a table's name, as in `--data NAME=FILE`",
            ));
        }
        if let Some(data) = self.input.data_files().find(|&data| data == Path::new("-")) {
            check_one_stdin(&self.file, data)?;
            options.model.data_text = Some(self.input.text.open(data)?.data()?);
        }
        let mut source = self.input.text.open_or_link(&self.file)?;
        let format = options.format_of(&mut source)?;
        if !matches!(format, Format::Rank3 | Format::Cnf) {
            options.model.extra_rules = rules.into();
        }
        Csp::read(&mut source, &options.format(format))
    }

    /// Reads the problem, unless the budget is spent first.
    pub(super) fn read_within(&self, budget: &Budget) -> Result<Option<Csp>> {
        let args = self.clone();
        within(budget, move || args.read()).transpose()
    }
}
