//! Boolean variables and their literals.

use std::fmt;
use std::ops::{BitXor, Not};

use crate::base::limits;

/// A Boolean variable. Variables are numbered from 1, as in files.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Var(u32);

/// A variable or its negation. It is displayed as in DIMACS: `3` or `-3`.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Lit(u32);

impl Var {
    /// The variable with this number, unless it is 0 or past the limit on variables.
    #[inline]
    pub fn new(number: u32) -> Option<Self> {
        (1..=limits::VARIABLES).contains(&u64::from(number)).then(|| Self(number - 1))
    }

    /// The number, from 1.
    #[inline]
    pub fn number(self) -> u32 {
        self.0 + 1
    }

    /// The literal that is true when the variable has this value.
    #[inline]
    pub fn lit(self, value: bool) -> Lit {
        Lit(self.0 << 1 | u32::from(!value))
    }

    #[inline]
    pub(crate) const fn from_index(index: usize) -> Self {
        Self(index as u32)
    }

    /// The place in a table of variables, from 0.
    #[inline]
    pub(crate) fn index(self) -> usize {
        self.0 as usize
    }

    /// The first `count` variables.
    pub(crate) fn all(count: usize) -> impl DoubleEndedIterator<Item = Self> + Clone {
        (0..count).map(Self::from_index)
    }
}

impl Lit {
    /// The literal that DIMACS writes as this number, unless it is 0 or past the limit on variables.
    pub fn new(number: i32) -> Option<Self> {
        Some(Var::new(number.unsigned_abs())?.lit(number > 0))
    }

    /// The variable.
    #[inline]
    pub fn var(self) -> Var {
        Var(self.0 >> 1)
    }

    /// The value of the variable that makes this literal true.
    #[inline]
    pub fn is_positive(self) -> bool {
        self.0 & 1 == 0
    }

    #[inline]
    pub(crate) const fn from_index(index: usize) -> Self {
        Self(index as u32)
    }

    /// The place in a table of literals; a literal and its negation are neighbours.
    #[inline]
    pub(crate) fn index(self) -> usize {
        self.0 as usize
    }
}

impl Not for Lit {
    type Output = Self;

    #[inline]
    fn not(self) -> Self {
        Self(self.0 ^ 1)
    }
}

/// Negates the literal if the flag is set.
impl BitXor<bool> for Lit {
    type Output = Self;

    #[inline]
    fn bitxor(self, negate: bool) -> Self {
        Self(self.0 ^ u32::from(negate))
    }
}

impl fmt::Display for Var {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.number().fmt(f)
    }
}

impl fmt::Debug for Var {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "x{self}")
    }
}

impl fmt::Display for Lit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let number = i64::from(self.var().number());
        (if self.is_positive() { number } else { -number }).fmt(f)
    }
}

impl fmt::Debug for Lit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// Appends each literal and a space.
#[inline]
pub(crate) fn push_literals(text: &mut Vec<u8>, literals: impl IntoIterator<Item = Lit>) {
    let mut digits = itoa::Buffer::new();
    for lit in literals {
        // Signs are as good as random, so write one always and keep it without a branch.
        text.push(b'-');
        text.truncate(text.len() - usize::from(lit.is_positive()));
        text.extend_from_slice(digits.format(lit.var().number()).as_bytes());
        text.push(b' ');
    }
}
