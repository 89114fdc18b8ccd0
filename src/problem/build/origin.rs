//! What an expression carries along, so that operators need not return errors.

use crate::base::{Error, Result, limits};
use crate::problem::model::{self, Expr};

#[derive(Clone, Copy, Debug)]
pub(super) enum Fault {
    Foreign,
    Overflow,
    TooDeep,
    TooLong,
    Malformed(&'static str),
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Origin {
    /// That of its variables, if it has any.
    builder: Option<u64>,
    depth: usize,
    /// The first thing that went wrong.
    fault: Option<Fault>,
}

impl Origin {
    pub(super) fn of(builder: u64) -> Self {
        Self { builder: Some(builder), ..Self::default() }
    }

    pub(super) fn fail(&mut self, fault: Fault) {
        self.fault.get_or_insert(fault);
    }

    pub(super) fn join(&mut self, other: Self) {
        self.fault = self.fault.or(other.fault);
        if self.builder.zip(other.builder).is_some_and(|(one, other)| one != other) {
            self.fail(Fault::Foreign);
        }
        self.builder = self.builder.or(other.builder);
        self.depth = self.depth.max(other.depth);
    }

    /// Takes in an operand. One that is too deep is dropped, since everything after this recurses.
    pub(super) fn take(&mut self, operand: Expr, from: Self) -> Expr {
        self.join(Self { depth: from.depth + 1, ..from });
        if self.depth <= limits::NESTING {
            return operand;
        }
        self.fail(Fault::TooDeep);
        Expr::boolean(false)
    }

    pub(super) fn check(self) -> Result<()> {
        Err(Error::input(match self.fault {
            None => return Ok(()),
            Some(Fault::Foreign) => "this has a variable of another builder".into(),
            Some(Fault::Overflow) => model::overflow(),
            Some(Fault::TooDeep) => limits::too_many("levels of nesting", limits::NESTING as u64),
            Some(Fault::TooLong) => limits::too_many("listed values", limits::MODEL_PARTS),
            Some(Fault::Malformed(why)) => why.into(),
        }))
    }
}
