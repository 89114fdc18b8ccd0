//! Linear inequalities over literals and integers, in exact arithmetic.

use super::literal::{Fact, Lit, Side, View};
use super::store::Store;

/// A literal counts as 1 or 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum Summand {
    Lit(Lit),
    Side(Side),
}

/// `Σ coefficient × summand ≤ bound`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Inequality {
    pub(crate) terms: Vec<(i128, Summand)>,
    pub(crate) bound: i128,
}

pub(super) fn gcd(a: i128, b: i128) -> i128 {
    if b == 0 { a.abs() } else { gcd(b, a % b) }
}

impl Summand {
    #[inline]
    pub(crate) fn bounds(self, store: &Store) -> (i64, i64) {
        match self {
            Self::Lit(lit) => (store.is_true(lit).into(), (!store.is_false(lit)).into()),
            Self::Side(side) => store.bounds(side.into()),
        }
    }

    pub(crate) fn at_least(self, value: i64) -> Fact {
        match self {
            Self::Lit(lit) if value == 1 => lit.into(),
            Self::Lit(_) => Lit::TRUE.is(value < 1).into(),
            Self::Side(side) => Fact::AtLeast(side, value),
        }
    }

    pub(crate) fn at_most(self, value: i64) -> Fact {
        !self.at_least(value + 1)
    }

    /// The summand and the constant that add up to its negative.
    #[inline]
    pub(super) fn opposite(self) -> (Self, i128) {
        match self {
            Self::Lit(lit) => (Self::Lit(!lit), -1),
            Self::Side(side) => (Self::Side(-side), 0),
        }
    }

    #[inline]
    pub(super) fn is_positive(self) -> bool {
        match self {
            Self::Lit(lit) => lit.is_positive(),
            Self::Side(side) => side.sign() > 0,
        }
    }
}

impl Inequality {
    /// `one ≤ other`.
    pub(super) fn between(one: View, other: View) -> Self {
        let mut inequality = Self::default();
        inequality.add_view(1, one);
        inequality.add_view(-1, other);
        inequality
    }

    pub(super) fn add_view(&mut self, coefficient: i128, view: View) {
        self.terms.push((coefficient, Summand::Side(view.side)));
        self.bound -= coefficient * i128::from(view.offset);
    }

    /// The same sum, at least the bound.
    pub(super) fn reversed(&self) -> Self {
        let terms = self.terms.iter().map(|&(coefficient, summand)| (-coefficient, summand));
        Self { terms: terms.collect(), bound: -self.bound }
    }

    /// Adds a multiple of another; `None` on overflow.
    pub(super) fn add(&mut self, multiplier: i128, other: &Self) -> Option<()> {
        self.bound = self.bound.checked_add(multiplier.checked_mul(other.bound)?)?;
        for &(coefficient, summand) in &other.terms {
            self.terms.push((multiplier.checked_mul(coefficient)?, summand));
        }
        Some(())
    }

    fn flip_where(&mut self, is_flipped: impl Fn(i128, Summand) -> bool) {
        for (coefficient, summand) in
            self.terms.iter_mut().filter(|term| is_flipped(term.0, term.1))
        {
            let (opposite, constant) = summand.opposite();
            self.bound += *coefficient * constant;
            (*coefficient, *summand) = (-*coefficient, opposite);
        }
    }

    /// Leaves each variable once, as its positive literal or side.
    pub(super) fn merge(&mut self) {
        self.flip_where(|_, summand| !summand.is_positive());
        self.terms.sort_unstable_by_key(|term| term.1);
        self.terms.dedup_by(|next, kept| {
            kept.0 += if next.1 == kept.1 { next.0 } else { 0 };
            next.1 == kept.1
        });
        self.terms.retain(|term| term.0 != 0);
    }

    /// Leaves each variable once, with a positive coefficient.
    pub(super) fn normalise(&mut self) {
        self.merge();
        self.flip_where(|coefficient, _| coefficient < 0);
    }

    pub(super) fn drop_fixed(&mut self, store: &Store) {
        self.terms.retain(|&(coefficient, summand)| {
            let (low, high) = summand.bounds(store);
            self.bound -= if low == high { coefficient * i128::from(low) } else { 0 };
            low != high
        });
    }

    /// Divides by what the coefficients have in common, and rounds the bound down.
    pub(super) fn reduce(&mut self) {
        let divisor = self
            .terms
            .iter()
            .try_fold(0, |divisor, term| Some(gcd(divisor, term.0)).filter(|&gcd| gcd > 1));
        if let Some(divisor @ 2..) = divisor {
            self.terms.iter_mut().for_each(|term| term.0 /= divisor);
            self.bound = self.bound.div_euclid(divisor);
        }
    }

    /// Divides a normalised inequality, and rounds down. Each term is taken from its least value, so it stays true.
    pub(super) fn divide(&mut self, divisor: i128, store: &Store) {
        self.bound = self.slack_and_range(store).0.div_euclid(divisor);
        self.terms.retain_mut(|(coefficient, summand)| {
            *coefficient /= divisor;
            self.bound += *coefficient * i128::from(summand.bounds(store).0);
            *coefficient > 0
        });
    }

    /// How far the bound is above the least sum, and the greatest sum above that. It must be normalised.
    pub(super) fn slack_and_range(&self, store: &Store) -> (i128, i128) {
        self.terms.iter().fold((self.bound, 0), |(slack, range), &(coefficient, summand)| {
            let (low, high) = summand.bounds(store);
            (slack - coefficient * i128::from(low), range + coefficient * i128::from(high - low))
        })
    }
}
