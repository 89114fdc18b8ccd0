//! The decision diagram of a block's rules, without its counters.
//!
//! It comes from trying every value of each variable in turn. Two states are one node if what is left of the
//! constraints that they have touched is the same.

use std::hash::{Hash, Hasher};
use std::ops::Range;

use rustc_hash::{FxHashMap, FxHasher};

use super::blocks::Block;
use super::sums::Sum;
use crate::base::Buckets;
use crate::encode::flat::{Constraint, Linear, Test};
use crate::plans::probe::Probe;
use crate::plans::tuning;
use crate::problem::model::VarId;

/// A value for one variable, and what follows from it.
pub(super) struct Step {
    pub(super) to: u32,
    pub(super) choice: (VarId, i64),
    pub(super) cost: f64,
    /// Its places in `amounts`.
    amounts: Range<u32>,
}

/// Node 0 is the end, the last is the start, and every step leads to an earlier node.
#[derive(Default)]
pub(super) struct Rules {
    pub(super) nodes: Vec<Range<u32>>,
    pub(super) steps: Vec<Step>,
    /// What is added to sums, of which the links come first and then the block's counters.
    amounts: Vec<(u32, i32)>,
}

struct Builder<'a, 'b> {
    rules: Rules,
    block: &'a Block,
    sums: Vec<&'a Sum>,
    /// By variable: a sum, and the term's place in it.
    terms: Buckets<(u32, u32)>,
    known: FxHashMap<u64, Option<u32>>,
    probe: &'a mut Probe<'b>,
}

impl Rules {
    pub(super) fn of(block: &Block, links: &[Sum], probe: &mut Probe<'_>) -> Option<Self> {
        probe.undo(0);
        probe.allow(tuning::BLOCK_STUDY);
        let sums: Vec<&Sum> = links.iter().chain(&block.counters).collect();
        let terms = (0..).zip(&sums).flat_map(|(number, sum)| {
            (0..).zip(&sum.terms).map(move |(place, term)| (term.0, (number, place)))
        });
        let (terms, mut rules) = (Buckets::new(probe.weights.len(), terms), Self::default());
        rules.nodes.push(0..0);
        let mut builder = Builder { rules, block, sums, terms, known: FxHashMap::default(), probe };
        (block.variables.len() <= tuning::LONGEST_BLOCK).then_some(())?;
        builder.node(0, &[])?;
        builder.probe.has_time().map(|()| builder.rules)
    }

    pub(super) fn amounts(&self, step: &Step) -> &[(u32, i32)] {
        &self.amounts[step.amounts.start as usize..step.amounts.end as usize]
    }
}

/// Adds what is left of a constraint to the hash, and says whether anything is.
fn describe(constraint: &Constraint, probe: &Probe<'_>, hash: &mut FxHasher) -> bool {
    let is_open = |var: &VarId| probe.value(*var).is_none();
    let mut note = |var: VarId| (var, probe.bounds(var)).hash(hash);
    match constraint {
        Constraint::Clause(atoms) if atoms.iter().any(|&atom| probe.truth(atom) == Some(true)) => {
            return false;
        }
        Constraint::Clause(atoms) => atoms
            .iter()
            .filter(|&&atom| probe.truth(atom).is_none())
            .for_each(|atom| note(atom.var)),
        Constraint::Linear(Linear { terms, test, bound }, condition) => {
            let ((least, most), is_active) =
                (probe.range(terms), condition.map(|atom| probe.truth(atom)));
            if least == most
                || *test == Test::AtMost && most <= *bound
                || is_active == Some(Some(false))
            {
                return false;
            }
            terms.iter().map(|term| term.1).filter(is_open).for_each(note);
            (least, is_active).hash(hash);
        }
        Constraint::Member(var, ..) if !is_open(var) => return false,
        &Constraint::Member(var, _, holds) => [var, holds.var].into_iter().for_each(note),
        _ if !constraint.scope().iter().any(is_open) => return false,
        _ => constraint.scope().into_iter().for_each(note),
    }
    true
}

impl Builder<'_, '_> {
    /// The node for the probe's state, in which the variables before `first` are fixed and these constraints
    /// are touched; `None` if it leads nowhere.
    fn node(&mut self, first: usize, touched: &[u32]) -> Option<u32> {
        let (probe, variables) = (&*self.probe, &self.block.variables);
        let (mut hash, mut live) = (FxHasher::default(), Vec::new());
        for &place in &self.block.automata {
            if let Constraint::Regular { word, automaton } = &probe.flat.constraints[place as usize]
            {
                let known = word.iter().map_while(|&var| probe.value(var));
                let next = |(state, length), symbol| {
                    (if state > 0 { automaton.next(state, symbol) } else { 0 }, length + 1)
                };
                let (state, length) = known.fold((automaton.start(), 0), next);
                (state > 0 && (length < word.len() || automaton.accepts(state))).then_some(())?;
                state.hash(&mut hash);
                word[length..].iter().for_each(|&var| probe.bounds(var).hash(&mut hash));
            }
        }
        let Some(first) =
            (first..variables.len()).find(|&place| probe.value(variables[place]).is_none())
        else {
            return Some(0);
        };
        for &place in touched {
            if describe(&probe.flat.constraints[place as usize], probe, &mut hash) {
                place.hash(&mut hash);
                live.push(place);
            }
        }
        variables[first..].iter().for_each(|&var| probe.bounds(var).hash(&mut hash));
        first.hash(&mut hash);
        self.probe.ticks += 400 + 25 * touched.len() as u64;
        if let Some(&node) = self.known.get(&hash.finish()) {
            return node;
        }
        self.probe.has_time()?;
        let (var, mark, mut steps) = (variables[first], self.probe.trail.len(), Vec::new());
        for value in self.probe.flat.domains[var].iter() {
            if self.probe.extend(&[(var, value)]).is_some() {
                let mut touched = live.clone();
                self.probe.trail[mark..]
                    .iter()
                    .for_each(|&(var, _)| touched.extend(&self.probe.uses[var]));
                touched.retain(|&place| !self.probe.is_muted(place));
                touched.sort_unstable();
                touched.dedup();
                steps.extend(
                    self.node(first + 1, &touched).map(|to| self.step(to, (var, value), mark)),
                );
            }
            self.probe.undo(mark);
        }
        let Rules { nodes, steps: all, .. } = &mut self.rules;
        let node = (!steps.is_empty()).then_some(nodes.len() as u32);
        nodes.extend(node.map(|_| all.len() as u32..(all.len() + steps.len()) as u32));
        all.extend(steps);
        self.known.insert(hash.finish(), node);
        node
    }

    /// What has changed since the trail had this length.
    fn step(&mut self, to: u32, choice: (VarId, i64), mark: usize) -> Step {
        let (probe, first) = (&*self.probe, self.rules.amounts.len() as u32);
        for (var, old) in probe.changes(mark) {
            for &(number, place) in &self.terms[var] {
                let (sum, whole) = (self.sums[number as usize], probe.root_bounds(var));
                let term = &sum.terms[place as usize];
                let amount =
                    sum.share(term, probe.bounds(var), whole) - sum.share(term, old, whole);
                self.rules.amounts.extend((amount != 0).then_some((number, amount as i32)));
            }
        }
        Step {
            to,
            choice,
            cost: probe.rise_in_cost(mark),
            amounts: first..self.rules.amounts.len() as u32,
        }
    }
}
