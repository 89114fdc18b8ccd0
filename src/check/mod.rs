//! Checks the reasoning of the finite-domain engine, and shares no logic with it.
//!
//! The checker holds the constraints and its own domains. A lemma says that some atoms cannot all hold.
//! It is checked by assuming them and following its steps to a contradiction. Each step names one clause
//! or one rule, and an atom that follows from it: with the opposite atom, the rule must plainly have no
//! solution (Flippo and others, "A multi-stage proof logging framework", 2024).

mod domains;
mod graphs;
mod linear;
mod resources;
mod rules;

use rustc_hash::FxHashMap;

use self::domains::Domains;
pub(crate) use self::linear::{Addend, Inequality};
pub(crate) use self::rules::{Rule, Task, Term};
use crate::encode::flat::Atom;
use crate::problem::model::{Ranges, VarId};

pub(crate) type RuleId = usize;
/// Whatever name the prover gives a clause.
pub(crate) type ClauseId = u64;
/// Numbers that tell the checker where to look, such as the ends of an overloaded window.
pub(crate) type Hint = [i64; 2];

#[derive(Clone, Debug)]
pub(crate) enum Ground {
    Clause(ClauseId),
    Rule(RuleId, Hint),
    /// Inequalities, added up with these multipliers.
    Sum(Vec<(i128, RuleId)>),
}

#[derive(Clone, Debug)]
pub(crate) struct Step {
    pub(crate) ground: Ground,
    /// `None` stands for a contradiction.
    pub(crate) conclusion: Option<Atom>,
}

/// What the checker did not accept.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Refusal {
    Inference(String),
    Lemma,
    Inequality,
}

#[derive(Clone, Default)]
pub(crate) struct Checker {
    domains: Domains,
    /// Each holds where its condition does.
    rules: Vec<(Rule, Option<Atom>)>,
    clauses: FxHashMap<ClauseId, Box<[Atom]>>,
    is_refuted: bool,
}

/// What is given, and so trusted.
impl Checker {
    pub(crate) fn given_variable(&mut self, domain: Ranges) -> VarId {
        self.domains.add(domain)
    }

    pub(crate) fn given_rule(&mut self, rule: Rule, condition: Option<Atom>) -> RuleId {
        self.rules.push((rule, condition));
        self.rules.len() - 1
    }

    pub(crate) fn given_clause(&mut self, id: ClauseId, atoms: Box<[Atom]>) {
        self.clauses.insert(id, atoms);
    }

    pub(crate) fn given_atom(&mut self, atom: Atom) {
        self.is_refuted |= !self.domains.assume(atom);
        self.domains.commit();
    }
}

/// What is derived, and so checked.
impl Checker {
    /// Whether it has been shown that there is no solution.
    pub(crate) fn is_refuted(&self) -> bool {
        self.is_refuted
    }

    /// Whether the steps lead from a clause's negation to a contradiction.
    pub(crate) fn follows(&mut self, clause: &[Atom], steps: &[Step]) -> Result<(), Refusal> {
        let verdict = self.refutes(clause, steps);
        self.domains.undo(0);
        verdict?.then_some(()).ok_or(Refusal::Lemma)
    }

    /// Checks a lemma, and keeps it for later steps.
    pub(crate) fn learn(
        &mut self,
        id: ClauseId,
        clause: &[Atom],
        steps: &[Step],
    ) -> Result<(), Refusal> {
        self.follows(clause, steps)?;
        match *clause {
            [] => self.is_refuted = true,
            [atom] => self.given_atom(atom),
            _ => _ = self.clauses.insert(id, clause.into()),
        }
        Ok(())
    }

    pub(crate) fn forget(&mut self, id: ClauseId) {
        self.clauses.remove(&id);
    }

    /// A new variable that equals the sum, and the two inequalities that say so: at least, and at most.
    pub(crate) fn define(&mut self, sum: &[(i128, Addend)]) -> (VarId, [RuleId; 2]) {
        let (range, sides) = linear::definition(sum, self.domains.len(), &self.domains);
        let var = self.domains.add(range);
        (var, sides.map(|side| self.given_rule(Rule::Linear(side), None)))
    }

    fn accept(&mut self, claim: Inequality, follows: bool) -> Result<RuleId, Refusal> {
        (follows || self.is_refuted)
            .then(|| self.given_rule(Rule::Linear(claim), None))
            .ok_or(Refusal::Inequality)
    }

    /// Accepts an inequality that follows from a sum of others and the domains.
    pub(crate) fn derive(
        &mut self,
        claim: Inequality,
        sum: &[(i128, RuleId)],
    ) -> Result<RuleId, Refusal> {
        let follows = self.add_up(sum).is_some_and(|sum| {
            Inequality::contradict(&[(1, &sum), (1, &claim.opposite())], &self.domains)
        });
        self.accept(claim, follows)
    }

    /// Accepts an inequality if `scale` times it follows both where `split` holds and where it does not. Each
    /// of those cases has its own multiplier, and a sum of other inequalities.
    pub(crate) fn derive_by_cases(
        &mut self,
        claim: Inequality,
        scale: i128,
        split: &Inequality,
        cases: &[(i128, Vec<(i128, RuleId)>); 2],
    ) -> Result<RuleId, Refusal> {
        let follows =
            [split, &split.opposite()].into_iter().zip(cases).all(|(case, (multiplier, sum))| {
                let refutes = |sum| {
                    Inequality::contradict(
                        &[(1, &sum), (*multiplier, case), (scale, &claim.opposite())],
                        &self.domains,
                    )
                };
                self.add_up(sum).is_some_and(refutes)
            });
        self.accept(claim, follows)
    }

    /// Accepts a clause as an inequality.
    pub(crate) fn derive_some(
        &mut self,
        clause: &[Atom],
        steps: &[Step],
    ) -> Result<RuleId, Refusal> {
        self.follows(clause, steps)?;
        self.accept(
            Inequality {
                terms: clause.iter().map(|&atom| (-1, Addend::Indicator(atom))).collect(),
                bound: -1,
            },
            true,
        )
    }

    /// Accepts that at most one atom holds. Each with each later one must lead to a contradiction, by at most one step.
    pub(crate) fn derive_at_most_one(
        &mut self,
        atoms: &[Atom],
        steps: &[Option<Step>],
    ) -> Result<RuleId, Refusal> {
        let mut steps = steps.iter();
        for (place, &one) in atoms.iter().enumerate() {
            for &other in &atoms[place + 1..] {
                self.follows(&[!one, !other], steps.next().map_or(&[], Option::as_slice))?;
            }
        }
        self.accept(
            Inequality {
                terms: atoms.iter().map(|&atom| (1, Addend::Indicator(atom))).collect(),
                bound: 1,
            },
            true,
        )
    }

    fn refutes(&mut self, clause: &[Atom], steps: &[Step]) -> Result<bool, Refusal> {
        if self.is_refuted || !clause.iter().all(|&atom| self.domains.assume(!atom)) {
            return Ok(true);
        }
        for step in steps {
            let mark = self.domains.mark();
            let follows = step.conclusion.is_some_and(|atom| !self.domains.assume(!atom))
                || self.is_violated(&step.ground);
            self.domains.undo(mark);
            if !follows {
                return Err(Refusal::Inference(self.name(&step.ground).to_owned()));
            } else if step.conclusion.is_none_or(|atom| !self.domains.assume(atom)) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn is_violated(&mut self, ground: &Ground) -> bool {
        match ground {
            Ground::Clause(id) => (self.clauses.get(id))
                .is_some_and(|atoms| atoms.iter().all(|&atom| self.domains.holds(!atom))),
            Ground::Rule(id, hint) => {
                self.rule(*id).is_some_and(|rule| rule.is_violated(&self.domains, *hint))
            }
            Ground::Sum(parts) => {
                self.add_up(parts).is_some_and(|sum| sum.is_violated(&self.domains))
            }
        }
    }

    /// The rule, if it is in force.
    fn rule(&self, id: RuleId) -> Option<&Rule> {
        let (rule, condition) = self.rules.get(id)?;
        condition.is_none_or(|atom| self.domains.holds(atom)).then_some(rule)
    }

    fn add_up(&self, parts: &[(i128, RuleId)]) -> Option<Inequality> {
        let part = |&(multiplier, id): &(i128, RuleId)| match self.rule(id)? {
            Rule::Linear(inequality) => Some((multiplier, inequality)),
            _ => None,
        };
        Inequality::sum(&parts.iter().map(part).collect::<Option<Vec<_>>>()?)
    }

    fn name(&self, ground: &Ground) -> &'static str {
        match ground {
            Ground::Clause(_) => "a clause",
            Ground::Rule(id, _) => self.rules.get(*id).map_or("no rule", |(rule, _)| rule.name()),
            Ground::Sum(_) => "a sum of inequalities",
        }
    }
}
