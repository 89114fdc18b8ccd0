//! Reads a problem in any format.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{detect, dimacs, rank3};
use crate::base::{Result, Source};
use crate::language::{self, ModelOptions};
use crate::problem::Csp;

/// A file format for problems.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// Rank-3 constraints.
    Rank3,
    /// DIMACS CNF.
    Cnf,
    /// CSPIF, the XML of the CISpace applets.
    Cspif,
    /// The modelling language.
    Model,
    /// FlatZinc, which is only read.
    FlatZinc,
    /// A sudoku with any variant rules, which is only read, and becomes a model.
    Sudoku,
}

impl Format {
    pub(crate) const WRITABLE: [Self; 4] = [Self::Rank3, Self::Cnf, Self::Cspif, Self::Model];
    /// In their order, each with its extension and then its other names.
    pub(crate) const NAMED: [(Self, &str); 6] = [
        (Self::Rank3, "csp"),
        (Self::Cnf, "cnf dimacs"),
        (Self::Cspif, "xml cspif"),
        (Self::Model, "model"),
        (Self::FlatZinc, "fzn flatzinc"),
        (Self::Sudoku, "sudoku"),
    ];

    pub(crate) fn extension(self) -> &'static str {
        Self::NAMED[self as usize].1.split(' ').next().unwrap_or_default()
    }
}

/// Which variable of a rank-3 line is position 0, the one that is worth 1 in a row's number.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum BitOrder {
    /// In `R: a b c 0`, the row is `4a + 2b + c`.
    #[default]
    Last,
    /// In `R: a b c 0`, the row is `a + 2b + 4c`.
    First,
}

/// How to read a problem.
#[derive(Clone, Debug, Default)]
pub struct ReadOptions {
    pub(crate) format: Option<Format>,
    pub(crate) bit_order: BitOrder,
    pub(crate) model: ModelOptions,
}

impl ReadOptions {
    /// Reads this format, whatever the content and the extension suggest.
    #[must_use]
    pub fn format(mut self, format: Format) -> Self {
        self.format = Some(format);
        self
    }

    /// Sets the order of the variables in a rank-3 line.
    #[must_use]
    pub fn bit_order(mut self, order: BitOrder) -> Self {
        self.bit_order = order;
        self
    }

    /// Gives a model's `let` another value, which may be any constant expression.
    ///
    /// ```
    /// use arcwise::{Csp, ReadOptions, Source};
    ///
    /// let mut source = Source::from_text("row.model", "let n = 8\nvar q[1..n] in 1..n");
    /// let csp = Csp::read(&mut source, &ReadOptions::default().set("n", "3 * 4"))?;
    /// assert_eq!(csp.variables(), 12);
    /// # Ok::<(), arcwise::Error>(())
    /// ```
    #[must_use]
    pub fn set(mut self, name: impl Into<String>, value: impl Into<String>) -> Self {
        self.model.settings.push((name.into(), value.into()));
        self
    }

    /// Reads a model's data from this file, instead of the one that it names. Of several, it replaces
    /// the one with the same file name, or else the only one whose names it all has.
    #[must_use]
    pub fn data(mut self, path: impl Into<PathBuf>) -> Self {
        self.model.data_file = Some(path.into());
        self
    }

    /// Reads the `table` of this name from this file, instead of the one that the model names.
    #[must_use]
    pub fn table(mut self, name: impl Into<String>, path: impl Into<PathBuf>) -> Self {
        self.model.tables.push((name.into(), path.into()));
        self
    }

    /// Takes all data from `loader`, and none from the disk. It is asked for each file that the
    /// model names, by that name, even after it has refused one.
    #[must_use]
    pub fn data_loader(
        mut self,
        loader: impl Fn(&str) -> Result<Source> + Send + Sync + 'static,
    ) -> Self {
        self.model.loader = Some(Arc::new(loader));
        self
    }

    /// The format in which a source would be read. None of it is consumed.
    pub(crate) fn format_of(&self, source: &mut Source) -> Result<Format> {
        self.format.map_or_else(|| detect::detect(source), Ok)
    }
}

impl Csp {
    /// Reads a file in any format. To see warnings, use [`read`](Self::read).
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Self::read(&mut Source::open(path)?, &ReadOptions::default())
    }

    /// Reads a problem, leaving any warnings in the source.
    pub fn read(source: &mut Source, options: &ReadOptions) -> Result<Self> {
        let format = options.format_of(source)?;
        let ModelOptions { settings, data_file, tables, extra_rules, .. } = &options.model;
        if format != Format::Model
            && (!settings.is_empty() || data_file.is_some() || !tables.is_empty())
        {
            let message = "this is not a model, so it has no `let` to set and no data to replace";
            return Err(source.diagnostic(message).into());
        }
        if format != Format::Rank3 && options.bit_order == BitOrder::First {
            source.warn(source.diagnostic("the bit order is ignored: this is not a rank-3 file"));
        }
        Ok(match format {
            Format::Rank3 | Format::Cnf if !extra_rules.is_empty() => {
                let message = "a rule can be added only to a finite-domain problem";
                return Err(source.diagnostic(message).into());
            }
            Format::Model => language::read(source, &options.model)?.into(),
            Format::Sudoku => {
                language::extend(super::variant::read(source)?, &options.model)?.into()
            }
            Format::Rank3 => rank3::read(source, options.bit_order)?.into(),
            Format::Cnf => dimacs::read(source)?.into(),
            Format::FlatZinc => {
                language::extend(super::flatzinc::read(source)?, &options.model)?.into()
            }
            Format::Cspif => language::extend(super::cspif::read(source)?, &options.model)?.into(),
        })
    }
}

/// A model that names a data file opens it, relative to the current folder.
impl std::str::FromStr for Csp {
    type Err = crate::Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::read(&mut Source::from_text("<text>", text), &ReadOptions::default())
    }
}
