//! Tables, elements, all-different and circuits.

use std::collections::BTreeMap;

use super::Encoder;
use super::binary::{spelling, width};
use super::gates::{FALSE, TRUE};
use crate::encode::flat::Test;
use crate::problem::cnf::Lit;
use crate::problem::model::VarId;

/// For each value, some literals.
type ByValue = BTreeMap<i64, Vec<Lit>>;

impl Encoder {
    /// Allows the variable only these values, and each only if one of its supports holds.
    fn support(&mut self, var: VarId, mut supports: ByValue) {
        if self.is_unary(var) {
            self.values(var).into_iter().for_each(|value| _ = supports.entry(value).or_default());
        } else {
            let allowed: Vec<Lit> = supports.keys().map(|&value| self.equal(var, value)).collect();
            self.gates.clause(allowed);
        }
        for (value, literals) in supports {
            let is = self.equal(var, value);
            self.gates.clause([!is].into_iter().chain(literals));
        }
    }

    /// In a table of two columns, each value is supported by the other's; otherwise by whole rows.
    pub(super) fn table(&mut self, scope: &[VarId], rows: &[i64]) {
        let is_possible = |row: &&[i64]| {
            scope.iter().zip(*row).all(|(&var, &value)| self.numbers[var].domain.contains(value))
        };
        let rows: Vec<&[i64]> = rows.chunks(scope.len()).filter(is_possible).collect();
        let mut supports = vec![ByValue::new(); scope.len()];
        for row in rows {
            if self.gates.is_halted {
                return;
            }
            let cells: Vec<Lit> =
                scope.iter().zip(row).map(|(&var, &value)| self.equal(var, value)).collect();
            let whole = (cells.len() != 2).then(|| self.gates.and(cells.iter().copied()));
            for (column, &value) in row.iter().enumerate() {
                let support = whole.unwrap_or_else(|| cells[1 - column]);
                supports[column].entry(value).or_default().push(support);
            }
        }
        scope.iter().zip(supports).for_each(|(&var, supports)| self.support(var, supports));
    }

    pub(super) fn element(&mut self, index: VarId, items: &[VarId], result: VarId) {
        let mut supports = self.is_unary(result).then(ByValue::new);
        for place in self.values(index) {
            if self.gates.is_halted {
                return;
            }
            let (is_chosen, item) = (self.equal(index, place), items[place as usize]);
            if self.numbers[item].size == 1 {
                let gives = self.equal(result, self.numbers[item].low);
                self.gates.clause([!is_chosen, gives]);
            } else {
                self.linear(&[(1, result), (-1, item)], Test::Equal, 0, is_chosen);
            }
            supports = supports.filter(|_| self.is_unary(item));
            if let Some(supports) = &mut supports {
                let values = self.numbers[item].domain.iter();
                values.for_each(|value| supports.entry(value).or_default().push(is_chosen));
            }
        }
        if let Some(supports) = supports {
            self.support(result, supports);
        }
    }

    /// Each value is taken at most once. Variables in binary are compared in pairs instead.
    pub(super) fn all_different(&mut self, views: &[(VarId, i64)]) {
        let (mut earlier, wide): (Vec<(VarId, i64)>, Vec<_>) =
            views.iter().partition(|&&(var, _)| self.is_unary(var));
        let mut takers = ByValue::new();
        for &(var, offset) in &earlier {
            if self.gates.is_halted {
                return;
            }
            for value in self.values(var) {
                takers.entry(value + offset).or_default().push(self.equal(var, value));
            }
        }
        for literals in takers.values() {
            self.gates.at_most_one(literals);
            if takers.len() <= earlier.len() {
                self.gates.clause(literals.iter().copied());
            }
        }
        if takers.len() < earlier.len() {
            self.gates.clause([]);
        }
        for (var, offset) in wide {
            if self.gates.is_halted {
                return;
            }
            for &(other, other_offset) in &earlier {
                self.linear(&[(1, var), (-1, other)], Test::NotEqual, other_offset - offset, TRUE);
            }
            earlier.push((var, offset));
        }
    }

    /// Numbers the nodes in binary along the tour from node 0. A cycle that missed that node would
    /// be too short to bring the count round to where it began.
    pub(super) fn circuit(&mut self, next: &[(VarId, i64)]) {
        let last = next.len() - 1;
        let digits = width(last as u128);
        let mut places = vec![vec![FALSE; digits]];
        places.extend((0..last).map(|_| (0..digits).map(|_| self.gates.fresh()).collect()));
        for (node, &(var, offset)) in next.iter().enumerate() {
            if self.gates.is_halted {
                return;
            }
            let (mut following, mut carry) = (Vec::new(), TRUE);
            for &bit in &places[node] {
                following.push(self.gates.xor(bit, carry));
                carry = self.gates.and([bit, carry]);
            }
            for value in self.values(var) {
                let (goes, target) = (self.equal(var, value), (value + offset) as usize);
                if target == 0 {
                    let is_last = spelling(&places[node], last as i128);
                    is_last.for_each(|digit| self.gates.clause([!goes, digit]));
                    continue;
                }
                for (&one, &other) in following.iter().zip(&places[target]) {
                    self.gates.equate(goes, one, other);
                }
                // Implied, but the shortest cycles are the ones that search meets most.
                if 0 < node && node < target {
                    let returns = self.equal(next[target].0, node as i64 - next[target].1);
                    self.gates.clause([!goes, !returns]);
                }
            }
        }
    }
}
