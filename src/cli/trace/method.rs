//! The textbook's methods, by its names.

use clap::builder::{PossibleValuesParser, TypedValueParser};

use crate::engine::{Inference, ValueOrder, VarOrder};
use crate::local;

#[derive(Clone, Copy)]
pub(super) enum Algorithm {
    Tree(Inference),
    Local(local::Algorithm),
}

#[derive(clap::Args)]
#[command(next_help_heading = "Method")]
pub(super) struct MethodArgs {
    /// How to search [default: arc-consistency]
    #[arg(long, value_name = "NAME", value_parser = one_of(algorithms()))]
    pub(super) algorithm: Option<Algorithm>,
    /// Which variable to split next [default: input]
    #[arg(long, value_name = "ORDER", value_parser = one_of(VAR_ORDERS.into()))]
    pub(super) var_order: Option<VarOrder>,
    /// Which values to try first [default: ascending]
    #[arg(long, value_name = "ORDER", value_parser = one_of(VALUE_ORDERS.into()))]
    pub(super) value_order: Option<ValueOrder>,
}

const VAR_ORDERS: [(&str, VarOrder); 5] = [
    ("input", VarOrder::Input),
    ("smallest-domain", VarOrder::SmallestDomain),
    ("degree", VarOrder::Degree),
    ("failure-weighted", VarOrder::FailureWeighted),
    ("random", VarOrder::Random),
];

const VALUE_ORDERS: [(&str, ValueOrder); 5] = [
    ("ascending", ValueOrder::Ascending),
    ("descending", ValueOrder::Descending),
    ("halves", ValueOrder::Halves),
    ("least-constraining", ValueOrder::LeastConstraining),
    ("random", ValueOrder::Random),
];

fn algorithms() -> Vec<(&'static str, Algorithm)> {
    let trees = [
        ("arc-consistency", Inference::ArcConsistency),
        ("forward-checking", Inference::ForwardChecking),
        ("backtracking", Inference::Backtracking),
        ("generate-and-test", Inference::GenerateAndTest),
    ];
    let trees = trees.map(|(name, inference)| (name, Algorithm::Tree(inference)));
    trees
        .into_iter()
        .chain(local::Algorithm::ALL.map(|it| (it.name(), Algorithm::Local(it))))
        .collect()
}

fn one_of<T: Copy + Send + Sync + 'static>(
    choices: Vec<(&'static str, T)>,
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(choices.iter().map(|&(name, _)| name)).try_map(move |given| {
        choices.iter().find(|(name, _)| *name == given).map(|&(_, it)| it).ok_or("no such name")
    })
}
