//! A Boolean problem of either kind, as it was read.

use crate::cnf::Cnf;
use crate::rank3::Instance;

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
