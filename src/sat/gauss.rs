//! Gaussian elimination modulo 2.
//!
//! Rows stay sparse for as long as some variable is cheap to eliminate, which on sparse systems
//! leaves a small fraction of them for the cubic work on bit sets.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::FxHashMap;

use super::proof::Parity;
use crate::base::{Budget, Stopped};
use crate::problem::cnf::{Assignment, Lit, Var};
use crate::problem::rank3::{Constraint, Relation};
use crate::sat::tuning;

pub(crate) enum Elimination {
    /// The indices of equations that sum to 0 = 1, if they were asked for.
    Contradiction(Vec<usize>),
    Consistent(Echelon),
    TooLarge,
}

/// Rows that each give one variable from free ones and from those that later rows give.
pub(crate) struct Echelon {
    variables: usize,
    sparse: Vec<(Var, Parity)>,
    columns: Vec<Var>,
    /// For each column, the row whose first bit it is. The bit after the columns is the constant.
    dense: Vec<Option<(usize, Vec<u64>)>>,
}

/// Each addition of a row to another, as (target, source), if the reason for a contradiction is wanted.
struct History(Option<Vec<(u32, u32)>>);

impl History {
    fn note(&mut self, target: usize, source: usize) {
        self.0.iter_mut().for_each(|steps| steps.push((target as u32, source as u32)));
    }

    fn contradiction(&self, row: usize, rows: usize) -> Elimination {
        let mut is_used = vec![false; rows];
        is_used[row] = self.0.is_some();
        for &(target, source) in self.0.iter().flatten().rev() {
            is_used[source as usize] ^= is_used[target as usize];
        }
        Elimination::Contradiction((0..rows).filter(|&row| is_used[row]).collect())
    }
}

/// Each equation's variables must be in order. `most_work` bounds the word operations on dense rows.
pub(crate) fn eliminate(
    variables: usize,
    equations: &[Parity],
    wants_reason: bool,
    most_work: f64,
    budget: &Budget,
) -> Result<Elimination, Stopped> {
    let mut history = History(wants_reason.then(Vec::new));
    let mut rows: Vec<Option<Parity>> = equations.iter().cloned().map(Some).collect();
    let sparse = eliminate_sparse(variables, &mut rows, &mut history, budget)?;
    let is_absurd = |row: &Option<Parity>| {
        row.as_ref().is_some_and(|row| row.is_odd && row.variables.is_empty())
    };
    if let Some(row) = rows.iter().position(is_absurd) {
        return Ok(history.contradiction(row, rows.len()));
    }
    let mut columns: Vec<Var> =
        rows.iter().flatten().flat_map(|row| row.variables.iter().copied()).collect();
    columns.sort_unstable();
    columns.dedup();
    let (height, width) = (rows.iter().flatten().count(), columns.len());
    let rank = height.min(width);
    let bits = rank as u64 * width as u64;
    if bits > tuning::MOST_DENSE_BITS || height as f64 * bits as f64 / 256.0 > most_work {
        return Ok(Elimination::TooLarge);
    }
    let mut dense: Vec<Option<(usize, Vec<u64>)>> = vec![None; width];
    for (index, row) in
        rows.iter().enumerate().filter_map(|(index, row)| Some((index, row.as_ref()?)))
    {
        budget.check()?;
        let mut bits = vec![0u64; width / 64 + 1];
        let places = row.variables.iter().filter_map(|var| columns.binary_search(var).ok());
        places
            .chain(row.is_odd.then_some(width))
            .for_each(|place| bits[place / 64] |= 1 << (place % 64));
        let mut word = 0;
        while let Some(offset) = bits[word..].iter().position(|&bits| bits != 0) {
            word += offset;
            match dense.get_mut(64 * word + bits[word].trailing_zeros() as usize) {
                None => return Ok(history.contradiction(index, rows.len())),
                Some(Some((source, pivot))) => {
                    bits[word..]
                        .iter_mut()
                        .zip(&pivot[word..])
                        .for_each(|(bits, other)| *bits ^= other);
                    history.note(index, *source);
                }
                Some(empty) => {
                    *empty = Some((index, bits));
                    break;
                }
            }
        }
    }
    Ok(Elimination::Consistent(Echelon { variables, sparse, columns, dense }))
}

/// Takes pivots out of `rows`, the cheapest first.
fn eliminate_sparse(
    variables: usize,
    rows: &mut [Option<Parity>],
    history: &mut History,
    budget: &Budget,
) -> Result<Vec<(Var, Parity)>, Stopped> {
    // A variable's list may also hold rows that have lost it.
    let mut users: Vec<Vec<usize>> = vec![Vec::new(); variables];
    for (index, row) in rows.iter().enumerate() {
        row.iter().flat_map(|row| &row.variables).for_each(|var| users[var.index()].push(index));
    }
    let mut degrees: Vec<usize> = users.iter().map(Vec::len).collect();
    let mut heap: BinaryHeap<_> = Var::all(variables).map(|var| Reverse((0, var))).collect();
    let mut pivots = Vec::new();
    for step in 0.. {
        budget.check_at(step)?;
        let Some(Reverse((estimate, var))) = heap.pop() else { break };
        let own = &mut users[var.index()];
        own.sort_unstable();
        own.dedup();
        own.retain(|&row| {
            rows[row].as_ref().is_some_and(|row| row.variables.binary_search(&var).is_ok())
        });
        let length = |row: &usize| rows[*row].as_ref().map_or(0, |row| row.variables.len());
        let Some(source) = own.iter().copied().min_by_key(length) else { continue };
        let cost = match own.len() {
            1 => 0,
            2 => own.iter().map(length).sum::<usize>() / 2,
            degree if (degree - 1) * length(&source) <= tuning::MOST_FILL => {
                (degree - 1) * length(&source)
            }
            _ => continue,
        };
        if cost > estimate + estimate / 4 {
            heap.push(Reverse((cost, var)));
            continue;
        }
        let Some(pivot) = rows[source].take() else { continue };
        for target in std::mem::take(own) {
            let Some(row) = &mut rows[target] else { continue };
            history.note(target, source);
            add(row, &pivot, |var, is_gained| {
                degrees[var.index()] = degrees[var.index()] + 2 * usize::from(is_gained) - 1;
                users[var.index()].extend(is_gained.then_some(target));
            });
        }
        for &other in &pivot.variables {
            degrees[other.index()] -= 1;
            heap.extend((degrees[other.index()] == 1).then_some(Reverse((0, other))));
        }
        pivots.push((var, pivot));
    }
    Ok(pivots)
}

/// Adds `other` to `row`, and says of each of its variables whether the row gained it or lost it.
fn add(row: &mut Parity, other: &Parity, mut note: impl FnMut(Var, bool)) {
    let mut sum = Vec::with_capacity(row.variables.len() + other.variables.len());
    let mut own = row.variables.iter().copied().peekable();
    for &var in &other.variables {
        sum.extend(std::iter::from_fn(|| own.next_if(|&next| next < var)));
        let is_gained = own.next_if_eq(&var).is_none();
        sum.extend(is_gained.then_some(var));
        note(var, is_gained);
    }
    sum.extend(own);
    *row = Parity { variables: sum, is_odd: row.is_odd ^ other.is_odd };
}

impl Echelon {
    /// The variables that no row gives. Each choice of them has one solution.
    pub(crate) fn free(&self) -> Vec<Var> {
        let mut is_free = vec![true; self.variables];
        self.sparse.iter().for_each(|(var, _)| is_free[var.index()] = false);
        self.columns
            .iter()
            .zip(&self.dense)
            .for_each(|(var, row)| is_free[var.index()] = row.is_none());
        Var::all(self.variables).filter(|var| is_free[var.index()]).collect()
    }

    /// Computes 128 solutions at once from the free variables' values; the others must start as 0.
    fn substitute(&self, values: &mut [u128]) {
        for (var, (_, bits)) in self
            .columns
            .iter()
            .zip(&self.dense)
            .rev()
            .filter_map(|(var, row)| Some((var, row.as_ref()?)))
        {
            let mut sum = 0;
            for (word, mut bits) in bits.iter().copied().enumerate() {
                while bits != 0 {
                    let column = self.columns.get(64 * word + bits.trailing_zeros() as usize);
                    sum ^= column.map_or(u128::MAX, |other| values[other.index()]);
                    bits &= bits - 1;
                }
            }
            values[var.index()] = sum;
        }
        for (var, row) in self.sparse.iter().rev() {
            let constant = if row.is_odd { u128::MAX } else { 0 };
            values[var.index()] =
                row.variables.iter().fold(constant, |sum, other| sum ^ values[other.index()]);
        }
    }

    /// The solution in which these free variables are true, and the others false.
    pub(crate) fn solution(&self, chosen: impl Iterator<Item = Var>) -> Assignment {
        let mut values = vec![0; self.variables];
        chosen.for_each(|var| values[var.index()] = 1);
        self.substitute(&mut values);
        Assignment::from_values(values.iter().map(|value| value & 1 == 1))
    }

    /// The values and equalities that every solution has, unless finding them would take long.
    pub(crate) fn facts(&self) -> Vec<Constraint> {
        let size = self.variables
            + self.columns.len().pow(2) / 4
            + self.sparse.iter().map(|(_, row)| row.variables.len()).sum::<usize>();
        let free = self.free();
        if free.len() / 128 * size > 2_000_000 {
            return Vec::new();
        }
        // Literals that are false in one solution are equal if each free variable changes them alike.
        // Class 0 is that of those that none changes.
        let base = self.solution(std::iter::empty());
        let mut classes = vec![0; self.variables];
        for block in free.chunks(128) {
            let mut values = vec![0; self.variables];
            block.iter().enumerate().for_each(|(bit, var)| values[var.index()] = 1 << bit);
            self.substitute(&mut values);
            let mut refined = FxHashMap::from_iter([((0, 0), 0)]);
            for ((class, value), lit) in classes.iter_mut().zip(values).zip(base.literals()) {
                let next = refined.len();
                *class = *refined
                    .entry((*class, if lit.is_positive() { !value } else { value }))
                    .or_insert(next);
            }
        }
        let mut leaders: FxHashMap<usize, Lit> = FxHashMap::default();
        let fact = |(lit, class): (Lit, usize)| match (class, *leaders.entry(class).or_insert(lit))
        {
            (0, _) => Some(Constraint::clause(&[lit])),
            (_, leader) => (leader != lit).then(|| {
                Constraint::on_literals(Relation::from_fn(|_, b, c| b == c), &[leader, lit])
            }),
        };
        base.literals().zip(classes).filter_map(fact).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::Random;

    fn holds(equation: &Parity, solution: &Assignment) -> bool {
        equation.variables.iter().fold(false, |sum, var| sum ^ solution.is_true(var.lit(true)))
            == equation.is_odd
    }

    /// Wide rows reach the dense phase, which small formulas never do.
    #[test]
    fn a_system_has_solutions_or_rows_that_sum_to_one() {
        let random = &mut Random::new(13);
        let mut seen = [0; 2];
        for round in 0..60 {
            let (variables, width) = (100 + random.below(200), [3, 5, 40][round % 3]);
            let equation = |_| {
                let mut scope: Vec<Var> =
                    (0..width).map(|_| Var::from_index(random.below(variables))).collect();
                scope.sort_unstable();
                scope.dedup();
                Parity { variables: scope, is_odd: random.coin() }
            };
            let equations: Vec<Parity> = (0..variables - 20 + round / 2).map(equation).collect();
            match eliminate(variables, &equations, true, f64::MAX, &Budget::unlimited()).unwrap() {
                Elimination::Contradiction(rows) => {
                    let mut sum = Parity { variables: Vec::new(), is_odd: false };
                    rows.iter().for_each(|&row| add(&mut sum, &equations[row], |_, _| {}));
                    assert_eq!(sum, Parity { variables: Vec::new(), is_odd: true });
                    seen[0] += 1;
                }
                Elimination::Consistent(echelon) => {
                    let solution =
                        echelon.solution(echelon.free().into_iter().filter(|_| random.coin()));
                    assert!(equations.iter().all(|equation| holds(equation, &solution)));
                    assert!(
                        echelon.facts().iter().all(|fact| fact.verdict(&solution) == Some(true))
                    );
                    seen[1] += 1;
                }
                Elimination::TooLarge => panic!("there is no limit"),
            }
        }
        assert!(seen.iter().all(|&count| count > 10), "{seen:?}");
    }
}
