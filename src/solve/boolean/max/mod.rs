//! Satisfies the greatest weight, and verifies each improvement before anyone hears of it.

#[cfg(test)]
mod tests;

use std::cell::RefCell;

use crate::base::{Budget, Error, Result, Stats, Turn, Worker, in_parallel};
use crate::problem::Boolean;
use crate::problem::cnf::Assignment;
use crate::problem::model::Sense;
use crate::sat::max::{Bounds, Decide, Part, Started, branch, cores, local, perfect, russian_doll};
use crate::solve::progress::Monitor;
use crate::solve::scheduler::Scheduler;
use crate::solve::tuning::TURN;
use crate::solve::{Engine, Options, Outcome, Verified, boolean};

/// Below this many constraints, threads cost more than they give.
const SMALL: usize = 200;

pub(in crate::solve) fn solve(
    csp: Boolean<'_>,
    options: &Options,
    on_better: &mut dyn FnMut(&Verified),
) -> Result<Outcome> {
    let total: u64 = (0..csp.constraints()).map(|index| csp.weight(index)).sum();
    let mut stats = Stats::default();
    let monitor = Monitor::new(options, Sense::Maximize);
    let budget = monitor.budget.clone();
    let Ok(bounds) = Bounds::new(csp, &budget) else {
        let solution = Verified::weigh(csp, Assignment::all_false(csp.variables()))?;
        on_better(&solution);
        return Ok(Outcome::optimised(solution, total as i64, stats));
    };
    let mut latest = |known: Option<Verified>| {
        let weight = |cost: u64| i64::try_from(total.checked_sub(cost)?).ok();
        if let Some(known) = known.filter(|known| known.objective() == weight(bounds.upper())) {
            return Ok(known);
        }
        let (assignment, cost) = bounds.best();
        let solution = Verified::weigh(csp, assignment)?;
        if solution.objective() != weight(cost) {
            return Err(Error::internal("an engine's solution does not have the weight it claims"));
        }
        on_better(&solution);
        Ok(solution)
    };
    let mut best = Ok(None);
    let mut report = || {
        if let Ok(known) = &mut best {
            best = latest(known.take()).map(Some).inspect_err(|_| budget.cancel());
        }
        if let Ok(Some(best)) = &best {
            let bound = Some((total - bounds.lower()) as i64);
            monitor.note(best.objective(), bound);
        }
    };
    let threads = options.thread_count();
    let decide = |part: Boolean<'_>, budget: &Budget| {
        // With three threads or more, the plain solver has one of its own and may bounds on others.
        let spare = threads.saturating_sub(2).max(1);
        let threads = if part.constraints() < SMALL { 1 } else { spare };
        let options = options.clone().max_csp(false).budget(budget.clone()).threads(threads);
        boolean::first(part, &options, &mut Stats::default())
    };
    match options.engine {
        Engine::Sat => lead(&bounds, Scheduler::new(&budget), 0, &mut report),
        _ => run(&bounds, &budget, threads, options.seed, &decide, &mut report),
    }
    let solution = latest(best?)?;
    if bounds.lower() > bounds.upper() {
        return Err(Error::internal("a solution is better than the bound that was proved"));
    }
    bounds.note(&mut stats);
    Ok(Outcome::optimised(solution, (total - bounds.lower()) as i64, stats)
        .stopped_by(monitor.early_stop()))
}

/// An engine on one part. It starts at its first turn, by when another may have solved the part.
fn on_part<'a>(part: &'a Part, start: impl Fn(&'a Part) -> Started<'a>) -> impl Worker {
    let mut started = None;
    move |ticks| {
        let worker = (!part.is_solved()).then(|| started.get_or_insert_with(|| start(part)));
        worker.and_then(Option::as_mut).map_or(Turn::Done, |worker| worker.turn(ticks))
    }
}

/// Searches with every engine. `report` is called now and then on this thread, to look for progress.
fn run(
    bounds: &Bounds,
    budget: &Budget,
    threads: usize,
    seed: u64,
    decide: Decide,
    report: &mut dyn FnMut(),
) {
    let starts: [&(dyn Fn(&Part) -> Started + Sync); 3] =
        [&|part| local::start(part, seed), &branch::start, &russian_doll::start];
    // The thread of each of `starts`, and of the plain solver. varisat's cores have thread 0.
    let homes = [[0, 0, 0, 0], [1, 1, 1, 0], [1, 1, 1, 2], [1, 3, 3, 2], [1, 3, 4, 2]]
        [threads.clamp(1, 5) - 1];
    let team = |thread: usize| {
        let mut scheduler = Scheduler::new(budget);
        for (start, _) in starts.iter().zip(homes).filter(|&(_, home)| home == thread) {
            bounds.parts.iter().for_each(|part| scheduler.add(on_part(part, start), 1.0));
        }
        for part in bounds.parts.iter().filter(|_| homes[3] == thread) {
            scheduler.add(on_part(part, |part| perfect::start(part, decide, threads > 2)), 1.0);
        }
        scheduler
    };
    let engines = homes.iter().filter(|&&home| home == 0).count() as u64;
    in_parallel(
        threads.min(5),
        || lead(bounds, team(0), engines, report),
        |thread| _ = team(thread).run(&mut || ()),
    );
}

/// Runs the core-guided search on each part. The other workers get `share` times as long.
fn lead(bounds: &Bounds, others: Scheduler<'_>, share: u64, report: &mut dyn FnMut()) {
    let state = RefCell::new((others, report, 0));
    let tick = |ticks: u64| {
        let (others, report, unreported) = &mut *state.borrow_mut();
        let _ = others.run_for(share * ticks);
        *unreported += ticks;
        // Verifying a large assignment takes a while, and must not crowd out the search.
        if *unreported >= (4 * bounds.size).max(TURN) {
            *unreported = 0;
            report();
        }
    };
    tick(TURN + 10 * bounds.size);
    for part in bounds.parts.iter().filter(|part| !part.is_solved()) {
        if cores::solve(part, &tick).is_err() && !part.is_solved() {
            break;
        }
    }
}
