//! Makes the engine's variables. Those that are equal up to a sign and an offset become views of one, and a
//! variable of two values becomes a literal: that of an equivalent atom, if there is one.

use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};
use rustc_hash::FxHashMap;

use super::Compiler;
use crate::base::{Budget, Stopped, limits};
use crate::cp::literal::Lit;
use crate::cp::tuning;
use crate::cp::variable::Variable;
use crate::encode::flat::{Atom, Constraint, Flat, Linear, Test};
use crate::problem::model::{Ranges, VarId};

/// A variable is `sign × root + offset`.
#[derive(Clone, Copy)]
struct Alias {
    root: VarId,
    sign: i64,
    offset: i64,
}

struct Classes<'a> {
    flat: &'a Flat,
    aliases: Vec<Alias>,
    /// The domains of the roots that stand for several variables.
    merged: FxHashMap<VarId, Ranges>,
}

impl<'a> Classes<'a> {
    fn of(flat: &'a Flat) -> Self {
        let aliases =
            (0..flat.domains.len()).map(|root| Alias { root, sign: 1, offset: 0 }).collect();
        let mut classes = Self { flat, aliases, merged: FxHashMap::default() };
        for constraint in &flat.constraints {
            if let Constraint::Linear(Linear { terms, test: Test::Equal, bound }, None) = constraint
                && let [(a @ (1 | -1), x), (b @ (1 | -1), y)] = terms[..]
            {
                classes.join(x, -a * b, y, a * bound);
            }
        }
        (0..flat.domains.len()).for_each(|var| _ = classes.find(var));
        classes
    }

    fn find(&mut self, var: VarId) -> Alias {
        let mut path = vec![];
        let mut top = var;
        while self.aliases[top].root != top {
            path.push(top);
            top = self.aliases[top].root;
        }
        for &member in path.iter().rev() {
            let Alias { root, sign, offset } = self.aliases[member];
            let parent = self.aliases[root];
            self.aliases[member] = Alias {
                root: parent.root,
                sign: sign * parent.sign,
                offset: offset + sign * parent.offset,
            };
        }
        self.aliases[var]
    }

    fn domain(&self, root: VarId) -> &Ranges {
        self.merged.get(&root).unwrap_or(&self.flat.domains[root])
    }

    /// `x = sign × y + offset`. If they have no value in common, the equation is left to show that.
    fn join(&mut self, x: VarId, sign: i64, y: VarId, offset: i64) {
        let (x, y) = (self.find(x), self.find(y));
        let offset = i128::from(x.sign)
            * (i128::from(sign * y.offset) + i128::from(offset) - i128::from(x.offset));
        if x.root == y.root || offset.unsigned_abs() > u128::from(limits::MAGNITUDE / 4) {
            return;
        }
        let (sign, offset) = (x.sign * sign * y.sign, offset as i64);
        let (child, alias) = match x.root > y.root {
            true => (x.root, Alias { root: y.root, sign, offset }),
            false => (y.root, Alias { root: x.root, sign, offset: -sign * offset }),
        };
        let back = |&(low, high): &(i64, i64)| {
            if sign > 0 {
                (low - alias.offset, high - alias.offset)
            } else {
                (alias.offset - high, alias.offset - low)
            }
        };
        let common = self
            .domain(alias.root)
            .intersection(&self.domain(child).runs().iter().map(back).collect());
        if !common.is_empty() {
            self.merged.remove(&child);
            self.merged.insert(alias.root, common);
            self.aliases[child] = alias;
        }
    }

    /// The same atom on a root. For a root of two values, it compares with the lesser. `None` if the domain decides it.
    fn canonical(&self, Atom { var, test, value }: Atom) -> Option<Atom> {
        let Alias { root, sign, offset } = self.aliases[var];
        let (value, domain) = (sign * value.checked_sub(offset)?, self.domain(root));
        let atom = match test {
            Test::AtMost | Test::Above if sign < 0 => !Atom::new(root, test, value - 1),
            _ => Atom::new(root, test, value),
        };
        let (low, high) = domain.bounds()?;
        let is_open = low < high
            && if atom.is_bound() {
                (low..high).contains(&atom.value)
            } else {
                domain.contains(atom.value)
            };
        let lesser = Atom::new(root, Test::AtMost, low);
        is_open.then(|| {
            if domain.len() > 2 {
                atom
            } else if atom.holds(low) {
                lesser
            } else {
                !lesser
            }
        })
    }

    /// For roots of two values, an earlier or a wider variable's atom that holds exactly where they have the greater.
    fn equivalents(&self) -> FxHashMap<VarId, Atom> {
        let (mut nodes, mut atoms, mut edges) = (FxHashMap::default(), Vec::new(), Vec::new());
        let mut implies = |cause: Atom, effect: Atom| {
            let mut node = |atom: Atom| {
                let plain = atom.min(!atom);
                let first = *nodes.entry(plain).or_insert_with(|| {
                    atoms.extend([plain, !plain]);
                    atoms.len() as u32 - 2
                });
                first + u32::from(atom != plain)
            };
            if let Some((cause, effect)) = self.canonical(cause).zip(self.canonical(effect)) {
                let (cause, effect) = (node(cause), node(effect));
                edges.extend([(cause, effect), (effect ^ 1, cause ^ 1)]);
            }
        };
        let is_binary = |var: VarId| self.domain(self.aliases[var].root).len() == 2;
        for constraint in &self.flat.constraints {
            match constraint {
                Constraint::Clause(atoms) => {
                    if let [one, other] = atoms[..]
                        && (is_binary(one.var) || is_binary(other.var))
                    {
                        implies(!one, other)
                    }
                }
                Constraint::Member(var, set, holds) => {
                    let Some(atom) = Atom::of_set(*var, set) else { continue };
                    implies(atom, *holds);
                    implies(*holds, atom);
                }
                Constraint::Linear(Linear { terms, test: Test::Equal, bound }, None)
                    if terms.iter().all(|term| self.flat.domains[term.1].len() == 2) =>
                {
                    let [(a, x), (b, y)] = terms[..] else { continue };
                    for value in
                        self.flat.domains[x].iter().filter(|value| (bound - a * value) % b == 0)
                    {
                        implies(
                            Atom::new(x, Test::Equal, value),
                            Atom::new(y, Test::Equal, (bound - a * value) / b),
                        );
                    }
                }
                _ => {}
            }
        }
        let mut equivalents = FxHashMap::default();
        for component in kosaraju_scc(&DiGraph::<(), ()>::from_edges(edges))
            .into_iter()
            .filter(|component| component.len() > 1)
        {
            let members = || component.iter().map(|node: &NodeIndex| atoms[node.index()]);
            let Some(leader) = members().min_by_key(|atom| (is_binary(atom.var), atom.var)) else {
                continue;
            };
            for atom in members().filter(|atom| atom.var != leader.var && is_binary(atom.var)) {
                equivalents
                    .insert(atom.var, if atom.test == Test::Above { leader } else { !leader });
            }
        }
        equivalents
    }

    /// For each root, how often it is compared with a single value.
    fn comparisons(&self) -> Vec<u32> {
        let mut counts = vec![0u32; self.aliases.len()];
        let mut note = |var: VarId| counts[self.aliases[var].root] += 1;
        for constraint in &self.flat.constraints {
            match constraint {
                Constraint::Clause(atoms) => {
                    atoms.iter().filter(|atom| !atom.is_bound()).for_each(|atom| note(atom.var))
                }
                Constraint::Linear(_, Some(atom)) if !atom.is_bound() => note(atom.var),
                Constraint::Member(var, set, holds) => {
                    (!holds.is_bound()).then(|| note(holds.var));
                    Atom::of_set(*var, set).is_none_or(|atom| !atom.is_bound()).then(|| note(*var));
                }
                Constraint::AllDifferent(items) => items.iter().for_each(|item| note(item.0)),
                Constraint::Element { index, .. } => note(*index),
                Constraint::Table { scope, .. }
                | Constraint::Regular { word: scope, .. }
                | Constraint::Cardinality { items: scope, .. } => {
                    scope.iter().for_each(|&var| note(var))
                }
                _ => {}
            }
        }
        counts
    }
}

impl Compiler<'_> {
    pub(super) fn declare(&mut self, budget: &Budget) -> Result<(), Stopped> {
        let classes = Classes::of(self.flat);
        budget.check()?;
        let (equivalents, comparisons) = (classes.equivalents(), classes.comparisons());
        let roots = || (0..classes.aliases.len()).filter(|&var| classes.aliases[var].root == var);
        self.variables = vec![Variable::Binary(Lit::TRUE, [0; 2]); classes.aliases.len()];
        for root in roots().filter(|&root| classes.domain(root).len() != 2) {
            self.variables[root] = Variable::Integer(self.engine.add_integer(classes.domain(root)));
            if comparisons[root] > 0 {
                self.try_listing(
                    [root],
                    tuning::SMALL_DOMAIN
                        .max(tuning::VALUES_PER_ATOM * u64::from(comparisons[root])),
                );
            }
            self.check(budget)?;
        }
        for root in roots().filter(|&root| classes.domain(root).len() == 2) {
            let lit = match equivalents.get(&root) {
                Some(&atom) => self.lit(atom),
                None => self.engine.add_boolean(),
            };
            self.variables[root] =
                Variable::Binary(lit, classes.domain(root).bounds().unwrap_or_default().into());
        }
        for (var, &Alias { root, sign, offset }) in classes.aliases.iter().enumerate() {
            self.variables[var] = self.variables[root].mapped(sign, offset);
        }
        for constraint in &self.flat.constraints {
            if let Constraint::Element { index, .. } = constraint
                && let Variable::Integer(view) = self.variables[*index]
            {
                self.indices.insert(view.side.var());
            }
        }
        // Only a variable with literals can be split at a value in its middle.
        self.flat
            .split_inside
            .iter()
            .for_each(|&var| _ = self.try_listing([var], tuning::LISTED_DOMAIN));
        Ok(())
    }
}
