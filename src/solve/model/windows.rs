//! Solves a huge model a window of variables at a time, with the others fixed.
//!
//! The engine takes several times the memory of the rules that it is given, and here it only ever has a few
//! thousand. One pass builds a solution, and later passes improve it. Where that leaves the question open,
//! the race takes the whole model.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::incumbent::Incumbent;
use crate::base::{Buckets, Ticks};
use crate::cp::tuning::LUBY_UNIT;
use crate::cp::{Branching, Policy, Purpose, Solver, Stop, Strategy, VarOrder};
use crate::encode::flat::{Flat, Wanted};
use crate::problem::model::{
    Declaration, Expr, Intervals, Objective, Problem, Restart, Rule, Sense, Set, VarId,
};
use crate::solve::tuning::{self, TURN};

const NAME: &str = "windows";

/// A file that says how to search, or names its subexpressions, is not in an order that suits windows.
pub(super) fn is_huge(problem: &Problem) -> bool {
    let annotations = &problem.annotations;
    problem.rules().len() >= tuning::HUGE_RULES
        && annotations.plan.is_empty()
        && annotations.derived.is_empty()
}

/// A piece is a rule or, after those, a term of the objective.
struct Windows<'a> {
    incumbent: &'a Incumbent<'a>,
    problem: &'a Problem,
    terms: Vec<(i64, &'a Expr)>,
    /// Whether those are all of the objective, but for a constant.
    has_all_terms: bool,
    /// The pieces on each variable, and each piece's last variable.
    uses: Buckets<u32>,
    lasts: Vec<u32>,
    /// What the rules' bounds imply, so that a window leaves room for those to come; `None` if nothing.
    bounds: Option<Vec<(i64, i64)>>,
    values: Vec<i64>,
    /// About how many uses of variables a window has at first.
    size: usize,
    ticks: Ticks,
}

/// What a search of a window found: its best values, and a cost that none can beat.
#[derive(Default)]
struct Found {
    values: Option<Vec<i64>>,
    least: Option<i64>,
}

pub(super) fn run(incumbent: &Incumbent<'_>, size: usize, report: &mut dyn FnMut()) -> Option<()> {
    let mut windows = Windows::new(incumbent, size)?;
    windows.build()?;
    windows.offer(report)?;
    windows.bound();
    let (mut width, mut idle, mut pass) = (tuning::FIRST_WIDTH, 0, 0);
    while idle < tuning::IDLE_PASSES {
        let before = incumbent.cost();
        windows.improve(width, pass, report)?;
        pass += 1;
        idle = if incumbent.cost() < before { 0 } else { idle + 1 };
        width *= if idle == 0 { 1 } else { 2 };
    }
    Some(())
}

impl<'a> Windows<'a> {
    /// `None` if the race had better have it.
    fn new(incumbent: &'a Incumbent<'a>, size: usize) -> Option<Self> {
        let problem: &Problem = incumbent.problem;
        let is_news = |bounds: &Vec<_>| {
            (0..).zip(bounds).any(|(var, &ends)| problem.domain(var).bounds() != Some(ends))
        };
        let bounds = Some(implied_bounds(incumbent)?).filter(is_news);
        let mut terms = match problem.objective().map(|objective| &objective.expr) {
            Some(Expr::Sum(terms, _)) => {
                terms.iter().map(|(factor, term)| (*factor, term)).collect()
            }
            other => Vec::from_iter(other.map(|expr| (1, expr))),
        };
        let count = terms.len();
        terms.retain(|(_, term)| !term.is_total() || term.scope().len() <= size);
        let exprs =
            problem.rules().iter().map(|rule| &rule.expr).chain(terms.iter().map(|term| term.1));
        let (mut lasts, mut scope) =
            (Vec::with_capacity(problem.rules().len() + terms.len()), Vec::new());
        for (piece, expr) in exprs.clone().enumerate() {
            incumbent.budget.check_at(piece).ok()?;
            variables(expr, &mut scope);
            lasts.push(scope.drain(..).max().unwrap_or(0) as u32);
        }
        let uses = (0..).zip(exprs).flat_map(|(piece, expr)| {
            let mut scope = Vec::new();
            variables(expr, &mut scope);
            // A piece without variables goes with the first.
            scope.extend(scope.is_empty().then_some(0));
            scope.into_iter().map(move |var| (var, piece))
        });
        let uses = Buckets::new(problem.variables(), uses);
        let (has_all_terms, values) = (terms.len() == count, vec![0; problem.variables()]);
        Some(Self {
            incumbent,
            problem,
            terms,
            has_all_terms,
            uses,
            lasts,
            bounds,
            values,
            size,
            ticks: 0,
        })
    }

    /// The end of a window from this variable on, of at most this width and about the usual size.
    fn end(&self, start: VarId, width: usize) -> VarId {
        let mut size = 0;
        let has_room = |&var: &VarId| {
            size += 1 + self.uses[var].len();
            size <= self.size
        };
        start + (start..self.values.len()).take(width).take_while(has_room).count().max(1)
    }

    fn pieces(&self, window: impl Iterator<Item = VarId>) -> Vec<u32> {
        let mut pieces: Vec<u32> = window.flat_map(|var| &self.uses[var]).copied().collect();
        pieces.sort_unstable();
        pieces.dedup();
        pieces
    }

    fn expr(&self, piece: u32) -> &'a Expr {
        let rules = self.problem.rules();
        rules
            .get(piece as usize)
            .map_or_else(|| self.terms[piece as usize - rules.len()].1, |rule| &rule.expr)
    }

    fn is_cost(&self, piece: u32) -> bool {
        self.problem.rules().get(piece as usize).is_none_or(|rule| rule.weight.is_some())
    }

    /// Each window keeps the rules that it completes. One that cannot takes back some of those before it.
    fn build(&mut self) -> Option<()> {
        let mut start = 0;
        while start < self.values.len() {
            let end = self.end(start, usize::MAX);
            tuning::WINDOW_GROWTH.into_iter().find_map(|growth| {
                let window = end.saturating_sub(growth * (end - start))..end;
                let mut pieces = self.pieces(window.clone());
                pieces.retain(|&piece| (self.lasts[piece as usize] as usize) < end);
                (pieces.len() <= 2 * growth * self.size).then_some(())?;
                self.solve(window, &pieces, false)
            })?;
            start = end;
        }
        Some(())
    }

    /// One pass over the windows that bear on the cost.
    fn improve(&mut self, width: usize, pass: usize, report: &mut dyn FnMut()) -> Option<()> {
        let (mut start, mut has_news) = (0, false);
        // A shorter first window moves the seams between all the others.
        let first = 1 + self.end(0, width) * (7 - pass * 3 % 8) / 8;
        while start < self.values.len() && !self.incumbent.budget.is_spent() {
            let window = start..self.end(start, if start == 0 { first } else { width });
            let pieces = self.pieces(window.clone());
            start = window.end;
            if pieces.iter().any(|&piece| self.is_cost(piece)) {
                has_news |= self.solve(window, &pieces, true).is_some();
            }
            if has_news && self.ticks > 10 * self.incumbent.checking_time() {
                (has_news, self.ticks) = (false, 0);
                self.offer(report)?;
            }
        }
        self.offer(report)
    }

    /// `None` once the race is over.
    fn offer(&self, report: &mut dyn FnMut()) -> Option<()> {
        self.incumbent.offer(self.values.clone(), NAME);
        report();
        self.incumbent.budget.check().ok()
    }

    /// A cost on few variables is bounded by the rules around those alone.
    fn bound(&mut self) -> Option<()> {
        let mut pieces: Vec<u32> =
            (0..self.lasts.len() as u32).filter(|&piece| self.is_cost(piece)).collect();
        let mut free = Vec::new();
        for step in 0..tuning::BOUNDING_STEPS {
            let wider = if step == 0 { pieces.clone() } else { self.pieces(free.iter().copied()) };
            let mut scope = Vec::new();
            for &piece in &wider {
                variables(self.expr(piece), &mut scope);
                if scope.len() > self.size {
                    break;
                }
            }
            if scope.len() > self.size || scope.is_empty() {
                break;
            }
            scope.sort_unstable();
            scope.dedup();
            (free, pieces) = (scope, [pieces, wider].concat());
            pieces.sort_unstable();
            pieces.dedup();
        }
        (self.has_all_terms && !free.is_empty()).then_some(())?;
        let part = self.part(&free, &pieces)?;
        let own = self.cost(&part, &free)?;
        let least = self.search(&part, None, tuning::BOUNDING_EFFORT)?.least?;
        self.incumbent.raise(self.incumbent.cost() - (own - least), NAME);
        Some(())
    }

    /// Gives a window values that keep these rules; with `must_improve`, only if they cost less than its own.
    fn solve(&mut self, window: Range<VarId>, pieces: &[u32], must_improve: bool) -> Option<()> {
        let free = Vec::from_iter(window.clone());
        let part = self.part(&free, pieces)?;
        let ceiling = if must_improve { Some(self.cost(&part, &free)?) } else { None };
        let effort = if must_improve { tuning::IMPROVING_EFFORT } else { 0 };
        let values = self.search(&part, ceiling, effort * pieces.len() as Ticks)?.values?;
        self.values[window].copy_from_slice(&values);
        Some(())
    }

    fn cost(&self, part: &Problem, free: &[VarId]) -> Option<i64> {
        let score = part.score(&Vec::from_iter(free.iter().map(|&var| self.values[var])))?;
        Some(if part.sense() == Some(Sense::Maximize) { -score } else { score })
    }

    /// These pieces as a problem of their own, in which all other variables have their values.
    fn part(&self, free: &[VarId], pieces: &[u32]) -> Option<Problem> {
        let (problem, mut part) = (self.problem, Problem::default());
        for &var in free {
            let declared = problem.declaration(var);
            let domain = match (&declared.domain, &self.bounds) {
                (Set::Range(..), Some(bounds)) => Set::Range(bounds[var].0, bounds[var].1),
                (own, _) => own.clone(),
            };
            part.declare(Declaration::new("", Vec::new(), domain, declared.kind)).ok()?;
        }
        let places: FxHashMap<VarId, VarId> = free.iter().copied().zip(0..).collect();
        let mut terms = Vec::new();
        for &piece in pieces {
            let mut expr = self.expr(piece).clone();
            expr.substitute(&mut |var| {
                let fixed = || Expr::Const(self.values[var], problem.declaration(var).kind);
                Some(places.get(&var).map_or_else(fixed, |&place| Expr::Var(place)))
            });
            match problem.rules().get(piece as usize) {
                Some(rule) => part
                    .add_rule(Rule {
                        weight: rule.weight,
                        ..Rule::new(expr, rule.line, rule.text.clone())
                    })
                    .ok()?,
                None => terms.push((self.terms[piece as usize - problem.rules().len()].0, expr)),
            }
        }
        if let Some(&Objective { sense, line, .. }) = problem.objective() {
            part.set_objective(Objective::new(sense, Expr::Sum(terms.into(), 0), line)).ok()?;
        }
        Some(part)
    }

    /// Looks for a first solution, or one that costs less than the ceiling; and for this long for better ones.
    fn search(&mut self, part: &Problem, ceiling: Option<i64>, effort: Ticks) -> Option<Found> {
        let budget = &self.incumbent.budget;
        let flat = Flat::of(part, Wanted { cost: self.incumbent.optimises, simple: false }, budget)
            .ok()?;
        let mut solver = Solver::new(&flat, Purpose::Search, budget).ok()?;
        solver.set_strategy(Strategy { var_order: VarOrder::Input, ..Strategy::default() });
        solver.set_branching(Branching::Activity);
        solver.set_restarts(Policy::Scheduled(Restart::Luby(LUBY_UNIT)));
        ceiling.into_iter().for_each(|cost| solver.require_cost_below(cost));
        let (mut found, start, mut best) = (Found::default(), solver.ticks(), ceiling);
        loop {
            let has_some = ceiling.is_some() || found.values.is_some();
            if solver.ticks() - start >= if has_some { effort } else { tuning::BUILDING_EFFORT } {
                found.least = solver.root_cost().into_iter().chain(best).min();
                break;
            }
            budget.check().ok()?;
            match solver.search(if has_some { effort.min(TURN) } else { TURN }) {
                Stop::Solved => {
                    let values = solver.solution();
                    let sign = if part.sense() == Some(Sense::Maximize) { -1 } else { 1 };
                    (best, found.values) =
                        (part.score(&values).map(|score| sign * score), Some(values));
                    let Some(cost) = best.filter(|_| effort > 0) else { break };
                    solver.adopt();
                    solver.require_cost_below(cost);
                }
                Stop::Refuted => {
                    found.least = best;
                    break;
                }
                _ => {}
            }
        }
        self.ticks += solver.ticks() + 2000 * part.rules().len() as Ticks;
        Some(found)
    }
}

/// Adds the variables of an expression, with repeats.
fn variables(expr: &Expr, found: &mut Vec<VarId>) {
    match expr {
        Expr::Var(var) => found.push(*var),
        _ => expr.for_operands(&mut |operand| variables(operand, found)),
    }
}

/// Each variable's bounds after a pass over the rules each way, unless they leave no value. The objective's
/// go to the incumbent.
fn implied_bounds(incumbent: &Incumbent<'_>) -> Option<Vec<(i64, i64)>> {
    let problem = incumbent.problem;
    problem.declarations().iter().all(|declared| declared.domain.len() > 0).then_some(())?;
    let ends = (0..problem.variables()).map(|var| problem.domain(var).bounds().unwrap_or_default());
    let mut intervals = Intervals::new(ends.map(|(low, high)| (low.into(), high.into())).collect());
    let mut hard = Vec::with_capacity(problem.rules().len());
    hard.extend(problem.rules().iter().filter(|rule| rule.weight.is_none()).map(|rule| &rule.expr));
    (problem.variables() > 0 && intervals.settle(&hard)).then_some(())?;
    drop(hard);
    let least = problem.objective().map_or(0, |objective| match intervals.range(&objective.expr) {
        (low, _) if objective.sense == Sense::Minimize => low,
        (_, high) => -high,
    });
    i64::try_from(least).into_iter().for_each(|least| incumbent.raise(least, "its bound"));
    let mut bounds: Vec<_> =
        intervals.bounds.into_iter().map(|(low, high)| (low as i64, high as i64)).collect();
    bounds.shrink_to_fit();
    Some(bounds)
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::base::{Random, Stats};
    use crate::testing::{problem_solutions, random_problem};
    use crate::{Csp, Options, Outcome, Status};

    fn by_windows(problem: &Problem, size: usize) -> Outcome {
        let problem = Arc::new(problem.clone());
        let incumbent = Incumbent::new(&problem, true, &Options::default());
        run(&incumbent, size, &mut || ());
        incumbent.outcome(Stats::default()).unwrap()
    }

    #[test]
    fn solutions_and_bounds_agree_with_brute_force() {
        let (random, mut proved) = (&mut Random::new(33), 0);
        for round in 0..3000 {
            let problem = random_problem(random, round % 4 > 0);
            let sign = if problem.sense() == Some(Sense::Maximize) { -1 } else { 1 };
            let solutions = problem_solutions(&problem);
            let best =
                solutions.iter().filter_map(|values| Some(sign * problem.score(values)?)).min();
            let outcome = by_windows(&problem, 1 + random.below(30));
            assert_ne!(outcome.status(), Status::Unsatisfiable);
            assert!(outcome.bound().is_none_or(|bound| Some(sign * bound) <= best), "{problem:?}");
            proved += usize::from(outcome.status() == Status::Optimum);
        }
        assert!(proved > 300, "{proved}");
    }

    #[test]
    fn long_models_are_solved_in_small_windows() {
        let ring = "var x[1..601] in 1..3\nx[i] != x[i mod 601 + 1] for i in 1..601\n";
        let chain = "var x[1..600] in 0..5000\nx[i] >= x[i + 1] + 2 for i in 1..599\n";
        for (model, goal, status, objective) in [
            (ring, "", Status::Satisfiable, None),
            (ring, "minimize x[300] + x[301]", Status::Optimum, Some(3)),
            (ring, "prefer x[i] = 3 for i in 2..600 if i mod 3 = 0", Status::Optimum, Some(0)),
            (chain, "minimize max(x)", Status::Optimum, Some(1198)),
        ] {
            let csp: Csp = format!("{model}{goal}").parse().unwrap();
            let outcome = by_windows(csp.problem().unwrap(), 100);
            assert_eq!((outcome.status(), outcome.objective()), (status, objective), "{goal}");
        }
    }
}
