//! `x = y + offset`, value by value.

use super::{Condition, Outcome, Propagator, Status};
use crate::cp::store::{Pruning, Store, change};
use crate::encode::flat::Atom;
use crate::problem::model::VarId;

/// The widest domain that is compared a word at a time, rather than run by run.
const WIDEST: i64 = 512;

#[derive(Clone)]
pub(in crate::cp) struct Equal {
    pub(in crate::cp) pair: [VarId; 2],
    pub(in crate::cp) offset: i64,
    pub(in crate::cp) condition: Condition,
}

/// Whether `x = y + offset` is possible.
#[inline]
pub(super) fn can_equal(store: &Store, x: VarId, y: VarId, offset: i64) -> bool {
    let (mut from, last) =
        (store.min(x).max(store.min(y) + offset), store.max(x).min(store.max(y) + offset));
    while from <= last {
        if store.window(x, from) & store.window(y, from - offset) != 0 {
            return true;
        }
        let next = store.at_least(x, from + 64).zip(store.at_least(y, from + 64 - offset));
        from = next.map_or(i64::MAX, |(one, other)| one.max(other + offset));
    }
    false
}

pub(super) fn equate(store: &mut Store, x: VarId, y: VarId, offset: i64) -> Pruning {
    for (x, y, offset) in [(x, y, offset), (y, x, -offset)] {
        store.narrow(x, store.min(y) + offset, store.max(y) + offset)?;
        let (low, high) = store.bounds(x);
        if store.size(y) == (store.max(y) - store.min(y)) as u64 + 1 {
            continue;
        } else if high - low > WIDEST {
            store.keep(x, &store.ranges(y).shifted(offset))?;
        } else {
            (low..=high).step_by(64).try_for_each(|from| {
                store.remove_window(x, from, !store.window(y, from - offset))
            })?;
        }
    }
    Ok(())
}

impl Propagator for Equal {
    fn watches(&self) -> Vec<(VarId, u8)> {
        self.pair.map(|var| (var, change::ANY)).into()
    }

    fn triggers(&self) -> Vec<Atom> {
        self.condition.triggers()
    }

    fn propagate(&mut self, store: &mut Store) -> Outcome {
        let ([x, y], offset) = (self.pair, self.offset);
        match (self.condition.state(store), self.condition) {
            (Some(true), _) => equate(store, x, y, offset).map(|()| Status::Settled),
            (Some(false), Condition::Exactly(_)) => match (store.is_fixed(x), store.is_fixed(y)) {
                (true, _) => store.remove(y, store.min(x) - offset).map(|()| Status::Entailed),
                (_, true) => store.remove(x, store.min(y) + offset).map(|()| Status::Entailed),
                _ => Ok(Status::Unsettled),
            },
            (Some(false), _) => Ok(Status::Entailed),
            (None, _) if !can_equal(store, x, y, offset) => self.condition.conclude(false, store),
            (None, _) if store.is_fixed(x) && store.is_fixed(y) => {
                self.condition.conclude(true, store)
            }
            (None, _) => Ok(Status::Unsettled),
        }
    }
}
