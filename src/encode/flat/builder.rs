//! The flat problem in the making: its variables, and the definitions that are made only once.

use rustc_hash::FxHashMap;

use super::{Atom, Constraint, Flat, Linear, Operation, Test};
use crate::base::{Error, Result, limits, quoted};
use crate::problem::model::{Expr, Ranges, Rule, VarId};

/// What a variable stands for.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Definition {
    Constant(i64),
    Sum(Vec<(i64, VarId)>, i64),
    Apply(Operation, Vec<VarId>),
    Element(VarId, std::sync::Arc<[VarId]>),
    /// The variable where the atom holds, and the constant elsewhere.
    Guarded(Atom, VarId, i64),
    Atom(Atom),
    Linear(Linear),
    Member(VarId, Ranges),
    Or(Vec<Atom>),
}

pub(super) struct Builder {
    pub(super) flat: Flat,
    pub(super) simple: bool,
    pub(super) origin: Option<u32>,
    /// The flat number of each of the problem's variables, if only some are present.
    numbers: Option<FxHashMap<VarId, VarId>>,
    pub(super) definitions: FxHashMap<Definition, VarId>,
    /// The last of them, and its first constraint.
    pub(super) latest: Option<(Definition, usize)>,
    /// The truth values of comparisons and disjunctions, each with the constraints that define it.
    pub(super) truths: Vec<(VarId, std::ops::Range<usize>)>,
    /// The pieces that spelt-out global rules have asked for.
    spelt_out: u64,
    /// Arrays by their address, which holding them keeps unique, with their items as variables.
    pub(super) arrays: FxHashMap<usize, Array>,
}

type Array = (std::sync::Arc<[Expr]>, std::sync::Arc<[VarId]>);

impl Builder {
    pub(super) fn new(
        domains: impl Iterator<Item = Ranges>,
        scope: Option<&[VarId]>,
        simple: bool,
    ) -> Self {
        let numbers = scope.map(|scope| scope.iter().copied().zip(0..).collect());
        let mut builder = Self {
            flat: Flat::default(),
            simple,
            origin: None,
            numbers,
            definitions: FxHashMap::default(),
            latest: None,
            truths: Vec::new(),
            spelt_out: 0,
            arrays: FxHashMap::default(),
        };
        domains.for_each(|domain| _ = builder.fresh(domain));
        builder.flat.own = builder.flat.domains.len();
        builder
    }

    pub(super) fn finish(self) -> Flat {
        self.flat
    }

    pub(super) fn own(&self, var: VarId) -> VarId {
        self.numbers.as_ref().map_or(var, |numbers| numbers[&var])
    }

    /// Whether there is room for this many more pieces. If not, the flattening fails after this rule.
    pub(super) fn has_room(&mut self, pieces: usize) -> bool {
        self.spelt_out = self.spelt_out.saturating_add(pieces as u64);
        self.spelt_out <= limits::SPELT_OUT
    }

    pub(super) fn check_size(&self, rule: &Rule) -> Result<()> {
        if self.spelt_out <= limits::SPELT_OUT {
            return Ok(());
        }
        let cause = limits::too_many("pieces", limits::SPELT_OUT);
        Err(Error::input(format!(
            "the rule {} on line {} cannot be spelt out: {cause}",
            quoted(&rule.name()),
            rule.line
        )))
    }

    pub(super) fn push(&mut self, constraint: Constraint) {
        self.flat.constraints.push(constraint);
        self.flat.origins.push(self.origin);
    }

    /// Adds a global constraint, which need hold only where the guard does.
    pub(super) fn push_if(&mut self, guard: Option<Atom>, constraint: Constraint) {
        self.push(match guard {
            Some(guard) => Constraint::If(guard, Box::new(constraint)),
            None => constraint,
        });
    }

    pub(super) fn fresh(&mut self, domain: Ranges) -> VarId {
        self.flat.domains.push(Ranges::between(0, 0));
        self.set_domain(self.flat.domains.len() - 1, domain);
        self.flat.domains.len() - 1
    }

    fn set_domain(&mut self, var: VarId, domain: Ranges) {
        if domain.is_empty() {
            self.push(Constraint::Clause(Vec::new()));
        } else {
            self.flat.domains[var] = domain;
        }
    }

    pub(super) fn restrict(&mut self, var: VarId, allowed: &Ranges) {
        self.set_domain(var, self.domain(var).intersection(allowed));
    }

    pub(super) fn domain(&self, var: VarId) -> &Ranges {
        &self.flat.domains[var]
    }

    pub(super) fn bounds(&self, var: VarId) -> (i64, i64) {
        self.domain(var).bounds().unwrap_or_default()
    }

    /// The variable with this definition. `make` gives its domain and constrains it, the first time.
    pub(super) fn define(
        &mut self,
        definition: Definition,
        domain: impl FnOnce(&Self) -> Ranges,
        make: impl FnOnce(&mut Self, VarId),
    ) -> VarId {
        if let Some(&var) = self.definitions.get(&definition) {
            return var;
        }
        let var = self.fresh(domain(self));
        self.definitions.insert(definition.clone(), var);
        let first = self.flat.constraints.len();
        make(self, var);
        if matches!(definition, Definition::Linear(_) | Definition::Or(_)) {
            self.truths.push((var, first..self.flat.constraints.len()));
        }
        self.latest = Some((definition, first));
        var
    }

    /// A new truth value. `make` gets the atom that says that it is true.
    pub(super) fn define_atom(
        &mut self,
        definition: Definition,
        make: impl FnOnce(&mut Self, Atom),
    ) -> Atom {
        let is_true = |var| Atom::new(var, Test::Above, 0);
        is_true(self.define(
            definition,
            |_| Ranges::between(0, 1),
            |builder, var| make(builder, is_true(var)),
        ))
    }

    pub(super) fn constant(&mut self, value: i64) -> VarId {
        self.define(Definition::Constant(value), |_| Ranges::between(value, value), |_, _| {})
    }

    pub(super) fn truth(&mut self, holds: bool) -> Atom {
        Atom::new(self.constant(0), if holds { Test::AtMost } else { Test::Above }, 0)
    }

    /// Whether the domain decides the atom.
    pub(super) fn known(&self, atom: Atom) -> Option<bool> {
        let (low, high) = self.bounds(atom.var);
        match atom.test {
            Test::Equal if !self.domain(atom.var).contains(atom.value) => Some(false),
            Test::Equal => (low == high).then_some(true),
            Test::AtMost => (high <= atom.value || low > atom.value).then_some(high <= atom.value),
            Test::NotEqual | Test::Above => self.known(!atom).map(|holds| !holds),
        }
    }
}
