//! Problems that outlast the head start, each of a kind that one worker is there for.

use crate::base::{Budget, Random};
use crate::problem::Csp;
use crate::solve::{Options, Outcome, Status, solve};

fn said(outcome: &Outcome, name: &str) -> String {
    let stats: serde_json::Value = serde_json::from_str(&outcome.stats.json().to_string()).unwrap();
    stats[name].as_str().map_or_else(|| stats[name].to_string(), str::to_owned)
}

fn has_worked(outcome: &Outcome, counter: &str) -> bool {
    said(outcome, counter).parse().is_ok_and(|count: u64| count > 0)
}

/// The outcome on one thread, which repeats exactly. More threads, and the checker, must agree with it.
fn raced(text: &str, optimum: i64) -> Outcome {
    let csp: Csp = text.parse().unwrap();
    let [one, _, _, checked] =
        [(1, false), (2, false), (5, false), (1, true)].map(|(threads, checks)| {
            let outcome = solve(&csp, &Options::default().threads(threads).check(checks)).unwrap();
            assert_eq!((outcome.status(), outcome.objective()), (Status::Optimum, Some(optimum)));
            outcome
        });
    assert!(checked.is_certified());
    assert!(has_worked(&one, "neighbourhoods"), "it ended in the head start");
    one
}

#[test]
fn the_relaxation_settles_a_knapsack() {
    let random = &mut Random::new(25);
    let weights: Vec<usize> = (0..80).map(|_| 20 + random.below(40)).collect();
    let values: Vec<usize> = weights.iter().map(|weight| weight + random.below(20)).collect();
    let mut best = [0; 1201];
    for (weight, value) in weights.iter().zip(&values) {
        for room in (*weight..=1200).rev() {
            best[room] = best[room].max(best[room - weight] + value);
        }
    }
    let sum = |list| format!("sum({list:?}[i] * x[i] for i in 1..80)");
    let text =
        format!("var x[1..80] in bool\n{} <= 1200\nmaximize {}", sum(&weights), sum(&values));
    let outcome = raced(&text, best[1200] as i64);
    // A solution that meets the bound ends the race without a word from whoever raised that.
    let winner = if said(&outcome, "proved_by") == "its bound" { "engine" } else { "proved_by" };
    assert_eq!(said(&outcome, winner), "search with a relaxation");
}

/// Four variables with three values have an equal pair. Neither resolution nor a relaxation adds those up.
#[test]
fn cores_add_up_many_small_losses() {
    let text = "var x[1..14, 1..4] in 1..3\n\
        prefer x[g, a] != x[g, b] for g in 1..14, a in 1..4, b in a + 1..4";
    let outcome = raced(text, 14);
    assert_eq!(said(&outcome, "proved_by"), "core-guided search");
    assert_eq!(said(&outcome, "cores"), "14");
}

#[test]
fn backtracking_proves_the_shortest_ruler() {
    let text = "var m[1..8] in 0..64\nm[1] = 0\nm[i] < m[i + 1] for i in 1..7\n\
        all_different(m[j] - m[i] for i in 1..8, j in i + 1..8)\nminimize m[8]";
    assert_eq!(said(&raced(text, 34), "proved_by"), "backtracking");
}

/// The same ruler, lost among variables that make the space too large for backtracking.
#[test]
fn learning_ignores_what_has_no_part_in_a_failure() {
    let text = "var m[1..8] in 0..64\nvar x[1..40] in 0..9\nm[1] = 0\nm[i] < m[i + 1] for i in 1..7\n\
        all_different(m[j] - m[i] for i in 1..8, j in i + 1..8)\nx[i] != m[2] for i in 1..40\nminimize m[8]";
    let outcome = raced(text, 34);
    assert_eq!(said(&outcome, "proved_by"), "learning search");
    assert!(!has_worked(&outcome, "cubes"));
}

#[test]
fn local_search_places_many_queens() {
    let text = "var q[1..300] in 1..300\nall_different(q)\n\
        all_different(q[i] + i for i in 1..300)\nall_different(q[i] - i for i in 1..300)";
    let outcome = solve(&text.parse().unwrap(), &Options::default().threads(1)).unwrap();
    assert_eq!(
        (outcome.status(), said(&outcome, "engine")),
        (Status::Satisfiable, "local search".into())
    );
}

#[test]
fn restarts_find_a_magic_square() {
    let text = "var x[1..8, 1..8] in 1..64\nall_different(x)\n\
        sum(x[i, j] for j in 1..8) = 260 for i in 1..8\nsum(x[i, j] for i in 1..8) = 260 for j in 1..8\n\
        sum(x[i, i] for i in 1..8) = 260\nsum(x[i, 9 - i] for i in 1..8) = 260";
    let outcome = solve(&text.parse().unwrap(), &Options::default().threads(1)).unwrap();
    assert_eq!(
        (outcome.status(), said(&outcome, "engine")),
        (Status::Satisfiable, "backtracking with restarts".into())
    );
}

/// The best is found long before it could be proved, so the race is stopped there.
#[test]
fn neighbourhoods_mend_many_small_parts() {
    let text = "var x[1..100], y[1..100] in 1..9\nx[i] * y[i] >= 20 + i mod 41 for i in 1..100\nminimize sum(x) + sum(y)";
    let least = |product: i64| {
        let pairs = (1..=9).flat_map(|x| (1..=9).map(move |y| (x, y)));
        pairs.filter(|(x, y)| x * y >= product).map(|(x, y)| x + y).min().unwrap()
    };
    let (optimum, csp): (i64, Csp) =
        ((1..=100).map(|i| least(20 + i % 41)).sum(), text.parse().unwrap());
    let options = Options { budget: Budget::unlimited(), ..Options::default().threads(1) };
    let problem = std::sync::Arc::new(csp.problem().unwrap().clone());
    let outcome = crate::solve::model::race(&problem, true, &options, &mut |better| {
        if better.objective() == Some(optimum) {
            options.budget.cancel();
        }
    })
    .unwrap();
    assert_eq!(outcome.objective(), Some(optimum));
    assert_eq!(said(&outcome, "engine"), "large-neighbourhood search");
}

/// Whoever wins, with whatever the threads have told each other.
#[test]
fn races_agree_with_one_search_alone() {
    let (random, mut races) = (&mut Random::new(27), 0);
    for round in 0..6 {
        let mut table = || -> Vec<Vec<usize>> {
            (0..4).map(|_| (0..20).map(|_| 1 + random.below(30)).collect()).collect()
        };
        let (costs, sizes) = (table(), table());
        let text = format!(
            "var to[1..20] in 1..4\nsum({sizes:?}[m, j] * (to[j] = m) for j in 1..20) <= 65 for m in 1..4\n\
             prefer to[j] != to[j + 1] weight 5 for j in 1..19\nminimize sum({costs:?}[to[j], j] for j in 1..20)"
        );
        let (csp, mut alone): (Csp, _) = (text.parse().unwrap(), Options::default());
        alone.method.var_order = Some(crate::cp::VarOrder::SmallestDomain);
        let [expected, raced] = [alone, Options::default().threads(1 + round % 3)]
            .map(|options| solve(&csp, &options).unwrap());
        assert_eq!((raced.status(), raced.objective()), (Status::Optimum, expected.objective()));
        races += usize::from(has_worked(&raced, "pivots"));
    }
    assert!(races >= 3, "most ended in the head start");
}
