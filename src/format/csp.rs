//! A problem of any kind, and how to read one.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::model::{self, ModelOptions};
use super::{Boolean, detect, dimacs, rank3};
use crate::base::{Budget, Result, Source, printable};
use crate::cnf::Cnf;
use crate::model::Problem;
use crate::rank3::Instance;

/// A constraint-satisfaction problem of any kind that arcwise reads.
///
/// ```
/// use arcwise::Csp;
///
/// let Csp::Rank3(instance) = "22: 1 2 3 0".parse()? else { unreachable!() };
/// assert_eq!(instance.variables(), 3);
/// # Ok::<(), arcwise::Error>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Csp {
    /// Boolean constraints over relations of rank 3.
    Rank3(Instance),
    /// Clauses of any width.
    Cnf(Cnf),
    /// Rules over variables with finite domains.
    Model(Arc<Problem>),
}

/// The two families of problem, which have different engines.
#[derive(Clone, Copy)]
pub(crate) enum View<'a> {
    Boolean(Boolean<'a>),
    Model(&'a Arc<Problem>),
}

/// A file format for problems.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// Rank-3 constraints.
    Csp,
    /// DIMACS CNF.
    Cnf,
    /// CSPIF, the XML of the CISpace applets.
    Xml,
    /// The modelling language.
    Model,
    /// FlatZinc, which is only read.
    FlatZinc,
}

impl Format {
    pub(crate) const ALL: [Self; 4] = [Self::Csp, Self::Cnf, Self::Xml, Self::Model];

    pub(crate) fn extension(self) -> &'static str {
        match self {
            Self::Csp => "csp",
            Self::Cnf => "cnf",
            Self::Xml => "xml",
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
}

impl Reading {
    pub(crate) fn options(&self) -> ReadOptions {
        let (settings, data_file) = (self.settings.clone(), self.data.clone());
        let model = ModelOptions { settings, data_file, ..ModelOptions::default() };
        ReadOptions { format: self.format, bit_order: self.bit_order, model }
    }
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

    /// Reads a model's data from this file, instead of the one that it names.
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

    /// Adds a rule in the modelling language to a model or a CSPIF problem, after all of its own.
    /// It is one constraint for each repetition, and their [line](Csp::line) is 0.
    #[must_use]
    pub fn extra_rule(mut self, text: impl Into<String>) -> Self {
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
        Ok(match format {
            Format::Csp | Format::Cnf if !extra_rules.is_empty() => {
                let message = "a rule can be added only to a model or a CSPIF problem";
                return Err(source.diagnostic(message).into());
            }
            Format::Model => model::read(source, &options.model)?.into(),
            Format::Csp => Self::Rank3(rank3::read(source, options.bit_order)?),
            Format::Cnf => Self::Cnf(dimacs::read(source)?),
            Format::FlatZinc => {
                model::extend(super::flatzinc::read(source)?, &options.model)?.into()
            }
            Format::Xml => model::extend(super::cspif::read(source)?, &options.model)?.into(),
        })
    }

    /// The number of declared variables.
    pub fn variables(&self) -> usize {
        match self.view() {
            View::Boolean(boolean) => boolean.variables(),
            View::Model(problem) => problem.variables(),
        }
    }

    /// The number of constraints, clauses or rules. Each repetition of a rule counts.
    pub fn constraints(&self) -> usize {
        match self.view() {
            View::Boolean(boolean) => boolean.constraints(),
            View::Model(problem) => problem.rules().len(),
        }
    }

    /// The line of a constraint in its file.
    ///
    /// # Panics
    /// It may, if the index is not below the number of constraints.
    pub fn line(&self, index: usize) -> usize {
        match self.view() {
            View::Boolean(boolean) => boolean.line(index),
            View::Model(problem) => problem.rules()[index].line,
        }
    }

    /// A constraint's label, or else the constraint as its file would write it.
    ///
    /// # Panics
    /// It may, if the index is not below the number of constraints.
    pub fn describe(&self, index: usize) -> String {
        match self.view() {
            View::Boolean(boolean) => boolean.describe(index),
            View::Model(problem) => printable(&problem.rules()[index].name()).into_owned(),
        }
    }

    pub(crate) fn view(&self) -> View<'_> {
        match self {
            Self::Rank3(instance) => View::Boolean(Boolean::Rank3(instance)),
            Self::Cnf(cnf) => View::Boolean(Boolean::Cnf(cnf)),
            Self::Model(problem) => View::Model(problem),
        }
    }

    pub(crate) fn boolean(&self) -> Option<Boolean<'_>> {
        match self.view() {
            View::Boolean(boolean) => Some(boolean),
            View::Model(_) => None,
        }
    }
}

impl std::str::FromStr for Csp {
    type Err = crate::Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::read(&mut Source::from_text("<text>", text), &ReadOptions::default())
    }
}

impl From<Instance> for Csp {
    fn from(instance: Instance) -> Self {
        Self::Rank3(instance)
    }
}

impl From<Cnf> for Csp {
    fn from(cnf: Cnf) -> Self {
        Self::Cnf(cnf)
    }
}

impl From<Problem> for Csp {
    fn from(problem: Problem) -> Self {
        Self::Model(Arc::new(problem))
    }
}
