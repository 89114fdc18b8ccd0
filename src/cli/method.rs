//! The flags that say how to search: the engine, the textbook's method, and the part.

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use strum::{EnumMessage, VariantArray};

use crate::cp::{ValueOrder, VarOrder};
use crate::solve::names::{VALUE_ORDERS, VAR_ORDERS, algorithms};
use crate::solve::{Algorithm, Engine, Method, Options};

#[derive(clap::Args)]
#[command(next_help_heading = "Method")]
pub(super) struct MethodArgs {
    /// A method of the textbook
    #[arg(long, value_name = "NAME", value_parser = named(algorithms()))]
    algorithm: Option<Algorithm>,
    /// Which variable to split next
    #[arg(long, value_name = "NAME", value_parser = named(VAR_ORDERS.into()))]
    var_order: Option<VarOrder>,
    /// Which values to try first
    #[arg(long, value_name = "NAME", value_parser = named(VALUE_ORDERS.into()))]
    value_order: Option<ValueOrder>,
}

/// Takes each choice by its name, or by the other names that follow it.
pub(super) fn named<T: Copy + Send + Sync + 'static>(
    choices: Vec<(T, &'static str)>,
) -> impl TypedValueParser<Value = T> {
    one_of(Vec::from_iter(choices.into_iter().map(|(choice, names)| {
        let (name, others) = names.split_once(' ').unwrap_or((names, ""));
        (choice, PossibleValue::new(name).aliases(others.split_whitespace()))
    })))
}

/// Takes each variant by its name, with its comment as its help.
pub(super) fn variants<T>() -> impl TypedValueParser<Value = T>
where
    T: Copy + Send + Sync + VariantArray + EnumMessage + Into<&'static str>,
{
    let value = |it: T| PossibleValue::new(it.into()).help(it.get_documentation().unwrap_or(""));
    one_of(T::VARIANTS.iter().map(|&it| (it, value(it))).collect())
}

fn one_of<T: Copy + Send + Sync + 'static>(
    choices: Vec<(T, PossibleValue)>,
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(choices.iter().map(|it| it.1.clone())).try_map(move |name| {
        choices.iter().find(|it| it.1.matches(&name, true)).map(|it| it.0).ok_or("unknown name")
    })
}

impl MethodArgs {
    pub(super) fn apply(&self, mut options: Options) -> Options {
        options.method = Method {
            algorithm: self.algorithm,
            var_order: self.var_order,
            value_order: self.value_order,
        };
        options
    }
}

#[derive(clap::Args)]
pub(super) struct PartArgs {
    /// Search only the K-th of N disjoint parts, which are the same on every machine
    #[arg(long, value_name = "K/N", value_parser = part, help_heading = "Search")]
    part: Option<(usize, usize)>,
}

fn part(text: &str) -> Result<(usize, usize), String> {
    let numbers = text
        .split_once('/')
        .and_then(|(part, parts)| Some((part.parse().ok()?, parts.parse().ok()?)));
    let (part, parts) = numbers.ok_or("expected K/N, as in 2/8")?;
    Options::default().part(part, parts).map(|_| (part, parts)).map_err(|error| error.to_string())
}

impl PartArgs {
    pub(super) fn apply(&self, options: Options) -> crate::Result<Options> {
        let Some((part, parts)) = self.part else { return Ok(options) };
        super::report::notice(&format!("note: the answer is about part {part} of {parts} alone"));
        options.part(part, parts)
    }
}

#[derive(Clone, Copy, clap::ValueEnum)]
pub(super) enum EngineName {
    /// Whichever suit the problem
    Auto,
    /// Clauses alone: varisat, or the Boolean counter
    Sat,
    /// Propagation and tree search alone
    Cp,
    /// Local search alone; it never says that there is no solution
    Local,
}

impl From<EngineName> for Engine {
    fn from(name: EngineName) -> Self {
        match name {
            EngineName::Auto => Self::Auto,
            EngineName::Sat => Self::Sat,
            EngineName::Cp => Self::Cp,
            EngineName::Local => Self::Local,
        }
    }
}
