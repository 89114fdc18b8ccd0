//! The flags that say how to search: the engine, the textbook's method, and the part.

use clap::builder::{PossibleValuesParser, TypedValueParser};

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

/// Each choice with its name, and then its other names.
type Names<T> = Vec<(T, Vec<&'static str>)>;

pub(super) fn named<T: Copy + Send + Sync + 'static>(
    choices: Vec<(T, &'static str)>,
) -> impl TypedValueParser<Value = T> {
    let choices: Names<T> =
        choices.into_iter().map(|(choice, names)| (choice, names.split(' ').collect())).collect();
    let values = choices
        .iter()
        .map(|(_, names)| clap::builder::PossibleValue::new(names[0]).aliases(names[1..].to_vec()));
    PossibleValuesParser::new(values).try_map(move |name| {
        choices
            .iter()
            .find(|(_, names)| names.iter().any(|it| it.eq_ignore_ascii_case(&name)))
            .map(|&(choice, _)| choice)
            .ok_or("unknown name")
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
