//! A relation applied to variables.

use std::fmt;

use super::{Position, Relation};
use crate::base::{Error, Result, counted};
use crate::problem::cnf::{Lit, Var};

/// A relation applied to at most three variables, which may repeat. It is displayed as a line of a file.
///
/// ```
/// use arcwise::{Constraint, Relation, Var};
///
/// let [x, y] = [1, 2].map(|number| Var::new(number).unwrap());
/// assert_eq!(Constraint::new(Relation::new(238), &[x, y])?.to_string(), "238: 1 2 0");
/// assert!(Constraint::new(Relation::new(22), &[x, y]).is_err());
/// # Ok::<(), arcwise::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Constraint {
    /// As written, and aligned to the end, so that position `p` is at `2 - p`.
    scope: [Var; 3],
    arity: u8,
    relation: Relation,
}

impl Constraint {
    /// Applies a relation to variables, of which the last is position 0.
    ///
    /// It fails if there are more than three, or if the relation depends on a position left empty.
    #[inline]
    pub fn new(relation: Relation, variables: &[Var]) -> Result<Self> {
        let Some(empty) = 3usize.checked_sub(variables.len()) else {
            return Err(Error::input("a constraint has at most three variables"));
        };
        match Position::ALL[..empty].iter().find(|&&p| !relation.is_irrelevant(p)) {
            Some(&position) => Err(depends_on_empty(relation, position, variables.len())),
            None => Ok(Self::of(relation, variables)),
        }
    }

    /// [`new`](Self::new) for callers that know that the relation fits the variables.
    #[inline]
    pub(crate) fn of(relation: Relation, variables: &[Var]) -> Self {
        let none = Var::default();
        let scope = match *variables {
            [a, b, c] => [a, b, c],
            [b, c] => [none, b, c],
            [c] => [none, none, c],
            _ => [none; 3],
        };
        let empty = &Position::ALL[..3 - variables.len()];
        debug_assert!(empty.iter().all(|&position| relation.is_irrelevant(position)));
        Self { scope, arity: variables.len() as u8, relation }
    }

    /// Applies a relation to at most three literals, by negating the positions of the negative ones.
    #[inline]
    pub(crate) fn on_literals(mut relation: Relation, literals: &[Lit]) -> Self {
        let mut scope = [Var::default(); 3];
        let empty = 3 - literals.len();
        for (place, lit) in (empty..3).zip(literals) {
            scope[place] = lit.var();
            if !lit.is_positive() {
                relation = relation.negate(Position::ALL[place]);
            }
        }
        Self::of(relation, &scope[empty..])
    }

    /// The constraint that one of at most three literals is true.
    #[inline]
    pub(crate) fn clause(literals: &[Lit]) -> Self {
        Self::on_literals(Relation::new([0, 170, 238, 254][literals.len()]), literals)
    }

    /// The relation.
    #[inline]
    pub fn relation(&self) -> Relation {
        self.relation
    }

    /// The variables as a line lists them.
    #[inline]
    pub fn variables(&self) -> &[Var] {
        &self.scope[3 - usize::from(self.arity)..]
    }

    /// The variable at a position that is not empty.
    #[inline]
    pub(crate) fn at(&self, position: Position) -> Var {
        self.scope[2 - position.index()]
    }

    /// The positions that have a variable, as a line lists them.
    #[inline]
    pub(crate) fn positions(&self) -> &'static [Position] {
        &Position::ALL[3 - usize::from(self.arity)..]
    }

    /// Another relation on the same variables.
    #[inline]
    pub(crate) fn with_relation(self, relation: Relation) -> Self {
        Self { relation, ..self }
    }

    /// The same relation on other variables.
    #[inline]
    pub(crate) fn renamed(mut self, name: impl Fn(Var) -> Var) -> Self {
        self.scope[3 - usize::from(self.arity)..].iter_mut().for_each(|var| *var = name(*var));
        self
    }

    /// The same constraint with its variables in increasing order.
    #[inline]
    pub(crate) fn sorted(mut self) -> Self {
        for place in [0, 1, 0] {
            if place + usize::from(self.arity) >= 3 && self.scope[place] > self.scope[place + 1] {
                self.scope.swap(place, place + 1);
                self.relation = self.relation.swap(Position::ALL[place], Position::ALL[place + 1]);
            }
        }
        self
    }

    /// The same constraint on distinct variables, each of which matters.
    #[inline]
    pub(crate) fn simplified(self) -> Self {
        use Position::{A, B, C};
        let Self { mut scope, arity, mut relation } = self;
        for (original, copy) in [(C, B), (C, A), (B, A)] {
            if copy.index() < usize::from(arity) && self.at(original) == self.at(copy) {
                relation = relation.identify(original, copy);
            }
        }
        // Move the positions that matter down to 0, keeping their order.
        let mut kept = 0;
        for position in [C, B, A] {
            if !relation.is_irrelevant(position) {
                relation = relation.swap(position, [C, B, A][kept]);
                scope[2 - kept] = self.at(position);
                kept += 1;
            }
        }
        Self::of(relation, &scope[3 - kept..])
    }
}

#[cold]
fn depends_on_empty(relation: Relation, position: Position, arity: usize) -> Error {
    Error::input(format!(
        "relation {} depends on position {}, but the constraint has only {}",
        relation.number(),
        position.index(),
        counted(arity, "variable"),
    ))
}

impl fmt::Display for Constraint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:", self.relation.number())?;
        self.variables().iter().try_for_each(|var| write!(f, " {var}"))?;
        f.write_str(" 0")
    }
}
