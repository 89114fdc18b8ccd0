//! Linear inequalities, in exact arithmetic. A sum that overflows proves nothing.

use super::domains::Domains;
use crate::encode::flat::{Atom, Test};
use crate::problem::model::{Ranges, VarId};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Addend {
    Variable(VarId),
    /// 1 if the atom holds, and otherwise 0.
    Indicator(Atom),
}

/// `Σ coefficient × addend ≤ bound`.
#[derive(Clone, Debug)]
pub(crate) struct Inequality {
    pub(crate) terms: Vec<(i128, Addend)>,
    pub(crate) bound: i128,
}

fn least(terms: &[(i128, Addend)], domains: &Domains) -> Option<i128> {
    terms.iter().try_fold(0i128, |sum, &(coefficient, addend)| {
        let (low, high) = match addend {
            Addend::Variable(var) => domains.bounds(var),
            Addend::Indicator(atom) => (domains.holds(atom).into(), (!domains.holds(!atom)).into()),
        };
        sum.checked_add(coefficient.checked_mul(if coefficient > 0 { low } else { high }.into())?)
    })
}

fn negated(terms: &[(i128, Addend)]) -> Vec<(i128, Addend)> {
    terms.iter().map(|&(coefficient, addend)| (-coefficient, addend)).collect()
}

/// The range of a sum, and the inequalities that make `var` at least and at most that sum.
pub(super) fn definition(
    sum: &[(i128, Addend)],
    var: VarId,
    domains: &Domains,
) -> (Ranges, [Inequality; 2]) {
    let end = |terms: &[_]| {
        least(terms, domains)
            .map_or(-i64::MAX, |end| end.clamp((-i64::MAX).into(), i64::MAX.into()) as i64)
    };
    let terms = [sum, &[(-1, Addend::Variable(var))]].concat();
    let sides = [terms.clone(), negated(&terms)].map(|terms| Inequality { terms, bound: 0 });
    (Ranges::between(end(sum), -end(&negated(sum))), sides)
}

impl Inequality {
    pub(super) fn is_violated(&self, domains: &Domains) -> bool {
        least(&self.terms, domains).is_some_and(|least| least > self.bound)
    }

    /// The sum with these multipliers, which must not be negative, in which each addend stands once.
    pub(super) fn sum(parts: &[(i128, &Self)]) -> Option<Self> {
        let (mut all, mut bound) = (Vec::new(), 0i128);
        for &(multiplier, part) in parts {
            (multiplier >= 0).then_some(())?;
            bound = bound.checked_add(multiplier.checked_mul(part.bound)?)?;
            for &(coefficient, addend) in &part.terms {
                let coefficient = multiplier.checked_mul(coefficient)?;
                match addend {
                    Addend::Indicator(atom)
                        if matches!(atom.test, Test::NotEqual | Test::Above) =>
                    {
                        bound = bound.checked_sub(coefficient)?;
                        all.push((coefficient.checked_neg()?, Addend::Indicator(!atom)));
                    }
                    _ => all.push((coefficient, addend)),
                }
            }
        }
        all.sort_unstable_by_key(|term| term.1);
        let total = |alike: &[(i128, Addend)]| {
            Some((alike.iter().try_fold(0i128, |sum, term| sum.checked_add(term.0))?, alike[0].1))
        };
        let terms =
            all.chunk_by(|one, other| one.1 == other.1).map(total).collect::<Option<_>>()?;
        Some(Self { terms, bound })
    }

    /// What holds wherever this does not.
    pub(super) fn opposite(&self) -> Self {
        Self { terms: negated(&self.terms), bound: -self.bound - 1 }
    }

    /// Whether their sum cannot hold within the domains.
    pub(super) fn contradict(parts: &[(i128, &Self)], domains: &Domains) -> bool {
        Self::sum(parts).is_some_and(|sum| sum.is_violated(domains))
    }
}
