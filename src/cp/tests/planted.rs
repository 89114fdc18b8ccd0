//! Learning against no learning, on problems with a planted solution.
//! `ARCWISE_MODELS` sets how many, and `ARCWISE_SEED` the first.

use crate::base::{Budget, Random};
use crate::cp::*;
use crate::encode::flat::{Flat, Wanted};
use crate::problem::model::{Problem, Restart};
use crate::testing::planted_problem;

/// Longer lists of solutions are not compared.
const MOST_SOLUTIONS: usize = 200;

/// What the models have exercised.
#[derive(Debug, Default)]
pub(super) struct Tally {
    counted: u64,
    conflicts: u64,
    failures: u64,
    backjumps: u64,
    cores_of_costs: u64,
    relaxed_failures: u64,
    neighbourhoods: u64,
    improving_neighbourhoods: u64,
}

impl Tally {
    fn add(&mut self, solver: &Solver) {
        self.failures += solver.counts.failures;
        self.backjumps += solver.counts.backjumps;
        self.relaxed_failures += solver.counts.relaxed_failures;
    }
}

pub(super) fn solver(flat: &Flat, purpose: Purpose) -> Solver {
    let mut solver = Solver::new(flat, purpose, &Budget::unlimited()).unwrap();
    solver.set_restarts(Policy::Scheduled(Restart::Luby(4)));
    solver.forget_often();
    solver
}

/// All the solutions, unless they are many. It learns after this many failures.
fn solutions(mut solver: Solver, patience: u64) -> Option<Vec<Vec<i64>>> {
    let (mut enumeration, mut found) =
        (Enumeration::showing(None).with_patience(patience), Vec::new());
    while enumeration.next(&mut solver, u64::MAX) != Found::Exhausted {
        found.push(solver.solution());
        (found.len() < MOST_SOLUTIONS).then_some(())?;
    }
    found.sort_unstable();
    Some(found)
}

fn is_solved_without_learning(solver: &mut Solver) -> bool {
    Enumeration::showing(None).with_patience(u64::MAX).next(solver, u64::MAX) != Found::Exhausted
}

/// Branch and bound with learning off. It starts afresh after each solution.
pub(super) fn plain_optimum(problem: &Problem, mut solver: Solver) -> Option<i64> {
    let mut best = None;
    while is_solved_without_learning(&mut solver) {
        best = problem.score(&solver.solution());
        solver.require_cost_below(best?);
    }
    best
}

/// Searches through any restarts.
fn finish(solver: &mut Solver) -> Stop {
    std::iter::repeat_with(|| solver.search(u64::MAX))
        .find(|&stop| stop != Stop::Restarted)
        .unwrap()
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Method {
    Clauses,
    Cores,
    Relaxation,
}

/// The optimum by a learning search. If it has a checker, that must accept it.
pub(super) fn optimum(
    problem: &Problem,
    mut solver: Solver,
    method: Method,
    tally: &mut Tally,
) -> Option<i64> {
    let (mut cores, mut best) = (Cores::new(&solver).filter(|_| method == Method::Cores), None);
    let is_relaxed = method == Method::Relaxation
        && solver.settle(&Budget::unlimited()).unwrap()
        && solver.relax();
    solver.set_branching(if is_relaxed { Branching::Fractional } else { Branching::Activity });
    loop {
        let stop = match &mut cores {
            Some(cores) => cores.step(&mut solver, u64::MAX / 2),
            None => solver.search(u64::MAX),
        };
        if stop == Stop::Refuted {
            break;
        } else if stop == Stop::Solved {
            assert!(problem.is_solved_by(&solver.solution()));
            let cost = problem.score(&solver.solution());
            assert!(best.is_none() || cost < best);
            best = cost;
            solver.adopt();
            solver.require_cost_below(best.unwrap());
        }
    }
    let is_accepted = matches!(solver.audit(), Some(Audit::Accepted { .. }));
    assert_eq!(is_accepted, solver.engine.proof.is_some(), "{:?}", solver.audit());
    tally.add(&solver);
    tally.cores_of_costs += cores.map_or(0, |cores| cores.found);
    best
}

/// Varies a solution in some neighbourhoods, each of which must end as it does with learning off. Then the same
/// solver goes on to the optimum, which it would miss if it kept what held only in a neighbourhood.
fn optimum_by_neighbourhoods(
    problem: &Problem,
    fresh: &Solver,
    mut best: Vec<i64>,
    random: &mut Random,
    tally: &mut Tally,
) -> Option<i64> {
    let (mut solver, budget) = (fresh.clone(), &Budget::unlimited());
    solver.set_branching(Branching::Activity);
    for _ in 0..4 {
        let (cost, mut plain) = (problem.score(&best)?, fresh.clone());
        let kept: Vec<usize> = (0..best.len()).filter(|_| random.below(5) == 0).collect();
        let narrow = |solver: &mut Solver| {
            kept.iter().all(|&var| solver.fix(var, best[var]))
                && solver.impose(solver.problem.cost.unwrap().at_most(cost - 1))
        };
        assert!(solver.settle(budget).unwrap());
        let is_improved = solver.confine(budget, narrow) && finish(&mut solver) == Stop::Solved;
        assert_eq!(is_improved, narrow(&mut plain) && is_solved_without_learning(&mut plain));
        if is_improved {
            best = solver.solution();
            assert!(problem.is_solved_by(&best) && problem.score(&best) < Some(cost));
        }
        solver.release();
        tally.neighbourhoods += 1;
        tally.improving_neighbourhoods += u64::from(is_improved);
    }
    solver.require_cost_below(problem.score(&best)?);
    while finish(&mut solver) == Stop::Solved {
        best = solver.solution();
        solver.require_cost_below(problem.score(&best)?);
    }
    tally.add(&solver);
    problem.score(&best)
}

/// Rules that cannot hold together, by assumptions.
fn core(problem: &Problem, tally: &mut Tally) -> Option<Vec<usize>> {
    let rules: Vec<usize> = (0..problem.rules().len()).collect();
    let flat =
        Flat::with_switches(problem, &rules, Wanted::default(), &Budget::unlimited()).unwrap();
    let mut solver = solver(&flat, Purpose::Search);
    solver.set_branching(Branching::Activity);
    solver.assume(flat.switches.clone().map(|var| solver.variable(var).at_least(1)).collect());
    let stop = finish(&mut solver);
    tally.add(&solver);
    assert!(stop == Stop::Blocked || problem.is_solved_by(&solver.solution()));
    (stop == Stop::Blocked).then(|| solver.core())
}

pub(super) fn flat(problem: &Problem) -> Flat {
    Flat::of(problem, Wanted { cost: true, simple: false }, &Budget::unlimited()).unwrap()
}

fn compare(seed: u64, tally: &mut Tally) {
    let (random, is_spoilt) = (&mut Random::new(seed), seed % 3 == 2);
    let (problem, planted) = planted_problem(random, if is_spoilt { 40 } else { 0 });
    let whole = flat(&problem);
    let fresh = solver(&whole, Purpose::Search);
    let best = plain_optimum(&problem, fresh.clone());
    let method = [Method::Clauses, Method::Cores, Method::Relaxation][(seed / 3 % 3) as usize];
    assert_eq!(optimum(&problem, solver(&whole, Purpose::Proof), method, tally), best);
    // Without a checker, the relaxation has more rows.
    if method == Method::Relaxation {
        assert_eq!(optimum(&problem, fresh.clone(), method, tally), best);
    }

    // While there are too many solutions, more variables get their planted values.
    let mut limited = fresh.clone();
    for (round, chunk) in Vec::from_iter(0..planted.len()).rchunks(4).enumerate() {
        if let Some(all) = solutions(limited.clone(), u64::MAX) {
            assert_eq!(solutions(limited, seed % 4).as_ref(), Some(&all));
            assert!(all.iter().all(|values| problem.is_solved_by(values)));
            assert_eq!(all.contains(&planted), !is_spoilt);
            let least = all.iter().filter_map(|values| problem.score(values)).min();
            assert!(round > 0 || least == best);
            tally.counted += u64::from(all.len() > 1);
            break;
        }
        for &var in chunk {
            let variable = limited.variable(var);
            limited.require(variable.at_least(planted[var]));
            limited.require(variable.at_most(planted[var]));
        }
    }

    if !is_spoilt {
        assert!(best.is_some() && best <= problem.score(&planted));
        return assert_eq!(
            optimum_by_neighbourhoods(&problem, &fresh, planted, random, tally),
            best
        );
    }
    let core = core(&problem, tally);
    assert_eq!(core.is_some(), best.is_none());
    if let Some(core) = core {
        let part =
            problem.with_rules(core.iter().map(|&rule| problem.rules()[rule].clone()).collect());
        assert!(!is_solved_without_learning(&mut solver(&flat(&part), Purpose::Search)));
        tally.conflicts += 1;
    }
}

#[test]
fn learning_changes_no_count_optimum_or_core() {
    let setting = |name, or: u64| std::env::var(name).map_or(or, |value| value.parse().unwrap());
    let (models, first) = (setting("ARCWISE_MODELS", 300), setting("ARCWISE_SEED", 0));
    let mut tally = Tally::default();
    let is_wrong = |&seed: &u64| {
        std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| compare(seed, &mut tally)))
            .is_err()
    };
    let wrong: Vec<u64> = (first..first + models).filter(is_wrong).collect();
    println!("{models} models: {tally:?}");
    assert!(wrong.is_empty(), "these seeds went wrong: {wrong:?}");
    assert!(tally.counted > models / 2 && tally.conflicts > models / 10);
    assert!(tally.failures > 10 * models && tally.backjumps > 3 * models);
    assert!(tally.cores_of_costs > models / 10 && tally.relaxed_failures > models / 20);
    assert!((models / 10..tally.neighbourhoods * 9 / 10).contains(&tally.improving_neighbourhoods));
}

/// In this model, one cut tightens a row from which another of the same round is made.
#[test]
fn a_cut_keeps_to_the_limits_that_it_was_found_with() {
    compare(6369, &mut Tally::default());
}
