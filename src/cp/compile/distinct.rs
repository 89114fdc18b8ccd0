//! Variables that must differ cannot all take their least value, nor all their greatest. That bounds
//! their sum more tightly than their domains do, and so bounds the other terms of a linear constraint.

use crate::encode::flat::{Constraint, Flat, Linear, Test};

/// The least sum of different values, each at least its bound.
fn least_sum(bounds: impl Iterator<Item = i128>) -> i128 {
    let mut bounds: Vec<i128> = bounds.collect();
    bounds.sort_unstable();
    let mut last = i128::MIN;
    bounds.iter().fold(0, |sum, &bound| {
        last = bound.max(last + 1);
        sum + last
    })
}

/// What is left of each linear constraint once its distinct terms have their least sum. One without
/// terms is false.
pub(super) fn implied(flat: &Flat) -> Vec<Linear> {
    // Each variable's largest group, as its size and its number.
    let mut groups = vec![(0, 0); flat.domains.len()];
    for (number, constraint) in flat.constraints.iter().enumerate() {
        let Constraint::AllDifferent(items) = constraint else { continue };
        for &(var, _) in items.iter().filter(|&&(_, offset)| offset == 0) {
            groups[var] = groups[var].max((items.len(), number));
        }
    }
    let ends = |&(factor, var): &(i64, usize)| {
        let (low, high) = flat.domains[var].bounds().unwrap_or_default();
        if factor > 0 {
            (i128::from(low), i128::from(high))
        } else {
            (-i128::from(high), -i128::from(low))
        }
    };
    let bounded = |mut terms: Vec<(i64, usize)>, bound: i64| {
        terms.sort_unstable_by_key(|&(factor, var)| (groups[var], factor));
        let (mut rest, mut room, mut gain) = (Vec::new(), i128::from(bound), 0);
        for alike in terms.chunk_by(|a, b| (a.0, groups[a.1]) == (b.0, groups[b.1])) {
            if alike.len() < 3 || groups[alike[0].1].0 == 0 {
                rest.extend_from_slice(alike);
                continue;
            }
            let (lows, factor) =
                (alike.iter().map(|term| ends(term).0), i128::from(alike[0].0).abs());
            let least = least_sum(lows.clone());
            (room, gain) = (room - factor * least, gain + least - lows.sum::<i128>());
        }
        let weighed = |term: &(i64, usize), end: i128| i128::from(term.0).abs() * end;
        let least: i128 = rest.iter().map(|term| weighed(term, ends(term).0)).sum();
        let most: i128 = rest.iter().map(|term| weighed(term, ends(term).1)).sum();
        rest.sort_unstable_by_key(|&(_, var)| var);
        let (terms, bound) =
            if room < least { (Vec::new(), -1) } else { (rest, room.min(most) as i64) };
        (gain > 0 && room < most).then_some(Linear { terms, test: Test::AtMost, bound })
    };
    let mut implied = Vec::new();
    for constraint in &flat.constraints {
        let Constraint::Linear(Linear { terms, test, bound }, None) = constraint else { continue };
        if *test == Test::NotEqual
            || terms.iter().filter(|&&(_, var)| groups[var].0 > 0).count() < 3
        {
            continue;
        }
        implied.extend(bounded(terms.clone(), *bound));
        if *test == Test::Equal {
            implied.extend(bounded(
                terms.iter().map(|&(factor, var)| (-factor, var)).collect(),
                -bound,
            ));
        }
    }
    implied
}

#[cfg(test)]
mod tests {
    use crate::base::Random;
    use crate::testing::problem_solutions;
    use crate::{Csp, Options, count};

    #[test]
    fn no_solution_is_lost() {
        let random = &mut Random::new(90);
        for _ in 0..500 {
            let [low, a, b, total] =
                [4, 5, 5, 21].map(|span| random.below(span) as i64 - span as i64 / 2);
            let sign = ["=", "<=", ">="][random.below(3)];
            let text = format!(
                "var x[1..3] in {low}..2\nvar y, z in -1..3\nall_different(x, y)\n{a} * (sum(x) + y) + {b} * z {sign} {total}"
            );
            let csp: Csp = text.parse().unwrap();
            let problem = csp.problem().unwrap();
            let expected = problem_solutions(problem).len() as u64;
            assert_eq!(
                count(&csp, &Options::default().threads(1)).unwrap().to_u64(),
                Some(expected),
                "{text}"
            );
        }
    }
}
