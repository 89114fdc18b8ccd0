//! The propagators of global rules, each alone: against brute force, and on known answers.

use super::{Rig, Twin, listed, rows};
use crate::base::{Budget, Random};
use crate::cp::propagators::all_different::HallIntervals;
use crate::cp::propagators::circuit::{Connected, NoSubtours};
use crate::cp::propagators::cumulative::{EdgeFinding, Timetable};
use crate::cp::propagators::disjunctive::Disjunctive;
use crate::cp::propagators::task;
use crate::cp::{Purpose, Solver, View};
use crate::encode::flat::{Constraint, Flat, Task, Wanted};
use crate::problem::model::{
    Automaton, Comparison, Declaration, Expr, Global, Kind, Problem, Ranges, Rule, Set,
};

fn intervals(bounds: &[(i64, i64)]) -> Vec<Ranges> {
    bounds.iter().map(|&(low, high)| Ranges::between(low, high)).collect()
}

fn propagated(flat: &Flat) -> Option<Vec<Ranges>> {
    Rig::of(flat).fixpoint()
}

/// Tasks as `(earliest start, latest start, duration, demand)`. Task `i` starts at variable `3 × i`.
fn schedule(tasks: &[(i64, i64, i64, i64)]) -> Vec<Ranges> {
    intervals(
        &tasks
            .iter()
            .flat_map(|&(a, b, time, load)| [(a, b), (time, time), (load, load)])
            .collect::<Vec<_>>(),
    )
}

pub(super) fn tasks(views: &[View]) -> std::sync::Arc<[task::Task]> {
    views
        .chunks_exact(3)
        .map(|task| task::Task { start: task[0], duration: task[1], demand: task[2] })
        .collect()
}

#[test]
fn resources_keep_every_schedule_and_no_other() {
    let random = &mut Random::new(22);
    for round in 0..3000 {
        let (count, is_unary) = (4 + round % 2, round % 4 < 2);
        let mut between = |low: i64, lows: usize, widths: usize| {
            let low = low + random.below(lows) as i64;
            Ranges::between(low, low + random.below(widths) as i64)
        };
        let mut domains = Vec::new();
        for task in 0..count {
            let widths = if task < round % 3 { 2 } else { 1 };
            let demand = if is_unary { between(1, 1, 1) } else { between(0, 4, widths) };
            let start = between(-4, 7, if round % 5 == 0 { 1 } else { 5 });
            domains.extend([start, between(0, 4, widths), demand]);
        }
        domains.push(if is_unary { between(1, 1, 1) } else { between(2, 2, 2) });
        let task = |i| Task { start: 3 * i, duration: 3 * i + 1, demand: 3 * i + 2 };
        let mut tasks: Vec<Task> = (0..count).map(task).collect();
        if round % 7 == 0 {
            (tasks[1].start, tasks[2].duration) = (tasks[0].start, tasks[0].duration);
        }
        let constraints =
            vec![Constraint::Cumulative { tasks: tasks.clone(), capacity: 3 * count }];
        let twin: Twin = Box::new(move |v| {
            let load = |time| {
                let runs = |task: &&Task| (0..v[task.duration]).contains(&(time - v[task.start]));
                tasks.iter().filter(runs).map(|task| v[task.demand]).sum::<i64>()
            };
            tasks.iter().all(|task| load(v[task.start]) <= v[3 * count])
        });
        let expected = rows(&domains, &twin);
        let flat = Flat { own: domains.len(), domains, constraints, ..Flat::default() };
        let left = propagated(&flat);
        assert_eq!(
            left.as_ref().map_or(Vec::new(), |left| rows(left, &twin)),
            expected,
            "{flat:?}"
        );
        let is_fixed = left.is_some_and(|left| left.iter().all(|domain| domain.len() == 1));
        assert!(!is_fixed || !expected.is_empty(), "{flat:?}");
    }
}

#[test]
fn hall_intervals_reach_bounds_consistency() {
    let random = &mut Random::new(23);
    for _ in 0..3000 {
        let items: Vec<_> = (0..5).map(|var| (var, random.below(3) as i64 - 1)).collect();
        let interval = |_| {
            let low = random.below(4) as i64 - 2;
            Ranges::between(low, low + random.below(4) as i64)
        };
        let domains: Vec<Ranges> = (0..5).map(interval).collect();
        let left = Rig::with(&domains, 0, |views, _| {
            HallIntervals::new(items.iter().map(|&(var, offset)| views[var] + offset).collect())
        })
        .fixpoint();
        let twin: Twin = Box::new(move |v| {
            (0..5).all(|i| (0..i).all(|j| v[i] + items[i].1 != v[j] + items[j].1))
        });
        let solutions = rows(&domains, &twin);
        let hull = |var: usize| {
            let values: Ranges = solutions.iter().map(|row| row[var]).collect();
            values.bounds().map(|(low, high)| Ranges::between(low, high))
        };
        assert_eq!(left, (0..5).map(hull).collect(), "{domains:?}");
    }
}

#[test]
fn circuits_of_sparse_graphs_are_kept() {
    let random = &mut Random::new(24);
    let twin: Twin = Box::new(|v| {
        let walk = std::iter::successors(Some(v[0]), |&node| Some(v[node as usize]));
        walk.take(7).position(|node| node == 0) == Some(6)
    });
    for _ in 0..2000 {
        let arcs = |node: i64| (0..3).map(|_| (node + 1 + random.below(6) as i64) % 7).collect();
        let domains: Vec<Ranges> = (0..7).map(arcs).collect();
        let expected = rows(&domains, &twin);
        for left in [
            Rig::with(&domains, 7, |next, _| Connected::new(next.into())).fixpoint(),
            Rig::with(&domains, 7, |next, _| NoSubtours::new(next.into())).fixpoint(),
        ] {
            assert_eq!(left.map_or(Vec::new(), |left| rows(&left, &twin)), expected, "{domains:?}");
        }
    }
}

#[test]
fn edge_finding_and_energy_see_more_than_the_timetable() {
    for unit in [1, 100_000_000_000_000_000] {
        // Two tasks nearly fill a window, so the third comes after them; or, mirrored, before.
        for (third, expected) in [((0, 15), (7, 15)), ((-10, 5), (-10, -1))] {
            let tasks = [(1, 5, 3), (1, 5, 3), (third.0, third.1, 3)]
                .map(|(from, to, time)| (from * unit, to * unit, time * unit, 1));
            let domains = schedule(&tasks);
            let timetable = Rig::with(&domains, 0, |views, _| {
                Timetable::new(self::tasks(views), View::constant(1))
            })
            .fixpoint();
            assert_eq!(timetable.as_ref(), Some(&domains));
            let left = Rig::with(&domains, 0, |views, _| Disjunctive::new(self::tasks(views)))
                .fixpoint()
                .unwrap();
            assert_eq!(left[6].bounds(), Some((expected.0 * unit, expected.1 * unit)));
        }
        // Four tasks fill a window, so the fifth comes after it, if it can.
        for (latest, expected) in [(9, Some((4 * unit, 9 * unit))), (2, None)] {
            let mut tasks = [(0, 2 * unit, 2 * unit, 1); 5];
            tasks[4].1 = latest * unit;
            let (domains, capacity) = (schedule(&tasks), View::constant(2));
            let timetable =
                Rig::with(&domains, 0, |views, _| Timetable::new(self::tasks(views), capacity))
                    .fixpoint();
            assert_eq!(timetable.as_ref(), Some(&domains));
            let left =
                Rig::with(&domains, 0, |views, _| EdgeFinding::new(self::tasks(views), capacity))
                    .fixpoint();
            assert_eq!(left.and_then(|left| left[12].bounds()), expected);
        }
    }
}

#[test]
fn hall_intervals_work_on_domains_too_wide_to_match() {
    let flat = Flat {
        domains: intervals(&[(1, 2), (1, 2), (1, 1 << 60)]),
        own: 3,
        constraints: vec![Constraint::AllDifferent(vec![(0, 0), (1, 0), (2, 0)])],
        ..Flat::default()
    };
    assert_eq!(propagated(&flat).unwrap()[2].bounds(), Some((3, 1 << 60)));
}

#[test]
fn connectivity_sees_more_than_subtours() {
    let graph = |arcs: [&[i64]; 6]| arcs.map(|to| to.iter().copied().collect::<Ranges>());
    let apart = graph([&[1, 2, 3], &[0, 2], &[0, 1], &[4, 5], &[3, 5], &[3, 4]]);
    assert_eq!(
        Rig::with(&apart, 6, |next, _| NoSubtours::new(next.into())).fixpoint().unwrap(),
        apart
    );
    assert_eq!(Rig::with(&apart, 6, |next, _| Connected::new(next.into())).fixpoint(), None);
    let bridged = graph([&[1, 2, 3], &[0, 2], &[0, 1], &[4, 5], &[3, 5], &[1, 3, 4]]);
    let left = Rig::with(&bridged, 6, |next, _| Connected::new(next.into())).fixpoint().unwrap();
    assert_eq!((left[0].bounds(), left[5].bounds()), (Some((3, 3)), Some((1, 1))));
}

fn flatten(variables: usize, values: Set, rules: Vec<Expr>) -> Flat {
    let mut problem = Problem::default();
    for var in 0..variables {
        let name = format!("x{var}");
        problem.declare(Declaration::new(name, Vec::new(), values.clone(), Kind::Integer)).unwrap();
    }
    for (line, rule) in (1..).zip(rules) {
        problem.add_rule(Rule::new(rule, line, format!("rule {line}"))).unwrap();
    }
    Flat::of(&problem, Wanted::default(), &Budget::unlimited()).unwrap()
}

#[test]
fn lexicographic_order_is_domain_consistent() {
    let random = &mut Random::new(25);
    let sides = [0..3, 3..6].map(|side| side.map(Expr::Var).collect());
    let mut flat =
        flatten(6, Set::Range(0, 3), vec![Expr::Global(Box::new(Global::LexLess(sides)))]);
    let twin: Twin = Box::new(|v| v[..3] < v[3..]);
    for _ in 0..2000 {
        for domain in &mut flat.domains[..6] {
            *domain = (0..=random.below(3)).map(|_| random.below(4) as i64).collect();
        }
        let solutions = rows(&flat.domains[..6], &twin);
        let supported = |var: usize| solutions.iter().map(|row| row[var]).collect();
        let expected = (!solutions.is_empty()).then(|| (0..6).map(supported).collect());
        assert_eq!(propagated(&flat), expected, "{:?}", flat.domains);
    }
}

#[test]
fn counts_of_every_value_add_up() {
    let solutions = |counts: &[i64]| {
        let equal = |one, value| {
            let sides = [one, Expr::Const(value, Kind::Integer)];
            Expr::Compare(Comparison::Equal, Box::new(sides))
        };
        let rule = |(value, &count): (i64, &i64)| {
            let terms = (0..6).map(|var| (1, equal(Expr::Var(var), value)));
            equal(Expr::Sum(terms.collect(), 0), count)
        };
        let flat = flatten(6, Set::Range(1, 3), (1..).zip(counts).map(rule).collect());
        let search = Solver::new(&flat, Purpose::Search, &Budget::unlimited()).unwrap();
        propagated(&flat).map(|_| listed(search).len())
    };
    assert_eq!(solutions(&[2, 2, 2]), Some(90));
    assert_eq!(solutions(&[2, 1]), Some(60));
    assert_eq!(solutions(&[2, 2, 1]), None);
    assert_eq!(solutions(&[2, 2, 3]), None);
}

#[test]
fn regular_is_domain_consistent_as_values_go() {
    let random = &mut Random::new(83);
    for _ in 0..1500 {
        let states = [3, 5, 90][random.below(3)];
        let moves: Vec<i64> = (0..3 * states).map(|_| random.below(states + 1) as i64).collect();
        let accepting = random.bits();
        let accepts = move |state: i64| state > 0 && accepting >> (state % 64) & 1 == 1;
        let automaton = Automaton::new(3, &moves, 1, accepts).unwrap().into();
        let word = (0..6).map(Expr::Var).collect();
        let flat = flatten(6, Set::Range(1, 3), vec![Global::Regular { word, automaton }.into()]);
        let step = move |state: i64, symbol: &i64| {
            if state == 0 { 0 } else { moves[(3 * state + symbol - 4) as usize] }
        };
        let twin: Twin = Box::new(move |word| accepts(word.iter().fold(1, &step)));
        let (mut rig, mut domains) = (Rig::of(&flat), flat.domains[..6].to_vec());
        loop {
            let solutions = rows(&domains, &twin);
            let is_consistent = rig.propagate();
            assert_eq!(is_consistent, !solutions.is_empty());
            domains = (0..6).map(|var| solutions.iter().map(|row| row[var]).collect()).collect();
            assert!(!is_consistent || rig.domains() == domains);
            if solutions.len() < 2 {
                break;
            }
            rig.open_level();
            for var in [random.below(6), random.below(6)] {
                rig.remove(var, 1 + random.below(3) as i64);
            }
            domains = rig.domains();
        }
    }
}

#[test]
fn cardinality_decides_the_items_once_a_count_is_reached() {
    let rule = |counts: [i64; 2]| {
        let (items, counts) = ((0..3).map(Expr::Var).collect(), counts.map(Expr::integer).into());
        let mut flat = flatten(
            3,
            Set::Range(1, 3),
            vec![Global::Cardinality { items, values: vec![1, 2], counts }.into()],
        );
        flat.domains[..2].clone_from_slice(&intervals(&[(1, 1), (1, 2)]));
        propagated(&flat)
    };
    assert_eq!(rule([1, 1]), Some(intervals(&[(1, 1), (2, 2), (3, 3)])));
    assert_eq!(rule([3, 0]), Some(intervals(&[(1, 1); 3])));
    assert_eq!(rule([0, 1]), None);
}
