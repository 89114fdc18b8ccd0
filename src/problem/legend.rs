//! The comments of a compiled file that say what its Boolean variables mean.
//!
//! `c when 4 -5: x = 3` says what holds when all those literals do. `c binary 6 7 8 plus 10: y` says
//! that `y` is 10 more than the number with those digits, lowest first.

use std::fmt;
use std::io::{self, Write};

use crate::problem::cnf::{Assignment, Lit};

pub(crate) enum Entry<'a> {
    When(Vec<Lit>, &'a str),
    Binary(Vec<Lit>, i64, &'a str),
}

pub(crate) struct Legend<'a>(Vec<Entry<'a>>);

impl<'a> Entry<'a> {
    pub(crate) fn parse(comment: &'a str) -> Option<Self> {
        let literals = |text: &str| -> Option<Vec<Lit>> {
            text.split_whitespace().map(|word| Lit::new(word.parse().ok()?)).collect()
        };
        let (head, text) = comment.split_once(": ")?;
        if let Some(head) = head.strip_prefix("when") {
            return Some(Self::When(literals(head)?, text)).filter(|_| text.contains(" = "));
        }
        let (digits, least) = head.strip_prefix("binary")?.split_once(" plus ")?;
        Some(Self::Binary(
            literals(digits).filter(|bits| bits.len() <= 64)?,
            least.parse().ok()?,
            text,
        ))
    }
}

impl fmt::Display for Entry<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let list =
            |literals: &[Lit]| literals.iter().map(|lit| format!(" {lit}")).collect::<String>();
        match self {
            Self::When(literals, text) => write!(f, "when{}: {text}", list(literals)),
            Self::Binary(bits, least, name) => {
                write!(f, "binary{} plus {least}: {name}", list(bits))
            }
        }
    }
}

impl<'a> Legend<'a> {
    pub(crate) fn of(comments: &'a [String]) -> Self {
        Self(comments.iter().filter_map(|comment| Entry::parse(comment)).collect())
    }

    /// Writes `c name = value` for each variable of the original problem.
    pub(crate) fn write(&self, solution: &Assignment, out: &mut dyn Write) -> io::Result<()> {
        self.0.iter().try_for_each(|entry| match entry {
            Entry::When(literals, text) if literals.iter().all(|&lit| solution.is_true(lit)) => {
                writeln!(out, "c {text}")
            }
            Entry::When(..) => Ok(()),
            Entry::Binary(bits, least, name) => {
                let digits = bits.iter().rev().map(|&bit| i128::from(solution.is_true(bit)));
                let excess = digits.fold(0, |sum, digit| 2 * sum + digit);
                writeln!(out, "c {name} = {}", i128::from(*least) + excess)
            }
        })
    }
}
