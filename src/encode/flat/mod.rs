//! A problem as simple constraints on integer variables: what the engine and the CNF encoder start from.
//!
//! The problem's own variables come first. Each further one is a function of earlier ones, so the
//! solutions correspond one to one; only for the engine are halves of some definitions left out. Values stay within twice the limit on magnitudes, and so does
//! the sum of the absolute values of a linear constraint's terms and bound.

mod boolean;
mod builder;
mod cost;
mod global;
mod halves;
mod naming;
mod number;
mod sequence;

use std::ops::{Not, Range};
use std::sync::Arc;

pub(crate) use self::boolean::gcd;
use self::builder::Builder;
pub(crate) use self::cost::CostSum;
use crate::base::{Budget, Result};
use crate::problem::model::{Automaton, Problem, Ranges, Rule, VarId};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum Test {
    Equal,
    NotEqual,
    AtMost,
    Above,
}

/// A comparison of a variable with a constant. It serves as a literal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Atom {
    pub(crate) var: VarId,
    pub(crate) test: Test,
    pub(crate) value: i64,
}

/// `Σ coefficient × variable`, compared with a bound. The variables are distinct and in order, and
/// no coefficient is 0. The test is never `Above`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Linear {
    pub(crate) terms: Vec<(i64, VarId)>,
    pub(crate) test: Test,
    pub(crate) bound: i64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Operation {
    Times,
    /// The divisor's domain lacks 0, here and for `Mod`.
    Div,
    Mod,
    Abs,
    Min,
    Max,
}

/// Its duration and demand cannot be negative.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Task {
    pub(crate) start: VarId,
    pub(crate) duration: VarId,
    pub(crate) demand: VarId,
}

/// A constant is a variable with one value. Except in `Linear` and `Table`, a variable may repeat.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Constraint {
    /// Some atom holds.
    Clause(Vec<Atom>),
    /// It holds if the atom does, or always if there is none.
    Linear(Linear, Option<Atom>),
    /// The atom holds exactly when the variable is in the set.
    Member(VarId, Ranges, Atom),
    /// The last variable is the result of the operation on the others.
    Apply(Operation, Vec<VarId>, VarId),
    /// `result = items[index]`. The index's domain lies within the items, counted from 0.
    Element { index: VarId, items: Arc<[VarId]>, result: VarId },
    /// The rows lie end to end.
    Table { scope: Vec<VarId>, rows: Arc<[i64]> },
    /// Each `variable + offset` is different.
    AllDifferent(Vec<(VarId, i64)>),
    /// Each `variable + offset` is the next node, counted from 0, and its domain lies within the
    /// nodes. One that follows itself is left out, which a simple problem never allows. There are at least two, and an `AllDifferent` on the same list comes with it.
    Circuit(Vec<(VarId, i64)>),
    /// Two lists of one length, of `variable + offset` with domains within the places of the other.
    Inverse([Vec<(VarId, i64)>; 2]),
    /// The capacity cannot be negative. `no_overlap` has demands and capacity of 1.
    Cumulative { tasks: Vec<Task>, capacity: VarId },
    /// The word is not empty, and its letters' domains lie within the symbols.
    Regular { word: Vec<VarId>, automaton: Arc<Automaton> },
    /// Each value with the variable that counts it.
    Cardinality { items: Vec<VarId>, counts: Vec<(i64, VarId)> },
    /// The first pair that differs rises. If none does, it holds only with `may_tie`.
    Lex { pairs: Vec<[VarId; 2]>, may_tie: bool },
    /// A global constraint that holds if the atom does.
    If(Atom, Box<Constraint>),
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Flat {
    /// None is empty: a problem that is found to have no solution gets an empty clause.
    pub(crate) domains: Vec<Ranges>,
    /// How many of the variables are the problem's own.
    pub(crate) own: usize,
    /// Those of them whose values follow from the others'.
    pub(crate) derived: Vec<VarId>,
    pub(crate) constraints: Vec<Constraint>,
    /// The index of the rule that each constraint first came from; `None` for the objective.
    pub(crate) origins: Vec<Option<u32>>,
    /// The variable to minimise: the score, negated if the problem maximises.
    pub(crate) cost: Option<VarId>,
    /// Variables that each put one rule in force by being 1.
    pub(crate) switches: Range<VarId>,
    /// Variables that the problem's plan splits at a value between their bounds.
    pub(crate) split_inside: Vec<VarId>,
}

/// What to flatten, and how far.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Wanted {
    /// Whether to define the cost. Otherwise wishes are left out, and an objective need only be defined.
    pub(crate) cost: bool,
    /// Whether to use only the constraints that have clauses: none of those from `Inverse` on.
    pub(crate) simple: bool,
}

impl Flat {
    /// It fails, naming the rule, if spelling one out would pass the limit on size; or if the budget is spent.
    pub(crate) fn of(problem: &Problem, wanted: Wanted, budget: &Budget) -> Result<Self> {
        Self::with_switches(problem, &[], wanted, budget)
    }

    /// With a switch for each of these hard rules, which are in rising order.
    pub(crate) fn with_switches(
        problem: &Problem,
        switched: &[usize],
        wanted: Wanted,
        budget: &Budget,
    ) -> Result<Self> {
        let domains = (0..problem.variables()).map(|var| problem.domain(var).ranges());
        let mut builder = Builder::new(domains, None, wanted.simple);
        switched.iter().for_each(|_| _ = builder.fresh(Ranges::between(0, 1)));
        let (switches, mut broken) =
            (problem.variables()..problem.variables() + switched.len(), Vec::new());
        for (index, rule) in problem.rules().iter().enumerate() {
            budget.check_at(index).map_err(|_| crate::Error::stopped())?;
            builder.origin = Some(index as u32);
            match rule.weight {
                None => match switched.binary_search(&index) {
                    Ok(place) => builder
                        .require_if(Atom::new(switches.start + place, Test::Above, 0), &rule.expr),
                    Err(_) => builder.require(&rule.expr, true),
                },
                Some(weight) if wanted.cost => broken.push((weight, !builder.reify(&rule.expr))),
                Some(_) => {}
            }
            builder.check_size(rule)?;
        }
        builder.origin = None;
        builder.objective(problem, wanted.cost.then_some(&broken));
        if !wanted.simple {
            builder.drop_unused_halves();
        }
        let annotations = &problem.annotations;
        let inside = annotations.plan.iter().filter(|phase| phase.value_choice.splits_inside());
        let split_inside = inside.flat_map(|phase| phase.variables.iter().copied()).collect();
        Ok(Self {
            derived: annotations.derived.clone(),
            switches,
            split_inside,
            ..builder.finish()
        })
    }

    /// One rule alone, taken as hard. Variable `i` is `scope[i]`.
    pub(crate) fn of_rule(problem: &Problem, rule: &Rule, scope: &[VarId]) -> Result<Self> {
        let mut builder =
            Builder::new(scope.iter().map(|&var| problem.domain(var).ranges()), Some(scope), false);
        builder.require(&rule.expr, true);
        builder.check_size(rule)?;
        Ok(builder.finish())
    }
}

impl Constraint {
    /// Its variables, perhaps with repeats.
    pub(crate) fn scope(&self) -> Vec<VarId> {
        match self {
            Self::Clause(atoms) => atoms.iter().map(|atom| atom.var).collect(),
            Self::Linear(linear, condition) => linear
                .terms
                .iter()
                .map(|&(_, var)| var)
                .chain(condition.map(|atom| atom.var))
                .collect(),
            Self::Member(var, _, holds) => vec![*var, holds.var],
            Self::Apply(_, operands, result) => [&operands[..], &[*result]].concat(),
            Self::Element { index, items, result } => [&items[..], &[*index, *result]].concat(),
            Self::Table { scope, .. } | Self::Regular { word: scope, .. } => scope.clone(),
            Self::Cardinality { items, counts } => {
                items.iter().copied().chain(counts.iter().map(|&(_, count)| count)).collect()
            }
            Self::Lex { pairs, .. } => pairs.concat(),
            Self::If(condition, inner) => [inner.scope(), vec![condition.var]].concat(),
            Self::AllDifferent(items) | Self::Circuit(items) => {
                items.iter().map(|&(var, _)| var).collect()
            }
            Self::Inverse(sides) => sides.iter().flatten().map(|&(var, _)| var).collect(),
            Self::Cumulative { tasks, capacity } => tasks
                .iter()
                .flat_map(|task| [task.start, task.duration, task.demand])
                .chain([*capacity])
                .collect(),
        }
    }
}

impl Atom {
    pub(crate) fn new(var: VarId, test: Test, value: i64) -> Self {
        Self { var, test, value }
    }

    /// The atom that says that the variable is in the set, if there is one.
    pub(crate) fn of_set(var: VarId, set: &Ranges) -> Option<Self> {
        match *set.runs() {
            [(low, high)] if low == high => Some(Self::new(var, Test::Equal, low)),
            [(i64::MIN, high)] => Some(Self::new(var, Test::AtMost, high)),
            _ => None,
        }
    }

    pub(crate) fn is_bound(self) -> bool {
        matches!(self.test, Test::AtMost | Test::Above)
    }

    pub(crate) fn holds(self, value: i64) -> bool {
        [value == self.value, value != self.value, value <= self.value, value > self.value]
            [self.test as usize]
    }

    /// The values for which it holds.
    pub(crate) fn ranges(self) -> Ranges {
        match self.test {
            Test::Equal => Ranges::between(self.value, self.value),
            Test::AtMost => Ranges::between(i64::MIN, self.value),
            Test::NotEqual | Test::Above => (!self).ranges().complement(),
        }
    }
}

impl Not for Atom {
    type Output = Self;

    #[inline]
    fn not(self) -> Self {
        let test = [Test::NotEqual, Test::Equal, Test::Above, Test::AtMost][self.test as usize];
        Self { test, ..self }
    }
}

impl Not for &Linear {
    type Output = Linear;

    fn not(self) -> Linear {
        match self.test {
            Test::Equal => Linear { test: Test::NotEqual, ..self.clone() },
            Test::NotEqual => Linear { test: Test::Equal, ..self.clone() },
            _ => Linear {
                terms: self.terms.iter().map(|&(a, var)| (-a, var)).collect(),
                test: Test::AtMost,
                bound: -self.bound - 1,
            },
        }
    }
}
