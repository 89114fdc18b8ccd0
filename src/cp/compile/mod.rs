//! Turns a flat problem into the engine's variables, clauses, inequalities and propagators.

mod aliases;
mod arithmetic;
mod cliques;
mod counts;
mod distinct;
mod extension;
mod global;
mod linear;
mod objective;
mod resources;

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::engine::Engine;
use super::literal::{Fact, Lit, View};
use super::propagators::table::Index;
use super::tuning;
use super::variable::Variable;
use crate::base::{Budget, Stopped};
use crate::encode::flat::{Atom, Constraint, Flat, Test};
use crate::problem::model::{Ranges, VarId};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Purpose {
    Search,
    /// A search whose every inference is checked.
    Proof,
    /// A search whose every inference comes from one rule, so that it can be told.
    Trace,
}

/// What a solver knows of its problem, besides the constraints.
pub(crate) struct Compiled {
    /// Those of the flat problem, whose first are the problem's own.
    pub(crate) variables: Vec<Variable>,
    pub(crate) own: usize,
    /// For each of the problem's own: whether it follows from the others, how many constraints it has,
    /// and whether a greater value tends to lower the cost.
    pub(crate) is_derived: Vec<bool>,
    pub(super) degrees: Vec<f32>,
    pub(super) prefers_high: Vec<bool>,
    pub(crate) cost: Option<View>,
    /// The place of the implied inequality that bounds the cost by a sum.
    pub(super) objective: Option<usize>,
    /// The literals that put rules in force.
    pub(super) switches: Vec<Lit>,
    /// The indices into very long arrays of variables, which should be chosen before the items are.
    pub(super) long_indices: Vec<View>,
    /// How many variables the engine began with. Every copy of the solver has those in common.
    pub(super) booleans: usize,
    pub(super) integers: usize,
}

struct Compiler<'a> {
    flat: &'a Flat,
    engine: Engine,
    variables: Vec<Variable>,
    /// The constraint that is being compiled holds only where this does.
    guard: Lit,
    /// Integers that stand for variables of two values, and literals for single values of wide ones.
    views: FxHashMap<(Lit, i64), View>,
    equalities: FxHashMap<View, Lit>,
    /// What has been made of each shared array and table, by its address.
    arrays: FxHashMap<usize, Arc<[View]>>,
    tables: FxHashMap<(usize, usize), Arc<Index>>,
    /// The engine's variables that pick an item of an array.
    indices: rustc_hash::FxHashSet<usize>,
    long_indices: Vec<View>,
    ordered_pairs: usize,
    steps: usize,
    next_check: usize,
}

pub(super) fn compile(
    flat: &Flat,
    purpose: Purpose,
    budget: &Budget,
) -> Result<(Engine, Compiled), Stopped> {
    let mut compiler = Compiler {
        flat,
        engine: Engine::new(),
        variables: Vec::new(),
        guard: Lit::TRUE,
        views: FxHashMap::default(),
        equalities: FxHashMap::default(),
        arrays: FxHashMap::default(),
        tables: FxHashMap::default(),
        indices: Default::default(),
        long_indices: Vec::new(),
        ordered_pairs: 0,
        steps: 0,
        next_check: 0,
    };
    compiler.declare(budget)?;
    for constraint in &flat.constraints {
        if compiler.engine.is_refuted {
            break;
        }
        compiler.constraint(constraint);
        compiler.check(budget)?;
    }
    if !compiler.engine.is_refuted && purpose != Purpose::Trace {
        compiler.count_in_cliques();
        counts::covers(flat).into_iter().for_each(|cover| compiler.tie_counts(cover));
        distinct::implied(flat).iter().for_each(|cut| compiler.linear(cut, Lit::TRUE));
    }
    let cost = flat.cost.map(|cost| compiler.view(cost));
    let objective = compiler.objective();
    let switches =
        flat.switches.clone().map(|var| compiler.lit(Atom::new(var, Test::Above, 0))).collect();
    let Compiler { mut engine, variables, long_indices, .. } = compiler;
    budget.check()?;
    engine.charge(150 * engine.size() as u64);
    engine.finish(purpose == Purpose::Proof);
    let mut is_derived = vec![false; flat.own];
    flat.derived.iter().for_each(|&var| is_derived[var] = true);
    let (booleans, integers) = (engine.store.booleans(), engine.store.integers());
    let (degrees, prefers_high) = (degrees(flat), objective::preferences(flat));
    Ok((
        engine,
        Compiled {
            variables,
            own: flat.own,
            is_derived,
            degrees,
            prefers_high,
            cost,
            objective,
            switches,
            long_indices,
            booleans,
            integers,
        },
    ))
}

fn degrees(flat: &Flat) -> Vec<f32> {
    let mut degrees = vec![0.0; flat.own];
    for var in flat.constraints.iter().flat_map(Constraint::scope).filter(|&var| var < flat.own) {
        degrees[var] += 1.0;
    }
    degrees
}

impl Compiler<'_> {
    /// Looks at the budget about once a millisecond.
    fn check(&mut self, budget: &Budget) -> Result<(), Stopped> {
        let size = self.engine.size();
        self.steps += 1;
        if size + self.steps < self.next_check {
            return Ok(());
        }
        self.next_check = size + self.steps + 4096;
        budget.check()
    }

    fn constraint(&mut self, constraint: &Constraint) {
        match constraint {
            Constraint::Clause(atoms) => {
                let facts: Vec<Fact> = atoms.iter().map(|&atom| self.atom(atom)).collect();
                self.clause(facts);
            }
            Constraint::Linear(linear, condition) => {
                let condition = condition.map_or(Lit::TRUE, |atom| self.lit(atom));
                self.linear(linear, condition);
            }
            Constraint::Member(var, set, holds) => self.member(*var, set, *holds),
            Constraint::Apply(operation, operands, result) => {
                self.apply(*operation, operands, *result)
            }
            Constraint::Element { index, items, result } => self.element(*index, items, *result),
            Constraint::Table { scope, rows } => self.table(scope, rows),
            Constraint::AllDifferent(items) => self.all_different(items),
            Constraint::Circuit(next) => self.circuit(next),
            Constraint::Inverse(sides) => self.inverse(sides),
            Constraint::Cumulative { tasks, capacity } => self.resource(tasks, *capacity),
            Constraint::Regular { word, automaton } => self.regular(word, automaton),
            Constraint::Cardinality { items, counts } => self.cardinality(items, counts),
            Constraint::Lex { pairs, may_tie } => self.lex(pairs, *may_tie),
            Constraint::If(condition, inner) => {
                self.guard = self.lit(*condition);
                if !self.engine.store.is_false(self.guard) {
                    self.constraint(inner);
                }
                self.guard = Lit::TRUE;
            }
        }
    }

    /// Under the guard, some fact holds.
    fn clause(&mut self, facts: impl IntoIterator<Item = Fact>) {
        self.engine.post_clause(facts.into_iter().chain([Fact::Lit(!self.guard)]));
    }

    fn implies(&mut self, cause: impl Into<Fact>, effect: impl Into<Fact>) {
        self.clause([!cause.into(), effect.into()]);
    }

    fn size(&self, var: VarId) -> u64 {
        self.variables[var].size(&self.engine.store)
    }

    fn bounds(&self, var: VarId) -> (i64, i64) {
        self.variables[var].bounds(&self.engine.store)
    }

    fn domain(&self, var: VarId) -> Ranges {
        self.variables[var].ranges(&self.engine.store)
    }

    /// The variable as an integer, which is made if it is only a literal.
    fn view(&mut self, var: VarId) -> View {
        match self.variables[var] {
            Variable::Integer(view) => view,
            Variable::Binary(lit, _) if !self.engine.store.is_open(lit) => {
                View::constant(self.bounds(var).0)
            }
            Variable::Binary(lit, [low, high]) => {
                let engine = &mut self.engine;
                let make = || {
                    let view = engine.add_integer(&[0, high - low].into_iter().collect());
                    engine.post_clause([(!lit).into(), view.at_least(1)]);
                    engine.post_clause([lit.into(), view.at_most(0)]);
                    view
                };
                *self.views.entry((lit, high - low)).or_insert_with(make) + low
            }
        }
    }

    /// The variable as an integer with a literal for each value.
    fn listed_view(&mut self, var: VarId) -> View {
        let view = self.view(var);
        self.engine.add_values(view);
        view
    }

    fn has_values(&self, var: VarId) -> bool {
        !matches!(self.variables[var], Variable::Integer(view) if !self.engine.store.has_values(view))
    }

    /// Gives these variables a literal for each value, if none that lacks them has more than `most` and there is room.
    fn try_listing(&mut self, vars: impl IntoIterator<Item = VarId> + Clone, most: u64) -> bool {
        let sizes =
            vars.clone().into_iter().filter(|&var| !self.has_values(var)).map(|var| self.size(var));
        let (largest, total) = sizes.fold((0, 0), |(largest, total): (u64, u64), size| {
            (largest.max(size), total.saturating_add(size))
        });
        let fits = total == 0
            || largest <= most
                && self.engine.store.booleans() as u64 + total <= tuning::VALUE_LITERALS;
        vars.into_iter().filter(|_| fits).for_each(|var| self.list(var));
        fits
    }

    fn list(&mut self, var: VarId) {
        if let Variable::Integer(view) = self.variables[var] {
            self.engine.add_values(view);
        }
    }

    /// The literal `var = value`.
    fn equal(&mut self, var: VarId, value: i64) -> Lit {
        let (variable, engine) = (self.variables[var], &mut self.engine);
        match (variable.equal(value, &engine.store), variable) {
            (Some(lit), _) => lit,
            (None, Variable::Integer(view)) if engine.store.contains(view, value) => {
                let view = if view.side.sign() > 0 { view - value } else { -(view - value) };
                *self.equalities.entry(view).or_insert_with(|| {
                    let (lit, ends) = (engine.add_boolean(), [view.at_least(0), view.at_most(0)]);
                    ends.into_iter().for_each(|end| engine.post_clause([(!lit).into(), end]));
                    engine.post_clause([lit.into(), !ends[0], !ends[1]]);
                    lit
                })
            }
            _ => Lit::FALSE,
        }
    }

    fn atom(&mut self, Atom { var, test, value }: Atom) -> Fact {
        let (low, high) = self.bounds(var);
        let value = value.clamp(low - 1, high + 1);
        match test {
            Test::AtMost => self.variables[var].at_most(value),
            Test::Above => !self.variables[var].at_most(value),
            _ => self.equal(var, value).is(test == Test::Equal).into(),
        }
    }

    fn lit(&mut self, atom: Atom) -> Lit {
        let fact = self.atom(atom);
        self.engine.literal(fact)
    }

    /// A literal that is true where all of these are.
    fn conjunction(&mut self, mut lits: Vec<Lit>) -> Lit {
        lits.retain(|&lit| !self.engine.store.is_true(lit));
        if lits.len() < 2 {
            return lits.first().copied().unwrap_or(Lit::TRUE);
        }
        let all = self.engine.add_boolean();
        lits.iter().for_each(|&lit| self.engine.post_clause([(!all).into(), lit.into()]));
        self.engine.post_clause(lits.iter().map(|&lit| !lit).chain([all]).map(Fact::Lit));
        all
    }

    /// Where the condition holds, the variable is in the set.
    fn confine(&mut self, var: VarId, set: &Ranges, condition: Lit) {
        let (variable, domain) = (self.variables[var], self.domain(var));
        let outside = domain.intersection(&set.complement());
        if self.has_values(var) {
            let lits = |values: &Ranges| {
                values
                    .iter()
                    .filter_map(|value| variable.equal(value, &self.engine.store))
                    .collect::<Vec<_>>()
            };
            let (inside, outside) = (lits(&domain.intersection(set)), lits(&outside));
            outside.into_iter().for_each(|lit| self.implies(condition, !lit));
            return self.clause(inside.into_iter().chain([!condition]).map(Fact::Lit));
        }
        for &(low, high) in outside.runs() {
            self.clause([
                (!condition).into(),
                variable.at_most(low - 1),
                variable.at_least(high + 1),
            ]);
        }
    }

    fn member(&mut self, var: VarId, set: &Ranges, holds: Atom) {
        let holds = self.lit(holds);
        if let Some(atom) = Atom::of_set(var, set) {
            let atom = self.atom(atom);
            self.implies(atom, holds);
            return self.implies(holds, atom);
        }
        self.confine(var, set, holds);
        self.confine(var, &set.complement(), !holds);
    }
}
