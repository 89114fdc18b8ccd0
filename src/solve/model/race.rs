//! Starts the search for a model: the one worker that the options ask for, or else a whole team.

use super::complete::{LEARNING, Learning, Member, Mode};
use super::incumbent::Incumbent;
use super::team::Team;
use super::workers::{Local, Textbook};
use super::{sat, windows};
use crate::base::{Budget, Error, ErrorKind, Result, Stats, Worker};
use crate::cp::{Purpose, Solver, textbook};
use crate::encode::flat::{Constraint, Flat, Wanted};
use crate::local;
use crate::problem::model::Restart;
use crate::solve::scheduler::Scheduler;
use crate::solve::{Algorithm, Engine, Options, Verified, tuning};

/// Runs until the race is over, or no worker can go on.
pub(super) fn run(
    incumbent: &Incumbent<'_>,
    options: &Options,
    on_better: &mut dyn FnMut(&Verified),
) -> Result<Stats> {
    let mut report = || incumbent.take_unreported().iter().for_each(|better| on_better(better));
    let stats = match choose(incumbent, options, &mut report) {
        Err(error) if error.kind() == ErrorKind::Stopped => Stats::default(),
        stats => stats?,
    };
    report();
    Ok(stats)
}

fn alone(worker: impl Worker, budget: &Budget, report: &mut dyn FnMut()) -> Result<Stats> {
    let mut scheduler = Scheduler::new(budget);
    scheduler.add(worker, 1.0);
    let _ = scheduler.run(report);
    Ok(scheduler.into_stats())
}

/// Runs the one worker that the options ask for, or else the race.
fn choose(incumbent: &Incumbent<'_>, options: &Options, report: &mut dyn FnMut()) -> Result<Stats> {
    let (problem, budget, method) = (incumbent.problem, &incumbent.budget, options.method);
    let is_free =
        method.algorithm.is_none() && !method.has_orders() && options.engine == Engine::Auto;
    if is_free && windows::is_huge(problem) {
        windows::run(incumbent, tuning::WINDOW_SIZE, report);
    }
    let flat = Flat::of(
        problem,
        Wanted { cost: incumbent.optimises, simple: options.engine == Engine::Sat },
        budget,
    )?;
    flat.cost
        .and_then(|cost| flat.domains[cost].bounds())
        .into_iter()
        .for_each(|(least, _)| incumbent.raise(least, "its bound"));
    let patience = if options.budget.has_deadline() {
        u64::MAX
    } else {
        tuning::LOCAL_PATIENCE + 20_000 * flat.constraints.len() as u64
    };
    let local =
        |algorithm| Local::new(local::Settings::new(algorithm), options.seed, patience, incumbent);
    match (method.algorithm, options.engine) {
        (Some(Algorithm::Local(algorithm)), _) => alone(local(algorithm), budget, report),
        (Some(Algorithm::Tree(inference)), _) => {
            let search =
                textbook::Search::new(problem, inference, method.textbook(options.seed), budget)?;
            alone(Textbook(search, incumbent), budget, report)
        }
        (Some(Algorithm::Elimination | Algorithm::Learning), _) => {
            unreachable!("these are only traced")
        }
        (None, Engine::Local) => alone(local(local::Algorithm::Weighting), budget, report),
        (None, Engine::Sat) => sat::solve(&flat, incumbent, report).map(|()| Stats::default()),
        (None, _) if method.has_orders() => alone(
            Learning::fixed(member(&flat, incumbent, options)?, Mode::Variables, Restart::Never),
            budget,
            report,
        ),
        (None, _) if options.conduct.follows_plan => alone(
            Learning::fixed(
                member(&flat, incumbent, options)?,
                Mode::Plan,
                problem.annotations.restart,
            ),
            budget,
            report,
        ),
        (None, _) => race(flat, incumbent, options, report),
    }
}

fn member<'a>(flat: &Flat, incumbent: &'a Incumbent<'a>, options: &Options) -> Result<Member<'a>> {
    let purpose = if incumbent.is_audited { Purpose::Proof } else { Purpose::Search };
    let mut solver = Solver::new(flat, purpose, &incumbent.budget).map_err(|_| Error::stopped())?;
    solver.set_strategy(options.method.strategy(options.seed));
    let start = &incumbent.problem.annotations.warm_start;
    if !start.is_empty() {
        solver
            .lean_towards(start.iter().copied(), &incumbent.budget)
            .map_err(|_| Error::stopped())?;
    }
    Ok(Member::new(solver, LEARNING, incumbent))
}

/// About how long the engine would take to make literals for the values of variables that must differ.
fn setup_time(flat: &Flat) -> u64 {
    let values = |constraint: &Constraint| match constraint {
        Constraint::AllDifferent(items) => {
            items.iter().map(|item| flat.domains[item.0].len().min(4 * items.len() as u64)).sum()
        }
        _ => 0,
    };
    200 * flat.constraints.iter().map(values).sum::<u64>()
}

fn race(
    flat: Flat,
    incumbent: &Incumbent<'_>,
    options: &Options,
    report: &mut dyn FnMut(),
) -> Result<Stats> {
    let (budget, threads) = (&incumbent.budget, options.thread_count().min(tuning::MOST_THREADS));
    let local = |seed| {
        Local::new(local::Settings::new(local::Algorithm::Weighting), seed, u64::MAX, incumbent)
    };
    // Local search would have to stumble on the value of each derived variable.
    let has_local = options.engine == Engine::Auto && flat.derived.len() <= flat.own / 20;
    let mut scheduler = Scheduler::new(budget);
    if has_local && setup_time(&flat) > tuning::SLOW_START {
        scheduler.add(local(options.seed), 1.0);
        if scheduler.run_for(setup_time(&flat)).is_err() {
            return Ok(scheduler.into_stats());
        }
    }
    let modes = [
        (Mode::Plan, tuning::PLAN_SHARE),
        (Mode::Variables, tuning::VARIABLES_SHARE),
        (Mode::Guided, tuning::GUIDED_SHARE),
        (Mode::Free, tuning::FREE_SHARE),
        (Mode::Floor, tuning::FLOOR_SHARE),
    ];
    let mut main = Learning::new(member(&flat, incumbent, options)?, &modes);
    // Long enough for a descent without failures, however many variables there are.
    let descent = tuning::HEAD_START + tuning::DESCENT_PER_VARIABLE * flat.domains.len() as u64;
    for _ in 0..tuning::LONGEST_DESCENT {
        main.turn(descent);
        if budget.is_spent() || incumbent.optimises || main.solver().counts.failures > 0 {
            break;
        }
    }
    report();
    if budget.is_spent() || windows::is_huge(incumbent.problem) {
        drop(flat);
        return alone(main, budget, report);
    }
    Ok(Team { incumbent, flat: &flat, threads, seed: options.seed, has_local }.run(main, report))
}
