//! Splits a formula into parts that share no variable, so that each can be solved or counted alone.

use petgraph::unionfind::UnionFind;

use super::formula::Formula;
use crate::base::Buckets;
use crate::problem::cnf::Var;

/// A connected formula on dense numbers, in the same order as the originals.
pub(crate) struct Part {
    pub(crate) formula: Formula,
    pub(crate) originals: Vec<Var>,
}

/// The parts, smallest first. Variables that nothing constrains are in none.
pub(crate) fn split(formula: &Formula) -> impl Iterator<Item = Part> + '_ {
    // One more node stands for the empty scope.
    let nodes = formula.variables + 1;
    let mut sets = UnionFind::<u32>::new(nodes);
    let mut firsts = Vec::with_capacity(formula.len());
    for mut scope in formula.scopes() {
        let first = scope.next().map_or(formula.variables, Var::index);
        scope.for_each(|var| _ = sets.union(first as u32, var.index() as u32));
        firsts.push(first);
    }
    let labels = sets.into_labeling();
    let items = Buckets::new(
        nodes,
        firsts.iter().enumerate().map(|(item, &first)| (labels[first] as usize, item)),
    );
    let members = Buckets::new(
        nodes,
        Var::all(formula.variables).map(|var| (labels[var.index()] as usize, var)),
    );
    let mut order: Vec<usize> =
        (0..items.keys()).filter(|&label| !items[label].is_empty()).collect();
    order.sort_by_key(|&label| items[label].len());
    let mut dense = vec![Var::default(); formula.variables];
    order.into_iter().map(move |label| {
        let originals = members[label].to_vec();
        originals
            .iter()
            .enumerate()
            .for_each(|(index, var)| dense[var.index()] = Var::from_index(index));
        let mut part = Formula::new(originals.len());
        for &item in &items[label] {
            match formula.constraints.get(item) {
                Some(constraint) => {
                    part.constraints.push(constraint.renamed(|var| dense[var.index()]))
                }
                None => {
                    let clause = formula.long.clause(item - formula.constraints.len());
                    part.long.push(
                        clause.iter().map(|lit| dense[lit.var().index()].lit(lit.is_positive())),
                    );
                }
            }
        }
        Part { formula: part, originals }
    })
}
