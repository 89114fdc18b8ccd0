//! Solutions that a verifier has passed. Nothing outside this file can make one.

use std::fmt;
use std::io::{self, Write};
use std::sync::Arc;

use crate::base::{Error, Result};
use crate::cnf::Assignment;
use crate::format::{self, Boolean, Csp};
use crate::model::Problem;

/// A solution that has been checked against the problem as it was read. It is displayed as `solve` prints it.
#[derive(Clone, Debug)]
pub struct Verified {
    values: Values,
    objective: Option<i64>,
}

#[derive(Clone, Debug)]
enum Values {
    Boolean(Assignment),
    Model(Arc<Problem>, Vec<i64>),
}

/// Checks that an assignment gives a value to every variable of a Boolean problem, and satisfies every
/// constraint. It stops at the first fault.
///
/// ```
/// use arcwise::{Assignment, Csp, verify};
///
/// let csp: Csp = "22: 1 2 3 0".parse()?;
/// assert!(verify(&csp, Assignment::from_values([false, true, false])).is_some());
/// assert!(verify(&csp, Assignment::from_values([true, true, false])).is_none());
/// # Ok::<(), arcwise::Error>(())
/// ```
pub fn verify(csp: &Csp, assignment: Assignment) -> Option<Verified> {
    Verified::check(csp.boolean()?, assignment).ok()
}

fn rejected() -> Error {
    Error::internal("an engine's solution failed verification")
}

impl Verified {
    /// Verifies an engine's answer.
    pub(super) fn check(csp: Boolean<'_>, assignment: Assignment) -> Result<Self> {
        let holds = assignment.missing(csp.variables()).next().is_none()
            && match csp {
                Boolean::Rank3(instance) => instance.is_satisfied_by(&assignment),
                Boolean::Cnf(cnf) => cnf.is_satisfied_by(&assignment),
            };
        holds
            .then_some(Self { values: Values::Boolean(assignment), objective: None })
            .ok_or_else(rejected)
    }

    /// Verifies an engine's answer to a finite-domain problem, and works out its score.
    pub(super) fn check_values(problem: &Arc<Problem>, values: Vec<i64>) -> Result<Self> {
        if !problem.is_solved_by(&values) {
            return Err(rejected());
        }
        Ok(Self {
            objective: problem.score(&values),
            values: Values::Model(problem.clone(), values),
        })
    }

    /// Takes the constraints as wishes, and adds up the weight of those that hold.
    pub(super) fn weigh(csp: Boolean<'_>, assignment: Assignment) -> Result<Self> {
        if assignment.missing(csp.variables()).next().is_some() {
            return Err(Error::internal("an engine's solution lacks a value"));
        }
        let holds = |&index: &usize| match csp {
            Boolean::Rank3(instance) => {
                instance.constraints()[index].verdict(&assignment) == Some(true)
            }
            Boolean::Cnf(cnf) => cnf.verdict(index, &assignment) == Some(true),
        };
        let weight: u64 = (0..csp.constraints()).filter(holds).map(|i| csp.weight(i)).sum();
        let objective = i64::try_from(weight).map_err(Error::internal)?;
        Ok(Self { values: Values::Boolean(assignment), objective: Some(objective) })
    }

    pub(super) fn without_objective(self) -> Self {
        Self { objective: None, ..self }
    }

    /// When optimising, the solution's value as the verifier computed it.
    pub fn objective(&self) -> Option<i64> {
        self.objective
    }

    /// The values, if the problem is Boolean.
    pub fn assignment(&self) -> Option<&Assignment> {
        match &self.values {
            Values::Boolean(assignment) => Some(assignment),
            Values::Model(..) => None,
        }
    }

    /// The problem and its variables' values, if it has finite domains.
    pub(crate) fn values(&self) -> Option<(&Problem, &[i64])> {
        match &self.values {
            Values::Boolean(_) => None,
            Values::Model(problem, values) => Some((problem, values)),
        }
    }

    pub(crate) fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        match &self.values {
            Values::Boolean(assignment) => format::assignment::write(assignment, out),
            Values::Model(problem, values) => format::solution::write(problem, values, out),
        }
    }

    pub(crate) fn write_json(&self, out: &mut dyn Write) -> io::Result<()> {
        match &self.values {
            Values::Boolean(assignment) => format::assignment::write_json(assignment, out),
            Values::Model(problem, values) => format::solution::write_json(problem, values, out),
        }
    }
}

impl fmt::Display for Verified {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut text = Vec::new();
        self.write(&mut text).map_err(|_| fmt::Error)?;
        f.write_str(String::from_utf8_lossy(&text).trim_end())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wrong_or_partial_answer_is_an_internal_fault() {
        let csp: Csp = "p 2 1\n170: 1 0".parse().unwrap();
        for values in [&[false, true][..], &[true]] {
            let fault = Verified::check(
                csp.boolean().unwrap(),
                Assignment::from_values(values.iter().copied()),
            );
            assert_eq!(fault.unwrap_err().kind(), crate::ErrorKind::Internal);
        }
    }
}
