//! Makes Boolean variables, and says what they stand for.

use super::{Boolean, Store};
use crate::cp::literal::{Fact, Lit, Side, View};

/// What a Boolean variable says when it is true. The side is the positive one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::cp) enum Meaning {
    Nothing,
    Equal(Side, i64),
    AtLeast(Side, i64),
}

impl Store {
    pub(in crate::cp) fn booleans(&self) -> usize {
        self.booleans.len()
    }

    fn push_boolean(&mut self, owner: u32, value: i64) -> Lit {
        self.booleans.push(Boolean { position: 0, owner, value });
        self.truth.extend([0, 0]);
        Lit::positive(self.booleans.len() - 1)
    }

    pub(in crate::cp) fn add_boolean(&mut self) -> Lit {
        self.push_boolean(0, 0)
    }

    /// At the root, gives a variable a literal for each value, unless it has them.
    pub(in crate::cp) fn add_values(&mut self, side: Side) {
        let up = View::from(Side::positive(side.var()));
        if self.has_values(up) {
            return;
        }
        let (span, first, values) = (self.bounds(up), self.booleans.len(), self.ranges(up));
        self.sizes[side.var()] = values.len() as u32;
        // False literals in a few small gaps spare every later search for a rank.
        if span.1.abs_diff(span.0) < 2 * values.len() {
            self.shapes[side.var()].gaps = 0;
        }
        for value in self.ranges(up).iter() {
            let lit = self.push_boolean(up.side.0 | 1, value);
            if !values.contains(value) {
                self.truth[lit.index()..].copy_from_slice(&[-1, 1]);
            }
        }
        let base = first as i64 - self.rank(up.side, span.0);
        self.shapes[side.var()].span = span;
        self.shapes[side.var()].base = base;
        if span.0 == span.1 {
            self.truth[2 * first..].copy_from_slice(&[1, -1]);
        }
    }

    #[inline]
    pub(in crate::cp) fn meaning(&self, var: usize) -> Meaning {
        match self.booleans[var] {
            Boolean { owner: 0, .. } => Meaning::Nothing,
            Boolean { owner, value, .. } if owner & 1 == 1 => {
                Meaning::Equal(Side(owner & !1), value)
            }
            Boolean { owner, value, .. } => Meaning::AtLeast(Side(owner), value),
        }
    }

    /// The literal of a bound becomes that bound.
    #[inline]
    pub(in crate::cp) fn fact(&self, lit: Lit) -> Fact {
        match self.meaning(lit.var()) {
            Meaning::AtLeast(side, value) if lit.is_positive() => Fact::AtLeast(side, value),
            Meaning::AtLeast(side, value) => Fact::AtLeast(-side, 1 - value),
            _ => lit.into(),
        }
    }

    /// A bound's literal, or else its value on the positive side and its place among that variable's literals.
    #[inline]
    pub(in crate::cp) fn find_literal(&self, side: Side, value: i64) -> Result<Lit, (i64, usize)> {
        let is_lower = side.sign() > 0;
        let value =
            self.round_up(Side::positive(side.var()), if is_lower { value } else { 1 - value });
        let list = &self.thresholds[side.var()];
        let place = list.binary_search_by_key(&value, |threshold| threshold.0);
        place.map(|place| list[place].1.is(is_lower)).map_err(|place| (value, place))
    }

    /// The literal of a fact, which is made if there is none.
    pub(in crate::cp) fn literal(&mut self, fact: Fact) -> Lit {
        let (side, value) = match fact {
            Fact::Lit(lit) => return lit,
            Fact::AtLeast(side, value) => (side, value),
        };
        let (threshold, place) = match self.find_literal(side, value) {
            Ok(lit) => return lit,
            Err(missing) => missing,
        };
        let known =
            [true, false].into_iter().find(|&holds| self.holds(if holds { fact } else { !fact }));
        let known = known.map(|holds| (holds, self.position(if holds { fact } else { !fact })));
        if let Some((holds, 0)) = known {
            return Lit::TRUE.is(holds);
        }
        let lit = match self.spare.pop() {
            Some(var) => Lit::positive(var as usize),
            None => self.add_boolean(),
        };
        self.booleans[lit.var()] = Boolean { position: 0, owner: side.0 & !1, value: threshold };
        (self.truth[lit.index()], self.truth[(!lit).index()]) = (0, 0);
        self.thresholds.push(side.var(), (threshold, lit));
        self.thresholds[side.var()][place..].rotate_right(1);
        let lit = lit.is(side.sign() > 0);
        if let Some((holds, position)) = known {
            (self.truth[lit.is(holds).index()], self.truth[lit.is(!holds).index()]) = (1, -1);
            self.booleans[lit.var()].position = position as u32;
            self.late.push((position as u32, lit.is(holds)));
        }
        lit
    }

    /// At a sealed root, takes back the literals of bounds that are no longer wanted. Each is left true, and meaningless.
    pub(in crate::cp) fn recycle(&mut self, is_unwanted: impl Fn(usize) -> bool) {
        for var in 0..self.integers() {
            self.thresholds.retain(var, |&(_, lit)| {
                let is_kept = !is_unwanted(lit.var());
                if !is_kept {
                    (self.truth[lit.index()], self.truth[(!lit).index()]) = (1, -1);
                    self.booleans[lit.var()] = Boolean { position: 0, owner: 0, value: 0 };
                    self.spare.push(lit.var() as u32);
                }
                is_kept
            });
        }
    }
}

impl Store {
    /// The literals of a variable's bounds.
    pub(in crate::cp) fn thresholds(&self, side: Side) -> impl Iterator<Item = Lit> + '_ {
        self.thresholds[side.var()].iter().map(|threshold| threshold.1)
    }
}
