//! A cost such as the most shifts of any nurse falls only when the last of those with the most has one less.
//!
//! So a step that keeps the cost takes one of them down, and lets no other come up to join them.

use crate::base::Random;
use crate::cp::Solver;
use crate::encode::flat::{Constraint, Flat, Operation};
use crate::problem::model::VarId;

/// A term of the cost that is the greatest of its operands, each times `sign`.
pub(super) struct Peak {
    sign: i64,
    operands: Vec<VarId>,
}

/// `sign` times the variable is at most `most`.
#[derive(Clone, Copy)]
pub(super) struct Ceiling {
    pub(super) var: VarId,
    sign: i64,
    most: i64,
}

pub(super) fn find(flat: &Flat, cost: &[(i64, VarId)]) -> Vec<Peak> {
    let weights: rustc_hash::FxHashMap<VarId, i64> =
        cost.iter().map(|&(weight, var)| (var, weight)).collect();
    let peak = |constraint: &Constraint| match constraint {
        Constraint::Apply(operation @ (Operation::Max | Operation::Min), operands, result)
            if operands.len() > 3 =>
        {
            let sign = if *operation == Operation::Max { 1 } else { -1 };
            (weights.get(result)?.signum() == sign)
                .then(|| Peak { sign, operands: operands.to_vec() })
        }
        _ => None,
    };
    flat.constraints.iter().filter_map(peak).collect()
}

/// For the solution that the solver leans towards: what keeps operands off their peaks, and what would take each
/// of the others down. Both are empty unless some peak is shared.
pub(super) fn ceilings(peaks: &[Peak], solver: &Solver) -> [Vec<Ceiling>; 2] {
    let (mut kept, mut wanted, mut is_shared) = (Vec::new(), Vec::new(), false);
    for &Peak { sign, ref operands } in peaks {
        let value = |&var: &VarId| solver.guided_value(var).map_or(i64::MIN, |value| sign * value);
        let (top, before) = (operands.iter().map(value).max().unwrap_or(0), wanted.len());
        for var in operands {
            let ceiling = Ceiling { var: *var, sign, most: top.saturating_sub(1) };
            if value(var) == top { wanted.push(ceiling) } else { kept.push(ceiling) }
        }
        is_shared |= wanted.len() > before + 1;
    }
    if is_shared { [kept, wanted] } else { Default::default() }
}

impl Ceiling {
    pub(super) fn one_of(ceilings: &[Self], random: &mut Random) -> Option<Self> {
        ceilings.get(random.below(ceilings.len().max(1))).copied()
    }

    pub(super) fn impose(self, solver: &mut Solver) -> bool {
        let view = solver.variable(self.var);
        solver.impose(if self.sign > 0 {
            view.at_most(self.most)
        } else {
            view.at_least(-self.most)
        })
    }
}
