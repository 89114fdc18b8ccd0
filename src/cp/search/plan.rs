//! Branches as a FlatZinc file's search annotations say.

use super::{Branching, Solver};
use crate::cp::literal::Fact;
use crate::problem::model::{Pick, Ranges, ValueChoice, VarId, VariableChoice};

/// The value with this many below it.
fn nth(values: &Ranges, mut place: u64) -> i64 {
    for &(low, high) in values.runs() {
        match place.checked_sub(high.abs_diff(low) + 1) {
            Some(rest) => place = rest,
            None => return low + place as i64,
        }
    }
    unreachable!("the place is below the number of values")
}

impl Solver {
    /// What to try first, or `None` once every variable of the plan is fixed.
    pub(super) fn planned(&mut self) -> Option<Fact> {
        let Branching::Plan(plan) = self.brancher.branching.clone() else { return None };
        loop {
            let progress = self.brancher.progress;
            let phase = plan.get(progress.phase as usize)?;
            let rest = &phase.variables[progress.place as usize..];
            let Some(skipped) =
                rest.iter().position(|&var| !self.variable(var).is_fixed(self.store()))
            else {
                (self.brancher.progress.phase, self.brancher.progress.place) =
                    (progress.phase + 1, 0);
                continue;
            };
            self.brancher.progress.place += skipped as u32;
            let mut best = ((i64::MAX, i64::MAX), rest[skipped]);
            if let Some(var) =
                progress.current.filter(|&var| !self.variable(var as usize).is_fixed(self.store()))
            {
                best.1 = var as usize;
            } else if phase.variable_choice != VariableChoice::InputOrder {
                self.engine.charge(4 * rest.len() as u64);
                for &var in &rest[skipped..] {
                    if !self.variable(var).is_fixed(self.store()) {
                        let rank = self.rank(phase.variable_choice, var);
                        best = if rank < best.0 { (rank, var) } else { best };
                    }
                }
            }
            self.brancher.progress.current =
                (phase.value_choice == ValueChoice::Each).then_some(best.1 as u32);
            return Some(self.first_part(phase.value_choice, best.1));
        }
    }

    /// The least goes first.
    #[inline]
    fn rank(&mut self, choice: VariableChoice, var: VarId) -> (i64, i64) {
        let (variable, store) = (self.variable(var), self.store());
        let (size, degree) = (|| variable.size(store) as i64, || self.problem.degrees[var] as i64);
        match choice {
            VariableChoice::InputOrder => (0, 0),
            VariableChoice::FirstFail => (size(), 0),
            VariableChoice::AntiFirstFail => (-size(), 0),
            VariableChoice::Smallest => (variable.bounds(store).0, 0),
            VariableChoice::Largest => (-variable.bounds(store).1, 0),
            VariableChoice::Occurrence => (-degree(), 0),
            VariableChoice::MostConstrained => (size(), -degree()),
            VariableChoice::MaxRegret => {
                (variable.bounds(store).0 - nth(&variable.ranges(store), 1), 0)
            }
            // The bits of a positive float are in its order.
            VariableChoice::DomWDeg => (self.urgency(var).to_bits() as i64, 0),
            VariableChoice::Random => (self.brancher.random.bits() as i64 >> 1, 0),
        }
    }

    fn first_part(&mut self, choice: ValueChoice, var: VarId) -> Fact {
        let (variable, store, random) =
            (self.variable(var), &self.engine.store, &mut self.brancher.random);
        let (low, high) = variable.bounds(store);
        let middle = low + (high - low) / 2;
        let lower_half = variable.at_most(middle);
        let mut equal = |pick| {
            let value = match pick {
                Pick::Min => low,
                Pick::Max => high,
                Pick::Middle => {
                    let nearest = |&(from, to): &(i64, i64)| middle.clamp(from, to);
                    let distance = |value: &i64| ((value - low) - (high - value)).abs();
                    variable
                        .ranges(store)
                        .runs()
                        .iter()
                        .map(nearest)
                        .min_by_key(distance)
                        .unwrap_or(low)
                }
                Pick::Median => nth(&variable.ranges(store), (variable.size(store) - 1) / 2),
                Pick::Random => nth(&variable.ranges(store), random.bits() % variable.size(store)),
            };
            variable.towards(value, store)
        };
        match choice {
            ValueChoice::In(pick) => equal(pick),
            ValueChoice::Out(pick) => !equal(pick),
            ValueChoice::Each => equal(Pick::Min),
            ValueChoice::Split => lower_half,
            ValueChoice::RandomSplit if random.coin() => lower_half,
            ValueChoice::ReverseSplit | ValueChoice::RandomSplit => !lower_half,
            ValueChoice::Interval => match *variable.ranges(store).runs() {
                [(_, end), _, ..] => variable.at_most(end),
                _ => lower_half,
            },
        }
    }
}
