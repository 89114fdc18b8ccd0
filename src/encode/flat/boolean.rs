//! Flattens expressions that are true or false: each is either required, or reified as an atom.

use super::builder::{Builder, Definition};
use super::number::{Conditions, Sum};
use super::{Atom, Constraint, Linear, Test};
use crate::problem::model::{Comparison, Expr, Ranges, VarId};

/// A comparison of a sum with 0, in its simplest form.
enum Compared {
    Atom(Atom),
    Linear(Linear),
}

pub(crate) fn gcd(a: i64, b: i64) -> i64 {
    if b == 0 { a.abs() } else { gcd(b, a % b) }
}

impl Builder {
    /// Makes the expression true or, unless `wanted`, false.
    pub(super) fn require(&mut self, expr: &Expr, wanted: bool) {
        match (expr, wanted) {
            (Expr::Not(inner), _) => self.require(inner, !wanted),
            (Expr::And(list), true) | (Expr::Or(list), false) => {
                list.iter().for_each(|item| self.require(item, wanted))
            }
            (Expr::Or(list), true)
                if !self.simple && list.iter().any(|item| item.global().is_some()) =>
            {
                let place = list.iter().take_while(|item| item.global().is_none()).count();
                let mut atoms = Vec::new();
                (0..list.len())
                    .filter(|&other| other != place)
                    .for_each(|other| self.disjuncts(&list[other], true, &mut atoms));
                let guard = !self.any(atoms);
                self.require_if(guard, &list[place]);
            }
            (Expr::Or(_), true) | (Expr::And(_), false) => {
                let mut atoms = Vec::new();
                self.disjuncts(expr, wanted, &mut atoms);
                self.require_any(atoms);
            }
            (Expr::Compare(Comparison::Equal, pair), true) if self.require_same(pair) => {}
            (Expr::Compare(comparison, pair), _) if wanted || pair.iter().all(Expr::is_total) => {
                let (sum, test) = self.difference(*comparison, pair, &mut None);
                self.require_sum(
                    sum,
                    if wanted { test } else { (!Atom::new(0, test, 0)).test },
                    None,
                );
            }
            (Expr::In(member), true) => {
                let sum = self.number(&member.0, &mut None);
                let (var, offset) = self.view(sum);
                self.restrict(var, &member.1.ranges().shifted(-offset));
            }
            (Expr::Global(global), true) => self.require_global(global, None),
            _ => {
                let atom = self.reify(expr);
                self.require_any(vec![if wanted { atom } else { !atom }]);
            }
        }
    }

    /// Makes the expression true where the guard holds.
    pub(super) fn require_if(&mut self, guard: Atom, expr: &Expr) {
        match expr {
            _ if self.known(guard) == Some(false) => {}
            Expr::And(list) => list.iter().for_each(|item| self.require_if(guard, item)),
            Expr::Compare(comparison, pair) if pair.iter().all(Expr::is_total) => {
                let (sum, test) = self.difference(*comparison, pair, &mut None);
                self.require_sum(sum, test, Some(guard));
            }
            Expr::Global(global) => self.require_global(global, Some(guard)),
            _ => {
                let mut atoms = vec![!guard];
                self.disjuncts(expr, true, &mut atoms);
                self.require_any(atoms);
            }
        }
    }

    /// Adds atoms of which some holds exactly when the expression has the wanted value.
    fn disjuncts(&mut self, expr: &Expr, wanted: bool, atoms: &mut Vec<Atom>) {
        match (expr, wanted) {
            (Expr::Not(inner), _) => self.disjuncts(inner, !wanted, atoms),
            (Expr::Or(list), true) | (Expr::And(list), false) => {
                list.iter().for_each(|item| self.disjuncts(item, wanted, atoms))
            }
            _ => {
                let atom = self.reify(expr);
                atoms.push(if wanted { atom } else { !atom });
            }
        }
    }

    /// An atom that holds exactly when the expression does.
    pub(super) fn reify(&mut self, expr: &Expr) -> Atom {
        let mut conditions = Some(Vec::new());
        let holds = match expr {
            Expr::Not(inner) => return !self.reify(inner),
            Expr::And(_) | Expr::Or(_) => {
                let (is_or, mut atoms) = (matches!(expr, Expr::Or(_)), Vec::new());
                self.disjuncts(expr, is_or, &mut atoms);
                return if is_or { self.any(atoms) } else { !self.any(atoms) };
            }
            Expr::Compare(comparison, pair) => {
                let (sum, test) = self.difference(*comparison, pair, &mut conditions);
                self.reify_sum(sum, test)
            }
            Expr::In(member) => {
                let sum = self.number(&member.0, &mut conditions);
                let (var, offset) = self.view(sum);
                self.member(var, &member.1.ranges().shifted(-offset))
            }
            Expr::Global(global) => self.reify_global(global, &mut conditions),
            _ => Atom::new(self.operand(expr, &mut conditions), Test::Above, 0),
        };
        self.all(conditions.into_iter().flatten().chain([holds]))
    }

    /// The comparison as that of a sum with 0.
    fn difference(
        &mut self,
        comparison: Comparison,
        pair: &[Expr; 2],
        conditions: &mut Conditions,
    ) -> (Sum, Test) {
        let sum = self.number(&pair[0], conditions).plus(-1, &self.number(&pair[1], conditions));
        match comparison {
            Comparison::Equal => (sum, Test::Equal),
            Comparison::NotEqual => (sum, Test::NotEqual),
            Comparison::LessOrEqual => (sum, Test::AtMost),
            Comparison::Greater => (sum, Test::Above),
            Comparison::Less => (sum.plus(1, &Sum::constant(1)), Test::AtMost),
            Comparison::GreaterOrEqual => (sum.plus(1, &Sum::constant(1)), Test::Above),
        }
    }

    fn compared(&mut self, sum: Sum, test: Test) -> Compared {
        if test == Test::Above {
            return self.compared(Sum::constant(1).plus(-1, &sum), Test::AtMost);
        }
        let sum = self.tidy(sum);
        let (least, most) = self.range(&sum);
        let mut divisor =
            sum.terms.iter().fold(0, |divisor, &(coefficient, _)| gcd(divisor, coefficient)).max(1);
        let is_never_zero = least > 0 || most < 0 || sum.constant % divisor != 0;
        match test {
            Test::AtMost if least > 0 || most <= 0 => return Compared::Atom(self.truth(most <= 0)),
            Test::AtMost => {}
            _ if is_never_zero || least == most => {
                return Compared::Atom(self.truth(is_never_zero == (test == Test::NotEqual)));
            }
            _ => divisor *= sum.terms[0].0.signum(),
        }
        let terms: Vec<(i64, VarId)> =
            sum.terms.iter().map(|&(coefficient, var)| (coefficient / divisor, var)).collect();
        let bound = (-sum.constant).div_euclid(divisor);
        match terms[..] {
            [(1, var)] => Compared::Atom(Atom::new(var, test, bound)),
            [(_, var)] => Compared::Atom(Atom::new(var, Test::Above, -bound - 1)),
            _ => Compared::Linear(Linear { terms, test, bound }),
        }
    }

    /// Requires the sum's comparison with 0, where the condition holds.
    pub(super) fn require_sum(&mut self, sum: Sum, test: Test, condition: Option<Atom>) {
        match self.compared(sum, test) {
            Compared::Atom(atom) => self.require_any(
                condition.into_iter().map(|condition| !condition).chain([atom]).collect(),
            ),
            Compared::Linear(linear) => self.push(Constraint::Linear(linear, condition)),
        }
    }

    pub(super) fn reify_sum(&mut self, sum: Sum, test: Test) -> Atom {
        let linear = match self.compared(sum, test) {
            Compared::Atom(atom) => return atom,
            Compared::Linear(linear) => linear,
        };
        // A comparison and its negation share one variable.
        let is_negated = linear.test == Test::NotEqual || linear.terms[0].0 < 0;
        let linear = if is_negated { !&linear } else { linear };
        let holds = self.define_atom(Definition::Linear(linear.clone()), |builder, holds| {
            builder.push(Constraint::Linear(!&linear, Some(!holds)));
            builder.push(Constraint::Linear(linear, Some(holds)));
        });
        if is_negated { !holds } else { holds }
    }

    pub(super) fn member(&mut self, var: VarId, set: &Ranges) -> Atom {
        let inside = self.domain(var).intersection(set);
        let outside = self.domain(var).intersection(&inside.complement());
        match (inside.bounds(), outside.bounds()) {
            (None, _) | (_, None) => self.truth(outside.is_empty()),
            (Some((low, high)), _) if low == high => Atom::new(var, Test::Equal, low),
            (_, Some((low, high))) if low == high => Atom::new(var, Test::NotEqual, low),
            (Some((_, high)), Some((low, _))) if high < low => Atom::new(var, Test::AtMost, high),
            (Some((low, _)), Some((_, high))) if high < low => Atom::new(var, Test::Above, high),
            _ => self.define_atom(Definition::Member(var, inside.clone()), |builder, holds| {
                builder.push(Constraint::Member(var, inside, holds));
            }),
        }
    }

    /// The atoms that are still open, each once; `None` if one of them must hold.
    fn open(&self, mut atoms: Vec<Atom>) -> Option<Vec<Atom>> {
        if atoms.iter().any(|&atom| self.known(atom) == Some(true)) {
            return None;
        }
        atoms.retain(|&atom| self.known(atom).is_none());
        atoms.sort_unstable();
        atoms.dedup();
        Some(atoms)
    }

    pub(super) fn require_any(&mut self, atoms: Vec<Atom>) {
        match self.open(atoms) {
            Some(atoms) if atoms.len() == 1 => self.restrict(atoms[0].var, &atoms[0].ranges()),
            Some(atoms) => self.push(Constraint::Clause(atoms)),
            None => {}
        }
    }

    pub(super) fn any(&mut self, atoms: Vec<Atom>) -> Atom {
        let Some(atoms) = self.open(atoms) else { return self.truth(true) };
        match atoms[..] {
            [] => self.truth(false),
            [atom] => atom,
            [first, ..] if atoms.iter().all(|atom| atom.var == first.var) => {
                let runs = atoms.iter().flat_map(|atom| atom.ranges().runs().to_vec());
                self.member(first.var, &runs.collect())
            }
            _ => self.define_atom(Definition::Or(atoms.clone()), |builder, holds| {
                atoms.iter().for_each(|&atom| builder.push(Constraint::Clause(vec![!atom, holds])));
                builder.push(Constraint::Clause([&atoms[..], &[!holds]].concat()));
            }),
        }
    }

    pub(super) fn all(&mut self, atoms: impl IntoIterator<Item = Atom>) -> Atom {
        !self.any(atoms.into_iter().map(|atom| !atom).collect())
    }
}
