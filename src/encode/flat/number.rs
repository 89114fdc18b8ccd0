//! Flattens expressions that have a number as their value.

use std::sync::Arc;

use super::builder::{Builder, Definition};
use super::{Atom, Constraint, Operation, Test};
use crate::base::limits;
use crate::problem::model::{Element, Expr, Problem, Ranges, Sense, Set, VarId};

/// The most values for which a scaled variable's domain keeps its holes.
const MOST_SCALED: u64 = 1024;

#[derive(Clone, Debug, Default)]
pub(super) struct Sum {
    pub(super) terms: Vec<(i64, VarId)>,
    pub(super) constant: i64,
}

impl Sum {
    pub(super) fn of(var: VarId) -> Self {
        Self { terms: vec![(1, var)], constant: 0 }
    }

    pub(super) fn constant(constant: i64) -> Self {
        Self { terms: Vec::new(), constant }
    }

    pub(super) fn plus(mut self, factor: i64, other: &Self) -> Self {
        self.terms
            .extend(other.terms.iter().map(|&(coefficient, var)| (factor * coefficient, var)));
        self.constant += factor * other.constant;
        self
    }
}

/// What must hold for the numbers met so far to be defined. `None` where they have to be, so that
/// each condition is required at once.
pub(super) type Conditions = Option<Vec<Atom>>;

impl Builder {
    /// Joins equal variables, and takes the fixed ones into the constant.
    pub(super) fn tidy(&self, mut sum: Sum) -> Sum {
        sum.terms.sort_unstable_by_key(|&(_, var)| var);
        sum.terms.dedup_by(|next, kept| {
            kept.0 += if next.1 == kept.1 { next.0 } else { 0 };
            next.1 == kept.1
        });
        sum.terms.retain(|&(coefficient, var)| {
            let (low, high) = self.bounds(var);
            sum.constant += if low == high { coefficient * low } else { 0 };
            low != high && coefficient != 0
        });
        sum
    }

    pub(super) fn range(&self, sum: &Sum) -> (i64, i64) {
        sum.terms.iter().fold((sum.constant, sum.constant), |(least, most), &(coefficient, var)| {
            let (low, high) = self.bounds(var);
            let (low, high) = (coefficient * low, coefficient * high);
            (least + low.min(high), most + low.max(high))
        })
    }

    /// A variable that equals the sum.
    pub(super) fn variable(&mut self, sum: Sum) -> VarId {
        let sum = self.tidy(sum);
        let domain = |builder: &Self| match sum.terms[..] {
            [(1, var)] => builder.domain(var).shifted(sum.constant),
            [(factor, var)] if builder.domain(var).len() <= MOST_SCALED => {
                builder.domain(var).iter().map(|value| factor * value + sum.constant).collect()
            }
            _ => [builder.range(&sum)].into_iter().collect(),
        };
        match (&sum.terms[..], sum.constant) {
            ([], value) => self.constant(value),
            (&[(1, var)], 0) => var,
            _ => self.define(
                Definition::Sum(sum.terms.clone(), sum.constant),
                domain,
                |builder, var| {
                    builder.require_sum(sum.clone().plus(-1, &Sum::of(var)), Test::Equal, None);
                },
            ),
        }
    }

    /// A variable and an offset that together equal the sum.
    pub(super) fn view(&mut self, sum: Sum) -> (VarId, i64) {
        let sum = self.tidy(sum);
        (self.variable(Sum { terms: sum.terms, constant: 0 }), sum.constant)
    }

    pub(super) fn operand(&mut self, expr: &Expr, conditions: &mut Conditions) -> VarId {
        let sum = self.number(expr, conditions);
        self.variable(sum)
    }

    /// Where the expression is undefined, the sum has some value that its variables determine.
    pub(super) fn number(&mut self, expr: &Expr, conditions: &mut Conditions) -> Sum {
        let mut apply = |builder: &mut Self, operation, operands: &[Expr]| {
            let mut operands: Vec<VarId> =
                operands.iter().map(|operand| builder.operand(operand, conditions)).collect();
            if matches!(operation, Operation::Div | Operation::Mod) {
                operands[1] =
                    builder.within(operands[1], &Ranges::between(0, 0).complement(), 1, conditions);
            }
            builder.apply(operation, operands)
        };
        match expr {
            Expr::Const(value, _) => Sum::constant(*value),
            Expr::Var(var) => Sum::of(self.own(*var)),
            Expr::Sum(terms, constant) => {
                terms.iter().fold(Sum::constant(*constant), |sum, (factor, term)| {
                    match term {
                        // It was kept apart since its multiple could not be written out without overflow.
                        Expr::Sum(..) => {
                            sum.plus(*factor, &Sum::of(self.operand(term, conditions)))
                        }
                        _ => sum.plus(*factor, &self.number(term, conditions)),
                    }
                })
            }
            Expr::Times(pair) => apply(self, Operation::Times, &pair[..]),
            Expr::Div(pair) => apply(self, Operation::Div, &pair[..]),
            Expr::Mod(pair) => apply(self, Operation::Mod, &pair[..]),
            Expr::Abs(inner) => apply(self, Operation::Abs, std::slice::from_ref(inner)),
            Expr::Min(list) => apply(self, Operation::Min, list),
            Expr::Max(list) => apply(self, Operation::Max, list),
            Expr::Element(element) => self.element(element, conditions),
            Expr::If(parts) => {
                let otherwise = !self.reify(&parts[0]);
                let index = self.indicator(otherwise);
                self.choice(index, &parts[1..], conditions)
            }
            _ => {
                let atom = self.reify(expr);
                self.indicator(atom)
            }
        }
    }

    /// 1 where the atom holds, and 0 elsewhere.
    pub(super) fn indicator(&mut self, atom: Atom) -> Sum {
        let (low, high) = self.bounds(atom.var);
        match (self.known(atom), atom.test) {
            (Some(holds), _) => Sum::constant(holds.into()),
            _ if (low, high) == (0, 1) && atom.ranges().contains(1) => Sum::of(atom.var),
            _ if (low, high) == (0, 1) => Sum::constant(1).plus(-1, &Sum::of(atom.var)),
            (_, Test::NotEqual | Test::Above) => Sum::constant(1).plus(-1, &self.indicator(!atom)),
            _ => {
                let define = |builder: &mut Self, holds| {
                    builder.push(Constraint::Member(atom.var, atom.ranges(), holds))
                };
                Sum::of(self.define_atom(Definition::Atom(atom), define).var)
            }
        }
    }

    pub(super) fn apply(&mut self, operation: Operation, mut operands: Vec<VarId>) -> Sum {
        if !matches!(operation, Operation::Div | Operation::Mod) {
            operands.sort_unstable();
        }
        let bounds: Vec<(i64, i64)> = operands.iter().map(|&var| self.bounds(var)).collect();
        let size = |(low, high): (i64, i64)| high.max(-low);
        let range = match (operation, &bounds[..]) {
            (Operation::Times, &[(a, b), (c, d)]) => {
                let corners = [a * c, a * d, b * c, b * d].into_iter();
                corners.fold((i64::MAX, i64::MIN), |(low, high), corner| {
                    (low.min(corner), high.max(corner))
                })
            }
            (Operation::Div, &[(low, high), (least, most)]) if least > 0 => {
                ((low / least).min(low / most), (high / least).max(high / most))
            }
            (Operation::Div, _) => (-size(bounds[0]), size(bounds[0])),
            (Operation::Mod, &[(low, high), divisor]) => {
                (low.max(1 - size(divisor)).min(0), high.min(size(divisor) - 1).max(0))
            }
            (Operation::Abs, &[(0.., _)]) => return Sum::of(operands[0]),
            (Operation::Abs, _) => (0, size(bounds[0])),
            (Operation::Min, _) => bounds.iter().fold((i64::MAX, i64::MAX), |least, next| {
                (least.0.min(next.0), least.1.min(next.1))
            }),
            _ => bounds
                .iter()
                .fold((i64::MIN, i64::MIN), |most, next| (most.0.max(next.0), most.1.max(next.1))),
        };
        let define = |builder: &mut Self, result| {
            builder.push(Constraint::Apply(operation, operands.clone(), result))
        };
        Sum::of(self.define(
            Definition::Apply(operation, operands.clone()),
            |_| Ranges::between(range.0, range.1),
            define,
        ))
    }

    /// Makes it a condition that the variable is in the set. The result equals it there, and is `otherwise` elsewhere.
    pub(super) fn within(
        &mut self,
        var: VarId,
        allowed: &Ranges,
        otherwise: i64,
        conditions: &mut Conditions,
    ) -> VarId {
        let inside = self.domain(var).intersection(allowed);
        let Some(conditions) = conditions else {
            self.restrict(var, allowed);
            return if inside.is_empty() { self.constant(otherwise) } else { var };
        };
        let is_inside = self.member(var, allowed);
        conditions.push(is_inside);
        if self.known(is_inside) == Some(true) && inside == *self.domain(var) {
            return var;
        }
        let domain: Ranges =
            inside.runs().iter().copied().chain([(otherwise, otherwise)]).collect();
        let safe = self.define(
            Definition::Guarded(is_inside, var, otherwise),
            |_| domain.clone(),
            |builder, safe| {
                builder.require_sum(
                    Sum::of(safe).plus(-1, &Sum::of(var)),
                    Test::Equal,
                    Some(is_inside),
                );
                builder.require_any(vec![is_inside, Atom::new(safe, Test::Equal, otherwise)]);
            },
        );
        // It may have been defined when the variable had more values.
        self.restrict(safe, &domain);
        safe
    }

    /// The place of a value in a set that is not empty, from 0.
    pub(super) fn position(&mut self, expr: &Expr, set: &Set, conditions: &mut Conditions) -> Sum {
        let sum = self.number(expr, conditions);
        let (var, offset) = self.view(sum);
        let first = set.nth(0) - offset;
        let var = self.within(var, &set.ranges().shifted(-offset), first, conditions);
        if matches!(set, Set::Range(..)) {
            return Sum::of(var).plus(-1, &Sum::constant(first));
        }
        let place = self.fresh(Ranges::between(0, set.len() as i64 - 1));
        let rows = set.iter().zip(0..).flat_map(|(value, place)| [value - offset, place]).collect();
        self.push(Constraint::Table { scope: vec![var, place], rows });
        Sum::of(place)
    }

    fn element(&mut self, element: &Element, conditions: &mut Conditions) -> Sum {
        if element.items.is_empty() {
            let never = self.truth(false);
            self.provided(never, conditions);
            return Sum::default();
        }
        let mut index = Sum::default();
        for (expr, set) in &element.indices {
            // Taking out the offset first keeps the products small, however large the indices are.
            let mut place = self.position(expr, set, conditions);
            if element.indices.len() > 1 {
                place = Sum::of(self.variable(place));
            }
            index = place.plus(set.len() as i64, &index);
        }
        let index = Sum::of(self.variable(index));
        // A plain array is flattened once, however often it is indexed.
        let address = element.items.as_ptr().addr();
        let items = match self.arrays.get(&address) {
            Some((_, items)) => items.clone(),
            None if element
                .items
                .iter()
                .all(|item| matches!(item, Expr::Const(..) | Expr::Var(_))) =>
            {
                let items: Arc<[VarId]> =
                    element.items.iter().map(|item| self.operand(item, &mut None)).collect();
                self.arrays.insert(address, (element.items.clone(), items.clone()));
                items
            }
            None => return self.choice(index, &element.items, conditions),
        };
        let index = self.variable(index);
        Sum::of(self.lookup(index, items))
    }

    /// The item at an index that is in range. Only that item need be defined.
    fn choice(&mut self, index: Sum, items: &[Expr], conditions: &mut Conditions) -> Sum {
        let index = self.variable(index);
        let item = |(place, expr): (i64, &Expr)| {
            let mut own = Some(Vec::new());
            let var = self.operand(expr, &mut own);
            for condition in own.into_iter().flatten() {
                let is_met = self.any(vec![Atom::new(index, Test::NotEqual, place), condition]);
                self.provided(is_met, conditions);
            }
            var
        };
        let items: Arc<[VarId]> = (0..).zip(items).map(item).collect();
        Sum::of(self.lookup(index, items))
    }

    pub(super) fn lookup(&mut self, index: VarId, items: Arc<[VarId]>) -> VarId {
        self.restrict(index, &Ranges::between(0, items.len() as i64 - 1));
        let domain = |builder: &Self| {
            items.iter().flat_map(|&item| builder.domain(item).runs()).copied().collect()
        };
        self.define(Definition::Element(index, items.clone()), domain, |builder, result| {
            builder.push(Constraint::Element { index, items: items.clone(), result });
        })
    }

    pub(super) fn provided(&mut self, condition: Atom, conditions: &mut Conditions) {
        match conditions {
            Some(conditions) => conditions.push(condition),
            None => self.require_any(vec![condition]),
        }
    }

    /// Requires the objective to be defined and, given the wishes' weights and failures, defines the cost.
    pub(super) fn objective(&mut self, problem: &Problem, broken: Option<&Vec<(i64, Atom)>>) {
        const _: () = assert!(limits::MAGNITUDE <= i64::MAX as u64 / 8);
        let value = problem.objective().map(|objective| self.number(&objective.expr, &mut None));
        if let (Some(sense), Some(broken)) = (problem.sense(), broken) {
            let mut cost = Sum::default()
                .plus(if sense == Sense::Minimize { 1 } else { -1 }, &value.unwrap_or_default());
            for &(weight, atom) in broken {
                cost = cost.plus(weight, &self.indicator(atom));
            }
            self.flat.cost = Some(self.variable(cost));
        }
    }
}
