//! Tasks, calendars and routes, against checks that follow their definitions.

use super::read;
use crate::base::Random;
use crate::testing::problem_solutions;

/// Every list of so many digits in this base, in order.
fn lists(length: u32, base: i64) -> impl Iterator<Item = Vec<i64>> {
    (0..base.pow(length))
        .map(move |it| (0..length).rev().map(|place| it / base.pow(place) % base).collect())
}

#[test]
fn set_ups_lie_between_neighbours_on_a_machine() {
    let random = &mut Random::new(73);
    for _ in 0..40 {
        let mut matrix = |rows: usize, width: usize, least: usize, spread: usize| {
            let mut row =
                |_| Vec::from_iter((0..width).map(|_| (least + random.below(spread)) as i64));
            Vec::from_iter((0..rows).map(&mut row))
        };
        let (lengths, setups) = (matrix(3, 2, 1, 2), matrix(3, 3, 0, 4));
        let problem = read(&format!(
            "var s[1..3] in 0..5\nvar on[1..3] in 1..2\nlet setup(a, b) = {setups:?}[a, b]\n\
             no_overlap([task(s[t], {lengths:?}[t][on[t]], t) for t in 1..3 if on[t] = m], setup) for m in 1..2"
        ));
        let is_fit = |v: &Vec<i64>| {
            let mut order = [0, 1, 2];
            order.sort_by_key(|&t| (v[3 + t], v[t]));
            order.windows(2).all(|pair| {
                let (a, b) = (pair[0], pair[1]);
                v[3 + a] != v[3 + b]
                    || v[a] + lengths[a][v[3 + a] as usize - 1] + setups[a][b] <= v[b]
            })
        };
        let all = lists(3, 6).flat_map(|s| {
            lists(3, 2).map(move |on| [s.clone(), on.iter().map(|m| m + 1).collect()].concat())
        });
        assert_eq!(
            problem_solutions(&problem),
            Vec::from_iter(all.filter(is_fit)),
            "{lengths:?} {setups:?}"
        );
    }
}

#[test]
fn an_absent_task_takes_nothing() {
    let text = "var s[1..3] in 0..1\nvar on[1..3] in bool\n\
        cumulative([task(s[t] * 1 h, 90 min, [0.5, 0.75, 1][t]) for t in 1..3 if on[t]], 1.25)";
    // Any two overlap, and only the first two fit together.
    assert_eq!(problem_solutions(&read(text)).len(), 8 * 5);
}

#[test]
fn a_task_lies_within_one_period() {
    let random = &mut Random::new(74);
    for _ in 0..200 {
        let mut period = |_| (random.below(10) as i64, random.below(5) as i64);
        let periods =
            Vec::from_iter((0..3).map(&mut period).map(|(from, length)| (from, from + length)));
        let written =
            Vec::from_iter(periods.iter().map(|(from, to)| format!("{from}..{to}"))).join(", ");
        let problem = read(&format!("var s, e in 0..14\ns <= e\nduring(s, e, [{written}])"));
        let is_within =
            |v: &Vec<i64>| v[0] <= v[1] && periods.iter().any(|p| p.0 <= v[0] && v[1] <= p.1);
        assert_eq!(
            problem_solutions(&problem),
            Vec::from_iter(lists(2, 15).filter(is_within)),
            "{written}"
        );
    }
}

#[test]
fn routes_are_the_ways_to_share_and_order_the_stops() {
    let count = |stops: usize, vans: usize, idle: &str| {
        let text = format!(
            "let stops = 1..{stops}\nlet vans = 11..{}\nvar next[stops + vans] in stops + vans\n\
             var van[stops] in vans + {{{idle}}}\nroutes(next, van)",
            10 + vans
        );
        problem_solutions(&read(&text)).len()
    };
    // n stops on k vans: (n + k - 1)! / (k - 1)!.
    assert_eq!(
        [(0, 1), (0, 2), (1, 1), (3, 1), (3, 2), (2, 3)].map(|(n, k)| count(n, k, "")),
        [1, 1, 1, 6, 24, 12]
    );
    // The same for each subset of the stops.
    assert_eq!([(3, 1), (2, 2)].map(|(n, k)| count(n, k, "0")), [1 + 3 + 3 * 2 + 6, 1 + 2 * 2 + 6]);
}
