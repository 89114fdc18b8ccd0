//! States a finite-domain problem in code.
//!
//! A [`Builder`] declares variables. Operators and methods make a [`Term`] or a [`Condition`] of them, and
//! never fail or panic: whatever is wrong with an expression is reported when the builder is given it.
//!
//! ```
//! use arcwise::build::{Builder, Term};
//! use arcwise::{Options, Status, solve};
//!
//! let mut builder = Builder::new();
//! let packed = builder.booleans("packed", 4)?;
//! let total = |sizes: [i64; 4]| -> Term {
//!     packed.iter().zip(sizes).map(|(&item, size)| size * item).sum()
//! };
//! builder.require(total([5, 4, 6, 3]).at_most(10))?;
//! builder.require(packed[3].implies(!packed[1]))?;
//! builder.maximize(total([10, 40, 30, 50]))?;
//!
//! let outcome = solve(&builder.build(), &Options::default())?;
//! assert_eq!((outcome.status(), outcome.objective()), (Status::Optimum, Some(80)));
//! assert_eq!(outcome.solution().unwrap().boolean(packed[2]), Some(true));
//! # Ok::<(), arcwise::Error>(())
//! ```

mod condition;
mod origin;
mod term;
#[cfg(test)]
mod tests;

use std::ops::RangeInclusive;
use std::sync::atomic::{AtomicU64, Ordering};

use rustc_hash::FxHashSet;

pub use self::condition::{Bool, Condition};
use self::origin::Origin;
pub use self::term::{Int, Term};
use crate::base::{Error, Result, printable, quoted};
use crate::problem::Csp;
use crate::problem::model::{
    Declaration, Expr, Kind, Objective, Problem, Rule, Sense, Set, Tag, VarId,
};

/// A variable, and the builder that declared it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Handle {
    builder: u64,
    var: VarId,
}

impl Handle {
    /// Its number, if the problem has it.
    pub(crate) fn within(self, problem: &Problem) -> Option<VarId> {
        (problem.builder == Some(self.builder) && self.var < problem.variables())
            .then_some(self.var)
    }
}

/// Collects variables, rules and an objective. A call that fails changes nothing.
///
/// Rules are numbered from 0 in the order in which they are added. That is the index by which an
/// [`Explanation`](crate::Explanation) names them, and their [line](Csp::line) is one more.
#[derive(Debug)]
pub struct Builder {
    id: u64,
    problem: Problem,
    names: FxHashSet<String>,
}

impl Default for Builder {
    fn default() -> Self {
        Self::new()
    }
}

impl Builder {
    /// A problem without any variable or rule.
    pub fn new() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        let (id, mut problem) = (NEXT.fetch_add(1, Ordering::Relaxed), Problem::default());
        problem.builder = Some(id);
        Self { id, problem, names: FxHashSet::default() }
    }

    /// Declares an integer. It fails if the name is taken or blank, or a bound is beyond ±10^18.
    /// An empty domain leaves the problem without a solution.
    pub fn integer(&mut self, name: &str, domain: RangeInclusive<i64>) -> Result<Int> {
        Ok(Int(self.declare(name, None, domain, Kind::Integer)?[0]))
    }

    /// Declares an array of integers, which are named `name[0]`, `name[1]` and so on.
    pub fn integers(
        &mut self,
        name: &str,
        count: usize,
        domain: RangeInclusive<i64>,
    ) -> Result<Vec<Int>> {
        Ok(self.declare(name, Some(count), domain, Kind::Integer)?.into_iter().map(Int).collect())
    }

    /// Declares a Boolean. It fails if the name is taken or blank.
    pub fn boolean(&mut self, name: &str) -> Result<Bool> {
        Ok(Bool(self.declare(name, None, 0..=1, Kind::Boolean)?[0]))
    }

    /// Declares an array of Booleans, which are named `name[0]`, `name[1]` and so on.
    pub fn booleans(&mut self, name: &str, count: usize) -> Result<Vec<Bool>> {
        Ok(self.declare(name, Some(count), 0..=1, Kind::Boolean)?.into_iter().map(Bool).collect())
    }

    /// Adds a rule, and gives its index. It fails if the condition is malformed, has a variable of another
    /// builder, or could reach a value beyond ±10^18.
    pub fn require(&mut self, condition: impl Into<Condition>) -> Result<usize> {
        self.add(None, condition.into(), None)
    }

    /// Like [`require`](Self::require), with a label for [`Csp::describe`] to give.
    pub fn require_as(&mut self, label: &str, condition: impl Into<Condition>) -> Result<usize> {
        self.add(Some(label), condition.into(), None)
    }

    /// Adds a wish, and gives its index. Breaking it worsens a solution's score by its weight.
    pub fn prefer(&mut self, condition: impl Into<Condition>, weight: u64) -> Result<usize> {
        self.add(None, condition.into(), Some(i64::try_from(weight).unwrap_or(i64::MAX)))
    }

    /// Asks for the least value. It fails as [`require`](Self::require) does, or if there is an objective.
    pub fn minimize(&mut self, objective: impl Into<Term>) -> Result<()> {
        self.aim(Sense::Minimize, objective.into())
    }

    /// Asks for the greatest value. It fails as [`require`](Self::require) does, or if there is an objective.
    pub fn maximize(&mut self, objective: impl Into<Term>) -> Result<()> {
        self.aim(Sense::Maximize, objective.into())
    }

    /// The problem so far. What is added later does not change it.
    pub fn build(&self) -> Csp {
        self.problem.clone().into()
    }

    fn declare(
        &mut self,
        name: &str,
        count: Option<usize>,
        domain: RangeInclusive<i64>,
        kind: Kind,
    ) -> Result<Vec<Handle>> {
        let fault = |why: &str| Error::input(format!("cannot declare {}: {why}", quoted(name)));
        if name.trim().is_empty() || printable(name) != name {
            return Err(fault("a name must be printable, and not blank"));
        } else if self.names.contains(name) {
            return Err(fault("the name is taken"));
        }
        let indices = |count| Set::Range(0, i64::try_from(count).unwrap_or(i64::MAX) - 1);
        let dimensions = Vec::from_iter(count.map(|count| (indices(count), Kind::Integer)));
        let domain = Set::Range(*domain.start(), *domain.end());
        let declaration = Declaration::new(name, dimensions, domain, kind);
        let variables = self.problem.declare(declaration).map_err(|why| fault(&why))?;
        self.names.insert(name.into());
        Ok(variables.map(|var| Handle { builder: self.id, var }).collect())
    }

    fn add(
        &mut self,
        label: Option<&str>,
        condition: Condition,
        weight: Option<i64>,
    ) -> Result<usize> {
        let (expr, index) =
            (self.admit(|origin| condition.into_expr(origin))?, self.problem.rules().len());
        let text = self.problem.show(&expr);
        let rule = Rule { weight, tag: Tag::of(label), ..Rule::new(expr, index + 1, text) };
        self.problem.add_rule(rule).map_err(Error::input)?;
        Ok(index)
    }

    fn aim(&mut self, sense: Sense, objective: Term) -> Result<()> {
        if self.problem.objective().is_some() {
            return Err(Error::input("a problem has one objective, and this one has it already"));
        }
        let (expr, line) =
            (self.admit(|origin| objective.into_expr(origin))?, self.problem.rules().len() + 1);
        self.problem.set_objective(Objective::new(sense, expr, line)).map_err(Error::input)
    }

    fn admit(&self, expr: impl FnOnce(&mut Origin) -> Expr) -> Result<Expr> {
        let mut origin = Origin::of(self.id);
        let mut expr = expr(&mut origin);
        origin.check()?;
        self.problem.admit(&mut expr).map_err(Error::input)?;
        Ok(expr)
    }
}
