//! Bounds every value that an expression can pass through. A problem admits only expressions that stay
//! within the limit, so no engine needs to check for overflow.

use super::{Comparison, Expr, Global, Problem, Set};
use crate::base::limits;

impl Problem {
    /// Whether a variable, perhaps scaled and shifted, plainly has all its values in the set.
    pub(crate) fn stays_within(&self, expr: &Expr, set: &Set) -> bool {
        let (factor, var, offset) = match expr {
            Expr::Var(var) => (1, *var, 0),
            Expr::Sum(terms, offset) => match terms[..] {
                [(factor, Expr::Var(var))] => (factor, var, *offset),
                _ => return false,
            },
            _ => return false,
        };
        let is_member = |value: i64| {
            let image = factor.checked_mul(value).and_then(|value| value.checked_add(offset));
            image.is_some_and(|image| set.contains(image))
        };
        match (self.domain(var), set) {
            (domain, Set::Range(..)) => {
                domain.bounds().is_none_or(|(low, high)| is_member(low) && is_member(high))
            }
            (domain, _) => domain.len() <= set.len() && domain.iter().all(is_member),
        }
    }

    /// Conditions that all hold exactly when a value is defined.
    pub(crate) fn definedness(&self, expr: &Expr) -> Vec<Expr> {
        // Only an undefined value is not equal to itself.
        let whole = || vec![expr.clone().compare(Comparison::Equal, expr.clone())];
        let is_partial =
            |items: &[Expr]| items.iter().any(|item| !self.definedness(item).is_empty());
        let mut conditions = Vec::new();
        match expr {
            Expr::Div(pair) | Expr::Mod(pair) => {
                conditions = self.definedness(&pair[0]);
                if !matches!(pair[1], Expr::Const(divisor, _) if divisor != 0) {
                    conditions
                        .push(pair[1].clone().compare(Comparison::NotEqual, Expr::integer(0)));
                }
            }
            Expr::If(parts) if is_partial(&parts[1..]) => return whole(),
            Expr::Element(element) if is_partial(&element.items) => return whole(),
            Expr::Element(element) => {
                let open =
                    element.indices.iter().filter(|(index, set)| !self.stays_within(index, set));
                conditions.extend(open.map(|index| Expr::In(Box::new(index.clone()))))
            }
            Expr::Sum(..) | Expr::Times(_) | Expr::Abs(_) | Expr::Min(_) | Expr::Max(_) => {
                expr.for_operands(&mut |operand| conditions.extend(self.definedness(operand)));
            }
            _ => {}
        }
        conditions
    }

    /// Checks that an expression stays within the limit. A sum of large terms that cancel is first rewritten,
    /// with each term measured from the middle of its range.
    pub(crate) fn admit(&self, expr: &mut Expr) -> Result<(), String> {
        if self.range(expr).is_none() {
            self.centre(expr);
            self.range(expr).ok_or_else(super::overflow)?;
        }
        Ok(())
    }

    fn centre(&self, expr: &mut Expr) {
        expr.for_operands_mut(&mut |operand| self.centre(operand));
        if let Expr::Sum(terms, constant) = expr
            && self.range_of_sum(terms, *constant).is_none()
        {
            let mut total = i128::from(*constant);
            let mut centred = |(factor, term): &(i64, Expr)| {
                let (low, high) = self.range(term)?;
                let middle = low.midpoint(high);
                total = total.checked_add(i128::from(*factor) * i128::from(middle))?;
                let moved = || Expr::Sum([(1, term.clone())].into(), -middle);
                Some((*factor, if middle == 0 { term.clone() } else { moved() }))
            };
            if let Some(terms) = terms.iter().map(&mut centred).collect()
                && let Ok(constant) = total.try_into()
            {
                *expr = Expr::Sum(terms, constant);
            }
        }
    }

    /// Its terms may be added in any order, and moved to either side of a comparison.
    fn range_of_sum(&self, terms: &[(i64, Expr)], constant: i64) -> Option<Range> {
        let (mut range, mut total) = ((constant, constant), constant.unsigned_abs());
        for (factor, term) in terms {
            let (low, high) = self.range(term)?;
            total = total
                .checked_add(factor.unsigned_abs().checked_mul(size((low, high)).max(1) as u64)?)?;
            (total <= limits::MAGNITUDE).then_some(())?;
            let ends = (factor * low, factor * high);
            range = (range.0 + ends.0.min(ends.1), range.1 + ends.0.max(ends.1));
        }
        Some(range)
    }

    /// Bounds on the value, or `None` if it or any part might pass the limit. They hold those that
    /// flattening gives it.
    pub(crate) fn range(&self, expr: &Expr) -> Option<Range> {
        let fold = |list: &[Expr], [lower, upper]: [fn(i64, i64) -> i64; 2]| {
            let mut ranges = list.iter().map(|item| self.range(item));
            let first = ranges.next().unwrap_or(Some((0, 0)))?;
            ranges.try_fold(first, |(low, high), next| {
                next.map(|next| (lower(low, next.0), upper(high, next.1)))
            })
        };
        let both = |pair: &[Expr; 2]| self.range(&pair[0]).zip(self.range(&pair[1]));
        let (low, high) = match expr {
            Expr::Const(value, _) => (*value, *value),
            Expr::Var(var) => self.domain(*var).bounds().unwrap_or_default(),
            Expr::Sum(terms, constant) => self.range_of_sum(terms, *constant)?,
            Expr::Times(pair) => {
                let ((a, b), (c, d)) = both(pair)?;
                let corners =
                    [a.checked_mul(c)?, a.checked_mul(d)?, b.checked_mul(c)?, b.checked_mul(d)?];
                (*corners.iter().min()?, *corners.iter().max()?)
            }
            Expr::Div(pair) => match both(pair)? {
                ((low, high), (least @ 1.., most)) => {
                    ((low / least).min(low / most), (high / least).max(high / most))
                }
                (dividend, _) => (-size(dividend), size(dividend)),
            },
            Expr::Mod(pair) => {
                let ((low, high), divisor) = both(pair)?;
                (low.max(1 - size(divisor)).min(0), high.min(size(divisor) - 1).max(0))
            }
            Expr::Abs(inner) => (0, size(self.range(inner)?)),
            Expr::Min(list) => fold(list, [i64::min; 2])?,
            Expr::Max(list) => fold(list, [i64::max; 2])?,
            Expr::If(parts) => {
                self.range(&parts[0]).and(fold(&parts[1..], [i64::min, i64::max]))?
            }
            Expr::Element(element) => {
                element.indices.iter().try_for_each(|(index, _)| self.range(index).map(drop))?;
                fold(&element.items, [i64::min, i64::max])?
            }
            _ => {
                let mut total = Some(0u64);
                expr.for_operands(&mut |operand| {
                    total = total.and_then(|total| {
                        Some(total.saturating_add(size(self.range(operand)?) as u64))
                    });
                });
                let largest = match expr.global() {
                    // Schedules add up all their durations, and weigh them by their demands.
                    Some(Global::NoOverlap { .. } | Global::Cumulative { .. }) => total?,
                    Some(Global::Cardinality { values, .. }) => {
                        values.iter().map(|value| value.unsigned_abs()).max().unwrap_or(0)
                    }
                    _ => 0,
                };
                total.filter(|_| largest <= limits::MAGNITUDE).map(|_| (0, 1))?
            }
        };
        (low.unsigned_abs().max(high.unsigned_abs()) <= limits::MAGNITUDE).then_some((low, high))
    }
}

type Range = (i64, i64);

fn size((low, high): Range) -> i64 {
    high.max(-low)
}
