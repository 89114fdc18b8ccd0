//! How the page says to search. The names and defaults are those of `arcwise trace`.

use std::sync::Arc;

use serde::Deserialize;
use serde_json::{Value, json};
use strum::VariantArray;

use crate::base::{Budget, Error, Result, limits, quoted};
use crate::local::{self, Parameters, Settings};
use crate::problem::model::Problem;
use crate::solve::names::{VALUE_ORDERS, VAR_ORDERS, algorithms};
use crate::solve::trace::{DEFAULT_MOVES, Tracer};
use crate::solve::{self, Algorithm};

/// Whatever its algorithm does not use is ignored.
#[derive(Clone, Deserialize, PartialEq)]
#[serde(rename_all = "camelCase")]
pub(super) struct Method {
    algorithm: Option<String>,
    var_order: Option<String>,
    value_order: Option<String>,
    seed: Option<u64>,
    #[serde(flatten)]
    parameters: Parameters,
    moves: Option<u64>,
}

fn named<T: Copy>(what: &str, choices: &[(T, &str)], name: Option<&str>) -> Result<Option<T>> {
    let Some(name) = name else { return Ok(None) };
    let found = choices.iter().find(|(_, names)| names.split(' ').any(|other| other == name));
    let unknown = || Error::input(format!("there is no {what} named {}", quoted(name)));
    found.map(|&(choice, _)| Some(choice)).ok_or_else(unknown)
}

impl Method {
    pub(super) fn algorithm(&self) -> Result<Algorithm> {
        let chosen = named("algorithm", &algorithms(), self.algorithm.as_deref())?;
        Ok(chosen.unwrap_or(Algorithm::WATCHED))
    }

    pub(super) fn settings(&self, algorithm: local::Algorithm) -> Result<Settings> {
        let moves = self.moves.unwrap_or(DEFAULT_MOVES);
        limits::check("moves", moves, limits::SHOWN_MOVES)?;
        self.parameters.settings(algorithm, Some(moves))
    }

    pub(super) fn tracer(&self, problem: &Arc<Problem>, budget: &Budget) -> Result<Tracer> {
        let seed = self.seed.unwrap_or(0);
        let strategy = || -> Result<_> {
            let var_order = named("order of variables", &VAR_ORDERS, self.var_order.as_deref())?;
            let value_order = named("order of values", &VALUE_ORDERS, self.value_order.as_deref())?;
            Ok(solve::Method { algorithm: None, var_order, value_order }.textbook(seed))
        };
        match self.algorithm()? {
            Algorithm::Local(algorithm) => {
                Ok(Tracer::local(problem, self.settings(algorithm)?, seed))
            }
            Algorithm::Tree(inference) => Tracer::tree(problem, inference, strategy()?, budget),
            Algorithm::Elimination => Tracer::elimination(problem, strategy()?),
            Algorithm::Learning => Tracer::learning(problem, strategy()?, budget),
        }
    }
}

/// Each algorithm of local search, with its default for every parameter that it uses.
pub(super) fn local_defaults() -> Value {
    let defaults = |algorithm: local::Algorithm| {
        let mut json = json!(Parameters::usual(algorithm));
        (json["algorithm"], json["moves"]) = (algorithm.to_string().into(), DEFAULT_MOVES.into());
        json.as_object_mut().into_iter().for_each(|it| it.retain(|_, value| !value.is_null()));
        json
    };
    local::Algorithm::VARIANTS.iter().copied().map(defaults).collect()
}
