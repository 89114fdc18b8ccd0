//! Flattens `regular` and `cardinality`.

use std::sync::Arc;

use super::builder::Builder;
use super::number::{Conditions, Sum};
use super::{Atom, Constraint, Test};
use crate::problem::model::{Automaton, Expr, Ranges, Set, VarId};

impl Builder {
    pub(super) fn require_regular(
        &mut self,
        word: &[Expr],
        automaton: &Arc<Automaton>,
        guard: Option<Atom>,
        conditions: &mut Conditions,
    ) {
        let symbols = automaton.symbols();
        let letter = |letter: &Expr| {
            let letter = self.operand(letter, conditions);
            self.within(letter, &Ranges::between(1, symbols as i64), 1, conditions)
        };
        let word: Vec<VarId> = word.iter().map(letter).collect();
        // The pieces are small: an edge of a graph, or a row of a table.
        if !self.has_room(word.len().saturating_mul(automaton.states() * symbols) / 16) {
            return;
        } else if word.is_empty() {
            let is_accepted = self.truth(automaton.accepts(automaton.start()));
            return self.provided(is_accepted, conditions);
        } else if !self.simple {
            return self.push_if(guard, Constraint::Regular { word, automaton: automaton.clone() });
        }
        // A variable for the state after each letter, and a table for each move.
        let mut state = self.constant(automaton.start() as i64);
        for letter in word {
            let moves = |from: i64| {
                let row = automaton.row(from as usize).iter().zip(1..);
                row.map(move |(&to, symbol)| [from, symbol, to.into()])
            };
            let is_possible =
                |&[_, symbol, to]: &[i64; 3]| to > 0 && self.domain(letter).contains(symbol);
            let rows: Vec<[i64; 3]> =
                self.domain(state).iter().flat_map(moves).filter(is_possible).collect();
            let next = self.fresh(rows.iter().map(|row| row[2]).collect());
            self.require_table(vec![state, letter, next], &rows.concat().into());
            state = next;
        }
        self.restrict(state, &automaton.accepting().map(|state| state as i64).collect());
    }

    /// An atom that holds when the automaton accepts the word.
    pub(super) fn reify_regular(
        &mut self,
        word: &[Expr],
        automaton: &Automaton,
        conditions: &mut Conditions,
    ) -> Atom {
        let symbols = automaton.symbols() as i64;
        let moves = (0..=automaton.states()).flat_map(|state| automaton.row(state));
        let moves: Arc<[VarId]> = moves.map(|&next| self.constant(next.into())).collect();
        let mut state = self.constant(automaton.start() as i64);
        for letter in word {
            let column = self.position(letter, &Set::Range(1, symbols), conditions);
            let index = self.variable(column.plus(symbols, &Sum::of(state)));
            state = self.lookup(index, moves.clone());
        }
        self.member(state, &automaton.accepting().map(|state| state as i64).collect())
    }

    pub(super) fn require_cardinality(
        &mut self,
        items: &[Expr],
        values: &[i64],
        counts: &[Expr],
        guard: Option<Atom>,
        conditions: &mut Conditions,
    ) {
        let [items, counts] = [items, counts]
            .map(|list| list.iter().map(|it| self.operand(it, conditions)).collect::<Vec<_>>());
        let (size, counted) = (items.len() as i64, values.iter().copied().collect::<Ranges>());
        // No item has two values, and perhaps each has one of these.
        if counted.len() == values.len() as u64 {
            let others = counted.complement();
            let is_closed =
                items.iter().all(|&item| self.domain(item).intersection(&others).is_empty());
            let total =
                Sum { terms: counts.iter().map(|&count| (1, count)).collect(), constant: -size };
            self.require_sum(total, if is_closed { Test::Equal } else { Test::AtMost }, guard);
        }
        self.push_if(
            guard,
            Constraint::Cardinality { items, counts: values.iter().copied().zip(counts).collect() },
        );
    }

    /// For each value, an atom that holds when its count is right.
    pub(super) fn reify_counts(
        &mut self,
        items: &[Expr],
        values: &[i64],
        counts: &[Expr],
        conditions: &mut Conditions,
    ) -> Vec<Atom> {
        let items: Vec<VarId> = items.iter().map(|item| self.operand(item, conditions)).collect();
        let is_right = |(&value, count): (&i64, &Expr)| {
            let mut gap = self.number(count, conditions);
            for &item in &items {
                gap = gap.plus(-1, &self.indicator(Atom::new(item, Test::Equal, value)));
            }
            self.reify_sum(gap, Test::Equal)
        };
        values.iter().zip(counts).map(is_right).collect()
    }
}
