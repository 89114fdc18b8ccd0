//! Reads a problem in any format.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{detect, dimacs, rank3};
use crate::base::{Block, Budget, Result, Source, TextEncoding};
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
}

impl Format {
    pub(crate) const WRITABLE: [Self; 4] = [Self::Rank3, Self::Cnf, Self::Cspif, Self::Model];
    /// Each with its name, and then its other names.
    pub(crate) const NAMED: [(Self, &str); 5] = [
        (Self::Rank3, "csp"),
        (Self::Cnf, "cnf dimacs"),
        (Self::Cspif, "xml cspif"),
        (Self::Model, "model"),
        (Self::FlatZinc, "fzn flatzinc"),
    ];

    pub(crate) fn extension(self) -> &'static str {
        match self {
            Self::Rank3 => "csp",
            Self::Cnf => "cnf",
            Self::Cspif => "xml",
            Self::Model => "model",
            Self::FlatZinc => "fzn",
        }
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
    format: Option<Format>,
    bit_order: BitOrder,
    model: ModelOptions,
}

/// What a user may say about reading a file.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Reading {
    pub(crate) format: Option<Format>,
    pub(crate) bit_order: BitOrder,
    pub(crate) settings: Vec<(String, String)>,
    pub(crate) data: Option<PathBuf>,
    pub(crate) encoding: Option<TextEncoding>,
}

impl Reading {
    pub(crate) fn options(&self) -> ReadOptions {
        let (settings, data_file) = (self.settings.clone(), self.data.clone());
        let model =
            ModelOptions { settings, data_file, encoding: self.encoding, ..Default::default() };
        ReadOptions { format: self.format, bit_order: self.bit_order, model }
    }
}

impl ReadOptions {
    pub(crate) fn sparing(mut self, target: Option<PathBuf>) -> Self {
        self.model.target = target;
        self
    }

    /// Gives the text of the file that [`data`](Self::data) names, so that it is not opened.
    pub(crate) fn data_text(mut self, text: Block) -> Self {
        self.model.data_text = Some(text);
        self
    }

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

    /// Adds a rule in the modelling language to a finite-domain problem, after all of its own.
    /// It is one constraint for each repetition, and their [line](Csp::line) is 0.
    #[must_use]
    pub(crate) fn extra_rule(mut self, text: impl Into<String>) -> Self {
        self.model.extra_rules.push(text.into());
        self
    }

    /// Accepts a model without any variable or rule, as one that is still being written.
    pub(crate) fn may_be_empty(mut self) -> Self {
        self.model.may_be_empty = true;
        self
    }

    /// Makes reading a model fail once this is spent.
    pub(crate) fn within(mut self, budget: &Budget) -> Self {
        self.model.budget = budget.clone();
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
        let ModelOptions { settings, data_file, extra_rules, .. } = &options.model;
        if format != Format::Model && (!settings.is_empty() || data_file.is_some()) {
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
