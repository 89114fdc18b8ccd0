//! The verifier of finite-domain solutions. It follows the definitions word for word, and no engine or
//! encoder may use it.

use super::{Comparison, Expr, Global, Problem, Rule, Sense};

impl Expr {
    /// The value when each variable has its entry in `values`, or `None` if it is undefined or overflows.
    pub(crate) fn evaluate(&self, values: &[i64]) -> Option<i64> {
        let both = |pair: &[Self; 2]| Some((pair[0].evaluate(values)?, pair[1].evaluate(values)?));
        match self {
            Self::Const(value, _) => Some(*value),
            Self::Var(var) => Some(values[*var]),
            Self::Sum(terms, constant) => {
                terms.iter().try_fold(*constant, |sum, (factor, term)| {
                    sum.checked_add(factor.checked_mul(term.evaluate(values)?)?)
                })
            }
            Self::Times(pair) => both(pair).and_then(|(a, b)| a.checked_mul(b)),
            Self::Div(pair) => both(pair).and_then(|(a, b)| a.checked_div(b)),
            Self::Mod(pair) => both(pair).and_then(|(a, b)| a.checked_rem(b)),
            Self::Abs(inner) => inner.evaluate(values)?.checked_abs(),
            Self::Min(list) => each(list, values)?.into_iter().min(),
            Self::Max(list) => each(list, values)?.into_iter().max(),
            Self::Element(element) => {
                let step = |place: u64, (index, set): &(Self, super::Set)| {
                    Some(place * set.len() + set.position(index.evaluate(values)?)?)
                };
                element.items[element.indices.iter().try_fold(0, step)? as usize].evaluate(values)
            }
            Self::If(parts) => parts[if parts[0].holds(values) { 1 } else { 2 }].evaluate(values),
            Self::Compare(comparison, pair) => {
                Some(both(pair).is_some_and(|(a, b)| comparison.holds(a, b)).into())
            }
            Self::In(member) => {
                Some(member.0.evaluate(values).is_some_and(|value| member.1.contains(value)).into())
            }
            Self::Not(inner) => Some((!inner.holds(values)).into()),
            Self::And(list) => Some(list.iter().all(|item| item.holds(values)).into()),
            Self::Or(list) => Some(list.iter().any(|item| item.holds(values)).into()),
            Self::Global(global) => Some((global.holds(values) == Some(true)).into()),
        }
    }

    pub(crate) fn holds(&self, values: &[i64]) -> bool {
        self.evaluate(values) == Some(1)
    }
}

fn each(list: &[Expr], values: &[i64]) -> Option<Vec<i64>> {
    list.iter().map(|item| item.evaluate(values)).collect()
}

impl Comparison {
    pub(crate) fn holds(self, left: i64, right: i64) -> bool {
        match self {
            Self::Equal => left == right,
            Self::NotEqual => left != right,
            Self::Less => left < right,
            Self::LessOrEqual => left <= right,
            Self::Greater => left > right,
            Self::GreaterOrEqual => left >= right,
        }
    }
}

impl Global {
    fn holds(&self, values: &[i64]) -> Option<bool> {
        let [first, second, third, fourth] = self.arguments().map(|list| each(list, values));
        let (mut first, second, third, fourth) = (first?, second?, third?, fourth?);
        Some(match self {
            Self::AllDifferent(_) => {
                first.sort_unstable();
                first.windows(2).all(|pair| pair[0] != pair[1])
            }
            Self::Increasing(_) => first.is_sorted(),
            Self::Table { rows, .. } => rows.chunks(first.len()).any(|row| row == first),
            Self::Circuit { nodes, may_skip, .. } => {
                let place = |&value: &i64| nodes.position(value).map(|place| place as usize);
                let next: Vec<usize> = first.iter().map(place).collect::<Option<_>>()?;
                let visited: Vec<usize> =
                    (0..next.len()).filter(|&node| next[node] != node).collect();
                let walk =
                    std::iter::successors(visited.first().map(|&start| next[start]), |&node| {
                        Some(next[node])
                    });
                let back = walk.take(visited.len()).position(|node| node == visited[0]);
                (*may_skip || visited.len() == next.len()) && back == visited.len().checked_sub(1)
            }
            Self::Inverse([(_, from), (_, to)]) => {
                let comes_back = |(index, &image): (i64, &i64)| {
                    to.position(image).is_some_and(|place| second[place as usize] == index)
                };
                first.len() == second.len() && from.iter().zip(&first).all(comes_back)
            }
            Self::NoOverlap { .. } => fits(&first, &second, &vec![1; first.len()], 1),
            Self::Cumulative { .. } => first.is_empty() || fits(&first, &second, &third, fourth[0]),
            Self::LexLess(_) => first < second,
            Self::Regular { automaton, .. } => automaton.accepts(
                first
                    .iter()
                    .fold(automaton.start(), |state, &symbol| automaton.next(state, symbol)),
            ),
            Self::Cardinality { values, .. } => {
                first.sort_unstable();
                let count = |value: &i64| {
                    first.partition_point(|item| item <= value)
                        - first.partition_point(|item| item < value)
                };
                values.iter().map(|value| count(value) as i64).eq(second)
            }
        })
    }
}

/// Whether the tasks never need more than the capacity.
fn fits(starts: &[i64], durations: &[i64], demands: &[i64], capacity: i64) -> bool {
    let tasks = starts.iter().zip(durations).zip(demands);
    let changes = tasks.flat_map(|((&start, &duration), &demand)| {
        [
            (i128::from(start), i128::from(demand)),
            (i128::from(start) + i128::from(duration), -i128::from(demand)),
        ]
    });
    let mut changes: Vec<(i128, i128)> = changes.collect();
    changes.sort_unstable();
    let mut load = 0;
    let is_within = |(_, change): (i128, i128)| {
        load += change;
        load <= capacity.into()
    };
    durations.iter().chain(demands).all(|&amount| amount >= 0) && changes.into_iter().all(is_within)
}

impl Problem {
    /// Whether each variable has a value from its domain, each hard rule holds, and any objective is defined.
    pub(crate) fn is_solved_by(&self, values: &[i64]) -> bool {
        let is_in_domain = |declared: &super::Declaration| {
            values[declared.variables()].iter().all(|&value| declared.domain.contains(value))
        };
        values.len() == self.variables()
            && self.declarations().iter().all(is_in_domain)
            && self.rules().iter().all(|rule| rule.weight.is_some() || rule.expr.holds(values))
            && self.objective().is_none_or(|objective| objective.expr.evaluate(values).is_some())
    }

    pub(crate) fn broken_wishes<'a>(&'a self, values: &'a [i64]) -> impl Iterator<Item = &'a Rule> {
        self.rules().iter().filter(|rule| rule.weight.is_some() && !rule.expr.holds(values))
    }

    /// The objective, worsened by the weight of the broken wishes; `None` if there is nothing to optimise.
    pub(crate) fn score(&self, values: &[i64]) -> Option<i64> {
        let sense = self.sense()?;
        let broken: i64 = self.broken_wishes(values).filter_map(|rule| rule.weight).sum();
        let value =
            self.objective().map_or(Some(0), |objective| objective.expr.evaluate(values))?;
        Some(if sense == Sense::Minimize { value + broken } else { value - broken })
    }
}
