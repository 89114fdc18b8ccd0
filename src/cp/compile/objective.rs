//! What the search knows of the cost.

use super::Compiler;
use crate::cp::inequality::{Inequality, Summand};
use crate::cp::variable::Variable;
use crate::encode::flat::{Constraint, CostSum, Flat, Operation, Test};
use crate::problem::model::VarId;

impl Compiler<'_> {
    /// Adds the inequality that bounds the cost by its sum to the implied ones, and gives its place.
    pub(super) fn objective(&mut self) -> Option<usize> {
        let Variable::Integer(view) = self.variables[self.flat.cost?] else { return None };
        let CostSum { terms, constant, .. } = self.flat.cost_sum()?;
        let mut sum: Inequality = self.inequality(&terms, constant.checked_neg()?);
        sum.add_view(-1, view);
        sum.drop_fixed(&self.engine.store);
        sum.normalise();
        let is_sound = sum.terms.contains(&(1, Summand::Side(-view.side)))
            && sum.slack_and_range(&self.engine.store).1 < 1 << 62;
        (is_sound && sum.terms.len() > 2).then(|| {
            self.engine.implied.push(sum);
            self.engine.implied.len() - 1
        })
    }
}

/// For each of the problem's variables, whether a greater value tends to lower the cost. It follows the
/// cost back through the sums and extremes that define it.
pub(super) fn preferences(flat: &Flat) -> Vec<bool> {
    let mut slopes = vec![0i64; flat.domains.len()];
    flat.cost.into_iter().for_each(|cost| slopes[cost] = 1);
    for constraint in flat.constraints.iter().rev().take_while(|_| flat.cost.is_some()) {
        let (operands, slope): (Vec<(i64, VarId)>, i64) = match constraint {
            Constraint::Linear(linear, None) if linear.test == Test::Equal => {
                let Some(&(factor, defined)) =
                    linear.terms.iter().rfind(|&&(_, var)| slopes[var] != 0)
                else {
                    continue;
                };
                (linear.terms.clone(), -factor.signum() * slopes[defined])
            }
            Constraint::Apply(
                Operation::Min | Operation::Max | Operation::Times,
                operands,
                result,
            ) => (operands.iter().map(|&var| (1, var)).collect(), slopes[*result]),
            Constraint::Apply(Operation::Div, operands, result) => {
                (vec![(1, operands[0])], slopes[*result])
            }
            _ => continue,
        };
        for (factor, var) in operands {
            slopes[var] = if slopes[var] == 0 { factor.signum() * slope } else { slopes[var] };
        }
    }
    slopes.into_iter().take(flat.own).map(|slope| slope < 0).collect()
}
