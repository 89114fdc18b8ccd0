//! Solutions that a verifier has passed. Nothing outside this file can make one.

use std::fmt;
use std::io::{self, Write};

use crate::base::{Error, Result};
use crate::cnf::Assignment;
use crate::format::{self, Csp};

/// A solution that has been checked against the problem as it was read. It is displayed as `solve` prints it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Verified {
    assignment: Assignment,
    objective: Option<i64>,
}

/// Checks that an assignment gives a value to every variable and satisfies every constraint. It
/// stops at the first fault.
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
    let holds = assignment.missing(csp.variables()).next().is_none()
        && match csp {
            Csp::Rank3(instance) => instance.is_satisfied_by(&assignment),
            Csp::Cnf(cnf) => cnf.is_satisfied_by(&assignment),
        };
    holds.then_some(Verified { assignment, objective: None })
}

impl Verified {
    /// Verifies an engine's answer.
    pub(super) fn check(csp: &Csp, assignment: Assignment) -> Result<Self> {
        verify(csp, assignment)
            .ok_or_else(|| Error::internal("an engine's solution failed verification"))
    }

    /// Takes the constraints as wishes, and adds up the weight of those that hold.
    pub(super) fn weigh(csp: &Csp, assignment: Assignment) -> Result<Self> {
        if assignment.missing(csp.variables()).next().is_some() {
            return Err(Error::internal("an engine's solution lacks a value"));
        }
        let holds = |&index: &usize| match csp {
            Csp::Rank3(instance) => {
                instance.constraints()[index].verdict(&assignment) == Some(true)
            }
            Csp::Cnf(cnf) => cnf.verdict(index, &assignment) == Some(true),
        };
        let weight: u64 = (0..csp.constraints()).filter(holds).map(|i| csp.weight(i)).sum();
        let objective = i64::try_from(weight).map_err(Error::internal)?;
        Ok(Self { assignment, objective: Some(objective) })
    }

    /// When optimising, the solution's value as the verifier computed it.
    pub fn objective(&self) -> Option<i64> {
        self.objective
    }

    /// The values, if the problem is Boolean.
    pub fn assignment(&self) -> Option<&Assignment> {
        Some(&self.assignment)
    }

    pub(crate) fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        format::assignment::write(&self.assignment, out)
    }

    pub(crate) fn write_json(&self, out: &mut dyn Write) -> io::Result<()> {
        format::assignment::write_json(&self.assignment, out)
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
            let fault = Verified::check(&csp, Assignment::from_values(values.iter().copied()));
            assert_eq!(fault.unwrap_err().kind(), crate::ErrorKind::Internal);
        }
    }
}
