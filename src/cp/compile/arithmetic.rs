//! The propagators for sums, products, divisions and extremes.

use std::sync::Arc;

use super::Compiler;
use crate::cp::propagators::Condition;
use crate::cp::propagators::arithmetic::{Abs, Extreme, Remainder, Times};
use crate::cp::propagators::equal::Equal;
use crate::cp::propagators::linear::{Plus, Sum};
use crate::cp::propagators::precedes::Precedes;
use crate::cp::propagators::table::Index;
use crate::encode::flat::{Atom, Constraint, Flat, Linear, Operation, Test};
use crate::problem::model::{Ranges, VarId};

/// A longer sum or extreme becomes a tree of shorter ones, so that one change does not cost its whole length.
const LONGEST: usize = 128;
/// The most pairs of operands for which a division becomes a table, and the most in all such tables.
const TABULATED: (u64, u64) = (1024, 1 << 20);
/// The most items of a matrix for which its index is kept consistent with its row and column.
const INDEX_ROWS: u64 = 4096;

/// An index, and whatever equals one up to an offset. Only there do holes in a sum's domain pay for themselves.
pub(super) fn indices(flat: &Flat) -> Vec<bool> {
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
    pub(super) fn reified(&mut self, one: &Constraint, other: &Constraint) -> bool {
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

    pub(super) fn linear(&mut self, mut linear: Linear, condition: Option<Atom>) {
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

    fn sum(&mut self, linear: Linear, condition: Condition) {
        let sum = Sum::new(linear, condition, &mut self.store);
        self.add(sum);
    }

    pub(super) fn apply(&mut self, operation: Operation, operands: &[VarId], result: VarId) {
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
}
