//! Good plans fast: searches made for routes, schedules and rosters, which they find in the flat form.
//!
//! They know only the rules that they have recognised, so they only propose. `docs/plans.md` describes the whole.

mod annealing;
mod links;
mod probe;
mod rosters;
mod routes;
mod schedules;
mod tuning;

use std::sync::Arc;

use self::annealing::Annealing;
use self::probe::Probe;
use self::rosters::Rosters;
use self::routes::Routes;
use self::schedules::{Lists, Shop, Tabu};
use crate::base::{Budget, Ticks};
use crate::encode::flat::Flat;
use crate::problem::model::{Problem, VarId};

/// Values for some variables of the flat form.
pub(crate) struct Proposal {
    pub(crate) values: Vec<(VarId, i64)>,
    /// If these do not work as they are, each in turn takes the least value that does.
    pub(crate) starts: Vec<(VarId, i64)>,
}

/// A solution's value for each variable of the flat form.
pub(crate) type Values<'a> = Box<dyn Fn(VarId) -> i64 + 'a>;

/// It knows all the rules, and the best solution so far.
pub(crate) trait Judge {
    /// Completes a proposal to a solution, and gives its cost.
    fn judge(&mut self, proposal: &Proposal, author: &'static str) -> Option<i64>;
    /// Searches for a solution near a proposal that is none.
    fn mend(&mut self, proposal: &Proposal, author: &'static str) -> Option<i64>;
    /// The best solution and its cost, if that is less than this.
    fn better_than(&mut self, cost: i64) -> Option<(i64, Values<'_>)>;
    fn ticks(&self) -> Ticks;
}

pub(crate) trait Planner {
    /// Works for about this long, and gives the time that it and the judge took; `None` if it can do no more.
    fn run(&mut self, ticks: Ticks, judge: &mut dyn Judge) -> Option<Ticks>;

    /// Whether it has yet to show what it can do.
    fn is_starting(&self) -> bool {
        false
    }
}

/// The searches that suit a problem, each with its part of the time.
pub(crate) fn planners<'a>(
    problem: &Problem,
    flat: &'a Flat,
    seed: u64,
    budget: &'a Budget,
) -> Vec<(Box<dyn Planner + 'a>, f64)> {
    let mut planners: Vec<(Box<dyn Planner>, f64)> = Vec::new();
    let Some(mut probe) = Probe::new(flat, budget) else { return planners };
    if let Some(routes) = Routes::find(&mut probe) {
        planners.push((Box::new(Annealing::new(routes, seed)), 1.0));
    }
    if let Some(shop) = Shop::find(&mut probe).map(Arc::new) {
        let tabu = Tabu::new(shop.clone());
        let part = if tabu.is_some() { 0.1 } else { 1.0 };
        planners.push((Box::new(Annealing::new(Lists::new(shop), seed)), part));
        planners.extend(tabu.map(|tabu| (Box::new(Annealing::new(tabu, seed)) as _, 1.0)));
    }
    if planners.is_empty()
        && let Some(rosters) = Rosters::find(problem, probe, seed)
    {
        planners.push((Box::new(rosters), 1.0));
    }
    planners
}
