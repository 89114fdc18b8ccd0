//! Ways to choose the variables that a neighbourhood frees.

use std::collections::VecDeque;

use super::peaks::{self, Peak};
use crate::base::{Buckets, Random, Ticks};
use crate::encode::flat::Flat;
use crate::problem::model::{Expr, Problem, VarId};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Scattered,
    /// Variables that share constraints, one by one.
    Connected,
    /// All the variables of some constraints that touch.
    Scopes,
    /// Variables near terms of the cost that are above their least.
    Costly,
    /// A few values of one index of the arrays: some days, or some people.
    Slices,
    /// Variables with values close together: a stretch of time.
    Window,
    /// Variables with a few values: some rooms, or some bins.
    Values,
}

impl Kind {
    pub(super) const ALL: [Self; 7] = [
        Self::Scattered,
        Self::Connected,
        Self::Scopes,
        Self::Costly,
        Self::Slices,
        Self::Window,
        Self::Values,
    ];
}

/// What all the workers know of how the variables hang together.
pub(in crate::solve::model) struct Network {
    /// Sets of variables of which each may settle a solution: all that are not derived, and those of the plan.
    pub(super) pools: Vec<Vec<VarId>>,
    /// The open variables of each constraint, and the constraints of each variable. The cost is left out.
    scopes: Buckets<u32>,
    uses: Buckets<u32>,
    pub(super) cost_terms: Vec<(i64, VarId)>,
    pub(super) peaks: Vec<Peak>,
}

impl Network {
    pub(in crate::solve::model) fn new(problem: &Problem, flat: &Flat) -> Self {
        let sum = flat.cost_sum().unwrap_or_default();
        let mut arcs: Vec<(u32, u32)> = Vec::new();
        for (place, constraint) in flat.constraints.iter().enumerate() {
            if sum.equations.binary_search(&place).is_err() {
                let scope =
                    constraint.scope().into_iter().filter(|&var| flat.domains[var].len() > 1);
                arcs.extend(scope.map(|var| (place as u32, var as u32)));
            }
        }
        // Keeping the objective would leave nothing to gain.
        let objective = problem.objective().map(|objective| &objective.expr);
        let is_open =
            |&var: &VarId| flat.domains[var].len() > 1 && objective != Some(&Expr::Var(var));
        let own = (0..flat.own).filter(|var| flat.derived.binary_search(var).is_err());
        let planned = problem.annotations.plan.iter().flat_map(|phase| &phase.variables);
        let mut pools: Vec<Vec<VarId>> =
            vec![own.filter(is_open).collect(), planned.copied().filter(is_open).collect()];
        pools[1].sort_unstable();
        pools[1].dedup();
        pools.dedup();
        pools.retain(|pool| !pool.is_empty());
        let pairs = arcs.iter().copied();
        Self {
            pools,
            scopes: Buckets::new(
                flat.constraints.len(),
                pairs.clone().map(|(place, var)| (place as usize, var)),
            ),
            uses: Buckets::new(flat.domains.len(), pairs.map(|(place, var)| (var as usize, place))),
            peaks: peaks::find(flat, &sum.terms),
            cost_terms: sum.terms,
        }
    }

    pub(super) fn variables(&self) -> usize {
        self.uses.keys()
    }
}

/// One choice of about `size` variables of a pool.
pub(super) struct Choice<'a> {
    pub(super) network: &'a Network,
    pub(super) problem: &'a Problem,
    pub(super) pool: &'a [VarId],
    pub(super) size: usize,
    /// The solution, and each term of its cost that is above its least, with the sum of such excesses up to there.
    pub(super) values: &'a [i64],
    pub(super) excesses: &'a [(f64, VarId)],
    pub(super) random: &'a mut Random,
}

impl Choice<'_> {
    /// Marks the variables, if it can around the focus, and gives the time taken.
    pub(super) fn make(&mut self, kind: Kind, focus: Option<VarId>, is_free: &mut [bool]) -> Ticks {
        let focus = focus.and_then(|var| self.near(var));
        let (values, centre) =
            (self.values, focus.unwrap_or_else(|| self.pool[self.random.below(self.pool.len())]));
        let salt = self.random.bits();
        let scrambled = |value: i64, own: i64| {
            if value == own { 0 } else { Random::new(value as u64 ^ salt).bits() }
        };
        match kind {
            Kind::Scattered => self.least(is_free, |_| 0),
            Kind::Window => self.least(is_free, |var| values[var].abs_diff(values[centre])),
            Kind::Values => self.least(is_free, |var| scrambled(values[var], values[centre])),
            Kind::Slices => {
                let (dimension, is_adjacent) = (self.random.below(6), self.random.coin());
                let problem = self.problem;
                let index = |var| {
                    let indices = problem.declaration(var).indices(var);
                    indices
                        .get(dimension % indices.len().max(1))
                        .map_or(var as i64, |index| index.0)
                };
                let middle = index(centre);
                4 * self.least(is_free, |var| {
                    if is_adjacent {
                        index(var).abs_diff(middle)
                    } else {
                        scrambled(index(var), middle)
                    }
                })
            }
            Kind::Connected | Kind::Scopes => {
                self.grow(vec![centre], kind == Kind::Scopes, is_free)
            }
            Kind::Costly => {
                let total = self.excesses.last().map_or(0.0, |last| last.0);
                let seeds = (0..=self.random.below(3)).filter_map(|_| {
                    let point = total * self.random.fraction();
                    self.excesses.get(self.excesses.partition_point(|term| term.0 < point))
                });
                let seeds = seeds.map(|term| term.1).collect();
                self.grow(seeds, salt & 1 == 0, is_free)
            }
        }
    }

    /// One of the pool's variables that lie nearest to this one.
    fn near(&mut self, mut var: VarId) -> Option<VarId> {
        let Network { scopes, uses, .. } = self.network;
        for _ in 0..12 {
            if self.pool.binary_search(&var).is_ok() {
                return Some(var);
            }
            // What defines a variable comes before all that use it.
            let scope = &scopes[*uses[var].first()? as usize];
            var = scope[self.random.below(scope.len())] as VarId;
        }
        None
    }

    /// Those with the least keys. Ties are broken at random.
    fn least(&mut self, is_free: &mut [bool], key: impl Fn(VarId) -> u64) -> Ticks {
        let mut ranked: Vec<_> = self
            .pool
            .iter()
            .map(|&var| (key(var), self.random.bits() as u32, var as u32))
            .collect();
        if self.size < ranked.len() {
            ranked.select_nth_unstable(self.size);
        }
        ranked.iter().take(self.size).for_each(|rank| is_free[rank.2 as usize] = true);
        12 * ranked.len() as Ticks
    }

    /// Spreads from the seeds through constraints: breadth first by `whole` scopes, or else at random.
    fn grow(&mut self, mut next: Vec<VarId>, whole: bool, is_free: &mut [bool]) -> Ticks {
        let (Network { scopes, uses, .. }, random) = (self.network, &mut *self.random);
        let (mut frontier, mut is_seen) = (VecDeque::new(), vec![false; scopes.keys()]);
        let (mut count, mut steps) = (0, 0);
        while count < self.size.min(self.pool.len()) && steps < 8 * (uses.keys() + scopes.keys()) {
            steps += 1;
            if let Some(var) = next.pop() {
                if !std::mem::replace(&mut is_free[var], true) {
                    count += usize::from(self.pool.binary_search(&var).is_ok());
                    let own = uses[var]
                        .iter()
                        .filter(|&&place| !std::mem::replace(&mut is_seen[place as usize], true));
                    frontier.extend(own.map(|&place| &scopes[place as usize]));
                }
            } else if frontier.is_empty() {
                next.push(self.pool[random.below(self.pool.len())]);
            } else if whole {
                frontier.swap(0, random.below(frontier.len().div_ceil(4)));
                next.extend(frontier.pop_front().into_iter().flatten().map(|&var| var as VarId));
                random.shuffle(&mut next);
            } else {
                let place = random.below(frontier.len());
                let scope = frontier[place];
                if scope.len() <= 3 {
                    next.extend(scope.iter().map(|&var| var as VarId));
                } else {
                    next.push(scope[random.below(scope.len())] as VarId);
                }
                if scope.len() <= 3 || random.below(2 * scope.len()) == 0 {
                    frontier.swap_remove_back(place);
                }
            }
        }
        20 * steps as Ticks
    }
}
