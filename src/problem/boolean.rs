//! A Boolean problem of either kind, as it was read.

use crate::problem::cnf::{Assignment, Cnf};
use crate::problem::rank3::Instance;

#[derive(Clone, Copy, Debug)]
pub(crate) enum Boolean<'a> {
    Rank3(&'a Instance),
    Cnf(&'a Cnf),
}

impl<'a> Boolean<'a> {
    /// The comments that say what the variables mean.
    pub(crate) fn legend(self) -> &'a [String] {
        match self {
            Self::Rank3(instance) => &instance.legend,
            Self::Cnf(cnf) => &cnf.legend,
        }
    }

    pub(crate) fn variables(self) -> usize {
        match self {
            Self::Rank3(instance) => instance.variables(),
            Self::Cnf(cnf) => cnf.variables(),
        }
    }

    pub(crate) fn constraints(self) -> usize {
        match self {
            Self::Rank3(instance) => instance.constraints().len(),
            Self::Cnf(cnf) => cnf.len(),
        }
    }

    pub(crate) fn line(self, index: usize) -> usize {
        match self {
            Self::Rank3(instance) => instance.line(index),
            Self::Cnf(cnf) => cnf.line(index),
        }
    }

    /// What a constraint is worth as a wish. A clause is worth 1.
    pub(crate) fn weight(self, index: usize) -> u64 {
        match self {
            Self::Rank3(instance) => instance.weight(index),
            Self::Cnf(_) => 1,
        }
    }

    /// Whether each constraint holds, or `None` where that depends on variables without a value.
    pub(crate) fn verdicts(self, assignment: &Assignment) -> impl Iterator<Item = Option<bool>> {
        (0..self.constraints()).map(move |index| match self {
            Self::Rank3(instance) => instance.constraints()[index].verdict(assignment),
            Self::Cnf(cnf) => cnf.verdict(index, assignment),
        })
    }

    /// The constraints that fail whatever values the other variables take.
    pub(crate) fn violated(self, assignment: &Assignment) -> impl Iterator<Item = usize> {
        let verdicts = self.verdicts(assignment).enumerate();
        verdicts.filter_map(|(index, verdict)| (verdict == Some(false)).then_some(index))
    }

    pub(crate) fn satisfied_weight(self, assignment: &Assignment) -> u64 {
        let verdicts = self.verdicts(assignment).enumerate();
        verdicts.filter(|(_, verdict)| *verdict == Some(true)).map(|(i, _)| self.weight(i)).sum()
    }

    /// Whether every variable has a value, and every constraint holds.
    pub(crate) fn is_solved_by(self, assignment: &Assignment) -> bool {
        assignment.missing(self.variables()).next().is_none()
            && match self {
                Self::Rank3(instance) => instance.is_satisfied_by(assignment),
                Self::Cnf(cnf) => cnf.is_satisfied_by(assignment),
            }
    }

    /// A constraint as its file would write it.
    pub(crate) fn describe(self, index: usize) -> String {
        match self {
            Self::Rank3(instance) => instance.constraints()[index].to_string(),
            Self::Cnf(cnf) => {
                cnf.clause(index).iter().map(|lit| format!("{lit} ")).collect::<String>() + "0"
            }
        }
    }
}
