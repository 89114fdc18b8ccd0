//! Linear constraints, by bounds: a term can exceed its least value by no more than the slack that
//! the least values of all the terms leave.

use super::{Condition, Outcome, Propagator, Status};
use crate::cp::store::{Cell, Store, change};
use crate::encode::flat::{Atom, Linear, Test};
use crate::problem::model::VarId;

/// With fewer terms, setting the fixed ones aside costs more than it saves.
const LONG: usize = 6;

#[derive(Clone)]
pub(in crate::cp) struct Sum {
    linear: Linear,
    /// Never `Exactly`.
    condition: Condition,
    /// In a long sum, two cells: how many terms from the first may be open, and the bound less the others.
    open: Option<Cell>,
}

impl Sum {
    pub(in crate::cp) fn new(linear: Linear, condition: Condition, store: &mut Store) -> Self {
        let open = (linear.terms.len() >= LONG)
            .then(|| store.add_cells([linear.terms.len() as u64, linear.bound as u64]));
        Self { linear, condition, open }
    }
}

impl Propagator for Sum {
    fn watches(&self) -> Vec<(VarId, u8)> {
        let watch = |&(coefficient, var): &(i64, VarId)| match self.linear.test {
            Test::AtMost => (var, if coefficient > 0 { change::MIN } else { change::MAX }),
            Test::NotEqual => (var, change::FIXED),
            _ => (var, change::BOUNDS),
        };
        self.linear.terms.iter().map(watch).collect()
    }

    fn triggers(&self) -> Vec<Atom> {
        self.condition.triggers()
    }

    fn propagate(&mut self, store: &mut Store) -> Outcome {
        let in_force = self.condition.state(store);
        if in_force == Some(false) {
            return Ok(Status::Entailed);
        }
        let Linear { terms, test, bound } = &mut self.linear;
        let (mut count, mut bound) = match self.open {
            Some(cell) => (store.cell(cell) as usize, store.cell(Cell(cell.0 + 1)) as i64),
            None => (terms.len(), *bound),
        };
        let (mut least, mut most, mut widest) = (0, 0, 0);
        for place in (0..count).rev() {
            let (coefficient, var) = terms[place];
            let (low, high) = (coefficient * store.min(var), coefficient * store.max(var));
            if self.open.is_some() && low == high {
                (count, bound) = (count - 1, bound - low);
                terms.swap(place, count);
                continue;
            }
            least += low.min(high);
            most += low.max(high);
            widest = widest.max((high - low).abs());
        }
        if let Some(cell) = self.open {
            store.set_cell(cell, count as u64);
            store.set_cell(Cell(cell.0 + 1), bound as u64);
        }
        let terms = &terms[..count];
        let (room, excess) = (bound - least, most - bound);
        let (cannot_hold, must_hold) = match test {
            Test::AtMost => (room < 0, excess <= 0),
            Test::Equal => (room < 0 || excess < 0, least == most),
            _ => (room == 0 && excess == 0, room < 0 || excess < 0),
        };
        if cannot_hold {
            return self.condition.conclude(false, store);
        } else if must_hold {
            return Ok(Status::Entailed);
        } else if in_force.is_none() {
            return Ok(Status::Unsettled);
        }
        if *test == Test::NotEqual {
            let mut open = terms.iter().filter(|&&(_, var)| !store.is_fixed(var));
            let (Some(&(coefficient, var)), None) = (open.next(), open.next()) else {
                return Ok(Status::Unsettled);
            };
            if room % coefficient == 0 {
                store.remove(
                    var,
                    if coefficient > 0 { store.min(var) } else { store.max(var) }
                        + room / coefficient,
                )?;
            }
            return Ok(Status::Entailed);
        }
        let excess = if *test == Test::Equal { excess } else { widest };
        if widest <= room.min(excess) {
            return Ok(Status::Unsettled);
        }
        // With unit coefficients, one pass reaches the fixpoint, unless a bound falls into a hole.
        let mut is_settled = true;
        for &(coefficient, var) in terms {
            let (low, high) = store.bounds(var);
            let (mut up, mut down) = if coefficient > 0 { (room, excess) } else { (excess, room) };
            if (high - low) * coefficient.abs() > up.min(down) {
                if coefficient.abs() > 1 {
                    (up, down, is_settled) =
                        (up / coefficient.abs(), down / coefficient.abs(), false);
                }
                let wanted = (low.max(high - down), high.min(low + up));
                store.narrow(var, wanted.0, wanted.1)?;
                is_settled &= store.bounds(var) == wanted;
            }
        }
        Ok(if is_settled { Status::Settled } else { Status::Unsettled })
    }
}

/// The commonest equation, `x + y = z + offset`, with less work than a general sum.
#[derive(Clone)]
pub(in crate::cp) struct Plus {
    variables: [VarId; 3],
    offset: i64,
}

impl Plus {
    pub(in crate::cp) fn of(linear: &Linear) -> Option<Self> {
        let (variables, sign) = match linear.terms[..] {
            [(1, x), (1, y), (-1, z)] | [(1, x), (-1, z), (1, y)] => ([x, y, z], 1),
            [(1, z), (-1, x), (-1, y)] => ([x, y, z], -1),
            _ => return None,
        };
        (linear.test == Test::Equal).then_some(Self { variables, offset: sign * linear.bound })
    }
}

impl Propagator for Plus {
    fn watches(&self) -> Vec<(VarId, u8)> {
        self.variables.map(|var| (var, change::BOUNDS)).into()
    }

    fn propagate(&mut self, store: &mut Store) -> Outcome {
        let ([x, y, z], offset) = (self.variables, self.offset);
        loop {
            let [(a, b), (c, d), (e, f)] = self.variables.map(|var| store.bounds(var));
            let (room, excess) = (f + offset - a - c, b + d - e - offset);
            if (b - a).max(d - c).max(f - e) <= room.min(excess) {
                return Ok(if a == b && c == d { Status::Entailed } else { Status::Settled });
            }
            store.narrow(x, b - excess, a + room)?;
            store.narrow(y, d - excess, c + room)?;
            store.narrow(z, f - room, e + excess)?;
        }
    }
}
