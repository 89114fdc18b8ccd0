//! The searches against brute force, and what the tests of single constraints share.

mod explanations;
mod globals;
mod planted;
mod relaxations;
mod twins;

use super::compile::compile;
use super::engine::{Engine, Optional, Propagation};
use super::literal::Lit;
use super::propagators::Propagator;
use super::textbook::{Search, State};
use super::*;
use crate::base::{Budget, Random};
use crate::encode::flat::{Flat, Wanted};
use crate::problem::model::{Problem, Ranges, Sense};
use crate::testing::{problem_assignments, problem_solutions, random_problem, text};

type Twin = Box<dyn Fn(&[i64]) -> bool>;

fn rows(domains: &[Ranges], twin: &Twin) -> Vec<Vec<i64>> {
    let extend = |rows: Vec<Vec<i64>>, domain: &Ranges| {
        rows.iter()
            .flat_map(|row| domain.iter().map(|value| [&row[..], &[value]].concat()))
            .collect()
    };
    domains.iter().fold(vec![Vec::new()], extend).into_iter().filter(|row| twin(row)).collect()
}

/// An engine that is driven by hand.
struct Rig {
    engine: Engine,
    variables: Vec<Variable>,
}

impl Rig {
    fn of(flat: &Flat) -> Self {
        let (mut engine, compiled) = compile(flat, Purpose::Proof, &Budget::unlimited()).unwrap();
        engine.optional = Optional::Always;
        Self { engine, variables: compiled.variables[..flat.own].to_vec() }
    }

    /// One propagator alone. Domains of up to `listed` values get literals.
    fn with<P: Propagator + 'static>(
        domains: &[Ranges],
        listed: u64,
        make: impl FnOnce(&[View], &mut Engine) -> P,
    ) -> Self {
        let mut engine = Engine::new();
        let views: Vec<View> = domains.iter().map(|domain| engine.add_integer(domain)).collect();
        views
            .iter()
            .zip(domains)
            .filter(|(_, domain)| domain.len() <= listed)
            .for_each(|(&view, _)| engine.add_values(view));
        let propagator = make(&views, &mut engine);
        engine.post(propagator, Lit::TRUE);
        engine.finish(true);
        engine.optional = Optional::Always;
        Self { engine, variables: views.into_iter().map(Variable::Integer).collect() }
    }

    fn propagate(&mut self) -> bool {
        self.engine.propagate(u64::MAX) == Propagation::Fixpoint
    }

    fn domains(&self) -> Vec<Ranges> {
        self.variables.iter().map(|variable| variable.ranges(&self.engine.store)).collect()
    }

    fn fixpoint(mut self) -> Option<Vec<Ranges>> {
        let is_consistent = self.propagate();
        assert_eq!(self.engine.proof.as_ref().unwrap().refusal, None);
        is_consistent.then(|| self.domains())
    }

    fn open_level(&mut self) {
        self.engine.decide(Lit::TRUE.into());
    }

    /// Unless it is the last.
    fn remove(&mut self, var: usize, value: i64) {
        let lit = self.variables[var].equal(value, &self.engine.store).unwrap();
        let _ = self.engine.impose((!lit).into());
    }
}

fn strategy(random: &mut Random) -> Strategy {
    use {ValueOrder as Value, VarOrder as Var};
    Strategy {
        var_order: [
            Var::FailureWeighted,
            Var::Input,
            Var::SmallestDomain,
            Var::Degree,
            Var::Random,
        ][random.below(5)],
        value_order: [
            Value::Auto,
            Value::Ascending,
            Value::Descending,
            Value::Halves,
            Value::LeastConstraining,
            Value::Random,
        ][random.below(6)],
        seed: random.bits(),
    }
}

fn all_solutions(mut search: Search) -> Vec<Vec<i64>> {
    let mut found = Vec::new();
    while search.run(u64::MAX) == State::Solved {
        found.push(search.solution());
    }
    found.sort_unstable();
    found
}

fn solver(problem: &Problem, cost: bool, strategy: Strategy) -> Solver {
    let flat = Flat::of(problem, Wanted { cost, simple: false }, &Budget::unlimited()).unwrap();
    let mut solver = Solver::new(&flat, Purpose::Search, &Budget::unlimited()).unwrap();
    solver.set_strategy(strategy);
    solver
}

fn listed(mut solver: Solver) -> Vec<Vec<i64>> {
    let (mut enumeration, mut found) = (Enumeration::showing(None), Vec::new());
    while enumeration.next(&mut solver, u64::MAX) != Found::Exhausted {
        found.push(solver.solution());
    }
    found.sort_unstable();
    found
}

#[test]
fn every_method_finds_each_solution_once() {
    use Inference::*;
    let random = &mut Random::new(18);
    for round in 0..6000 {
        let problem = random_problem(random, false);
        let expected = problem_solutions(&problem);
        assert_eq!(
            listed(solver(&problem, false, strategy(random))),
            expected,
            "{round} {}",
            text(&problem)
        );
        if round % 3 == 0 {
            let inference =
                [GenerateAndTest, Backtracking, ForwardChecking, ArcConsistency][random.below(4)];
            let watched =
                Search::new(&problem, inference, strategy(random), &Budget::unlimited()).unwrap();
            assert_eq!(
                all_solutions(watched),
                expected,
                "{round} {inference:?} {}",
                text(&problem)
            );
        }
    }
}

#[test]
fn the_weaker_methods_take_all_different_as_its_pairs() {
    let text = "var q[1..8] in 1..8\nall_different(q)\nall_different(q[i] + i for i in 1..8)\nall_different(q[i] - i for i in 1..8)";
    let problem = crate::testing::model(text);
    for inference in [Inference::Backtracking, Inference::ForwardChecking] {
        let strategy = Strategy { var_order: VarOrder::Input, ..Strategy::default() };
        let mut search = Search::new(&problem, inference, strategy, &Budget::unlimited()).unwrap();
        assert_eq!(search.run(u64::MAX), State::Solved);
        assert_eq!(search.solution(), [1, 5, 8, 6, 3, 7, 2, 4]);
        assert!(search.nodes < 2000, "{}", search.nodes);
    }
}

#[test]
fn branch_and_bound_reaches_the_optimum() {
    let random = &mut Random::new(19);
    for _ in 0..2000 {
        let problem = random_problem(random, true);
        let cost = |values: &[i64]| {
            problem.score(values).unwrap()
                * if problem.sense() == Some(Sense::Minimize) { 1 } else { -1 }
        };
        let (mut search, mut best) = (solver(&problem, true, strategy(random)), None);
        while search.search(u64::MAX) == Stop::Solved {
            assert!(
                problem.is_solved_by(&search.solution())
                    && best.is_none_or(|best| cost(&search.solution()) < best)
            );
            best = Some(cost(&search.solution()));
            search.require_cost_below(cost(&search.solution()));
        }
        assert_eq!(best, problem_solutions(&problem).iter().map(|values| cost(values)).min());
    }
}

#[test]
fn watched_arcs_reach_generalised_arc_consistency() {
    let random = &mut Random::new(20);
    for _ in 0..1000 {
        let problem = random_problem(random, false);
        // Keep the rows whose every value has, for each rule, some row that satisfies it.
        let mut rows = problem_assignments(&problem);
        loop {
            let (before, old) = (rows.len(), rows.clone());
            for rule in problem.rules() {
                let good: Vec<&Vec<i64>> = old.iter().filter(|row| rule.expr.holds(row)).collect();
                rows.retain(|row| {
                    (0..row.len()).all(|var| good.iter().any(|other| other[var] == row[var]))
                });
            }
            if rows.len() == before {
                break;
            }
        }
        let mut search = Search::new(
            &problem,
            Inference::ArcConsistency,
            Strategy::default(),
            &Budget::unlimited(),
        )
        .unwrap();
        while search.step(&mut ()) == State::Propagating {}
        assert_eq!(search.state() == State::Failed, rows.is_empty(), "{}", text(&problem));
        for var in (0..problem.variables()).filter(|_| !rows.is_empty()) {
            assert_eq!(
                *search.domain(var),
                rows.iter().map(|row| row[var]).collect(),
                "{}",
                text(&problem)
            );
        }
    }
}
