//! An atom that says whether a variable is in a set.

use super::{Outcome, Propagator, Status, on_true};
use crate::encode::flat::Atom;
use crate::engine::store::{Store, change};
use crate::model::{Ranges, VarId};

#[derive(Clone)]
pub(in crate::engine) struct Member {
    pub(in crate::engine) var: VarId,
    pub(in crate::engine) set: Ranges,
    pub(in crate::engine) holds: Atom,
}

impl Propagator for Member {
    fn watches(&self) -> Vec<(VarId, u8)> {
        vec![(self.var, change::ANY), on_true(self.holds), on_true(!self.holds)]
    }

    fn propagate(&mut self, store: &mut Store) -> Outcome {
        match store.test(self.holds) {
            Some(true) => store.keep(self.var, &self.set)?,
            Some(false) => store.keep(self.var, &self.set.complement())?,
            None => match store.ranges(self.var).intersection(&self.set).len() {
                0 => store.assume(!self.holds)?,
                inside if inside == store.size(self.var) => store.assume(self.holds)?,
                _ => return Ok(Status::Unsettled),
            },
        }
        Ok(Status::Entailed)
    }
}

/// The quick case, in which the set is that of an atom: the two are true together.
#[derive(Clone)]
pub(in crate::engine) struct Equivalence(pub(in crate::engine) [Atom; 2]);

impl Propagator for Equivalence {
    fn watches(&self) -> Vec<(VarId, u8)> {
        self.0.iter().flat_map(|&atom| [on_true(atom), on_true(!atom)]).collect()
    }

    fn propagate(&mut self, store: &mut Store) -> Outcome {
        let [one, other] = self.0;
        let (holds, open) = match (store.test(one), store.test(other)) {
            (Some(holds), _) => (holds, other),
            (_, Some(holds)) => (holds, one),
            _ => return Ok(Status::Unsettled),
        };
        store.assume(if holds { open } else { !open }).map(|()| Status::Entailed)
    }
}
