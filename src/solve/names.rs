//! What users call the textbook's methods. Each choice has its name, and then its other names.

use strum::VariantArray;

use super::Algorithm;
use crate::cp::{Inference, ValueOrder, VarOrder};
use crate::local;

pub(crate) const VAR_ORDERS: [(VarOrder, &str); 5] = [
    (VarOrder::Input, "input first declared static"),
    (
        VarOrder::SmallestDomain,
        "smallest-domain mrv first-fail minimum-remaining-values min-factor",
    ),
    (VarOrder::Degree, "degree most-constraints"),
    (VarOrder::FailureWeighted, "failure-weighted dom-wdeg"),
    (VarOrder::Random, "random"),
];

pub(crate) const VALUE_ORDERS: [(ValueOrder, &str); 6] = [
    (ValueOrder::Ascending, "ascending min smallest"),
    (ValueOrder::Descending, "descending max largest"),
    (ValueOrder::Halves, "halves half split"),
    (ValueOrder::LeastConstraining, "least-constraining lcv least-constraining-value"),
    (ValueOrder::Random, "random"),
    (ValueOrder::Auto, "auto"),
];

pub(crate) fn algorithms() -> Vec<(Algorithm, &'static str)> {
    let tree = [
        (Inference::GenerateAndTest, "generate-and-test"),
        (Inference::Backtracking, "backtracking depth-first dfs"),
        (Inference::ForwardChecking, "forward-checking fc"),
        (Inference::ArcConsistency, "arc-consistency domain-splitting ac gac mac"),
    ];
    let local = local::Algorithm::VARIANTS.iter().map(|&it| (Algorithm::Local(it), it.into()));
    let traced = [
        (Algorithm::Elimination, "variable-elimination ve"),
        (Algorithm::Learning, "clause-learning cdcl lcg"),
    ];
    tree.into_iter()
        .map(|(it, names)| (Algorithm::Tree(it), names))
        .chain(local)
        .chain(traced)
        .collect()
}
