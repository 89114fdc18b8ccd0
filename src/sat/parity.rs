//! Finds the parity equations that a simplified formula implies.

use std::collections::BTreeMap;

use super::formula::Formula;
use super::proof::Parity;
use crate::base::{Budget, Stopped};
use crate::problem::cnf::Var;
use crate::problem::rank3::Relation;
use crate::sat::tuning;

const ODD: Relation = Relation::new(150);

pub(crate) struct Parities {
    pub(crate) equations: Vec<Parity>,
    /// Whether they say all that the formula does.
    pub(crate) are_everything: bool,
}

pub(crate) fn parities(formula: &Formula, budget: &Budget) -> Result<Parities, Stopped> {
    let mut found = Parities { equations: Vec::new(), are_everything: true };
    for constraint in &formula.constraints {
        let relation = constraint.relation();
        found.are_everything &= relation == ODD || relation == !ODD;
        // "Exactly one of three" is not a parity, but it implies one.
        if constraint.variables().len() == 3
            && (relation & ODD == relation || relation & !ODD == relation)
        {
            found.equations.push(Parity {
                variables: constraint.variables().to_vec(),
                is_odd: relation & ODD == relation,
            });
        }
    }
    // A clause forbids one row. An equation is there when all the rows of the other parity are forbidden.
    let mut forbidden: BTreeMap<(Vec<Var>, bool), u128> = BTreeMap::new();
    for (index, clause) in formula.long.clauses().enumerate() {
        budget.check_at(index)?;
        if !(1..=tuning::WIDEST_PARITY).contains(&clause.len()) {
            found.are_everything = false;
            continue;
        }
        let row = clause.iter().fold(0u32, |row, lit| row << 1 | u32::from(!lit.is_positive()));
        let scope = clause.iter().map(|lit| lit.var()).collect();
        *forbidden.entry((scope, row.count_ones() % 2 == 0)).or_default() |= 1 << (row >> 1);
    }
    for ((variables, is_odd), rows) in forbidden {
        if rows.count_ones() == 1 << (variables.len() - 1) {
            found.equations.push(Parity { variables, is_odd });
        } else {
            found.are_everything = false;
        }
    }
    Ok(found)
}
