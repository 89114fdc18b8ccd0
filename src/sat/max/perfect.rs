//! Asks the plain solver whether every wish can hold.
//!
//! It knows structure that the optimisers do not, such as parity. A yes is an optimum, and a no
//! costs at least the lightest wish. It cannot be paused, so when it shares a thread it starts
//! again with four times the effort, which wastes a bounded share of its work.

use super::Decide;
use super::crew::{Engine, Started};
use super::part::Part;
use crate::problem::cnf::Var;

const NAME: &str = "the plain solver";
/// What a look at the budget is charged: less than varisat takes, to favour satisfiable problems.
const STEPS_PER_CHECK: u64 = 50_000;

struct Perfect<'a> {
    part: &'a Part,
    decide: Decide<'a>,
    /// The looks at the budget that the next attempt may take; `None` on a thread of its own.
    checks: Option<u64>,
}

pub(super) fn start<'a>(part: &'a Part, decide: Decide<'a>, is_alone: bool) -> Started<'a> {
    let checks = (!is_alone).then(|| 50 + part.wishes.size() as u64 / 200);
    Some(Box::new(Perfect { part, decide, checks }))
}

impl Engine for Perfect<'_> {
    fn advance(&mut self) -> Option<u64> {
        let Part { wishes, hope, .. } = self.part;
        hope.check().ok()?;
        let budget = self.checks.map_or_else(|| hope.clone(), |checks| hope.rationed(checks));
        match (self.decide)(wishes.hard().boolean()?, &budget) {
            Ok(Some(solution)) => {
                let values: Vec<bool> =
                    Var::all(wishes.variables()).map(|v| solution.is_true(v.lit(true))).collect();
                self.part.offer(&values, wishes.cost(&values), NAME);
            }
            Ok(None) => self.part.prove(*wishes.weights.iter().min()?, NAME),
            Err(_) => {
                let spent = self.checks?;
                self.checks = Some(spent.saturating_mul(4));
                return Some(spent.saturating_mul(STEPS_PER_CHECK));
            }
        }
        None
    }
}
