//! The algorithms and their parameters.

use serde::{Deserialize, Serialize};
use strum::{Display, IntoStaticStr, VariantArray};

use crate::base::{Error, Result, limits};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "kebab-case")]
pub(crate) enum Algorithm {
    RandomSampling,
    RandomWalk,
    GreedyDescent,
    MinConflicts,
    Tabu,
    SimulatedAnnealing,
    #[strum(to_string = "constraint-weighting")]
    Weighting,
    BeamSearch,
    Genetic,
}

impl Algorithm {
    pub(crate) fn has_population(self) -> bool {
        matches!(self, Self::BeamSearch | Self::Genetic)
    }
}

/// What a user may set. Whatever is not set has the algorithm's default.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Parameters {
    pub(crate) walk_probability: Option<f64>,
    pub(crate) tabu_tenure: Option<u32>,
    pub(crate) temperature: Option<f64>,
    pub(crate) cooling: Option<f64>,
    pub(crate) population: Option<usize>,
    pub(crate) mutation: Option<f64>,
    pub(crate) restart_interval: Option<u64>,
}

impl Parameters {
    /// Without those that the algorithm does not use.
    pub(crate) fn used_by(self, algorithm: Algorithm) -> Self {
        use Algorithm::{
            Genetic, GreedyDescent, MinConflicts, SimulatedAnnealing, Tabu, Weighting,
        };
        let is_greedy = matches!(algorithm, GreedyDescent | MinConflicts | Tabu | Weighting);
        Self {
            walk_probability: self.walk_probability.filter(|_| is_greedy),
            tabu_tenure: self.tabu_tenure.filter(|_| matches!(algorithm, Tabu | Weighting)),
            temperature: self
                .temperature
                .filter(|_| matches!(algorithm, SimulatedAnnealing | Genetic)),
            population: self.population.filter(|_| algorithm.has_population()),
            mutation: self.mutation.filter(|_| algorithm == Genetic),
            cooling: self.cooling.filter(|_| algorithm == SimulatedAnnealing),
            ..self
        }
    }

    /// The default of each one that the algorithm uses.
    pub(crate) fn usual(algorithm: Algorithm) -> Self {
        let usual = Settings::new(algorithm);
        let all = Self {
            walk_probability: Some(usual.walk_probability),
            tabu_tenure: u32::try_from(usual.tabu_tenure).ok(),
            temperature: Some(usual.temperature),
            cooling: Some(usual.cooling),
            population: Some(usual.population),
            mutation: Some(usual.mutation),
            restart_interval: usual.restart_interval,
        };
        all.used_by(algorithm)
    }

    pub(crate) fn settings(
        self,
        algorithm: Algorithm,
        step_limit: Option<u64>,
    ) -> Result<Settings> {
        let usual = Settings::new(algorithm);
        let settings = Settings {
            algorithm,
            walk_probability: self.walk_probability.unwrap_or(usual.walk_probability),
            tabu_tenure: self.tabu_tenure.map_or(usual.tabu_tenure, u64::from),
            temperature: self.temperature.unwrap_or(usual.temperature),
            cooling: self.cooling.unwrap_or(usual.cooling),
            population: self.population.unwrap_or(usual.population),
            mutation: self.mutation.unwrap_or(usual.mutation),
            restart_interval: self.restart_interval,
            step_limit,
        };
        limits::check(
            "assignments in a population",
            settings.population as u64,
            limits::POPULATION,
        )?;
        Err(Error::input(if settings.population == 0 {
            "a population has at least one assignment"
        } else if !(0.0..=1.0).contains(&settings.mutation) {
            "the probability of a mutation is a number from 0 to 1"
        } else if !(0.0..=1.0).contains(&settings.walk_probability) {
            "the probability of a random move is a number from 0 to 1"
        } else if !(0.0..=1.0).contains(&settings.cooling) {
            "the cooling is a number from 0 to 1"
        } else if !settings.temperature.is_finite() || settings.temperature <= 0.0 {
            "the temperature is a number above 0"
        } else {
            return Ok(settings);
        }))
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Settings {
    pub(crate) algorithm: Algorithm,
    /// How often a method that picks the best move makes a random one instead.
    pub(crate) walk_probability: f64,
    /// For how many steps a changed variable is left alone.
    pub(crate) tabu_tenure: u64,
    pub(crate) temperature: f64,
    /// What each step multiplies the temperature by.
    pub(crate) cooling: f64,
    pub(crate) population: usize,
    /// How often each variable of a child gets a random value.
    pub(crate) mutation: f64,
    /// Steps between restarts. `None` suits them to the problem's size, and 0 means never.
    pub(crate) restart_interval: Option<u64>,
    pub(crate) step_limit: Option<u64>,
}

impl Settings {
    pub(crate) fn new(algorithm: Algorithm) -> Self {
        let (walk_probability, tabu_tenure) = match algorithm {
            Algorithm::MinConflicts => (0.05, 0),
            Algorithm::Tabu => (0.0, 5),
            Algorithm::Weighting => (0.002, 2),
            _ => (0.0, 0),
        };
        Self {
            algorithm,
            walk_probability,
            tabu_tenure,
            temperature: if algorithm == Algorithm::Genetic { 0.5 } else { 1.0 },
            cooling: 0.999,
            population: if algorithm == Algorithm::Genetic { 10 } else { 4 },
            mutation: 0.05,
            restart_interval: None,
            step_limit: None,
        }
    }

    /// The number of steps that the next try gets.
    pub(super) fn patience(&self, variables: usize, restarts: u64) -> u64 {
        let size = variables as u64;
        match (self.restart_interval, self.algorithm) {
            (Some(0), _) | (None, Algorithm::RandomWalk) => u64::MAX,
            (Some(interval), _) => interval,
            (None, Algorithm::GreedyDescent | Algorithm::BeamSearch) => 10 + 3 * size,
            (None, Algorithm::SimulatedAnnealing) => 5000 + 500 * size,
            (None, Algorithm::Weighting) => (2000 + 200 * size).saturating_mul(restarts + 1),
            (None, _) => 100 + 50 * size,
        }
    }
}

impl Default for Settings {
    fn default() -> Self {
        Self::new(Algorithm::Weighting)
    }
}
