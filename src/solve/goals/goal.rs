//! How one goal of an optimisation has fared.

use std::fmt;

use crate::problem::model::written::Conventions;
use crate::problem::model::{Sense, Unit};

/// One of the [goals](crate::Outcome::goals) of an optimisation. Its numbers count the steps of its unit, such
/// as cents or minutes, and it is displayed in that unit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Goal {
    pub(in crate::solve) value: i64,
    pub(in crate::solve) bound: Option<i64>,
    pub(in crate::solve) is_certified: bool,
    pub(crate) unit: Unit,
    /// Whether it counts the changes to an earlier plan.
    pub(crate) is_changes: bool,
}

impl Goal {
    /// Its value in the best solution.
    pub fn value(&self) -> i64 {
        self.value
    }

    /// A value that no solution can beat without being worse in an earlier goal.
    pub fn bound(&self) -> Option<i64> {
        self.bound
    }

    /// Whether the value has reached the bound.
    pub fn is_proved(&self) -> bool {
        self.bound == Some(self.value)
    }

    /// Whether an independent checker has confirmed that proof.
    pub fn is_certified(&self) -> bool {
        self.is_certified
    }

    pub(crate) fn json(&self) -> serde_json::Value {
        let shown = |steps: i64| self.unit.of(steps).json_value();
        let mut json = serde_json::json!({
            "value": shown(self.value),
            "bound": self.bound.map(shown),
            "proved": self.is_proved(),
            "certified": self.is_certified,
        });
        if self.is_changes {
            json["changes"] = true.into();
        }
        json
    }
}

/// `23, proved` or `$12.50, bound $9.00`.
impl fmt::Display for Goal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.unit.of(self.value))?;
        match self.bound {
            _ if self.is_certified => write!(f, ", certified"),
            _ if self.is_proved() => write!(f, ", proved"),
            Some(bound) => write!(f, ", bound {}", self.unit.of(bound)),
            None => write!(f, ", no bound"),
        }
    }
}

/// The steps for a value that a goal is to reach, or else to beat. One that lies between two steps is
/// moved to the one that admits the same solutions.
pub(crate) fn threshold(
    text: &str,
    unit: Unit,
    sense: Sense,
    may_tie: bool,
) -> Result<i64, String> {
    let expected = || format!("the first goal is {}, such as {}", unit.noun(), unit.of(100));
    let read = Conventions::OWN.read(text).ok().flatten();
    let read = read.filter(|it| it.unit.is_like(unit) || it.steps == 0).ok_or_else(expected)?;
    if let Ok(Some(steps)) = unit.read(text, Conventions::OWN) {
        return Ok(steps);
    }
    let ((a, b), (c, d)) = (read.unit.step(), unit.step());
    let below = (a * d).checked_mul(read.steps.into()).map(|it| it.div_euclid(b * c));
    let rounds_up = (sense == Sense::Minimize) != may_tie;
    let steps = below.and_then(|below| i64::try_from(below + i128::from(rounds_up)).ok());
    steps.ok_or_else(crate::problem::model::overflow)
}
