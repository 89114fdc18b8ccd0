//! Beam search and the genetic algorithm, which keep several assignments at once. The search's own values
//! are those of the best.

use super::{Algorithm, Event, Search, tuning};
use crate::problem::model::VarId;

#[derive(Clone, Debug)]
pub(crate) struct Individual {
    pub(crate) values: Vec<i64>,
    pub(crate) conflicts: usize,
    pub(crate) origin: Origin,
}

/// Parents go by their places in the generation before.
#[derive(Clone, Debug)]
pub(crate) enum Origin {
    Random,
    Neighbour {
        parent: usize,
        var: VarId,
    },
    /// It has the first parent's values before the cut, and the second's from there on.
    Offspring {
        parents: [usize; 2],
        cut: VarId,
        mutated: Vec<VarId>,
    },
}

impl Search {
    fn load(&mut self, values: &[i64]) -> usize {
        values.iter().enumerate().for_each(|(var, &value)| self.set(var, value));
        self.scores.violated.len()
    }

    fn adopt(&mut self, mut generation: Vec<Individual>) {
        generation.sort_by_key(|it| it.conflicts);
        if let Some(best) = generation.first() {
            self.load(&best.values);
            self.population = generation;
        }
    }

    pub(super) fn populate(&mut self) {
        let size = self.settings.population;
        let individual = |_| {
            let values =
                (0..self.graph.variables).map(|var| self.domains.of(var).sample(&mut self.random));
            let values = Vec::from_iter(values);
            Individual { conflicts: self.load(&values), values, origin: Origin::Random }
        };
        let generation = (0..size).map(individual).collect();
        self.adopt(generation);
    }

    pub(super) fn next_generation(&mut self, observer: &mut impl FnMut(Event)) {
        let parents = self.population.clone();
        let generation = match self.settings.algorithm {
            Algorithm::BeamSearch => self.best_neighbours(&parents),
            _ => self.offspring(&parents),
        };
        self.adopt(generation);
        observer(Event::Generation { conflicts: self.conflicts() });
    }

    /// The best that differ from any parent in one variable, each once, with ties broken by chance.
    fn best_neighbours(&mut self, parents: &[Individual]) -> Vec<Individual> {
        let (count, mut moves) = (self.graph.variables, Vec::new());
        for (parent, Individual { values, .. }) in parents.iter().enumerate() {
            self.load(values);
            for place in 0..count.min(tuning::BREADTH) {
                let var = if count > tuning::BREADTH { self.random.below(count) } else { place };
                for value in
                    self.candidates(var, 0, tuning::BREADTH).filter(|&it| it != values[var])
                {
                    self.set(var, value);
                    moves.push((
                        self.scores.violated.len(),
                        self.random.bits(),
                        parent,
                        var,
                        value,
                    ));
                }
                self.set(var, values[var]);
            }
        }
        moves.sort_unstable();
        let mut seen = rustc_hash::FxHashSet::default();
        let neighbour = |(conflicts, _, parent, var, value): (usize, u64, usize, VarId, i64)| {
            let mut values = parents[parent].values.clone();
            values[var] = value;
            seen.insert(values.clone()).then_some(Individual {
                values,
                conflicts,
                origin: Origin::Neighbour { parent, var },
            })
        };
        moves.into_iter().filter_map(neighbour).take(self.settings.population).collect()
    }

    /// Each pair of parents gives two children, by one-point crossover and mutation.
    fn offspring(&mut self, parents: &[Individual]) -> Vec<Individual> {
        let (count, mut children) = (self.graph.variables, Vec::new());
        while children.len() < self.settings.population {
            let [one, other] = [self.select(parents), self.select(parents)];
            let cut = count.min(1 + self.random.below(count.max(2) - 1));
            for pair in [[one, other], [other, one]] {
                let mut values =
                    [&parents[pair[0]].values[..cut], &parents[pair[1]].values[cut..]].concat();
                let mutated =
                    Vec::from_iter((0..count).filter(|_| self.chance(self.settings.mutation)));
                for &var in &mutated {
                    values[var] = self.domains.of(var).sample_other(values[var], &mut self.random);
                }
                let origin = Origin::Offspring { parents: pair, cut, mutated };
                children.push(Individual { conflicts: self.load(&values), values, origin });
            }
        }
        children.truncate(self.settings.population);
        children
    }

    /// Each is chosen in proportion to e^(-conflicts / temperature). The first has the fewest.
    fn select(&mut self, parents: &[Individual]) -> usize {
        let weight = |it: &Individual| {
            (-((it.conflicts - parents[0].conflicts) as f64) / self.temperature).exp()
        };
        let weights = Vec::from_iter(parents.iter().map(weight));
        let mut left = self.random.fraction() * weights.iter().sum::<f64>();
        let is_chosen = |weight: &f64| {
            left -= weight;
            left < 0.0
        };
        weights.iter().position(is_chosen).unwrap_or(0)
    }
}
