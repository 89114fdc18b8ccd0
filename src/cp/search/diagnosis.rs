//! The search one move at a time, in terms of the flat problem's variables, for a trace to tell.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;

use super::Solver;
use super::analysis::locate;
use crate::cp::literal::{Fact, Lit, Side};
use crate::cp::store::{Meaning, Reason};
use crate::cp::variable::Variable;
use crate::encode::flat::{Atom, Test};
use crate::problem::model::VarId;

/// Beyond so many inferences, a graph leaves its earliest unexplained.
const MOST_EXPLAINED: usize = 150;

/// The first flat variable that each of the engine's Boolean and integer variables stands for.
#[derive(Default)]
pub(crate) struct Atoms {
    booleans: FxHashMap<usize, VarId>,
    integers: FxHashMap<usize, VarId>,
}

/// A node of an implication graph.
#[derive(Clone, Debug)]
pub(crate) struct Implication {
    /// `None` for the conflict.
    pub(crate) atom: Option<Atom>,
    pub(crate) level: usize,
    pub(crate) is_decision: bool,
    /// Earlier nodes. A fact of an earlier level is not explained.
    pub(crate) causes: Option<Vec<usize>>,
    pub(crate) is_in_clause: bool,
}

pub(crate) struct Diagnosis {
    /// In the order of the trail, and then the conflict.
    pub(crate) graph: Vec<Implication>,
    /// After the backjump, it implies its first atom.
    pub(crate) clause: Vec<Atom>,
}

impl Atoms {
    pub(crate) fn of(solver: &Solver) -> Self {
        let mut atoms = Self::default();
        for (var, variable) in solver.problem.variables.iter().enumerate().rev() {
            match variable {
                Variable::Binary(lit, _) => atoms.booleans.insert(lit.var(), var),
                Variable::Integer(view) => atoms.integers.insert(view.side.var(), var),
            };
        }
        atoms
    }

    /// What only the engine has gets a number after those of the flat problem.
    fn atom(&self, fact: Fact, solver: &Solver) -> Atom {
        let (store, spare) = (solver.store(), solver.problem.variables.len());
        let integer = |side: Side| match self
            .integers
            .get(&side.var())
            .map(|&var| (var, solver.variable(var)))
        {
            Some((var, Variable::Integer(view))) => {
                (var, side.sign() * view.side.sign(), view.offset)
            }
            _ => (spare + 2 * side.var(), side.sign(), 0),
        };
        let boolean = |lit: Lit| match self
            .booleans
            .get(&lit.var())
            .map(|&var| (var, solver.variable(var)))
        {
            Some((var, Variable::Binary(own, values))) => {
                Atom::new(var, Test::Equal, values[usize::from(own == lit)])
            }
            _ => Atom::new(spare + 2 * lit.var() + 1, Test::Equal, lit.is_positive().into()),
        };
        match fact {
            Fact::AtLeast(side, value) => match integer(side) {
                (var, 1, offset) => Atom::new(var, Test::Above, offset + value - 1),
                (var, _, offset) => Atom::new(var, Test::AtMost, offset - value),
            },
            Fact::Lit(lit) => match store.meaning(lit.var()) {
                Meaning::Nothing => boolean(lit),
                Meaning::AtLeast(..) => self.atom(store.fact(lit), solver),
                Meaning::Equal(side, value) => {
                    let (var, sign, offset) = integer(side);
                    Atom::new(
                        var,
                        if lit.is_positive() { Test::Equal } else { Test::NotEqual },
                        sign * value + offset,
                    )
                }
            },
        }
    }
}

impl Solver {
    pub(crate) fn level(&self) -> usize {
        self.store().level()
    }

    /// At a fixpoint, makes the next decision. There is none at a solution.
    pub(crate) fn decide_next(&mut self, atoms: &Atoms) -> Option<Atom> {
        let fact = self.branch()?;
        self.decide(fact);
        Some(atoms.atom(fact, self))
    }

    /// At a solution, goes back to the root with a clause against its decisions, and gives that.
    pub(crate) fn rule_out(&mut self, atoms: &Atoms) -> Vec<Atom> {
        let clause = Vec::from_iter(self.engine.decisions.iter().map(|&fact| !fact));
        self.restart();
        self.add_shared(&clause);
        clause.into_iter().map(|fact| atoms.atom(fact, self)).collect()
    }

    /// After a failure, learns and jumps back as any search does. `None` means that there is no solution.
    pub(crate) fn diagnose(&mut self, atoms: &Atoms) -> Option<Diagnosis> {
        self.counts.failures += 1;
        (!self.engine.is_refuted).then_some(())?;
        let (mut graph, facts) = self.implication_graph(atoms);
        self.learn().then_some(())?;
        let clause = Vec::from_iter(self.analysis.clause.iter().map(|&lit| self.store().fact(lit)));
        for literal in &clause {
            let refutes = |fact: &Fact| match (*fact, !*literal) {
                (Fact::AtLeast(side, value), Fact::AtLeast(wanted, least)) => {
                    side == wanted && value >= least
                }
                (fact, wanted) => fact == wanted,
            };
            facts
                .iter()
                .position(refutes)
                .into_iter()
                .for_each(|node| graph[node].is_in_clause = true);
        }
        Some(Diagnosis {
            graph,
            clause: clause.into_iter().map(|fact| atoms.atom(fact, self)).collect(),
        })
    }

    /// All that led to the failure since the last decision, and the fact of each node but the last.
    fn implication_graph(&mut self, atoms: &Atoms) -> (Vec<Implication>, Vec<Fact>) {
        let positions = |solver: &Self, facts: Vec<Fact>| -> BTreeSet<usize> {
            let all = facts.into_iter().map(|fact| locate(fact, solver.store()).0);
            all.filter(|&position| position >= solver.store().horizon()).collect()
        };
        let mut facts = Vec::new();
        self.engine.explain_failure(&mut facts);
        let failure = positions(self, facts);
        let level = failure.last().map_or(0, |&last| self.store().trail[last].level);
        let (mut open, mut causes) = (failure.clone(), BTreeMap::new());
        while let Some(position) = open.pop_last() {
            let (event, mut facts) = (self.store().trail[position], Vec::new());
            let is_explained = event.level == level
                && event.reason != Reason::Given
                && causes.len() < MOST_EXPLAINED;
            let own = is_explained.then(|| {
                let fact = self.store().fact_at(position);
                self.engine.explain(event.reason, fact, position, &mut facts);
                positions(self, facts)
            });
            open.extend(own.iter().flatten());
            causes.insert(position, own);
        }
        let (order, store) = (Vec::from_iter(causes.keys().copied()), self.store());
        let nodes = |own: BTreeSet<usize>| {
            own.iter().map(|it| order.partition_point(|other| other < it)).collect()
        };
        let node = |(position, own): (usize, Option<BTreeSet<usize>>)| Implication {
            atom: Some(atoms.atom(store.fact_at(position), self)),
            level: store.trail[position].level as usize,
            is_decision: store.trail[position].reason == Reason::Given,
            causes: own.map(nodes),
            is_in_clause: false,
        };
        let conflict = Implication {
            atom: None,
            level: level as usize,
            is_decision: false,
            causes: Some(nodes(failure)),
            is_in_clause: false,
        };
        (
            causes.into_iter().map(node).chain([conflict]).collect(),
            order.iter().map(|&it| store.fact_at(it)).collect(),
        )
    }
}
