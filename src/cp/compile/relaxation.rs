//! One implied inequality that bounds the cost as linear programming would.
//!
//! Adding multiples of linear constraints to the cost's definition gives a valid inequality, whatever
//! the multiples. Good ones make its bound tight, and propagating it then also fixes the variables whose
//! reduced cost is too high. They are found one at a time, each by an exact line search.

use crate::base::limits;
use crate::encode::flat::{Constraint, Flat, Linear, Test};
use crate::problem::model::VarId;

const SWEEPS: usize = 20;
const MOST_TERMS: usize = 200_000;
/// Multiples are rounded to this many parts of 1.
const SCALE: f64 = 1024.0;

/// `None` unless the cost is a sum, and other linear constraints bear on it.
pub(super) fn cost_cut(flat: &Flat) -> Option<Linear> {
    let cost = flat.cost?;
    let unconditional = flat.constraints.iter().filter_map(|constraint| match constraint {
        Constraint::Linear(linear, None) if linear.test != Test::NotEqual => Some(linear),
        _ => None,
    });
    let mut rows: Vec<&Linear> = unconditional.collect();
    let defines_cost = |row: &&Linear| {
        row.test == Test::Equal && row.terms.iter().any(|&(a, var)| var == cost && a.abs() == 1)
    };
    let definition = rows.remove(rows.iter().rposition(defines_cost)?);
    let sign = -definition.terms.iter().find(|&&(_, var)| var == cost)?.0;
    (rows.iter().map(|row| row.terms.len()).sum::<usize>() <= MOST_TERMS).then_some(())?;
    let mut reduced = vec![0.0; flat.domains.len()];
    definition
        .terms
        .iter()
        .filter(|&&(_, var)| var != cost)
        .for_each(|&(a, var)| reduced[var] = (sign * a) as f64);
    let mut multiples = vec![0.0; rows.len()];
    for _ in 0..SWEEPS {
        for (row, multiple) in rows.iter().zip(&mut multiples) {
            let step = line_search(row, &reduced, flat).max(if row.test == Test::Equal {
                f64::MIN
            } else {
                -*multiple
            });
            *multiple += step;
            row.terms.iter().for_each(|&(a, var)| reduced[var] += step * a as f64);
        }
    }
    let scaled = rows
        .into_iter()
        .zip(multiples)
        .map(|(row, multiple)| (row, (multiple * SCALE).round() as i64));
    let mut scaled: Vec<(&Linear, i64)> = scaled.filter(|&(_, multiple)| multiple != 0).collect();
    (!scaled.is_empty()).then_some(())?;
    scaled.push((definition, sign * SCALE as i64));
    combined(&scaled, flat)
}

/// The change in the row's multiple that raises the bound most. The bound's slope is the row's excess
/// when each variable is at its cheaper end, and it falls each time that a variable changes ends.
fn line_search(row: &Linear, reduced: &[f64], flat: &Flat) -> f64 {
    let mut slope = -row.bound as f64;
    let breakpoint = |&(a, var): &(i64, VarId)| {
        let (low, high) = flat.domains[var].bounds().unwrap_or_default();
        slope += (a * low).max(a * high) as f64;
        (-reduced[var] / a as f64, (a * (high - low)).abs() as f64)
    };
    let mut breakpoints: Vec<(f64, f64)> = row.terms.iter().map(breakpoint).collect();
    breakpoints.sort_unstable_by(|one, other| one.0.total_cmp(&other.0));
    let turns = |&&(_, fall): &&(f64, f64)| {
        slope -= fall;
        slope <= 0.0
    };
    breakpoints.iter().find(turns).map_or(0.0, |&(step, _)| step)
}

/// The sum of multiples of rows, in exact arithmetic, unless it could overflow.
fn combined(rows: &[(&Linear, i64)], flat: &Flat) -> Option<Linear> {
    let (mut coefficients, mut bound) = (vec![0i64; flat.domains.len()], 0i64);
    for &(row, multiple) in rows {
        (multiple > 0 || row.test == Test::Equal).then_some(())?;
        bound = bound.checked_add(row.bound.checked_mul(multiple)?)?;
        for &(a, var) in &row.terms {
            coefficients[var] = coefficients[var].checked_add(a.checked_mul(multiple)?)?;
        }
    }
    let terms: Vec<(i64, VarId)> =
        coefficients.into_iter().zip(0..).filter(|&(a, _)| a != 0).collect();
    let size = terms.iter().try_fold(bound.unsigned_abs(), |sum, &(a, var)| {
        let (low, high) = flat.domains[var].bounds()?;
        sum.checked_add(
            a.unsigned_abs().checked_mul(low.unsigned_abs().max(high.unsigned_abs()).max(1))?,
        )
    })?;
    (size <= limits::MAGNITUDE).then_some(Linear { terms, test: Test::AtMost, bound })
}

#[cfg(test)]
mod tests {
    use crate::base::Budget;
    use crate::cp::{Search, State, Strategy};
    use crate::encode::flat::{Flat, Wanted};

    #[test]
    fn a_knapsack_gets_the_bound_of_its_fractional_solution() {
        let text =
            "var a, b, c in 0..1\n10*a + 20*b + 30*c <= 50\nmaximize 60*a + 100*b + 120*c + 1";
        let problem = crate::testing::model(text);
        let flat =
            Flat::of(&problem, Wanted { cost: true, simple: false }, &Budget::unlimited()).unwrap();
        let mut search = Search::new(&flat, Strategy::default(), &Budget::unlimited()).unwrap();
        while search.step(&mut ()) == State::Propagating {}
        assert_eq!(search.cost_bound(), Some(-241));
    }
}
