//! Lists a problem's solutions with one tree search. Others race it only until there is a first.

use std::ops::ControlFlow;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::workers::is_defined;
use crate::base::{Budget, Error, Result, Stats};
use crate::cp::textbook::{self, State};
use crate::cp::{Branching, Enumeration, Found, Purpose, Solver};
use crate::encode::flat::{Flat, Wanted};
use crate::problem::model::{Problem, VarId};
use crate::solve::{Algorithm, Engine, Options, Verified, tuning};

/// The number of output variables, if those alone are to count and do not decide the others.
fn shown(problem: &Problem, options: &Options) -> Option<usize> {
    let annotations = &problem.annotations;
    let shown =
        problem.declarations()[..annotations.outputs].last().map_or(0, |last| last.variables().end);
    let derived = annotations.derived.iter().filter(|&&var| var >= shown).count();
    (options.conduct.projects && shown + derived < problem.variables()).then_some(shown)
}

type Each<'a> = &'a mut dyn FnMut(Vec<i64>) -> ControlFlow<()>;

/// If variables are `chosen`, in rising order, the solutions differ in those.
pub(super) fn list(
    problem: &Arc<Problem>,
    chosen: Option<&[VarId]>,
    options: &Options,
    stats: &mut Stats,
    each: Each<'_>,
) -> Result<()> {
    let (method, budget) = (options.method, &options.budget);
    stats.set("engine", "tree search");
    if let Some(Algorithm::Tree(inference)) = method.algorithm {
        let search =
            textbook::Search::new(problem, inference, method.textbook(options.seed), budget)?;
        return by_arcs(search, problem, budget, stats, each);
    }
    let mut solver =
        Solver::new(&Flat::of(problem, Wanted::default(), budget)?, Purpose::Search, budget)
            .map_err(|_| Error::stopped())?;
    solver.set_strategy(method.strategy(options.seed));
    let (plan, shown) = (&problem.annotations.plan, shown(problem, options));
    if options.conduct.follows_plan {
        solver.set_branching(Branching::Plan(plan.as_slice().into()));
    }
    let telling: Option<Arc<[VarId]>> =
        chosen.map(Arc::from).or_else(|| shown.map(|shown| (0..shown).collect()));
    if let Some(first) = &telling {
        let others = (0..problem.variables()).filter(|var| first.binary_search(var).is_err());
        solver.branch_on(first, &Vec::from_iter(others));
    }
    // A plan that splits hidden variables first can come to the same output twice.
    let is_hidden = |shown: &usize| {
        options.conduct.follows_plan
            && plan.iter().flat_map(|phase| &phase.variables).any(|var| var >= shown)
    };
    let (may_repeat, mut seen) = (shown.filter(is_hidden), FxHashSet::default());
    let mut may_race =
        options.engine == Engine::Auto && !method.has_orders() && !options.conduct.follows_plan;
    let (mut enumeration, start) = (Enumeration::showing(telling.clone()), solver.ticks());
    let finished = loop {
        match enumeration.next(&mut solver, 1_000_000) {
            Found::Exhausted => break Ok(()),
            _ if budget.is_spent() => break Err(Error::stopped()),
            Found::Solutions(_) => {
                let values = solver.solution();
                may_race = false;
                if may_repeat.is_none_or(|shown| seen.insert(values[..shown].to_vec()))
                    && each(values).is_break()
                {
                    break Ok(());
                }
            }
            Found::Paused if may_race && solver.ticks() > start + tuning::LISTING_ALONE => {
                let outcome = super::race(problem, false, options, &mut |_| ())?;
                let Some((_, values)) = outcome.solution().and_then(Verified::values) else {
                    stats.extend(outcome.stats.clone());
                    break if outcome.is_complete() { Ok(()) } else { Err(Error::stopped()) };
                };
                solver
                    .lean_towards(values.iter().copied().enumerate(), budget)
                    .map_err(|_| Error::stopped())?;
                solver.set_branching(Branching::Variables);
                (enumeration, may_race) = (Enumeration::showing(telling.clone()), false);
            }
            Found::Paused => {}
        }
    };
    stats.set("nodes", solver.counts.nodes);
    stats.add("failures", solver.counts.failures);
    finished
}

fn by_arcs(
    mut search: textbook::Search,
    problem: &Problem,
    budget: &Budget,
    stats: &mut Stats,
    each: Each<'_>,
) -> Result<()> {
    let finished = loop {
        match search.run(1_000_000) {
            State::Exhausted => break Ok(()),
            _ if budget.is_spent() => break Err(Error::stopped()),
            State::Solved
                if is_defined(problem, &search.solution())
                    && each(search.solution()).is_break() =>
            {
                break Ok(());
            }
            _ => {}
        }
    };
    stats.set("nodes", search.nodes);
    stats.add("failures", search.failures);
    finished
}
