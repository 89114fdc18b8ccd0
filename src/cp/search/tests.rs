//! A search is corrupted on purpose. Whatever then rules out a true solution, the checker must refuse.

use super::*;
use crate::cp::engine::Source;
use crate::encode::flat::Wanted;
use crate::testing::model;

const TOUR: &str = "var next[1..7] in 1..7\ncircuit(next)\n\
    sum([3, 9, 4, 12, 7, 1, 6][i] * next[i] for i in 1..7) in 165..170";

fn solver(text: &str) -> Solver {
    let budget = &Budget::unlimited();
    let flat = Flat::of(&model(text), Wanted { cost: true, simple: false }, budget).unwrap();
    let mut solver = Solver::new(&flat, Purpose::Proof, budget).unwrap();
    assert!(solver.settle(budget).unwrap());
    solver
}

fn refusal(solver: &Solver) -> Option<Refusal> {
    solver.engine.proof.as_ref().unwrap().refusal.clone()
}

/// Solvers that each stand at a failure of an honest search.
fn failures() -> Vec<Solver> {
    let mut failures = Vec::new();
    for seed in 0..20 {
        let mut solver = solver(TOUR);
        solver.set_strategy(Strategy {
            var_order: VarOrder::Random,
            value_order: ValueOrder::Random,
            seed,
        });
        for _ in 0..100 {
            if solver.propagate(u64::MAX) == Propagation::Failed {
                failures.push(solver.clone());
                assert!(solver.learn());
            } else if let Some(fact) = solver.branch() {
                solver.decide(fact);
            } else {
                solver.restart();
            }
        }
        assert_eq!(refusal(&solver), None);
    }
    failures
}

/// At each failure, has the checker judge the clause that `learn` makes. Gives its refusals of the false ones.
fn refusals(learn: impl Fn(&mut Solver) -> Vec<Lit>) -> Vec<Refusal> {
    let (mut lister, mut enumeration) = (solver(TOUR), Enumeration::showing(None));
    let mut solutions = Vec::new();
    lister.engine.proof = None;
    while enumeration.next(&mut lister, u64::MAX) != Found::Exhausted {
        solutions.push(lister.store().clone());
    }
    let judge = |mut solver: Solver| {
        let clause = learn(&mut solver);
        solver.engine.prove_clause(&clause);
        let breaks_it =
            |solution: &Store| clause.iter().all(|&lit| solution.holds(!solver.store().fact(lit)));
        let is_false = solutions.iter().any(breaks_it);
        is_false.then(|| refusal(&solver).expect("a false clause was accepted"))
    };
    failures().into_iter().filter_map(judge).collect()
}

fn analysed(solver: &mut Solver) -> Vec<Lit> {
    solver.analyse().map_or(Vec::new(), |_| solver.analysis.clause.clone())
}

#[test]
fn an_honest_clause_rules_out_no_solution() {
    assert_eq!(refusals(analysed), []);
}

#[test]
fn an_explanation_that_lacks_facts_is_refused() {
    let refusals = refusals(|solver| {
        for note in &mut solver.engine.memory.notes {
            note.is_lazy = false;
            note.facts.1 -= u32::from(note.facts.0 < note.facts.1);
        }
        analysed(solver)
    });
    assert!(refusals.len() >= 10, "{refusals:?}");
    assert!(refusals.iter().all(|refusal| matches!(refusal, Refusal::Inference(_))));
}

#[test]
fn a_learned_clause_that_lacks_a_literal_is_refused() {
    let refusals = refusals(|solver| analysed(solver).split_off(1));
    assert!(refusals.len() >= 10, "{refusals:?}");
}

/// Its optimum is 14, and propagation shows only 0.
const COVER: &str = "var x[1..3] in 0..9\n3 * x[1] + 5 * x[2] + 7 * x[3] >= 23\nminimize 2 * x[1] + 3 * x[2] + 5 * x[3]";

fn claimed_optimum(mut solver: Solver) -> (i64, Audit) {
    let mut best = i64::MAX;
    loop {
        match solver.search(u64::MAX) {
            Stop::Solved => {
                best = solver.least_cost().unwrap();
                solver.require_cost_below(best);
            }
            Stop::Refuted => return (best, solver.audit().unwrap()),
            _ => {}
        }
    }
}

#[test]
fn a_bound_past_the_optimum_is_refused() {
    let honest = solver(COVER);
    assert!(matches!(claimed_optimum(honest.clone()), (14, Audit::Accepted { .. })));
    assert!(honest.engine.rows().count() >= 2);
    for row in 0..honest.engine.rows().count() as u32 {
        let mut solver = honest.clone();
        let bound = solver.problem.cost.unwrap().at_least(15);
        solver.engine.infer_by_sum(&[bound], &[(1, Source::Row(row))].into(), Vec::new()).unwrap();
        assert!(matches!(claimed_optimum(solver), (15, Audit::Refused(Refusal::Inference(_)))));
    }
}

#[test]
fn an_inequality_tighter_than_its_sum_is_refused() {
    let honest = solver(COVER);
    for (row, (inequality, _)) in (0..).zip(honest.engine.rows()) {
        for (excess, expected) in [(0, None), (1, Some(Refusal::Inequality))] {
            let (mut solver, mut claim) = (honest.clone(), inequality.clone());
            claim.bound -= excess;
            solver.engine.derive_row(&claim, &[(1, Source::Row(row))]);
            assert_eq!(refusal(&solver), expected);
        }
    }
}
