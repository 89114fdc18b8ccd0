//! Chooses what to decide next.

use std::sync::Arc;

use super::Solver;
use crate::base::Random;
use crate::cp::compile::Compiled;
use crate::cp::engine::{Booking, Propagation};
use crate::cp::inequality::Summand;
use crate::cp::literal::{Fact, Lit, Side, View};
use crate::cp::store::{Meaning, Store};
use crate::cp::tuning;
use crate::cp::variable::Variable;
use crate::problem::model::{Phase, VarId};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum VarOrder {
    /// The fewest values for each failure that it has been part of (dom/wdeg).
    #[default]
    FailureWeighted,
    Input,
    /// Minimum remaining values.
    SmallestDomain,
    /// The most constraints.
    Degree,
    Random,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum ValueOrder {
    /// The value of the best solution, or the end that the objective likes; wide domains are halved.
    #[default]
    Auto,
    Ascending,
    Descending,
    /// Splits the domain in half, the lower half first.
    Halves,
    /// The value that leaves the most to the other variables.
    LeastConstraining,
    Random,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Strategy {
    pub(crate) var_order: VarOrder,
    pub(crate) value_order: ValueOrder,
    pub(crate) seed: u64,
}

/// What goes first. After that come the problem's variables, in the strategy's order.
#[derive(Clone, Debug, Default)]
pub(crate) enum Branching {
    #[default]
    Variables,
    /// The literal that has lately been in the most conflicts.
    Activity,
    Plan(Arc<[Phase]>),
    /// A variable whose value in the relaxation is no integer, by what splitting it has gained.
    Fractional,
    /// The one that is nearest to the next integer, upwards.
    Diving,
}

/// The values of all variables in a good solution.
pub(super) struct Guide {
    integers: Vec<i64>,
    booleans: Vec<bool>,
}

impl Guide {
    pub(super) fn of(store: &Store, booleans: usize, phases: &[bool]) -> Self {
        let boolean = |var: usize| {
            if store.is_open(Lit::positive(var)) {
                phases[var]
            } else {
                store.is_true(Lit::positive(var))
            }
        };
        let integers =
            (0..store.integers()).map(|var| store.min(Side::positive(var).into())).collect();
        Self { integers, booleans: (0..booleans).map(boolean).collect() }
    }

    fn integer(&self, view: View) -> Option<i64> {
        Some(view.side.sign() * self.integers.get(view.side.var())? + view.offset)
    }

    fn boolean(&self, lit: Lit, store: &Store) -> Option<bool> {
        let is_true = match store.meaning(lit.var()) {
            Meaning::Nothing => *self.booleans.get(lit.var())?,
            Meaning::Equal(side, value) => self.integer(side.into())? == value,
            Meaning::AtLeast(side, value) => self.integer(side.into())? >= value,
        };
        Some(is_true == lit.is_positive())
    }
}

/// How many variables are known to be fixed, from the start of each list that is searched for an open one.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Progress {
    fixed: u32,
    later: u32,
    booked: u32,
    indexed: u32,
    pub(super) phase: u32,
    pub(super) place: u32,
    /// The variable whose values the plan is trying one after another.
    pub(super) current: Option<u32>,
}

#[derive(Clone)]
pub(super) struct Brancher {
    pub(super) branching: Branching,
    pub(super) strategy: Strategy,
    /// The variables to choose among, and those that are split only when all of these are fixed.
    order: Vec<u32>,
    later: Arc<[u32]>,
    /// The tasks of large resources, which go before those. They are listed when first needed.
    bookings: Option<Arc<[Booking]>>,
    /// Whether the search is of all the variables.
    is_whole: bool,
    pub(super) progress: Progress,
    saved: Vec<Progress>,
    /// The last value of each Boolean variable.
    pub(super) phases: Vec<bool>,
    pub(super) guide: Option<Arc<Guide>>,
    pub(super) is_guided: bool,
    /// Whether values are random where there is no guide, so that a restart goes elsewhere.
    pub(super) is_exploring: bool,
    /// Whether the last variable that was chosen was the only open one.
    pub(super) was_last: Option<Variable>,
    pub(super) random: Random,
}

impl Brancher {
    pub(super) fn new(problem: &Compiled) -> Self {
        let (later, order) =
            (0..problem.own as u32).partition::<Vec<_>, _>(|&var| problem.is_derived[var as usize]);
        Self {
            branching: Branching::default(),
            strategy: Strategy::default(),
            order,
            later: later.into(),
            bookings: None,
            is_whole: true,
            progress: Progress::default(),
            saved: Vec::new(),
            phases: Vec::new(),
            guide: None,
            is_guided: true,
            is_exploring: false,
            was_last: None,
            random: Random::new(0),
        }
    }

    #[inline]
    pub(super) fn open_level(&mut self) {
        self.saved.push(self.progress);
    }

    #[inline]
    pub(super) fn undo(&mut self, level: usize) {
        self.progress = self.saved[level];
        self.saved.truncate(level);
    }

    /// A list has changed, so nothing is known of it.
    fn start_over(&mut self) {
        self.progress = Progress::default();
        self.saved.fill(self.progress);
    }
}

impl Solver {
    pub(crate) fn set_strategy(&mut self, strategy: Strategy) {
        if strategy.var_order == VarOrder::Input
            && self.brancher.strategy.var_order != VarOrder::Input
        {
            self.brancher.order.sort_unstable();
            self.brancher.start_over();
        }
        (self.brancher.strategy, self.brancher.random) = (strategy, Random::new(strategy.seed));
    }

    pub(crate) fn set_branching(&mut self, branching: Branching) {
        self.brancher.branching = branching;
        self.brancher.start_over();
    }

    /// Whether to lean towards the last solution; and where not, whether to pick values at random.
    pub(crate) fn set_leaning(&mut self, is_guided: bool, is_exploring: bool) {
        (self.brancher.is_guided, self.brancher.is_exploring) = (is_guided, is_exploring);
    }

    /// From now on the search is over once these variables are fixed, and then those.
    pub(crate) fn branch_on(&mut self, first: &[VarId], later: &[VarId]) {
        self.brancher.is_whole = false;
        self.brancher.order = first.iter().map(|&var| var as u32).collect();
        self.brancher.later = later.iter().map(|&var| var as u32).collect();
        self.brancher.start_over();
    }

    /// The variables that it chooses among.
    pub(crate) fn branched(&self) -> Vec<VarId> {
        self.brancher.order.iter().map(|&var| var as VarId).collect()
    }

    /// The binary logarithm of the number of ways to assign them.
    pub(crate) fn space(&self) -> f64 {
        let size = |&var: &u32| self.variable(var as VarId).size(self.store()) as f64;
        self.brancher.order.iter().map(size).map(f64::log2).sum()
    }

    /// `None` once all the problem's variables are fixed.
    #[inline]
    pub(super) fn branch(&mut self) -> Option<Fact> {
        self.brancher.was_last = None;
        let first = match self.brancher.branching {
            Branching::Variables => None,
            Branching::Activity => self.most_active(),
            Branching::Plan(_) => self.planned(),
            Branching::Fractional | Branching::Diving => self.fractional(),
        };
        first
            .or_else(|| self.next_of_many())
            .or_else(|| self.next_variable().map(|var| self.split(var)))
    }

    /// Unless an order has been asked for, chooses the next index into a very long array, or else places the
    /// next task of a large resource.
    #[inline]
    fn next_of_many(&mut self) -> Option<Fact> {
        let Self { brancher, engine, problem, .. } = self;
        let Strategy { var_order, value_order, .. } = brancher.strategy;
        (brancher.is_whole && (var_order, value_order) == Default::default()).then_some(())?;
        let guided = |view| brancher.guide.as_ref().filter(|_| brancher.is_guided)?.integer(view);
        for &index in &problem.long_indices[brancher.progress.indexed as usize..] {
            let store = &engine.store;
            if !store.is_fixed(index) {
                let value = guided(index).filter(|&value| store.contains(index, value));
                return Some(
                    Variable::Integer(index).towards(value.unwrap_or(store.min(index)), store),
                );
            }
            brancher.progress.indexed += 1;
        }
        let bookings = brancher.bookings.get_or_insert_with(|| engine.bookings().into());
        let rest = &bookings[brancher.progress.booked as usize..];
        for own in rest.chunk_by(|one, other| one.task.start.side == other.task.start.side) {
            let start = View::from(own[0].task.start.side);
            if !engine.store.is_fixed(start) {
                let fact = engine.place(own, guided(start));
                // One that fits nowhere fails at once, which teaches more than failing later.
                return fact.or(Some(start.at_most(engine.store.min(start))));
            }
            brancher.progress.booked += own.len() as u32;
        }
        None
    }

    fn fractional(&mut self) -> Option<Fact> {
        let (activity, is_diving) =
            (&self.activity, matches!(self.brancher.branching, Branching::Diving));
        let weight = |summand| {
            1.0 + match summand {
                Summand::Lit(lit) => activity.of(lit.var()),
                Summand::Side(side) => activity.integers[side.var()],
            } / activity.increment
        };
        let split = self.relaxation.as_mut()?.split(&self.engine.store, is_diving, weight);
        split.or_else(|| self.next_relaxed())
    }

    /// Once the relaxation's optimum is whole, moves the next variable towards it.
    fn next_relaxed(&mut self) -> Option<Fact> {
        let var = self.next_variable()?;
        self.relaxation.as_ref()?;
        match self.relaxed_value(var) {
            Some(value) => Some(self.variable(var).towards(value, self.store())),
            None => Some(self.split(var)),
        }
    }

    /// The problem's own variables as near to the relaxation's last optimum as they can be. It may be no solution.
    pub(crate) fn rounded(&self) -> Option<Vec<i64>> {
        self.relaxation.as_ref()?;
        let value =
            |var| self.relaxed_value(var).unwrap_or(self.variable(var).bounds(self.store()).0);
        Some((0..self.problem.own).map(value).collect())
    }

    fn relaxed_value(&self, var: VarId) -> Option<i64> {
        let (variable, store, relaxation) =
            (self.variable(var), self.store(), self.relaxation.as_ref()?);
        let is_true = |lit| relaxation.value(Summand::Lit(lit)).map(|value| value > 0.5);
        let value = match variable {
            Variable::Binary(lit, values) => {
                is_true(lit).map(|is_true| values[usize::from(is_true)])
            }
            Variable::Integer(view) => relaxation
                .value(Summand::Side(view.side))
                .map(|value| value.round() as i64 + view.offset)
                .or_else(|| {
                    store
                        .has_values(view)
                        .then(|| {
                            store
                                .values(view)
                                .find(|&value| is_true(store.equal(view, value)) == Some(true))
                        })
                        .flatten()
                }),
        };
        value.filter(|&value| variable.contains(value, store))
    }

    fn most_active(&mut self) -> Option<Fact> {
        let store = &self.engine.store;
        let mut ticks = 0;
        while self.activity.top().is_some_and(|var| !store.is_open(Lit::positive(var))) {
            self.activity.pop();
            ticks += 40;
        }
        let choice = self.activity.top().map(Lit::positive).map(|lit| {
            let guide = self.brancher.guide.as_ref().filter(|_| self.brancher.is_guided);
            store.fact(
                lit.is(guide
                    .and_then(|guide| guide.boolean(lit, store))
                    .unwrap_or(self.brancher.phases[lit.var()])),
            )
        });
        self.engine.charge(ticks);
        choice
    }

    /// Values for each failure: the lower, the sooner the variable should be split.
    #[inline]
    pub(super) fn urgency(&self, var: VarId) -> f64 {
        let variable = self.variable(var);
        let failures = match variable {
            Variable::Integer(view) => self.activity.integers[view.side.var()],
            Variable::Binary(lit, _) => self.activity.of(lit.var()),
        };
        variable.size(self.store()) as f64
            / (failures + f64::from(self.problem.degrees[var]) + 0.01)
    }

    #[inline]
    fn next_variable(&mut self) -> Option<VarId> {
        let (count, var_order) = (self.brancher.order.len(), self.brancher.strategy.var_order);
        // On a huge problem only the next few are compared, so that a descent takes linear time.
        let most = if var_order == VarOrder::Input {
            2
        } else {
            (tuning::COMPARISONS / count.max(1)).max(16)
        };
        let (mut best, mut open, first) =
            ((f64::INFINITY, usize::MAX), 0, self.brancher.progress.fixed as usize);
        let mut place = first;
        while place < count && open < most {
            let var = self.brancher.order[place] as usize;
            if !self.variable(var).is_fixed(self.store()) {
                let score = match var_order {
                    VarOrder::FailureWeighted => self.urgency(var),
                    VarOrder::Input => 0.0,
                    VarOrder::SmallestDomain => self.variable(var).size(self.store()) as f64,
                    VarOrder::Degree => -f64::from(self.problem.degrees[var]),
                    VarOrder::Random => self.brancher.random.below(1 << 24) as f64,
                };
                (best, open) = (if (score, var) < best { (score, var) } else { best }, open + 1);
            } else if var_order != VarOrder::Input || open == 0 {
                self.brancher.order.swap(place, self.brancher.progress.fixed as usize);
                self.brancher.progress.fixed += 1;
            } else {
                // In input order the list stays as it is, and the scan goes no further than this.
                open = most;
            }
            place += 1;
        }
        self.engine.charge(4 * (place - first) as u64);
        let rest = &self.brancher.later[self.brancher.progress.later as usize..];
        if open > 0 {
            self.brancher.was_last = (open == 1 && rest.is_empty()).then(|| self.variable(best.1));
            return Some(best.1);
        }
        let skipped =
            rest.iter().position(|&var| !self.variable(var as usize).is_fixed(self.store()))?;
        self.brancher.progress.later += skipped as u32;
        Some(rest[skipped] as usize)
    }

    /// Its value in the solution that the search leans towards.
    #[inline]
    pub(crate) fn guided_value(&self, var: VarId) -> Option<i64> {
        match (self.variable(var), self.brancher.guide.as_ref()?) {
            (Variable::Integer(view), guide) => guide.integer(view),
            (Variable::Binary(lit, values), guide) => {
                Some(values[usize::from(guide.boolean(lit, self.store())?)])
            }
        }
    }

    #[inline]
    fn split(&mut self, var: VarId) -> Fact {
        let (variable, store) = (self.variable(var), &self.engine.store);
        let (low, high) = variable.bounds(store);
        let (lower_half, is_wide) = (
            variable.at_most(low + (high - low) / 2),
            variable.size(store) > tuning::MOST_ENUMERATED,
        );
        let guided = || self.guided_value(var).filter(|_| self.brancher.is_guided);
        let value = match self.brancher.strategy.value_order {
            ValueOrder::Ascending => low,
            ValueOrder::Descending => high,
            ValueOrder::Halves => return lower_half,
            ValueOrder::Random => self.any_value(variable),
            ValueOrder::LeastConstraining => self.least_constraining(variable),
            ValueOrder::Auto => match guided() {
                Some(value) if variable.contains(value, store) => value,
                Some(value) if value < low || value > high => {
                    if variable.equal(value, store).is_none() {
                        value.clamp(low, high)
                    } else if self.problem.prefers_high[var] {
                        high
                    } else {
                        low
                    }
                }
                _ if self.brancher.is_exploring && !is_wide => self.any_value(variable),
                _ if is_wide && self.counts.failures > 0 => {
                    return if self.problem.prefers_high[var] { !lower_half } else { lower_half };
                }
                _ => {
                    if self.problem.prefers_high[var] {
                        high
                    } else {
                        low
                    }
                }
            },
        };
        variable.towards(value, self.store())
    }

    pub(super) fn any_value(&mut self, variable: Variable) -> i64 {
        let (store, random) = (&self.engine.store, &mut self.brancher.random);
        match variable {
            Variable::Binary(_, values) => values[usize::from(random.coin())],
            Variable::Integer(view) if store.size(view) <= tuning::MOST_ENUMERATED => {
                store.values(view).nth(random.below(store.size(view) as usize)).unwrap_or_default()
            }
            Variable::Integer(view) => {
                let (low, high) = store.bounds(view);
                store
                    .next(view, low + (random.bits() % (high.abs_diff(low) + 1)) as i64)
                    .unwrap_or(low)
            }
        }
    }

    fn least_constraining(&mut self, variable: Variable) -> i64 {
        let values: Vec<i64> =
            variable.ranges(self.store()).iter().take(tuning::MOST_COMPARED).collect();
        let level = self.store().level();
        let left = |&value: &i64| {
            self.decide(variable.at_least(value));
            let is_possible = self.impose(variable.at_most(value))
                && self.engine.propagate(self.ticks() + 1_000_000) == Propagation::Fixpoint;
            let sizes = self.problem.variables[..self.problem.own]
                .iter()
                .map(|variable| variable.size(self.store()));
            let left = if is_possible { sizes.fold(0, u64::saturating_add) } else { 0 };
            self.backtrack(level);
            left
        };
        values.into_iter().rev().max_by_key(left).unwrap_or_default()
    }
}
