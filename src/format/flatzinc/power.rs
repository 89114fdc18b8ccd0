//! `int_pow`, in products. With a negative exponent it is `1 div pow(x, -y)`, and 0 to the 0 is 1.

use super::arguments::{Arguments, Checked};
use crate::base::limits;
use crate::problem::model::{Comparison, Expr, Kind, Ranges};

/// From this exponent on, only -1, 0 and 1 have a power within the limit on values.
const HIGHEST: i64 = limits::MAGNITUDE.ilog2() as i64 + 1;

fn equal(one: &Expr, other: Expr) -> Expr {
    one.clone().compare(Comparison::Equal, other)
}

/// The greatest number whose power is at most `most`.
fn root(most: u64, exponent: u32) -> u64 {
    let near = (most as f64).powf(1.0 / f64::from(exponent)) as u64;
    (0..=near + 1)
        .rfind(|root| root.checked_pow(exponent).is_some_and(|power| power <= most))
        .unwrap_or(0)
}

pub(super) fn rule(arguments: &mut Arguments<'_>) -> Checked<Expr> {
    let ([x, y], z) = (arguments.pair(Kind::Integer)?, arguments.one(Kind::Integer)?);
    let domain = |expr: &Expr| match *expr {
        Expr::Var(var) => arguments.variables[var].domain.clone(),
        _ => expr.evaluate(&[]).into_iter().collect(),
    };
    let size = |expr| {
        domain(expr).bounds().map_or(0, |(low, high)| low.unsigned_abs().max(high.unsigned_abs()))
    };
    let (exponents, largest, most) = (domain(&y), size(&x), size(&z).min(limits::MAGNITUDE));
    let (mut cases, mut parts) = (Vec::new(), 0);
    let mut case = |low, high, holds: &mut dyn FnMut() -> Expr| match exponents
        .intersection(&Ranges::between(low, high))
    {
        some if some.is_empty() => {}
        some if some == exponents => cases.push(holds()),
        some => cases.push(Expr::Or([Expr::within(y.clone(), &some).negated(), holds()].into())),
    };
    let of_unit = || {
        let is_even = equal(&Expr::Mod([y.clone(), Expr::integer(2)].into()), Expr::integer(0));
        Expr::If([is_even, Expr::Abs(x.clone().into()), x.clone()].into())
    };
    let is_small =
        |most: u64| Expr::within(x.clone(), &Ranges::between(-(most as i64), most as i64));
    case(i64::MIN, -1, &mut || {
        let value = Expr::If([is_small(1), of_unit(), Expr::integer(0)].into());
        Expr::And(
            [x.clone().compare(Comparison::NotEqual, Expr::integer(0)), equal(&z, value)].into(),
        )
    });
    case(0, 0, &mut || equal(&z, Expr::integer(1)));
    case(1, 1, &mut || equal(&z, x.clone()));
    for exponent in 2..HIGHEST {
        case(exponent, exponent, &mut || {
            let root = root(most, exponent as u32);
            // The remainder changes no base that is allowed, and shows that no product can overflow.
            let base = if largest <= root {
                x.clone()
            } else {
                Expr::Mod([x.clone(), Expr::integer(root as i64 + 1)].into())
            };
            let power = (1..exponent)
                .fold(base.clone(), |power, _| Expr::Times([power, base.clone()].into()));
            parts += 4 * exponent as usize;
            Expr::And([is_small(root), equal(&z, power)].into())
        });
    }
    case(HIGHEST, i64::MAX, &mut || Expr::And([is_small(1), equal(&z, of_unit())].into()));
    // A result without bounds gets them here, since nothing sees through the cases.
    let highest = exponents.bounds().and_then(|(_, high)| u32::try_from(high.max(0)).ok());
    let reach = highest.and_then(|highest| largest.max(1).checked_pow(highest));
    let reach = reach.filter(|&reach| reach <= most).map(|reach| reach as i64);
    cases.extend(reach.map(|reach| Expr::within(z.clone(), &Ranges::between(-reach, reach))));
    if reach.is_none() && size(&z) > most {
        return Err("this power could overflow: give its result a domain".into());
    }
    arguments.grow(parts);
    Ok(Expr::And(cases.into()))
}
