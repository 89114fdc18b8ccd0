//! Counts a finite-domain problem's solutions, component by component.
//!
//! A component is searched for a moment. If that does not finish it, it is counted by elimination if it
//! is tree-like, and otherwise cut into cubes, which the threads share.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use num_bigint::BigUint;
use petgraph::unionfind::UnionFind;

use super::{elimination, rooted};
use crate::base::{Buckets, Budget, ErrorKind, Result, Stats, in_parallel};
use crate::cp::{Cube, Search, State, Strategy, cubes};
use crate::encode::flat::{Flat, Wanted};
use crate::problem::model::{Comparison, Problem, Rule, VarId};
use crate::sat::product;
use crate::solve::{Count, Options, Status, parts};

/// The nanoseconds for which a component is searched before anything else is tried.
const MOMENT: u64 = 1_000_000;
const CUBES_PER_THREAD: usize = 24;

struct Counter<'a> {
    problem: &'a Arc<Problem>,
    options: &'a Options,
    /// The hard rules, and one that says that the objective is defined.
    rules: Vec<(&'a Rule, Vec<VarId>)>,
    search: Search,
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
    let root = |work| rooted(&flat, Strategy::default(), work, &options.budget);
    let mut search = root(50 * MOMENT + 2000 * flat.constraints.len() as u64)?;
    if search.state() == State::Propagating {
        // Bounds that creep, as in `x < y` and `y < x`, mostly end in a contradiction that the race sees sooner.
        count.is_exact =
            super::race(problem, false, options, &mut |_| ())?.status() == Status::Unsatisfiable;
        if count.is_exact {
            return Ok(());
        }
        search = root(u64::MAX)?;
    }
    search.set_restarts(false);
    let defined =
        problem.objective().map(|objective| objective.expr.clone()).filter(|expr| !expr.is_total());
    let defined = defined
        .map(|expr| Rule::new(expr.clone().compare(Comparison::Equal, expr), 0, "the objective"));
    let hard = problem.rules().iter().filter(|rule| rule.weight.is_none()).chain(&defined);
    let rules = hard.map(|rule| (rule, rule.expr.scope())).collect();
    let cubes = if search.state() == State::Consistent {
        parts::cubes_of_part(problem, options)?
    } else {
        Vec::new()
    };
    let mut counter = Counter {
        problem,
        options,
        rules,
        search,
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
    count.stats.set("nodes", counter.nodes + counter.search.counts().nodes);
    Ok(())
}

/// Counts the solutions from where the search stands, and says whether that was all.
fn enumerate(search: &mut Search, work: u64, budget: &Budget) -> (BigUint, bool) {
    let (mut found, limit) = (0u128, search.work().saturating_add(work));
    let mut next_check = search.work() + 200_000;
    while search.step(&mut ()) != State::Exhausted {
        found += u128::from(search.take_solutions());
        if search.work() > next_check {
            if search.work() > limit || budget.is_spent() {
                return (found.into(), false);
            }
            next_check = search.work() + 200_000;
        }
    }
    (found.into(), true)
}

impl Counter<'_> {
    fn note(&mut self, method: &'static str) {
        self.methods.extend((!self.methods.contains(&method)).then_some(method));
    }

    fn settle(&mut self, cube: &Cube) -> Result<bool> {
        self.search.confine(cube);
        while self.search.state() == State::Propagating {
            self.options.budget.check().map_err(|_| crate::Error::stopped())?;
            self.search.step(&mut ());
        }
        Ok(self.search.state() == State::Consistent)
    }

    fn cube(&mut self, cube: &Cube) -> Result<(BigUint, bool)> {
        if !self.settle(cube)? {
            return Ok((BigUint::ZERO, true));
        }
        let (store, variables) = (self.search.store(), self.problem.variables());
        let mut sets = UnionFind::<usize>::new(variables);
        let mut firsts = Vec::new();
        for (index, (_, scope)) in self.rules.iter().enumerate() {
            let mut open = scope.iter().copied().filter(|&var| !store.is_fixed(var));
            let Some(first) = open.next() else { continue };
            open.for_each(|var| _ = sets.union(first, var));
            firsts.push((first, index));
        }
        let labels = sets.into_labeling();
        let members = Buckets::new(
            variables,
            (0..variables).filter(|&var| !store.is_fixed(var)).map(|var| (labels[var], var)),
        );
        let rules = Buckets::new(variables, firsts.iter().map(|&(var, rule)| (labels[var], rule)));
        let (mut factors, mut hard) = (Vec::new(), Vec::new());
        for label in (0..variables).filter(|&label| !members[label].is_empty()) {
            self.options.budget.check_at(factors.len()).map_err(|_| crate::Error::stopped())?;
            self.search.focus(&members[label]);
            let counted = enumerate(&mut self.search, MOMENT, &self.options.budget);
            self.search.unfocus();
            match counted {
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
        self.settle(cube)?;
        let rules: Vec<&Rule> = rules.iter().map(|&index| self.rules[index].0).collect();
        if let Some(number) =
            elimination::count(self.problem, variables, &rules, self.search.store(), budget)?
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
        if threads > 1 {
            // A short search first learns which variables are worth cutting on.
            self.search.branch_on(variables);
            if let finished @ (_, true) = enumerate(&mut self.search, 10 * MOMENT, budget) {
                return Ok(finished);
            }
        }
        let wanted = if threads == 1 { 1 } else { CUBES_PER_THREAD * threads };
        let cubes = cubes(&mut self.search, variables, vec![cube.clone()], wanted, budget)
            .map_err(|_| crate::Error::stopped())?;
        let (next, root) = (AtomicUsize::new(0), &self.search);
        let work = || {
            let (mut search, mut total, mut is_exact) = (root.clone(), BigUint::ZERO, true);
            while let Some(cube) = cubes.get(next.fetch_add(1, Relaxed)).filter(|_| is_exact) {
                search.confine(cube);
                search.branch_on(variables);
                let (number, is_finished) = enumerate(&mut search, u64::MAX, budget);
                (total, is_exact) = (total + number, is_finished);
            }
            (total, is_exact, search.counts().nodes - root.counts().nodes)
        };
        let results = in_parallel(threads, work, |_| work());
        self.nodes += results.iter().map(|result| result.2).sum::<u64>();
        Ok((results.iter().map(|result| &result.0).sum(), results.iter().all(|result| result.1)))
    }
}
