//! Half reification (Feydy, Somogyi and Stuckey 2011). If nothing ever asks a truth value to be false,
//! it need only imply what it stands for, and not follow from it.

use super::builder::Builder;
use super::{Atom, Constraint, Test};

/// For a variable, whether anything asks it to be low, and to be high.
type Demand = [bool; 2];

impl Builder {
    pub(super) fn drop_unused_halves(&mut self) {
        let flat = &mut self.flat;
        let mut demands: Vec<Demand> =
            flat.domains.iter().map(|domain| [1, 0].map(|value| !domain.contains(value))).collect();
        flat.cost.into_iter().for_each(|cost| demands[cost][0] = true);
        let mut is_kept = vec![true; flat.constraints.len()];
        // Every use comes after the definition.
        for (place, constraint) in flat.constraints.iter().enumerate().rev() {
            while self.truths.pop_if(|truth| truth.1.start > place).is_some() {}
            let defined =
                self.truths.last().filter(|truth| truth.1.contains(&place)).map(|truth| truth.0);
            let wanted = wanted_atoms(constraint);
            // A half that is met by a false value says what a true one implies.
            if let Some(var) = defined
                && let Some(own) = wanted.iter().find(|atom| atom.var == var)
            {
                is_kept[place] = demands[var][usize::from(own.holds(0))];
            }
            for atom in
                wanted.into_iter().filter(|atom| is_kept[place] && Some(atom.var) != defined)
            {
                demands[atom.var][0] |= atom.test != Test::Above;
                demands[atom.var][1] |= atom.test != Test::AtMost;
            }
        }
        let mut kept = is_kept.iter().copied().cycle();
        flat.constraints.retain(|_| kept.next() == Some(true));
        flat.origins.retain(|_| kept.next() == Some(true));
    }
}

/// Atoms whose truth helps the constraint to hold. An equality stands for any demand.
fn wanted_atoms(constraint: &Constraint) -> Vec<Atom> {
    let leaning = |&(coefficient, var): &(i64, usize)| {
        Atom::new(var, if coefficient > 0 { Test::AtMost } else { Test::Above }, 0)
    };
    match constraint {
        Constraint::Clause(atoms) => atoms.clone(),
        Constraint::Linear(linear, condition) if linear.test == Test::AtMost => {
            linear.terms.iter().map(leaning).chain(condition.map(|atom| !atom)).collect()
        }
        Constraint::Linear(linear, Some(condition)) => linear
            .terms
            .iter()
            .map(|term| Atom::new(term.1, Test::Equal, 0))
            .chain([!*condition])
            .collect(),
        _ => constraint.scope().into_iter().map(|var| Atom::new(var, Test::Equal, 0)).collect(),
    }
}
