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
pub(super) mod precedes;
pub(super) mod predecessors;
pub(super) mod regular;
mod span;
pub(super) mod table;

use super::store::{Conflict, Store};
use crate::encode::flat::Atom;
use crate::problem::model::VarId;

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

    /// The atoms that should wake it by becoming true.
    fn triggers(&self) -> Vec<Atom> {
        Vec::new()
    }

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

/// When a constraint must hold.
#[derive(Clone, Copy, Debug)]
pub(super) enum Condition {
    Always,
    If(Atom),
    /// And where the atom is false, it must not.
    Exactly(Atom),
}

impl Condition {
    fn triggers(self) -> Vec<Atom> {
        match self {
            Self::Always => Vec::new(),
            Self::If(atom) => vec![atom],
            Self::Exactly(atom) => vec![atom, !atom],
        }
    }

    /// `None` while it is open.
    #[inline]
    fn state(self, store: &Store) -> Option<bool> {
        match self {
            Self::Always => Some(true),
            Self::If(atom) | Self::Exactly(atom) => store.test(atom),
        }
    }

    /// The outcome for a constraint that is now sure to hold, or sure not to.
    #[inline]
    fn conclude(self, holds: bool, store: &mut Store) -> Outcome {
        match (self, holds) {
            (Self::Always, false) => return Err(Conflict),
            (Self::Always | Self::If(_), true) => {}
            (Self::Exactly(atom), true) => store.assume(atom)?,
            (Self::If(atom) | Self::Exactly(atom), false) => store.assume(!atom)?,
        }
        Ok(Status::Entailed)
    }
}
