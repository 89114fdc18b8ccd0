//! Counts the solutions of a tree-like problem by variable elimination.
//!
//! Each rule is a table of 0s and 1s. Summing a variable out of the product of its tables leaves one
//! table over its neighbours, so the work is linear where few neighbours are ever needed at once.

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};

use num_bigint::BigUint;
use rustc_hash::FxHashMap;

use crate::base::{Budget, Error, Result};
use crate::cp::{Enumeration, Found, Purpose, Solver};
use crate::encode::flat::Flat;
use crate::problem::model::{Problem, Rule, VarId};

/// The most entries in one table, and in all for each variable and in any case.
const LARGEST_TABLE: u64 = 1 << 21;
const MOST_ENTRIES: (u64, u64) = (2_000, 100_000_000);

struct Table {
    scope: Vec<VarId>,
    /// The last variable runs fastest, through its values in increasing order.
    entries: Vec<BigUint>,
}

fn size(var: VarId, solver: &Solver) -> u64 {
    solver.variable(var).size(solver.store())
}

fn entries(scope: impl Iterator<Item = VarId>, solver: &Solver) -> u64 {
    scope.fold(1, |product, var| product.saturating_mul(size(var, solver)))
}

/// An order of elimination, the smallest table first, unless some table would be too large.
fn plan(variables: &[VarId], scopes: &[Vec<VarId>], solver: &Solver) -> Option<Vec<VarId>> {
    let mut neighbours: FxHashMap<VarId, BTreeSet<VarId>> =
        variables.iter().map(|&var| (var, BTreeSet::from([var]))).collect();
    for scope in scopes {
        (entries(scope.iter().copied(), solver) <= LARGEST_TABLE).then_some(())?;
        scope.iter().for_each(|var| neighbours.entry(*var).or_default().extend(scope));
    }
    let width = |around: &BTreeSet<VarId>| entries(around.iter().copied().take(64), solver);
    let mut heap: BinaryHeap<_> =
        neighbours.iter().map(|(&var, around)| Reverse((width(around), var))).collect();
    let (mut order, mut allowance) =
        (Vec::new(), MOST_ENTRIES.0 * variables.len() as u64 + MOST_ENTRIES.1);
    while let Some(Reverse((claimed, var))) = heap.pop() {
        if neighbours.get(&var).map(width) != Some(claimed) {
            continue;
        }
        allowance = allowance.checked_sub(claimed).filter(|_| claimed <= LARGEST_TABLE)?;
        let around = neighbours.remove(&var)?;
        for other in around.iter().filter(|&&other| other != var) {
            let own = neighbours.get_mut(other)?;
            own.extend(&around);
            own.remove(&var);
            heap.push(Reverse((width(own), *other)));
        }
        order.push(var);
    }
    Some(order)
}

fn tabulate(problem: &Problem, rule: &Rule, solver: &Solver, budget: &Budget) -> Result<Table> {
    let (all, domain) = (rule.expr.scope(), |var| solver.variable(var).ranges(solver.store()));
    let mut flat = Flat::of_rule(problem, rule, &all)?;
    all.iter()
        .enumerate()
        .for_each(|(own, &var)| flat.domains[own] = flat.domains[own].intersection(&domain(var)));
    let values: Vec<Vec<i64>> = all.iter().map(|&var| domain(var).iter().collect()).collect();
    let mut table = vec![BigUint::ZERO; entries(all.iter().copied(), solver) as usize];
    if flat.domains.iter().all(|domain| !domain.is_empty()) {
        let mut own = Solver::new(&flat, Purpose::Search, budget).map_err(|_| Error::stopped())?;
        let mut enumeration = Enumeration::showing(None);
        while let found @ (Found::Solutions(_) | Found::Paused) =
            enumeration.next(&mut own, 1_000_000)
        {
            budget.check().map_err(|_| Error::stopped())?;
            if found != Found::Paused {
                let place = |place: usize, (values, value): (&Vec<i64>, i64)| {
                    place * values.len() + values.partition_point(|&other| other < value)
                };
                table[values.iter().zip(own.solution()).fold(0, place)] = BigUint::ONE;
            }
        }
    }
    Ok(Table {
        scope: all.into_iter().filter(|&var| size(var, solver) > 1).collect(),
        entries: table,
    })
}

/// The number of solutions of these rules over these open variables, or `None` if they are not tree-like.
pub(super) fn count(
    problem: &Problem,
    variables: &[VarId],
    rules: &[&Rule],
    solver: &Solver,
    budget: &Budget,
) -> Result<Option<BigUint>> {
    let open =
        |rule: &&Rule| rule.expr.scope().into_iter().filter(|&var| size(var, solver) > 1).collect();
    let scopes: Vec<Vec<VarId>> = rules.iter().map(open).collect();
    let Some(order) = plan(variables, &scopes, solver) else { return Ok(None) };
    let ranks: FxHashMap<VarId, usize> = order.iter().copied().zip(0..).collect();
    let bucket = |scope: &[VarId]| scope.iter().map(|var| ranks[var]).min();
    let mut buckets: Vec<(Vec<&Rule>, Vec<Table>)> =
        order.iter().map(|_| Default::default()).collect();
    scopes.iter().zip(rules).for_each(|(scope, rule)| {
        bucket(scope).into_iter().for_each(|rank| buckets[rank].0.push(rule))
    });
    let mut total = BigUint::ONE;
    for (rank, &var) in order.iter().enumerate() {
        let (rules, mut tables) = std::mem::take(&mut buckets[rank]);
        for rule in rules {
            tables.push(tabulate(problem, rule, solver, budget)?);
        }
        budget.check().map_err(|_| Error::stopped())?;
        let table = sum_out(var, &tables, solver);
        match bucket(&table.scope) {
            Some(later) => buckets[later].1.push(table),
            None => total *= &table.entries[0],
        }
    }
    Ok(Some(total))
}

fn sum_out(var: VarId, tables: &[Table], solver: &Solver) -> Table {
    let others: BTreeSet<VarId> = tables
        .iter()
        .flat_map(|table| &table.scope)
        .copied()
        .filter(|&other| other != var)
        .collect();
    let mut scope: Vec<VarId> = others.into_iter().chain([var]).collect();
    let sizes: Vec<usize> = scope.iter().map(|&var| size(var, solver) as usize).collect();
    let columns = |table: &Table| {
        table.scope.iter().filter_map(|own| scope.iter().position(|other| other == own)).collect()
    };
    let columns: Vec<Vec<usize>> = tables.iter().map(columns).collect();
    let (width, mut digits) = (sizes[sizes.len() - 1], vec![0; sizes.len()]);
    let mut sums = vec![BigUint::ZERO; sizes.iter().product::<usize>() / width];
    for row in 0..sums.len() * width {
        let factors = tables.iter().zip(&columns).map(|(table, columns)| {
            &table.entries
                [columns.iter().fold(0, |place, &column| place * sizes[column] + digits[column])]
        });
        if factors.clone().all(|factor| factor.bits() > 0) {
            sums[row / width] += factors.filter(|factor| factor.bits() > 1).product::<BigUint>();
        }
        for column in (0..sizes.len()).rev() {
            digits[column] = (digits[column] + 1) % sizes[column];
            if digits[column] > 0 {
                break;
            }
        }
    }
    scope.pop();
    Table { scope, entries: sums }
}
