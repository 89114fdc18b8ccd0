//! Races tree search, local search, large-neighbourhood search and varisat on one problem.
//!
//! A seat is a thread, on which runners take turns by their own counts of work, so one seat runs the
//! same way every time. varisat cannot pause, so on its seat the others take their turns inside it.

use std::sync::Mutex;

use super::board::Board;
use super::neighbourhoods::Neighbourhoods;
use super::runners::{Local, Runner, Tree};
use super::sat;
use crate::base::{Budget, ErrorKind, Result, Stats, Stopped, limits};
use crate::encode::clauses::{Encoding, Refusal};
use crate::encode::flat::{Flat, Wanted};
use crate::engine::{Search, State, Strategy, ValueOrder, VarOrder};
use crate::local;
use crate::solve::{Algorithm, Engine, Options, Verified};

/// Nanoseconds: a turn, the tree search's head start, and the work before varisat is first considered.
const TURN: u64 = 500_000;
const HEAD_START: u64 = 2_000_000;
const BEFORE_VARISAT: u64 = 20_000_000;
/// Nanoseconds for which every runner counts as successful, and for which the tree search is favoured.
const BENEFIT_OF_DOUBT: u64 = 4_000_000;
const EARLY: u64 = 300_000_000;
/// A problem is compiled to clauses once the search has taken this many nanoseconds for each literal.
const WORK_PER_LITERAL: u64 = 100;
const MOST_LITERALS: u64 = 40_000_000;
/// About how many nanoseconds varisat works for each byte of its proof.
const WORK_PER_BYTE: f64 = 35.0;
/// Without a timeout, local search alone gives up after this many nanoseconds without a better solution.
const LOCAL_PATIENCE: u64 = 1_500_000_000;
const MOST_SEATS: usize = 16;

/// A runner, and its share of its seat's time.
struct Place {
    runner: Box<dyn Runner>,
    /// While it brings better solutions, and otherwise.
    shares: [f64; 2],
    /// The seat's work when it last brought one.
    last_success: u64,
}

#[derive(Default)]
struct Seat {
    places: Vec<Place>,
    hosts_varisat: bool,
    /// Whether the main tree search sits here.
    is_first: bool,
    spent: u64,
}

/// Runs until the board's race is over, or no engine can go on.
pub(super) fn run(
    board: &Board<'_>,
    options: &Options,
    on_better: &mut dyn FnMut(&Verified),
) -> Result<Stats> {
    let mut reported = i64::MAX;
    let mut report = || {
        if board.optimises
            && board.cost() < reported
            && let Some(best) = board.incumbent()
        {
            reported = board.cost_of(&best);
            on_better(&best);
        }
    };
    let mut seats = match seats(board, options, &mut report) {
        Err(error) if error.kind() == ErrorKind::Stopped => Vec::new(),
        seats => seats?,
    };
    let stats = Mutex::new(Stats::default());
    let sit = |seat: &mut Seat, report: &mut dyn FnMut()| {
        let _ = seat.sit(board, report);
        stats.lock().into_iter().for_each(|mut stats| {
            seat.places.iter().for_each(|place| place.runner.report(&mut stats))
        });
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

fn alone(runner: impl Runner + 'static) -> Vec<Seat> {
    let place = Place { runner: Box::new(runner), shares: [1.0; 2], last_success: 0 };
    vec![Seat { places: vec![place], ..Seat::default() }]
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

fn seats(board: &Board<'_>, options: &Options, report: &mut dyn FnMut()) -> Result<Vec<Seat>> {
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
            return Ok(alone(local(local::Algorithm::Auto, options.seed, patience)));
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
    tree.turn(HEAD_START + 500 * problem.variables() as u64, board);
    if budget.is_spent() || method.has_orders() {
        return Ok(alone(tree));
    }
    let (threads, is_auto) =
        (options.thread_count().min(MOST_SEATS), options.engine == Engine::Auto);
    let mut seats: Vec<Seat> = (0..threads).map(|_| Seat::default()).collect();
    let mut seat = |number: usize, shares: [f64; 2], runner: Box<dyn Runner>| {
        seats[number.min(threads - 1)].places.push(Place { runner, shares, last_success: 0 });
    };
    // The order in which a model declares its variables is often the natural one to fill them in.
    let mut in_order = root.clone();
    in_order.set_orders(
        VarOrder::Input,
        if board.optimises { ValueOrder::Unguided } else { ValueOrder::Auto },
    );
    in_order.set_restarts(false);
    seat(0, [1.0, 1.0], Box::new(tree));
    seat(
        if threads > 3 { 3 } else { 1 },
        [0.4, 0.1],
        Box::new(Tree::new(in_order, "tree search in input order")),
    );
    for number in [1].into_iter().chain(4..threads) {
        let seed = options.seed.wrapping_add(number as u64);
        if is_auto {
            seat(number, [1.0, 0.15], Box::new(local(local::Algorithm::Auto, seed, u64::MAX)));
        }
        if let (Some(cost), State::Consistent) = (flat.cost, root.state()) {
            seat(number, [2.0, 0.25], Box::new(Neighbourhoods::new(root.clone(), cost, seed)));
        }
    }
    seats[0].is_first = true;
    seats[2.min(threads - 1)].hosts_varisat = is_auto;
    Ok(seats)
}

/// Runs varisat to the end. `pause` is told of each stretch of its work, in bytes.
fn host(
    flat: &Flat,
    encoding: &mut Encoding,
    board: &Board<'_>,
    report: &mut dyn FnMut(),
    pause: &mut dyn FnMut(usize) -> Result<(), Stopped>,
) -> Result<(), Stopped> {
    let report = std::cell::RefCell::new(report);
    let monitor = Box::new(|bytes: &[u8]| pause(bytes.len()).map(|()| report.borrow_mut()()));
    let mut progress = |progress| match progress {
        sat::Progress::Solution(values) => {
            board.offer(values, "varisat");
            report.borrow_mut()();
        }
        sat::Progress::Bound(least) => board.raise(least, "varisat"),
    };
    sat::optimise(flat, encoding, &board.budget, &board.best, monitor, &mut progress)
        .map(|()| board.finish("varisat"))
}

impl Seat {
    /// Divides this much work among the runners.
    fn take_turns(&mut self, work: f64, board: &Board<'_>) -> Result<(), Stopped> {
        let (now, is_early) = (self.spent, self.is_early());
        let share = |place: &Place| match place.shares {
            [share, _] if now < 2 * place.last_success + BENEFIT_OF_DOUBT => share,
            [fresh, stale] => {
                if is_early {
                    stale
                } else {
                    fresh.min(2.5 * stale)
                }
            }
        };
        let total: f64 = self.places.iter().map(share).sum();
        for place in &mut self.places {
            let (mut left, finds) = ((share(place) / total * work) as u64, place.runner.finds());
            while left > 0 {
                board.budget.check()?;
                let turn = left.min(TURN);
                (left, self.spent) = (left - turn, self.spent + turn);
                if !place.runner.turn(turn, board) {
                    (place.shares, left) = ([0.0; 2], 0);
                }
            }
            if place.runner.finds() > finds {
                place.last_success = self.spent;
            }
        }
        board.budget.check()
    }

    /// At first the tree search is favoured, since it finishes most problems that are finished at all.
    fn is_early(&self) -> bool {
        self.is_first && self.spent < EARLY
    }

    fn sit(&mut self, board: &Board<'_>, report: &mut dyn FnMut()) -> Result<(), Stopped> {
        let (mut next_attempt, mut simple) = (BEFORE_VARISAT, None);
        loop {
            self.take_turns(2.0 * TURN as f64, board)?;
            report();
            let is_idle = self.places.iter().all(|place| place.shares == [0.0; 2]);
            if self.hosts_varisat && (is_idle || self.spent >= next_attempt) {
                let literals = if is_idle {
                    MOST_LITERALS
                } else {
                    (self.spent / WORK_PER_LITERAL).min(MOST_LITERALS)
                };
                (next_attempt, self.hosts_varisat) = (4 * self.spent, literals < MOST_LITERALS);
                if spelt_out_size(board) > literals / 16 {
                    continue;
                }
                let flat = simple.get_or_insert_with(|| {
                    Flat::of(
                        board.problem,
                        Wanted { cost: board.optimises, simple: true },
                        &board.budget,
                    )
                });
                match flat.as_ref().map(|flat| (flat, Encoding::of(flat, literals, &board.budget)))
                {
                    Ok((flat, Ok(mut encoding))) => {
                        let mut pause = |bytes: usize| {
                            let ratio = if self.is_early() {
                                12.0
                            } else if self.is_first {
                                3.0
                            } else {
                                1.0
                            };
                            self.take_turns(bytes as f64 * WORK_PER_BYTE * ratio, board)
                        };
                        return host(flat, &mut encoding, board, report, &mut pause);
                    }
                    Ok((_, Err(Refusal::Stopped))) => return Err(Stopped),
                    Ok(_) => {}
                    Err(_) => self.hosts_varisat = false,
                }
            } else if is_idle {
                return Ok(());
            }
        }
    }
}

/// About how many pieces the simple flat form has: a schedule or an inverse is spelt out pair by pair.
fn spelt_out_size(board: &Board<'_>) -> u64 {
    use crate::model::{Expr, Global};
    let size = |expr: &Expr| match expr {
        Expr::Global(global)
            if matches!(
                **global,
                Global::NoOverlap { .. } | Global::Cumulative { .. } | Global::Inverse(_)
            ) =>
        {
            (global.arguments()[0].len() as u64).pow(2)
        }
        _ => 1,
    };
    board.problem.rules().iter().map(|rule| size(&rule.expr)).sum()
}
