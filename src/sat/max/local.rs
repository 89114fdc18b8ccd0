//! Local search: simulated annealing, in turn with focused Metropolis search.
//!
//! Both accept a flip that loses weight `d` with probability `exp(-d / temperature)`. Annealing
//! sweeps over all variables while it cools, which suits problems where much must break. The
//! focused walk flips only variables of broken clauses, which finds the last few repairs when
//! little must. Rounds grow longer, so good answers come early and better ones keep coming.

use super::Started;
use super::part::Part;
use super::wishes::Clauses;
use crate::base::{Random, Ticks, Turn, Worker};
use crate::problem::cnf::{Lit, Var};

struct Local<'a> {
    part: &'a Part,
    clauses: Clauses,
    state: State,
    random: Random,
    best: Vec<bool>,
    best_cost: u64,
    /// The flips since `best`, until they outnumber the variables.
    flips: Vec<Var>,
    round: u32,
    /// Flips considered in this round, and how many it lasts.
    tried: u64,
    length: u64,
    /// The weight that this round's temperatures are measured in.
    scale: f64,
}

struct State {
    values: Vec<bool>,
    cost: u64,
    /// What flipping each variable would add to the cost.
    losses: Vec<i64>,
    /// For each clause, the number of true literals and the exclusive or of their variables.
    supports: Vec<(u32, u32)>,
    broken: Vec<u32>,
    /// Where each broken clause is in `broken`.
    places: Vec<u32>,
}

pub(crate) fn start(part: &Part, seed: u64) -> Started<'_> {
    let clauses = part.wishes.clauses(&part.budget).ok()?;
    let values = part.best().values.clone();
    let mut state = State {
        losses: vec![0; values.len()],
        values,
        cost: 0,
        supports: Vec::new(),
        broken: Vec::new(),
        places: vec![0; clauses.weights.len()],
    };
    for (index, clause) in clauses.cnf.clauses().enumerate() {
        part.budget.check_at(index).ok()?;
        let holding = clause.iter().filter(|l| state.values[l.var().index()] == l.is_positive());
        let support = holding.fold((0, 0), |(n, xor), l| (n + 1, xor ^ l.var().index() as u32));
        state.supports.push(support);
        match support {
            (0, _) => state.mark_broken(&clauses, index),
            (1, var) => state.losses[var as usize] += clauses.weights[index] as i64,
            _ => {}
        }
    }
    Some(Box::new(Local {
        part,
        clauses,
        random: Random::new(seed),
        best: state.values.clone(),
        best_cost: state.cost,
        flips: Vec::new(),
        round: 0,
        tried: 0,
        // The first round is a greedy descent.
        length: 2 * state.values.len() as u64,
        scale: 0.0,
        state,
    }))
}

impl State {
    fn mark_broken(&mut self, clauses: &Clauses, index: usize) {
        let weight = clauses.weights[index];
        self.cost += weight;
        self.places[index] = self.broken.len() as u32;
        self.broken.push(index as u32);
        for lit in clauses.cnf.clause(index) {
            self.losses[lit.var().index()] -= weight as i64;
        }
    }

    fn mark_mended(&mut self, clauses: &Clauses, index: usize) {
        let (weight, place) = (clauses.weights[index], self.places[index]);
        self.cost -= weight;
        self.broken.swap_remove(place as usize);
        if let Some(&moved) = self.broken.get(place as usize) {
            self.places[moved as usize] = place;
        }
        for lit in clauses.cnf.clause(index) {
            self.losses[lit.var().index()] += weight as i64;
        }
    }

    /// Makes a false literal true. Gains come before losses, so that no wish is counted twice
    /// and no sum passes the total weight.
    fn flip(&mut self, clauses: &Clauses, lit: Lit) {
        let var = lit.var().index();
        // Its own loss just changes sign, and what the loops add to it is discarded.
        let loss = std::mem::take(&mut self.losses[var]);
        self.values[var] = lit.is_positive();
        for index in clauses.with(lit) {
            let (count, xor) = self.supports[index];
            self.supports[index] = (count + 1, xor ^ var as u32);
            match count {
                0 => self.mark_mended(clauses, index),
                1 => self.losses[xor as usize] -= clauses.weights[index] as i64,
                _ => {}
            }
        }
        for index in clauses.with(!lit) {
            let (count, xor) = self.supports[index];
            let support = (count - 1, xor ^ var as u32);
            self.supports[index] = support;
            match support {
                (0, _) => self.mark_broken(clauses, index),
                (1, other) => self.losses[other as usize] += clauses.weights[index] as i64,
                _ => {}
            }
        }
        self.losses[var] = -loss;
    }
}

impl Local<'_> {
    fn is_focused(&self) -> bool {
        self.round % 3 == 2
    }

    fn next_round(&mut self) {
        self.round += 1;
        self.tried = 0;
        self.length = self.length.saturating_add(self.length / 3 + 1);
        // Weights may differ by orders of magnitude, so each round samples a scale of its own.
        let weights = &self.clauses.weights;
        let samples = 1 + self.random.below(16);
        let sum: f64 = (0..samples).map(|_| weights[self.random.below(weights.len())] as f64).sum();
        self.scale = sum / samples as f64;
        if self.is_focused() {
            self.scale *= 0.2 + self.random.below(100) as f64 / 300.0;
        }
    }

    fn temperature(&self) -> f64 {
        if self.is_focused() {
            return self.scale;
        }
        let degree = self.part.wishes.size() as f64 / self.best.len() as f64;
        let left = 1.0 - self.tried as f64 / self.length as f64;
        self.scale * left * (0.1 + left * (0.15 + 0.12 * degree.sqrt()))
    }

    /// Flips a variable, and returns the steps taken.
    fn flip(&mut self, var: Var) -> usize {
        let lit = var.lit(!self.state.values[var.index()]);
        self.state.flip(&self.clauses, lit);
        if self.flips.len() <= self.best.len() {
            self.flips.push(var);
        }
        if self.state.cost < self.best_cost {
            self.best_cost = self.state.cost;
            if self.flips.len() > self.best.len() {
                self.best.copy_from_slice(&self.state.values);
            } else {
                self.flips.iter().for_each(|var| self.best[var.index()] ^= true);
            }
            self.flips.clear();
        }
        2 * (self.clauses.with(lit).len() + self.clauses.with(!lit).len())
    }
}

impl Worker for Local<'_> {
    fn turn(&mut self, _: Ticks) -> Turn {
        let variables = self.best.len();
        let (mut steps, enough) = (0, (50 * self.part.wishes.size()).min(100_000 + variables));
        while steps < enough && !self.state.broken.is_empty() {
            if self.tried >= self.length {
                self.next_round();
            }
            let temperature = self.temperature();
            for _ in 0..variables.min(64) {
                let var = if self.is_focused() && !self.state.broken.is_empty() {
                    let index = self.state.broken[self.random.below(self.state.broken.len())];
                    let clause = self.clauses.cnf.clause(index as usize);
                    clause[self.random.below(clause.len())].var()
                } else {
                    Var::from_index((self.tried % variables as u64) as usize)
                };
                self.tried += 1;
                steps += 2;
                let loss = self.state.losses[var.index()] as f64;
                let mut chance = || self.random.bits() as f64 / u64::MAX as f64;
                if loss <= 0.0
                    || loss < 16.0 * temperature && chance() < (-loss / temperature).exp()
                {
                    steps += self.flip(var);
                }
            }
        }
        self.part.offer(&self.best, self.best_cost, "local search");
        // After very long rounds the optimum is probably in hand, so it yields time to the provers.
        let charge = (self.length / (variables as u64).max(100).pow(2)).clamp(1, 8);
        if self.best_cost > 0 { Turn::Worked(charge * steps as u64) } else { Turn::Done }
    }
}
