//! Core-guided search: raises the lower bound of a cost that is a sum (Gange, Berg, Demirović and Stuckey 2020).
//!
//! It assumes that each term has its least value. A core is a set of terms that cannot all, so a new variable
//! for their sum, which is known to exceed its least, takes over their lightest weight. The cost never changes,
//! so a solution under all the assumptions is optimal. Heavy terms are assumed first, and new variables wait
//! until the old terms can be satisfied, since disjoint cores are the cheapest to find.

use super::{Solver, Stop};
use crate::base::Ticks;
use crate::cp::engine::{Propagation, Source};
use crate::cp::inequality::{Inequality, Summand};
use crate::cp::tuning;

struct Term {
    weight: i128,
    summand: Summand,
}

/// What is asked next. Each has places among the terms.
enum Question {
    /// Whether all the heavy terms can have their least value.
    Stratum,
    /// Whether a core can do without its last term. This many have been found to be needed.
    Shrink(Vec<usize>, usize),
    /// Whether a term can stay within this much of its least value.
    Exhaust(usize, i64),
}

pub(crate) struct Cores {
    terms: Vec<Term>,
    /// The terms add up to at most the cost's side plus this, by that sum of inequalities.
    bound: i128,
    parts: Vec<(i128, Source)>,
    /// Only terms of at least this weight are assumed.
    stratum: i128,
    /// Cores that have no variable yet, each with its weight, and whether it is time to give them one.
    pending: Vec<(i128, Vec<Summand>)>,
    is_ripe: bool,
    /// The last is being asked. With none, it is the stratum.
    questions: Vec<Question>,
    /// The terms that are assumed for it, and the failure at which it is given up.
    asked: Option<(Vec<usize>, u64)>,
    pub(crate) found: u64,
}

impl Cores {
    /// `None` unless the cost is a sum of several terms.
    pub(crate) fn new(solver: &Solver) -> Option<Self> {
        let place = solver.problem.objective?;
        let (inequality, cost) =
            (&solver.engine.implied[place], Summand::Side(-solver.problem.cost?.side));
        let terms = inequality.terms.iter().filter(|term| term.1 != cost);
        let terms: Vec<_> = terms.map(|&(weight, summand)| Term { weight, summand }).collect();
        let stratum = terms.iter().map(|term| (term.weight + 1) / 2).max()?;
        let (bound, parts) = (inequality.bound, vec![(1, Source::Implied(place as u32))]);
        Some(Self {
            terms,
            bound,
            parts,
            stratum,
            pending: Vec::new(),
            is_ripe: false,
            questions: Vec::new(),
            asked: None,
            found: 0,
        })
    }

    /// The terms that still weigh, and can still vary.
    fn open(&self, solver: &Solver) -> impl Iterator<Item = usize> {
        (0..self.terms.len()).filter(move |&place| {
            let (low, high) = self.terms[place].summand.bounds(solver.store());
            self.terms[place].weight > 0 && low < high
        })
    }

    /// The cost that no solution that is still wanted can go below. The solver must be at its root.
    pub(crate) fn least_cost(&self, solver: &Solver) -> i64 {
        let low = |summand: &Summand| i128::from(summand.bounds(solver.store()).0);
        let terms = self.terms.iter().map(|term| term.weight * low(&term.summand));
        let pending =
            self.pending.iter().map(|(weight, core)| weight * core.iter().map(low).sum::<i128>());
        (terms.chain(pending).sum::<i128>() - self.bound) as i64
            + solver.problem.cost.map_or(0, |cost| cost.offset)
    }

    /// Has the next step that starts from the root bound the cost by all the cores so far.
    pub(crate) fn harden(&mut self) {
        self.is_ripe = true;
    }

    /// Works for about this long. It is never blocked, and it says that it has restarted whenever it is at the root.
    pub(crate) fn step(&mut self, solver: &mut Solver, ticks: Ticks) -> Stop {
        let Some((assumed, deadline)) = &self.asked else {
            solver.restart();
            return match solver.engine.propagate(solver.ticks() + ticks) {
                Propagation::Failed => Stop::Refuted,
                Propagation::Paused => Stop::Paused,
                Propagation::Fixpoint => {
                    if std::mem::take(&mut self.is_ripe) {
                        self.reformulate(solver)
                    } else {
                        self.ask(solver)
                    }
                    Stop::Restarted
                }
            };
        };
        // A question that may be given up is looked in on often.
        let stop = solver.search(if *deadline < u64::MAX {
            ticks.min(tuning::QUESTION_TURN)
        } else {
            ticks
        });
        if stop == Stop::Refuted
            || matches!(stop, Stop::Restarted | Stop::Paused) && solver.counts.failures <= *deadline
        {
            return stop;
        }
        let core = (stop == Stop::Blocked)
            .then(|| solver.core().into_iter().map(|place| assumed[place]).collect());
        self.asked = None;
        match (self.questions.pop().unwrap_or(Question::Stratum), core) {
            (Question::Stratum, Some(core)) => self.shrink(core, 0),
            (Question::Stratum, None) if !self.pending.is_empty() => self.is_ripe = true,
            (Question::Stratum, None) => {
                let lighter = self
                    .terms
                    .iter()
                    .map(|term| term.weight)
                    .filter(|&weight| weight < self.stratum);
                self.stratum = lighter.max().map_or(1, |weight| ((weight + 1) / 2).max(1));
            }
            (Question::Shrink(_, needed), Some(core)) => self.shrink(core, needed),
            (Question::Shrink(mut core, needed), None) => {
                core.rotate_right(1);
                self.shrink(core, needed + 1);
            }
            (Question::Exhaust(term, excess), Some(_)) => {
                self.questions.push(Question::Exhaust(term, 2 * excess + 1))
            }
            (Question::Exhaust(term, 1..), None) => self.questions.push(Question::Exhaust(term, 0)),
            (Question::Exhaust(..), None) => {}
        }
        if stop == Stop::Solved { stop } else { Stop::Paused }
    }

    fn ask(&mut self, solver: &mut Solver) {
        let (terms, excess, patience) = match self.questions.last() {
            Some(Question::Shrink(core, _)) => {
                (core[..core.len() - 1].to_vec(), 0, tuning::SHRINK_FAILURES)
            }
            Some(&Question::Exhaust(term, excess)) => {
                (vec![term], excess, tuning::EXHAUST_FAILURES)
            }
            _ => {
                let mut heavy: Vec<usize> = self
                    .open(solver)
                    .filter(|&place| self.terms[place].weight >= self.stratum)
                    .collect();
                heavy.sort_by_key(|&place| -self.terms[place].weight);
                solver.engine.charge(30 * self.terms.len() as Ticks);
                // Once the best solution is known, the rest may be a hard proof that the waiting cores would make easy.
                let is_urgent = !self.pending.is_empty();
                (heavy, 0, if is_urgent { tuning::STRATUM_FAILURES } else { u64::MAX })
            }
        };
        let least = |&place: &usize| {
            let summand = self.terms[place].summand;
            summand.at_most(summand.bounds(solver.store()).0 + excess)
        };
        solver.assume(terms.iter().map(least).collect());
        self.asked = Some((terms, solver.counts.failures.saturating_add(patience)));
    }

    /// Small cores make strong bounds.
    fn shrink(&mut self, core: Vec<usize>, needed: usize) {
        if let [term] = core[..] {
            self.questions.push(Question::Exhaust(term, 0));
        } else if needed < core.len() && core.len() <= tuning::LARGEST_SHRUNK_CORE {
            self.questions.push(Question::Shrink(core, needed));
        } else {
            let weight = core.iter().map(|&place| self.terms[place].weight).min().unwrap_or(0);
            core.iter().for_each(|&place| self.terms[place].weight -= weight);
            self.pending
                .push((weight, core.iter().map(|&place| self.terms[place].summand).collect()));
            self.found += 1;
        }
    }

    /// Gives each waiting core its variable, and bounds the cost by the new terms.
    fn reformulate(&mut self, solver: &mut Solver) {
        for (weight, core) in std::mem::take(&mut self.pending) {
            let mut sum = Inequality {
                terms: core.into_iter().map(|summand| (1, summand)).collect(),
                bound: 0,
            };
            sum.drop_fixed(solver.store());
            self.bound += weight * sum.bound;
            if !sum.terms.is_empty() {
                let (side, [_, at_most]) = solver.engine.define_sum(sum.terms);
                self.parts.push((weight, at_most));
                self.questions.push(Question::Exhaust(self.terms.len(), 0));
                self.terms.push(Term { weight, summand: Summand::Side(side) });
            }
        }
        solver.make_room();
        let cost = solver.problem.cost.map(|cost| (1, Summand::Side(-cost.side)));
        let terms = self.terms.iter().map(|term| (term.weight, term.summand)).chain(cost);
        let mut row = Inequality { terms: terms.collect(), bound: self.bound };
        row.drop_fixed(solver.store());
        row.normalise();
        solver.engine.derive_row(&row, &self.parts);
    }
}
