//! One rule on its own, to ask which values it supports. It uses the same propagators as any search,
//! and searches within the rule for what they leave undecided.

use super::domains::Domains;
use crate::base::{Budget, Error, Result, Ticks};
use crate::cp::compile::{Purpose, compile};
use crate::cp::engine::{Engine, Optional, Propagation};
use crate::cp::literal::{Fact, Lit};
use crate::cp::tuning;
use crate::cp::variable::Variable;
use crate::encode::flat::{Constraint, Flat};
use crate::problem::model::{Problem, Ranges, Rule, VarId};

#[derive(Clone)]
pub(super) struct Support {
    pub(super) scope: Vec<VarId>,
    engine: Engine,
    /// Those of the scope.
    variables: Vec<Variable>,
    /// Whether propagation alone leaves only supported values.
    is_exact: bool,
    /// If the rule only says that each `variable + offset` differs, the offset at each place.
    offsets: Option<Vec<i64>>,
}

impl Support {
    pub(super) fn new(problem: &Problem, rule: &Rule, budget: &Budget) -> Result<Self> {
        let scope = rule.expr.scope();
        let flat = Flat::of_rule(problem, rule, &scope)?;
        let (mut engine, compiled) =
            compile(&flat, Purpose::Search, budget).map_err(|_| Error::stopped())?;
        (engine.optional, engine.memory.is_silent) = (Optional::Always, true);
        let items = match &flat.constraints[..] {
            [Constraint::AllDifferent(items)] if flat.domains.len() == scope.len() => {
                Some(items).filter(|items| items.iter().map(|&(var, _)| var).eq(0..scope.len()))
            }
            _ => None,
        };
        let variables = compiled.variables[..scope.len()].to_vec();
        let is_listed = variables.iter().all(|variable| variable.equal(0, &engine.store).is_some());
        let is_exact = flat.constraints.is_empty()
            || is_listed
                && (items.is_some() || matches!(flat.constraints[..], [Constraint::Table { .. }]));
        let offsets = items.map(|items| items.iter().map(|&(_, offset)| offset).collect());
        while engine.propagate(engine.ticks() + tuning::ARC_WORK) == Propagation::Paused {
            budget.check().map_err(|_| Error::stopped())?;
        }
        Ok(Self { scope, engine, variables, is_exact, offsets })
    }

    pub(super) fn can_hold(&self) -> bool {
        !self.engine.is_refuted
    }

    /// Whether the rule is a set of `!=` between its variables.
    pub(super) fn is_pairwise(&self) -> bool {
        self.offsets.is_some()
    }

    /// For such a rule, the values at this place that clash with no fixed variable.
    pub(super) fn unclashing(&self, place: usize, domains: &Domains) -> Option<Ranges> {
        let offsets = self.offsets.as_ref()?;
        let fixed = (0..offsets.len())
            .filter(|&other| other != place && domains.is_fixed(self.scope[other]));
        let taken = fixed
            .map(|other| domains.bounds(self.scope[other]).0 + offsets[other] - offsets[place]);
        Some(taken.collect::<Ranges>().complement())
    }

    /// The values of the variable at this place that may have a support among the domains, and
    /// whether each surely has.
    pub(super) fn supported(&mut self, place: usize, domains: &Domains) -> (Ranges, bool) {
        if !self.can_hold() {
            return (Ranges::default(), true);
        }
        let (limit, variable) = (self.engine.ticks() + tuning::ARC_WORK, self.variables[place]);
        self.engine.decide(Lit::TRUE.into());
        let state = if self.copy_holes(domains) {
            self.propagate(domains, limit)
        } else {
            Propagation::Failed
        };
        let values =
            variable.ranges(&self.engine.store).intersection(domains.ranges(self.scope[place]));
        let found = match state {
            Propagation::Failed => (Ranges::default(), true),
            Propagation::Fixpoint if self.is_exact => (values, true),
            Propagation::Fixpoint if values.len() <= tuning::ARC_VALUES => {
                let mut is_exact = true;
                let may_stay = |&value: &i64| {
                    let verdict = self.has_solution(
                        [variable.at_least(value), variable.at_most(value)],
                        domains,
                        limit,
                    );
                    is_exact &= verdict.is_some();
                    verdict != Some(false)
                };
                (values.iter().filter(may_stay).collect(), is_exact)
            }
            _ => (values, false),
        };
        self.engine.backtrack(0, |_| ());
        found
    }

    /// Takes the values that the domains lack from the variables that have literals.
    fn copy_holes(&mut self, domains: &Domains) -> bool {
        self.variables.iter().zip(&self.scope).all(|(variable, &var)| {
            variable.equal(0, &self.engine.store).is_none() || {
                let gone = variable
                    .ranges(&self.engine.store)
                    .intersection(&domains.ranges(var).complement());
                gone.iter().all(|value| {
                    variable
                        .equal(value, &self.engine.store)
                        .is_none_or(|lit| self.engine.impose((!lit).into()).is_ok())
                })
            }
        })
    }

    /// Propagates, and keeps each bound on a value of its domain.
    fn propagate(&mut self, domains: &Domains, limit: Ticks) -> Propagation {
        loop {
            let events = self.engine.store.trail.len();
            for (variable, &var) in self.variables.iter().zip(&self.scope) {
                let (low, high) = variable.bounds(&self.engine.store);
                let ends = domains.ranges(var).intersection(&Ranges::between(low, high)).bounds();
                let facts = ends.map_or([Lit::FALSE.into(); 2], |(low, high)| {
                    [variable.at_least(low), variable.at_most(high)]
                });
                if facts.into_iter().try_for_each(|fact| self.engine.impose(fact)).is_err() {
                    return Propagation::Failed;
                }
            }
            self.engine.charge(30 * self.scope.len() as Ticks);
            match self.engine.propagate(limit) {
                Propagation::Fixpoint
                    if self.engine.store.trail.len() > events && self.engine.ticks() > limit =>
                {
                    return Propagation::Paused;
                }
                Propagation::Fixpoint if self.engine.store.trail.len() > events => {}
                end => return end,
            }
        }
    }

    /// Whether the scope can be given values with these facts; `None` if the time runs out first.
    fn has_solution(&mut self, facts: [Fact; 2], domains: &Domains, limit: Ticks) -> Option<bool> {
        self.engine.decide(Lit::TRUE.into());
        let mut pruning = facts.into_iter().try_for_each(|fact| self.engine.impose(fact));
        // The costly propagators mostly find nothing on the way to a support.
        self.engine.optional = Optional::WhileUseful;
        let verdict = loop {
            match pruning.map(|()| self.propagate(domains, limit)) {
                Ok(Propagation::Paused) => break None,
                Ok(Propagation::Fixpoint) => {
                    let store = &self.engine.store;
                    let open = self.variables.iter().filter(|variable| !variable.is_fixed(store));
                    let Some(variable) = open.min_by_key(|variable| variable.size(store)) else {
                        break Some(true);
                    };
                    let (low, high) = variable.bounds(store);
                    self.engine.decide(variable.at_most(low + (high - low) / 2));
                }
                _ if self.engine.store.level() == 2 => break Some(false),
                _ => {
                    let (level, last) = (
                        self.engine.store.level(),
                        self.engine.decisions[self.engine.decisions.len() - 1],
                    );
                    self.engine.backtrack(level - 1, |_| ());
                    pruning = self.engine.impose(!last);
                }
            }
        };
        self.engine.backtrack(1, |_| ());
        self.engine.optional = Optional::Always;
        verdict
    }
}
