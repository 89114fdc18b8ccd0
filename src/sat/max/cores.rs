//! Core-guided search (OLL) on varisat.
//!
//! A core is a set of wishes that cannot all hold, so its lightest weight is lost for certain.
//! That weight moves from its members to the lower bound, and to a new wish: that no more than one
//! of them breaks. When that wish is in a core in turn, "no more than two" follows it. Costs never
//! change, so an assignment that grants all the remaining wishes is optimal.
//!
//! Heavy wishes are assumed first, for heavy cores and early solutions. New wishes wait until the
//! old ones are satisfiable, since disjoint cores are the cheapest to find.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::part::Part;
use super::totalizer::Totalizer;
use crate::base::Stopped;
use crate::problem::cnf::{Cnf, Lit, Var};
use crate::sat::cdcl::Cdcl;
use crate::sat::tuning;

const NAME: &str = "varisat's cores";

struct Search<'a> {
    part: &'a Part,
    cdcl: Cdcl<'a>,
    tick: &'a dyn Fn(u64),
    variables: usize,
    /// The weight that is lost if each literal is false.
    weights: BTreeMap<Lit, u64>,
    lower: u64,
    totalizers: Vec<Totalizer>,
    /// For a wish that at most so many inputs of a totalizer are true: which, and how many.
    limits: FxHashMap<Lit, (usize, usize)>,
    /// Such wishes that are still to be made, with their weights.
    pending: Vec<(usize, usize, u64)>,
}

/// Solves a part. `tick` hears of the steps taken, and may give other engines a turn.
pub(crate) fn solve(part: &Part, tick: &dyn Fn(u64)) -> Result<(), Stopped> {
    let mut cnf = Cnf::new(part.wishes.variables());
    let mut weights = BTreeMap::new();
    for (index, weight) in part.wishes.weights.iter().enumerate() {
        part.budget.check_at(index)?;
        *weights.entry(part.wishes.guard(index, &mut cnf)).or_default() += weight;
    }
    // Loading is slow on large problems, and the other engines should not have to wait for it.
    for _ in 0..cnf.len() / 1000 {
        tick(100_000);
    }
    let monitor = Box::new(|bytes: &[u8]| {
        tick(tuning::CORE_TICKS_PER_BYTE * bytes.len() as u64);
        Ok(())
    });
    let mut search = Search {
        part,
        cdcl: Cdcl::monitored(&cnf, &part.budget, monitor)?,
        tick,
        variables: cnf.variables(),
        weights,
        lower: 0,
        totalizers: Vec::new(),
        limits: FxHashMap::default(),
        pending: Vec::new(),
    };
    search.run()
}

impl Search<'_> {
    fn run(&mut self) -> Result<(), Stopped> {
        let mut level = self.level_below(u64::MAX).unwrap_or(1);
        while !self.part.is_solved() {
            let heavy = self.weights.iter().filter(|&(_, &weight)| weight >= level);
            let assumptions: Vec<Lit> = heavy.map(|(&lit, _)| lit).collect();
            if let Some(core) = self.core(&assumptions)? {
                let core = self.shrink(core)?;
                self.relax(&core);
                continue;
            }
            let model = self.cdcl.model();
            let wishes = &self.part.wishes;
            let values: Vec<bool> =
                Var::all(wishes.variables()).map(|var| model.is_true(var.lit(true))).collect();
            self.part.offer(&values, wishes.cost(&values), NAME);
            if self.pending.is_empty() {
                let Some(next) = self.level_below(level) else { break };
                level = next;
            }
            self.add_pending()?;
            self.harden();
        }
        Ok(())
    }

    /// The least weight to assume next: half of the greatest that is not assumed yet.
    fn level_below(&self, level: u64) -> Option<u64> {
        self.weights.values().filter(|&&weight| weight < level).max().map(|top| top.div_ceil(2))
    }

    fn core(&mut self, assumptions: &[Lit]) -> Result<Option<Vec<Lit>>, Stopped> {
        (self.tick)(500 + 20 * self.variables as u64);
        self.cdcl.core(assumptions)
    }

    /// Small cores make small totalizers and strong bounds.
    fn shrink(&mut self, mut core: Vec<Lit>) -> Result<Vec<Lit>, Stopped> {
        for _ in 0..3 {
            core.reverse();
            match self.core(&core)? {
                Some(smaller) if smaller.len() < core.len() => core = smaller,
                _ => break,
            }
        }
        // Each attempt to drop a member may cost a whole assignment.
        if core.len() > 1 && core.len() * self.variables <= 1_000_000 {
            core.sort_by_key(|lit| self.weights[lit]);
            for member in core.clone() {
                let rest: Vec<Lit> = core.iter().copied().filter(|&lit| lit != member).collect();
                if rest.len() < core.len() {
                    core = self.core(&rest)?.unwrap_or(core);
                }
            }
        }
        Ok(core)
    }

    fn relax(&mut self, core: &[Lit]) {
        let Some(least) = core.iter().map(|lit| self.weights[lit]).min() else {
            // The hardened wishes, which every better assignment grants, cannot all hold.
            return self.part.prove(self.part.upper(), NAME);
        };
        self.lower += least;
        self.part.prove(self.lower.min(self.part.upper()), NAME);
        for lit in core {
            let rest = self.weights.remove(lit).map(|weight| weight - least);
            self.weights.extend(rest.filter(|&rest| rest > 0).map(|rest| (*lit, rest)));
            self.pending.extend(self.limits.get(lit).map(|&(sum, most)| (sum, most + 1, least)));
        }
        let broken: Vec<Lit> = core.iter().map(|&lit| !lit).collect();
        self.cdcl.add_clause(&broken);
        self.pending.push((self.totalizers.len(), 1, least));
        self.totalizers.push(Totalizer::new(&broken));
    }

    fn add_pending(&mut self) -> Result<(), Stopped> {
        let mut cnf = Cnf::new(self.variables);
        for (sum, most, weight) in self.pending.drain(..) {
            if let Some(more) = self.totalizers[sum].more_than(most, &mut cnf) {
                *self.weights.entry(!more).or_default() += weight;
                self.limits.insert(!more, (sum, most));
            }
        }
        self.variables = cnf.variables();
        for (index, clause) in cnf.clauses().enumerate() {
            self.part.budget.check_at(index)?;
            self.cdcl.add_clause(clause);
        }
        Ok(())
    }

    /// A wish that outweighs the gap between the bounds holds in every optimum.
    fn harden(&mut self) {
        let gap = self.part.upper().saturating_sub(self.lower);
        self.weights.retain(|&lit, &mut weight| {
            if weight > gap {
                self.cdcl.add_clause(&[lit]);
            }
            weight <= gap
        });
    }
}
