//! Runs the Boolean engines on a rank-3 instance or a CNF.

use std::borrow::Cow;
use std::ops::ControlFlow;

use super::{Count, Options};
use crate::base::{Stats, Stopped};
use crate::boolean::{cdcl, counter, enumerate};
use crate::cnf::{Assignment, Cnf};
use crate::encode::rank3_to_cnf;
use crate::format::Csp;

fn clauses(csp: &Csp) -> Cow<'_, Cnf> {
    match csp {
        Csp::Rank3(instance) => Cow::Owned(rank3_to_cnf(instance)),
        Csp::Cnf(cnf) => Cow::Borrowed(cnf),
    }
}

pub(super) fn first(
    csp: &Csp,
    options: &Options,
    stats: &mut Stats,
) -> Result<Option<Assignment>, Stopped> {
    stats.set("engine", "varisat");
    cdcl::solve(&clauses(csp), &options.budget)
}

pub(super) fn all(
    csp: &Csp,
    options: &Options,
    stats: &mut Stats,
    each: &mut dyn FnMut(&Assignment) -> ControlFlow<()>,
) -> Result<(), Stopped> {
    stats.set("engine", "backtracking with varisat");
    enumerate(&clauses(csp), &options.budget, each)
}

pub(super) fn count(csp: &Csp, options: &Options) -> Count {
    let (number, is_exact) = counter::count(&clauses(csp), &options.budget);
    Count { number, is_exact, stats: Stats::default() }
}
