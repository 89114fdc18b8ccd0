//! Branches as a FlatZinc file's search annotations say.

use super::branch::Brancher;
use super::space::Space;
use super::store::Store;
use crate::encode::flat::{Atom, Test};
use crate::problem::model::{Phase, Pick, ValueChoice, VarId, VariableChoice};

/// The value with this many below it.
fn nth(store: &Store, var: VarId, mut place: u64) -> i64 {
    for &(low, high) in store.ranges(var).runs() {
        match place.checked_sub(high.abs_diff(low) + 1) {
            Some(rest) => place = rest,
            None => return low + place as i64,
        }
    }
    store.max(var)
}

impl Brancher {
    /// What to try first, or `None` once every variable of the plan is fixed.
    pub(super) fn planned(&mut self, plan: &[Phase], space: &mut Space) -> Option<Atom> {
        let retried = self.retried.take().filter(|&var| !space.store.is_fixed(var));
        loop {
            let phase = plan.get(self.progress.phase as usize)?;
            let rest = &phase.variables[self.progress.place as usize..];
            let Some(skipped) = rest.iter().position(|&var| !space.store.is_fixed(var)) else {
                (self.progress.phase, self.progress.place) = (self.progress.phase + 1, 0);
                continue;
            };
            self.progress.place += skipped as u32;
            let var = match (phase.variable_choice, retried) {
                (_, Some(var)) if phase.value_choice == ValueChoice::Each => var,
                (VariableChoice::InputOrder, _) => rest[skipped],
                (choice, _) => {
                    space.work += 3 * rest.len() as u64;
                    let open =
                        rest[skipped..].iter().copied().filter(|&var| !space.store.is_fixed(var));
                    open.min_by_key(|&var| self.rank(choice, var, &space.store))?
                }
            };
            return Some(self.first_part(phase.value_choice, var, &space.store));
        }
    }

    /// The least goes first.
    #[inline]
    fn rank(&mut self, choice: VariableChoice, var: VarId, store: &Store) -> (i64, i64) {
        let size = store.size(var) as i64;
        match choice {
            VariableChoice::InputOrder => (0, 0),
            VariableChoice::FirstFail => (size, 0),
            VariableChoice::AntiFirstFail => (-size, 0),
            VariableChoice::Smallest => (store.min(var), 0),
            VariableChoice::Largest => (-store.max(var), 0),
            VariableChoice::Occurrence => (-self.degree(var), 0),
            VariableChoice::MostConstrained => (size, -self.degree(var)),
            VariableChoice::MaxRegret => {
                (store.at_least(var, store.min(var) + 1).map_or(0, |next| store.min(var) - next), 0)
            }
            // The bits of a positive float are in its order.
            VariableChoice::DomWDeg => (self.urgency(var, store).to_bits().into(), 0),
            VariableChoice::Random => (self.random.bits() as i64, 0),
        }
    }

    fn first_part(&mut self, choice: ValueChoice, var: VarId, store: &Store) -> Atom {
        let (low, high) = store.bounds(var);
        let middle = low + (high - low) / 2;
        let lower_half = Atom::new(var, Test::AtMost, middle);
        let mut equal = |pick| {
            let value = match pick {
                Pick::Min => low,
                Pick::Max => high,
                Pick::Middle => {
                    let nearest = |&(from, to): &(i64, i64)| middle.clamp(from, to);
                    let distance = |value: &i64| ((value - low) - (high - value)).abs();
                    store.ranges(var).runs().iter().map(nearest).min_by_key(distance).unwrap_or(low)
                }
                Pick::Median => nth(store, var, (store.size(var) - 1) / 2),
                Pick::Random => nth(store, var, self.random.bits() % store.size(var)),
            };
            Atom::new(var, Test::Equal, value)
        };
        match choice {
            ValueChoice::In(pick) => equal(pick),
            ValueChoice::Out(pick) => !equal(pick),
            ValueChoice::Each => equal(Pick::Min),
            ValueChoice::Split => lower_half,
            ValueChoice::RandomSplit if self.random.coin() => lower_half,
            ValueChoice::ReverseSplit | ValueChoice::RandomSplit => !lower_half,
            ValueChoice::Interval => match *store.ranges(var).runs() {
                [(_, end), _, ..] => Atom::new(var, Test::AtMost, end),
                _ => lower_half,
            },
        }
    }
}
