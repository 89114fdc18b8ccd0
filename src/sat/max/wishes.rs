//! Weighted constraints on dense variables, and their connected parts.
//!
//! The cost of an assignment is the weight that it breaks. Parts that share no variable add their
//! costs, so each is minimised alone, and their search spaces add instead of multiplying.

use petgraph::unionfind::UnionFind;

use crate::base::{Budget, Stopped};
use crate::problem::cnf::{Cnf, Lit, Renumbering, Var};
use crate::problem::rank3::{Constraint, Instance, Relation};
use crate::problem::{Boolean, Csp};

/// Each has a weight above 0, distinct variables, and ways both to hold and to break.
pub(super) struct Wishes {
    /// A clause's literals, or a relation's variables.
    pub(super) scopes: Cnf,
    /// Empty if the wishes are clauses.
    relations: Vec<Relation>,
    /// Their sum is below 2^63.
    pub(super) weights: Vec<u64>,
}

impl Wishes {
    fn new(variables: usize) -> Self {
        Self { scopes: Cnf::new(variables), relations: Vec::new(), weights: Vec::new() }
    }

    /// The wishes that depend on the assignment, and the weight of those that never hold.
    pub(super) fn of(csp: Boolean<'_>, budget: &Budget) -> Result<(Self, u64), Stopped> {
        let (mut wishes, mut lost, mut scope) = (Self::new(0), 0, Vec::new());
        for index in 0..csp.constraints() {
            budget.check_at(index)?;
            scope.clear();
            let (relation, always_holds) = match csp {
                Boolean::Rank3(instance) => {
                    let constraint = instance.constraints()[index].simplified();
                    scope.extend(constraint.variables().iter().map(|var| var.lit(true)));
                    (Some(constraint.relation()), constraint.relation() == Relation::ALWAYS)
                }
                Boolean::Cnf(cnf) => {
                    scope.extend(cnf.clause(index));
                    scope.sort_unstable();
                    scope.dedup();
                    (None, scope.windows(2).any(|pair| pair[0] == !pair[1]))
                }
            };
            match csp.weight(index) {
                weight if weight == 0 || always_holds => {}
                weight if scope.is_empty() => lost += weight,
                weight => wishes.push(scope.iter().copied(), relation, weight),
            }
        }
        Ok((wishes, lost))
    }

    fn push(&mut self, scope: impl Iterator<Item = Lit>, relation: Option<Relation>, weight: u64) {
        self.scopes.push(scope);
        self.relations.extend(relation);
        self.weights.push(weight);
    }

    /// The connected parts, smallest first, each with the original names of its variables.
    pub(super) fn split(&self, budget: &Budget) -> Result<Vec<(Self, Vec<Var>)>, Stopped> {
        let used = Renumbering::of(self.scopes.literals().iter().map(|lit| lit.var()));
        let dense = |lit: &Lit| used.dense(lit.var()).map_or(0, Var::index);
        let mut sets = UnionFind::<u32>::new(used.originals().len());
        for (index, scope) in self.scopes.clauses().enumerate() {
            budget.check_at(index)?;
            for pair in scope.windows(2) {
                sets.union(dense(&pair[0]) as u32, dense(&pair[1]) as u32);
            }
        }
        let mut parts: Vec<(Self, Vec<Var>)> = Vec::new();
        let mut part_of_root = vec![None; used.originals().len()];
        let mut places = Vec::new();
        for (index, root) in sets.into_labeling().into_iter().enumerate() {
            budget.check_at(index)?;
            let part = *part_of_root[root as usize].get_or_insert_with(|| {
                parts.push((Self::new(0), Vec::new()));
                parts.len() as u32 - 1
            });
            let names = &mut parts[part as usize].1;
            places.push((part, Var::from_index(names.len())));
            names.push(used.originals()[index]);
        }
        for (index, scope) in self.scopes.clauses().enumerate() {
            budget.check_at(index)?;
            let renamed = scope.iter().map(|lit| places[dense(lit)].1.lit(lit.is_positive()));
            let part = &mut parts[places[dense(&scope[0])].0 as usize].0;
            part.push(renamed, self.relations.get(index).copied(), self.weights[index]);
        }
        parts.sort_by_cached_key(|(part, _)| part.size());
        Ok(parts)
    }

    pub(super) fn variables(&self) -> usize {
        self.scopes.variables()
    }

    /// The number of occurrences of variables.
    pub(super) fn size(&self) -> usize {
        self.scopes.literals().len()
    }

    fn constraint(&self, index: usize) -> Option<Constraint> {
        Some(Constraint::on_literals(*self.relations.get(index)?, self.scopes.clause(index)))
    }

    /// Whether a wish breaks when its variables have these values.
    pub(super) fn breaks(&self, index: usize, value: impl Fn(Var) -> bool) -> bool {
        let mut truths =
            self.scopes.clause(index).iter().map(|lit| value(lit.var()) == lit.is_positive());
        match self.relations.get(index) {
            Some(relation) => {
                relation.number() >> truths.fold(0, |row, bit| 2 * row + u8::from(bit)) & 1 == 0
            }
            None => !truths.any(|truth| truth),
        }
    }

    pub(super) fn cost(&self, values: &[bool]) -> u64 {
        let broken = (0..self.weights.len()).filter(|&i| self.breaks(i, |var| values[var.index()]));
        broken.map(|index| self.weights[index]).sum()
    }

    /// The same constraints, all of them hard.
    pub(super) fn hard(&self) -> Csp {
        if self.relations.is_empty() {
            return self.scopes.clone().into();
        }
        let mut instance = Instance::new(self.variables());
        (0..self.weights.len()).filter_map(|i| self.constraint(i)).for_each(|c| instance.push(c));
        instance.into()
    }

    /// Adds clauses by which a wish holds, and returns the literal that switches them on.
    pub(super) fn guard(&self, index: usize, cnf: &mut Cnf) -> Lit {
        let scope = self.scopes.clause(index);
        if let [lit] = *scope {
            return lit.var().lit(!self.breaks(index, |_| true));
        }
        let guard = cnf.fresh().lit(true);
        match self.constraint(index) {
            Some(constraint) => (constraint.relation().fewest_clauses().iter())
                .for_each(|clause| cnf.push(clause.on(constraint).chain([!guard]))),
            None => cnf.push(scope.iter().copied().chain([!guard])),
        }
        guard
    }

    /// Weighted clauses with the same cost everywhere: a broken wish breaks exactly one of them.
    pub(super) fn clauses(&self, budget: &Budget) -> Result<Clauses, Stopped> {
        let (mut cnf, mut weights) = (Cnf::new(self.variables()), Vec::new());
        for (index, &weight) in self.weights.iter().enumerate() {
            budget.check_at(index)?;
            let scope = self.scopes.clause(index);
            match self.relations.get(index) {
                Some(relation) => push_disjoint(*relation, scope, &mut cnf),
                None => cnf.push(scope.iter().copied()),
            }
            weights.resize(cnf.len(), weight);
        }
        let mut starts = vec![0u32; 2 * self.variables() + 1];
        cnf.literals().iter().for_each(|lit| starts[lit.index()] += 1);
        (1..starts.len()).for_each(|index| starts[index] += starts[index - 1]);
        let mut occurrences = vec![0; cnf.literals().len()];
        for (index, clause) in cnf.clauses().enumerate() {
            budget.check_at(index)?;
            for lit in clause {
                starts[lit.index()] -= 1;
                occurrences[starts[lit.index()] as usize] = index as u32;
            }
        }
        Ok(Clauses { cnf, weights, starts, occurrences })
    }
}

/// Covers the relation's false rows with disjoint cubes, the largest first, and forbids each.
fn push_disjoint(relation: Relation, scope: &[Lit], cnf: &mut Cnf) {
    /// The rows in which each position, from the last variable back, is true.
    const ROWS: [u8; 3] = [0xAA, 0xCC, 0xF0];
    let mut left = !relation.number();
    for kept in [1u8, 2, 4, 3, 5, 6, 7].into_iter().filter(|kept| kept >> scope.len() == 0) {
        let positions = (0..3).filter(move |position| kept >> position & 1 == 1);
        for values in (0..8).filter(|values| values & !kept == 0) {
            let is_true = |position: usize| values >> position & 1 == 1;
            let cube = (positions.clone())
                .fold(0xFF, |cube, p| cube & if is_true(p) { ROWS[p] } else { !ROWS[p] });
            if cube & left == cube {
                left &= !cube;
                cnf.push(positions.clone().map(|p| scope[scope.len() - 1 - p] ^ is_true(p)));
            }
        }
    }
}

/// Weighted clauses, with the occurrences of each literal.
pub(super) struct Clauses {
    pub(super) cnf: Cnf,
    /// Those that can break together sum to less than 2^63.
    pub(super) weights: Vec<u64>,
    starts: Vec<u32>,
    occurrences: Vec<u32>,
}

impl Clauses {
    #[inline]
    pub(super) fn with(&self, lit: Lit) -> impl ExactSizeIterator<Item = usize> {
        let (start, end) = (self.starts[lit.index()], self.starts[lit.index() + 1]);
        self.occurrences[start as usize..end as usize].iter().map(|&clause| clause as usize)
    }
}
