//! Chooses the next variable, and how to split its domain.

use std::sync::Arc;

use super::space::{Culprit, Space};
use super::store::Store;
use crate::base::{Buckets, Random};
use crate::encode::flat::{Atom, Constraint, Flat, Operation, Test};
use crate::problem::model::VarId;

/// A wider domain is halved, instead of being tried value by value.
const MOST_ENUMERATED: u64 = 100;
/// A made-up variable passes its failures on to the problem's own, if it stands for no more than this.
const MOST_SOURCES: usize = 8;
/// How much more each failure counts than the one before.
const RECENCY: f32 = 1.005;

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
    /// The same, but without regard to the best solution.
    Unguided,
    Ascending,
    Descending,
    /// Splits the domain in half, the lower half first.
    Halves,
    /// The value that leaves the most to the other variables.
    LeastConstraining,
    Random,
}

/// What is known of the variables before the search.
#[derive(Default)]
struct Profile {
    /// For each variable of the flat problem, the problem's own that it is computed from.
    sources: Buckets<u32>,
    degrees: Vec<f32>,
    /// Whether a greater value tends to lower the cost.
    prefers_high: Vec<bool>,
}

/// How many variables are known to be fixed, from the start of each list that is searched for an open one.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Progress {
    fixed: u32,
    derived: u32,
    pub(super) phase: u32,
    pub(super) place: u32,
}

#[derive(Clone)]
pub(super) struct Brancher {
    var_order: VarOrder,
    value_order: ValueOrder,
    profile: Arc<Profile>,
    /// The variables to choose among.
    order: Vec<VarId>,
    /// These follow from the others, and are split only if propagation has not seen that.
    derived: Arc<[VarId]>,
    pub(super) progress: Progress,
    /// The variable whose first part has just been given up.
    pub(super) retried: Option<VarId>,
    weights: Vec<f32>,
    increment: f32,
    /// The variable whose split failed last. It is tried first until it has a value.
    pub(super) last_conflict: Option<VarId>,
    /// The best solution so far.
    pub(super) guide: Vec<i64>,
    /// Whether `Auto` picks values at random for now, so that a restart goes elsewhere.
    pub(super) is_exploring: bool,
    pub(super) random: Random,
}

impl Brancher {
    /// For a space that has no variables but the problem's own.
    pub(super) fn with_degrees(degrees: Vec<f32>, seed: u64) -> Self {
        let sources = Buckets::new(degrees.len(), (0..degrees.len()).map(|var| (var, var as u32)));
        Self::of(Profile { sources, prefers_high: vec![false; degrees.len()], degrees }, seed)
    }

    pub(super) fn new(flat: &Flat, seed: u64) -> Self {
        let mut is_made: Vec<bool> = (0..flat.domains.len()).map(|var| var >= flat.own).collect();
        flat.derived.iter().for_each(|&var| is_made[var] = true);
        let mut sources: Vec<Vec<u32>> = vec![Vec::new(); flat.domains.len()];
        let mut degrees = vec![0.0; flat.own];
        for constraint in &flat.constraints {
            let mut scope = constraint.scope();
            scope.retain(|&var| flat.domains[var].len() > 1);
            let mut own: Vec<u32> = scope
                .iter()
                .flat_map(|&var| {
                    sources[var].iter().copied().chain((!is_made[var]).then_some(var as u32))
                })
                .collect();
            own.sort_unstable();
            own.dedup();
            own.iter().for_each(|&var| degrees[var as usize] += 1.0);
            for var in scope.into_iter().filter(|&var| is_made[var]) {
                degrees.get_mut(var).into_iter().for_each(|degree| *degree += 1.0);
                if sources[var].is_empty() && own.len() <= MOST_SOURCES {
                    sources[var].clone_from(&own);
                }
            }
        }
        let made = sources
            .iter()
            .enumerate()
            .flat_map(|(made, own)| own.iter().map(move |&var| (made, var)));
        let sources = Buckets::new(
            flat.domains.len(),
            (0..flat.own).map(|var| (var, var as u32)).chain(made),
        );
        let mut brancher =
            Self::of(Profile { sources, degrees, prefers_high: preferences(flat) }, seed);
        brancher.order.retain(|&var| !is_made[var]);
        brancher.derived = flat.derived.as_slice().into();
        brancher
    }

    fn of(profile: Profile, seed: u64) -> Self {
        Self {
            var_order: VarOrder::default(),
            value_order: ValueOrder::default(),
            order: (0..profile.degrees.len()).collect(),
            derived: Arc::default(),
            progress: Progress::default(),
            retried: None,
            weights: profile.degrees.iter().map(|degree| degree + 0.01).collect(),
            increment: 1.0,
            last_conflict: None,
            guide: Vec::new(),
            is_exploring: false,
            random: Random::new(seed),
            profile: Arc::new(profile),
        }
    }

    pub(super) fn set_orders(&mut self, var_order: VarOrder, value_order: ValueOrder) {
        (self.var_order, self.value_order) = (var_order, value_order);
    }

    pub(super) fn value_order(&self) -> ValueOrder {
        self.value_order
    }

    pub(super) fn own(&self) -> usize {
        self.weights.len()
    }

    /// From now on only these variables are split.
    pub(super) fn branch_on(&mut self, variables: &[VarId]) {
        variables.clone_into(&mut self.order);
        (self.derived, self.progress, self.last_conflict) = Default::default();
    }

    pub(super) fn blame(&mut self, culprit: Culprit, space: &Space) {
        if self.var_order != VarOrder::FailureWeighted {
            return;
        }
        let pair;
        let scope = match culprit {
            Culprit::Propagator(index) => &space.wiring.scopes[index],
            Culprit::Nobody => return,
            Culprit::Pair(one, other) => {
                pair = [one as u32, other as u32];
                &pair[..]
            }
        };
        let share = self.increment / (scope.len() as f32 / 2.0).max(1.0).sqrt();
        for &var in scope.iter().filter(|&&var| (var as usize) < self.profile.sources.keys()) {
            self.profile.sources[var as usize]
                .iter()
                .for_each(|&own| self.weights[own as usize] += share);
        }
        self.increment *= RECENCY;
        if self.increment > 1e15 {
            self.weights.iter_mut().for_each(|weight| *weight = (*weight * 1e-15).max(1e-15));
            self.increment *= 1e-15;
        }
    }

    /// Values for each failure: the lower, the sooner the variable should be split.
    #[inline]
    pub(super) fn urgency(&self, var: VarId, store: &Store) -> f32 {
        store.size(var) as f32 / self.weights[var]
    }

    pub(super) fn degree(&self, var: VarId) -> i64 {
        self.profile.degrees[var] as i64
    }

    /// The one variable that is not fixed, if there is just one.
    #[inline]
    pub(super) fn last_open(&self, store: &Store) -> Option<VarId> {
        let mut open = self.order[self.progress.fixed as usize..]
            .iter()
            .chain(&self.derived[self.progress.derived as usize..])
            .copied()
            .filter(|&var| !store.is_fixed(var));
        open.next().filter(|_| open.next().is_none())
    }

    /// `None` once all the problem's variables are fixed.
    pub(super) fn variable(&mut self, space: &mut Space) -> Option<VarId> {
        let store = &space.store;
        if let Some(var) = self
            .last_conflict
            .filter(|&var| !store.is_fixed(var) && self.var_order == VarOrder::FailureWeighted)
        {
            return Some(var);
        }
        self.last_conflict = None;
        // On a huge problem only the next few are compared, so that a descent takes linear time.
        let mut left = if self.var_order == VarOrder::Input {
            1
        } else {
            (50_000_000 / self.order.len().max(1)).max(16)
        };
        let mut best: Option<(f32, VarId)> = None;
        for place in self.progress.fixed as usize..self.order.len() {
            let var = self.order[place];
            space.work += 3;
            if store.is_fixed(var) {
                self.order.swap(place, self.progress.fixed as usize);
                self.progress.fixed += 1;
                continue;
            }
            let score = match self.var_order {
                VarOrder::FailureWeighted => self.urgency(var, store),
                VarOrder::Input | VarOrder::SmallestDomain => store.size(var) as f32,
                VarOrder::Degree => -self.profile.degrees[var],
                VarOrder::Random => self.random.below(1 << 24) as f32,
            };
            if best.is_none_or(|best| (score, var) < best) {
                best = Some((score, var));
            }
            left -= 1;
            if left == 0 {
                break;
            }
        }
        best.map(|(_, var)| var).or_else(|| {
            let rest = &self.derived[self.progress.derived as usize..];
            let skipped = rest.iter().position(|&var| !store.is_fixed(var))?;
            self.progress.derived += skipped as u32;
            Some(rest[skipped])
        })
    }

    /// What to try first. The search itself looks for the least constraining value.
    pub(super) fn split(&mut self, var: VarId, store: &Store) -> Atom {
        let (low, high) = store.bounds(var);
        let (equal, lower_half) = (
            |value| Atom::new(var, Test::Equal, value),
            Atom::new(var, Test::AtMost, low + (high - low) / 2),
        );
        let is_wide = store.size(var) > MOST_ENUMERATED;
        let mut any = || match is_wide {
            true => store.at_least(var, low + self.random.below((high - low) as usize + 1) as i64),
            false => store.values(var).nth(self.random.below(store.size(var) as usize)),
        };
        match self.value_order {
            ValueOrder::Ascending | ValueOrder::LeastConstraining => equal(low),
            ValueOrder::Descending => equal(high),
            ValueOrder::Halves => lower_half,
            ValueOrder::Random => equal(any().unwrap_or(low)),
            ValueOrder::Auto | ValueOrder::Unguided => {
                match self.guide.get(var).filter(|_| self.value_order == ValueOrder::Auto) {
                    Some(&value) if store.contains(var, value) => equal(value),
                    _ if self.is_exploring && !is_wide => equal(any().unwrap_or(low)),
                    _ if self.profile.prefers_high[var] => {
                        if is_wide {
                            !lower_half
                        } else {
                            equal(high)
                        }
                    }
                    _ => {
                        if is_wide {
                            lower_half
                        } else {
                            equal(low)
                        }
                    }
                }
            }
        }
    }
}

/// Follows the cost back through the sums and extremes that define it.
fn preferences(flat: &Flat) -> Vec<bool> {
    let mut slopes = vec![0i64; flat.domains.len()];
    flat.cost.into_iter().for_each(|cost| slopes[cost] = 1);
    for constraint in flat.constraints.iter().rev().take_while(|_| flat.cost.is_some()) {
        let (operands, slope): (Vec<(i64, VarId)>, i64) = match constraint {
            Constraint::Linear(linear, None) if linear.test == Test::Equal => {
                let Some(&(factor, defined)) =
                    linear.terms.iter().rfind(|&&(_, var)| slopes[var] != 0)
                else {
                    continue;
                };
                (linear.terms.clone(), -factor.signum() * slopes[defined])
            }
            Constraint::Apply(
                Operation::Min | Operation::Max | Operation::Times,
                operands,
                result,
            ) => (operands.iter().map(|&var| (1, var)).collect(), slopes[*result]),
            Constraint::Apply(Operation::Div, operands, result) => {
                (vec![(1, operands[0])], slopes[*result])
            }
            _ => continue,
        };
        for (factor, var) in operands {
            slopes[var] = if slopes[var] == 0 { factor.signum() * slope } else { slopes[var] };
        }
    }
    slopes.into_iter().map(|slope| slope < 0).collect()
}
