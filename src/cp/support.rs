//! One rule on its own, to ask which values it supports. It uses the same propagators as any search,
//! and searches within the rule for what they leave undecided.

use super::compile::compile;
use super::propagators::matching::Matching;
use super::space::{Propagation, Space};
use super::store::Store;
use crate::base::{Budget, Error, Result};
use crate::encode::flat::{Atom, Constraint, Flat, Test};
use crate::problem::model::{Problem, Ranges, Rule, VarId};

/// The most values of one variable, and the nanoseconds of search, for which an arc is made fully consistent.
pub(crate) const MOST_VALUES: u64 = 10_000;
const MOST_WORK: u64 = 30_000_000;

#[derive(Clone)]
pub(super) struct Support {
    pub(super) scope: Vec<VarId>,
    /// `None` if the rule can never hold.
    space: Option<Space>,
    /// Whether propagation alone leaves only supported values.
    is_exact: bool,
    /// If the rule only says that each `variable + offset` differs, the offset at each place.
    offsets: Option<Vec<i64>>,
}

impl Support {
    pub(super) fn new(problem: &Problem, rule: &Rule, budget: &Budget) -> Result<Self> {
        let scope = rule.expr.scope();
        let flat = Flat::of_rule(problem, rule, &scope)?;
        let mut space = compile(&flat, budget).map_err(|_| Error::stopped())?;
        let items = match &flat.constraints[..] {
            [Constraint::AllDifferent(items)]
                if items.len() == scope.len() && flat.domains.len() == scope.len() =>
            {
                Some(items).filter(|items| items.iter().map(|&(var, _)| var).eq(0..scope.len()))
            }
            _ => None,
        };
        let is_exact = matches!(flat.constraints[..], [] | [Constraint::Table { .. }])
            || items.is_some_and(|items| {
                items.len() < 3 || Matching::new(items, &space.store).is_some()
            });
        let offsets = items.map(|items| items.iter().map(|&(_, offset)| offset).collect());
        let is_possible = loop {
            match space.propagate(MOST_WORK, true) {
                Propagation::Paused if budget.is_spent() => return Err(Error::stopped()),
                Propagation::Paused => {}
                end => break matches!(end, Propagation::Fixpoint),
            }
        };
        Ok(Self { scope, space: is_possible.then_some(space), is_exact, offsets })
    }

    pub(super) fn can_hold(&self) -> bool {
        self.space.is_some()
    }

    /// Whether the rule is a set of `!=` between its variables.
    pub(super) fn is_pairwise(&self) -> bool {
        self.offsets.is_some()
    }

    /// For such a rule, the values at this place that clash with no fixed variable.
    pub(super) fn unclashing(&self, place: usize, store: &Store) -> Option<Ranges> {
        let offsets = self.offsets.as_ref()?;
        let fixed =
            (0..offsets.len()).filter(|&other| other != place && store.is_fixed(self.scope[other]));
        Some(
            fixed
                .map(|other| store.min(self.scope[other]) + offsets[other] - offsets[place])
                .collect::<Ranges>()
                .complement(),
        )
    }

    /// The values of the variable at this place that may have a support among the store's values, and
    /// whether each surely has.
    pub(super) fn supported(&mut self, place: usize, store: &Store) -> (Ranges, bool) {
        let Some(space) = &mut self.space else { return (Ranges::default(), true) };
        let limit = space.work + MOST_WORK;
        space.push();
        let copied = self
            .scope
            .iter()
            .enumerate()
            .try_for_each(|(own, &var)| space.store.keep(own, &store.ranges(var)));
        let found = match copied.map(|()| space.propagate(MOST_WORK, true)) {
            Err(_) | Ok(Propagation::Failed(_)) => (Ranges::default(), true),
            Ok(Propagation::Fixpoint) if self.is_exact => (space.store.ranges(place), true),
            Ok(Propagation::Fixpoint) if space.store.size(place) <= MOST_VALUES => {
                let (values, mut is_exact) = (space.store.ranges(place), true);
                let may_stay = |&value: &i64| {
                    let verdict = has_solution(
                        space,
                        Atom::new(place, Test::Equal, value),
                        self.scope.len(),
                        limit,
                    );
                    is_exact &= verdict.is_some();
                    verdict != Some(false)
                };
                (values.iter().filter(may_stay).collect(), is_exact)
            }
            Ok(_) => (space.store.ranges(place), false),
        };
        space.pop();
        found
    }
}

/// Whether the first `own` variables can be given values with the atom; `None` if the work runs out first.
fn has_solution(space: &mut Space, atom: Atom, own: usize, limit: u64) -> Option<bool> {
    let mut path = vec![atom];
    space.push();
    let mut pruning = space.store.assume(atom);
    let verdict = loop {
        let state = pruning.map(|()| space.propagate(limit.saturating_sub(space.work), true));
        match state {
            Ok(Propagation::Paused) => break None,
            Ok(Propagation::Fixpoint) => {
                let open = (0..own)
                    .filter(|&var| !space.store.is_fixed(var))
                    .min_by_key(|&var| space.store.size(var));
                let Some(var) = open else { break Some(true) };
                let (low, high) = space.store.bounds(var);
                path.push(Atom::new(var, Test::AtMost, low + (high - low) / 2));
                space.push();
                pruning = space.store.assume(path[path.len() - 1]);
            }
            _ if path.len() == 1 => break Some(false),
            _ => {
                space.pop();
                pruning = path.pop().map_or(Ok(()), |last| space.store.assume(!last));
            }
        }
    };
    path.iter().for_each(|_| space.pop());
    verdict
}
