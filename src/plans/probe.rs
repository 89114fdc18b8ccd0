//! Asks what follows from a few values, in terms of the flat form: bounds, and differences between variables.
//!
//! The engine infers more, but cannot say that one variable is now another plus 5.

use std::collections::VecDeque;

use super::tuning;
use crate::base::{Buckets, Budget, Ticks};
use crate::encode::flat::{Atom, Constraint, CostSum, Flat, Linear, Operation, Test};
use crate::problem::model::VarId;

/// A step gives `None` where it finds that there is no solution.
pub(super) struct Probe<'a> {
    pub(super) flat: &'a Flat,
    pub(super) cost: CostSum,
    /// Each variable's coefficient in the cost, and whether the model chooses it rather than defines it.
    pub(super) weights: Vec<i64>,
    pub(super) is_chosen: Vec<bool>,
    pub(super) uses: Buckets<u32>,
    /// The terms of the cost that are the greatest or the least of many.
    peaks: Vec<VarId>,
    bounds: Vec<(i64, i64)>,
    roots: Vec<(i64, i64)>,
    /// Each change, with the bounds before.
    pub(super) trail: Vec<(VarId, (i64, i64))>,
    queue: VecDeque<u32>,
    is_queued: Vec<bool>,
    /// The constraints that the last assumption woke.
    pub(super) woken: Vec<u32>,
    wakes: bool,
    pub(super) ticks: Ticks,
    limit: Ticks,
    budget: &'a Budget,
}

impl<'a> Probe<'a> {
    pub(super) fn new(flat: &'a Flat, budget: &'a Budget) -> Option<Self> {
        let (cost, count) = (flat.cost_sum().unwrap_or_default(), flat.domains.len());
        let (mut weights, mut uses, mut size) = (vec![0; count], Vec::new(), 0);
        cost.terms.iter().for_each(|&(weight, var)| weights[var] = weight);
        let bounds: Vec<_> = flat.domains.iter().map(|d| d.bounds().unwrap_or_default()).collect();
        let mut queue = VecDeque::new();
        for (place, constraint) in (0..).zip(&flat.constraints) {
            use Constraint::{Apply, Clause, Element, Inverse, Linear, Member, Table};
            let mut scope = constraint.scope();
            size += scope.len() + if let Table { rows, .. } = constraint { rows.len() } else { 0 };
            if matches!(
                constraint,
                Apply(..)
                    | Clause(_)
                    | Element { .. }
                    | Inverse(_)
                    | Linear(..)
                    | Member(..)
                    | Table { .. }
            ) && cost.equations.binary_search(&(place as usize)).is_err()
            {
                scope.retain(|&var| bounds[var].0 < bounds[var].1);
                scope.dedup();
                uses.extend(scope.into_iter().map(|var| (var as u32, place)));
                queue.push_back(place);
            }
            (size < tuning::LARGEST_PROBLEM).then_some(())?;
        }
        let mut is_chosen: Vec<bool> = (0..count).map(|var| var < flat.own).collect();
        flat.derived.iter().for_each(|&var| is_chosen[var] = false);
        let peak = |constraint: &Constraint| match *constraint {
            Constraint::Apply(Operation::Max | Operation::Min, ref operands, var)
                if operands.len() > 3 && weights[var] != 0 =>
            {
                Some(var)
            }
            _ => None,
        };
        let mut probe = Self {
            peaks: flat.constraints.iter().filter_map(peak).take(16).collect(),
            flat,
            cost,
            weights,
            is_chosen,
            uses: Buckets::new(count, uses.iter().map(|&(var, place)| (var as usize, place))),
            bounds,
            roots: Vec::new(),
            trail: Vec::new(),
            queue,
            is_queued: vec![true; flat.constraints.len()],
            woken: Vec::new(),
            wakes: true,
            ticks: 30 * size as Ticks,
            limit: tuning::STUDY + tuning::STUDY_PER_ENTRY * size as Ticks,
            budget,
        };
        probe.settle(4 * flat.constraints.len())?;
        probe.trail.clear();
        probe.undo(0);
        probe.roots.clone_from(&probe.bounds);
        Some(probe)
    }

    /// From now, it has this long.
    pub(super) fn allow(&mut self, ticks: Ticks) {
        self.limit = self.ticks + ticks;
    }

    /// `None` once studying the problem has taken too long for its size.
    pub(super) fn has_time(&self) -> Option<()> {
        (self.ticks < self.limit && !self.budget.is_spent()).then_some(())
    }

    #[inline]
    pub(super) fn bounds(&self, var: VarId) -> (i64, i64) {
        self.bounds[var]
    }

    /// Without assumptions.
    pub(super) fn root_bounds(&self, var: VarId) -> (i64, i64) {
        self.roots[var]
    }

    #[inline]
    pub(super) fn value(&self, var: VarId) -> Option<i64> {
        let (low, high) = self.bounds[var];
        (low == high).then_some(low)
    }

    pub(super) fn truth(&self, atom: Atom) -> Option<bool> {
        let (low, high) = self.bounds[atom.var];
        let is_decided = match atom.is_bound() {
            true => high <= atom.value || low > atom.value,
            false => low == high || atom.value < low || atom.value > high,
        };
        is_decided.then(|| atom.holds(low))
    }

    /// Forgets every assumption, makes these, and propagates.
    pub(super) fn assume(&mut self, values: &[(VarId, i64)]) -> Option<()> {
        self.undo(0);
        self.extend(values)
    }

    /// As `assume`, for a comparison that holds if the atom does.
    pub(super) fn suppose(&mut self, linear: &Linear, condition: Option<Atom>) -> Option<()> {
        self.undo(0);
        self.revise_sum(linear, condition)?;
        self.settle(tuning::PROBE_STEPS)
    }

    /// Adds to the assumptions.
    pub(super) fn extend(&mut self, values: &[(VarId, i64)]) -> Option<()> {
        self.woken.clear();
        values.iter().try_for_each(|&(var, value)| self.narrow(var, value, value))?;
        self.settle(tuning::PROBE_STEPS)?;
        self.woken.sort_unstable();
        self.woken.dedup();
        Some(())
    }

    /// Goes back to when the trail had this length.
    pub(super) fn undo(&mut self, length: usize) {
        self.trail.drain(length..).rev().for_each(|(var, bounds)| self.bounds[var] = bounds);
        self.queue.drain(..).for_each(|place| self.is_queued[place as usize] = false);
        self.woken.clear();
    }

    /// From now on, nothing wakes this constraint.
    pub(super) fn mute(&mut self, place: u32) {
        self.is_queued[place as usize] = true;
    }

    /// It must be settled.
    pub(super) fn is_muted(&self, place: u32) -> bool {
        self.is_queued[place as usize]
    }

    /// Sets bounds, wider ones too, and wakes nothing.
    pub(super) fn set(&mut self, var: VarId, bounds: (i64, i64)) {
        self.trail.push((var, std::mem::replace(&mut self.bounds[var], bounds)));
        self.ticks += 5;
    }

    /// Propagates these constraints alone.
    pub(super) fn settle_within(&mut self, places: &[u32]) -> Option<()> {
        self.wakes = false;
        let mut result = Some(());
        for _ in 0..places.len() {
            let before = self.trail.len();
            result = places.iter().try_for_each(|&place| self.revise(place));
            if result.is_none() || self.trail.len() == before {
                break;
            }
        }
        self.wakes = true;
        result
    }

    fn settle(&mut self, steps: usize) -> Option<()> {
        for _ in 0..steps {
            let Some(place) = self.queue.pop_front() else { break };
            self.is_queued[place as usize] = false;
            self.woken.push(place);
            self.revise(place)?;
        }
        Some(())
    }

    fn narrow(&mut self, var: VarId, least: i64, most: i64) -> Option<()> {
        let old = self.bounds[var];
        let (mut low, high) = (old.0.max(least), old.1.min(most));
        if (low, high) == old {
            return Some(());
        } else if self.wakes {
            low = self.flat.domains[var].at_least(low)?;
        }
        (low <= high).then_some(())?;
        self.set(var, (low, high));
        // A chosen variable is in many constraints, and its bounds would ripple through them all.
        if self.wakes && (low == high || !self.is_chosen[var]) {
            for &place in &self.uses[var] {
                if !std::mem::replace(&mut self.is_queued[place as usize], true) {
                    self.queue.push_back(place);
                }
            }
        }
        Some(())
    }

    fn require(&mut self, Atom { var, test, value }: Atom) -> Option<()> {
        let (low, high) = self.bounds[var];
        match test {
            Test::Equal => self.narrow(var, value, value),
            Test::AtMost => self.narrow(var, low, value),
            Test::Above => self.narrow(var, value + 1, high),
            Test::NotEqual => {
                self.narrow(var, low + i64::from(low == value), high - i64::from(high == value))
            }
        }
    }

    fn equate(&mut self, one: VarId, other: VarId) -> Option<()> {
        self.narrow(one, self.bounds[other].0, self.bounds[other].1)?;
        self.narrow(other, self.bounds[one].0, self.bounds[one].1)
    }

    /// The least and the most that the sum can be.
    pub(super) fn range(&self, terms: &[(i64, VarId)]) -> (i64, i64) {
        terms.iter().fold((0, 0), |(least, most): (i64, i64), &(factor, var)| {
            let [low, high] =
                <[i64; 2]>::from(self.bounds[var]).map(|end| end.saturating_mul(factor));
            (least.saturating_add(low.min(high)), most.saturating_add(low.max(high)))
        })
    }

    fn revise_sum(
        &mut self,
        Linear { terms, test, bound }: &Linear,
        condition: Option<Atom>,
    ) -> Option<()> {
        let is_active = condition.map_or(Some(true), |atom| self.truth(atom));
        if is_active == Some(false) {
            return Some(());
        }
        self.ticks += 4 * terms.len() as Ticks;
        let (least, most) = self.range(terms);
        let (rise, fall) = (bound.saturating_sub(least), most.saturating_sub(*bound));
        let is_broken = match test {
            Test::Equal => rise < 0 || fall < 0,
            Test::NotEqual => rise == 0 && fall == 0,
            _ => rise < 0,
        };
        if is_broken {
            return self.require(!condition?);
        } else if is_active.is_none() || *test == Test::NotEqual {
            return Some(());
        }
        let fall = if *test == Test::Equal { fall } else { i64::MAX };
        for &(factor, var) in terms {
            let (low, high) = self.bounds[var];
            let (up, down) = if factor > 0 { (rise, fall) } else { (fall, rise) };
            if (high - low).saturating_mul(factor.abs()) > up.min(down) {
                self.narrow(
                    var,
                    high.saturating_sub(down / factor.abs()),
                    low.saturating_add(up / factor.abs()),
                )?;
            }
        }
        Some(())
    }

    fn revise_operation(
        &mut self,
        operation: Operation,
        operands: &[VarId],
        result: VarId,
    ) -> Option<()> {
        self.ticks += 2 * operands.len() as Ticks;
        let bounds = operands.iter().map(|&var| self.bounds[var]);
        let (first, last) = (operands[0], operands[operands.len() - 1]);
        let value = match (operation, self.value(first), self.value(last)) {
            (Operation::Max | Operation::Min, ..) => {
                let pick = if operation == Operation::Max { i64::max } else { i64::min };
                let (low, high) =
                    bounds.reduce(|one, other| (pick(one.0, other.0), pick(one.1, other.1)))?;
                return self.narrow(result, low, high);
            }
            (Operation::Times, Some(0), _) | (Operation::Times, _, Some(0)) => 0,
            (Operation::Times, Some(1), _) => return self.equate(last, result),
            (Operation::Times, _, Some(1)) => return self.equate(first, result),
            (Operation::Times, Some(one), Some(other)) => one.checked_mul(other)?,
            (Operation::Div, Some(one), Some(other)) => one.checked_div(other)?,
            (Operation::Mod, Some(one), Some(other)) => one.checked_rem(other)?,
            (Operation::Abs, Some(one), _) => one.abs(),
            _ => return Some(()),
        };
        self.narrow(result, value, value)
    }

    fn revise(&mut self, place: u32) -> Option<()> {
        self.ticks += 20;
        match &self.flat.constraints[place as usize] {
            Constraint::Clause(atoms) => {
                let mut open = atoms.iter().filter(|&&atom| self.truth(atom) != Some(false));
                if let (&only, None) = (open.next()?, open.next()) {
                    self.require(only)?;
                }
            }
            Constraint::Linear(linear, condition) => self.revise_sum(linear, *condition)?,
            &Constraint::Member(var, ref set, holds) => {
                let (low, high) = self.bounds[var];
                let is_inside = |run: &(i64, i64)| run.0 <= low && high <= run.1;
                if set.at_least(low).is_none_or(|next| next > high) {
                    self.require(!holds)?;
                } else if set.runs().iter().any(is_inside) {
                    self.require(holds)?;
                } else if let (Some(true), Some((least, most))) = (self.truth(holds), set.bounds())
                {
                    self.narrow(var, least, most)?;
                }
            }
            Constraint::Apply(operation, operands, result) => {
                self.revise_operation(*operation, operands, *result)?
            }
            Constraint::Element { index, items, result } => {
                if let Some(index) = self.value(*index) {
                    self.equate(*items.get(index as usize)?, *result)?;
                }
            }
            Constraint::Table { scope, rows }
                if scope.iter().any(|&var| self.value(var).is_some()) =>
            {
                self.ticks += rows.len() as Ticks;
                let fits = |row: &&[i64]| {
                    row.iter().zip(scope).all(|(value, &var)| {
                        (self.bounds[var].0..=self.bounds[var].1).contains(value)
                    })
                };
                let mut hull = vec![(i64::MAX, i64::MIN); scope.len()];
                for row in rows.chunks(scope.len()).filter(fits) {
                    hull.iter_mut()
                        .zip(row)
                        .for_each(|(ends, &value)| *ends = (ends.0.min(value), ends.1.max(value)));
                }
                scope
                    .iter()
                    .zip(hull)
                    .try_for_each(|(&var, (low, high))| self.narrow(var, low, high))?;
            }
            Constraint::Inverse([one, other]) => {
                self.ticks += 2 * one.len() as Ticks;
                for (from, to) in [(one, other), (other, one)] {
                    for (place, &(var, offset)) in (0..).zip(from) {
                        if let Some(value) = self.value(var) {
                            let (var, offset) = *to.get((value + offset) as usize)?;
                            self.narrow(var, place - offset, place - offset)?;
                        }
                    }
                }
            }
            _ => {}
        }
        Some(())
    }

    /// The variables that have changed since the trail had this length, with their bounds then.
    pub(super) fn changes(&self, length: usize) -> impl Iterator<Item = (VarId, (i64, i64))> {
        let mut changes = self.trail[length..].to_vec();
        changes.sort_by_key(|change| change.0);
        changes.dedup_by_key(|change| change.0);
        changes.into_iter()
    }

    /// By how much those raise the least cost.
    pub(super) fn rise_in_cost(&self, length: usize) -> f64 {
        let rise = |(var, (low, high)): (VarId, (i64, i64))| {
            let distance = if self.weights[var] > 0 {
                self.bounds[var].0 - low
            } else {
                self.bounds[var].1 - high
            };
            // Squares level out what a `max` over many blocks is taken of, and add up as that does not.
            let power = if self.peaks.contains(&var) { distance.abs() } else { 1 };
            self.weights[var] as f64 * distance as f64 * power as f64
        };
        self.changes(length).map(rise).sum()
    }

    /// The open variables that the assumptions have fixed, with their values.
    pub(super) fn fixed(&self) -> impl Iterator<Item = (VarId, i64)> {
        self.changes(0).filter_map(|(var, _)| Some((var, self.value(var)?)))
    }

    /// What those add to the cost.
    pub(super) fn fixed_cost(&self) -> i64 {
        let cost: i128 = self
            .fixed()
            .map(|(var, value)| i128::from(self.weights[var]) * i128::from(value))
            .sum();
        cost.clamp(-i128::from(tuning::LARGEST_NUMBER), tuning::LARGEST_NUMBER.into()) as i64
    }
}
