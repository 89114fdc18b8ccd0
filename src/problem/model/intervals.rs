//! Bounds for integers that were declared without any.
//!
//! A search needs finite domains, so a side that nothing bounds is clamped. Its "no" then holds only if
//! the rules, reasoning with infinite bounds, rule out whatever the clamp cut off.

use super::{Comparison, Expr, OpenSides, Problem, Sense};

/// Far above any 64-bit value, and safe to add and compare.
pub(crate) const INFINITE: i128 = 1 << 100;
/// A finite bound can creep for ever, so only this many rounds go without making another finite.
const IDLE_ROUNDS: usize = 4;
const MOST_ROUNDS: usize = 100;
/// The most cases times variables in a disjunction that is looked into.
const MOST_CASE_WORK: usize = 10_000;

pub(crate) type Interval = (i128, i128);

pub(crate) struct Intervals {
    pub(crate) bounds: Vec<Interval>,
    /// Whether the rules have been seen to contradict each other.
    is_refuted: bool,
}

/// Treats what is out of all proportion as infinite, which only ever widens an interval.
fn rounded((low, high): Interval) -> Interval {
    const LARGE: i128 = 1 << 90;
    (
        if low < -LARGE { -INFINITE } else { low.min(LARGE) },
        if high > LARGE { INFINITE } else { high.max(-LARGE) },
    )
}

fn product((a, b): Interval, (c, d): Interval) -> Interval {
    let corners = [(a, c), (a, d), (b, c), (b, d)].map(|(x, y)| x.saturating_mul(y));
    rounded(
        corners.iter().fold((i128::MAX, i128::MIN), |(low, high), &it| (low.min(it), high.max(it))),
    )
}

fn scaled(factor: i64, interval: Interval) -> Interval {
    product((factor.into(), factor.into()), interval)
}

fn size((low, high): Interval) -> i128 {
    high.max(-low)
}

/// A sum of intervals from which one can be taken out again, infinite or not.
#[derive(Default)]
struct Total {
    finite: [i128; 2],
    infinite: [i128; 2],
}

impl Total {
    fn plus(&self, sign: i128, (low, high): Interval) -> Self {
        let (ends, is_open) = ([low, high], [low == -INFINITE, high == INFINITE]);
        Self {
            finite: [0, 1]
                .map(|end| self.finite[end] + if is_open[end] { 0 } else { sign * ends[end] }),
            infinite: [0, 1].map(|end| self.infinite[end] + sign * i128::from(is_open[end])),
        }
    }

    fn interval(&self) -> Interval {
        let end = |end: usize, open| if self.infinite[end] > 0 { open } else { self.finite[end] };
        rounded((end(0, -INFINITE), end(1, INFINITE)))
    }
}

fn difference(one: Interval, other: Interval) -> Interval {
    Total::default().plus(1, one).plus(1, scaled(-1, other)).interval()
}

impl Intervals {
    pub(crate) fn new(bounds: Vec<Interval>) -> Self {
        Self { bounds, is_refuted: false }
    }

    /// It holds every value that the expression has where it is defined.
    pub(crate) fn range(&self, expr: &Expr) -> Interval {
        let fold = |list: &[Expr], [lower, upper]: [fn(i128, i128) -> i128; 2]| {
            let ranges = list.iter().map(|item| self.range(item));
            ranges.reduce(|(a, b), (c, d)| (lower(a, c), upper(b, d))).unwrap_or_default()
        };
        match expr {
            Expr::Const(value, _) => ((*value).into(), (*value).into()),
            Expr::Var(var) => self.bounds[*var],
            Expr::Sum(terms, constant) => self.total(terms, *constant).interval(),
            Expr::Times(pair) => product(self.range(&pair[0]), self.range(&pair[1])),
            Expr::Div(pair) => (-size(self.range(&pair[0])), size(self.range(&pair[0]))),
            Expr::Mod(pair) => {
                let ((low, high), most) = (self.range(&pair[0]), size(self.range(&pair[1])));
                (low.max(-most).min(0), high.min(most).max(0))
            }
            Expr::Abs(inner) => (0, size(self.range(inner))),
            Expr::Min(list) => fold(list, [i128::min; 2]),
            Expr::Max(list) => fold(list, [i128::max; 2]),
            Expr::Element(element) => fold(&element.items, [i128::min, i128::max]),
            Expr::If(parts) => fold(&parts[1..], [i128::min, i128::max]),
            _ => (0, 1),
        }
    }

    fn total(&self, terms: &[(i64, Expr)], constant: i64) -> Total {
        let start = Total::default().plus(1, (constant.into(), constant.into()));
        terms
            .iter()
            .fold(start, |total, (factor, term)| total.plus(1, scaled(*factor, self.range(term))))
    }

    fn narrow(&mut self, expr: &Expr, (low, high): Interval) {
        let (least, most) = self.range(expr);
        self.is_refuted |= low.max(least) > high.min(most);
        if self.is_refuted {
            return;
        }
        match expr {
            Expr::Var(var) => self.bounds[*var] = (low.max(least), high.min(most)),
            Expr::Sum(terms, constant) => {
                let total = self.total(terms, *constant);
                let ranges: Vec<_> =
                    terms.iter().map(|(factor, term)| scaled(*factor, self.range(term))).collect();
                for ((factor, term), own) in
                    terms.iter().zip(ranges).filter(|((factor, _), _)| *factor != 0)
                {
                    let room = difference((low, high), total.plus(-1, own).interval());
                    let ((from, to), by) =
                        (scaled(factor.signum(), room), i128::from(*factor).abs());
                    let divided =
                        |end: i128| if end == INFINITE { end } else { end.div_euclid(by) };
                    self.narrow(term, (-divided(-from), divided(to)));
                }
            }
            Expr::Times(pair) => {
                for (factor, other) in [(&pair[0], &pair[1]), (&pair[1], &pair[0])] {
                    // No factor is larger than the product, unless the other one can be 0.
                    let (from, to) = self.range(other);
                    if low > 0 || high < 0 || from > 0 || to < 0 || factor == other {
                        self.narrow(factor, (-size((low, high)), size((low, high))));
                    }
                }
            }
            Expr::Abs(inner) => self.narrow(inner, (-high, high)),
            Expr::Min(list) => list.iter().for_each(|item| self.narrow(item, (low, INFINITE))),
            Expr::Max(list) => list.iter().for_each(|item| self.narrow(item, (-INFINITE, high))),
            Expr::Element(element) => element.indices.iter().for_each(|member| self.within(member)),
            _ => {}
        }
    }

    fn within(&mut self, (item, set): &(Expr, super::Set)) {
        self.narrow(item, set.bounds().map_or((1, 0), |(low, high)| (low.into(), high.into())));
    }

    fn require(&mut self, rule: &Expr) {
        match rule {
            Expr::And(list) => list.iter().for_each(|item| self.require(item)),
            Expr::Or(list) => self.require_any(list, &rule.scope()),
            Expr::In(member) => self.within(member),
            Expr::Compare(comparison, pair) => {
                // What the left side may be, less the right.
                let gap = match comparison {
                    Comparison::Equal => (0, 0),
                    Comparison::NotEqual => return,
                    Comparison::Less => (-INFINITE, -1),
                    Comparison::LessOrEqual => (-INFINITE, 0),
                    Comparison::Greater => (1, INFINITE),
                    Comparison::GreaterOrEqual => (0, INFINITE),
                };
                self.narrow(&pair[0], difference(self.range(&pair[1]), scaled(-1, gap)));
                self.narrow(&pair[1], difference(self.range(&pair[0]), gap));
            }
            _ => {}
        }
    }

    /// Keeps the bounds that hold whichever of the cases does.
    fn require_any(&mut self, cases: &[Expr], scope: &[usize]) {
        let before: Vec<Interval> = scope.iter().map(|&var| self.bounds[var]).collect();
        let is_too_long = cases.len() * scope.len() > MOST_CASE_WORK;
        if self.is_refuted || is_too_long || before.iter().all(|&ends| size(ends) < INFINITE) {
            return;
        }
        let (mut hull, mut is_possible) = (vec![(INFINITE, -INFINITE); scope.len()], false);
        for case in cases {
            self.require(case);
            let holds = !std::mem::take(&mut self.is_refuted);
            is_possible |= holds;
            for ((&var, &old), ends) in scope.iter().zip(&before).zip(&mut hull) {
                let (low, high) = std::mem::replace(&mut self.bounds[var], old);
                *ends = if holds { (ends.0.min(low), ends.1.max(high)) } else { *ends };
            }
        }
        self.is_refuted = !is_possible;
        if is_possible {
            scope.iter().zip(hull).for_each(|(&var, ends)| self.bounds[var] = ends);
        }
    }

    /// Narrows the bounds by rules that all hold. It returns false if it sees that they cannot.
    pub(crate) fn settle(&mut self, rules: &[&Expr]) -> bool {
        let open = |bounds: &[Interval]| {
            bounds
                .iter()
                .map(|&(low, high)| usize::from(low == -INFINITE) + usize::from(high == INFINITE))
                .sum::<usize>()
        };
        let mut idle = 0;
        for _ in 0..MOST_ROUNDS {
            let before = open(&self.bounds);
            rules.iter().chain(rules.iter().rev()).for_each(|rule| self.require(rule));
            idle += usize::from(open(&self.bounds) == before);
            if self.is_refuted || idle == IDLE_ROUNDS || open(&self.bounds) == 0 {
                break;
            }
        }
        !self.is_refuted
    }
}

impl Problem {
    /// Whether the domains are known to hold every solution, or every one that beats this score.
    pub(crate) fn covers(&self, to_beat: Option<i64>) -> bool {
        let clamped = &self.annotations.clamped;
        if clamped.is_empty() {
            return true;
        }
        let is_better = self.objective().zip(to_beat).map(|(objective, score)| {
            let comparison = if objective.sense == Sense::Minimize {
                Comparison::Less
            } else {
                Comparison::Greater
            };
            objective.expr.clone().compare(comparison, Expr::integer(score))
        });
        let hard = self.rules().iter().filter(|rule| rule.weight.is_none()).map(|rule| &rule.expr);
        self.confines(&hard.chain(&is_better).collect::<Vec<_>>(), clamped, |_| true)
    }

    /// Whether these rules keep the `wanted` variables in their domains, though those sides be `open`.
    pub(crate) fn confines(
        &self,
        rules: &[&Expr],
        open: &OpenSides,
        wanted: impl Fn(usize) -> bool,
    ) -> bool {
        let ends =
            |var| self.domain(var).bounds().map_or((1, 0), |(low, high)| (low.into(), high.into()));
        let mut intervals = Intervals::new((0..self.variables()).map(ends).collect());
        for &(var, [below, above]) in open {
            let (low, high) = intervals.bounds[var];
            intervals.bounds[var] =
                (if below { -INFINITE } else { low }, if above { INFINITE } else { high });
        }
        let is_within = |intervals: &Intervals, var: usize| {
            ends(var).0 <= intervals.bounds[var].0 && intervals.bounds[var].1 <= ends(var).1
        };
        !intervals.settle(rules)
            || open.iter().all(|&(var, _)| !wanted(var) || is_within(&intervals, var))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::Random;
    use crate::testing::{problem_solutions, random_problem};

    #[test]
    fn no_solution_is_ever_cut_off() {
        let (random, mut bounded) = (&mut Random::new(81), 0);
        for _ in 0..6000 {
            let problem = random_problem(random, false);
            let start = |var| match (random.below(3), problem.domain(var).bounds()) {
                (0, _) | (_, None) => (-INFINITE, INFINITE),
                (_, Some((low, high))) => (low.into(), high.into()),
            };
            let before: Vec<Interval> = (0..problem.variables()).map(start).collect();
            let mut intervals = Intervals::new(before.clone());
            let is_open = intervals
                .settle(&problem.rules().iter().map(|rule| &rule.expr).collect::<Vec<_>>());
            bounded += usize::from(before != intervals.bounds);
            for values in problem_solutions(&problem) {
                let holds = |(&value, &(low, high)): (&i64, &Interval)| {
                    (low..=high).contains(&value.into())
                };
                assert!(is_open && values.iter().zip(&intervals.bounds).all(holds), "{problem:?}");
            }
        }
        assert!(bounded > 500, "{bounded}");
    }
}
