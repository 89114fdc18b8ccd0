//! Flattens global rules. A required one is passed on whole; one that may be false is spelt out.

use std::sync::Arc;

use super::builder::Builder;
use super::number::{Conditions, Sum};
use super::{Atom, Constraint, Task, Test};
use crate::problem::model::{Expr, Global, Ranges, Set, VarId};

fn pairs(count: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..count).flat_map(|later| (0..later).map(move |earlier| (earlier, later)))
}

impl Builder {
    fn numbers(&mut self, list: &[Expr], conditions: &mut Conditions) -> Vec<Sum> {
        list.iter().map(|item| self.number(item, conditions)).collect()
    }

    fn positions(&mut self, list: &[Expr], set: &Set, conditions: &mut Conditions) -> Vec<Sum> {
        list.iter().map(|item| self.position(item, set, conditions)).collect()
    }

    fn views(&mut self, sums: Vec<Sum>) -> Vec<(VarId, i64)> {
        sums.into_iter().map(|sum| self.view(sum)).collect()
    }

    fn relate(&mut self, left: &Sum, test: Test, right: &Sum) -> Atom {
        self.reify_sum(left.clone().plus(-1, right), test)
    }

    pub(super) fn require_global(&mut self, global: &Global, guard: Option<Atom>) {
        let conditions = &mut guard.map(|_| Vec::new());
        match global {
            Global::AllDifferent(list) => {
                let sums = self.numbers(list, conditions);
                let views = self.views(sums);
                self.push_if(guard, Constraint::AllDifferent(views));
            }
            Global::Increasing(list) => {
                for pair in self.numbers(list, conditions).windows(2) {
                    self.require_sum(pair[0].clone().plus(-1, &pair[1]), Test::AtMost, guard);
                }
            }
            Global::Table { scope, rows } => {
                let scope = scope.iter().map(|item| self.operand(item, conditions)).collect();
                match guard {
                    Some(_) => self.push_if(guard, Constraint::Table { scope, rows: rows.clone() }),
                    None => self.require_table(scope, rows),
                }
            }
            Global::Circuit { next, nodes, may_skip }
                if next.len() > 1 && !(*may_skip && self.simple) =>
            {
                let sums = self.positions(next, nodes, conditions);
                let views = self.views(sums);
                for (&(var, offset), node) in views.iter().zip(0..).filter(|_| !may_skip) {
                    self.provided(Atom::new(var, Test::NotEqual, node - offset), conditions);
                }
                self.push_if(guard, Constraint::AllDifferent(views.clone()));
                self.push_if(guard, Constraint::Circuit(views));
            }
            Global::Inverse([(f, from), (g, to)]) if f.len() == g.len() => {
                let sides =
                    [self.positions(f, to, conditions), self.positions(g, from, conditions)];
                let [f, g] = sides.map(|sums| self.views(sums));
                self.push_if(guard, Constraint::AllDifferent(f.clone()));
                if !self.simple {
                    self.push_if(guard, Constraint::Inverse([f.clone(), g.clone()]));
                }
                let size =
                    if self.simple && self.has_room(f.len() * f.len()) { f.len() } else { 0 };
                for (i, j) in (0..size).flat_map(|i| (0..size).map(move |j| (i, j))) {
                    let [there, back] = [(f[i], j), (g[j], i)].map(|((var, offset), place)| {
                        Atom::new(var, Test::Equal, place as i64 - offset)
                    });
                    self.require_any(vec![!there, back]);
                    self.require_any(vec![there, !back]);
                }
            }
            Global::NoOverlap { starts, .. } | Global::Cumulative { starts, .. }
                if !self.simple && !starts.is_empty() =>
            {
                let (tasks, capacity) = self.tasks(global, conditions);
                self.push_if(guard, Constraint::Cumulative { tasks, capacity });
            }
            Global::Regular { word, automaton } => {
                self.require_regular(word, automaton, guard, conditions)
            }
            Global::Cardinality { items, values, counts } if !self.simple => {
                self.require_cardinality(items, values, counts, guard, conditions)
            }
            Global::LexLess(sides) if !self.simple => {
                let [left, right] = sides.each_ref().map(|side| {
                    side.iter().map(|item| self.operand(item, conditions)).collect::<Vec<_>>()
                });
                let may_tie = left.len() < right.len();
                self.push_if(
                    guard,
                    Constraint::Lex {
                        pairs: left.into_iter().zip(right).map(Into::into).collect(),
                        may_tie,
                    },
                );
            }
            _ => {
                for atom in self.conjuncts(global, conditions) {
                    self.provided(atom, conditions);
                }
            }
        }
        for (guard, condition) in
            guard.into_iter().cycle().zip(conditions.take().into_iter().flatten())
        {
            self.require_any(vec![!guard, condition]);
        }
    }

    /// Drops the columns of a variable that repeats, and the rows in which they disagree.
    pub(super) fn require_table(&mut self, scope: Vec<VarId>, rows: &Arc<[i64]>) {
        let mut firsts = rustc_hash::FxHashMap::default();
        let first: Vec<usize> = scope
            .iter()
            .enumerate()
            .map(|(column, &var)| *firsts.entry(var).or_insert(column))
            .collect();
        let kept: Vec<usize> = (0..scope.len()).filter(|&column| first[column] == column).collect();
        let agrees =
            |row: &&[i64]| row.iter().zip(&first).all(|(&value, &column)| value == row[column]);
        let rows = match kept.len() == scope.len() {
            true => rows.clone(),
            false => rows
                .chunks(scope.len())
                .filter(agrees)
                .flat_map(|row| kept.iter().map(|&column| row[column]))
                .collect(),
        };
        let scope: Vec<VarId> = kept.iter().map(|&column| scope[column]).collect();
        for (column, &var) in scope.iter().enumerate() {
            self.restrict(
                var,
                &rows.chunks(scope.len()).map(|row| row[column]).collect::<Ranges>(),
            );
        }
        if scope.len() > 1 {
            self.push(Constraint::Table { scope, rows });
        }
    }

    /// The tasks and the capacity, with the conditions that they are not negative.
    fn tasks(&mut self, global: &Global, conditions: &mut Conditions) -> (Vec<Task>, VarId) {
        let operands = |list: &[Expr]| {
            list.iter().map(|item| self.operand(item, conditions)).collect::<Vec<_>>()
        };
        let [starts, durations, demands, capacity] = global.arguments().map(operands);
        let one = self.constant(1);
        for &var in
            durations.iter().chain(&demands).chain(capacity.iter().filter(|_| !starts.is_empty()))
        {
            self.provided(Atom::new(var, Test::Above, -1), conditions);
        }
        let task = |i: usize| Task {
            start: starts[i],
            duration: durations[i],
            demand: demands.get(i).copied().unwrap_or(one),
        };
        ((0..starts.len()).map(task).collect(), capacity.first().copied().unwrap_or(one))
    }

    pub(super) fn reify_global(&mut self, global: &Global, conditions: &mut Conditions) -> Atom {
        let atoms = self.conjuncts(global, conditions);
        self.all(atoms)
    }

    /// Atoms that all hold exactly when the rule does.
    fn conjuncts(&mut self, global: &Global, conditions: &mut Conditions) -> Vec<Atom> {
        let size = global.arguments()[0].len();
        let pieces = match global {
            Global::Increasing(_) | Global::LexLess(_) => 0,
            Global::Table { rows, .. } => rows.len(),
            Global::Regular { automaton, .. } => {
                size.saturating_mul(automaton.states() * automaton.symbols())
            }
            Global::Cardinality { values, .. } => size.saturating_mul(values.len()),
            _ => size.saturating_mul(size),
        };
        if !self.has_room(pieces) {
            return Vec::new();
        }
        match global {
            Global::AllDifferent(list) => {
                let sums = self.numbers(list, conditions);
                pairs(size).map(|(i, j)| self.relate(&sums[i], Test::NotEqual, &sums[j])).collect()
            }
            Global::Increasing(list) => self
                .numbers(list, conditions)
                .windows(2)
                .map(|pair| self.relate(&pair[0], Test::AtMost, &pair[1]))
                .collect(),
            Global::Table { scope, rows } => {
                let scope: Vec<VarId> =
                    scope.iter().map(|item| self.operand(item, conditions)).collect();
                let matches = |row: &[i64]| {
                    self.all(
                        scope
                            .iter()
                            .zip(row)
                            .map(|(&var, &value)| Atom::new(var, Test::Equal, value)),
                    )
                };
                let matches = rows.chunks(size).map(matches).collect();
                vec![self.any(matches)]
            }
            Global::Circuit { may_skip, .. } if size == 0 || size == 1 && !may_skip => {
                vec![self.truth(size == 0)]
            }
            Global::Circuit { next, nodes, may_skip } => {
                let next: Arc<[VarId]> = self
                    .positions(next, nodes, conditions)
                    .into_iter()
                    .map(|sum| self.variable(sum))
                    .collect();
                if *may_skip {
                    return self.subcircuit(&next);
                }
                // The walk from node 0 comes back at its last step, and not before.
                let mut node = self.constant(0);
                let step = |step| {
                    node = self.lookup(node, next.clone());
                    Atom::new(node, if step == size { Test::Equal } else { Test::NotEqual }, 0)
                };
                (1..=size).map(step).collect()
            }
            Global::Inverse([(f, _), (g, _)]) if f.len() != g.len() => vec![self.truth(false)],
            Global::Inverse([(f, from), (g, to)]) => {
                let sides =
                    [self.positions(f, to, conditions), self.positions(g, from, conditions)];
                let [f, g]: [Arc<[VarId]>; 2] =
                    sides.map(|sums| sums.into_iter().map(|sum| self.variable(sum)).collect());
                f.iter()
                    .zip(0..)
                    .map(|(&image, place)| {
                        Atom::new(self.lookup(image, g.clone()), Test::Equal, place)
                    })
                    .collect()
            }
            Global::NoOverlap { .. } => {
                let (tasks, _) = self.tasks(global, conditions);
                let are_apart = |(i, j): (usize, usize)| {
                    let escapes =
                        [(tasks[i], tasks[j]), (tasks[j], tasks[i])].map(|(one, other)| {
                            [Atom::new(one.duration, Test::AtMost, 0), self.ends_before(one, other)]
                        });
                    self.any(escapes.concat())
                };
                pairs(size).map(are_apart).collect()
            }
            Global::Cumulative { .. } => {
                // The load is greatest when some task starts.
                let (tasks, capacity) = self.tasks(global, conditions);
                let fits = |&task: &Task| {
                    let mut load = Sum::default();
                    for &other in &tasks {
                        let has_started =
                            self.relate(&Sum::of(other.start), Test::AtMost, &Sum::of(task.start));
                        let has_ended = self.ends_before(other, task);
                        let is_running = self.all([has_started, !has_ended]);
                        let is_running = self.indicator(is_running);
                        load = match self.bounds(other.demand) {
                            (low, high) if low == high => load.plus(low, &is_running),
                            _ => {
                                let factors = vec![self.variable(is_running), other.demand];
                                load.plus(1, &self.apply(super::Operation::Times, factors))
                            }
                        };
                    }
                    self.relate(&load, Test::AtMost, &Sum::of(capacity))
                };
                tasks.iter().map(fits).collect()
            }
            Global::Regular { word, automaton } => {
                vec![self.reify_regular(word, automaton, conditions)]
            }
            Global::Cardinality { items, values, counts } => {
                self.reify_counts(items, values, counts, conditions)
            }
            Global::LexLess([left, right]) => {
                let (left, right) =
                    (self.numbers(left, conditions), self.numbers(right, conditions));
                let last = self.truth(left.len() < right.len());
                let is_less =
                    left.iter().zip(&right).rev().fold(last, |rest_is_less, (one, other)| {
                        let (is_at_most, is_less) = (
                            self.relate(one, Test::AtMost, other),
                            self.relate(other, Test::Above, one),
                        );
                        let is_ahead = self.any(vec![is_less, rest_is_less]);
                        self.all([is_at_most, is_ahead])
                    });
                vec![is_less]
            }
        }
    }

    /// The walk from the last node that does not follow itself comes back after as many steps as there are such nodes.
    fn subcircuit(&mut self, next: &Arc<[VarId]>) -> Vec<Atom> {
        let (mut length, mut numbers) = (Sum::default(), Vec::new());
        for (&var, node) in next.iter().zip(0..) {
            let is_visited = self.indicator(Atom::new(var, Test::NotEqual, node));
            numbers.push(self.variable(Sum::default().plus(node, &is_visited)));
            length = length.plus(1, &is_visited);
        }
        let start = self.apply(super::Operation::Max, numbers);
        let (length, mut node, mut atoms) =
            (self.variable(length), self.variable(start.clone()), Vec::new());
        for step in 1..=next.len() as i64 {
            node = self.lookup(node, next.clone());
            let is_back = self.relate(&Sum::of(node), Test::Equal, &start);
            atoms.push(self.any(vec![Atom::new(length, Test::AtMost, step), !is_back]));
            atoms.push(self.any(vec![Atom::new(length, Test::NotEqual, step), is_back]));
        }
        atoms
    }

    fn ends_before(&mut self, one: Task, other: Task) -> Atom {
        self.relate(
            &Sum::of(one.start).plus(1, &Sum::of(one.duration)),
            Test::AtMost,
            &Sum::of(other.start),
        )
    }
}
