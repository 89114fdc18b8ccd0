//! Takes a constraint's arguments one by one, and checks their types.

use std::any::Any;
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::items::Variable;
use super::term::Term;
use crate::base::{counted, quoted};
use crate::problem::model::{Expr, Kind, Ranges};

/// A fault is a message, for the reader to place.
pub(super) type Checked<T> = Result<T, String>;

/// What has been made of named arrays, so that the constraints on one share it.
#[derive(Default)]
pub(super) struct Arrays {
    /// By the array's address and the kind of its items.
    shared: FxHashMap<(usize, Kind, bool), Box<dyn Any>>,
    /// The values and operators so far. A table that constraints share is not among them.
    pub(super) parts: u64,
}

pub(super) struct Arguments<'a> {
    pub(super) name: &'a str,
    terms: &'a [Term<'a>],
    next: usize,
    pub(super) variables: &'a [Variable<'a>],
    arrays: &'a mut Arrays,
}

impl Term<'_> {
    pub(super) fn scalar(&self) -> Option<Expr> {
        match *self {
            Self::Integer(value) => Some(Expr::integer(value)),
            Self::Boolean(value) => Some(Expr::boolean(value)),
            Self::Variable(var) => Some(Expr::Var(var)),
            _ => None,
        }
    }
}

impl<'a> Arguments<'a> {
    pub(super) fn new(
        name: &'a str,
        terms: &'a [Term<'a>],
        variables: &'a [Variable<'a>],
        arrays: &'a mut Arrays,
    ) -> Self {
        Self { name, terms, next: 0, variables, arrays }
    }

    pub(super) fn left(&self) -> usize {
        self.terms.len() - self.next
    }

    /// Counts what is made of the arguments, beyond themselves.
    pub(super) fn grow(&mut self, parts: usize) {
        self.arrays.parts += parts as u64;
    }

    pub(super) fn finish(&self) -> Checked<()> {
        if self.left() == 0 {
            return Ok(());
        }
        Err(format!(
            "{} takes {}, not {}",
            quoted(self.name),
            counted(self.next, "argument"),
            self.terms.len()
        ))
    }

    fn take<T>(
        &mut self,
        what: &str,
        read: impl FnOnce(&mut Self, &'a Term<'a>) -> Option<T>,
    ) -> Checked<T> {
        let term = self.terms.get(self.next);
        self.next += usize::from(term.is_some());
        let place = self.next + usize::from(term.is_none());
        term.and_then(|term| read(self, term))
            .ok_or_else(|| format!("expected {what} as argument {place} of {}", quoted(self.name)))
    }

    fn typed(&self, term: &Term<'_>, kind: Kind) -> Option<Expr> {
        let own = match *term {
            Term::Variable(var) => self.variables[var].kind,
            Term::Boolean(_) => Kind::Boolean,
            _ => Kind::Integer,
        };
        term.scalar().filter(|_| own == kind)
    }

    pub(super) fn one(&mut self, kind: Kind) -> Checked<Expr> {
        self.take(if kind == Kind::Boolean { "a Boolean" } else { "an integer" }, |this, term| {
            this.typed(term, kind)
        })
    }

    pub(super) fn pair(&mut self, kind: Kind) -> Checked<[Expr; 2]> {
        Ok([self.one(kind)?, self.one(kind)?])
    }

    /// As [`pair`](Self::pair). Any integer compares with infinity as 0 does with 1.
    pub(super) fn compared(&mut self, kind: Kind) -> Checked<[Expr; 2]> {
        let sign = |term: &Term<'_>| if let Term::Infinity(sign) = *term { sign } else { 0 };
        match &self.terms[self.next..] {
            [a, b, ..] if sign(a) != sign(b) && kind == Kind::Integer => {
                self.next += 2;
                Ok([a, b].map(|term| Expr::integer(sign(term))))
            }
            _ => self.pair(kind),
        }
    }

    pub(super) fn constant(&mut self) -> Checked<i64> {
        self.take("a constant integer", |_, term| {
            if let Term::Integer(value) = term { Some(*value) } else { None }
        })
    }

    pub(super) fn set(&mut self) -> Checked<Rc<Ranges>> {
        self.take("a constant set", |this, term| {
            let Term::Set(set) = term else { return None };
            this.grow(set.runs().len());
            Some(set.clone())
        })
    }

    fn array_of(kind: Kind) -> &'static str {
        if kind == Kind::Boolean { "an array of Booleans" } else { "an array of integers" }
    }

    pub(super) fn list(&mut self, kind: Kind) -> Checked<Vec<Expr>> {
        self.take(Self::array_of(kind), |this, term| {
            let Term::Array(items) = term else { return None };
            this.grow(items.len());
            items.iter().map(|item| this.typed(item, kind)).collect()
        })
    }

    fn share<T: 'static>(
        &mut self,
        term: &Term<'_>,
        key: (Kind, bool),
        read: impl Fn(&Self, &Term<'_>) -> Option<T>,
    ) -> Option<Arc<[T]>> {
        let Term::Array(items) = term else { return None };
        let key = (items.as_ptr().addr(), key.0, key.1);
        if let Some(known) = self.arrays.shared.get(&key) {
            return known.downcast_ref().cloned();
        }
        let made: Arc<[T]> = items.iter().map(|item| read(self, item)).collect::<Option<_>>()?;
        // Only a named array outlives its constraint, and with it its address.
        if Rc::strong_count(items) > 1 {
            self.arrays.shared.insert(key, Box::new(made.clone()));
        }
        Some(made)
    }

    /// As [`list`](Self::list), for an array that is indexed.
    pub(super) fn shared(&mut self, kind: Kind) -> Checked<Arc<[Expr]>> {
        let items = self.take(Self::array_of(kind), |this, term| {
            this.share(term, (kind, false), |this, item| this.typed(item, kind))
        })?;
        self.grow(items.len());
        Ok(items)
    }

    pub(super) fn constants(&mut self, kind: Kind) -> Checked<Arc<[i64]>> {
        let value = |this: &Self, item: &Term<'_>| match this.typed(item, kind)? {
            Expr::Const(value, _) => Some(value),
            _ => None,
        };
        self.take("an array of constants", |this, term| this.share(term, (kind, true), value))
    }

    pub(super) fn same_length(&self, lengths: &[usize]) -> Checked<()> {
        if lengths.windows(2).all(|pair| pair[0] == pair[1]) {
            return Ok(());
        }
        Err(format!("the arrays of {} differ in length", quoted(self.name)))
    }
}
