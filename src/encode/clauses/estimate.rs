//! About how many literals an encoding will have, worked out without building it.

use super::Encoder;
use super::binary::width;
use crate::encode::flat::{Constraint, Flat, Operation, Test};
use crate::problem::model::VarId;

/// The literals of a full adder, which takes one digit out of a sum.
const ADDER: f64 = 68.0;

/// The size of a whole encoding.
#[derive(Clone, Copy)]
pub(super) struct Estimate {
    pub(super) literals: f64,
    /// The origin of the constraints that take the most.
    pub(super) heaviest: Option<u32>,
}

impl Encoder {
    pub(super) fn estimate(&self, flat: &Flat) -> Estimate {
        let variable = |var: VarId| match self.numbers[var].size {
            1 | 2 => 1.0,
            size if self.is_unary(var) => 3.0 * size as f64,
            _ => 8.0 * self.digit_count(var) * self.numbers[var].domain.runs().len() as f64,
        };
        let variables: f64 = (0..self.numbers.len()).map(variable).sum();
        let mut estimate = Estimate { literals: variables, heaviest: None };
        let (mut most, mut rule, mut last) = (0.0, 0.0, None);
        for (step, (constraint, &origin)) in flat.constraints.iter().zip(&flat.origins).enumerate()
        {
            if self.gates.budget.check_at(step).is_err() {
                break;
            }
            let literals = self.literals(constraint);
            estimate.literals += literals;
            (rule, last) = (literals + if origin == last { rule } else { 0.0 }, origin);
            if rule > most {
                (most, estimate.heaviest) = (rule, origin);
            }
        }
        estimate
    }

    fn size(&self, var: VarId) -> f64 {
        self.numbers[var].size as f64
    }

    fn digit_count(&self, var: VarId) -> f64 {
        self.numbers[var].width() as f64
    }

    fn linear_literals(&self, terms: &[(i64, VarId)], bound: i64) -> f64 {
        let Some(plan) = self.plan(terms, bound) else {
            let digits = |&(factor, var): &(i64, VarId)| {
                f64::from(factor.unsigned_abs().count_ones()) * self.digit_count(var)
            };
            return ADDER * terms.iter().map(digits).sum::<f64>();
        };
        4.0 * plan.pairs as f64 + terms.iter().map(|&(_, var)| self.size(var)).sum::<f64>()
    }

    fn literals(&self, constraint: &Constraint) -> f64 {
        let link = |one, other| self.linear_literals(&[(1, one), (-1, other)], 0);
        match constraint {
            Constraint::Clause(atoms) => atoms.len() as f64,
            Constraint::Linear(linear, _) => {
                let sides = if linear.test == Test::Equal { 1.5 } else { 1.0 };
                sides * self.linear_literals(&linear.terms, linear.bound)
            }
            Constraint::Member(_, set, _) => 4.0 * set.runs().len() as f64,
            Constraint::Apply(Operation::Times | Operation::Div | Operation::Mod, pair, _) => {
                let multiplier = ADDER * self.digit_count(pair[0]) * self.digit_count(pair[1]);
                self.listed_pairs(pair[0], pair[1]).map_or(multiplier, |pairs| 3.0 * pairs as f64)
            }
            Constraint::Apply(_, operands, result) => {
                operands.iter().map(|&operand| 2.0 * link(*result, operand)).sum()
            }
            Constraint::Element { index, items, result } => {
                let chosen =
                    self.numbers[*index].domain.iter().filter_map(|i| items.get(i as usize));
                let literals = |&item: &VarId| match self.numbers[item].size {
                    1 => 3.0,
                    _ if self.is_unary(*result) => 6.0 * link(*result, item),
                    _ => 6.0 * self.digit_count(*result),
                };
                chosen.map(literals).sum()
            }
            Constraint::Table { scope, rows } => {
                scope.len().min(4) as f64 * rows.len() as f64 / 2.0
            }
            Constraint::AllDifferent(views) => {
                let literals = |&(var, _): &(VarId, i64)| match self.is_unary(var) {
                    true => 14.0 * self.size(var),
                    false => 7.0 * self.digit_count(var) * views.len() as f64,
                };
                views.iter().map(literals).sum()
            }
            Constraint::Circuit(next) => {
                let arcs: f64 = next.iter().map(|&(var, _)| self.size(var) + 3.0).sum();
                6.0 * arcs * width(next.len() as u128) as f64
            }
            Constraint::Inverse(_)
            | Constraint::Cumulative { .. }
            | Constraint::Regular { .. }
            | Constraint::Cardinality { .. }
            | Constraint::Lex { .. }
            | Constraint::If(..) => 0.0,
        }
    }
}
