//! Brings varisat into a race on a model, once the clauses would cost little beside the work so far.

use super::incumbent::Incumbent;
use super::race::rooted;
use super::sat;
use crate::base::Stopped;
use crate::cp::{State, Strategy};
use crate::encode::clauses::Encoding;
use crate::encode::flat::{Atom, Constraint, Flat, Test, Wanted};
use crate::problem::model::{Expr, Global};
use crate::solve::scheduler::Scheduler;
use crate::solve::tuning::TURN;

/// The work before varisat is first considered, and for which the tree search is favoured.
const BEFORE_VARISAT: u64 = 20_000_000;
const EARLY: u64 = 300_000_000;
/// A problem is compiled to clauses once the search has taken this many nanoseconds for each literal.
const WORK_PER_LITERAL: u64 = 70;
const MOST_LITERALS: u64 = 40_000_000;
/// About how many nanoseconds varisat works for each byte of its proof.
const WORK_PER_BYTE: f64 = 35.0;

/// Runs varisat to the end. `pause` is told of each stretch of its work, in bytes.
pub(super) fn host(
    flat: &Flat,
    encoding: &mut Encoding,
    incumbent: &Incumbent<'_>,
    report: &mut dyn FnMut(),
    pause: &mut dyn FnMut(usize) -> Result<(), Stopped>,
) -> Result<(), Stopped> {
    let report = std::cell::RefCell::new(report);
    let monitor = Box::new(|bytes: &[u8]| pause(bytes.len()).map(|()| report.borrow_mut()()));
    let mut progress = |progress| match progress {
        sat::Progress::Solution(values) => {
            incumbent.offer(values, "varisat");
            report.borrow_mut()();
        }
        sat::Progress::Bound(least) => incumbent.raise(least, "varisat"),
    };
    sat::optimise(flat, encoding, &incumbent.budget, &incumbent.best, monitor, &mut progress)
        .map(|()| incumbent.finish("varisat"))
}

/// Runs the workers, and varisat too in due course. `is_first` says whether the main tree search is
/// among them. That finishes most problems that are finished at all, so it is favoured.
pub(super) fn join(
    scheduler: &mut Scheduler<'_>,
    is_first: bool,
    incumbent: &Incumbent<'_>,
    report: &mut dyn FnMut(),
) -> Result<(), Stopped> {
    let mut next_attempt = if is_first { EARLY / 2 } else { BEFORE_VARISAT };
    loop {
        while !scheduler.is_idle() && scheduler.spent() < next_attempt {
            scheduler.run_for(3 * TURN)?;
            report();
        }
        let affordable =
            if scheduler.is_idle() { u64::MAX } else { scheduler.spent() / WORK_PER_LITERAL };
        if let Some((flat, mut encoding)) = compiled(incumbent, affordable.min(MOST_LITERALS)) {
            let mut pause = |bytes: usize| {
                let ratio = if !is_first {
                    1.0
                } else if scheduler.spent() < EARLY {
                    16.0
                } else {
                    3.0
                };
                scheduler.run_for((bytes as f64 * WORK_PER_BYTE * ratio) as u64)
            };
            return host(&flat, &mut encoding, incumbent, report, &mut pause);
        } else if affordable >= MOST_LITERALS {
            return scheduler.run(report);
        }
        next_attempt = 3 * scheduler.spent();
    }
}

/// The clauses of the solutions that would be better than the best, unless they pass this many literals.
fn compiled(incumbent: &Incumbent<'_>, literals: u64) -> Option<(Flat, Encoding)> {
    (spelt_out_size(incumbent) <= literals / 16).then_some(())?;
    let mut flat = Flat::of(
        incumbent.problem,
        Wanted { cost: incumbent.optimises, simple: true },
        &incumbent.budget,
    )
    .ok()?;
    // A good solution shrinks the domains, a schedule's most of all, and the clauses with them.
    if let Some(cost) = flat.cost.filter(|_| incumbent.cost() < i64::MAX) {
        let mut bounded = flat.clone();
        bounded.constraints.push(Constraint::Clause(vec![Atom::new(
            cost,
            Test::AtMost,
            incumbent.cost() - 1,
        )]));
        let root =
            rooted(&bounded, Strategy::default(), literals * WORK_PER_LITERAL, &incumbent.budget)
                .ok()?;
        if root.state() == State::Failed {
            incumbent.finish("propagation");
            return None;
        }
        flat.domains
            .iter_mut()
            .enumerate()
            .for_each(|(var, domain)| *domain = root.store().ranges(var));
    }
    let encoding = Encoding::of(&flat, literals, &incumbent.budget).ok()?;
    Some((flat, encoding))
}

/// About how many pieces the simple flat form has: a schedule or an inverse is spelt out pair by pair.
fn spelt_out_size(incumbent: &Incumbent<'_>) -> u64 {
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
    incumbent.problem.rules().iter().map(|rule| size(&rule.expr)).sum()
}
