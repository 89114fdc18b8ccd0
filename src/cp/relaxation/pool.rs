//! The engine's constraints as linear rows, from which the simplex takes those that it needs.
//!
//! Linear constraints, groups and the objective decide which variables are columns. Clauses join where
//! they add no new integer, and a conditional constraint joins if its condition is a column.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::cp::engine::{Engine, Source};
use crate::cp::inequality::{Inequality, Summand};
use crate::cp::literal::{Lit, Side, View};
use crate::cp::store::{Meaning, Store};
use crate::cp::tuning;

/// A positive summand, less the least value that it had at first.
#[derive(Clone, Copy)]
pub(super) struct Column {
    pub(super) summand: Summand,
    pub(super) base: i64,
    pub(super) range: i64,
}

/// One of a row's two inequalities.
#[derive(Clone, Copy)]
pub(super) struct Limit {
    pub(super) value: i64,
    pub(super) source: Source,
    /// The literal without which it says nothing.
    pub(super) condition: Lit,
}

#[derive(Clone)]
pub(super) struct Row {
    pub(super) terms: std::sync::Arc<[(u32, i64)]>,
    /// The least and the most that the sum may be.
    pub(super) limits: [Option<Limit>; 2],
    /// The inverse of its length.
    pub(super) scale: f64,
    pub(super) is_active: bool,
}

#[derive(Clone, Default)]
pub(super) struct Pool {
    pub(super) columns: Vec<Column>,
    pub(super) places: FxHashMap<Summand, u32>,
    pub(super) rows: Vec<Row>,
    /// How many of them restate constraints. The rest are cuts.
    pub(super) stated: usize,
    known: FxHashMap<std::sync::Arc<[(u32, i64)]>, usize>,
    pub(super) entries: usize,
}

/// Floating point holds any sum of a row exactly up to this.
const LARGEST: i128 = 1 << 50;

fn positive(summand: Summand) -> Summand {
    if summand.is_positive() { summand } else { summand.opposite().0 }
}

/// The inequality with a multiple of its condition, large enough to allow anything where that is false.
fn unconditional(mut inequality: Inequality, condition: Lit, store: &Store) -> Inequality {
    inequality.normalise();
    let (slack, range) = inequality.slack_and_range(store);
    let excess = (range - slack).max(0);
    inequality.terms.push((excess, Summand::Lit(condition)));
    Inequality { bound: inequality.bound + excess, ..inequality }
}

pub(super) fn at_least_one(lits: impl Iterator<Item = Lit>) -> Inequality {
    Inequality { terms: lits.map(|lit| (-1, Summand::Lit(lit))).collect(), bound: -1 }
}

pub(super) fn at_most_one(lits: &[Lit]) -> Inequality {
    Inequality { terms: lits.iter().map(|&lit| (1, Summand::Lit(lit))).collect(), bound: 1 }
}

impl Pool {
    /// At a sealed root. The `wanted` are columns whatever else is. `None` if it would be too large.
    pub(super) fn of(engine: &mut Engine, wanted: impl Iterator<Item = Summand>) -> Option<Self> {
        (engine.size() < tuning::RELAXED_SIZE).then_some(())?;
        let (mut pool, store) = (Self::default(), &engine.store);
        wanted.for_each(|summand| _ = pool.column(summand, store));
        let edges = (0..2 * store.integers() as u32).map(Side).flat_map(|from| {
            let once =
                engine.edges_from(from).iter().filter(move |edge| from.var() < edge.to.var());
            once.map(move |edge| (edge.inequality(from), edge.condition))
        });
        let (sure, conditional): (Vec<_>, Vec<_>) = engine
            .rows()
            .chain(edges)
            .filter(|row| !store.is_false(row.1))
            .partition(|row| store.is_true(row.1));
        let sure = sure
            .into_iter()
            .map(|row| row.0)
            .chain(engine.groups().map(at_most_one))
            .chain(engine.implied.iter().cloned());
        for inequality in sure.collect::<Vec<_>>() {
            pool.state(inequality, Lit::TRUE, engine);
        }
        for (inequality, condition) in conditional {
            if pool.places.contains_key(&positive(Summand::Lit(condition))) {
                pool.state(unconditional(inequality, condition, &engine.store), condition, engine);
            }
        }
        pool.add_clauses(engine);
        pool.add_encodings(engine);
        pool.stated = pool.rows.len();
        (pool.entries <= tuning::RELAXED_ENTRIES).then_some(pool)
    }

    fn add_clauses(&mut self, engine: &mut Engine) {
        let (store, clauses) = (&engine.store, &engine.clauses);
        let owner = |lit: Lit| {
            if let Meaning::Equal(side, _) = store.meaning(lit.var()) { Some(side) } else { None }
        };
        let listed: FxHashSet<Side> = self
            .columns
            .iter()
            .filter_map(
                |column| if let Summand::Lit(lit) = column.summand { owner(lit) } else { None },
            )
            .collect();
        let has_room = clauses.size() < tuning::RELAXED_CLAUSES;
        let fits = |&lit: &Lit| {
            store.is_false(lit)
                || store.is_open(lit)
                    && match owner(lit) {
                        Some(side) => listed.contains(&side),
                        None => has_room || self.places.contains_key(&positive(Summand::Lit(lit))),
                    }
        };
        let pairs = (0..2 * store.booleans() as u32).map(Lit).flat_map(|lit| {
            clauses
                .implied(lit)
                .filter(move |&other| !lit < other)
                .map(move |other| vec![!lit, other])
        });
        let long = clauses
            .long()
            .take_while(|clause| clauses.learned.first() != Some(clause))
            .map(|clause| clauses.literals(clause).collect());
        for clause in pairs.chain(long).filter(|clause| clause.iter().all(fits)).collect::<Vec<_>>()
        {
            self.state(at_least_one(clause.into_iter()), Lit::TRUE, engine);
        }
    }

    /// Ties the literals that are columns to their variables.
    fn add_encodings(&mut self, engine: &mut Engine) {
        let mut owners: Vec<(Side, Option<(i64, Lit)>)> = Vec::new();
        for column in &self.columns {
            let Summand::Lit(lit) = column.summand else { continue };
            match engine.store.meaning(lit.var()) {
                Meaning::Equal(side, _) => owners.push((side, None)),
                Meaning::AtLeast(side, value) => owners.push((side, Some((value, lit)))),
                _ => {}
            }
        }
        owners.sort_unstable();
        for owned in owners.chunk_by(|one, other| one.0 == other.0) {
            let (store, view, mut rows) = (&engine.store, View::from(owned[0].0), Vec::new());
            let ((low, high), thresholds) =
                (store.bounds(view), owned.iter().filter_map(|owner| owner.1));
            let is_column = self.places.contains_key(&Summand::Side(view.side));
            let link = |steps: Vec<(i64, Lit)>| {
                let mut sum = Inequality {
                    terms: steps
                        .into_iter()
                        .map(|(step, lit)| (step.into(), Summand::Lit(lit)))
                        .collect(),
                    bound: 0,
                };
                sum.add_view(-1, view - low);
                sum
            };
            if owned[0].1.is_none() {
                let values = || store.value_lits(view, low, high);
                let lits = |least: i64| {
                    values().filter(move |value| value.0 >= least).map(|value| value.1)
                };
                let mut equations = vec![at_most_one(&Vec::from_iter(lits(low)))];
                equations.extend(
                    is_column
                        .then(|| link(values().map(|(value, lit)| (value - low, lit)).collect())),
                );
                equations.extend(
                    thresholds.map(|(value, lit)| {
                        at_most_one(&Vec::from_iter(lits(value).chain([!lit])))
                    }),
                );
                rows.extend(
                    equations.into_iter().flat_map(|equation| [equation.reversed(), equation]),
                );
            } else {
                let thresholds: Vec<(i64, Lit)> = thresholds.collect();
                rows.extend(
                    thresholds
                        .windows(2)
                        .map(|pair| at_least_one([pair[0].1, !pair[1].1].into_iter())),
                );
                let floors: Vec<i64> = [low]
                    .into_iter()
                    .chain(thresholds.iter().map(|threshold| threshold.0))
                    .collect();
                let ceilings: Vec<i64> = thresholds
                    .iter()
                    .map(|threshold| store.weakest(view.side, threshold.0) - 1)
                    .chain([high])
                    .collect();
                let steps = |ends: &[i64]| {
                    link(
                        ends.windows(2)
                            .zip(&thresholds)
                            .map(|(ends, threshold)| (ends[1] - ends[0], threshold.1))
                            .collect(),
                    )
                };
                let mut below = steps(&ceilings).reversed();
                below.bound += i128::from(ceilings[0] - low);
                rows.extend([steps(&floors), below].into_iter().filter(|_| is_column));
            }
            rows.into_iter().for_each(|row| self.state(row, Lit::TRUE, engine));
        }
    }

    pub(super) fn column(&mut self, summand: Summand, store: &Store) -> u32 {
        let summand = positive(summand);
        *self.places.entry(summand).or_insert_with(|| {
            let (base, high) = summand.bounds(store);
            self.columns.push(Column { summand, base, range: high - base });
            self.columns.len() as u32 - 1
        })
    }

    /// Adds an inequality that restates a constraint, unless the bounds imply it or its numbers are too large.
    fn state(&mut self, mut inequality: Inequality, condition: Lit, engine: &mut Engine) {
        inequality.drop_fixed(&engine.store);
        inequality.normalise();
        let (slack, range) = inequality.slack_and_range(&engine.store);
        if (0..range).contains(&slack) && range < LARGEST && inequality.terms.len() > 1 {
            let source = engine.restate(&inequality);
            self.insert(inequality, source, condition, &engine.store);
        }
    }

    /// The terms by column, and the bound on their sum.
    pub(super) fn shifted(
        &mut self,
        mut inequality: Inequality,
        store: &Store,
    ) -> (Vec<(u32, i64)>, i64) {
        inequality.merge();
        let mut term = |(coefficient, summand): (i128, Summand)| {
            let column = self.column(summand, store);
            inequality.bound -= coefficient * i128::from(self.columns[column as usize].base);
            (column, coefficient as i64)
        };
        (inequality.terms.into_iter().map(&mut term).collect(), inequality.bound as i64)
    }

    /// The inequality that terms by column stand for.
    pub(super) fn inequality(
        &self,
        terms: impl Iterator<Item = (u32, i128)>,
        bound: i128,
    ) -> Inequality {
        let mut inequality = Inequality { terms: Vec::new(), bound };
        for (column, coefficient) in terms.filter(|term| term.1 != 0) {
            let Column { summand, base, .. } = self.columns[column as usize];
            inequality.terms.push((coefficient, summand));
            inequality.bound += coefficient * i128::from(base);
        }
        inequality
    }

    /// Two inequalities on one sum share a row. It says whether this one was news.
    pub(super) fn insert(
        &mut self,
        inequality: Inequality,
        source: Source,
        condition: Lit,
        store: &Store,
    ) -> bool {
        let (mut terms, bound) = self.shifted(inequality, store);
        let sign = terms.first().map_or(1, |term| term.1.signum());
        terms.iter_mut().for_each(|term| term.1 *= sign);
        let (terms, side): (std::sync::Arc<[_]>, _) = (terms.into(), usize::from(sign > 0));
        let place = self.known.get(&terms).copied();
        if place
            .and_then(|place| self.rows[place].limits[side])
            .is_some_and(|limit| sign * limit.value <= bound)
        {
            return false;
        }
        let place = place.filter(|&place| !self.rows[place].is_active).unwrap_or_else(|| {
            let scale =
                terms.iter().map(|term| (term.1 as f64).powi(2)).sum::<f64>().sqrt().recip();
            self.entries += terms.len();
            self.known.insert(terms.clone(), self.rows.len());
            self.rows.push(Row { terms, limits: [None; 2], scale, is_active: false });
            self.rows.len() - 1
        });
        self.rows[place].limits[side] = Some(Limit { value: sign * bound, source, condition });
        true
    }
}

impl Row {
    pub(super) fn is_equation(&self) -> bool {
        matches!(self.limits, [Some(low), Some(high)] if low.value == high.value)
    }

    #[inline]
    pub(super) fn activity(&self, values: &[f64]) -> f64 {
        self.terms
            .iter()
            .map(|&(column, coefficient)| coefficient as f64 * values[column as usize])
            .sum()
    }

    /// How far the sum lies from the nearer limit.
    pub(super) fn slack(&self, values: &[f64]) -> f64 {
        let activity = self.activity(values);
        let limits = self.limits.iter().flatten();
        limits.map(|limit| (activity - limit.value as f64).abs()).fold(f64::MAX, f64::min)
    }

    /// How far the values lie beyond it.
    #[inline]
    pub(super) fn violation(&self, values: &[f64]) -> f64 {
        let activity = self.activity(values);
        let [below, above] =
            self.limits.map(|limit| limit.map_or(0.0, |limit| activity - limit.value as f64));
        (-below).max(above) * self.scale
    }
}
