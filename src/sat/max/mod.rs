//! Weighted MAX-CSP: engines that close in on the least broken weight from both sides.
//!
//! They share the bounds of each connected part.

pub(crate) mod branch;
pub(crate) mod cores;
pub(crate) mod local;
mod part;
pub(crate) mod perfect;
pub(crate) mod russian_doll;
mod totalizer;
mod wishes;

pub(crate) use part::Part;
use wishes::Wishes;

use crate::base::{Budget, Stats, Stopped, Worker};
use crate::problem::Boolean;
use crate::problem::cnf::Assignment;

/// Finds a solution of a problem whose constraints are all hard, or shows that there is none.
pub(crate) type Decide<'a> =
    &'a (dyn Fn(Boolean<'_>, &Budget) -> Result<Option<Assignment>, Stopped> + Sync);

/// A search of one part, if the engine suits it.
pub(crate) type Started<'a> = Option<Box<dyn Worker + 'a>>;

/// A problem, and what is known of its optimum.
pub(crate) struct Bounds {
    pub(crate) parts: Vec<Part>,
    variables: usize,
    /// The weight of the constraints that never hold.
    lost: u64,
    pub(crate) size: u64,
}

impl Bounds {
    pub(crate) fn new(csp: Boolean<'_>, budget: &Budget) -> Result<Self, Stopped> {
        let (wishes, lost) = Wishes::of(csp, budget)?;
        let mut parts = Vec::new();
        for (wishes, names) in wishes.split(budget)? {
            budget.check_at(parts.len())?;
            parts.push(Part::new(wishes, names, budget));
        }
        let (variables, size) = (csp.variables(), wishes.size() as u64);
        Ok(Self { parts, variables, lost, size })
    }

    /// The least weight found to break.
    pub(crate) fn upper(&self) -> u64 {
        self.lost + self.parts.iter().map(Part::upper).sum::<u64>()
    }

    /// The weight that is proved to break.
    pub(crate) fn lower(&self) -> u64 {
        self.lost + self.parts.iter().map(Part::lower).sum::<u64>()
    }

    /// The best assignment so far, and the weight that the engines say it breaks.
    pub(crate) fn best(&self) -> (Assignment, u64) {
        let (mut assignment, mut cost) = (Assignment::all_false(self.variables), self.lost);
        for part in &self.parts {
            let best = part.best();
            part.names
                .iter()
                .zip(&best.values)
                .for_each(|(v, &value)| assignment.set(v.lit(value)));
            cost += best.cost;
        }
        (assignment, cost)
    }

    pub(crate) fn note(&self, stats: &mut Stats) {
        let list = |name: fn(&Part) -> &'static str, otherwise: &str| {
            let names: std::collections::BTreeSet<_> = self.parts.iter().map(name).collect();
            if names.is_empty() { otherwise.into() } else { Vec::from_iter(names).join(", ") }
        };
        stats.set("components", self.parts.len());
        stats.set("found_by", list(|part| part.best().finder, "all false"));
        stats.set("bound_proved_by", list(|part| part.best().prover, "the total weight"));
    }
}
