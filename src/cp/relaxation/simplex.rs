//! The dual simplex method with steepest edges and bound flipping (Koberstein 2005), in floating point.
//!
//! Each row has a variable for its value, after the columns. Every variable has two finite bounds, so any basis
//! is dual feasible once the others sit at the right ends. That lets bounds change and rows come and go between
//! two solves. Nothing that it gives is trusted: it only suggests multipliers.

use super::factors::Factors;
use crate::base::{Buckets, Ticks};

const NONBASIC: u32 = u32::MAX;
const PRIMAL_TOLERANCE: f64 = 1e-6;
const DUAL_TOLERANCE: f64 = 1e-10;
const LEAST_PIVOT: f64 = 1e-7;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Status {
    Optimal,
    /// [`Simplex::ray`] shows it.
    Infeasible,
    /// The objective has passed the cutoff.
    Beyond,
    Paused,
}

#[derive(Clone, Copy, Debug)]
struct Variable {
    low: f64,
    high: f64,
    value: f64,
    reduced_cost: f64,
    place: u32,
}

#[derive(Clone, Default)]
pub(crate) struct Simplex {
    costs: Vec<f64>,
    rows: Vec<Vec<(u32, f64)>>,
    columns: Buckets<(u32, f64)>,
    variables: Vec<Variable>,
    /// By place: the variable, and the squared length of that row of the inverse.
    basis: Vec<u32>,
    weights: Vec<f64>,
    factors: Factors,
    /// Whether the rows have changed since the last solve.
    is_reshaped: bool,
    objective: f64,
    /// By row: what nonbasic variables have added since the basic ones were worked out. And the last row of the inverse.
    shift: Vec<f64>,
    inverse_row: Vec<f64>,
    /// By place.
    entering: Vec<f64>,
    spare: Vec<f64>,
    /// The pivot row, by variable, and where it is not 0.
    alphas: Vec<f64>,
    touched: Vec<u32>,
    /// The variables that could enter: the ratio, the size of the pivot, and the variable.
    candidates: Vec<(f64, f64, u32)>,
    pub(crate) ticks: Ticks,
    pub(crate) iterations: u64,
}

impl Simplex {
    /// Each column has its cost, and lies between 0 and its range.
    pub(crate) fn new(costs: Vec<f64>, ranges: impl Iterator<Item = f64>) -> Self {
        let variable = |(&cost, high)| Variable {
            low: 0.0,
            high,
            value: 0.0,
            reduced_cost: cost,
            place: NONBASIC,
        };
        Self {
            variables: costs.iter().zip(ranges).map(variable).collect(),
            costs,
            is_reshaped: true,
            ..Self::default()
        }
    }

    pub(crate) fn add_row(&mut self, entries: Vec<(u32, f64)>, low: f64, high: f64) {
        self.basis.push(self.variables.len() as u32);
        self.weights.push(1.0);
        self.variables.push(Variable {
            low,
            high,
            value: 0.0,
            reduced_cost: 0.0,
            place: self.rows.len() as u32,
        });
        self.rows.push(entries);
        self.is_reshaped = true;
    }

    pub(crate) fn is_binding(&self, row: usize) -> bool {
        self.variables[self.costs.len() + row].place == NONBASIC
    }

    /// Only rows that are not binding may go.
    pub(crate) fn retain_rows(&mut self, is_kept: &[bool]) {
        let (count, mut weights) = (self.costs.len(), std::mem::take(&mut self.weights));
        let mut kept = std::iter::repeat_n(&true, count).chain(is_kept).chain(is_kept);
        self.variables.retain(|_| kept.next() == Some(&true));
        self.rows.retain(|_| kept.next() == Some(&true));
        self.basis.clear();
        for (index, variable) in
            (0..).zip(&mut self.variables).filter(|(_, variable)| variable.place != NONBASIC)
        {
            self.weights.push(std::mem::take(&mut weights[variable.place as usize]));
            variable.place = self.basis.len() as u32;
            self.basis.push(index);
        }
        self.is_reshaped = true;
    }

    /// It says whether either bound is looser than it was.
    #[inline]
    pub(crate) fn set_bounds(&mut self, column: usize, low: f64, high: f64) -> bool {
        let variable = &mut self.variables[column];
        let is_looser = low < variable.low || high > variable.high;
        if (variable.low, variable.high) != (low, high) {
            let was_high = variable.value == variable.high && variable.low < variable.high;
            (variable.low, variable.high) = (low, high);
            if variable.place == NONBASIC {
                let is_high = variable.reduced_cost < -DUAL_TOLERANCE
                    || was_high && variable.reduced_cost <= DUAL_TOLERANCE;
                self.move_to(column, if is_high { high } else { low });
            }
        }
        is_looser
    }

    #[inline]
    pub(crate) fn value(&self, column: usize) -> f64 {
        self.variables[column].value
    }

    pub(crate) fn objective(&self) -> f64 {
        self.objective
    }

    /// For each row, how the objective changes with its value.
    pub(crate) fn duals(&self) -> impl Iterator<Item = f64> + '_ {
        self.variables[self.costs.len()..].iter().map(|variable| variable.reduced_cost)
    }

    /// Multipliers with the signs of duals, whose sum of rows the bounds cannot meet.
    pub(crate) fn ray(&self) -> &[f64] {
        &self.inverse_row
    }

    /// The multipliers of the rows that express a basic column in the nonbasic ones.
    pub(crate) fn tableau_row(&mut self, column: usize) -> Option<&[f64]> {
        let place = Some(self.variables[column].place)
            .filter(|&place| place != NONBASIC && !self.is_reshaped)?;
        self.invert_row(place as usize);
        Some(&self.inverse_row)
    }

    fn invert_row(&mut self, place: usize) {
        self.spare.fill(0.0);
        self.spare[place] = 1.0;
        self.factors.solve_transposed(&mut self.spare, &mut self.inverse_row);
    }

    /// Adds a multiple of a variable's column to the shift.
    #[inline]
    fn add_column(&mut self, index: usize, factor: f64) {
        match index.checked_sub(self.costs.len()) {
            Some(row) => self.shift[row] -= factor,
            None => self.columns[index]
                .iter()
                .for_each(|&(row, entry)| self.shift[row as usize] += factor * entry),
        }
    }

    #[inline]
    fn move_to(&mut self, index: usize, value: f64) {
        let step = value - std::mem::replace(&mut self.variables[index].value, value);
        if step != 0.0 && !self.is_reshaped {
            self.objective += step * self.variables[index].reduced_cost;
            self.add_column(index, step);
        }
    }

    fn apply_shift(&mut self) {
        self.factors.solve(&mut self.shift, &mut self.spare);
        for (&index, &step) in self.basis.iter().zip(&self.spare).filter(|(_, step)| **step != 0.0)
        {
            self.variables[index as usize].value -= step;
        }
    }

    /// Factorises the basis, and works out all values afresh.
    fn refresh(&mut self) {
        let (count, size) = (self.costs.len(), self.rows.len());
        if std::mem::take(&mut self.is_reshaped) {
            let entries = (0..).zip(&self.rows).flat_map(|(row, entries)| {
                entries.iter().map(move |&(column, entry)| (column as usize, (row, entry)))
            });
            self.columns = Buckets::new(count, entries);
            [&mut self.shift, &mut self.inverse_row, &mut self.entering, &mut self.spare]
                .into_iter()
                .for_each(|values| values.resize(size, 0.0));
            self.alphas.resize(count + size, 0.0);
        }
        loop {
            let columns = &self.columns;
            let entries = (0..).zip(&self.basis).flat_map(|(place, &index)| {
                let own = (index as usize).checked_sub(count).map(|row| (row as u32, -1.0));
                let column = if own.is_none() { &columns[index as usize] } else { &[][..] };
                column.iter().copied().chain(own).map(move |(row, entry)| (row, place, entry))
            });
            match self.factors.factorise(size, entries) {
                Ok(work) => break self.ticks += 5 * work as Ticks,
                Err(missing) => {
                    for (row, place) in missing {
                        let old =
                            std::mem::replace(&mut self.basis[place as usize], count as u32 + row);
                        (self.variables[old as usize].place, self.weights[place as usize]) =
                            (NONBASIC, 1.0);
                    }
                    (0..)
                        .zip(&self.basis)
                        .for_each(|(place, &index)| self.variables[index as usize].place = place);
                }
            }
        }
        self.basis.iter().zip(&mut self.spare).for_each(|(&index, cost)| {
            *cost = self.costs.get(index as usize).copied().unwrap_or(0.0)
        });
        self.factors.solve_transposed(&mut self.spare, &mut self.inverse_row);
        self.shift.fill(0.0);
        for index in 0..count + size {
            let (duals, variable) = (&self.inverse_row, &mut self.variables[index]);
            if variable.place != NONBASIC {
                (variable.value, variable.reduced_cost) = (0.0, 0.0);
                continue;
            }
            variable.reduced_cost = match index.checked_sub(count) {
                Some(row) => duals[row],
                None => {
                    self.costs[index]
                        - self.columns[index]
                            .iter()
                            .map(|&(row, entry)| entry * duals[row as usize])
                            .sum::<f64>()
                }
            };
            let is_high = if variable.reduced_cost.abs() > 10.0 * DUAL_TOLERANCE {
                variable.reduced_cost < 0.0
            } else {
                variable.value >= variable.high
            };
            let value = if is_high { variable.high } else { variable.low };
            variable.value = value;
            if value != 0.0 {
                self.add_column(index, value);
            }
        }
        self.apply_shift();
        self.objective = self
            .costs
            .iter()
            .zip(&self.variables)
            .map(|(cost, variable)| cost * variable.value)
            .sum();
        self.ticks +=
            (12 * (count + size) + 3 * self.rows.iter().map(Vec::len).sum::<usize>()) as Ticks;
    }

    /// Pivots until the clock passes `limit`, or the objective passes `cutoff`.
    pub(crate) fn solve(&mut self, limit: Ticks, cutoff: f64) -> Status {
        if self.is_reshaped {
            self.refresh()
        } else {
            self.apply_shift()
        }
        self.ticks += 6 * self.rows.len() as Ticks;
        // It pauses only after a step, or a short turn could be spent before the first.
        let before = self.iterations;
        loop {
            let (size, updates) = self.factors.sizes();
            if self.factors.exchanges() >= 100 || updates > 4 * size + self.costs.len() {
                self.refresh();
            }
            let Some((place, excess)) = self.leaving() else { return Status::Optimal };
            if self.objective > cutoff {
                return Status::Beyond;
            } else if self.ticks > limit && self.iterations > before {
                return Status::Paused;
            }
            self.iterations += 1;
            self.ticks += (100 + 14 * self.rows.len() + size + 2 * updates) as Ticks;
            self.invert_row(place);
            self.price_row();
            let entering = self.ratio_test(excess);
            let is_sound = entering.is_some_and(|entering| self.pivot(place, excess, entering));
            self.touched.drain(..).for_each(|index| self.alphas[index as usize] = 0.0);
            if entering.is_none() {
                self.inverse_row.iter_mut().for_each(|multiplier| *multiplier *= excess.signum());
                return Status::Infeasible;
            } else if !is_sound {
                self.refresh();
            }
        }
    }

    /// The place of the basic variable that is furthest out of bounds, by steepest edge; and how far above or below it is.
    fn leaving(&self) -> Option<(usize, f64)> {
        let (mut best, mut score) = (None, 0.0);
        for (place, (&index, &weight)) in self.basis.iter().zip(&self.weights).enumerate() {
            let Variable { low, high, value, .. } = self.variables[index as usize];
            let excess = if value > high { value - high } else { (value - low).min(0.0) };
            if excess.abs() > PRIMAL_TOLERANCE && excess * excess > score * weight {
                (best, score) = (Some((place, excess)), excess * excess / weight);
            }
        }
        best
    }

    fn price_row(&mut self) {
        for (row, &multiplier) in
            self.inverse_row.iter().enumerate().filter(|(_, multiplier)| multiplier.abs() > 1e-11)
        {
            self.ticks += 3 * self.rows[row].len() as Ticks;
            for (index, entry) in
                self.rows[row].iter().copied().chain([((self.costs.len() + row) as u32, -1.0)])
            {
                let alpha = &mut self.alphas[index as usize];
                if *alpha == 0.0 {
                    self.touched.push(index);
                }
                // It never comes back to 0, which would list it twice.
                *alpha = *alpha + multiplier * entry + f64::MIN_POSITIVE;
            }
        }
        self.ticks += 10 * self.touched.len() as Ticks;
    }

    /// The variable to enter. Those that are left as candidates go to their other bounds instead.
    fn ratio_test(&mut self, excess: f64) -> Option<usize> {
        self.candidates.clear();
        for &index in &self.touched {
            let (variable, alpha) =
                (&self.variables[index as usize], self.alphas[index as usize] * excess.signum());
            let is_low = variable.value == variable.low;
            if variable.place == NONBASIC
                && variable.low < variable.high
                && if is_low { alpha > LEAST_PIVOT } else { alpha < -LEAST_PIVOT }
            {
                self.candidates.push((
                    (variable.reduced_cost / alpha).max(0.0),
                    alpha.abs(),
                    index,
                ));
            }
        }
        let (mut passed, mut slope) = (0, excess.abs());
        loop {
            // Harris: all whose ratios are as good as the least go together, and the largest pivot among them is taken.
            let rest = &mut self.candidates[passed..];
            let reach = rest
                .iter()
                .map(|&(ratio, size, _)| ratio + DUAL_TOLERANCE / size)
                .reduce(f64::min)?;
            let mut count = 0;
            for place in 0..rest.len() {
                if rest[place].0 <= reach {
                    rest.swap(count, place);
                    count += 1;
                }
            }
            self.ticks += 3 * rest.len() as Ticks;
            let width = |index: u32| {
                self.variables[index as usize].high - self.variables[index as usize].low
            };
            slope -= rest[..count].iter().map(|&(_, size, index)| size * width(index)).sum::<f64>();
            if slope <= PRIMAL_TOLERANCE {
                let largest =
                    rest[..count].iter().max_by(|one, other| one.1.total_cmp(&other.1))?.2;
                self.candidates.truncate(passed);
                return Some(largest as usize);
            }
            passed += count;
        }
    }

    /// It returns false, with the basis as it was, if the row and the column disagree on the pivot.
    fn pivot(&mut self, place: usize, excess: f64, entering: usize) -> bool {
        self.add_column(entering, 1.0);
        self.factors.solve(&mut self.shift, &mut self.entering);
        let (pivot, leaving) = (self.entering[place], self.basis[place] as usize);
        if (pivot - self.alphas[entering]).abs() > 1e-6 * pivot.abs()
            && self.factors.exchanges() > 0
            || pivot == 0.0
        {
            return false;
        }
        if !self.candidates.is_empty() {
            while let Some((_, _, index)) = self.candidates.pop() {
                let Variable { low, high, value, .. } = self.variables[index as usize];
                self.move_to(index as usize, if value == low { high } else { low });
            }
            self.apply_shift();
        }
        let (reduced_cost, bound) = (
            self.variables[entering].reduced_cost,
            if excess > 0.0 { self.variables[leaving].high } else { self.variables[leaving].low },
        );
        let dual_step =
            if reduced_cost / pivot * excess > 0.0 { reduced_cost / pivot } else { 0.0 };
        for &index in &self.touched {
            let variable = &mut self.variables[index as usize];
            variable.reduced_cost -= if variable.place == NONBASIC {
                dual_step * self.alphas[index as usize]
            } else {
                0.0
            };
        }
        let weight: f64 = self.inverse_row.iter().map(|entry| entry * entry).sum();
        self.shift.copy_from_slice(&self.inverse_row);
        self.factors.solve(&mut self.shift, &mut self.spare);
        let step = (self.variables[leaving].value - bound) / pivot;
        for (other, &entry) in self.entering.iter().enumerate().filter(|(_, entry)| **entry != 0.0)
        {
            let ratio = entry / pivot;
            self.weights[other] = (self.weights[other]
                + ratio * (ratio * weight - 2.0 * self.spare[other]))
                .max(1e-4);
            self.variables[self.basis[other] as usize].value -= step * entry;
        }
        self.objective += step * reduced_cost;
        (self.weights[place], self.basis[place]) =
            ((weight / (pivot * pivot)).max(1e-4), entering as u32);
        let [old, new] = [leaving, entering].map(|index| self.variables[index]);
        self.variables[leaving] =
            Variable { value: bound, reduced_cost: -dual_step, place: NONBASIC, ..old };
        self.variables[entering] =
            Variable { value: new.value + step, reduced_cost: 0.0, place: place as u32, ..new };
        self.factors.exchange(place, &self.entering);
        true
    }
}
