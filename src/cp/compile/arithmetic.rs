//! Products, divisions, absolute values and extremes.

use super::Compiler;
use crate::cp::inequality::Inequality;
use crate::cp::literal::{Lit, View};
use crate::cp::propagators::maximum::Maximum;
use crate::cp::propagators::times::Times;
use crate::cp::tuning;
use crate::cp::variable::Variable;
use crate::encode::flat::Operation;
use crate::problem::model::{Ranges, VarId};

impl Compiler<'_> {
    pub(super) fn apply(&mut self, operation: Operation, operands: &[VarId], result: VarId) {
        match (operation, operands) {
            (Operation::Times, &[x, y]) => self.times(x, y, result),
            (Operation::Div | Operation::Mod, &[x, y]) => {
                self.division(x, y, result, operation == Operation::Div)
            }
            (Operation::Abs, &[x]) => {
                if self.has_values(x)
                    || self.has_values(result)
                    || self.size(x) <= tuning::CLAUSAL_DOMAIN
                {
                    self.tabulate(x, result, tuning::SMALL_DOMAIN, i64::abs);
                }
                let (x, result) = (self.view(x), self.view(result));
                self.maximum(vec![x, -x], result);
            }
            _ => self.extreme(operands, result, if operation == Operation::Max { 1 } else { -1 }),
        }
    }

    fn extreme(&mut self, operands: &[VarId], result: VarId, sign: i64) {
        if let Variable::Binary(_, [low, high]) = self.variables[result].mapped(sign, 0) {
            operands
                .iter()
                .for_each(|&var| self.at_most(&[(sign, var), (-sign, result)], 0, Lit::TRUE));
            for value in [low, high] {
                let reaches = |var: &VarId| self.variables[*var].mapped(sign, 0).at_least(value);
                self.clause(
                    operands.iter().map(reaches).chain([!reaches(&result)]).collect::<Vec<_>>(),
                );
            }
            return;
        }
        let mut signed = |var| if sign > 0 { self.view(var) } else { -self.view(var) };
        let (operands, result) =
            (operands.iter().map(|&var| signed(var)).collect(), signed(result));
        self.maximum(operands, result);
    }

    fn maximum(&mut self, mut operands: Vec<View>, result: View) {
        operands.sort_unstable();
        operands.dedup();
        operands.iter().for_each(|&operand| {
            self.engine.post_inequality(Inequality::between(operand, result), Lit::TRUE)
        });
        operands.retain(|&operand| self.engine.store.max(operand) >= self.engine.store.min(result));
        match operands[..] {
            [] => self.clause([]),
            [only] => self.engine.post_inequality(Inequality::between(result, only), Lit::TRUE),
            _ => self.engine.post(Maximum::new(operands, result), Lit::TRUE),
        }
    }

    fn absolute(&mut self, x: View) -> View {
        match self.engine.store.bounds(x) {
            (0.., _) => x,
            (_, ..=0) => -x,
            (low, high) => {
                let result = self.engine.add_integer(&Ranges::between(0, high.max(-low)));
                self.maximum(vec![x, -x], result);
                result
            }
        }
    }

    fn times(&mut self, x: VarId, y: VarId, result: VarId) {
        let (x, y) = if self.size(x) <= self.size(y) { (x, y) } else { (y, x) };
        if self.size(x) <= 2 {
            let (low, high) = self.bounds(x);
            for value in self.domain(x).iter() {
                let condition = self.equal(x, value);
                self.equation(self.inequality(&[(value, y), (-1, result)], 0), condition);
            }
            // The result lies between the two multiples, in an order that the sign of the other factor decides.
            if let Some(sign) = [1, -1]
                .into_iter()
                .find(|&sign| self.variables[y].mapped(sign, 0).bounds(&self.engine.store).0 >= 0)
            {
                self.at_most(&[(sign * low, y), (-sign, result)], 0, Lit::TRUE);
                return self.at_most(&[(-sign * high, y), (sign, result)], 0, Lit::TRUE);
            }
        } else if self.variables[x] == self.variables[y]
            && self.tabulate(x, result, tuning::TABULATED_DOMAIN, |value| value * value)
        {
            return;
        }
        let [mut x, mut y, result] = [x, y, result].map(|var| self.view(var));
        if x == y {
            x = self.absolute(x);
            y = x;
        }
        self.engine.post(Times([x, y, result]), Lit::TRUE);
    }

    /// `x = quotient × y + remainder`, where the remainder has the sign of `x` and is smaller than `y`.
    fn division(&mut self, x: VarId, y: VarId, result: VarId, is_quotient: bool) {
        let (least, most) = self.bounds(y);
        let function = |value: i64| if is_quotient { value / least } else { value % least };
        let limit = if is_quotient && !self.has_values(x) {
            tuning::CLAUSAL_DOMAIN
        } else {
            tuning::TABULATED_DOMAIN
        };
        if least == most && least != 0 && self.tabulate(x, result, limit, function) {
            return;
        }
        let [x, y, result] = [x, y, result].map(|var| self.view(var));
        let (low, high) = self.engine.store.bounds(x);
        let (size, largest) = (high.max(-low), most.max(-least));
        let other = match is_quotient {
            true => Ranges::between(low.max(1 - largest).min(0), high.min(largest - 1).max(0)),
            false if least > 0 => Ranges::between(low.min(0) / least, high.max(0) / least),
            false => Ranges::between(-size, size),
        };
        let other = self.engine.add_integer(&other);
        let (quotient, remainder) = if is_quotient { (result, other) } else { (other, result) };
        let mut sum = Inequality::between(remainder, x);
        let (first, last) = self.engine.store.bounds(quotient);
        if least == most
            && first
                .max(last)
                .max(-first)
                .checked_mul(largest)
                .is_some_and(|product| product <= size + largest)
        {
            sum.add_view(least.into(), quotient);
        } else {
            let product = self.engine.add_integer(&Ranges::between(low.min(0), high.max(0)));
            self.engine.post(Times([quotient, y, product]), Lit::TRUE);
            sum.add_view(1, product);
        }
        self.equation(sum, Lit::TRUE);
        self.implies(x.at_least(0), remainder.at_least(0));
        self.implies(x.at_most(0), remainder.at_most(0));
        let divisor = self.absolute(y);
        for remainder in [remainder, -remainder] {
            self.engine.post_inequality(Inequality::between(remainder + 1, divisor), Lit::TRUE);
        }
    }
}
