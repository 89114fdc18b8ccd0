//! Differences between variables, such as "this start is at least that one plus 5", as a probe now sees them.

use super::probe::Probe;
use super::tuning;
use crate::base::Ticks;
use crate::encode::flat::{Constraint, Linear, Operation, Test};
use crate::problem::model::VarId;

/// `to ≥ from + gap`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Link {
    pub(super) from: VarId,
    pub(super) to: VarId,
    pub(super) gap: i64,
}

impl Probe<'_> {
    /// The links between open variables that a constraint now amounts to.
    pub(super) fn links(&self, place: u32, mut emit: impl FnMut(Link)) {
        let mut link = |from, to, gap: i64, is_equal| {
            if self.value(from).is_none()
                && self.value(to).is_none()
                && gap.abs() < tuning::LARGEST_NUMBER
            {
                emit(Link { from, to, gap });
                if is_equal {
                    emit(Link { from: to, to: from, gap: -gap });
                }
            }
        };
        match &self.flat.constraints[place as usize] {
            Constraint::Linear(Linear { terms, test, bound }, condition)
                if *test != Test::NotEqual
                    && condition.is_none_or(|atom| self.truth(atom) == Some(true)) =>
            {
                let mut open = terms.iter().filter(|term| self.value(term.1).is_none());
                if let (Some(&one), Some(&other), None) = (open.next(), open.next(), open.next())
                    && one.0 == -other.0
                {
                    let fixed: i64 =
                        terms.iter().filter_map(|term| Some(term.0 * self.value(term.1)?)).sum();
                    let (from, to) = (one.max(other), one.min(other));
                    link(from.1, to.1, -(bound - fixed).div_euclid(from.0), *test == Test::Equal);
                }
            }
            Constraint::Element { index, items, result } => {
                self.value(*index)
                    .into_iter()
                    .for_each(|index| link(items[index as usize], *result, 0, true));
            }
            Constraint::Apply(Operation::Max, operands, result) => {
                operands.iter().for_each(|&var| link(var, *result, 0, false))
            }
            Constraint::Apply(Operation::Min, operands, result) => {
                operands.iter().for_each(|&var| link(*result, var, 0, false))
            }
            Constraint::Apply(Operation::Times, operands, result) => {
                let ones = (0..2).filter(|&side| self.value(operands[side]) == Some(1));
                ones.for_each(|side| link(operands[1 - side], *result, 0, true));
            }
            _ => {}
        }
    }

    /// The variables that chains of links lead to, or come from, each with the longest sum of gaps. The start is
    /// the first of them. A chain goes on from no other variable that `is_end`.
    pub(super) fn reach(
        &mut self,
        start: VarId,
        is_forward: bool,
        is_end: impl Fn(VarId) -> bool,
    ) -> Vec<(VarId, i64)> {
        let (mut found, mut next) = (vec![(start, 0)], vec![0]);
        for _ in 0..tuning::REACH {
            let Some(index) = next.pop() else { break };
            let (var, distance) = found[index];
            for &place in &self.uses[var] {
                self.links(place, |link| {
                    let (near, far) =
                        if is_forward { (link.from, link.to) } else { (link.to, link.from) };
                    if near != var || far == start {
                        return;
                    }
                    let index =
                        found.iter().position(|known| known.0 == far).unwrap_or_else(|| {
                            found.push((far, i64::MIN));
                            found.len() - 1
                        });
                    if distance + link.gap > found[index].1 {
                        found[index].1 = distance + link.gap;
                        next.extend((!is_end(far)).then_some(index));
                    }
                });
            }
            self.ticks += 40 + (25 + found.len() as Ticks / 2) * self.uses[var].len() as Ticks;
        }
        found
    }
}
