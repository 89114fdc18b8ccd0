//! A sum over the variables of blocks, and what each of its values costs.

use crate::encode::flat::{Atom, Constraint, Linear, gcd};
use crate::plans::probe::Probe;
use crate::plans::tuning;
use crate::problem::model::VarId;

/// A variable or, given a value, whether the variable has that; and a coefficient.
pub(super) type Term = (VarId, Option<i64>, i64);

#[derive(Clone)]
pub(super) struct Sum {
    /// The first coefficient is positive, and they have no common factor.
    pub(super) terms: Vec<Term>,
    /// The cost of each value from the least on. One that is impossible costs infinity.
    pub(super) costs: Vec<f64>,
}

impl Sum {
    /// Those of a constraint that the probe no longer propagates. Its other variables take up the slack.
    pub(super) fn all(
        place: u32,
        is_inside: &dyn Fn(VarId) -> bool,
        probe: &mut Probe<'_>,
    ) -> Vec<Self> {
        probe.undo(0);
        match &probe.flat.constraints[place as usize] {
            Constraint::Linear(linear, condition) => {
                let (inside, terms): (Vec<_>, _) =
                    linear.terms.iter().partition(|term| is_inside(term.1));
                let inside = inside.into_iter().map(|(factor, var)| (var, None, factor)).collect();
                let rest = Linear { terms, ..*linear };
                Self::of(inside, probe, |probe, total| {
                    probe.suppose(&Linear { bound: rest.bound - total, ..rest.clone() }, *condition)
                })
                .into_iter()
                .collect()
            }
            Constraint::Cardinality { items, counts } => {
                let count = |&(value, count): &(i64, VarId)| {
                    probe.undo(0);
                    let known =
                        items.iter().filter(|&&var| probe.value(var) == Some(value)).count() as i64;
                    let terms = items
                        .iter()
                        .filter(|&&var| is_inside(var))
                        .map(|&var| (var, Some(value), 1));
                    Self::of(terms.collect(), probe, |probe, total| {
                        probe.assume(&[(count, known + total)])
                    })
                };
                counts.iter().filter_map(count).collect()
            }
            Constraint::Clause(atoms)
                if atoms.iter().all(|atom| is_inside(atom.var) && probe.truth(*atom).is_none()) =>
            {
                // It counts the values that would make an atom false.
                let against = |&atom: &Atom| {
                    let values = probe.flat.domains[atom.var].iter().take(tuning::MOST_MODES);
                    values
                        .filter(move |&value| !atom.holds(value))
                        .map(move |value| (atom.var, Some(value), 1))
                };
                let terms = atoms.iter().flat_map(against).collect();
                Self::of(terms, probe, |probe, total| {
                    probe.assume(&[]).filter(|()| total < atoms.len() as i64)
                })
                .into_iter()
                .collect()
            }
            _ => Vec::new(),
        }
    }

    fn of(
        mut terms: Vec<Term>,
        probe: &mut Probe<'_>,
        suppose: impl Fn(&mut Probe<'_>, i64) -> Option<()>,
    ) -> Option<Self> {
        let unit = terms.iter().fold(0, |unit, term| gcd(unit, term.2)) * terms.first()?.2.signum();
        terms.iter_mut().for_each(|term| term.2 /= unit);
        let ends = |&(var, value, factor): &Term| {
            let (low, high) = if value.is_some() { (0, 1) } else { probe.bounds(var) };
            ((factor * low).min(factor * high), (factor * low).max(factor * high))
        };
        let (least, most) =
            terms.iter().map(ends).fold((0, 0), |sum, ends| (sum.0 + ends.0, sum.1 + ends.1));
        (most - least < tuning::WIDEST_SUM).then_some(())?;
        let cost = |total: i64| {
            suppose(probe, total * unit).map_or(f64::INFINITY, |()| probe.rise_in_cost(0))
        };
        Some(Self { terms, costs: (least..=most).map(cost).collect() })
    }

    pub(super) fn plus(mut self, other: &Self) -> Self {
        self.costs.iter_mut().zip(&other.costs).for_each(|(cost, more)| *cost += more);
        self
    }

    pub(super) fn cost(&self, value: i32) -> f64 {
        self.costs[(value.max(0) as usize).min(self.costs.len() - 1)]
    }

    /// Its value above the least while nothing is decided.
    pub(super) fn start(&self, probe: &Probe<'_>) -> i32 {
        let share =
            |term: &Term| self.share(term, probe.root_bounds(term.0), probe.root_bounds(term.0));
        self.terms.iter().map(share).sum::<i64>() as i32
    }

    pub(super) fn is_flat(&self) -> bool {
        self.costs.iter().all(|&cost| cost == self.costs[0])
    }

    /// What a term adds to the least value, given its variable's bounds. An open variable counts as the end that
    /// costs less, since only half of its definition may be there to fix it.
    pub(super) fn share(
        &self,
        &(_, value, factor): &Term,
        (low, high): (i64, i64),
        (least, most): (i64, i64),
    ) -> i64 {
        let prefers_low = self.costs[0] <= self.costs[self.costs.len() - 1];
        let end = if prefers_low == (factor > 0) { low } else { high };
        value.map_or(factor * end - (factor * least).min(factor * most), |value| {
            i64::from(low == high && low == value)
        })
    }

    /// Makes the costs finite, by a steep slope away from the possible values.
    pub(super) fn soften(&mut self, slope: f64) {
        for place in 1..self.costs.len() {
            self.costs[place] = self.costs[place].min(self.costs[place - 1] + slope);
        }
        for place in (1..self.costs.len()).rev() {
            self.costs[place - 1] = self.costs[place - 1].min(self.costs[place] + slope);
        }
    }

    /// The corners of the costs' lower convex hull, each with the slope that follows; first comes the least value.
    pub(super) fn corners(&self) -> Vec<(usize, f64)> {
        let slope =
            |from: usize, to: usize| (self.costs[to] - self.costs[from]) / (to - from) as f64;
        let mut hull: Vec<usize> = Vec::new();
        for place in 0..self.costs.len() {
            while let [.., one, other] = hull[..]
                && slope(one, other) >= slope(other, place) - 1e-9
            {
                hull.pop();
            }
            hull.push(place);
        }
        hull.windows(2).map(|pair| (pair[0], slope(pair[0], pair[1]))).collect()
    }
}
