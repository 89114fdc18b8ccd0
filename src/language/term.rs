//! A single value with its kind, and exact arithmetic on the steps of units.

use num_integer::Integer;

use super::value::Value;
use crate::problem::model::unit::{DAY, MINUTE};
use crate::problem::model::{Element, Expr, Kind, Quantity, Sort, Unit};

/// Where the kind is a measure, the expression counts its steps.
#[derive(Clone)]
pub(super) struct Term {
    pub(super) expr: Expr,
    pub(super) kind: Kind,
}

impl From<Quantity> for Term {
    fn from(Quantity { steps, unit }: Quantity) -> Self {
        Self::new(Expr::integer(steps), unit)
    }
}

impl From<Term> for Value {
    fn from(Term { expr, kind }: Term) -> Self {
        if let Kind::Measure(unit) = kind { Self::Measure(expr, unit) } else { Self::One(expr) }
    }
}

impl Term {
    pub(super) fn new(expr: Expr, unit: Unit) -> Self {
        Self { expr, kind: unit.kind() }
    }

    pub(super) fn of(value: i64, kind: Kind) -> Self {
        Self { expr: Expr::Const(value, kind.plain()), kind }
    }

    pub(super) fn unit(&self) -> Unit {
        self.kind.unit()
    }

    pub(super) fn constant(&self) -> Option<i64> {
        if let Expr::Const(value, _) = self.expr { Some(value) } else { None }
    }

    /// A plain 0 is also no time at all.
    pub(super) fn is_zero(&self) -> bool {
        self.kind == Kind::Integer && self.constant() == Some(0)
    }

    /// Its value in the steps of another unit, if that is always a whole number.
    pub(super) fn counted_in(&self, unit: Unit) -> Option<Expr> {
        let ((a, b), (c, d)) = (self.unit().step(), unit.step());
        let common = (a * d).gcd(&(b * c));
        scaled(&self.expr, (a * d / common).try_into().ok()?, (b * c / common).try_into().ok()?)
    }

    /// The same in minutes or days where those are exact, so that a schedule has one unit throughout.
    pub(super) fn tidied(self) -> Self {
        let unit = self.unit();
        let step = match unit.sort {
            _ if unit.sort != Sort::Number && unit.counts_whole(DAY) => DAY,
            Sort::Number if unit.step().1 > 1 => return self,
            Sort::Number => 1,
            _ => MINUTE,
        };
        let sort = if unit.sort == Sort::Date && step != DAY { Sort::Moment } else { unit.sort };
        let plain = Unit::whole(sort, step).with_currency(unit.currency);
        match (plain != unit).then(|| self.counted_in(plain)).flatten() {
            Some(expr) => Self::new(expr, plain),
            None => Self::new(self.expr, unit.with_sort(sort)),
        }
    }
}

/// An expression times a fraction in its lowest terms, if its constants show that to be whole.
fn scaled(expr: &Expr, times: i64, over: i64) -> Option<Expr> {
    let whole = |value: i64| {
        let (whole, rest) = (i128::from(value) * i128::from(times)).div_rem(&over.into());
        i64::try_from(whole).ok().filter(|_| rest == 0)
    };
    let each = |items: &[Expr]| {
        items.iter().map(|item| scaled(item, times, over)).collect::<Option<Vec<_>>>()
    };
    Some(match expr {
        Expr::Const(value, _) => Expr::integer(whole(*value)?),
        _ if (times, over) == (1, 1) => expr.clone(),
        _ if over == 1 => Expr::sum([(times, expr.clone())])?,
        Expr::Sum(terms, constant) => {
            let term = |(factor, term): &(i64, Expr)| {
                let common = factor.gcd(&over);
                Some(((factor / common).checked_mul(times)?, scaled(term, 1, over / common)?))
            };
            let terms = terms.iter().map(term).chain([Some((1, Expr::integer(whole(*constant)?)))]);
            Expr::sum(terms.collect::<Option<Vec<_>>>()?)?
        }
        Expr::Element(element) => Expr::Element(Box::new(Element {
            items: each(&element.items)?.into(),
            indices: element.indices.clone(),
        })),
        Expr::Min(items) => Expr::Min(each(items)?.into()),
        Expr::Max(items) => Expr::Max(each(items)?.into()),
        Expr::If(parts) => {
            let [one, other] = each(&parts[1..])?.try_into().ok()?;
            Expr::If(Box::new([parts[0].clone(), one, other]))
        }
        _ => return None,
    })
}
