//! Asks the plain solver whether every wish can hold.
//!
//! It knows structure that the optimisers do not, such as parity. A yes is an optimum, and a no
//! costs at least the lightest wish. It cannot be paused, so when it shares a thread it starts
//! again with four times the effort, which wastes a bounded share of its work.

use super::part::Part;
use super::{Decide, Started};
use crate::base::{Ticks, Turn, Worker};
use crate::problem::cnf::Var;
use crate::sat::tuning;

const NAME: &str = "the plain solver";

struct Perfect<'a> {
    part: &'a Part,
    decide: Decide<'a>,
    /// The looks at the budget that the next attempt may take; `None` on a thread of its own.
    checks: Option<u64>,
}

pub(crate) fn start<'a>(part: &'a Part, decide: Decide<'a>, is_alone: bool) -> Started<'a> {
    let checks = (!is_alone).then(|| 50 + part.wishes.size() as u64 / 200);
    Some(Box::new(Perfect { part, decide, checks }))
}

impl Worker for Perfect<'_> {
    fn turn(&mut self, _: Ticks) -> Turn {
        let Part { wishes, hope, .. } = self.part;
        let Some(hard) = (!hope.is_spent()).then(|| wishes.hard()) else { return Turn::Done };
        let Some(hard) = hard.boolean() else { return Turn::Done };
        let budget = self.checks.map_or_else(|| hope.clone(), |checks| hope.rationed(checks));
        match (self.decide)(hard, &budget) {
            Ok(Some(solution)) => {
                let values: Vec<bool> =
                    Var::all(wishes.variables()).map(|v| solution.is_true(v.lit(true))).collect();
                self.part.offer(&values, wishes.cost(&values), NAME);
            }
            Ok(None) => self.part.prove(wishes.weights.iter().copied().min().unwrap_or(0), NAME),
            Err(_) => {
                let Some(spent) = self.checks else { return Turn::Done };
                self.checks = Some(spent.saturating_mul(4));
                return Turn::Worked(spent.saturating_mul(tuning::TICKS_PER_CHECK));
            }
        }
        Turn::Done
    }
}
