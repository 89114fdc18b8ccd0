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
use super::propagators::member::Member;
use super::propagators::precedes::Precedes;
use super::propagators::predecessors::Predecessors;
use super::propagators::regular::Regular;
use super::propagators::table::{Index, Table};
use super::propagators::{Condition, Cost, Propagator};
use super::relaxation::cost_cut;
use super::space::Space;
use super::store::Store;
use super::wiring::Wiring;
use crate::base::{Budget, Stopped};
use crate::encode::flat::{Atom, Constraint, Flat, Linear, Operation, Task, Test};
use crate::model::{Ranges, VarId};

/// A longer sum or extreme becomes a tree of shorter ones, so that one change does not cost its whole length.
const LONGEST: usize = 128;
/// The most pairs of operands for which a division becomes a table, and the most in all such tables.
const TABULATED: (u64, u64) = (1024, 1 << 20);
/// The most items of a matrix for which its index is kept consistent with its row and column.
const INDEX_ROWS: u64 = 4096;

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
    cost_cut(flat).into_iter().for_each(|cut| compiler.linear(cut, None));
    budget.check()?;
    Ok(compiler.finish())
}

/// An index, and whatever equals one up to an offset. Only there do holes in a sum's domain pay for themselves.
fn indices(flat: &Flat) -> Vec<bool> {
    let mut is_index = vec![false; flat.domains.len()];
    for constraint in flat.constraints.iter().rev() {
        match constraint {
            Constraint::Element { index, .. } => is_index[*index] = true,
            Constraint::Linear(Linear { terms, test: Test::Equal, .. }, None) => {
                if let [(1, x), (-1, y)] = terms[..] {
                    is_index[x] |= is_index[y];
                }
            }
            _ => {}
        }
    }
    is_index
}

impl Compiler {
    /// Makes one propagator of a comparison of two variables and its negation, if that is what these are.
    fn reified(&mut self, one: &Constraint, other: &Constraint) -> bool {
        let (Constraint::Linear(negation, Some(fails)), Constraint::Linear(linear, Some(holds))) =
            (one, other)
        else {
            return false;
        };
        linear.terms.len() == 2
            && *fails == !*holds
            && *negation == !linear
            && self.binary(linear, Condition::Exactly(*holds))
    }

    /// It returns false unless this compares one variable with another and an offset.
    fn binary(&mut self, linear: &Linear, condition: Condition) -> bool {
        let ([(1, x), (-1, y)] | [(-1, y), (1, x)]) = linear.terms[..] else { return false };
        match (linear.test, condition) {
            (Test::NotEqual, Condition::Always) => self.unequal.push((x, y, linear.bound)),
            (Test::Equal, _) => self.add(Equal { pair: [x, y], offset: linear.bound, condition }),
            (Test::AtMost, _) => self.add(Precedes { pair: [x, y], gap: -linear.bound, condition }),
            _ => return false,
        }
        true
    }

    /// Makes a table of an equation that works out an index from a row and a column, if that is small.
    fn index_sum(&mut self, linear: &Linear) -> bool {
        let is_result = |&(factor, var): &(i64, VarId)| {
            factor.abs() == 1 && self.is_index.get(var) == Some(&true)
        };
        let mut terms = linear.terms.clone();
        terms.sort_by_key(|term| (is_result(term), self.store.size(term.1)));
        let Some((&(sign, result), [_] | [_, _])) =
            terms.split_last().filter(|(last, _)| is_result(last))
        else {
            return false;
        };
        let operands = &terms[..terms.len() - 1];
        let size = operands
            .iter()
            .fold(1, |size: u64, &(_, var)| size.saturating_mul(self.store.size(var)));
        if linear.test != Test::Equal || size > INDEX_ROWS || self.tabulated > TABULATED.1 {
            return false;
        }
        self.tabulated += size;
        let mut rows = vec![(Vec::new(), linear.bound)];
        for &(factor, var) in operands {
            let extend = |(row, rest): &(Vec<i64>, i64)| {
                self.store
                    .values(var)
                    .map(|value| ([row, &[value][..]].concat(), rest - factor * value))
                    .collect::<Vec<_>>()
            };
            rows = rows.iter().flat_map(extend).collect();
        }
        rows.retain(|(_, rest)| self.store.contains(result, sign * rest));
        let rows: Vec<i64> =
            rows.into_iter().flat_map(|(row, rest)| row.into_iter().chain([sign * rest])).collect();
        self.table(
            terms.iter().map(|&(_, var)| var).collect(),
            Arc::new(Index::new(&rows, terms.len())),
        );
        true
    }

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
        let (is_hard, condition) =
            (condition.is_none(), condition.map_or(Condition::Always, Condition::If));
        if self.binary(&linear, condition)
            || is_hard && linear.terms.len() <= 3 && self.index_sum(&linear)
        {
            return;
        } else if let Some(plus) = Plus::of(&linear).filter(|_| is_hard) {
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
                self.sum(Linear { terms, test: Test::Equal, bound: 0 }, Condition::Always);
                (1, total)
            };
            linear.terms = linear.terms.chunks(LONGEST / 4).map(subtotal).collect();
        }
        self.sum(linear, condition);
    }

    fn sum(&mut self, linear: Linear, condition: Condition) {
        let sum = Sum::new(linear, condition, &mut self.store);
        self.add(sum);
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
        let Self { mut store, propagators, unequal, groups, pairs, .. } = self;
        let wiring = Wiring::new(&mut store, &propagators, &unequal, &groups, &pairs);
        Space::new(store, wiring, propagators)
    }
}
