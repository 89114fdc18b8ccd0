//! Solutions that a verifier has passed. Nothing outside this file can make one.

use std::fmt;
use std::io::{self, Write};
use std::sync::Arc;

use crate::base::{Error, Result};
use crate::format::solution::csv;
use crate::format::{self};
use crate::problem::Boolean;
use crate::problem::cnf::Assignment;
use crate::problem::model::goals::in_order;
use crate::problem::model::{Problem, Quantity, Unit};

/// A solution that has been checked against the problem as it was read. It is displayed as `solve` prints it.
#[derive(Clone, Debug)]
pub struct Verified {
    values: Values,
    objective: Option<Quantity>,
    /// The later goals, as far as the search has come.
    later: Vec<Quantity>,
}

#[derive(Clone, Debug)]
enum Values {
    Boolean(Assignment),
    Model(Arc<Problem>, Vec<i64>),
}

fn rejected() -> Error {
    Error::internal("an engine's solution failed verification")
}

impl Verified {
    fn new(values: Values, objective: Option<Quantity>) -> Self {
        Self { values, objective, later: Vec::new() }
    }

    /// Verifies an engine's answer.
    pub(super) fn check(csp: Boolean<'_>, assignment: Assignment) -> Result<Self> {
        csp.is_solved_by(&assignment)
            .then_some(Self::new(Values::Boolean(assignment), None))
            .ok_or_else(rejected)
    }

    /// Verifies an engine's answer to a finite-domain problem, and works out its score.
    pub(super) fn check_values(problem: &Arc<Problem>, values: Vec<i64>) -> Result<Self> {
        if !problem.is_solved_by(&values) {
            return Err(rejected());
        }
        let score = problem.score(&values).map(|score| problem.score_kind().unit().of(score));
        Ok(Self::new(Values::Model(problem.clone(), values), score))
    }

    /// Takes the constraints as wishes, and adds up the weight of those that hold.
    pub(super) fn weigh(csp: Boolean<'_>, assignment: Assignment) -> Result<Self> {
        if assignment.missing(csp.variables()).next().is_some() {
            return Err(Error::internal("an engine's solution lacks a value"));
        }
        let objective =
            i64::try_from(csp.satisfied_weight(&assignment)).map_err(Error::internal)?;
        Ok(Self::new(Values::Boolean(assignment), Some(Unit::ONE.of(objective))))
    }

    pub(super) fn without_objective(self) -> Self {
        self.scoring(&[])
    }

    /// With the values of goals in order, which the evaluator must have worked out.
    pub(super) fn scoring(self, scores: &[Quantity]) -> Self {
        let later = scores.iter().skip(1).copied().collect();
        Self { objective: scores.first().copied(), later, ..self }
    }

    /// The objective, in its unit.
    pub(crate) fn score(&self) -> Option<Quantity> {
        self.objective
    }

    /// What an `o` line says: `23`, or `23, then 1` once the search is at a later goal.
    pub(crate) fn standing(&self) -> Option<String> {
        Some(in_order(&[&[self.objective?], &self.later[..]].concat()))
    }

    /// When optimising, the solution's value as the verifier computed it.
    pub fn objective(&self) -> Option<i64> {
        self.objective.map(|score| score.steps)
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

    pub(crate) fn write_csv(&self, layout: csv::Layout, out: &mut dyn Write) -> io::Result<()> {
        match &self.values {
            Values::Boolean(assignment) => csv::write_boolean(assignment, layout, out),
            Values::Model(problem, values) => csv::write(problem, values, layout, out),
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
    use crate::problem::Csp;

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
