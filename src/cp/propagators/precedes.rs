//! `x + gap <= y`, the commonest inequality, with less work than a general sum.

use super::{Condition, Outcome, Propagator, Status};
use crate::cp::store::{Store, change};
use crate::encode::flat::Atom;
use crate::problem::model::VarId;

#[derive(Clone)]
pub(in crate::cp) struct Precedes {
    pub(in crate::cp) pair: [VarId; 2],
    pub(in crate::cp) gap: i64,
    pub(in crate::cp) condition: Condition,
}

impl Propagator for Precedes {
    fn watches(&self) -> Vec<(VarId, u8)> {
        match self.condition {
            Condition::Exactly(_) => self.pair.map(|var| (var, change::BOUNDS)).into(),
            _ => vec![(self.pair[0], change::MIN), (self.pair[1], change::MAX)],
        }
    }

    fn triggers(&self) -> Vec<Atom> {
        self.condition.triggers()
    }

    fn propagate(&mut self, store: &mut Store) -> Outcome {
        let ([x, y], gap) = (self.pair, self.gap);
        let ([x, y], gap) = match (self.condition.state(store), self.condition) {
            (Some(true), _) => ([x, y], gap),
            (Some(false), Condition::Exactly(_)) => ([y, x], 1 - gap),
            (Some(false), _) => return Ok(Status::Entailed),
            (None, _) if store.min(x) + gap > store.max(y) => {
                return self.condition.conclude(false, store);
            }
            (None, _) if store.max(x) + gap <= store.min(y) => {
                return self.condition.conclude(true, store);
            }
            (None, _) => return Ok(Status::Unsettled),
        };
        store.set_max(x, store.max(y) - gap)?;
        store.set_min(y, store.min(x) + gap)?;
        Ok(if store.max(x) + gap <= store.min(y) { Status::Entailed } else { Status::Settled })
    }
}
