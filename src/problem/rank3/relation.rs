//! A relation of rank 3 is one byte: its truth table.

use std::fmt;
use std::ops::{BitAnd, BitOr, BitXor, Not};

/// One of the three places of a relation. In `R: a b c 0`, the last variable is position 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Position {
    /// Position 2, the first variable of a full line. It is worth 4 in a row's number.
    A = 2,
    /// Position 1.
    B = 1,
    /// Position 0, the last variable of a line. It is worth 1 in a row's number.
    C = 0,
}

impl Position {
    /// The positions as a line lists them.
    pub const ALL: [Self; 3] = [Self::A, Self::B, Self::C];

    /// The position's number: 2 for `A`, down to 0 for `C`.
    pub const fn index(self) -> usize {
        self as usize
    }

    pub(crate) const fn letter(self) -> char {
        ['c', 'b', 'a'][self.index()]
    }

    /// The rows in which this position has this value.
    pub(crate) const fn rows_where(self, value: bool) -> u8 {
        let rows = [0b1010_1010, 0b1100_1100, 0b1111_0000][self.index()];
        if value { rows } else { !rows }
    }

    /// Exchanges each row with the one that differs from it in this position alone.
    const fn flip(self, rows: u8) -> u8 {
        let distance = 1 << self.index();
        (rows & self.rows_where(true)) >> distance | (rows & self.rows_where(false)) << distance
    }
}

/// A Boolean relation on three positions. It holds for `a b c` when bit `4a + 2b + c` of its number is set.
///
/// The operators `&`, `|`, `^` and `!` combine relations row by row.
///
/// ```
/// use arcwise::{Position, Relation};
///
/// let one_in_three = Relation::new(22);
/// assert!(one_in_three.holds(false, true, false));
/// assert_eq!(one_in_three.reduce(Position::A, true), Relation::new(17));
/// ```
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Relation(u8);

impl Relation {
    /// R0, which never holds.
    pub const NEVER: Self = Self(0);
    /// R255, which always holds.
    pub const ALWAYS: Self = Self(255);

    /// The relation with this number.
    pub const fn new(number: u8) -> Self {
        Self(number)
    }

    /// The relation with this truth table.
    pub fn from_fn(holds: impl Fn(bool, bool, bool) -> bool) -> Self {
        let bit = |row: u8| u8::from(holds(row & 4 != 0, row & 2 != 0, row & 1 != 0)) << row;
        Self((0..8).map(bit).sum())
    }

    /// The relation that asks one position to have one value.
    pub const fn literal(position: Position, value: bool) -> Self {
        Self(position.rows_where(value))
    }

    /// The number, from 0 to 255.
    pub const fn number(self) -> u8 {
        self.0
    }

    /// Looks up a row of the truth table.
    pub const fn holds(self, a: bool, b: bool, c: bool) -> bool {
        self.has_row(4 * a as u8 + 2 * b as u8 + c as u8)
    }

    pub(crate) const fn has_row(self, row: u8) -> bool {
        self.0 >> row & 1 == 1
    }

    /// The numbers of the rows in which it holds.
    pub(crate) fn rows(self) -> impl Iterator<Item = u8> + Clone {
        (0..8).filter(move |&row| self.has_row(row))
    }

    /// In how many of the eight rows it holds.
    pub const fn count_rows(self) -> u32 {
        self.0.count_ones()
    }

    /// Fixes one position. The result keeps its rank and no longer depends on that position.
    #[must_use]
    #[inline]
    pub const fn reduce(self, position: Position, value: bool) -> Self {
        let rows = self.0 & position.rows_where(value);
        Self(rows | position.flip(rows))
    }

    /// Whether the value at this position never matters.
    #[inline]
    pub const fn is_irrelevant(self, position: Position) -> bool {
        position.flip(self.0) == self.0
    }

    /// The value that this position has in every row that holds. R0, which has no row, forces nothing.
    #[inline]
    pub const fn forced(self, position: Position) -> Option<bool> {
        let can_be_true = self.0 & position.rows_where(true) != 0;
        let can_be_false = self.0 & position.rows_where(false) != 0;
        if can_be_true == can_be_false { None } else { Some(can_be_true) }
    }

    /// The same relation with the opposite value at one position.
    #[must_use]
    #[inline]
    pub const fn negate(self, position: Position) -> Self {
        Self(position.flip(self.0))
    }

    /// The same relation with two positions exchanged.
    #[must_use]
    #[inline]
    pub const fn swap(self, one: Position, other: Position) -> Self {
        let differ = one.rows_where(true) ^ other.rows_where(true);
        Self(self.0 & !differ | one.flip(other.flip(self.0 & differ)))
    }

    /// Makes `copy` take the value of `original`, as when one variable stands in both. The result
    /// no longer depends on `copy`.
    #[inline]
    pub(crate) const fn identify(self, original: Position, copy: Position) -> Self {
        let when_true = self.reduce(copy, true).0 & original.rows_where(true);
        let when_false = self.reduce(copy, false).0 & original.rows_where(false);
        Self(when_true | when_false)
    }

    /// Whether the other positions leave this one at most one value, as a gate's inputs do its output.
    #[inline]
    pub(crate) const fn determines(self, position: Position) -> bool {
        position.flip(self.0) & self.0 == 0
    }

    /// Whether it is R0 or R255.
    pub(crate) const fn is_constant(self) -> bool {
        self.0 == 0 || self.0 == 255
    }
}

impl Not for Relation {
    type Output = Self;

    fn not(self) -> Self {
        Self(!self.0)
    }
}

impl BitAnd for Relation {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl BitOr for Relation {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitXor for Relation {
    type Output = Self;

    fn bitxor(self, other: Self) -> Self {
        Self(self.0 ^ other.0)
    }
}

/// Displayed as `R22`.
impl fmt::Display for Relation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("R{}", self.0))
    }
}

impl fmt::Debug for Relation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The relation that looks up `relation` after `change` has edited the row, by position.
    fn edited(relation: Relation, change: impl Fn(&mut [bool; 3])) -> Relation {
        Relation::from_fn(|a, b, c| {
            let mut row = [c, b, a];
            change(&mut row);
            relation.number() >> (4 * row[2] as u8 + 2 * row[1] as u8 + row[0] as u8) & 1 == 1
        })
    }

    #[test]
    fn the_algebra_agrees_with_the_truth_table() {
        for relation in (0..=255).map(Relation::new) {
            for position in Position::ALL {
                let p = position.index();
                let [low, high] = [false, true].map(|value| edited(relation, |row| row[p] = value));
                assert_eq!(relation.reduce(position, false), low);
                assert_eq!(relation.reduce(position, true), high);
                assert_eq!(relation.is_irrelevant(position), low == high);
                let forced = match (low.number(), high.number()) {
                    (0, 1..) => Some(true),
                    (1.., 0) => Some(false),
                    _ => None,
                };
                assert_eq!(relation.forced(position), forced);
                assert_eq!(relation.negate(position), edited(relation, |row| row[p] ^= true));
                for other in Position::ALL {
                    let q = other.index();
                    assert_eq!(
                        relation.swap(position, other),
                        edited(relation, |row| row.swap(p, q))
                    );
                    assert_eq!(
                        relation.identify(position, other),
                        edited(relation, |row| row[q] = row[p])
                    );
                }
            }
        }
    }

    #[test]
    fn known_numbers() {
        assert_eq!(Position::ALL.map(|p| Relation::literal(p, true).number()), [240, 204, 170]);
        assert_eq!(Relation::from_fn(|a, b, c| a ^ b ^ c).number(), 150);
        assert_eq!(Relation::from_fn(|_, b, c| !b | c).number(), 187);
        assert_eq!(Relation::new(22).count_rows(), 3);
    }
}
