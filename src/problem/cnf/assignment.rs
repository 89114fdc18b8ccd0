//! Values for some or all Boolean variables.

use std::fmt;

use super::{Lit, Var};

/// Values for some or all Boolean variables.
///
/// ```
/// use arcwise::{Assignment, Var};
///
/// let assignment = Assignment::from_values([true, false]);
/// assert_eq!(assignment.value(Var::new(2).unwrap()), Some(false));
/// assert_eq!(assignment.value(Var::new(3).unwrap()), None);
/// ```
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Assignment {
    /// One bit per literal, set where the literal is true. The last word is never 0.
    words: Vec<u64>,
}

impl Assignment {
    /// An assignment that gives no variable a value.
    pub fn new() -> Self {
        Self::default()
    }

    /// Gives the values to variables 1, 2, 3, … in turn.
    pub fn from_values(values: impl IntoIterator<Item = bool>) -> Self {
        let literal = |(index, value)| Var::from_index(index).lit(value);
        values.into_iter().enumerate().map(literal).collect()
    }

    /// Makes the first `count` variables false.
    pub(crate) fn all_false(count: usize) -> Self {
        const FALSE: u64 = 0xAAAA_AAAA_AAAA_AAAA;
        let mut words = vec![FALSE; count / 32];
        words.extend((!count.is_multiple_of(32)).then(|| FALSE >> (64 - 2 * (count % 32))));
        Self { words }
    }

    /// Makes a literal true, replacing any value that its variable had.
    #[inline]
    pub fn set(&mut self, lit: Lit) {
        let (word, bit) = (lit.index() / 64, lit.index() % 64);
        if word >= self.words.len() {
            self.words.resize(word + 1, 0);
        }
        self.words[word] = self.words[word] & !(1 << (bit ^ 1)) | 1 << bit;
    }

    /// The value of a variable, if it has one.
    #[inline]
    pub fn value(&self, var: Var) -> Option<bool> {
        let (high, low) = (self.is_true(var.lit(true)), self.is_true(var.lit(false)));
        (high | low).then_some(high)
    }

    /// Whether the literal's variable has the value that makes it true.
    #[inline]
    pub fn is_true(&self, lit: Lit) -> bool {
        self.words.get(lit.index() / 64).is_some_and(|word| word >> (lit.index() % 64) & 1 == 1)
    }

    /// The true literals, in the order of their variables.
    pub fn literals(&self) -> impl Iterator<Item = Lit> + '_ {
        Var::all(self.words.len() * 32).filter_map(|var| Some(var.lit(self.value(var)?)))
    }

    /// The variables among the first `count` that have no value.
    pub(crate) fn missing(&self, count: usize) -> impl Iterator<Item = Var> + '_ {
        let complete = self.words.iter().take_while(|word| word.count_ones() == 32).count();
        (complete * 32..count).map(Var::from_index).filter(|&var| self.value(var).is_none())
    }
}

impl FromIterator<Lit> for Assignment {
    fn from_iter<I: IntoIterator<Item = Lit>>(literals: I) -> Self {
        let mut assignment = Self::new();
        literals.into_iter().for_each(|lit| assignment.set(lit));
        assignment
    }
}

impl fmt::Debug for Assignment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.literals()).finish()
    }
}
