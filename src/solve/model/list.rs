//! Lists a problem's solutions with one tree search. Others race it only until there is a first.

use std::ops::ControlFlow;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::incumbent::Incumbent;
use super::{race, rooted};
use crate::base::{Error, Result, Stats};
use crate::cp::{Search, State};
use crate::encode::flat::{Flat, Wanted};
use crate::problem::model::{Phase, Pick, Problem, ValueChoice, VariableChoice};
use crate::solve::{Algorithm, Engine, Options, Verified};

/// The nanoseconds for which it looks for its first solution alone.
const BEFORE_RACING: u64 = 20_000_000;

/// The number of output variables, if those alone are to count and do not decide the others.
fn shown(problem: &Problem, options: &Options) -> Option<usize> {
    let annotations = &problem.annotations;
    let shown =
        problem.declarations()[..annotations.outputs].last().map_or(0, |last| last.variables().end);
    let derived = annotations.derived.iter().filter(|&&var| var >= shown).count();
    (options.conduct.projects && shown + derived < problem.variables()).then_some(shown)
}

fn search(problem: &Problem, options: &Options) -> Result<Search> {
    let (method, budget) = (options.method, &options.budget);
    if let Some(Algorithm::Tree(inference)) = method.algorithm {
        return Search::watched(problem, inference, method.textbook(options.seed), budget);
    }
    let flat = Flat::of(problem, Wanted::default(), budget)?;
    let mut search = rooted(&flat, method.strategy(options.seed), 0, budget)?;
    let mut plan =
        if options.conduct.follows_plan { problem.annotations.plan.clone() } else { Vec::new() };
    if let Some(shown) = shown(problem, options) {
        search.show_only(shown);
        let (variable_choice, value_choice) = (VariableChoice::DomWDeg, ValueChoice::In(Pick::Min));
        plan.push(Phase { variables: (0..shown).collect(), variable_choice, value_choice });
    }
    search.follow(plan);
    Ok(search)
}

pub(super) fn list(
    problem: &Arc<Problem>,
    options: &Options,
    stats: &mut Stats,
    each: &mut dyn FnMut(Vec<i64>) -> ControlFlow<()>,
) -> Result<()> {
    let mut search = search(problem, options)?;
    let mut may_race =
        options.engine == Engine::Auto && !search.is_watched() && !options.method.has_orders();
    // A plan that splits hidden variables first can come to the same output twice.
    let is_hidden = |shown: &usize| {
        problem.annotations.plan.iter().flat_map(|phase| &phase.variables).any(|var| var >= shown)
    };
    let (may_repeat, mut seen) = (shown(problem, options).filter(is_hidden), FxHashSet::default());
    stats.set("engine", "tree search");
    let finished = loop {
        search.run(1_000_000);
        if may_race
            && search.work() > BEFORE_RACING
            && !matches!(search.state(), State::Solved | State::Exhausted)
        {
            may_race = false;
            let incumbent = Incumbent::new(problem, false, options);
            race::run(&incumbent, options, Some(&mut search), &mut |_| ())?;
            let outcome = incumbent.outcome(Stats::default())?;
            match outcome.solution().and_then(Verified::values) {
                Some(_) if search.state() == State::Solved || options.conduct.follows_plan => {}
                Some((_, values)) => search.start_at(values),
                None if outcome.is_complete() => {
                    stats.extend(outcome.stats);
                    break Ok(());
                }
                None => break Err(Error::stopped()),
            }
        }
        if search.state() == State::Exhausted {
            break Ok(());
        } else if options.budget.is_spent() {
            break Err(Error::stopped());
        } else if search.state() == State::Solved {
            let values = search.solution();
            may_race = false;
            let is_defined = !search.is_watched()
                || problem.objective().is_none()
                || problem.score(&values).is_some();
            let is_new = may_repeat.is_none_or(|shown| seen.insert(values[..shown].to_vec()));
            if is_defined && is_new && each(values).is_break() {
                break Ok(());
            }
        }
    };
    stats.set("nodes", search.counts().nodes);
    stats.add("failures", search.counts().failures);
    finished
}
