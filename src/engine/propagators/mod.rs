//! One propagator in each file. Each removes values that its constraint rules out, and must fail when
//! all its variables are fixed and the constraint does not hold.

pub(super) mod arithmetic;
pub(super) mod cardinality;
pub(super) mod circuit;
pub(super) mod clause;
pub(super) mod connected;
pub(super) mod cumulative;
pub(super) mod disjunctive;
pub(super) mod element;
pub(super) mod energy;
pub(super) mod equal;
pub(super) mod hall;
pub(super) mod inverse;
pub(super) mod lex;
pub(super) mod linear;
pub(super) mod matching;
pub(super) mod member;
pub(super) mod predecessors;
pub(super) mod regular;
mod span;
pub(super) mod table;

use super::store::{Conflict, Store, change};
use crate::encode::flat::{Atom, Test};
use crate::model::VarId;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Status {
    /// Its own changes may let it remove more.
    Unsettled,
    /// Running it again at once would change nothing.
    Settled,
    /// The constraint holds whatever happens, so it need not run again below this node.
    Entailed,
}

pub(super) type Outcome = Result<Status, Conflict>;

/// Cheaper propagators run first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Cost {
    Cheap,
    Dear,
    /// Dear, and implied by the others, so it may be skipped where it does little.
    Optional,
}

pub(super) trait Propagator: Cloned + Send + Sync {
    /// Its variables, each with the changes that should wake it.
    fn watches(&self) -> Vec<(VarId, u8)>;

    fn propagate(&mut self, store: &mut Store) -> Outcome;

    fn cost(&self) -> Cost {
        Cost::Cheap
    }
}

pub(super) trait Cloned {
    fn cloned(&self) -> Box<dyn Propagator>;
}

impl<P: Propagator + Clone + 'static> Cloned for P {
    fn cloned(&self) -> Box<dyn Propagator> {
        Box::new(self.clone())
    }
}

impl Clone for Box<dyn Propagator> {
    fn clone(&self) -> Self {
        (**self).cloned()
    }
}

/// The changes that can make an atom true.
fn on_true(atom: Atom) -> (VarId, u8) {
    (atom.var, [change::FIXED, change::ANY, change::MAX, change::MIN][atom.test as usize])
}

/// Whether a constraint is in force: always without a condition, and `None` while that is open.
#[inline]
fn is_in_force(condition: Option<Atom>, store: &Store) -> Option<bool> {
    condition.map_or(Some(true), |condition| store.test(condition))
}

/// The outcome for a constraint that cannot hold.
#[inline]
fn refute(condition: Option<Atom>, store: &mut Store) -> Outcome {
    store.assume(!condition.ok_or(Conflict)?).map(|()| Status::Entailed)
}

const _: () = assert!(
    Test::Equal as usize == 0 && Test::NotEqual as usize == 1 && Test::AtMost as usize == 2
);
