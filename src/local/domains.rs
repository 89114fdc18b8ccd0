//! The values that each variable may take, and the groups of variables that must be permutations.

use rustc_hash::FxHashMap;

use crate::base::Random;
use crate::problem::model::{Comparison, Expr, Global, Problem, Ranges, VarId};

#[derive(Debug)]
pub(super) struct Domain {
    pub(super) ranges: Ranges,
    /// How many values come before each run.
    before: Vec<u64>,
    pub(super) len: u64,
}

impl Domain {
    fn new(ranges: Ranges) -> Self {
        let (mut before, mut len) = (Vec::new(), 0);
        for &(low, high) in ranges.runs() {
            before.push(len);
            len += high.abs_diff(low) + 1;
        }
        Self { ranges, before, len }
    }

    /// The domain must not be empty.
    pub(super) fn sample(&self, random: &mut Random) -> i64 {
        let place = ((u128::from(random.bits()) * u128::from(self.len)) >> 64) as u64;
        let run = self.before.partition_point(|&count| count <= place) - 1;
        self.ranges.runs()[run].0 + (place - self.before[run]) as i64
    }

    /// A random value other than this one, if there is any.
    pub(super) fn sample_other(&self, value: i64, random: &mut Random) -> i64 {
        loop {
            let other = self.sample(random);
            if other != value || self.len == 1 {
                return other;
            }
        }
    }
}

/// The closest member, or the value itself if there is none.
pub(super) fn nearest(ranges: &Ranges, value: i64) -> i64 {
    let runs = ranges.runs();
    let run = runs.partition_point(|&(_, high)| high < value);
    let above = runs.get(run).map(|&(low, _)| low.max(value));
    let below = run.checked_sub(1).map(|run| runs[run].1);
    above.into_iter().chain(below).min_by_key(|member| member.abs_diff(value)).unwrap_or(value)
}

#[derive(Debug)]
pub(super) struct Domains {
    distinct: Vec<Domain>,
    /// Each variable's place in `distinct`.
    places: Vec<u32>,
    /// Variables that must all differ, and share just enough values. No two groups overlap.
    pub(super) permutations: Vec<Vec<VarId>>,
    pub(super) permutation_of: Vec<Option<u32>>,
}

impl Domains {
    pub(super) fn as_declared(problem: &Problem) -> Self {
        let (mut distinct, mut places) = (Vec::new(), Vec::new());
        for declaration in problem.declarations() {
            places.resize(declaration.variables().end, distinct.len() as u32);
            distinct.push(Domain::new(declaration.domain.ranges()));
        }
        let permutation_of = vec![None; places.len()];
        Self { distinct, places, permutations: Vec::new(), permutation_of }
    }

    /// Takes in what the hard rules say about single variables and about permutations.
    pub(super) fn narrowed(problem: &Problem) -> Self {
        let mut domains = Self::as_declared(problem);
        let hard = problem.rules().iter().filter(|rule| rule.weight.is_none());
        let mut banned: FxHashMap<VarId, Vec<(i64, i64)>> = FxHashMap::default();
        let mut pending: Vec<&Expr> = hard.clone().map(|rule| &rule.expr).collect();
        while let Some(expr) = pending.pop() {
            if let Expr::And(list) = expr {
                pending.extend(list);
            } else if let Some((var, values)) = allowed(expr) {
                banned.entry(var).or_default().extend(values.complement().runs());
            }
        }
        for (var, runs) in banned {
            let left = Ranges::from_iter(runs).complement().intersection(&domains.of(var).ranges);
            domains.places[var] = domains.distinct.len() as u32;
            domains.distinct.push(Domain::new(left));
        }
        for rule in hard {
            if let Expr::Global(global) = &rule.expr
                && let Global::AllDifferent(items) = &**global
            {
                domains.add_if_permutation(items, rule.expr.scope());
            }
        }
        domains
    }

    fn add_if_permutation(&mut self, items: &[Expr], scope: Vec<VarId>) {
        let fits = |&var: &VarId| {
            self.permutation_of[var].is_none()
                && self.of(var).len == scope.len() as u64
                && self.of(var).ranges == self.of(scope[0]).ranges
        };
        let is_plain = items.iter().all(|item| matches!(item, Expr::Var(_)));
        if is_plain && scope.len() == items.len() && scope.len() > 1 && scope.iter().all(fits) {
            let group = Some(self.permutations.len() as u32);
            scope.iter().for_each(|&var| self.permutation_of[var] = group);
            self.permutations.push(scope);
        }
    }

    pub(super) fn of(&self, var: VarId) -> &Domain {
        &self.distinct[self.places[var] as usize]
    }
}

/// The values that satisfy a condition which compares one variable with constants.
fn allowed(expr: &Expr) -> Option<(VarId, Ranges)> {
    match expr {
        Expr::Var(var) => Some((*var, Ranges::between(1, 1))),
        Expr::Not(inner) => allowed(inner).map(|(var, values)| (var, values.complement())),
        Expr::In(member) => match member.0 {
            Expr::Var(var) => Some((var, member.1.ranges())),
            _ => None,
        },
        Expr::Compare(comparison, pair) => {
            let (var, value, under, over) = match **pair {
                [Expr::Var(var), Expr::Const(value, _)] => (var, value, i64::MIN, i64::MAX),
                [Expr::Const(value, _), Expr::Var(var)] => (var, value, i64::MAX, i64::MIN),
                _ => return None,
            };
            let reaching = |end: i64| Ranges::between(value.min(end), value.max(end));
            let values = match comparison {
                Comparison::Equal => reaching(value),
                Comparison::NotEqual => reaching(value).complement(),
                Comparison::LessOrEqual => reaching(under),
                Comparison::Greater => reaching(under).complement(),
                Comparison::GreaterOrEqual => reaching(over),
                Comparison::Less => reaching(over).complement(),
            };
            Some((var, values))
        }
        _ => None,
    }
}
