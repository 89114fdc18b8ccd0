//! Answers questions about subsets of a Boolean problem, by the cheapest means that works.
//!
//! Propagation comes first. Next is one varisat for many questions: each rule's clauses hold only
//! if its selector variable is assumed, so the failed assumptions are a core. Parity and counting
//! defeat clause learning, so past an effort limit the subset goes to all the engines instead.

use std::cell::Cell;
use std::rc::Rc;

use super::minimise::{Answer, Oracle};
use super::rules::Rules;
use super::{chain, rotation};
use crate::base::{Random, Stats, Stopped};
use crate::problem::Boolean;
use crate::problem::cnf::{Assignment, Cnf, Lit, Var};
use crate::sat::cdcl::Cdcl;
use crate::solve::{Options, boolean};

/// The bytes of proof that varisat may write for one question, besides some for each rule.
pub(super) const EFFORT: usize = 16 << 20;

pub(super) struct BooleanOracle<'a> {
    rules: &'a Rules,
    options: &'a Options,
    effort: usize,
    selectors: Option<Selectors>,
    /// The questions that varisat sits out, and how many it will after its next failure.
    rest: usize,
    next_rest: usize,
    /// The last solution. It gives every variable a value.
    solution: Assignment,
}

struct Selectors {
    cdcl: Cdcl<'static>,
    /// In increasing order.
    loaded: Vec<usize>,
    /// The needed rules whose selectors have been made true for good.
    fixed: usize,
    effort_left: Rc<Cell<usize>>,
}

impl<'a> BooleanOracle<'a> {
    pub(super) fn new(rules: &'a Rules, options: &'a Options, effort: usize) -> Self {
        let solution = Assignment::new();
        Self { rules, options, effort, selectors: None, rest: 0, next_rest: 4, solution }
    }

    fn load(&self, set: &[usize]) -> Result<Selectors, Stopped> {
        let part = self.rules.select(set);
        let mut cnf = Cnf::new(self.rules.variables());
        for (clause, owner) in part.cnf.clauses().zip(&part.owners) {
            let off = owner.map(|place| !selector(self.rules, set[place as usize]));
            cnf.push(clause.iter().copied().chain(off));
        }
        let effort_left = Rc::new(Cell::new(usize::MAX));
        let left = Rc::clone(&effort_left);
        let monitor = move |bytes: &[u8]| {
            left.set(left.get().checked_sub(bytes.len()).ok_or(Stopped)?);
            Ok(())
        };
        let cdcl = Cdcl::monitored(&cnf, &self.options.budget, Box::new(monitor))?;
        Ok(Selectors { cdcl, loaded: set.to_vec(), fixed: 0, effort_left })
    }

    /// `set` is the needed rules and the candidates, in increasing order.
    fn ask_varisat(
        &mut self,
        set: &[usize],
        needed: &[usize],
        candidates: &[usize],
    ) -> Result<Answer, Stopped> {
        let rules = self.rules;
        // Rules that have been dropped still slow the solver down, so it is renewed as they mount up.
        let fits = |Selectors { loaded, .. }: &Selectors| {
            loaded.len() <= 2 * set.len() && set.iter().all(|r| loaded.binary_search(r).is_ok())
        };
        let mut solver = self.selectors.take().filter(fits).map_or_else(|| self.load(set), Ok)?;
        solver.effort_left.set(self.effort + self.effort / (1 << 18) * set.len());
        for &rule in &needed[std::mem::replace(&mut solver.fixed, needed.len())..] {
            solver.cdcl.add_clause(&[selector(rules, rule)]);
        }
        let mut assumptions: Vec<Lit> =
            candidates.iter().map(|&rule| selector(rules, rule)).collect();
        // In the order of a long chain, they would walk the watch of its learnt clause one literal
        // at a time, which takes quadratic time and cannot be interrupted.
        Random::new(self.options.seed).shuffle(&mut assumptions);
        let answer = match solver.cdcl.core(&assumptions)? {
            Some(core) => Answer::Unsatisfiable(Some(
                core.iter().map(|lit| lit.var().index() - rules.variables()).collect(),
            )),
            None => {
                self.solution = solver.cdcl.model();
                Answer::Satisfiable
            }
        };
        self.selectors = Some(solver);
        Ok(answer)
    }
}

fn selector(rules: &Rules, rule: usize) -> Lit {
    Var::from_index(rules.variables() + rule).lit(true)
}

impl Oracle for BooleanOracle<'_> {
    fn ask(&mut self, needed: &[usize], candidates: &[usize]) -> Result<Answer, Stopped> {
        self.options.budget.check()?;
        let mut set = [needed, candidates].concat();
        set.sort();
        let part = self.rules.select(&set);
        match chain::refute(&part) {
            Ok(places) => {
                let core = places.into_iter().map(|place| set[place]);
                let core = core.filter(|rule| candidates.binary_search(rule).is_ok());
                return Ok(Answer::Unsatisfiable(Some(core.collect())));
            }
            Err(forced) => {
                self.solution = Assignment::all_false(self.rules.variables());
                forced.literals().for_each(|lit| self.solution.set(lit));
                if part.cnf.is_satisfied_by(&self.solution) {
                    return Ok(Answer::Satisfiable);
                }
            }
        }
        if self.rest > 0 {
            self.rest -= 1;
        } else if let Ok(answer) = self.ask_varisat(&set, needed, candidates) {
            return Ok(answer);
        } else {
            self.options.budget.check()?;
            (self.rest, self.next_rest) = (self.next_rest, self.next_rest.saturating_mul(4));
        }
        let found = boolean::first(Boolean::Cnf(&part.cnf), self.options, &mut Stats::default())?;
        Ok(found.map_or(Answer::Unsatisfiable(None), |solution| {
            self.solution = solution;
            Answer::Satisfiable
        }))
    }

    fn needed_in(&mut self, set: &[usize]) -> Result<Vec<usize>, Stopped> {
        let part = self.rules.select(set);
        let places = rotation::rotate(&part, set.len(), &self.solution, &self.options.budget)?;
        Ok(places.into_iter().map(|place| set[place]).collect())
    }
}
