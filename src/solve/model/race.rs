//! Races tree search, local search, large-neighbourhood search and varisat on one problem.

use std::sync::Mutex;

use super::clauses;
use super::incumbent::Incumbent;
use super::neighbourhoods::Neighbourhoods;
use super::workers::{Local, Tree};
use crate::base::{Budget, ErrorKind, Result, Stats, Stopped, Worker, in_parallel, limits, lock};
use crate::cp::{Search, State, Strategy, ValueOrder, VarOrder};
use crate::encode::clauses::Encoding;
use crate::encode::flat::{Flat, Wanted};
use crate::local;
use crate::solve::scheduler::{Scheduler, Share};
use crate::solve::{Algorithm, Engine, Options, Verified};

/// The nanoseconds for which the tree search runs alone.
const HEAD_START: u64 = 2_000_000;
/// Without a timeout, local search alone gives up after this many nanoseconds without a better solution.
const LOCAL_PATIENCE: u64 = 1_500_000_000;
const PLANNED: &str = "annotated search";
const MOST_THREADS: usize = 16;

/// Runs until the race is over, or no engine can go on. `lead` is a search that is under way, and
/// that the caller will go on with.
pub(super) fn run(
    incumbent: &Incumbent<'_>,
    options: &Options,
    lead: Option<&mut Search>,
    on_better: &mut dyn FnMut(&Verified),
) -> Result<Stats> {
    let mut report = || incumbent.take_unreported().iter().for_each(|better| on_better(better));
    let stats = match race(incumbent, options, lead, &mut report) {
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

/// The search at its root, after propagation.
pub(in crate::solve) fn rooted(
    flat: &Flat,
    strategy: Strategy,
    work: u64,
    budget: &Budget,
) -> Result<Search> {
    let mut search =
        Search::new(flat, strategy, budget).map_err(|Stopped| crate::Error::stopped())?;
    while search.work() < work && search.step(&mut ()) == State::Propagating {
        budget.check().map_err(|Stopped| crate::Error::stopped())?;
    }
    Ok(search)
}

fn race(
    incumbent: &Incumbent<'_>,
    options: &Options,
    lead: Option<&mut Search>,
    report: &mut dyn FnMut(),
) -> Result<Stats> {
    let (problem, budget, method) = (incumbent.problem, &incumbent.budget, options.method);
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
        LOCAL_PATIENCE + 20_000 * flat.constraints.len() as u64
    };
    let local = |algorithm, seed, patience| {
        Local::new(local::Settings::new(algorithm), seed, patience, incumbent)
    };
    match (method.algorithm, options.engine) {
        (Some(Algorithm::Local(algorithm)), _) => {
            return alone(local(algorithm, options.seed, patience), budget, report);
        }
        (Some(Algorithm::Tree(inference)), _) => {
            let search =
                Search::watched(problem, inference, method.textbook(options.seed), budget)?;
            return alone(Tree::new(search, "tree search", incumbent), budget, report);
        }
        (None, Engine::Local) => {
            return alone(
                local(local::Algorithm::Weighting, options.seed, patience),
                budget,
                report,
            );
        }
        (None, Engine::Sat) => {
            let mut encoding = Encoding::of(&flat, limits::COMPILED_LITERALS, budget)
                .map_err(|refusal| refusal.error(problem))?;
            let _ = clauses::host(&flat, &mut encoding, incumbent, report, &mut |_| Ok(()));
            return Ok(Stats::default());
        }
        (None, _) => {}
    }
    let root = rooted(
        &flat,
        method.strategy(options.seed),
        HEAD_START + 2000 * flat.constraints.len() as u64,
        budget,
    )?;
    let mut tree = Tree::new(root.clone(), "tree search", incumbent);
    // Long enough for a descent without failures, however many variables there are.
    let descent = HEAD_START + 500 * problem.variables() as u64;
    let (plan, mut own) = (&problem.annotations.plan, None);
    let planned = lead.or((!plan.is_empty() && !method.has_orders()).then(|| {
        let search = own.insert(root.clone());
        search.follow(plan.to_vec());
        let ticks = if options.conduct.follows_plan { 3 * descent } else { descent };
        Tree::new(&mut *search, PLANNED, incumbent).turn(ticks);
        report();
        search
    }));
    tree.turn(descent);
    if budget.is_spent() || method.has_orders() {
        return alone(tree, budget, report);
    }
    let (threads, is_auto) =
        (options.thread_count().min(MOST_THREADS), options.engine == Engine::Auto);
    let home = |number: usize| number.min(threads - 1);
    let (other, is_planned) = (home(if threads > 3 { 3 } else { 1 }), planned.is_some());
    let tree = Mutex::new(Some(tree));
    let work = |thread: usize, planned: Option<&mut Search>, report: &mut dyn FnMut()| {
        let mut scheduler = Scheduler::new(budget);
        let share = |improving: f64, otherwise: f64| Share {
            improving,
            otherwise: otherwise * if threads == 1 { 2.0 } else { 4.0 },
        };
        if let Some(planned) = planned {
            let share = if options.conduct.follows_plan { 2.5 } else { 1.0 };
            scheduler.add(Tree::new(planned, PLANNED, incumbent), share);
        }
        if thread == if is_planned { other } else { 0 } {
            lock(&tree).take().into_iter().for_each(|tree| scheduler.add(tree, 1.0));
        }
        if thread == other && !is_planned {
            // The order in which a model declares its variables is often the natural one to fill them in.
            let mut in_order = root.clone();
            let values = if incumbent.optimises { ValueOrder::Unguided } else { ValueOrder::Auto };
            in_order.set_orders(VarOrder::Input, values);
            in_order.set_restarts(false);
            scheduler.add(
                Tree::new(in_order, "tree search in input order", incumbent),
                share(0.3, 0.05),
            );
        }
        if thread == home(1) || thread > 3 {
            let seed = options.seed.wrapping_add(thread.max(1) as u64);
            // Local search would have to stumble on the value of each derived variable.
            if is_auto && flat.derived.len() <= flat.own / 20 {
                scheduler.add(local(local::Algorithm::Weighting, seed, u64::MAX), share(0.6, 0.05));
            }
            if let (Some(cost), State::Consistent) = (flat.cost, root.state()) {
                scheduler.add(
                    Neighbourhoods::new(root.clone(), cost, seed, incumbent),
                    share(2.0, 0.12),
                );
            }
        }
        let _ = if is_auto && thread == home(2) {
            clauses::join(&mut scheduler, thread == 0, incumbent, report)
        } else {
            scheduler.run(report)
        };
        scheduler.into_stats()
    };
    let all =
        in_parallel(threads, || work(0, planned, report), |thread| work(thread, None, &mut || ()));
    Ok(Stats::sum(all))
}
