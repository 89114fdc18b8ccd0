//! Inequalities that every solution satisfies and the optimum of the relaxation does not. They are made at
//! the root, and go before the checker.

use rustc_hash::FxHashMap;

use super::Relaxation;
use super::aggregation::Aggregation;
use super::pool::{at_least_one, at_most_one};
use super::rounding::Equation;
use crate::base::{Random, Ticks};
use crate::cp::engine::{Engine, Source};
use crate::cp::inequality::{Inequality, Summand};
use crate::cp::literal::{Lit, View};
use crate::cp::store::{Meaning, Reason};
use crate::cp::tuning;

const EPSILON: f64 = 1e-4;

impl Relaxation {
    /// Adds a round of cuts to the pool, and says whether there were any. Rounds end once they gain little.
    pub(super) fn cut(&mut self, engine: &mut Engine) -> bool {
        let before = self.pool.rows.len();
        for (propagator, next) in engine.circuits.clone() {
            self.cut_subtours(propagator, &next, engine);
        }
        if self.pool.rows.len() == before && self.rounds.0 > 0 {
            let objective = self.simplex.objective();
            let is_stalled = objective - self.rounds.1
                < tuning::LEAST_GAIN * objective.abs().max(1e-3)
                || self.objective.is_none();
            self.rounds = (
                self.rounds.0.saturating_sub(if is_stalled { tuning::CUT_ROUNDS / 4 } else { 1 }),
                objective,
            );
            self.cut_cliques(engine);
            self.cut_by_rounding(engine);
        }
        self.pool.rows.len() > before
    }

    fn lit_value(&self, lit: Lit, engine: &Engine) -> f64 {
        if engine.store.is_open(lit) {
            self.value(Summand::Lit(lit)).unwrap_or(0.0)
        } else {
            f64::from(engine.store.is_true(lit))
        }
    }

    /// Whether it has only columns, and the optimum breaks it.
    fn is_worthwhile(&self, cut: &Inequality) -> bool {
        let activity: Option<f64> = cut
            .terms
            .iter()
            .map(|&(coefficient, summand)| Some(coefficient as f64 * self.value(summand)?))
            .sum();
        let length = cut.terms.iter().map(|term| (term.0 as f64).powi(2)).sum::<f64>().sqrt();
        activity.is_some_and(|activity| activity - cut.bound as f64 > 10.0 * EPSILON * length)
    }

    fn add_cut(
        &mut self,
        mut cut: Inequality,
        engine: &mut Engine,
        prove: impl FnOnce(&mut Engine) -> Source,
    ) {
        cut.drop_fixed(&engine.store);
        if self.is_worthwhile(&cut) {
            let source = prove(engine);
            self.pool.insert(cut, source, Lit::TRUE, &engine.store);
        }
    }

    /// Some arc leaves each set of nodes, unless a node inside it or one outside is skipped. The sets come from the
    /// phases of Stoer and Wagner's minimum cut.
    fn cut_subtours(&mut self, propagator: u32, next: &[View], engine: &mut Engine) {
        let count = next.len();
        let skips: Vec<(f64, Lit)> = (0..)
            .zip(next)
            .map(|(node, &next)| engine.store.equal(next, node))
            .map(|skip| (self.lit_value(skip, engine), skip))
            .collect();
        let surest = |nodes: &[usize]| {
            let own = nodes.iter().map(|&node| skips[node]);
            own.min_by(|one, other| one.0.total_cmp(&other.0)).unwrap_or((1.0, Lit::TRUE))
        };
        let mut weights = vec![FxHashMap::<usize, f64>::default(); count];
        for (from, to) in (0..count)
            .flat_map(|from| engine.store.values(next[from]).map(move |to| (from, to as usize)))
        {
            let value = self.lit_value(engine.store.equal(next[from], to as i64), engine);
            if value > EPSILON && from != to {
                *weights[from].entry(to).or_default() += value;
                *weights[to].entry(from).or_default() += value;
            }
        }
        self.simplex.ticks += (30 * count * count + count.pow(3) / 2) as Ticks;
        let (mut members, mut open): (Vec<Vec<usize>>, Vec<usize>) =
            ((0..count).map(|node| vec![node]).collect(), (0..count).collect());
        while open.len() > 1 {
            let mut ties = vec![0.0; count];
            for place in 0..open.len() {
                let tightest = (place..open.len())
                    .max_by(|&one, &other| f64::total_cmp(&ties[open[one]], &ties[open[other]]))
                    .unwrap_or(place);
                open.swap(place, tightest);
                weights[open[place]].iter().for_each(|(&other, weight)| ties[other] += weight);
            }
            let (Some(last), Some(&previous)) = (open.pop(), open.last()) else { break };
            let (inside, edges) =
                (std::mem::take(&mut members[last]), std::mem::take(&mut weights[last]));
            let outside: Vec<usize> = (0..count).filter(|node| !inside.contains(node)).collect();
            let ends = [surest(&inside), surest(&outside)];
            if edges.values().sum::<f64>() / 2.0 + ends[0].0 + ends[1].0 < 0.99 {
                let arcs = inside
                    .iter()
                    .flat_map(|&from| outside.iter().map(move |&to| (from, to as i64)));
                let arcs: Vec<Lit> = arcs
                    .map(|(from, to)| engine.store.equal(next[from], to))
                    .chain(ends.map(|end| end.1))
                    .filter(|&arc| !engine.store.is_false(arc))
                    .collect();
                self.add_cut(at_least_one(arcs.iter().copied()), engine, |engine| {
                    engine.prove_some(&arcs, propagator)
                });
            }
            members[previous].extend(inside);
            for (other, weight) in edges {
                weights[other].remove(&last);
                if other != previous {
                    *weights[other].entry(previous).or_default() += weight;
                    *weights[previous].entry(other).or_default() += weight;
                }
            }
        }
    }

    /// At most one of some literals that exclude each other pair by pair. Each clique grows greedily from a fractional literal.
    fn cut_cliques(&mut self, engine: &mut Engine) {
        let lits = self.pool.columns.iter().filter_map(|column| {
            if let Summand::Lit(lit) = column.summand { Some([lit, !lit]) } else { None }
        });
        let seeds: Vec<Lit> = lits
            .flatten()
            .filter(|&lit| (0.2..1.0 - EPSILON).contains(&self.lit_value(lit, engine)))
            .collect();
        let (mut rivals, mut allowance) =
            (FxHashMap::<Lit, FxHashMap<Lit, Reason>>::default(), tuning::CLIQUE_WORK);
        for seed in seeds {
            let (mut clique, mut candidates) = (Vec::new(), vec![(1.0, seed)]);
            while let Some((_, lit)) = candidates.pop().filter(|_| allowance > 0) {
                let own = rivals.entry(lit).or_insert_with(|| {
                    let store = &engine.store;
                    let values = if let (Meaning::Equal(side, _), true) =
                        (store.meaning(lit.var()), lit.is_positive())
                    {
                        Some(View::from(side))
                    } else {
                        None
                    };
                    let values = values
                        .into_iter()
                        .flat_map(|view| store.value_lits(view, store.min(view), store.max(view)))
                        .map(|(_, other)| (other, Reason::Value(lit)));
                    engine
                        .excluded_by(lit)
                        .chain(values)
                        .filter(|&(other, _)| {
                            other != lit
                                && store.is_open(other)
                                && self.value(Summand::Lit(other)).is_some()
                        })
                        .collect()
                });
                allowance = allowance.saturating_sub(own.len() + candidates.len());
                if clique.is_empty() {
                    candidates =
                        own.keys().map(|&other| (self.lit_value(other, engine), other)).collect();
                    candidates.sort_unstable_by(|one, other| {
                        one.0.total_cmp(&other.0).then(one.1.cmp(&other.1))
                    });
                }
                candidates.retain(|candidate| own.contains_key(&candidate.1));
                clique.push(lit);
            }
            if clique.len() > 2 {
                self.add_cut(at_most_one(&clique), engine, |engine| {
                    engine.prove_at_most_one(&clique, |one, other| rivals[&one][&other])
                });
            }
        }
        self.simplex.ticks += 30 * (tuning::CLIQUE_WORK - allowance) as Ticks;
    }

    /// Rounds each binding row, short sums of rows, and the rows of the tableau whose values are furthest from integers (Gomory).
    fn cut_by_rounding(&mut self, engine: &mut Engine) {
        let (mut found, store) = (Vec::new(), &engine.store);
        let longest = tuning::CUT_LENGTH + self.values.len() / 20;
        let nearer: fn(f64, f64, f64) -> bool = |value, low, high| high - value < value - low;
        let covering: fn(f64, f64, f64) -> bool =
            |value, low, high| value > low + EPSILON && high - low == 1.0 || value > high - EPSILON;
        let mut consider =
            |multipliers: &[(usize, i128)],
             is_near_top,
             scale: Option<i128>,
             pool: &super::Pool| {
                let equation = Equation::of(multipliers, pool, &self.values, store, is_near_top);
                let divisors = scale
                    .into_iter()
                    .chain(equation.divisors().take(if scale.is_some() { 0 } else { 8 }));
                let trials = divisors
                    .flat_map(|divisor| [divisor, divisor / 2, divisor / 4])
                    .filter(|&divisor| divisor > 1);
                let best = trials
                    .map(|divisor| (equation.efficacy(divisor), divisor))
                    .max_by(|one, other| one.0.total_cmp(&other.0));
                let ticks = 300 * equation.len()
                    + 40 * multipliers
                        .iter()
                        .map(|&(place, _)| pool.rows[place].terms.len())
                        .sum::<usize>();
                found.extend(
                    best.filter(|best| best.0 > 100.0 * EPSILON)
                        .map(|(efficacy, divisor)| (efficacy, divisor, equation)),
                );
                ticks as Ticks
            };
        for (row, &(place, _)) in self.active.iter().enumerate() {
            if self.simplex.is_binding(row)
                && self.pool.rows[place].terms.iter().any(|term| term.1.abs() > 1)
            {
                for (sign, is_near_top) in
                    [(1, nearer), (-1, nearer), (1, covering), (-1, covering)]
                {
                    self.simplex.ticks += consider(&[(place, sign)], is_near_top, None, &self.pool);
                }
            }
        }
        let (aggregation, stated) = (Aggregation::new(&self.pool, &self.values), self.pool.stated);
        let (first, mut ticks) = (Random::new(self.simplex.iterations).below(stated.max(1)), 0);
        for place in (first..stated).chain(0..first) {
            let length = self.pool.rows[place].terms.len();
            if ticks > tuning::AGGREGATION_WORK {
                break;
            } else if !(3..=longest).contains(&length) {
                continue;
            }
            ticks += 100 * length as Ticks;
            for mut sum in aggregation.sums_from(place) {
                for _ in [1, -1] {
                    ticks += consider(&sum, nearer, None, &self.pool);
                    sum.iter_mut().for_each(|part| part.1 *= -1);
                }
            }
        }
        self.simplex.ticks += ticks + 10 * self.pool.entries as Ticks;
        let distance =
            |&column: &usize| (self.values[column] - self.values[column].floor() - 0.5).abs();
        let mut fractional: Vec<usize> =
            (0..self.values.len()).filter(|column| distance(column) < 0.45).collect();
        fractional.sort_by(|one, other| distance(one).total_cmp(&distance(other)));
        for column in fractional.into_iter().take(tuning::TABLEAU_ROWS) {
            let Some(row) = self.simplex.tableau_row(column) else { continue };
            // Many small denominators divide it, so that the rounded multipliers are often exact.
            let scale: i128 = 720_720 << 10;
            let multiplier = |(&(place, _), entry): (&(usize, u32), &f64)| {
                (place, (entry * self.pool.rows[place].scale * scale as f64).round() as i128)
            };
            let multipliers: Vec<_> =
                self.active.iter().zip(row).map(multiplier).filter(|part| part.1 != 0).collect();
            if multipliers.iter().all(|part| part.1.abs() < 1 << 44) {
                self.simplex.ticks += 10 * self.active.len() as Ticks
                    + consider(&multipliers, nearer, Some(scale), &self.pool);
            }
        }
        found.sort_by(|one, other| other.0.total_cmp(&one.0));
        for (_, divisor, equation) in found.into_iter().take(tuning::CUTS_PER_ROUND) {
            if let Some((cut, split)) = equation.cut(divisor, &self.pool, &engine.store)
                && cut.terms.len() <= longest
                && cut.slack_and_range(&engine.store).1 < 1 << 40
            {
                self.add_cut(cut.clone(), engine, |engine| engine.prove_by_cases(&cut, &split));
            }
        }
    }
}
