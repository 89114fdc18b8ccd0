//! What the cost is made of.

use std::collections::BTreeMap;

use super::{Constraint, Flat, Linear, Test};
use crate::base::Buckets;
use crate::problem::model::VarId;

/// The cost, with the sums that define it and its terms written out.
#[derive(Clone, Debug, Default)]
pub(crate) struct CostSum {
    pub(crate) terms: Vec<(i64, VarId)>,
    pub(crate) constant: i64,
    /// The places of the equations that went into it, in rising order.
    pub(crate) equations: Vec<usize>,
}

impl Flat {
    /// `None` without a cost, or if a coefficient would overflow.
    pub(crate) fn cost_sum(&self) -> Option<CostSum> {
        let cost = self.cost?;
        let equation = |place: usize| match &self.constraints[place] {
            Constraint::Linear(Linear { terms, test: Test::Equal, bound }, None) => {
                (&terms[..], *bound)
            }
            _ => (&[][..], 0),
        };
        let mentions = (0..self.constraints.len())
            .flat_map(|place| equation(place).0.iter().map(move |term| (term.1, place)));
        let mentions = Buckets::new(self.domains.len(), mentions);
        let mut is_used = vec![false; self.constraints.len()];
        let (mut terms, mut constant) = (BTreeMap::<VarId, i128>::new(), 0i128);
        let mut stack = vec![(1i128, cost)];
        while let Some((weight, var)) = stack.pop() {
            let is_defined = var >= self.own
                || self.derived.binary_search(&var).is_ok()
                || terms.is_empty() && stack.is_empty();
            let may_expand = is_defined && self.domains[var].len() > 2 && weight.abs() < 1 << 50;
            let mut others = mentions[var].iter().filter(|&&place| !is_used[place]);
            if let (Some(&place), None, true) = (others.next(), others.next(), may_expand)
                && let (parts, bound) = equation(place)
                && let Some(&(own @ (1 | -1), _)) = parts.iter().find(|term| term.1 == var)
            {
                is_used[place] = true;
                let factor = weight * i128::from(own);
                constant += factor * i128::from(bound);
                let rest = parts.iter().filter(|term| term.1 != var);
                stack.extend(rest.map(|&(part, var)| (-factor * i128::from(part), var)));
            } else {
                *terms.entry(var).or_default() += weight;
            }
        }
        let narrow = |(var, weight)| Some((i64::try_from(weight).ok()?, var));
        Some(CostSum {
            terms: terms
                .into_iter()
                .filter(|term| term.1 != 0)
                .map(narrow)
                .collect::<Option<_>>()?,
            constant: constant.try_into().ok()?,
            equations: (0..is_used.len()).filter(|&place| is_used[place]).collect(),
        })
    }
}
