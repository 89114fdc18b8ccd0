//! Simplification on relations. It keeps the number of solutions.
//!
//! Each constraint is rewritten by what is known, joined with the others on its variables, and read
//! for what it forces: a value, or two equal literals. Two gates with the same relation and inputs
//! have equal outputs. Each new fact wakes the constraints on the variable that it removes.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use super::equalities::Equalities;
use super::formula::Formula;
use super::proof::Proof;
use super::two_sat;
use crate::base::{Budget, Stopped};
use crate::problem::cnf::{Lit, Var};
use crate::problem::rank3::Position::{A, B, C};
use crate::problem::rank3::{Constraint, Position, Relation};
use crate::sat::tuning;

/// A formula on the roots of the equalities. Each constraint has distinct variables, in order.
pub(crate) struct Simplified {
    pub(crate) formula: Formula,
    pub(crate) equalities: Equalities,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Progress {
    pub(crate) units: usize,
    pub(crate) equivalences: usize,
    pub(crate) gates: usize,
}

enum Halt {
    Refuted,
    Stopped,
}

impl From<Stopped> for Halt {
    fn from(_: Stopped) -> Self {
        Self::Stopped
    }
}

type Key = [u32; 3];

/// Items are the long clauses and then the constraints, under one numbering.
struct Simplifier<'a> {
    /// A finished one is `None`.
    long: Vec<Option<Vec<Lit>>>,
    /// A finished one is R255.
    constraints: Vec<Constraint>,
    equalities: Equalities,
    occurrences: Vec<Vec<u32>>,
    is_queued: Vec<bool>,
    /// Pairs go first, so that the triples around them can take them in. Long clauses go last.
    queues: [VecDeque<u32>; 3],
    long_allowance: usize,
    by_scope: FxHashMap<Key, u32>,
    /// For two inputs and a relation with its output at position 0, that output.
    gates: FxHashMap<Key, Lit>,
    proof: &'a mut Proof,
    progress: &'a mut Progress,
}

/// `None` means that the formula is refuted.
pub(crate) fn simplify(
    formula: Formula,
    proof: &mut Proof,
    progress: &mut Progress,
    budget: &Budget,
) -> Result<Option<Simplified>, Stopped> {
    let mut simplifier = Simplifier {
        long: Vec::with_capacity(formula.long.len()),
        constraints: Vec::with_capacity(formula.constraints.len()),
        equalities: Equalities::new(formula.variables),
        occurrences: vec![Vec::new(); formula.variables + 1],
        is_queued: Vec::new(),
        queues: Default::default(),
        long_allowance: tuning::LONG_CLAUSE_PASSES * formula.long.literals().len(),
        by_scope: FxHashMap::with_capacity_and_hasher(
            formula.constraints.len(),
            Default::default(),
        ),
        gates: FxHashMap::default(),
        proof,
        progress,
    };
    match simplifier.run(&formula, budget) {
        Ok(()) => simplifier.finish(formula.variables, budget).map(Some),
        Err(Halt::Refuted) => Ok(None),
        Err(Halt::Stopped) => Err(Stopped),
    }
}

fn key(variables: &[Var]) -> Key {
    std::array::from_fn(|place| variables.get(place).map_or(u32::MAX, |var| var.index() as u32))
}

impl Simplifier<'_> {
    fn run(&mut self, formula: &Formula, budget: &Budget) -> Result<(), Halt> {
        for (index, clause) in formula.long.clauses().enumerate() {
            budget.check_at(index)?;
            self.long.push(Some(clause.to_vec()));
            self.register(clause.iter().map(|lit| lit.var()));
        }
        for (index, &constraint) in formula.constraints.iter().enumerate() {
            budget.check_at(index)?;
            self.push(constraint);
        }
        for _ in 0..tuning::CYCLE_SEARCHES {
            self.settle(budget)?;
            if !self.merge_cycles(budget)? {
                break;
            }
        }
        self.settle(budget)
    }

    fn register(&mut self, scope: impl Iterator<Item = Var>) {
        let item = self.is_queued.len() as u32;
        scope.for_each(|var| self.occurrences[var.index()].push(item));
        self.is_queued.push(false);
        self.wake(item);
    }

    fn push(&mut self, constraint: Constraint) {
        self.constraints.push(constraint);
        self.register(constraint.variables().iter().copied());
    }

    fn wake(&mut self, item: u32) {
        if !std::mem::replace(&mut self.is_queued[item as usize], true) {
            let constraint =
                (item as usize).checked_sub(self.long.len()).map(|index| self.constraints[index]);
            self.queues[constraint.map_or(2, |c| usize::from(c.variables().len() == 3))]
                .push_back(item);
        }
    }

    fn settle(&mut self, budget: &Budget) -> Result<(), Halt> {
        for step in 0.. {
            budget.check_at(step)?;
            let Some(item) = self.queues.iter_mut().find_map(VecDeque::pop_front) else { break };
            self.is_queued[item as usize] = false;
            match (item as usize).checked_sub(self.long.len()) {
                Some(index) => self.revisit(index)?,
                None if self.long_allowance > 0 => self.shorten(item as usize),
                None => {}
            }
        }
        Ok(())
    }

    fn shorten(&mut self, index: usize) {
        self.long[index] = self.long[index].take().and_then(|clause| self.rewritten(clause));
        if let Some(clause) = self.long[index].take_if(|clause| clause.len() <= 3) {
            self.push(Constraint::clause(&clause));
        }
    }

    /// `None` if the clause is satisfied.
    fn rewritten(&mut self, mut clause: Vec<Lit>) -> Option<Vec<Lit>> {
        self.long_allowance = self.long_allowance.saturating_sub(clause.len());
        let truth = self.equalities.truth();
        clause.iter_mut().for_each(|lit| *lit = self.equalities.find(*lit));
        clause.retain(|&lit| lit != !truth);
        clause.sort_unstable();
        clause.dedup();
        let is_satisfied =
            clause.last() == Some(&truth) || clause.windows(2).any(|pair| pair[0] == !pair[1]);
        (!is_satisfied).then_some(clause)
    }

    /// The constraint on roots that are not constant, and those roots, which it may not all depend on.
    fn substituted(&self, constraint: Constraint) -> (Constraint, Vec<Var>) {
        let mut roots = [Lit::default(); 3];
        let roots = &mut roots[..constraint.variables().len()];
        roots
            .iter_mut()
            .zip(constraint.variables())
            .for_each(|(root, var)| *root = self.equalities.find(var.lit(true)));
        let renamed = Constraint::on_literals(constraint.relation(), roots);
        let truth = self.equalities.truth().var();
        let fixed = renamed.positions().iter().filter(|&&position| renamed.at(position) == truth);
        let relation =
            fixed.fold(renamed.relation(), |relation, &position| relation.reduce(position, true));
        let cases = renamed
            .variables()
            .iter()
            .copied()
            .filter(|&var| self.proof.is_wanted() && var != truth);
        (renamed.with_relation(relation).simplified().sorted(), cases.collect())
    }

    /// The live constraint on exactly these variables.
    fn on_scope(&self, variables: &[Var]) -> Option<usize> {
        let index = *self.by_scope.get(&key(variables))? as usize;
        let found = &self.constraints[index];
        (found.relation() != Relation::ALWAYS && found.variables() == variables).then_some(index)
    }

    /// The constraints on two of a triple's variables, each with its relation on the triple's positions.
    fn pairs_within(&self, triple: Constraint) -> [Option<(usize, Relation)>; 3] {
        [(A, B), (A, C), (B, C)].map(|(one, other)| {
            let index = (triple.variables().len() == 3)
                .then(|| self.on_scope(&[triple.at(one), triple.at(other)]))??;
            Some((index, self.constraints[index].relation().swap(B, one).swap(C, other)))
        })
    }

    fn revisit(&mut self, index: usize) -> Result<(), Halt> {
        let old = self.constraints[index];
        if old.relation() == Relation::ALWAYS {
            return Ok(());
        }
        self.constraints[index] = old.with_relation(Relation::ALWAYS);
        let (mut new, cases) = self.substituted(old);
        loop {
            let pairs = self.pairs_within(new).into_iter().flatten();
            let mut relation = pairs.fold(new.relation(), |relation, (_, pair)| relation & pair);
            if let Some(twin) = self.on_scope(new.variables()) {
                relation = relation & self.constraints[twin].relation();
                self.constraints[twin] = new.with_relation(Relation::ALWAYS);
            }
            let arity = new.variables().len();
            new = new.with_relation(relation).simplified();
            if new.variables().len() == arity {
                break;
            }
        }
        if self.proof.is_wanted() && new != old {
            for clause in new.relation().fewest_clauses() {
                self.proof.add_by_cases(&clause.on(new).collect::<Vec<_>>(), &cases);
            }
        }
        match new.relation() {
            Relation::NEVER => return Err(Halt::Refuted),
            Relation::ALWAYS => return Ok(()),
            _ => {}
        }
        self.constraints[index] = new;
        self.by_scope.insert(key(new.variables()), index as u32);
        self.deduce(new)
    }

    /// Acts on one fact that the constraint shows. That wakes the constraint again, for the others.
    fn deduce(&mut self, constraint: Constraint) -> Result<(), Halt> {
        let (relation, positions) = (constraint.relation(), constraint.positions());
        let lit = |position: Position| constraint.at(position).lit(true);
        for &position in positions {
            if let Some(value) = relation.forced(position) {
                self.progress.units += 1;
                self.proof.add_by_cases(&[lit(position) ^ !value], constraint.variables());
                return self.join(lit(position) ^ !value, self.equalities.truth());
            }
        }
        for (one, other) in
            [(B, C), (A, C), (A, B)].into_iter().filter(|(one, _)| positions.contains(one))
        {
            let differ = relation & (Relation::literal(one, true) ^ Relation::literal(other, true));
            if differ == Relation::NEVER || differ == relation {
                self.progress.equivalences += 1;
                return self.equate(
                    lit(one),
                    lit(other) ^ (differ == relation),
                    constraint.variables(),
                );
            }
        }
        // Rotate each position in turn down to 0, keeping the other two in order.
        for (output, inputs, gate) in [
            (C, [A, B], relation),
            (B, [A, C], relation.swap(B, C)),
            (A, [B, C], relation.swap(A, B).swap(B, C)),
        ] {
            if positions.len() == 3 && gate.determines(C) {
                let is_negated = gate.negate(C) < gate;
                let [a, b] = inputs.map(|input| constraint.at(input));
                let name =
                    [a.index() as u32, b.index() as u32, gate.min(gate.negate(C)).number().into()];
                let known = *self.gates.entry(name).or_insert(lit(output) ^ is_negated);
                if self.equalities.find(known) != self.equalities.find(lit(output) ^ is_negated) {
                    self.progress.gates += 1;
                    self.equate(known, lit(output) ^ is_negated, &[a, b])?;
                }
            }
        }
        Ok(())
    }

    fn equate(&mut self, one: Lit, other: Lit, cases: &[Var]) -> Result<(), Halt> {
        self.proof.add_by_cases(&[!one, other], cases);
        self.proof.add_by_cases(&[one, !other], cases);
        self.join(one, other)
    }

    fn join(&mut self, one: Lit, other: Lit) -> Result<(), Halt> {
        let truth = self.equalities.truth().var();
        let mut roots = [one, other].map(|lit| self.equalities.find(lit));
        roots.sort_by_key(|root| (root.var() == truth, self.occurrences[root.var().index()].len()));
        let [child, parent] = roots;
        if child == !parent {
            self.proof.add(&[one]);
            return Err(Halt::Refuted);
        }
        if child != parent {
            self.equalities.join(child, parent);
            let items = std::mem::take(&mut self.occurrences[child.var().index()]);
            items.iter().for_each(|&item| self.wake(item));
            if parent.var() != truth {
                self.occurrences[parent.var().index()].extend(items);
            }
        }
        Ok(())
    }

    /// Joins the literals on each cycle of implications, and says whether there was any.
    fn merge_cycles(&mut self, budget: &Budget) -> Result<bool, Halt> {
        let mut pairs = Vec::new();
        for &constraint in &self.constraints {
            for clause in constraint.relation().prime_clauses() {
                let mut literals = clause.on(constraint);
                if let (Some(one), Some(other), None) =
                    (literals.next(), literals.next(), literals.next())
                {
                    self.proof.add_by_cases(&[one, other], constraint.variables());
                    pairs.push([one, other]);
                }
            }
        }
        let variables = self.equalities.truth().var().index();
        let components = two_sat::components(variables, &pairs, budget)?;
        let mut leaders: Vec<Option<Lit>> = vec![None; 2 * variables];
        let before = self.progress.equivalences;
        for lit in Var::all(variables).flat_map(|var| [var.lit(true), var.lit(false)]) {
            let leader = *leaders[(u32::MAX - components[lit.index()]) as usize].get_or_insert(lit);
            if self.equalities.find(leader) != self.equalities.find(lit) {
                self.progress.equivalences += 1;
                self.equate(leader, lit, &[])?;
            }
        }
        Ok(self.progress.equivalences > before)
    }

    fn finish(mut self, variables: usize, budget: &Budget) -> Result<Simplified, Stopped> {
        let mut is_kept: Vec<bool> =
            self.constraints.iter().map(|c| c.relation() != Relation::ALWAYS).collect();
        let live = self.constraints.iter().filter(|triple| triple.relation() != Relation::ALWAYS);
        for (step, triple) in live.enumerate() {
            budget.check_at(step)?;
            for (index, pair) in self.pairs_within(*triple).into_iter().flatten() {
                is_kept[index] &= triple.relation() & pair != triple.relation();
            }
        }
        let mut formula = Formula::new(variables);
        formula.constraints.extend(
            self.constraints.iter().zip(is_kept).filter_map(|(&c, is_kept)| is_kept.then_some(c)),
        );
        for (step, clause) in std::mem::take(&mut self.long).into_iter().flatten().enumerate() {
            budget.check_at(step)?;
            self.rewritten(clause).into_iter().for_each(|clause| formula.long.push(clause));
        }
        Ok(Simplified { formula, equalities: self.equalities })
    }
}
