//! Chooses the propagators for a flat problem.

mod arithmetic;
mod cliques;
mod counts;
mod distinct;
mod global;
mod relaxation;

use std::sync::Arc;

use rustc_hash::FxHashMap;

use self::arithmetic::indices;
use self::cliques::cliques;
use self::counts::covers;
use self::relaxation::cost_cut;
use super::propagators::Propagator;
use super::propagators::cardinality::Cardinality;
use super::propagators::circuit::Circuit;
use super::propagators::clause::Clause;
use super::propagators::connected::Connected;
use super::propagators::element::Element;
use super::propagators::inverse::Inverse;
use super::propagators::lex::Lex;
use super::propagators::member::Member;
use super::propagators::predecessors::Predecessors;
use super::propagators::regular::Regular;
use super::propagators::table::Index;
use super::space::Space;
use super::store::Store;
use super::wiring::Wiring;
use crate::base::{Budget, Stopped};
use crate::encode::flat::{Atom, Constraint, Flat, Test};
use crate::problem::model::VarId;

#[derive(Default)]
struct Compiler {
    store: Store,
    propagators: Vec<Box<dyn Propagator>>,
    /// `(x, y, offset)` for `x != y + offset`.
    unequal: Vec<(VarId, VarId, i64)>,
    groups: Vec<Vec<(VarId, i64)>>,
    /// The clauses of two atoms, which need no propagator.
    pairs: Vec<[Atom; 2]>,
    /// The variables that pick an item of an array.
    is_index: Vec<bool>,
    tables: FxHashMap<(usize, usize), Arc<Index>>,
    tabulated: u64,
}

pub(super) fn compile(flat: &Flat, budget: &Budget) -> Result<Space, Stopped> {
    let mut compiler = Compiler::default();
    flat.domains.iter().for_each(|domain| _ = compiler.store.add(domain));
    compiler.is_index = indices(flat);
    let mut constraints = flat.constraints.iter().enumerate().peekable();
    while let Some((index, constraint)) = constraints.next() {
        budget.check_at(index / 2)?;
        if constraints.next_if(|(_, next)| compiler.reified(constraint, next)).is_none() {
            compiler.constraint(constraint);
        }
    }
    let pairs: Vec<(VarId, VarId)> =
        compiler.unequal.iter().filter(|pair| pair.2 == 0).map(|&(x, y, _)| (x, y)).collect();
    for clique in cliques(compiler.store.variables(), &pairs) {
        // Counting helps only where the values are nearly used up.
        if clique.iter().all(|&var| compiler.store.size(var) <= 2 * clique.len() as u64) {
            compiler.count_values(&clique.into_iter().map(|var| (var, 0)).collect::<Vec<_>>());
        }
    }
    covers(flat).into_iter().for_each(|cover| compiler.tie_counts(cover));
    cost_cut(flat)
        .into_iter()
        .chain(distinct::implied(flat))
        .for_each(|cut| compiler.linear(cut, None));
    budget.check()?;
    Ok(compiler.finish())
}

impl Compiler {
    fn add(&mut self, propagator: impl Propagator + 'static) {
        self.propagators.push(Box::new(propagator));
    }

    fn constraint(&mut self, constraint: &Constraint) {
        match constraint {
            Constraint::Clause(atoms) => match atoms[..] {
                [one, other] => self.pairs.push([one, other]),
                _ => self.add(Clause(atoms.clone())),
            },
            Constraint::Linear(linear, condition) => self.linear(linear.clone(), *condition),
            Constraint::Member(var, set, holds) => {
                let is_member = match *set.runs() {
                    [(low, high)] if low == high => Atom::new(*var, Test::Equal, low),
                    [(i64::MIN, high)] => Atom::new(*var, Test::AtMost, high),
                    _ => return self.add(Member { var: *var, set: set.clone(), holds: *holds }),
                };
                self.pairs.extend([[!is_member, *holds], [is_member, !*holds]]);
            }
            Constraint::Apply(operation, operands, result) => {
                self.apply(*operation, operands, *result)
            }
            Constraint::Element { index, items, result } => {
                self.add(Element::new(*index, items.clone(), *result))
            }
            Constraint::Table { scope, rows } => {
                let key = (rows.as_ptr().addr(), scope.len());
                let index = self
                    .tables
                    .entry(key)
                    .or_insert_with(|| Arc::new(Index::new(rows, scope.len())))
                    .clone();
                self.table(scope.clone(), index);
            }
            Constraint::AllDifferent(items) => {
                self.groups.push(items.clone());
                self.count_values(items);
            }
            Constraint::Circuit(next) => {
                let circuit = Circuit::new(next.clone(), &mut self.store);
                self.add(circuit);
                self.add(Predecessors::new(next.clone(), &self.store));
                self.add(Connected::new(next.clone()));
            }
            Constraint::Inverse(sides) => {
                let inverse = Inverse::new(sides.clone(), &mut self.store);
                self.add(inverse);
            }
            Constraint::Cumulative { tasks, capacity } => self.resource(tasks, *capacity),
            Constraint::Regular { word, automaton } => {
                let regular = Regular::new(word, automaton, &mut self.store);
                self.add(regular);
            }
            Constraint::Cardinality { items, counts } => {
                self.add(Cardinality::new(items.clone(), counts.clone()))
            }
            Constraint::Lex { pairs, may_tie } => {
                self.add(Lex { pairs: pairs.clone(), may_tie: *may_tie })
            }
        }
    }

    fn finish(self) -> Space {
        let Self { mut store, propagators, unequal, groups, pairs, .. } = self;
        let wiring = Wiring::new(&mut store, &propagators, &unequal, &groups, &pairs);
        Space::new(store, wiring, propagators)
    }
}
