//! Bounded variable elimination, with subsumption, as a preparation for clause learning.
//!
//! A variable's clauses can be replaced by all their resolvents on it. That is done wherever it makes
//! the formula no larger. It keeps satisfiability but not the number of solutions.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::proof::Proof;
use crate::base::{Budget, Stopped};
use crate::problem::cnf::{Assignment, Cnf, Lit, Var};
use crate::sat::tuning;

pub(crate) struct Eliminated {
    pub(crate) cnf: Cnf,
    pub(crate) variables: usize,
    /// The removed clauses, each with its eliminated literal first.
    removed: Cnf,
}

impl Eliminated {
    /// Gives values to the eliminated variables, the last first.
    pub(crate) fn extend(&self, solution: &mut Assignment) {
        for clause in (0..self.removed.len()).rev().map(|index| self.removed.clause(index)) {
            if !clause.iter().any(|&lit| solution.is_true(lit)) {
                solution.set(clause[0]);
            }
        }
    }
}

struct Eliminator<'a> {
    /// Each is sorted; a removed one is `None`.
    clauses: Vec<Option<Vec<Lit>>>,
    /// For each clause, a bit for each variable modulo 64.
    signatures: Vec<u64>,
    /// For each literal, its clauses, and some removed ones.
    occurrences: Vec<Vec<u32>>,
    counts: Vec<usize>,
    /// Clauses that have yet to be tried on the others.
    fresh: Vec<usize>,
    heap: BinaryHeap<Reverse<(usize, Var)>>,
    is_queued: Vec<bool>,
    removed: Cnf,
    allowance: usize,
    proof: &'a mut Proof,
}

/// No clause may name a variable twice.
pub(crate) fn eliminate(
    cnf: &Cnf,
    proof: &mut Proof,
    budget: &Budget,
) -> Result<Eliminated, Stopped> {
    let mut eliminator = Eliminator {
        clauses: Vec::new(),
        signatures: Vec::new(),
        occurrences: vec![Vec::new(); 2 * cnf.variables()],
        counts: vec![0; 2 * cnf.variables()],
        fresh: Vec::new(),
        heap: BinaryHeap::new(),
        is_queued: vec![false; cnf.variables()],
        removed: Cnf::new(cnf.variables()),
        allowance: 1_000_000 + 100 * cnf.literals().len(),
        proof,
    };
    for (index, clause) in cnf.clauses().enumerate() {
        budget.check_at(index)?;
        let mut clause = clause.to_vec();
        clause.sort_unstable();
        eliminator.add(clause);
    }
    let mut variables = 0;
    for step in 0.. {
        budget.check_at(step)?;
        if eliminator.allowance == 0 {
            break;
        } else if let Some(index) = eliminator.fresh.pop() {
            eliminator.subsume_with(index);
        } else if let Some(Reverse((estimate, var))) = eliminator.heap.pop() {
            match eliminator.pairs(var) {
                pairs if pairs > estimate => eliminator.heap.push(Reverse((pairs, var))),
                _ => {
                    variables += usize::from(eliminator.resolve(var));
                    eliminator.is_queued[var.index()] = false;
                }
            }
        } else {
            break;
        }
    }
    let mut rest = Cnf::new(cnf.variables());
    eliminator.clauses.into_iter().flatten().for_each(|clause| rest.push(clause));
    Ok(Eliminated { cnf: rest, variables, removed: eliminator.removed })
}

/// `None` for a tautology.
fn resolvent(one: &[Lit], other: &[Lit], pivot: Var) -> Option<Vec<Lit>> {
    let mut literals: Vec<Lit> =
        one.iter().chain(other).copied().filter(|lit| lit.var() != pivot).collect();
    literals.sort_unstable();
    literals.dedup();
    literals.windows(2).all(|pair| pair[0] != !pair[1]).then_some(literals)
}

impl Eliminator<'_> {
    fn pairs(&self, var: Var) -> usize {
        self.counts[var.lit(true).index()] * self.counts[var.lit(false).index()]
    }

    fn touch(&mut self, var: Var) {
        if !std::mem::replace(&mut self.is_queued[var.index()], true) {
            self.heap.push(Reverse((0, var)));
        }
    }

    fn add(&mut self, clause: Vec<Lit>) {
        for &lit in &clause {
            self.occurrences[lit.index()].push(self.clauses.len() as u32);
            self.counts[lit.index()] += 1;
            self.touch(lit.var());
        }
        self.signatures
            .push(clause.iter().fold(0, |bits, lit| bits | 1 << (lit.var().index() % 64)));
        self.fresh.push(self.clauses.len());
        self.clauses.push(Some(clause));
    }

    fn remove(&mut self, index: usize) -> Vec<Lit> {
        let clause = self.clauses[index].take().unwrap_or_default();
        for &lit in &clause {
            self.counts[lit.index()] -= 1;
            self.touch(lit.var());
        }
        clause
    }

    fn live(&mut self, lit: Lit) -> Vec<u32> {
        let list = &mut self.occurrences[lit.index()];
        self.allowance = self.allowance.saturating_sub(list.len());
        list.retain(|&index| self.clauses[index as usize].is_some());
        list.clone()
    }

    /// Removes the clauses that contain this one, and shortens those that would but for one sign.
    fn subsume_with(&mut self, index: usize) {
        let Some(clause) = self.clauses[index].clone() else { return };
        let uses = |lit: &&Lit| self.counts[lit.index()] + self.counts[(!**lit).index()];
        let Some(&rarest) = clause.iter().min_by_key(uses) else { return };
        for other in
            self.live(rarest).into_iter().chain(self.live(!rarest)).map(|other| other as usize)
        {
            if other == index || self.signatures[index] & !self.signatures[other] != 0 {
                continue;
            }
            let Some(larger) = &self.clauses[other] else { continue };
            let mut absent = clause.iter().filter(|lit| larger.binary_search(lit).is_err());
            match (absent.next(), absent.next()) {
                (None, _) => drop(self.remove(other)),
                (Some(&lit), None) if larger.binary_search(&!lit).is_ok() => {
                    let mut shorter = self.remove(other);
                    shorter.retain(|&kept| kept != !lit);
                    self.proof.add(&shorter);
                    self.add(shorter);
                }
                _ => {}
            }
        }
    }

    /// Eliminates the variable, if that adds no clauses.
    fn resolve(&mut self, var: Var) -> bool {
        if self.pairs(var) > tuning::MOST_RESOLUTIONS {
            return false;
        }
        let sides = [true, false].map(|value| self.live(var.lit(value)));
        let clause = |index: &u32| self.clauses[*index as usize].as_deref().unwrap_or_default();
        let (mut resolvents, most) = (Vec::new(), sides[0].len() + sides[1].len());
        for (one, other) in
            sides[0].iter().flat_map(|one| sides[1].iter().map(move |other| (one, other)))
        {
            self.allowance = self.allowance.saturating_sub(clause(one).len() + clause(other).len());
            resolvents.extend(resolvent(clause(one), clause(other), var));
            if resolvents.len() > most
                || resolvents.last().is_some_and(|last| last.len() > tuning::WIDEST_RESOLVENT)
            {
                return false;
            }
        }
        for &index in sides.iter().flatten() {
            let mut clause = self.remove(index as usize);
            clause.sort_by_key(|lit| lit.var() != var);
            self.removed.push(clause);
        }
        for resolvent in resolvents {
            self.proof.add(&resolvent);
            self.add(resolvent);
        }
        most > 0
    }
}
