//! One thread of a race. Its runners take turns by their own counts of work, so it runs the same way
//! every time. varisat cannot pause, so on its seat the others take their turns inside it.

use super::incumbent::Board;
use super::race::rooted;
use super::runners::Runner;
use super::sat;
use crate::base::{Stats, Stopped};
use crate::cp::{State, Strategy};
use crate::encode::clauses::Encoding;
use crate::encode::flat::{Atom, Constraint, Flat, Test, Wanted};
use crate::problem::model::{Expr, Global};

/// Nanoseconds: a turn, and the work before varisat is first considered.
const TURN: u64 = 300_000;
const BEFORE_VARISAT: u64 = 20_000_000;
/// Nanoseconds for which every runner counts as successful, and for which the tree search is favoured.
const BENEFIT_OF_DOUBT: u64 = 4_000_000;
const EARLY: u64 = 300_000_000;
/// A problem is compiled to clauses once the search has taken this many nanoseconds for each literal.
const WORK_PER_LITERAL: u64 = 70;
const MOST_LITERALS: u64 = 40_000_000;
/// About how many nanoseconds varisat works for each byte of its proof.
const WORK_PER_BYTE: f64 = 35.0;

/// A runner, and its share of its seat's time.
struct Place<'a> {
    runner: Box<dyn Runner + 'a>,
    /// While it brings better solutions, and otherwise.
    shares: [f64; 2],
    /// The seat's work when it last brought one.
    last_success: u64,
    /// Work that is due to it, but is less than a turn.
    owed: u64,
}

#[derive(Default)]
pub(super) struct Seat<'a> {
    places: Vec<Place<'a>>,
    pub(super) hosts_varisat: bool,
    /// Whether the main tree search sits here.
    pub(super) is_first: bool,
    spent: u64,
}

/// Runs varisat to the end. `pause` is told of each stretch of its work, in bytes.
pub(super) fn host(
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

impl<'a> Seat<'a> {
    pub(super) fn add(&mut self, runner: Box<dyn Runner + 'a>, shares: [f64; 2]) {
        self.places.push(Place { runner, shares, last_success: 0, owed: 0 });
    }

    pub(super) fn report(&self, stats: &mut Stats) {
        self.places.iter().for_each(|place| place.runner.report(stats));
    }

    /// Divides this much work among the runners.
    fn take_turns(&mut self, work: f64, board: &Board<'_>) -> Result<(), Stopped> {
        let (now, growth) = (self.spent, if self.is_early() { 1.0 } else { 4.0 });
        let share = |place: &Place| match place.shares {
            [fresh, _] if now < 2 * place.last_success + BENEFIT_OF_DOUBT => fresh,
            [fresh, stale] => fresh.min(growth * stale),
        };
        let total: f64 = self.places.iter().map(share).sum();
        for place in &mut self.places {
            place.owed += (share(place) / total * work) as u64;
            let finds = place.runner.finds();
            while place.owed >= TURN {
                board.budget.check()?;
                (place.owed, self.spent) = (place.owed - TURN, self.spent + TURN);
                if !place.runner.turn(TURN, board) {
                    (place.shares, place.owed) = ([0.0; 2], 0);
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

    /// Returns when the race is over, or when nothing on this seat can go on.
    pub(super) fn sit(
        &mut self,
        board: &Board<'_>,
        report: &mut dyn FnMut(),
    ) -> Result<(), Stopped> {
        let mut next_attempt = if self.is_first { EARLY / 2 } else { BEFORE_VARISAT };
        loop {
            self.take_turns(3.0 * TURN as f64, board)?;
            report();
            let is_idle = self.places.iter().all(|place| place.shares == [0.0; 2]);
            if is_idle && !self.hosts_varisat {
                return Ok(());
            } else if !self.hosts_varisat || !is_idle && self.spent < next_attempt {
                continue;
            }
            let literals = if is_idle {
                MOST_LITERALS
            } else {
                (self.spent / WORK_PER_LITERAL).min(MOST_LITERALS)
            };
            (next_attempt, self.hosts_varisat) = (3 * self.spent, literals < MOST_LITERALS);
            if let Some((flat, mut encoding)) = compiled(board, literals) {
                let mut pause = |bytes: usize| {
                    let ratio =
                        if self.is_first { if self.is_early() { 16.0 } else { 3.0 } } else { 1.0 };
                    self.take_turns(bytes as f64 * WORK_PER_BYTE * ratio, board)
                };
                return host(&flat, &mut encoding, board, report, &mut pause);
            }
        }
    }
}

/// The clauses of the solutions that would be better than the best, unless they pass this many literals.
fn compiled(board: &Board<'_>, literals: u64) -> Option<(Flat, Encoding)> {
    (spelt_out_size(board) <= literals / 16).then_some(())?;
    let mut flat =
        Flat::of(board.problem, Wanted { cost: board.optimises, simple: true }, &board.budget)
            .ok()?;
    // A good solution shrinks the domains, a schedule's most of all, and the clauses with them.
    if let Some(cost) = flat.cost.filter(|_| board.cost() < i64::MAX) {
        let mut bounded = flat.clone();
        bounded.constraints.push(Constraint::Clause(vec![Atom::new(
            cost,
            Test::AtMost,
            board.cost() - 1,
        )]));
        let root =
            rooted(&bounded, Strategy::default(), literals * WORK_PER_LITERAL, &board.budget)
                .ok()?;
        if root.state() == State::Failed {
            board.finish("propagation");
            return None;
        }
        flat.domains
            .iter_mut()
            .enumerate()
            .for_each(|(var, domain)| *domain = root.store().ranges(var));
    }
    let encoding = Encoding::of(&flat, literals, &board.budget).ok()?;
    Some((flat, encoding))
}

/// About how many pieces the simple flat form has: a schedule or an inverse is spelt out pair by pair.
fn spelt_out_size(board: &Board<'_>) -> u64 {
    let size = |expr: &Expr| match expr.global() {
        Some(
            global @ (Global::NoOverlap { .. } | Global::Cumulative { .. } | Global::Inverse(_)),
        ) => (global.arguments()[0].len() as u64).pow(2),
        Some(Global::Regular { word, automaton }) => {
            (word.len() * automaton.states() * automaton.symbols() / 4) as u64
        }
        Some(Global::Cardinality { items, values, .. }) => (items.len() * values.len()) as u64,
        _ => 1,
    };
    board.problem.rules().iter().map(|rule| size(&rule.expr)).sum()
}
