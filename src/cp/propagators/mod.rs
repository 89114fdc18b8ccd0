//! One propagator in each file. Each removes values that its constraint rules out, gives a reason for every
//! removal, and must fail when its variables are fixed and break the constraint.

pub(super) mod all_different;
pub(super) mod circuit;
mod context;
pub(super) mod cumulative;
pub(super) mod disjunctive;
pub(super) mod element;
pub(super) mod equal;
pub(super) mod maximum;
pub(super) mod not_equal;
pub(super) mod table;
pub(super) mod task;
pub(super) mod times;

pub(super) use self::context::{Context, Memory, Note};
use super::literal::{Fact, Lit, View};
use super::store::{Past, Pruning, Store};
use crate::base::Ticks;
use crate::check::{Hint, Rule, Term};

/// For a trigger that need not be told from the others.
pub(super) const UNTAGGED: u32 = u32::MAX;
/// For an inference that needs no hint.
const PLAIN: Hint = [1, 0];

#[derive(Clone, Copy, Debug)]
pub(super) enum Trigger {
    Lit(Lit),
    /// The lower bound rises.
    Min(View),
    Bounds(View),
    Fixed(View),
    /// It is fixed or, if it has no literals for its values, a bound moves.
    FixedOrTrimmed(View),
    /// Any value goes.
    Values(View),
    /// Any value of the first goes, while the second can have this value.
    Item(View, View, i64),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Priority {
    Cheap,
    Dear,
    /// Other constraints imply it, so it may be skipped. One that keeps removing nothing is skipped ever more often.
    Optional,
}

impl Priority {
    pub(super) const COUNT: usize = 3;
}

pub(super) trait Propagator: Boxed + Send + Sync {
    /// Names the events that wake it, each with a tag that it will find in its context.
    fn subscribe(&self, on: &mut dyn FnMut(Trigger, u32));

    fn priority(&self) -> Priority {
        Priority::Cheap
    }

    fn propagate(&mut self, context: &mut Context<'_>) -> Pruning;

    /// For an inference that it made lazily with this hint, adds facts of the past that imply the fact.
    /// That may be a weaker bound than it inferred. It returns the time taken.
    fn explain(
        &mut self,
        _hint: Hint,
        _fact: Fact,
        _past: Past<'_>,
        _facts: &mut Vec<Fact>,
    ) -> Ticks {
        unreachable!("it made no lazy inference")
    }

    /// Whether every value that is left satisfies it. It may say no when in doubt.
    fn is_entailed(&self, _store: &Store) -> bool {
        false
    }

    /// The literal under which its constraint holds, if it sees to that itself, without a guard.
    fn condition(&self) -> Lit {
        Lit::TRUE
    }

    /// Itself, if it can say where a task fits.
    fn as_profile(&mut self) -> Option<&mut cumulative::Profile> {
        None
    }

    /// Its constraint, for the checker.
    fn rule(&self, term: &dyn Fn(View) -> Term) -> Rule;
}

pub(super) trait Boxed {
    fn boxed(&self) -> Box<dyn Propagator>;
}

impl<P: Propagator + Clone + 'static> Boxed for P {
    fn boxed(&self) -> Box<dyn Propagator> {
        Box::new(self.clone())
    }
}

fn terms(views: &[View], term: &dyn Fn(View) -> Term) -> Vec<Term> {
    views.iter().map(|&view| term(view)).collect()
}
