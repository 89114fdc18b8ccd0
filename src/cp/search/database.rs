//! Keeps the learned clauses: adds them, rewards those that help, deletes the rest, and trades them with other solvers.

use std::sync::Arc;

use super::Solver;
use crate::cp::compile::Compiled;
use crate::cp::engine::ClauseRef;
use crate::cp::literal::{Fact, Lit};
use crate::cp::store::Reason;
use crate::cp::tuning;

/// A clause that any solver of the same problem understands.
pub(crate) type Shared = Arc<[Fact]>;

/// Clauses that have yet to be handed on.
#[derive(Clone, Default)]
pub(crate) struct Outbox {
    pub(crate) short: Vec<Shared>,
    /// The others with no more than this glue.
    pub(crate) long: Vec<Shared>,
    glue: u32,
}

#[derive(Clone)]
pub(super) struct Database {
    increment: f32,
    /// The number of learned clauses at which some are next deleted.
    pub(super) limit: usize,
    growth: usize,
    /// `None` while nobody wants its clauses.
    outbox: Option<Outbox>,
}

impl Database {
    pub(super) fn new() -> Self {
        Self {
            increment: 1.0,
            limit: tuning::FIRST_CLAUSES,
            growth: tuning::MORE_CLAUSES,
            outbox: None,
        }
    }
}

/// Core-guided search adds variables that the other solvers do not have.
fn is_common(fact: Fact, problem: &Compiled) -> bool {
    !matches!(fact, Fact::AtLeast(side, _) if side.var() >= problem.integers)
}

impl Solver {
    /// Learns from a failure, and jumps back. It returns false if there is no solution under the root.
    pub(super) fn learn(&mut self) -> bool {
        let Some((glue, level)) = (!self.engine.is_refuted).then(|| self.analyse()).flatten()
        else {
            if self.engine.store.root == 0 && !std::mem::replace(&mut self.engine.is_refuted, true)
            {
                self.engine.prove_clause(&[]);
            }
            return false;
        };
        let clause = std::mem::take(&mut self.analysis.clause);
        self.engine.prove_clause(&clause);
        self.export(&clause, glue);
        #[cfg(test)]
        {
            self.counts.backjumps += u64::from(level + 1 < self.store().level());
        }
        self.backtrack(level);
        let reason = self.attach(&clause, glue);
        let pruning = self.engine.store.assign(clause[0], reason);
        debug_assert!(pruning.is_ok());
        self.restarts.note(glue);
        self.counts.literals += clause.len() as u64;
        self.activity.decay(tuning::ACTIVITY_DECAY);
        self.database.increment /= tuning::CLAUSE_DECAY;
        self.analysis.clause = clause;
        true
    }

    #[cfg(test)]
    pub(crate) fn forget_often(&mut self) {
        (self.database.limit, self.database.growth) = (6, 1);
    }

    fn attach(&mut self, clause: &[Lit], glue: u32) -> Reason {
        match *clause {
            [_] => Reason::Given,
            [one, other] if self.engine.store.root == 0 => {
                self.engine.clauses.add_binary([one, other])
            }
            _ => {
                let reason = self.engine.clauses.add(clause, glue);
                self.engine
                    .clauses
                    .learned
                    .last()
                    .copied()
                    .into_iter()
                    .for_each(|clause| self.reward(clause));
                reason
            }
        }
    }

    #[inline]
    pub(super) fn reward(&mut self, clause: ClauseRef) {
        let clauses = &mut self.engine.clauses;
        if *clauses.glue(clause) == 0 {
            return;
        }
        clauses.set_activity(clause, clauses.activity(clause) + self.database.increment);
        if self.database.increment > 1e20 {
            self.database.increment *= 1e-20;
            for clause in clauses.learned.clone() {
                clauses.set_activity(clause, clauses.activity(clause) * 1e-20);
            }
        }
    }

    /// At a sealed root, deletes the less active half of the clauses that join many levels.
    pub(super) fn reduce(&mut self) {
        let (engine, mut doomed, mut loose) = (&mut self.engine, Vec::new(), Vec::new());
        for clause in engine.clauses.learned.clone() {
            if engine.clauses.literals(clause).any(|lit| engine.store.is_true(lit)) {
                doomed.push(clause);
            } else if *engine.clauses.glue(clause) > tuning::LASTING_GLUE {
                loose.push(clause);
            }
        }
        loose.sort_by(|&one, &other| {
            engine.clauses.activity(one).total_cmp(&engine.clauses.activity(other))
        });
        doomed.extend(&loose[..loose.len() / 2]);
        doomed.sort_unstable();
        doomed.iter().for_each(|&clause| engine.forget_clause(clause));
        engine.charge(300 * engine.clauses.learned.len() as u64);
        engine.clauses.retain_learned(0, |_, clause| doomed.binary_search(&clause).is_err());
        self.database.limit =
            (self.database.limit + self.database.growth).max(engine.clauses.learned.len() * 5 / 4);
        self.recycle();
    }

    /// At a sealed root, takes back the literals that were made for clauses that are gone.
    pub(super) fn recycle(&mut self) {
        let (engine, first) = (&mut self.engine, self.permanent);
        let mut is_used = vec![false; engine.store.booleans() - first];
        for lit in engine.clauses.learned.iter().flat_map(|&clause| engine.clauses.literals(clause))
        {
            lit.var().checked_sub(first).into_iter().for_each(|var| is_used[var] = true);
        }
        for (var, is_used) in (first..).zip(&mut is_used) {
            *is_used |= [true, false]
                .into_iter()
                .any(|holds| engine.clauses.is_watched(Lit::positive(var).is(holds)));
        }
        let is_unwanted = |var: usize| var >= first && !is_used[var - first];
        engine.store.recycle(is_unwanted);
        self.activity.forget(is_unwanted);
        engine.charge(5 * (engine.store.integers() + engine.store.booleans()) as u64);
        self.literals_made = 0;
    }

    fn export(&mut self, clause: &[Lit], glue: u32) {
        let (store, problem) = (&self.engine.store, &self.problem);
        let Some(outbox) = self.database.outbox.as_mut().filter(|_| store.root == 0) else {
            return;
        };
        let list = if glue <= tuning::SHORT_CLAUSE.0 && clause.len() <= tuning::SHORT_CLAUSE.1 {
            &mut outbox.short
        } else if glue <= outbox.glue && clause.len() <= tuning::LONG_CLAUSE {
            &mut outbox.long
        } else {
            return;
        };
        let facts = clause.iter().map(|&lit| store.fact(lit));
        list.extend(facts.clone().all(|fact| is_common(fact, problem)).then(|| facts.collect()));
    }

    /// What it has learned since it was last asked. From now on it keeps short clauses, and long ones up to this glue.
    pub(crate) fn take_shared(&mut self, glue: u32) -> Outbox {
        let empty = Outbox { glue, ..Outbox::default() };
        let mut outbox = self.database.outbox.replace(empty).unwrap_or_default();
        let found = self.engine.discoveries.drain(..);
        outbox
            .short
            .extend(found.filter(|&fact| is_common(fact, &self.problem)).map(|fact| [fact].into()));
        outbox
    }

    /// At the root, adds a clause from another solver.
    pub(crate) fn add_shared(&mut self, clause: &[Fact]) {
        debug_assert!(self.engine.store.level() == 0 && self.engine.proof.is_none());
        let open: Vec<Fact> =
            clause.iter().copied().filter(|&fact| !self.engine.store.holds(!fact)).collect();
        match open[..] {
            _ if open.iter().any(|&fact| self.engine.store.holds(fact)) => {}
            [] => self.engine.is_refuted = true,
            [fact] => _ = self.engine.impose(fact),
            _ => {
                let lits: Vec<Lit> = open.into_iter().map(|fact| self.literal(fact)).collect();
                self.attach(&lits, tuning::LASTING_GLUE + 1);
            }
        }
    }
}
