//! Search with clause learning: propagate, decide, and on failure learn a clause and jump back.

mod activity;
mod analysis;
mod branch;
mod cores;
mod cubes;
mod database;
mod diagnosis;
mod enumeration;
mod plan;
mod probing;
mod restarts;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use self::activity::Activity;
use self::analysis::Analysis;
use self::branch::{Brancher, Guide};
pub(crate) use self::branch::{Branching, Strategy, ValueOrder, VarOrder};
pub(crate) use self::cores::Cores;
pub(crate) use self::cubes::{Cube, cubes};
use self::database::Database;
pub(crate) use self::database::Shared;
pub(crate) use self::diagnosis::{Atoms, Diagnosis, Implication};
pub(crate) use self::enumeration::{Enumeration, Found};
use self::restarts::Restarts;
pub(crate) use self::restarts::{Policy, luby};
use super::compile::{Compiled, Purpose, compile};
use super::engine::{Engine, Optional, Propagation};
use super::literal::{Fact, Lit};
use super::relaxation::{Progress, Relaxation};
use super::store::Store;
use super::variable::Variable;
use crate::base::{Budget, Stopped, Ticks};
use crate::check::Refusal;
use crate::encode::flat::Flat;
use crate::problem::model::VarId;

/// Why a search has returned.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stop {
    Solved,
    /// There is no solution under the root.
    Refuted,
    /// There is none with the assumptions. [`Solver::core`] says which are to blame.
    Blocked,
    /// It is back at the root, where it can be told what others have found.
    Restarted,
    Paused,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Counts {
    pub(crate) nodes: u64,
    pub(crate) failures: u64,
    /// Those that only the relaxation saw.
    pub(crate) relaxed_failures: u64,
    pub(crate) restarts: u64,
    /// In all the learned clauses.
    pub(crate) literals: u64,
    /// The failures after which it went back more than one level.
    #[cfg(test)]
    pub(crate) backjumps: u64,
}

/// What the checker makes of a solver's claim that there is no solution.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Audit {
    Accepted {
        inferences: u64,
        lemmas: u64,
    },
    /// Some reasons were forgotten, to keep memory within bounds.
    Incomplete,
    Refused(Refusal),
}

#[derive(Clone)]
pub(crate) struct Solver {
    pub(crate) engine: Engine,
    pub(crate) problem: Arc<Compiled>,
    activity: Activity,
    brancher: Brancher,
    analysis: Analysis,
    database: Database,
    restarts: Restarts,
    relaxation: Option<Box<Relaxation>>,
    /// While the search is confined, how many clauses had been learned before.
    lasting: usize,
    /// They are decided first, each on a level of its own.
    assumptions: Vec<Fact>,
    /// No literal below this is recycled.
    permanent: usize,
    /// Since literals were last recycled.
    literals_made: usize,
    pub(crate) counts: Counts,
}

impl Solver {
    pub(crate) fn new(flat: &Flat, purpose: Purpose, budget: &Budget) -> Result<Self, Stopped> {
        let (engine, problem) = compile(flat, purpose, budget)?;
        let mut solver = Self {
            brancher: Brancher::new(&problem),
            permanent: problem.booleans,
            engine,
            problem: Arc::new(problem),
            activity: Activity::new(),
            analysis: Analysis::default(),
            database: Database::new(),
            restarts: Restarts::new(),
            relaxation: None,
            lasting: 0,
            assumptions: Vec::new(),
            literals_made: 0,
            counts: Counts::default(),
        };
        solver.make_room();
        Ok(solver)
    }

    fn make_room(&mut self) {
        let (booleans, integers) = (self.store().booleans(), self.store().integers());
        self.activity.grow(booleans, integers);
        self.brancher.phases.resize(booleans, false);
    }

    #[inline]
    fn literal(&mut self, fact: Fact) -> Lit {
        let lit = self.engine.literal(fact);
        if lit.var() >= self.problem.booleans
            && self
                .brancher
                .phases
                .get(lit.var())
                .is_none_or(|_| self.activity.of(lit.var()) == 0.0)
        {
            self.literals_made += 1;
            self.make_room();
        }
        lit
    }

    #[inline]
    pub(crate) fn store(&self) -> &Store {
        &self.engine.store
    }

    pub(crate) fn ticks(&self) -> Ticks {
        self.engine.ticks()
    }

    #[inline]
    pub(crate) fn variable(&self, var: VarId) -> Variable {
        self.problem.variables[var]
    }

    /// The values of the problem's own variables, once solved.
    pub(crate) fn solution(&self) -> Vec<i64> {
        self.problem.variables[..self.problem.own]
            .iter()
            .map(|variable| variable.bounds(self.store()).0)
            .collect()
    }

    /// The least that the cost can be at this node.
    pub(crate) fn least_cost(&self) -> Option<i64> {
        Some(self.store().min(self.problem.cost?))
    }

    /// The least that the cost can be anywhere, unless the search is confined.
    pub(crate) fn root_cost(&self) -> Option<i64> {
        Some(self.store().root_min(self.problem.cost?))
    }

    pub(crate) fn is_at_root(&self) -> bool {
        self.store().level() == 0
    }

    pub(crate) fn set_restarts(&mut self, policy: Policy) {
        self.restarts.policy = policy;
    }

    /// Searches until there is news, or for about this long.
    pub(crate) fn search(&mut self, ticks: Ticks) -> Stop {
        let (limit, nodes) = (self.ticks().saturating_add(ticks), self.counts.nodes);
        loop {
            match self.propagate(limit) {
                Propagation::Paused => return Stop::Paused,
                Propagation::Failed => {
                    self.counts.failures += 1;
                    if !self.learn() {
                        return Stop::Refuted;
                    }
                    continue;
                }
                Propagation::Fixpoint => {}
            }
            if self.is_at_root() && self.is_crowded() {
                self.reduce();
            } else if self.restarts.is_due() || self.is_crowded() {
                self.counts.restarts += 1;
                self.restart();
                return Stop::Restarted;
            } else if self.ticks() > limit && self.counts.nodes > nodes {
                // Not before a choice, since just finding a relaxation unchanged may take a whole turn.
                return Stop::Paused;
            }
            let fact = match self.assumptions.get(self.store().level() - self.engine.store.root) {
                Some(&fact) if self.store().holds(!fact) => return Stop::Blocked,
                Some(&fact) => fact,
                None => match self.branch() {
                    Some(fact) => fact,
                    None => return Stop::Solved,
                },
            };
            self.decide(fact);
        }
    }

    /// Propagates, with any relaxation.
    #[inline]
    fn propagate(&mut self, limit: Ticks) -> Propagation {
        loop {
            let end = self.engine.propagate(limit);
            let is_assuming = (1..self.assumptions.len())
                .contains(&(self.engine.store.level() - self.engine.store.root));
            let Some(relaxation) =
                self.relaxation.as_mut().filter(|_| end == Propagation::Fixpoint && !is_assuming)
            else {
                return end;
            };
            match relaxation.propagate(&mut self.engine, limit) {
                Ok(Progress::Settled) => return end,
                Ok(Progress::Paused) => return Propagation::Paused,
                Ok(Progress::Inferred) if self.ticks() > limit => return Propagation::Paused,
                Ok(Progress::Inferred) => {}
                Err(_) => {
                    self.counts.relaxed_failures += 1;
                    self.engine.note_conflict();
                    return Propagation::Failed;
                }
            }
        }
    }

    /// At a settled root, gives it a linear relaxation, and says whether there is one to give.
    pub(crate) fn relax(&mut self) -> bool {
        // The checker would have to take these on trust.
        if self.engine.proof.is_none() {
            let rows = self.implied_costs();
            self.engine.implied.extend(rows);
        }
        // The rows may speak of any literal that there now is.
        self.permanent = self.store().booleans();
        self.relaxation = Relaxation::new(&mut self.engine, &self.problem).map(Box::new);
        self.relaxation.is_some()
    }

    /// The steps of the simplex so far.
    pub(crate) fn pivots(&self) -> u64 {
        self.relaxation.as_ref().map_or(0, |relaxation| relaxation.iterations())
    }

    fn is_crowded(&self) -> bool {
        self.engine.store.root == 0 && self.engine.clauses.learned.len() > self.database.limit
    }

    #[inline]
    fn decide(&mut self, fact: Fact) {
        self.counts.nodes += 1;
        self.engine.charge(40);
        self.brancher.open_level();
        self.engine.decide(fact);
    }

    #[inline]
    fn backtrack(&mut self, level: usize) {
        if level >= self.store().level() {
            return;
        }
        self.brancher.undo(level);
        if self.engine.memory.is_silent {
            return self.engine.backtrack(level, |_| ());
        }
        let (activity, phases) = (&mut self.activity, &mut self.brancher.phases);
        self.engine.backtrack(level, |lit| {
            phases[lit.var()] = lit.is_positive();
            activity.insert(lit.var());
        });
    }

    pub(crate) fn restart(&mut self) {
        self.restarts.begin_run();
        self.backtrack(self.engine.store.root);
    }

    /// Propagates where it stands, and says whether that left every domain a value.
    pub(crate) fn settle(&mut self, budget: &Budget) -> Result<bool, Stopped> {
        loop {
            match self.engine.propagate(self.ticks() + 1_000_000) {
                Propagation::Paused => budget.check()?,
                end => return Ok(end == Propagation::Fixpoint),
            }
        }
    }

    /// From now on, wants only solutions with this fact. The checker takes it as given.
    pub(crate) fn require(&mut self, fact: Fact) {
        self.release();
        self.engine.presume(fact);
        let _ = self.engine.impose(fact);
    }

    pub(crate) fn require_cost_below(&mut self, cost: i64) {
        if let Some(view) = self.problem.cost {
            self.require(view.at_most(cost - 1));
        }
    }

    pub(crate) fn assume(&mut self, assumptions: Vec<Fact>) {
        let shared =
            self.assumptions.iter().zip(&assumptions).take_while(|(old, new)| old == new).count();
        self.backtrack(self.engine.store.root + shared);
        self.assumptions = assumptions;
    }

    /// Once blocked, the places of some assumptions that cannot all hold, in rising order.
    pub(crate) fn core(&mut self) -> Vec<usize> {
        let last = self.store().level() - self.engine.store.root;
        let levels = self.levels_behind(!self.assumptions[last]);
        levels
            .into_iter()
            .rev()
            .map(|level| level - self.engine.store.root - 1)
            .chain([last])
            .collect()
    }

    /// From a settled root, makes a new root for a search of one part of the space. What is learned there is
    /// short, since it leaves out what holds in that part, and is forgotten by [`release`](Self::release).
    /// `narrow` says what holds, by calls of [`impose`](Self::impose).
    pub(crate) fn confine(
        &mut self,
        budget: &Budget,
        narrow: impl FnOnce(&mut Self) -> bool,
    ) -> bool {
        debug_assert!(self.is_at_root() && self.engine.proof.is_none());
        self.lasting = self.engine.clauses.learned.len();
        self.decide(Lit::TRUE.into());
        self.engine.store.root = 1;
        let is_possible = narrow(self) && self.settle(budget) == Ok(true);
        self.engine.store.count_as_root(true);
        is_possible
    }

    /// While it is being confined, adds a fact unless that is false.
    #[inline]
    pub(crate) fn impose(&mut self, fact: Fact) -> bool {
        self.engine.impose(fact).is_ok()
    }

    /// While it is being confined, gives a variable a value unless it lacks that.
    #[inline]
    pub(crate) fn fix(&mut self, var: VarId, value: i64) -> bool {
        let variable = self.variable(var);
        match variable.equal(value, self.store()) {
            Some(lit) => self.impose(lit.into()),
            None => self.impose(variable.at_least(value)) && self.impose(variable.at_most(value)),
        }
    }

    /// At the root, drops what slows a node and is not needed: learned clauses, and optional propagators.
    pub(crate) fn travel_light(&mut self) {
        self.engine.clauses.retain_learned(0, |_, _| false);
        self.engine.optional = Optional::Never;
    }

    /// Goes back to the true root.
    pub(crate) fn release(&mut self) {
        let was_confined = self.engine.store.root == 1;
        if was_confined {
            self.engine.store.count_as_root(false);
        }
        self.backtrack(0);
        if was_confined {
            self.engine.clauses.retain_learned(self.lasting, |_, _| false);
            if self.literals_made > 100 + self.store().integers() / 4 {
                self.recycle();
            }
        }
    }

    /// Makes the search lean towards the solution that it stands at.
    pub(crate) fn adopt(&mut self) {
        self.brancher.guide =
            Some(Arc::new(Guide::of(self.store(), self.problem.booleans, &self.brancher.phases)));
        self.engine.charge(2 * (self.problem.booleans + self.store().integers()) as Ticks);
    }

    /// Makes the search lean towards these values of some of the problem's variables, and what follows from them.
    pub(crate) fn lean_towards(
        &mut self,
        values: impl Iterator<Item = (VarId, i64)>,
        budget: &Budget,
    ) -> Result<(), Stopped> {
        self.release();
        if !self.settle(budget)? {
            return Ok(());
        }
        self.decide(Lit::TRUE.into());
        for (var, value) in values {
            if self.variable(var).contains(value, self.store()) {
                self.fix(var, value);
            }
        }
        // Even after a failure, what has been inferred is the best guess.
        let settled = self.settle(budget);
        self.adopt();
        self.backtrack(0);
        settled.map(drop)
    }

    /// `None` unless it was made to be certified, and has found that there is no solution.
    pub(crate) fn audit(&self) -> Option<Audit> {
        let proof = self.engine.proof.as_ref().filter(|_| self.engine.is_refuted)?;
        Some(match &proof.refusal {
            None if proof.checker.is_refuted() => {
                Audit::Accepted { inferences: proof.inferences, lemmas: proof.lemmas }
            }
            _ if proof.has_gap => Audit::Incomplete,
            refusal => Audit::Refused(refusal.clone().unwrap_or(Refusal::Lemma)),
        })
    }
}
