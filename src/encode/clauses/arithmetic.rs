//! Products, quotients, remainders, absolute values, minima and maxima.

use super::Encoder;
use super::gates::TRUE;
use crate::encode::flat::{Operation, Test};
use crate::problem::cnf::Lit;
use crate::problem::model::VarId;

impl Encoder {
    /// The pairs of values of two operands, if they are few enough to list.
    pub(super) fn listed_pairs(&self, a: VarId, b: VarId) -> Option<u64> {
        let pairs = self.numbers[a].size.saturating_mul(self.numbers[b].size);
        (self.is_unary(a) && self.is_unary(b) && pairs <= self.style.most_pairs / 16)
            .then_some(pairs)
    }

    pub(super) fn apply(&mut self, operation: Operation, operands: &[VarId], result: VarId) {
        let (a, b) = (operands[0], operands[operands.len() - 1]);
        let is_listed = self.listed_pairs(a, b).is_some();
        let size = |var: VarId| self.numbers[var].high.max(-self.numbers[var].low);
        // A quotient and a remainder are no larger than the dividend.
        let (most, most_left) = (size(a), size(a).min(size(b) - 1).max(0));
        let is_natural = self.numbers[a].low >= 0;
        match operation {
            Operation::Min => self.extreme(-1, operands, result),
            Operation::Max => self.extreme(1, operands, result),
            Operation::Abs => {
                let is_negative = self.at_most(a, -1);
                self.linear(&[(1, result), (1, a)], Test::Equal, 0, is_negative);
                self.linear(&[(1, result), (-1, a)], Test::Equal, 0, !is_negative);
            }
            Operation::Times if is_listed => self.list(a, b, result, i64::checked_mul),
            Operation::Div if is_listed => self.list(a, b, result, i64::checked_div),
            Operation::Mod if is_listed => self.list(a, b, result, i64::checked_rem),
            Operation::Times => self.multiply(a, b, &[(-1, result)]),
            Operation::Div => {
                let remainder = self.add_number(if is_natural { 0 } else { -most_left }, most_left);
                self.divide(a, b, result, remainder);
            }
            Operation::Mod => {
                let is_natural = is_natural && self.numbers[b].low > 0;
                let quotient = self.add_number(if is_natural { 0 } else { -most }, most);
                self.divide(a, b, quotient, result);
            }
        }
    }

    fn list(&mut self, a: VarId, b: VarId, result: VarId, operation: fn(i64, i64) -> Option<i64>) {
        for x in self.values(a) {
            for y in self.values(b).into_iter().filter(|&y| a != b || x == y) {
                let gives = operation(x, y).map(|value| self.equal(result, value));
                let others = [!self.equal(a, x), !self.equal(b, y)];
                self.gates.clause(others.into_iter().chain(gives));
            }
        }
    }

    /// Requires `a × b + rest = 0`.
    fn multiply(&mut self, a: VarId, b: VarId, rest: &[(i128, VarId)]) {
        let (a, b) = (self.weighted(a), self.weighted(b));
        let mut sum = self.gates.product(&a, &b);
        rest.iter().for_each(|&(factor, var)| sum.add(factor, &self.weighted(var)));
        let total = self.gates.total(&sum);
        let is_zero = self.gates.compare(&total, Test::Equal, 0);
        self.gates.clause([is_zero]);
    }

    /// The remainder is smaller than the divisor, and has the sign of the dividend.
    fn divide(&mut self, dividend: VarId, divisor: VarId, quotient: VarId, remainder: VarId) {
        self.multiply(quotient, divisor, &[(1, remainder), (-1, dividend)]);
        let is_negative = self.at_most(divisor, -1);
        for (sign, condition) in [(1, is_negative), (-1, !is_negative)] {
            for side in [1, -1] {
                self.linear(&[(side, remainder), (sign, divisor)], Test::AtMost, -1, condition);
            }
        }
        let clauses = [
            [self.at_most(dividend, -1), !self.at_most(remainder, -1)],
            [!self.at_most(dividend, 0), self.at_most(remainder, 0)],
        ];
        clauses.into_iter().for_each(|clause| self.gates.clause(clause));
    }

    /// The maximum or, with a sign of -1, the minimum: no operand passes it, and some operand reaches it.
    fn extreme(&mut self, sign: i64, operands: &[VarId], result: VarId) {
        let gap = |operand| [(sign, result), (-sign, operand)];
        operands.iter().for_each(|&operand| self.linear(&gap(operand), Test::Above, -1, TRUE));
        if operands.iter().chain([&result]).all(|&var| self.is_unary(var)) {
            for value in self.values(result) {
                let mut reaches = |var| match sign {
                    1 => !self.at_most(var, value - 1),
                    _ => self.at_most(var, value),
                };
                let mut clause: Vec<Lit> = operands.iter().map(|&var| reaches(var)).collect();
                clause.push(!reaches(result));
                self.gates.clause(clause);
            }
            return;
        }
        let reaches = |&operand: &VarId| {
            let holds = self.gates.fresh();
            self.linear(&gap(operand), Test::AtMost, 0, holds);
            self.linear(&gap(operand), Test::Above, 0, !holds);
            holds
        };
        let clause: Vec<Lit> = operands.iter().map(reaches).collect();
        self.gates.clause(clause);
    }
}
