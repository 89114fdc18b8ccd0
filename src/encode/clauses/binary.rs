//! Arithmetic on numbers in binary, lowest digit first.

use std::collections::VecDeque;

use super::gates::{FALSE, Gates, TRUE};
use crate::encode::flat::Test;
use crate::problem::cnf::Lit;

/// A constant, plus the weight of each true literal.
#[derive(Clone, Debug, Default)]
pub(super) struct Weighted {
    pub(super) terms: Vec<(i128, Lit)>,
    pub(super) constant: i128,
}

/// A number that is `least` more than its digits say.
#[derive(Clone, Debug)]
pub(super) struct Digits {
    pub(super) bits: Vec<Lit>,
    pub(super) least: i128,
}

/// The digits that a number needs.
pub(super) fn width(most: u128) -> usize {
    (u128::BITS - most.leading_zeros()) as usize
}

fn digit(number: i128, place: usize) -> bool {
    number >> place.min(127) & 1 == 1
}

/// The literals that all hold when the digits spell this number.
pub(super) fn spelling(bits: &[Lit], number: i128) -> impl Iterator<Item = Lit> {
    bits.iter().enumerate().map(move |(place, &bit)| bit ^ !digit(number, place))
}

impl Weighted {
    pub(super) fn add(&mut self, factor: i128, other: &Self) {
        self.terms.extend(other.terms.iter().map(|&(weight, lit)| (factor * weight, lit)));
        self.constant += factor * other.constant;
    }
}

impl Gates {
    pub(super) fn product(&mut self, one: &Weighted, other: &Weighted) -> Weighted {
        let mut product = Weighted::default();
        product.add(one.constant, other);
        for &(weight, lit) in &one.terms {
            product.terms.push((weight * other.constant, lit));
            for &(factor, second) in &other.terms {
                product.terms.push((weight * factor, self.and([lit, second])));
            }
        }
        product
    }

    /// Adds up each column with adders, whose carries go to the next.
    pub(super) fn total(&mut self, sum: &Weighted) -> Digits {
        let mut columns: Vec<VecDeque<Lit>> = Vec::new();
        let mut least = sum.constant;
        for &(weight, lit) in sum.terms.iter().filter(|&&(_, lit)| lit != FALSE) {
            // A negative weight becomes a positive one on the negation.
            least += weight.min(0);
            columns.resize(columns.len().max(width(weight.unsigned_abs())), VecDeque::new());
            for place in (0..width(weight.unsigned_abs())).filter(|&p| digit(weight.abs(), p)) {
                columns[place].push_back(lit ^ (weight < 0));
            }
        }
        let (mut bits, mut carries) = (Vec::new(), Vec::new());
        while bits.len() < columns.len() || !carries.is_empty() {
            let mut column = columns.get_mut(bits.len()).map(std::mem::take).unwrap_or_default();
            column.extend(carries.drain(..));
            while column.len() > 1 {
                let (a, b) = (column[0], column[1]);
                column.drain(..2);
                let (sum, carry) = match column.pop_front() {
                    Some(c) => self.full_adder(a, b, c),
                    None => (self.xor(a, b), self.and([a, b])),
                };
                column.push_back(sum);
                carries.push(carry);
            }
            bits.push(column.pop_front().unwrap_or(FALSE));
        }
        Digits { bits, least }
    }

    /// A literal that holds exactly when the comparison does.
    pub(super) fn compare(&mut self, number: &Digits, test: Test, value: i128) -> Lit {
        let (bits, excess) = (&number.bits, value - number.least);
        let fits = excess >= 0 && width(excess as u128) <= bits.len();
        match test {
            Test::NotEqual => !self.compare(number, Test::Equal, value),
            Test::Above => !self.compare(number, Test::AtMost, value),
            Test::Equal if fits => self.and(spelling(bits, excess)),
            Test::AtMost if fits => bits.iter().enumerate().fold(TRUE, |lower, (place, &bit)| {
                if digit(excess, place) { self.or([!bit, lower]) } else { self.and([!bit, lower]) }
            }),
            Test::AtMost if excess >= 0 => TRUE,
            _ => FALSE,
        }
    }
}
