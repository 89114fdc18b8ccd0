//! Integer variables as Booleans. Each of a variable's three encodings is made when first needed,
//! and is tied to the others, so that a value is exactly one assignment.

use super::Encoder;
use super::binary::{Digits, Weighted, spelling, width};
use super::gates::{FALSE, PAIRWISE, TRUE};
use crate::encode::flat::{Atom, Test};
use crate::problem::cnf::{Assignment, Lit};
use crate::problem::model::{Ranges, VarId};

/// The most values that get a literal each although only their digits are needed.
const FEW: u64 = 16;

#[derive(Clone, Debug, Default)]
pub(super) struct Number {
    pub(super) domain: Ranges,
    pub(super) size: u64,
    pub(super) low: i64,
    pub(super) high: i64,
    /// The values, once `order` or `direct` is made.
    values: Vec<i64>,
    /// For each value, that the variable is at most that.
    order: Vec<Lit>,
    /// For each value, that the variable has it.
    direct: Vec<Lit>,
    /// The excess over `low`.
    pub(super) bits: Vec<Lit>,
}

impl Number {
    pub(super) fn new(domain: Ranges) -> Self {
        let ((low, high), size) = (domain.bounds().unwrap_or_default(), domain.len());
        Self { domain, size, low, high, ..Self::default() }
    }

    pub(super) fn width(&self) -> usize {
        width(self.high.abs_diff(self.low).into())
    }

    pub(super) fn is_encoded(&self) -> bool {
        self.size == 1 || !self.values.is_empty() || !self.bits.is_empty()
    }

    pub(super) fn decode(&self, assignment: &Assignment) -> i64 {
        let holds = |&lit: &Lit| lit == TRUE || assignment.is_true(lit);
        if let Some(place) =
            self.order.iter().position(holds).or(self.direct.iter().position(holds))
        {
            return self.values[place];
        }
        self.low + self.bits.iter().rev().fold(0, |sum, bit| 2 * sum + i64::from(holds(bit)))
    }

    /// Literals, perhaps constant, that all hold exactly when it has this value of its domain.
    pub(super) fn pattern(&self, value: i64) -> Vec<Lit> {
        match self.values.binary_search(&value) {
            Ok(place) if !self.direct.is_empty() => vec![self.direct[place]],
            Ok(0) => vec![self.order[0]],
            Ok(place) => vec![!self.order[place - 1], self.order[place]],
            Err(_) => spelling(&self.bits, (value - self.low).into()).collect(),
        }
    }
}

impl Encoder {
    pub(super) fn add_number(&mut self, low: i64, high: i64) -> VarId {
        self.numbers.push(Number::new(Ranges::between(low, high)));
        self.numbers.len() - 1
    }

    /// Whether it may have a literal for each value.
    pub(super) fn is_unary(&self, var: VarId) -> bool {
        self.numbers[var].size <= self.style.most_values
    }

    pub(super) fn values(&self, var: VarId) -> Vec<i64> {
        self.numbers[var].domain.iter().collect()
    }

    pub(super) fn order(&mut self, var: VarId) -> &[Lit] {
        if self.numbers[var].order.is_empty() {
            let values = self.values(var);
            let order: Vec<Lit> =
                (1..values.len()).map(|_| !self.gates.fresh()).chain([TRUE]).collect();
            order.windows(2).for_each(|pair| self.gates.clause([!pair[0], pair[1]]));
            (self.numbers[var].values, self.numbers[var].order) = (values, order);
            if !self.numbers[var].direct.is_empty() {
                let Number { order, direct, .. } = &self.numbers[var];
                for (place, (&at_most, &is)) in order.iter().zip(direct).enumerate() {
                    let below = place.checked_sub(1).map_or(FALSE, |place| order[place]);
                    self.gates.clause([!is, at_most]);
                    self.gates.clause([!is, !below]);
                    self.gates.clause([is, below, !at_most]);
                }
            } else if !self.numbers[var].bits.is_empty() {
                self.direct(var);
            }
        }
        &self.numbers[var].order
    }

    fn direct(&mut self, var: VarId) -> &[Lit] {
        let size = self.numbers[var].size as usize;
        if self.numbers[var].direct.is_empty() && !(3..=PAIRWISE).contains(&size) {
            // The order encoding is also a small way to say "exactly one".
            self.order(var);
        }
        if self.numbers[var].direct.is_empty() {
            let order = &self.numbers[var].order;
            let direct: Vec<Lit> = if order.is_empty() {
                let direct: Vec<Lit> = (0..size).map(|_| self.gates.fresh()).collect();
                self.gates.at_most_one(&direct);
                direct
            } else {
                let steps = [FALSE].iter().chain(order).zip(order);
                steps.map(|(&below, &at_most)| self.gates.and([!below, at_most])).collect()
            };
            if size > 2 {
                self.gates.clause(direct.iter().copied());
            }
            let number = &mut self.numbers[var];
            (number.values, number.direct) = (number.domain.iter().collect(), direct);
            for (&value, &is) in number.values.iter().zip(&number.direct) {
                let digits = spelling(&number.bits, (value - number.low).into());
                digits.for_each(|digit| self.gates.clause([!is, digit]));
            }
        }
        &self.numbers[var].direct
    }

    pub(super) fn digits(&mut self, var: VarId) -> Digits {
        let number = &self.numbers[var];
        let (low, width) = (number.low, number.width());
        if number.bits.is_empty() && width > 0 {
            if !number.values.is_empty() || number.size <= FEW.min(self.style.most_values) {
                self.direct(var);
                let Number { values, direct, .. } = &self.numbers[var];
                let bit = |place| {
                    let cases = values.iter().zip(direct);
                    let cases = cases.filter(|&(value, _)| (value - low) >> place & 1 == 1);
                    self.gates.or(cases.map(|(_, &is)| is))
                };
                self.numbers[var].bits = (0..width).map(bit).collect();
            } else {
                let bits = (0..width).map(|_| self.gates.fresh()).collect();
                let digits = Digits { bits, least: low.into() };
                let mut within = Vec::new();
                for &(first, last) in self.numbers[var].domain.runs() {
                    let sides = match first == last {
                        true => vec![(Test::Equal, first)],
                        false => vec![(Test::Above, first - 1), (Test::AtMost, last)],
                    };
                    let side =
                        |(test, value): (_, i64)| self.gates.compare(&digits, test, value.into());
                    let sides: Vec<Lit> = sides.into_iter().map(side).collect();
                    within.push(self.gates.and(sides));
                }
                self.gates.clause(within);
                self.numbers[var].bits = digits.bits;
            }
        }
        Digits { bits: self.numbers[var].bits.clone(), least: low.into() }
    }

    pub(super) fn weighted(&mut self, var: VarId) -> Weighted {
        let Number { size, low, high, .. } = self.numbers[var];
        let terms = match size {
            2 => vec![((high - low).into(), !self.at_most(var, low))],
            _ => (0..).map(|place| 1 << place).zip(self.digits(var).bits).collect(),
        };
        Weighted { terms, constant: low.into() }
    }

    pub(super) fn at_most(&mut self, var: VarId, value: i64) -> Lit {
        let Number { low, high, .. } = self.numbers[var];
        if value < low || value >= high {
            return TRUE ^ (value < low);
        }
        if !self.is_unary(var) {
            return self.compared(Atom::new(var, Test::AtMost, value));
        }
        self.order(var);
        let Number { values, order, .. } = &self.numbers[var];
        order[values.partition_point(|&other| other <= value) - 1]
    }

    pub(super) fn equal(&mut self, var: VarId, value: i64) -> Lit {
        if !self.numbers[var].domain.contains(value) {
            return FALSE;
        }
        if !self.is_unary(var) {
            return self.compared(Atom::new(var, Test::Equal, value));
        }
        self.direct(var);
        let Number { values, direct, .. } = &self.numbers[var];
        direct[values.partition_point(|&other| other < value)]
    }

    fn compared(&mut self, atom: Atom) -> Lit {
        if let Some(&lit) = self.comparisons.get(&atom) {
            return lit;
        }
        let digits = self.digits(atom.var);
        let lit = self.gates.compare(&digits, atom.test, atom.value.into());
        self.comparisons.insert(atom, lit);
        lit
    }

    pub(super) fn atom(&mut self, atom: Atom) -> Lit {
        match atom.test {
            Test::Equal => self.equal(atom.var, atom.value),
            Test::AtMost => self.at_most(atom.var, atom.value),
            Test::NotEqual | Test::Above => !self.atom(!atom),
        }
    }

    pub(super) fn member(&mut self, var: VarId, set: &Ranges) -> Lit {
        let inside = self.numbers[var].domain.intersection(set);
        let within = |&(first, last): &(i64, i64)| {
            if first == last {
                return self.equal(var, first);
            }
            let sides = [!self.at_most(var, first - 1), self.at_most(var, last)];
            self.gates.and(sides)
        };
        let runs: Vec<Lit> = inside.runs().iter().map(within).collect();
        self.gates.or(runs)
    }
}
