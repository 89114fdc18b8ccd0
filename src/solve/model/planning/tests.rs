//! Each search for plans runs alone on small random problems, written in several ways, and must reach the optimum.

use super::*;
use crate::base::{Budget, Random};
use crate::cp::Purpose;
use crate::encode::flat::{Flat, Wanted};
use crate::problem::Csp;
use crate::solve::{Options, Status, solve};

fn numbers(count: usize, values: std::ops::Range<usize>, random: &mut Random) -> Vec<usize> {
    (0..count).map(|_| values.start + random.below(values.len())).collect()
}

fn matrix(
    rows: usize,
    columns: usize,
    values: std::ops::Range<usize>,
    random: &mut Random,
) -> String {
    format!("{:?}", (0..rows).map(|_| numbers(columns, values.clone(), random)).collect::<Vec<_>>())
}

/// The searches that are found for the model must be these, and each must reach what the engine proves best.
fn assert_optimal(text: &str, names: &[&str]) {
    let csp: Csp = text.parse().unwrap_or_else(|error| panic!("{error}\n{text}"));
    let options = Options::default().threads(1);
    let proved = solve(&csp, &options).unwrap();
    assert_eq!(proved.status(), Status::Optimum, "{text}");
    let (problem, budget) = (csp.problem().unwrap().clone(), Budget::unlimited());
    let flat = Flat::of(&problem, Wanted { cost: true, simple: false }, &budget).unwrap();
    let planners = crate::plans::planners(&problem, &flat, 1, &budget);
    assert_eq!(planners.len(), names.len(), "{text}");
    for ((planner, _), name) in planners.into_iter().zip(names) {
        let incumbent = Incumbent::new(&problem, true, &options);
        let solver = Solver::new(&flat, Purpose::Search, &budget).unwrap();
        let mut worker = Planning::new(planner, solver, &incumbent);
        for _ in 0..400 {
            if Some(incumbent.cost()) != proved.objective() {
                worker.turn(1_000_000);
            }
        }
        let outcome = incumbent.outcome(Stats::default()).unwrap();
        assert_eq!(outcome.objective(), proved.objective(), "{name} on\n{text}");
        assert!(outcome.stats.json().to_string().contains(name), "{name} on\n{text}");
    }
}

/// Tangled problems have odd bits of structure, of which whatever is made must do no harm.
#[test]
fn proposals_for_random_problems_are_harmless() {
    let (random, budget, mut found) = (&mut Random::new(5), Budget::unlimited(), 0);
    for seed in 0..600 {
        let problem = crate::testing::planted_problem(random, 0).0.into();
        let incumbent = Incumbent::new(&problem, true, &Options::default());
        let flat = Flat::of(&problem, Wanted { cost: true, simple: false }, &budget).unwrap();
        for (planner, _) in crate::plans::planners(&problem, &flat, seed, &budget) {
            let solver = Solver::new(&flat, Purpose::Search, &budget).unwrap();
            Planning::new(planner, solver, &incumbent).turn(1_000_000);
            found += 1;
        }
        assert_ne!(incumbent.outcome(Stats::default()).unwrap().status(), Status::Unsatisfiable);
    }
    assert!(found > 5, "{found}");
}

#[test]
fn routes_are_found_however_they_are_written() {
    let circuit =
        "var next[stops] in stops\ncircuit(next)\nminimize sum(km[s, next[s]] for s in stops)\n";
    let places = "var order[stops] in stops\nall_different(order)\nminimize sum(km[order[k], order[k + 1]] for k in 1..7)";
    let load = "var load[stops] in 0..14\n";
    let vans = "var van[stops] in 1..2\nvan[s] = s for s in 1..2\nnext[s] > 2 implies van[next[s]] = van[s] for s in stops\n";
    let follows = "load[s] = 0 for s in 1..2\nnext[s] > 2 implies load[next[s]] = load[s] + need[next[s]] for s in stops\n";
    let ways = [
        circuit.to_owned(),
        format!("{circuit}next[next[3]] != 4\nnext[5] + next[6] != 9"),
        places.to_owned(),
        format!("{places} + km[order[8], order[1]]"),
        format!(
            "{load}{places} + km[order[8], 1]\norder[1] = 1\nload[1] = 0
            load[k] = if order[k] <= 2 then 0 else load[k - 1] + need[order[k]] for k in 2..8"
        ),
        format!("{circuit}{load}{follows}"),
        "var next[stops] in stops\nvar van[3..8] in 1..2\nroutes(next, van)\nminimize sum(km[s, next[s]] for s in stops)
        sum(need[s] for s in 3..8 if van[s] = v) <= [9, 14][v] for v in 1..2".to_owned(),
        format!("{circuit}{load}{follows}{vans}load[s] <= [9, 14][van[s]] for s in stops"),
        format!("{circuit}{load}next[s] = t implies load[t] <= load[s] - need[t] for s in stops, t in 3..8 if s != t"),
        format!("{circuit}{vans}sum(need[s] * (van[s] = v) for s in 3..8) <= [9, 14][v] for v in 1..2"),
        format!(
            "{circuit}var at[stops] in 0..150\nat[1] = 0\nat[3] >= 40\nat[4] <= 45\n50 <= at[5] <= 90
            next[s] > 1 implies at[next[s]] >= at[s] + km[s, next[s]] for s in stops"
        ),
    ];
    for (seed, way) in (0..2).flat_map(|seed| ways.iter().map(move |way| (seed, way))) {
        let random = &mut Random::new(seed);
        let (km, need) = (matrix(8, 8, 1..30, random), numbers(8, 2..5, random));
        assert_optimal(
            &format!("let stops = 1..8\nlet km = {km}\nlet need = {need:?}\n{way}"),
            &["route search"],
        );
    }
}

#[test]
fn schedules_are_found_however_they_are_written() {
    let machines = "var on[tasks] in 1..3\nend[t] = start[t] + time[t, on[t]] for t in tasks\n";
    let pairs = |setup: &str| {
        format!(
            "{machines}on[a] = on[b] implies end[a] + {setup} <= start[b] or end[b] <= start[a] for a in tasks, b in tasks if a < b\n"
        )
    };
    let fixed = "end[t] = start[t] + time[t, 1] for t in tasks\n";
    let (last, late) = (
        "minimize max(end)",
        "minimize sum((t mod 4 + 1) * max(0, end[t] - 9) for t in [3, 6, 9])",
    );
    let (both, list) = (&["list scheduling", "tabu search"][..], &["list scheduling"][..]);
    let own = "[start[t] for t in tasks if use[t] = m], [time[t, 1] for t in tasks if use[t] = m]";
    let ways = [
        (format!("{fixed}no_overlap({own}) for m in 1..2\n{last}"), both),
        (format!("{fixed}end[a] <= start[b] or end[b] <= start[a] for a in tasks, b in tasks if a < b and use[a] = use[b]\n{last}"), both),
        (format!("{machines}no_overlap(start, [time[t, m] * (on[t] = m) for t in tasks]) for m in 1..3\n{last}"), both),
        (
            format!(
                "var x[tasks, 1..3] in bool\nsum(x[t, m] for m in 1..3) = 1 for t in tasks
                x[t, m] implies end[t] = start[t] + time[t, m] for t in tasks, m in 1..3
                x[a, m] and x[b, m] implies end[a] <= start[b] or end[b] <= start[a] for a in tasks, b in tasks, m in 1..3 if a < b\n{last}"
            ),
            both,
        ),
        (format!("{}{last}", pairs("0")), both),
        (format!("{}{late}", pairs("1")), list),
        (format!("{}start[t] mod 10 != 3 for t in tasks\n{late}", pairs("0")), list),
        (format!("{}during(start[t], end[t], [0..9, 12..22, 25..80]) for t in tasks\n{late}", pairs("0")), list),
        (
            format!(
                "{machines}let setup(a, b) = a * b mod 3
                no_overlap([task(start[t], time[t, on[t]], use[t]) for t in tasks if on[t] = m], setup) for m in 1..3\n{late}"
            ),
            list,
        ),
        (format!("{fixed}cumulative(start, [time[t, 1] for t in tasks], use, 3)\nend[4] <= 12\n{last}"), list),
    ];
    for (seed, (way, names)) in (0..2).flat_map(|seed| ways.iter().map(move |way| (seed, way))) {
        let random = &mut Random::new(seed);
        let (time, used) = (matrix(9, 3, 2..9, random), numbers(9, 1..3, random));
        let start = format!(
            "let tasks = 1..9\nlet time = {time}\nlet use = {used:?}\nvar start[tasks] in 0..80\nvar end[tasks] in 0..80"
        );
        assert_optimal(
            &format!("{start}\nend[t] <= start[t + 1] for t in tasks if t mod 3 > 0\n{way}"),
            names,
        );
    }
}

/// The link from the first task to the second holds on one machine only, and the solution is on the other.
#[test]
fn a_solution_that_goes_against_a_link_is_taken_up() {
    let text = "var s[1..6] in 0..90\nvar on[1..6] in 1..3\non[1] = 1 implies s[1] + 3 <= s[2]
        no_overlap(task(s[t], t + m) for t in 1..6 if on[t] = m) for m in 1..3\nminimize sum(s) + 500 * (s[3] mod 7 != 6)";
    let (csp, budget) = (text.parse::<Csp>().unwrap(), Budget::unlimited());
    let problem = csp.problem().unwrap();
    let flat = Flat::of(problem, Wanted { cost: true, simple: false }, &budget).unwrap();
    let incumbent = Incumbent::new(problem, true, &Options::default());
    assert_eq!(
        incumbent.offer(vec![9, 0, 20, 30, 40, 50, 2, 2, 2, 2, 2, 2], "the test"),
        Some(149)
    );
    for (planner, _) in crate::plans::planners(problem, &flat, 1, &budget) {
        let mut worker = Planning::new(
            planner,
            Solver::new(&flat, Purpose::Search, &budget).unwrap(),
            &incumbent,
        );
        (0..40).for_each(|_| _ = worker.turn(1_000_000));
    }
    assert!(incumbent.cost() < 149);
}

#[test]
fn rosters_are_found_however_they_are_written() {
    let symbols = "var shift[staff, days] in 1..3
        let x = [[[shift[s, d] = k for k in 1..2] for d in days] for s in staff]\n";
    let booleans = "var x[staff, days, 1..2] in bool\nx[s, d, 1] + x[s, d, 2] <= 1 for s in staff, d in days\n";
    let rules = "not (x[s, d, 2] and x[s, d + 1, 1]) for s in staff, d in 1..8
        sum(x[s, e, k] for e in d..d + 3, k in 1..2) <= 3 for s in staff, d in 1..6
        4 <= sum(x[s, d, k] for d in days, k in 1..2) <= 6 for s in staff
        prefer not x[s, d, 1] weight dislike[s, d] for s in staff, d in days\n";
    let cover = "sum(x[s, d, k] for s in staff)";
    let soft = format!("minimize sum(20 * max(0, 2 - {cover}) for d in days, k in 1..2)");
    let ways = [
        format!("{symbols}{rules}{soft}"),
        format!("{booleans}{rules}{soft}"),
        format!("{symbols}{rules}{cover} >= 1 for d in days, k in 1..2"),
        format!("{symbols}{rules}{soft}\nnot (shift[1, d] = 2 and shift[2, d] = 2) for d in 1..3"),
    ];
    for (seed, way) in (0..2).flat_map(|seed| ways.iter().map(move |way| (seed, way))) {
        let dislike = matrix(4, 9, 1..6, &mut Random::new(seed));
        assert_optimal(
            &format!("let staff = 1..4\nlet days = 1..9\nlet dislike = {dislike}\n{way}"),
            &["column generation"],
        );
    }
}
