//! A linear relaxation, whose conclusions are exact.
//!
//! Floating point only suggests multipliers. They are rounded to integers, the rows are added up exactly, and
//! that one inequality is propagated, as in CP-SAT. So a bound on the cost, a value fixed by its reduced cost
//! and a proof that there is no solution are all explained and checked like any other inference.

mod aggregation;
mod cuts;
mod factors;
mod pool;
mod rounding;
mod simplex;

use self::pool::{Limit, Pool};
pub(crate) use self::simplex::{Simplex, Status};
use super::compile::Compiled;
use super::engine::{Engine, Source, weaken};
use super::inequality::{Inequality, Summand};
use super::literal::{Fact, Lit, Side};
use super::store::{Pruning, Store};
use super::tuning;
use crate::base::{Random, Ticks};

/// The cost's side is at least this sum of columns, less the bound.
#[derive(Clone)]
struct Objective {
    side: Side,
    terms: Vec<(u32, i64)>,
    /// With the source of that inequality; `None` if the one term is the cost itself.
    bound: (i128, Option<Source>),
    /// The cost that one unit of the simplex's objective stands for.
    unit: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Progress {
    /// It has nothing more to say of this node.
    Settled,
    Inferred,
    Paused,
}

#[derive(Clone)]
pub(super) struct Relaxation {
    pool: Pool,
    simplex: Simplex,
    /// For each row of the simplex, its place in the pool, and for how many solves it has not been binding.
    active: Vec<(usize, u32)>,
    objective: Option<Objective>,
    /// The last optimum, by column, and whether the bounds still allow it.
    values: Vec<f64>,
    is_optimal: bool,
    /// The cost's upper bound when conclusions were last drawn from it.
    ceiling: i64,
    /// For each column, the gain in cost for a unit down and up: the sum, and the number of times seen.
    gains: Vec<[(f64, f64); 2]>,
    /// The last split: its column, whether it went up, how far, and the objective before.
    split: Option<(usize, bool, f64, f64)>,
    /// Rounds of cuts that are left, and the objective at the last.
    rounds: (u32, f64),
    /// The time that pricing the pool has taken.
    pricing: Ticks,
    sums: Vec<i128>,
    /// The conditions of the rows in the last proof that there is no solution, each with its multiplier.
    pub(super) witnesses: Vec<(Lit, f64)>,
}

impl Relaxation {
    /// At a sealed root; `None` if there would be nothing in it, or too much.
    pub(super) fn new(engine: &mut Engine, problem: &Compiled) -> Option<Self> {
        let cost =
            problem.cost.map(|view| view.side).filter(|&side| !engine.store.is_fixed(side.into()));
        let sum = problem
            .objective
            .filter(|_| cost.is_some())
            .map(|place| (engine.implied[place].clone(), Source::Implied(place as u32)));
        let mut pool = Pool::of(
            engine,
            cost.map(Summand::Side)
                .into_iter()
                .chain(problem.switches.iter().map(|&lit| Summand::Lit(lit))),
        )?;
        let objective = cost.map(|side| {
            let (mut inequality, source) =
                sum.map_or((Inequality::default(), None), |(sum, source)| (sum, Some(source)));
            inequality.terms.push((1, Summand::Side(side)));
            let (terms, bound) = pool.shifted(inequality, &engine.store);
            let unit = terms.iter().map(|term| term.1.abs()).max().unwrap_or(1) as f64;
            Objective { side, terms, bound: (bound.into(), source), unit }
        });
        // Ties among the costs would make the simplex stall.
        let (count, random) = (pool.columns.len(), &mut Random::new(0));
        let jitter = objective
            .as_ref()
            .map_or(1.0, |objective| (0.02 / (objective.unit * count as f64)).clamp(1e-8, 1e-5));
        let mut costs: Vec<f64> = pool
            .columns
            .iter()
            .map(|column| {
                jitter * (1.0 + random.below(1000) as f64 / 1000.0) / column.range.max(1) as f64
            })
            .collect();
        for (objective, &(column, weight)) in objective
            .iter()
            .flat_map(|objective| objective.terms.iter().map(move |term| (objective, term)))
        {
            costs[column as usize] += weight as f64 / objective.unit;
        }
        engine.charge(200 * pool.entries as Ticks);
        let simplex = Simplex::new(costs, pool.columns.iter().map(|column| column.range as f64));
        let (values, gains, sums, rounds) = (
            vec![0.0; count],
            vec![[(0.0, 0.0); 2]; count],
            vec![0; count],
            (tuning::CUT_ROUNDS, f64::MIN),
        );
        let relaxation = Self {
            pool,
            simplex,
            active: Vec::new(),
            objective,
            values,
            is_optimal: false,
            ceiling: i64::MAX,
            gains,
            split: None,
            rounds,
            pricing: 0,
            sums,
            witnesses: Vec::new(),
        };
        (!relaxation.pool.rows.is_empty()).then_some(relaxation)
    }

    pub(super) fn iterations(&self) -> u64 {
        self.simplex.iterations
    }

    /// Gives the simplex the store's bounds, and notes whether they still allow the last optimum.
    fn copy_bounds(&mut self, store: &Store) {
        let cost = self.objective.as_ref().map(|objective| objective.side.var());
        for (place, column) in self.pool.columns.iter().enumerate() {
            let (mut low, mut high) = column.summand.bounds(store);
            // The bound that the relaxation itself gave would hide its slopes.
            if matches!(column.summand, Summand::Side(side) if Some(side.var()) == cost) {
                (low, high) = (column.base, column.base + column.range);
            }
            let (low, high) = ((low - column.base) as f64, (high - column.base) as f64);
            self.is_optimal &= !self.simplex.set_bounds(place, low, high)
                && (low - 1e-6..=high + 1e-6).contains(&self.values[place]);
        }
        self.simplex.ticks += 4 * self.pool.columns.len() as Ticks;
    }

    /// The objective of the simplex at which the cost passes this bound of its side.
    fn level_of(&self, cost: i64) -> f64 {
        self.objective.as_ref().map_or(f64::MAX, |objective| {
            (i128::from(cost) + objective.bound.0) as f64 / objective.unit
        })
    }

    /// At a fixpoint, solves until the engine's clock passes `limit`, and infers what follows.
    pub(super) fn propagate(
        &mut self,
        engine: &mut Engine,
        limit: Ticks,
    ) -> Result<Progress, super::store::Conflict> {
        let (start, events) = (self.simplex.ticks, engine.store.trail.len());
        self.copy_bounds(&engine.store);
        let ceiling =
            self.objective.as_ref().map_or(0, |objective| engine.store.max(objective.side.into()));
        let limit = start.saturating_add(limit.saturating_sub(engine.ticks()));
        let status = if self.is_optimal {
            Status::Optimal
        } else {
            self.optimise(engine, limit, self.level_of(ceiling.saturating_add(1)))
        };
        let is_news = !std::mem::replace(&mut self.is_optimal, status == Status::Optimal)
            || ceiling != self.ceiling;
        let pruning = match status {
            Status::Infeasible => {
                let ray = self.simplex.ray().to_vec();
                self.conclude(&ray, false, engine)
            }
            _ if is_news
                && self.objective.is_some()
                && (status != Status::Paused || engine.store.level() == 0) =>
            {
                self.ceiling = ceiling;
                self.conclude(&Vec::from_iter(self.simplex.duals()), true, engine)
            }
            _ => Ok(()),
        };
        if let Some((column, is_up, distance, before)) =
            self.split.take_if(|_| status != Status::Paused)
        {
            let after = if status == Status::Infeasible {
                self.level_of(ceiling).min(before + 1.0)
            } else {
                self.simplex.objective()
            };
            let gain = &mut self.gains[column][usize::from(is_up)];
            *gain = (gain.0 + (after - before).max(0.0) / distance, gain.1 + 1.0);
        }
        engine.charge(self.simplex.ticks - start);
        pruning.map(|()| match status {
            _ if engine.store.trail.len() > events => Progress::Inferred,
            Status::Paused => Progress::Paused,
            _ => Progress::Settled,
        })
    }

    /// Solves, and takes in the rows that the optimum breaks, until it breaks none.
    fn optimise(&mut self, engine: &mut Engine, limit: Ticks, cutoff: f64) -> Status {
        let is_root = engine.store.level() == engine.store.root;
        loop {
            let status = self.simplex.solve(limit, cutoff);
            if status != Status::Optimal {
                return status;
            }
            self.values
                .iter_mut()
                .enumerate()
                .for_each(|(column, value)| *value = self.simplex.value(column));
            self.active.iter_mut().enumerate().for_each(|(row, (_, age))| {
                *age = if self.simplex.is_binding(row) { 0 } else { *age + 1 }
            });
            self.simplex.ticks += 2 * (self.values.len() + self.active.len()) as Ticks;
            let may_price = is_root || self.pricing < self.simplex.ticks / 4;
            if !(may_price && self.activate()
                || engine.store.level() == 0 && self.cut(engine) && self.activate())
            {
                return status;
            } else if self.simplex.ticks > limit {
                return Status::Paused;
            }
        }
    }

    /// Moves the most violated rows from the pool to the simplex, and idle ones back. It says whether any was violated.
    fn activate(&mut self) -> bool {
        let waiting = self.pool.rows.iter().enumerate().filter(|(_, row)| !row.is_active);
        let mut violated: Vec<(f64, usize)> = waiting
            .map(|(place, row)| (row.violation(&self.values), place))
            .filter(|row| row.0 > 1e-4)
            .collect();
        let ticks = (2 * self.pool.entries + 6 * self.pool.rows.len()) as Ticks;
        (self.pricing, self.simplex.ticks) = (self.pricing + ticks, self.simplex.ticks + ticks);
        if violated.is_empty() {
            return false;
        }
        let is_kept: Vec<bool> = self
            .active
            .iter()
            .map(|&(place, age)| age < tuning::IDLE_SOLVES || self.pool.rows[place].is_equation())
            .collect();
        self.simplex.retain_rows(&is_kept);
        let mut kept = is_kept.into_iter();
        self.active.retain(|&(place, _)| {
            self.pool.rows[place].is_active = kept.next() == Some(true);
            self.pool.rows[place].is_active
        });
        violated.sort_unstable_by(|one, other| other.0.total_cmp(&one.0));
        violated.truncate(tuning::NEW_ROWS.max(self.active.len() / 2));
        for (_, place) in violated {
            let row = &mut self.pool.rows[place];
            let ends = |sign: i64| {
                row.terms
                    .iter()
                    .map(|&(column, coefficient)| {
                        ((sign * coefficient).max(0) * self.pool.columns[column as usize].range)
                            as f64
                    })
                    .sum::<f64>()
                    + 1.0
            };
            let [low, high] = [(0, -1), (1, 1)].map(|(side, sign)| {
                row.scale
                    * row.limits[side]
                        .map_or_else(|| sign as f64 * ends(sign), |limit| limit.value as f64)
            });
            self.simplex.add_row(
                row.terms
                    .iter()
                    .map(|&(column, coefficient)| (column, coefficient as f64 * row.scale))
                    .collect(),
                low,
                high,
            );
            row.is_active = true;
            self.active.push((place, 0));
        }
        true
    }

    /// Adds up the rows with these duals, rounded, and the objective if it is wanted; and propagates that inequality.
    fn conclude(&mut self, duals: &[f64], has_objective: bool, engine: &mut Engine) -> Pruning {
        let objective = self.objective.as_ref().filter(|_| has_objective);
        let (unit, columns) =
            (objective.map_or(1.0, |objective| objective.unit), &self.pool.columns);
        let used = self.active.iter().zip(duals).filter(|(_, dual)| dual.abs() > 1e-11).filter_map(
            |(&(place, _), &dual)| {
                let row = &self.pool.rows[place];
                Some((row, row.limits[usize::from(dual < 0.0)]?, -dual * row.scale * unit))
            },
        );
        let used: Vec<(&pool::Row, Limit, f64)> = used.collect();
        let size = |terms: &[(u32, i64)]| {
            terms
                .iter()
                .map(|&(column, coefficient)| {
                    coefficient.abs() as f64 * columns[column as usize].range as f64
                })
                .sum::<f64>()
        };
        let own = objective.map_or(0.0, |objective| {
            2.0 * size(&objective.terms)
                + (objective.bound.0.abs() as f64
                    + engine.store.max(objective.side.into()).abs() as f64)
                    .min(engine.store.size(objective.side.into()) as f64)
        });
        let magnitude = used
            .iter()
            .map(|(row, _, multiplier)| multiplier.abs() * size(&row.terms))
            .sum::<f64>()
            + own;
        let scale = (2f64.powi(59) / magnitude.max(1e-9)).min(2f64.powi(40)).floor();
        if scale < 1.0 {
            return Ok(());
        }
        let (mut parts, mut bound, mut cost) = (Vec::new(), 0, None);
        self.witnesses.clear();
        for (row, limit, exact) in used {
            let multiplier = (exact * scale).round() as i128;
            row.terms.iter().for_each(|&(column, coefficient)| {
                self.sums[column as usize] += multiplier * i128::from(coefficient)
            });
            bound += multiplier * i128::from(limit.value);
            parts.push((multiplier.abs(), limit.source));
            self.witnesses
                .extend((limit.condition != Lit::TRUE).then_some((limit.condition, exact.abs())));
            self.simplex.ticks += 6 * row.terms.len() as Ticks;
        }
        if let Some(Objective { side, terms, bound: (own, Some(source)), .. }) = objective {
            let multiplier = scale as i128;
            terms.iter().for_each(|&(column, weight)| {
                self.sums[column as usize] += multiplier * i128::from(weight)
            });
            (bound, cost) = (bound + multiplier * own, Some((multiplier, Summand::Side(-*side))));
            parts.push((multiplier, *source));
        }
        let mut sum =
            self.pool.inequality((0..).zip(self.sums.iter_mut().map(std::mem::take)), bound);
        sum.terms.extend(cost);
        sum.normalise();
        self.simplex.ticks += (3 * self.sums.len() + 30 * sum.terms.len()) as Ticks;
        enforce(
            &sum,
            parts,
            self.objective.as_ref().map(|objective| Summand::Side(-objective.side)),
            engine,
        )
    }

    /// A split of a column whose value is no integer, by the gains that splitting it has brought. The first fact goes to the nearer side.
    pub(super) fn split(
        &mut self,
        store: &Store,
        is_diving: bool,
        weight: impl Fn(Summand) -> f64,
    ) -> Option<Fact> {
        self.is_optimal.then_some(())?;
        let mean = |gain: (f64, f64)| (gain.0 + 1e-6) / (gain.1 + 1e-3);
        let usual = mean(self.gains.iter().flatten().fold((0.0, 0.0), |sum, gain| {
            (sum.0 + if gain.1 > 0.0 { gain.0 / gain.1 } else { 0.0 }, sum.1 + gain.1.min(1.0))
        }));
        let score = |place: usize| {
            let (fraction, summand) =
                (self.values[place] - self.values[place].floor(), self.pool.columns[place].summand);
            let (low, high) = summand.bounds(store);
            let value = self.values[place] + self.pool.columns[place].base as f64;
            (fraction.min(1.0 - fraction) > 1e-4 && (low as f64) < value && value < high as f64)
                .then_some(())?;
            let [down, up] = self.gains[place]
                .map(|gain| if gain.1 > 0.0 { mean(gain) } else { usual } / usual + 0.01);
            let preference = if matches!(summand, Summand::Lit(_)) { 1.0 } else { 0.01 };
            Some((
                preference
                    * if is_diving {
                        fraction
                    } else {
                        down * fraction * up * (1.0 - fraction) * weight(summand)
                    },
                place,
            ))
        };
        let (_, place) = (0..self.values.len())
            .filter_map(score)
            .max_by(|one, other| one.0.total_cmp(&other.0))?;
        let (column, floor) = (self.pool.columns[place], self.values[place].floor());
        let fraction = self.values[place] - floor;
        let is_up = fraction > 0.5 || is_diving;
        self.split = Some((
            place,
            is_up,
            if is_up { 1.0 - fraction } else { fraction },
            self.simplex.objective(),
        ));
        let below = column.summand.at_most(column.base + floor as i64);
        Some(if is_up { !below } else { below })
            .filter(|&fact| !store.holds(fact) && !store.holds(!fact))
    }

    /// A summand's value at the last optimum, if it is a column.
    pub(super) fn value(&self, summand: Summand) -> Option<f64> {
        if !summand.is_positive() {
            let (opposite, constant) = summand.opposite();
            return Some(-self.value(opposite)? - constant as f64);
        }
        let place = *self.pool.places.get(&summand)? as usize;
        Some(self.values[place] + self.pool.columns[place].base as f64)
    }
}

/// Propagates a normalised inequality that is the sum of these parts.
fn enforce(
    sum: &Inequality,
    parts: Vec<(i128, Source)>,
    cost: Option<Summand>,
    engine: &mut Engine,
) -> Pruning {
    let (store, (slack, range)) = (&engine.store, sum.slack_and_range(&engine.store));
    if range >= 1 << 62 {
        return Ok(());
    }
    let cause = |&(coefficient, summand): &(i128, Summand)| {
        let low = summand.bounds(store).0;
        let root = match summand {
            Summand::Side(side) => store.root_min(side.into()),
            Summand::Lit(lit) => {
                i64::from(low == 1 && store.position(lit.into()) < store.horizon())
            }
        };
        (low > root && coefficient.saturating_mul((low - root).into()) < 1 << 62)
            .then(|| (coefficient as i64, low - root, summand.at_least(low)))
            .or((low > root).then(|| (1 << 62, 1, summand.at_least(low))))
    };
    let premises = |except: Option<Summand>, spare: i128| {
        let (mut causes, mut facts) = (
            sum.terms.iter().filter(|term| Some(term.1) != except).filter_map(cause).collect(),
            Vec::new(),
        );
        weaken(&mut causes, spare.min(1 << 61) as i64, store, &mut facts);
        facts
    };
    let (mut bounds, mut inferences) = (Vec::new(), Vec::new());
    for &(coefficient, summand) in sum.terms.iter().filter(|_| slack >= 0) {
        let (low, high) = summand.bounds(store);
        if coefficient * i128::from(high - low) > slack {
            let fact = summand.at_most(low + (slack / coefficient) as i64);
            match Some(summand) == cost {
                true => inferences
                    .push((vec![fact], premises(cost, coefficient - 1 - slack % coefficient))),
                false => bounds.push(fact),
            }
        }
    }
    if slack < 0 {
        inferences.push((vec![Lit::FALSE.into()], premises(None, -slack - 1)));
    } else if !bounds.is_empty() {
        inferences.push((bounds, premises(None, 0)));
    }
    let parts = parts.into();
    inferences
        .into_iter()
        .try_for_each(|(facts, premises)| engine.infer_by_sum(&facts, &parts, premises))
}
