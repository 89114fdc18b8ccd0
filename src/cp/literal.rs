//! What the engine reasons about: literals, the two sides of an integer variable, views and facts.

use std::ops::{Add, Neg, Not, Sub};

/// A Boolean variable or its negation.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Lit(pub(super) u32);

/// An integer variable or its negative, so that an upper bound is the lower bound of the other side.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Side(pub(super) u32);

/// A side plus a constant.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct View {
    pub(crate) side: Side,
    pub(crate) offset: i64,
}

/// What a search can decide and a propagator can infer. A bound needs no literal until a learned clause has it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum Fact {
    Lit(Lit),
    AtLeast(Side, i64),
}

impl Lit {
    pub(crate) const TRUE: Self = Self(0);
    pub(crate) const FALSE: Self = Self(1);

    #[inline]
    pub(super) fn positive(var: usize) -> Self {
        Self(2 * var as u32)
    }

    #[inline]
    pub(super) fn var(self) -> usize {
        self.0 as usize / 2
    }

    #[inline]
    pub(super) fn index(self) -> usize {
        self.0 as usize
    }

    #[inline]
    pub(super) fn is_positive(self) -> bool {
        self.0 & 1 == 0
    }

    /// Itself if `holds`, and otherwise its negation.
    #[inline]
    pub(super) fn is(self, holds: bool) -> Self {
        Self(self.0 ^ u32::from(!holds))
    }
}

impl Side {
    /// The variable that is always 0.
    pub(crate) const ZERO: Self = Self(0);

    #[inline]
    pub(super) fn positive(var: usize) -> Self {
        Self(2 * var as u32)
    }

    #[inline]
    pub(super) fn var(self) -> usize {
        self.0 as usize / 2
    }

    #[inline]
    pub(super) fn index(self) -> usize {
        self.0 as usize
    }

    #[inline]
    pub(super) fn sign(self) -> i64 {
        1 - 2 * i64::from(self.0 & 1)
    }
}

impl View {
    pub(crate) fn constant(value: i64) -> Self {
        Self { side: Side::ZERO, offset: value }
    }

    #[inline]
    pub(crate) fn at_least(self, value: i64) -> Fact {
        Fact::AtLeast(self.side, value - self.offset)
    }

    #[inline]
    pub(crate) fn at_most(self, value: i64) -> Fact {
        (-self).at_least(-value)
    }

    /// The least value that a fact about its lower bound gives it.
    #[inline]
    pub(super) fn bound_in(self, fact: Fact) -> i64 {
        debug_assert!(matches!(fact, Fact::AtLeast(side, _) if side == self.side));
        if let Fact::AtLeast(_, value) = fact { value + self.offset } else { i64::MIN }
    }
}

impl From<Side> for View {
    #[inline]
    fn from(side: Side) -> Self {
        Self { side, offset: 0 }
    }
}

impl From<Lit> for Fact {
    #[inline]
    fn from(lit: Lit) -> Self {
        Self::Lit(lit)
    }
}

impl Not for Lit {
    type Output = Self;

    #[inline]
    fn not(self) -> Self {
        Self(self.0 ^ 1)
    }
}

impl Not for Fact {
    type Output = Self;

    #[inline]
    fn not(self) -> Self {
        match self {
            Self::Lit(lit) => Self::Lit(!lit),
            Self::AtLeast(side, value) => Self::AtLeast(-side, 1 - value),
        }
    }
}

impl Neg for Side {
    type Output = Self;

    #[inline]
    fn neg(self) -> Self {
        Self(self.0 ^ 1)
    }
}

impl Neg for View {
    type Output = Self;

    #[inline]
    fn neg(self) -> Self {
        Self { side: -self.side, offset: -self.offset }
    }
}

impl Add<i64> for View {
    type Output = Self;

    #[inline]
    fn add(self, constant: i64) -> Self {
        Self { offset: self.offset + constant, ..self }
    }
}

impl Sub<i64> for View {
    type Output = Self;

    #[inline]
    fn sub(self, constant: i64) -> Self {
        self + -constant
    }
}
