//! Branch and bound, with a lower bound from unit propagation, in the manner of MaxSatz.
//!
//! At each node, the unit clauses are propagated as if they were hard. The clauses behind a
//! conflict cannot all hold, so their least weight is added to the bound and taken from each of
//! them, and the hunt goes on with what is left. A variable whose two values both end in conflict
//! gives such a set too. A node whose bound reaches the best known cost is closed.

use super::Started;
use super::part::Part;
use super::wishes::Clauses;
use crate::base::{Ticks, Turn, Worker};
use crate::problem::cnf::{Lit, Var};
use crate::sat::tuning;

const NAME: &str = "branch and bound";

struct Branch<'a> {
    part: &'a Part,
    clauses: Clauses,
    is_true: Vec<bool>,
    /// For each clause, its literals that are not false, and those that decisions made true.
    open: Vec<u32>,
    satisfied: Vec<u32>,
    cost: u64,
    /// Each with whether its opposite is still to be tried.
    decisions: Vec<(Lit, bool)>,
    /// The weight that this node's bound has not used; 0 for satisfied clauses.
    spare: Vec<u64>,
    units: Vec<usize>,
    /// The literals that propagation supposes, and for each variable the clause that forced it.
    supposed: Vec<Lit>,
    reasons: Vec<Option<usize>>,
    /// The clauses behind a conflict.
    blamed: Vec<usize>,
    taken: Vec<(Var, usize)>,
    /// For each literal, how much it is wanted, and by how many clauses of two literals.
    demand: Vec<(f64, u32)>,
    steps: u64,
}

pub(crate) fn start(part: &Part) -> Started<'_> {
    let variables = part.wishes.variables();
    if variables > tuning::BRANCH_VARIABLES || part.wishes.size() > tuning::BRANCH_SIZE {
        return None;
    }
    let clauses = part.wishes.clauses(&part.budget).ok()?;
    Some(Box::new(Branch {
        part,
        is_true: vec![false; 2 * variables],
        open: clauses.cnf.clauses().map(|clause| clause.len() as u32).collect(),
        satisfied: vec![0; clauses.weights.len()],
        cost: 0,
        decisions: Vec::new(),
        spare: clauses.weights.clone(),
        units: Vec::new(),
        supposed: Vec::new(),
        reasons: vec![None; variables],
        blamed: Vec::new(),
        taken: Vec::new(),
        demand: vec![(0.0, 0); 2 * variables],
        steps: 0,
        clauses,
    }))
}

impl Worker for Branch<'_> {
    fn turn(&mut self, _: Ticks) -> Turn {
        self.steps = 0;
        while self.steps < 50_000 {
            if let Some((lit, has_sibling)) = self.choose() {
                self.decide(lit, has_sibling);
            } else if !self.backtrack() {
                self.part.prove(self.part.upper(), NAME);
                return Turn::Done;
            }
        }
        Turn::Worked(self.steps)
    }
}

impl Branch<'_> {
    fn decide(&mut self, lit: Lit, has_sibling: bool) {
        self.decisions.push((lit, has_sibling));
        self.is_true[lit.index()] = true;
        self.clauses.with(lit).for_each(|clause| self.satisfied[clause] += 1);
        for clause in self.clauses.with(!lit) {
            self.open[clause] -= 1;
            self.cost += if self.open[clause] == 0 { self.clauses.weights[clause] } else { 0 };
        }
    }

    /// Moves to the next open branch, if there is one.
    fn backtrack(&mut self) -> bool {
        while let Some((lit, has_sibling)) = self.decisions.pop() {
            self.is_true[lit.index()] = false;
            self.clauses.with(lit).for_each(|clause| self.satisfied[clause] -= 1);
            for clause in self.clauses.with(!lit) {
                self.cost -= if self.open[clause] == 0 { self.clauses.weights[clause] } else { 0 };
                self.open[clause] += 1;
            }
            if has_sibling {
                self.decide(!lit, false);
                return true;
            }
        }
        false
    }

    /// The next decision and whether its opposite needs trying, or `None` if the node is closed.
    fn choose(&mut self) -> Option<(Lit, bool)> {
        let upper = self.part.upper();
        if self.cost >= upper {
            return None;
        }
        self.survey();
        let demand = |lit: Lit| self.demand[lit.index()].0;
        let merit = |var: Var| {
            let (high, low) = (demand(var.lit(true)), demand(var.lit(false)));
            high * low + high + low
        };
        let wanted = Var::all(self.reasons.len()).filter(|&var| merit(var) > 0.0);
        let Some(var) = wanted.max_by(|&a, &b| merit(a).total_cmp(&merit(b))) else {
            let values: Vec<bool> = self.is_true.iter().step_by(2).copied().collect();
            self.part.offer(&values, self.cost, NAME);
            return None;
        };
        let lit = var.lit(demand(var.lit(true)) >= demand(var.lit(false)));
        let has_sibling = demand(!lit) > 0.0;
        let bound = self.bound(upper);
        if self.decisions.is_empty() {
            self.part.prove(bound, NAME);
        }
        let gap = upper.checked_sub(bound).filter(|&gap| gap > 0)?;
        let forced = self.units.iter().find(|&&clause| self.spare[clause] >= gap);
        Some(forced.map_or((lit, has_sibling), |&clause| (self.last_hope(clause), false)))
    }

    /// Finds the unit clauses, and weighs the literals of the undecided ones.
    fn survey(&mut self) {
        self.units.clear();
        self.demand.fill((0.0, 0));
        self.steps += 2 * self.spare.len() as u64;
        for (index, clause) in self.clauses.cnf.clauses().enumerate() {
            let open = self.open[index];
            let is_live = self.satisfied[index] == 0 && open > 0;
            self.spare[index] = if is_live { self.clauses.weights[index] } else { 0 };
            if is_live {
                self.units.extend((open == 1).then_some(index));
                let worth = self.spare[index] as f64 * if open == 2 { 4.0 } else { 1.0 };
                for &lit in clause.iter().filter(|&&lit| !self.is_true[(!lit).index()]) {
                    self.demand[lit.index()].0 += worth;
                    self.demand[lit.index()].1 += u32::from(open == 2);
                }
            }
        }
    }

    /// A cost that every assignment below this node reaches. It stops once it has `enough`.
    fn bound(&mut self, enough: u64) -> u64 {
        let (mut bound, limit) = (self.cost, self.steps + tuning::BRANCH_NODE_TICKS);
        let mut candidates = Var::all(self.reasons.len());
        while bound < enough && self.steps < limit {
            self.blamed.clear();
            let found = self.units_conflict() || candidates.any(|var| self.fails_both_ways(var));
            self.retract(0);
            if !found {
                break;
            }
            self.blamed.sort_unstable();
            self.blamed.dedup();
            let least = self.blamed.iter().map(|&clause| self.spare[clause]).min().unwrap_or(0);
            self.blamed.iter().for_each(|&clause| self.spare[clause] -= least);
            bound += least;
        }
        bound
    }

    fn units_conflict(&mut self) -> bool {
        (0..self.units.len()).any(|index| {
            let clause = self.units[index];
            self.spare[clause] > 0 && self.propagate(self.last_hope(clause), Some(clause))
        })
    }

    fn fails_both_ways(&mut self, var: Var) -> bool {
        let lits = [var.lit(true), var.lit(false)];
        if lits.iter().any(|lit| self.is_true[lit.index()] || self.demand[lit.index()].1 == 0) {
            return false;
        }
        // The value that shortens fewer clauses is the likelier to survive, so it goes first.
        let first = var.lit(self.demand[lits[0].index()].1 > self.demand[lits[1].index()].1);
        let length = self.supposed.len();
        self.blamed.clear();
        [first, !first].into_iter().all(|lit| {
            let fails = self.propagate(lit, None);
            self.retract(length);
            fails
        })
    }

    /// The one literal of a clause that is not false.
    fn last_hope(&self, clause: usize) -> Lit {
        let clause = self.clauses.cnf.clause(clause);
        *clause.iter().find(|&&lit| !self.is_true[(!lit).index()]).unwrap_or(&clause[0])
    }

    /// Supposes a literal and what follows. At a conflict it adds to `blamed` and returns true.
    fn propagate(&mut self, lit: Lit, reason: Option<usize>) -> bool {
        if self.is_true[lit.index()] {
            return false;
        }
        let mut next = self.supposed.len();
        self.is_true[lit.index()] = true;
        self.reasons[lit.var().index()] = reason;
        self.supposed.push(lit);
        let mut conflict = None;
        while let (None, Some(&lit)) = (conflict, self.supposed.get(next)) {
            next += 1;
            self.steps += 2 * self.clauses.with(!lit).len() as u64;
            for clause in self.clauses.with(!lit) {
                self.open[clause] -= 1;
                if self.open[clause] > 1 || self.spare[clause] == 0 || conflict.is_some() {
                    continue;
                }
                let last = self.last_hope(clause);
                if self.is_true[(!last).index()] {
                    conflict = Some(clause);
                } else if !self.is_true[last.index()] {
                    self.is_true[last.index()] = true;
                    self.reasons[last.var().index()] = Some(clause);
                    self.supposed.push(last);
                }
            }
        }
        if let Some(conflict) = conflict {
            self.blame(conflict);
        }
        // These were queued, but their clauses were never shortened.
        for lit in self.supposed.drain(next..) {
            self.is_true[lit.index()] = false;
            self.reasons[lit.var().index()] = None;
        }
        conflict.is_some()
    }

    fn blame(&mut self, conflict: usize) {
        let mut next = self.blamed.len();
        self.blamed.push(conflict);
        while let Some(&clause) = self.blamed.get(next) {
            next += 1;
            // Reasons are lifted out meanwhile, so that each is followed once.
            for lit in self.clauses.cnf.clause(clause) {
                if let Some(reason) = self.reasons[lit.var().index()].take() {
                    self.blamed.push(reason);
                    self.taken.push((lit.var(), reason));
                }
            }
        }
        for (var, reason) in self.taken.drain(..) {
            self.reasons[var.index()] = Some(reason);
        }
    }

    fn retract(&mut self, length: usize) {
        for lit in self.supposed.drain(length..) {
            self.is_true[lit.index()] = false;
            self.reasons[lit.var().index()] = None;
            self.clauses.with(!lit).for_each(|clause| self.open[clause] += 1);
        }
    }
}
