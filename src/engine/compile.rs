//! Chooses the propagators for a flat problem.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::cliques::cliques;
use super::counts::{Count, covers};
use super::propagators::arithmetic::{Abs, Extreme, Remainder, Times};
use super::propagators::cardinality::Cardinality;
use super::propagators::circuit::Circuit;
use super::propagators::clause::Clause;
use super::propagators::connected::Connected;
use super::propagators::cumulative::Timetable;
use super::propagators::disjunctive::Disjunctive;
use super::propagators::element::Element;
use super::propagators::energy::Energy;
use super::propagators::equal::Equal;
use super::propagators::hall::Hall;
use super::propagators::inverse::Inverse;
use super::propagators::lex::Lex;
use super::propagators::linear::{Plus, Sum};
use super::propagators::matching::Matching;
use super::propagators::member::{Equivalence, Member};
use super::propagators::predecessors::Predecessors;
use super::propagators::regular::Regular;
use super::propagators::table::{Index, Table};
use super::propagators::{Cost, Propagator};
use super::relaxation::cost_cut;
use super::space::{Space, Wiring};
use super::store::Store;
use crate::base::{Buckets, Budget, Stopped};
use crate::encode::flat::{Atom, Constraint, Flat, Linear, Operation, Task, Test};
use crate::model::{Ranges, VarId};

/// A longer sum or extreme becomes a tree of shorter ones, so that one change does not cost its whole length.
const LONGEST: usize = 128;
/// The most pairs of operands for which a division becomes a table, and the most in all such tables.
const TABULATED: (u64, u64) = (1024, 1 << 20);

#[derive(Default)]
struct Compiler {
    store: Store,
    propagators: Vec<Box<dyn Propagator>>,
    /// `(x, y, offset)` for `x != y + offset`.
    unequal: Vec<(VarId, VarId, i64)>,
    groups: Vec<Vec<(VarId, i64)>>,
    tables: FxHashMap<(usize, usize), Arc<Index>>,
    tabulated: u64,
}

pub(super) fn compile(flat: &Flat, budget: &Budget) -> Result<Space, Stopped> {
    let mut compiler = Compiler::default();
    flat.domains.iter().for_each(|domain| _ = compiler.store.add(domain));
    for (index, constraint) in flat.constraints.iter().enumerate() {
        budget.check_at(index)?;
        compiler.constraint(constraint);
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
    cost_cut(flat).into_iter().for_each(|cut| compiler.linear(cut, None));
    budget.check()?;
    Ok(compiler.finish())
}

impl Compiler {
    fn add(&mut self, propagator: impl Propagator + 'static) {
        self.propagators.push(Box::new(propagator));
    }

    fn constraint(&mut self, constraint: &Constraint) {
        match constraint {
            Constraint::Clause(atoms) => self.add(Clause(atoms.clone())),
            Constraint::Linear(linear, condition) => self.linear(linear.clone(), *condition),
            Constraint::Member(var, set, holds) => match *set.runs() {
                [(low, high)] if low == high => {
                    self.add(Equivalence([Atom::new(*var, Test::Equal, low), *holds]))
                }
                [(i64::MIN, high)] => {
                    self.add(Equivalence([Atom::new(*var, Test::AtMost, high), *holds]))
                }
                _ => self.add(Member { var: *var, set: set.clone(), holds: *holds }),
            },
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

    /// Adds the counting arguments for items that are already kept different.
    fn count_values(&mut self, items: &[(VarId, i64)]) {
        if items.len() < 3 {
            return;
        }
        let matching = Matching::new(items, &self.store);
        // With many values to each item, bounds find most of what the matching would, and sooner.
        let is_wide = |&(var, _): &(VarId, i64)| self.store.size(var) >= 2 * items.len() as u64;
        if matching.is_none() || items.iter().any(is_wide) {
            self.add(Hall::new(items));
        }
        if let Some(matching) = matching {
            self.add(matching);
        }
    }

    /// Gives the count of each value a variable, and makes those add up to the number of items.
    fn tie_counts(&mut self, cover: Vec<Vec<Count>>) {
        let items = cover[0][0].indicators.len() as i64;
        let mut totals = Vec::new();
        for counts in cover {
            let total = self.store.add(&Ranges::between(0, items));
            let terms = counts[0].indicators.iter().map(|&var| (1, var)).chain([(-1, total)]);
            self.linear(Linear { terms: terms.collect(), test: Test::Equal, bound: 0 }, None);
            for Count { factor, mut rest, .. } in counts {
                rest.terms.push((factor, total));
                self.linear(rest, None);
            }
            totals.push((1, total));
        }
        self.linear(Linear { terms: totals, test: Test::Equal, bound: items }, None);
    }

    fn resource(&mut self, tasks: &[Task], capacity: VarId) {
        let (least, most) = self.store.bounds(capacity);
        let is_large = |task: &Task| self.store.min(task.demand) > most / 2;
        let large: Vec<Task> = tasks.iter().copied().filter(is_large).collect();
        let each_fits = tasks.iter().all(|task| self.store.max(task.demand) <= least);
        if large.len() == tasks.len() && each_fits {
            return self.add(Disjunctive::new(large, Cost::Dear));
        }
        self.add(Timetable::new(tasks.to_vec(), capacity));
        if large.len() > 1 {
            self.add(Disjunctive::new(large, Cost::Optional));
        }
        if tasks.len() <= Energy::MOST_TASKS {
            self.add(Energy::new(tasks.to_vec(), capacity));
        }
    }

    fn table(&mut self, scope: Vec<VarId>, index: Arc<Index>) {
        if scope
            .iter()
            .enumerate()
            .any(|(column, &var)| self.store.keep(var, &index.values(column)).is_err())
        {
            return self.add(Clause(Vec::new()));
        }
        let table = Table::new(scope, index, &mut self.store);
        self.add(table);
    }

    fn linear(&mut self, mut linear: Linear, condition: Option<Atom>) {
        match (&linear.terms[..], linear.test, condition) {
            (&[(1, x), (-1, y)], Test::NotEqual, None) => {
                return self.unequal.push((x, y, linear.bound));
            }
            (&[(1, x), (-1, y)], Test::Equal, _) => {
                return self.add(Equal { pair: [x, y], offset: linear.bound, condition });
            }
            _ => {}
        }
        if let (Some(plus), None) = (Plus::of(&linear), condition) {
            return self.add(plus);
        }
        while linear.terms.len() > LONGEST {
            let subtotal = |terms: &[(i64, VarId)]| {
                let ends = terms.iter().map(|&(factor, var)| {
                    (factor * self.store.min(var), factor * self.store.max(var))
                });
                let range = ends.fold((0, 0), |(least, most), (one, other)| {
                    (least + one.min(other), most + one.max(other))
                });
                let total = self.store.add(&Ranges::between(range.0, range.1));
                let terms = [terms, &[(-1, total)]].concat();
                self.add(Sum {
                    linear: Linear { terms, test: Test::Equal, bound: 0 },
                    condition: None,
                });
                (1, total)
            };
            linear.terms = linear.terms.chunks(LONGEST / 4).map(subtotal).collect();
        }
        self.add(Sum { linear, condition });
    }

    fn apply(&mut self, operation: Operation, operands: &[VarId], result: VarId) {
        match (operation, operands) {
            (Operation::Times, &[x, y]) => self.add(Times([x, y, result])),
            (Operation::Abs, &[x]) => self.add(Abs([x, result])),
            (Operation::Div | Operation::Mod, &[x, y]) => {
                self.division(x, y, result, operation == Operation::Div)
            }
            _ if operands.len() > LONGEST => {
                let part = |operands: &[VarId]| {
                    let extreme = self
                        .store
                        .add(&operands.iter().map(|&var| self.store.bounds(var)).collect());
                    self.apply(operation, operands, extreme);
                    extreme
                };
                let parts: Vec<VarId> = operands.chunks(LONGEST / 4).map(part).collect();
                self.apply(operation, &parts, result);
            }
            _ => self.add(Extreme {
                operands: operands.to_vec(),
                result,
                sign: if operation == Operation::Max { 1 } else { -1 },
            }),
        }
    }

    fn division(&mut self, x: VarId, y: VarId, result: VarId, is_quotient: bool) {
        let pairs = self.store.size(x).saturating_mul(self.store.size(y));
        if x != y && pairs <= TABULATED.0 && self.tabulated <= TABULATED.1 {
            self.tabulated += pairs;
            let row = |a: i64, b: i64| {
                Some([a, b, if is_quotient { a.checked_div(b) } else { a.checked_rem(b) }?])
            };
            let rows: Vec<i64> = self
                .store
                .values(x)
                .flat_map(|a| self.store.values(y).filter_map(move |b| row(a, b)))
                .flatten()
                .collect();
            return self.table(vec![x, y, result], Arc::new(Index::new(&rows, 3)));
        }
        let size = self.store.max(x).max(-self.store.min(x));
        let [other, product] = [(); 2].map(|()| self.store.add(&Ranges::between(-size, size)));
        let (quotient, remainder) = if is_quotient { (result, other) } else { (other, result) };
        self.add(Times([quotient, y, product]));
        self.add(Remainder([x, y, remainder]));
        self.linear(
            Linear {
                terms: vec![(1, x), (-1, product), (-1, remainder)],
                test: Test::Equal,
                bound: 0,
            },
            None,
        );
    }

    fn finish(self) -> Space {
        let mut watches: Vec<(u32, u32, u8)> = Vec::new();
        for (index, propagator) in (0..).zip(&self.propagators) {
            let open =
                propagator.watches().into_iter().filter(|&(var, _)| !self.store.is_fixed(var));
            watches.extend(open.map(|(var, changes)| (var as u32, index, changes)));
        }
        let variables = self.store.variables();
        let members = self
            .groups
            .iter()
            .enumerate()
            .flat_map(|(group, items)| items.iter().enumerate().map(move |item| (group, item)));
        let unequal = self
            .unequal
            .iter()
            .flat_map(|&(x, y, offset)| [(x, (y as u32, offset)), (y, (x as u32, -offset))]);
        let wiring = Wiring {
            watchers: Buckets::new(
                variables,
                watches.iter().map(|&(var, index, changes)| (var as usize, (index, changes))),
            ),
            scopes: Buckets::new(
                self.propagators.len(),
                watches.iter().map(|&(var, index, _)| (index as usize, var)),
            ),
            costs: self.propagators.iter().map(|propagator| propagator.cost()).collect(),
            unequal: Buckets::new(variables, unequal),
            groups: Buckets::new(
                self.groups.len(),
                members.clone().map(|(group, (_, &(var, offset)))| (group, (var as u32, offset))),
            ),
            memberships: Buckets::new(
                variables,
                members.map(|(group, (place, &(var, _)))| (var, (group as u32, place as u32))),
            ),
        };
        Space::new(self.store, wiring, self.propagators)
    }
}
