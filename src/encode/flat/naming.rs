//! Flattens `variable = expression` without a second variable for the same value.
//!
//! FlatZinc names every subexpression, so there this halves the variables and the propagators.

use super::builder::Builder;
use super::number::Sum;
use super::{Atom, Constraint, Test};
use crate::problem::model::{Expr, Ranges, VarId};

fn is_condition(expr: &Expr) -> bool {
    matches!(
        expr,
        Expr::Compare(..)
            | Expr::In(_)
            | Expr::Not(_)
            | Expr::And(_)
            | Expr::Or(_)
            | Expr::Global(_)
    )
}

impl Builder {
    /// Requires the two sides to be equal, unless it returns false.
    pub(super) fn require_same(&mut self, [left, right]: &[Expr; 2]) -> bool {
        match (left, right) {
            _ if self.simple => return false,
            _ if is_condition(left) && is_condition(right) => {
                let atoms = [self.reify(left), self.reify(right)];
                self.equivalence(atoms);
            }
            (Expr::Var(var), other) | (other, Expr::Var(var))
                if !matches!(other, Expr::Var(_) | Expr::Const(..) | Expr::Sum(..)) =>
            {
                let (var, variables) = (self.own(*var), self.flat.domains.len());
                let value = self.number(other, &mut None);
                let is_renamed = match (&value.terms[..], value.constant) {
                    (&[(1, made)], 0) => made >= variables && self.rename(made, var, false),
                    (&[(-1, made)], 1) => {
                        made >= variables && is_condition(other) && self.rename(made, var, true)
                    }
                    _ => false,
                };
                if !is_renamed {
                    self.require_sum(value.plus(-1, &Sum::of(var)), Test::Equal, None);
                }
            }
            _ => return false,
        }
        true
    }

    fn equivalence(&mut self, [one, other]: [Atom; 2]) {
        if self.known(one).is_some() || self.known(other).is_some() || one.var == other.var {
            self.require_any(vec![one, !other]);
            return self.require_any(vec![!one, other]);
        }
        let is_plain = matches!(one.test, Test::Equal | Test::AtMost);
        let (one, other) = if is_plain { (one, other) } else { (!one, !other) };
        self.push(Constraint::Member(one.var, one.ranges(), other));
    }

    /// Puts `var` in the place of the variable that has just been defined, or for a truth value its
    /// opposite. It returns false if `made` is no such variable, or `var` is in its definition.
    fn rename(&mut self, made: VarId, var: VarId, is_negated: bool) -> bool {
        let Some((definition, first)) =
            self.latest.take().filter(|_| made + 1 == self.flat.domains.len())
        else {
            return false;
        };
        let is_renamable = |constraint: &Constraint| {
            // Only an atom can be turned round, and `x mod 2 != 1` is the opposite of a result.
            let has_result =
                matches!(constraint, Constraint::Apply(..) | Constraint::Element { .. });
            let is_summed = matches!(constraint, Constraint::Linear(linear, _) if linear.terms.iter().any(|term| term.1 == made));
            !(constraint.scope().contains(&var) || is_summed || is_negated && has_result)
        };
        if self.definitions.get(&definition) != Some(&made)
            || !self.flat.constraints[first..].iter().all(is_renamable)
        {
            return false;
        }
        let rename = |atom: &mut Atom| {
            if atom.var == made {
                *atom = Atom { var, ..if is_negated { !*atom } else { *atom } };
            }
        };
        for constraint in &mut self.flat.constraints[first..] {
            match constraint {
                Constraint::Clause(atoms) => atoms.iter_mut().for_each(rename),
                Constraint::Linear(_, Some(atom)) | Constraint::Member(_, _, atom) => rename(atom),
                Constraint::Apply(_, _, result) | Constraint::Element { result, .. } => {
                    *result = var
                }
                _ => {}
            }
        }
        self.truths.pop_if(|truth| truth.0 == made);
        let domain = self.flat.domains.pop().unwrap_or_default();
        self.restrict(var, &if is_negated { Ranges::between(0, 1) } else { domain });
        if is_negated {
            self.definitions.remove(&definition);
        } else {
            self.definitions.insert(definition, var);
        }
        true
    }
}
