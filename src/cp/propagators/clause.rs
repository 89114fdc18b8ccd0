//! Some atom holds: when all but one are false, that one is made true.

use super::{Outcome, Propagator, Status};
use crate::cp::store::{Conflict, Store};
use crate::encode::flat::Atom;
use crate::problem::model::VarId;

/// The last two atoms that were found open are kept in front, so most runs look no further.
#[derive(Clone)]
pub(in crate::cp) struct Clause(pub(in crate::cp) Vec<Atom>);

impl Propagator for Clause {
    fn watches(&self) -> Vec<(VarId, u8)> {
        Vec::new()
    }

    fn triggers(&self) -> Vec<Atom> {
        self.0.iter().map(|&atom| !atom).collect()
    }

    fn propagate(&mut self, store: &mut Store) -> Outcome {
        let mut open = 0;
        for place in 0..self.0.len() {
            match store.test(self.0[place]) {
                Some(true) => return Ok(Status::Entailed),
                Some(false) => continue,
                None => self.0.swap(open, place),
            }
            open += 1;
            if open == 2 {
                return Ok(Status::Unsettled);
            }
        }
        if open == 0 { Err(Conflict) } else { store.assume(self.0[0]).map(|()| Status::Entailed) }
    }
}
