//! One list comes before another, as in a dictionary. Only the first pair that may differ can be pruned:
//! it must be in order, and strictly so if the rest cannot be.

use super::{Outcome, Propagator, Status};
use crate::cp::store::{Conflict, Store, change};
use crate::problem::model::VarId;

#[derive(Clone)]
pub(in crate::cp) struct Lex {
    pub(in crate::cp) pairs: Vec<[VarId; 2]>,
    /// Whether it also holds when every pair is equal.
    pub(in crate::cp) may_tie: bool,
}

impl Propagator for Lex {
    fn watches(&self) -> Vec<(VarId, u8)> {
        self.pairs.iter().flatten().map(|&var| (var, change::BOUNDS)).collect()
    }

    fn propagate(&mut self, store: &mut Store) -> Outcome {
        let is_tied = |&[x, y]: &[VarId; 2], store: &Store| {
            x == y || (store.is_fixed(x) && store.bounds(x) == store.bounds(y))
        };
        for (place, pair @ &[x, y]) in self.pairs.iter().enumerate() {
            if is_tied(pair, store) {
                continue;
            }
            // At best, each later pair has its least value on the left and its greatest on the right.
            let later = self.pairs[place + 1..].iter().filter(|[x, y]| x != y);
            let decisive = later.map(|&[x, y]| store.max(y) - store.min(x)).find(|&gap| gap != 0);
            let gap = i64::from(!decisive.map_or(self.may_tie, |gap| gap > 0));
            store.set_max(x, store.max(y) - gap)?;
            store.set_min(y, store.min(x) + gap)?;
            if !is_tied(pair, store) {
                return Ok(if store.max(x) < store.min(y) {
                    Status::Entailed
                } else {
                    Status::Unsettled
                });
            }
        }
        if self.may_tie { Ok(Status::Entailed) } else { Err(Conflict) }
    }
}
