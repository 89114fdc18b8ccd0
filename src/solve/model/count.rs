//! Counts a finite-domain problem's solutions, component by component.
//!
//! A component is searched for a moment. If that does not finish it, it is counted by elimination if it
//! is tree-like, and otherwise cut into cubes, which the threads share.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use num_bigint::BigUint;
use petgraph::unionfind::UnionFind;

use super::elimination;
use crate::base::{Buckets, Budget, Error, ErrorKind, Result, Stats, Ticks, in_parallel};
use crate::cp::{Cube, Enumeration, Fact, Found, Purpose, Solver, cubes};
use crate::encode::flat::{Flat, Wanted};
use crate::problem::model::{Comparison, Problem, Rule, VarId};
use crate::sat::product;
use crate::solve::tuning::{COUNTING_MOMENT, CUBES_PER_THREAD};
use crate::solve::{Count, Options, Status, parts};

struct Counter<'a> {
    problem: &'a Arc<Problem>,
    options: &'a Options,
    /// The hard rules, and one that says that the objective is defined.
    rules: Vec<(&'a Rule, Vec<VarId>)>,
    solver: Solver,
    /// Whether the race has been asked if there is any solution at all.
    has_raced: bool,
    methods: Vec<&'static str>,
    nodes: u64,
}

pub(in crate::solve) fn count(problem: &Arc<Problem>, options: &Options) -> Result<Count> {
    let mut count = Count { number: BigUint::ZERO, is_exact: false, stats: Stats::default() };
    match add_up(problem, options, &mut count) {
        Err(error) if error.kind() != ErrorKind::Stopped => Err(error),
        _ => Ok(count),
    }
}

fn add_up(problem: &Arc<Problem>, options: &Options, count: &mut Count) -> Result<()> {
    let flat = Flat::of(problem, Wanted::default(), &options.budget)?;
    let mut solver =
        Solver::new(&flat, Purpose::Search, &options.budget).map_err(|_| Error::stopped())?;
    let is_possible = solver.settle(&options.budget).map_err(|_| Error::stopped())?;
    let defined =
        problem.objective().map(|objective| objective.expr.clone()).filter(|expr| !expr.is_total());
    let defined = defined
        .map(|expr| Rule::new(expr.clone().compare(Comparison::Equal, expr), 0, "the objective"));
    let hard = problem.rules().iter().filter(|rule| rule.weight.is_none()).chain(&defined);
    let rules = hard.map(|rule| (rule, rule.expr.scope())).collect();
    let cubes = if is_possible { parts::cubes_of_part(problem, options)? } else { Vec::new() };
    let mut counter = Counter {
        problem,
        options,
        rules,
        solver,
        has_raced: options.part.is_some(),
        methods: Vec::new(),
        nodes: 0,
    };
    let mut is_exact = true;
    for cube in cubes {
        let (number, is_finished) = counter.cube(&cube)?;
        count.number += number;
        is_exact &= is_finished;
    }
    count.is_exact = is_exact;
    count.stats.set(
        "engine",
        if counter.methods.is_empty() { "propagation".into() } else { counter.methods.join(", ") },
    );
    count.stats.set("nodes", counter.nodes + counter.solver.counts.nodes);
    Ok(())
}

/// Counts the solutions of the variables that the solver branches on, and says whether that was all.
fn enumerate(
    solver: &mut Solver,
    facts: &[Fact],
    ticks: Ticks,
    budget: &Budget,
) -> (BigUint, bool) {
    let (mut enumeration, mut found, limit) =
        (Enumeration::counting(facts), 0u128, solver.ticks().saturating_add(ticks));
    if solver.enter(facts, budget).is_err() {
        return (BigUint::ZERO, false);
    }
    while solver.ticks() < limit && !budget.is_spent() {
        let pause = solver.ticks() + 200_000;
        while solver.ticks() <= pause {
            match enumeration.next(solver, pause - solver.ticks()) {
                Found::Solutions(count) => found += u128::from(count),
                Found::Exhausted => return (found.into(), true),
                Found::Paused => break,
            }
        }
    }
    (found.into(), false)
}

impl Counter<'_> {
    fn note(&mut self, method: &'static str) {
        self.methods.extend((!self.methods.contains(&method)).then_some(method));
    }

    fn enter(&mut self, cube: &Cube) -> Result<bool> {
        self.solver
            .enter(&self.solver.facts(cube), &self.options.budget)
            .map_err(|_| Error::stopped())
    }

    fn cube(&mut self, cube: &Cube) -> Result<(BigUint, bool)> {
        if !self.enter(cube)? {
            return Ok((BigUint::ZERO, true));
        }
        let (solver, variables) = (&self.solver, self.problem.variables());
        let is_open = |&var: &VarId| !solver.variable(var).is_fixed(solver.store());
        let mut sets = UnionFind::<usize>::new(variables);
        let mut firsts = Vec::new();
        for (index, (_, scope)) in self.rules.iter().enumerate() {
            let mut open = scope.iter().copied().filter(is_open);
            let Some(first) = open.next() else { continue };
            open.for_each(|var| _ = sets.union(first, var));
            firsts.push((first, index));
        }
        let labels = sets.into_labeling();
        let members =
            Buckets::new(variables, (0..variables).filter(is_open).map(|var| (labels[var], var)));
        let rules = Buckets::new(variables, firsts.iter().map(|&(var, rule)| (labels[var], rule)));
        let (mut factors, mut hard, facts) = (Vec::new(), Vec::new(), solver.facts(cube));
        for label in (0..variables).filter(|&label| !members[label].is_empty()) {
            self.options.budget.check_at(factors.len()).map_err(|_| Error::stopped())?;
            self.solver.branch_on(&members[label], &[]);
            match enumerate(&mut self.solver, &facts, COUNTING_MOMENT, &self.options.budget) {
                (number, true) if number.bits() == 0 => return Ok((number, true)),
                (number, true) => factors.push(number),
                (number, false) => hard.push((label, number)),
            }
            self.note("search");
        }
        let mut is_exact = true;
        for (label, at_least) in hard {
            let (number, is_finished) =
                match self.component(cube, &members[label], &rules[label], at_least.bits() > 0) {
                    Err(error) if error.kind() == ErrorKind::Stopped => (BigUint::ZERO, false),
                    other => other?,
                };
            if is_finished && number.bits() == 0 {
                return Ok((number, true));
            }
            factors.push(number.max(at_least));
            is_exact &= is_finished;
        }
        Ok((product(factors), is_exact))
    }

    fn component(
        &mut self,
        cube: &Cube,
        variables: &[VarId],
        rules: &[usize],
        is_satisfiable: bool,
    ) -> Result<(BigUint, bool)> {
        let budget = &self.options.budget;
        if !self.enter(cube)? {
            return Ok((BigUint::ZERO, true));
        }
        let rules: Vec<&Rule> = rules.iter().map(|&index| self.rules[index].0).collect();
        if let Some(number) =
            elimination::count(self.problem, variables, &rules, &self.solver, budget)?
        {
            self.note("variable elimination");
            return Ok((number, true));
        }
        // The race knows more ways to say no.
        if !is_satisfiable
            && !std::mem::replace(&mut self.has_raced, true)
            && super::race(self.problem, false, self.options, &mut |_| ())?.status()
                == Status::Unsatisfiable
        {
            return Ok((BigUint::ZERO, true));
        }
        let threads = self.options.thread_count();
        self.solver.branch_on(variables, &[]);
        if threads > 1 {
            // A short search first learns which variables are worth cutting on.
            let facts = self.solver.facts(cube);
            if let finished @ (_, true) =
                enumerate(&mut self.solver, &facts, 4 * COUNTING_MOMENT, budget)
            {
                return Ok(finished);
            }
        }
        let wanted = if threads == 1 { 1 } else { CUBES_PER_THREAD * threads };
        let cubes = cubes(&mut self.solver, variables, cube.clone(), wanted, budget)
            .map_err(|_| Error::stopped())?;
        let (next, root) = (AtomicUsize::new(0), &self.solver);
        let work = || {
            let (mut solver, mut total, mut is_exact) = (root.clone(), BigUint::ZERO, true);
            while let Some(cube) = cubes.get(next.fetch_add(1, Relaxed)).filter(|_| is_exact) {
                let (number, is_finished) =
                    enumerate(&mut solver, &root.facts(cube), u64::MAX, budget);
                (total, is_exact) = (total + number, is_finished);
            }
            (total, is_exact, solver.counts.nodes - root.counts.nodes)
        };
        let results = in_parallel(threads, work, |_| work());
        self.nodes += results.iter().map(|result| result.2).sum::<u64>();
        Ok((results.iter().map(|result| &result.0).sum(), results.iter().all(|result| result.1)))
    }
}
