//! Races tree search, local search, large-neighbourhood search and varisat on one problem.

use std::sync::Mutex;

use super::incumbent::Board;
use super::neighbourhoods::Neighbourhoods;
use super::runners::{Local, Runner, Tree};
use super::seat::{Seat, host};
use crate::base::{Budget, ErrorKind, Result, Stats, Stopped, limits};
use crate::cp::{Search, State, Strategy, ValueOrder, VarOrder};
use crate::encode::clauses::Encoding;
use crate::encode::flat::{Flat, Wanted};
use crate::local;
use crate::solve::{Algorithm, Engine, Options, Verified};

/// The nanoseconds for which the tree search runs alone.
const HEAD_START: u64 = 2_000_000;
/// Without a timeout, local search alone gives up after this many nanoseconds without a better solution.
const LOCAL_PATIENCE: u64 = 1_500_000_000;
const PLANNED: &str = "annotated search";
const MOST_SEATS: usize = 16;

/// Runs until the board's race is over, or no engine can go on. `lead` is a search that is under way, and
/// that the caller will go on with.
pub(super) fn run(
    board: &Board<'_>,
    options: &Options,
    lead: Option<&mut Search>,
    on_better: &mut dyn FnMut(&Verified),
) -> Result<Stats> {
    let mut report = || board.take_unreported().iter().for_each(|better| on_better(better));
    let mut seats = match seats(board, options, lead, &mut report) {
        Err(error) if error.kind() == ErrorKind::Stopped => Vec::new(),
        seats => seats?,
    };
    let stats = Mutex::new(Stats::default());
    let sit = |seat: &mut Seat, report: &mut dyn FnMut()| {
        let _ = seat.sit(board, report);
        stats.lock().into_iter().for_each(|mut stats| seat.report(&mut stats));
    };
    if let [first, others @ ..] = &mut seats[..] {
        std::thread::scope(|scope| {
            others.iter_mut().for_each(|seat| _ = scope.spawn(|| sit(seat, &mut || ())));
            sit(first, &mut report);
        });
    }
    report();
    Ok(stats.into_inner().unwrap_or_default())
}

fn alone<'a>(runner: impl Runner + 'a) -> Vec<Seat<'a>> {
    let mut seat = Seat::default();
    seat.add(Box::new(runner), [1.0; 2]);
    vec![seat]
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

fn seats<'a>(
    board: &Board<'_>,
    options: &Options,
    lead: Option<&'a mut Search>,
    report: &mut dyn FnMut(),
) -> Result<Vec<Seat<'a>>> {
    let (problem, budget, method) = (board.problem, &board.budget, options.method);
    let flat = Flat::of(
        problem,
        Wanted { cost: board.optimises, simple: options.engine == Engine::Sat },
        budget,
    )?;
    flat.cost
        .and_then(|cost| flat.domains[cost].bounds())
        .into_iter()
        .for_each(|(least, _)| board.raise(least, "its bound"));
    let patience = if options.budget.has_deadline() {
        u64::MAX
    } else {
        LOCAL_PATIENCE + 20_000 * flat.constraints.len() as u64
    };
    let local =
        |algorithm, seed, patience| Local::new(local::Settings::new(algorithm), seed, patience);
    match (method.algorithm, options.engine) {
        (Some(Algorithm::Local(algorithm)), _) => {
            return Ok(alone(local(algorithm, options.seed, patience)));
        }
        (Some(Algorithm::Tree(inference)), _) => {
            let search =
                Search::watched(problem, inference, method.textbook(options.seed), budget)?;
            return Ok(alone(Tree::new(search, "tree search")));
        }
        (None, Engine::Local) => {
            return Ok(alone(local(local::Algorithm::Weighting, options.seed, patience)));
        }
        (None, Engine::Sat) => {
            let mut encoding = Encoding::of(&flat, limits::COMPILED_LITERALS, budget)
                .map_err(|refusal| refusal.error(problem))?;
            let _ = host(&flat, &mut encoding, board, report, &mut |_| Ok(()));
            return Ok(Vec::new());
        }
        (None, _) => {}
    }
    let root = rooted(
        &flat,
        method.strategy(options.seed),
        HEAD_START + 2000 * flat.constraints.len() as u64,
        budget,
    )?;
    let mut tree = Tree::new(root.clone(), "tree search");
    // Long enough for a descent without failures, however many variables there are.
    let descent = HEAD_START + 500 * problem.variables() as u64;
    let mut planned: Option<Box<dyn Runner + 'a>> = match (lead, &problem.annotations.plan[..]) {
        (Some(lead), _) => Some(Box::new(Tree::new(lead, PLANNED))),
        (None, plan) if plan.is_empty() || method.has_orders() => None,
        (None, plan) => {
            let mut search = root.clone();
            search.follow(plan.to_vec());
            let mut planned = Tree::new(search, PLANNED);
            planned.turn(if options.conduct.follows_plan { 3 * descent } else { descent }, board);
            report();
            Some(Box::new(planned))
        }
    };
    tree.turn(descent, board);
    if budget.is_spent() || method.has_orders() {
        let mut seats = alone(tree);
        planned.take().into_iter().for_each(|planned| seats[0].add(planned, [0.0; 2]));
        return Ok(seats);
    }
    let (threads, is_auto) =
        (options.thread_count().min(MOST_SEATS), options.engine == Engine::Auto);
    let mut seats: Vec<Seat> = (0..threads).map(|_| Seat::default()).collect();
    let mut seat = |number: usize, shares: [f64; 2], runner: Box<dyn Runner + 'a>| {
        seats[number.min(threads - 1)].add(runner, shares);
    };
    let other = if threads > 3 { 3 } else { 1 };
    if let Some(planned) = planned {
        // Whoever wrote the plan knew the model.
        let share = if options.conduct.follows_plan { 2.5 } else { 1.0 };
        seat(0, [share; 2], planned);
        seat(other, [1.0; 2], Box::new(tree));
    } else {
        // The order in which a model declares its variables is often the natural one to fill them in.
        let mut in_order = root.clone();
        in_order.set_orders(
            VarOrder::Input,
            if board.optimises { ValueOrder::Unguided } else { ValueOrder::Auto },
        );
        in_order.set_restarts(false);
        seat(0, [1.0; 2], Box::new(tree));
        seat(other, [0.3, 0.05], Box::new(Tree::new(in_order, "tree search in input order")));
    }
    for number in [1].into_iter().chain(4..threads) {
        let seed = options.seed.wrapping_add(number as u64);
        // Local search would have to stumble on the value of each derived variable.
        if is_auto && flat.derived.len() <= flat.own / 20 {
            seat(number, [0.6, 0.05], Box::new(local(local::Algorithm::Weighting, seed, u64::MAX)));
        }
        if let (Some(cost), State::Consistent) = (flat.cost, root.state()) {
            seat(number, [2.0, 0.12], Box::new(Neighbourhoods::new(root.clone(), cost, seed)));
        }
    }
    seats[0].is_first = true;
    seats[2.min(threads - 1)].hosts_varisat = is_auto;
    Ok(seats)
}
