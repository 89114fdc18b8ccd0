//! Puts the engine's constraints and inferences before the independent [`Checker`].

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::{ClauseRef, Engine};
use crate::check::{self, Addend, Checker, ClauseId, Ground, Refusal, Rule, RuleId, Step};
use crate::cp::inequality::{Inequality, Summand};
use crate::cp::literal::{Fact, Lit, Side, View};
use crate::cp::store::{Meaning, Reason, Store};
use crate::encode::flat::{Atom, Test};
use crate::problem::model::{Ranges, VarId};

/// A constraint that the checker has as a rule.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(in crate::cp) enum Source {
    Row(u32),
    Edge(Side, u32),
    Group(u32),
    Propagator(u32),
    Implied(u32),
    /// One that the checker was given or has accepted later, by its own number.
    Checked(RuleId),
}

/// Why `scale` times a cut holds: `sum` is at most its bound, or else above it. For each case there is its
/// multiplier, and the inequalities to add.
pub(in crate::cp) struct Split {
    pub(in crate::cp) scale: i128,
    pub(in crate::cp) sum: Inequality,
    pub(in crate::cp) sides: [(i128, Vec<(i128, Source)>); 2],
}

#[derive(Clone, Default)]
pub(in crate::cp) struct Proof {
    pub(in crate::cp) checker: Checker,
    /// The checker's number for each variable. That of a literal with a meaning is not used.
    integers: Vec<VarId>,
    booleans: Vec<VarId>,
    rules: FxHashMap<Source, RuleId>,
    /// How many more of the engine's clauses than one have a name.
    copies: FxHashMap<ClauseId, u32>,
    /// The steps of the next lemma, each with its position on the trail.
    steps: Vec<(usize, Step)>,
    /// The root's events before this position are known to the checker.
    pub(super) proved: usize,
    /// The first thing that could not be checked. Nothing is checked after it.
    pub(in crate::cp) refusal: Option<Refusal>,
    /// Whether that was an inference whose reason had been forgotten.
    pub(in crate::cp) has_gap: bool,
    pub(in crate::cp) inferences: u64,
    pub(in crate::cp) lemmas: u64,
}

/// It does not depend on the order of the atoms.
fn name(atoms: &[Atom]) -> ClauseId {
    let scramble = |atom| {
        let hash = FxBuildHasher.hash_one(atom);
        (hash ^ hash >> 32)
            .wrapping_mul(0x9E37_79B9_7F4A_7C15)
            .rotate_left(29)
            .wrapping_mul(hash | 1)
    };
    atoms.iter().map(scramble).fold(0, u64::wrapping_add)
}

impl Proof {
    pub(in crate::cp) fn atom(&self, fact: Fact, store: &Store) -> Atom {
        match fact {
            Fact::AtLeast(side, value) if side.sign() > 0 => {
                Atom::new(self.integers[side.var()], Test::Above, value - 1)
            }
            Fact::AtLeast(..) => !self.atom(!fact, store),
            Fact::Lit(lit) if !lit.is_positive() => !self.atom((!lit).into(), store),
            Fact::Lit(lit) => match store.meaning(lit.var()) {
                Meaning::Nothing => Atom::new(self.booleans[lit.var()], Test::Above, 0),
                Meaning::Equal(side, value) => {
                    Atom::new(self.integers[side.var()], Test::Equal, value)
                }
                Meaning::AtLeast(side, value) => self.atom(Fact::AtLeast(side, value), store),
            },
        }
    }

    fn atoms(&self, lits: impl IntoIterator<Item = Lit>, store: &Store) -> Vec<Atom> {
        lits.into_iter().map(|lit| self.atom(lit.into(), store)).collect()
    }

    fn term(&self, view: View) -> check::Term {
        check::Term {
            sign: view.side.sign(),
            var: self.integers[view.side.var()],
            offset: view.offset,
        }
    }

    fn inequality(&self, inequality: &Inequality, store: &Store) -> check::Inequality {
        let term = |&(coefficient, summand): &(i128, Summand)| match summand {
            Summand::Lit(lit) => (coefficient, Addend::Indicator(self.atom(lit.into(), store))),
            Summand::Side(side) => {
                (coefficient * i128::from(side.sign()), Addend::Variable(self.integers[side.var()]))
            }
        };
        check::Inequality {
            terms: inequality.terms.iter().map(term).collect(),
            bound: inequality.bound,
        }
    }

    fn give(&mut self, source: Source, rule: Rule, condition: Lit, store: &Store) {
        let condition = (condition != Lit::TRUE).then(|| self.atom(condition.into(), store));
        self.rules.insert(source, self.checker.given_rule(rule, condition));
    }

    fn sum(&self, parts: &[(i128, Source)]) -> Vec<(i128, RuleId)> {
        parts
            .iter()
            .map(|&(multiplier, source)| {
                (
                    multiplier,
                    if let Source::Checked(rule) = source { rule } else { self.rules[&source] },
                )
            })
            .collect()
    }

    fn accept(&mut self, verdict: Result<RuleId, Refusal>) -> Source {
        self.refusal = self.refusal.take().or(verdict.clone().err());
        Source::Checked(verdict.unwrap_or(RuleId::MAX))
    }

    /// Checks a lemma by the steps that have been noted, and keeps it if it is a clause.
    fn conclude(&mut self, clause: &[Atom]) {
        self.steps.sort_by_key(|step| step.0);
        let steps: Vec<Step> = self.steps.drain(..).map(|step| step.1).collect();
        (self.inferences, self.lemmas) = (self.inferences + steps.len() as u64, self.lemmas + 1);
        if self.refusal.is_none() {
            if clause.len() > 1 {
                *self.copies.entry(name(clause)).or_default() += 1;
            }
            self.refusal = self.checker.learn(name(clause), clause, &steps).err();
        }
    }
}

impl Engine {
    /// Gives the checker the domains and constraints as they now are.
    pub(super) fn start_proof(&mut self) {
        let (mut proof, store) =
            (Proof { proved: self.store.trail.len(), ..Proof::default() }, &self.store);
        for var in 0..store.integers() {
            proof
                .integers
                .push(proof.checker.given_variable(store.ranges(Side::positive(var).into())));
        }
        for var in 0..store.booleans() {
            let (low, high) = Summand::Lit(Lit::positive(var)).bounds(store);
            let is_plain = store.meaning(var) == Meaning::Nothing;
            proof.booleans.push(if is_plain {
                proof.checker.given_variable(Ranges::between(low, high))
            } else {
                0
            });
        }
        let binaries = (0..2 * store.booleans() as u32)
            .map(Lit)
            .flat_map(|lit| self.clauses.implied(lit).map(move |other| vec![!lit, other]));
        for clause in binaries
            .chain(self.clauses.long().map(|clause| self.clauses.literals(clause).collect()))
        {
            let atoms = proof.atoms(clause, store);
            proof.copies.insert(name(&atoms), u32::MAX / 2);
            proof.checker.given_clause(name(&atoms), atoms.into());
        }
        for (row, (inequality, condition)) in (0..).zip(self.rows()) {
            proof.give(
                Source::Row(row),
                Rule::Linear(proof.inequality(&inequality, store)),
                condition,
                store,
            );
        }
        for (place, inequality) in (0..).zip(&self.implied) {
            proof.give(
                Source::Implied(place),
                Rule::Linear(proof.inequality(inequality, store)),
                Lit::TRUE,
                store,
            );
        }
        for from in (0..self.edges.keys() as u32).map(Side) {
            for (place, edge) in (0..).zip(&self.edges[from.index()]) {
                let rule = Rule::Linear(proof.inequality(&edge.inequality(from), store));
                proof.give(Source::Edge(from, place), rule, edge.condition, store);
            }
        }
        for (group, lits) in (0..).zip(self.groups()) {
            proof.give(
                Source::Group(group),
                Rule::AtMostOne(proof.atoms(lits.iter().copied(), store)),
                Lit::TRUE,
                store,
            );
        }
        for (index, slot) in (0..).zip(&self.slots) {
            proof.give(
                Source::Propagator(index),
                slot.propagator.rule(&|view| proof.term(view)),
                slot.guard.max(slot.propagator.condition()),
                store,
            );
        }
        if self.is_refuted {
            proof.checker.given_atom(proof.atom(Lit::FALSE.into(), store));
        }
        self.proof = Some(Box::new(proof));
    }

    /// Notes a step of the next lemma. The checker needs none for what follows from a domain.
    #[inline]
    pub(in crate::cp) fn note_step(&mut self, reason: Reason, fact: Fact, position: usize) {
        let (Some(proof), store) = (&mut self.proof, &self.store) else { return };
        let rule = |source, hint| Ground::Rule(proof.rules[&source], hint);
        let ground = match reason {
            Reason::Given
            | Reason::Value(_)
            | Reason::Passed(_)
            | Reason::Fixed
            | Reason::Skipped => return,
            Reason::Decisions => return proof.has_gap |= proof.refusal.is_none(),
            Reason::Binary(cause, effect) => {
                Ground::Clause(name(&proof.atoms([!cause, effect], store)))
            }
            Reason::Clause(clause) => {
                Ground::Clause(name(&proof.atoms(self.clauses.literals(clause), store)))
            }
            Reason::Group(group, _) => rule(Source::Group(group), [0; 2]),
            Reason::Row(row, _) => rule(Source::Row(row), [0; 2]),
            Reason::Edge(from, place) | Reason::EdgeOff(from, place) => {
                rule(Source::Edge(from, place), [0; 2])
            }
            Reason::Note(index) => match &self.memory.notes[index as usize] {
                crate::cp::propagators::Note { sum: Some(parts), .. } => {
                    Ground::Sum(proof.sum(parts))
                }
                note => rule(Source::Propagator(note.owner), note.hint),
            },
        };
        let conclusion = (fact != Lit::FALSE.into()).then(|| proof.atom(fact, store));
        proof.steps.push((position, Step { ground, conclusion }));
    }

    pub(in crate::cp) fn note_failure(&mut self) {
        let (fact, reason) = self.store.failure;
        self.note_step(reason, fact, self.store.trail.len());
    }

    /// Has a clause checked by the steps that have been noted.
    pub(in crate::cp) fn prove_clause(&mut self, lits: &[Lit]) {
        if let Some(proof) = &mut self.proof {
            proof.conclude(&proof.atoms(lits.iter().copied(), &self.store));
        }
    }

    /// Whether the checker accepts a clause by the steps that have been noted. It keeps nothing of it.
    #[cfg(test)]
    pub(in crate::cp) fn is_provable(&mut self, clause: impl Iterator<Item = Fact>) -> bool {
        let Some(proof) = &mut self.proof else { return false };
        let atoms: Vec<Atom> = clause.map(|fact| proof.atom(fact, &self.store)).collect();
        let steps: Vec<Step> = proof.steps.drain(..).map(|step| step.1).collect();
        proof.checker.follows(&atoms, &steps).is_ok()
    }

    /// Has the new events of the root checked, and then any failure.
    pub(super) fn prove_root(&mut self, has_failed: bool) {
        let Some(first) = self.proof.as_ref().map(|proof| proof.proved) else { return };
        for position in first..self.store.trail.len() {
            let fact = self.store.fact_at(position);
            self.note_step(self.store.trail[position].reason, fact, position);
            if let Some(proof) = self.proof.as_mut().filter(|proof| !proof.steps.is_empty()) {
                proof.conclude(&[proof.atom(fact, &self.store)]);
            }
        }
        if has_failed {
            self.note_failure();
            self.prove_clause(&[]);
        }
        self.proof.iter_mut().for_each(|proof| proof.proved = self.store.trail.len());
    }

    /// Has the checker take a fact as given.
    pub(in crate::cp) fn presume(&mut self, fact: Fact) {
        if let Some(proof) = &mut self.proof {
            proof.checker.given_atom(proof.atom(fact, &self.store));
        }
    }

    pub(in crate::cp) fn forget_clause(&mut self, clause: ClauseRef) {
        let Some(proof) = &mut self.proof else { return };
        let id = name(&proof.atoms(self.clauses.literals(clause), &self.store));
        match proof.copies.get_mut(&id) {
            Some(copies @ 2..) => *copies -= 1,
            _ => {
                proof.copies.remove(&id);
                proof.checker.forget(id);
            }
        }
    }

    /// At a sealed root, adds a variable that equals the sum, and the rows that make it at least and at most that.
    pub(in crate::cp) fn define_sum(&mut self, terms: Vec<(i128, Summand)>) -> (Side, [Source; 2]) {
        let mut sum = Inequality { terms, bound: 0 };
        let (slack, range) = sum.slack_and_range(&self.store);
        let side = self.add_integer(&Ranges::between(-slack as i64, (range - slack) as i64)).side;
        let rules = self.proof.as_mut().map(|proof| {
            let (var, rules) = proof.checker.define(&proof.inequality(&sum, &self.store).terms);
            proof.integers.push(var);
            rules
        });
        sum.add_view(-1, side.into());
        let sources = [sum.clone(), sum.reversed()].map(|mut row| {
            row.normalise();
            Source::Row(self.add_row(&row, Lit::TRUE))
        });
        self.proof
            .iter_mut()
            .zip(rules)
            .for_each(|(proof, rules)| proof.rules.extend(sources.into_iter().zip(rules)));
        (side, sources)
    }

    /// At a sealed root, adds a normalised row that follows from this sum of inequalities.
    pub(in crate::cp) fn derive_row(&mut self, inequality: &Inequality, parts: &[(i128, Source)]) {
        let source = Source::Row(self.add_row(inequality, Lit::TRUE));
        if let Some(proof) = &mut self.proof {
            let verdict =
                proof.checker.derive(proof.inequality(inequality, &self.store), &proof.sum(parts));
            proof.rules.insert(source, verdict.clone().unwrap_or(RuleId::MAX));
            proof.accept(verdict);
        }
    }

    /// Has the checker take an inequality as another form of a constraint.
    pub(in crate::cp) fn restate(&mut self, inequality: &Inequality) -> Source {
        let give = |proof: &mut Box<Proof>| {
            proof.checker.given_rule(Rule::Linear(proof.inequality(inequality, &self.store)), None)
        };
        Source::Checked(self.proof.as_mut().map_or(0, give))
    }

    pub(in crate::cp) fn prove_by_cases(
        &mut self,
        cut: &Inequality,
        Split { scale, sum, sides }: &Split,
    ) -> Source {
        let Some(proof) = &mut self.proof else { return Source::Checked(0) };
        let sides = sides.each_ref().map(|(multiplier, parts)| (*multiplier, proof.sum(parts)));
        let verdict = proof.checker.derive_by_cases(
            proof.inequality(cut, &self.store),
            *scale,
            &proof.inequality(sum, &self.store),
            &sides,
        );
        proof.accept(verdict)
    }

    /// The inequality that some of these literals is true, as a propagator's constraint requires.
    pub(in crate::cp) fn prove_some(&mut self, lits: &[Lit], propagator: u32) -> Source {
        let Some(proof) = &mut self.proof else { return Source::Checked(0) };
        let step = Step {
            ground: Ground::Rule(proof.rules[&Source::Propagator(propagator)], [0; 2]),
            conclusion: None,
        };
        let verdict =
            proof.checker.derive_some(&proof.atoms(lits.iter().copied(), &self.store), &[step]);
        proof.accept(verdict)
    }

    /// The inequality that at most one of these literals is true, given why each excludes each later one.
    pub(in crate::cp) fn prove_at_most_one(
        &mut self,
        lits: &[Lit],
        reason: impl Fn(Lit, Lit) -> Reason,
    ) -> Source {
        let mut steps = Vec::new();
        for (one, other) in (0..lits.len())
            .flat_map(|one| (one + 1..lits.len()).map(move |other| (lits[one], lits[other])))
        {
            self.note_step(reason(one, other), Lit::FALSE.into(), 0);
            let Some(proof) = &mut self.proof else { break };
            steps.push(proof.steps.pop().map(|step| step.1));
        }
        let Some(proof) = &mut self.proof else { return Source::Checked(0) };
        let verdict = proof
            .checker
            .derive_at_most_one(&proof.atoms(lits.iter().copied(), &self.store), &steps);
        proof.accept(verdict)
    }
}
