//! An atom that says whether a variable is in a set.

use super::{Outcome, Propagator, Status};
use crate::cp::domain::bits_between;
use crate::cp::store::{Store, change};
use crate::encode::flat::Atom;
use crate::problem::model::{Ranges, VarId};

#[derive(Clone)]
pub(in crate::cp) struct Member {
    pub(in crate::cp) var: VarId,
    pub(in crate::cp) set: Ranges,
    pub(in crate::cp) holds: Atom,
}

impl Member {
    /// How many of the variable's values are in the set.
    fn inside(&self, store: &Store) -> u64 {
        let (low, high) = store.bounds(self.var);
        if high - low >= 64 || self.set.runs().len() > 32 {
            return store.ranges(self.var).intersection(&self.set).len();
        }
        let run = |&(from, to): &(i64, i64)| {
            bits_between(from.saturating_sub(low), to.saturating_sub(low))
        };
        (self.set.runs().iter().map(run).sum::<u64>() & store.window(self.var, low))
            .count_ones()
            .into()
    }
}

impl Propagator for Member {
    fn watches(&self) -> Vec<(VarId, u8)> {
        vec![(self.var, change::ANY)]
    }

    fn triggers(&self) -> Vec<Atom> {
        vec![self.holds, !self.holds]
    }

    fn propagate(&mut self, store: &mut Store) -> Outcome {
        match store.test(self.holds) {
            Some(true) => store.keep(self.var, &self.set)?,
            Some(false) => store.keep(self.var, &self.set.complement())?,
            None => match self.inside(store) {
                0 => store.assume(!self.holds)?,
                inside if inside == store.size(self.var) => store.assume(self.holds)?,
                _ => return Ok(Status::Unsettled),
            },
        }
        Ok(Status::Entailed)
    }
}
